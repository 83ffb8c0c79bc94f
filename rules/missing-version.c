/* A key that holds a value with a shape has no version segment. */
#include "rules/judges.h"

static bool is_encoded(const Operation *operation)
{
    return operation->shape.serializer || operation->shape.fields.count;
}

static bool ends_in(Check *check, const Operation *operation, const char *words)
{
    return word_in(word_last(key_outline(check->arena, operation->key).text), words);
}

static bool stores_shape(Check *check, const Operation *write)
{
    if (ends_in(check, write, "lock mutex"))
        return false;
    Content content = write_content(write);
    if (content == CONTENT_LIST || content == CONTENT_RECORD)
        return holds_value(write) || (write->holds == HOLDS_SET && is_encoded(write));
    if (!holds_value(write) || content == CONTENT_SCALAR || content == CONTENT_MARKER ||
        content == CONTENT_EMPTY || (write->outcomes.count && !outcome_for(write, CAUSE_NONE)))
        return false;
    OperationList others = operations_of_spelling(check, write);
    EACH(other, others)
        if ((*other)->holds == HOLDS_COUNTER)
            return false;
    /* Where the value says nothing of itself, the key's last word may. */
    return is_encoded(write) || !ends_in(check, write,
                                         "count counter total flag id token nonce otp timestamp heartbeat "
                                         "generation version enabled disabled pause paused seen at");
}

void judge_missing_version(Check *check, const Operation *operation)
{
    bool shaped = operation->access == ACCESS_WRITE && stores_shape(check, operation);
    if (operation->access == ACCESS_READ && holds_value(operation) && is_encoded(operation))
        shaped = !first_with_access(operations_of_spelling(check, operation), ACCESS_WRITE);
    Template key = whole_key(check, operation);
    if (!shaped || is_untraced(key) || *key_outline(check->arena, key).version)
        return;
    Finding *finding = report_key(check, operation, LEVEL_WARNING, "the key has no version");
    finding->consequence = "when the value's shape changes, new code reads what old code stored";
    finding->help = help_use(check, operation, key_with_segment(check, operation, "v1"));
}

/* An input changes the cached value but never reaches the key. */
#include "rules/judges.h"

typedef struct {
    InputList inputs;
    const Operation *operation; /* the first that has any */
} Missing;

static bool serves_hits(const Operation *operation)
{
    return (operation->access == ACCESS_READ || (operation->access == ACCESS_WRITE && operation->fills)) &&
           operation->holds != HOLDS_LOCK && operation->holds != HOLDS_FLIGHT &&
           operation->holds != HOLDS_CHANNEL;
}

/* A session keeps whatever it was started with. */
static bool is_session(Check *check, const Operation *operation)
{
    const char *text = key_outline(check->arena, operation->key).text;
    return word_in(word_last(text), "session") || name_has_word(text, "idempotency");
}

static bool is_ours(Check *check, const Operation *operation, const Input *input)
{
    if (!input->tenant || template_find(whole_key(check, operation), PT_TENANT))
        return true;
    return !operation->tenant_absent &&
           (check->settings->tenant.off || rule_setting(check->settings, "missing-tenant") == LEVEL_OFF);
}

static bool has_input(InputList inputs, Sym name)
{
    EACH(input, inputs)
        if (input->name == name)
            return true;
    return false;
}

static bool proves(Check *check, const Operation *operation)
{
    EACH(input, operation->inputs)
        if (input->use.file && is_ours(check, operation, input))
            return true;
    return false;
}

/* One key may be filled on several paths, each with inputs of its own. */
static Missing gather(Check *check, OperationList operations, bool proven)
{
    Missing missing = {0};
    EACH(operation, operations) {
        if (!serves_hits(*operation) || (*operation)->listed_only || proves(check, *operation) != proven)
            continue;
        EACH(input, (*operation)->inputs)
            if (is_ours(check, *operation, input) && !has_input(missing.inputs, input->name))
                PUSH(check->arena, missing.inputs, *input);
        if (missing.inputs.count && !missing.operation)
            missing.operation = *operation;
    }
    return missing;
}

static const char *names_text(Check *check, InputList inputs, const char *conjunction)
{
    Buffer text = {0};
    EACH(input, inputs) {
        if (input != inputs.items)
            buffer_puts(&text, input + 1 == input_end ? conjunction : ", ");
        buffer_printf(&text, "`%s`", input->name);
    }
    return buffer_finish(&text, check->arena);
}

static const char *message_for(Check *check, InputList inputs, bool proven)
{
    const char *names = names_text(check, inputs, " and ");
    bool one = inputs.count == 1;
    if (proven)
        return TEXT(check, "%s %s the cached value but %s not in the key", names, one ? "changes" : "change",
                    one ? "is" : "are");
    return TEXT(check, "%s %s not in the key, and a hit is returned whatever %s", names, one ? "is" : "are",
                one ? "it is" : "they are");
}

void judge_missing_param(Check *check, const Operation *operation)
{
    if (!operation->inputs.count || is_untraced(whole_key(check, operation)) || is_session(check, operation))
        return;
    Missing missing = gather(check, operations_of_key(check, operation), true);
    bool proven = missing.operation != NULL;
    if (!proven)
        missing = gather(check, operations_of_key(check, operation), false);
    if (missing.operation != operation)
        return;

    Finding *finding = report_key(check, operation, proven ? LEVEL_ERROR : LEVEL_WARNING,
                                  message_for(check, missing.inputs, proven));
    const char *key = own_key_text(check, operation);
    EACH(input, missing.inputs) {
        PUSH(check->arena, finding->inputs, input->name);
        add_step(check, finding, input->source, "this input");
        add_step(
            check, finding, input->use,
            TEXT(check, "changes the value stored at %s", place_from(check, operation->site.at, input->use)));
        key = TEXT(check, "%s%c{%s}", key, delimiter_of(check, operation), input->name);
    }
    finding->consequence = TEXT(check, "two calls that differ only in %s get the same answer",
                                names_text(check, missing.inputs, " or "));
    finding->help = help_use(check, operation, key);
}

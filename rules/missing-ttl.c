/* A value cached after a miss never expires, in a family that nothing deletes. */
#include "rules/judges.h"

/* A counter or the time of a change: changing it retires the entry, as a delete does. */
static bool is_generation(const Part *part)
{
    return part->kind == PART_HOLE &&
           (name_has_word(part->text, "generation") || name_has_phrase(part->text, "last changed"));
}

void judge_missing_ttl(Check *check, const Operation *operation)
{
    if (operation->access != ACCESS_WRITE || !operation->fills || !holds_value(operation) ||
        operation->ttl.kind != TTL_FOREVER || is_untraced(operation->key) ||
        key_find(operation->key, is_generation) ||
        (operation->outcomes.count && !outcome_for(operation, CAUSE_NONE)) ||
        first_with_access(operations_of_spelling(check, operation), ACCESS_EXPIRE))
        return;
    /* A stored generation or seed is not loaded from anywhere, so it cannot go stale. */
    Content content = write_content(operation);
    if (((content == CONTENT_SCALAR || content == CONTENT_MARKER) && !operation->shape.loader) ||
        deletes_of(check, operation).count)
        return;
    Finding *finding = report_operation(check, operation, LEVEL_WARNING,
                                        "the cached value never expires, and nothing deletes it");
    finding->consequence = "it stays stale after its source changes, and old entries fill the server";
    finding->help = "give this write a TTL, or delete the key where its source changes";
}

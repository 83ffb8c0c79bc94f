/* A value cached after a miss never expires, in a family that nothing deletes. */
#include "rules/judges.h"

void judge_missing_ttl(Check *check, const Operation *operation)
{
    if (operation->access != ACCESS_WRITE || !operation->fills || !holds_value(operation) ||
        operation->ttl.kind != TTL_FOREVER || is_untraced(operation->key) ||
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

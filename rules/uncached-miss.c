/* "Not found" is never cached, so unknown ids always reach the source. */
#include "rules/judges.h"

void judge_uncached_miss(Check *check, const Operation *operation)
{
    if (!operation->uncached_miss.file)
        return;
    OperationList others = operations_of_spelling(check, operation);
    EACH(other, others)
        if (outcome_for(*other, CAUSE_NOT_FOUND))
            return;
    Finding *finding = report_key(check, operation, LEVEL_NOTE, "\"not found\" is never cached");
    add_step(check, finding, operation->uncached_miss, "nothing was found, and nothing is stored");
    finding->consequence = "every lookup of an unknown id reaches the source";
    finding->help = "store a marker with a short TTL on this path, and delete it when the record is created";
}

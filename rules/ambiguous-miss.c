/* An empty value is stored for "not found", and the reader takes it for a miss. */
#include "rules/judges.h"

static bool is_taken_for_miss(MissTest test, const Operation *write, const Outcome *outcome)
{
    if (outcome->cause != CAUSE_NOT_FOUND && write->holds != HOLDS_VALUE)
        return false;
    return outcome->nothing & (outcome->is_serialized ? test.serialized : test.plain);
}

void judge_ambiguous_miss(Check *check, const Operation *operation)
{
    if (operation->access != ACCESS_READ || !operation->fills)
        return;
    OperationList others = operations_of_spelling(check, operation);
    EACH(write, others)
        EACH(outcome, (*write)->outcomes) {
            if (!is_taken_for_miss(operation->miss_test, *write, outcome))
                continue;
            Finding *finding =
                report_operation(check, operation, LEVEL_WARNING, "a stored empty value is taken for a miss");
            add_step(check, finding, (*write)->site.at, "stores an empty value when nothing is found");
            add_step(check, finding, operation->miss_test_at, "this test cannot tell it from no entry");
            finding->consequence = "every lookup that finds nothing reaches the source, and writes again";
            finding->help = "test whether the key was absent, or store a marker that is not empty";
            return;
        }
}

/* A failure of the source reaches a write of the value's own key. */
#include "rules/judges.h"

/* A circuit breaker's key holds flags, and never an answer. */
static bool holds_answers(Check *check, const Operation *write)
{
    if (name_has_word(key_outline(check->arena, write->key).text,
                      "breaker circuit backoff health healthy failures down"))
        return false;
    if (outcome_for(write, CAUSE_NONE))
        return true;
    OperationList others = operations_of_spelling(check, write);
    EACH(other, others)
        EACH(outcome, (*other)->outcomes)
            if (outcome->cause == CAUSE_NONE && outcome->content != CONTENT_MARKER &&
                outcome->content != CONTENT_EMPTY)
                return true;
    return false;
}

void judge_cached_error(Check *check, const Operation *operation)
{
    const Outcome *failure = outcome_for(operation, CAUSE_FAILURE);
    if (!failure || !operation->fills || !holds_value(operation) || !holds_answers(check, operation))
        return;
    Finding *finding =
        report_operation(check, operation, LEVEL_ERROR, "a failure of the source is cached as its answer");
    if (operation->via.count)
        blame_for_all_callers(check, failure->cause_at);
    add_step(check, finding, failure->cause_at, "the source has failed here");
    add_step(check, finding, operation->site.at, TEXT(check, "and the result is stored at %s", finding->key));
    finding->consequence =
        failure->ttl.kind == TTL_SECONDS
            ? TEXT(check, "one failed call gives every reader a wrong answer for %lld seconds",
                   (long long)failure->ttl.seconds)
            : "one failed call gives every reader a wrong answer until the entry goes";
    finding->help = "return or rethrow on a failure without writing; cache only a value or \"no such row\"";
}

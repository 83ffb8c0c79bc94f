/* A not-found marker lives as long as a real value, or for ever. */
#include "rules/judges.h"

static bool outlives(Ttl marker, Ttl value)
{
    if (marker.kind != value.kind)
        return false;
    return marker.kind == TTL_SECONDS ? marker.seconds >= value.seconds
                                      : marker.kind == TTL_VARIABLE && marker.name == value.name;
}

static const Operation *outlived_write(Check *check, const Operation *write, Ttl marker)
{
    OperationList others = operations_of_spelling(check, write);
    EACH(other, others)
        EACH(outcome, (*other)->outcomes)
            if (outcome->cause == CAUSE_NONE && (*other)->fills == write->fills &&
                outlives(marker, outcome->ttl))
                return *other;
    return NULL;
}

void judge_negative_ttl(Check *check, const Operation *operation)
{
    const Outcome *marker = outcome_for(operation, CAUSE_NOT_FOUND);
    if (!marker || !holds_value(operation))
        return;
    const Operation *real = outlived_write(check, operation, marker->ttl);
    if (!real && marker->ttl.kind != TTL_FOREVER)
        return;
    bool cleared = invalidations_of(check, operation).count && !uncleared_creator(check, operation);
    Finding *finding = report_operation(check, operation, cleared ? LEVEL_NOTE : LEVEL_WARNING,
                                        real ? "the not-found marker lives as long as a real value"
                                             : "the not-found marker never expires");
    add_step(check, finding, marker->cause_at, "nothing was found here");
    if (real && real != operation)
        add_step(check, finding, real->site.at, "a real value is stored here");
    finding->consequence = cleared ? "every unknown id takes up memory for that long"
                                   : "a record that is created after a lookup stays invisible for that long";
    finding->help = "give the marker a short TTL of its own, such as 30 seconds";
}

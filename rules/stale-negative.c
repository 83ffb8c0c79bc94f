/* The code that creates a record neither deletes nor overwrites its not-found marker. */
#include "rules/judges.h"

void judge_stale_negative(Check *check, const Operation *operation)
{
    const Outcome *marker = outcome_for(operation, CAUSE_NOT_FOUND);
    const Creator *creator = marker && holds_value(operation) ? uncleared_creator(check, operation) : NULL;
    if (!creator)
        return;
    Finding *finding = report_operation(check, operation, LEVEL_WARNING,
                                        "creating the record leaves this not-found marker in place");
    add_step(check, finding, marker->cause_at, "nothing was found here");
    add_step(check, finding, creator->site.at, "creates the record, and does not touch the key");
    finding->consequence =
        "a record that was looked up before it existed stays invisible until the marker expires";
    finding->help = TEXT(check, "delete %s after %s", own_key_text(check, operation),
                         place_text(check, creator->site.at));
}

/* A miss recomputes the value with no singleflight or lock. */
#include "rules/judges.h"

void judge_stampede(Check *check, const Operation *operation)
{
    if (operation->access != ACCESS_WRITE || !operation->fills || operation->guarded ||
        !holds_value(operation))
        return;
    Finding *finding =
        report_key(check, operation, LEVEL_NOTE, "every caller that misses computes the value");
    if (finding->operation != operation)
        add_step(check, finding, operation->site.at, "filled with no lock");
    finding->consequence = "when a busy entry expires, all its readers reach the source at once";
    finding->help = TEXT(check, "fill under a singleflight, or under a lock such as `SET lock:%s 1 NX EX 30`",
                         own_key_text(check, operation));
}

/* The stored shape changed since keylint.lock, and the key's version did not. */
#include "rules/judges.h"

void run_stale_version(Check *check)
{
    if (!check->options->lock)
        return;
    Lock today = lock_of_links(check->arena, &check->links);
    EACH(entry, today) {
        const LockEntry *recorded = NULL;
        LockState state = lock_compare(check->options->lock, entry, &recorded);
        if (state == LOCK_STALE) {
            Finding *finding =
                report_operation(check, entry->operation, LEVEL_ERROR,
                                 TEXT(check, "the stored shape changed (%s) and the key's version did not",
                                      shape_change(check->arena, &recorded->shape, &entry->shape)));
            finding->consequence = "after the release, new code reads entries in the old shape";
            finding->help = TEXT(check,
                                 "%s and run `keylint lock`; if old entries can still be read, run `keylint "
                                 "lock --compatible`",
                                 help_use(check, entry->operation, "a new version"));
        } else if (state == LOCK_NEW_VERSION) {
            Finding *finding =
                report_operation(check, entry->operation, LEVEL_WARNING,
                                 TEXT(check, LOCK_FILE " still records this key as %s", recorded->key));
            finding->consequence = "the next change of shape under the new version would pass";
            finding->help = "run `keylint lock`, and commit " LOCK_FILE;
        }
    }
}

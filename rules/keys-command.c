/* KEYS walks the whole database in one step. */
#include "rules/judges.h"

void judge_keys_command(Check *check, const Operation *operation)
{
    if (operation->command != SYM("KEYS"))
        return;
    Finding *finding = report_call(check, operation, LEVEL_WARNING, "`KEYS` walks every key in the database");
    finding->consequence = "the server answers no other client until it has finished";
    finding->help =
        TEXT(check, "loop over `SCAN cursor MATCH %s COUNT 500` until the cursor is 0", finding->key);
}

/* Cache code that could not be read. */
#include "rules/judges.h"

void run_not_analysed(Check *check)
{
    EACH(unseen, check->trace->unseen) {
        if (unseen->turned_off)
            continue;
        Finding *finding = report_site(check, NULL, unseen->site, LEVEL_ERROR,
                                       TEXT(check, "cache code could not be analysed: %s", unseen->reason));
        add_step(check, finding, unseen->site.at, "not read");
        finding->consequence = "a fault in its keys would not be seen";
        finding->help = unseen->site.at.file->language == LANG_C
                            ? "pass a compile database with -p or include paths after --, or accept it with "
                              "`keylint baseline`"
                            : "mend the syntax, or accept it with `keylint baseline`";
    }
}

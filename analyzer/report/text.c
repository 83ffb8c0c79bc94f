/* Findings for a person to read. A first run's convention warnings fold into one entry for each rule. */
#include <string.h>

#include "link/parts.h"
#include "link/tenants.h"
#include "report/excerpt.h"

enum { LEAST_FOLDED = 2, FOLDED_EXAMPLES = 3, FOLDED_NAMES = 3, FOLD_MARGIN = 2 };

static void print_title(Printer *printer, Level level, const char *rule, const char *message)
{
    printer_say(printer, ink_of(level), "%s[%s]", level_name(level), rule);
    printer_say(printer, INK_BOLD, ": %s", message);
    buffer_putc(printer->out, '\n');
}

static void print_remark(Printer *printer, int margin, const char *lead, const char *text)
{
    if (!text)
        return;
    printer_say(printer, INK_MARGIN, "%*s =", margin, "");
    printer_say(printer, INK_PLAIN, " %s%s", lead, text);
    buffer_putc(printer->out, '\n');
}

void finding_print_text(Printer *printer, const Finding *finding)
{
    print_title(printer, finding->level, finding->rule, finding->message);
    int margin = excerpt_print(printer, finding);
    EACH(step, finding->trace)
        if (!step->at.file)
            print_remark(printer, margin, "", step->label);
    print_remark(printer, margin, "", finding->consequence);
    print_remark(printer, margin, "help: ", finding->help);
    buffer_putc(printer->out, '\n');
}

static bool has_tenant(Arena *arena, const Operation *operation)
{
    (void)arena;
    return operation_tenant(operation) != NULL;
}

static bool has_version(Arena *arena, const Operation *operation)
{
    return *key_outline(arena, operation->key).version != '\0';
}

static void advise_on_tenants(Printer *printer)
{
    TenantGuessList guesses = guess_tenants(printer->arena, printer->report->operations);
    Buffer likely = {0};
    for (uint32_t i = 0; i < MIN(guesses.count, FOLDED_NAMES); i++)
        buffer_printf(&likely, "%s`%s` (in %s)", i ? ", " : "", guesses.items[i].name,
                      counted(printer->arena, guesses.items[i].keys, "key"));
    print_remark(printer, FOLD_MARGIN, "likely tenant names: ", likely.data);
    buffer_free(&likely);
    print_remark(printer, FOLD_MARGIN, "help: ",
                 arena_printf(printer->arena, "name your tenant in %s: {\"tenant\": {\"names\": [\"%s\"]}}",
                              CONFIG_FILE, guesses.count ? guesses.items[0].name : "NAME"));
    print_remark(printer, FOLD_MARGIN, "help: ", "or, if the project has one tenant: {\"tenant\": false}");
}

static void advise_on_versions(Printer *printer)
{
    print_remark(printer, FOLD_MARGIN, "help: ",
                 "put a segment such as `v1` in the keys or in the client's prefix, so that a release never "
                 "reads what an older one stored");
    print_remark(printer, FOLD_MARGIN, "help: ",
                 "or, if each release starts with an empty cache, say in " CONFIG_FILE
                 ": {\"rules\": {\"missing-version\": \"off\"}}");
}

/* A rule that asks the project for one decision when no key at all obeys it. */
typedef struct {
    const char *rule, *lack;
    bool (*obeys)(Arena *arena, const Operation *operation);
    Print *advise;
} Convention;

static const Convention CONVENTIONS[] = {
    {"missing-tenant", "tenant", has_tenant, advise_on_tenants},
    {"missing-version", "version", has_version, advise_on_versions},
};

static bool warns_of(const Finding *finding, const Convention *convention)
{
    return finding->level == LEVEL_WARNING && finding->operation &&
           strcmp(finding->rule, convention->rule) == 0;
}

/* Empty when the convention's warnings are to be printed one by one. */
static FindingList folded_warnings(Printer *printer, const Convention *convention)
{
    FindingList folded = {0};
    EACH(operation, printer->report->operations)
        if (convention->obeys(printer->arena, *operation))
            return folded;
    EACH(finding, printer->report->findings)
        if (warns_of(*finding, convention))
            PUSH(printer->arena, folded, *finding);
    return folded.count >= LEAST_FOLDED && !printer->style.unfold ? folded : (FindingList){0};
}

static void print_folded(Printer *printer, const Convention *convention, FindingList folded)
{
    Arena *arena = printer->arena;
    print_title(
        printer, LEVEL_WARNING, convention->rule,
        arena_printf(arena, "no key in the project has a %s (%u keys)", convention->lack, folded.count));
    for (uint32_t i = 0; i < MIN(folded.count, FOLDED_EXAMPLES); i++) {
        printer_say(printer, INK_MARGIN, "%*s-->", FOLD_MARGIN, "");
        printer_say(printer, INK_PLAIN, " %s  %s", printer_place(printer, folded.items[i]->site.at),
                    folded.items[i]->key);
        buffer_putc(printer->out, '\n');
    }
    if (folded.count > FOLDED_EXAMPLES)
        print_remark(printer, FOLD_MARGIN, "",
                     arena_printf(arena, "and %u more; --unfold lists each", folded.count - FOLDED_EXAMPLES));
    convention->advise(printer);
    buffer_putc(printer->out, '\n');
}

void print_text(Printer *printer)
{
    FindingList folded[COUNT_OF(CONVENTIONS)];
    for (size_t i = 0; i < COUNT_OF(CONVENTIONS); i++)
        folded[i] = folded_warnings(printer, &CONVENTIONS[i]);
    EACH(finding, printer->report->findings) {
        bool is_folded = false;
        for (size_t i = 0; i < COUNT_OF(CONVENTIONS); i++)
            is_folded |= folded[i].count && warns_of(*finding, &CONVENTIONS[i]);
        if (!is_folded)
            finding_print_text(printer, *finding);
    }
    for (size_t i = 0; i < COUNT_OF(CONVENTIONS); i++)
        if (folded[i].count)
            print_folded(printer, &CONVENTIONS[i], folded[i]);
    if (printer->report->usage)
        usage_print_text(printer, printer->report->usage);
    summary_print_text(printer);
    buffer_puts(printer->out, printer->report->findings.count ? "\n" : ": no findings\n");
}

/* The table of formats, and the start of printing in one. */
#include <stdlib.h>
#include <string.h>

#include "project/root.h"
#include "report/printer.h"

const Format FORMATS[] = {
    {.name = "text", .findings = print_text, .keys = print_keys_text, .shows_notices = true},
    {.name = "json", .findings = print_json, .keys = print_keys_json},
    {.name = "sarif", .findings = print_sarif, .from_top = true},
    {.name = "github", .findings = print_github, .from_top = true, .shows_notices = true},
    {.name = "gitlab", .findings = print_gitlab, .from_top = true},
    {.name = "html", .findings = print_html, .keys = print_keys_html, .from_top = true},
};
const size_t FORMAT_COUNT = COUNT_OF(FORMATS);

const Format *format_find(const char *name)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (strcmp(FORMATS[i].name, name) == 0)
            return &FORMATS[i];
    return NULL;
}

static const char *const LEVEL_NAMES[] = {
    [LEVEL_NOTE] = "note", [LEVEL_WARNING] = "warning", [LEVEL_ERROR] = "error"};

const char *level_name(Level level)
{
    return LEVEL_NAMES[MAX(level, LEVEL_NOTE)];
}

void report_print(Buffer *out, const Report *report, Subject subject, const Format *format, Style style)
{
    Arena arena = {0};
    char *current = format->from_top ? NULL : realpath(".", NULL);
    const char *from = current ? current : repository_of(&arena, report->root);
    Printer printer = {.out = out, .arena = &arena, .report = report, .style = style};
    printer.from = from ? from : report->root;
    Report relocated = *report;
    relocated.findings = findings_relocated(&printer);
    printer.report = &relocated;
    buffer_puts(out, "");
    (subject == SUBJECT_KEYS ? format->keys : format->findings)(&printer);
    free(current);
    arena_free(&arena);
}

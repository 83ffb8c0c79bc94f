/* Findings as GitHub Actions annotations. */
#include <string.h>

#include "base/utf8.h"
#include "report/printer.h"

static const char SPECIAL_IN_MESSAGE[] = "%\n";
static const char SPECIAL_IN_PROPERTY[] = "%\n:,";

static void put_escaped(Buffer *out, const char *text, const char *special)
{
    while (*text) {
        size_t plain = strcspn(text, special);
        utf8_append_visible(out, text, plain);
        text += plain;
        if (*text)
            buffer_printf(out, "%%%02X", (unsigned char)*text++);
    }
}

static void start_command(Buffer *out, Level level)
{
    buffer_printf(out, "::%s ", level == LEVEL_NOTE ? "notice" : level_name(level));
}

static void finish_command(Buffer *out, const char *title, const char *message)
{
    buffer_puts(out, "title=");
    put_escaped(out, title, SPECIAL_IN_PROPERTY);
    buffer_puts(out, "::");
    put_escaped(out, message, SPECIAL_IN_MESSAGE);
    buffer_putc(out, '\n');
}

static void put_place(Printer *printer, Location at)
{
    Region region = region_of(at);
    buffer_puts(printer->out, "file=");
    put_escaped(printer->out, printer_path(printer, at.file), SPECIAL_IN_PROPERTY);
    buffer_printf(printer->out, ",line=%u,endLine=%u,", region.start.line, region.end.line);
    if (region.start.line == region.end.line)
        buffer_printf(printer->out, "col=%u,endColumn=%u,", region.start.column, region.end.column);
}

void print_github(Printer *printer)
{
    /* GitHub shows ten annotations of a level, and a loosened gate must be among them. */
    NoticeList notices = summary_notices(printer);
    EACH(notice, notices) {
        start_command(printer->out, notice->level);
        finish_command(printer->out, "keylint", notice->text);
    }
    EACH(each, printer->report->findings) {
        const Finding *finding = *each;
        start_command(printer->out, finding->level);
        if (finding->site.at.file)
            put_place(printer, finding->site.at);
        finish_command(printer->out, finding->rule, finding_story(printer, finding, "\n"));
    }
}

/* The key map as a table: a row for each family, and under it the places that use the family. */
#include "base/utf8.h"
#include "report/key_map.h"
#include "report/printer.h"

/* A wider cell does not widen its column: the rest of its row goes on the next line. */
enum { COLUMN_COUNT = 5, WIDEST_KEY = 56, WIDEST_CELL = 24, GAP = 2 };

static const char *const HEADINGS[COLUMN_COUNT] = {"key", "backend", "tenant", "version", "ttl"};

typedef struct {
    const char *cells[COLUMN_COUNT];
} TableRow;

static const char *joined(Arena *arena, SymList values)
{
    Buffer text = {0};
    buffer_puts(&text, values.count ? "" : "-");
    EACH(value, values)
        buffer_printf(&text, "%s%s", value == values.items ? "" : ", ", *value);
    return buffer_finish(&text, arena);
}

static TableRow row_of(Arena *arena, const KeyFamily *family)
{
    return (TableRow){{family->keys.count ? family->keys.items[0] : "", joined(arena, family->backends),
                       joined(arena, family->tenants), joined(arena, family->versions),
                       joined(arena, family->ttls)}};
}

static void widen(size_t *widths, const char *const *cells)
{
    for (int column = 0; column < COLUMN_COUNT; column++) {
        Buffer scratch = {0};
        size_t width = utf8_puts_visible(&scratch, cells[column]);
        buffer_free(&scratch);
        if (width <= (column ? WIDEST_CELL : WIDEST_KEY))
            widths[column] = MAX(widths[column], width);
    }
}

static void print_row(Printer *printer, const size_t *widths, const char *const *cells, Ink first, Ink rest)
{
    size_t at = 0;
    size_t start = 0;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (column && at + GAP > start) {
            buffer_putc(printer->out, '\n');
            at = 0;
        }
        buffer_printf(printer->out, "%*s", (int)(start - at), "");
        at = start + printer_say(printer, column ? rest : first, "%s", cells[column]);
        start += widths[column] + GAP;
    }
    buffer_putc(printer->out, '\n');
}

static void print_details(Printer *printer, const KeyFamily *family)
{
    for (uint32_t i = 1; i < family->keys.count; i++) {
        printer_say(printer, INK_MARGIN, "  %-8s", "also");
        printer_say(printer, INK_BOLD, "%s", family->keys.items[i]);
        buffer_putc(printer->out, '\n');
    }
    for (Use use = 0; use < USE_COUNT; use++) {
        EACH(site, family->sites[use]) {
            printer_say(printer, INK_MARGIN, "  %-8s", use_name(use));
            printer_say(printer, INK_PLAIN, "%s", printer_place(printer, site->at));
            if (site->function && *site->function)
                printer_say(printer, INK_PLAIN, "  %s", site->function);
            buffer_putc(printer->out, '\n');
        }
    }
    buffer_putc(printer->out, '\n');
}

static void print_table(Printer *printer, KeyMap map)
{
    size_t widths[COLUMN_COUNT] = {0};
    TableRow *rows = NEW_ARRAY(printer->arena, TableRow, map.count);
    widen(widths, HEADINGS);
    for (uint32_t i = 0; i < map.count; i++) {
        rows[i] = row_of(printer->arena, &map.items[i]);
        widen(widths, rows[i].cells);
    }
    print_row(printer, widths, HEADINGS, INK_MARGIN, INK_MARGIN);
    for (uint32_t i = 0; i < map.count; i++) {
        print_row(printer, widths, rows[i].cells, INK_BOLD, INK_PLAIN);
        print_details(printer, &map.items[i]);
    }
}

void print_keys_text(Printer *printer)
{
    const Report *report = printer->report;
    KeyMap map = key_map_of(printer->arena, report->operations, report->config);
    if (map.count)
        print_table(printer, map);
    EACH(finding, report->findings)
        finding_print_text(printer, *finding);
    summary_print_text(printer);
    buffer_putc(printer->out, '\n');
}

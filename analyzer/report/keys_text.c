/* The key map for a person to read. */
#include "report/key_map.h"
#include "report/printer.h"

enum { LABEL_WIDTH = 9 };

static void print_label(Printer *printer, const char *label)
{
    printer_say(printer, INK_MARGIN, "  %-*s", LABEL_WIDTH, label);
}

static void print_values(Printer *printer, const char *label, SymList values)
{
    if (!values.count)
        return;
    print_label(printer, label);
    EACH(value, values)
        printer_say(printer, INK_PLAIN, "%s%s", value == values.items ? "" : ", ", *value);
    buffer_putc(printer->out, '\n');
}

static void print_sites(Printer *printer, const char *label, SiteList sites)
{
    EACH(site, sites) {
        print_label(printer, site == sites.items ? label : "");
        printer_say(printer, INK_PLAIN, "%s", printer_place(printer, site->at));
        if (site->function && *site->function)
            printer_say(printer, INK_PLAIN, "  %s", site->function);
        buffer_putc(printer->out, '\n');
    }
}

static void print_family(Printer *printer, const KeyFamily *family)
{
    static const char *const USERS[USE_COUNT] = {"readers", "writers", "deleters", "others"};
    EACH(key, family->keys) {
        printer_say(printer, INK_BOLD, "%s", *key);
        buffer_putc(printer->out, '\n');
    }
    print_values(printer, "backend", family->backends);
    print_values(printer, "tenant", family->tenants);
    print_values(printer, "version", family->versions);
    print_values(printer, "ttl", family->ttls);
    for (Use use = 0; use < USE_COUNT; use++)
        print_sites(printer, USERS[use], family->sites[use]);
    buffer_putc(printer->out, '\n');
}

void print_keys_text(Printer *printer)
{
    const Report *report = printer->report;
    KeyMap map = key_map_of(printer->arena, report->operations, report->config);
    EACH(family, map)
        print_family(printer, family);
    EACH(finding, report->findings)
        finding_print_text(printer, *finding);
    summary_print_text(printer);
    buffer_putc(printer->out, '\n');
}

/* An audit's measurements, as tables and as JSON. */
#include "report/usage.h"

#include <inttypes.h>

#include "base/json_write.h"
#include "report/printer.h"

enum { LISTED_FAMILIES = 20, LISTED_TENANTS = 5, KIBI = 1024, WHOLE = 100 };

const char *origin_name(Origin origin)
{
    static const char *const NAMES[] = {[ORIGIN_CODE] = "code",
                                        [ORIGIN_OLD] = "old",
                                        [ORIGIN_UNKNOWN] = "unknown",
                                        [ORIGIN_EXTERNAL] = "external"};
    return NAMES[origin];
}

const char *bytes_text(Arena *arena, uint64_t bytes)
{
    if (bytes < KIBI)
        return arena_printf(arena, "%" PRIu64 " B", bytes);
    const char *unit = "KMGT";
    double size = (double)bytes / KIBI;
    for (; size >= KIBI && unit[1]; unit++)
        size /= KIBI;
    return arena_printf(arena, "%.1f %ciB", size, *unit);
}

const char *keys_text(Arena *arena, uint64_t keys)
{
    return arena_printf(arena, "%" PRIu64 " key%s", keys, keys == 1 ? "" : "s");
}

double usage_share(const Usage *usage, uint64_t bytes)
{
    return usage->bytes ? WHOLE * (double)bytes / (double)usage->bytes : 0;
}

static void print_table(Printer *printer, const Usage *usage, bool of_families)
{
    UsageRows rows = of_families ? usage->families : usage->tenants;
    uint64_t all = of_families ? rows.count : usage->tenant_count;
    uint32_t listed = MIN(rows.count, (uint32_t)(of_families ? LISTED_FAMILIES : LISTED_TENANTS));
    if (!listed)
        return;
    printer_say(printer, INK_BOLD, "%10s %6s %10s  %s", "memory", "share", "keys",
                of_families ? "family" : "tenant");
    buffer_putc(printer->out, '\n');
    for (const UsageRow *row = rows.items; row < rows.items + listed; row++) {
        printer_say(printer, INK_PLAIN, "%10s %5.1f%% %10" PRIu64 "  %s",
                    bytes_text(printer->arena, row->bytes), usage_share(usage, row->bytes), row->keys,
                    row->name);
        if (of_families)
            printer_say(printer, INK_MARGIN, "  %s",
                        row->origin == ORIGIN_CODE ? printer_place(printer, row->site.at)
                                                   : sym_printf("(%s)", origin_name(row->origin)));
        buffer_putc(printer->out, '\n');
    }
    if (all > listed)
        buffer_printf(printer->out, "%30sand %" PRIu64 " more\n", "", all - listed);
    buffer_putc(printer->out, '\n');
}

void usage_print_text(Printer *printer, const Usage *usage)
{
    print_table(printer, usage, true);
    print_table(printer, usage, false);
    printer_say(printer, INK_PLAIN, "%s in %s on %s", keys_text(printer->arena, usage->keys),
                bytes_text(printer->arena, usage->bytes),
                usage->servers.count == 1 ? usage->servers.items[0]
                                          : counted(printer->arena, usage->servers.count, "server"));
    if (usage->verified)
        buffer_printf(printer->out, "; %u verified, %u different", usage->verified, usage->differing);
    buffer_putc(printer->out, '\n');
}

static void add_rows(Printer *printer, cJSON *array, const Usage *usage, bool of_families)
{
    UsageRows rows = of_families ? usage->families : usage->tenants;
    EACH(row, rows) {
        cJSON *json = json_push_object(array);
        json_add_text(json, "name", row->name);
        cJSON_AddNumberToObject(json, "keys", (double)row->keys);
        cJSON_AddNumberToObject(json, "bytes", (double)row->bytes);
        cJSON_AddNumberToObject(json, "share", usage_share(usage, row->bytes));
        if (!of_families)
            continue;
        cJSON_AddNumberToObject(json, "no_expiry", (double)row->no_expiry);
        json_add_text(json, "origin", origin_name(row->origin));
        json_add_site(printer, json, row->site);
        json_add_text(json, "example", row->example);
    }
}

cJSON *usage_json(Printer *printer, const Usage *usage)
{
    cJSON *json = cJSON_CreateObject();
    json_add_texts(json, "servers", usage->servers);
    cJSON_AddNumberToObject(json, "keys", (double)usage->keys);
    cJSON_AddNumberToObject(json, "bytes", (double)usage->bytes);
    cJSON_AddNumberToObject(json, "sample", usage->sample);
    add_rows(printer, cJSON_AddArrayToObject(json, "families"), usage, true);
    add_rows(printer, cJSON_AddArrayToObject(json, "tenants"), usage, false);
    cJSON_AddNumberToObject(json, "tenant_count", (double)usage->tenant_count);
    cJSON_AddNumberToObject(json, "verified", usage->verified);
    cJSON_AddNumberToObject(json, "differing", usage->differing);
    json_add_texts(json, "notices", usage->notices);
    return json;
}

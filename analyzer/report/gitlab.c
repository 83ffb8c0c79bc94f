/* Findings as a GitLab Code Quality report. */
#include <inttypes.h>

#include "base/hash.h"
#include "base/json_write.h"
#include "base/map.h"
#include "gate/fingerprint.h"
#include "report/printer.h"

/* GitLab shows one of the findings that share a fingerprint, so each further copy gets its own. */
static uint64_t unique_fingerprint(Arena *arena, Map *last_copies, const Finding *finding)
{
    uint64_t fingerprint = fingerprint_of(arena, finding);
    uint64_t **last = (uint64_t **)map_slot(arena, last_copies, fingerprint);
    if (*last)
        fingerprint = hash_mix(**last, 1);
    *last = arena_copy(arena, &fingerprint, sizeof fingerprint);
    return fingerprint;
}

void print_gitlab(Printer *printer)
{
    static const char *const SEVERITIES[] = {
        [LEVEL_NOTE] = "info", [LEVEL_WARNING] = "minor", [LEVEL_ERROR] = "major"};
    Arena *arena = printer->arena;
    Map last_copies = {0};
    cJSON *issues = cJSON_CreateArray();
    EACH(each, printer->report->findings) {
        const Finding *finding = *each;
        Location at = finding->site.at;
        cJSON *issue = json_push_object(issues);
        json_add_text(issue, "description", finding_story(printer, finding, "; "));
        json_add_text(issue, "check_name", finding->rule);
        json_add_text(issue, "fingerprint",
                      arena_printf(arena, "%016" PRIx64, unique_fingerprint(arena, &last_copies, finding)));
        json_add_text(issue, "severity", SEVERITIES[finding->level]);
        cJSON *location = cJSON_AddObjectToObject(issue, "location");
        json_add_text(location, "path", at.file ? printer_path(printer, at.file) : CONFIG_FILE);
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(location, "lines"), "begin",
                                at.file ? region_of(at).start.line : 1);
    }
    json_finish(printer->out, issues, true);
    buffer_putc(printer->out, '\n');
}

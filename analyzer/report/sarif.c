/* Findings as SARIF 2.1.0, in the form that GitHub and the VS Code viewer read. */
#include <string.h>

#include "base/json_write.h"
#include "base/uri.h"
#include "gate/fingerprint.h"
#include "report/printer.h"
#include "rules/rules.h"

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

static cJSON *add_message(cJSON *parent, const char *name, const char *text)
{
    cJSON *message = cJSON_AddObjectToObject(parent, name);
    json_add_text(message, "text", text);
    return message;
}

/* A viewer makes `[text](target)` a link, unless its brackets are escaped. */
static const char *without_links(Arena *arena, const char *text)
{
    if (!strstr(text, "]("))
        return text;
    Buffer escaped = {0};
    for (; *text; text++) {
        if (strchr("\\[]", *text))
            buffer_putc(&escaped, '\\');
        buffer_putc(&escaped, *text);
    }
    return buffer_finish(&escaped, arena);
}

/* GitHub refuses a result with no place, so nowhere is the start of the configuration. */
static void add_place(Printer *printer, cJSON *location, Location at)
{
    cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    json_add_text(cJSON_AddObjectToObject(physical, "artifactLocation"), "uri",
                  at.file ? uri_escape(printer->arena, printer_path(printer, at.file)) : CONFIG_FILE);
    Region place = at.file ? region_of(at) : (Region){{1, 1, 1}, {1, 1, 1}};
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    cJSON_AddNumberToObject(region, "startLine", place.start.line);
    cJSON_AddNumberToObject(region, "startColumn", place.start.utf16_column);
    cJSON_AddNumberToObject(region, "endLine", place.end.line);
    cJSON_AddNumberToObject(region, "endColumn", place.end.utf16_column);
}

static void add_code_flow(Printer *printer, cJSON *result, const Finding *finding)
{
    cJSON *flow = json_push_object(cJSON_AddArrayToObject(result, "codeFlows"));
    cJSON *thread = json_push_object(cJSON_AddArrayToObject(flow, "threadFlows"));
    cJSON *steps = cJSON_AddArrayToObject(thread, "locations");
    EACH(step, finding->trace) {
        cJSON *location = cJSON_AddObjectToObject(json_push_object(steps), "location");
        if (step->at.file)
            add_place(printer, location, step->at);
        if (step->label)
            add_message(location, "message", without_links(printer->arena, step->label));
    }
}

static void add_result(Printer *printer, cJSON *result, const Finding *finding)
{
    json_add_text(result, "ruleId", finding->rule);
    const Rule *rule = rule_find(finding->rule);
    if (rule)
        cJSON_AddNumberToObject(result, "ruleIndex", (double)(rule - RULES));
    json_add_text(result, "level", level_name(finding->level));
    add_message(result, "message", without_links(printer->arena, finding_story(printer, finding, "\n")));
    add_place(printer, json_push_object(cJSON_AddArrayToObject(result, "locations")), finding->site.at);
    json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "keylintFingerprint/v1",
                  fingerprint_text(printer->arena, finding));
    if (finding->trace.count)
        add_code_flow(printer, result, finding);
}

static void add_driver(Printer *printer, cJSON *driver)
{
    json_add_text(driver, "name", "keylint");
    json_add_text(driver, "version", KEYLINT_VERSION);
    cJSON *rules = cJSON_AddArrayToObject(driver, "rules");
    for (const Rule *rule = RULES; rule < RULES + RULE_COUNT; rule++) {
        cJSON *json = json_push_object(rules);
        json_add_text(json, "id", rule->name);
        add_message(json, "shortDescription", rule->summary);
        add_message(json, "fullDescription", arena_printf(printer->arena, "%s.", rule->summary));
        json_add_text(add_message(json, "help", rule_page(rule)), "markdown", rule_page(rule));
        json_add_text(cJSON_AddObjectToObject(json, "defaultConfiguration"), "level",
                      level_name(rule->level));
    }
}

static void add_invocation(Printer *printer, cJSON *invocation)
{
    cJSON_AddTrueToObject(invocation, "executionSuccessful");
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    NoticeList notices = summary_notices(printer);
    EACH(notice, notices) {
        cJSON *json = json_push_object(notifications);
        json_add_text(json, "level", level_name(notice->level));
        add_message(json, "message", without_links(printer->arena, notice->text));
    }
}

void print_sarif(Printer *printer)
{
    cJSON *log = cJSON_CreateObject();
    json_add_text(log, "$schema", SCHEMA);
    json_add_text(log, "version", "2.1.0");
    cJSON *run = json_push_object(cJSON_AddArrayToObject(log, "runs"));
    add_driver(printer, cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver"));
    add_invocation(printer, json_push_object(cJSON_AddArrayToObject(run, "invocations")));
    json_add_text(run, "columnKind", "utf16CodeUnits");
    cJSON *results = cJSON_AddArrayToObject(run, "results");
    EACH(finding, printer->report->findings)
        add_result(printer, json_push_object(results), *finding);
    json_finish(printer->out, log, true);
    buffer_putc(printer->out, '\n');
}

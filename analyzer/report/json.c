/* Findings and operations as JSON, for scripts. */
#include "base/json_write.h"
#include "gate/fingerprint.h"
#include "report/printer.h"

enum { JSON_VERSION = 1 };

static void add_number_if(cJSON *object, const char *name, bool known, double number)
{
    cJSON_AddItemToObject(object, name, known ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static void add_location(Printer *printer, cJSON *object, Location at)
{
    Region region = region_of(at);
    json_add_text(object, "file", printer_path(printer, at.file));
    add_number_if(object, "line", at.file, region.start.line);
    add_number_if(object, "column", at.file, region.start.column);
    add_number_if(object, "end_line", at.file, region.end.line);
    add_number_if(object, "end_column", at.file, region.end.column);
}

void json_add_site(Printer *printer, cJSON *object, Site site)
{
    json_add_text(object, "file", printer_path(printer, site.at.file));
    add_number_if(object, "line", site.at.file, region_of(site.at).start.line);
    json_add_text(object, "function", site.function);
}

static void add_finding(Printer *printer, cJSON *json, const Finding *finding)
{
    json_add_text(json, "rule", finding->rule);
    json_add_text(json, "level", level_name(finding->level));
    json_add_text(json, "message", finding->message);
    add_location(printer, json, finding->site.at);
    json_add_text(json, "function", finding->site.function);
    json_add_text(json, "key", finding->key);
    json_add_texts(json, "inputs", finding->inputs);
    cJSON *trace = cJSON_AddArrayToObject(json, "trace");
    EACH(step, finding->trace) {
        cJSON *item = json_push_object(trace);
        add_location(printer, item, step->at);
        json_add_text(item, "label", step->label);
    }
    json_add_text(json, "consequence", finding->consequence);
    json_add_text(json, "help", finding->help);
    json_add_text(json, "fingerprint", fingerprint_text(printer->arena, finding));
}

cJSON *findings_json(Printer *printer)
{
    cJSON *array = cJSON_CreateArray();
    EACH(finding, printer->report->findings)
        add_finding(printer, json_push_object(array), *finding);
    return array;
}

static cJSON *document_of(const char *name, cJSON *list)
{
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "version", JSON_VERSION);
    cJSON_AddItemToObject(document, name, list);
    return document;
}

static void finish_document(Printer *printer, cJSON *document)
{
    cJSON_AddItemToObject(document, "summary", summary_json(printer));
    json_finish(printer->out, document, true);
    buffer_putc(printer->out, '\n');
}

void print_json(Printer *printer)
{
    cJSON *document = document_of("findings", findings_json(printer));
    if (printer->report->usage)
        cJSON_AddItemToObject(document, "audit", usage_json(printer, printer->report->usage));
    finish_document(printer, document);
}

static cJSON *ttl_json(Ttl ttl)
{
    if (ttl.kind == TTL_SECONDS)
        return cJSON_CreateNumber((double)ttl.seconds);
    if (ttl.kind == TTL_VARIABLE && ttl.name)
        return json_text(sym_printf("{%s}", ttl.name));
    return json_text(ttl.kind == TTL_FOREVER ? "forever" : NULL);
}

static void add_operation(Printer *printer, cJSON *json, const Operation *operation)
{
    static const char *const OPS[] = {
        [ACCESS_NONE] = "other",    [ACCESS_READ] = "read",  [ACCESS_WRITE] = "write",
        [ACCESS_DELETE] = "delete", [ACCESS_SCAN] = "scan",  [ACCESS_EXPIRE] = "write",
        [ACCESS_FLUSH] = "delete",  [ACCESS_OTHER] = "other"};
    json_add_site(printer, json, operation->site);
    cJSON *via = cJSON_AddArrayToObject(json, "via");
    EACH(frame, operation->via)
        json_add_site(printer, json_push_object(via), *frame);
    json_add_text(json, "op", OPS[operation->access]);
    json_add_text(json, "backend", operation->backend);
    json_add_text(json, "key", template_text(printer->arena, operation->key));
    cJSON_AddItemToObject(json, "ttl", ttl_json(operation->ttl));
    if (operation->field.count)
        json_add_text(json, "field", template_text(printer->arena, operation->field));
    if (operation->scope.count)
        json_add_text(json, "scope", template_text(printer->arena, operation->scope));
    if (operation->command)
        json_add_text(json, "command", operation->command);
    if (operation->library)
        json_add_text(json, "library", operation->library);
}

void print_keys_json(Printer *printer)
{
    cJSON *operations = cJSON_CreateArray();
    EACH(operation, printer->report->operations)
        add_operation(printer, json_push_object(operations), *operation);
    cJSON *document = document_of("operations", operations);
    cJSON_AddItemToObject(document, "not_analysed", findings_json(printer));
    finish_document(printer, document);
}

/* One self-contained page for a reviewer. The report goes into it as JSON, which page/page.js shows. */
#include <string.h>

#include "base/embedded.h"
#include "base/json_write.h"
#include "base/utf8.h"
#include "report/excerpt.h"
#include "report/key_map.h"

/* One file, which module.cmake makes from page/. */
extern const EmbeddedFile report_page[];

static const char DATA_MARK[] = "%REPORT%";

static void add_source(cJSON *object, const char *name, const char *text, uint32_t start, uint32_t end)
{
    Buffer shown = {0};
    buffer_puts(&shown, "");
    utf8_append_visible(&shown, text + start, end - start);
    json_add_text(object, name, shown.data);
    buffer_free(&shown);
}

static void add_excerpt(cJSON *place, Location at)
{
    if (!at.file || !source_text(at.file).length)
        return;
    const char *text = source_text(at.file).data;
    Excerpt excerpt = excerpt_of(at);
    cJSON *json = cJSON_AddObjectToObject(place, "excerpt");
    add_source(json, "before", text, excerpt.window.start, excerpt.span.start);
    add_source(json, "marked", text, excerpt.span.start, excerpt.span.end);
    add_source(json, "after", text, excerpt.span.end, excerpt.window.end);
    cJSON_AddBoolToObject(json, "cut_before", excerpt.cut_before);
    cJSON_AddBoolToObject(json, "cut_after", excerpt.cut_after);
}

static cJSON *findings_with_excerpts(Printer *printer)
{
    cJSON *findings = findings_json(printer);
    cJSON *json = findings->child;
    EACH(finding, printer->report->findings) {
        add_excerpt(json, (*finding)->site.at);
        cJSON *place = cJSON_GetObjectItemCaseSensitive(json, "trace")->child;
        EACH(step, (*finding)->trace) {
            add_excerpt(place, step->at);
            place = place->next;
        }
        json = json->next;
    }
    return findings;
}

static void add_family(Printer *printer, cJSON *json, const KeyFamily *family)
{
    json_add_texts(json, "keys", family->keys);
    json_add_texts(json, "backends", family->backends);
    json_add_texts(json, "tenants", family->tenants);
    json_add_texts(json, "versions", family->versions);
    json_add_texts(json, "ttls", family->ttls);
    cJSON *uses = cJSON_AddObjectToObject(json, "uses");
    for (Use use = 0; use < USE_COUNT; use++) {
        cJSON *sites = cJSON_AddArrayToObject(uses, use_name(use));
        EACH(site, family->sites[use])
            json_add_site(printer, json_push_object(sites), *site);
    }
}

static cJSON *document_of(Printer *printer, Subject subject)
{
    const Report *report = printer->report;
    cJSON *document = cJSON_CreateObject();
    json_add_text(document, "keylint", KEYLINT_VERSION);
    json_add_text(document, "command", subject == SUBJECT_KEYS ? "keys" : report->usage ? "audit" : "check");
    json_add_text(document, "project", strrchr(report->root, '/') + 1);
    cJSON_AddItemToObject(document, "summary", summary_json(printer));
    cJSON_AddItemToObject(document, "findings", findings_with_excerpts(printer));

    cJSON *families = cJSON_AddArrayToObject(document, "families");
    KeyMap map = key_map_of(printer->arena, report->operations, report->config);
    EACH(family, map)
        add_family(printer, json_push_object(families), family);

    cJSON *notices = cJSON_AddArrayToObject(document, "notices");
    NoticeList list = summary_notices(printer);
    EACH(notice, list) {
        cJSON *json = json_push_object(notices);
        json_add_text(json, "level", level_name(notice->level));
        json_add_text(json, "text", notice->text);
    }
    if (report->usage) {
        cJSON_AddItemToObject(document, "audit", usage_json(printer, report->usage));
        cJSON_AddNumberToObject(document, "tenant_limit", report->usage->tenant_limit);
    }
    return document;
}

/* A browser would hide a control character, and obey a change of writing direction. */
static void make_visible(cJSON *json)
{
    for (cJSON *child = json->child; child; child = child->next)
        make_visible(child);
    if (!cJSON_IsString(json) || !*json->valuestring)
        return;
    Buffer shown = {0};
    utf8_puts_visible(&shown, json->valuestring);
    cJSON_SetValuestring(json, shown.data);
    buffer_free(&shown);
}

static void print_page(Printer *printer, Subject subject)
{
    cJSON *document = document_of(printer, subject);
    make_visible(document);
    Buffer data = {0};
    json_finish(&data, document, false);

    const char *mark = strstr(report_page->data, DATA_MARK);
    buffer_append(printer->out, report_page->data, (size_t)(mark - report_page->data));
    /* Only a `<` can end the element that holds the data, and JSON has one only in a string. */
    for (const char *at = data.data; *at; at++) {
        if (*at == '<')
            buffer_puts(printer->out, "\\u003c");
        else
            buffer_putc(printer->out, *at);
    }
    buffer_puts(printer->out, mark + strlen(DATA_MARK));
    buffer_free(&data);
}

void print_html(Printer *printer)
{
    print_page(printer, SUBJECT_FINDINGS);
}

void print_keys_html(Printer *printer)
{
    print_page(printer, SUBJECT_KEYS);
}

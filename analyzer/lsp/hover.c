/* The key template of the cache call, or of the key's builder, under the cursor. */
#include "base/json_write.h"
#include "base/map.h"
#include "base/utf8.h"
#include "lsp/answers.h"
#include "report/key_map.h"

/* The client call in a wrapper has every key of the project. */
enum { MAX_FAMILIES = 10 };

/* The narrowest place under the cursor, and the operations that have it. */
typedef struct {
    Arena *arena;
    Point point;
    Location at;
    OperationList operations;
} Target;

static bool precedes(Point a, Point b)
{
    return a.line < b.line || (a.line == b.line && a.character < b.character);
}

static uint32_t width_of(Span span)
{
    return span.end - span.start;
}

static void consider(Target *target, Location at, Operation *operation)
{
    if (at.file != target->at.file)
        return;
    Range range = range_of(at);
    if (precedes(target->point, range.start) || !precedes(target->point, range.end))
        return;
    if (!target->operations.count || width_of(at.span) < width_of(target->at.span))
        *target = (Target){target->arena, target->point, at, {0}};
    if (width_of(at.span) == width_of(target->at.span))
        PUSH(target->arena, target->operations, operation);
}

/* A read has no TTL of its own, so the writes of the same key are described with it. */
static OperationList with_same_keys(Arena *arena, OperationList chosen, OperationList all)
{
    Map keys = {0};
    EACH(operation, chosen)
        map_add(arena, &keys, KEY_OF(sym(template_text(arena, (*operation)->key))));
    OperationList same = {0};
    EACH(operation, all)
        if (map_find(&keys, KEY_OF(sym(template_text(arena, (*operation)->key)))))
            PUSH(arena, same, *operation);
    return same;
}

static void describe_line(Buffer *text, const char *label, SymList values)
{
    EACH(value, values) {
        buffer_puts(text, value == values.items ? label : ", ");
        utf8_puts_visible(text, *value);
    }
    if (values.count)
        buffer_putc(text, '\n');
}

static const char *describe(Arena *arena, KeyMap map)
{
    Buffer text = {0};
    for (uint32_t i = 0; i < MIN(map.count, (uint32_t)MAX_FAMILIES); i++) {
        const KeyFamily *family = &map.items[i];
        describe_line(&text, i ? "\n" : "", family->keys);
        describe_line(&text, "backend: ", family->backends);
        describe_line(&text, "tenant: ", family->tenants);
        describe_line(&text, "version: ", family->versions);
        describe_line(&text, "ttl: ", family->ttls);
    }
    if (map.count > MAX_FAMILIES)
        buffer_printf(&text, "\nand %u more; `keylint keys` lists them\n", map.count - MAX_FAMILIES);
    return buffer_finish(&text, arena);
}

cJSON *document_hover(Arena *arena, const Document *document, Point point)
{
    Target target = {arena, point, .at.file = document_file(document)};
    if (!target.at.file)
        return cJSON_CreateNull();
    const Report *report = &document->project->report;
    EACH(operation, report->operations) {
        consider(&target, (*operation)->site.at, *operation);
        consider(&target, (*operation)->built, *operation);
        EACH(frame, (*operation)->via)
            consider(&target, frame->at, *operation);
    }
    if (!target.operations.count)
        return cJSON_CreateNull();

    OperationList described = with_same_keys(arena, target.operations, report->operations);
    cJSON *hover = cJSON_CreateObject();
    cJSON *contents = cJSON_AddObjectToObject(hover, "contents");
    /* Not Markdown, in which a key's own text could become a link or an image. */
    json_add_text(contents, "kind", "plaintext");
    json_add_text(contents, "value", describe(arena, key_map_of(arena, described, report->config)));
    cJSON_AddItemToObject(hover, "range", range_json(range_of(target.at)));
    return hover;
}

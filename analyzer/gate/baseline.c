#include "gate/baseline.h"

#include <errno.h>
#include <math.h>

#include "base/file.h"
#include "base/json_write.h"
#include "project/config_shape.h"
#include "report/report.h"

enum { BASELINE_VERSION = 1 };

typedef struct {
    Arena *arena;
    JsonSource source;
    const cJSON *root;
    Error *error;
} Reader;

static bool wrong(const Reader *reader, const cJSON *parent, const char *name, const char *expected)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(parent, name);
    return json_fail(reader->source, reader->root, item ? item : parent, reader->error, "`%s` must be %s",
                     name, expected);
}

static bool read_text(const Reader *reader, const cJSON *parent, const char *name, Sym *text)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(parent, name));
    *text = stored_text(value);
    return value || wrong(reader, parent, name, "a string");
}

static bool read_count(const Reader *reader, const cJSON *parent, const char *name, uint32_t *count)
{
    double value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(parent, name));
    if (!(value >= 1 && value <= INT32_MAX) || value != floor(value))
        return wrong(reader, parent, name, "a whole number above zero");
    *count = (uint32_t)value;
    return true;
}

static bool read_inputs(const Reader *reader, const cJSON *entry, SymList *inputs)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(entry, "inputs");
    if (!cJSON_IsArray(list))
        return wrong(reader, entry, "inputs", "a list of names");
    for (const cJSON *input = list->child; input; input = input->next) {
        if (!cJSON_IsString(input))
            return wrong(reader, entry, "inputs", "a list of names");
        PUSH(reader->arena, *inputs, stored_text(input->valuestring));
    }
    SORT(*inputs, compare_syms);
    return true;
}

static bool read_entry(const Reader *reader, const cJSON *json, Acceptance *entry)
{
    Fault *fault = &entry->fault;
    Sym level;
    if (!read_text(reader, json, "file", &entry->file) || !read_text(reader, json, "rule", &fault->rule) ||
        !read_text(reader, json, "function", &fault->function) || !read_text(reader, json, "level", &level) ||
        !read_text(reader, json, "key", &fault->key) || !read_inputs(reader, json, &fault->inputs) ||
        !read_count(reader, json, "count", &entry->count))
        return false;
    fault->level = level_named(level);
    return fault->level >= LEVEL_NOTE || wrong(reader, json, "level", "error, warning or note");
}

static bool read_document(const Reader *reader, AcceptanceList *baseline)
{
    uint32_t version = 0;
    if (!read_count(reader, reader->root, "version", &version))
        return false;
    if (version > BASELINE_VERSION)
        return fail(reader->error,
                    "%s: a newer keylint wrote this baseline (version %u; this one reads up to %d); upgrade "
                    "keylint",
                    reader->source.name, version, BASELINE_VERSION);
    const cJSON *findings = cJSON_GetObjectItemCaseSensitive(reader->root, "findings");
    if (!cJSON_IsArray(findings))
        return wrong(reader, reader->root, "findings", "a list");
    for (const cJSON *json = findings->child; json; json = json->next) {
        Acceptance entry = {0};
        if (!read_entry(reader, json, &entry))
            return false;
        PUSH(reader->arena, *baseline, entry);
    }
    return true;
}

bool baseline_parse(Arena *arena, JsonSource source, AcceptanceList *baseline, Error *error)
{
    *baseline = (AcceptanceList){0};
    cJSON *root = json_parse(source, error);
    bool ok = root && read_document(&(Reader){arena, source, root, error}, baseline);
    cJSON_Delete(root);
    return ok;
}

bool baseline_read(Arena *arena, const char *path, AcceptanceList *baseline, Error *error)
{
    *baseline = (AcceptanceList){0};
    Buffer text = {0};
    bool ok = file_read(path, &text, error)
                  ? baseline_parse(arena, (JsonSource){path, text.data, text.length}, baseline, error)
                  : errno == ENOENT;
    buffer_free(&text);
    return ok;
}

static cJSON *entry_json(const Acceptance *entry)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "file", entry->file);
    json_add_text(json, "function", entry->fault.function);
    json_add_text(json, "rule", entry->fault.rule);
    json_add_text(json, "level", level_name(entry->fault.level));
    json_add_text(json, "key", entry->fault.key);
    json_add_texts(json, "inputs", entry->fault.inputs);
    cJSON_AddNumberToObject(json, "count", entry->count);
    return json;
}

/* One line for each entry, so that git merges the file well. */
bool baseline_write(const char *path, AcceptanceList baseline, Error *error)
{
    Buffer text = {0};
    buffer_printf(&text, "{\n  \"version\": %d,\n  \"findings\": [", BASELINE_VERSION);
    EACH(entry, baseline) {
        buffer_puts(&text, entry == baseline.items ? "\n    " : ",\n    ");
        json_finish(&text, entry_json(entry), false);
    }
    buffer_puts(&text, "\n  ]\n}\n");
    bool ok = file_replace(path, text.data, text.length, error);
    buffer_free(&text);
    return ok;
}

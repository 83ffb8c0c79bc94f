#include "base/json.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"

static JsonSource without_bom(JsonSource source)
{
    size_t bom = bom_length(source.text, source.length);
    return (JsonSource){source.name, source.text + bom, source.length - bom};
}

static size_t skip_space(JsonSource source, size_t offset)
{
    while (offset < source.length && source.text[offset] && strchr(" \t\r\n", source.text[offset]))
        offset++;
    return offset;
}

static bool fail_at(JsonSource source, size_t offset, Error *error, const char *cause)
{
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += source.text[i] == '\n';
        column = source.text[i] == '\n' ? 1 : column + ((source.text[i] & 0xC0) != 0x80);
    }
    return fail(error, "%s:%zu:%zu: %s", source.name, line, column, cause);
}

/* cJSON stops at the fault, but one byte past it where it expected a key. */
static void explain_syntax(JsonSource source, size_t offset, Error *error)
{
    static const struct {
        const char *starts, *cause;
    } causes[] = {
        {"/#", "not valid JSON: comments are not allowed"},
        {"'", "not valid JSON: text needs double quotes"},
        {"\xFF\xFE", "not valid JSON: save the file as UTF-8"},
    };
    static const char conflict[] = "\n<<<<<<< ";
    const char *marker = memmem(source.text, source.length, conflict, strlen(conflict));
    if (marker) {
        fail_at(source, (size_t)(marker + 1 - source.text), error,
                "not valid JSON: it holds a merge conflict");
        return;
    }
    const char *cause =
        skip_space(source, 0) == source.length ? "not valid JSON: it is empty" : "not valid JSON";
    for (size_t at = offset ? offset - 1 : 0; at <= offset && at < source.length; at++) {
        for (size_t i = 0; i < COUNT_OF(causes); i++) {
            if (source.text[at] && strchr(causes[i].starts, source.text[at])) {
                fail_at(source, at, error, causes[i].cause);
                return;
            }
        }
        size_t before = at;
        while (before && skip_space(source, before - 1) >= at)
            before--;
        if (before && source.text[before - 1] == ',' && (source.text[at] == '}' || source.text[at] == ']')) {
            fail_at(source, before - 1, error, "not valid JSON: nothing follows this comma");
            return;
        }
    }
    fail_at(source, offset, error, cause);
}

cJSON *json_parse(JsonSource source, Error *error)
{
    source = without_bom(source);
    const char *end = source.text;
    cJSON *root = cJSON_ParseWithLengthOpts(source.text, source.length, &end, false);
    size_t offset = (size_t)(end - source.text);
    if (root && (offset = skip_space(source, offset)) == source.length)
        return root;
    cJSON_Delete(root);
    explain_syntax(source, offset, error);
    return NULL;
}

cJSON *json_read(const char *path, Error *error)
{
    Buffer text = {0};
    bool read = file_read(path, &text, error);
    int cause = read ? 0 : errno;
    cJSON *root = read ? json_parse((JsonSource){path, text.data, text.length}, error) : NULL;
    buffer_free(&text);
    errno = cause;
    return root;
}

/* Counts the items that the text has before `item`. */
static bool count_until(const cJSON *tree, const cJSON *item, size_t *count)
{
    if (tree == item)
        return true;
    ++*count;
    for (const cJSON *child = tree->child; child; child = child->next)
        if (count_until(child, item, count))
            return true;
    return false;
}

/* cJSON keeps no positions. Every item but the first follows a comma or a bracket that opens. */
static size_t offset_of_item(JsonSource source, size_t rank)
{
    size_t offset = 0;
    bool quoted = false;
    while (rank && offset < source.length) {
        char byte = source.text[offset++];
        if (byte == '\\') {
            offset++;
        } else if (byte == '"') {
            quoted = !quoted;
        } else if (!quoted && (byte == ',' || byte == '[' || byte == '{')) {
            char next = source.text[skip_space(source, offset)];
            rank -= next != ']' && next != '}';
        }
    }
    return skip_space(source, offset);
}

bool json_fail(JsonSource source, const cJSON *root, const cJSON *item, Error *error, const char *format, ...)
{
    Buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    size_t rank = 0;
    count_until(root, item, &rank);
    source = without_bom(source);
    fail_at(source, offset_of_item(source, rank), error, cause.data);
    buffer_free(&cause);
    return false;
}

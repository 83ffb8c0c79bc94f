#include "base/json_write.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

cJSON *json_text(const char *text)
{
    if (!text)
        return cJSON_CreateNull();
    Buffer valid = {0};
    utf8_append_valid(&valid, text, strlen(text));
    cJSON *string = cJSON_CreateString(valid.data);
    buffer_free(&valid);
    return string;
}

void json_add_text(cJSON *object, const char *name, const char *text)
{
    cJSON_AddItemToObject(object, name, json_text(text));
}

void json_add_texts(cJSON *object, const char *name, SymList texts)
{
    cJSON *array = cJSON_AddArrayToObject(object, name);
    EACH(text, texts)
        cJSON_AddItemToArray(array, json_text(*text));
}

cJSON *json_push_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_finish(Buffer *out, cJSON *item, bool indented)
{
    char *text = indented ? cJSON_Print(item) : cJSON_PrintUnformatted(item);
    if (!text) {
        fputs("keylint: out of memory\n", stderr);
        exit(2);
    }
    /* cJSON lays text out with tabs, and escapes those in strings. */
    for (const char *at = text; *at;) {
        size_t plain = strcspn(at, "\t");
        buffer_append(out, at, plain);
        at += plain;
        if (*at)
            buffer_puts(out, at++ [-1] == ':' ? " " : "  ");
    }
    cJSON_free(text);
    cJSON_Delete(item);
}

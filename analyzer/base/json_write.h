/* Builds JSON from text that may be any bytes. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/sym.h"

/* A string that is valid UTF-8, or null for NULL. */
cJSON *json_text(const char *text);
void json_add_text(cJSON *object, const char *name, const char *text);
void json_add_texts(cJSON *object, const char *name, SymList texts);
/* Adds an empty object to the array. */
cJSON *json_push_object(cJSON *array);
/* Prints the item, with no newline after it, and deletes it. */
void json_finish(Buffer *out, cJSON *item, bool indented);

/* Reads JSON that a user may have written, and says where it is wrong. */
#pragma once

#include <cjson/cJSON.h>

#include "base/error.h"

typedef struct {
    const char *name; /* the file's, for messages */
    const char *text;
    size_t length;
} JsonSource;

/* Allows a BOM. NULL on failure, with "name:line:column: cause". The caller deletes the result. */
cJSON *json_parse(JsonSource source, Error *error);
/* Reads and parses a file. When it cannot be read, errno says why; after a syntax error errno is 0. */
cJSON *json_read(const char *path, Error *error);
/* Always false. The message starts with the place of `item`, or of its key, in `root`, which is the
 * unchanged result of parsing `source`. */
bool json_fail(JsonSource source, const cJSON *root, const cJSON *item, Error *error, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

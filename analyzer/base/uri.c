#include "base/uri.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/bytes.h"

const char *uri_escape(Arena *arena, const char *path)
{
    Buffer uri = {0};
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || byte_in(*path, "/-._~"))
            buffer_putc(&uri, *path);
        else
            buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return buffer_finish(&uri, arena);
}

static const char *local_part(const char *uri)
{
    static const char *const STARTS[] = {"file://localhost", "file://", "file:"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (strncasecmp(uri, STARTS[i], strlen(STARTS[i])) == 0)
            return uri + strlen(STARTS[i]);
    return "";
}

const char *uri_path(Arena *arena, const char *uri)
{
    const char *at = local_part(uri);
    if (*at != '/')
        return NULL;
    char *path = arena_alloc(arena, strlen(at) + 1);
    for (char *to = path; *at; to++) {
        *to = *at++;
        if (*to != '%')
            continue;
        bool escape = isxdigit((unsigned char)at[0]) && isxdigit((unsigned char)at[1]);
        *to = escape ? (char)strtol((const char[]){at[0], at[1], '\0'}, NULL, 16) : '\0';
        if (!*to)
            return NULL;
        at += 2;
    }
    return path;
}

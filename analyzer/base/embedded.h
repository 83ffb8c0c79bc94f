/* Files that are built into the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* from rules/: `missing-param.md`, `apis/go-redis.json` */
    const char *data; /* followed by a NUL */
    size_t size;
} EmbeddedFile;

/* The rule pages and library tables, in path order. The entry after the last has a NULL path. */
extern const EmbeddedFile embedded_files[];

/* NULL when there is no such file. */
const EmbeddedFile *embedded_find(const char *path);

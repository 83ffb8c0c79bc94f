/* What went wrong, in words for the user: the file, the place and the cause. */
#pragma once

#include <stdbool.h>

typedef struct {
    char message[1024];
} Error;

/* Always false, for `return fail(error, ...)`. */
bool fail(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Growable bytes on the heap. A zeroed Buffer is empty; after any append, `data` ends in a NUL. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/arena.h"

typedef struct {
    char *data;
    size_t length, capacity;
} Buffer;

/* Makes room for `more` bytes and a NUL. */
void buffer_reserve(Buffer *buffer, size_t more);
void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_puts(Buffer *buffer, const char *text);
void buffer_putc(Buffer *buffer, char byte);
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Moves the text into the arena, and frees the buffer. */
char *buffer_finish(Buffer *buffer, Arena *arena);
void buffer_free(Buffer *buffer);

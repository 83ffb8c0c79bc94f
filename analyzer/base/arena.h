/* Checked allocation, and arenas whose pieces are all freed together. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* These end the process with exit 2 when memory runs out. */
void *xcalloc(size_t count, size_t size);
void *xrealloc(void *memory, size_t size);

/* A zeroed Arena is empty and ready. One thread uses it at a time. */
typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next, *end;
} Arena;

/* Zeroed memory, aligned for pointers and 64-bit numbers. */
void *arena_alloc(Arena *arena, size_t size);
/* The same, not zeroed. */
void *arena_take(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Forgets every piece, and keeps one block for the next use. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

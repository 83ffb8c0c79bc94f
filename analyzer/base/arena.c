#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_BLOCK = 512, LARGEST_BLOCK = 256 * 1024, ALIGNMENT = 8 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
    char data[];
};

static void *checked(void *memory)
{
    if (!memory) {
        fputs("keylint: out of memory\n", stderr);
        _exit(2);
    }
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xrealloc(void *memory, size_t size)
{
    return checked(realloc(memory, MAX(size, 1)));
}

static void add_block(Arena *arena, size_t needed)
{
    size_t size = arena->blocks ? MIN(arena->blocks->size * 2, (size_t)LARGEST_BLOCK) : FIRST_BLOCK;
    size = MAX(size, needed);
    struct ArenaBlock *block = xrealloc(NULL, sizeof *block + size);
    block->previous = arena->blocks;
    block->size = size;
    *arena = (Arena){block, block->data, block->data + size};
}

void *arena_take(Arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || (size_t)(arena->end - arena->next) < size)
        add_block(arena, size);
    void *piece = arena->next;
    arena->next += size;
    return piece;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *piece = arena_take(arena, size);
    return size ? memcpy(piece, data, size) : piece;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_take(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct ArenaBlock *block)
{
    while (block) {
        struct ArenaBlock *previous = block->previous;
        free(block);
        block = previous;
    }
}

void arena_reset(Arena *arena)
{
    struct ArenaBlock *kept = arena->blocks;
    if (!kept)
        return;
    free_blocks(kept->previous);
    kept->previous = NULL;
    *arena = (Arena){kept, kept->data, kept->data + kept->size};
}

void arena_free(Arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (Arena){0};
}

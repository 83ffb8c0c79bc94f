#include "frontend/syntax/pool.h"

#include <pthread.h>
#include <string.h>
#include <tree_sitter/api.h>

#include "base/arena.h"

/* Pieces come in classes: multiples of STEP up to LARGEST_STEPPED, and then powers of two. */
enum { STEP = 8, STEPPED_CLASSES = 32, LARGEST_STEPPED = STEP * STEPPED_CLASSES, SIZE_BITS = 64 };

typedef struct Piece {
    union {
        size_t class_;
        struct Piece *next; /* while it is spare */
    };
    char data[];
} Piece;

static _Thread_local struct {
    Arena arena;
    Piece *spare[STEPPED_CLASSES + SIZE_BITS + 1];
} pool;

static size_t class_of(size_t size)
{
    if (size <= LARGEST_STEPPED)
        return (size + STEP - 1) / STEP;
    return STEPPED_CLASSES + SIZE_BITS - (size_t)__builtin_clzll(size - 1);
}

static size_t room_in(size_t class_)
{
    return class_ <= STEPPED_CLASSES ? class_ * STEP : (size_t)1 << (class_ - STEPPED_CLASSES);
}

static void *pool_malloc(size_t size)
{
    size_t class_ = class_of(size);
    Piece *piece = pool.spare[class_];
    if (piece)
        pool.spare[class_] = piece->next;
    else
        piece = arena_take(&pool.arena, sizeof *piece + room_in(class_));
    piece->class_ = class_;
    return piece->data;
}

static void *pool_calloc(size_t count, size_t size)
{
    return memset(pool_malloc(count * size), 0, count * size);
}

static void pool_free(void *memory)
{
    if (!memory)
        return;
    Piece *piece = (Piece *)memory - 1;
    Piece **spare = &pool.spare[piece->class_];
    piece->next = *spare;
    *spare = piece;
}

static void *pool_realloc(void *memory, size_t size)
{
    if (!memory)
        return pool_malloc(size);
    size_t room = room_in(((Piece *)memory - 1)->class_);
    if (size <= room)
        return memory;
    void *larger = memcpy(pool_malloc(size), memory, room);
    pool_free(memory);
    return larger;
}

static void install(void)
{
    ts_set_allocator(pool_malloc, pool_calloc, pool_realloc, pool_free);
}

void pool_open(void)
{
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install);
}

void pool_close(void)
{
    arena_free(&pool.arena);
    memset((void *)pool.spare, 0, sizeof pool.spare);
}

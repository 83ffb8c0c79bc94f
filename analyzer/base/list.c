#include "base/list.h"

#include <string.h>

void *list_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t item_size)
{
    *capacity = MAX(count * 2, 4U);
    void *grown = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

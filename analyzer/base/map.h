/* A hash map, in an arena, from a non-zero number or an address to a pointer. A zeroed Map is empty.
 * It cannot be iterated: an order that depends on addresses would make output differ between runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

struct MapSlot {
    uint64_t key;
    void *value;
};

typedef struct {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

void map_grow(Arena *arena, Map *map);

static inline struct MapSlot *map_probe(const Map *map, uint64_t key)
{
    for (uint64_t i = (key * 0x9e3779b97f4a7c15U) >> 32;; i++) {
        struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

static inline void *map_find(const Map *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->value : NULL;
}

/* Where the key's value is kept, NULL when new. The address holds until the next insertion. */
static inline void **map_slot(Arena *arena, Map *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity)
        map_grow(arena, map);
    struct MapSlot *slot = map_probe(map, key);
    map->count += !slot->key;
    slot->key = key;
    return &slot->value;
}

/* Uses the map as a set: true when the key was not yet in it. */
static inline bool map_add(Arena *arena, Map *map, uint64_t key)
{
    void **slot = map_slot(arena, map, key);
    if (*slot)
        return false;
    *slot = (void *)slot;
    return true;
}

#define KEY_OF(pointer) ((uint64_t)(uintptr_t)(pointer))

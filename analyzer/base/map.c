#include "base/map.h"

enum { FIRST_CAPACITY = 16 };

struct MapSlot {
    uint64_t key;
    void *value;
};

static struct MapSlot *probe(const Map *map, uint64_t key)
{
    for (uint64_t i = (key * 0x9e3779b97f4a7c15U) >> 32;; i++) {
        struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

void *map_find(const Map *map, uint64_t key)
{
    return map->count ? probe(map, key)->value : NULL;
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = MAX(old.capacity * 2, (uint32_t)FIRST_CAPACITY);
    map->slots = NEW_ARRAY(arena, struct MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key) = old.slots[i];
}

void **map_slot(Arena *arena, Map *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity)
        grow(arena, map);
    struct MapSlot *slot = probe(map, key);
    map->count += !slot->key;
    slot->key = key;
    return &slot->value;
}

bool map_add(Arena *arena, Map *map, uint64_t key)
{
    void **slot = map_slot(arena, map, key);
    if (*slot)
        return false;
    *slot = (void *)slot;
    return true;
}

#include "base/map.h"

enum { FIRST_CAPACITY = 16 };

void map_grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = MAX(old.capacity * 2, (uint32_t)FIRST_CAPACITY);
    map->slots = NEW_ARRAY(arena, struct MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *map_probe(map, old.slots[i].key) = old.slots[i];
}

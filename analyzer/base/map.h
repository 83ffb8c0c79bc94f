/* A hash map, in an arena, from a non-zero number or an address to a pointer. A zeroed Map is empty.
 * It cannot be iterated: an order that depends on addresses would make output differ between runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

typedef struct {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

void *map_find(const Map *map, uint64_t key);
/* Where the key's value is kept, NULL when new. The address holds until the next insertion. */
void **map_slot(Arena *arena, Map *map, uint64_t key);
/* Uses the map as a set: true when the key was not yet in it. */
bool map_add(Arena *arena, Map *map, uint64_t key);

#define KEY_OF(pointer) ((uint64_t)(uintptr_t)(pointer))

/* Growable arrays that live in an arena. A zeroed list is empty. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "base/arena.h"

#define LIST(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

void *list_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t item_size);

/* The item is evaluated first, so it may itself push to the list. */
#define PUSH(arena, list, ...)                                                                               \
    do {                                                                                                     \
        __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                                   \
        if ((list).count >= (list).capacity)                                                                 \
            (list).items =                                                                                   \
                (__typeof__((list).items))list_grow((arena), (const void *)(list).items, (list).count,       \
                                                    &(list).capacity, sizeof(__typeof__(pushed_)));          \
        (list).items[(list).count++] = pushed_;                                                              \
    } while (0)

/* `name` points at each item in turn. */
#define EACH(name, list)                                                                                     \
    for (__typeof__(&*(list).items) name = (list).items, name##_end = name ? name + (list).count : name;     \
         name != name##_end; name++)

#define SORT(list, compare)                                                                                  \
    do {                                                                                                     \
        if ((list).count > 1)                                                                                \
            qsort((void *)(list).items, (list).count, sizeof(__typeof__(*(list).items)), (compare));         \
    } while (0)

/* Groups the keys that no code explains into families, such as `session:*`, in bounded memory. A name keeps
 * only text that looks like a word and is unlikely to be a value. */
#pragma once

#include "audit/tally.h"
#include "base/map.h"

typedef struct StrayShape StrayShape;

typedef struct {
    Arena *arena;
    Map children; /* of every shape */
} Strays;

/* The shape of the empty text, which is the root of others. */
StrayShape *strays_root(Strays *strays);
/* The tallies, by Standing, of the keys with this text's shape. */
Tally *strays_place(Strays *strays, StrayShape *root, Bytes text);
/* Adds the families under the root. Each name starts with the `leads` of its standing. */
void strays_group(Strays *strays, StrayShape *root, const char *const *leads, LiveFamilies *families);

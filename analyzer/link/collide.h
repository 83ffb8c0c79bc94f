/* Finds the writes that can reach one key while storing different things. */
#pragma once

#include "link/family.h"
#include "link/meet.h"

typedef struct {
    const Operation *writes[2];
    Witness witness;
} Collision;

typedef LIST(Collision) CollisionList;

/* At most one for each pair of spellings. */
CollisionList find_collisions(Arena *arena, const Links *links);

/* Weighs the evidence that operations are meant for the same entries, or for different ones. */
#pragma once

#include "link/family.h"

typedef struct {
    int strength;           /* 0 for two families */
    const char *difference; /* what the stray does that the other does not */
} Kinship;

/* Whether a spelling that reaches no entry was meant to be `written`. */
Kinship kinship_of(Arena *arena, const Spelling *stray, const Spelling *written);

/* For a delete or an expiry that has no caller and is given a bare name, such as `self.name`: an operation of
 * its class that puts a prefix before that name, when all but deletes do. NULL otherwise. */
const Operation *prefixed_sibling(Arena *arena, OperationList all, const Operation *bare);

/* What the write stores when all goes well. */
Content write_content(const Operation *write);
/* True only on evidence: two writes of which little is known may well store the same thing. */
bool writes_differ(Arena *arena, const Operation *a, const Operation *b);
/* "a counter", "a list", "a `Profile`". */
const char *write_description(Arena *arena, const Operation *write);
/* Whether both are in one call of a function, or in one named function. */
bool operations_together(const Operation *a, const Operation *b);

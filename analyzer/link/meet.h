/* Intersects two templates: finds a key that both can spell. */
#pragma once

#include "trace/template.h"

typedef struct {
    Sym key;
    const char *requests[2]; /* the values that give the key in each template: "id=1, name=all" */
} Witness;

/* Whether a variable part is believed to spell `byte` where the other template has the part `facing`.
 * It is asked only of bytes that the part's `chars` allow. */
typedef bool Plausible(const Part *part, const Part *facing, unsigned char byte);

/* Holes are never empty. `plausible` and `witness` may be NULL. */
bool template_meet(Template a, Template b, Plausible *plausible, Arena *arena, Witness *witness);

/* Where in a finding's trace a change is. */
#pragma once

#include "gate/change.h"
#include "link/finding.h"

/* Whether the change edits a line of one of the finding's places. */
bool change_touches(Arena *arena, Change *change, const Finding *finding);
/* Moves the finding to the first changed step of its trace: a review shows annotations only on changed
 * lines. With no such step it moves to an edit close to one, or stays. */
void blame_change(Arena *arena, Change *change, Finding *finding);

/* The places in the code that have a part in a finding or an operation. */
#pragma once

#include "link/finding.h"

typedef LIST(Location) PlaceList;

/* The trace's steps in order, the finding's own place, then those of its operation. None is nowhere. */
PlaceList finding_places(Arena *arena, const Finding *finding);
/* The call, where the key is built, where each of its parts comes from, and the wrappers on the way down. */
PlaceList operation_places(Arena *arena, const Operation *operation);
/* Whether one of the places is in a PATH of the command, or there are none. */
bool places_selected(PlaceList places);

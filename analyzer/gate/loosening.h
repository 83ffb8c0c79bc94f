/* How a change weakens the gate itself. */
#pragma once

#include "gate/accept.h"
#include "gate/change.h"
#include "link/lock.h"

/* One phrase for each, which starts with the file's name. `lock` and `lock_before` may be NULL. */
SymList loosenings(Arena *arena, const Change *change, const Config *config, AcceptanceList baseline,
                   const Lock *lock, const Lock *lock_before);

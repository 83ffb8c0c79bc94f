/* Several roots can see one client call: its own function, and each caller of a wrapper. This picks the ones
 * that report it: the nearest in which the key is whole. */
#pragma once

#include "trace/root.h"

typedef LIST(Root *) RootList;

/* Sorted, and copied into the arena. */
OperationList owned_operations(Arena *arena, RootList roots);
/* Equal for operations that make the same calls from this step of their path on. */
uint64_t path_from(const Operation *operation, uint32_t from_step);

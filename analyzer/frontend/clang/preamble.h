/* System headers that many files share, precompiled into the cache folder. Reading them is most of a parse.
 */
#pragma once

#include "frontend/clang/job.h"

/* Whether the job's precompiled headers are there, or have just been made. They are made only once
 * several parses have asked for them. */
bool preamble_prepare(Arena *arena, const Preamble *preamble);
/* For one that libclang will not load, as after an upgrade of its headers. */
void preamble_discard(const Preamble *preamble);

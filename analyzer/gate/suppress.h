/* Applies the suppression comments to the findings, and reports those that are wrong or not needed. */
#pragma once

#include "link/finding.h"

/* Takes the suppressed findings out of `findings` and returns their number. Adds `invalid-suppression` and
 * `unused-suppression` findings. `selected` names the opt-in rules that were turned on. */
uint32_t suppress_findings(Arena *arena, Program *program, const Trace *trace, SymList selected,
                           FindingList *findings);

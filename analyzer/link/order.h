/* The order in which findings are reported. */
#pragma once

#include "link/finding.h"

/* By file, place and rule, with findings that have no place last. */
void findings_sort(FindingList *findings);

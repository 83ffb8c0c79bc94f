/* "Did you mean ...?" */
#pragma once

#include "base/sym.h"

/* The name that the fewest edits make of `typed`; the first of equals, and NULL only with no names. */
Sym nearest_name(const char *typed, SymList names);

/* Where a project starts. */
#pragma once

#include "base/error.h"
#include "base/sym.h"

/* The PATHs, or else the current folder, as absolute paths with no links. False when one is not a file or a
 * folder, unless it is absent and `absent_allowed`. */
bool resolve_paths(Arena *arena, SymList paths, bool absent_allowed, SymList *resolved, Error *error);
/* NULL when the paths have no root in common. */
const char *root_of(Arena *arena, SymList resolved, Error *error);
/* The nearest folder with a `.git`, from this one upward, or NULL. */
const char *repository_of(Arena *arena, const char *folder);

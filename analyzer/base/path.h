/* Paths as text, with `/` between their parts. Nothing here looks at the disk. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* `path` as seen from `folder`, without `.`, doubled slashes or any `..` that can be resolved. An absolute
 * `path` stands alone. The current folder is "". */
char *path_join(Arena *arena, const char *folder, const char *path);
/* All but the last part: "" for "a", and "/" for "/a". */
char *path_folder(Arena *arena, const char *path) __attribute__((returns_nonnull));
const char *path_name(const char *path);
/* From the last dot of the name, or "". */
const char *path_extension(const char *path);
/* The rest of `path` when it is `folder` ("") or is inside it; otherwise NULL. Both are normalised. */
const char *path_inside(const char *folder, const char *path);
/* The way from `folder` to `path`, which are both absolute and normalised. */
char *path_relative(Arena *arena, const char *folder, const char *path);
/* Shell patterns for each part, where a part that is `**` stands for any number of parts. */
bool path_matches(const char *pattern, const char *path);

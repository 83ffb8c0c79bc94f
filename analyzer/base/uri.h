/* Paths as URIs. */
#pragma once

#include "base/arena.h"

/* The path with each byte but a letter, a digit and `/-._~` written as `%XX`. */
const char *uri_escape(Arena *arena, const char *path);
/* The absolute path that a `file:` URI names. NULL for another scheme, another host or a bad escape. */
const char *uri_path(Arena *arena, const char *uri);

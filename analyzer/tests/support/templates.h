/* Templates written as text, for tests. */
#pragma once

#include "trace/template.h"

/* `user:{id}`. After a colon, a hole takes letters: d for digits, o outside, t tenant, s setting, v version,
 * c client prefix. `{?}` is untraced. */
Template template_of(Arena *arena, const char *text);

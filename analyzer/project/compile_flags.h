/* A compiler's command line, cut down to the flags that change what the code means. */
#pragma once

#include "base/error.h"
#include "base/sym.h"

/* Appends the words of a command, as a shell splits them but with nothing expanded. False on an open quote.
 */
bool command_split(Arena *arena, const char *command, SymList *words);

/* Appends the flags to keep, with response files read and paths made absolute from `folder`. A flag that
 * takes a path is followed by it as a word of its own; any other is one word. */
bool flags_keep(Arena *arena, SymList words, const char *folder, SymList *kept, Error *error);

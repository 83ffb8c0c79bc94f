#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

static size_t edit_distance(const char *from, const char *to)
{
    size_t from_length = strnlen(from, LONGEST_COMPARED);
    size_t to_length = strnlen(to, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= to_length; j++)
        row[j] = j;
    for (size_t i = 0; i < from_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < to_length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)from[i]) != tolower((unsigned char)to[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[to_length];
}

Sym nearest_name(const char *typed, SymList names)
{
    Sym nearest = NULL;
    size_t fewest = SIZE_MAX;
    EACH(name, names) {
        /* A piece of a long name is nearer to it than to some other short one. */
        size_t edits = strlen(typed) > 2 && strcasestr(*name, typed) ? 1 : edit_distance(typed, *name);
        if (edits < fewest) {
            nearest = *name;
            fewest = edits;
        }
    }
    return nearest;
}

/* Rewrites valid syntax that the grammar rejects, in the parser's copy. */
#include <string.h>

#include "base/bytes.h"
#include "frontend/python/python.h"

/* It knows no defaults, as in `class Box[T = int]`. Gives the end of what it has read. */
static char *blank_type_parameters(char *name)
{
    while (byte_in_name(*name))
        name++;
    char *at = name;
    for (int depth = 0; *at && (depth || at == name) && *name == '['; at++)
        depth += (*at == '[') - (*at == ']');
    for (char *blank = name; *at && blank < at; blank++)
        *blank = ' ';
    return at;
}

void python_mend(char *text)
{
    static const char *const keywords[] = {"class ", "def ", "type "};
    python_simplify(text);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        for (char *at = text; (at = strstr(at, keywords[i]));)
            at = blank_type_parameters(at + strlen(keywords[i]));
}

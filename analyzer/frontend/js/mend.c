/* Rewrites valid syntax that the grammars reject, in the parser's copy. Names and text are read from the
 * source. */
#include <string.h>

#include "base/bytes.h"
#include "frontend/js/js.h"

/* As in sql<Row[]>`...`. No backtick is passed, so the whole text is walked back at most once. */
static void blank_type_arguments_of_tag(const char *text, char *close)
{
    int depth = 0;
    for (char *at = close; at > text && *at != '`'; at--) {
        depth += *at == '>' && at[-1] != '=' ? 1 : *at == '<' ? -1 : 0;
        if (depth)
            continue;
        if (byte_in_name(at[-1]) && !memmem(at, (size_t)(close - at), "${", 2))
            memset(at, ' ', (size_t)(close - at) + 1);
        return;
    }
}

/* These words are keywords only before a name, as in `unique symbol`. */
static void rename_variables(char *text, const char *word)
{
    for (char *at = text; (at = strstr(at, word)); at++) {
        const char *next = at + strlen(word);
        if (!byte_in_name(next[strspn(next, " \t")]))
            *at = '_';
    }
}

void js_mend(char *text)
{
    for (char *at = text; (at = strpbrk(at, "&>")); at++) {
        if (at[0] == '>' && at[1] == '`')
            blank_type_arguments_of_tag(text, at);
        else if (at[0] == '&' && at[1] == '&')
            at++;
        else if (at[0] == '&')
            *at = '|'; /* JSX text may hold a bare ampersand; elsewhere the two parse alike */
    }
    rename_variables(text, "unique");
    rename_variables(text, "using");
    for (char *at = text; (at = strstr(at, "export type *")); at++)
        memset(at + strlen("export "), ' ', strlen("type"));
}

/* Finds the bodies of a PHP file's outermost functions without parsing it. It needs to know only what can
 * hide a brace: comments, strings, heredocs and inline HTML. Each skip_ function gives where the text goes
 * on, which is `end` when what it skips is never closed. */
#include <string.h>
#include <strings.h>

#include "base/bytes.h"
#include "frontend/php/php.h"

/* The first characters of all that skip_token() treats specially. */
#define OPENERS "'\"`/#<?"

static const char *skip_braces(const char *at, const char *end, unsigned nesting);

static const char *skip_name(const char *at)
{
    while (byte_in_name(*at))
        at++;
    return at;
}

static const char *skip_past(const char *at, const char *end, const char *closer)
{
    const char *found = memmem(at, (size_t)(end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

static const char *skip_line_comment(const char *at, const char *end)
{
    for (; at < end; at++) {
        at += strcspn(at, "\r\n?");
        if (*at == '\r' || *at == '\n' || (at[0] == '?' && at[1] == '>'))
            return at;
    }
    return end;
}

static const char *skip_string(const char *at, const char *end, unsigned nesting)
{
    char quote = *at++;
    while (at < end && *at != quote) {
        if (quote != '\'' && at[0] == '{' && at[1] == '$')
            at = skip_braces(at, end, nesting + 1);
        else
            at += *at == '\\' ? 2 : 1;
    }
    return at < end ? at + 1 : end;
}

/* `at` is past the `<<<`. */
static const char *skip_heredoc(const char *at, const char *end)
{
    const char *label = at + strspn(at, " \t'\"");
    size_t length = (size_t)(skip_name(label) - label);
    while (length && at < end) {
        at = skip_past(at, end, "\n");
        at += strspn(at, " \t");
        if (strncmp(at, label, length) == 0 && !byte_in_name(at[length]))
            return at + length;
    }
    return at;
}

/* A comment, a string or a run of HTML, or else one character. */
static const char *skip_token(const char *at, const char *end, unsigned nesting)
{
    if (*at == '\'' || *at == '"' || *at == '`')
        return skip_string(at, end, nesting);
    if ((at[0] == '/' && at[1] == '/') || (at[0] == '#' && at[1] != '['))
        return skip_line_comment(at, end);
    if (at[0] == '/' && at[1] == '*')
        return skip_past(at + 2, end, "*/");
    if (at[0] == '?' && at[1] == '>')
        return skip_past(at + 2, end, "<?");
    if (at[0] == '<' && at[1] == '<' && at[2] == '<')
        return skip_heredoc(at + 3, end);
    return at + 1;
}

/* The `}` that matches the `{` at `at`. `nesting` counts the strings around it. */
static const char *find_closing_brace(const char *at, const char *end, unsigned nesting)
{
    size_t depth = 0;
    while (nesting < MAX_NESTING && (at += strcspn(at, "{}" OPENERS)) < end) {
        depth += *at == '{';
        if (*at == '}' && --depth == 0)
            return at;
        at = skip_token(at, end, nesting);
    }
    return end;
}

static const char *skip_braces(const char *at, const char *end, unsigned nesting)
{
    at = find_closing_brace(at, end, nesting);
    return at < end ? at + 1 : end;
}

/* From just past the word `function`, to the `{` or `;` that ends the header. It stops early, and gives
 * false, where the word was something else, as in `use function` or a named argument. */
static bool find_body(const char **at, const char *end)
{
    int depth = 0;
    bool has_parameters = false;
    while ((*at += strcspn(*at, "(){};,=" OPENERS)) < end) {
        char next = **at;
        if (depth == 0 && byte_in(next, "){};,="))
            return next == '{' && has_parameters;
        depth += (next == '(') - (next == ')');
        has_parameters |= next == '(';
        *at = skip_token(*at, end, 0);
    }
    return false;
}

/* `word` is after the file's opening tag, so there is a character before it. */
static bool is_function_keyword(const char *word, const char *word_end)
{
    static const char keyword[] = "function";
    return (size_t)(word_end - word) == strlen(keyword) && strncasecmp(word, keyword, strlen(keyword)) == 0 &&
           !byte_in(word[-1], "$\\") && strncmp(word - 2, "->", 2) != 0 && strncmp(word - 2, "::", 2) != 0;
}

SpanList php_outline(Arena *arena, Text source)
{
    SpanList bodies = {0};
    const char *end = source.data + source.length;
    const char *at = skip_past(source.data, end, "<?");
    while (at < end) {
        const char *word = at;
        at = skip_name(at);
        if (at == word) {
            at = skip_token(at, end, 0);
        } else if (is_function_keyword(word, at) && find_body(&at, end)) {
            const char *open = at;
            at = find_closing_brace(open, end, 0);
            if (at < end)
                PUSH(arena, bodies, (Span){(uint32_t)(open - source.data), (uint32_t)(at + 1 - source.data)});
        }
    }
    return bodies;
}

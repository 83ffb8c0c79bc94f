/* Finds the bodies of outermost functions without parsing: a body is the logical lines after a `def` that are
 * indented further than it. The source ends in a NUL, which stops every scan. */
#include <ctype.h>
#include <string.h>

#include "frontend/python/python.h"

enum { TAB_WIDTH = 8, MAX_STRING_DEPTH = 32 };

typedef struct {
    const char *start, *end; /* of its tokens */
    unsigned indent;
} Line;

typedef struct {
    const char *source, *at;
    char *writable; /* the same bytes as `source`, when they are to be simplified; else NULL */
} Scanner;

static const char *skip_string(const char *source, const char *at, unsigned depth);

static bool starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool starts_function(const char *text)
{
    return starts_with(text, "def ") || starts_with(text, "async def ");
}

static bool is_formatted(const char *source, const char *quote)
{
    const char *start = quote;
    while (start > source && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    size_t length = (size_t)(quote - start);
    return length && length <= 2 && strspn(start, "fFtTrR") == length && strspn(start, "rR") < length;
}

/* Skips the expression of an f-string's field, which may hold strings. Its format is text again. */
static const char *skip_field(const char *source, const char *at, unsigned depth)
{
    for (unsigned open = 0; *at && (open || !strchr(":}", *at));) {
        if (*at == '"' || *at == '\'') {
            at = skip_string(source, at, depth + 1);
            continue;
        }
        open += strchr("([{", *at) != NULL;
        open -= open && strchr(")]}", *at);
        at++;
    }
    return at;
}

static const char *skip_escape(const char *at)
{
    if (!at[1] || at[1] == '{')
        return at + 1;
    return at + (at[1] == '\r' && at[2] == '\n' ? 3 : 2);
}

/* `at` is on the opening quote. A short string that is never closed ends with its line. */
static const char *skip_string(const char *source, const char *at, unsigned depth)
{
    char quote = *at;
    bool is_long = at[1] == quote && at[2] == quote;
    bool has_fields = depth < MAX_STRING_DEPTH && is_formatted(source, at);
    char stops[] = {quote, '\\', has_fields ? '{' : quote, is_long ? quote : '\n', '\0'};
    for (at += is_long ? 3 : 1;;) {
        at += strcspn(at, stops);
        if (*at == '\\')
            at = skip_escape(at);
        else if (*at == '{')
            at = at[1] == '{' ? at + 2 : skip_field(source, at + 1, depth);
        else if (*at != quote)
            return at;
        else if (!is_long || (at[1] == quote && at[2] == quote))
            return at + (is_long ? 3 : 1);
        else
            at++;
    }
}

/* No bracket can hold these, so a bracket left open ends before them and costs only its own function. */
static bool starts_definition(const char *line, unsigned indent)
{
    size_t blanks = strspn(line, " \t");
    return starts_function(line + blanks) || starts_with(line + blanks, "class ") ||
           (line[blanks] == '@' && blanks < indent);
}

static const char *trim_end(const char *start, const char *end)
{
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return end;
}

/* Passes bytes that mean no more than spaces do. */
static const char *skip_blank(const Scanner *scanner, const char *at, const char *end)
{
    if (scanner->writable)
        memset(scanner->writable + (at - scanner->source), ' ', (size_t)(end - at));
    return end;
}

/* Sets the line's end, and gives the line ending or NUL after it. */
static const char *scan_tokens(const Scanner *scanner, Line *line)
{
    const char *at = line->start;
    for (unsigned open = 0;;) {
        const char *run = at;
        at += strcspn(at, "\n#'\"\\()[]{}");
        const char *last = trim_end(run, at);
        line->end = last > run ? last : line->end;
        if (!*at || (*at == '\n' && (!open || starts_definition(at + 1, line->indent))))
            return at;
        if (*at == '#' || *at == '\n') {
            at = skip_blank(scanner, at, *at == '#' ? strchrnul(at, '\n') : at + 1);
        } else if (*at == '\\') {
            at = skip_escape(at);
        } else if (*at == '"' || *at == '\'') {
            line->end = at = skip_string(scanner->source, at, 0);
        } else {
            open += strchr("([{", *at) != NULL;
            open -= open && strchr(")]}", *at);
            line->end = ++at;
        }
    }
}

/* Reads the next logical line that has a token. False at the end of the source. */
static bool next_line(Scanner *scanner, Line *line)
{
    const char *at = scanner->at;
    unsigned indent = 0;
    while (*at == '#' || isspace((unsigned char)*at)) {
        if (*at == '#') {
            at = skip_blank(scanner, at, strchrnul(at, '\n'));
            continue;
        }
        indent = isblank((unsigned char)*at) ? indent + (*at == ' ' ? 1 : TAB_WIDTH) : 0;
        at++;
    }
    *line = (Line){at, at, indent};
    scanner->at = scan_tokens(scanner, line);
    return *at;
}

/* The grammar takes quadratic time over a run of comments, and misreads a line inside brackets that is
 * indented less than its block. So comments, and line endings inside brackets, become spaces. */
void python_simplify(char *text)
{
    Scanner scanner = {text, text, text};
    Line line;
    while (next_line(&scanner, &line))
        continue;
}

static bool line_has(Line line, const char *text)
{
    return memmem(line.start, (size_t)(line.end - line.start), text, strlen(text));
}

/* A constructor's body can add members to its class, and an abstract method's decides its flags, so neither
 * is put off. */
SpanList python_outline(Arena *arena, Text source)
{
    SpanList bodies = {0};
    Scanner scanner = {source.data, source.data, NULL};
    bool abstract = false;
    Line line;
    for (bool more = next_line(&scanner, &line); more;) {
        Line header = line;
        more = next_line(&scanner, &line);
        if (!starts_function(header.start)) {
            abstract = *header.start == '@' && (abstract || line_has(header, "abstractmethod"));
            continue;
        }
        Span body = {(uint32_t)(line.start - source.data), 0};
        for (; more && line.indent > header.indent; more = next_line(&scanner, &line))
            body.end = (uint32_t)(line.end - source.data);
        if (body.end > body.start && !abstract && !line_has(header, "__init__"))
            PUSH(arena, bodies, body);
        abstract = false;
    }
    return bodies;
}

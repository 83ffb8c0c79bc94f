#include "gate/directive.h"

#include <ctype.h>
#include <string.h>

#include "base/words.h"

static const char MARKER[] = "keylint";
static const char VERB[] = "ignore";
/* After the marker and a colon, these show an attempt at a suppression and not prose. */
static const char OTHER_VERBS[] = "ignore disable allow skip suppress off noqa nolint";

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && isblank((unsigned char)*at))
        at++;
    return at;
}

static const char *trim_end(const char *start, const char *end)
{
    while (end > start && isblank((unsigned char)end[-1]))
        end--;
    return end;
}

static bool opens_comment(const char *at, Language language)
{
    if (*at == '#')
        return language == LANG_PYTHON || (language == LANG_PHP && at[1] != '[');
    return language != LANG_PYTHON && at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* A quote that the line does not close, such as a digit separator, opens nothing. */
static const char *closing_quote(const char *open, const char *end)
{
    for (const char *at = open + 1; at < end; at += *at == '\\' ? 2 : 1)
        if (*at == *open)
            return at;
    return open;
}

/* Where the line's first comment starts, or `end`. */
static const char *comment_start(const char *at, const char *end, Language language)
{
    at = skip_blanks(at, end);
    if (language != LANG_PYTHON && at < end && *at == '*' && (at[1] == '/' || isspace((unsigned char)at[1])))
        return at;
    for (; at < end && !opens_comment(at, language); at++)
        if (*at == '"' || *at == '\'' || *at == '`')
            at = closing_quote(at, end);
    return at;
}

static bool is_comment_line(SourceFile *file, uint32_t number)
{
    const char *text = source_text(file).data;
    Span line = source_line(file, number);
    const char *end = trim_end(text + line.start, text + line.end);
    const char *first = skip_blanks(text + line.start, end);
    if (first == end || comment_start(first, end, file->language) != first)
        return false;
    const char *close = memmem(first, (size_t)(end - first), "*/", 2);
    return !close || close + 2 == end || file->language == LANG_PYTHON;
}

static const char *read_rules(Arena *arena, const char *at, const char *close, SymList *rules)
{
    while (at <= close) {
        const char *comma = memchr(at, ',', (size_t)(close - at));
        const char *end = comma ? comma : close;
        const char *name = skip_blanks(at, end);
        if (name == end)
            return "it names no rule";
        PUSH(arena, *rules, sym_n(name, (size_t)(trim_end(name, end) - name)));
        at = end + 1;
    }
    return NULL;
}

static bool has_words(const char *at, const char *end)
{
    for (; at < end; at++)
        if (isalnum((unsigned char)*at) || (unsigned char)*at >= 0x80)
            return true;
    return false;
}

/* Reads what follows the marker. False when that is prose. */
static bool read_directive(Arena *arena, const char *at, const char *end, Directive *directive)
{
    at = skip_blanks(at, end);
    bool colon = at < end && *at == ':';
    Word verb = {skip_blanks(at + colon, end), 0};
    for (at = verb.text; at < end && (isalpha((unsigned char)*at) || *at == '-');)
        at++;
    verb.length = (size_t)(at - verb.text);
    at = skip_blanks(at, end);
    bool bracket = at < end && *at == '[';
    Word first = word_first(arena_strndup(arena, verb.text, verb.length));
    if (!bracket && !(colon && verb.length && word_in(first, OTHER_VERBS)))
        return false;

    const char *close = bracket ? memchr(at, ']', (size_t)(end - at)) : NULL;
    if (!colon || verb.length != strlen(VERB) || memcmp(verb.text, VERB, verb.length) != 0)
        directive->problem = "it is misspelt";
    else if (!close)
        directive->problem = "it names no rule in square brackets";
    else
        directive->problem = read_rules(arena, at + 1, close, &directive->rules);
    if (!directive->problem && !has_words(close, end))
        directive->problem = "it gives no reason";
    directive->unexplained =
        close && memmem(close, (size_t)(end - close), UNWRITTEN_REASON, strlen(UNWRITTEN_REASON));
    return true;
}

/* The marker must open the comment, or follow another tool's, as in `# noqa  # keylint: ...`. */
static bool leads_comment(const char *comment, const char *marker)
{
    return comment < marker && strchr("#/*!", trim_end(comment, marker)[-1]);
}

static void read_line(Arena *arena, SourceFile *file, uint32_t number, DirectiveList *directives)
{
    const char *text = source_text(file).data;
    Span line = source_line(file, number);
    const char *line_end = text + line.end;
    const char *comment = comment_start(text + line.start, line_end, file->language);
    for (const char *at = comment; (at = memmem(at, (size_t)(line_end - at), MARKER, strlen(MARKER))); at++) {
        if (!leads_comment(comment, at))
            continue;
        const char *close = *comment == '#' ? NULL : memmem(at, (size_t)(line_end - at), "*/", 2);
        const char *end = trim_end(at, close ? close : line_end);
        Directive directive = {{file, {(uint32_t)(at - text), (uint32_t)(end - text)}}, .line = number};
        if (!read_directive(arena, at + strlen(MARKER), end, &directive))
            continue;
        PUSH(arena, *directives, directive);
        return;
    }
}

DirectiveList directives_in(Arena *arena, SourceFile *file)
{
    DirectiveList directives = {0};
    Text text = source_text(file);
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), MARKER, strlen(MARKER)));) {
        uint32_t number = source_position(file, (uint32_t)(at - text.data)).line;
        read_line(arena, file, number, &directives);
        at = MAX(at + 1, text.data + source_line(file, number).end);
    }

    uint32_t last_line = directives.count ? source_position(file, text.length).line : 0;
    uint32_t code_line = 0;
    EACH(directive, directives) {
        code_line = MAX(code_line, directive->line);
        while (code_line < last_line && is_comment_line(file, code_line))
            code_line++;
        directive->line = code_line;
    }
    return directives;
}

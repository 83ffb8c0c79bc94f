/* What a scan of Go's tokens can tell without a parser: where function bodies lie, and the package's name. */
#include <ctype.h>
#include <string.h>

#include "base/words.h"
#include "frontend/go/go.h"

typedef struct {
    Text source;
    Span token;
} Scanner;

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

/* Just past the next `closer`, or the end of the source. */
static uint32_t past(Text source, uint32_t at, const char *closer)
{
    const char *found = memmem(source.data + at, source.length - at, closer, strlen(closer));
    return found ? (uint32_t)((size_t)(found - source.data) + strlen(closer)) : source.length;
}

static uint32_t past_quoted(Text source, uint32_t at)
{
    char quote = source.data[at++];
    while (at < source.length && source.data[at] != quote && source.data[at] != '\n')
        at += source.data[at] == '\\' ? 2 : 1;
    return MIN(at + 1, source.length);
}

static uint32_t past_token(Text source, uint32_t at)
{
    char first = source.data[at];
    if (first == '"' || first == '\'')
        return past_quoted(source, at);
    if (first == '`')
        return past(source, at + 1, "`");
    for (at++; is_word_byte(first) && is_word_byte(source.data[at]);)
        at++;
    return at;
}

/* Gives the token's first byte, and 0 at the end. A line's end is a token, and a line comment is one. */
static int advance(Scanner *scanner)
{
    Text source = scanner->source;
    for (uint32_t at = scanner->token.end; at < source.length;) {
        char first = source.data[at];
        if (first == ' ' || first == '\t' || first == '\r' || !first) {
            at++;
        } else if (first == '/' && source.data[at + 1] == '*') {
            at = past(source, at + 2, "*/");
        } else {
            bool comment = first == '/' && source.data[at + 1] == '/';
            scanner->token = (Span){at, comment ? past(source, at, "\n") : past_token(source, at)};
            return comment ? '\n' : (unsigned char)first;
        }
    }
    scanner->token = (Span){source.length, source.length};
    return 0;
}

static bool token_is(const Scanner *scanner, const char *word)
{
    size_t length = scanner->token.end - scanner->token.start;
    return length == strlen(word) && !memcmp(scanner->source.data + scanner->token.start, word, length);
}

static int nesting_change(int first)
{
    return (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
}

/* From an opening brace to its match. False when it has none. */
static bool skip_braces(Scanner *scanner)
{
    for (int depth = 1; depth;) {
        int first = advance(scanner);
        if (!first)
            return false;
        depth += (first == '{') - (first == '}');
    }
    return true;
}

/* From `func` to the brace that opens its body. False when it has none. */
static bool skip_signature(Scanner *scanner)
{
    bool opens_type = false;
    for (int depth = 0, first; (first = advance(scanner));) {
        if (!depth && (first == '\n' || first == ';' || (first == '{' && !opens_type)))
            return first == '{';
        depth += nesting_change(first);
        opens_type = token_is(scanner, "struct") || token_is(scanner, "interface");
    }
    return false;
}

SpanList go_outline(Arena *arena, Text source)
{
    SpanList bodies = {0};
    Scanner scanner = {.source = source};
    bool starts_line = true;
    for (int depth = 0, first; (first = advance(&scanner));) {
        if (depth || !starts_line || !token_is(&scanner, "func")) {
            depth += nesting_change(first);
            starts_line = first == '\n' || first == ';';
        } else if (skip_signature(&scanner)) {
            uint32_t start = scanner.token.start;
            if (skip_braces(&scanner))
                PUSH(arena, bodies, (Span){start, scanner.token.end});
        }
    }
    return bodies;
}

Sym go_package_name(Text source)
{
    Scanner scanner = {.source = source};
    while (advance(&scanner) == '\n')
        continue;
    if (!token_is(&scanner, "package") || !advance(&scanner))
        return NULL;
    return sym_n(source.data + scanner.token.start, scanner.token.end - scanner.token.start);
}

static bool starts_type(const char *text)
{
    size_t length = 0;
    while (is_word_byte(text[length]) || text[length] == '.')
        length++;
    if (word_in((Word){text, length}, "map chan func struct interface"))
        return true;
    return !isdigit((unsigned char)*text) && text[length] && strchr(length ? ")[" : "[*<", text[length]);
}

void go_simplify(char *text)
{
    for (char *at = text; (at = strstr(at, "new(")); at++)
        if (!starts_type(at + strlen("new(")))
            *at = 'N';
}

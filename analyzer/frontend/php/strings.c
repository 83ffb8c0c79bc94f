/* PHP's strings: quoted, interpolated, heredoc and nowdoc. */
#include <string.h>

#include "base/bytes.h"
#include "frontend/php/php.h"

static const Escapes single_quoted = {.letters = "", .verbatim = "'"};
static const Escapes double_quoted = {.letters = "efnrtv", .verbatim = "$\"", .bytes = true};
static const Escapes unquoted = {.letters = "efnrtv", .verbatim = "$", .bytes = true};
/* Only for what the grammar finds to be `\u{e9}`: with no braces, `\u` is plain text. */
static const Escapes code_point = {.letters = "", .unicode = true};

/* A string on its way to being a list of parts. */
typedef struct {
    Span content;
    const Escapes *escapes;
    uint32_t indent; /* what a heredoc takes off each line */
    uint32_t at;     /* how far the source has been read */
    uint32_t text_start;
    Buffer text; /* since the last interpolation */
    NodeList parts;
} Reader;

/* Between the quotes, past any `b`. */
static Span quoted_content(const Lowerer *l, const Syntax *node)
{
    uint32_t start = node->span.start + 1 + byte_in(l->source.data[node->span.start], "bB");
    return (Span){start, MAX(start, node->span.end - 1)};
}

static void read_text(Lowerer *l, Reader *reader, uint32_t end)
{
    const char *source = l->source.data;
    while (reader->at < end) {
        uint32_t margin = source[reader->at - 1] == '\n' ? reader->indent : 0;
        for (; margin && reader->at < end && byte_in(source[reader->at], " \t"); margin--)
            reader->at++;
        const char *newline = memchr(source + reader->at, '\n', end - reader->at);
        uint32_t stop = newline ? (uint32_t)(newline + 1 - source) : end;
        append_unescaped(&reader->text, l->source, (Span){reader->at, stop}, reader->escapes);
        reader->at = stop;
    }
}

static void end_text(Lowerer *l, Reader *reader, uint32_t end)
{
    read_text(l, reader, end);
    if (reader->text.length)
        PUSH(&l->scratch, reader->parts,
             node_named(l->arena, N_STRING, (Span){reader->text_start, end},
                        sym_n(reader->text.data, reader->text.length)));
    reader->text.length = 0;
}

/* Outside braces, the `key` of `$row[key]` is text. */
static Node *interpolated(Lowerer *l, const Syntax *node, bool braced)
{
    const Syntax *index = syntax_last(node);
    if (braced || !syntax_is(node, "subscript_expression") || !syntax_is(index, "name"))
        return lower(l, node);
    return NODE(l->arena, N_INDEX, node->span, lower_first(l, node), lower_text(l, index->span, NULL));
}

static void read_part(Lowerer *l, Reader *reader, const Syntax *part, bool braced)
{
    bool is_escape = syntax_is(part, "escape_sequence");
    bool is_code = part->named && !is_escape && !syntax_is(part, "string_content");
    if (is_escape && l->source.data[part->span.start + 1] == 'u') {
        read_text(l, reader, part->span.start);
        append_unescaped(&reader->text, l->source, part->span, &code_point);
        reader->at = part->span.end;
    } else if (is_code || syntax_is(part, "{") || syntax_is(part, "}")) {
        end_text(l, reader, syntax_is(part, "}") ? reader->at : part->span.start);
        if (is_code)
            PUSH(&l->scratch, reader->parts, interpolated(l, part, braced));
        reader->at = reader->text_start = part->span.end;
    }
}

/* The children of `body` are the escapes and interpolations in the reader's content. */
static Node *read_string(Lowerer *l, Reader reader, const Syntax *body, Span span)
{
    reader.at = reader.text_start = reader.content.start;
    bool braced = false;
    for (const Syntax *part = body ? body->first : NULL; part; part = part->next) {
        read_part(l, &reader, part, braced);
        braced = syntax_is(part, "{");
    }
    end_text(l, &reader, reader.content.end);
    buffer_free(&reader.text);
    if (!reader.parts.count)
        return node_named(l->arena, N_STRING, span, SYM(""));
    if (reader.parts.count == 1 && reader.parts.items[0]->kind == N_STRING)
        return node_named(l->arena, N_STRING, span, reader.parts.items[0]->name);
    return node_from_list(l, N_CONCAT, span, reader.parts);
}

Node *php_plain_string(Lowerer *l, const Syntax *node)
{
    Node *string = lower_text(l, quoted_content(l, node), &single_quoted);
    string->span = node->span;
    return string;
}

Node *php_interpolated_string(Lowerer *l, const Syntax *node)
{
    return read_string(l, (Reader){.content = quoted_content(l, node), .escapes = &double_quoted}, node,
                       node->span);
}

/* The content is the lines between the opening and closing ones, less the closing one's indentation. */
Node *php_heredoc(Lowerer *l, const Syntax *node)
{
    const char *source = l->source.data;
    size_t length = node->span.end - node->span.start;
    const char *first = memchr(source + node->span.start, '\n', length);
    const char *last = memrchr(source + node->span.start, '\n', length);
    if (first == last)
        return node_named(l->arena, N_STRING, node->span, SYM(""));
    Reader reader = {
        .content = {(uint32_t)(first + 1 - source), (uint32_t)(last - source) - (last[-1] == '\r')},
        .escapes = syntax_is(node, "heredoc") ? &unquoted : NULL,
        .indent = (uint32_t)strspn(last + 1, " \t")};
    return read_string(l, reader, syntax_child(node, "heredoc_body"), node->span);
}

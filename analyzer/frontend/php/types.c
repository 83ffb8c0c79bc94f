/* PHP's types. Declarations and doc comments spell them alike, so both are read from their text. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/bytes.h"
#include "frontend/php/php.h"

/* An element type nested deeper than this is left unknown. */
enum { MAX_ELEMENT_DEPTH = 4, INTEGER_BITS = 64 };

/* Where the first of `stops` is, outside any brackets; else the span's end. */
static uint32_t find_outside_brackets(const char *text, Span span, const char *stops)
{
    int depth = 0;
    uint32_t at = span.start;
    for (; at < span.end && (depth > 0 || !byte_in(text[at], stops)); at++)
        depth += byte_in(text[at], "<({[") - byte_in(text[at], ">)}]");
    return at;
}

static uint32_t skip_any(const char *text, Span span, const char *set)
{
    while (span.start < span.end && byte_in(text[span.start], set))
        span.start++;
    return span.start;
}

/* Reads `$name` off the front of the span. */
static Sym take_variable(const char *text, Span *span)
{
    uint32_t start = skip_any(text, *span, " \t&.");
    if (start == span->end || text[start] != '$')
        return NULL;
    span->start = start + 1;
    while (span->start < span->end && byte_in_name(text[span->start]))
        span->start++;
    return sym_n(text + start, span->start - start);
}

bool php_next_tag(const Lowerer *l, Span *comment, const char *tag, PhpTag *found)
{
    const char *text = l->source.data;
    const char *at = memmem(text + comment->start, comment->end - comment->start, tag, strlen(tag));
    if (!at)
        return false;
    /* The tag may go on, as `@property-read` does. */
    comment->start = find_outside_brackets(text, (Span){(uint32_t)(at - text), comment->end}, " \t\r\n");
    found->variable = take_variable(text, comment);
    comment->start = skip_any(text, *comment, " \t");
    found->type = (Span){comment->start, find_outside_brackets(text, *comment, " \t\r\n*")};
    comment->start = found->type.end;
    if (found->variable == SYM("$this"))
        *found = (PhpTag){0};
    else if (!found->variable)
        found->variable = take_variable(text, comment);
    return true;
}

Span php_documented(const Lowerer *l, Span comment, const char *tag, Sym variable)
{
    PhpTag found;
    while (php_next_tag(l, &comment, tag, &found))
        if (found.variable == variable || !found.variable)
            return found.type;
    return (Span){0};
}

const Type *php_class_type(Lowerer *l, Node *reference)
{
    Sym name = reference->kind == N_NAME ? reference->name : php_scope(l)->class_name;
    if (!name || reference->kind == N_SUPER)
        return NULL;
    const char *last = strrchr(name, '\\');
    Type *type = NEW(l->arena, Type);
    type->kind = T_RECORD;
    type->name = last ? sym(last + 1) : name;
    type->reference = node_named(l->arena, N_NAME, reference->span, name);
    return type;
}

/* A built-in type, or one that says nothing. NULL for a class. */
static const Type *built_in(Sym name)
{
    static const Type unknown = {.kind = T_UNKNOWN};
    static const Type flag = {.kind = T_BOOL};
    static const Type integer = {.kind = T_INTEGER, .bits = INTEGER_BITS};
    static const Type real = {.kind = T_FLOAT};
    static const Type text = {.kind = T_TEXT};
    static const Type list = {.kind = T_LIST};
    static const Type function = {.kind = T_FUNCTION};
    static const struct {
        const char *name;
        const Type *type;
    } types[] = {
        {"string", &text},      {"int", &integer},      {"integer", &integer}, {"bool", &flag},
        {"boolean", &flag},     {"true", &flag},        {"float", &real},      {"double", &real},
        {"array", &list},       {"list", &list},        {"iterable", &list},   {"callable", &function},
        {"Closure", &function}, {"mixed", &unknown},    {"object", &unknown},  {"void", &unknown},
        {"never", &unknown},    {"resource", &unknown}, {"scalar", &unknown},  {"numeric", &unknown},
        {"key", &unknown},      {"", &unknown},
    };
    /* Refinements end in the type that they refine: `positive-int`, `non-empty-list`, `class-string`. */
    const char *dash = strrchr(name, '-');
    const char *plain = dash ? dash + 1 : name + (*name == '\\');
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcasecmp(plain, types[i].name) == 0)
            return types[i].type;
    return dash || isdigit((unsigned char)*name) ? &unknown : NULL;
}

static const Type *read_union(Lowerer *l, Span span, unsigned depth);

static const Type *collection(Lowerer *l, TypeKind kind, Span element, unsigned depth)
{
    Type *type = NEW(l->arena, Type);
    type->kind = kind;
    type->element = depth < MAX_ELEMENT_DEPTH ? read_union(l, element, depth + 1) : NULL;
    return type;
}

/* `rest` follows the word `array`: `<V>`, `<K, V>` or `{shape}`. */
static const Type *read_array(Lowerer *l, Span rest, unsigned depth)
{
    const char *text = l->source.data;
    if (text[rest.start] != '<')
        return collection(l, T_MAP, (Span){0}, depth);
    Span inside = {rest.start + 1, rest.end - 1};
    uint32_t comma = find_outside_brackets(text, inside, ",");
    if (comma >= inside.end)
        return collection(l, T_LIST, inside, depth);
    bool numbered = strncmp(text + inside.start, "int", strlen("int")) == 0;
    return collection(l, numbered ? T_LIST : T_MAP, (Span){comma + 1, inside.end}, depth);
}

/* NULL for `null` and `false`, which only make a type optional. */
static const Type *read_member(Lowerer *l, Span span, unsigned depth)
{
    const char *text = l->source.data;
    span.start = skip_any(text, span, "?( \t\r\n");
    if (span.end - span.start > 2 && strncmp(text + span.end - 2, "[]", 2) == 0)
        return collection(l, T_LIST, (Span){span.start, span.end - 2}, depth);
    uint32_t end = span.start;
    while (end < span.end && (byte_in_name(text[end]) || byte_in(text[end], "\\-")))
        end++;
    Sym name = sym_n(text + span.start, end - span.start);
    if (strcasecmp(name, "null") == 0 || strcasecmp(name, "false") == 0)
        return NULL;
    const Type *type = built_in(name);
    if (!type)
        return php_class_type(l, php_class_named(l, (Span){span.start, end}, name));
    bool has_details = type->kind == T_LIST && span.end - end > 1 && byte_in(text[end], "<{");
    return has_details ? read_array(l, (Span){end, span.end}, depth) : type;
}

/* Members of one kind give the first of them, as in `Redis|RedisCluster`. Mixed kinds say nothing. */
static const Type *read_union(Lowerer *l, Span span, unsigned depth)
{
    const Type *first = NULL;
    while (span.start < span.end) {
        uint32_t end = find_outside_brackets(l->source.data, span, "|&");
        const Type *member = read_member(l, (Span){span.start, end}, depth);
        if (member && (member->kind == T_UNKNOWN || (first && first->kind != member->kind)))
            return NULL;
        first = first ? first : member;
        span.start = end + 1;
    }
    return first;
}

const Type *php_type(Lowerer *l, const Syntax *declared, Span documented)
{
    const Type *type = declared ? read_union(l, declared->span, 0) : NULL;
    if (type && type->kind != T_LIST)
        return type;
    const Type *detailed = read_union(l, documented, 0);
    return !type || (detailed && (detailed->kind == T_LIST || detailed->kind == T_MAP)) ? detailed : type;
}

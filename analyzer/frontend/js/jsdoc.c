/* Reads the simple types of JSDoc's `@param {T} name` and `@type {T}`: `a.B`, `import('a').B` and `T[]`. */
#include <ctype.h>
#include <string.h>

#include "frontend/js/js.h"

/* Past these a comment gives no type. */
enum { MAX_DOC_BYTES = 8192, MAX_NAME_PARTS = 8 };

typedef struct {
    const char *at, *end;
} Cursor;

static bool take(Cursor *cursor, const char *text)
{
    while (cursor->at < cursor->end && *cursor->at == ' ')
        cursor->at++;
    size_t length = strlen(text);
    if ((size_t)(cursor->end - cursor->at) < length || memcmp(cursor->at, text, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

/* Letters, digits and any of `others`. */
static Sym take_word(Cursor *cursor, const char *others)
{
    take(cursor, "");
    const char *start = cursor->at;
    while (cursor->at < cursor->end && (isalnum((unsigned char)*cursor->at) || strspn(cursor->at, others)))
        cursor->at++;
    return sym_n(start, (size_t)(cursor->at - start));
}

static const Type *read_type(Lowerer *l, Cursor type, Span span)
{
    take(&type, "?");
    Node *reference = NULL;
    if (take(&type, "import('") || take(&type, "import(\"")) {
        reference = node_named(l->arena, N_IMPORT, span, take_word(&type, "@/._-:"));
        if (!take(&type, "')") && !take(&type, "\")"))
            return NULL;
    } else {
        reference = js_name(l, span, take_word(&type, "_$"));
    }
    for (unsigned depth = 0; depth < MAX_NAME_PARTS && !take(&type, ".<") && take(&type, "."); depth++)
        reference = node_field(l->arena, span, reference, take_word(&type, "_$"));
    const Type *named = js_type_named(l, reference);
    if (take(&type, "[]"))
        return js_list_of(l, named);
    bool is_union = take(&type, "|") && !take(&type, "null") && !take(&type, "undefined");
    return is_union ? NULL : named;
}

/* The comment stands before the definition, or before the statement that binds it. */
static Span comment_of(const Syntax *node)
{
    static const char *const binders[] = {
        "variable_declarator", "lexical_declaration",   "variable_declaration", "export_statement", "pair",
        "field_definition",    "assignment_expression", "expression_statement"};
    while (node->comment.start == node->comment.end) {
        size_t i = 0;
        while (i < COUNT_OF(binders) && !syntax_is(node->parent, binders[i]))
            i++;
        if (i == COUNT_OF(binders))
            break;
        node = node->parent;
    }
    return node->comment;
}

const Type *js_documented_type(Lowerer *l, const Syntax *definition, Sym parameter)
{
    Span span = comment_of(definition);
    Cursor cursor = {l->source.data + span.start, l->source.data + span.end};
    if (span.end - span.start > MAX_DOC_BYTES || !take(&cursor, "/**"))
        return NULL;
    while ((cursor.at = memchr(cursor.at, '@', (size_t)(cursor.end - cursor.at)))) {
        cursor.at++;
        if (!take(&cursor, parameter ? "param" : "type") || !take(&cursor, "{"))
            continue;
        Cursor type = {cursor.at, memchr(cursor.at, '}', (size_t)(cursor.end - cursor.at))};
        if (!type.end)
            return NULL;
        cursor.at = type.end + 1;
        take(&cursor, "[");
        if (!parameter || take_word(&cursor, "_$.") == parameter)
            return read_type(l, type, span);
    }
    return NULL;
}

/* What the tree-sitter front ends share. A language is a Grammar: a table from node type to handler, and a
 * few hooks. A named node with no handler becomes N_OPAQUE over its children. Syntax errors and limits are
 * dealt with here: they break the outermost function around them, or else leave a Gap.
 *
 * Parsing is the main cost, so most function bodies are put off. A language's `outline` finds them
 * lexically, the file is parsed with a stand-in for each, and a body is parsed alone when it is asked for.
 * If that skeleton has an error, or a stand-in turns out not to be the body of an outermost function, the
 * whole file is parsed instead. Both ways give the same IR. */
#pragma once

#include "base/buffer.h"
#include "frontend/frontend.h"
#include "frontend/syntax/tree.h"

typedef struct Lowerer Lowerer;

/* May give NULL for a statement that does nothing. */
typedef Node *Handler(Lowerer *l, const Syntax *node);

typedef struct {
    const char *type;
    Handler *handler;
} HandlerRow;

/* Define it static and not const: `dispatch` is filled on first use. */
typedef struct {
    const TSLanguage *(*language)(void);
    const HandlerRow *handlers; /* ends with {0}; types that the grammar lacks are ignored */
    /* Lowers the root to the top level's block. It may set `scope` first. */
    Handler *top;
    /* Lowers the body of `l->function`, now or later. NULL means lower(). */
    Handler *body;
    /* The spans of outermost function bodies, in order; any may be left out. NULL puts nothing off. */
    SpanList (*outline)(Arena *arena, Text source);
    const char *stand_in;    /* an empty body, such as `{}` */
    const char *body_prefix; /* makes a file of a body, such as `<?php function f()` */
    Simplifier *simplify;    /* may be NULL */
    Simplifier *mend;        /* for a second try, after errors; may be NULL */
    _Atomic(Handler **) dispatch;
} Grammar;

struct Lowerer {
    Program *program;
    Unit *unit;
    Arena *arena;  /* the unit's */
    Arena scratch; /* freed with the syntax tree */
    Text source;
    Function *function; /* NULL at the top level */
    Class *owner;       /* the class whose members are being lowered; NULL again inside their bodies */
    /* The language's own state, such as imported names. A body sees the pointer that function_set_body() saw,
     * perhaps much later, so keep it in `arena` and do not change what it points at afterwards. */
    const void *scope;

    /* Private. */
    Grammar *grammar;
    Handler **dispatch;
    unsigned depth;
    ProblemList problems;
    SpanList put_off;
    uint32_t put_off_count;
};

/* A Frontend's `lower` and `lower_body`. */
Unit *syntax_lower(Grammar *grammar, Program *program, SourceFile *file);
const Node *syntax_lower_body(Program *program, Function *function);

/* Never NULL: an absent node, or one that lowers to nothing, gives an empty N_OPAQUE. */
Node *lower(Lowerer *l, const Syntax *node);
Node *lower_field(Lowerer *l, const Syntax *node, const char *field);
/* NULL for an absent node. */
Node *lower_optional(Lowerer *l, const Syntax *node);
/* Appends each named child that lowers to something. The list lives in `scratch`. */
void lower_into(Lowerer *l, NodeList *list, const Syntax *node);
Node *lower_children(Lowerer *l, NodeKind kind, const Syntax *node);
Node *node_from_list(Lowerer *l, NodeKind kind, Span span, NodeList list);
Node *node_with_flags(Node *node, unsigned flags);
/* For a handler that nests flat syntax, such as a run of `elif`: call it before each new level, and stop
 * when it is false. */
bool lower_deeper(Lowerer *l, Span span);

/* Handlers for any language. */
Handler lower_nothing, lower_opaque, lower_block, lower_flat_block, lower_list, lower_record, lower_first,
    lower_last, lower_name, lower_this, lower_super, lower_true, lower_false, lower_null, lower_number,
    lower_spread, lower_return, lower_throw, lower_break, lower_continue;
/* By the fields `left`, `operator` and `right`. An operator that the IR lacks gives N_OPAQUE. */
Handler lower_binary;
/* `left = right`, or `left += right` with the field `operator`. */
Handler lower_assignment;
/* An operator token and then its operand. */
Handler lower_unary;

/* The node's text; NULL for an absent node. */
Sym syntax_text(const Lowerer *l, const Syntax *node);
/* A binary operator, or the assignment made from one (`+=`). OP_NONE for any other spelling. */
Operator operator_spelled(const char *spelling);
/* Reads `0x`, `0o`, `0b` and `017`, `_` between digits, and floats. */
Node *node_number_spelled(Arena *arena, Span span, const char *spelling);

typedef struct {
    const char *letters;  /* which of `abefnrtv` are control characters */
    const char *verbatim; /* characters that stand for themselves, such as quotes; NULL for all others */
    bool bytes;           /* `\xe9` and `\351` are one byte, and not a code point */
    bool unicode;         /* `\u00e9`, `\u{e9}` and `\U000000e9` */
    bool joins_lines;     /* a backslash removes the line ending after it */
} Escapes;

/* Appends a literal's text with its escapes resolved, and CRLF as LF. With NULL it is raw. */
void append_unescaped(Buffer *buffer, Text source, Span span, const Escapes *escapes);
/* An N_STRING of that text. */
Node *lower_text(Lowerer *l, Span span, const Escapes *escapes);

/* A function defined by `node`, registered in the unit when it is outermost. `name` may be NULL. It is a
 * method of `l->owner`, if `is_method`. Set its flags and parameters, and then its body. */
Function *function_new(Lowerer *l, const Syntax *node, const Syntax *name, bool is_method);
/* The pointer holds until the next parameter is added. `name` is NULL for a pattern. */
Parameter *function_add_parameter(Lowerer *l, Function *function, Sym name, Span span);
/* Lowers the body or puts it off. With NULL, the function is FN_ABSTRACT. */
void function_set_body(Lowerer *l, Function *function, const Syntax *body);
/* Gives an anonymous function or class the name that it is bound to. Any other value is left alone. */
void name_definition(Node *value, Sym name, Span name_span);
Node *node_function(Lowerer *l, Function *function);

/* Registered in the unit unless it is inside a function. Set `l->owner` while lowering its members. */
Class *class_new(Lowerer *l, const Syntax *node, Sym name);
Node *node_class(Lowerer *l, Class *class_);

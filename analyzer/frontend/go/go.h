/* What the files of the Go front end share. */
#pragma once

#include "base/map.h"
#include "frontend/syntax/lower.h"

/* The function that is being lowered, as a Lowerer's `scope`. The top level has an empty one. */
typedef struct {
    Sym receiver;            /* the name that means N_THIS; may be NULL */
    Map *locals;             /* each name declared so far in the outermost function, whatever its block */
    LIST(Parameter) results; /* when they are named */
    bool defers;
    NodeList deferred; /* variables that hold the closures which inner blocks defer */
    int64_t iota;
} GoScope;

static inline GoScope *go_scope(const Lowerer *l)
{
    return (GoScope *)l->scope;
}

/* types.c */
/* NULL for an absent node. It also reads a type that the parser took for an expression. */
Type *go_type(Lowerer *l, const Syntax *node);
/* `string`, `int64` and the like; else NULL. */
Type *go_builtin_type(Lowerer *l, Sym name);
Node *go_cast(Lowerer *l, Span span, Node *value, const Type *type);
Handler go_type_spec;

/* declarations.c */
bool go_is_local(const Lowerer *l, Sym name);
void go_add_local(Lowerer *l, Sym name);
/* `target` is a name or a list of names. */
Node *go_declare(Lowerer *l, Span span, Node *target, Node *value);
/* A variable of the front end's own, which no source can spell. */
Node *go_temporary(Lowerer *l, const char *purpose, Span span);
/* The one child of an expression list, or an N_LIST of several. */
Node *go_values(Lowerer *l, const Syntax *list);
Function *go_function(Lowerer *l, const Syntax *node);
Handler go_top, go_body, go_function_literal, go_function_declaration, go_method_declaration, go_binding,
    go_var_spec, go_const_declaration;

/* expressions.c */
Handler go_identifier, go_iota, go_string, go_selector, go_qualified_type, go_index, go_slice, go_unary,
    go_call, go_conversion, go_assertion, go_generic_type, go_composite_literal;

/* statements.c */
/* Appends a statement, or the statements of a flat block. */
void go_append(Lowerer *l, NodeList *statements, Node *statement);
Handler go_statements, go_if, go_for, go_switch, go_return, go_break, go_goto, go_labeled, go_send, go_step;

/* imports.c */
Handler go_import_spec;
FileList go_resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module);

/* outline.c */
SpanList go_outline(Arena *arena, Text source);
/* The name in the file's package clause; NULL when it has none. */
Sym go_package_name(Text source);
/* The grammar lets `new` take only a type, so where it takes a value it is made an ordinary call. */
void go_simplify(char *text);

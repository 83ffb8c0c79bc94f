/* What the parts of the Python front end share. */
#pragma once

#include "base/map.h"
#include "frontend/syntax/lower.h"

/* A Lowerer's `scope`. */
typedef struct {
    Sym receiver; /* the name that stands for N_THIS here; may be NULL */
    /* In a class's own body, where a bare name can be one of its members: */
    Node *class_path;
    Map *class_names;
} PythonScope;

/* False for a NULL name. */
bool is_among(Sym name, const char *const *names);
#define IS_AMONG(name, ...) is_among((name), (const char *const[]){__VA_ARGS__, NULL})

/* expressions.c */
Handler python_name, python_binary, python_attribute, python_subscript, python_call, python_keyword_argument,
    python_named_spread, python_tuple_pattern, python_set, python_pair, python_comprehension,
    python_comparison, python_conditional, python_walrus, python_yield, python_string;
Node *python_each(Lowerer *l, Span span, Node *collection, Node *target, Node *body);
Node *python_assign(Lowerer *l, Span span, Node *target, Node *value);

/* statements.c */
Handler python_expression_statement, python_assignment, python_type_alias, python_if, python_for,
    python_while, python_try, python_with, python_outer, python_delete, python_import, python_import_from;
Node *python_declare(Lowerer *l, Span span, Node *target, Node *value);
/* One statement stands for itself. */
Node *python_block(Lowerer *l, Span span, NodeList statements);
/* Hangs each N_IF of the list on the `else` of the one before, and gives the first. */
Node *python_chain(NodeList branches, Node *otherwise);

/* patterns.c */
Handler python_match;

/* definitions.c */
Handler python_definition, python_lambda, python_body;

/* annotations.c: NULL when the annotation is absent or says nothing of use. */
const Type *python_type(Lowerer *l, const Syntax *annotation);

/* outline.c */
Simplifier python_simplify;
SpanList python_outline(Arena *arena, Text source);

/* mend.c */
Simplifier python_mend;

/* imports.c */
FileList python_resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module);

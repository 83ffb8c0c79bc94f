/* What the files that lower libclang's tree to IR share. */
#pragma once

#include "frontend/clang/parse.h"
#include "frontend/syntax/lower.h"

/* A definition that is yet to be lowered. */
typedef struct {
    CXCursor cursor;
    Source *source;
} Pending;

typedef struct {
    Parse *parse;
    Unit *unit;
    Arena *arena; /* the unit's */
    Arena scratch;
    LIST(Pending) pending;
    Map wanted, lowered; /* declarations, and the places of their definitions */
    Map types, callees;
    Map aliases; /* from a local reference to the variable or field that it stands for */
    NodeList top;

    /* Where the walk is. */
    Source *source;
    Function *function;
    CXCursor owner; /* the class of the method in hand */
    Span span;      /* of the nearest node that has one in this source */
    unsigned depth;
} Walker;

/* cursors.c */
CursorList c_children(Walker *w, CXCursor cursor);
/* The children that are expressions. */
CursorList c_operands(Walker *w, CXCursor cursor);
Span c_span(Walker *w, CXCursor cursor);
Span c_name_span(Walker *w, CXCursor cursor);
const Token *c_token_from(Walker *w, uint32_t offset);
/* Unqualified, and without template arguments. */
Sym c_plain_name(Walker *w, CXCursor declaration);
Sym c_full_name(Walker *w, CXCursor declaration);
/* The project's source that holds the declaration; NULL for a library's. */
Source *c_project_source(Walker *w, CXCursor declaration);
/* Whether the declaration has one of these attributes, as it is spelled; see token_in(). */
bool c_has_attribute(Walker *w, CXCursor declaration, const char *spellings);
/* Past parentheses and implicit conversions. */
CXCursor c_bare(Walker *w, CXCursor expression);
Node *c_node(Walker *w, NodeKind kind, Span span, NodeList kids);
Node *c_name(Walker *w, Span span, Sym name);
Node *c_null(Walker *w, Span span);
Node *c_typed(Node *node, const Type *type);
void c_break_function(Walker *w, Span span, Sym problem);
/* False, with the function marked broken, when the syntax is nested too deeply. Else call c_leave(). */
bool c_enter(Walker *w, Span span);

static inline Node *c_leave(Walker *w, Span outer, Node *node)
{
    w->depth--;
    w->span = outer;
    return node;
}

/* types.c */
/* NULL when nothing is known of it. */
const Type *c_type(Walker *w, CXType type);
const Type *c_type_of(Walker *w, CXCursor cursor);
/* An optional, a smart pointer or the like, which the IR takes for what it holds. */
bool c_is_wrapper(Walker *w, CXType type);
/* With references removed. */
CXType c_canonical(CXType type);
/* A struct's fields, in order. */
CursorList c_fields(Walker *w, CXType type);
bool c_is_writable(CXType parameter);

/* declarations.c */
/* Has the definition lowered too, if one of the project's headers holds it. */
void c_want(Walker *w, CXCursor declaration);
Node *c_variable(Walker *w, CXCursor cursor);

/* functions.c */
Function *c_function(Walker *w, CXCursor cursor, Class *owner);
Node *c_lambda(Walker *w, CXCursor cursor, Span span);
/* The N_NAME of a variable, or the N_LIST or N_RECORD of a structured binding. */
Node *c_target(Walker *w, CXCursor variable);

/* statements.c */
/* Never NULL. */
Node *c_statement(Walker *w, CXCursor cursor);

/* expressions.c */
/* Never NULL. */
Node *c_expression(Walker *w, CXCursor cursor);
/* The number that clang works out, or else an N_OPAQUE. */
Node *c_evaluated(Walker *w, CXCursor cursor, Span span);
/* From a literal with its quotes and escapes. */
Node *c_string(Walker *w, Sym spelling, Span span);
Node *c_node_over(Walker *w, NodeKind kind, Span span, CursorList operands);

/* operators.c */
/* These take the operator as it is spelled, whether it is built in, a library's, or could not be checked. */
Node *c_binary(Walker *w, Span span, const char *spelling, Node *left, Node *right);
Node *c_unary(Walker *w, Span span, const char *spelling, Node *operand, bool postfix);
/* For operands that are known to be numbers or pointers. */
Node *c_built_in(Walker *w, Span span, const char *spelling, Node *left, Node *right);
/* The same effect, for an expression whose value is not used. */
Node *c_without_value(Walker *w, Node *expression);
/* `<<` for `operator<<`; any other name is unchanged. */
Sym c_method_name(Sym name);

/* references.c */
Node *c_reference(Walker *w, CXCursor cursor, Span span);
Node *c_member(Walker *w, CXCursor cursor, Span span);
/* The name at the end of the span, before any template arguments; NULL when it does not end in one. */
Sym c_last_name_in(Walker *w, Span span);
/* Of a member that clang could not look up; NULL inside a macro, whose text is elsewhere. */
Sym c_member_name_after(Walker *w, const Node *base, Span span);

/* calls.c */
Node *c_call(Walker *w, CXCursor cursor, Span span);
Node *c_call_node(Walker *w, Span span, Node *callee, NodeList arguments);
NodeList c_arguments(Walker *w, const CXCursor *arguments, uint32_t count, CXType prototype);

/* objects.c */
Node *c_construction(Walker *w, CXCursor cursor, Span span, CursorList arguments);
/* A new object of the type, from arguments that are lowered already. */
Node *c_new_object(Walker *w, Span span, CXType of, NodeList arguments);
Node *c_pair(Walker *w, Span span, Node *first, Node *second);
Node *c_initialiser_list(Walker *w, CXCursor cursor, Span span, CXType of);
/* The value that a variable or member of this type starts with; NULL for none. */
Node *c_initialiser(Walker *w, CXCursor value, CXType type);

/* unexposed.c */
Node *c_unexposed(Walker *w, CXCursor cursor, Span span);

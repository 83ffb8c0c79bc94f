/* What the files of the PHP front end share. */
#pragma once

#include "base/map.h"
#include "frontend/syntax/lower.h"

/* PHP keeps these three apart: one short name can be a class, a function and a constant. */
typedef enum { PHP_CLASS, PHP_FUNCTION, PHP_CONSTANT, PHP_NAME_KINDS } PhpNameKind;

typedef struct {
    Sym name;                    /* empty for the global namespace */
    Map imports[PHP_NAME_KINDS]; /* from a short name to the qualified one */
} PhpNamespace;

/* Where lowering is. Each namespace, class and function has its own copy. */
typedef struct {
    const PhpNamespace *namespace_;
    NodeList *top;     /* the top level's statements so far; not for use inside a function */
    Sym class_name;    /* qualified; NULL outside a class and in an anonymous one */
    bool in_trait;     /* `self` is then whichever class uses the trait */
    Sym function_name; /* NULL outside a function */
    NodeList promoted; /* a constructor's assignments of its promoted parameters */
    bool is_closure;   /* with a `use` list, perhaps empty; an arrow function captures everything */
    SymList captured;
} PhpScope;

/* names.c */
const PhpScope *php_scope(const Lowerer *l);
/* Makes a copy of the scope current. The caller puts the old one back. */
PhpScope *php_enter(Lowerer *l);
/* Enters a namespace, with what is imported and declared from the statement `first` to the next namespace. */
void php_enter_namespace(Lowerer *l, const Syntax *name, const Syntax *first);
/* The qualified name of something that is declared here. */
Sym php_declared_name(const Lowerer *l, Sym name);
/* A class as written, which may be `self`, `static` or `parent`. */
Node *php_class_named(Lowerer *l, Span span, Sym written);
/* What stands before `::` or after `new`: a class's name, or any expression. */
Handler php_class_reference;
Handler php_callee, php_constant, php_variable, php_dynamic_variable;
/* A variable's name without its `$`. */
Sym php_member_name(const Lowerer *l, const Syntax *variable);
/* Whether the node is this bare name, in any case. */
bool php_is_word(const Lowerer *l, const Syntax *node, const char *word);

/* types.c */
/* A line of a doc comment, such as `@param int $id`. */
typedef struct {
    Span type;
    Sym variable; /* with its `$`; may be NULL */
} PhpTag;

/* Takes the next such tag off the front of `comment`. */
bool php_next_tag(const Lowerer *l, Span *comment, const char *tag, PhpTag *found);
/* The type in the first such tag that is about `variable` or names none; an empty span without one. */
Span php_documented(const Lowerer *l, Span comment, const char *tag, Sym variable);
/* The declared type, unless the documented one says more. NULL when neither says anything. */
const Type *php_type(Lowerer *l, const Syntax *declared, Span documented);
const Type *php_class_type(Lowerer *l, Node *reference);

/* strings.c */
Handler php_plain_string, php_interpolated_string, php_heredoc;

/* expressions.c */
Handler php_array, php_destructuring, php_subscript, php_member, php_static_property, php_class_constant,
    php_argument, php_function_call, php_method_call, php_new, php_binary, php_conditional, php_match,
    php_update, php_cast, php_yield;

/* statements.c */
Handler php_program, php_expression_statement, php_if, php_switch, php_case, php_while, php_for, php_foreach,
    php_continue, php_try, php_jump_target, php_unset, php_echo, php_global, php_static_variable;

/* functions.c */
Handler php_function_definition, php_closure, php_body;
void php_add_method(Lowerer *l, const Syntax *node);
void php_add_hooks(Lowerer *l, const Syntax *hooks, Sym property);

/* declarations.c */
/* Outside functions it goes straight to the top level, even from inside an `if`, and the result is NULL. */
Node *php_declare(Lowerer *l, Span span, Node *name, Node *value);
Handler php_constants, php_class_declaration, php_anonymous_class;

/* outline.c */
SpanList php_outline(Arena *arena, Text source);

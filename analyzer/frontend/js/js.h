/* What the files of the JavaScript and TypeScript front end share.
 *
 * Two constructs lower to calls that rows describe: `typeof x`, and a method's decorator, which
 * `@method(decorator, name)` turns into a plain function from method to method. */
#pragma once

#include "frontend/syntax/lower.h"

/* `Lowerer.scope` inside a function. */
typedef struct {
    NodeList prologue; /* the assignments of parameter properties */
    bool yield_awaits; /* a generator that a compiler made of an async function */
} JsScope;

/* js.c */
bool js_is_typescript(const char *path);

/* expressions.c */
Handler js_string, js_template, js_regex, js_identifier, js_member, js_subscript, js_call, js_unary,
    js_update, js_choice, js_sequence, js_yield, js_cast, js_array, js_pair, js_shorthand, js_assignment;
/* The name that a property, specifier or string spells; NULL when it is computed. */
Sym js_property_name(Lowerer *l, const Syntax *node);
Node *js_key(Lowerer *l, const Syntax *node);
Node *js_name(Lowerer *l, Span span, Sym name);
Node *js_pair_of(Lowerer *l, Span span, Sym name, Node *value);
Node *js_assign(Lowerer *l, Span span, Node *target, Node *value);
bool js_is_name(const Node *node, Sym name);

/* statements.c */
Handler js_block, js_statement, js_variables, js_if, js_for, js_for_each, js_while, js_switch, js_case,
    js_try, js_labeled, js_break;
Node *js_declare(Lowerer *l, Span span, Node *target, Node *value);
Node *js_flat(Lowerer *l, Span span, NodeList statements);
/* Appends a statement, or those of a flat block. */
void js_append(Lowerer *l, NodeList *statements, Node *statement);

/* modules.c */
Handler js_import, js_import_alias, js_export, js_namespace, js_enum;
Node *js_exports(Lowerer *l, Span span);

/* functions.c */
Handler js_function, js_function_declaration, js_object_method, js_body;
/* A method of `l->owner`. `decorators` is the first of a run of them, or any other node. */
Function *js_method(Lowerer *l, const Syntax *node, const Syntax *name, const Syntax *decorators);
Node *js_awaited_generator(Lowerer *l, const Syntax *node);
void js_decorate(Lowerer *l, Function *method, Node *decorator);
/* Gives an untyped parameter or member the type that `@Inject(TOKEN)` names. */
void js_inject(Lowerer *l, const Type **type, const Node *decorator);

/* classes.c */
Handler js_class, js_class_declaration, js_interface, js_type_alias;
/* Adds the members of a class, interface or object type. */
void js_add_members(Lowerer *l, Class *class_, const Syntax *body);
/* Makes a class of each top-level function whose prototype is given methods. */
void js_gather_prototypes(Lowerer *l, Node *top);

/* types.c; each gives NULL when the type says nothing. */
const Type *js_type(Lowerer *l, const Syntax *node);
const Type *js_type_named(Lowerer *l, const Node *reference);
const Type *js_list_of(Lowerer *l, const Type *element);

/* jsdoc.c: the type of a parameter, or with NULL the `@type`, in the comment before a definition. */
const Type *js_documented_type(Lowerer *l, const Syntax *definition, Sym parameter);

/* compiled.c: what a call of `require` or of a compiler's helper stands for; NULL for any other call. */
Node *js_compiled_call(Lowerer *l, const Syntax *call);

/* mend.c */
Simplifier js_mend;

/* outline.c */
SpanList js_outline(Arena *arena, Text source), ts_outline(Arena *arena, Text source),
    tsx_outline(Arena *arena, Text source);

/* resolve.c */
FileList js_resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module);

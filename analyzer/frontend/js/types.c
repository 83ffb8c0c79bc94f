/* Reduces TypeScript's types to what the IR keeps: a kind, an element, and the expression for a class. */
#include <ctype.h>
#include <string.h>

#include "frontend/js/js.h"

static Type *type_new(Lowerer *l, TypeKind kind, const Type *element)
{
    Type *type = NEW(l->arena, Type);
    type->kind = kind;
    type->element = element;
    return type;
}

const Type *js_list_of(Lowerer *l, const Type *element)
{
    return type_new(l, T_LIST, element);
}

/* `names` has a space on each side of every name. */
static bool is_among(Sym name, const char *names)
{
    size_t length = sym_length(name);
    for (const char *at = length ? strstr(names, name) : NULL; at; at = strstr(at + 1, name))
        if (at > names && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* T_RECORD for a name that is not the language's own. */
static TypeKind kind_named(Sym name)
{
    static const struct {
        TypeKind kind;
        const char *names;
    } kinds[] = {
        {T_TEXT, " string String Buffer Lowercase Uppercase "},
        {T_FLOAT, " number Number "},
        {T_INTEGER, " bigint BigInt "},
        {T_BOOL, " boolean Boolean "},
        {T_LIST, " Array ReadonlyArray Set ReadonlySet Iterable AsyncIterable "},
        {T_MAP, " Record Map ReadonlyMap WeakMap "},
        {T_FUNCTION, " Function "},
        {T_UNKNOWN, " any unknown never void null undefined object Object symbol Symbol Promise Date "},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_among(name, kinds[i].names))
            return kinds[i].kind;
    /* By convention `T` and `TValue` are type parameters. */
    bool is_parameter = sym_length(name) <= 1 || (name[0] == 'T' && isupper((unsigned char)name[1]) &&
                                                  islower((unsigned char)name[2]));
    return is_parameter ? T_UNKNOWN : T_RECORD;
}

static Type *record_type(Lowerer *l, Sym name, const Node *reference)
{
    Type *type = type_new(l, T_RECORD, NULL);
    type->name = name;
    type->reference = reference;
    return type;
}

const Type *js_type_named(Lowerer *l, const Node *reference)
{
    if (reference->kind == N_FIELD || reference->kind == N_IMPORT)
        return record_type(l, reference->name, reference);
    TypeKind kind = reference->kind == N_NAME ? kind_named(reference->name) : T_UNKNOWN;
    if (kind == T_RECORD)
        return record_type(l, reference->name, reference);
    return kind == T_UNKNOWN ? NULL : type_new(l, kind, NULL);
}

static const Type *generic_type(Lowerer *l, const Syntax *node)
{
    Node *name = lower_field(l, node, "name");
    const Syntax *arguments = syntax_field(node, "type_arguments");
    const Syntax *first = syntax_first(arguments);
    if (name->kind != N_NAME)
        return js_type_named(l, name);
    if (is_among(name->name, " Promise PromiseLike Awaited Partial Required Readonly NonNullable Pick Omit "
                             "Exclude Extract InstanceType "))
        return js_type(l, first);
    if (name->name == SYM("ReturnType")) {
        if (!syntax_is(first, "type_query"))
            return NULL;
        return record_type(l, NULL, NODE(l->arena, N_CALL, node->span, lower_first(l, first)));
    }
    TypeKind kind = kind_named(name->name);
    if (kind == T_LIST || kind == T_MAP)
        return type_new(l, kind, js_type(l, syntax_last(arguments)));
    return js_type_named(l, name);
}

static const Type *literal_type(Lowerer *l, const Syntax *node)
{
    const Syntax *value = syntax_first(node);
    if (syntax_is(value, "true") || syntax_is(value, "false"))
        return type_new(l, T_BOOL, NULL);
    if (syntax_is(value, "null") || syntax_is(value, "undefined"))
        return NULL;
    Type *type = type_new(l, syntax_is(value, "string") ? T_TEXT : T_FLOAT, NULL);
    type->flags = TF_ENUM;
    return type;
}

/* The first member stands for the union, if the others are of its kind. */
static const Type *union_type(Lowerer *l, const Syntax *node)
{
    const Type *chosen = NULL;
    EACH_CHILD(member, node) {
        const Type *type = js_type(l, member);
        if (chosen && type && type->kind != chosen->kind)
            return type_new(l, T_UNKNOWN, NULL);
        if (!chosen || (type && chosen->flags & TF_ENUM))
            chosen = type;
    }
    return chosen;
}

static const Type *object_type(Lowerer *l, const Syntax *node)
{
    const Syntax *index = syntax_child(node, "index_signature");
    if (index)
        return type_new(l, T_MAP, js_type(l, syntax_field(index, "type")));
    Class *class_ = NEW(l->arena, Class);
    *class_ = (Class){.unit = l->unit, .file = l->unit->file, .span = node->span, .flags = CF_INTERFACE};
    class_->name = class_->qualified = SYM("object");
    js_add_members(l, class_, node);
    return record_type(l, NULL, node_class(l, class_));
}

static const Type *first_child_type(Lowerer *l, const Syntax *node)
{
    return js_type(l, syntax_first(node));
}

static const Type *array_type(Lowerer *l, const Syntax *node)
{
    return js_list_of(l, first_child_type(l, node));
}

static const Type *predefined_type(Lowerer *l, const Syntax *node)
{
    TypeKind kind = kind_named(syntax_text(l, node));
    return kind == T_UNKNOWN || kind == T_RECORD ? NULL : type_new(l, kind, NULL);
}

static const Type *named_type(Lowerer *l, const Syntax *node)
{
    return js_type_named(l, lower(l, syntax_is(node, "type_query") ? syntax_first(node) : node));
}

const Type *js_type(Lowerer *l, const Syntax *node)
{
    static const struct {
        const char *syntax;
        const Type *(*reduce)(Lowerer *l, const Syntax *node);
        TypeKind kind; /* when there is nothing to reduce */
    } forms[] = {
        {"type_annotation", .reduce = first_child_type},
        {"predefined_type", .reduce = predefined_type},
        {"type_identifier", .reduce = named_type},
        {"nested_type_identifier", .reduce = named_type},
        {"member_expression", .reduce = named_type},
        {"type_query", .reduce = named_type},
        {"generic_type", .reduce = generic_type},
        {"union_type", .reduce = union_type},
        {"literal_type", .reduce = literal_type},
        {"object_type", .reduce = object_type},
        {"array_type", .reduce = array_type},
        {"parenthesized_type", .reduce = first_child_type},
        {"readonly_type", .reduce = first_child_type},
        {"intersection_type", .reduce = first_child_type},
        {"tuple_type", .kind = T_LIST},
        {"template_literal_type", .kind = T_TEXT},
        {"function_type", .kind = T_FUNCTION},
    };
    for (size_t i = 0; node && i < COUNT_OF(forms); i++)
        if (syntax_is(node, forms[i].syntax))
            return forms[i].reduce ? forms[i].reduce(l, node) : type_new(l, forms[i].kind, NULL);
    return NULL;
}

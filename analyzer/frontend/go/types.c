/* Go's types, and the Classes that its type declarations become. */
#include <string.h>

#include "frontend/go/go.h"

static const struct {
    const char *name;
    TypeKind kind;
    uint16_t bits, flags;
} BUILTIN_TYPES[] = {
    {"string", T_TEXT, 0, 0},
    {"bool", T_BOOL, 0, 0},
    {"int", T_INTEGER, 64, 0},
    {"int8", T_INTEGER, 8, 0},
    {"int16", T_INTEGER, 16, 0},
    {"int32", T_INTEGER, 32, 0},
    {"int64", T_INTEGER, 64, 0},
    {"rune", T_INTEGER, 32, 0},
    {"uint", T_INTEGER, 64, TF_UNSIGNED},
    {"uint8", T_INTEGER, 8, TF_UNSIGNED},
    {"uint16", T_INTEGER, 16, TF_UNSIGNED},
    {"uint32", T_INTEGER, 32, TF_UNSIGNED},
    {"uint64", T_INTEGER, 64, TF_UNSIGNED},
    {"uintptr", T_INTEGER, 64, TF_UNSIGNED},
    {"byte", T_INTEGER, 8, TF_UNSIGNED},
    {"float32", T_FLOAT, 32, 0},
    {"float64", T_FLOAT, 64, 0},
    {"any", T_UNKNOWN, 0, 0},
    {"error", T_UNKNOWN, 0, 0},
};

static Type *type_new(Lowerer *l, Type type)
{
    return arena_copy(l->arena, &type, sizeof type);
}

Type *go_builtin_type(Lowerer *l, Sym name)
{
    for (size_t i = 0; i < COUNT_OF(BUILTIN_TYPES); i++)
        if (*name == *BUILTIN_TYPES[i].name && !strcmp(name, BUILTIN_TYPES[i].name))
            return type_new(l, (Type){.kind = BUILTIN_TYPES[i].kind,
                                      .bits = BUILTIN_TYPES[i].bits,
                                      .flags = BUILTIN_TYPES[i].flags,
                                      .name = name});
    return NULL;
}

static Type *named_type(Lowerer *l, const Syntax *node)
{
    Node *reference = lower(l, node);
    Type *builtin = reference->kind == N_NAME ? go_builtin_type(l, reference->name) : NULL;
    return builtin ? builtin : type_new(l, (Type){.name = reference->name, .reference = reference});
}

/* Bytes are text. */
static Type *list_type(Lowerer *l, const Syntax *node)
{
    Type *element = go_type(l, syntax_field(node, "element"));
    bool bytes = element && element->bits == 8 && element->flags == TF_UNSIGNED;
    Type *type = type_new(l, bytes ? (Type){.kind = T_TEXT} : (Type){.kind = T_LIST, .element = element});
    const Syntax *length = syntax_field(node, "length");
    if (syntax_is(length, "int_literal"))
        type->length = (uint32_t)lower(l, length)->number;
    return type;
}

Type *go_type(Lowerer *l, const Syntax *node)
{
    if (!node)
        return NULL;
    if (syntax_is(node, "pointer_type") || syntax_is(node, "unary_expression")) {
        Type *target = go_type(l, syntax_first(node));
        if (target)
            target->flags |= TF_POINTER;
        return target;
    }
    if (!strncmp(node->type, "parenthesized_", strlen("parenthesized_")) || syntax_is(node, "type_elem") ||
        syntax_is(node, "generic_type") || syntax_is(node, "index_expression"))
        return go_type(l, syntax_first(node));
    if (syntax_field(node, "element"))
        return list_type(l, node);
    const Syntax *value = syntax_field(node, "value");
    if (syntax_is(node, "map_type"))
        return type_new(l, (Type){.kind = T_MAP, .flags = TF_UNORDERED, .element = go_type(l, value)});
    if (syntax_is(node, "channel_type"))
        return type_new(l, (Type){.kind = T_LIST, .name = SYM("chan"), .element = go_type(l, value)});
    if (syntax_is(node, "function_type"))
        return type_new(l, (Type){.kind = T_FUNCTION});
    if (syntax_is(node, "struct_type"))
        return type_new(l, (Type){.kind = T_RECORD});
    return syntax_is(node, "interface_type") ? type_new(l, (Type){0}) : named_type(l, node);
}

Node *go_cast(Lowerer *l, Span span, Node *value, const Type *type)
{
    Node *cast = NODE(l->arena, N_CAST, span, value);
    cast->type = type;
    return cast;
}

static void add_base(Lowerer *l, Class *class_, const Type *type)
{
    if (type && type->reference)
        PUSH(l->arena, class_->bases, (Node *)type->reference);
}

static void add_fields(Lowerer *l, Class *class_, const Syntax *fields)
{
    EACH_CHILD(field, fields) {
        Type *type = go_type(l, syntax_field(field, "type"));
        Sym tag = syntax_field(field, "tag") ? syntax_text(l, syntax_field(field, "tag")) : NULL;
        EACH_CHILD(name, field)
            if (syntax_in_field(name, "name"))
                PUSH(l->arena, class_->members,
                     (Member){.name = syntax_text(l, name), .type = type, .span = name->span, .tag = tag});
        if (syntax_field(field, "name") || !type || !type->name)
            continue;
        if (syntax_child(field, "*"))
            type->flags |= TF_POINTER;
        PUSH(l->arena, class_->members,
             (Member){.name = type->name, .type = type, .span = field->span, .flags = MF_EMBEDDED});
        add_base(l, class_, type);
    }
}

static void add_interface_methods(Lowerer *l, Class *class_, const Syntax *interface)
{
    Class *outer = l->owner;
    l->owner = class_;
    EACH_CHILD(element, interface) {
        if (syntax_is(element, "method_elem"))
            go_function(l, element);
        else
            add_base(l, class_, go_type(l, element));
    }
    l->owner = outer;
}

/* The base of `type Key string` is a cast to the type that it is made of, since no class has that name. */
Node *go_type_spec(Lowerer *l, const Syntax *node)
{
    const Syntax *name = syntax_field(node, "name");
    const Syntax *definition = syntax_field(node, "type");
    if (!name || !definition)
        return NULL;
    Class *class_ = class_new(l, node, syntax_text(l, name));
    if (syntax_is(definition, "struct_type")) {
        class_->flags = CF_POSITIONAL;
        add_fields(l, class_, syntax_first(definition));
    } else if (syntax_is(definition, "interface_type")) {
        class_->flags = CF_INTERFACE;
        add_interface_methods(l, class_, definition);
    } else {
        const Type *type = go_type(l, definition);
        add_base(l, class_, type);
        if (!class_->bases.count)
            PUSH(l->arena, class_->bases, go_cast(l, definition->span, lower(l, NULL), type));
    }
    return NODE(l->arena, N_DECLARE, node->span, lower_name(l, name), node_class(l, class_));
}

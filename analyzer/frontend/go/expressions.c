/* Go's expressions. */
#include <limits.h>

#include "base/words.h"
#include "frontend/go/go.h"

static const Escapes ESCAPES = {.letters = "abfnrtv", .bytes = true, .unicode = true};

Node *go_identifier(Lowerer *l, const Syntax *node)
{
    Node *name = lower_name(l, node);
    return name->name == go_scope(l)->receiver ? lower_this(l, node) : name;
}

Node *go_iota(Lowerer *l, const Syntax *node)
{
    if (go_is_local(l, SYM("iota")))
        return lower_name(l, node);
    return node_number(l->arena, node->span, go_scope(l)->iota);
}

Node *go_string(Lowerer *l, const Syntax *node)
{
    Span inside = {node->span.start + 1, MAX(node->span.end, node->span.start + 2) - 1};
    Node *text = lower_text(l, inside, syntax_is(node, "raw_string_literal") ? NULL : &ESCAPES);
    text->span = node->span;
    return text;
}

static Node *member_of(Lowerer *l, const Syntax *node, const char *base, const char *member)
{
    Sym name = syntax_text(l, syntax_field(node, member));
    return node_field(l->arena, node->span, lower_field(l, node, base), name ? name : SYM(""));
}

Node *go_selector(Lowerer *l, const Syntax *node)
{
    return member_of(l, node, "operand", "field");
}

Node *go_qualified_type(Lowerer *l, const Syntax *node)
{
    return member_of(l, node, "package", "name");
}

/* Whether the expression starts at a local variable or a literal, and so names no type or generic function.
 */
static bool is_value(const Lowerer *l, const Node *node)
{
    while (node->kind == N_FIELD || node->kind == N_DEREF)
        node = node->kids[0];
    if (node->kind == N_NAME)
        return go_is_local(l, node->name);
    return node->kind != N_OPAQUE;
}

/* `f[T](x)` and `handlers[name](x)` are spelled alike. */
static Node *index_or_instance(Lowerer *l, Span span, Node *base, Node *index)
{
    return is_value(l, base) || is_value(l, index) ? NODE(l->arena, N_INDEX, span, base, index) : base;
}

Node *go_index(Lowerer *l, const Syntax *node)
{
    Node *base = lower_field(l, node, "operand");
    Node *index = lower_field(l, node, "index");
    if (syntax_in_field(node, "function"))
        return index_or_instance(l, node->span, base, index);
    return NODE(l->arena, N_INDEX, node->span, base, index);
}

static Node *apply_type_arguments(Lowerer *l, const Syntax *node, Node *base)
{
    const Syntax *arguments = syntax_field(node, "type_arguments");
    if (!arguments)
        return base;
    return index_or_instance(l, (Span){node->span.start, arguments->span.end}, base,
                             lower_first(l, arguments));
}

Node *go_generic_type(Lowerer *l, const Syntax *node)
{
    return apply_type_arguments(l, node, lower_field(l, node, "type"));
}

Node *go_slice(Lowerer *l, const Syntax *node)
{
    Node *base = lower_field(l, node, "operand");
    Node *start = lower_optional(l, syntax_field(node, "start"));
    Node *end = lower_optional(l, syntax_field(node, "end"));
    return start || end ? NODE(l->arena, N_SLICE, node->span, base, start, end) : base;
}

static Node *as_pointer(Lowerer *l, Node *literal)
{
    Type *type = arena_copy(l->arena, literal->type, sizeof(Type));
    type->flags |= TF_POINTER;
    literal->type = type;
    return literal;
}

/* A channel is a list, and what it gives is any one of its items. */
Node *go_unary(Lowerer *l, const Syntax *node)
{
    const Syntax *sign = node->first;
    if (!syntax_is(sign, "&") && !syntax_is(sign, "*") && !syntax_is(sign, "<-"))
        return lower_unary(l, node);
    Node *operand = lower_field(l, node, "operand");
    if (syntax_is(sign, "<-"))
        return NODE(l->arena, N_INDEX, node->span, operand,
                    node_new(l->arena, N_OPAQUE, sign->span, 0, NULL));
    if (syntax_is(sign, "&") && operand->kind == N_RECORD && operand->type)
        return as_pointer(l, operand);
    return NODE(l->arena, syntax_is(sign, "&") ? N_ADDRESS : N_DEREF, node->span, operand);
}

/* `new` takes a type, or the value to point at. */
static bool is_type(const Lowerer *l, const Syntax *node)
{
    while (syntax_is(node, "qualified_type") || syntax_is(node, "generic_type") ||
           syntax_is(node, "pointer_type"))
        node = syntax_first(node);
    if (syntax_is(node, "type_identifier") || syntax_is(node, "package_identifier"))
        return !go_is_local(l, syntax_text(l, node));
    return node && word_in(word_last(node->type), "type");
}

/* `make` and `new`. Bytes that are made with a length are there to be filled in. */
static Node *lower_allocation(Lowerer *l, const Syntax *call, const Syntax *what)
{
    Type *type = go_type(l, what);
    const Syntax *length = syntax_next(what);
    NodeKind kind = type && type->kind == T_LIST ? N_LIST : N_RECORD;
    if (type && type->kind != T_UNKNOWN && type->kind != T_LIST && type->kind != T_MAP &&
        type->kind != T_RECORD)
        kind = type->kind == T_TEXT && (!length || syntax_text(l, length) == SYM("0")) ? N_STRING : N_OPAQUE;
    Node *empty = node_named(l->arena, kind, call->span, kind == N_STRING ? SYM("") : NULL);
    empty->type = type;
    return empty;
}

/* NULL unless the callee is a built-in that the IR has a node for. */
static Node *lower_builtin(Lowerer *l, const Syntax *call, Sym name)
{
    const Syntax *argument = syntax_first(syntax_field(call, "arguments"));
    if (!argument || go_is_local(l, name))
        return NULL;
    if (name == SYM("new") && !is_type(l, argument))
        return lower(l, argument);
    if (name == SYM("make") || name == SYM("new"))
        return lower_allocation(l, call, argument);
    if (name == SYM("panic"))
        return NODE(l->arena, N_THROW, call->span, lower(l, argument));
    const Type *type = go_builtin_type(l, name);
    return type ? go_cast(l, call->span, lower(l, argument), type) : NULL;
}

Node *go_call(Lowerer *l, const Syntax *node)
{
    const Syntax *function = syntax_field(node, "function");
    const Syntax *arguments = syntax_field(node, "arguments");
    Node *callee = apply_type_arguments(l, node, lower(l, function));
    Node *builtin = callee->kind == N_NAME ? lower_builtin(l, node, callee->name) : NULL;
    if (builtin)
        return builtin;
    if (callee->kind == N_DEREF && !is_value(l, callee))
        return go_cast(l, node->span, lower_first(l, arguments), go_type(l, function));
    NodeList kids = {0};
    PUSH(&l->scratch, kids, callee);
    lower_into(l, &kids, arguments);
    return node_from_list(l, N_CALL, node->span, kids);
}

Node *go_assertion(Lowerer *l, const Syntax *node)
{
    return go_cast(l, node->span, lower_field(l, node, "operand"), go_type(l, syntax_field(node, "type")));
}

/* What looks like a conversion to a named type may be a call. Calling a type converts to it. */
Node *go_conversion(Lowerer *l, const Syntax *node)
{
    const Syntax *target = syntax_field(node, "type");
    const Type *type = go_type(l, target);
    Node *operand = lower_field(l, node, "operand");
    if (type && type->reference && !(type->flags & TF_POINTER))
        return NODE(l->arena, N_CALL, node->span, lower(l, target), operand);
    return go_cast(l, node->span, operand, type);
}

static Node *lower_literal_value(Lowerer *l, const Syntax *node, Span span, const Type *type);

/* An inner literal may leave out its type. */
static Node *lower_element(Lowerer *l, const Syntax *element, const Type *type)
{
    const Syntax *inner = syntax_first(element);
    return syntax_is(inner, "literal_value") ? lower_literal_value(l, inner, inner->span, type)
                                             : lower(l, inner);
}

static Node *lower_key(Lowerer *l, const Syntax *key, const Type *container)
{
    const Syntax *name = syntax_first(key);
    bool names_field = !container || (container->kind != T_MAP && container->kind != T_LIST);
    if (names_field && syntax_is(name, "identifier"))
        return node_named(l->arena, N_STRING, name->span, syntax_text(l, name));
    return key ? lower_element(l, key, NULL) : NULL;
}

static Node *as_byte(Lowerer *l, Node *value)
{
    if (value->kind != N_NUMBER || value->number < 0 || value->number > UCHAR_MAX)
        return value;
    return node_named(l->arena, N_STRING, value->span, sym_n(&(char){(char)value->number}, 1));
}

static NodeKind literal_kind(const Syntax *node, const Type *type)
{
    if (!type || syntax_child(node, "keyed_element"))
        return N_RECORD;
    return type->kind == T_TEXT ? N_CONCAT : type->kind == T_LIST ? N_LIST : N_RECORD;
}

static Node *lower_literal_value(Lowerer *l, const Syntax *node, Span span, const Type *type)
{
    NodeKind kind = literal_kind(node, type);
    NodeList items = {0};
    EACH_CHILD(element, node) {
        const Syntax *value = syntax_field(element, "value");
        Node *item = lower_element(l, value ? value : element, type ? type->element : NULL);
        if (kind == N_RECORD)
            item =
                NODE(l->arena, N_PAIR, element->span, lower_key(l, syntax_field(element, "key"), type), item);
        PUSH(&l->scratch, items, kind == N_CONCAT ? as_byte(l, item) : item);
    }
    Node *literal = node_from_list(l, kind, span, items);
    literal->type = type;
    return literal;
}

Node *go_composite_literal(Lowerer *l, const Syntax *node)
{
    return lower_literal_value(l, syntax_field(node, "body"), node->span,
                               go_type(l, syntax_field(node, "type")));
}

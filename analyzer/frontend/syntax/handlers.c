/* Dispatch from a syntax node to its handler, and the handlers that are the same in every language. */
#include <string.h>

#include "frontend/syntax/lower.h"

bool lower_deeper(Lowerer *l, Span span)
{
    if (l->depth >= MAX_NESTING) {
        PUSH(&l->scratch, l->problems, problem_too_deep(span));
        return false;
    }
    l->depth++;
    return true;
}

static Node *dispatch(Lowerer *l, const Syntax *node)
{
    unsigned depth = l->depth;
    Node *lowered = lower_deeper(l, node->span) ? l->dispatch[node->symbol](l, node) : NULL;
    l->depth = depth;
    return lowered;
}

Node *lower(Lowerer *l, const Syntax *node)
{
    Node *lowered = node ? dispatch(l, node) : NULL;
    return lowered ? lowered : node_new(l->arena, N_OPAQUE, node ? node->span : (Span){0}, 0, NULL);
}

Node *lower_field(Lowerer *l, const Syntax *node, const char *field)
{
    return lower(l, syntax_field(node, field));
}

Node *lower_optional(Lowerer *l, const Syntax *node)
{
    return node ? lower(l, node) : NULL;
}

void lower_into(Lowerer *l, NodeList *list, const Syntax *node)
{
    EACH_CHILD(child, node) {
        Node *lowered = dispatch(l, child);
        if (lowered)
            PUSH(&l->scratch, *list, lowered);
    }
}

Node *node_from_list(Lowerer *l, NodeKind kind, Span span, NodeList list)
{
    return node_new(l->arena, kind, span, list.count, list.items);
}

Node *node_with_flags(Node *node, unsigned flags)
{
    node->flags |= (uint16_t)flags;
    return node;
}

Node *lower_children(Lowerer *l, NodeKind kind, const Syntax *node)
{
    NodeList kids = {0};
    lower_into(l, &kids, node);
    return node_from_list(l, kind, node ? node->span : (Span){0}, kids);
}

Sym syntax_text(const Lowerer *l, const Syntax *node)
{
    return node ? sym_n(l->source.data + node->span.start, node->span.end - node->span.start) : NULL;
}

Node *lower_nothing(Lowerer *l, const Syntax *node)
{
    (void)l;
    (void)node;
    return NULL;
}

Node *lower_opaque(Lowerer *l, const Syntax *node)
{
    return lower_children(l, N_OPAQUE, node);
}

Node *lower_block(Lowerer *l, const Syntax *node)
{
    return lower_children(l, N_BLOCK, node);
}

Node *lower_flat_block(Lowerer *l, const Syntax *node)
{
    return node_with_flags(lower_block(l, node), NF_FLAT);
}

Node *lower_list(Lowerer *l, const Syntax *node)
{
    return lower_children(l, N_LIST, node);
}

Node *lower_record(Lowerer *l, const Syntax *node)
{
    return lower_children(l, N_RECORD, node);
}

Node *lower_first(Lowerer *l, const Syntax *node)
{
    return lower(l, syntax_first(node));
}

Node *lower_last(Lowerer *l, const Syntax *node)
{
    return lower(l, syntax_last(node));
}

Node *lower_name(Lowerer *l, const Syntax *node)
{
    return node_named(l->arena, N_NAME, node->span, syntax_text(l, node));
}

static Node *leaf(Lowerer *l, NodeKind kind, const Syntax *node)
{
    return node_new(l->arena, kind, node->span, 0, NULL);
}

Node *lower_this(Lowerer *l, const Syntax *node)
{
    return leaf(l, N_THIS, node);
}

Node *lower_super(Lowerer *l, const Syntax *node)
{
    return leaf(l, N_SUPER, node);
}

Node *lower_false(Lowerer *l, const Syntax *node)
{
    return leaf(l, N_BOOL, node);
}

Node *lower_true(Lowerer *l, const Syntax *node)
{
    Node *value = lower_false(l, node);
    value->number = 1;
    return value;
}

Node *lower_null(Lowerer *l, const Syntax *node)
{
    return leaf(l, N_NULL, node);
}

Node *lower_number(Lowerer *l, const Syntax *node)
{
    return node_number_spelled(l->arena, node->span, syntax_text(l, node));
}

Node *lower_spread(Lowerer *l, const Syntax *node)
{
    return NODE(l->arena, N_SPREAD, node->span, lower_first(l, node));
}

Node *lower_return(Lowerer *l, const Syntax *node)
{
    return NODE(l->arena, N_RETURN, node->span, lower_optional(l, syntax_first(node)));
}

Node *lower_throw(Lowerer *l, const Syntax *node)
{
    return NODE(l->arena, N_THROW, node->span, lower_optional(l, syntax_first(node)));
}

Node *lower_break(Lowerer *l, const Syntax *node)
{
    return leaf(l, N_BREAK, node);
}

Node *lower_continue(Lowerer *l, const Syntax *node)
{
    return leaf(l, N_CONTINUE, node);
}

Operator operator_spelled(const char *spelling)
{
    static const struct {
        const char *spelling;
        Operator op;
    } operators[] = {
        {"+", OP_ADD},
        {"+=", OP_ADD},
        {".", OP_CONCAT},
        {".=", OP_CONCAT},
        {"==", OP_EQUAL},
        {"===", OP_EQUAL},
        {"is", OP_EQUAL},
        {"!=", OP_NOT_EQUAL},
        {"!==", OP_NOT_EQUAL},
        {"<>", OP_NOT_EQUAL},
        {"is not", OP_NOT_EQUAL},
        {"&&", OP_AND},
        {"&&=", OP_AND},
        {"and", OP_AND},
        {"||", OP_OR},
        {"||=", OP_OR},
        {"or", OP_OR},
        {"??", OP_COALESCE},
        {"?\?=", OP_COALESCE},
        {"<", OP_LESS},
        {"<=", OP_LESS_EQUAL},
        {">", OP_GREATER},
        {">=", OP_GREATER_EQUAL},
        {"-", OP_SUBTRACT},
        {"-=", OP_SUBTRACT},
        {"*", OP_MULTIPLY},
        {"*=", OP_MULTIPLY},
        {"/", OP_DIVIDE},
        {"/=", OP_DIVIDE},
        {"//", OP_DIVIDE},
        {"//=", OP_DIVIDE},
        {"%", OP_MODULO},
        {"%=", OP_MODULO},
        {"<<", OP_SHIFT_LEFT},
        {"<<=", OP_SHIFT_LEFT},
        {">>", OP_SHIFT_RIGHT},
        {">>=", OP_SHIFT_RIGHT},
        {">>>", OP_SHIFT_RIGHT},
        {">>>=", OP_SHIFT_RIGHT},
        {"&", OP_BIT_AND},
        {"&=", OP_BIT_AND},
        {"|", OP_BIT_OR},
        {"|=", OP_BIT_OR},
        {"^", OP_BIT_XOR},
        {"^=", OP_BIT_XOR},
        {"in", OP_IN},
        {"instanceof", OP_INSTANCE_OF},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].spelling[0] == spelling[0] && strcmp(operators[i].spelling, spelling) == 0)
            return operators[i].op;
    return OP_NONE;
}

static Operator operator_of(const Syntax *node)
{
    const Syntax *token = syntax_field(node, "operator");
    return token ? operator_spelled(token->type) : OP_NONE;
}

Node *lower_binary(Lowerer *l, const Syntax *node)
{
    Operator op = operator_of(node);
    Node *left = lower_field(l, node, "left");
    Node *right = lower_field(l, node, "right");
    if (op == OP_CONCAT)
        return NODE(l->arena, N_CONCAT, node->span, left, right);
    return node_operation(l->arena, op == OP_NONE ? N_OPAQUE : N_BINARY, node->span, op, left, right);
}

Node *lower_assignment(Lowerer *l, const Syntax *node)
{
    Operator op = operator_of(node);
    Node *target = lower_field(l, node, "left");
    Node *value = lower_field(l, node, "right");
    const Syntax *token = syntax_field(node, "operator");
    if (op == OP_NONE && token && !syntax_is(token, "="))
        value = NODE(l->arena, N_OPAQUE, node->span, target, value);
    if (target->kind == N_NAME || target->kind == N_FIELD)
        name_definition(value, target->name, target->span);
    return node_operation(l->arena, N_ASSIGN, node->span, op, target, value);
}

Node *lower_unary(Lowerer *l, const Syntax *node)
{
    Node *operand = lower_last(l, node);
    if (syntax_is(node->first, "!") || syntax_is(node->first, "not"))
        return node_operation(l->arena, N_UNARY, node->span, OP_NOT, operand, NULL);
    if (syntax_is(node->first, "-"))
        return node_operation(l->arena, N_UNARY, node->span, OP_NEGATE, operand, NULL);
    return syntax_is(node->first, "+") ? operand : NODE(l->arena, N_OPAQUE, node->span, operand);
}

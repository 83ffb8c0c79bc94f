/* Operators, by their spelling. */
#include "base/bytes.h"
#include "frontend/clang/walker.h"

Sym c_method_name(Sym name)
{
    size_t length = strlen("operator");
    bool is_operator = !strncmp(name, "operator", length) && name[length] && !byte_in_name(name[length]) &&
                       name[length] != ' ';
    return is_operator ? sym(name + length) : name;
}

static bool spelled(const char *spelling, const char *list)
{
    return token_in(&(Token){.text = spelling, .length = (uint32_t)strlen(spelling)}, list);
}

Node *c_built_in(Walker *w, Span span, const char *spelling, Node *left, Node *right)
{
    if (spelled(spelling, " , "))
        return node_with_flags(NODE(w->arena, N_BLOCK, span, c_without_value(w, left), right), NF_FLAT);
    if (spelled(spelling, " [] "))
        return NODE(w->arena, N_INDEX, span, left, right);
    Operator op = operator_spelled(spelling);
    bool assigns = spelled(spelling, " = += -= *= /= %= <<= >>= &= |= ^= ");
    if (!assigns && op == OP_NONE)
        return NODE(w->arena, N_OPAQUE, span, left, right);
    return node_operation(w->arena, assigns ? N_ASSIGN : N_BINARY, span, op, left, right);
}

static bool is_string_object(const Node *node)
{
    return node->kind == N_CONCAT || (node->type && node->type->kind == T_TEXT && node->type->reference);
}

static bool is_number(const Node *node)
{
    return node->kind == N_NUMBER || node->kind == N_CONSTANT ||
           (node->type && (node->type->kind == T_INTEGER || node->type->kind == T_FLOAT));
}

static Node *concatenation(Walker *w, Span span, Node *left, Node *right)
{
    if (left->kind != N_CONCAT)
        return NODE(w->arena, N_CONCAT, span, left, right);
    NodeList parts = {left->kids, left->count, 0};
    PUSH(&w->scratch, parts, right);
    return c_node(w, N_CONCAT, span, parts);
}

Node *c_binary(Walker *w, Span span, const char *spelling, Node *left, Node *right)
{
    if (!w->parse->job->is_cxx)
        return c_built_in(w, span, spelling, left, right);
    bool has_literal =
        (left->kind == N_STRING && !is_number(right)) || (right->kind == N_STRING && !is_number(left));
    if (spelled(spelling, " + ") && (is_string_object(left) || is_string_object(right) || has_literal))
        return concatenation(w, span, left, right);
    if (spelled(spelling, " += ") && is_string_object(left))
        return node_operation(w->arena, N_ASSIGN, span, OP_CONCAT, left, right);
    bool formats = spelled(spelling, " % ") &&
                   (left->kind == N_CALL || (left->type && left->type->reference)) &&
                   !(left->type && left->type->name == SYM("duration"));
    if ((spelled(spelling, " << >> ") || formats) && !is_number(left))
        return NODE(w->arena, N_CALL, span, node_field(w->arena, span, left, sym(spelling)), right);
    return c_built_in(w, span, spelling, left, right);
}

static Node *step(Walker *w, Span span, bool up, Node *operand, bool postfix)
{
    Node *change = node_operation(w->arena, N_ASSIGN, span, up ? OP_ADD : OP_SUBTRACT, operand,
                                  node_number(w->arena, span, 1));
    if (!postfix)
        return c_typed(change, operand->type);
    Node *one = node_number(w->arena, span, 1);
    return c_typed(node_operation(w->arena, N_BINARY, span, up ? OP_SUBTRACT : OP_ADD, change, one),
                   operand->type);
}

/* `i++` is `(i += 1) - 1`. */
static bool is_postfix_step(const Node *node)
{
    return node->kind == N_BINARY && (node->op == OP_ADD || node->op == OP_SUBTRACT) &&
           node->kids[0]->kind == N_ASSIGN && node->kids[1]->kind == N_NUMBER &&
           node->kids[0]->span.start == node->span.start && node->kids[0]->span.end == node->span.end;
}

Node *c_without_value(Walker *w, Node *expression)
{
    if (expression->kind == N_BLOCK && expression->flags & NF_FLAT && expression->count == 2)
        expression->kids[1] = c_without_value(w, expression->kids[1]);
    Node *target = expression->kind == N_ASSIGN ? expression->kids[0] : NULL;
    /* `*p++ = x` writes at `p`, and then moves it. */
    if (target && target->kind == N_DEREF && is_postfix_step(target->kids[0])) {
        Node *move = target->kids[0]->kids[0];
        target->kids[0] = move->kids[0];
        return node_with_flags(NODE(w->arena, N_BLOCK, expression->span, expression, move), NF_FLAT);
    }
    return is_postfix_step(expression) ? expression->kids[0] : expression;
}

Node *c_unary(Walker *w, Span span, const char *spelling, Node *operand, bool postfix)
{
    bool is_function =
        operand->type && operand->type->kind == T_FUNCTION && !(operand->type->flags & TF_POINTER);
    if (spelled(spelling, " ++ -- "))
        return step(w, span, *spelling == '+', operand, postfix);
    if (spelled(spelling, " ! "))
        return node_operation(w->arena, N_UNARY, span, OP_NOT, operand, NULL);
    if (spelled(spelling, " - ") && operand->kind == N_NUMBER && !operand->name &&
        operand->number > INT64_MIN)
        return node_number(w->arena, span, -operand->number);
    if (spelled(spelling, " - "))
        return node_operation(w->arena, N_UNARY, span, OP_NEGATE, operand, NULL);
    if (spelled(spelling, " ~ "))
        return NODE(w->arena, N_OPAQUE, span, operand);
    if (spelled(spelling, " * ") && !is_function && operand->kind != N_THIS)
        return NODE(w->arena, N_DEREF, span, operand);
    if (spelled(spelling, " & ") && !is_function)
        return NODE(w->arena, N_ADDRESS, span, operand);
    return operand;
}

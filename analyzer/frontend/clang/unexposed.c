/* The expressions that libclang gives no kind: implicit conversions, folds, `va_arg`, and what clang could
 * not check but kept the operands of. The tokens around the operands tell them apart. */
#include "frontend/clang/walker.h"

static Node *lower_unchecked_name(Walker *w, Span span)
{
    const Token *first = c_token_from(w, span.start);
    const Token *last = first;
    while (token_is(last + 1, "::") && last[2].kind == TOKEN_NAME)
        last += 2;
    if (!token_is_identifier(first) || token_end(last) != span.end)
        return node_new(w->arena, N_OPAQUE, span, 0, NULL);
    return c_name(w, span, stand_in_full_name(w->parse, usage_qualified_name(last), false));
}

/* `(out << ... << parts)` and `(f(parts), ...)`: the operation is done for each item of the pack. */
static Node *lower_fold(Walker *w, Span span, CursorList operands, const Token *dots)
{
    Sym pack = NULL;
    EACH(parameter, w->function->parameters)
        pack = parameter->flags & PF_REST ? parameter->name : pack;
    Sym spelling = token_sym(token_is(dots - 1, "(") ? dots + 1 : dots - 1);
    NodeList values = {0};
    EACH(operand, operands)
        if (c_span(w, *operand).start > span.start && c_span(w, *operand).start != dots->start)
            PUSH(&w->scratch, values, c_expression(w, *operand));
    if (!pack || !values.count || values.count > 2)
        return c_node(w, N_OPAQUE, span, values);
    Node *each = values.items[values.count - 1];
    Node *all = c_name(w, span, sym_printf("pack@%u", span.start));
    Node *total = c_name(w, span, sym_printf("fold@%u", span.start));
    Node *start = values.count == 2 ? values.items[0] : node_named(w->arena, N_STRING, span, SYM(""));
    Node *next = spelling == SYM(",") ? each : c_binary(w, span, spelling, c_typed(total, start->type), each);
    return NODE(w->arena, N_BLOCK, span, NODE(w->arena, N_DECLARE, span, all, c_name(w, span, pack)),
                NODE(w->arena, N_DECLARE, span, total, start),
                NODE(w->arena, N_EACH, span, all, NULL, c_name(w, span, pack),
                     spelling == SYM(",") ? next : NODE(w->arena, N_ASSIGN, span, total, next)),
                total);
}

static const Token *dots_of_fold(Walker *w, Span span)
{
    const Token *at = c_token_from(w, span.start);
    if (!token_is(at, "(") || token_end(token_past_parentheses(at) - 1) != span.end)
        return NULL;
    for (at++; at->kind && at->start < span.end; at = token_is(at, "(") ? token_past_parentheses(at) : at + 1)
        if (token_is(at, "..."))
            return at;
    return NULL;
}

/* The first operand starts the expression, and the token after it says what that is. */
static Node *lower_unchecked_postfix(Walker *w, Span span, CursorList operands, Node *first)
{
    const Token *mark = c_token_from(w, first->span.end);
    bool in_macro = first->span.end >= span.end;
    while (token_is(mark, ")") && token_end(mark) < span.end)
        mark++;
    bool is_function = first->type && first->type->kind == T_FUNCTION;
    bool is_subscript = w->source->given->text.data[mark->start] == '[';
    if (in_macro ? is_function : token_is(mark, "(") && !is_subscript)
        return c_call_node(w, span, first,
                           c_arguments(w, operands.items + 1, operands.count - 1, (CXType){0}));
    Sym member = operands.count == 1 && token_in(mark, " . -> ") ? c_member_name_after(w, first, span) : NULL;
    if (member)
        return node_field(w->arena, span, first, member);
    if (!in_macro && operands.count == 1 && token_in(mark, " ++ -- "))
        return c_unary(w, span, token_sym(mark), first, true);
    NodeList kids = {0};
    PUSH(&w->scratch, kids, first);
    for (uint32_t i = 1; i < operands.count; i++)
        PUSH(&w->scratch, kids, c_expression(w, operands.items[i]));
    if (!in_macro && kids.count == 2)
        return c_binary(w, span, is_subscript ? "[]" : token_sym(mark), first, kids.items[1]);
    return c_node(w, !in_macro && kids.count == 3 && token_is(mark, "?") ? N_CHOICE : N_OPAQUE, span, kids);
}

static Node *lower_unchecked(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    const Token *dots = w->parse->job->is_cxx ? dots_of_fold(w, span) : NULL;
    if (dots)
        return lower_fold(w, span, operands, dots);
    if (c_span(w, operands.items[0]).start == span.start)
        return lower_unchecked_postfix(w, span, operands, c_expression(w, operands.items[0]));
    const Token *mark = c_token_from(w, span.start);
    if (operands.count == 1 && token_in(mark, " * & ! - + ~ ++ -- co_await "))
        return c_unary(w, span, token_sym(mark), c_expression(w, operands.items[0]), false);
    return c_new_object(w, span, cx.getCursorType(cursor),
                        c_arguments(w, operands.items, operands.count, (CXType){0}));
}

static bool is_dependent(CXCursor cursor)
{
    return cx.getCursorType(cursor).kind == CXType_Dependent;
}

Node *c_unexposed(Walker *w, CXCursor cursor, Span span)
{
    CursorList operands = c_operands(w, cursor);
    if (!operands.count)
        return is_dependent(cursor) || w->parse->has_errors ? lower_unchecked_name(w, span)
                                                            : c_evaluated(w, cursor, span);
    CXCursor first = operands.items[0];
    if (operands.count == 1 && cx.equalRanges(cx.getCursorExtent(cursor), cx.getCursorExtent(first))) {
        Node *value = c_expression(w, first);
        bool is_null = value->kind == N_NUMBER && !value->number &&
                       c_canonical(cx.getCursorType(cursor)).kind == CXType_Pointer;
        bool hides_member = w->parse->has_errors && is_dependent(cursor) && !is_dependent(first) &&
                            token_looks_like_macro(c_token_from(w, span.start)) && value->kind == N_NAME;
        return is_null ? c_null(w, span) : hides_member ? NODE(w->arena, N_OPAQUE, span, value) : value;
    }
    Token start = token_spelled_at(w->parse, cx.getRangeStart(cx.getCursorExtent(cursor)));
    if (token_is(&start, "__builtin_va_arg")) {
        Node *list = c_expression(w, operands.items[operands.count - 1]);
        return c_typed(NODE(w->arena, N_CALL, span, c_name(w, span, SYM("va_arg")), list),
                       c_type_of(w, cursor));
    }
    if (token_is(&start, "co_await"))
        return c_expression(w, first);
    /* `a ?: b` has `a` three times. */
    if (operands.count == 4 &&
        cx.equalRanges(cx.getCursorExtent(first), cx.getCursorExtent(operands.items[1]))) {
        Node *left = c_expression(w, first);
        return node_operation(w->arena, N_BINARY, span, OP_OR, left, c_expression(w, operands.items[3]));
    }
    return lower_unchecked(w, cursor, span, operands);
}

/* Statements. libclang leaves out the parts that are absent, so the text tells which those are. */
#include "frontend/clang/walker.h"

static Node *empty_block(Walker *w, Span span)
{
    return node_new(w->arena, N_BLOCK, span, 0, NULL);
}

static bool is_variable(CXCursor cursor)
{
    return cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_UnexposedDecl;
}

static void append_statement(Walker *w, NodeList *into, CXCursor cursor)
{
    Node *statement = c_statement(w, cursor);
    bool spreads = statement->kind == N_BLOCK && (statement->flags & NF_FLAT || !statement->count);
    for (uint32_t i = 0; i < (spreads ? statement->count : 1); i++)
        PUSH(&w->scratch, *into, spreads ? statement->kids[i] : statement);
}

static Node *block_of(Walker *w, Span span, CursorList children)
{
    NodeList statements = {0};
    EACH(child, children)
        append_statement(w, &statements, *child);
    return c_node(w, N_BLOCK, span, statements);
}

static Node *lower_declarations(Walker *w, Span span, CursorList children)
{
    NodeList declarations = {0};
    EACH(child, children) {
        if (is_variable(*child) && !cx.Cursor_hasVarDeclExternalStorage(*child))
            PUSH(&w->scratch, declarations, c_variable(w, *child));
        else if (cx_is_class(child->kind))
            c_want(w, *child);
    }
    return node_with_flags(c_node(w, N_BLOCK, span, declarations), NF_FLAT);
}

static Node *scoped(Walker *w, NodeList before, Node *statement)
{
    if (!before.count)
        return statement;
    PUSH(&w->scratch, before, statement);
    return c_node(w, N_BLOCK, statement->span, before);
}

static bool is_followed_by(Walker *w, CXCursor cursor, const char *mark)
{
    Token next = token_scan(source_current_text(w->source), c_span(w, cursor).end);
    return token_is(&next, mark);
}

/* Takes the declarations and the statement that C++ allows before a condition, and gives the condition. */
static CXCursor *take_preamble(Walker *w, CursorList children, uint32_t least_after, NodeList *before)
{
    CXCursor *at = children.items;
    CXCursor *variable = is_variable(*at) ? at++ : NULL;
    if (w->parse->job->is_cxx && at + least_after + 1 < children.items + children.count &&
        (!cx.isExpression(at->kind) || (is_followed_by(w, *at, ";") && c_span(w, *at).start > w->span.start &&
                                        c_span(w, *at).end < w->span.end)))
        append_statement(w, before, *at++);
    if (variable)
        PUSH(&w->scratch, *before, c_variable(w, *variable));
    return at;
}

static Node *lower_if(Walker *w, Span span, CursorList children)
{
    NodeList before = {0};
    CXCursor *at = take_preamble(w, children, 1, &before);
    CXCursor *end = children.items + children.count;
    Node *condition = c_expression(w, *at++);
    Node *then = at < end ? c_statement(w, *at++) : empty_block(w, span);
    Node *otherwise = at < end ? c_statement(w, *at) : NULL;
    return scoped(w, before, NODE(w->arena, N_IF, span, condition, then, otherwise));
}

static Node *lower_while(Walker *w, Span span, CursorList children)
{
    NodeList before = {0};
    Node *condition = c_expression(w, *take_preamble(w, children, 1, &before));
    condition = node_with_flags(scoped(w, before, condition), before.count ? NF_FLAT : 0);
    return NODE(w->arena, N_LOOP, span, condition, c_statement(w, children.items[children.count - 1]), NULL);
}

static bool may_leave_loop(const Node *node)
{
    bool leaves = node && (node->kind == N_BREAK || node->kind == N_CONTINUE);
    for (uint32_t i = 0; node && !leaves && node->kind != N_LOOP && node->kind != N_EACH && i < node->count;
         i++)
        leaves = may_leave_loop(node->kids[i]);
    return leaves;
}

/* The `do ... while (0)` of a macro is only a block. */
static Node *lower_do(Walker *w, Span span, CursorList children)
{
    Node *body = c_statement(w, children.items[0]);
    Node *condition = c_expression(w, children.items[1]);
    if ((condition->kind == N_NUMBER || condition->kind == N_BOOL) && !condition->number &&
        !may_leave_loop(body))
        return body;
    return node_with_flags(NODE(w->arena, N_LOOP, span, condition, body, NULL), NF_BODY_FIRST);
}

typedef enum { FOR_START, FOR_CONDITION, FOR_STEP } ForPart;

static ForPart part_of_for(Walker *w, CXCursor part, const Node *lowered, bool is_first)
{
    if (!cx.isExpression(part.kind))
        return FOR_START;
    Token keyword = token_scan(source_current_text(w->source), w->span.start);
    if (token_is(&keyword, "for")) {
        Token open = token_scan(source_current_text(w->source), token_end(&keyword));
        if (token_scan(source_current_text(w->source), token_end(&open)).start == c_span(w, part).start)
            return FOR_START;
        return is_followed_by(w, part, ";") ? FOR_CONDITION : FOR_STEP;
    }
    /* Inside a macro, only what it does can tell. */
    if (lowered->kind != N_ASSIGN && lowered->kind != N_BLOCK)
        return FOR_CONDITION;
    return is_first && lowered->op == OP_NONE ? FOR_START : FOR_STEP;
}

static Node *lower_for(Walker *w, Span span, CursorList children)
{
    Node *parts[FOR_STEP + 1] = {0};
    NodeList before = {0};
    for (uint32_t i = 0; i + 1 < children.count; i++) {
        CXCursor child = children.items[i];
        Node *part = is_variable(child) ? c_variable(w, child) : c_statement(w, child);
        bool has_all = children.count == COUNT_OF(parts) + 1 && !is_variable(children.items[0]) &&
                       !is_variable(children.items[1]);
        ForPart place = has_all ? (ForPart)i : part_of_for(w, child, part, i == 0);
        if (place == FOR_START)
            PUSH(&w->scratch, before, part);
        else
            parts[parts[place] ? FOR_STEP : place] = part;
    }
    Node *body = c_statement(w, children.items[children.count - 1]);
    return scoped(w, before, NODE(w->arena, N_LOOP, span, parts[FOR_CONDITION], body, parts[FOR_STEP]));
}

/* An item of a map is a pair, which the IR gives as a key and a value. */
static Node *lower_range_for(Walker *w, Span span, CursorList children)
{
    CXCursor range = children.items[children.count - 2];
    const Type *type = c_type_of(w, range);
    Node *collection = c_expression(w, range);
    Node *item = c_typed(c_target(w, children.items[0]), c_type_of(w, children.items[0]));
    Node *body = c_statement(w, children.items[children.count - 1]);
    if (!type || type->kind != T_MAP)
        return NODE(w->arena, N_EACH, span, collection, NULL, item, body);
    if (item->count == 2) {
        Node *first = item->kind == N_RECORD ? item->kids[0]->kids[1] : item->kids[0];
        Node *second = item->kind == N_RECORD ? item->kids[1]->kids[1] : item->kids[1];
        return NODE(w->arena, N_EACH, span, collection, first, second, body);
    }
    Node *key = c_name(w, item->span, sym_printf("key@%u", span.start));
    Node *value = c_name(w, item->span, sym_printf("value@%u", span.start));
    Node *pair = NODE(w->arena, N_DECLARE, item->span, item, c_pair(w, item->span, key, value));
    return NODE(w->arena, N_EACH, span, collection, key, value,
                NODE(w->arena, N_BLOCK, body->span, pair, body));
}

typedef struct {
    NodeList arms;    /* the subject, then each N_CASE so far */
    NodeList matches; /* of the arm in hand, after a place for its body */
    NodeList statements;
    Span span;
} Switch;

static void end_arm(Walker *w, Switch *state)
{
    if (!state->matches.count)
        return;
    state->matches.items[0] = node_with_flags(c_node(w, N_BLOCK, state->span, state->statements), NF_FLAT);
    PUSH(&w->scratch, state->arms, c_node(w, N_CASE, state->span, state->matches));
    state->matches = state->statements = (NodeList){0};
}

/* Each label is an arm, which falls into the next. */
static void add_to_switch(Walker *w, Switch *state, NodeList *before, CXCursor statement)
{
    while (statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt) {
        CursorList parts = c_children(w, statement);
        end_arm(w, state);
        state->span = c_span(w, statement);
        PUSH(&w->scratch, state->matches, NULL);
        if (statement.kind == CXCursor_CaseStmt && parts.count > 1) {
            CursorList values = {parts.items, parts.count - 1, 0};
            PUSH(&w->scratch, state->matches,
                 values.count == 1 ? c_expression(w, values.items[0])
                                   : c_node_over(w, N_OPAQUE, state->span, values));
        }
        if (!parts.count)
            return;
        statement = parts.items[parts.count - 1];
    }
    append_statement(w, state->matches.count ? &state->statements : before, statement);
}

static Node *lower_switch(Walker *w, Span span, CursorList children)
{
    NodeList before = {0};
    Switch state = {0};
    const Token *open = c_token_from(w, span.start) + 1;
    const Token *subject = c_token_from(w, c_span(w, children.items[0]).start);
    if (w->parse->job->is_cxx && token_is(open, "(") && subject > open + 1 && token_is(subject - 1, ";"))
        c_break_function(w, span, SYM("libclang does not show the statement before a `switch` condition"));
    PUSH(&w->scratch, state.arms, c_expression(w, *take_preamble(w, children, 1, &before)));
    CXCursor body = children.items[children.count - 1];
    CursorList statements =
        body.kind == CXCursor_CompoundStmt ? c_children(w, body) : (CursorList){&body, 1, 0};
    EACH(statement, statements)
        add_to_switch(w, &state, &before, *statement);
    end_arm(w, &state);
    return scoped(w, before, c_node(w, N_SWITCH, span, state.arms));
}

static Node *lower_catch(Walker *w, CXCursor cursor)
{
    Span span = c_span(w, cursor);
    CursorList parts = c_children(w, cursor);
    Node *body = parts.count ? c_statement(w, parts.items[parts.count - 1]) : empty_block(w, span);
    if (parts.count < 2)
        return NODE(w->arena, N_CATCH, span, body, NULL);
    const Type *type = c_type_of(w, parts.items[0]);
    Node *target = *cx_name(parts.items[0]) ? c_typed(c_target(w, parts.items[0]), type) : NULL;
    return type && type->reference ? NODE(w->arena, N_CATCH, span, body, target, (Node *)type->reference)
                                   : NODE(w->arena, N_CATCH, span, body, target);
}

static Node *lower_try(Walker *w, Span span, CursorList children)
{
    NodeList parts = {0};
    PUSH(&w->scratch, parts, c_statement(w, children.items[0]));
    PUSH(&w->scratch, parts, NULL);
    PUSH(&w->scratch, parts, NULL);
    for (uint32_t i = 1; i < children.count; i++)
        PUSH(&w->scratch, parts, lower_catch(w, children.items[i]));
    return c_node(w, N_TRY, span, parts);
}

static Node *lower_label(Walker *w, CXCursor cursor, Span span, CursorList children)
{
    NodeList statements = {0};
    PUSH(&w->scratch, statements, node_named(w->arena, N_LABEL, c_name_span(w, cursor), cx_name(cursor)));
    EACH(child, children)
        append_statement(w, &statements, *child);
    return node_with_flags(c_node(w, N_BLOCK, span, statements), NF_FLAT);
}

/* A coroutine's body and `co_return` are followed by the calls that the compiler adds. */
static Node *lower_unexposed_statement(Walker *w, Span span, CursorList children)
{
    if (token_is(c_token_from(w, span.start), "co_return"))
        return NODE(w->arena, N_RETURN, span, children.count > 1 ? c_expression(w, children.items[0]) : NULL);
    return children.count ? c_statement(w, children.items[0]) : empty_block(w, span);
}

static Node *lower_compound(Walker *w, CXCursor cursor, Span span, CursorList children)
{
    static const struct {
        enum CXCursorKind kind;
        uint32_t least; /* children */
        Node *(*lower)(Walker *w, Span span, CursorList children);
    } forms[] = {
        {CXCursor_DeclStmt, 0, lower_declarations}, {CXCursor_IfStmt, 2, lower_if},
        {CXCursor_WhileStmt, 2, lower_while},       {CXCursor_DoStmt, 2, lower_do},
        {CXCursor_ForStmt, 1, lower_for},           {CXCursor_CXXForRangeStmt, 3, lower_range_for},
        {CXCursor_SwitchStmt, 2, lower_switch},     {CXCursor_CXXTryStmt, 1, lower_try},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (forms[i].kind == cursor.kind && children.count >= forms[i].least)
            return forms[i].lower(w, span, children);
    switch (cursor.kind) {
    case CXCursor_ReturnStmt:
        return NODE(w->arena, N_RETURN, span, children.count ? c_expression(w, children.items[0]) : NULL);
    case CXCursor_BreakStmt:
        return node_new(w->arena, N_BREAK, span, 0, NULL);
    case CXCursor_ContinueStmt:
        return node_new(w->arena, N_CONTINUE, span, 0, NULL);
    case CXCursor_GotoStmt:
        return node_named(w->arena, N_GOTO, span, children.count ? cx_name(children.items[0]) : SYM(""));
    case CXCursor_LabelStmt:
        return lower_label(w, cursor, span, children);
    case CXCursor_UnexposedStmt:
        return lower_unexposed_statement(w, span, children);
    default:
        return block_of(w, span, children);
    }
}

Node *c_statement(Walker *w, CXCursor cursor)
{
    if (cx.isExpression(cursor.kind))
        return c_without_value(w, c_expression(w, cursor));
    Span outer = w->span;
    Span span = c_span(w, cursor);
    if (!cx.isStatement(cursor.kind) || !c_enter(w, span))
        return empty_block(w, span);
    return c_leave(w, outer, lower_compound(w, cursor, span, c_children(w, cursor)));
}

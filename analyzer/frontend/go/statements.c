/* Go's statements. */
#include "frontend/go/go.h"

/* A switch with more arms stays flat, so that its size is not taken for depth. */
enum { MAX_CHAINED_ARMS = 64 };

void go_append(Lowerer *l, NodeList *statements, Node *statement)
{
    if (statement->kind == N_BLOCK && statement->flags & NF_FLAT)
        for (uint32_t i = 0; i < statement->count; i++)
            go_append(l, statements, statement->kids[i]);
    else if (statement->kind != N_OPAQUE || statement->count)
        PUSH(&l->scratch, *statements, statement);
}

static bool is_function_body(const Syntax *block)
{
    return syntax_in_field(block, "body") && !syntax_is(block->parent, "for_statement");
}

/* Keeps a closure that an inner block defers, for go_body() to call at the function's end. NULL otherwise. */
static Node *keep_deferred(Lowerer *l, const Syntax *statement, Node *call)
{
    if (!l->function || is_function_body(statement->parent->parent) || call->kind != N_CALL ||
        call->count > 1 || call->kids[0]->kind != N_FUNCTION)
        return NULL;
    Node *variable = go_temporary(l, "deferred", statement->span);
    PUSH(&l->scratch, go_scope(l)->deferred, variable);
    return NODE(l->arena, N_ASSIGN, statement->span, variable, call->kids[0]);
}

/* A deferred call is the `finally` of the statements after it. */
static void append_statements(Lowerer *l, NodeList *statements, const Syntax *first)
{
    for (const Syntax *statement = first; statement; statement = syntax_next(statement)) {
        Node *lowered = lower(l, statement);
        bool defers = syntax_is(statement, "defer_statement");
        go_scope(l)->defers |= defers;
        Node *kept = defers ? keep_deferred(l, statement, lowered) : NULL;
        if (!defers || kept) {
            go_append(l, statements, kept ? kept : lowered);
            continue;
        }
        NodeList rest = {0};
        if (lower_deeper(l, statement->span))
            append_statements(l, &rest, syntax_next(statement));
        Span span = {statement->span.start, statement->parent->span.end};
        Node *body = node_with_flags(node_from_list(l, N_BLOCK, span, rest), NF_FLAT);
        PUSH(&l->scratch, *statements, NODE(l->arena, N_TRY, span, body, NULL, lowered));
        return;
    }
}

Node *go_statements(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    append_statements(l, &statements, syntax_first(syntax_child(node, "statement_list")));
    return node_from_list(l, N_BLOCK, node->span, statements);
}

/* A scope that holds `first`, if there is one, and then `second`. */
static Node *after(Lowerer *l, Node *first, Node *second)
{
    if (!first)
        return second;
    NodeList statements = {0};
    go_append(l, &statements, first);
    PUSH(&l->scratch, statements, second);
    return node_from_list(l, N_BLOCK, second->span, statements);
}

Node *go_if(Lowerer *l, const Syntax *node)
{
    Node *initializer = lower_optional(l, syntax_field(node, "initializer"));
    Node *condition = lower_field(l, node, "condition");
    Node *then = lower_field(l, node, "consequence");
    Node *otherwise = lower_optional(l, syntax_field(node, "alternative"));
    return after(l, initializer, NODE(l->arena, N_IF, node->span, condition, then, otherwise));
}

/* N_EACH declares its targets, so `for k = range m` assigns from a variable of its own. */
static Node *lower_range(Lowerer *l, const Syntax *node, const Syntax *clause)
{
    Node *collection = lower_field(l, clause, "right");
    Node *targets[2] = {0};
    Node *assignments[2] = {0};
    const Syntax *target = syntax_first(syntax_field(clause, "left"));
    for (size_t i = 0; target && i < COUNT_OF(targets); i++, target = syntax_next(target)) {
        Node *place = lower(l, target);
        if (place->kind == N_NAME && place->name == SYM("_"))
            continue;
        targets[i] = syntax_child(clause, ":=") ? place : go_temporary(l, "item", target->span);
        go_add_local(l, targets[i]->name);
        if (targets[i] != place)
            assignments[i] = NODE(l->arena, N_ASSIGN, target->span, place, targets[i]);
    }
    Node *body = after(l, assignments[0], after(l, assignments[1], lower_field(l, node, "body")));
    return NODE(l->arena, N_EACH, node->span, collection, targets[0], targets[1], body);
}

Node *go_for(Lowerer *l, const Syntax *node)
{
    const Syntax *clause = syntax_first(node);
    if (syntax_is(clause, "range_clause"))
        return lower_range(l, node, clause);
    const Syntax *parts = syntax_is(clause, "for_clause") ? clause : NULL;
    const Syntax *test = parts                             ? syntax_field(parts, "condition")
                         : syntax_in_field(clause, "body") ? NULL
                                                           : clause;
    Node *initializer = lower_optional(l, syntax_field(parts, "initializer"));
    Node *condition = lower_optional(l, test);
    Node *step = lower_optional(l, syntax_field(parts, "update"));
    return after(l, initializer,
                 NODE(l->arena, N_LOOP, node->span, condition, lower_field(l, node, "body"), step));
}

typedef struct {
    Node *condition; /* NULL for the default */
    Node *body;
    bool falls_through;
} Arm;

typedef LIST(Arm) ArmList;

/* A balanced tree, so that a long list of matches is not deep. */
static Node *any_of(Lowerer *l, Span span, Node **conditions, uint32_t count)
{
    if (count <= 1)
        return count ? conditions[0] : lower(l, NULL);
    return node_operation(l->arena, N_BINARY, span, OP_OR, any_of(l, span, conditions, count / 2),
                          any_of(l, span, conditions + count / 2, count - count / 2));
}

static Node *lower_matches(Lowerer *l, const Syntax *values, Node *subject)
{
    NodeList conditions = {0};
    lower_into(l, &conditions, values);
    if (subject)
        EACH(value, conditions)
            *value = node_operation(l->arena, N_BINARY, (*value)->span, OP_EQUAL, subject, *value);
    return any_of(l, values->span, conditions.items, conditions.count);
}

/* The variable of `switch v := x.(type)`, which has the arm's type when the arm lists just one. */
static Node *declare_alias(Lowerer *l, const Syntax *arm, Node *subject)
{
    const Syntax *alias = syntax_first(syntax_field(arm->parent, "alias"));
    if (!alias)
        return NULL;
    const Syntax *type = syntax_field(arm, "type");
    bool single = type && !syntax_in_field(syntax_next(type), "type") && syntax_text(l, type) != SYM("nil");
    return go_declare(l, alias->span, lower_name(l, alias),
                      single ? go_cast(l, type->span, subject, go_type(l, type)) : subject);
}

static Arm lower_arm(Lowerer *l, const Syntax *node, Node *subject)
{
    Arm arm = {0};
    const Syntax *values = syntax_field(node, "value");
    const Syntax *communication = syntax_field(node, "communication");
    if (values)
        arm.condition = lower_matches(l, values, subject);
    else if (!syntax_is(node, "default_case"))
        arm.condition = node_new(l->arena, N_OPAQUE, node->span, subject ? 1 : 0, &subject);
    Node *opening = communication ? lower(l, communication)
                    : subject     ? declare_alias(l, node, subject)
                                  : NULL;
    arm.body = after(l, opening, lower_deeper(l, node->span) ? go_statements(l, node) : lower(l, NULL));
    arm.falls_through = syntax_is(syntax_last(syntax_child(node, "statement_list")), "fallthrough_statement");
    return arm;
}

static bool has_own_break(const Syntax *node)
{
    EACH_CHILD(child, node) {
        if (syntax_is(child, "break_statement") && !syntax_first(child))
            return true;
        bool takes_breaks = syntax_is(child, "for_statement") || syntax_is(child, "select_statement") ||
                            syntax_is(child, "expression_switch_statement") ||
                            syntax_is(child, "type_switch_statement") || syntax_is(child, "func_literal");
        if (!takes_breaks && has_own_break(child))
            return true;
    }
    return false;
}

/* `switch true`, in which a `break` has something to leave. */
static Node *flat_switch(Lowerer *l, const Syntax *node, ArmList arms)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_true(l, node));
    EACH(arm, arms) {
        Span span = arm->body->span;
        Node *end = node_new(l->arena, N_BREAK, span, 0, NULL);
        Node *body = arm->falls_through ? arm->body : NODE(l->arena, N_BLOCK, span, arm->body, end);
        PUSH(&l->scratch, kids,
             node_new(l->arena, N_CASE, span, arm->condition ? 2 : 1, (Node *[]){body, arm->condition}));
    }
    return node_from_list(l, N_SWITCH, node->span, kids);
}

static Node *chain_arms(Lowerer *l, const Syntax *node, ArmList arms)
{
    Node *chain = NULL;
    EACH(arm, arms)
        if (!arm->condition)
            chain = arm->body;
    /* A `select` waits for one of its arms. */
    if (!chain && arms.count && syntax_is(node, "select_statement"))
        chain = arms.items[--arms.count].body;
    for (uint32_t i = arms.count; i--;)
        if (arms.items[i].condition)
            chain = NODE(l->arena, N_IF, arms.items[i].body->span, arms.items[i].condition,
                         arms.items[i].body, chain);
    if (!chain || !has_own_break(node))
        return chain ? chain : lower(l, NULL);
    return flat_switch(l, node, (ArmList){.items = &(Arm){.body = chain}, .count = 1});
}

static bool is_plain_path(const Node *node)
{
    while (node->kind == N_FIELD)
        node = node->kids[0];
    return node->kind == N_NAME || node->kind == N_THIS;
}

/* Switches on a value, on a type and on channels. */
Node *go_switch(Lowerer *l, const Syntax *node)
{
    Node *initializer = lower_optional(l, syntax_field(node, "initializer"));
    Node *subject = lower_optional(l, syntax_field(node, "value"));
    Node *holding = NULL;
    if (subject && !is_plain_path(subject)) {
        holding =
            NODE(l->arena, N_DECLARE, subject->span, go_temporary(l, "subject", subject->span), subject);
        subject = holding->kids[0];
    }
    ArmList arms = {0};
    bool flat = false;
    unsigned depth = l->depth;
    EACH_CHILD(child, node) {
        if (child->field)
            continue;
        Arm arm = lower_arm(l, child, subject);
        PUSH(&l->scratch, arms, arm);
        flat |= arm.falls_through || arms.count > MAX_CHAINED_ARMS;
        if (flat)
            l->depth = depth;
    }
    return after(l, initializer, after(l, holding, (flat ? flat_switch : chain_arms)(l, node, arms)));
}

static Node *named_results(Lowerer *l, Span span)
{
    NodeList names = {0};
    EACH(result, go_scope(l)->results)
        PUSH(&l->scratch, names, node_named(l->arena, N_NAME, span, result->name));
    return names.count > 1 ? node_from_list(l, N_LIST, span, names) : names.count ? names.items[0] : NULL;
}

/* Deferred calls see what is returned in the named results. */
Node *go_return(Lowerer *l, const Syntax *node)
{
    Node *value = syntax_first(node) ? go_values(l, syntax_first(node)) : NULL;
    Node *results = named_results(l, node->span);
    if (!value || !results || !go_scope(l)->defers)
        return NODE(l->arena, N_RETURN, node->span, value ? value : results);
    return NODE(l->arena, N_BLOCK, node->span, NODE(l->arena, N_ASSIGN, node->span, results, value),
                NODE(l->arena, N_RETURN, node->span, results));
}

static Sym end_label(const Lowerer *l, const Syntax *label)
{
    return sym_printf("%s@end", syntax_text(l, label));
}

Node *go_break(Lowerer *l, const Syntax *node)
{
    const Syntax *label = syntax_first(node);
    return label ? node_named(l->arena, N_GOTO, node->span, end_label(l, label)) : lower_break(l, node);
}

Node *go_goto(Lowerer *l, const Syntax *node)
{
    const Syntax *label = syntax_first(node);
    return label ? node_named(l->arena, N_GOTO, node->span, syntax_text(l, label)) : NULL;
}

Node *go_labeled(Lowerer *l, const Syntax *node)
{
    const Syntax *label = syntax_first(node);
    if (!label)
        return NULL;
    Node *start = node_named(l->arena, N_LABEL, label->span, syntax_text(l, label));
    Node *end = node_named(l->arena, N_LABEL, (Span){node->span.end, node->span.end}, end_label(l, label));
    return node_with_flags(NODE(l->arena, N_BLOCK, node->span, start, lower(l, syntax_next(label)), end),
                           NF_FLAT);
}

Node *go_send(Lowerer *l, const Syntax *node)
{
    Node *next = NODE(l->arena, N_INDEX, node->span, lower_field(l, node, "channel"), NULL);
    return NODE(l->arena, N_ASSIGN, node->span, next, lower_field(l, node, "value"));
}

Node *go_step(Lowerer *l, const Syntax *node)
{
    Operator op = syntax_is(node, "inc_statement") ? OP_ADD : OP_SUBTRACT;
    return node_operation(l->arena, N_ASSIGN, node->span, op, lower_first(l, node),
                          node_number(l->arena, node->span, 1));
}

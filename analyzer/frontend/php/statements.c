/* PHP's statements. A variable belongs to its whole function, so no block here is a scope. */
#include "frontend/php/php.h"

static Node *flat_block(Lowerer *l, Span span, NodeList statements)
{
    return node_with_flags(node_from_list(l, N_BLOCK, span, statements), NF_FLAT);
}

static void add_top_level(Lowerer *l, const Syntax *parent)
{
    NodeList *top = php_scope(l)->top;
    EACH_CHILD(child, parent) {
        const Syntax *body = syntax_field(child, "body");
        if (syntax_is(child, "namespace_definition")) {
            php_enter_namespace(l, syntax_field(child, "name"), body ? body->first : child->next);
            add_top_level(l, body);
            continue;
        }
        Node *statement = lower(l, child);
        if (statement->count || (statement->kind != N_OPAQUE && statement->kind != N_BLOCK))
            PUSH(&l->scratch, *top, statement);
    }
}

Node *php_program(Lowerer *l, const Syntax *node)
{
    PhpScope *file = NEW(l->arena, PhpScope);
    file->top = NEW(&l->scratch, NodeList);
    l->scope = file;
    php_enter_namespace(l, NULL, node->first);
    add_top_level(l, node);
    return node_from_list(l, N_BLOCK, node->span, *file->top);
}

/* A comment such as `@var Redis $client` gives the class of what the next statement assigns. */
Node *php_expression_statement(Lowerer *l, const Syntax *node)
{
    Node *statement = lower_first(l, node);
    if (statement->kind != N_ASSIGN || statement->op != OP_NONE || statement->kids[0]->kind != N_NAME)
        return statement;
    const Type *type = php_type(l, NULL, php_documented(l, node->comment, "@var", statement->kids[0]->name));
    if (type && type->kind == T_RECORD) {
        statement->kids[1] = NODE(l->arena, N_CAST, statement->kids[1]->span, statement->kids[1]);
        statement->kids[1]->type = type;
    }
    return statement;
}

static Node *branch(Lowerer *l, const Syntax *node, uint32_t end)
{
    Node *condition = lower_field(l, node, "condition");
    return NODE(l->arena, N_IF, ((Span){node->span.start, end}), condition, lower_field(l, node, "body"),
                NULL);
}

Node *php_if(Lowerer *l, const Syntax *node)
{
    Node *first = branch(l, node, node->span.end);
    Node *last = first;
    EACH_CHILD(clause, node) {
        if (syntax_is(clause, "else_clause"))
            last->kids[2] = lower_field(l, clause, "body");
        else if (syntax_is(clause, "else_if_clause") && lower_deeper(l, clause->span))
            last = last->kids[2] = branch(l, clause, node->span.end);
    }
    return first;
}

Node *php_switch(Lowerer *l, const Syntax *node)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_field(l, node, "condition"));
    lower_into(l, &kids, syntax_field(node, "body"));
    return node_from_list(l, N_SWITCH, node->span, kids);
}

Node *php_case(Lowerer *l, const Syntax *node)
{
    Node *match = lower_optional(l, syntax_field(node, "value"));
    NodeList statements = {0};
    EACH_CHILD(child, node)
        if (!syntax_in_field(child, "value"))
            PUSH(&l->scratch, statements, lower(l, child));
    Node *kids[] = {flat_block(l, node->span, statements), match};
    return node_new(l->arena, N_CASE, node->span, match ? 2 : 1, kids);
}

Node *php_while(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    Node *loop = NODE(l->arena, N_LOOP, node->span, condition, lower_field(l, node, "body"), NULL);
    return node_with_flags(loop, syntax_is(node, "do_statement") ? NF_BODY_FIRST : 0);
}

Node *php_for(Lowerer *l, const Syntax *node)
{
    Node *start = lower_optional(l, syntax_field(node, "initialize"));
    Node *condition = lower_optional(l, syntax_field(node, "condition"));
    Node *step = lower_optional(l, syntax_field(node, "update"));
    NodeList body = {0};
    EACH_CHILD(child, node)
        if (syntax_in_field(child, "body"))
            PUSH(&l->scratch, body, lower(l, child));
    Node *loop = NODE(l->arena, N_LOOP, node->span, condition,
                      body.count == 1 ? body.items[0] : flat_block(l, node->span, body), step);
    return start ? node_with_flags(NODE(l->arena, N_BLOCK, node->span, start, loop), NF_FLAT) : loop;
}

Node *php_foreach(Lowerer *l, const Syntax *node)
{
    Node *collection = lower_first(l, node);
    const Syntax *target = syntax_next(syntax_first(node));
    bool paired = syntax_is(target, "pair");
    Node *key = paired ? lower_first(l, target) : NULL;
    Node *item = paired ? lower_last(l, target) : lower(l, target);
    return NODE(l->arena, N_EACH, node->span, collection, key, item, lower_field(l, node, "body"));
}

/* PHP counts a switch as a loop, so a plain `continue` in one only leaves it. */
Node *php_continue(Lowerer *l, const Syntax *node)
{
    const Syntax *around = node->parent;
    while (around && !syntax_is(around, "switch_block") && !syntax_is(around, "foreach_statement") &&
           !syntax_is(around, "for_statement") && !syntax_is(around, "while_statement") &&
           !syntax_is(around, "do_statement"))
        around = around->parent;
    const Syntax *levels = syntax_first(node);
    bool leaves_switch = syntax_is(around, "switch_block") && (!levels || php_is_word(l, levels, "1"));
    return leaves_switch ? lower_break(l, node) : lower_continue(l, node);
}

static Node *catch_clause(Lowerer *l, const Syntax *node)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_field(l, node, "body"));
    PUSH(&l->scratch, kids, lower_optional(l, syntax_field(node, "name")));
    EACH_CHILD(class_, syntax_field(node, "type"))
        PUSH(&l->scratch, kids, php_class_reference(l, class_));
    return node_from_list(l, N_CATCH, node->span, kids);
}

Node *php_try(Lowerer *l, const Syntax *node)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_field(l, node, "body"));
    PUSH(&l->scratch, kids, NULL);
    PUSH(&l->scratch, kids, lower_optional(l, syntax_field(syntax_child(node, "finally_clause"), "body")));
    EACH_CHILD(clause, node)
        if (syntax_is(clause, "catch_clause"))
            PUSH(&l->scratch, kids, catch_clause(l, clause));
    return node_from_list(l, N_TRY, node->span, kids);
}

Node *php_jump_target(Lowerer *l, const Syntax *node)
{
    NodeKind kind = syntax_is(node, "goto_statement") ? N_GOTO : N_LABEL;
    return node_named(l->arena, kind, node->span, syntax_text(l, syntax_first(node)));
}

Node *php_unset(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    EACH_CHILD(place, node)
        PUSH(&l->scratch, statements,
             node_operation(l->arena, N_ASSIGN, place->span, OP_NONE, lower(l, place), lower_null(l, place)));
    return flat_block(l, node->span, statements);
}

Node *php_echo(Lowerer *l, const Syntax *node)
{
    NodeList call = {0};
    PUSH(&l->scratch, call, node_named(l->arena, N_NAME, node->span, SYM("echo")));
    lower_into(l, &call, node);
    return node_from_list(l, N_CALL, node->span, call);
}

Node *php_global(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    EACH_CHILD(variable, node)
        if (syntax_is(variable, "variable_name"))
            PUSH(&l->scratch, statements,
                 node_named(l->arena, N_OUTER, variable->span, syntax_text(l, variable)));
    return flat_block(l, node->span, statements);
}

/* As on the first call, which is the one that runs whatever fills the variable. */
Node *php_static_variable(Lowerer *l, const Syntax *node)
{
    const Syntax *initial = syntax_field(node, "value");
    Node *value = initial ? lower(l, initial) : lower_null(l, node);
    return node_with_flags(NODE(l->arena, N_DECLARE, node->span, lower_field(l, node, "name"), value),
                           NF_HOISTED);
}

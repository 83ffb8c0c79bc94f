/* Python's statements. No block is a scope, so each is NF_FLAT and each declaration NF_HOISTED. */
#include "frontend/python/python.h"

Node *python_block(Lowerer *l, Span span, NodeList statements)
{
    if (statements.count == 1)
        return statements.items[0];
    return node_with_flags(node_from_list(l, N_BLOCK, span, statements), NF_FLAT);
}

Node *python_declare(Lowerer *l, Span span, Node *target, Node *value)
{
    return node_with_flags(NODE(l->arena, N_DECLARE, span, target, value), NF_HOISTED);
}

Node *python_expression_statement(Lowerer *l, const Syntax *node)
{
    const Syntax *first = syntax_first(node);
    if (syntax_next(first))
        return lower_list(l, node);
    bool is_docstring = syntax_is(first, "string") && !syntax_child(first, "interpolation");
    return is_docstring ? NULL : lower(l, first);
}

Node *python_assignment(Lowerer *l, const Syntax *node)
{
    const Syntax *annotation = syntax_field(node, "type");
    if (!annotation)
        return lower_assignment(l, node);
    Node *target = lower_field(l, node, "left");
    Node *value = lower_optional(l, syntax_field(node, "right"));
    const Type *type = python_type(l, annotation);
    if (target->kind == N_NAME) {
        name_definition(value, target->name, target->span);
        Node *declaration = python_declare(l, node->span, target, value);
        declaration->type = type;
        return declaration;
    }
    /* Only a constructor adds members: any other body may be put off, and its class must not change later. */
    if (type && l->function && (l->function->flags & FN_CONSTRUCTOR) && target->kind == N_FIELD &&
        target->kids[0]->kind == N_THIS)
        PUSH(l->arena, l->function->owner->members,
             (Member){.name = target->name, .type = type, .span = target->span});
    return value ? python_assign(l, node->span, target, value) : NULL;
}

/* The grammar also reads `type(a).b = c` as an alias. That is taken to set `a.b`. */
Node *python_type_alias(Lowerer *l, const Syntax *node)
{
    Node *target = lower_field(l, node, "left");
    if (target->kind != N_FIELD)
        return NULL;
    return python_assign(l, node->span, target, lower_field(l, node, "right"));
}

Node *python_chain(NodeList branches, Node *otherwise)
{
    for (uint32_t i = branches.count; i--;) {
        branches.items[i]->kids[2] = otherwise;
        if (otherwise)
            branches.items[i]->span.end = otherwise->span.end;
        otherwise = branches.items[i];
    }
    return otherwise;
}

static Node *lower_branch(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    return NODE(l->arena, N_IF, node->span, condition, lower_field(l, node, "consequence"), NULL);
}

Node *python_if(Lowerer *l, const Syntax *node)
{
    NodeList branches = {0};
    PUSH(&l->scratch, branches, lower_branch(l, node));
    EACH_CHILD(clause, node)
        if (syntax_is(clause, "elif_clause") && lower_deeper(l, clause->span))
            PUSH(&l->scratch, branches, lower_branch(l, clause));
    return python_chain(branches, lower_optional(l, syntax_child(node, "else_clause")));
}

/* A loop's `else` may or may not run. */
static Node *with_loop_else(Lowerer *l, const Syntax *node, Node *loop)
{
    const Syntax *clause = syntax_field(node, "alternative");
    if (!clause)
        return loop;
    Node *no_break = node_new(l->arena, N_OPAQUE, clause->span, 0, NULL);
    Node *otherwise = NODE(l->arena, N_IF, clause->span, no_break, lower(l, clause), NULL);
    return node_with_flags(NODE(l->arena, N_BLOCK, node->span, loop, otherwise), NF_FLAT);
}

Node *python_for(Lowerer *l, const Syntax *node)
{
    Node *collection = lower_field(l, node, "right");
    Node *target = lower_field(l, node, "left");
    return with_loop_else(l, node,
                          python_each(l, node->span, collection, target, lower_field(l, node, "body")));
}

Node *python_while(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    Node *loop = NODE(l->arena, N_LOOP, node->span, condition, lower_field(l, node, "body"), NULL);
    return with_loop_else(l, node, loop);
}

/* Splits `value as target`. The target is NULL when there is none. */
static Node *lower_aliased(Lowerer *l, const Syntax *node, Node **target)
{
    while (syntax_is(node, "parenthesized_expression"))
        node = syntax_first(node);
    *target = NULL;
    if (!syntax_is(node, "as_pattern"))
        return lower(l, node);
    const Syntax *alias = syntax_field(node, "alias");
    *target = syntax_first(alias) ? lower_first(l, alias) : lower_name(l, alias ? alias : node);
    return lower_first(l, node);
}

static Node *lower_except(Lowerer *l, const Syntax *clause)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower(l, syntax_child(clause, "block")));
    PUSH(&l->scratch, kids, lower_optional(l, syntax_field(clause, "alias")));
    EACH_CHILD(child, clause) {
        if (!syntax_in_field(child, "value"))
            continue;
        Node *target = NULL;
        Node *caught = lower_aliased(l, child, &target);
        if (target)
            kids.items[1] = target;
        if (caught->kind != N_LIST)
            PUSH(&l->scratch, kids, caught);
        else
            for (uint32_t i = 0; i < caught->count; i++)
                PUSH(&l->scratch, kids, caught->kids[i]);
    }
    return node_from_list(l, N_CATCH, clause->span, kids);
}

Node *python_try(Lowerer *l, const Syntax *node)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_field(l, node, "body"));
    PUSH(&l->scratch, kids, lower_optional(l, syntax_child(node, "else_clause")));
    PUSH(&l->scratch, kids, lower_optional(l, syntax_child(node, "finally_clause")));
    EACH_CHILD(clause, node)
        if (syntax_is(clause, "except_clause"))
            PUSH(&l->scratch, kids, lower_except(l, clause));
    return node_from_list(l, N_TRY, node->span, kids);
}

/* `with suppress(A, B)` is `except (A, B): pass`. NULL for any other manager. */
static Node *suppressing_handler(Lowerer *l, const Node *manager)
{
    if (manager->kind != N_CALL || manager->kids[0]->name != SYM("suppress"))
        return NULL;
    NodeList kids = {0};
    PUSH(&l->scratch, kids, python_block(l, (Span){manager->span.end, manager->span.end}, (NodeList){0}));
    PUSH(&l->scratch, kids, NULL);
    for (uint32_t i = 1; i < manager->count; i++)
        PUSH(&l->scratch, kids, manager->kids[i]);
    return node_from_list(l, N_CATCH, manager->span, kids);
}

/* A context manager is taken to give itself, as clients, pipelines and locks do. */
Node *python_with(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    Node *handler = NULL;
    EACH_CHILD(item, syntax_child(node, "with_clause")) {
        Node *target = NULL;
        Node *manager = lower_aliased(l, syntax_first(item), &target);
        Node *own = suppressing_handler(l, manager);
        if (own)
            handler = own;
        else
            PUSH(&l->scratch, statements, target ? python_assign(l, item->span, target, manager) : manager);
    }
    lower_into(l, &statements, syntax_field(node, "body"));
    Node *body = python_block(l, node->span, statements);
    return handler ? NODE(l->arena, N_TRY, node->span, body, NULL, NULL, handler) : body;
}

Node *python_outer(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    EACH_CHILD(name, node)
        PUSH(&l->scratch, statements, node_named(l->arena, N_OUTER, name->span, syntax_text(l, name)));
    return python_block(l, node->span, statements);
}

/* `del a[b]` calls `a.__delitem__(b)`, which a client may have. Deleting a name changes no value. */
Node *python_delete(Lowerer *l, const Syntax *node)
{
    Node *targets = lower_first(l, node);
    bool several = targets->kind == N_LIST;
    NodeList statements = {0};
    for (uint32_t i = 0; i < (several ? targets->count : 1); i++) {
        Node *target = several ? targets->kids[i] : targets;
        if (target->kind == N_INDEX) {
            Node *method = node_field(l->arena, target->span, target->kids[0], SYM("__delitem__"));
            PUSH(&l->scratch, statements, NODE(l->arena, N_CALL, target->span, method, target->kids[1]));
        }
    }
    return python_block(l, node->span, statements);
}

static Node *module_named(Lowerer *l, const Syntax *name)
{
    return node_named(l->arena, N_IMPORT, name->span, syntax_text(l, name));
}

/* `module` is NULL for a plain `import`, where `import a.b` binds `a`. */
static Node *lower_imported_names(Lowerer *l, const Syntax *node, const Syntax *module)
{
    NodeList statements = {0};
    EACH_CHILD(item, node) {
        const Syntax *alias = syntax_field(item, "alias");
        const Syntax *name = alias ? syntax_field(item, "name") : syntax_first(item);
        if (!name || !syntax_in_field(item, "name"))
            continue;
        Node *value = module_named(l, module ? module : name);
        if (module)
            value = node_field(l->arena, name->span, value, syntax_text(l, name));
        PUSH(&l->scratch, statements,
             python_declare(l, item->span, lower_name(l, alias ? alias : name), value));
    }
    return python_block(l, node->span, statements);
}

Node *python_import(Lowerer *l, const Syntax *node)
{
    return lower_imported_names(l, node, NULL);
}

Node *python_import_from(Lowerer *l, const Syntax *node)
{
    const Syntax *module = syntax_field(node, "module_name");
    if (module && syntax_child(node, "wildcard_import"))
        return NODE(l->arena, N_IMPORT_ALL, node->span, module_named(l, module));
    return lower_imported_names(l, node, module);
}

/* Lowers JavaScript's statements, and orders a block's declarations as the language hoists them. */
#include "base/map.h"
#include "frontend/js/js.h"

Node *js_declare(Lowerer *l, Span span, Node *target, Node *value)
{
    if (target->kind == N_NAME)
        name_definition(value, target->name, target->span);
    return NODE(l->arena, N_DECLARE, span, target, value);
}

Node *js_flat(Lowerer *l, Span span, NodeList statements)
{
    if (statements.count == 1)
        return statements.items[0];
    return node_with_flags(node_from_list(l, N_BLOCK, span, statements), NF_FLAT);
}

void js_append(Lowerer *l, NodeList *statements, Node *statement)
{
    if (statement->kind == N_BLOCK && statement->flags & NF_FLAT) {
        for (uint32_t i = 0; i < statement->count; i++)
            js_append(l, statements, statement->kids[i]);
    } else if (statement->kind != N_STRING && (statement->kind != N_OPAQUE || statement->count)) {
        PUSH(&l->scratch, *statements, statement);
    }
}

static Sym declared_name(const Node *statement)
{
    return statement->kind == N_DECLARE && statement->kids[0]->kind == N_NAME ? statement->kids[0]->name
                                                                              : NULL;
}

/* What an `export` declares, or else the statement itself. */
static const Syntax *declaration_of(const Syntax *statement)
{
    if (syntax_is(statement, "expression_statement"))
        return syntax_first(statement);
    const Syntax *declaration = syntax_field(statement, "declaration");
    return declaration ? declaration : statement;
}

static bool is_hoisted(const Syntax *declaration)
{
    return syntax_is(declaration, "function_declaration") ||
           syntax_is(declaration, "generator_function_declaration") ||
           syntax_is(declaration, "import_statement");
}

static bool is_type_or_namespace(const Syntax *declaration)
{
    return syntax_is(declaration, "interface_declaration") ||
           syntax_is(declaration, "type_alias_declaration") || syntax_is(declaration, "internal_module");
}

/* TypeScript lets a type or a namespace share its name with a value. The value keeps the name. */
static void drop_shadowed(Lowerer *l, NodeList *statements, const Map *yielding)
{
    Map values = {0};
    EACH(statement, *statements)
        if (declared_name(*statement) && !map_find(yielding, KEY_OF(*statement)))
            map_add(&l->scratch, &values, KEY_OF(declared_name(*statement)));
    uint32_t kept = 0;
    EACH(statement, *statements)
        if (!map_find(yielding, KEY_OF(*statement)) || !map_find(&values, KEY_OF(declared_name(*statement))))
            statements->items[kept++] = *statement;
    statements->count = kept;
}

static NodeList lower_statements(Lowerer *l, const Syntax *first)
{
    NodeList statements = {0};
    NodeList in_order = {0};
    Map yielding = {0};
    for (const Syntax *child = first; child; child = syntax_next(child)) {
        const Syntax *declaration = declaration_of(child);
        NodeList *list = is_hoisted(declaration) ? &statements : &in_order;
        uint32_t start = list->count;
        js_append(l, list, lower(l, child));
        if (start < list->count && declared_name(list->items[start]) && is_type_or_namespace(declaration))
            map_add(&l->scratch, &yielding, KEY_OF(list->items[start]));
    }
    EACH(statement, in_order)
        PUSH(&l->scratch, statements, *statement);
    if (yielding.count)
        drop_shadowed(l, &statements, &yielding);
    return statements;
}

Node *js_block(Lowerer *l, const Syntax *node)
{
    return node_from_list(l, N_BLOCK, node->span, lower_statements(l, syntax_first(node)));
}

static bool is_plain_assignment(const Node *node)
{
    return node && node->kind == N_ASSIGN && node->op == OP_NONE &&
           (node->kids[0]->kind == N_NAME || node->kids[0]->kind == N_FIELD);
}

/* The value at the end of `a = b = value`. */
static Node *chain_value(Node *chain)
{
    while (is_plain_assignment(chain))
        chain = chain->kids[1];
    return chain;
}

/* Gives each target of the chain the value, in a statement of its own. Compilers open a module with
 * `exports.a = void 0`, which says nothing of `a`. */
static void assign_each(Lowerer *l, NodeList *statements, const Node *chain, Node *value)
{
    for (; is_plain_assignment(chain); chain = chain->kids[1]) {
        Node *target = chain->kids[0];
        bool is_export = target->kind == N_FIELD && js_is_name(target->kids[0], SYM("exports"));
        bool is_itself = target == value || (target->kind == N_NAME && js_is_name(value, target->name));
        if (!is_itself && !(is_export && value->kind == N_NULL))
            PUSH(&l->scratch, *statements, js_assign(l, chain->span, target, value));
    }
}

Node *js_statement(Lowerer *l, const Syntax *node)
{
    Node *expression = lower_first(l, node);
    if (!is_plain_assignment(expression))
        return expression;
    NodeList statements = {0};
    Node *last = expression;
    while (is_plain_assignment(last->kids[1]))
        last = last->kids[1];
    Node *value = last->kids[1];
    if (value->kind != N_NAME && value->kind != N_NULL) {
        PUSH(&l->scratch, statements, last);
        value = last->kids[0];
    }
    assign_each(l, &statements, expression, value);
    return js_flat(l, node->span, statements);
}

static bool names_fields(const Node *pattern)
{
    for (uint32_t i = 0; i < pattern->count; i++) {
        const Node *pair = pattern->kids[i];
        if (pair->kind != N_PAIR || pair->kids[0]->kind != N_STRING || pair->kids[1]->kind != N_NAME)
            return false;
    }
    return true;
}

static void declare_variable(Lowerer *l, NodeList *statements, const Syntax *declarator, unsigned flags)
{
    Node *target = lower_field(l, declarator, "name");
    Node *value = lower_optional(l, syntax_field(declarator, "value"));
    if (value && value->kind == N_IMPORT && target->kind == N_RECORD && names_fields(target)) {
        for (uint32_t i = 0; i < target->count; i++) {
            const Node *pair = target->kids[i];
            Node *field = node_field(l->arena, pair->span, value, pair->kids[0]->name);
            PUSH(&l->scratch, *statements,
                 node_with_flags(js_declare(l, pair->span, pair->kids[1], field), flags));
        }
        return;
    }
    if (value && value->kind == N_CALL && syntax_is(syntax_field(declarator, "value"), "call_expression"))
        value->flags |= NF_NOT_AWAITED;
    Node *chain = target->kind == N_NAME ? value : NULL;
    Node *declaration = js_declare(l, declarator->span, target, chain ? chain_value(chain) : value);
    const Syntax *annotation = syntax_field(declarator, "type");
    declaration->type = annotation ? js_type(l, annotation) : js_documented_type(l, declarator, NULL);
    PUSH(&l->scratch, *statements, node_with_flags(declaration, flags));
    assign_each(l, statements, chain, target);
}

Node *js_variables(Lowerer *l, const Syntax *node)
{
    unsigned flags = syntax_is(node->first, "var") ? NF_HOISTED : 0;
    flags |= syntax_is(node->first, "const") ? NF_FIXED : 0;
    NodeList statements = {0};
    EACH_CHILD(declarator, node)
        declare_variable(l, &statements, declarator, flags);
    return js_flat(l, node->span, statements);
}

Node *js_if(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    Node *then = lower_field(l, node, "consequence");
    return NODE(l->arena, N_IF, node->span, condition, then,
                lower_optional(l, syntax_field(node, "alternative")));
}

Node *js_for(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    js_append(l, &statements, lower_field(l, node, "initializer"));
    const Syntax *test = syntax_field(node, "condition");
    Node *condition = syntax_is(test, "empty_statement") ? NULL : lower_optional(l, test);
    Node *step = lower_optional(l, syntax_field(node, "increment"));
    Node *body = lower_field(l, node, "body");
    PUSH(&l->scratch, statements, NODE(l->arena, N_LOOP, node->span, condition, body, step));
    return node_from_list(l, N_BLOCK, node->span, statements);
}

Node *js_for_each(Lowerer *l, const Syntax *node)
{
    Node *target = lower_field(l, node, "left");
    Node *collection = lower_field(l, node, "right");
    Node *body = lower_field(l, node, "body");
    if (syntax_is(syntax_field(node, "operator"), "in"))
        return NODE(l->arena, N_EACH, node->span, collection, target, NULL, body);
    return NODE(l->arena, N_EACH, node->span, collection, NULL, target, body);
}

Node *js_while(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    Node *loop = NODE(l->arena, N_LOOP, node->span, condition, lower_field(l, node, "body"), NULL);
    return node_with_flags(loop, syntax_is(node, "do_statement") ? NF_BODY_FIRST : 0);
}

Node *js_switch(Lowerer *l, const Syntax *node)
{
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_field(l, node, "value"));
    lower_into(l, &kids, syntax_field(node, "body"));
    return node_from_list(l, N_SWITCH, node->span, kids);
}

Node *js_case(Lowerer *l, const Syntax *node)
{
    const Syntax *value = syntax_field(node, "value");
    Node *match = lower_optional(l, value);
    NodeList statements = lower_statements(l, value ? syntax_next(value) : syntax_first(node));
    Node *body = node_with_flags(node_from_list(l, N_BLOCK, node->span, statements), NF_FLAT);
    return match ? NODE(l->arena, N_CASE, node->span, body, match) : NODE(l->arena, N_CASE, node->span, body);
}

Node *js_try(Lowerer *l, const Syntax *node)
{
    Node *body = lower_field(l, node, "body");
    Node *finally = lower_optional(l, syntax_field(node, "finalizer"));
    const Syntax *handler = syntax_field(node, "handler");
    if (!handler)
        return NODE(l->arena, N_TRY, node->span, body, NULL, finally);
    Node *target = lower_optional(l, syntax_field(handler, "parameter"));
    Node *arm = NODE(l->arena, N_CATCH, handler->span, lower_field(l, handler, "body"), target);
    return NODE(l->arena, N_TRY, node->span, body, NULL, finally, arm);
}

/* `break name` leaves the labelled statement, so the label goes after it. */
Node *js_labeled(Lowerer *l, const Syntax *node)
{
    Node *label = node_named(l->arena, N_LABEL, node->span, syntax_text(l, syntax_first(node)));
    return NODE(l->arena, N_BLOCK, node->span, lower_field(l, node, "body"), label);
}

Node *js_break(Lowerer *l, const Syntax *node)
{
    Sym label = syntax_text(l, syntax_field(node, "label"));
    return label ? node_named(l->arena, N_GOTO, node->span, label) : lower_break(l, node);
}

/* Go's functions, methods, variables and constants. */
#include "frontend/go/go.h"

bool go_is_local(const Lowerer *l, Sym name)
{
    const GoScope *scope = go_scope(l);
    return name == scope->receiver || (scope->locals && map_find(scope->locals, KEY_OF(name)));
}

void go_add_local(Lowerer *l, Sym name)
{
    if (name && go_scope(l)->locals)
        map_add(&l->scratch, go_scope(l)->locals, KEY_OF(name));
}

Node *go_declare(Lowerer *l, Span span, Node *target, Node *value)
{
    go_add_local(l, target->name);
    for (uint32_t i = 0; target->kind == N_LIST && i < target->count; i++)
        go_add_local(l, target->kids[i]->name);
    if (target->kind == N_NAME)
        name_definition(value, target->name, target->span);
    return NODE(l->arena, N_DECLARE, span, target, value);
}

Node *go_temporary(Lowerer *l, const char *purpose, Span span)
{
    return node_named(l->arena, N_NAME, span, sym_printf("%s@%u", purpose, span.start));
}

Node *go_values(Lowerer *l, const Syntax *list)
{
    if (!syntax_is(list, "expression_list"))
        return lower(l, list);
    return syntax_next(syntax_first(list)) ? lower_list(l, list) : lower_first(l, list);
}

/* Whether the value is one of the forms that can also say if it was there: `v, ok := m[k]`. */
static bool gives_presence(const Node *value)
{
    return value->kind == N_INDEX || value->kind == N_CAST;
}

static Node *bind(Lowerer *l, Span span, bool declares, Node *target, Node *value)
{
    if (target->kind == N_LIST && target->count == 2 && gives_presence(value)) {
        Node *held = go_temporary(l, "value", value->span);
        Node *both = NODE(l->arena, N_LIST, value->span, held, NODE(l->arena, N_OPAQUE, value->span, held));
        Node *hold = NODE(l->arena, N_DECLARE, span, held, value);
        return node_with_flags(NODE(l->arena, N_BLOCK, span, hold, bind(l, span, declares, target, both)),
                               NF_FLAT);
    }
    if (declares)
        return node_with_flags(go_declare(l, span, target, value), target->kind == N_LIST ? NF_REUSES : 0);
    if (target->kind == N_NAME && target->name == SYM("_"))
        return value;
    return NODE(l->arena, N_ASSIGN, span, target, value);
}

Node *go_binding(Lowerer *l, const Syntax *node)
{
    const Syntax *left = syntax_field(node, "left");
    Node *value = go_values(l, syntax_field(node, "right"));
    if (!left)
        return value;
    Node *target = go_values(l, left);
    const Syntax *token = syntax_field(node, "operator");
    if (!token || syntax_is(token, "="))
        return bind(l, node->span, syntax_child(node, ":="), target, value);
    Operator op = operator_spelled(token->type);
    if (op == OP_NONE)
        value = NODE(l->arena, N_OPAQUE, node->span, target, value);
    return node_operation(l->arena, N_ASSIGN, node->span, op, target, value);
}

/* Declares each name of `spec` apart, with the type and values of `model`. */
static void declare_each(Lowerer *l, NodeList *into, const Syntax *spec, const Syntax *model, unsigned flags)
{
    const Type *type = go_type(l, syntax_field(model, "type"));
    const Syntax *value = syntax_first(syntax_field(model, "value"));
    EACH_CHILD(name, spec) {
        if (!syntax_in_field(name, "name"))
            continue;
        Node *declaration = go_declare(l, spec->span, lower_name(l, name), lower_optional(l, value));
        declaration->type = type;
        PUSH(&l->scratch, *into, node_with_flags(declaration, flags));
        value = syntax_next(value);
    }
}

static Node *flat_block(Lowerer *l, Span span, NodeList statements)
{
    return node_with_flags(node_from_list(l, N_BLOCK, span, statements), NF_FLAT);
}

Node *go_var_spec(Lowerer *l, const Syntax *node)
{
    NodeList nodes = {0};
    const Syntax *value = syntax_first(syntax_field(node, "value"));
    if (!value || syntax_next(value) || !syntax_in_field(syntax_next(syntax_first(node)), "name")) {
        declare_each(l, &nodes, node, node, 0);
        return flat_block(l, node->span, nodes);
    }
    EACH_CHILD(name, node)
        if (syntax_in_field(name, "name"))
            PUSH(&l->scratch, nodes, lower_name(l, name));
    return bind(l, node->span, true, node_from_list(l, N_LIST, node->span, nodes), lower(l, value));
}

/* A constant with no value repeats the last one, with the next `iota`. */
Node *go_const_declaration(Lowerer *l, const Syntax *node)
{
    const GoScope *outer = l->scope;
    GoScope scope = *outer;
    scope.iota = 0;
    l->scope = &scope;
    NodeList declarations = {0};
    const Syntax *model = NULL;
    EACH_CHILD(spec, node) {
        if (syntax_field(spec, "value"))
            model = spec;
        declare_each(l, &declarations, spec, model, NF_FIXED);
        scope.iota++;
    }
    l->scope = outer;
    return flat_block(l, node->span, declarations);
}

static void add_parameters(Lowerer *l, Function *function, const Syntax *list)
{
    EACH_CHILD(declaration, list) {
        Parameter model = {.name = SYM("_"), .span = declaration->span};
        model.type = go_type(l, syntax_field(declaration, "type"));
        if (syntax_is(declaration, "variadic_parameter_declaration")) {
            model.flags = PF_REST;
            model.type = arena_copy(l->arena, &(Type){.kind = T_LIST, .element = model.type}, sizeof(Type));
        }
        if (!syntax_field(declaration, "name"))
            PUSH(l->arena, function->parameters, model);
        EACH_CHILD(name, declaration) {
            if (!syntax_in_field(name, "name"))
                continue;
            model.name = syntax_text(l, name);
            model.span = name->span;
            PUSH(l->arena, function->parameters, model);
        }
    }
}

/* The function's `result` is the type of its first result. */
static void add_results(Lowerer *l, Function *function, GoScope *scope, const Syntax *result)
{
    if (!syntax_is(result, "parameter_list")) {
        function->result = go_type(l, result);
        return;
    }
    Function results = {0};
    add_parameters(l, &results, result);
    if (results.parameters.count)
        function->result = results.parameters.items[0].type;
    if (syntax_field(syntax_first(result), "name"))
        EACH(named, results.parameters) {
            if (named->name == SYM("_"))
                named->name = go_temporary(l, "result", named->span)->name;
            PUSH(l->arena, scope->results, *named);
        }
}

Function *go_function(Lowerer *l, const Syntax *node)
{
    const GoScope *outer = l->scope;
    Function *function = function_new(l, node, syntax_field(node, "name"), syntax_is(node, "method_elem"));
    GoScope *scope = NEW(l->arena, GoScope);
    scope->receiver = outer->receiver;
    scope->locals = outer->locals;
    const Syntax *receiver = syntax_first(syntax_field(node, "receiver"));
    const Type *owner = go_type(l, syntax_field(receiver, "type"));
    if (owner) {
        function->owner_name = owner->name;
        scope->receiver = syntax_text(l, syntax_field(receiver, "name"));
    }
    add_parameters(l, function, syntax_field(node, "parameters"));
    add_results(l, function, scope, syntax_field(node, "result"));
    l->scope = scope;
    function_set_body(l, function, syntax_field(node, "body"));
    l->scope = outer;
    return function;
}

Node *go_function_literal(Lowerer *l, const Syntax *node)
{
    return node_function(l, go_function(l, node));
}

Node *go_function_declaration(Lowerer *l, const Syntax *node)
{
    Node *value = go_function_literal(l, node);
    const Function *function = value->function;
    return NODE(l->arena, N_DECLARE, node->span,
                node_named(l->arena, N_NAME, function->name_span, function->name), value);
}

Node *go_method_declaration(Lowerer *l, const Syntax *node)
{
    go_function(l, node);
    return NULL;
}

static bool is_binding_place(const Syntax *identifier)
{
    const Syntax *parent = identifier->parent;
    return syntax_in_field(identifier, "name") || syntax_is(parent, "inc_statement") ||
           syntax_is(parent, "dec_statement") ||
           (syntax_is(parent, "expression_list") &&
            (syntax_in_field(parent, "left") || syntax_in_field(parent, "alias")));
}

/* Whether the code assigns to the name, or declares it anew. */
static bool rebinds(const Lowerer *l, const Syntax *node, Sym name)
{
    if (node->span.end - node->span.start == sym_length(name) && syntax_is(node, "identifier"))
        return is_binding_place(node) && syntax_text(l, node) == name;
    EACH_CHILD(child, node)
        if (rebinds(l, child, name))
            return true;
    return false;
}

/* Declares what the signature names, apart from the parameters. */
static NodeList lower_prologue(Lowerer *l, const Syntax *body)
{
    GoScope *scope = go_scope(l);
    Span start = {body->span.start, body->span.start};
    NodeList statements = {0};
    EACH(parameter, l->function->parameters)
        go_add_local(l, parameter->name);
    if (!l->function->parent && scope->receiver && rebinds(l, body, scope->receiver)) {
        Node *variable = node_named(l->arena, N_NAME, start, scope->receiver);
        PUSH(&l->scratch, statements,
             go_declare(l, start, variable, node_new(l->arena, N_THIS, start, 0, NULL)));
        scope->receiver = NULL;
    }
    EACH(result, scope->results) {
        Node *declaration =
            go_declare(l, result->span, node_named(l->arena, N_NAME, result->span, result->name), NULL);
        declaration->type = result->type;
        PUSH(&l->scratch, statements, declaration);
    }
    return statements;
}

Node *go_body(Lowerer *l, const Syntax *node)
{
    const GoScope *signature = l->scope;
    GoScope scope = *signature;
    if (!l->function->parent)
        scope.locals = NEW(&l->scratch, Map);
    l->scope = &scope;
    NodeList statements = lower_prologue(l, node);
    Node *body = go_statements(l, node);
    EACH(variable, scope.deferred) {
        Span span = (*variable)->span;
        PUSH(&l->scratch, statements,
             NODE(l->arena, N_DECLARE, span, *variable, node_new(l->arena, N_NULL, span, 0, NULL)));
    }
    if (scope.deferred.count) {
        NodeList calls = {0};
        for (uint32_t i = scope.deferred.count; i--;) {
            Node *variable = scope.deferred.items[i];
            PUSH(&l->scratch, calls,
                 NODE(l->arena, N_IF, variable->span, variable,
                      NODE(l->arena, N_CALL, variable->span, variable), NULL));
        }
        PUSH(&l->scratch, statements,
             NODE(l->arena, N_TRY, node->span, node_with_flags(body, NF_FLAT), NULL,
                  flat_block(l, node->span, calls)));
    } else {
        for (uint32_t i = 0; i < body->count; i++)
            PUSH(&l->scratch, statements, body->kids[i]);
    }
    l->scope = signature;
    return node_from_list(l, N_BLOCK, node->span, statements);
}

/* A method may come before its type. */
static void attach_methods(Lowerer *l)
{
    Map classes = {0};
    EACH(class_, l->unit->classes)
        *map_slot(&l->scratch, &classes, KEY_OF((*class_)->name)) = *class_;
    EACH(each, l->unit->functions) {
        Function *method = *each;
        if (method->owner || !method->owner_name)
            continue;
        method->owner = map_find(&classes, KEY_OF(method->owner_name));
        if (method->owner)
            PUSH(l->arena, method->owner->methods, method);
    }
}

Node *go_top(Lowerer *l, const Syntax *node)
{
    l->scope = NEW(l->arena, GoScope);
    NodeList lowered = {0};
    lower_into(l, &lowered, node);
    NodeList statements = {0};
    EACH(statement, lowered)
        go_append(l, &statements, *statement);
    attach_methods(l);
    return node_from_list(l, N_BLOCK, node->span, statements);
}

/* Lowers functions and methods: their parameters, decorators and bodies. */
#include "frontend/js/js.h"

void js_decorate(Lowerer *l, Function *method, Node *decorator)
{
    Span span = decorator->span;
    Node *name = node_named(l->arena, N_STRING, span, method->name ? method->name : SYM(""));
    Node *adapted = NODE(l->arena, N_CALL, span, js_name(l, span, SYM("@method")), decorator, name);
    PUSH(l->arena, method->decorators, adapted);
}

void js_inject(Lowerer *l, const Type **type, const Node *decorator)
{
    if (!*type && decorator->kind == N_CALL && decorator->count == 2 &&
        decorator->kids[0]->name == SYM("Inject"))
        *type = js_type_named(l, decorator->kids[1]);
}

static bool is_parameter_property(const Syntax *node)
{
    return syntax_child(node, "accessibility_modifier") || syntax_child(node, "readonly") ||
           syntax_child(node, "override_modifier");
}

static void promote(Lowerer *l, Class *owner, JsScope *scope, const Parameter *parameter)
{
    Span span = parameter->span;
    PUSH(l->arena, owner->members, (Member){.name = parameter->name, .type = parameter->type, .span = span});
    Node *field = node_field(l->arena, span, node_new(l->arena, N_THIS, span, 0, NULL), parameter->name);
    PUSH(l->arena, scope->prologue, js_assign(l, span, field, js_name(l, span, parameter->name)));
}

/* TypeScript's grammar wraps each parameter, and JavaScript's has the bare pattern. */
static void add_parameter(Lowerer *l, const Syntax *definition, JsScope *scope, const Syntax *node)
{
    const Syntax *wrapped = syntax_field(node, "pattern");
    const Syntax *target = wrapped ? wrapped : node;
    const Syntax *initial = syntax_field(node, "value");
    if (syntax_is(target, "this"))
        return;
    if (syntax_is(node, "assignment_pattern")) {
        target = syntax_field(node, "left");
        initial = syntax_field(node, "right");
    }
    bool is_rest = syntax_is(target, "rest_pattern");
    Node *pattern = lower(l, is_rest ? syntax_first(target) : target);
    Parameter parameter = {.span = pattern->span, .flags = is_rest ? PF_REST : 0};
    if (pattern->kind == N_NAME)
        parameter.name = pattern->name;
    else
        parameter.pattern = pattern;
    parameter.initial = lower_optional(l, initial);
    parameter.type = js_type(l, syntax_field(node, "type"));
    if (!parameter.type && parameter.name)
        parameter.type = js_documented_type(l, definition, parameter.name);
    EACH_CHILD(child, node)
        if (syntax_is(child, "decorator"))
            js_inject(l, &parameter.type, lower_first(l, child));
    PUSH(l->arena, l->function->parameters, parameter);
    if (l->function->owner && parameter.name && is_parameter_property(node))
        promote(l, l->function->owner, scope, &parameter);
}

static void add_signature(Lowerer *l, const Syntax *node, JsScope *scope)
{
    const Syntax *lone = syntax_field(node, "parameter");
    if (lone)
        add_parameter(l, node, scope, lone);
    EACH_CHILD(parameter, syntax_field(node, "parameters"))
        add_parameter(l, node, scope, parameter);
    l->function->result = js_type(l, syntax_field(node, "return_type"));
}

/* `decorators` is the first of a run of them, or any other node. */
static void define(Lowerer *l, Function *function, const Syntax *node, const Syntax *decorators,
                   bool yield_awaits)
{
    Function *outer = l->function;
    const void *outer_scope = l->scope;
    JsScope *scope = NEW(l->arena, JsScope);
    scope->yield_awaits = yield_awaits;
    l->function = function;
    l->scope = scope;
    for (; decorators && syntax_is(decorators, "decorator"); decorators = syntax_next(decorators)) {
        function->span.start = MIN(function->span.start, decorators->span.start);
        js_decorate(l, function, lower_first(l, decorators));
    }
    add_signature(l, node, scope);
    l->function = outer;
    function_set_body(l, function, syntax_field(node, "body"));
    l->scope = outer_scope;
}

Node *js_body(Lowerer *l, const Syntax *node)
{
    Node *body = lower(l, node);
    if (!syntax_is(node, "statement_block"))
        return NODE(l->arena, N_BLOCK, node->span, NODE(l->arena, N_RETURN, node->span, body));
    const JsScope *scope = l->scope;
    if (!scope->prologue.count)
        return body;
    NodeList statements = {0};
    EACH(assignment, scope->prologue)
        js_append(l, &statements, *assignment);
    js_append(l, &statements, node_with_flags(body, NF_FLAT));
    return node_from_list(l, N_BLOCK, node->span, statements);
}

static Node *lower_function(Lowerer *l, const Syntax *node, bool yield_awaits)
{
    Function *function = function_new(l, node, syntax_field(node, "name"), false);
    define(l, function, node, NULL, yield_awaits);
    return node_function(l, function);
}

Node *js_function(Lowerer *l, const Syntax *node)
{
    return lower_function(l, node, false);
}

Node *js_awaited_generator(Lowerer *l, const Syntax *node)
{
    return lower_function(l, node, true);
}

Node *js_function_declaration(Lowerer *l, const Syntax *node)
{
    return js_declare(l, node->span, lower_field(l, node, "name"), js_function(l, node));
}

/* A setter is named `set NAME`, so that reading NAME never finds it. */
static Function *lower_method(Lowerer *l, const Syntax *node, const Syntax *name, const Syntax *decorators,
                              bool in_class)
{
    Function *function = function_new(l, node, name, in_class);
    if (syntax_is(name, "string"))
        function->name = js_property_name(l, name);
    if (syntax_child(node, "set"))
        function->name = sym_printf("set %s", function->name ? function->name : "");
    function->qualified = function->name;
    if (syntax_child(node, "get"))
        function->flags |= FN_GETTER;
    if (syntax_child(node, "static get"))
        function->flags |= FN_GETTER | FN_STATIC;
    if (in_class && function->name == SYM("constructor"))
        function->flags |= FN_CONSTRUCTOR;
    define(l, function, node, decorators, false);
    return function;
}

Function *js_method(Lowerer *l, const Syntax *node, const Syntax *name, const Syntax *decorators)
{
    return lower_method(l, node, name, decorators, true);
}

Node *js_object_method(Lowerer *l, const Syntax *node)
{
    const Syntax *name = syntax_field(node, "name");
    Node *key = js_key(l, name);
    Function *function = lower_method(l, node, name, NULL, false);
    if (key->kind == N_STRING)
        key->name = function->name;
    return NODE(l->arena, N_PAIR, node->span, key, node_function(l, function));
}

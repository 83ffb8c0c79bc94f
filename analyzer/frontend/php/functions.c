/* PHP's functions, methods, closures and property hooks. */
#include "frontend/php/php.h"

/* `private Redis $redis` in a constructor is also a member, and an assignment to it. */
static void promote(Lowerer *l, PhpScope *scope, const Parameter *parameter, Sym name)
{
    Span span = parameter->span;
    PUSH(l->arena, l->owner->members, (Member){.name = name, .type = parameter->type, .span = span});
    Node *field = node_field(l->arena, span, node_new(l->arena, N_THIS, span, 0, NULL), name);
    Node *value = node_named(l->arena, N_NAME, span, parameter->name);
    PUSH(l->arena, scope->promoted, node_operation(l->arena, N_ASSIGN, span, OP_NONE, field, value));
}

/* From a parameter's name to the Span of its type in the comment. */
static Map documented_parameters(Lowerer *l, Span comment)
{
    Map types = {0};
    PhpTag tag;
    while (php_next_tag(l, &comment, "@param", &tag))
        if (tag.variable)
            *map_slot(&l->scratch, &types, KEY_OF(tag.variable)) =
                arena_copy(&l->scratch, &tag.type, sizeof tag.type);
    return types;
}

static void add_parameter(Lowerer *l, Function *function, PhpScope *scope, const Syntax *node,
                          const Map *documented)
{
    const Syntax *variable = syntax_field(node, "name");
    bool by_reference = syntax_is(variable, "by_ref") || syntax_field(node, "reference_modifier");
    if (syntax_is(variable, "by_ref"))
        variable = syntax_first(variable);
    if (!variable)
        return;
    Sym name = syntax_text(l, variable);
    const Span *type = map_find(documented, KEY_OF(name));
    Parameter *parameter = function_add_parameter(l, function, name, node->span);
    parameter->flags = by_reference ? PF_REFERENCE : 0;
    parameter->initial = lower_optional(l, syntax_field(node, "default_value"));
    if (syntax_is(node, "variadic_parameter"))
        parameter->flags |= PF_REST;
    else
        parameter->type = php_type(l, syntax_field(node, "type"), type ? *type : (Span){0});
    if (syntax_is(node, "property_promotion_parameter") && function->owner)
        promote(l, scope, parameter, php_member_name(l, variable));
}

/* Gives the function its signature and body. `name` is what `__FUNCTION__` says there. */
static void define(Lowerer *l, Function *function, const Syntax *node, Sym name)
{
    const PhpScope *outer = php_scope(l);
    PhpScope *scope = php_enter(l);
    scope->function_name = name;
    scope->promoted = (NodeList){0};
    scope->is_closure = syntax_is(node, "anonymous_function");
    scope->captured = (SymList){0};
    EACH_CHILD(used, syntax_child(node, "anonymous_function_use_clause"))
        PUSH(l->arena, scope->captured,
             syntax_text(l, syntax_is(used, "by_ref") ? syntax_first(used) : used));
    Map documented = documented_parameters(l, node->comment);
    EACH_CHILD(parameter, syntax_field(node, "parameters"))
        add_parameter(l, function, scope, parameter, &documented);
    function->result =
        php_type(l, syntax_field(node, "return_type"), php_documented(l, node->comment, "@return", NULL));
    function_set_body(l, function, syntax_field(node, "body"));
    l->scope = outer;
}

Node *php_function_definition(Lowerer *l, const Syntax *node)
{
    Function *function = function_new(l, node, syntax_field(node, "name"), false);
    function->qualified = php_declared_name(l, function->name);
    define(l, function, node, function->qualified);
    Node *name = node_named(l->arena, N_NAME, function->name_span, function->qualified);
    return php_declare(l, node->span, name, node_function(l, function));
}

Node *php_closure(Lowerer *l, const Syntax *node)
{
    Function *function = function_new(l, node, NULL, false);
    define(l, function, node, SYM("{closure}"));
    return node_function(l, function);
}

static void define_method(Lowerer *l, Function *method, const Syntax *node, Sym name)
{
    method->name = method->qualified = name;
    if (l->owner->qualified && name)
        method->qualified = sym_printf("%s::%s", l->owner->qualified, name);
    define(l, method, node, name);
}

void php_add_method(Lowerer *l, const Syntax *node)
{
    const Syntax *name = syntax_field(node, "name");
    Function *method = function_new(l, node, name, true);
    if (syntax_child(node, "static_modifier"))
        method->flags |= FN_STATIC;
    if (php_is_word(l, name, "__construct"))
        method->flags |= FN_CONSTRUCTOR;
    if (php_is_word(l, name, "__call") || php_is_word(l, name, "__callStatic"))
        method->flags |= FN_FALLBACK;
    define_method(l, method, node, method->name);
}

void php_add_hooks(Lowerer *l, const Syntax *hooks, Sym property)
{
    EACH_CHILD(hook, hooks) {
        const Syntax *name = syntax_child(hook, "name");
        bool reads = php_is_word(l, name, "get");
        Function *method = function_new(l, hook, name, true);
        method->flags |= reads ? FN_GETTER : 0;
        define_method(l, method, hook, reads ? property : sym_printf("set %s", property));
    }
}

typedef struct {
    Map known;
    NodeList *declarations;
} Locals;

/* Declares each variable that is assigned under `node` and is not yet known. */
static void declare_assigned(Lowerer *l, Locals *locals, const Syntax *node, bool is_target)
{
    if (is_target && syntax_is(node, "variable_name")) {
        if (map_add(&l->scratch, &locals->known, KEY_OF(syntax_text(l, node))))
            PUSH(&l->scratch, *locals->declarations,
                 NODE(l->arena, N_DECLARE, node->span, lower(l, node), NULL));
        return;
    }
    if (syntax_is(node, "anonymous_function") || syntax_is(node, "declaration_list"))
        return;
    bool assigns = syntax_is(node, "assignment_expression");
    bool unpacks = is_target && syntax_is(node, "list_literal");
    EACH_CHILD(child, node)
        declare_assigned(l, locals, child, unpacks || (assigns && syntax_in_field(child, "left")));
}

/* In the IR a closure sees every enclosing variable, and in PHP only those that it lists. Declaring the
 * others keeps its own `$key = ...` from changing the `$key` outside. */
static void declare_locals(Lowerer *l, NodeList *statements, const Syntax *body)
{
    Locals locals = {.declarations = statements};
    EACH(name, php_scope(l)->captured)
        if (*name)
            map_add(&l->scratch, &locals.known, KEY_OF(*name));
    EACH(parameter, l->function->parameters)
        map_add(&l->scratch, &locals.known, KEY_OF(parameter->name));
    declare_assigned(l, &locals, body, false);
}

Node *php_body(Lowerer *l, const Syntax *node)
{
    NodeList statements = {0};
    EACH(assignment, php_scope(l)->promoted)
        PUSH(&l->scratch, statements, *assignment);
    if (php_scope(l)->is_closure)
        declare_locals(l, &statements, node);
    if (syntax_is(node, "compound_statement"))
        lower_into(l, &statements, node);
    else
        PUSH(&l->scratch, statements, NODE(l->arena, N_RETURN, node->span, lower(l, node)));
    return node_from_list(l, N_BLOCK, node->span, statements);
}

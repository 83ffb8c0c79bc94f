/* Lowers JavaScript's expressions, and the patterns that mirror them. */
#include "frontend/js/js.h"

static const Escapes escapes = {.letters = "bfnrtv", .unicode = true, .joins_lines = true};

Node *js_name(Lowerer *l, Span span, Sym name)
{
    return node_named(l->arena, N_NAME, span, name);
}

bool js_is_name(const Node *node, Sym name)
{
    return node && node->kind == N_NAME && node->name == name;
}

Node *js_pair_of(Lowerer *l, Span span, Sym name, Node *value)
{
    return NODE(l->arena, N_PAIR, span, node_named(l->arena, N_STRING, span, name), value);
}

Node *js_assign(Lowerer *l, Span span, Node *target, Node *value)
{
    return node_operation(l->arena, N_ASSIGN, span, OP_NONE, target, value);
}

static Node *call_global(Lowerer *l, Span span, Sym name, Node *argument)
{
    return NODE(l->arena, N_CALL, span, js_name(l, span, name), argument);
}

Node *js_string(Lowerer *l, const Syntax *node)
{
    Node *string = lower_text(l, (Span){node->span.start + 1, node->span.end - 1}, &escapes);
    string->span = node->span;
    return string;
}

Node *js_template(Lowerer *l, const Syntax *node)
{
    if (!syntax_child(node, "template_substitution"))
        return js_string(l, node);
    NodeList parts = {0};
    uint32_t start = node->span.start + 1;
    EACH_TOKEN(child, node) {
        bool is_substitution = syntax_is(child, "template_substitution");
        if (!is_substitution && child->next)
            continue;
        if (start < child->span.start)
            PUSH(&l->scratch, parts, lower_text(l, (Span){start, child->span.start}, &escapes));
        if (is_substitution)
            PUSH(&l->scratch, parts, lower_first(l, child));
        start = child->span.end;
    }
    return node_from_list(l, N_CONCAT, node->span, parts);
}

Node *js_regex(Lowerer *l, const Syntax *node)
{
    const Syntax *pattern = syntax_field(node, "pattern");
    return pattern ? call_global(l, node->span, SYM("RegExp"), lower_text(l, pattern->span, NULL)) : NULL;
}

/* `arguments` is the list of the parameters that the function names. */
static Node *lower_arguments(Lowerer *l, Span span)
{
    NodeList items = {0};
    EACH(parameter, l->function->parameters) {
        Node *item = parameter->name ? js_name(l, span, parameter->name) : lower(l, NULL);
        PUSH(&l->scratch, items, parameter->flags & PF_REST ? NODE(l->arena, N_SPREAD, span, item) : item);
    }
    return node_from_list(l, N_LIST, span, items);
}

Node *js_identifier(Lowerer *l, const Syntax *node)
{
    Node *name = lower_name(l, node);
    if (name->name == SYM("undefined"))
        return lower_null(l, node);
    bool has_parameters = l->function && l->function->parameters.count;
    return name->name == SYM("arguments") && has_parameters ? lower_arguments(l, node->span) : name;
}

Node *js_member(Lowerer *l, const Syntax *node)
{
    Node *base = lower_first(l, node);
    Sym name = syntax_text(l, syntax_last(node));
    if (name == SYM("exports") && js_is_name(base, SYM("module")))
        return js_exports(l, node->span);
    return node_field(l->arena, node->span, base, name);
}

Node *js_subscript(Lowerer *l, const Syntax *node)
{
    Node *base = lower_field(l, node, "object");
    Node *index = lower_field(l, node, "index");
    if (index->kind == N_STRING && js_is_name(base, SYM("exports")))
        return node_field(l->arena, node->span, base, index->name);
    return NODE(l->arena, N_INDEX, node->span, base, index);
}

Node *js_call(Lowerer *l, const Syntax *node)
{
    Node *compiled = js_compiled_call(l, node);
    if (compiled)
        return compiled;
    NodeList kids = {0};
    PUSH(&l->scratch, kids, lower_first(l, node));
    const Syntax *arguments = syntax_field(node, "arguments");
    if (syntax_is(arguments, "template_string"))
        PUSH(&l->scratch, kids, lower(l, arguments));
    else
        lower_into(l, &kids, arguments);
    /* The grammar reads `await (0, f)(x)` as a call of a function named `await`. */
    if (kids.count > 1 && kids.items[0]->kind == N_NAME && kids.items[0]->name == SYM("await"))
        return kids.items[kids.count - 1];
    Node *call = node_from_list(l, N_CALL, node->span, kids);
    return node_with_flags(call, syntax_is(node, "new_expression") ? NF_NEW : 0);
}

static Node *without_casts(Node *node)
{
    while (node->kind == N_CAST)
        node = node->kids[0];
    return node;
}

Node *js_unary(Lowerer *l, const Syntax *node)
{
    const Syntax *token = node->first;
    if (syntax_is(token, "typeof"))
        return call_global(l, node->span, SYM("typeof"), lower_last(l, node));
    if (syntax_is(token, "+"))
        return call_global(l, node->span, SYM("Number"), lower_last(l, node));
    if (!syntax_is(token, "void") && !syntax_is(token, "delete"))
        return lower_unary(l, node);
    Node *operand = without_casts(lower_last(l, node));
    Node *null = lower_null(l, node);
    if (syntax_is(token, "delete") && (operand->kind == N_FIELD || operand->kind == N_INDEX))
        return js_assign(l, node->span, operand, null);
    return operand->kind == N_NUMBER ? null : NODE(l->arena, N_BLOCK, node->span, operand, null);
}

Node *js_update(Lowerer *l, const Syntax *node)
{
    Operator op = syntax_child(node, "++") ? OP_ADD : OP_SUBTRACT;
    Node *target = without_casts(lower_first(l, node));
    return node_operation(l->arena, N_ASSIGN, node->span, op, target, node_number(l->arena, node->span, 1));
}

Node *js_assignment(Lowerer *l, const Syntax *node)
{
    Node *assignment = lower_assignment(l, node);
    assignment->kids[0] = without_casts(assignment->kids[0]);
    if (syntax_child(node, "using"))
        return js_declare(l, node->span, assignment->kids[0], assignment->kids[1]);
    return assignment;
}

Node *js_choice(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    Node *then = lower_field(l, node, "consequence");
    return NODE(l->arena, N_CHOICE, node->span, condition, then, lower_field(l, node, "alternative"));
}

/* Compilers call an imported function as `(0, module.f)(...)`. */
Node *js_sequence(Lowerer *l, const Syntax *node)
{
    Node *sequence = lower_flat_block(l, node);
    return sequence->count == 2 && sequence->kids[0]->kind == N_NUMBER ? sequence->kids[1] : sequence;
}

Node *js_yield(Lowerer *l, const Syntax *node)
{
    const JsScope *scope = l->scope;
    if (scope && scope->yield_awaits)
        return lower_first(l, node);
    Node *value = lower_optional(l, syntax_first(node));
    if (!value || !syntax_child(node, "*"))
        return NODE(l->arena, N_YIELD, node->span, value, NULL);
    Node *item = js_name(l, node->span, SYM("yield"));
    Node *body = NODE(l->arena, N_YIELD, node->span, item, NULL);
    return NODE(l->arena, N_EACH, node->span, value, NULL, item, body);
}

Node *js_cast(Lowerer *l, const Syntax *node)
{
    const Syntax *first = syntax_first(node);
    bool type_first = syntax_is(first, "type_arguments");
    Node *value = lower(l, type_first ? syntax_next(first) : first);
    const Type *type = js_type(l, type_first ? syntax_first(first) : syntax_next(first));
    if (!type)
        return value;
    Node *cast = NODE(l->arena, N_CAST, node->span, value);
    cast->type = type;
    return cast;
}

/* A hole keeps its position, as an empty list: a target that binds nothing. */
Node *js_array(Lowerer *l, const Syntax *node)
{
    NodeList items = {0};
    bool expects_item = true;
    EACH_TOKEN(child, node) {
        if (child->named)
            PUSH(&l->scratch, items, lower(l, child));
        else if (expects_item && syntax_is(child, ","))
            PUSH(&l->scratch, items, node_new(l->arena, N_LIST, child->span, 0, NULL));
        expects_item = !child->named;
    }
    return node_from_list(l, N_LIST, node->span, items);
}

Sym js_property_name(Lowerer *l, const Syntax *node)
{
    if (syntax_is(node, "computed_property_name"))
        return NULL;
    return syntax_is(node, "string") ? js_string(l, node)->name : syntax_text(l, node);
}

Node *js_key(Lowerer *l, const Syntax *node)
{
    Sym name = js_property_name(l, node);
    return name ? node_named(l->arena, N_STRING, node->span, name) : lower(l, node);
}

Node *js_pair(Lowerer *l, const Syntax *node)
{
    Node *key = js_key(l, syntax_field(node, "key"));
    Node *value = lower_field(l, node, "value");
    if (key->kind == N_STRING)
        name_definition(value, key->name, key->span);
    return NODE(l->arena, N_PAIR, node->span, key, value);
}

/* `{a}` and, in a pattern, `{a = 1}`. */
Node *js_shorthand(Lowerer *l, const Syntax *node)
{
    const Syntax *left = syntax_field(node, "left");
    Node *name = lower_name(l, left ? left : node);
    Node *value = left ? js_assign(l, node->span, name, lower_field(l, node, "right")) : name;
    return js_pair_of(l, node->span, name->name, value);
}

/* PHP's expressions, other than names, strings and functions. */
#include "frontend/php/php.h"

static Node *binary(Lowerer *l, Span span, Operator op, Node *left, Node *right)
{
    return node_operation(l->arena, N_BINARY, span, op, left, right);
}

static bool has_key(const Syntax *element)
{
    return syntax_child(element, "=>") != NULL;
}

Node *php_array(Lowerer *l, const Syntax *node)
{
    bool keyed = false;
    EACH_CHILD(element, node)
        keyed |= has_key(element);
    NodeList items = {0};
    EACH_CHILD(element, node) {
        Node *key = has_key(element) ? lower_first(l, element) : NULL;
        Node *value = lower_last(l, element);
        bool paired = keyed && value->kind != N_SPREAD;
        PUSH(&l->scratch, items, paired ? NODE(l->arena, N_PAIR, element->span, key, value) : value);
    }
    return node_from_list(l, keyed ? N_RECORD : N_LIST, node->span, items);
}

/* With keys or skipped places, as in `[, $second]`, each target is paired with where it comes from. */
Node *php_destructuring(Lowerer *l, const Syntax *node)
{
    NodeList targets = {0};
    NodeList pairs = {0};
    uint32_t position = 0;
    bool in_order = true;
    Node *key = NULL;
    EACH_TOKEN(child, node) {
        position += syntax_is(child, ",");
        if (syntax_is(child->next, "=>")) {
            key = lower(l, child);
        } else if (child->named) {
            in_order &= !key && position == targets.count;
            Node *target = lower(l, child);
            Node *source = key ? key : node_number(l->arena, child->span, position);
            PUSH(&l->scratch, targets, target);
            PUSH(&l->scratch, pairs, NODE(l->arena, N_PAIR, child->span, source, target));
            key = NULL;
        }
    }
    return node_from_list(l, in_order ? N_LIST : N_RECORD, node->span, in_order ? targets : pairs);
}

Node *php_subscript(Lowerer *l, const Syntax *node)
{
    Node *base = lower_first(l, node);
    return NODE(l->arena, N_INDEX, node->span, base, lower_optional(l, syntax_next(syntax_first(node))));
}

/* What `node` selects from `base`: a field, or an index when the name is computed. */
static Node *selection(Lowerer *l, const Syntax *node, Node *base, const Syntax *name)
{
    bool braced = name && syntax_is(name->next, "}");
    Span span = {node->span.start, name ? name->span.end + braced : node->span.end};
    if (syntax_is(name, "name") && !braced)
        return node_field(l->arena, span, base, syntax_text(l, name));
    return NODE(l->arena, N_INDEX, span, base, lower(l, name));
}

Node *php_member(Lowerer *l, const Syntax *node)
{
    const Syntax *scope = syntax_field(node, "scope");
    Node *base = scope ? php_class_reference(l, scope) : lower_field(l, node, "object");
    return selection(l, node, base, syntax_field(node, "name"));
}

Node *php_static_property(Lowerer *l, const Syntax *node)
{
    Node *base = php_class_reference(l, syntax_field(node, "scope"));
    const Syntax *name = syntax_field(node, "name");
    if (syntax_is(name, "variable_name"))
        return node_field(l->arena, node->span, base, php_member_name(l, name));
    return NODE(l->arena, N_INDEX, node->span, base, lower_first(l, name));
}

Node *php_class_constant(Lowerer *l, const Syntax *node)
{
    const Syntax *scope = syntax_first(node);
    const Syntax *name = syntax_next(scope);
    Node *base = php_class_reference(l, scope);
    if (syntax_child(node, "{"))
        return NODE(l->arena, N_INDEX, node->span, base, lower_opaque(l, name));
    if (!php_is_word(l, name, "class"))
        return selection(l, node, base, name);
    if (base->kind == N_NAME && *base->name != '$')
        return base;
    return NODE(l->arena, N_CALL, node->span, node_named(l->arena, N_NAME, name->span, SYM("get_class")),
                base);
}

Node *php_argument(Lowerer *l, const Syntax *node)
{
    Node *value = lower_last(l, node);
    const Syntax *name = syntax_field(node, "name");
    if (!name)
        return value;
    Node *named = NODE(l->arena, N_NAMED, node->span, value);
    named->name = syntax_text(l, name);
    return named;
}

/* `f(...)` is the function itself. */
static Node *call(Lowerer *l, Span span, Node *callee, const Syntax *arguments)
{
    if (syntax_child(arguments, "variadic_placeholder"))
        return callee;
    NodeList kids = {0};
    PUSH(&l->scratch, kids, callee);
    lower_into(l, &kids, arguments);
    return node_from_list(l, N_CALL, span, kids);
}

static Node *is_set(Lowerer *l, const Syntax *node)
{
    Node *all = NULL;
    EACH_CHILD(argument, syntax_field(node, "arguments")) {
        if (all && !lower_deeper(l, argument->span))
            break;
        Node *test = binary(l, node->span, OP_NOT_EQUAL, lower(l, argument), lower_null(l, argument));
        all = all ? binary(l, node->span, OP_AND, all, test) : test;
    }
    return all;
}

Node *php_function_call(Lowerer *l, const Syntax *node)
{
    const Syntax *function = syntax_field(node, "function");
    const Syntax *arguments = syntax_field(node, "arguments");
    if (php_is_word(l, function, "isset"))
        return is_set(l, node);
    if (php_is_word(l, function, "empty"))
        return node_operation(l->arena, N_UNARY, node->span, OP_NOT, lower_first(l, arguments), NULL);
    if (php_is_word(l, function, "die") || php_is_word(l, function, "exit"))
        return NODE(l->arena, N_THROW, node->span, lower_optional(l, syntax_first(arguments)));
    Node *lowered = call(l, node->span, php_callee(l, function), arguments);
    bool defines = php_is_word(l, function, "define") || php_is_word(l, function, "\\define");
    if (!defines || lowered->count < 3 || lowered->kids[1]->kind != N_STRING)
        return lowered;
    const Node *name = lowered->kids[1];
    return php_declare(l, node->span, node_named(l->arena, N_NAME, name->span, name->name), lowered->kids[2]);
}

Node *php_method_call(Lowerer *l, const Syntax *node)
{
    return call(l, node->span, php_member(l, node), syntax_field(node, "arguments"));
}

Node *php_new(Lowerer *l, const Syntax *node)
{
    const Syntax *class_ = syntax_first(node);
    bool anonymous = syntax_is(class_, "anonymous_class");
    Node *callee = anonymous ? php_anonymous_class(l, class_) : php_class_reference(l, class_);
    Node *made = call(l, node->span, callee, syntax_child(anonymous ? class_ : node, "arguments"));
    return node_with_flags(made, NF_NEW);
}

static bool has_operator(const Syntax *node, const char *spelling)
{
    return syntax_is(node, "binary_expression") && syntax_is(syntax_field(node, "operator"), spelling);
}

/* `a . b . c` is one node. The syntax nests to the left, so go down to `a` and climb back. */
static Node *concatenation(Lowerer *l, const Syntax *node)
{
    const Syntax *inner = node;
    while (has_operator(syntax_field(inner, "left"), "."))
        inner = syntax_field(inner, "left");
    NodeList parts = {0};
    PUSH(&l->scratch, parts, lower_field(l, inner, "left"));
    for (; inner != node->parent; inner = inner->parent)
        PUSH(&l->scratch, parts, lower_field(l, inner, "right"));
    return node_from_list(l, N_CONCAT, node->span, parts);
}

Node *php_binary(Lowerer *l, const Syntax *node)
{
    if (has_operator(node, "."))
        return concatenation(l, node);
    bool pipes = has_operator(node, "|>");
    if (!pipes && !has_operator(node, "instanceof"))
        return lower_binary(l, node);
    Node *value = lower_field(l, node, "left");
    if (pipes)
        return NODE(l->arena, N_CALL, node->span, lower_field(l, node, "right"), value);
    return binary(l, node->span, OP_INSTANCE_OF, value, php_class_reference(l, syntax_field(node, "right")));
}

Node *php_conditional(Lowerer *l, const Syntax *node)
{
    Node *condition = lower_field(l, node, "condition");
    Node *then = lower_optional(l, syntax_field(node, "body"));
    Node *otherwise = lower_field(l, node, "alternative");
    return then ? NODE(l->arena, N_CHOICE, node->span, condition, then, otherwise)
                : binary(l, node->span, OP_OR, condition, otherwise);
}

static Node *arm_condition(Lowerer *l, Node *subject, const Syntax *values)
{
    if (syntax_next(syntax_first(values)) && subject->kind != N_BOOL)
        return binary(l, values->span, OP_IN, subject, lower_list(l, values));
    Node *any = NULL;
    EACH_CHILD(value, values) {
        if (any && !lower_deeper(l, value->span))
            break;
        Node *test = lower(l, value);
        if (subject->kind != N_BOOL || !subject->number)
            test = binary(l, value->span, OP_EQUAL, subject, test);
        any = any ? binary(l, values->span, OP_OR, any, test) : test;
    }
    return any ? any : lower(l, NULL);
}

/* A chain of choices. It ends in the default arm, wherever that is written, or else in a throw. */
static Node *match_arms(Lowerer *l, Node *subject, const Syntax *node)
{
    Node *chain = NULL;
    Node **rest = &chain;
    Node *otherwise = NODE(l->arena, N_THROW, node->span, NULL);
    EACH_CHILD(arm, syntax_field(node, "body")) {
        const Syntax *values = syntax_field(arm, "conditional_expressions");
        if (!values) {
            otherwise = lower_field(l, arm, "return_expression");
        } else if (lower_deeper(l, arm->span)) {
            Node *condition = arm_condition(l, subject, values);
            *rest = NODE(l->arena, N_CHOICE, arm->span, condition, lower_field(l, arm, "return_expression"),
                         NULL);
            rest = &(*rest)->kids[2];
        }
    }
    *rest = otherwise;
    return chain;
}

/* Every arm tests the subject, so one that takes work is put in a variable first. */
Node *php_match(Lowerer *l, const Syntax *node)
{
    Node *subject = lower_field(l, node, "condition");
    if (subject->kind == N_NAME || subject->kind == N_THIS || subject->kind == N_BOOL)
        return match_arms(l, subject, node);
    Node *variable = node_named(l->arena, N_NAME, subject->span, SYM("$<match>"));
    Node *declaration = NODE(l->arena, N_DECLARE, subject->span, variable, subject);
    return NODE(l->arena, N_BLOCK, node->span, declaration, match_arms(l, variable, node));
}

Node *php_update(Lowerer *l, const Syntax *node)
{
    return node_operation(l->arena, N_ASSIGN, node->span, syntax_child(node, "++") ? OP_ADD : OP_SUBTRACT,
                          lower_field(l, node, "argument"), node_number(l->arena, node->span, 1));
}

/* `(array)` and `(object)` keep what the value holds. */
Node *php_cast(Lowerer *l, const Syntax *node)
{
    Node *value = lower_field(l, node, "value");
    const Type *type = php_type(l, syntax_field(node, "type"), (Span){0});
    if (!type || type->kind == T_LIST || type->kind == T_RECORD)
        return value;
    Node *cast = NODE(l->arena, N_CAST, node->span, value);
    cast->type = type;
    return cast;
}

Node *php_yield(Lowerer *l, const Syntax *node)
{
    const Syntax *element = syntax_first(node);
    if (!syntax_is(element, "array_element_initializer"))
        return NODE(l->arena, N_YIELD, node->span, element ? lower_spread(l, node) : NULL, NULL);
    Node *key = has_key(element) ? lower_first(l, element) : NULL;
    return NODE(l->arena, N_YIELD, node->span, lower_last(l, element), key);
}

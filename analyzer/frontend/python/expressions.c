/* Python's expressions, strings included. */
#include <string.h>

#include "frontend/python/python.h"

Node *python_name(Lowerer *l, const Syntax *node)
{
    const PythonScope *scope = l->scope;
    Sym name = syntax_text(l, node);
    if (name == scope->receiver)
        return lower_this(l, node);
    if (scope->class_names && map_find(scope->class_names, KEY_OF(name)))
        return node_field(l->arena, node->span, scope->class_path, name);
    return node_named(l->arena, N_NAME, node->span, name);
}

/* The grammar can read `*a.b` as `(*a).b`. This moves the star back outside. */
static Node *hoist_spread(Node *node)
{
    Node *spread = node->kids[0];
    if (spread->kind != N_SPREAD)
        return node;
    node->kids[0] = spread->kids[0];
    spread->kids[0] = node;
    spread->span = node->span;
    node->span.start = node->kids[0]->span.start;
    return spread;
}

Node *python_binary(Lowerer *l, const Syntax *node)
{
    return hoist_spread(lower_binary(l, node));
}

Node *python_attribute(Lowerer *l, const Syntax *node)
{
    Sym name = syntax_text(l, syntax_field(node, "attribute"));
    return name ? hoist_spread(node_field(l->arena, node->span, lower_field(l, node, "object"), name)) : NULL;
}

static Node *lower_slice(Lowerer *l, Span span, Node *base, const Syntax *slice)
{
    Node *bounds[3] = {0};
    size_t position = 0;
    EACH_TOKEN(token, slice) {
        if (token->named)
            bounds[position] = lower(l, token);
        else if (position + 1 < COUNT_OF(bounds))
            position++;
    }
    Node *sliced = hoist_spread(NODE(l->arena, N_SLICE, span, base, bounds[0], bounds[1]));
    return bounds[2] ? NODE(l->arena, N_OPAQUE, span, sliced, bounds[2]) : sliced;
}

Node *python_subscript(Lowerer *l, const Syntax *node)
{
    Node *base = lower_field(l, node, "value");
    const Syntax *first = syntax_field(node, "subscript");
    if (syntax_is(first, "slice") && !syntax_next(first))
        return lower_slice(l, node->span, base, first);
    NodeList indexes = {0};
    for (const Syntax *index = first; index; index = syntax_next(index))
        PUSH(&l->scratch, indexes, lower(l, index));
    Node *index = indexes.count == 1 ? indexes.items[0] : node_from_list(l, N_LIST, node->span, indexes);
    return hoist_spread(NODE(l->arena, N_INDEX, node->span, base, index));
}

Node *python_call(Lowerer *l, const Syntax *node)
{
    Node *callee = lower_field(l, node, "function");
    if (callee->kind == N_NAME && callee->name == SYM("super"))
        return lower_super(l, node);
    NodeList kids = {0};
    PUSH(&l->scratch, kids, callee);
    const Syntax *arguments = syntax_field(node, "arguments");
    if (syntax_is(arguments, "generator_expression"))
        PUSH(&l->scratch, kids, lower(l, arguments));
    else
        lower_into(l, &kids, arguments);
    return hoist_spread(node_from_list(l, N_CALL, node->span, kids));
}

Node *python_keyword_argument(Lowerer *l, const Syntax *node)
{
    Node *argument = NODE(l->arena, N_NAMED, node->span, lower_field(l, node, "value"));
    argument->name = syntax_text(l, syntax_first(node));
    return argument;
}

Node *python_named_spread(Lowerer *l, const Syntax *node)
{
    return node_with_flags(lower_spread(l, node), NF_NAMED);
}

Node *python_tuple_pattern(Lowerer *l, const Syntax *node)
{
    return syntax_first(node) && !syntax_child(node, ",") ? lower_first(l, node) : lower_list(l, node);
}

Node *python_set(Lowerer *l, const Syntax *node)
{
    return node_with_flags(lower_list(l, node), NF_UNORDERED);
}

Node *python_pair(Lowerer *l, const Syntax *node)
{
    Node *key = lower_field(l, node, "key");
    return NODE(l->arena, N_PAIR, node->span, key, lower_field(l, node, "value"));
}

Node *python_each(Lowerer *l, Span span, Node *collection, Node *target, Node *body)
{
    return node_with_flags(NODE(l->arena, N_EACH, span, collection, NULL, target, body), NF_KEYS);
}

/* The comprehension's clauses from this one on, around what it yields. */
static Node *lower_clauses(Lowerer *l, const Syntax *clause, const Syntax *body)
{
    if (!clause || !lower_deeper(l, clause->span)) {
        bool is_pair = syntax_is(body, "pair");
        Node *key = is_pair ? lower_field(l, body, "key") : NULL;
        return NODE(l->arena, N_YIELD, body->span, is_pair ? lower_field(l, body, "value") : lower(l, body),
                    key);
    }
    Node *rest = lower_clauses(l, syntax_next(clause), body);
    if (syntax_is(clause, "if_clause"))
        return NODE(l->arena, N_IF, clause->span, lower_first(l, clause), rest, NULL);
    Node *collection = lower_field(l, clause, "right");
    return python_each(l, clause->span, collection, lower_field(l, clause, "left"), rest);
}

Node *python_comprehension(Lowerer *l, const Syntax *node)
{
    const Syntax *body = syntax_field(node, "body");
    if (!body)
        return NULL;
    Node *collected = NODE(l->arena, N_COLLECT, node->span, lower_clauses(l, syntax_next(body), body));
    return node_with_flags(collected, syntax_is(node, "set_comprehension") ? NF_UNORDERED : 0);
}

static Node *compare(Lowerer *l, const Syntax *token, Node *left, Node *right)
{
    Span span = {left->span.start, right->span.end};
    bool negated = syntax_is(token, "not in");
    Operator op = negated ? OP_IN : operator_spelled(token->type);
    Node *test = node_operation(l->arena, N_BINARY, span, op, left, right);
    return negated ? node_operation(l->arena, N_UNARY, span, OP_NOT, test, NULL) : test;
}

/* `a < b < c` is `a < b and b < c`. A second `b` that is more than a name is left unknown, to run it once. */
Node *python_comparison(Lowerer *l, const Syntax *node)
{
    Node *left = lower_first(l, node);
    Node *all = NULL;
    EACH_TOKEN(token, node) {
        if (!syntax_in_field(token, "operators") || !lower_deeper(l, token->span))
            continue;
        Node *right = lower(l, syntax_next(token));
        Node *test = compare(l, token, left, right);
        all = all ? node_operation(l->arena, N_BINARY, node->span, OP_AND, all, test) : test;
        left = right->count ? node_new(l->arena, N_OPAQUE, right->span, 0, NULL) : right;
    }
    return all;
}

Node *python_conditional(Lowerer *l, const Syntax *node)
{
    const Syntax *condition = syntax_next(syntax_first(node));
    Node *then = lower_first(l, node);
    Node *test = lower(l, condition);
    return NODE(l->arena, N_CHOICE, node->span, test, then, lower(l, syntax_next(condition)));
}

Node *python_assign(Lowerer *l, Span span, Node *target, Node *value)
{
    return node_operation(l->arena, N_ASSIGN, span, OP_NONE, target, value);
}

Node *python_walrus(Lowerer *l, const Syntax *node)
{
    return python_assign(l, node->span, lower_field(l, node, "name"), lower_field(l, node, "value"));
}

Node *python_yield(Lowerer *l, const Syntax *node)
{
    Node *value = lower_optional(l, syntax_first(node));
    if (!value || !syntax_child(node, "from"))
        return NODE(l->arena, N_YIELD, node->span, value, NULL);
    Node *item = node_named(l->arena, N_NAME, node->span, SYM("yielded item"));
    return python_each(l, node->span, value, item, NODE(l->arena, N_YIELD, node->span, item, NULL));
}

/* The parts of a string, or of several side by side. `text` is the literal run that is still open. */
typedef struct {
    NodeList parts;
    Buffer text;
    Span span;
} StringParts;

static void end_text(Lowerer *l, StringParts *string)
{
    if (string->text.length) {
        Sym text = sym_n(string->text.data, string->text.length);
        PUSH(&l->scratch, string->parts, node_named(l->arena, N_STRING, string->span, text));
    }
    string->text.length = 0;
}

static void add_content(Lowerer *l, StringParts *string, const Syntax *content, const Escapes *escapes)
{
    uint32_t start = content->span.start;
    EACH_CHILD(escape, content) {
        if (syntax_is(escape, "escape_interpolation")) {
            append_unescaped(&string->text, l->source, (Span){start, escape->span.end - 1}, escapes);
            start = escape->span.end;
        }
    }
    append_unescaped(&string->text, l->source, (Span){start, content->span.end}, escapes);
}

static void add_interpolation(Lowerer *l, StringParts *string, const Syntax *node)
{
    const Syntax *equals = syntax_child(node, "=");
    const Syntax *conversion = syntax_field(node, "type_conversion");
    const Syntax *format = syntax_field(node, "format_specifier");
    if (equals && equals->next)
        append_unescaped(&string->text, l->source, (Span){node->span.start + 1, equals->next->span.start},
                         NULL);
    end_text(l, string);
    Node *value = lower_field(l, node, "expression");
    if (conversion ? syntax_text(l, conversion) != SYM("!s") : equals && !format)
        value =
            NODE(l->arena, N_CALL, node->span, node_named(l->arena, N_NAME, node->span, SYM("repr")), value);
    if (format && format->span.end > format->span.start) {
        value = NODE(l->arena, N_FORMAT, node->span, value);
        value->name =
            sym_n(l->source.data + format->span.start + 1, format->span.end - format->span.start - 1);
    }
    PUSH(&l->scratch, string->parts, value);
}

static void add_string(Lowerer *l, StringParts *string, const Syntax *node)
{
    const char *prefix = l->source.data + node->span.start;
    size_t length = strspn(prefix, "rRbBfFuUtT");
    bool raw = strcspn(prefix, "rR'\"") < length;
    bool bytes = strcspn(prefix, "bB'\"") < length;
    Escapes escapes = {"abfnrtv", "'\"", .bytes = bytes, .unicode = !bytes, .joins_lines = true};
    EACH_CHILD(part, node) {
        if (syntax_is(part, "string_content"))
            add_content(l, string, part, raw ? NULL : &escapes);
        else if (syntax_is(part, "interpolation"))
            add_interpolation(l, string, part);
        else if (syntax_is(part, "string_end")) /* a raw string's last backslashes are in this token */
            buffer_append(&string->text, l->source.data + part->span.start,
                          strcspn(l->source.data + part->span.start, "'\""));
    }
}

Node *python_string(Lowerer *l, const Syntax *node)
{
    StringParts string = {.span = node->span};
    if (syntax_is(node, "string"))
        add_string(l, &string, node);
    else
        EACH_CHILD(part, node)
            add_string(l, &string, part);
    bool is_literal = !string.parts.count;
    end_text(l, &string);
    buffer_free(&string.text);
    if (!is_literal)
        return node_from_list(l, N_CONCAT, node->span, string.parts);
    return string.parts.count ? string.parts.items[0] : node_named(l->arena, N_STRING, node->span, SYM(""));
}

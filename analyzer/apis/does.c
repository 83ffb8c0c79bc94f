/* Parses a row's `params` and `does` into IR, by recursive descent straight over the text.
 *
 * The first error is kept and the rest of the text is dropped, so each rule can go on as if it had matched.
 * Spans are offsets into the field that is being parsed. */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "apis/tables.h"
#include "base/buffer.h"

enum { MAX_ROW_NESTING = 200 };

typedef struct {
    Arena *arena;
    const char *field, *text, *at;
    Function *function;
    int depth;
    bool failed;
    Error *error;
} Parser;

/* Longer spellings come before their prefixes. */
static const struct {
    const char *spelling;
    Operator op;
    int precedence;
} BINARY_OPERATORS[] = {
    {"??", OP_COALESCE, 1},  {"||", OP_OR, 2},         {"&&", OP_AND, 3},           {"==", OP_EQUAL, 4},
    {"!=", OP_NOT_EQUAL, 4}, {"<=", OP_LESS_EQUAL, 5}, {">=", OP_GREATER_EQUAL, 5}, {"<", OP_LESS, 5},
    {">", OP_GREATER, 5},    {"+", OP_ADD, 6},         {"-", OP_SUBTRACT, 6},       {"*", OP_MULTIPLY, 7},
    {"/", OP_DIVIDE, 7},     {"%", OP_MODULO, 7},
};

static Node *parse_expression(Parser *parser);

size_t does_name_length(const char *text)
{
    const char *end = text;
    for (;;) {
        unsigned char byte = (unsigned char)*end;
        if ((unsigned)((byte | 0x20) - 'a') < 26 || byte == '_' || byte == '$' || byte == '\\' ||
            byte >= 0x80 || (end > text && byte >= '0' && byte <= '9'))
            end++;
        else if (end > text && end[0] == ':' && end[1] == ':')
            end += 2;
        else
            return (size_t)(end - text);
    }
}

static uint32_t offset(const Parser *parser)
{
    return (uint32_t)(parser->at - parser->text);
}

static Span span_from(const Parser *parser, uint32_t start)
{
    return (Span){start, offset(parser)};
}

static void skip_spaces(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static void expected(Parser *parser, const char *what)
{
    if (!parser->failed)
        fail(parser->error, "`%s`, column %u: expected %s", parser->field, offset(parser) + 1, what);
    parser->failed = true;
    parser->at += strlen(parser->at);
}

static void go_deeper(Parser *parser)
{
    if (++parser->depth == MAX_ROW_NESTING)
        expected(parser, sym_printf("an expression that nests fewer than %d deep", MAX_ROW_NESTING));
}

static bool sees(Parser *parser, const char *token)
{
    skip_spaces(parser);
    return !strncmp(parser->at, token, strlen(token));
}

static bool take(Parser *parser, const char *token)
{
    if (!sees(parser, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static bool take_assignment(Parser *parser)
{
    return !sees(parser, "==") && !sees(parser, "=>") && take(parser, "=");
}

static void expect(Parser *parser, const char *token)
{
    if (!take(parser, token))
        expected(parser, sym_printf("`%s`", token));
}

static Sym expect_name(Parser *parser)
{
    skip_spaces(parser);
    size_t length = does_name_length(parser->at);
    Sym name = sym_n(parser->at, length);
    parser->at += length;
    if (!length)
        expected(parser, "a name");
    return name;
}

/* `closer` is "" at the end of the text. */
static bool ends(Parser *parser, const char *closer)
{
    skip_spaces(parser);
    return !*parser->at || *parser->at == *closer;
}

static Node *node_of(const Parser *parser, NodeKind kind, uint32_t start, NodeList kids)
{
    return node_new(parser->arena, kind, span_from(parser, start), kids.count, kids.items);
}

static char parse_escape(Parser *parser)
{
    static const char letters[] = "nrt0\\'\"";
    static const char meanings[] = "\n\r\t\0\\'\"";
    const char *at = parser->at;
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        parser->at++;
        return meanings[letter - letters];
    }
    if (*at != 'x' || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
        return '\\'; /* as in a PHP class's name */
    parser->at += 3;
    return (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
}

static Node *parse_text(Parser *parser)
{
    uint32_t start = offset(parser);
    char quote = *parser->at++;
    Buffer bytes = {0};
    while (*parser->at && *parser->at != quote) {
        char byte = *parser->at++;
        buffer_putc(&bytes, (char)(byte == '\\' ? parse_escape(parser) : byte));
    }
    expect(parser, (char[]){quote, '\0'});
    Sym text = sym_n(bytes.length ? bytes.data : "", bytes.length);
    buffer_free(&bytes);
    return node_named(parser->arena, N_STRING, span_from(parser, start), text);
}

static Node *parse_number(Parser *parser)
{
    uint32_t start = offset(parser);
    const char *digits = parser->at;
    char *whole_end = NULL;
    char *end = NULL;
    errno = 0;
    int64_t whole = strtoll(digits, &whole_end, 10);
    bool overflows = errno == ERANGE;
    (void)strtod(digits, &end);
    parser->at = end;
    Node *number = node_number(parser->arena, span_from(parser, start), whole);
    if (overflows || end != whole_end)
        number->name = sym_n(digits, (size_t)(end - digits));
    return number;
}

static void parse_parameters(Parser *parser, const char *closer)
{
    uint32_t after_rest = 0;
    while (!ends(parser, closer)) {
        Parameter parameter = {.flags = take(parser, "&") ? PF_REFERENCE : 0};
        parameter.flags |= take(parser, "...") ? PF_REST : take(parser, "**") ? PF_NAMED_REST : after_rest;
        parameter.name = expect_name(parser);
        if (take_assignment(parser))
            parameter.initial = parse_expression(parser);
        if (parameter.flags & PF_REST)
            after_rest = PF_NAMED_ONLY;
        PUSH(parser->arena, parser->function->parameters, parameter);
        if (!ends(parser, closer))
            expect(parser, ",");
    }
}

static NodeList parse_statements(Parser *parser, const char *closer)
{
    NodeList statements = {0};
    while (!ends(parser, closer)) {
        PUSH(parser->arena, statements, parse_expression(parser));
        if (!ends(parser, closer))
            expect(parser, ";");
    }
    return statements;
}

static Node *returning_last(const Parser *parser, uint32_t start, NodeList statements)
{
    if (statements.count) {
        Node **last = &statements.items[statements.count - 1];
        *last = NODE(parser->arena, N_RETURN, (*last)->span, *last);
    }
    return node_of(parser, N_BLOCK, start, statements);
}

/* Parameters hold no parentheses, so the first `)` tells. */
static bool sees_closure(const Parser *parser)
{
    const char *end = parser->at + does_name_length(parser->at);
    if (*parser->at == '(') {
        end = strpbrk(parser->at + 1, "()");
        if (!end || *end != ')')
            return false;
        end++;
    }
    return end > parser->at && !strncmp(end + strspn(end, " "), "=>", 2);
}

static Node *parse_closure(Parser *parser)
{
    uint32_t start = offset(parser);
    Function *closure = NEW(parser->arena, Function);
    closure->parent = parser->function;
    parser->function = closure;
    if (take(parser, "(")) {
        parse_parameters(parser, ")");
        expect(parser, ")");
    } else {
        PUSH(parser->arena, closure->parameters, (Parameter){.name = expect_name(parser)});
    }
    expect(parser, "=>");
    NodeList body = {0};
    PUSH(parser->arena, body, parse_expression(parser));
    closure->body = returning_last(parser, start, body);
    parser->function = closure->parent;
    Node *node = node_of(parser, N_FUNCTION, start, (NodeList){0});
    node->function = closure;
    return node;
}

static Node *parse_pair(Parser *parser)
{
    uint32_t start = offset(parser);
    Node *key = NULL;
    if (take(parser, "[")) {
        key = parse_expression(parser);
        expect(parser, "]");
    } else if (sees(parser, "'") || sees(parser, "\"")) {
        key = parse_text(parser);
    } else {
        Sym name = expect_name(parser);
        key = node_named(parser->arena, N_STRING, span_from(parser, start), name);
    }
    expect(parser, ":");
    Node *value = parse_expression(parser);
    return NODE(parser->arena, N_PAIR, span_from(parser, start), key, value);
}

static Node *parse_item(Parser *parser, NodeKind container)
{
    uint32_t start = offset(parser);
    bool named = take(parser, "**");
    if (named || take(parser, "...")) {
        Node *spread = NODE(parser->arena, N_SPREAD, span_from(parser, start), parse_expression(parser));
        spread->flags = named ? NF_NAMED : 0;
        return spread;
    }
    if (container == N_RECORD)
        return parse_pair(parser);
    Node *item = parse_expression(parser);
    if (container != N_CALL || item->kind != N_ASSIGN || item->kids[0]->kind != N_NAME)
        return item;
    Node *argument = NODE(parser->arena, N_NAMED, item->span, item->kids[1]);
    argument->name = item->kids[0]->name;
    return argument;
}

/* `first` is the callee of a call, else NULL. */
static Node *parse_items(Parser *parser, NodeKind kind, uint32_t start, Node *first, const char *closer)
{
    NodeList items = {0};
    if (first)
        PUSH(parser->arena, items, first);
    while (!ends(parser, closer)) {
        PUSH(parser->arena, items, parse_item(parser, kind));
        if (!ends(parser, closer) && !take(parser, ","))
            expected(parser, sym_printf("`,` or `%s`", closer));
    }
    expect(parser, closer);
    return node_of(parser, kind, start, items);
}

static Node *parse_group(Parser *parser, uint32_t start)
{
    NodeList statements = parse_statements(parser, ")");
    expect(parser, ")");
    if (statements.count == 1 && statements.items[0]->kind != N_ASSIGN)
        return statements.items[0];
    Node *block = node_of(parser, N_BLOCK, start, statements);
    block->flags = NF_FLAT;
    return block;
}

static Node *parse_word(Parser *parser, uint32_t start)
{
    if (!does_name_length(parser->at))
        expected(parser, "a value");
    Sym name = expect_name(parser);
    bool truth = name == SYM("true") || name == SYM("false");
    NodeKind kind = truth ? N_BOOL : name == SYM("null") ? N_NULL : N_NAME;
    Node *node = node_named(parser->arena, kind, span_from(parser, start), kind == N_NAME ? name : NULL);
    node->number = name == SYM("true");
    return node;
}

static Node *parse_primary(Parser *parser)
{
    uint32_t start = offset(parser);
    if (sees(parser, "'") || sees(parser, "\""))
        return parse_text(parser);
    if (isdigit((unsigned char)parser->at[*parser->at == '-']))
        return parse_number(parser);
    if (sees_closure(parser))
        return parse_closure(parser);
    if (take(parser, "("))
        return parse_group(parser, start);
    if (take(parser, "["))
        return parse_items(parser, N_LIST, start, NULL, "]");
    if (take(parser, "{"))
        return parse_items(parser, N_RECORD, start, NULL, "}");
    return parse_word(parser, start);
}

static Node *parse_postfix(Parser *parser)
{
    uint32_t start = offset(parser);
    for (Node *node = parse_primary(parser);; go_deeper(parser)) {
        if (take(parser, "(")) {
            node = parse_items(parser, N_CALL, start, node, ")");
        } else if (take(parser, "[")) {
            Node *index = sees(parser, "]") ? NULL : parse_expression(parser);
            expect(parser, "]");
            node = NODE(parser->arena, N_INDEX, span_from(parser, start), node, index);
        } else if (take(parser, ".")) {
            Sym name = expect_name(parser);
            node = node_field(parser->arena, span_from(parser, start), node, name);
        } else {
            return node;
        }
    }
}

static Node *parse_unary(Parser *parser)
{
    skip_spaces(parser);
    uint32_t start = offset(parser);
    char sign = *parser->at;
    if (!sign || !strchr("!-*&", sign) || (sign == '-' && isdigit((unsigned char)parser->at[1])))
        return parse_postfix(parser);
    parser->at++;
    go_deeper(parser);
    Node *operand = parse_unary(parser);
    NodeKind kind = sign == '*' ? N_DEREF : sign == '&' ? N_ADDRESS : N_UNARY;
    Operator op = sign == '!' ? OP_NOT : sign == '-' ? OP_NEGATE : OP_NONE;
    return node_operation(parser->arena, kind, span_from(parser, start), op, operand, NULL);
}

static Node *parse_binary(Parser *parser, int weakest)
{
    Node *left = parse_unary(parser);
    for (size_t i = 0; i < COUNT_OF(BINARY_OPERATORS); i++) {
        if (BINARY_OPERATORS[i].precedence < weakest || !take(parser, BINARY_OPERATORS[i].spelling))
            continue;
        go_deeper(parser);
        Node *right = parse_binary(parser, BINARY_OPERATORS[i].precedence + 1);
        left = node_operation(parser->arena, N_BINARY, span_from(parser, left->span.start),
                              BINARY_OPERATORS[i].op, left, right);
        i = SIZE_MAX; /* start over */
    }
    return left;
}

static bool is_target(const Node *node)
{
    return node->kind == N_NAME || node->kind == N_FIELD || node->kind == N_INDEX || node->kind == N_DEREF ||
           node->kind == N_LIST;
}

static Node *parse_expression(Parser *parser)
{
    int depth = parser->depth;
    go_deeper(parser);
    Node *node = parse_binary(parser, 1);
    if (take(parser, "?")) {
        Node *then = parse_expression(parser);
        expect(parser, ":");
        Node *otherwise = parse_expression(parser);
        node = NODE(parser->arena, N_CHOICE, span_from(parser, node->span.start), node, then, otherwise);
    } else if (is_target(node) && take_assignment(parser)) {
        Node *value = parse_expression(parser);
        node = NODE(parser->arena, N_ASSIGN, span_from(parser, node->span.start), node, value);
    }
    parser->depth = depth;
    return node;
}

Function *does_parse(Arena *arena, const RowSource *source, Error *error)
{
    Function *function = NEW(arena, Function);
    function->name = function->qualified = source->name;
    Parser parser = {arena, "params", source->params, source->params, .function = function, .error = error};
    parse_parameters(&parser, "");
    parser.field = "does";
    parser.text = parser.at = source->does;
    function->body = returning_last(&parser, 0, parse_statements(&parser, ""));
    return parser.failed ? NULL : function;
}

/* Tests keep this from happening to a built-in row, and a configured one was checked when it was read. */
static Function *broken_function(Arena *arena, const RowSource *source, const Error *error)
{
    Function *function = NEW(arena, Function);
    function->name = function->qualified = source->name;
    function->flags = FN_BROKEN;
    function->problem = sym(error->message);
    function->body = node_new(arena, N_BLOCK, (Span){0}, 0, NULL);
    return function;
}

const Function *row_function(const Row *row)
{
    RowSource *source = row->source;
    const Function *function = atomic_load_explicit(&source->function, memory_order_acquire);
    if (function)
        return function;
    Apis *apis = source->apis;
    pthread_mutex_lock(&apis->lock);
    if (!source->function) {
        Error error;
        function = does_parse(&apis->arena, source, &error);
        source->function = function ? function : broken_function(&apis->arena, source, &error);
    }
    pthread_mutex_unlock(&apis->lock);
    return source->function;
}

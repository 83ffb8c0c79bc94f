/* Prints IR in the form that print.h describes. */
#include "ir/print.h"

#include <inttypes.h>

static const char *const kind_names[N_KIND_COUNT] = {
    [N_NULL] = "null",
    [N_CONSTANT] = "constant",
    [N_IMPORT] = "import",
    [N_THIS] = "this",
    [N_SUPER] = "super",
    [N_FIELD] = ".",
    [N_INDEX] = "index",
    [N_SLICE] = "slice",
    [N_CALL] = "call",
    [N_NAMED] = "named",
    [N_SPREAD] = "spread",
    [N_CONCAT] = "concat",
    [N_FORMAT] = "format",
    [N_BINARY] = "",
    [N_UNARY] = "",
    [N_CHOICE] = "?",
    [N_LIST] = "list",
    [N_RECORD] = "record",
    [N_PAIR] = "pair",
    [N_COLLECT] = "collect",
    [N_ADDRESS] = "address",
    [N_DEREF] = "deref",
    [N_CAST] = "cast",
    [N_OPAQUE] = "opaque",
    [N_ASSIGN] = "=",
    [N_DECLARE] = "declare",
    [N_OUTER] = "outer",
    [N_IMPORT_ALL] = "import-all",
    [N_BLOCK] = "block",
    [N_IF] = "if",
    [N_SWITCH] = "switch",
    [N_CASE] = "case",
    [N_LOOP] = "loop",
    [N_EACH] = "each",
    [N_TRY] = "try",
    [N_CATCH] = "catch",
    [N_RETURN] = "return",
    [N_YIELD] = "yield",
    [N_THROW] = "throw",
    [N_BREAK] = "break",
    [N_CONTINUE] = "continue",
    [N_GOTO] = "goto",
    [N_LABEL] = "label",
};

static const char *const operator_names[OP_COUNT] = {
    [OP_NONE] = "",
    [OP_ADD] = "+",
    [OP_CONCAT] = ".",
    [OP_SUBTRACT] = "-",
    [OP_MULTIPLY] = "*",
    [OP_DIVIDE] = "/",
    [OP_MODULO] = "%",
    [OP_SHIFT_LEFT] = "<<",
    [OP_SHIFT_RIGHT] = ">>",
    [OP_BIT_AND] = "&",
    [OP_BIT_OR] = "|",
    [OP_BIT_XOR] = "^",
    [OP_EQUAL] = "==",
    [OP_NOT_EQUAL] = "!=",
    [OP_LESS] = "<",
    [OP_LESS_EQUAL] = "<=",
    [OP_GREATER] = ">",
    [OP_GREATER_EQUAL] = ">=",
    [OP_AND] = "&&",
    [OP_OR] = "||",
    [OP_COALESCE] = "??",
    [OP_IN] = "in",
    [OP_INSTANCE_OF] = "instanceof",
    [OP_NOT] = "!",
    [OP_NEGATE] = "negate",
};

/* The names of each set of flags, from the lowest bit, up to a NULL. */
static const char *const node_flags[] = {"new",  "named",    "unordered",    "hoisted", "flat",  "body-first",
                                         "keys", "writable", "thread-local", "reuses",  "fixed", NULL};
static const char *const type_flags[] = {"unsigned", "pointer", "unordered", "padded",
                                         "buffer",   "enum",    NULL};
static const char *const parameter_flags[] = {"rest", "named-rest", "reference", "named-only", NULL};
static const char *const function_flags[] = {"constructor", "static",   "getter", "private", "abstract",
                                             "broken",      "fallback", "printf", NULL};
static const char *const member_flags[] = {"static", "embedded", "thread-local", NULL};
static const char *const class_flags[] = {"interface", "positional", NULL};

static void print_flags(Buffer *out, uint32_t flags, const char *const *names)
{
    for (; *names; names++, flags >>= 1)
        if (flags & 1)
            buffer_printf(out, "!%s", *names);
}

static void print_string(Buffer *out, Sym text)
{
    buffer_putc(out, '"');
    for (size_t i = 0; i < sym_length(text); i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte == '"' || byte == '\\')
            buffer_printf(out, "\\%c", byte);
        else if (byte < ' ' || byte == 0x7f)
            buffer_printf(out, "\\x%02x", byte);
        else
            buffer_putc(out, (char)byte);
    }
    buffer_putc(out, '"');
}

static void print_nodes(Buffer *out, Node *const *nodes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        buffer_putc(out, ' ');
        ir_print_node(out, nodes[i]);
    }
}

static void print_initial(Buffer *out, const Node *initial)
{
    if (initial) {
        buffer_putc(out, '=');
        ir_print_node(out, initial);
    }
}

static const char *either(Sym first, Sym second)
{
    Sym name = first ? first : second;
    return name ? name : "_";
}

static void print_class(Buffer *out, const Class *class_)
{
    buffer_puts(out, "(class");
    print_flags(out, class_->flags, class_flags);
    buffer_printf(out, " %s", either(class_->qualified, class_->name));
    if (class_->bases.count) {
        buffer_puts(out, " (bases");
        print_nodes(out, class_->bases.items, class_->bases.count);
        buffer_putc(out, ')');
    }
    EACH(member, class_->members) {
        buffer_printf(out, " %s", either(member->name, NULL));
        print_flags(out, member->flags, member_flags);
        print_initial(out, member->initial);
    }
    EACH(method, class_->methods)
        buffer_printf(out, " %s()", either((*method)->name, NULL));
    buffer_putc(out, ')');
}

/* False when the node is not one that prints bare. */
static bool print_atom(Buffer *out, const Node *node)
{
    if (node->kind == N_STRING)
        print_string(out, node->name);
    else if (node->kind == N_NAME || (node->kind == N_NUMBER && node->name))
        buffer_puts(out, either(node->name, NULL));
    else if (node->kind == N_NUMBER)
        buffer_printf(out, "%" PRId64, node->number);
    else if (node->kind == N_BOOL)
        buffer_puts(out, node->number ? "true" : "false");
    else if (node->kind == N_NULL || node->kind == N_THIS || node->kind == N_SUPER)
        buffer_puts(out, kind_names[node->kind]);
    else if (node->kind == N_FUNCTION)
        ir_print_function(out, node->function);
    else if (node->kind == N_CLASS)
        print_class(out, node->class_);
    else
        return false;
    print_flags(out, node->flags, node_flags);
    return true;
}

void ir_print_node(Buffer *out, const Node *node)
{
    if (!node) {
        buffer_putc(out, '_');
    } else if (!print_atom(out, node)) {
        buffer_printf(out, "(%s%s", operator_names[node->op], kind_names[node->kind]);
        print_flags(out, node->flags, node_flags);
        if (node->name)
            buffer_printf(out, " %s", node->name);
        print_nodes(out, node->kids, node->count);
        buffer_putc(out, ')');
    }
}

void ir_print_type(Buffer *out, const Type *type)
{
    static const char *const names[] = {"unknown", "bool", "int",    "float",   "text",
                                        "list",    "map",  "record", "function"};
    buffer_puts(out, type ? names[type->kind] : "_");
    if (!type)
        return;
    if (type->bits)
        buffer_printf(out, "%u", type->bits);
    if (type->length)
        buffer_printf(out, "[%u]", type->length);
    if (type->reference) {
        buffer_putc(out, '<');
        ir_print_node(out, type->reference);
        buffer_putc(out, '>');
    }
    if (type->element) {
        buffer_putc(out, '(');
        ir_print_type(out, type->element);
        buffer_putc(out, ')');
    }
    print_flags(out, type->flags, type_flags);
}

void ir_print_function(Buffer *out, const Function *function)
{
    buffer_puts(out, "(function");
    print_flags(out, function->flags, function_flags);
    buffer_printf(out, " %s (", either(function->qualified, function->name));
    EACH(parameter, function->parameters) {
        if (parameter != function->parameters.items)
            buffer_putc(out, ' ');
        if (parameter->name)
            buffer_puts(out, parameter->name);
        else
            ir_print_node(out, parameter->pattern);
        print_flags(out, parameter->flags, parameter_flags);
        print_initial(out, parameter->initial);
    }
    buffer_puts(out, ") ");
    if (function->decorators.count) {
        buffer_puts(out, "(decorators");
        print_nodes(out, function->decorators.items, function->decorators.count);
        buffer_puts(out, ") ");
    }
    ir_print_node(out, function->body);
    buffer_putc(out, ')');
}

/* The unit's functions and classes have lines of their own, so the top level only names them. */
static void print_top_statement(Buffer *out, const Node *statement)
{
    const Node *value =
        statement && statement->kind == N_DECLARE && statement->count > 1 ? statement->kids[1] : NULL;
    if (value && (value->kind == N_FUNCTION || value->kind == N_CLASS)) {
        buffer_puts(out, "(declare ");
        ir_print_node(out, statement->kids[0]);
        buffer_puts(out, value->kind == N_CLASS ? " class)" : " function)");
    } else {
        ir_print_node(out, statement);
    }
    buffer_putc(out, '\n');
}

void ir_print_unit(Buffer *out, const Unit *unit)
{
    if (unit->failure)
        buffer_printf(out, "(failure %s)\n", unit->failure);
    const Node *top = unit->top->body;
    for (uint32_t i = 0; top && i < top->count; i++)
        print_top_statement(out, top->kids[i]);
    EACH(class_, unit->classes) {
        print_class(out, *class_);
        buffer_putc(out, '\n');
    }
    EACH(function, unit->functions) {
        ir_print_function(out, *function);
        buffer_putc(out, '\n');
    }
    EACH(gap, unit->gaps)
        buffer_printf(out, "(%s %u %u %s)\n", gap->turned_off ? "off" : "gap", gap->span.start, gap->span.end,
                      either(gap->reason, NULL));
}

/* Operators, assignment, and slices. */
#include <math.h>

#include "trace/machine.h"

static bool is_empty_collection(Machine *m, Value *value)
{
    const Value *inside = contents(m, value);
    return (inside->kind == V_LIST || inside->kind == V_MAP) && !inside->count && !value->row_kind;
}

Value *or_default(Machine *m, Value *value, Value *fallback)
{
    if (value->kind == V_NULL)
        return fallback;
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return choice_of(m, value->kids[0], or_default(m, value->kids[1], fallback),
                         or_default(m, value->kids[2], fallback));
    if (!is_symbolic(value) || fallback->kind == V_NULL)
        return value;
    if (!is_constant(fallback) && !is_empty_collection(m, fallback))
        return choice_of(m, test_of(m, equality(m, value, null_value(m))), fallback, value);
    /* A constant in place of a missing value is one more thing that the same hole can spell. */
    Value *same = VALUE(m, V_SAME, SYM("default"), value);
    same->type = value->type;
    same->flags |= is_text(fallback) ? IS_TEXT : 0;
    return same;
}

typedef struct {
    Value *left;
    const Node *right;
    Operator op;
} Shortcut;

static Value *evaluate_shortcut(Machine *m, bool taken, void *context)
{
    Shortcut *s = context;
    return taken == (s->op == OP_OR) ? refined(m, s->left) : evaluate(m, s->right);
}

static bool is_constant_node(const Node *node)
{
    return node->kind == N_STRING || node->kind == N_NUMBER || node->kind == N_CONSTANT ||
           ((node->kind == N_LIST || node->kind == N_RECORD) && !node->count);
}

static Value *shortcut(Machine *m, Operator op, Value *left, const Node *right)
{
    bool gives_default = op != OP_AND && is_constant_node(right) && m->language != LANG_C && !m->frame->row;
    if (gives_default && is_symbolic(left) && !(left->flags & HAS_HIT))
        return or_default(m, left, evaluate(m, right));
    if (m->frame->row && op == OP_COALESCE && is_symbolic(left) && !(left->flags & HAS_HIT))
        return left;
    Value *condition = op == OP_COALESCE ? equality(m, left, null_value(m)) : left;
    return branch_on(m, condition, evaluate_shortcut, &(Shortcut){left, right, op});
}

static Value *membership(Machine *m, Value *item, Value *collection)
{
    enum { LONGEST_SPELLED_OUT = 8 };
    const Row *row = apis_member(m->apis, collection->row_kind, ROW_CALL, SYM("in"));
    if (row) {
        Call call = {.name = SYM("in")};
        add_argument(m, &call, item);
        return negation(m, equality(m, call_row(m, row, collection, &call), null_value(m)));
    }
    const Value *list = contents(m, collection);
    if (list->kind != V_LIST || !list->count || list->count > LONGEST_SPELLED_OUT ||
        (list->flags & HAS_SYMBOL))
        return VALUE(m, V_LOSSY, SYM("in"), item, collection);
    Value *any = bool_value(m, false);
    for (uint32_t i = list->count; i--;)
        any = either(m, equality(m, item, list->kids[i]), any);
    return any;
}

static bool folds(Operator op, double a, double b, double *result)
{
    bool are_small = fabs(a) < 0x1p53 && fabs(b) < 0x1p53;
    *result = op == OP_ADD                    ? a + b
              : op == OP_SUBTRACT             ? a - b
              : op == OP_MULTIPLY             ? a * b
              : op == OP_DIVIDE               ? a / b
              : op == OP_MODULO               ? fmod(a, b)
              : op == OP_SHIFT_LEFT           ? a * exp2(b)
              : op == OP_BIT_OR && are_small  ? (double)((int64_t)a | (int64_t)b)
              : op == OP_BIT_AND && are_small ? (double)((int64_t)a & (int64_t)b)
                                              : NAN;
    return isfinite(*result);
}

Value *without_offset(Value *value, double *offset)
{
    bool is_offset = value->kind == V_OPERATION && (value->op == OP_ADD || value->op == OP_SUBTRACT) &&
                     value->count == 2 && value->kids[1]->kind == V_NUMBER;
    *offset = !is_offset ? 0 : value->op == OP_ADD ? value->kids[1]->number : -value->kids[1]->number;
    return is_offset ? value->kids[0] : value;
}

/* `i + 2 - 1` is `i + 1`, so that a C array's running index names the same item each time. NULL for any other
 * operation. */
static Value *moved_further(Machine *m, Operator op, Value *a, Value *b)
{
    double offset = 0;
    Value *start = without_offset(a, &offset);
    if (m->language != LANG_C || start == a || b->kind != V_NUMBER || (op != OP_ADD && op != OP_SUBTRACT))
        return NULL;
    offset += op == OP_ADD ? b->number : -b->number;
    if (offset == 0)
        return start;
    return flagged(
        operation_value(m, offset > 0 ? OP_ADD : OP_SUBTRACT, start, number_value(m, fabs(offset))),
        IS_NUMERIC);
}

static Value *arithmetic(Machine *m, Operator op, Value *a, Value *b)
{
    double result = 0;
    if (a->kind == V_NUMBER && b->kind == V_NUMBER && folds(op, a->number, b->number, &result))
        return number_value(m, result);
    if (m->frame->row && (a->kind == V_NULL || b->kind == V_NULL))
        return null_value(m);
    if (a->kind == V_CHOICE && a->arms <= MAX_ARMS && b->kind == V_NUMBER &&
        !((a->kids[1]->flags | a->kids[2]->flags) & HAS_SYMBOL))
        return choice_of(m, a->kids[0], arithmetic(m, op, a->kids[1], b), arithmetic(m, op, a->kids[2], b));
    if (op == OP_ADD && a->kind == V_NUMBER && a->number == 0)
        return b;
    Value *value = moved_further(m, op, a, b);
    if (value)
        return value;
    value = flagged(operation_value(m, op, a, b), IS_NUMERIC);
    /* Dividing the time gives a bucket, unless it only changes the unit. */
    bool changes_unit = b->kind == V_NUMBER && (b->number == 1e3 || b->number == 1e6 || b->number == 1e9);
    bool rounds = op == OP_SUBTRACT && b->kind == V_OPERATION && b->op == OP_MODULO;
    if ((op == OP_DIVIDE && !changes_unit) || op == OP_MODULO || op == OP_SHIFT_RIGHT || op == OP_BIT_AND ||
        rounds)
        value->flags &= ~(uint32_t)HAS_CLOCK;
    return value;
}

static bool seems_numeric(Machine *m, Value *value)
{
    return is_number(value) || (!is_text(value) && names(m, value_leaf(value), NAMES_QUANTITY));
}

static Value *joined_collections(Machine *m, Value *a, Value *b, bool as_map)
{
    ValueList all = {0};
    (as_map ? add_entries : add_items)(m, &all, a);
    (as_map ? add_entries : add_items)(m, &all, b);
    return fresh(m, as_map ? map_of(m, all) : list_of(m, all));
}

static Value *offset_pointer(Machine *m, Value *pointer, Value *offset)
{
    if (offset->kind == V_NUMBER && offset->number == 0)
        return pointer;
    if (pointer->kind == V_POINTER)
        return pointer_to(m, pointer->place,
                          pointer->count ? arithmetic(m, OP_ADD, pointer->kids[0], offset) : offset);
    return pointer_to(m, argument_place(m, NULL, pointer), offset);
}

static Value *sum(Machine *m, Value *a, Value *b)
{
    ValueKind left = contents(m, a)->kind;
    ValueKind right = contents(m, b)->kind;
    if (m->language == LANG_C && !is_number(a) && (a->flags & HAS_OBJECT) && !is_text(b))
        return offset_pointer(m, a, b);
    if (m->language == LANG_C && is_text(a) && is_number(b))
        return slice_of(m, a, b, null_value(m));
    if (is_text(a) || is_text(b))
        return m->language == LANG_PHP ? arithmetic(m, OP_ADD, a, b) : TEXT_OF(m, a, b);
    if (left == V_LIST || right == V_LIST || left == V_MAP || right == V_MAP)
        return joined_collections(m, a, b, left == V_MAP || right == V_MAP);
    if (m->language == LANG_PHP || m->language == LANG_C || m->frame->row || seems_numeric(m, a) ||
        seems_numeric(m, b))
        return arithmetic(m, OP_ADD, a, b);
    return TEXT_OF(m, a, b);
}

Value *apply_operator(Machine *m, Operator op, Value *a, Value *b)
{
    if (!b)
        return op == OP_NOT      ? negation(m, a)
               : op == OP_NEGATE ? arithmetic(m, OP_SUBTRACT, number_value(m, 0), a)
                                 : operation_value(m, op, a, NULL);
    switch (op) {
    case OP_ADD:
        return sum(m, a, b);
    case OP_CONCAT:
        return TEXT_OF(m, a, b);
    case OP_EQUAL:
        return equality(m, a, b);
    case OP_NOT_EQUAL:
        return negation(m, equality(m, a, b));
    case OP_LESS:
        return less_than(m, a, b);
    case OP_GREATER:
        return less_than(m, b, a);
    case OP_LESS_EQUAL:
        return negation(m, less_than(m, b, a));
    case OP_GREATER_EQUAL:
        return negation(m, less_than(m, a, b));
    case OP_IN:
        return membership(m, a, b);
    case OP_INSTANCE_OF:
        return a->kind == V_NULL ? bool_value(m, false) : operation_value(m, op, a, b);
    case OP_MODULO:
        if (m->language == LANG_PYTHON && !m->frame->row &&
            (is_text(a) || !(seems_numeric(m, a) || is_number(b))))
            return format_percent(m, a, b);
        return arithmetic(m, op, a, b);
    case OP_BIT_OR:
        if (contents(m, a)->kind == V_MAP || contents(m, b)->kind == V_MAP)
            return joined_collections(m, a, b, true);
        return arithmetic(m, op, a, b);
    default:
        return arithmetic(m, op, a, b);
    }
}

/* A C++ library's operator, where its row defines one. */
static Value *overloaded(Machine *m, Operator op, Value *a, Value *b)
{
    static const char *const spellings[OP_COUNT] = {
        [OP_ADD] = "+",         [OP_MULTIPLY] = "*", [OP_MODULO] = "%",
        [OP_SHIFT_LEFT] = "<<", [OP_EQUAL] = "==",   [OP_NOT_EQUAL] = "!="};
    if (m->language != LANG_C || m->frame->row || !a->row_kind || !spellings[op] || is_client(a))
        return NULL;
    Call call = {.name = sym(spellings[op])};
    const Row *row = apis_member(m->apis, a->row_kind, ROW_CALL, call.name);
    add_argument(m, &call, b);
    return row ? call_row(m, row, a, &call) : NULL;
}

Value *evaluate_binary(Machine *m, const Node *node)
{
    Value *left = evaluate(m, node->kids[0]);
    if (node->op == OP_AND || node->op == OP_OR || node->op == OP_COALESCE)
        return shortcut(m, node->op, left, node->kids[1]);
    Value *right = evaluate(m, node->kids[1]);
    Value *result = overloaded(m, node->op, left, right);
    if (result)
        return result;
    /* `buffer + used` may be where the next text is written, so it keeps its variable. */
    if (m->language == LANG_C && node->op == OP_ADD && !m->frame->row && is_text(left) && !is_text(right) &&
        node->kids[0]->kind != N_STRING && node->kids[0]->kind != N_CALL)
        return pointer_to(m, argument_place(m, node->kids[0], left), right);
    return apply_operator(m, node->op, left, right);
}

Value *evaluate_assignment(Machine *m, const Node *node)
{
    const Node *target = node->kids[0];
    if (node->op == OP_NONE) {
        Value *value = evaluate(m, node->kids[1]);
        if (!m->frame->row)
            value = typed(m, value, node->type ? node->type : target->type, m->frame->unit);
        bind_target(m, target, value, BIND_ASSIGN);
        return value;
    }
    const Place *place = place_named(m, target);
    Value *old = load(m, place);
    bool is_shortcut = node->op == OP_AND || node->op == OP_OR || node->op == OP_COALESCE;
    Value *value = is_shortcut ? shortcut(m, node->op, old, node->kids[1])
                               : apply_operator(m, node->op, old, evaluate(m, node->kids[1]));
    if (value->kind == V_OPERATION && target->type)
        value = typed(m, value, target->type, m->frame->unit);
    store(m, place, value);
    return value;
}

static int64_t position_in(const Value *bound, int64_t length, int64_t otherwise)
{
    if (bound->kind != V_NUMBER)
        return otherwise;
    double position = bound->number < 0 ? bound->number + (double)length : bound->number;
    return (int64_t)MAX(0, MIN(position, (double)length));
}

static Value *slice_of_list(Machine *m, Value *list, Value *start, Value *end)
{
    int64_t first = position_in(start, list->count, 0);
    int64_t last = position_in(end, list->count, list->count);
    ValueList items = {0};
    for (int64_t i = 0; i < list->count; i++) {
        bool is_open = list->kids[i]->kind == V_SPREAD || list->kids[i]->kind == V_REPEAT;
        if ((i >= first && i < last) || (is_open && (i < last || end->number < 0)))
            PUSH(m->arena, items, list->kids[i]);
    }
    if (is_symbolic(start) || is_symbolic(end))
        PUSH(m->arena, items, VALUE(m, V_TOUCH, NULL, VALUE(m, V_OPAQUE, NULL, start, end)));
    return fresh(m, value_rebuilt(m, list, items.count, items.items));
}

/* The text without its first bytes, when literals hold them all; else NULL. */
static Value *without_start(Machine *m, Value *text, size_t bytes)
{
    ValueList parts = text_parts(m, text);
    for (uint32_t i = 0; i < parts.count; i++) {
        Sym literal = constant_text(bare(parts.items[i]));
        if (!literal)
            break;
        if (sym_length(literal) >= bytes)
            return TEXT_OF(m, string_value(m, sym_n(literal + bytes, sym_length(literal) - bytes)),
                           text_of(m, parts.count - i - 1, parts.items + i + 1));
        bytes -= sym_length(literal);
    }
    return NULL;
}

static Value *last_items(Machine *m, const Value *list, uint32_t count)
{
    count = MIN(count, list->count);
    return fresh(m, list_of(m, (ValueList){list->kids + list->count - count, count, count}));
}

/* The items of a C array from the one that a pointer is at; NULL when it is at none. */
static Value *items_from(Machine *m, Value *pointer, double count)
{
    enum { MOST_ITEMS = 64 };
    const Place *place = pointer->place;
    Value *offset = pointer->count ? pointer->kids[0] : place->indexed ? place->key : NULL;
    if (!offset || count < 0 || count > MOST_ITEMS)
        return NULL;
    Value *array = contents(m, load(m, pointer->count ? place : place->base));
    if (is_text(array) || (array->kind != V_LIST && array->kind != V_MAP && array->kind != V_CHOICE))
        return NULL;
    /* A list takes what is stored at an unknown index as its next item. */
    if (array->kind == V_LIST && offset->kind != V_NUMBER)
        return last_items(m, array, (uint32_t)count);
    ValueList items = {0};
    for (int i = 0; i < (int)count; i++)
        PUSH(m->arena, items,
             item_of(m, array, i ? arithmetic(m, OP_ADD, offset, number_value(m, i)) : offset));
    return fresh(m, list_of(m, items));
}

Value *slice_of(Machine *m, Value *value, Value *start, Value *end)
{
    bool takes_first = start->kind == V_NUMBER && start->number == 0 && end->kind == V_NUMBER;
    Value *items = takes_first && value->kind == V_POINTER ? items_from(m, value, end->number) : NULL;
    if (items)
        return items;
    value = contents(m, value);
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return choice_of(m, value->kids[0], slice_of(m, value->kids[1], start, end),
                         slice_of(m, value->kids[2], start, end));
    if (value->kind == V_LIST)
        return slice_of_list(m, value, start, end);
    bool from_start = start->kind <= V_NUMBER && start->number == 0;
    if (value->kind == V_NULL || (from_start && end->kind == V_NULL))
        return value;
    Sym text = constant_text(value);
    if (text && start->kind <= V_NUMBER && end->kind <= V_NUMBER) {
        int64_t length = (int64_t)sym_length(text);
        int64_t first = position_in(start, length, 0);
        Value *part =
            string_value(m, sym_n(text + first, (size_t)MAX(0, position_in(end, length, length) - first)));
        return flagged(part, value->flags & IS_VERSION);
    }
    if (start->kind == V_NUMBER && start->number > 0 && end->kind == V_NULL) {
        Value *scanned = path_root(value);
        bool is_scanned = scanned->kind == V_SCANNED;
        Value *rest =
            without_start(m, is_scanned ? scanned->kids[0] : value, (size_t)MIN(start->number, 1e6));
        if (rest)
            return is_scanned ? VALUE(m, V_SCANNED, NULL, rest) : rest;
    }
    double kept = end->kind == V_NUMBER && start->kind <= V_NUMBER ? end->number - start->number
                  : start->kind == V_NUMBER && end->kind == V_NULL ? -start->number
                                                                   : 0;
    bool has_bounds = is_symbolic(start) || is_symbolic(end);
    Value *slice = has_bounds ? VALUE(m, V_SLICE, NULL, value, start, end) : VALUE(m, V_SLICE, NULL, value);
    slice->op = from_start;
    return flagged(numbered(slice, MAX(0, MIN(kept, 1e9))), is_text(value) ? IS_TEXT : 0);
}

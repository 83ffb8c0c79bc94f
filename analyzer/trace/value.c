/* Makes values, and answers simple questions about them. */
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "trace/machine.h"

static bool keeps_objects(ValueKind kind)
{
    return kind > V_TEXT && kind < V_EXTERNAL;
}

static Value *lost_value(Machine *m)
{
    return flagged(unknown_value(m), IS_LOST);
}

Value *value_new(Machine *m, ValueKind kind, Sym name, uint32_t count, Value *const *kids)
{
    Value *value = arena_alloc(m->arena, sizeof *value + count * sizeof(Value *));
    value->kind = (uint8_t)kind;
    value->arms = 1;
    value->name = name;
    value->count = count;
    value->kids = (Value **)(value + 1);
    value->at = m->at;
    value->id = value->instance = hash_mix(kind + 1, name ? sym_hash(name) : 0);
    m->steps += 1 + count / 4;
    for (uint32_t i = 0; i < count; i++) {
        Value *kid = value->kids[i] = keeps_objects(kind) ? kids[i] : frozen(m, kids[i]);
        value->id = hash_mix(value->id, kid->id);
        value->instance = hash_mix(value->instance, kid->instance);
        value->flags |= kid->flags & HAS_ANY;
        value->height = (uint16_t)MAX(value->height, kid->height + 1);
    }
    if (kind >= V_EXTERNAL)
        value->flags |= HAS_SYMBOL;
    if (kind == V_CHOICE) {
        value->flags |= HAS_CHOICE | HAS_SYMBOL;
        value->arms = (uint16_t)MIN(kids[1]->arms + kids[2]->arms, 2 * MAX_ARMS);
    }
    bool may_be_replaced = kind == V_TEXT || kind == V_CHOICE || kind >= V_EXTERNAL;
    if (value->height <= MAX_HEIGHT)
        return value;
    if (may_be_replaced)
        return lost_value(m);
    /* Callers rely on a structure's kind and count, so only its deep kids go. */
    value->height = MAX_HEIGHT;
    for (uint32_t i = 0; i < count && (kind == V_LIST || kind == V_PAIR); i++)
        if (value->kids[i]->height >= MAX_HEIGHT)
            value->kids[i] = lost_value(m);
    return value;
}

Value *value_copy(Machine *m, const Value *value)
{
    return arena_copy(m->arena, value, sizeof *value);
}

Value *value_rebuilt(Machine *m, const Value *value, uint32_t count, Value *const *kids)
{
    Value *rebuilt = value_new(m, value->kind, value->name, count, kids);
    if (rebuilt->flags & IS_LOST)
        return rebuilt;
    rebuilt->op = value->op;
    rebuilt->flags |= value->flags & ~(uint32_t)HAS_ANY;
    rebuilt->number = value->number;
    rebuilt->limit = value->limit;
    rebuilt->label = value->label;
    rebuilt->at = value->at;
    rebuilt->type = value->type;
    rebuilt->class_ = value->class_;
    rebuilt->row_kind = value->row_kind;
    return rebuilt;
}

Value *flagged(Value *value, uint32_t flags)
{
    value->flags |= flags | (flags & IS_PENDING ? HAS_PENDING : 0);
    return value;
}

Value *numbered(Value *value, double number)
{
    uint64_t bits = hash_bytes(&number, sizeof number);
    value->number = number;
    value->id = hash_mix(value->id, bits);
    value->instance = hash_mix(value->instance, bits);
    return value;
}

Value *unique(Machine *m, Value *value)
{
    value->instance = hash_mix(value->instance, ++m->serial);
    return value;
}

Value *null_value(Machine *m)
{
    return m->null ? m->null : (m->null = value_new(m, V_NULL, NULL, 0, NULL));
}

Value *absent_value(Machine *m)
{
    if (!m->absent)
        m->absent = unique(m, flagged(value_new(m, V_NULL, NULL, 0, NULL), IS_ABSENT));
    return m->absent;
}

Value *bool_value(Machine *m, bool truth)
{
    if (!m->bools[truth])
        m->bools[truth] = numbered(value_new(m, V_BOOL, NULL, 0, NULL), truth);
    return m->bools[truth];
}

Value *number_value(Machine *m, double number)
{
    return numbered(value_new(m, V_NUMBER, NULL, 0, NULL), number == 0 ? 0 : number);
}

Value *string_value(Machine *m, Sym text)
{
    return value_new(m, V_STRING, text, 0, NULL);
}

Value *unknown_value(Machine *m)
{
    Value *value = unique(m, value_new(m, V_OPAQUE, NULL, 0, NULL));
    value->id = value->instance;
    return value;
}

Value *operation_value(Machine *m, Operator op, Value *a, Value *b)
{
    Value *value = numbered(value_new(m, V_OPERATION, NULL, b ? 2 : 1, (Value *[]){a, b}), op);
    value->op = (uint8_t)op;
    return value;
}

bool is_constant(const Value *value)
{
    return value->kind <= V_STRING ||
           (value->kind == V_TEXT && !(value->flags & HAS_SYMBOL) && constant_text(value));
}

bool is_text(const Value *value)
{
    switch (value->kind) {
    case V_STRING:
    case V_TEXT:
    case V_ENCODED:
    case V_SERIAL:
    case V_CUT:
        return true;
    case V_CHOICE:
        return value->arms <= MAX_ARMS && (is_text(value->kids[1]) || is_text(value->kids[2]));
    default:
        return is_symbolic(value) &&
               ((value->flags & IS_TEXT) || (value->type && value->type->kind == T_TEXT));
    }
}

bool is_number(const Value *value)
{
    if (value->kind == V_CHOICE)
        return value->arms <= MAX_ARMS && is_number(value->kids[1]) && is_number(value->kids[2]);
    return value->kind == V_NUMBER || value->kind == V_LENGTH || (value->flags & IS_NUMERIC) ||
           (is_symbolic(value) && value->type &&
            (value->type->kind == T_INTEGER || value->type->kind == T_FLOAT));
}

static Sym joined_constants(const Value *text)
{
    Buffer bytes = {0};
    bool whole = true;
    for (uint32_t i = 0; i < text->count && whole; i++) {
        Sym part = constant_text(text->kids[i]);
        whole = part != NULL;
        if (part)
            buffer_append(&bytes, part, sym_length(part));
    }
    Sym joined = whole ? sym_n(bytes.data ? bytes.data : "", bytes.length) : NULL;
    buffer_free(&bytes);
    return joined;
}

Sym constant_text(const Value *value)
{
    switch (value->kind) {
    case V_NULL:
        return SYM("");
    case V_BOOL:
        return value->number != 0 ? SYM("true") : SYM("false");
    case V_NUMBER:
        return sym_printf(value->number == floor(value->number) ? "%.0f" : "%.15g", value->number);
    case V_STRING:
        return value->name;
    case V_TEXT:
        return value->flags & HAS_SYMBOL ? NULL : joined_constants(value);
    default:
        return NULL;
    }
}

Value *bare(Value *value)
{
    while (value->kind == V_SAME || (value->kind == V_ABSORBED && !(value->flags & IS_OVERWRITTEN)))
        value = value->kids[0];
    return value;
}

Value *path_root(Value *value)
{
    for (value = bare(value); value->kind >= V_FIELD && value->kind <= V_KEY;)
        value = bare(value->kids[0]);
    return value;
}

static const char *without_sigil(Sym name)
{
    return name + (*name == '$' || *name == '#');
}

static Sym name_within(const Value *value, int depth)
{
    if (value->label)
        return sym(without_sigil(value->label));
    Sym first = value->count && depth ? name_within(value->kids[0], depth - 1) : SYM("");
    switch (value->kind) {
    case V_INPUT:
        return value->op == FROM_RECEIVER ? SYM("") : sym(without_sigil(value->name));
    case V_EXTERNAL:
    case V_CLASS:
    case V_LAZY:
        return last_component(value->name);
    case V_FIELD:
        return sym_printf("%s%s%s%s", first, *first ? "." : "", without_sigil(value->name),
                          value->flags & IS_CALLED ? "()" : "");
    case V_ELEMENT:
    case V_INDEX:
        return sym_printf("%s[]", first);
    case V_CALL:
        return sym_printf("%s()", last_component(value->name));
    case V_LENGTH:
        return sym_printf("len(%s)", first);
    case V_LOSSY:
        return sym_printf("%s(%s)", value->name, first);
    default:
        for (uint32_t i = 1; i < value->count && !*first && depth; i++)
            first = name_within(value->kids[i], MIN(depth - 1, 2));
        return first;
    }
}

Sym value_name(const Value *value)
{
    enum { LONGEST_PATH = 5 };
    return name_within(value, LONGEST_PATH);
}

Sym value_leaf(const Value *value)
{
    if (value->label)
        return value->label;
    switch (value->kind) {
    case V_INPUT:
    case V_FIELD:
        return value->name;
    case V_EXTERNAL:
    case V_LAZY:
    case V_CLASS:
    case V_CALL:
        return last_component(value->name);
    case V_OBJECT:
        return value->origin ? value_leaf(value->origin) : SYM("");
    default:
        return is_symbolic(value) && value->count ? value_leaf(value->kids[0]) : SYM("");
    }
}

ValueList text_parts(Machine *m, Value *text)
{
    ValueList parts = {0};
    if (text->kind == V_TEXT)
        return kids_of(text);
    if (text->kind != V_NULL && !(text->kind == V_STRING && !sym_length(text->name)))
        PUSH(m->arena, parts, text);
    return parts;
}

/* Code that builds text from a table's entry counts on the entry being there. */
static Value *present_entry(Machine *m, Value *value)
{
    if (value->kind != V_CHOICE || value->kids[0]->kind != V_OPERATION || value->kids[0]->op != OP_EQUAL ||
        value->arms > MAX_ARMS)
        return value;
    if (is_absent(value->kids[2]))
        return value->kids[1];
    Value *rest = present_entry(m, value->kids[2]);
    return rest == value->kids[2] ? value : choice_of(m, value->kids[0], value->kids[1], rest);
}

Value *text_of(Machine *m, uint32_t count, Value *const *parts)
{
    if (count == 1 && parts[0]->kind == V_TEXT)
        return parts[0];
    ValueList flat = {0};
    for (uint32_t i = 0; i < count; i++) {
        ValueList inner = text_parts(m, present_entry(m, frozen(m, parts[i])));
        EACH(part, inner)
            PUSH(m->arena, flat, *part);
    }
    if (!flat.count)
        return string_value(m, SYM(""));
    if (flat.count == 1 && is_text(flat.items[0]))
        return flat.items[0];
    return flat.count > MAX_TEXT_PARTS ? lost_value(m) : value_new(m, V_TEXT, NULL, flat.count, flat.items);
}

uint32_t shared_start(ValueList a, ValueList b)
{
    uint32_t shared = 0;
    while (shared < a.count && shared < b.count && a.items[shared]->instance == b.items[shared]->instance)
        shared++;
    return shared;
}

/* NULL when the texts start differently. */
static Value *choice_of_texts(Machine *m, Value *test, Value *a, Value *b)
{
    ValueList left = text_parts(m, a);
    ValueList right = text_parts(m, b);
    uint32_t shared = shared_start(left, right);
    if (!shared)
        return NULL;
    return TEXT_OF(m, text_of(m, shared, left.items),
                   VALUE(m, V_CHOICE, NULL, test, text_of(m, left.count - shared, left.items + shared),
                         text_of(m, right.count - shared, right.items + shared)));
}

Value *choice_of(Machine *m, Value *test, Value *a, Value *b)
{
    if (a->instance == b->instance)
        return a;
    if (test->kind == V_BOOL)
        return test->number != 0 ? a : b;
    if (test->kind == V_OPERATION && test->op == OP_NOT)
        return choice_of(m, test->kids[0], b, a);
    if (a->kind == V_CHOICE && a->kids[0]->instance == test->instance)
        return choice_of(m, test, a->kids[1], b);
    if (b->kind == V_CHOICE && b->kids[0]->instance == test->instance)
        return choice_of(m, test, a, b->kids[2]);
    /* PHP's empty array is a map as much as a list. */
    if (a->kind == V_MAP && b->kind == V_LIST && !b->count)
        b = map_of(m, (ValueList){0});
    if (b->kind == V_MAP && a->kind == V_LIST && !a->count)
        a = map_of(m, (ValueList){0});
    Value *merged = NULL;
    if (a->kind == V_TEXT || b->kind == V_TEXT)
        merged = choice_of_texts(m, test, a, b);
    else if (a->kind == b->kind && (a->kind == V_LIST || a->kind == V_MAP))
        merged = choice_of_collections(m, test, a, b);
    return merged ? merged : VALUE(m, V_CHOICE, NULL, test, a, b);
}

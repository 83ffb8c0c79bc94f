/* Marks every value whose identity survives in a key. */
#include <string.h>

#include "base/words.h"
#include "trace/coverage.h"

/* A slice this short is a bucket. A longer one is for `truncated-key` and `short-hash` to judge. */
enum { LONGEST_BUCKET = 3 };

static bool mark(KeyContent *key, Map *set, const Value *value)
{
    return map_add(key->m->arena, set, value->id | 1);
}

bool is_bag(Machine *m, Value *value)
{
    Sym name = value_leaf(value);
    return (value->flags & IS_OUTSIDE) || !*name || names(m, name, NAMES_BAG) ||
           names(m, type_name(value), NAMES_BAG);
}

RequestPart request_part_of(const Value *field)
{
    bool is_first =
        field->kind == V_FIELD && (field->flags & IS_OUTSIDE) && !(field->kids[0]->flags & IS_OUTSIDE);
    return is_first ? request_part(field->name) : REQUEST_OTHER;
}

static void hold(KeyContent *key, Value *value);

/* `order.cache_key`, `order.cache` and the `prefix` of that. */
static bool is_own_corner(Machine *m, const Value *field, const Value *owner)
{
    if (names(m, field->name, NAMES_CACHE) && word_in(word_last(field->name), "key cache"))
        return true;
    return owner->kind == V_FIELD && word_in(word_last(value_leaf(owner)), "cache") &&
           strstr(field->name, "prefix");
}

/* `order.id`, `order.order_id` and `query.toSql()`; for a tenant, also its name or domain. */
static bool identifies_owner(Machine *m, const Value *field, Value *owner)
{
    if (((field->flags & IS_CALLED) && word_in(word_last(field->name), "sql")) || wraps_one_value(m, owner))
        return true;
    if (is_bag(m, owner))
        return false;
    if (is_own_corner(m, field, owner) && path_root(owner)->op != FROM_RECEIVER)
        return true;
    return names(m, field->name, owner->tenant ? NAMES_IDENTITY : NAMES_ROW_ID | NAMES_DIGEST) ||
           names_id_of(field->name, value_leaf(owner)) ||
           (!owner->tenant && word_in(word_last(field->name), "username email sku isbn slug domain"));
}

static void hold_field(KeyContent *key, Value *field)
{
    Machine *m = key->m;
    Value *owner = owner_on_path(field);
    if (!owner)
        return;
    for (Value *up = owner; up; up = up->kind == V_FIELD ? owner_on_path(up) : NULL)
        mark(key, &key->in_part, up);
    bool is_receiver = owner->kind == V_INPUT && owner->op == FROM_RECEIVER;
    if (identifies_owner(m, field, owner))
        hold(key, owner);
    else if (is_receiver && names(m, field->name, NAMES_ROW_ID))
        mark(key, &key->held, owner);
    else if (names(m, field->name, NAMES_TRAIT))
        mark(key, &key->by_trait, owner);
    RequestPart part = request_part_of(field);
    key->has_path |= part == REQUEST_PATH || part == REQUEST_URL;
    key->has_query |= part == REQUEST_URL || part == REQUEST_QUERY;
}

/* Knowing how a test of a call came out says nothing of the call's arguments. */
static void hold_tested(KeyContent *key, Value *subject)
{
    if (!(subject->flags & HAS_SOURCE))
        hold(key, subject);
}

static bool is_flag(Machine *m, const Value *value)
{
    return value->type && value->type->kind != T_UNKNOWN && value->type->kind != T_INTEGER
               ? value->type->kind == T_BOOL
               : names(m, value_leaf(value), NAMES_FLAG) && !names(m, value_leaf(value), NAMES_QUANTITY);
}

/* Whether being true may be all that there is to know of it. */
static bool may_be_flag(Machine *m, const Value *value)
{
    TypeKind kind = value->type ? value->type->kind : T_UNKNOWN;
    if (is_flag(m, value))
        return true;
    return (kind == T_UNKNOWN || kind == T_INTEGER) && !is_text(value) && !value->tenant &&
           value->kind != V_LENGTH && !meaning(m, value_leaf(value)).subject &&
           !names(m, value_leaf(value), NAMES_ID | NAMES_QUANTITY | NAMES_TRAIT | NAMES_BAG) &&
           !word_in(word_last(value_leaf(value)), "q term keyword text name tag tags date since until");
}

/* What a test finds to be empty, given the operand that it finds to be zero. */
static Value *emptied(Value *operand)
{
    return operand->kind == V_LENGTH ? operand->kids[0] : operand;
}

static bool is_empty_constant(const Value *value)
{
    return value->kind == V_STRING ? !*value->name : value->kind <= V_NUMBER && value->number == 0;
}

static void hold_equality(KeyContent *key, Value *subject, const Value *constant, Truth truth)
{
    if (is_empty_constant(constant) && truth == YES)
        hold_tested(key, emptied(subject));
    /* What is compared with a named case is taken to have no cases but those that the key tells apart. */
    else if (!is_empty_constant(constant) || (constant->kind != V_NULL && may_be_flag(key->m, subject)))
        hold_tested(key, subject);
}

/* Only a test for "none" leaves one value: `n < 1` when it holds, and `0 < n` when it does not. */
static void hold_comparison(KeyContent *key, Value *less, Value *more, Truth truth)
{
    if (more->kind == V_NUMBER && more->number <= 1 && truth == YES)
        hold_tested(key, emptied(less));
    else if (less->kind == V_NUMBER && less->number <= 1 && truth == NO)
        hold_tested(key, emptied(more));
}

/* A test that shapes the key tells calls apart as far as its outcome goes. */
static void hold_test(KeyContent *key, Value *test, Truth truth)
{
    if (!mark(key, &key->tested, test) && truth == MAYBE)
        return;
    Operator op = test->kind == V_OPERATION ? test->op : OP_NONE;
    if (op == OP_NOT) {
        hold_test(key, test->kids[0], truth == MAYBE ? MAYBE : truth == YES ? NO : YES);
    } else if (test->kind == V_CHOICE) {
        for (uint32_t i = 0; i < test->count; i++)
            hold_test(key, test->kids[i], MAYBE);
    } else if (op == OP_EQUAL) {
        if (is_constant(test->kids[1]))
            hold_equality(key, test->kids[0], test->kids[1], truth);
    } else if (op == OP_LESS) {
        hold_comparison(key, test->kids[0], test->kids[1], truth);
    } else if (truth == NO || may_be_flag(key->m, test)) {
        hold_tested(key, emptied(test));
    }
}

/* A list's first item, or a map's keys without their values. */
static bool samples_collection(const Machine *m, const Value *value)
{
    if (value->kind == V_KEY)
        return m->language == LANG_JS || m->language == LANG_PHP;
    const Type *type = value->kind == V_INDEX ? value->kids[0]->type : NULL;
    return type && type->kind == T_LIST && m->language != LANG_C && value->kids[1]->kind == V_NUMBER;
}

static bool passes_identity(Machine *m, const Value *value)
{
    switch (value->kind) {
    case V_OPERATION:
        return value->op == OP_ADD || value->op == OP_SUBTRACT || value->op == OP_MULTIPLY ||
               value->op == OP_BIT_OR || value->op == OP_SHIFT_LEFT || value->op == OP_BIT_XOR;
    case V_CALL:
        return !names(m, value->name, NAMES_FLAG | NAMES_TRAIT);
    case V_LOSSY:
        return word_in(word_last(value->name), "min max floor ceil round");
    case V_SLICE:
        return !is_bucket(value);
    case V_LENGTH:
    case V_CUT:
    case V_FIELD:
        return false;
    default:
        return true;
    }
}

/* What is looked up within a tenant does not tell which tenant it was. */
static bool is_lookup(const KeyContent *key, const Value *value)
{
    return value->kind == V_CALL && !names(key->m, value->name, NAMES_PIECE | NAMES_DIGEST) &&
           (is_among(&key->in_part, value) || names_lookup(value->name));
}

bool is_bucket(const Value *slice)
{
    return slice->number > 0 && slice->number <= LONGEST_BUCKET &&
           (bare(slice->kids[0])->tenant || (slice->kids[0]->flags & IS_INPUT));
}

static void hold(KeyContent *key, Value *value)
{
    Machine *m = key->m;
    value = refined(m, value);
    if (!(value->flags & HAS_SYMBOL))
        return;
    bool is_new = mark(key, &key->held, value);
    /* The same value may come again under a name that says more. */
    if (is_symbolic(value) && (is_new || value->label || value->tenant))
        PUSH(m->arena, key->values, value);
    if (!is_new)
        return;
    if (value->kind == V_FIELD)
        hold_field(key, value);
    if (value->kind == V_REPEAT && printed_bytes(m, value))
        hold(key, printed_bytes(m, value));
    else if (value->kind == V_CHOICE)
        hold_test(key, value->kids[0], MAYBE);
    else if (value->kind == V_OPERATION && value->op >= OP_EQUAL && value->op <= OP_NOT)
        hold_test(key, value, MAYBE);
    if (samples_collection(m, value)) {
        mark(key, &key->in_part, owner_on_path(value));
        mark(key, &key->by_trait, owner_on_path(value));
    } else if (passes_identity(m, value)) {
        bool loses_tenant = is_lookup(key, value);
        for (uint32_t i = value->kind == V_CHOICE; i < value->count; i++)
            if (!loses_tenant || !value->kids[i]->tenant)
                hold(key, value->kids[i]);
    }
}

KeyContent key_content_of(Machine *m, const Event *keyed)
{
    KeyContent key = {.m = m};
    Value *const parts[] = {keyed->key, keyed->field, keyed->scope};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            hold(&key, parts[i]);
    if (keyed->client && tenants_in(m, keyed->client).count)
        hold(&key, keyed->client);
    return key;
}

/* Whether the guard leaves its input one value, and so none to confuse it with. */
static bool fixes_input(Machine *m, const Guard *guard)
{
    const Value *test = guard->test;
    if (test->kind == V_OPERATION)
        return test->op == OP_LESS || (test->op == OP_EQUAL && guard->holds);
    return (!guard->holds || is_flag(m, test)) && test->kind != V_CHOICE && test->kind != V_CALL &&
           test->kind != V_LOSSY;
}

static void hold_guard(KeyContent *key, const Guard *guard)
{
    if (!(guard->test->flags & (HAS_HIT | HAS_SOURCE)) && !guard->test->tenant)
        hold_test(key, guard->test, guard->holds ? YES : NO);
}

void hold_spelling_guards(KeyContent *key, const Event *write)
{
    for (const Guard *guard = key->m->guards; guard && guard != write->guards; guard = guard->outer) {
        hold_guard(key, guard);
        mark(key, &key->tested, guard->test);
        if (!(guard->test->flags & HAS_HIT))
            mark(key, guard->holds ? &key->passed : &key->failed, guard->test);
    }
}

/* Under one key, an array of answers is indexed like a hash by its fields. */
static void hold_indexes(KeyContent *key, Value *stored, int depth)
{
    stored = refined(key->m, payload_of(stored));
    if (!depth || !(stored->flags & HAS_HIT) || (stored->kind != V_MAP && stored->kind != V_CHOICE))
        return;
    for (uint32_t i = 0; i < stored->count; i++) {
        if (stored->kids[i]->kind == V_PAIR)
            hold(key, stored->kids[i]->kids[0]);
        hold_indexes(key, stored->kids[i], depth - 1);
    }
}

/* A time to live that is also noted in the value is still no input, whatever it is called. */
static void hold_ttl(KeyContent *key, Value *ttl)
{
    ttl = bare(ttl);
    if (ttl->flags & IS_INPUT)
        mark(key, &key->held, ttl);
    else if (ttl->kind == V_OPERATION && ttl->op == OP_MULTIPLY && ttl->kids[1]->kind == V_NUMBER)
        hold_ttl(key, ttl->kids[0]);
}

/* A hit that is compared with an input, and loaded again when they differ, is never served for another. */
static void hold_checked(KeyContent *key, Value *test, int *budget)
{
    if (!(test->flags & HAS_HIT) || !(test->flags & HAS_INPUT) || test->kind == V_HIT || --*budget < 0)
        return;
    bool compares = test->kind == V_LOSSY || (test->kind == V_OPERATION && test->op == OP_EQUAL);
    for (uint32_t i = 0; i < test->count; i++) {
        if (compares && !(test->kids[i]->flags & HAS_HIT))
            hold(key, test->kids[i]);
        else if (test->kind == V_CHOICE || test->kind == V_OPERATION)
            hold_checked(key, test->kids[i], budget);
    }
}

void hold_write(KeyContent *key, const Event *write)
{
    enum { INDEX_DEPTH = 3 };
    for (const Guard *guard = write->guards; guard; guard = guard->outer) {
        if (fixes_input(key->m, guard))
            hold_guard(key, guard);
        hold_checked(key, guard->test, &(int){SEARCH_BUDGET});
    }
    hold_indexes(key, write->value, INDEX_DEPTH);
    /* A batch is written under whichever of the keys that it read were missing. */
    if (write->partner && write->partner->key->id != write->key->id)
        hold(key, write->partner->key);
    if (write->ttl)
        hold_ttl(key, write->ttl);
}

/* Tests, and what the current path knows of them. A test is a V_BOOL, a symbolic value that stands for its
 * own truth, a negation, or a choice between tests. */
#include <string.h>

#include "base/hash.h"
#include "base/words.h"
#include "trace/machine.h"

/* How far into a test, and how far back along the path, an answer is looked for. */
enum { TEST_DEPTH = 6, GUARDS_SEARCHED = 256 };

static bool is_negation(const Value *test)
{
    return test->kind == V_OPERATION && test->op == OP_NOT;
}

static Value *test_of_collection(Machine *m, Value *value)
{
    Value *inside = contents(m, value);
    bool is_collection = inside->kind == V_LIST || inside->kind == V_MAP;
    bool empty_is_false = m->language == LANG_PYTHON || m->language == LANG_PHP;
    if (inside->flags & IS_UPDATED)
        return test_of(m, inside->kids[0]->kids[0]);
    if (!is_collection || !empty_is_false || value->class_ || value->row_kind)
        return bool_value(m, true);
    for (uint32_t i = 0; i < inside->count; i++)
        if (is_plain_item(inside->kids[i]))
            return bool_value(m, true);
    return inside->count ? VALUE(m, V_LENGTH, NULL, inside) : bool_value(m, false);
}

static Value *test_of_choice(Machine *m, Value *choice)
{
    if (choice->arms > MAX_ARMS)
        return choice->flags & HAS_OBJECT ? VALUE(m, V_OPAQUE, NULL, choice) : choice;
    Value *test = choice->kids[0];
    Value *arms[2];
    for (int i = 0; i < 2; i++) {
        arms[i] = test_of(m, choice->kids[i + 1]);
        if (arms[i]->instance == test->instance)
            arms[i] = bool_value(m, i == 0);
        else if (is_negation(arms[i]) && arms[i]->kids[0]->instance == test->instance)
            arms[i] = bool_value(m, i != 0);
    }
    if (arms[0]->kind == V_BOOL && arms[1]->kind == V_BOOL && arms[0]->number != arms[1]->number)
        return arms[0]->number != 0 ? test : negation(m, test);
    return choice_of(m, test, arms[0], arms[1]);
}

Value *test_of(Machine *m, Value *value)
{
    switch (value->kind) {
    case V_BOOL:
        return value;
    case V_NULL:
    case V_NUMBER:
        return bool_value(m, value->number != 0);
    case V_STRING:
        if (m->language == LANG_PHP && value->name == SYM("0"))
            return bool_value(m, false);
        return bool_value(m, sym_length(value->name) || m->language == LANG_C);
    case V_TEXT:
        for (uint32_t i = 0; i < value->count; i++)
            if (value->kids[i]->kind <= V_STRING)
                return bool_value(m, true);
        return value->count == 1 ? test_of(m, value->kids[0]) : value;
    case V_CHOICE:
        return test_of_choice(m, value);
    case V_OBJECT:
        /* A client that was handed in may be missing. */
        return value->origin && value->origin->kind != V_INPUT ? value->origin : test_of_collection(m, value);
    case V_LIST:
    case V_MAP:
        return test_of_collection(m, value);
    default:
        return is_symbolic(value) ? value : bool_value(m, true);
    }
}

Value *negation(Machine *m, Value *value)
{
    Value *test = test_of(m, value);
    if (test->kind == V_BOOL)
        return bool_value(m, test->number == 0);
    if (is_negation(test) && is_negation(test->kids[0]))
        return test->kids[0];
    return operation_value(m, OP_NOT, test, NULL);
}

Value *both(Machine *m, Value *a, Value *b)
{
    return test_of(m, choice_of(m, a, b, bool_value(m, false)));
}

Value *either(Machine *m, Value *a, Value *b)
{
    return test_of(m, choice_of(m, a, bool_value(m, true), b));
}

static bool same_constant(Machine *m, const Value *a, const Value *b)
{
    bool a_text = a->kind >= V_STRING;
    bool b_text = b->kind >= V_STRING;
    if (a_text != b_text)
        return false;
    if (a_text)
        return constant_text(a) == constant_text(b);
    bool null_is_zero = m->language == LANG_C || m->language == LANG_GO;
    return a->number == b->number && (null_is_zero || (a->kind == V_NULL) == (b->kind == V_NULL));
}

/* A client's row asks whether an option was given, and one that is symbolic was. */
static bool is_given_option(const Machine *m, const Value *value)
{
    const Row *row = m->frame->row;
    return row && (row->backend || row->operates) && !(value->flags & HAS_HIT);
}

/* Go code that makes an error, or names a package's own, has one. */
static bool is_made_error(const Machine *m, const Value *value)
{
    if (m->language != LANG_GO || !value->name)
        return false;
    if (value->kind == V_EXTERNAL || value->kind == V_LAZY)
        return word_in(word_first(last_component(value->name)), "err");
    if (value->kind != V_CALL)
        return false;
    const char *callee = value->kids[0]->kind == V_EXTERNAL ? value->kids[0]->name : "";
    return value->name == SYM("Errorf") || (value->name == SYM("New") && strstr(callee, "errors"));
}

static Value *equality_to_constant(Machine *m, Value *value, Value *constant)
{
    if (is_constant(value))
        return bool_value(m, same_constant(m, value, constant));
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return test_of(m, choice_of(m, value->kids[0], equality_to_constant(m, value->kids[1], constant),
                                    equality_to_constant(m, value->kids[2], constant)));
    if (value->flags & IS_UPDATED)
        return equality_to_constant(m, value->kids[0]->kids[0], constant);
    if (value->kind == V_OBJECT && value->origin && !m->frame->row)
        value = value->origin;
    bool is_null = constant->kind == V_NULL;
    bool is_structure = value->kind > V_TEXT && !is_symbolic(value) && value->kind != V_CHOICE;
    if (is_null &&
        (is_structure || value->kind == V_TEXT || value->kind == V_DIGEST || is_made_error(m, value)))
        return bool_value(m, false);
    if (is_given_option(m, value) && (is_null || constant->kind == V_STRING))
        return bool_value(m, false);
    if (is_structure && m->language != LANG_C && m->language != LANG_GO)
        return bool_value(m, false);
    if (constant->kind == V_BOOL && (is_negation(value) || value->op == OP_EQUAL) &&
        value->kind == V_OPERATION)
        return constant->number != 0 ? value : negation(m, value);
    return operation_value(m, OP_EQUAL, value, is_null ? null_value(m) : constant);
}

Value *equality(Machine *m, Value *a, Value *b)
{
    if (is_constant(b))
        return equality_to_constant(m, a, b);
    if (is_constant(a))
        return equality_to_constant(m, b, a);
    return operation_value(m, OP_EQUAL, a, b);
}

Value *less_than(Machine *m, Value *a, Value *b)
{
    if (a->kind <= V_NUMBER && b->kind <= V_NUMBER)
        return bool_value(m, a->number < b->number);
    if (a->kind == V_CHOICE && a->arms <= MAX_ARMS && b->kind == V_NUMBER)
        return test_of(m, choice_of(m, a->kids[0], less_than(m, a->kids[1], b), less_than(m, a->kids[2], b)));
    Value *test = operation_value(m, OP_LESS, a, b);
    bool is_sign_test = (a->kind == V_NUMBER && a->number <= 1) || (b->kind == V_NUMBER && b->number <= 1);
    if (!is_sign_test)
        PUSH(m->arena, m->measured, test);
    return test;
}

static bool is_equality(const Value *test)
{
    return test->kind == V_OPERATION && test->op == OP_EQUAL;
}

/* What one guard says of a test that is not its own. */
static Truth implied_by(const Guard *guard, const Value *test)
{
    const Value *known = guard->test;
    if (!guard->holds)
        return MAYBE;
    if (is_equality(test) && test->kids[1]->kind == V_NULL && test->kids[0]->instance == known->instance)
        return NO;
    if (!is_equality(known) || known->kids[1]->kind > V_STRING)
        return MAYBE;
    if (known->kids[1]->kind == V_NULL && known->kids[0]->instance == test->instance)
        return NO;
    bool same_subject = is_equality(test) && test->kids[0]->instance == known->kids[0]->instance;
    return same_subject && test->kids[1]->kind == known->kids[1]->kind ? NO : MAYBE;
}

/* A guard and a test bear on each other only when they are about the same value. */
static uint32_t subject_bit(const Value *test)
{
    while (is_equality(test))
        test = test->kids[0];
    return (uint32_t)(hash_mix(0, test->instance) % (GUARD_FILTER_WORDS * 64UL));
}

static Truth truth_by_guards(Machine *m, const Value *test)
{
    uint32_t bit = subject_bit(test);
    int searched = 0;
    for (const Guard *guard = m->guards;
         guard && (guard->subjects[bit / 64] >> (bit % 64) & 1) && searched++ < GUARDS_SEARCHED;
         guard = guard->outer) {
        if (guard->test->instance == test->instance)
            return guard->holds ? YES : NO;
        if (implied_by(guard, test) == NO)
            return NO;
    }
    m->steps += m->guards ? MIN(m->guards->count, (uint32_t)GUARDS_SEARCHED) / 32 : 0;
    return MAYBE;
}

static Truth truth_within(Machine *m, const Value *test, int depth)
{
    if (test->kind == V_BOOL)
        return test->number != 0 ? YES : NO;
    if (is_negation(test)) {
        Truth inner = truth_within(m, test->kids[0], depth);
        return inner == MAYBE ? MAYBE : inner == YES ? NO : YES;
    }
    Truth known = truth_by_guards(m, test);
    if (known != MAYBE || test->kind != V_CHOICE || !depth)
        return known;
    Truth which = truth_within(m, test->kids[0], depth - 1);
    if (which != MAYBE)
        return truth_within(m, test->kids[which == YES ? 1 : 2], depth - 1);
    Truth first = truth_within(m, test->kids[1], depth - 1);
    return first != MAYBE && first == truth_within(m, test->kids[2], depth - 1) ? first : MAYBE;
}

Truth truth_of(Machine *m, Value *test)
{
    return truth_within(m, test, TEST_DEPTH);
}

static void assume_parts(Machine *m, Value *choice, bool holds)
{
    Truth opposite = holds ? NO : YES;
    Truth which = truth_of(m, choice->kids[0]);
    if (which == MAYBE) {
        if (truth_of(m, choice->kids[1]) == opposite)
            which = NO;
        else if (truth_of(m, choice->kids[2]) == opposite)
            which = YES;
        else
            return;
        assume(m, choice->kids[0], which == YES, GUARD_IMPLIED);
    }
    assume(m, choice->kids[which == YES ? 1 : 2], holds, GUARD_IMPLIED);
}

void assume(Machine *m, Value *test, bool holds, GuardKind kind)
{
    for (; is_negation(test); test = test->kids[0])
        holds = !holds;
    if (test->kind == V_BOOL)
        return;
    Guard *guard = NEW(m->arena, Guard);
    *guard = (Guard){m->guards, test, holds, kind, m->at, m->guards ? m->guards->count + 1 : 1, {0}};
    if (m->guards)
        memcpy(guard->subjects, m->guards->subjects, sizeof guard->subjects);
    uint32_t bit = subject_bit(test);
    guard->subjects[bit / 64] |= 1ULL << (bit % 64);
    m->guards = guard;
    if (test->kind == V_CHOICE && ++m->steps < MAX_STEPS)
        assume_parts(m, test, holds);
}

Value *refined(Machine *m, Value *value)
{
    while (value->kind == V_CHOICE) {
        Truth truth = truth_of(m, value->kids[0]);
        if (truth == MAYBE)
            break;
        value = value->kids[truth == YES ? 1 : 2];
    }
    return value;
}

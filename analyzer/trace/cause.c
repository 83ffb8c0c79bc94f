/* Tells from a path's guards what the source had said: that there is no such row, or that it failed. */
#include <string.h>

#include "base/words.h"
#include "trace/reading.h"

static bool is_error(Machine *m, Value *value)
{
    return value->kind == V_ERROR || (value->label && names(m, value->label, NAMES_ERROR)) ||
           (value->kind == V_FIELD && names(m, value->name, NAMES_ERROR));
}

static bool is_from_source(const Value *value, int depth)
{
    if (value->kind == V_CAUGHT)
        return value->number != 0;
    if ((value->flags & (HAS_SOURCE | HAS_HIT)) == HAS_SOURCE)
        return true;
    for (uint32_t i = 0; i < value->count && depth && !(value->flags & HAS_HIT); i++)
        if (is_from_source(value->kids[i], depth - 1))
            return true;
    return false;
}

static Cause cause_of_catch(Machine *m, Sym classes)
{
    const char *at = classes;
    do {
        size_t length = strcspn(at, " ");
        if (!names(m, sym_n(at, length), NAMES_NOT_FOUND))
            return CAUSE_FAILURE;
        at += length + (at[length] != 0);
    } while (*at);
    return CAUSE_NOT_FOUND;
}

static bool is_status(Value *value)
{
    return name_has_word(value_leaf(value), "status code rc ret res rv result err");
}

static Cause cause_of_equality(Machine *m, Value *subject, Value *other, bool holds)
{
    Sym name = other->label                                         ? other->label
               : other->kind == V_NUMBER || other->kind == V_STRING ? constant_text(other)
                                                                    : value_leaf(other);
    bool is_zero = other->kind <= V_NUMBER && other->number == 0 && !other->label;
    if (names(m, name, NAMES_NOT_FOUND))
        return holds ? CAUSE_NOT_FOUND : CAUSE_NONE;
    if (names(m, name, NAMES_SUCCESS) || (name == SYM("200") && is_status(subject)))
        return holds ? CAUSE_NONE : CAUSE_FAILURE;
    if (names(m, name, NAMES_FAILURE) || name == SYM("-1"))
        return holds ? CAUSE_FAILURE : CAUSE_NONE;
    if (is_error(m, subject))
        return is_zero && !holds ? CAUSE_FAILURE : CAUSE_NONE;
    bool counts_rows =
        subject->kind == V_LENGTH || name_has_word(value_leaf(subject), "found exists count rows ntuples");
    if (other->kind == V_NUMBER && !counts_rows)
        return CAUSE_NONE;
    return is_zero && holds ? CAUSE_NOT_FOUND : CAUSE_NONE;
}

static Cause cause_of_test(Machine *m, Value *test, bool holds, int depth)
{
    if (test->kind == V_OPERATION && test->op == OP_NOT)
        return cause_of_test(m, test->kids[0], !holds, depth);
    if (test->kind == V_CHOICE) {
        /* Any one way for it to come out so may be the reason. */
        Cause worst = CAUSE_NONE;
        for (uint32_t arm = 1; arm <= 2 && depth; arm++) {
            Truth opposite = holds ? NO : YES;
            if (truth_of(m, test->kids[arm]) == opposite ||
                truth_of(m, test->kids[0]) == (arm == 1 ? NO : YES))
                continue;
            Cause first = cause_of_test(m, test->kids[0], arm == 1, depth - 1);
            Cause second = cause_of_test(m, test->kids[arm], holds, depth - 1);
            worst = MAX(worst, first == CAUSE_NOT_FOUND || second == CAUSE_NOT_FOUND ? CAUSE_NOT_FOUND
                                                                                     : MAX(first, second));
        }
        return worst;
    }
    if (!is_from_source(test, 4))
        return CAUSE_NONE;
    if (test->kind == V_CAUGHT)
        return holds ? cause_of_catch(m, test->name) : CAUSE_NONE;
    if (test->kind == V_OPERATION && (test->op == OP_EQUAL || test->op == OP_INSTANCE_OF))
        return cause_of_equality(m, test->kids[0], test->kids[1], holds);
    if (test->kind == V_OPERATION && test->op == OP_LESS) {
        bool is_negative =
            test->kids[1]->kind == V_NUMBER && test->kids[1]->number == 0 && test->kids[0]->kind != V_LENGTH;
        bool has_rows =
            test->kids[0]->kind == V_NUMBER && test->kids[0]->number == 0 && test->kids[1]->kind == V_LENGTH;
        return is_negative && holds ? CAUSE_FAILURE : has_rows && !holds ? CAUSE_NOT_FOUND : CAUSE_NONE;
    }
    Sym name = test->kind == V_CALL || test->kind == V_LOSSY ? test->name : value_leaf(test);
    if (name == SYM("<missing>") || names(m, name, NAMES_NOT_FOUND))
        return holds ? CAUSE_NOT_FOUND : CAUSE_NONE;
    if (name == SYM("<failed>") || is_error(m, test) || names(m, name, NAMES_FAILURE))
        return holds ? CAUSE_FAILURE : CAUSE_NONE;
    if (test->kind == V_FIELD && names(m, name, NAMES_SUCCESS))
        return holds ? CAUSE_NONE : CAUSE_FAILURE;
    bool is_flag = names(m, name, NAMES_FLAG | NAMES_CHECK) && !name_has_word(name, "exists");
    bool is_code =
        m->language == LANG_C && is_number(test) && !name_has_word(value_leaf(test), "found exists");
    bool is_other_field = test->kind == V_FIELD && !name_has_word(name, "length rows count found exists");
    return holds || is_flag || is_code || is_other_field || test->kind == V_OPERATION || test->kind == V_LOSSY
               ? CAUSE_NONE
               : CAUSE_NOT_FOUND;
}

Cause cause_on_path(Machine *m, const Guard *end, bool negated, Location *at)
{
    enum { TEST_DEPTH = 4 };
    Cause found = CAUSE_NONE;
    bool is_told_apart = false;
    for (const Guard *guard = m->guards; guard && guard != end; guard = guard->outer) {
        if (guard->test->kind == V_CHOICE && guard->kind == GUARD_LEFTOVER && !negated)
            continue;
        Cause cause = cause_of_test(m, guard->test, guard->holds != negated, TEST_DEPTH);
        /* The innermost test is the most exact: a caught error that is then found to be a 404. */
        if (cause && (!found || (negated && cause == CAUSE_NOT_FOUND)) && !is_told_apart) {
            found = cause;
            *at = guard->test->kind == V_CAUGHT ? guard->test->at : guard->at;
        }
        is_told_apart = found == CAUSE_NOT_FOUND;
    }
    return found;
}

/* Tells from a path's guards what the source had said: that there is no such row, or that it failed. */
#include <string.h>

#include "base/words.h"
#include "trace/reading.h"

/* How far into a test its subject is looked for. */
enum { TEST_DEPTH = 4 };
enum { HTTP_SUCCESS_END = 299, HTTP_END = 599 };

static Cause when(bool holds, Cause cause)
{
    return holds ? cause : CAUSE_NONE;
}

static bool is_error(Machine *m, Value *value)
{
    return value->kind == V_ERROR || (value->label && names(m, value->label, NAMES_ERROR)) ||
           (value->kind == V_FIELD && names(m, value->name, NAMES_ERROR));
}

static bool is_operation(const Value *value, Operator op)
{
    return value->kind == V_OPERATION && value->op == op;
}

static bool is_zero(const Value *value)
{
    return value->kind == V_NUMBER && value->number == 0;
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

static Sym name_of(Value *value)
{
    return value->kind == V_CALL || value->kind == V_LOSSY ? value->name : value_leaf(value);
}

static bool is_status(Value *value)
{
    return name_has_word(name_of(value), "status code rc ret res rv result err") ||
           name_has_word(value_leaf(value), "status code rc ret res rv result err");
}

static bool counts_rows(Value *value)
{
    return value->kind == V_LENGTH || name_has_word(value_leaf(value), "found exists count rows") ||
           name_has_word(name_of(value), "count rows ntuples qntuples");
}

/* PHP's own functions give false for a failure, and never for "no such row". */
static Cause cause_of_nothing(const Value *value)
{
    bool fails =
        value->kind == V_CALL && (value->name == SYM("curl_exec") || value->name == SYM("mysqli_query") ||
                                  value->name == SYM("pg_query") || value->name == SYM("file_get_contents"));
    return fails ? CAUSE_FAILURE : CAUSE_NOT_FOUND;
}

/* Whether a false value means that there is no row, as it does not for a flag, a code or a row's field. */
static bool stands_for_row(Machine *m, Value *value)
{
    Sym name = name_of(value);
    if (value->kind == V_OPERATION || value->kind == V_LOSSY)
        return false;
    if (names(m, name, NAMES_FLAG | NAMES_CHECK))
        return name_has_word(name, "exists");
    if (m->language == LANG_C && is_number(value))
        return counts_rows(value);
    return value->kind != V_FIELD || name_has_word(name, "length rows count found exists");
}

static Sym compared_name(Value *value)
{
    if (value->label)
        return value->label;
    return value->kind == V_NUMBER || value->kind == V_STRING ? constant_text(value) : value_leaf(value);
}

static Cause cause_of_equality(Machine *m, Value *subject, Value *other, bool holds)
{
    Sym name = compared_name(other);
    if (names(m, name, NAMES_NOT_FOUND))
        return when(holds, CAUSE_NOT_FOUND);
    if (names(m, name, NAMES_SUCCESS) || (name == SYM("200") && is_status(subject)))
        return when(!holds, CAUSE_FAILURE);
    if (names(m, name, NAMES_FAILURE) || name == SYM("-1"))
        return when(holds, CAUSE_FAILURE);
    bool is_nothing = other->kind <= V_NUMBER && other->number == 0 && !other->label;
    if (is_error(m, subject))
        return when(is_nothing && !holds, CAUSE_FAILURE);
    bool is_flag = other->kind == V_BOOL && subject->kind == V_FIELD && !stands_for_row(m, subject);
    return when(is_nothing && holds && !is_flag && (other->kind != V_NUMBER || counts_rows(subject)),
                cause_of_nothing(subject));
}

static bool is_http_bound(const Value *value)
{
    return value->kind == V_NUMBER && value->number >= HTTP_SUCCESS_END && value->number <= HTTP_END;
}

static Cause cause_of_less(Machine *m, Value *left, Value *right, bool holds)
{
    if (is_zero(right) && left->kind != V_LENGTH)
        return when(holds, CAUSE_FAILURE);
    if (is_zero(left) && counts_rows(right))
        return when(!holds, CAUSE_NOT_FOUND);
    if (is_zero(left) && m->language == LANG_C && right->kind == V_CALL && is_status(right))
        return when(!holds, CAUSE_FAILURE); /* `rc <= 0` */
    if (right->kind == V_NUMBER && right->number == 1 && counts_rows(left))
        return when(holds, CAUSE_NOT_FOUND);
    if (is_http_bound(right) && is_status(left))
        return when(!holds, CAUSE_FAILURE);
    return when(holds && is_http_bound(left) && is_status(right), CAUSE_FAILURE);
}

static Cause cause_of_truth(Machine *m, Value *value, bool holds)
{
    Sym name = name_of(value);
    if (name == SYM("<missing>") || names(m, name, NAMES_NOT_FOUND))
        return when(holds, CAUSE_NOT_FOUND);
    if (name == SYM("<failed>") || is_error(m, value) || names(m, name, NAMES_FAILURE))
        return when(holds, CAUSE_FAILURE);
    bool asks_response = value->kind == V_FIELD || (value->kind == V_CALL && value->count == 1);
    if (asks_response && names(m, name, NAMES_SUCCESS))
        return when(!holds, CAUSE_FAILURE);
    return when(!holds && stands_for_row(m, value), cause_of_nothing(value));
}

static Cause cause_of_test(Machine *m, Value *test, bool holds, int depth);

/* Any one way for an `and` or an `or` to come out so may be the reason. */
static Cause cause_of_choice(Machine *m, Value *choice, bool holds, int depth)
{
    Cause worst = CAUSE_NONE;
    for (uint32_t arm = 1; arm <= 2 && depth; arm++) {
        bool is_ruled_out = truth_of(m, choice->kids[arm]) == (holds ? NO : YES) ||
                            truth_of(m, choice->kids[0]) == (arm == 1 ? NO : YES);
        if (is_ruled_out)
            continue;
        Cause first = cause_of_test(m, choice->kids[0], arm == 1, depth - 1);
        Cause second = cause_of_test(m, choice->kids[arm], holds, depth - 1);
        bool is_not_found = first == CAUSE_NOT_FOUND || second == CAUSE_NOT_FOUND;
        worst = MAX(worst, is_not_found ? CAUSE_NOT_FOUND : MAX(first, second));
    }
    return worst;
}

static Cause cause_of_test(Machine *m, Value *test, bool holds, int depth)
{
    if (is_operation(test, OP_NOT))
        return cause_of_test(m, test->kids[0], !holds, depth);
    if (test->kind == V_CHOICE)
        return cause_of_choice(m, test, holds, depth);
    if (!is_from_source(test, TEST_DEPTH))
        return CAUSE_NONE;
    if (test->kind == V_CAUGHT)
        return when(holds, cause_of_catch(m, test->name));
    if (is_operation(test, OP_EQUAL) || is_operation(test, OP_INSTANCE_OF))
        return cause_of_equality(m, test->kids[0], test->kids[1], holds);
    if (is_operation(test, OP_LESS))
        return cause_of_less(m, test->kids[0], test->kids[1], holds);
    return cause_of_truth(m, test, holds);
}

static Cause cause_of_guard(Machine *m, const Guard *guard, bool negated)
{
    return cause_of_test(m, guard->test, guard->holds != negated, TEST_DEPTH);
}

/* With a `call`, only the error that this call gave. */
static bool mentions_error(const Value *value, const Value *call, int depth)
{
    if (value->kind == V_ERROR)
        return !call || value->kids[0]->instance == call->instance;
    for (uint32_t i = 0; i < value->count && depth; i++)
        if (mentions_error(value->kids[i], call, depth - 1))
            return true;
    return false;
}

/* The code looks into the error, and lets only some kinds of it come this way. */
static bool picks_among_errors(Machine *m, const Guard *guard)
{
    const Value *test = guard->test;
    bool asks_if_any =
        test->kind == V_ERROR || (is_operation(test, OP_EQUAL) && test->kids[1]->kind == V_NULL);
    return guard->kind == GUARD_LEFTOVER && !asks_if_any && mentions_error(test, NULL, TEST_DEPTH) &&
           cause_of_guard(m, guard, true) != CAUSE_NOT_FOUND;
}

/* The code or status that a test compares with a constant; NULL for any other test. */
static const Value *compared_code(const Value *test)
{
    if (!is_operation(test, OP_EQUAL) && !is_operation(test, OP_LESS))
        return NULL;
    return test->kids[test->kids[0]->kind == V_NUMBER];
}

/* Anything but success is "not found" once the failures have left, as after `if (rc == DB_ERROR) return`. */
static bool failures_have_left(Machine *m, const Guard *failure, const Guard *end)
{
    const Value *code = compared_code(failure->test);
    if (!code || (is_operation(failure->test, OP_EQUAL) && failure->holds))
        return false;
    for (const Guard *guard = failure->outer; guard && guard != end; guard = guard->outer) {
        const Value *earlier = compared_code(guard->test);
        if (earlier && earlier->instance == code->instance && cause_of_guard(m, guard, true) == CAUSE_FAILURE)
            return true;
    }
    return false;
}

/* The catch let only "not found" through, and its path has since met the one without a failure. */
static bool was_picked_before(Machine *m, const Guard *caught)
{
    for (const Guard *guard = caught->outer; guard; guard = guard->outer)
        if (mentions_error(guard->test, caught->test, 2 * TEST_DEPTH) &&
            cause_of_guard(m, guard, false) == CAUSE_NOT_FOUND)
            return true;
    return false;
}

static bool is_about_an_answer(const Guard *guard)
{
    const Value *test = guard->test;
    return test->kind != V_CAUGHT && test->kind != V_CHOICE && (test->flags & HAS_SOURCE) &&
           !mentions_error(test, NULL, TEST_DEPTH);
}

/* The part of a combined test that speaks of this cause; NULL when none does by itself. */
static const Value *telling_part(Machine *m, Value *test, Cause cause, int depth)
{
    if (test->kind != V_CHOICE && !is_operation(test, OP_NOT))
        return cause_of_test(m, test, true, 0) == cause || cause_of_test(m, test, false, 0) == cause ? test
                                                                                                     : NULL;
    const Value *found = NULL;
    for (uint32_t i = test->count; i-- && depth && !found;)
        found = telling_part(m, test->kids[i], cause, depth - 1);
    return found;
}

static Location place_of(Machine *m, const Guard *guard, Cause cause)
{
    const Value *part = telling_part(m, guard->test, cause, 2 * TEST_DEPTH);
    return part && (part->kind == V_CAUGHT || part->at.file != guard->at.file) && part->at.file ? part->at
                                                                                                : guard->at;
}

static bool was_asked_before(const Value *test, const Event *read, int depth)
{
    if (test->kind == V_CALL && test->limit)
        return test->limit <= read->sources;
    bool has_source = false;
    for (uint32_t i = 0; i < test->count && depth; i++) {
        if (!(test->kids[i]->flags & HAS_SOURCE))
            continue;
        if (!was_asked_before(test->kids[i], read, depth - 1))
            return false;
        has_source = true;
    }
    return has_source;
}

/* A wrapper's catch around its own client call is for a failure of the cache, and not of the source. */
static bool guards_the_client(const Machine *m, const Value *caught)
{
    EACH(event, m->events) {
        SiteList path = (*event)->path;
        if (path.count < 2 || path.items[path.count - 1].at.file != caught->at.file ||
            path.items[0].at.file == caught->at.file || (*event)->access != ACCESS_READ)
            continue;
        for (const Guard *guard = (*event)->guards; guard; guard = guard->outer)
            if (guard->test->instance == caught->instance)
                return true;
    }
    return false;
}

static bool says_nothing(const Machine *m, const Guard *guard, const Event *read)
{
    for (const Guard *before = read ? read->guards : NULL; before; before = before->outer)
        if (before->test->instance == guard->test->instance && before->holds == guard->holds)
            return true;
    if (guard->test->kind == V_CAUGHT)
        return guards_the_client(m, guard->test);
    return (guard->test->kind == V_CHOICE && guard->kind == GUARD_LEFTOVER) ||
           (read && was_asked_before(guard->test, read, 2 * TEST_DEPTH));
}

Cause cause_on_path(Machine *m, const Guard *end, const Event *read, Location *at)
{
    bool is_picked = false;
    bool has_answer = false;
    /* The innermost test is the most exact: a caught error that is then found to be a 404. */
    for (const Guard *guard = m->guards; guard && guard != end; guard = guard->outer) {
        Cause cause = says_nothing(m, guard, read) ? CAUSE_NONE : cause_of_guard(m, guard, false);
        if (cause == CAUSE_NONE) {
            is_picked |= picks_among_errors(m, guard);
            has_answer |= is_about_an_answer(guard);
            continue;
        }
        if (guard->test->kind == V_CAUGHT && has_answer) /* an earlier failure, which the code got over */
            return CAUSE_NONE;
        is_picked |= guard->test->kind == V_CAUGHT && was_picked_before(m, guard);
        *at = place_of(m, guard, cause);
        return is_picked || failures_have_left(m, guard, end) ? CAUSE_NOT_FOUND : cause;
    }
    return CAUSE_NONE;
}

Location not_found_exit(Machine *m, const Guard *end)
{
    for (const Guard *guard = m->guards; guard && guard != end; guard = guard->outer)
        if (cause_of_guard(m, guard, true) == CAUSE_NOT_FOUND)
            return place_of(m, guard, CAUSE_NOT_FOUND);
    return (Location){0};
}

bool error_goes_unchecked(Machine *m, const Value *call)
{
    enum { DEEPEST_MENTION = 8 };
    bool gives_error = false;
    EACH(failing, m->failing_calls)
        gives_error |= (*failing)->instance == call->instance;
    for (const Guard *guard = m->guards; guard && gives_error; guard = guard->outer)
        if (mentions_error(guard->test, call, DEEPEST_MENTION) ||
            cause_of_guard(m, guard, true) == CAUSE_NOT_FOUND)
            return false;
    return gives_error;
}

/* How a read tells a hit from a miss, and whether "not found" leaves its fill with nothing stored. */
#include <ctype.h>

#include "trace/reading.h"

enum { TEST_DEPTH = 8 };
enum { NOTHING_ANY = NOTHING_NULL | NOTHING_FALSE | NOTHING_TEXT | NOTHING_LIST };

typedef struct {
    Machine *m;
    const Event *read;
    MissTest found;
} MissSearch;

static Value *hit_behind(Machine *m, Value *value, bool *is_decoded)
{
    for (int depth = 0; depth < TEST_DEPTH && value->count; depth++) {
        if (value->kind == V_HIT || value->kind == V_CALL || value->kind == V_LOSSY || value->kind == V_ERROR)
            break;
        *is_decoded |= value->kind == V_PARSED;
        value = refined(m, value->kids[0]);
    }
    return value;
}

/* A framework gives back the very null or false that it was given. Redis's own commands give only text. */
static bool keeps_types(const MissSearch *s)
{
    bool is_redis_command = s->read->command && isupper((unsigned char)*s->read->command);
    return !is_redis_command && (s->m->language == LANG_PYTHON || s->m->language == LANG_PHP);
}

/* In C a reply is a pointer, which is there even when its text is empty. */
static bool is_reply_pointer(const MissSearch *s, const Value *subject, const Value *hit, bool is_compared)
{
    return s->m->language == LANG_C && (subject == hit || (!is_compared && subject->kind != V_LENGTH) ||
                                        (subject->kind == V_FIELD && subject->name == SYM("type")));
}

static void note_subject(MissSearch *s, Value *subject, uint8_t nothing, bool is_compared)
{
    bool is_decoded = false;
    Value *hit = hit_behind(s->m, subject, &is_decoded);
    if (hit->kind != V_HIT || !same_key(hit->event, s->read) ||
        is_reply_pointer(s, subject, hit, is_compared))
        return;
    if (s->m->language == LANG_JS && subject->kind != V_LENGTH) /* an empty list is true there */
        nothing &= ~NOTHING_LIST;
    if (is_decoded)
        s->found.serialized |= nothing;
    else if ((nothing & NOTHING_TEXT) || (subject == hit && keeps_types(s)))
        s->found.plain |= nothing;
}

static uint8_t nothing_equal_to(const Value *constant)
{
    if (constant->kind == V_NULL)
        return NOTHING_NULL;
    if (constant->kind == V_BOOL)
        return constant->number == 0 ? NOTHING_FALSE : 0;
    bool is_empty = (constant->kind == V_NUMBER && constant->number == 0 && !constant->label) ||
                    (constant->kind == V_STRING && !*constant->name);
    return is_empty ? NOTHING_ANY : 0;
}

/* Notes the stored values that make the test come out this way. */
static void search_test(MissSearch *s, Value *test, bool holds, int depth)
{
    if (!(test->flags & HAS_HIT) || !depth)
        return;
    if (test->kind == V_CHOICE) {
        for (uint32_t arm = 1; arm <= 2; arm++) {
            if (test->kids[arm]->kind == V_BOOL && (test->kids[arm]->number != 0) != holds)
                continue;
            search_test(s, test->kids[0], arm == 1, depth - 1);
            search_test(s, test->kids[arm], holds, depth - 1);
        }
    } else if (test->kind != V_OPERATION) {
        if (!holds)
            note_subject(s, test, NOTHING_ANY, false);
    } else if (test->op == OP_NOT) {
        search_test(s, test->kids[0], !holds, depth);
    } else if (test->op == OP_EQUAL && holds) {
        note_subject(s, test->kids[0], nothing_equal_to(test->kids[1]), true);
    } else if (test->op == OP_LESS && !holds) {
        note_subject(s, test->kids[1], nothing_equal_to(test->kids[0]), true);
    }
}

static void find_miss_test(Machine *m, const Event *read, Operation *operation)
{
    MissSearch search = {m, read, {0}};
    for (const Guard *guard = read->partner->guards; guard; guard = guard->outer) {
        MissTest before = search.found;
        if (guard->kind != GUARD_IMPLIED)
            search_test(&search, guard->test, guard->holds, TEST_DEPTH);
        if (before.plain != search.found.plain || before.serialized != search.found.serialized)
            operation->miss_test_at = guard->at;
    }
    operation->miss_test = search.found;
}

static bool has_marker_write(const Machine *m, const Event *read)
{
    EACH(other, m->events)
        if (*other != read->partner && (*other)->partner == read && !((*other)->value->flags & HAS_SOURCE))
            return true;
    return false;
}

void describe_read(Machine *m, const Event *read, Operation *operation)
{
    if (read->decoded)
        describe_shape(m, read->decoded, &operation->shape);
    if (!read->partner)
        return;
    const Guard *own = m->guards;
    m->guards = read->partner->guards;
    find_miss_test(m, read, operation);
    if (!has_marker_write(m, read))
        operation->uncached_miss = not_found_exit(m, read->guards);
    m->guards = own;
}

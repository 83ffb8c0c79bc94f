/* What a write stores, for how long and why, and how a read tells a hit from a miss. */
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "trace/reading.h"

static bool only_encodes(const Value *value)
{
    return value->kind == V_SERIAL || value->kind == V_SAME || value->kind == V_ENCODED ||
           (value->kind == V_TEXT &&
            (value->count == 1 || (value->count == 2 && value->kids[1]->kind == V_CUT))) ||
           (value->kind == V_LIST && (value->flags & IS_TUPLE) && value->count);
}

Value *payload_of(Value *value)
{
    while (only_encodes(value))
        value = value->kids[0];
    return value;
}

static Value *decided_payload(Machine *m, Value *value, Sym *serializer)
{
    for (value = refined(m, value); only_encodes(value); value = refined(m, value->kids[0]))
        if (value->kind == V_SERIAL && !*serializer)
            *serializer = value->name;
    if (value->kind == V_CALL && names(m, value->name, NAMES_SERIALIZER) && !*serializer)
        *serializer = value->name;
    return value;
}

Ttl ttl_of(Machine *m, Value *seconds)
{
    if (!seconds)
        return (Ttl){TTL_UNKNOWN, 0, NULL};
    seconds = refined(m, seconds);
    if (seconds->kind == V_NULL)
        return (Ttl){TTL_FOREVER, 0, NULL};
    if (seconds->kind == V_NUMBER && fabs(seconds->number) < 1e15)
        return (Ttl){TTL_SECONDS, (int64_t)ceil(seconds->number), NULL};
    Sym name = seconds->kind == V_CHOICE || seconds->kind == V_OPERATION || seconds->kind == V_CALL
                   ? SYM("")
                   : value_name(seconds);
    return (Ttl){*name ? TTL_VARIABLE : TTL_UNKNOWN, 0, *name ? name : NULL};
}

static Content content_of(Machine *m, Value *value)
{
    Sym text = value->kind >= V_STRING ? constant_text(value) : NULL;
    if (text)
        return !sym_length(text) || text == SYM("[]") || text == SYM("{}") || text == SYM("null")
                   ? CONTENT_EMPTY
                   : CONTENT_MARKER;
    if (value->kind <= V_NUMBER)
        return value->kind != V_NUMBER && value->number == 0 ? CONTENT_EMPTY : CONTENT_SCALAR;
    if (value->kind == V_LIST || value->kind == V_MAP)
        return !value->count ? CONTENT_EMPTY : value->kind == V_LIST ? CONTENT_LIST : CONTENT_RECORD;
    if (value->kind == V_TEXT)
        return CONTENT_TEXT;
    TypeKind kind = value->type ? value->type->kind : T_UNKNOWN;
    if (kind == T_RECORD || kind == T_MAP || kind == T_LIST)
        return kind == T_LIST ? CONTENT_LIST : CONTENT_RECORD;
    Sym leaf = value_leaf(value);
    bool is_computed = value->kind == V_OPERATION || value->kind == V_LOSSY || value->kind == V_DIGEST ||
                       (value->kind == V_FORMAT && value->op != CHARS_ANY);
    bool is_scalar =
        is_number(value) || kind == T_BOOL || is_computed ||
        (value->flags & HAS_UNSTABLE && !(value->flags & HAS_SOURCE)) || value->tenant ||
        (names(m, leaf, NAMES_ID | NAMES_FLAG | NAMES_QUANTITY) && !word_in(word_last(leaf), "ids page")) ||
        word_in(word_last(leaf), "code otp nonce secret status timestamp url version") ||
        (value->kind == V_CALL && word_in(word_last(value->name), "count exists sum"));
    return is_scalar ? CONTENT_SCALAR : CONTENT_UNKNOWN;
}

static Sym loader_of(const Value *value, int depth)
{
    if (!(value->flags & HAS_SOURCE) || !depth)
        return NULL;
    if (value->kind == V_CALL) {
        Sym base = value->op || value->kids[0]->count ? value_name(value->kids[0]) : SYM("");
        return *base && base != value->name ? sym_printf("%s.%s", base, value->name) : value->name;
    }
    for (uint32_t i = value->kind == V_CHOICE; i < value->count; i++)
        if (value->kids[i]->flags & HAS_SOURCE)
            return loader_of(value->kids[i], depth - 1);
    return NULL;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const Sym *)a, *(const Sym *)b);
}

static Sym member_text(const Member *member)
{
    static const char *const kinds[] = {"",     "bool", "int",    "float",   "text",
                                        "list", "map",  "record", "function"};
    const Type *type = member->type;
    if (!type || (!type->name && type->kind == T_UNKNOWN))
        return member->name;
    Sym text = sym_printf("%s: %s", member->name, type->name ? type->name : kinds[type->kind]);
    return type->length ? sym_printf("%s[%u]", text, type->length) : text;
}

static void describe_shape(Machine *m, Value *value, Shape *shape)
{
    if (value->kind == V_LIST && value->count)
        value = any_item(m, value);
    while (value->kind == V_ABSORBED && !value->class_)
        value = value->kids[0];
    const Class *class_ = class_of(m, value, true);
    shape->type = *type_name(value) && value->class_ ? type_name(value) : NULL;
    for (uint32_t i = 0; class_ && i < class_->members.count; i++)
        if (!(class_->members.items[i].flags & MF_STATIC))
            PUSH(m->arena, shape->fields, member_text(&class_->members.items[i]));
    for (uint32_t i = 0; value->kind == V_MAP && !(class_ && class_->members.count) && i < value->count; i++)
        if (value->kids[i]->kind == V_PAIR && value->kids[i]->kids[0]->kind == V_STRING)
            PUSH(m->arena, shape->fields, value->kids[i]->kids[0]->name);
    if (m->language != LANG_C || shape->serializer)
        SORT(shape->fields, by_text);
}

static bool is_list_of_rows(const Value *value)
{
    for (uint32_t i = 0; value->kind == V_LIST && i < value->count; i++)
        if (is_plain_item(value->kids[i]))
            return false;
    return (value->flags & HAS_SOURCE) &&
           (value->kind == V_LIST ||
            (value->kind == V_CALL && word_in(word_last(value->name), "all fetchall col results")));
}

static Outcome outcome_here(Machine *m, const Event *write, Value *ttl, Shape *shape)
{
    Sym serializer = NULL;
    Value *value = decided_payload(m, write->value, &serializer);
    Outcome outcome = {
        .content = content_of(m, value), .ttl = ttl_of(m, ttl), .may_be_empty = is_list_of_rows(value)};
    const Guard *start = write->partner ? write->partner->guards : NULL;
    /* What came from a source on this path is an answer, even if an earlier source failed. */
    if (!(value->flags & (HAS_SOURCE | HAS_HIT)) && (!(value->flags & HAS_INPUT) || value->kind == V_MAP))
        outcome.cause = cause_on_path(m, start, false, &outcome.cause_at);
    if (outcome.cause == CAUSE_NONE && outcome.content != CONTENT_EMPTY && !shape->loader &&
        !shape->fields.count) {
        *shape = (Shape){.serializer = serializer, .loader = loader_of(value, 8)};
        describe_shape(m, value, shape);
    }
    if (outcome.cause != CAUSE_NONE && outcome.content != CONTENT_EMPTY)
        outcome.content = CONTENT_MARKER;
    return outcome;
}

static Value *undecided(Machine *m, Value *value)
{
    Sym serializer = NULL;
    value = value ? decided_payload(m, value, &serializer) : NULL;
    return value && value->kind == V_CHOICE ? value : NULL;
}

static void add_outcomes(Machine *m, const Event *write, Value *ttl, Operation *operation, int depth)
{
    Value *choice = undecided(m, write->value);
    choice = choice ? choice : undecided(m, ttl);
    if (!choice || !depth || operation->outcomes.count >= MAX_ALTERNATIVES) {
        PUSH(m->arena, operation->outcomes, outcome_here(m, write, ttl, &operation->shape));
        return;
    }
    const Guard *outer = m->guards;
    for (int holds = 1; holds >= 0; holds--) {
        m->at = choice->kids[0]->flags & IS_INPUT ? choice->at : choice->kids[0]->at;
        assume(m, choice->kids[0], holds, GUARD_BRANCH);
        add_outcomes(m, write, ttl, operation, depth - 1);
        m->guards = outer;
    }
}

void describe_write(Machine *m, const Event *write, Value *ttl, Operation *operation)
{
    enum { DEEPEST_CHOICE = 6 };
    operation->ttl = ttl_of(m, ttl);
    if (!write->value)
        return;
    add_outcomes(m, write, ttl, operation, DEEPEST_CHOICE);
    bool is_first = true;
    EACH(outcome, operation->outcomes) {
        if (outcome->cause != CAUSE_NONE)
            continue;
        /* It is for ever only if every path says so. */
        if (is_first || operation->ttl.kind == TTL_FOREVER)
            operation->ttl = outcome->ttl;
        is_first = false;
    }
}

typedef struct {
    Machine *m;
    const Event *read;
    bool is_serialized;
    Location at;
} MissSearch;

static Value *hit_behind(Value *value, bool *is_decoded)
{
    for (int depth = 0; depth < 8 && value->kind != V_HIT && value->count && value->kind != V_CALL &&
                        value->kind != V_LOSSY && value->kind != V_ERROR;
         depth++) {
        *is_decoded |= value->kind == V_PARSED;
        value = value->kids[0];
    }
    return value;
}

/* Whether the test, coming out this way, can be because the hit was empty. */
static bool takes_empty_for_miss(MissSearch *s, Value *test, bool holds, int depth)
{
    if (!(test->flags & HAS_HIT) || !depth)
        return false;
    if (test->kind == V_CHOICE) {
        for (uint32_t arm = 1; arm <= 2; arm++) {
            bool is_ruled_out = test->kids[arm]->kind == V_BOOL && (test->kids[arm]->number != 0) != holds;
            if (!is_ruled_out && (takes_empty_for_miss(s, test->kids[0], arm == 1, depth - 1) ||
                                  takes_empty_for_miss(s, test->kids[arm], holds, depth - 1)))
                return true;
        }
        return false;
    }
    Value *subject = test;
    if (test->kind == V_OPERATION) {
        if (test->op == OP_NOT)
            return takes_empty_for_miss(s, test->kids[0], !holds, depth);
        Value *other = test->kids[test->op == OP_EQUAL];
        bool is_zero = (other->kind == V_NUMBER && other->number == 0 && !other->label) ||
                       (other->kind == V_STRING && !*other->name);
        if (!is_zero || (test->op != OP_EQUAL && test->op != OP_LESS))
            return false;
        subject = test->kids[test->op != OP_EQUAL];
        holds = test->op == OP_EQUAL ? !holds : holds;
    }
    bool is_decoded = false;
    Value *hit = hit_behind(subject, &is_decoded);
    /* In C and Go a reply is a pointer, which is there even when its text is empty. */
    bool is_pointer =
        s->m->language == LANG_C && (subject == hit || (test == subject && subject->kind != V_LENGTH) ||
                                     (subject->kind == V_FIELD && subject->name == SYM("type")));
    if (holds || hit->kind != V_HIT || !same_key(hit->event, s->read) || is_pointer ||
        (s->is_serialized && !is_decoded))
        return false;
    s->at = test->at;
    return true;
}

void describe_read(Machine *m, const Event *read, Operation *operation)
{
    if (read->decoded)
        describe_shape(m, read->decoded, &operation->shape);
    const Event *write = read->partner;
    if (!write)
        return;
    const Guard *own = m->guards;
    m->guards = write->guards;
    Sym serializer = NULL;
    decided_payload(m, write->value, &serializer);
    MissSearch search = {m, read, serializer != NULL, {0}};
    operation->miss_test = MISS_BY_ABSENCE;
    for (const Guard *guard = write->guards; guard; guard = guard->outer)
        if (guard->kind != GUARD_IMPLIED && takes_empty_for_miss(&search, guard->test, guard->holds, 8)) {
            operation->miss_test = MISS_BY_TRUTH;
            operation->miss_test_at = guard->at;
        }
    Location at = {0};
    bool caches_every_path = false;
    EACH(other, m->events)
        caches_every_path |=
            *other != write && (*other)->partner == read && !((*other)->value->flags & HAS_SOURCE);
    if (!caches_every_path && cause_on_path(m, read->guards, true, &at) == CAUSE_NOT_FOUND)
        operation->uncached_miss = at;
    m->guards = own;
}

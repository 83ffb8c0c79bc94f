/* What a write stores, for how long and why. */
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "trace/reading.h"

enum { DEEPEST_CHOICE = 6 };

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

/* Which empty value it is, or 0. */
static uint8_t nothing_of(const Value *value)
{
    Sym text = value->kind >= V_STRING ? constant_text(value) : NULL;
    if (value->kind == V_NULL || text == SYM("null"))
        return NOTHING_NULL;
    if (text == SYM("[]") || text == SYM("{}") ||
        ((value->kind == V_LIST || value->kind == V_MAP) && !value->count))
        return NOTHING_LIST;
    if (value->kind == V_BOOL && value->number == 0)
        return NOTHING_FALSE;
    return text && !sym_length(text) ? NOTHING_TEXT : 0;
}

static bool is_named_as_scalar(Machine *m, Value *value)
{
    Sym leaf = value_leaf(value);
    if (value->kind == V_CALL && word_in(word_last(leaf), "origin reason subject partition cursor name role"))
        leaf = value->name; /* too common as a local's name to outweigh the call's own */
    if (value->kind == V_CALL &&
        (word_in(word_last(value->name), "count exists sum") || word_in(word_first(value->name), "count")))
        return true;
    if (names(m, leaf, NAMES_ID | NAMES_FLAG | NAMES_QUANTITY))
        return !word_in(word_last(leaf), "ids page");
    /* These are also given to records, so a call's result goes by its callee and not by its variable. */
    Sym own_name = value->kind == V_CALL ? value->name : leaf;
    return word_in(word_last(leaf), "code otp nonce secret status timestamp url version") ||
           word_in(word_last(own_name),
                   "origin reason subject partition cursor name at time date ip locale role");
}

static bool is_scalar(Machine *m, Value *value)
{
    bool is_computed = value->kind == V_OPERATION || value->kind == V_LOSSY || value->kind == V_DIGEST ||
                       (value->kind == V_FORMAT && value->op != CHARS_ANY);
    bool is_token_or_time = (value->flags & HAS_UNSTABLE) && !(value->flags & HAS_SOURCE);
    return is_number(value) || (value->type && value->type->kind == T_BOOL) || is_computed ||
           is_token_or_time || value->tenant || is_named_as_scalar(m, value);
}

static Content content_of(Machine *m, Value *value)
{
    TypeKind type = value->type ? value->type->kind : T_UNKNOWN;
    if (nothing_of(value))
        return CONTENT_EMPTY;
    if (value->kind <= V_NUMBER)
        return CONTENT_SCALAR;
    if (constant_text(value))
        return CONTENT_MARKER;
    if (value->kind == V_TEXT)
        return CONTENT_TEXT;
    if (value->flags & IS_UPDATED) /* only the fields that were assigned are known */
        return CONTENT_UNKNOWN;
    if (value->kind == V_LIST || (value->kind != V_MAP && type == T_LIST))
        return CONTENT_LIST;
    if (value->kind == V_MAP || type == T_RECORD || type == T_MAP)
        return CONTENT_RECORD;
    return is_scalar(m, value) ? CONTENT_SCALAR : CONTENT_UNKNOWN;
}

/* What a chain of calls starts from: `Invoice` in `Invoice::where(...)->get()`. */
static Sym chain_start(const Value *call)
{
    while (call->op && call->kids[0]->kind == V_CALL)
        call = call->kids[0];
    const Value *callee = call->kids[0];
    if (call->op || callee->count)
        return value_name(callee);
    if (callee->kind != V_EXTERNAL && callee->kind != V_LAZY)
        return call->name;
    const char *namespace_end = strrchr(callee->name, '\\');
    return namespace_end ? sym(namespace_end + 1) : callee->name;
}

static Sym loader_of(const Value *value, int depth)
{
    /* One field of one row is not what the query gives. */
    if (!(value->flags & HAS_SOURCE) || !depth ||
        (value->kind == V_FIELD && value->kids[0]->kind == V_ELEMENT))
        return NULL;
    if (value->kind == V_CALL) {
        Sym start = chain_start(value);
        if (!*start)
            return value->name;
        return last_component(start) == value->name ? start : sym_printf("%s.%s", start, value->name);
    }
    for (uint32_t i = value->kind == V_CHOICE; i < value->count; i++)
        if (value->kids[i]->flags & HAS_SOURCE)
            return loader_of(value->kids[i], depth - 1);
    return NULL;
}

/* The empty value that a query gives when it finds nothing, as far as its form tells; else 0. */
static uint8_t nothing_from_query(Machine *m, Value *value)
{
    if (!(value->flags & HAS_SYMBOL) || truth_of(m, test_of(m, value)) == YES)
        return 0;
    for (uint32_t i = 0; value->kind == V_LIST && i < value->count; i++)
        if (is_plain_item(value->kids[i]))
            return 0;
    if (value->kind != V_CALL)
        return value->kind == V_LIST ? NOTHING_LIST : 0;
    if (word_in(word_last(value->name), "all fetchall col results"))
        return NOTHING_LIST;
    bool gives_one_row = word_in(word_last(value->name), "first none fetchone") ||
                         (m->language == LANG_PHP && value->name == SYM("find"));
    return gives_one_row && truth_of(m, equality(m, value, null_value(m))) != NO ? NOTHING_NULL : 0;
}

static bool is_known_null(Machine *m, Value *value)
{
    return value->kind == V_CALL && !is_number(value) && !is_named_as_scalar(m, value) &&
           (truth_of(m, value) == NO || truth_of(m, equality(m, value, null_value(m))) == YES);
}

/* What came from a source on this path is an answer, even if an earlier source failed. */
static bool may_be_marker(const Value *value)
{
    if (value->flags & (HAS_SOURCE | HAS_HIT))
        return false;
    /* A `WP_Error` is an answer of its own, and every caller tests for it. */
    if (name_has_phrase(type_name(value), "wp error"))
        return false;
    bool is_only_a_time = value->count == 1 && (value->flags & HAS_UNSTABLE);
    return (value->kind == V_MAP && !is_only_a_time) || !(value->flags & (HAS_INPUT | HAS_UNSTABLE));
}

/* A marker may have a key of its own, beside the value's. */
static bool names_absence(Machine *m, const Event *write)
{
    Template key = spell(m, write->key).parts;
    EACH(part, key)
        if (part->kind == PART_LITERAL &&
            (names(m, part->text, NAMES_NOT_FOUND) ||
             name_has_word(part->text, "neg negative none absent miss unknown empty")))
            return true;
    return false;
}

static bool has_scalar_arm(Machine *m, Value *stored, int depth)
{
    stored = payload_of(stored);
    if (stored->kind == V_CHOICE)
        return depth && (has_scalar_arm(m, stored->kids[1], depth - 1) ||
                         has_scalar_arm(m, stored->kids[2], depth - 1));
    return stored->kind == V_BOOL ? stored->number != 0
                                  : stored->kind != V_NULL && !is_constant(stored) && is_scalar(m, stored);
}

/* Only what happens after a lookup in the cache has a cause: other writes answer no question. */
static Cause cause_of_write(Machine *m, const Event *write, const Value *value, Location *at)
{
    const Guard *hit_test = first_hit_test(write->guards);
    if (write->partner && value->kind == V_CALL && error_goes_unchecked(m, value)) {
        *at = value->at;
        return CAUSE_FAILURE;
    }
    bool says_yes = value->kind <= V_NUMBER && value->number > 0;
    if (!may_be_marker(value) || (write->partner ? says_yes : !hit_test || !names_absence(m, write)))
        return CAUSE_NONE;
    Cause cause = cause_on_path(m, write->partner ? write->partner->guards : hit_test, write->partner, at);
    /* Among flags and counts, "no" and 0 are answers like any other. */
    bool says_no = (value->kind == V_BOOL || value->kind == V_NUMBER) && value->number == 0;
    return cause == CAUSE_NOT_FOUND && says_no && has_scalar_arm(m, write->value, DEEPEST_CHOICE) ? CAUSE_NONE
                                                                                                  : cause;
}

/* As in `find(id) ?? "none"`, where a constant stands in for the row that is not there. */
static bool has_stand_in(Machine *m, Value *value)
{
    for (value = refined(m, value); only_encodes(value); value = refined(m, value->kids[0]))
        if (value->kind == V_SAME && value->name == SYM("default"))
            return value->kids[0]->kind == V_CALL && (value->flags & HAS_SOURCE) &&
                   name_has_word(value->kids[0]->name, "find first lookup");
    return false;
}

static void add_outcome(Machine *m, const Event *write, Value *ttl, Operation *operation)
{
    Sym serializer = NULL;
    Value *value = decided_payload(m, write->value, &serializer);
    value = is_known_null(m, value) ? null_value(m) : value;
    Outcome outcome = {.content = content_of(m, value), .ttl = ttl_of(m, ttl)};
    outcome.is_serialized = serializer || (constant_text(value) && (nothing_of(value) & ~NOTHING_TEXT) &&
                                           value->kind >= V_STRING);
    outcome.cause = cause_of_write(m, write, value, &outcome.cause_at);
    if (outcome.cause == CAUSE_FAILURE && (value->flags & HAS_SOURCE)) { /* the same write stores answers */
        PUSH(m->arena, operation->outcomes, outcome);
        outcome.cause = CAUSE_NONE;
    }
    if (outcome.cause == CAUSE_NOT_FOUND)
        outcome.nothing = nothing_of(value);
    else if (write->fills && has_stand_in(m, write->value))
        PUSH(m->arena, operation->outcomes,
             (Outcome){.content = CONTENT_MARKER,
                       .cause = CAUSE_NOT_FOUND,
                       .cause_at = value->at,
                       .ttl = outcome.ttl});
    else
        outcome.nothing = nothing_from_query(m, value);
    Shape *shape = &operation->shape;
    if (outcome.cause == CAUSE_NONE && outcome.content != CONTENT_EMPTY && !shape->loader &&
        !shape->fields.count) {
        *shape = (Shape){.serializer = serializer, .loader = loader_of(value, 8)};
        describe_shape(m, value, shape);
    }
    if (outcome.cause != CAUSE_NONE && outcome.content != CONTENT_EMPTY)
        outcome.content = CONTENT_MARKER;
    PUSH(m->arena, operation->outcomes, outcome);
}

static Value *undecided(Machine *m, Value *value)
{
    Sym serializer = NULL;
    value = value ? decided_payload(m, value, &serializer) : NULL;
    return value && value->kind == V_CHOICE ? value : NULL;
}

/* Whether what has been assumed of the value is ruled out by a test that the write came through. */
static bool contradicts_path(Machine *m, const Guard *guards)
{
    for (const Guard *guard = guards; guard && m->guards != guards; guard = guard->outer) {
        Value *test = refined(m, guard->test);
        if (test != guard->test && truth_of(m, test) == (guard->holds ? NO : YES))
            return true;
    }
    return false;
}

static void add_outcomes(Machine *m, const Event *write, Value *ttl, Operation *operation, int depth)
{
    Value *choice = undecided(m, write->value);
    choice = choice ? choice : undecided(m, ttl);
    if (contradicts_path(m, write->guards))
        return;
    if (!choice || !depth || operation->outcomes.count >= MAX_ALTERNATIVES) {
        add_outcome(m, write, ttl, operation);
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
    operation->ttl = ttl_of(m, ttl);
    if (!write->value)
        return;
    if (write->fills && operation->cut.checked && loses_input(m, write))
        operation->cut.checked = false;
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

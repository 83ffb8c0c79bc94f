/* Decides what the next run of a root follows: each call and name that stands in a key, a client, an expiry
 * or a cached value, down to a depth that suits what it is for. */
#include "trace/reading.h"

typedef enum { FOR_KEY, FOR_CLIENT, FOR_TTL, FOR_VALUE } Purpose;

/* In calls below the root, wrappers not counted. */
enum { DIGEST_DEPTH = 2, CLIENT_DEPTH = 4, FILL_DEPTH = 2, VALUE_DEPTH = 1 };

typedef struct {
    Machine *m;
    Purpose purpose;
    int depth;
    Map seen, listed;
    SymList names;
    bool is_thrifty, stays_in_file;
} Demand;

static void want(Demand *d, Sym name)
{
    name = last_component(name);
    if (*name && !map_find(d->m->demanded, KEY_OF(name)) && map_add(d->m->arena, &d->listed, KEY_OF(name)))
        PUSH(d->m->arena, d->names, name);
}

static int lazy_depth(const Value *value)
{
    return value->kind == V_LAZY ? 1 + (value->count ? lazy_depth(value->kids[0]) : 0) : 0;
}

static void want_lazy(Demand *d, const Value *value)
{
    for (; value && value->kind == V_LAZY; value = value->count ? value->kids[0] : NULL)
        want(d, value->label ? value->label : value->name);
}

/* An id is a hole wherever it comes from, and so is a field of a row that was loaded. */
static bool is_plain_hole(Machine *m, Value *value)
{
    if ((value->tenant && value->kind != V_CALL) ||
        (value->kind == V_FORMAT && value->op == CHARS_DIGITS && (value->flags & HAS_SOURCE)))
        return true;
    if (value->kind != V_FIELD)
        return false;
    if (names(m, value->name, NAMES_PIECE | NAMES_SETTING | NAMES_VERSION))
        return false;
    const Value *root = path_root(value);
    return root->kind == V_CALL && !root->class_ &&
           !names(m, root->name, NAMES_PIECE | NAMES_SETTING | NAMES_STORE);
}

/* A query through a model's manager, or a method of who knows what, is taken for the source itself. */
static bool is_worth_following(const Value *call)
{
    const Value *callee = call->kids[0];
    return callee->kind == V_LAZY ? lazy_depth(callee) <= 2 : !call->op || callee->class_;
}

static void visit(Demand *d, Value *value)
{
    if (!(value->flags & HAS_PENDING) || !map_add(d->m->arena, &d->seen, KEY_OF(value)) ||
        value->kind == V_HIT)
        return;
    bool is_pending = value->flags & IS_PENDING;
    if (d->stays_in_file && (value->kind == V_CALL ? value->kids[0] : value)->kind == V_LAZY)
        return;
    /* Its callee's name, once demanded, would be followed at any depth. */
    if (value->kind == V_CALL && value->kids[0]->kind == V_LAZY && value->number >= d->depth &&
        (d->purpose == FOR_CLIENT || d->purpose == FOR_TTL))
        return;
    if (value->kind == V_CALL && is_pending && value->number < d->depth &&
        (d->purpose != FOR_VALUE || is_worth_following(value))) {
        want(d, value->name);
        want_lazy(d, value->kids[0]);
    } else if (d->purpose != FOR_VALUE && value->kind == V_LAZY) {
        want_lazy(d, value);
    } else if (is_pending && value->kind != V_CALL && value->kind != V_LAZY &&
               (d->purpose != FOR_VALUE || ((value->flags & IS_CALLED) && value->kids[0]->class_))) {
        want(d, value->name);
    }
    if (d->purpose == FOR_TTL && value->kind == V_ABSORBED) {
        visit(d, value->kids[0]);
        return;
    }
    if ((d->purpose == FOR_KEY || d->purpose == FOR_TTL) && is_plain_hole(d->m, value))
        return;
    /* What goes into a digest is not spelled out, so it matters only which inputs it holds. */
    int depth = d->depth;
    if (value->kind == V_DIGEST)
        d->depth = d->is_thrifty ? 0 : MIN(depth, DIGEST_DEPTH);
    /* Once a call is followed, only the arguments that it uses will matter. */
    uint32_t end = value->kind == V_CALL && is_pending && d->purpose != FOR_VALUE ? 1 : value->count;
    for (uint32_t i = value->kind == V_CHOICE && d->purpose != FOR_KEY; i < end; i++)
        if (i || value->kind != V_CHOICE || value->kids[0]->kind == V_LAZY)
            visit(d, value->kids[i]);
    d->depth = depth;
}

static void want_text_methods(Demand *d, const Value *key, int depth)
{
    Sym method = text_method_of(d->m, key);
    if (method)
        want(d, method);
    for (uint32_t i = 0; i < key->count && depth && is_transparent(key); i++)
        want_text_methods(d, key->kids[i], depth - 1);
}

static void demand(Demand *d, Value *value, Purpose purpose, int depth)
{
    d->purpose = purpose;
    d->depth = depth;
    d->seen = (Map){0};
    if (value)
        visit(d, value);
}

/* A call through a field of a C struct finds its wrappers by the field's name. */
static bool is_table_of_functions(Machine *m, Value *receiver)
{
    const Class *class_ = class_of(m, receiver, false);
    return class_ && !class_->methods.count && !class_->bases.count;
}

SymList further_demands(Machine *m, bool for_values)
{
    Demand d = {.m = m, .is_thrifty = !for_values};
    bool is_c = m->language == LANG_C;
    EACH(receiver, m->receivers)
        if (!is_c || !is_table_of_functions(m, *receiver))
            demand(&d, *receiver, FOR_CLIENT, CLIENT_DEPTH);
    EACH(each, m->events) {
        Event *event = *each;
        if (event->guesses >= WHOLE)
            continue;
        Value *const parts[] = {event->key, event->field, event->verb};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            demand(&d, parts[i], FOR_KEY, KEY_DEPTH);
        if (event->own_key)
            want_text_methods(&d, event->own_key, DIGEST_DEPTH);
        demand(&d, event->scope, FOR_KEY, VALUE_DEPTH);
        demand(&d, event->client, FOR_CLIENT, is_c && event->backend == SYM("redis") ? 1 : CLIENT_DEPTH);
        demand(&d, event->ttl, FOR_TTL, 1);
        /* Another C file is dear to parse, and its prototype already gives the type of what is stored. */
        d.stays_in_file = is_c && !event->fills;
        if (event->value && payload_of(event->value)->kind == V_LAZY)
            want_lazy(&d, payload_of(event->value));
        if (for_values && (event->holds == HOLDS_VALUE || event->holds == HOLDS_HASH))
            demand(&d, event->value, FOR_VALUE, event->fills ? FILL_DEPTH : VALUE_DEPTH);
        d.stays_in_file = false;
    }
    return d.names;
}

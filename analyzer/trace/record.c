/* Turns a run's events into operations: one for each spelling of each key. */
#include "base/hash.h"
#include "trace/reading.h"

typedef struct {
    Machine *m;
    uint64_t trace_identity;
    uint32_t position; /* of the event */
    const Event *event;
} Recorder;

static bool is_lock(const Event *event)
{
    return event->holds == HOLDS_LOCK || event->holds == HOLDS_FLIGHT;
}

/* The fill that runs while the lock at this position is held. */
static const Event *fill_under(const Machine *m, uint32_t position)
{
    for (uint32_t i = position + 1; i < m->events.count; i++)
        if (m->events.items[i]->access == ACCESS_WRITE && m->events.items[i]->fills)
            return m->events.items[i];
    return NULL;
}

static Value *effective_ttl(const Recorder *r)
{
    Value *ttl = r->event->ttl;
    for (uint32_t i = r->position + 1; i < r->m->events.count && (!ttl || ttl->kind == V_NULL); i++) {
        const Event *later = r->m->events.items[i];
        if (later->access == ACCESS_EXPIRE && same_key(later, r->event))
            return later->ttl;
    }
    return ttl;
}

/* The tests that choose between this write and another of the same key; NULL when there are none. */
static Value *choosing_tests(Machine *m, const Event *write)
{
    Value *all = NULL;
    EACH(each, m->events) {
        const Event *other = *each;
        if (other == write || other->access != ACCESS_WRITE || other->partner != write->partner ||
            !other->value || other->value->id == write->value->id)
            continue;
        m->guards = other->guards;
        for (const Guard *guard = write->guards; guard && guard != write->partner->guards;
             guard = guard->outer)
            if (!(guard->test->flags & (HAS_HIT | HAS_SOURCE)) &&
                truth_of(m, guard->test) == (guard->holds ? NO : YES))
                all = all ? both(m, all, guard->test) : guard->test;
    }
    return all;
}

/* A record that only notes whose it is, under an id of its own, shows no way for another tenant to reach it.
 */
static InputList without_noted(Machine *m, InputList tenants, const Event *write)
{
    InputList chosen = {0};
    Location stored = write->path.items[0].at;
    if (write->if_absent)
        return chosen;
    EACH(tenant, tenants)
        if (location_identity(tenant->use) != location_identity(stored))
            PUSH(m->arena, chosen, *tenant);
    return chosen;
}

static void add_inputs(const Recorder *r, Traced *traced)
{
    Machine *m = r->m;
    const Event *event = r->event;
    const Guard *guards = m->guards;
    const Event *fill = is_lock(event) ? fill_under(m, r->position) : NULL;
    if (fill) {
        traced->operation.inputs = only_tenants(m, uncovered_inputs(m, event, fill, NULL).sure);
    } else if (event->access == ACCESS_WRITE && event->value && !is_lock(event)) {
        /* A shared set or queue may list tenants; it only leaks what was loaded for one. */
        bool is_collection = event->holds == HOLDS_SET || event->holds == HOLDS_QUEUE;
        if (is_collection && !event->fills && !(event->value->flags & HAS_SOURCE))
            return;
        Value *tests = event->fills ? choosing_tests(m, event) : NULL;
        m->guards = guards;
        Uncovered found = uncovered_inputs(m, event, event, tests);
        bool is_loaded =
            event->fills && (payload_of(event->value)->flags & (IS_INPUT | IS_CALLED)) != IS_INPUT;
        traced->operation.inputs = is_loaded ? found.sure : only_tenants(m, found.sure);
        traced->doubtful = is_loaded ? found.doubtful : (InputList){0};
        if (!event->fills)
            traced->operation.inputs = without_noted(m, traced->operation.inputs, event);
    } else if (event->access == ACCESS_READ && event->served && !event->fills &&
               event->holds == HOLDS_VALUE && m->events.count == 1) {
        traced->operation.inputs = unused_parameters(m, event);
    }
}

static bool is_fallback(const Recorder *r)
{
    for (const Guard *guard = r->event->guards; guard && r->event->access == ACCESS_READ;
         guard = guard->outer)
        if (guard->test->flags & HAS_HIT)
            return !r->event->fills;
    return false;
}

static bool is_guarded(const Recorder *r)
{
    for (uint32_t i = 0; i < r->position; i++)
        if (is_lock(r->m->events.items[i]))
            return true;
    return false;
}

/* A server's address tells keys apart only where a tenant chooses it; tags always do. */
static Template scope_of(Machine *m, const Event *event)
{
    Template scope = {0};
    bool has_tags = event->scope && (event->is_purge || event->scope->kind == V_LIST);
    if (has_tags)
        scope = spell(m, event->scope).parts;
    else if (event->scope)
        scope = tenants_in(m, event->scope);
    if (scope.count == 1 && scope.items->kind == PART_DIGEST && has_tags)
        scope = scope.items->inner;
    return scope.count || !event->client ? scope : tenants_in(m, event->client);
}

static bool is_abstract(const Value *value, int depth)
{
    for (uint32_t i = 0; i < value->count && depth && !(value->flags & IS_ABSTRACT); i++)
        if (is_abstract(value->kids[i], depth - 1))
            return true;
    return value->flags & IS_ABSTRACT;
}

static bool has_tenant_trait(const Value *value, int *budget)
{
    for (uint32_t i = 0;
         i < value->count && (value->flags & HAS_INPUT) && --*budget > 0 && !(value->flags & IS_INPUT); i++)
        if (has_tenant_trait(value->kids[i], budget))
            return true;
    return value->tenant || (value->flags & OF_TENANT);
}

/* The key has something of the tenant, such as its plan, and the value depends on the tenant through that
 * alone. */
static bool needs_only_its_trait(Machine *m, const Event *event)
{
    const Event *write = event->access == ACCESS_WRITE ? event : event->partner;
    return write && write->fills && write->value && event->key &&
           has_tenant_trait(event->key, &(int){SEARCH_BUDGET}) &&
           has_tenant_trait(write->value, &(int){SEARCH_BUDGET}) &&
           !only_tenants(m, uncovered_inputs(m, write, write, NULL).sure).count;
}

/* A key that is hashed as a whole is built where its text is. */
static Location where_built(Machine *m, Value *key)
{
    while (key && key->kind != V_TEXT && is_transparent(key))
        key = refined(m, key->kids[0]);
    if (!key || (key->kind != V_TEXT && key->kind != V_STRING))
        return (Location){0};
    Value *bytes = key->count && key->kids[0]->kind == V_REPEAT ? printed_bytes(m, key->kids[0]) : NULL;
    return bytes ? where_built(m, bytes) : key->at;
}

static Traced traced_here(const Recorder *r)
{
    Machine *m = r->m;
    const Event *event = r->event;
    Spelled key = event->key ? spell(m, event->key) : (Spelled){0};
    Value *own = event->own_key ? refined(m, event->own_key) : NULL;
    Traced traced = {.guess = event->guess, .is_abstract = own && is_abstract(own, 3)};
    traced.operation = (Operation){
        .site = event->path.items[0],
        .via = {event->path.items + 1, event->path.count - 1, 0},
        .language = m->language,
        .access = event->access,
        .holds = event->holds,
        .backend = event->backend,
        .library = event->library,
        .command = event->command,
        .store = event->store,
        .key = key.parts,
        .field = event->field ? spell(m, event->field).parts : (Template){0},
        .scope = scope_of(m, event),
        .built = where_built(m, own),
        .trace_identity = r->trace_identity,
        .from_scan = key.from_scan,
        .prefixed_twice = event->prefixed_twice,
        .fallback = is_fallback(r),
        .prefix_unset = event->prefix_unset,
        .format_built = event->format_built,
        .length_guard = own ? length_guard_of(m, own) : 0,
        .cut = key.cut,
        .fills = event->fills,
        .guarded = is_guarded(r),
    };
    Operation *operation = &traced.operation;
    operation->tenant_absent =
        !template_find(key.parts, PT_TENANT) && (assumes_no_tenant(m) || needs_only_its_trait(m, event));
    if (event->access == ACCESS_WRITE)
        describe_write(m, event, effective_ttl(r), operation);
    else if (event->access == ACCESS_READ)
        describe_read(m, event, operation);
    else
        operation->ttl = ttl_of(m, event->ttl);
    if (event->key) {
        add_inputs(r, &traced);
        judge_openness(m, event, &traced);
    }
    return traced;
}

/* One builder gives one key to all its callers; text that a function spells out is that function's own. */
static uint64_t key_identity(const Recorder *r, const Operation *operation)
{
    Location built = operation->built;
    const Function *root = r->m->root;
    bool is_own = !built.file || (built.file == root->file && built.span.start >= root->span.start &&
                                  built.span.end <= root->span.end);
    return hash_mix(is_own ? r->trace_identity : location_identity(built), template_shape(operation->key));
}

static bool has_own_part(Template key)
{
    EACH(part, key)
        if (!(part->flags & PT_CLIENT_PREFIX))
            return true;
    return false;
}

static void record_event(const Recorder *r, TracedList *out)
{
    Machine *m = r->m;
    const Event *event = r->event;
    GuardList alternatives = alternatives_of(m, event->guards, (Value *[]){event->key}, 1);
    uint32_t first = out->count;
    EACH(guards, alternatives) {
        m->guards = *guards;
        Traced traced = traced_here(r);
        if (event->key && !has_own_part(traced.operation.key))
            continue;
        traced.operation.key_identity = out->count > first ? out->items[first].operation.key_identity
                                                           : key_identity(r, &traced.operation);
        traced.guesses = traced.openness == CLOSED ? WHOLE
                         : traced.is_factory_made
                             ? 0
                             : event->guesses + (traced.openness == MAYBE_OPEN || event->guesses);
        PUSH(m->arena, *out, traced);
    }
}

TracedList record_events(Machine *m, uint64_t trace_identity)
{
    TracedList all = {0};
    bool uses_server = false;
    EACH(event, m->events)
        uses_server |= (*event)->holds != HOLDS_FLIGHT;
    for (uint32_t i = 0; i < m->events.count && uses_server; i++)
        if (m->events.items[i]->guesses < WHOLE)
            record_event(&(Recorder){m, trace_identity, i, m->events.items[i]}, &all);
    return all;
}

#define COPY_LIST(arena, list)                                                                               \
    ((list).items =                                                                                          \
         (list).count ? arena_copy((arena), (const void *)(list).items, (list).count * sizeof *(list).items) \
                      : NULL,                                                                                \
     (list).capacity = (list).count)

Operation operation_copy(Arena *arena, const Operation *operation)
{
    Operation copy = *operation;
    copy.key = template_copy(arena, copy.key);
    copy.field = template_copy(arena, copy.field);
    copy.scope = template_copy(arena, copy.scope);
    copy.cut.before = template_copy(arena, copy.cut.before);
    COPY_LIST(arena, copy.via);
    COPY_LIST(arena, copy.inputs);
    COPY_LIST(arena, copy.outcomes);
    COPY_LIST(arena, copy.shape.fields);
    return copy;
}

Traced traced_copy(Arena *arena, const Traced *traced)
{
    Traced copy = *traced;
    copy.operation = operation_copy(arena, &traced->operation);
    COPY_LIST(arena, copy.doubtful);
    return copy;
}

/* The primitives that are cache operations. Each becomes an Event, with its client's prefix and its path. */
#include <string.h>

#include "trace/primitives.h"
#include "trace/reading.h"

/* The most keys of one call that are told apart. */
enum { MOST_KEYS = 48 };
/* What an event is counted as, for the work of reading it afterwards. */
enum { RECORDING_STEPS = 200 };

static Sym site_name(const Function *function)
{
    const Function *outer = outermost(function);
    bool goes_by_outer =
        outer->owner_name || outer->file->language == LANG_C || outer->file->language == LANG_GO;
    while (function->parent && (goes_by_outer || !function->name))
        function = function->parent;
    if (!function->name)
        return SYM("");
    return function->owner_name ? sym_printf("%s::%s", function->owner_name, function->name) : function->name;
}

Site site_in(const Function *function, Location at)
{
    return (Site){at, site_name(function)};
}

static void set_path(Machine *m, Event *event)
{
    Site reversed[MAX_CALL_DEPTH + 2];
    uint32_t count = 0;
    Location at = m->at;
    for (const Frame *frame = m->frame; frame && count < COUNT_OF(reversed); frame = frame->caller) {
        if (!frame->row) {
            reversed[count++] = site_in(frame->function, at);
            if (outermost(frame->function) == m->root)
                break;
        }
        at = frame->called_at;
    }
    while (count)
        PUSH(m->arena, event->path, reversed[--count]);
    for (uint32_t step = 1; step < event->path.count; step++) {
        const uint32_t *known = knowledge_path(
            m->knowledge, path_identity(event->path.items + step, event->path.count - step, 1));
        event->guesses = MAX(event->guesses, known ? *known : 0);
    }
}

static Value *client_of(Machine *m)
{
    const Place *self = find_variable(m, SYM("self"));
    return self ? load(m, self) : null_value(m);
}

static void describe_client(Machine *m, Event *event, Value *client)
{
    const Frame *entry = m->frame;
    Sym backend = entry->row->backend;
    for (; entry->caller->row; entry = entry->caller)
        backend = backend ? backend : entry->caller->row->backend;
    Value *own = own_field(m, client, SYM("backend"));
    Value *store = own_field(m, client, SYM("store"));
    event->backend = own && own->kind == V_STRING ? own->name
                     : is_client(client)          ? client->row_kind->backend
                     : backend                    ? backend
                                                  : SYM("cache");
    event->library =
        client->row_kind && client->row_kind->library ? client->row_kind->library : entry->row->library;
    event->command = event->command      ? event->command
                     : entry->scope_less ? last_component(entry->call->name)
                                         : SYM("get_or_set");
    event->store =
        store && store->kind != V_BOOL && constant_text(store) != SYM("0") ? constant_text(store) : NULL;
    event->client = client->kind == V_OBJECT ? client->origin
                    : client->kind == V_NULL ? NULL
                                             : frozen(m, client);
    event->guess = client->kind == V_OBJECT ? client->label : NULL;
    Value *unset = own_field(m, client, SYM("<unprefixed>"));
    while (unset && unset->kind == V_CHOICE) /* the settings choose among backends */
        unset = unset->kids[unset->kids[1]->kind == V_NULL ? 2 : 1];
    event->prefix_unset = unset ? unset->at : (Location){0};
    event->entry = entry;
    event->sources = m->sources;
}

static Value *option(Machine *m, const Call *call, Value *client, Sym name)
{
    Value *named = named_argument(call, name);
    Value *value = named && named->kind != V_NULL ? named : own_field(m, client, name);
    return value ? frozen(m, value) : NULL;
}

static Value *added(Machine *m, Value *text)
{
    return text && text_parts(m, text).count ? VALUE(m, V_ADDED, NULL, text) : string_value(m, SYM(""));
}

static Value *through_key_function(Machine *m, Value *function, Value *key)
{
    Value *stored = frozen(m, call_with(m, function, (Value *[]){key, NULL}));
    ValueList own = text_parts(m, key);
    ValueList parts = text_parts(m, stored);
    for (uint32_t i = 0; own.count && i + own.count <= parts.count; i++)
        if (shared_start(own, (ValueList){parts.items + i, own.count, 0}) == own.count)
            return TEXT_OF(m, added(m, text_of(m, i, parts.items)), key,
                           added(m, text_of(m, parts.count - i - own.count, parts.items + i + own.count)));
    return stored;
}

static bool starts_with(Machine *m, Value *text, Value *start)
{
    ValueList parts = text_parts(m, text);
    ValueList wanted = text_parts(m, start);
    if (!parts.count || !wanted.count)
        return false;
    Sym first = constant_text(parts.items[0]);
    Sym prefix = constant_text(start);
    return first && prefix ? !strncmp(first, prefix, sym_length(prefix))
                           : parts.items[0]->id == wanted.items[0]->id;
}

static Value *stored_key(Machine *m, const Call *call, Value *client, Event *event, Value *key)
{
    Value *function = named_argument(call, SYM("key_function"));
    Value *prefix = own_field(m, client, SYM("prefix"));
    Value *suffix = own_field(m, client, SYM("suffix"));
    if (event->access == ACCESS_SCAN && own_field(m, client, SYM("scans_unprefixed")) &&
        truth_of(m, test_of(m, own_field(m, client, SYM("scans_unprefixed")))) != NO)
        return key;
    if (prefix && path_root(key)->kind == V_SCANNED)
        event->prefixed_twice = starts_with(m, path_root(key)->kids[0], frozen(m, prefix));
    if (function && function->kind != V_NULL)
        key = through_key_function(m, function, key);
    return prefix || suffix ? TEXT_OF(m, added(m, prefix ? frozen(m, prefix) : NULL), key,
                                      added(m, suffix ? frozen(m, suffix) : NULL))
                            : key;
}

/* A key that was left in a context was put there by some call in the arguments that led here. */
static void seek_slot(Machine *m, Value *key)
{
    if (!(path_root(key)->flags & IS_SLOT))
        return;
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        for (uint32_t i = 0; !frame->row && frame->call && i < frame->call->arguments.count; i++)
            PUSH(m->arena, m->receivers, frame->call->arguments.items[i].value);
}

static Event *record(Machine *m, const Call *call, Event pattern, Value *key)
{
    Event *event = arena_copy(m->arena, &pattern, sizeof pattern);
    Value *client = client_of(m);
    describe_client(m, event, client);
    event->own_key = key = key ? frozen(m, key) : NULL;
    event->key = key ? stored_key(m, call, client, event, key) : NULL;
    Value *field = named_argument(call, SYM("field"));
    event->field = field ? frozen(m, field) : event->field ? frozen(m, event->field) : NULL;
    event->scope = event->scope ? event->scope : option(m, call, client, SYM("scope"));
    event->value = event->value ? frozen(m, event->value) : NULL;
    event->ttl = event->ttl ? frozen(m, event->ttl) : NULL;
    event->guards = m->guards;
    if (key && !m->detours)
        seek_slot(m, key);
    if (!m->detours && !m->dead) {
        set_path(m, event);
        m->steps += RECORDING_STEPS;
        PUSH(m->arena, m->events, event);
    }
    return event;
}

static bool holds_keys(Machine *m, Value *keys)
{
    keys = contents(m, keys);
    if (keys->kind == V_CHOICE && keys->arms <= MAX_ARMS)
        return holds_keys(m, keys->kids[1]) || holds_keys(m, keys->kids[2]);
    return keys->kind == V_LIST;
}

Value *emit(Machine *m, const Call *call, Event event, Value *keys)
{
    ValueList items = {0};
    if (holds_keys(m, keys))
        add_items(m, &items, keys);
    else
        PUSH(m->arena, items, refined(m, keys));
    Event *last = NULL;
    for (uint32_t i = 0; i < items.count && i < MOST_KEYS; i++) {
        Value *item = items.items[i];
        if (item->kind == V_TOUCH && items.count > 1)
            continue;
        Value *key = is_plain_item(item) ? item : any_item(m, VALUE(m, V_LIST, NULL, item));
        if (key->kind != V_NULL)
            last = record(m, call, event, key);
    }
    if (!last || event.access == ACCESS_WRITE)
        return unknown_value(m);
    Value *hit = unique(m, last->field ? VALUE(m, V_HIT, NULL, last->key, last->field)
                                       : VALUE(m, V_HIT, NULL, last->key));
    if (hit->kind != V_HIT)
        return hit;
    hit->flags = (hit->flags & ~(uint32_t)(HAS_UNSTABLE | HAS_SOURCE | HAS_PENDING)) | HAS_HIT;
    hit->event = last;
    return hit;
}

Value *emit_scan(Machine *m, const Call *call, Event event, Value *pattern)
{
    event.access = ACCESS_SCAN;
    const Event *scan = record(m, call, event, pattern);
    /* phpredis and its like give keys back whole, and the others as they were asked for. */
    return flagged(unique(m, VALUE(m, V_SCANNED, NULL, scan->own_key)), HAS_HIT);
}

static void serve_within(Machine *m, Value *value, int depth)
{
    if (!(value->flags & HAS_HIT) || !depth || ++m->steps > MAX_STEPS)
        return;
    if (value->kind == V_HIT)
        value->event->served = true;
    else if (value->kind != V_ERROR && value->kind != V_LENGTH && value->kind != V_LOSSY &&
             value->kind != V_OPERATION)
        for (uint32_t i = value->kind == V_CHOICE;
             i < value->count && map_add(m->arena, &m->served, KEY_OF(value) + i); i++)
            serve_within(m, value->kids[i], depth - 1);
}

void serve(Machine *m, Value *value)
{
    if (m->events.count)
        serve_within(m, value->kind == V_OBJECT && !value->class_ ? value->cell->value : value, MAX_HEIGHT);
}

Value *primitive_read(Machine *m, Call *call)
{
    return emit(m, call, (Event){.access = ACCESS_READ, .holds = HOLDS_VALUE}, ARG(0));
}

Value *primitive_write(Machine *m, Call *call)
{
    Value *ttl = named_argument(call, SYM("ttl"));
    ttl = ttl ? ttl : own_field(m, client_of(m), SYM("ttl"));
    return emit(
        m, call,
        (Event){
            .access = ACCESS_WRITE, .holds = HOLDS_VALUE, .value = ARG(1), .ttl = ttl ? ttl : null_value(m)},
        ARG(0));
}

Value *primitive_remove(Machine *m, Call *call)
{
    emit(m, call, (Event){.access = ACCESS_DELETE}, ARG(0));
    return unknown_value(m);
}

Value *primitive_touch(Machine *m, Call *call)
{
    emit(m, call, (Event){.access = ACCESS_EXPIRE, .ttl = ARG(1)}, ARG(0));
    return unknown_value(m);
}

Value *primitive_count(Machine *m, Call *call)
{
    return flagged(emit(m, call, (Event){.access = ACCESS_WRITE, .holds = HOLDS_COUNTER}, ARG(0)),
                   IS_NUMERIC);
}

Value *primitive_other(Machine *m, Call *call)
{
    return emit(m, call, (Event){.access = ACCESS_OTHER}, ARG(0));
}

Value *primitive_lock(Machine *m, Call *call)
{
    return emit(m, call, (Event){.access = ACCESS_OTHER, .holds = HOLDS_LOCK}, ARG(0));
}

Value *primitive_flight(Machine *m, Call *call)
{
    return emit(m, call, (Event){.access = ACCESS_OTHER, .holds = HOLDS_FLIGHT}, ARG(0));
}

Value *primitive_scan(Machine *m, Call *call)
{
    return emit_scan(m, call, (Event){0}, ARG(0));
}

Value *emit_flush(Machine *m, const Call *call, Event event)
{
    event.access = ACCESS_FLUSH;
    record(m, call, event, NULL);
    return unknown_value(m);
}

Value *primitive_flush(Machine *m, Call *call)
{
    return emit_flush(m, call, (Event){0});
}

Value *primitive_purge(Machine *m, Call *call)
{
    Value *scope = option(m, call, client_of(m), SYM("scope"));
    scope = scope ? scope : option(m, call, client_of(m), SYM("prefix"));
    return emit_flush(m, call, (Event){.scope = scope ? scope : string_value(m, SYM("*")), .is_purge = true});
}

static void set_client_field(Machine *m, Sym name, Value *value)
{
    Value *client = client_of(m);
    if (client->kind == V_OBJECT)
        cell_set(m, client->cell, with_item(m, client->cell->value, string_value(m, name), value));
}

void scope_client(Machine *m, Value *database)
{
    database = frozen(m, database);
    if (tenants_in(m, database).count)
        set_client_field(m, SYM("scope"), database);
}

Value *primitive_unprefixed(Machine *m, Call *call)
{
    Value *mark = unknown_value(m);
    Value *setting = ARG(0);
    while (setting->kind == V_CHOICE)
        setting = setting->kids[1];
    mark->at = setting->at;
    set_client_field(m, SYM("<unprefixed>"), mark);
    return null_value(m);
}

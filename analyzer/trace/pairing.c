/* Matches a run's events with one another: which write fills which read, and which writes are locks. */
#include "base/words.h"
#include "trace/reading.h"

bool same_key(const Event *a, const Event *b)
{
    return a->key && b->key && a->store == b->store &&
           (a->key->id == b->key->id || (a->shape && a->shape == b->shape));
}

static bool holds_answers(const Event *event)
{
    return event->holds == HOLDS_VALUE || event->holds == HOLDS_HASH || event->holds == HOLDS_UNKNOWN ||
           event->holds == HOLDS_SET;
}

/* Whether the hit is changed and written back, other than by adding an answer to a table of them. */
static bool updates_hit(const Value *value, const Event *read, int *budget);

/* As in `(hit ?? 0) + 1`: a miss only gives the entry something to start from. */
static bool starts_from_default(const Value *operand, const Event *read, int *budget)
{
    return operand->kind == V_CHOICE &&
           (updates_hit(operand->kids[1], read, budget) || updates_hit(operand->kids[2], read, budget));
}

static bool updates_hit(const Value *value, const Event *read, int *budget)
{
    if (!(value->flags & HAS_HIT) || --*budget < 0)
        return false;
    if (value->kind == V_HIT)
        return same_key(value->event, read);
    if (value->kind == V_MAP && value->kids[value->count - 1]->kind == V_PAIR &&
        !is_constant(value->kids[value->count - 1]->kids[0]))
        return !(value->kids[value->count - 1]->kids[1]->flags & HAS_SOURCE);
    if (value->kind == V_CHOICE)
        return updates_hit(value->kids[1], read, budget) && updates_hit(value->kids[2], read, budget);
    /* A list of what was missing depends on the hits only through which they were. */
    if (value->kind == V_CALL && (value->flags & HAS_SOURCE))
        return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (updates_hit(value->kids[i], read, budget) ||
            ((value->kind == V_OPERATION || value->kind == V_LOSSY) &&
             starts_from_default(value->kids[i], read, budget)))
            return true;
    return false;
}

static bool names_lock(Machine *m, Template key)
{
    EACH(part, key)
        if (part->kind == PART_LITERAL && names(m, part->text, NAMES_LOCK))
            return true;
    return false;
}

static void classify(Machine *m, Event *event)
{
    m->guards = event->guards;
    Template key = event->key ? spell(m, event->key).parts : (Template){0};
    bool has_own_text = false;
    EACH(part, key)
        has_own_text |= part->kind == PART_LITERAL;
    event->shape = has_own_text ? template_shape(key) : 0;
    bool adds = event->if_absent || word_in(word_last(event->command ? event->command : ""), "add");
    if (event->access != ACCESS_WRITE || event->holds != HOLDS_VALUE || !adds || !event->value)
        return;
    bool is_loaded = (event->value->flags & (HAS_SOURCE | HAS_INPUT)) || event->value->kind == V_SERIAL;
    if (names_lock(m, key) || (event->if_absent && !is_loaded))
        event->holds = HOLDS_LOCK;
}

const Guard *first_hit_test(const Guard *guards)
{
    const Guard *first = NULL;
    for (const Guard *guard = guards; guard; guard = guard->outer)
        first = guard->test->flags & HAS_HIT ? guard : first;
    return first;
}

static bool may_answer(const Event *read, const Event *write)
{
    if (read->access != ACCESS_READ || !holds_answers(read) || !same_key(read, write) ||
        read->command == SYM("TTL") || updates_hit(write->value, read, &(int){SEARCH_BUDGET}))
        return false;
    return write->holds != HOLDS_SET ||
           (read->command != SYM("SISMEMBER") && (write->value->flags & HAS_SOURCE));
}

static bool is_fill_of(const Event *read, const Event *write)
{
    bool is_one_call = read->entry == write->entry;
    bool is_loaded = (write->value->flags & HAS_SOURCE) || read->fills;
    bool is_after_miss = first_hit_test(write->guards) != NULL;
    /* A record of what was handed in, with no test for a miss, replaces whatever was there. */
    bool replaces = !is_loaded && !is_after_miss && payload_of(write->value)->kind == V_MAP;
    return is_one_call || (read->served && !replaces) || (is_loaded && is_after_miss);
}

/* Where a hit is added to, what a miss stores is the first item and not an answer. */
static bool is_first_item(const Machine *m, const Event *read, const Event *write)
{
    if (read->entry == write->entry)
        return false;
    Location at = write->path.items[0].at;
    EACH(each, m->events) {
        const Event *other = *each;
        const Value *value = other->access == ACCESS_WRITE && other->value ? payload_of(other->value) : NULL;
        bool is_beside = other->path.count == 1 || other->path.items[0].at.span.start == at.span.start;
        if (value && value->kind == V_LIST && is_beside && same_key(read, other) &&
            updates_hit(value, read, &(int){SEARCH_BUDGET}))
            return true;
    }
    return false;
}

/* The two are in different arms of a test of what a source said, so this write never follows this read. */
static bool are_apart(Machine *m, const Event *read, const Event *write)
{
    m->guards = write->guards;
    for (const Guard *guard = read->guards; guard; guard = guard->outer)
        if ((guard->test->flags & (HAS_SOURCE | HAS_HIT)) == HAS_SOURCE &&
            truth_of(m, guard->test) == (guard->holds ? NO : YES))
            return true;
    return false;
}

static void pair_writes(Machine *m)
{
    EACH(each, m->events) {
        Event *write = *each;
        if (write->access != ACCESS_WRITE || !holds_answers(write) || !write->value || write->fills)
            continue;
        for (Event **earlier = each; earlier-- != m->events.items;) {
            Event *read = *earlier;
            if (!may_answer(read, write) || !is_fill_of(read, write) || is_first_item(m, read, write) ||
                are_apart(m, read, write))
                continue;
            read->fills = write->fills = true;
            read->partner = read->partner ? read->partner : write;
            write->partner = write->partner ? write->partner : read;
        }
    }
}

void pair_events(Machine *m)
{
    EACH(event, m->events)
        classify(m, *event);
    pair_writes(m);
    pair_writes(m); /* a marker is known for a fill by the write of the value, which may come after it */
}

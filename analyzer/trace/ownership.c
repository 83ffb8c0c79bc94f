#include "trace/ownership.h"

#include <string.h>

#include "base/hash.h"
#include "base/words.h"

/* All that one root found on one path: each spelling of each key. */
typedef struct {
    LIST(Traced *) members;
    bool is_superseded, has_concrete;
} Group;

uint64_t path_from(const Operation *operation, uint32_t from_step)
{
    SiteList via = operation->via;
    if (from_step)
        return path_identity(via.items + from_step - 1, via.count - from_step + 1, 1);
    return path_identity(via.items, via.count, path_identity(&operation->site, 1, 1));
}

typedef struct {
    size_t literal_bytes;
    uint32_t holes, pieces;
    bool has_word;
} Measure;

static void measure(Template template, Measure *total)
{
    EACH(part, template) {
        bool is_own_text = part->kind == PART_LITERAL && !(part->flags & PT_CLIENT_PREFIX);
        total->literal_bytes += is_own_text ? sym_length(part->text) : 0;
        total->has_word |= is_own_text && word_first(part->text).length;
        total->holes += part->kind == PART_HOLE || part->kind == PART_UNKNOWN;
        total->pieces += (part->flags & PT_PIECE) != 0;
        if (!(part->flags & PT_SELF_DELIMITING) && part->kind != PART_OPTIONAL)
            measure(part->inner, total);
    }
}

static bool gains(const Operation *caller, const Operation *own, uint32_t flag)
{
    return template_find(caller->key, flag) && !template_find(own->key, flag);
}

/* Whether the caller knows something of the key that the function itself cannot. */
static bool adds_to(const Traced *caller, const Traced *callee)
{
    const Operation *outer = &caller->operation;
    const Operation *own = &callee->operation;
    Measure theirs = {0};
    Measure ours = {0};
    measure(outer->key, &theirs);
    measure(own->key, &ours);
    bool passes_key_text = theirs.literal_bytes > ours.literal_bytes &&
                           (theirs.holes >= ours.holes || ours.pieces || !ours.has_word);
    bool brings_outside_text = own->backend == SYM("memcached") && gains(outer, own, PT_OUTSIDE);
    return passes_key_text || (outer->fills && !own->fills) || gains(outer, own, PT_TENANT) ||
           gains(outer, own, PT_VERSION) || brings_outside_text;
}

static void learn_from(Arena *arena, Group *group, const Traced *caller)
{
    bool adds = true;
    EACH(member, group->members) {
        Traced *callee = *member;
        if (callee->operation.access != caller->operation.access && callee->openness != OPEN)
            continue;
        adds &= callee->openness == OPEN || (callee->openness == MAYBE_OPEN && adds_to(caller, callee));
        if (callee->doubtful.count && caller->operation.inputs.count > callee->operation.inputs.count) {
            EACH(input, callee->doubtful)
                PUSH(arena, callee->operation.inputs, *input);
            callee->doubtful.count = 0;
        }
    }
    bool is_open = false;
    EACH(member, group->members)
        is_open |= (*member)->openness == OPEN;
    bool is_closed = true;
    EACH(member, group->members)
        is_closed &= (*member)->openness == CLOSED;
    group->is_superseded |= is_open || (adds && !is_closed);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

typedef struct {
    const Traced *traced;
    const char *text;
    uint32_t rank; /* as found, which is the same in every run */
} Entry;

static int by_place(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    const Operation *x = &a->traced->operation;
    const Operation *y = &b->traced->operation;
    int order = strcmp(x->site.at.file->path, y->site.at.file->path);
    order = order ? order : compare_numbers(x->site.at.span.start, y->site.at.span.start);
    order = order ? order : compare_numbers(x->site.at.span.end, y->site.at.span.end);
    order = order ? order : compare_numbers(x->access, y->access);
    order = order ? order : strcmp(a->text, b->text);
    order = order ? order : compare_numbers(y->inputs.count, x->inputs.count);
    return order ? order : compare_numbers(a->rank, b->rank);
}

static uint64_t guess_key(const Traced *traced, Access access)
{
    const Operation *operation = &traced->operation;
    Site call = operation->via.count ? operation->via.items[operation->via.count - 1] : operation->site;
    return hash_mix(hash_mix(hash_mix(sym_hash(traced->guess), call.at.file->language), access),
                    template_shape(operation->key)) |
           1;
}

/* The word `cache` makes a client only of a receiver through which some key is both read and written. */
static Map confirmed_guesses(Arena *arena, RootList roots)
{
    Map used = {0};
    Map confirmed = {0};
    EACH(root, roots)
        EACH(traced, (*root)->traced)
            if (traced->guess)
                map_add(arena, &used, guess_key(traced, traced->operation.access));
    EACH(root, roots)
        EACH(traced, (*root)->traced)
            if (traced->guess && traced->operation.access == ACCESS_READ &&
                map_find(&used, guess_key(traced, ACCESS_WRITE)))
                map_add(arena, &confirmed, KEY_OF(traced->guess));
    return confirmed;
}

static Map group_by_path(Arena *arena, RootList roots)
{
    Map groups = {0};
    EACH(root, roots)
        EACH(traced, (*root)->traced) {
            void **slot = map_slot(arena, &groups, path_from(&traced->operation, 0));
            Group *group = *slot ? *slot : (*slot = NEW(arena, Group));
            PUSH(arena, group->members, traced);
            group->has_concrete |= !traced->is_abstract;
        }
    EACH(root, roots)
        EACH(traced, (*root)->traced)
            for (uint32_t step = 1; step <= traced->operation.via.count; step++) {
                Group *inner = map_find(&groups, path_from(&traced->operation, step));
                if (inner)
                    learn_from(arena, inner, traced);
            }
    return groups;
}

static bool is_owner(const Map *groups, const Traced *traced)
{
    const Group *own = map_find(groups, path_from(&traced->operation, 0));
    if (own->is_superseded || (traced->is_abstract && own->has_concrete))
        return false;
    for (uint32_t step = 1; step <= traced->operation.via.count; step++) {
        const Group *inner = map_find(groups, path_from(&traced->operation, step));
        if (inner && !inner->is_superseded)
            return false;
    }
    return true;
}

/* Two paths to one call, or two ways to choose its client, are one operation. */
static uint64_t sameness(Arena *arena, const Entry *entry)
{
    const Operation *operation = &entry->traced->operation;
    Template key = operation->key;
    bool has_prefix =
        key.count > 1 && key.items->kind == PART_HOLE && word_in(word_last(key.items->text), "prefix");
    const char *text =
        has_prefix ? template_text(arena, (Template){key.items + 1, key.count - 1, 0}) : entry->text;
    uint64_t identity = hash_mix(location_identity(operation->site.at), hash_bytes(text, strlen(text)));
    const char *field = template_text(arena, operation->field);
    identity = hash_mix(hash_mix(identity, operation->access), hash_bytes(field, strlen(field)));
    EACH(outcome, operation->outcomes)
        identity = hash_mix(identity, outcome->cause);
    /* The path that shows a missing input must not give way to one that does not. */
    return hash_mix(hash_mix(identity, operation->tenant_absent), operation->inputs.count > 0) | 1;
}

/* Layers that each branch multiply the paths to a client. One that only recombines known steps adds nothing.
 */
static bool shows_new_step(Arena *arena, Map *seen, const Entry *entry)
{
    uint64_t identity = sameness(arena, entry);
    bool is_new = map_add(arena, seen, identity);
    EACH(step, entry->traced->operation.via)
        is_new |= map_add(arena, seen, hash_mix(identity, location_identity(step->at)) | 1);
    return is_new;
}

OperationList owned_operations(Arena *arena, RootList roots)
{
    Arena scratch = {0};
    Map groups = group_by_path(&scratch, roots);
    Map confirmed = confirmed_guesses(&scratch, roots);
    LIST(Entry) entries = {0};
    EACH(root, roots)
        EACH(traced, (*root)->traced)
            if (is_owner(&groups, traced) && (!traced->guess || map_find(&confirmed, KEY_OF(traced->guess))))
                PUSH(&scratch, entries,
                     (Entry){traced, template_text(&scratch, traced->operation.key), entries.count});
    SORT(entries, by_place);
    OperationList operations = {0};
    Map seen = {0};
    EACH(entry, entries) {
        if (!shows_new_step(&scratch, &seen, entry))
            continue;
        Operation *operation = NEW(arena, Operation);
        *operation = operation_copy(arena, &entry->traced->operation);
        operation->listed_only |= entry->traced->ready_made;
        PUSH(arena, operations, operation);
    }
    arena_free(&scratch);
    return operations;
}

#include "audit/census.h"

#include <pthread.h>
#include <string.h>

#include "base/hash.h"
#include "base/map.h"

/* SCAN repeats a key when the server's table shrinks and folds buckets that it has just listed into the next.
 * So it is enough to remember the latest keys: from one to two generations of them. */
enum { GENERATION = 1 << 20, GENERATION_SLOTS = 2 * GENERATION };
/* The types of a family's first keys tell whether it holds values. */
enum { TYPED_KEYS = 100 };
/* Past MAX_EXACT_TENANTS, one more is admitted for each time that unknown tenants have held this much. */
enum { ADMISSION_BYTES = 256 * 1024, MAX_TENANT_BYTES = 64 };
/* A longer key would cost too much to keep for --verify. */
enum { MAX_HOT_KEY = 64 * 1024 };

struct Census {
    pthread_mutex_t lock;
    Arena *arena;
    Sorter *sorter;
    bool examples;
    uint64_t *recent, *earlier; /* open-addressed sets of hashes */
    uint32_t recent_count;
    Map tenants_by_name;
    LIST(UsageRow *) tenants;
    uint64_t unadmitted_bytes;
    uint32_t hot_count;
    HotKeys hot;      /* up to twice that many; each owns its key */
    bool hot_is_full; /* then the first `hot_count` are in order */
};

Census *census_new(Arena *arena, Sorter *sorter, uint32_t hot_count, bool examples)
{
    Census *census = NEW(arena, Census);
    *census = (Census){.arena = arena,
                       .sorter = sorter,
                       .examples = examples,
                       .hot_count = hot_count,
                       .recent = xcalloc(GENERATION_SLOTS, sizeof(uint64_t))};
    pthread_mutex_init(&census->lock, NULL);
    return census;
}

void census_free(Census *census)
{
    EACH(hot, census->hot)
        free((void *)hot->key.data);
    free(census->recent);
    free(census->earlier);
    pthread_mutex_destroy(&census->lock);
}

static size_t home_of(uint64_t hash)
{
    return (hash >> 1) % GENERATION_SLOTS;
}

static uint64_t *slot_in(uint64_t *set, uint64_t hash)
{
    size_t index = home_of(hash);
    while (set[index] && set[index] != hash)
        index = (index + 1) % GENERATION_SLOTS;
    return &set[index];
}

static bool is_new(Census *census, uint64_t hash)
{
    uint64_t *slot = slot_in(census->recent, hash);
    if (*slot || (census->earlier && *slot_in(census->earlier, hash)))
        return false;
    *slot = hash;
    if (++census->recent_count == GENERATION) {
        free(census->earlier);
        census->earlier = census->recent;
        census->recent = xcalloc(GENERATION_SLOTS, sizeof(uint64_t));
        census->recent_count = 0;
    }
    return true;
}

void census_place(Census *census, uint32_t server, EntryList *entries)
{
    pthread_mutex_lock(&census->lock);
    EACH(entry, *entries) { /* each slot is a miss in the processor's cache, so they are fetched together */
        entry->hash = hash_bytes(entry->key.data, entry->key.length);
        __builtin_prefetch(&census->recent[home_of(hash_mix(entry->hash, server))]);
    }
    uint32_t kept = 0;
    EACH(entry, *entries) {
        if (!is_new(census, hash_mix(entry->hash, server) | 1))
            continue;
        entry->placement = sorter_place(census->sorter, entry->key);
        Tally *tally = entry->placement.tally;
        entry->wants_heat =
            census->hot_count && entry->placement.may_verify && entry->key.length <= MAX_HOT_KEY;
        entry->wants_type = entry->wants_heat || (!tally->has_values && tally->typed < TYPED_KEYS);
        tally->typed += tally->typed < TYPED_KEYS;
        entries->items[kept++] = *entry;
    }
    entries->count = kept;
    pthread_mutex_unlock(&census->lock);
}

/* A tenant that holds much is soon admitted, so the largest lose next to nothing. */
static void count_tenant(Census *census, Bytes name, uint64_t bytes)
{
    uint64_t identity = hash_bytes(name.data, name.length) | 1;
    UsageRow *row = map_find(&census->tenants_by_name, identity);
    if (!row && census->tenants.count >= MAX_EXACT_TENANTS) {
        census->unadmitted_bytes += bytes;
        if (census->unadmitted_bytes < ADMISSION_BYTES)
            return;
        census->unadmitted_bytes = 0;
    }
    if (!row) {
        row = NEW(census->arena, UsageRow);
        row->name = example_text(census->arena, (Bytes){name.data, MIN(name.length, MAX_TENANT_BYTES)});
        *map_slot(census->arena, &census->tenants_by_name, identity) = row;
        PUSH(census->arena, census->tenants, row);
    }
    row->keys++;
    row->bytes += bytes;
}

/* Idle times are whole seconds, so many keys tie; their hashes then choose without favouring a family. */
static int hottest_first(const void *left, const void *right)
{
    const HotKey *a = left;
    const HotKey *b = right;
    if (a->heat != b->heat)
        return a->heat > b->heat ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static void keep_hottest(Census *census)
{
    SORT(census->hot, hottest_first);
    while (census->hot.count > census->hot_count)
        free((void *)census->hot.items[--census->hot.count].key.data);
    census->hot_is_full = census->hot.count == census->hot_count;
}

static void offer_hot(Census *census, uint32_t server, const Entry *entry)
{
    Bytes key = entry->key;
    HotKey hot = {key, server, entry->heat, entry->hash, entry->placement.tally};
    if (census->hot_is_full && hottest_first(&hot, &census->hot.items[census->hot_count - 1]) >= 0)
        return;
    hot.key.data = memcpy(xcalloc(key.length, 1), key.data, key.length);
    PUSH(census->arena, census->hot, hot);
    if (census->hot.count / 2 == census->hot_count)
        keep_hottest(census);
}

static void count_entry(Census *census, uint32_t server, const Entry *entry)
{
    Tally *tally = entry->placement.tally;
    bool undeclared = !entry->expires && !sorter_is_persistent(census->sorter, entry->key);
    tally->keys++;
    tally->bytes += entry->bytes;
    tally->no_expiry += !entry->expires;
    tally->undeclared += undeclared;
    tally->has_values |= entry->is_value;
    if (census->examples)
        example_offer(census->arena, &tally->example, entry->key);
    if (census->examples && undeclared)
        example_offer(census->arena, &tally->undeclared_example, entry->key);
    if (entry->placement.tenant.length)
        count_tenant(census, entry->placement.tenant, entry->bytes);
    if (entry->wants_heat && entry->is_string)
        offer_hot(census, server, entry);
}

void census_count(Census *census, uint32_t server, EntryList entries)
{
    pthread_mutex_lock(&census->lock);
    EACH(entry, entries)
        if (!entry->gone)
            count_entry(census, server, entry);
    pthread_mutex_unlock(&census->lock);
}

static int largest_first(const void *left, const void *right)
{
    const UsageRow *a = left;
    const UsageRow *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes) : strcmp(a->name, b->name);
}

Counts census_finish(Census *census)
{
    Arena *arena = census->arena;
    Counts counts = {.families = sorter_families(census->sorter)};
    counts.tenants = (UsageRows){NEW_ARRAY(arena, UsageRow, census->tenants.count), 0, census->tenants.count};
    EACH(row, census->tenants)
        PUSH(arena, counts.tenants, **row);
    SORT(counts.tenants, largest_first);
    keep_hottest(census);
    EACH(each, census->hot) {
        HotKey hot = *each;
        hot.key.data = arena_strndup(arena, hot.key.data, hot.key.length);
        PUSH(arena, counts.hottest, hot);
    }
    return counts;
}

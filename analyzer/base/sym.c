#include "base/sym.h"

#include <pthread.h>
#include <stdarg.h>
#include <string.h>

#include "base/buffer.h"
#include "base/hash.h"

enum { SHARD_BITS = 6, FIRST_CAPACITY = 64, RECENT_COUNT = 1 << 14 };

typedef struct {
    uint64_t hash;
    size_t length;
    char text[];
} Entry;

/* The hash is repeated here, so that a search and a rehash read no entry but the one sought. */
typedef struct {
    uint64_t hash;
    Entry *entry;
} Slot;

/* Sharded by hash, so that threads seldom wait for one another. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    Slot *slots;
    size_t count, capacity;
} Shard;

static Shard shards[1 << SHARD_BITS];
static pthread_once_t shards_ready = PTHREAD_ONCE_INIT;

static void prepare_shards(void)
{
    for (size_t i = 0; i < COUNT_OF(shards); i++)
        pthread_mutex_init(&shards[i].lock, NULL);
}

/* With no text, the first empty slot. */
static Slot *slot_for(const Shard *shard, uint64_t hash, const char *text, size_t length)
{
    for (size_t i = hash;; i++) {
        Slot *slot = &shard->slots[i & (shard->capacity - 1)];
        const Entry *entry = slot->entry;
        if (!entry ||
            (text && slot->hash == hash && entry->length == length && !memcmp(entry->text, text, length)))
            return slot;
    }
}

static void grow(Shard *shard)
{
    Slot *old = shard->slots;
    size_t old_capacity = shard->capacity;
    shard->capacity = MAX(old_capacity * 2, (size_t)FIRST_CAPACITY);
    shard->slots = xcalloc(shard->capacity, sizeof(Slot));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].entry)
            *slot_for(shard, old[i].hash, NULL, 0) = old[i];
    free(old);
}

static const Entry *intern(const char *text, size_t length, uint64_t hash)
{
    pthread_once(&shards_ready, prepare_shards);
    Shard *shard = &shards[hash >> (64 - SHARD_BITS)];
    pthread_mutex_lock(&shard->lock);
    if (shard->count * 2 >= shard->capacity)
        grow(shard);
    Slot *slot = slot_for(shard, hash, text, length);
    if (!slot->entry) {
        *slot = (Slot){hash, arena_alloc(&shard->arena, sizeof(Entry) + length + 1)};
        *slot->entry = (Entry){hash, length};
        memcpy(slot->entry->text, text, length);
        shard->count++;
    }
    const Entry *entry = slot->entry;
    pthread_mutex_unlock(&shard->lock);
    return entry;
}

Sym sym_n(const char *text, size_t length)
{
    /* Most names were met a moment ago, and are found here without a lock. */
    static _Atomic(const Entry *) recent[RECENT_COUNT];
    text = length ? text : "";
    uint64_t hash = hash_bytes(text, length);
    const Entry *entry = atomic_load_explicit(&recent[hash % RECENT_COUNT], memory_order_acquire);
    if (!entry || entry->hash != hash || entry->length != length || memcmp(entry->text, text, length) != 0) {
        entry = intern(text, length, hash);
        atomic_store_explicit(&recent[hash % RECENT_COUNT], entry, memory_order_release);
    }
    return entry->text;
}

Sym sym(const char *text)
{
    return sym_n(text, strlen(text));
}

Sym sym_printf(const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    Sym symbol = sym_n(text.data, text.length);
    buffer_free(&text);
    return symbol;
}

static const Entry *entry_of(Sym symbol)
{
    return (const Entry *)(const void *)(symbol - offsetof(Entry, text));
}

size_t sym_length(Sym symbol)
{
    return entry_of(symbol)->length;
}

uint64_t sym_hash(Sym symbol)
{
    return entry_of(symbol)->hash;
}

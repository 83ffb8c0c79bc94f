#include "project/vocabulary.h"

#include <string.h>

#include "base/hash.h"
#include "project/cues.h"

enum { FIRST_CAPACITY = 1024 };

size_t entry_size(const Entry *entry)
{
    return sizeof *entry + ((size_t)entry->slot_count + entry->definition_count) * sizeof(uint32_t);
}

static Entry *entry_with(const Entry *head)
{
    Entry *entry = xcalloc(1, entry_size(head));
    *entry = *head;
    return entry;
}

Entry *entry_new(uint32_t flags)
{
    return entry_with(&(Entry){.flags = flags, .slot_count = 1});
}

uint32_t word_fingerprint(const char *text, size_t length)
{
    return fingerprint_of(hash_bytes(text, length));
}

static KnownWord *probe(const Vocabulary *vocabulary, uint64_t hash)
{
    for (uint64_t i = hash;; i++) {
        KnownWord *word = &vocabulary->known[i & (vocabulary->known_capacity - 1)];
        if (word->hash == hash || !word->hash)
            return word;
    }
}

static void grow(Vocabulary *vocabulary)
{
    KnownWord *old = vocabulary->known;
    uint32_t old_capacity = vocabulary->known_capacity;
    vocabulary->known_capacity = MAX(old_capacity * 2, (uint32_t)FIRST_CAPACITY);
    vocabulary->known = xcalloc(vocabulary->known_capacity, sizeof *old);
    for (uint32_t i = 0; old && i < old_capacity; i++)
        if (old[i].hash)
            *probe(vocabulary, old[i].hash) = old[i];
    free(old);
}

static KnownWord *learn(Vocabulary *vocabulary, const char *text, size_t length, char kind)
{
    if (++vocabulary->known_count * 2 > vocabulary->known_capacity)
        grow(vocabulary);
    uint64_t hash = hash_bytes(text, length);
    KnownWord *word = probe(vocabulary, hash);
    *word = (KnownWord){hash, UINT32_MAX, kind,
                        apis_is_trigger(vocabulary->apis, vocabulary->language, text, length)};
    return word;
}

static void learn_keywords(Vocabulary *vocabulary)
{
    const Keywords *groups = lexis_of[vocabulary->language].keywords;
    for (size_t i = 0; i < MAX_KEYWORD_KINDS && groups[i].words; i++) {
        for (const char *word = groups[i].words; *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            learn(vocabulary, word, length, groups[i].kind);
            word += length;
        }
    }
}

const KnownWord *vocabulary_add(Vocabulary *vocabulary, const char *text, size_t length)
{
    if (!vocabulary->known) {
        grow(vocabulary);
        learn_keywords(vocabulary);
    }
    KnownWord *word = probe(vocabulary, hash_bytes(text, length));
    if (!word->hash)
        word = learn(vocabulary, text, length, TOKEN_NAME);
    if (word->last_file != vocabulary->files_done) {
        word->last_file = vocabulary->files_done;
        PUSH(&vocabulary->arena, vocabulary->words, fingerprint_of(word->hash));
    }
    return word;
}

Entry *vocabulary_finish(Vocabulary *vocabulary)
{
    uint32_t words = vocabulary->words.count;
    Entry *entry = entry_with(&(Entry){.flags = vocabulary->seed ? ENTRY_SEED : 0,
                                       .slot_count = words + words / 2 + 1,
                                       .definition_count = vocabulary->definitions.count});
    EACH(word, vocabulary->words)
        entry->data[slot_of(entry->data, entry->slot_count, *word)] = *word;
    uint32_t *definition = entry->data + entry->slot_count;
    EACH(word, vocabulary->definitions)
        *definition++ = *word;
    vocabulary->words.count = vocabulary->definitions.count = 0;
    vocabulary->seed = false;
    vocabulary->files_done++;
    return entry;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    free(vocabulary->known);
    arena_free(&vocabulary->arena);
}

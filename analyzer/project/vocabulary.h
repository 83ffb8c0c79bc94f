/* Gathers the distinct words of one file after another, and makes each file's entry in the index. */
#pragma once

#include "apis/apis.h"

/* One block with no pointers, which is stored on disk as it is. Words are kept as 32-bit fingerprints. */
typedef struct {
    uint32_t flags;
    uint32_t slot_count, definition_count;
    uint32_t data[]; /* a hash table of the file's words, then the words that it seems to define */
} Entry;

enum { ENTRY_SEED = 1 << 0, ENTRY_MINIFIED = 1 << 1 };

size_t entry_size(const Entry *entry);
/* An entry with no words, which the caller frees. */
Entry *entry_new(uint32_t flags);

static inline uint32_t first_slot(uint32_t word, uint32_t slot_count)
{
    return (uint32_t)(((uint64_t)word * slot_count) >> 32);
}

/* Where the word is in an entry's table, or else the empty slot where it would go. */
static inline uint32_t slot_of(const uint32_t *slots, uint32_t slot_count, uint32_t word)
{
    uint32_t slot = first_slot(word, slot_count);
    for (uint32_t left = slot_count; left && slots[slot] && slots[slot] != word; left--)
        slot = slot + 1 < slot_count ? slot + 1 : 0;
    return slot;
}

/* Never 0. */
uint32_t word_fingerprint(const char *text, size_t length);

typedef struct {
    uint64_t hash;
    uint32_t last_file; /* the latest file that had it */
    char kind;          /* as a token */
    bool trigger;
} KnownWord;

/* Zeroed and given `apis` and `language`, it is ready. One thread uses it at a time. */
typedef struct {
    const Apis *apis;
    Language language;
    KnownWord *known; /* a hash table of every word so far, so that each is judged once */
    uint32_t known_count, known_capacity;
    uint32_t files_done;
    /* The file in hand. */
    Arena arena;
    LIST(uint32_t) words, definitions;
    bool seed;
} Vocabulary;

/* Notes a word of the file in hand. The result holds until the next call. */
const KnownWord *vocabulary_add(Vocabulary *vocabulary, const char *text, size_t length);
/* Ends the file in hand. The caller frees the entry. */
Entry *vocabulary_finish(Vocabulary *vocabulary);
void vocabulary_free(Vocabulary *vocabulary);

static inline uint32_t fingerprint_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32) | 1U;
}

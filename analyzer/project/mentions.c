/* Finds the files that hold a word. A search probes every file, so its result is kept, in memory and in the
 * cache, and corrected for each file that changes. */
#include <string.h>

#include "base/hash.h"
#include "project/lexer.h"
#include "project/state.h"

typedef struct {
    const uint32_t *slots;
    uint32_t slot_count;
    SourceFile *file;
} WordTable;

typedef struct {
    uint32_t word;
    FileList files;
    bool is_used;
} Found;

typedef struct Mentions {
    LIST(WordTable) tables; /* side by side, in path order */
    Map by_word;
    LIST(Found *) found;
    bool is_unsaved;
} Mentions;

enum { PREFETCH_AHEAD = 16 };
/* With more changed files than one in this many, searching again is about as quick. */
enum { CHANGED_SHARE = 8 };

static bool table_has(const WordTable *table, uint32_t word)
{
    return table->slots[slot_of(table->slots, table->slot_count, word)] == word;
}

/* An unread file keeps its place, with no words. */
static WordTable table_of(SourceFile *file)
{
    static const uint32_t no_words[1];
    const Entry *entry = file->state->entry;
    return is_traced(file) ? (WordTable){entry->data, entry->slot_count, file}
                           : (WordTable){no_words, 1, file};
}

static void correct(Arena *arena, const Mentions *mentions, const WordTable *changed)
{
    EACH(each, mentions->found) {
        FileList *files = &(*each)->files;
        uint32_t place = 0;
        while (place < files->count && files->items[place]->index < changed->file->index)
            place++;
        bool was_listed = place < files->count && files->items[place] == changed->file;
        if (was_listed == table_has(changed, (*each)->word))
            continue;
        if (!was_listed)
            PUSH(arena, *files, NULL);
        SourceFile **at = files->items + place;
        size_t moved = (files->count - place - 1) * sizeof(SourceFile *);
        memmove((void *)(at + !was_listed), (const void *)(at + was_listed), moved);
        if (was_listed)
            files->count--;
        else
            *at = changed->file;
    }
}

static Found *add_found(Arena *arena, Mentions *mentions, uint32_t word, FileList files)
{
    Found *found = NEW(arena, Found);
    *found = (Found){word, files, false};
    *map_slot(arena, &mentions->by_word, word) = found;
    PUSH(arena, mentions->found, found);
    return found;
}

static uint64_t record_key(const Program *program, Language language)
{
    return hash_mix(hash_mix(RECORD_MENTIONS, language), program->files.count);
}

/* It differs when the file's place, its words or its being searched does. */
static uint64_t table_version(const WordTable *table)
{
    const SourceFile *file = table->file;
    return hash_mix(sym_hash(file->path) + file->index, is_traced(file) ? file->state->content : 0);
}

/* A record is each table's version, and then for each word its number of files and their indexes. */
static void load_found(const Program *program, Arena *arena, Mentions *mentions, Language language)
{
    Blob blob = cache_get(program->cache, record_key(program, language));
    uint32_t count = 0;
    if (!blob_take(&blob, &count, sizeof count) || count != mentions->tables.count)
        return;
    LIST(const WordTable *) changed = {0};
    EACH(table, mentions->tables) {
        uint64_t stored[2] = {0};
        if (!blob_take(&blob, stored, sizeof stored) || stored[0] != table->file->index)
            return;
        if (stored[1] != table_version(table))
            PUSH(arena, changed, table);
    }
    for (uint32_t head[2];
         changed.count <= 1 + count / CHANGED_SHARE && blob_take(&blob, head, sizeof head);) {
        FileList files = {0};
        for (uint32_t index; files.count < head[1] && blob_take(&blob, &index, sizeof index);)
            PUSH(arena, files, program->files.items[index]);
        add_found(arena, mentions, head[0], files);
    }
    EACH(table, changed)
        correct(arena, mentions, *table);
}

static Mentions *gather_mentions(Program *program, Arena *arena, Language language)
{
    Mentions *mentions = NEW(arena, Mentions);
    EACH(file, program->files)
        if ((*file)->language == language && !place_skip((*file)->state->place))
            PUSH(arena, mentions->tables, table_of(*file));
    load_found(program, arena, mentions, language);
    return mentions;
}

static FileList probe_all(Arena *arena, const Mentions *mentions, uint32_t word)
{
    FileList files = {0};
    EACH(table, mentions->tables) {
        if (table_end - table > PREFETCH_AHEAD)
            __builtin_prefetch(table[PREFETCH_AHEAD].slots +
                               first_slot(word, table[PREFETCH_AHEAD].slot_count));
        if (table_has(table, word))
            PUSH(arena, files, table->file);
    }
    return files;
}

FileList search_mentions(Program *program, Arena *arena, Language language, Sym identifier)
{
    Memo *memo = program->memo;
    uint32_t word = lexer_fingerprint(language, identifier);
    if (!word)
        return (FileList){0};
    pthread_mutex_lock(&memo->mentions_lock);
    if (!memo->mentions[language])
        memo->mentions[language] = gather_mentions(program, &memo->mentions_arena, language);
    Mentions *mentions = memo->mentions[language];
    Found *found = map_find(&mentions->by_word, word);
    if (!found) {
        pthread_mutex_unlock(&memo->mentions_lock);
        FileList probed = probe_all(arena, mentions, word);
        pthread_mutex_lock(&memo->mentions_lock);
        found = map_find(&mentions->by_word, word);
        found = found ? found
                      : add_found(&memo->mentions_arena, mentions, word,
                                  files_copy(&memo->mentions_arena, probed));
        mentions->is_unsaved = true;
    }
    found->is_used = true;
    pthread_mutex_unlock(&memo->mentions_lock);
    return found->files;
}

void mentions_update(Program *program, SourceFile *file)
{
    Mentions *mentions = program->memo->mentions[file->language];
    if (!mentions)
        return;
    EACH(table, mentions->tables)
        if (table->file == file) {
            *table = table_of(file);
            correct(&program->memo->mentions_arena, mentions, table);
        }
}

static void write_found(const Mentions *mentions, Buffer *record)
{
    buffer_append(record, &mentions->tables.count, sizeof mentions->tables.count);
    EACH(table, mentions->tables)
        buffer_append(record, (uint64_t[]){table->file->index, table_version(table)}, 2 * sizeof(uint64_t));
    EACH(found, mentions->found) {
        if (!(*found)->is_used)
            continue;
        buffer_append(record, (uint32_t[]){(*found)->word, (*found)->files.count}, 2 * sizeof(uint32_t));
        EACH(file, (*found)->files)
            buffer_append(record, &(*file)->index, sizeof(*file)->index);
    }
}

void save_mentions(Program *program)
{
    for (int language = 0; language < LANG_COUNT && saves_results(program); language++) {
        const Mentions *mentions = program->memo->mentions[language];
        Buffer record = {0};
        if (mentions && mentions->is_unsaved) {
            write_found(mentions, &record);
            cache_put(program->cache, record_key(program, language), record.data, record.length);
        }
        buffer_free(&record);
    }
}

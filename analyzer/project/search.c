/* Answers questions from the lexical index. A language's tables are made when it is first asked about. */
#include "project/lexer.h"
#include "project/state.h"

typedef struct {
    const uint32_t *slots;
    uint32_t slot_count;
    SourceFile *file;
} WordTable;

/* Side by side, so that a search of every file costs one probe for each. */
typedef struct Mentions {
    LIST(WordTable) tables;
} Mentions;

typedef struct Definition {
    uint32_t word;
    SourceFile *file;
    const struct Definition *next;
} Definition;

/* Chains in path order, by first_slot(). */
typedef struct Definitions {
    const Definition **chains;
    uint32_t chain_count;
} Definitions;

enum { PREFETCH_AHEAD = 16 };

/* An unread file is reported as such, and not traced. */
static bool is_traced(const SourceFile *file)
{
    return !file->skip && !file->state->unread;
}

FileList program_seeds(Program *program, Arena *arena)
{
    FileList seeds = {0};
    EACH(file, program->files)
        if (is_traced(*file) && ((*file)->state->entry->flags & ENTRY_SEED))
            PUSH(arena, seeds, *file);
    return seeds;
}

static Mentions *gather_mentions(Program *program, Arena *arena, Language language)
{
    Mentions *mentions = NEW(arena, Mentions);
    EACH(file, program->files) {
        if ((*file)->language != language || !is_traced(*file))
            continue;
        const Entry *entry = (*file)->state->entry;
        PUSH(arena, mentions->tables, (WordTable){entry->data, entry->slot_count, *file});
    }
    return mentions;
}

FileList search_mentions(Program *program, Arena *arena, Language language, Sym identifier)
{
    Memo *memo = program->memo;
    if (!memo->mentions[language]) {
        pthread_mutex_lock(&memo->lock);
        if (!memo->mentions[language])
            memo->mentions[language] = gather_mentions(program, &memo->arena, language);
        pthread_mutex_unlock(&memo->lock);
    }
    const Mentions *mentions = memo->mentions[language];
    uint32_t word = lexer_fingerprint(language, identifier);
    FileList found = {0};
    for (uint32_t i = 0; word && i < mentions->tables.count; i++) {
        const WordTable *table = &mentions->tables.items[i];
        if (i + PREFETCH_AHEAD < mentions->tables.count)
            __builtin_prefetch(table[PREFETCH_AHEAD].slots +
                               first_slot(word, table[PREFETCH_AHEAD].slot_count));
        if (table->slots[slot_of(table->slots, table->slot_count, word)] == word)
            PUSH(arena, found, table->file);
    }
    return found;
}

/* Test code is often half of a project. Where names are imported, an import still finds what it defines. */
static bool supplies_definitions(const SourceFile *file)
{
    if (file->skip == SKIP_TEST)
        return file->language == LANG_C || file->language == LANG_PHP;
    return file->skip != SKIP_MINIFIED;
}

static Definitions *gather_definitions(Program *program, Arena *arena, Language language)
{
    FileList files = {0};
    FileList unindexed = {0};
    EACH(file, program->files) {
        if ((*file)->language != language || !supplies_definitions(*file))
            continue;
        PUSH(arena, files, *file);
        if (!(*file)->state->entry)
            PUSH(arena, unindexed, *file);
    }
    if (unindexed.count)
        index_files(program, unindexed);
    uint32_t total = 1;
    EACH(file, files)
        total += (*file)->state->entry->definition_count;
    Definitions *definitions = NEW(arena, Definitions);
    *definitions = (Definitions){NEW_ARRAY(arena, const Definition *, total), total};
    Definition *spare = NEW_ARRAY(arena, Definition, total);
    for (uint32_t i = files.count; i--;) {
        const Entry *entry = files.items[i]->state->entry;
        for (uint32_t j = 0; j < entry->definition_count; j++) {
            uint32_t word = entry->data[entry->slot_count + j];
            const Definition **chain = &definitions->chains[first_slot(word, total)];
            *spare = (Definition){word, files.items[i], *chain};
            *chain = spare++;
        }
    }
    return definitions;
}

FileList search_definitions(Program *program, Arena *arena, Language language, Sym identifier)
{
    Memo *memo = program->memo;
    if (!memo->definitions[language]) {
        pthread_mutex_lock(&memo->lock);
        if (!memo->definitions[language])
            memo->definitions[language] = gather_definitions(program, &memo->arena, language);
        pthread_mutex_unlock(&memo->lock);
    }
    const Definitions *definitions = memo->definitions[language];
    uint32_t word = lexer_fingerprint(language, identifier);
    FileList found = {0};
    for (const Definition *at = definitions->chains[first_slot(word, definitions->chain_count)]; at;
         at = at->next)
        if (at->word == word && (!found.count || found.items[found.count - 1] != at->file))
            PUSH(arena, found, at->file);
    return found;
}

/* Finds seeds and definitions in the lexical index. A language's tables are made when it is first asked
 * about. */
#include "project/lexer.h"
#include "project/state.h"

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

bool is_traced(const SourceFile *file)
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

/* Keeps what is worked out from the project's files until one of them changes. */
#include "base/hash.h"
#include "project/state.h"

const void *program_memo(Program *program, MemoMaker *make, Sym key)
{
    Memo *memo = program->memo;
    uint64_t place = hash_mix(KEY_OF(make), sym_hash(key));
    pthread_mutex_lock(&memo->made_lock);
    const void **kept = (const void **)map_find(&memo->made, place);
    if (!kept) {
        /* It is entered first, so that a maker which asks for itself gets NULL. */
        kept = NEW(&memo->made_arena, const void *);
        *map_slot(&memo->made_arena, &memo->made, place) = (void *)kept;
        *kept = make(program, &memo->made_arena, key);
    }
    const void *result = *kept;
    pthread_mutex_unlock(&memo->made_lock);
    return result;
}

void memo_forget(Memo *memo)
{
    arena_free(&memo->arena);
    arena_free(&memo->made_arena);
    arena_free(&memo->answers_arena);
    for (int language = 0; language < LANG_COUNT; language++) {
        memo->mentions[language] = NULL;
        memo->definitions[language] = NULL;
    }
    memo->made = memo->answers = memo->fingerprints = (Map){0};
}

/* Keeps what is worked out from the project's files until one of them changes. */
#include "base/hash.h"
#include "project/state.h"

typedef struct Made {
    Sym key;
    Arena arena;
    const void *result;
    bool is_current;
    struct Made *next;
} Made;

const void *program_memo(Program *program, MemoMaker *make, Sym key)
{
    Memo *memo = program->memo;
    pthread_mutex_lock(&memo->made_lock);
    void **slot = map_slot(&memo->made_arena, &memo->made, hash_mix(KEY_OF(make), sym_hash(key)));
    Made *made = *slot;
    if (!made) {
        made = *slot = NEW(&memo->made_arena, Made);
        *made = (Made){.key = key, .next = memo->last_made};
        memo->last_made = made;
    }
    if (!made->is_current) {
        /* It is marked first, so that a maker which asks for itself gets NULL. */
        made->is_current = true;
        made->result = make(program, &made->arena, key);
    }
    const void *result = made->result;
    pthread_mutex_unlock(&memo->made_lock);
    return result;
}

void memo_forget_text(Memo *memo, Sym path)
{
    for (Made *made = memo->last_made; made; made = made->next)
        if (!path || made->key == path) {
            arena_free(&made->arena);
            *made = (Made){.key = made->key, .next = made->next};
        }
    arena_free(&memo->arena);
    arena_free(&memo->answers[OF_TEXT].arena);
    memo->answers[OF_TEXT].by_key = memo->fingerprints = (Map){0};
    for (int language = 0; language < LANG_COUNT; language++)
        memo->definitions[language] = NULL;
}

void memo_forget(Memo *memo)
{
    memo_forget_text(memo, NULL);
    arena_free(&memo->made_arena);
    arena_free(&memo->mentions_arena);
    arena_free(&memo->answers[OF_LAYOUT].arena);
    memo->made = memo->answers[OF_LAYOUT].by_key = (Map){0};
    memo->last_made = NULL;
    for (int language = 0; language < LANG_COUNT; language++)
        memo->mentions[language] = NULL;
}

/* A step is stored as a Head, its questions and its result. A file's steps are one record of the cache. */
#include "project/steps.h"

#include <string.h>

#include "base/hash.h"
#include "project/state.h"

typedef struct {
    uint64_t key, given;
    uint32_t size; /* of what follows */
    uint32_t question_count;
} Head;

typedef struct {
    Blob bytes;
    void *own; /* the same, unless they are in the cache's mapping */
    bool is_used;
} Kept;

typedef struct Steps {
    Arena arena;
    Map by_key;
    LIST(Kept *) all;
    bool is_unsaved;
} Steps;

bool steps_are_kept(const Program *program)
{
    return (program->cache || program->edited) && !program->options.exhaustive;
}

static uint64_t record_key(const SourceFile *file)
{
    return hash_mix(RECORD_STEPS, sym_hash(file->path));
}

static Kept *kept_for(Steps *steps, uint64_t key)
{
    void **slot = map_slot(&steps->arena, &steps->by_key, key | 1);
    if (!*slot) {
        *slot = NEW(&steps->arena, Kept);
        PUSH(&steps->arena, steps->all, *slot);
    }
    return *slot;
}

static Steps *load_steps(const Program *program, const SourceFile *file)
{
    Steps *steps = xcalloc(1, sizeof *steps);
    Blob rest = cache_get(program->cache, record_key(file));
    Head head;
    for (const void *start = rest.data;
         blob_take(&rest, &head, sizeof head) && blob_take(&rest, NULL, head.size); start = rest.data)
        kept_for(steps, head.key)->bytes = (Blob){start, sizeof head + head.size};
    return steps;
}

static Kept *use(const Program *program, StepName name, bool to_replace)
{
    FileState *state = name.file->state;
    pthread_mutex_lock(&state->text_lock);
    if (!state->steps)
        state->steps = load_steps(program, name.file);
    state->steps->is_unsaved |= to_replace;
    Kept *kept = kept_for(state->steps, name.key);
    pthread_mutex_unlock(&state->text_lock);
    kept->is_used = true;
    return kept;
}

Blob step_recall(Program *program, StepName name)
{
    Blob rest = use(program, name, false)->bytes;
    Head head;
    if (!blob_take(&rest, &head, sizeof head) || head.given != hash_mix(name.given, program->settings_hash))
        return (Blob){0};
    for (uint32_t i = 0; i < head.question_count; i++)
        if (!question_holds(program, question_take(&rest)))
            return (Blob){0};
    return rest;
}

Blob step_take(Program *program, StepName name, StepWork *work, void *context)
{
    Listener listener = {0};
    Buffer result = {0};
    listen_with(&listener);
    work(context, &result);
    listen_with(NULL);
    program->tally.steps_taken++;

    Head head = {name.key, hash_mix(name.given, program->settings_hash), 0, listener.questions.count};
    Buffer bytes = {0};
    buffer_append(&bytes, &head, sizeof head);
    bool is_sound = result.length > 0;
    EACH(question, listener.questions)
        is_sound &= question_write(program, *question, &bytes);
    buffer_append(&bytes, result.data, result.length);
    head.size = (uint32_t)(bytes.length - sizeof head);
    memcpy(bytes.data, &head, sizeof head);

    Kept *kept = use(program, name, true);
    free(kept->own);
    kept->own = xrealloc(bytes.data, bytes.length);
    kept->bytes = (Blob){kept->own, is_sound ? bytes.length : 0};
    Blob taken = {(const char *)kept->own + bytes.length - result.length, result.length};
    buffer_free(&result);
    arena_free(&listener.arena);
    return taken;
}

void steps_forget(SourceFile *file)
{
    Steps *steps = file->state->steps;
    if (!steps)
        return;
    EACH(kept, steps->all)
        free((*kept)->own);
    arena_free(&steps->arena);
    free(steps);
    file->state->steps = NULL;
}

void save_steps(Program *program)
{
    Buffer record = {0};
    EACH(file, program->registry->all) {
        const Steps *steps = (*file)->state->steps;
        cache_keep(program->cache, record_key(*file));
        if (!saves_results(program) || !steps || !steps->is_unsaved)
            continue;
        record.length = 0;
        EACH(kept, steps->all)
            if ((*kept)->is_used)
                buffer_append(&record, (*kept)->bytes.data, (*kept)->bytes.size);
        steps_forget(*file);
        cache_put(program->cache, record_key(*file), record.data, record.length);
    }
    buffer_free(&record);
}

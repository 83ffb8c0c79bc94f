/* A record is the number of questions, each question with a hash of its answer, and then the result. */
#include "project/footprint.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "project/state.h"

/* An exhaustive run is there to check the others. After an edit, the disk no longer shows what was read. */
bool footprint_is_kept(const Program *program)
{
    return program->cache && !program->options.exhaustive && !program->edited;
}

bool saves_results(const Program *program)
{
    return footprint_is_kept(program) && !program->edits.count && !program->is_unsettled;
}

void note_question(const Program *program, QuestionKind kind, Language language, const char *subject)
{
    if (!footprint_is_kept(program))
        return;
    Footprint *footprint = program->footprint;
    Question question = {kind, language, sym(subject), NULL};
    pthread_mutex_lock(&footprint->lock);
    listener_add(&footprint->listener, question);
    pthread_mutex_unlock(&footprint->lock);
}

/* Stands for what every analysis asks: the configuration, the files, and which of them are seeds. */
static uint64_t record_key(const Program *program)
{
    uint64_t key = hash_mix(hash_mix(RECORD_RESULT, program->unentered_hash), program->settings_hash);
    EACH(each, program->files) {
        const SourceFile *file = *each;
        bool is_seed = !file->skip && (file->state->entry->flags & ENTRY_SEED);
        const uint64_t facts[] = {sym_hash(file->path), file->language, file->skip, is_seed,
                                  !file->skip && file->state->unread};
        key = hash_mix(key, hash_bytes(facts, sizeof facts));
    }
    EACH(path, program->manifests)
        key = hash_mix(key, sym_hash(*path));
    return key;
}

typedef struct {
    Program *program;
    LIST(Blob) questions;
    atomic_bool failed;
} Asking;

static void ask_again(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Asking *asking = context;
    if (!asking->failed && !question_holds(asking->program, asking->questions.items[index]))
        asking->failed = true;
}

Blob footprint_recall(Program *program)
{
    Blob blob = footprint_is_kept(program) ? cache_get(program->cache, record_key(program)) : (Blob){0};
    Arena arena = {0};
    Asking asking = {.program = program};
    uint32_t count = 0;
    asking.failed = !blob_take(&blob, &count, sizeof count);
    while (asking.questions.count < count)
        PUSH(&arena, asking.questions, question_take(&blob));
    parallel_for(program->options.jobs, count, ask_again, &asking);
    arena_free(&arena);
    program->tally.result_cached = !asking.failed;
    return asking.failed ? (Blob){0} : blob;
}

/* False when a file could not be read or lowered, which may not happen the next time. */
static bool note_files(Program *program)
{
    EACH(file, program->registry->all) {
        const FileState *state = (*file)->state;
        if (state->text_problem || (state->unit && may_not_recur(state->unit)))
            return false;
        if (state->has_text || state->is_consulted)
            note_question(program, ASKED_PATH, 0, (*file)->path);
        if (state->unit)
            note_question(program, ASKED_FLAGS, 0, (*file)->path);
        EACH(path, state->dependencies)
            note_question(program, ASKED_PATH, 0, *path);
    }
    return true;
}

/* A changed file is the likeliest reason for a miss, and the cheapest to find. */
static int paths_first(const void *a, const void *b)
{
    return (int)((const Question *)a)->kind - (int)((const Question *)b)->kind;
}

void footprint_remember(Program *program, const Buffer *result)
{
    if (!saves_results(program) || !note_files(program))
        return;
    Listener *noted = &program->footprint->listener;
    SORT(noted->questions, paths_first);
    fingerprints_forget(program);
    Buffer record = {0};
    uint32_t count = noted->questions.count;
    buffer_append(&record, &count, sizeof count);
    bool is_sound = true;
    for (uint32_t i = 0; i < count && is_sound; i++)
        is_sound = question_write(program, noted->questions.items[i], &record);
    buffer_append(&record, result->data, result->length);
    if (is_sound)
        cache_put(program->cache, record_key(program), record.data, record.length);
    buffer_free(&record);
}

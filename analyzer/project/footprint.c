/* A record is the number of questions, each question with a hash of its answer, and then the result. */
#include "project/footprint.h"

#include <string.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "project/state.h"

/* As it is stored, before the text of its subject and a NUL. */
typedef struct {
    uint64_t answer;
    QuestionKind kind;
    Language language;
} Head;

/* An exhaustive run is there to check the others. After an edit, the disk no longer shows what was read. */
bool footprint_is_kept(const Program *program)
{
    return program->cache && !program->options.exhaustive && !program->edited;
}

void note_question(const Program *program, QuestionKind kind, Language language, const char *subject)
{
    if (!footprint_is_kept(program))
        return;
    Footprint *footprint = program->footprint;
    uint64_t key = hash_mix(hash_mix(path_key(subject), kind), language);
    pthread_mutex_lock(&footprint->lock);
    if (map_add(&footprint->arena, &footprint->noted, key))
        PUSH(&footprint->arena, footprint->questions, (Question){kind, language, sym(subject), 0});
    pthread_mutex_unlock(&footprint->lock);
}

static uint64_t hash_paths(FileList files)
{
    uint64_t hash = 1;
    EACH(file, files)
        hash = hash_mix(hash, sym_hash((*file)->path));
    return hash;
}

/* 0 when it cannot be promised to show a change. */
static uint64_t answer_to(Program *program, const Question *question)
{
    if (question->kind == ASKED_PATH)
        return path_fingerprint(program, question->subject);
    if (question->kind == ASKED_UNIT) {
        SourceFile *file = program_find_file(program, question->subject);
        return file ? unit_keep(program, file) : 0;
    }
    Arena arena = {0};
    uint64_t hash = hash_paths((question->kind == ASKED_MENTIONS ? program_mentioning : program_defining)(
        program, &arena, question->language, question->subject));
    arena_free(&arena);
    return hash;
}

typedef struct {
    Program *program;
    QuestionList questions;
    bool compares; /* with the answers that the questions have */
    atomic_bool failed;
} Asking;

static void ask_one(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Asking *asking = context;
    Question *question = &asking->questions.items[index];
    uint64_t answer = asking->failed ? 0 : answer_to(asking->program, question);
    if (!answer || (asking->compares && answer != question->answer))
        asking->failed = true;
    question->answer = answer;
}

static bool ask_all(Program *program, QuestionList questions, bool compares)
{
    Asking asking = {.program = program, .questions = questions, .compares = compares};
    parallel_for(program->options.jobs, questions.count, ask_one, &asking);
    return !asking.failed;
}

/* Stands for what every analysis asks: the configuration, the files, and which of them are seeds. */
static uint64_t record_key(const Program *program)
{
    char *settings = cJSON_PrintUnformatted(config_json(program->config));
    uint64_t key = hash_mix(hash_mix(RECORD_RESULT, program->unentered_hash), path_key(settings));
    cJSON_free(settings);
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

static bool take(Blob *blob, void *into, size_t size)
{
    if (blob->size < size)
        return false;
    memcpy(into, blob->data, size);
    *blob = (Blob){(const char *)blob->data + size, blob->size - size};
    return true;
}

Blob footprint_recall(Program *program)
{
    Blob blob = footprint_is_kept(program) ? cache_get(program->cache, record_key(program)) : (Blob){0};
    Arena arena = {0};
    QuestionList questions = {0};
    uint32_t count = 0;
    bool holds = take(&blob, &count, sizeof count);
    for (Head head; holds && questions.count < count;) {
        const char *end = take(&blob, &head, sizeof head) ? memchr(blob.data, '\0', blob.size) : NULL;
        if (!(holds = end != NULL))
            break;
        PUSH(&arena, questions, (Question){head.kind, head.language, sym(blob.data), head.answer});
        blob = (Blob){end + 1, blob.size - (size_t)(end + 1 - (const char *)blob.data)};
    }
    holds = holds && ask_all(program, questions, true);
    arena_free(&arena);
    program->tally.result_cached = holds;
    return holds ? blob : (Blob){0};
}

/* False when a file could not be read or lowered, which may not happen the next time. */
static bool note_files(Program *program)
{
    EACH(file, program->registry->all) {
        const FileState *state = (*file)->state;
        if (state->text_problem || (state->unit && state->unit->failure))
            return false;
        if (state->has_text)
            note_question(program, ASKED_PATH, 0, (*file)->path);
        if (state->unit)
            note_question(program, ASKED_UNIT, 0, (*file)->path);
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
    if (!footprint_is_kept(program) || !note_files(program))
        return;
    Arena arena = {0};
    QuestionList questions = program->footprint->questions;
    questions.items = arena_copy(&arena, questions.items, questions.count * sizeof(Question));
    SORT(questions, paths_first);
    fingerprints_forget(program);
    if (ask_all(program, questions, false)) {
        Buffer record = {0};
        buffer_append(&record, &questions.count, sizeof questions.count);
        EACH(question, questions) {
            buffer_append(&record, &(Head){question->answer, question->kind, question->language},
                          sizeof(Head));
            buffer_append(&record, question->subject, strlen(question->subject) + 1);
        }
        buffer_append(&record, result->data, result->length);
        cache_put(program->cache, record_key(program), record.data, record.length);
        buffer_free(&record);
    }
    arena_free(&arena);
}

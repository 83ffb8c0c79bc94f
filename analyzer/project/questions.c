/* Answers each question about the project once, and notes who asks, so that a result can be kept for as long
 * as its answers stay the same. */
#include <string.h>

#include "base/hash.h"
#include "project/state.h"

/* A question as it is stored. Its subject and its origin follow, each with a NUL. */
typedef struct {
    uint64_t key, answer;
    uint32_t text_size;
    uint16_t kind, language;
} Head;

static _Thread_local Listener *thread_listener;

Listener *listen_with(Listener *listener)
{
    Listener *before = thread_listener;
    thread_listener = listener;
    return before;
}

static uint64_t key_of(Question question)
{
    uint64_t key = hash_mix(sym_hash(question.subject), question.origin ? sym_hash(question.origin) : 0);
    return hash_mix(key, question.kind * LANG_COUNT + question.language) | 1;
}

void listener_add(Listener *listener, Question question)
{
    if (map_add(&listener->arena, &listener->heard, key_of(question)))
        PUSH(&listener->arena, listener->questions, question);
}

void overhear(Question question)
{
    if (thread_listener)
        listener_add(thread_listener, question);
}

static Reply listing(FileList files)
{
    Reply answer = {1, files};
    EACH(file, files)
        answer.hash = hash_mix(answer.hash, sym_hash((*file)->path) + (*file)->skip);
    return answer;
}

static Reply work_out(Program *program, Arena *arena, Question question)
{
    if (question.kind == ASKED_PATH)
        return (Reply){.hash = path_fingerprint(program, question.subject)};
    if (question.kind == ASKED_DEFINITIONS || question.kind == ASKED_MENTIONS) {
        note_question(program, question.kind, question.language, question.subject);
        return listing((question.kind == ASKED_MENTIONS ? search_mentions : search_definitions)(
            program, arena, question.language, question.subject));
    }
    SourceFile *file = program_find_file(program, question.origin ? question.origin : question.subject);
    if (!file)
        return (Reply){0};
    if (question.kind == ASKED_IMPORT)
        return listing(resolve_import(program, arena, file, question.subject));
    return (Reply){.hash = question.kind == ASKED_FLAGS  ? unit_keep(program, file)
                           : question.kind == ASKED_UNIT ? program_unit(program, file)->version
                                                         : text_version(file)};
}

static Answers *answers_for(Memo *memo, QuestionKind kind)
{
    return &memo->answers[kind == ASKED_IMPORT ? OF_LAYOUT : OF_TEXT];
}

static const Reply *known_answer(Memo *memo, QuestionKind kind, uint64_t key)
{
    pthread_mutex_lock(&memo->answers_lock);
    const Reply *answer = map_find(&answers_for(memo, kind)->by_key, key);
    pthread_mutex_unlock(&memo->answers_lock);
    return answer;
}

static Reply answer_to(Program *program, Question question)
{
    Memo *memo = program->memo;
    uint64_t key = key_of(question);
    const Reply *known = known_answer(memo, question.kind, key);
    if (known)
        return *known;
    Arena scratch = {0};
    Listener *listener = listen_with(NULL);
    Reply answer = work_out(program, &scratch, question);
    listen_with(listener);
    Answers *answers = answers_for(memo, question.kind);
    pthread_mutex_lock(&memo->answers_lock);
    answer.files = files_copy(&answers->arena, answer.files);
    /* A path's fingerprint is taken afresh before it is stored. */
    if (question.kind != ASKED_PATH)
        *map_slot(&answers->arena, &answers->by_key, key) =
            arena_copy(&answers->arena, &answer, sizeof answer);
    pthread_mutex_unlock(&memo->answers_lock);
    arena_free(&scratch);
    return answer;
}

static FileList files_for(Program *program, Question question)
{
    overhear(question);
    return answer_to(program, question).files;
}

FileList program_mentioning(Program *program, Language language, Sym identifier)
{
    return files_for(program, (Question){ASKED_MENTIONS, language, identifier, NULL});
}

FileList program_defining(Program *program, Language language, Sym identifier)
{
    return files_for(program, (Question){ASKED_DEFINITIONS, language, identifier, NULL});
}

FileList program_import(Program *program, const SourceFile *from, Sym module)
{
    return files_for(program, (Question){ASKED_IMPORT, from->language, module, from->path});
}

bool question_write(Program *program, Question question, Buffer *out)
{
    Sym origin = question.origin ? question.origin : SYM("");
    Head head = {key_of(question), answer_to(program, question).hash,
                 (uint32_t)(sym_length(question.subject) + sym_length(origin) + 2), (uint16_t)question.kind,
                 (uint16_t)question.language};
    buffer_append(out, &head, sizeof head);
    buffer_append(out, question.subject, sym_length(question.subject) + 1);
    buffer_append(out, origin, sym_length(origin) + 1);
    return head.answer != 0;
}

Blob question_take(Blob *stored)
{
    Blob question = *stored;
    Head head;
    if (!blob_take(stored, &head, sizeof head) || !blob_take(stored, NULL, head.text_size))
        return (Blob){0};
    return (Blob){question.data, sizeof head + head.text_size};
}

bool question_holds(Program *program, Blob stored)
{
    Head head;
    if (!blob_take(&stored, &head, sizeof head))
        return false;
    const Reply *known = known_answer(program->memo, head.kind, head.key);
    if (known)
        return known->hash == head.answer;
    Sym subject = sym(stored.data);
    const char *origin = (const char *)stored.data + sym_length(subject) + 1;
    Question question = {head.kind, head.language, subject, *origin ? sym(origin) : NULL};
    return answer_to(program, question).hash == head.answer;
}

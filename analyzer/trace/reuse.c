/* Takes the whole trace, a survey or a root's operations from an earlier run, where they would be the same.
 */
#include "trace/reuse.h"

#include "base/hash.h"
#include "project/footprint.h"
#include "project/steps.h"
#include "trace/passage.h"

Trace trace_or_reuse(Arena *arena, Program *program)
{
    Arena scratch = {0};
    Trace trace = {0};
    Passage reading = {program, .in = footprint_recall(program), .arena = arena, .scratch = &scratch};
    pass_trace(&reading, &trace);
    if (reading.failed)
        trace = trace_program(arena, program);
    if (reading.failed && footprint_is_kept(program)) {
        Buffer bytes = {0};
        pass_trace(&(Passage){program, &bytes, .scratch = &scratch}, &trace);
        footprint_remember(program, &bytes);
        buffer_free(&bytes);
    }
    arena_free(&scratch);
    return trace;
}

typedef struct {
    Worker *worker;
    Focus *focus;
    Root *root;
    uint64_t given;
} Task;

static void survey_and_write(void *context, Buffer *result)
{
    const Task *task = context;
    survey(task->worker, task->focus);
    Passage writing = {task->worker->program, result, .scratch = &task->worker->run};
    pass_focus(&writing, task->focus);
    result->length *= !writing.failed;
}

static void trace_watched(Worker *worker, Root *root, uint64_t given)
{
    Topics topics = {0};
    knowledge_watch(&topics);
    trace_root(worker, root);
    knowledge_watch(NULL);
    uint32_t count = topics.all.count;
    root->grounds = (Grounds){given, arena_copy(&worker->results, topics.all.items, count * sizeof(uint64_t)),
                              count, knowledge_digest(worker->knowledge, topics.all.items, count)};
    arena_free(&topics.arena);
}

static void trace_and_write(void *context, Buffer *result)
{
    const Task *task = context;
    trace_watched(task->worker, task->root, task->given);
    Passage writing = {task->worker->program, result, .scratch = &task->worker->run};
    pass_grounds(&writing, &task->root->grounds);
    pass_root(&writing, task->root);
    result->length *= !writing.failed;
}

static bool still_stand(const Worker *worker, const Grounds *grounds, uint64_t given)
{
    return grounds->given == given &&
           knowledge_digest(worker->knowledge, grounds->topics, grounds->topic_count) == grounds->known;
}

static Passage reading_of(Worker *worker, StepName name)
{
    arena_reset(&worker->run);
    return (Passage){worker->program, .in = step_recall(worker->program, name), .arena = &worker->results,
                     .scratch = &worker->run};
}

static bool recall_root(Worker *worker, Root *root, StepName name)
{
    Root recalled = *root;
    Passage reading = reading_of(worker, name);
    pass_grounds(&reading, &recalled.grounds);
    if (reading.failed || !still_stand(worker, &recalled.grounds, name.given))
        return false;
    pass_root(&reading, &recalled);
    if (!reading.failed)
        *root = recalled;
    return !reading.failed;
}

void survey_or_reuse(Worker *worker, Focus *focus, unsigned wave)
{
    if (!steps_are_kept(worker->program)) {
        survey(worker, focus);
        return;
    }
    StepName name = {focus->file, hash_mix(0, wave), hash_mix(focus->words_digest, focus->file->skip)};
    Passage reading = reading_of(worker, name);
    pass_focus(&reading, focus);
    if (reading.failed)
        step_take(worker->program, name, survey_and_write, &(Task){worker, .focus = focus});
}

void trace_root_or_reuse(Worker *worker, Root *root, unsigned wave)
{
    const Function *function = root->function;
    const Unit *unit = function->unit;
    uint64_t key =
        hash_mix(location_identity((Location){function->file, function->span}),
                 function == unit->top ? 0 : 1 + (function->qualified ? sym_hash(function->qualified) : 0));
    const uint64_t facts[] = {unit->version, unit->file->skip, root->runs};
    uint64_t given = hash_bytes(facts, sizeof facts);
    EACH(name, root->suspects)
        given = hash_mix(given, sym_hash(*name));
    StepName name = {unit->file, hash_mix(key, wave), given};
    /* A lead that is news to its file may be none to the root. */
    if (still_stand(worker, &root->grounds, given))
        return;
    if (!steps_are_kept(worker->program))
        trace_watched(worker, root, given);
    else if (!recall_root(worker, root, name))
        step_take(worker->program, name, trace_and_write, &(Task){worker, .root = root, .given = given});
}

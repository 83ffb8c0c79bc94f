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

/* One of `focus` and `root` is set. */
typedef struct {
    Worker *worker;
    Focus *focus;
    Root *root;
} Task;

static void perform(const Task *task)
{
    if (task->focus)
        survey(task->worker, task->focus);
    else
        trace_root(task->worker, task->root);
}

static void pass_task(Passage *p, const Task *task)
{
    if (task->focus)
        pass_focus(p, task->focus);
    else
        pass_root(p, task->root);
}

/* The result starts with the topics that the task looked up, and a digest of what was known of them. */
static void perform_and_write(void *context, Buffer *result)
{
    const Task *task = context;
    Worker *worker = task->worker;
    Topics topics = {0};
    knowledge_watch(&topics);
    perform(task);
    knowledge_watch(NULL);
    uint64_t head[] = {topics.all.count,
                       knowledge_digest(worker->knowledge, topics.all.items, topics.all.count)};
    buffer_append(result, head, sizeof head);
    buffer_append(result, topics.all.items, topics.all.count * sizeof *topics.all.items);
    Passage writing = {worker->program, result, .scratch = &topics.arena};
    pass_task(&writing, task);
    if (writing.failed)
        result->length = 0;
    arena_free(&topics.arena);
}

static bool recall(const Task *task, StepName name)
{
    Worker *worker = task->worker;
    arena_reset(&worker->run);
    Passage reading = {worker->program, .in = step_recall(worker->program, name), .arena = &worker->run,
                       .scratch = &worker->run};
    const uint64_t *head = pass_bytes(&reading, NULL, 2 * sizeof *head);
    const uint64_t *topics = head ? pass_bytes(&reading, NULL, head[0] * sizeof *topics) : NULL;
    if (!head || reading.failed || knowledge_digest(worker->knowledge, topics, (uint32_t)head[0]) != head[1])
        return false;
    reading.arena = &worker->results;
    Root root = task->root ? *task->root : (Root){0};
    pass_task(&reading, task);
    if (reading.failed && task->root)
        *task->root = root;
    return !reading.failed;
}

static void perform_or_reuse(Task task, StepName name)
{
    Program *program = task.worker->program;
    if (!steps_are_kept(program))
        perform(&task);
    else if (!recall(&task, name))
        step_take(program, name, perform_and_write, &task);
}

void survey_or_reuse(Worker *worker, Focus *focus, unsigned wave)
{
    perform_or_reuse(
        (Task){worker, .focus = focus},
        (StepName){focus->file, hash_mix(0, wave), hash_mix(focus->words_digest, focus->file->skip)});
}

void trace_root_or_reuse(Worker *worker, Root *root, unsigned wave)
{
    const Function *function = root->function;
    const Unit *unit = function->unit;
    uint64_t key =
        hash_mix(location_identity((Location){function->file, function->span}),
                 function == unit->top ? 0 : 1 + (function->qualified ? sym_hash(function->qualified) : 0));
    const uint64_t facts[] = {unit->version, unit->file->skip, root->runs, root->is_suspected, root->is_firm};
    uint64_t given = hash_bytes(facts, sizeof facts);
    EACH(name, root->suspects)
        given = hash_mix(given, sym_hash(*name));
    perform_or_reuse((Task){worker, .root = root}, (StepName){unit->file, hash_mix(key, wave), given});
}

#include "project/git.h"

#include "base/list.h"

bool git_run(const char *folder, const char *const *arguments, const Buffer *input, ProcessResult *result,
             Error *error)
{
    const char *const start[] = {
        "git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-C", folder};
    Arena arena = {0};
    LIST(const char *) command = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        PUSH(&arena, command, start[i]);
    do
        PUSH(&arena, command, *arguments);
    while (*arguments++);
    bool started = process_run(command.items, input, result, error);
    arena_free(&arena);
    return started;
}

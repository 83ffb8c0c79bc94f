/* Learns what git ignores. Git's own search of a large tree takes longer than a warm check, but its index is
 * quick to list, and nothing in the index is ignored. So git is asked only about what the index lacks. */
#include <string.h>

#include "base/hash.h"
#include "base/path.h"
#include "project/git.h"
#include "project/scope.h"

/* Git compares every path with each of these, so past this many it is quicker to name none. */
enum { MAX_NAMED_PATHS = 200 };

/* Paths that each end in a NUL; none if git cannot say. */
static Buffer git_paths(const Scope *scope, const char *const *arguments)
{
    ProcessResult result;
    Error ignored;
    Buffer paths = {0};
    if (!git_run(scope->root, arguments, NULL, &result, &ignored))
        return paths;
    if (result.status == 0) {
        paths = result.out;
        result.out = (Buffer){0};
    }
    process_result_free(&result);
    return paths;
}

void scope_list_tracked(Scope *scope)
{
    Buffer paths = git_paths(scope, GIT_ARGUMENTS("ls-files", "-z"));
    for (size_t at = 0; at < paths.length; at += strlen(paths.data + at) + 1) {
        const char *path = paths.data + at;
        const char *end = path + strlen(path);
        while (end && map_add(&scope->arena, &scope->tracked, hash_bytes(path, (size_t)(end - path))))
            end = memrchr(path, '/', (size_t)(end - path));
    }
    buffer_free(&paths);
}

void scope_ask_git(Scope *scope, PathList untracked)
{
    static const char *const start[] = {"ls-files",           "-z",          "--others", "--ignored",
                                        "--exclude-standard", "--directory", "--"};
    PathList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        PUSH(&scope->arena, arguments, start[i]);
    /* With nothing tracked, the root itself may be ignored, and git then refuses a path inside it. */
    if (scope->tracked.count && untracked.count <= MAX_NAMED_PATHS)
        EACH(path, untracked)
            PUSH(&scope->arena, arguments, *path);
    PUSH(&scope->arena, arguments, NULL);
    Buffer paths = git_paths(scope, arguments.items);
    for (size_t at = 0; at < paths.length; at += strlen(paths.data + at) + 1)
        map_add(&scope->arena, &scope->ignored, path_key(path_join(&scope->arena, "", paths.data + at)));
    buffer_free(&paths);
}

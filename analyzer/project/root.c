#include "project/root.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "project/open.h"

/* As realpath(), but the last parts need not exist. */
static const char *real_path(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(*path ? path : ".", real))
        return arena_strndup(arena, real, strlen(real));
    const char *folder = errno == ENOENT && *path ? real_path(arena, path_folder(arena, path)) : NULL;
    return folder ? path_join(arena, folder, path_name(path)) : NULL;
}

bool resolve_paths(Arena *arena, SymList paths, bool absent_allowed, SymList *resolved, Error *error)
{
    if (!paths.count)
        PUSH(arena, paths, SYM("."));
    EACH(path, paths) {
        struct stat status = {.st_mode = S_IFREG};
        bool found = stat(*path, &status) == 0 || (absent_allowed && errno == ENOENT);
        const char *real = found ? real_path(arena, *path) : NULL;
        if (!real)
            return fail(error, "cannot read %s: %s", *path, strerror(errno));
        if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return fail(error, "%s is neither a regular file nor a folder", *path);
        PUSH(arena, *resolved, sym(real));
    }
    return true;
}

static bool holds(Arena *arena, const char *folder, const char *name)
{
    struct stat status;
    return lstat(path_join(arena, folder, name), &status) == 0;
}

__attribute__((nonnull)) static const char *marked_above(Arena *arena, const char *folder, bool config_counts)
{
    while (!holds(arena, folder, ".git") && !(config_counts && holds(arena, folder, CONFIG_FILE))) {
        if (strcmp(folder, "/") == 0)
            return NULL;
        folder = path_folder(arena, folder);
    }
    return folder;
}

const char *repository_of(Arena *arena, const char *folder)
{
    return marked_above(arena, folder, false);
}

static const char *common_folder(Arena *arena, SymList paths)
{
    const char *common = paths.items[0];
    for (uint32_t i = 1; i < paths.count; i++)
        while (!path_inside(common, paths.items[i]))
            common = path_folder(arena, common);
    struct stat status;
    while (strcmp(common, "/") != 0 && (stat(common, &status) != 0 || !S_ISDIR(status.st_mode)))
        common = path_folder(arena, common);
    return common;
}

const char *root_of(Arena *arena, SymList resolved, Error *error)
{
    if (!resolved.items)
        return NULL;
    const char *common = common_folder(arena, resolved);
    const char *root = marked_above(arena, common, true);
    if (root)
        return root;
    for (uint32_t i = 0; i < resolved.count; i++) {
        const char *own = marked_above(arena, resolved.items[i], true);
        if (own || (resolved.count > 1 && strcmp(common, "/") == 0)) {
            fail(error, "the paths are not in one project; check %s by itself",
                 own ? own : resolved.items[i]);
            return NULL;
        }
    }
    const char *current = real_path(arena, ".");
    return current && strcmp(current, "/") != 0 && path_inside(current, common) ? current : common;
}

const char *project_root(Arena *arena, SymList paths, Error *error)
{
    SymList resolved = {0};
    return resolve_paths(arena, paths, false, &resolved, error) ? root_of(arena, resolved, error) : NULL;
}

#include "base/path.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"

static size_t part_length(const char *path)
{
    return strcspn(path, "/");
}

static const char *next_part(const char *path)
{
    path += part_length(path);
    return *path ? path + 1 : path;
}

static bool part_is(const char *path, const char *text)
{
    return part_length(path) == strlen(text) && strncmp(path, text, strlen(text)) == 0;
}

char *path_join(Arena *arena, const char *folder, const char *path)
{
    const char *whole = *path == '/' || !*folder ? path : arena_printf(arena, "%s/%s", folder, path);
    char *joined = arena_alloc(arena, strlen(whole) + 1);
    char *start = *whole == '/' ? stpcpy(joined, "/") : joined;
    char *end = start;
    for (const char *part = whole; *part; part = next_part(part)) {
        bool up = part_is(part, "..");
        if (up && end > start && !part_is(path_name(start), "..")) {
            char *slash = strrchr(start, '/');
            end = slash ? slash : start;
        } else if (*part != '/' && !part_is(part, ".") && !(up && start > joined)) {
            if (end > start)
                *end++ = '/';
            end = mempcpy(end, part, part_length(part));
        }
        *end = '\0';
    }
    return joined;
}

char *path_folder(Arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return arena_strndup(arena, path, length > 1 ? length - 1 : length);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_inside(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    if (strncmp(folder, path, length) != 0)
        return NULL;
    if (!length || folder[length - 1] == '/' || !path[length])
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

char *path_relative(Arena *arena, const char *folder, const char *path)
{
    Buffer way = {0};
    for (; !path_inside(folder, path); folder = path_folder(arena, folder))
        buffer_puts(&way, "../");
    buffer_puts(&way, path_inside(folder, path));
    return path_join(arena, "", buffer_finish(&way, arena));
}

static bool part_matches(const char *pattern, const char *path)
{
    char wanted[PATH_MAX];
    char name[PATH_MAX];
    snprintf(wanted, sizeof wanted, "%.*s", (int)part_length(pattern), pattern);
    snprintf(name, sizeof name, "%.*s", (int)part_length(path), path);
    /* Folders such as `[slug]` are common, and are meant as written. */
    return strcmp(wanted, name) == 0 || fnmatch(wanted, name, 0) == 0;
}

bool path_matches(const char *pattern, const char *path)
{
    /* Only the latest `**` is ever retried, which keeps this quadratic at worst. */
    const char *after_stars = NULL;
    const char *retry = NULL;
    while (*path || part_is(pattern, "**")) {
        if (part_is(pattern, "**")) {
            pattern = after_stars = next_part(pattern);
            retry = path;
        } else if (*pattern && part_matches(pattern, path)) {
            pattern = next_part(pattern);
            path = next_part(path);
        } else if (after_stars) {
            pattern = after_stars;
            path = retry = next_part(retry);
        } else {
            return false;
        }
    }
    return !*pattern;
}

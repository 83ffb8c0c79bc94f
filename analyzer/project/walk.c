/* Finds the project's files, on several threads. A link to a folder is not followed, so there are no loops,
 * and only regular files are listed, so nothing later blocks on a pipe. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/path.h"
#include "project/state.h"

typedef struct {
    const char *path;
    Place place;
} Folder;

typedef struct {
    Program *program;
    pthread_mutex_t lock; /* guards the rest, and the program's lists */
    pthread_cond_t changed;
    Arena arena;
    LIST(Folder) waiting;
    unsigned busy; /* threads that are in a folder, and so may find more */
} Walk;

static void add_file(Walk *walk, FileList *list, SourceFile *file)
{
    pthread_mutex_lock(&walk->lock);
    PUSH(&walk->program->arena, *list, file);
    pthread_mutex_unlock(&walk->lock);
}

static void note_unread(Walk *walk, const Folder *folder, int cause)
{
    SourceFile *file =
        register_file(walk->program, *folder->path ? folder->path : ".", LANG_C, folder->place);
    file->state->unread = sym_printf("the folder cannot be read: %s", strerror(cause));
    add_file(walk, &walk->program->unread_folders, file);
}

static void visit_subfolder(Walk *walk, const Folder *parent, const char *path)
{
    Place place = place_within(&walk->program->scope, parent->place, path, true);
    pthread_mutex_lock(&walk->lock);
    if (place.closed)
        walk->program->skipped_folders[place_skip(place)] += place.selected;
    else
        PUSH(&walk->arena, walk->waiting, (Folder){arena_strndup(&walk->arena, path, strlen(path)), place});
    pthread_cond_signal(&walk->changed);
    pthread_mutex_unlock(&walk->lock);
}

static void visit_file(Walk *walk, const Folder *parent, const char *path)
{
    Program *program = walk->program;
    if (is_manifest(path)) {
        pthread_mutex_lock(&walk->lock);
        PUSH(&program->arena, program->manifests, sym(path));
        pthread_mutex_unlock(&walk->lock);
    }
    Language language = LANG_C;
    bool is_source = language_of(&program->scope, path, &language);
    const char *foreign = is_source ? NULL : foreign_language_of(path);
    if (!is_source && !foreign)
        return;
    Place place = place_within(&program->scope, parent->place, path, false);
    if (is_source) {
        add_file(walk, &program->files, register_file(program, path, language, place));
        program->options.progress->found++;
    } else if (place.selected && !place.skips) {
        SourceFile *file = register_file(program, path, LANG_C, place);
        file->state->foreign = sym(foreign);
        add_file(walk, &program->foreign, file);
    }
}

/* A link counts as a file unless its target is a source that is analysed under its own name. */
static bool link_adds_a_file(const Scope *scope, const char *path)
{
    char link[PATH_MAX * 2];
    char target[PATH_MAX];
    struct stat status;
    snprintf(link, sizeof link, "%s/%s", scope->root, path);
    if (!realpath(link, target) || stat(target, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const char *inside = path_inside(scope->root, target);
    Language language = LANG_C;
    return !inside || !language_of(scope, inside, &language) || place_of(scope, inside, false).skips;
}

/* False when the item cannot be looked at. */
static bool visit_item(Walk *walk, const Folder *folder, const struct dirent *item)
{
    const char *name = item->d_name;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, ".git") == 0)
        return true;
    const Scope *scope = &walk->program->scope;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s%s", folder->path, *folder->path ? "/" : "", name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    struct stat status = {.st_mode = DTTOIF(item->d_type)};
    if (item->d_type == DT_UNKNOWN &&
        fstatat(scope->root_descriptor, path, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    if (S_ISDIR(status.st_mode))
        visit_subfolder(walk, folder, path);
    else if (S_ISREG(status.st_mode) || (S_ISLNK(status.st_mode) && link_adds_a_file(scope, path)))
        visit_file(walk, folder, path);
    return true;
}

static void visit_folder(Walk *walk, const Folder *folder)
{
    DIR *listing = folder_open(&walk->program->scope, folder->path);
    if (!listing) {
        if (errno != ENOENT)
            note_unread(walk, folder, errno);
        return;
    }
    const struct dirent *item = NULL;
    do {
        errno = 0;
        item = readdir(listing);
    } while (item && visit_item(walk, folder, item));
    if (errno)
        note_unread(walk, folder, errno);
    closedir(listing);
}

static void visit_waiting(void *context, size_t index, unsigned worker)
{
    (void)index, (void)worker;
    Walk *walk = context;
    pthread_mutex_lock(&walk->lock);
    while (walk->waiting.count || walk->busy) {
        if (!walk->waiting.count) {
            pthread_cond_wait(&walk->changed, &walk->lock);
            continue;
        }
        Folder folder = walk->waiting.items[--walk->waiting.count];
        walk->busy++;
        pthread_mutex_unlock(&walk->lock);
        visit_folder(walk, &folder);
        pthread_mutex_lock(&walk->lock);
        walk->busy--;
    }
    pthread_cond_broadcast(&walk->changed);
    pthread_mutex_unlock(&walk->lock);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const Sym *)a, *(const Sym *)b);
}

void sort_listings(Program *program)
{
    SORT(program->files, compare_files);
    SORT(program->foreign, compare_files);
    SORT(program->manifests, compare_paths);
    for (uint32_t i = 0; i < program->files.count; i++)
        program->files.items[i]->index = i;
}

void walk_project(Program *program)
{
    Walk walk = {.program = program, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    PUSH(&walk.arena, walk.waiting, (Folder){"", place_of(&program->scope, "", true)});
    parallel_for(program->options.jobs, program->options.jobs, visit_waiting, &walk);
    arena_free(&walk.arena);
}

/* Finds the project's files, on several threads. A link to a folder is not followed, so there are no loops,
 * and only regular files are listed, so nothing later blocks on a pipe. What git tracks is walked first;
 * the rest is put off until git has said which of it is ignored. */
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
    Place place; /* a folder's own while it waits to be entered; otherwise that of the item's folder */
    mode_t type;
} Item;

typedef LIST(Item) ItemList;

/* What one thread has found. */
typedef struct {
    Arena arena;
    ItemList folders, put_off;
    FileList files, foreign, unread_folders;
    SymList manifests, unentered;
    uint32_t skipped_folders[SKIP_COUNT];
} Finds;

typedef struct {
    Program *program;
    bool git_pending;
    Finds *finds;         /* for each worker */
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    Arena arena;
    ItemList waiting;
    unsigned busy; /* threads that are in a folder, and so may find more */
} Walk;

#define APPEND(arena, list, more)                                                                            \
    EACH(appended, more)                                                                                     \
    PUSH(arena, list, *appended)

static Item kept(Finds *finds, Item item)
{
    item.path = arena_strndup(&finds->arena, item.path, strlen(item.path));
    return item;
}

static void note_unread(const Walk *walk, Finds *finds, const Item *folder, int cause)
{
    SourceFile *file =
        register_file(walk->program, *folder->path ? folder->path : ".", LANG_C, folder->place);
    file->state->unread = sym_printf("the folder cannot be read: %s", strerror(cause));
    PUSH(&finds->arena, finds->unread_folders, file);
    PUSH(&finds->arena, finds->unentered, file->path);
}

/* True when the item has to wait for git. */
static bool puts_off(const Walk *walk, Finds *finds, Item item)
{
    if (!walk->git_pending ||
        (!S_ISLNK(item.type) && map_find(&walk->program->scope.tracked, path_key(item.path))))
        return false;
    PUSH(&finds->arena, finds->put_off, kept(finds, item));
    return true;
}

static void visit_subfolder(const Walk *walk, Finds *finds, Item item)
{
    if (puts_off(walk, finds, item))
        return;
    item.place = place_within(&walk->program->scope, item.place, item.path, true);
    if (item.place.closed) {
        finds->skipped_folders[place_skip(item.place)] += item.place.selected;
        PUSH(&finds->arena, finds->unentered, sym(item.path));
    } else {
        PUSH(&finds->arena, finds->folders, kept(finds, item));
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

static void visit_file(const Walk *walk, Finds *finds, Item item)
{
    Program *program = walk->program;
    Language language = LANG_C;
    bool is_source = language_of(&program->scope, item.path, &language);
    bool manifest = is_manifest(item.path);
    const char *foreign = is_source ? NULL : foreign_language_of(item.path);
    if ((!is_source && !foreign && !manifest) || puts_off(walk, finds, item) ||
        (S_ISLNK(item.type) && !link_adds_a_file(&program->scope, item.path)))
        return;
    if (manifest)
        PUSH(&finds->arena, finds->manifests, sym(item.path));
    Place place = place_within(&program->scope, item.place, item.path, false);
    if (is_source) {
        PUSH(&finds->arena, finds->files, register_file(program, item.path, language, place));
        program->options.progress->found++;
    } else if (foreign && place.selected && !place.skips) {
        SourceFile *file = register_file(program, item.path, LANG_C, place);
        file->state->foreign = sym(foreign);
        PUSH(&finds->arena, finds->foreign, file);
    }
}

static void visit(const Walk *walk, Finds *finds, Item item)
{
    if (S_ISLNK(item.type))
        PUSH(&finds->arena, finds->unentered, sym(item.path));
    if (S_ISDIR(item.type))
        visit_subfolder(walk, finds, item);
    else if (S_ISREG(item.type) || S_ISLNK(item.type))
        visit_file(walk, finds, item);
}

/* False when the entry cannot be looked at. */
static bool visit_entry(const Walk *walk, Finds *finds, const Item *folder, const struct dirent *entry)
{
    const char *name = entry->d_name;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, ".git") == 0)
        return true;
    char path[PATH_MAX];
    if (strlen(folder->path) + 1 + strlen(name) >= sizeof path) {
        errno = ENAMETOOLONG;
        return false;
    }
    stpcpy(stpcpy(stpcpy(path, folder->path), *folder->path ? "/" : ""), name);
    struct stat status = {.st_mode = DTTOIF(entry->d_type)};
    if (entry->d_type == DT_UNKNOWN &&
        fstatat(walk->program->scope.root_descriptor, path, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    visit(walk, finds, (Item){path, folder->place, status.st_mode});
    return true;
}

static void enter_folder(const Walk *walk, Finds *finds, const Item *folder)
{
    DIR *listing = folder_open(&walk->program->scope, folder->path);
    if (!listing) {
        if (errno != ENOENT)
            note_unread(walk, finds, folder, errno);
        return;
    }
    const struct dirent *entry = NULL;
    do {
        errno = 0;
        entry = readdir(listing);
    } while (entry && visit_entry(walk, finds, folder, entry));
    if (errno)
        note_unread(walk, finds, folder, errno);
    closedir(listing);
}

static void enter_waiting(void *context, size_t index, unsigned worker)
{
    (void)index;
    Walk *walk = context;
    Finds *finds = &walk->finds[worker];
    pthread_mutex_lock(&walk->lock);
    while (walk->waiting.count || walk->busy) {
        if (!walk->waiting.count) {
            pthread_cond_wait(&walk->changed, &walk->lock);
            continue;
        }
        Item folder = walk->waiting.items[--walk->waiting.count];
        walk->busy++;
        pthread_mutex_unlock(&walk->lock);
        finds->folders.count = 0;
        enter_folder(walk, finds, &folder);
        pthread_mutex_lock(&walk->lock);
        walk->busy--;
        APPEND(&walk->arena, walk->waiting, finds->folders);
        if (walk->waiting.count > 1)
            pthread_cond_broadcast(&walk->changed);
    }
    pthread_cond_broadcast(&walk->changed);
    pthread_mutex_unlock(&walk->lock);
}

static void enter_all_waiting(Walk *walk)
{
    unsigned jobs = walk->program->options.jobs;
    parallel_for(jobs, walk->waiting.count ? jobs : 0, enter_waiting, walk);
}

static void visit_put_off(Walk *walk)
{
    ItemList items = {0};
    PathList paths = {0};
    for (unsigned i = 0; i < walk->program->options.jobs; i++)
        APPEND(&walk->arena, items, walk->finds[i].put_off);
    EACH(item, items)
        PUSH(&walk->arena, paths, item->path);
    if (paths.count)
        scope_ask_git(&walk->program->scope, paths);
    walk->git_pending = false;
    Finds *finds = walk->finds;
    finds->folders.count = 0;
    EACH(item, items)
        visit(walk, finds, *item);
    APPEND(&walk->arena, walk->waiting, finds->folders);
    enter_all_waiting(walk);
}

static void take_finds(Program *program, Finds *finds)
{
    APPEND(&program->arena, program->files, finds->files);
    APPEND(&program->arena, program->foreign, finds->foreign);
    APPEND(&program->arena, program->unread_folders, finds->unread_folders);
    APPEND(&program->arena, program->manifests, finds->manifests);
    EACH(path, finds->unentered)
        if (map_add(&program->arena, &program->unentered, path_key(*path)))
            program->unentered_hash += path_key(*path);
    for (int skip = 0; skip < SKIP_COUNT; skip++)
        program->skipped_folders[skip] += finds->skipped_folders[skip];
    arena_free(&finds->arena);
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
    Walk walk = {.program = program,
                 .git_pending = program->repository != NULL,
                 .finds = xcalloc(program->options.jobs, sizeof(Finds)),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    PUSH(&walk.arena, walk.waiting, (Item){"", place_of(&program->scope, "", true), S_IFDIR});
    enter_all_waiting(&walk);
    visit_put_off(&walk);
    for (unsigned i = 0; i < program->options.jobs; i++)
        take_finds(program, &walk.finds[i]);
    free(walk.finds);
    arena_free(&walk.arena);
}

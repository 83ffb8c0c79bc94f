/* Finds a file by its path or its folder, entering skipped folders when asked to. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/path.h"
#include "project/state.h"

int compare_files(const void *a, const void *b)
{
    return strcmp((*(SourceFile *const *)a)->path, (*(SourceFile *const *)b)->path);
}

FileList files_copy(Arena *arena, FileList files)
{
    void *copy = arena_copy(arena, (const void *)files.items, files.count * sizeof(SourceFile *));
    return (FileList){(SourceFile **)copy, files.count, files.count};
}

static SourceFile *new_file(Arena *arena, const Program *program, Sym path, Language language, Place place)
{
    FileState *state = NEW(arena, FileState);
    state->program = (Program *)program;
    state->place = place;
    pthread_mutex_init(&state->text_lock, NULL);
    pthread_mutex_init(&state->unit_lock, NULL);
    SourceFile *file = NEW(arena, SourceFile);
    /* Until the file is listed, its rank is past all that are, and depends on its path alone. */
    uint32_t rank = (uint32_t)sym_hash(path) | ~(UINT32_MAX >> 1);
    *file = (SourceFile){path, rank, language, place_skip(place), place.selected, state};
    return file;
}

SourceFile *register_file(const Program *program, const char *path, Language language, Place place)
{
    Registry *registry = program->registry;
    Sym name = sym(path);
    uint64_t key = path_key(path);
    pthread_mutex_lock(&registry->lock);
    void **slot = map_slot(&registry->arena, &registry->by_path, key);
    if (!*slot) {
        *slot = new_file(&registry->arena, program, name, language, place);
        PUSH(&registry->arena, registry->all, *slot);
    }
    SourceFile *file = *slot;
    pthread_mutex_unlock(&registry->lock);
    return file;
}

SourceFile *registered_file(const Program *program, const char *path)
{
    uint64_t key = path_key(path);
    pthread_mutex_lock(&program->registry->lock);
    SourceFile *file = map_find(&program->registry->by_path, key);
    pthread_mutex_unlock(&program->registry->lock);
    return file;
}

const Edit *edit_of(const Program *program, const char *path)
{
    const Edit *edit = program->edits.count ? map_find(&program->edit_by_path, path_key(path)) : NULL;
    return edit && edit->kind != EDIT_NONE ? edit : NULL;
}

bool file_exists(const Program *program, const char *path)
{
    const Edit *edit = edit_of(program, path);
    if (edit)
        return edit->kind == EDIT_REPLACED;
    struct stat status;
    return fstatat(program->scope.root_descriptor, path, &status, 0) == 0 && S_ISREG(status.st_mode);
}

FileList program_files(const Program *program)
{
    return (FileList){program->files.items, program->files.count, program->files.count};
}

/* A file that the walk did not list: in a folder that it did not enter, or behind a link. */
static SourceFile *find_unlisted(const Program *program, const char *path, Language language)
{
    char whole[PATH_MAX * 2];
    char target[PATH_MAX];
    snprintf(whole, sizeof whole, "%s/%s", program->scope.root, path);
    const char *inside = realpath(whole, target) ? path_inside(program->scope.root, target) : NULL;
    if (inside && strcmp(inside, path) != 0)
        return program_find_file(program, inside);
    Place place = place_of(&program->scope, path, false);
    return register_file(program, path, language,
                         place.skips ? place : place_skipping(place, SKIP_DEPENDENCY));
}

/* Whether the walk would have listed a source at this path. Most paths that an import may mean are such. */
static bool was_searched(const Program *program, const char *path)
{
    for (const char *end = path + strlen(path); end; end = memrchr(path, '/', (size_t)(end - path)))
        if (map_find(&program->unentered, hash_bytes(path, (size_t)(end - path))))
            return false;
    return !program->edited;
}

SourceFile *program_find_file(const Program *program, const char *path)
{
    SourceFile *file = registered_file(program, path);
    if (file)
        return file->state->absent || file->state->foreign ? NULL : file;
    Language language = LANG_C;
    bool outside = *path == '/' || path_inside("..", path);
    if (outside || was_searched(program, path))
        return NULL;
    note_question(program, ASKED_PATH, 0, path);
    if (!language_of(&program->scope, path, &language) || !file_exists(program, path))
        return NULL;
    return find_unlisted(program, path, language);
}

static uint32_t first_not_before(FileList files, const char *path)
{
    uint32_t low = 0;
    for (uint32_t high = files.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(files.items[middle]->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static FileList listed_in(const Program *program, Arena *arena, const char *folder)
{
    FileList found = {0};
    const char *prefix = *folder ? arena_printf(arena, "%s/", folder) : "";
    for (uint32_t i = first_not_before(program->files, prefix); i < program->files.count; i++) {
        const char *rest = path_inside(prefix, program->files.items[i]->path);
        if (!rest)
            break;
        if (!strchr(rest, '/'))
            PUSH(arena, found, program->files.items[i]);
    }
    return found;
}

static FileList unlisted_in(const Program *program, Arena *arena, const char *folder)
{
    FileList found = {0};
    note_question(program, ASKED_PATH, 0, folder);
    DIR *listing = folder_open(&program->scope, folder);
    if (!listing)
        return found;
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing)) {
        SourceFile *file = program_find_file(program, path_join(arena, folder, item->d_name));
        if (file)
            PUSH(arena, found, file);
    }
    closedir(listing);
    SORT(found, compare_files);
    return found;
}

static const void *list_folder(Program *program, Arena *arena, Sym folder)
{
    FileList files = listed_in(program, arena, folder);
    if (!files.count)
        files = unlisted_in(program, arena, folder);
    return arena_copy(arena, &files, sizeof files);
}

FileList program_folder(Program *program, Arena *arena, const char *folder)
{
    return files_copy(arena, *(const FileList *)program_memo(program, list_folder, sym(folder)));
}

SymList program_manifests(const Program *program, Arena *arena, const char *name)
{
    SymList found = {0};
    EACH(path, program->manifests)
        if (strcmp(path_name(*path), name) == 0)
            PUSH(arena, found, *path);
    return found;
}

FileList program_overlaid(const Program *program, Arena *arena)
{
    FileList found = {0};
    EACH(edit, program->edits) {
        SourceFile *file = (*edit)->kind == EDIT_REPLACED ? program_find_file(program, (*edit)->path) : NULL;
        if (file)
            PUSH(arena, found, file);
    }
    SORT(found, compare_files);
    return found;
}

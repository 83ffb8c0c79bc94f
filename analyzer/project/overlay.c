/* Replaces, adds and removes files in memory, and forgets what depended on them. */
#include <string.h>

#include "project/state.h"

static Edit *edit_for(Program *program, const char *path)
{
    void **slot = map_slot(&program->arena, &program->edit_by_path, path_key(path));
    if (!*slot) {
        Edit *edit = NEW(&program->arena, Edit);
        edit->path = sym(path);
        *slot = edit;
        PUSH(&program->arena, program->edits, edit);
    }
    Edit *edit = *slot;
    buffer_free(&edit->text);
    edit->kind = EDIT_NONE;
    return edit;
}

void store_overlay(Program *program, Overlay overlay)
{
    Edit *edit = edit_for(program, overlay.path);
    edit->kind = overlay.data ? EDIT_REPLACED : EDIT_REMOVED;
    if (overlay.data)
        buffer_append(&edit->text, overlay.data, overlay.length);
}

static void relist_manifest(Program *program, Sym path, bool wanted)
{
    SymList *manifests = &program->manifests;
    uint32_t kept = 0;
    EACH(manifest, *manifests)
        if (*manifest != path)
            manifests->items[kept++] = *manifest;
    manifests->count = kept;
    if (wanted)
        PUSH(&program->arena, *manifests, path);
}

static bool relist_source(Program *program, SourceFile *file, bool exists)
{
    FileList *files = &program->files;
    bool listed = file->index < files->count && files->items[file->index] == file;
    bool wanted = exists && !file->state->place.closed;
    file->state->absent = !exists;
    if (wanted && !listed) {
        file->index = files->count;
        PUSH(&program->arena, *files, file);
    } else if (listed && !wanted) {
        SourceFile *last = files->items[--files->count];
        last->index = file->index;
        files->items[last->index] = last;
    }
    return listed != wanted;
}

bool relist_path(Program *program, const char *path)
{
    bool exists = file_exists(program, path);
    Place place = place_of(&program->scope, path, false);
    Language language = LANG_C;
    if (is_manifest(path))
        relist_manifest(program, sym(path), exists && !place.closed);
    SourceFile *file = registered_file(program, path);
    if (!file && exists && language_of(&program->scope, path, &language))
        file = register_file(program, path, language, place);
    bool changed = file && !file->state->foreign && relist_source(program, file, exists);
    return changed || is_manifest(path);
}

static bool depends_on(const SourceFile *file, Sym path)
{
    EACH(dependency, file->state->dependencies)
        if (*dependency == path)
            return true;
    return false;
}

static void refresh(Program *program, Sym path)
{
    program->edited = true;
    bool relisted = relist_path(program, path);
    if (relisted)
        sort_listings(program);
    SourceFile *changed = registered_file(program, path);
    if (changed && !relisted && !changed->state->place.closed)
        memo_forget_text(program->memo, path);
    else
        memo_forget(program->memo);
    /* A header that comes or goes can change what any `#include` finds. */
    bool all_of_c = relisted && changed && changed->language == LANG_C;
    EACH(file, program->registry->all)
        if (depends_on(*file, path) || (all_of_c && (*file)->language == LANG_C))
            unit_forget(*file);
    if (!changed)
        return;
    Skip skip = changed->skip;
    steps_forget(changed);
    source_forget(changed);
    index_forget(changed);
    if (!changed->skip && !changed->state->absent)
        index_files(program, (FileList){&changed, 1, 1});
    if (changed->skip == skip)
        mentions_update(program, changed);
    else
        memo_forget(program->memo);
}

void program_overlay(Program *program, Overlay overlay)
{
    store_overlay(program, overlay);
    refresh(program, sym(overlay.path));
}

void program_reload(Program *program, const char *path)
{
    refresh(program, edit_for(program, path)->path);
}

/* Notifications only record what has changed. The work is done once, when the editor has nothing more to
 * say or asks a question, so a burst of keystrokes costs one analysis. */
#include "lsp/workspace.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/uri.h"
#include "gate/baseline.h"
#include "project/root.h"

/* Past this many changed files, such as after a checkout, opening the project again is quicker. */
enum { MAX_RELOADS = 16 };

Sym path_of_uri(const char *uri)
{
    Arena arena = {0};
    Error ignored;
    SymList real = {0};
    const char *path = uri ? uri_path(&arena, uri) : NULL;
    bool found = path && resolve_paths(&arena, (SymList){&path, 1, 1}, true, &real, &ignored);
    Sym result = found ? real.items[0] : NULL;
    arena_free(&arena);
    return result;
}

static void close_program(Project *project)
{
    program_close(project->program);
    project->program = NULL;
    project->current = false;
}

void workspace_reopen(Workspace *workspace)
{
    for (Project *project = workspace->projects; project; project = project->next)
        close_program(project);
}

Document *workspace_find(const Workspace *workspace, const char *uri)
{
    Document *document = uri ? workspace->documents : NULL;
    while (document && strcmp(document->uri, uri) != 0)
        document = document->next;
    return document;
}

static bool is_open(const Workspace *workspace, Sym path)
{
    for (const Document *document = workspace->documents; document; document = document->next)
        if (document->path == path)
            return true;
    return false;
}

/* These count when they are saved, as they do for `check`. */
static bool is_stored(const char *path)
{
    const char *name = path_name(path);
    return strcmp(name, CONFIG_FILE) == 0 || strcmp(name, BASELINE_FILE) == 0 || strcmp(name, LOCK_FILE) == 0;
}

Document *workspace_open(Workspace *workspace, const char *uri)
{
    Document *document = workspace_find(workspace, uri);
    Sym path = path_of_uri(uri);
    if (document || !path || !project_reads(path) || is_stored(path))
        return document;
    document = xcalloc(1, sizeof *document);
    *document = (Document){.uri = sym(uri), .path = path, .next = workspace->documents};
    return workspace->documents = document;
}

static void reload(Project *project, const char *path)
{
    if (++project->reloads > MAX_RELOADS)
        close_program(project);
    if (project->program)
        program_reload(project->program, path);
    project->current = false;
}

void workspace_close(Workspace *workspace, Document *closed)
{
    Document **link = &workspace->documents;
    while (*link != closed)
        link = &(*link)->next;
    *link = closed->next;
    for (Project *project = workspace->projects; project; project = project->next)
        if (path_inside(project->root, closed->path))
            reload(project, path_inside(project->root, closed->path));
    /* The same file may be open under another name. */
    for (Document *document = workspace->documents; document; document = document->next)
        document->edited |= document->path == closed->path;
    buffer_free(&closed->text);
    free(closed);
}

void workspace_set_folder(Workspace *workspace, Sym folder, bool present)
{
    SymList *folders = &workspace->folders;
    uint32_t kept = 0;
    EACH(each, *folders)
        if (*each != folder)
            folders->items[kept++] = *each;
    folders->count = kept;
    if (folder && present)
        PUSH(&workspace->arena, *folders, folder);
}

static bool holds_sources(const Project *project, const char *folder)
{
    FileList files = project->program ? program_files(project->program) : (FileList){0};
    EACH(file, files)
        if (path_inside(folder, (*file)->path))
            return true;
    return false;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Whether it changes which files there are, or how they are read. Git decides whether a new one is ignored,
 * and for a folder that comes or goes, an editor names only the folder. */
static bool changes_layout(const Project *project, Sym path, bool created)
{
    const char *name = path_name(path);
    if (strcmp(name, ".gitignore") == 0 || strcmp(name, "compile_commands.json") == 0)
        return true;
    if (created)
        return project_reads(path) || is_folder(path);
    return !is_folder(path) && !project_reads(path) &&
           holds_sources(project, path_inside(project->root, path));
}

void workspace_notice(Workspace *workspace, Sym path, bool created)
{
    if (is_open(workspace, path) || strstr(path, "/.git/"))
        return;
    for (Project *project = workspace->projects; project; project = project->next) {
        const char *inside = path_inside(project->root, path);
        if (!inside)
            continue;
        if (is_stored(path))
            project->current = false;
        else if (changes_layout(project, path, created))
            close_program(project);
        else if (project_reads(path))
            reload(project, inside);
    }
}

static bool in_folders(const Workspace *workspace, Sym path)
{
    EACH(folder, workspace->folders)
        if (path_inside(*folder, path))
            return true;
    return !workspace->folders.count;
}

/* Looked for afresh each time, since a new keylint.json or .git moves the root. */
static Project *project_of(Workspace *workspace, Arena *scratch, Sym path)
{
    Error ignored;
    const char *root =
        in_folders(workspace, path) ? root_of(scratch, (SymList){&path, 1, 1}, &ignored) : NULL;
    if (!root)
        return NULL;
    Project *project = workspace->projects;
    while (project && project->root != sym(root))
        project = project->next;
    if (project)
        return project;
    project = xcalloc(1, sizeof *project);
    *project = (Project){.root = sym(root), .next = workspace->projects};
    return workspace->projects = project;
}

static bool has_documents(const Workspace *workspace, const Project *project)
{
    for (const Document *document = workspace->documents; document; document = document->next)
        if (document->project == project)
            return true;
    return false;
}

static void drop_idle_projects(Workspace *workspace)
{
    for (Project **link = &workspace->projects; *link;) {
        Project *project = *link;
        if (has_documents(workspace, project)) {
            link = &project->next;
            continue;
        }
        *link = project->next;
        close_program(project);
        arena_free(&project->arena);
        free(project);
    }
}

static uint64_t hash_config(const Workspace *workspace, const Project *project, Arena *scratch)
{
    const char *given = workspace->options.config_path;
    Buffer text = {0};
    Error ignored; /* opening the program reports it */
    bool read = file_read(given ? given : path_join(scratch, project->root, CONFIG_FILE), &text, &ignored);
    uint64_t hash = read ? hash_bytes(text.data, text.length) : 0;
    buffer_free(&text);
    return hash;
}

/* The unsaved text that the project's program lacks. A document in an inner project is context for this one.
 */
static OverlayList overlays_for(const Workspace *workspace, const Project *project, Arena *scratch)
{
    OverlayList overlays = {0};
    for (const Document *document = workspace->documents; document; document = document->next) {
        const char *inside = path_inside(project->root, document->path);
        if (inside && (document->edited || !project->program))
            PUSH(scratch, overlays, (Overlay){inside, document->text.data, document->text.length});
    }
    return overlays;
}

static void update_program(const Workspace *workspace, Project *project, Arena *scratch)
{
    uint64_t config_text = hash_config(workspace, project, scratch);
    if (config_text != project->config_text)
        close_program(project);
    project->config_text = config_text;
    OverlayList overlays = overlays_for(workspace, project, scratch);
    if (overlays.count)
        project->current = false;
    if (project->program) {
        EACH(overlay, overlays)
            program_overlay(project->program, *overlay);
    } else {
        ProgramOptions options = workspace->options;
        options.paths = (SymList){&project->root, 1, 1};
        options.overlays = overlays;
        project->program = program_open(&options, &project->error);
    }
}

static void update_report(Workspace *workspace, Project *project)
{
    arena_reset(&project->arena);
    project->failed = !project->program || !gate_check(&project->arena, project->program, &(GateOptions){0},
                                                       &project->report, &project->error);
    project->current = true;
    project->reloads = 0;
    for (Document *document = workspace->documents; document; document = document->next)
        document->unpublished |= document->project == project;
}

void workspace_analyse(Workspace *workspace)
{
    Arena scratch = {0};
    for (Document *document = workspace->documents; document; document = document->next) {
        Project *project = project_of(workspace, &scratch, document->path);
        document->unpublished |= document->edited || project != document->project;
        document->project = project;
    }
    drop_idle_projects(workspace);
    for (Project *project = workspace->projects; project; project = project->next) {
        double start = clock_seconds();
        update_program(workspace, project, &scratch);
        if (project->current)
            continue;
        double parsing = project->program ? program_stats(project->program).lower_seconds : 0;
        update_report(workspace, project);
        if (workspace->stats && project->program)
            fprintf(stderr, "analysed in %.1f ms, parse %.1f ms\n", (clock_seconds() - start) * 1e3,
                    (program_stats(project->program).lower_seconds - parsing) * 1e3);
    }
    for (Document *document = workspace->documents; document; document = document->next)
        document->edited = false;
    arena_free(&scratch);
}

SourceFile *document_file(const Document *document)
{
    const Project *project = document ? document->project : NULL;
    if (!project || project->failed)
        return NULL;
    return program_find_file(project->program, path_inside(project->root, document->path));
}

void workspace_free(Workspace *workspace)
{
    for (Document *document; (document = workspace->documents); free(document)) {
        workspace->documents = document->next;
        buffer_free(&document->text);
    }
    drop_idle_projects(workspace);
    arena_free(&workspace->arena);
}

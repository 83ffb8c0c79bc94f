#include "gate/change.h"

#include <limits.h>
#include <string.h>

#include "base/map.h"
#include "base/path.h"
#include "gate/baseline.h"
#include "link/lock.h"
#include "project/git.h"

static const char SUBMODULE_MODE[] = "160000";
static const char FILE_MODE_START[] = "100";

typedef LIST(const char *) Arguments;

struct Change {
    Arena *arena;
    const char *root;
    const char *config;   /* its path from the root; "" when it is outside */
    Arguments safeguards; /* given to git before each command */
    const char *base;     /* the merge base's id */
    OverlayList undo;
    Map before, lines; /* by interned path: an Overlay, a LinesList */
};

typedef struct {
    char *text;
    size_t length;
    bool failed;
} Answer;

/* When git fails, the error holds the first line of what it said. */
static Answer ask(Change *change, const char *const *arguments, const Buffer *input, Error *error)
{
    Arguments command = {0};
    EACH(safeguard, change->safeguards)
        PUSH(change->arena, command, *safeguard);
    do
        PUSH(change->arena, command, *arguments);
    while (*arguments++);

    ProcessResult result;
    if (!git_run(change->root, command.items, input, &result, error))
        return (Answer){arena_printf(change->arena, "%s", ""), 0, true};
    Answer answer = {arena_strndup(change->arena, result.out.data, result.out.length), result.out.length,
                     result.status != 0};
    if (answer.failed)
        fail(error, "%.*s", (int)strcspn(result.err.data, "\n"), result.err.data);
    process_result_free(&result);
    return answer;
}

/* The first line of the answer, or NULL. */
static const char *ask_line(Change *change, const char *const *arguments, Error *error)
{
    Answer answer = ask(change, arguments, NULL, error);
    answer.text[strcspn(answer.text, "\n")] = '\0';
    return answer.failed ? NULL : answer.text;
}

/* Each of the answer's NUL-ended records in turn, then NULL. */
static char *next_record(Answer *answer)
{
    if (!answer->length)
        return NULL;
    char *record = answer->text;
    size_t size = MIN(strlen(record) + 1, answer->length);
    answer->text += size;
    answer->length -= size;
    return record;
}

static void override(Change *change, const char *name, const char *value)
{
    PUSH(change->arena, change->safeguards, "-c");
    PUSH(change->arena, change->safeguards, arena_printf(change->arena, "%s=%s", name, value));
}

/* Comparing the work tree runs the configured filters, and a missing object starts a fetch, which runs the
 * configured transport. Both are turned off. */
static bool set_safeguards(Change *change, Error *error)
{
    Answer names = ask(change, GIT_ARGUMENTS("config", "--list", "--name-only", "-z"), NULL, error);
    for (const char *name; (name = next_record(&names));) {
        bool filter = strncmp(name, "filter.", strlen("filter.")) == 0;
        bool protocol =
            strncmp(name, "protocol.", strlen("protocol.")) == 0 && strcmp(strrchr(name, '.'), ".allow") == 0;
        if (!filter && !protocol)
            continue;
        if (strchr(name, '='))
            return fail(error, "git's setting `%s` cannot be turned off; remove it", name);
        override(change, name, filter ? "" : "never");
    }
    override(change, "protocol.allow", "never");
    return !names.failed;
}

static bool find_merge_base(Change *change, const char *ref, Error *error)
{
    const char *shallow = ask_line(change, GIT_ARGUMENTS("rev-parse", "--is-shallow-repository"), error);
    if (!shallow)
        return false;
    const char *deepen = "fetch the whole history (`git fetch --unshallow`; `fetch-depth: 0` on GitHub, "
                         "`GIT_DEPTH: 0` on GitLab)";
    bool is_shallow = strcmp(shallow, "true") == 0;
    const char *commit = ask_line(change,
                                  GIT_ARGUMENTS("rev-parse", "--verify", "--quiet", "--end-of-options",
                                                arena_printf(change->arena, "%s^{commit}", ref)),
                                  error);
    if (!commit)
        return fail(error,
                    "git knows no such commit; check the name, or fetch it (`git fetch origin BRANCH`)%s%s",
                    is_shallow ? "; this clone is shallow, so also " : "", is_shallow ? deepen : "");
    change->base = ask_line(change, GIT_ARGUMENTS("merge-base", commit, "HEAD"), error);
    if (change->base)
        return true;
    if (is_shallow)
        return fail(error, "this clone is too shallow to hold the merge base; %s", deepen);
    return fail(error, "it shares no history with HEAD; name the branch that this one will be merged into");
}

static void record_before(Change *change, Overlay overlay)
{
    Overlay *before = arena_copy(change->arena, &overlay, sizeof overlay);
    void **slot = map_slot(change->arena, &change->before, KEY_OF(sym(overlay.path)));
    if (*slot)
        return;
    *slot = before;
    /* Both sides are judged by today's settings, so that they differ only where the code does. */
    if (strcmp(overlay.path, change->config) != 0)
        PUSH(change->arena, change->undo, overlay);
}

/* Each object comes as "ID TYPE SIZE\n", its bytes and a newline. */
static bool read_blobs(Change *change, SymList paths, const Buffer *ids, Error *error)
{
    Answer blobs = paths.count ? ask(change, GIT_ARGUMENTS("cat-file", "--batch"), ids, error) : (Answer){0};
    char *at = blobs.text;
    EACH(path, paths) {
        const char *type = strchr(at, ' ');
        char *data = NULL;
        bool is_blob = type && strncmp(type, " blob ", strlen(" blob ")) == 0;
        size_t size = is_blob ? strtoul(type + strlen(" blob "), &data, 10) : 0;
        if (!is_blob || (size_t)(data - blobs.text) + size + 2 > blobs.length)
            return fail(error,
                        "this clone lacks the merge base's copy of %s; clone without --filter, or run `git "
                        "diff %s` first to fetch it",
                        *path, change->base);
        data[size + 1] = '\0';
        record_before(change, (Overlay){*path, data + 1, size});
        at = data + size + 2;
    }
    return true;
}

/* Each difference is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS" and then a path. */
static bool read_differences(Change *change, Error *error)
{
    Answer differences = ask(change,
                             GIT_ARGUMENTS("diff-index", "--raw", "-z", "--no-abbrev", "--no-renames",
                                           "--relative", "--ignore-submodules=dirty", change->base, "--"),
                             NULL, error);
    SymList paths = {0};
    Buffer ids = {0};
    for (char *fields, *path; (fields = next_record(&differences)) && (path = next_record(&differences));) {
        const char *old_mode = strsep(&fields, " ") + 1;
        strsep(&fields, " ");
        const char *old_id = strsep(&fields, " ");
        if (strcmp(old_mode, SUBMODULE_MODE) == 0) {
            *map_slot(change->arena, &change->before, KEY_OF(sym(path))) = NEW(change->arena, Overlay);
        } else if (!project_reads(path) && strcmp(path, LOCK_FILE) != 0 &&
                   strcmp(path, change->config) != 0) {
            continue;
        } else if (strncmp(old_mode, FILE_MODE_START, strlen(FILE_MODE_START)) != 0) {
            record_before(change, (Overlay){.path = path});
        } else {
            PUSH(change->arena, paths, path);
            buffer_printf(&ids, "%s\n", old_id);
        }
    }
    bool ok = !differences.failed && read_blobs(change, paths, &ids, error);
    buffer_free(&ids);
    return ok;
}

/* A file in a submodule was there if the submodule was, at the same commit. */
static bool existed(Change *change, const Map *tree, const char *path)
{
    for (const char *at = path; *at; at = path_folder(change->arena, at))
        if (map_find(tree, KEY_OF(sym(at))))
            return at == path || !change_before(change, at);
    return false;
}

/* Git's comparison leaves out the files that it does not track. */
static bool remove_untracked(Change *change, Program *program, Error *error)
{
    Answer listing =
        ask(change, GIT_ARGUMENTS("ls-tree", "-r", "-z", "--name-only", change->base), NULL, error);
    Map tree = {0};
    for (const char *path; (path = next_record(&listing));)
        map_add(change->arena, &tree, KEY_OF(sym(path)));
    FileList files = program_files(program);
    EACH(file, files)
        if ((*file)->skip == SKIP_NONE && !existed(change, &tree, (*file)->path))
            record_before(change, (Overlay){.path = (*file)->path});
    const char *const stored[] = {change->config, BASELINE_FILE, LOCK_FILE};
    for (size_t i = 0; i < COUNT_OF(stored); i++)
        if (*stored[i] && !existed(change, &tree, stored[i]))
            record_before(change, (Overlay){.path = stored[i]});
    return !listing.failed;
}

static const char *config_from_root(const Program *program)
{
    const char *given = program_options(program)->config_path;
    char real[PATH_MAX];
    if (!given)
        return CONFIG_FILE;
    const char *inside = realpath(given, real) ? path_inside(program_root(program), real) : NULL;
    return sym(inside ? inside : "");
}

Change *change_open(Arena *arena, Program *program, const char *ref, Error *error)
{
    Change *change = NEW(arena, Change);
    *change = (Change){.arena = arena, .root = program_root(program), .config = config_from_root(program)};
    Error cause;
    if (set_safeguards(change, &cause) && find_merge_base(change, ref, &cause) &&
        read_differences(change, &cause) && remove_untracked(change, program, &cause))
        return change;
    fail(error, "--diff %s: %s", ref, cause.message);
    return NULL;
}

OverlayList change_undo(const Change *change)
{
    return change->undo;
}

const Overlay *change_before(const Change *change, const char *path)
{
    return map_find(&change->before, KEY_OF(sym(path)));
}

const Overlay *change_config_before(const Change *change)
{
    return change_before(change, change->config);
}

/* Each hunk opens with "@@ -OLD +FIRST,COUNT @@", where a count of one is left out. */
static LinesList read_hunks(Change *change, const char *path)
{
    Error ignored; /* without hunks, a finding only stays at its own place */
    Answer patch =
        ask(change,
            GIT_ARGUMENTS("diff-index", "--unified=0", "--inter-hunk-context=0", "--text", "--no-ext-diff",
                          "--no-textconv", "--no-color", "--ignore-space-at-eol", change->base, "--", path),
            NULL, &ignored);
    LinesList hunks = {0};
    for (char *at = patch.text; (at = strstr(at, "\n@@ -")) && (at = strchr(at, '+'));) {
        uint32_t first = (uint32_t)strtoul(at + 1, &at, 10);
        uint32_t count = *at == ',' ? (uint32_t)strtoul(at + 1, &at, 10) : 1;
        PUSH(change->arena, hunks, count ? (Lines){first, first + count - 1} : (Lines){first + 1, first + 1});
    }
    return hunks;
}

LinesList change_lines(Change *change, SourceFile *file)
{
    const Overlay *before = change_before(change, file->path);
    if (!before)
        return (LinesList){0};
    LinesList **known = (LinesList **)map_slot(change->arena, &change->lines, KEY_OF(file->path));
    if (*known)
        return **known;
    LinesList *lines = *known = NEW(change->arena, LinesList);
    if (before->data)
        *lines = read_hunks(change, file->path);
    else
        PUSH(change->arena, *lines, (Lines){1, UINT32_MAX});
    return *lines;
}

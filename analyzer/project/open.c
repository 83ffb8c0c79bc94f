/* Opens a project: finds its root, reads its configuration, walks it and indexes it. */
#include "project/open.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/path.h"
#include "project/git.h"
#include "project/root.h"
#include "project/state.h"

enum { MAX_JOBS = 256 };

static unsigned processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static Program *program_new(const ProgramOptions *options)
{
    Program *program = xcalloc(1, sizeof *program);
    program->options = *options;
    program->options.jobs = MIN(options->jobs ? options->jobs : processor_count(), (unsigned)MAX_JOBS);
    if (!options->progress)
        program->options.progress = &program->own_progress;
    clock_gettime(CLOCK_REALTIME, &program->opened);
    program->scope = (Scope){.root_descriptor = -1, .force_exclude = options->force_exclude};
    program->registry = NEW(&program->arena, Registry);
    program->memo = NEW(&program->arena, Memo);
    pthread_mutex_init(&program->registry->lock, NULL);
    program->footprint = NEW(&program->arena, Footprint);
    pthread_mutex_init(&program->footprint->lock, NULL);
    pthread_mutex_init(&program->memo->lock, NULL);
    pthread_mutex_init(&program->memo->mentions_lock, NULL);
    pthread_mutex_init(&program->memo->answers_lock, NULL);
    program->memo->made_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    EACH(overlay, options->overlays)
        store_overlay(program, *overlay);
    return program;
}

static bool open_root(Program *program, Error *error)
{
    Scope *scope = &program->scope;
    SymList paths = {0};
    if (!resolve_paths(&program->arena, program->options.paths, program->edits.count > 0, &paths, error))
        return false;
    scope->root = root_of(&program->arena, paths, error);
    if (!scope->root)
        return false;
    scope->root_descriptor = open(scope->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (scope->root_descriptor < 0)
        return fail(error, "cannot read %s: %s", scope->root, strerror(errno));
    EACH(path, paths)
        scope_name(scope, path_inside(scope->root, *path));
    program->repository = repository_of(&program->arena, scope->root);
    return true;
}

/* Where the configuration is, from the root; NULL when it is outside. */
static const char *config_in_root(Program *program)
{
    char real[PATH_MAX];
    if (!program->options.config_path)
        return CONFIG_FILE;
    const char *inside =
        realpath(program->options.config_path, real) ? path_inside(program->scope.root, real) : NULL;
    return inside ? sym(inside) : NULL;
}

static bool read_config(Program *program, Error *error)
{
    const char *given = program->options.config_path;
    const char *path = given ? given : path_join(&program->arena, program->scope.root, CONFIG_FILE);
    const char *in_root = config_in_root(program);
    const Edit *edit = in_root ? edit_of(program, in_root) : NULL;
    struct stat status;
    Buffer read = {0};
    bool on_disk = !edit && (given || lstat(path, &status) == 0);
    if (!on_disk || file_read(path, &read, error)) {
        const Buffer *text = edit ? &edit->text : &read;
        program->config_path = text->data ? path : NULL;
        program->config = config_parse(path, text->data, text->length, program->options.rule_names, error);
    }
    buffer_free(&read);
    program->scope.config = program->config;
    char *settings = program->config ? cJSON_PrintUnformatted(config_json(program->config)) : NULL;
    program->settings_hash = settings ? hash_bytes(settings, strlen(settings)) : 0;
    cJSON_free(settings);
    return program->config != NULL;
}

static const cJSON *configured_rows(const Program *program)
{
    return cJSON_GetObjectItem(config_json(program->config), "apis");
}

static bool open_apis(Program *program, Error *error)
{
    Error cause;
    program->apis = apis_open(configured_rows(program), &cause);
    return program->apis ||
           fail(error, "%s: %s", program->config_path ? program->config_path : "keylint", cause.message);
}

static const char *cache_folder(Program *program)
{
    const char *home = getenv("XDG_CACHE_HOME");
    if (program->options.cache_dir)
        return program->options.cache_dir;
    if (home && *home == '/')
        return path_join(&program->arena, home, "keylint");
    home = getenv("HOME");
    return home && *home == '/' ? path_join(&program->arena, home, ".cache/keylint") : NULL;
}

/* A cache that came with the checkout could say that a faulty file has no cache code. */
static bool came_with_checkout(const Program *program, const char *folder)
{
    char real[PATH_MAX];
    if (!program->repository || !realpath(folder, real) || !path_inside(program->repository, real))
        return false;
    ProcessResult tracked;
    Error ignored;
    if (!git_run(real, GIT_ARGUMENTS("ls-files"), NULL, &tracked, &ignored))
        return true;
    bool suspect = tracked.status != 0 || tracked.out.length;
    process_result_free(&tracked);
    return suspect;
}

static void open_cache(Program *program)
{
    const char *folder = program->options.no_cache ? NULL : cache_folder(program);
    if (!folder || came_with_checkout(program, folder))
        return;
    /* Of the configuration, only its rows bear on what is cached: they decide which files are seeds. */
    char *rows = cJSON_PrintUnformatted(configured_rows(program));
    program->cache = cache_open(folder, program->scope.root, rows ? hash_bytes(rows, strlen(rows)) : 0);
    program->cache_folder = folder;
    cJSON_free(rows);
}

typedef struct {
    Program *program;
    Error *error;
} Preparation;

/* Waiting for git takes about as long as loading the rest. */
static void prepare(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Preparation *preparation = context;
    Program *program = preparation->program;
    if (index == 0) {
        if (program->repository)
            scope_list_tracked(&program->scope);
    } else if (open_apis(program, preparation->error)) {
        program->clang = clang_session_open(program->scope.root, program->options.build_dir,
                                            program->options.compiler_flags, preparation->error);
        open_cache(program);
    }
}

static void find_files(Program *program)
{
    double start = clock_seconds();
    walk_project(program);
    sort_listings(program);
    EACH(edit, program->edits)
        relist_path(program, (*edit)->path);
    if (program->edits.count)
        sort_listings(program);
    program->tally.walk_ns = nanoseconds_since(start);
}

/* Skipped files wait until a definition is looked for. */
static void index_project(Program *program)
{
    FileList files = {0};
    EACH(file, program->files)
        if (!(*file)->skip)
            PUSH(&program->arena, files, *file);
    EACH(file, program->foreign)
        PUSH(&program->arena, files, *file);
    program->options.progress->found = files.count;
    index_files(program, files);
}

Program *program_open(const ProgramOptions *options, Error *error)
{
    Program *program = program_new(options);
    if (open_root(program, error) && read_config(program, error))
        parallel_for(program->options.jobs, 2, prepare, &(Preparation){program, error});
    if (!program->clang) {
        program_close(program);
        return NULL;
    }
    find_files(program);
    index_project(program);
    return program;
}

static void free_files(Registry *registry)
{
    EACH(file, registry->all) {
        steps_forget(*file);
        unit_forget(*file);
        source_forget(*file);
        index_forget(*file);
        pthread_mutex_destroy(&(*file)->state->text_lock);
        pthread_mutex_destroy(&(*file)->state->unit_lock);
    }
    pthread_mutex_destroy(&registry->lock);
    arena_free(&registry->arena);
}

void program_close(Program *program)
{
    if (!program)
        return;
    save_units(program);
    save_steps(program);
    save_mentions(program);
    cache_close(program->cache);
    if (program->clang)
        clang_session_close(program->clang);
    free_files(program->registry);
    EACH(edit, program->edits)
        buffer_free(&(*edit)->text);
    if (program->apis)
        apis_close(program->apis);
    config_free(program->config);
    if (program->scope.root_descriptor >= 0)
        close(program->scope.root_descriptor);
    pthread_mutex_destroy(&program->memo->lock);
    pthread_mutex_destroy(&program->memo->mentions_lock);
    pthread_mutex_destroy(&program->memo->answers_lock);
    pthread_mutex_destroy(&program->memo->made_lock);
    memo_forget(program->memo);
    pthread_mutex_destroy(&program->footprint->lock);
    arena_free(&program->footprint->listener.arena);
    arena_free(&program->scope.arena);
    arena_free(&program->arena);
    free(program);
}

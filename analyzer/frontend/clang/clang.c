/* Lowers a C or C++ file: plans its job, hands that to a worker, and decodes the answer. */
#include "frontend/clang/clang.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "frontend/clang/install.h"
#include "frontend/clang/plan.h"
#include "frontend/clang/workers.h"
#include "ir/codec.h"

enum { DEFAULT_SECONDS = 60 };

struct ClangSession {
    CompileDb *database;
    WorkerPool workers;
    unsigned seconds;
    pthread_mutex_t folder_lock;
    Sym temporary_folder; /* NULL until needed */
};

ClangSession *clang_session_open(const char *root, const char *build_dir, SymList extra_flags, Error *error)
{
    CompileDb *database = compile_db_open(root, build_dir, extra_flags, error);
    if (!database)
        return NULL;
    ClangSession *session = xcalloc(1, sizeof *session);
    session->database = database;
    session->seconds = DEFAULT_SECONDS;
    return session;
}

Sym preamble_folder(Program *program)
{
    /* An exhaustive run is there to check the others. */
    if (program_exhaustive(program))
        return NULL;
    if (program_cache_folder(program))
        return sym(program_cache_folder(program));
    ClangSession *session = program_clang(program);
    const char *parent = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/keylint-XXXXXX", parent && *parent == '/' ? parent : P_tmpdir);
    pthread_mutex_lock(&session->folder_lock);
    if (!session->temporary_folder && mkdtemp(path))
        session->temporary_folder = sym(path);
    Sym folder = session->temporary_folder;
    pthread_mutex_unlock(&session->folder_lock);
    return folder;
}

static void remove_folder(const char *path)
{
    Arena arena = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *item; folder && (item = readdir(folder));)
        if (*item->d_name != '.')
            unlink(path_join(&arena, path, item->d_name));
    if (folder)
        closedir(folder);
    rmdir(path);
    arena_free(&arena);
}

void clang_session_close(ClangSession *session)
{
    workers_end(&session->workers);
    if (session->temporary_folder)
        remove_folder(session->temporary_folder);
    compile_db_close(session->database);
    free(session);
}

void clang_session_limit(ClangSession *session, unsigned seconds)
{
    session->seconds = seconds;
}

static const void *find_install(Program *program, Arena *arena, Sym key)
{
    (void)program;
    (void)key;
    ClangInstall install = clang_install_find();
    return arena_copy(arena, &install, sizeof install);
}

static const ClangInstall *install_of(Program *program)
{
    return program_memo(program, find_install, SYM(""));
}

uint64_t clang_fingerprint(Program *program, SourceFile *file)
{
    Arena arena = {0};
    CompileFlags given = compile_db_flags(program_clang(program)->database, &arena, file->path);
    Sym library = install_of(program)->library;
    uint64_t hash = hash_mix(header_names_hash(program), library ? sym_hash(library) : 0);
    EACH(flag, given.flags)
        hash = hash_mix(hash, sym_hash(*flag));
    arena_free(&arena);
    return hash_mix(hash, given.listed);
}

static void note_dependencies(Plan *plan, const Answer *answer)
{
    program_depend(plan->program, plan->file, plan->job.library);
    EACH(path, answer->read)
        program_depend(plan->program, plan->file, *path);
    PUSH(plan->arena, plan->folders, SYM("/usr/include"));
    PUSH(plan->arena, plan->folders, SYM("/usr/local/include"));
    PUSH(plan->arena, plan->folders, sym(path_folder(plan->arena, plan->file->path)));
    EACH(name, answer->missing)
        EACH(folder, plan->folders)
            program_depend(plan->program, plan->file, path_join(plan->arena, *folder, *name));
}

static SourceFile *find_for_codec(void *program, const char *path)
{
    return program_find_file(program, path);
}

static Unit *failed_unit(SourceFile *file, Sym failure)
{
    Unit *unit = unit_new(file);
    unit->failure = failure;
    return unit;
}

static Unit *lower_planned(Plan *plan, const ClangInstall *install)
{
    ClangSession *session = program_clang(plan->program);
    plan->given = compile_db_flags(session->database, plan->arena, plan->file->path);
    plan->job = (Job){.library = install->library, .root = program_root(plan->program)};
    plan->job.seconds = session->seconds;
    plan->job.lacks_context = is_header(plan->file);
    plan_includes(plan);
    plan_guards(plan);
    plan_arguments(plan, install->resources);

    Answer answer;
    Sym failure = workers_run(&session->workers, plan->arena, &plan->job, &answer);
    /* A damaged file in the cache must not cost the answer. */
    if (failure && unlink(plan->job.preamble.path) == 0) {
        plan->job.preamble.path = SYM("");
        failure = workers_run(&session->workers, plan->arena, &plan->job, &answer);
    }
    if (failure)
        return failed_unit(plan->file, failure);
    note_dependencies(plan, &answer);
    Unit *unit =
        codec_decode_unit(plan->file, answer.unit.data, answer.unit.length, find_for_codec, plan->program);
    return unit ? unit : failed_unit(plan->file, SYM("its code is nested too deeply"));
}

static Unit *lower_file(Program *program, SourceFile *file)
{
    const ClangInstall *install = install_of(program);
    if (install->problem)
        return failed_unit(file, install->problem);
    Arena arena = {0};
    Unit *unit = lower_planned(&(Plan){.program = program, .arena = &arena, .file = file}, install);
    arena_free(&arena);
    return unit;
}

static const Node *lower_stored_body(Program *program, Function *function)
{
    (void)program;
    return codec_stored_body(function);
}

const Frontend clang_frontend = {.lower = lower_file, .lower_body = lower_stored_body};

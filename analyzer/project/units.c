/* Lowers each file once, on demand, or takes its unit from the cache. A unit's record lists the paths that
 * it depends on, each as its fingerprint and its name, and then an empty name and the encoded unit. */
#include <string.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/path.h"
#include "frontend/frontend.h"
#include "ir/codec.h"
#include "project/state.h"

static const Frontend *const frontends[LANG_COUNT] = {
    [LANG_C] = &clang_frontend, [LANG_PYTHON] = &python_frontend, [LANG_PHP] = &php_frontend,
    [LANG_GO] = &go_frontend,   [LANG_JS] = &js_frontend,
};

ClangSession *program_clang(const Program *program)
{
    return program->clang;
}

FileList resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module)
{
    const Frontend *frontend = frontends[from->language];
    return frontend->resolve_import ? frontend->resolve_import(program, arena, from, module) : (FileList){0};
}

void program_depend(Program *program, SourceFile *file, const char *path)
{
    FileState *state = file->state;
    const char *inside = NULL;
    if (*path == '/' && path_inside(program->scope.root, path))
        inside = path_inside(program->scope.root, path_join(&state->dependency_arena, "", path));
    PUSH(&state->dependency_arena, state->dependencies, sym(inside && *inside ? inside : path));
}

static void forget_dependencies(FileState *state)
{
    arena_free(&state->dependency_arena);
    state->dependencies = (SymList){0};
}

/* An exhaustive run is there to check the others, so it shares no unit with them. */
static bool caches_units(const Program *program)
{
    return program->cache && !program->options.exhaustive;
}

const char *program_cache_folder(const Program *program)
{
    return caches_units(program) ? program->cache_folder : NULL;
}

static uint64_t unit_key(Program *program, SourceFile *file)
{
    uint64_t flags = file->language == LANG_C ? clang_fingerprint(program, file) : 0;
    return hash_mix(hash_mix(RECORD_UNIT, sym_hash(file->path)), flags);
}

uint64_t unit_keep(Program *program, SourceFile *file)
{
    uint64_t key = unit_key(program, file);
    cache_keep(program->cache, key);
    return key;
}

static SourceFile *find_for_codec(void *program, const char *path)
{
    return program_find_file(program, path);
}

static Unit *recall_unit(Program *program, SourceFile *file)
{
    Blob blob = caches_units(program) ? cache_get(program->cache, unit_key(program, file)) : (Blob){0};
    for (const char *at = blob.data; blob.size > sizeof(uint64_t);) {
        uint64_t fingerprint = 0;
        memcpy(&fingerprint, at, sizeof fingerprint);
        const char *path = at + sizeof fingerprint;
        const char *end = memchr(path, '\0', blob.size - sizeof fingerprint);
        if (!end)
            break;
        blob.size -= (size_t)(end + 1 - at);
        at = end + 1;
        if (!*path)
            return codec_decode_unit(file, at, blob.size, find_for_codec, program);
        if (path_fingerprint(program, sym(path)) != fingerprint)
            break;
        program_depend(program, file, path);
    }
    return NULL;
}

static Unit *lower(Program *program, SourceFile *file)
{
    FileState *state = file->state;
    forget_dependencies(state);
    program_depend(program, file, file->path);
    source_text(file);
    if (!state->text_problem)
        return frontends[file->language]->lower(program, file);
    Unit *unit = unit_new(file);
    unit->failure = state->text_problem;
    return unit;
}

/* Where a change might not show, it is a number that no other unit has, in this run or any other. */
static uint64_t version_of(Program *program, SourceFile *file, const Unit *unit)
{
    bool is_sure = !may_not_recur(unit);
    uint64_t version = unit_key(program, file);
    EACH(path, file->state->dependencies) {
        uint64_t fingerprint = path_fingerprint(program, *path);
        is_sure &= fingerprint != 0;
        version = hash_mix(version, fingerprint);
    }
    double now = clock_seconds();
    return (is_sure ? version : hash_mix(version, hash_bytes(&now, sizeof now))) | 1;
}

Unit *program_unit(Program *program, SourceFile *file)
{
    FileState *state = file->state;
    overhear((Question){.kind = ASKED_UNIT, .subject = file->path});
    if (state->unit)
        return state->unit;
    pthread_mutex_lock(&state->unit_lock);
    if (!state->unit) {
        double start = clock_seconds();
        Listener *listener = listen_with(NULL);
        Unit *unit = recall_unit(program, file);
        if (unit)
            unit->fails_always = true;
        state->unit_decoded = unit != NULL;
        state->unit_unsaved = !unit;
        program->tally.units_cached += unit != NULL;
        program->tally.units_lowered += !unit;
        unit = unit ? unit : lower(program, file);
        unit->version = version_of(program, file, unit);
        state->unit = unit;
        listen_with(listener);
        program->options.progress->lowered++;
        program->tally.lower_ns += nanoseconds_since(start);
    }
    pthread_mutex_unlock(&state->unit_lock);
    return state->unit;
}

/* A front end can resume only its own units, so a body that the cache lacks is copied from a twin. */
static const Node *copy_from_twin(Program *program, Function *function)
{
    Unit *unit = function->unit;
    FileState *state = unit->file->state;
    if (!state->twin)
        state->twin = lower(program, unit->file);
    Function *twin = NULL;
    for (uint32_t i = 0; i < unit->functions.count && i < state->twin->functions.count && !twin; i++)
        if (unit->functions.items[i] == function)
            twin = state->twin->functions.items[i];
    if (!twin)
        return NULL;
    if (!twin->body)
        twin->body = frontends[unit->file->language]->lower_body(program, twin);
    Buffer bytes = {0};
    codec_encode_body(&bytes, twin);
    const Node *body = codec_decode_body(function, bytes.data, bytes.length);
    buffer_free(&bytes);
    return body;
}

static const Node *lower_body(Program *program, Function *function)
{
    Unit *unit = function->unit;
    FileState *state = unit->file->state;
    const Frontend *frontend = frontends[unit->file->language];
    const Node *body = state->unit_decoded ? codec_stored_body(function) : NULL;
    if (!body && frontend->lower_body) {
        body =
            state->unit_decoded ? copy_from_twin(program, function) : frontend->lower_body(program, function);
        state->unit_unsaved = true;
        program->tally.bodies_lowered++;
    }
    if (body)
        return body;
    function->flags |= FN_BROKEN;
    function->problem = SYM("its body could not be lowered");
    function->problem_span = function->name_span;
    return node_new(&unit->arena, N_BLOCK, function->body_span, 0, NULL);
}

const Node *program_body(Program *program, Function *function)
{
    if (function->body || !function->unit)
        return function->body;
    FileState *state = function->unit->file->state;
    pthread_mutex_lock(&state->unit_lock);
    if (!function->body && !(function->flags & FN_ABSTRACT)) {
        double start = clock_seconds();
        function->body = lower_body(program, function);
        program->tally.lower_ns += nanoseconds_since(start);
    }
    pthread_mutex_unlock(&state->unit_lock);
    return function->body;
}

void unit_forget(SourceFile *file)
{
    FileState *state = file->state;
    if (state->unit)
        unit_free(state->unit);
    if (state->twin)
        unit_free(state->twin);
    state->unit = state->twin = NULL;
    forget_dependencies(state);
}

/* False when a path has changed since the program was opened, so that the unit may be of either version. */
static bool list_dependencies(Program *program, const FileState *state, Buffer *record)
{
    EACH(path, state->dependencies) {
        uint64_t fingerprint = path_fingerprint(program, *path);
        if (!fingerprint)
            return false;
        buffer_append(record, &fingerprint, sizeof fingerprint);
        buffer_append(record, *path, sym_length(*path) + 1);
    }
    static const char last[sizeof(uint64_t) + 1];
    buffer_append(record, last, sizeof last);
    return true;
}

typedef struct {
    Program *program;
    FileList files;
} Saving;

static void save_unit(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Saving *saving = context;
    SourceFile *file = saving->files.items[index];
    Buffer record = {0};
    if (list_dependencies(saving->program, file->state, &record)) {
        codec_encode_unit(&record, file->state->unit);
        cache_put(saving->program->cache, unit_key(saving->program, file), record.data, record.length);
    }
    buffer_free(&record);
}

void save_units(Program *program)
{
    if (!caches_units(program) || program->is_unsettled)
        return;
    Saving saving = {.program = program};
    EACH(file, program->registry->all) {
        const Unit *unit = (*file)->state->unit;
        if (unit && (*file)->state->unit_unsaved && !may_not_recur(unit))
            PUSH(&program->arena, saving.files, *file);
    }
    fingerprints_forget(program);
    parallel_for(program->options.jobs, saving.files.count, save_unit, &saving);
}

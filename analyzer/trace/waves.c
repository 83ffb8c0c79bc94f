/* Traces a project in waves. The first starts from the files that name a cache. What each wave finds to be a
 * wrapper, or to hold a client, is a lead: the next wave traces the functions that mention it. */
#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/words.h"
#include "trace/ownership.h"
#include "trace/reuse.h"

/* Wrappers that nest deeper are `not-analysed`. */
enum { MAX_WAVES = MAX_CALL_DEPTH + 8 };
/* Callers that may have nothing to add are traced only when there are few. */
enum { MOST_GUESSED_FILES = 8 };

typedef struct {
    Program *program;
    Arena arena;
    Knowledge knowledge;
    Worker *workers;
    unsigned wave;
    Map focuses, roots_by_function, told;
    LIST(Focus *) all_focuses, due_focuses;
    RootList roots, due_roots;
    Map seeds;
} Tracer;

static Focus *focus_on(Tracer *t, SourceFile *file)
{
    void **slot = map_slot(&t->arena, &t->focuses, KEY_OF(file));
    Focus *focus = *slot;
    if (!focus) {
        focus = *slot = NEW(&t->arena, Focus);
        focus->file = file;
        PUSH(&t->arena, t->all_focuses, focus);
    }
    if (!focus->is_due)
        PUSH(&t->arena, t->due_focuses, focus);
    focus->is_due = true;
    return focus;
}

static const char *as_indexed(Sym name)
{
    return name + (*name == '#' || *name == '$');
}

static void tell(Tracer *t, SourceFile *file, Sym name, uintptr_t flags)
{
    const char *word = as_indexed(name);
    uint64_t key = word_key(word, strlen(word));
    Focus *focus = focus_on(t, file);
    void **slot = map_slot(&t->arena, &focus->words, key);
    *slot = (void *)((uintptr_t)*slot | flags);
    focus->words_digest = hash_mix(hash_mix(hash_mix(focus->words_digest, key), flags), t->wave);
    if (flags & WORD_FRESH)
        PUSH(&t->arena, focus->fresh, key);
}

typedef struct {
    Sym name;
    SourceFile *from;
    SymList companions; /* one of these must stand beside a common name */
    uintptr_t flags;
    bool is_guess, is_private;
    Sym phrase; /* text that a file must also hold; may be NULL */
    bool is_field;
} Lead;

static bool is_common(Tracer *t, const Lead *lead)
{
    enum { MOST_DEFINITIONS = 3 };
    Language language = lead->from->language;
    bool is_one_word = word_first(lead->name).text == word_last(lead->name).text;
    if (language == LANG_C && !lead->companions.count)
        return false;
    return (is_one_word && (lead->companions.count || !(lead->flags & WORD_CALL))) ||
           apis_is_client_method(program_apis(t->program), language, lead->name) ||
           program_defining(t->program, language, lead->name).count > MOST_DEFINITIONS;
}

static Map files_with_companions(Tracer *t, const Lead *lead)
{
    Map files = {0};
    EACH(companion, lead->companions) {
        FileList mentioning = program_mentioning(t->program, lead->from->language, *companion);
        EACH(file, mentioning)
            map_add(&t->arena, &files, KEY_OF(*file));
    }
    return files;
}

/* A file with no companion reaches a common name only through a receiver that is named for a cache. */
static bool has_cache_companion(const Lead *lead)
{
    EACH(companion, lead->companions)
        if (name_has_word(*companion, "cache redis memcache memcached"))
            return true;
    return name_has_word(lead->from->path, "cache");
}

static FileList files_reached(Tracer *t, const Lead *lead, bool common)
{
    Language language = lead->from->language;
    bool is_exported = !lead->is_private && (language != LANG_GO || isupper((unsigned char)*lead->name));
    bool reaches_seeds = !lead->is_guess && (lead->flags & WORD_CALL) && has_cache_companion(lead);
    Map accompanied = common ? files_with_companions(t, lead) : (Map){0};
    FileList mentioning = program_mentioning(t->program, language, sym(as_indexed(lead->name)));
    FileList files = {0};
    EACH(file, mentioning) {
        bool is_near = *file == lead->from || (language == LANG_GO && in_same_folder(*file, lead->from));
        bool fits = !common || lead->phrase || map_find(&accompanied, KEY_OF(*file)) ||
                    (reaches_seeds && map_find(&t->seeds, KEY_OF(*file)));
        if ((is_near || (is_exported && fits)) &&
            (!lead->phrase || strstr(source_text(*file).data, lead->phrase)))
            PUSH(&t->arena, files, *file);
    }
    return files;
}

/* False when it is a guess that would lead too far. */
static bool follow(Tracer *t, Lead lead)
{
    bool common = is_common(t, &lead);
    FileList files = files_reached(t, &lead, common);
    if (lead.is_guess && files.count > MOST_GUESSED_FILES)
        return false;
    knowledge_add_lead(&t->knowledge, lead.from, lead.name, common ? LEAD_COMMON : LEAD_RARE);
    EACH(companion, lead.companions)
        knowledge_add_companion(&t->knowledge, lead.from, *companion);
    if (!lead.is_guess)
        knowledge_add_leading_file(&t->knowledge, lead.from);
    /* Every file that has such a word is surveyed for it already. */
    if (lead.flags == WORD_BEARER && word_in(word_last(lead.name), "cache redis") &&
        islower((unsigned char)*lead.name))
        return true;
    EACH(file, files) {
        bool is_sure = (!common || *file == lead.from) && (lead.flags & WORD_CALL);
        uintptr_t flags = lead.is_field ? WORD_FIELD | (is_sure ? WORD_RARE_FIELD : 0)
                                        : lead.flags | (is_sure ? WORD_RARE : 0);
        tell(t, *file, lead.name, flags | WORD_FRESH);
        for (uint32_t i = 0; i < lead.companions.count && common; i++)
            tell(t, *file, lead.companions.items[i], WORD_BEARER);
    }
    return true;
}

/* The index splits `cache-keys` into words, of which the longest says most. */
static Sym stem_word(const SourceFile *file)
{
    Sym longest = SYM("");
    for (const char *at = file_stem(file); *at; at += *at == '-') {
        size_t length = strcspn(at, "-");
        longest = length > sym_length(longest) ? sym_n(at, length) : longest;
        at += length;
    }
    return longest;
}

/* A JavaScript module's default export goes by whatever name its importer gives it. */
static bool follow_default_export(Tracer *t, SourceFile *file, uintptr_t flags, bool is_guess)
{
    return follow(t, (Lead){.name = stem_word(file),
                            .from = file,
                            .flags = flags,
                            .is_guess = is_guess,
                            .phrase = sym_printf("/%s", file_stem(file))});
}

static SymList companions_of(Tracer *t, const SourceFile *file, Sym owner, const Class *class_)
{
    SymList companions = {0};
    if (owner)
        PUSH(&t->arena, companions, owner);
    for (uint32_t i = 0; class_ && i < class_->bases.count; i++)
        if (class_->bases.items[i]->kind != N_STRING && class_->bases.items[i]->name)
            PUSH(&t->arena, companions, last_component(class_->bases.items[i]->name));
    bool is_imported = file->language != LANG_C && file->language != LANG_PHP;
    if (is_imported && (!owner || file->language == LANG_GO))
        PUSH(&t->arena, companions, stem_word(file));
    return companions;
}

static bool follow_wrapper(Tracer *t, Function *function, Sym name, bool is_guess)
{
    Lead lead = {.name = name,
                 .from = function->file,
                 .companions = companions_of(t, function->file, function->owner_name, function->owner),
                 .flags = WORD_CALL,
                 .is_guess = is_guess,
                 .is_field = function->file->language == LANG_C && name != function->name};
    lead.is_private = (function->flags & FN_PRIVATE) && name == function->name &&
                      function->file == function->unit->file && !strstr(function->file->path, ".h");
    if (function->flags & FN_FALLBACK)
        lead = (Lead){function->owner_name, function->file, .flags = WORD_BEARER, .is_guess = is_guess};
    else if ((function->flags & FN_CONSTRUCTOR) && function->owner_name)
        lead.name = function->owner_name;
    if (function->file->language == LANG_JS &&
        (name == SYM("exports") || name == SYM("default") || name == SYM("")))
        return follow_default_export(t, function->file, WORD_CALL | WORD_BEARER, is_guess);
    return follow(t, lead);
}

static bool is_news(Tracer *t, const SourceFile *file, Sym name)
{
    return map_add(&t->arena, &t->told, hash_mix(KEY_OF(file), KEY_OF(name)) | 1);
}

/* Instances of a wrapper's class are made, and handed out by getters, in files that call none of its methods.
 */
static void follow_class(Tracer *t, const Function *method)
{
    SourceFile *file = method->file;
    follow(t, (Lead){.name = method->owner_name,
                     .from = file,
                     .companions = companions_of(t, file, NULL, NULL),
                     .flags = WORD_BEARER});
    const char *text = source_text(file).data;
    bool has_default = strstr(text, "export default") || strstr(text, "exports.default =") ||
                       strstr(text, sym_printf("module.exports = %s", method->owner_name));
    if (file->language == LANG_JS && has_default)
        follow_default_export(t, file, WORD_BEARER, false);
}

static void record_paths(Tracer *t, const Root *root, bool is_wrapper)
{
    EACH(traced, root->traced)
        knowledge_add_path(&t->knowledge, path_from(&traced->operation, 0), WHOLE);
    EACH(traced, root->traced) {
        uint64_t path = path_from(&traced->operation, 0);
        if (is_wrapper)
            knowledge_add_path(&t->knowledge, path,
                               MIN(*knowledge_path(&t->knowledge, path), traced->guesses));
    }
}

static void learn_wrapper(Tracer *t, const Root *root)
{
    Function *function = root->function;
    SourceFile *file = function->file;
    Wrapper wrapper = {WHOLE, 0};
    EACH(traced, root->traced) {
        wrapper.guesses = MIN(wrapper.guesses, traced->guesses);
        if (traced->guesses < WHOLE)
            wrapper.signature = hash_mix(wrapper.signature, hash_mix(path_from(&traced->operation, 0),
                                                                     template_shape(traced->operation.key)));
    }
    /* A framework's own source has the functions that its rows stand for. */
    bool is_row = file->language == LANG_PHP && function->qualified &&
                  apis_global(program_apis(t->program), LANG_PHP, ROW_CALL, function->qualified);
    const Wrapper *known = knowledge_wrapper(&t->knowledge, function);
    Sym name = function->name ? function->name : SYM("");
    bool is_wrapper = wrapper.guesses < WHOLE && !is_row && function != function->unit->top;
    bool has_changed = is_wrapper && !(known && known->signature == wrapper.signature);
    if (has_changed)
        is_wrapper = follow_wrapper(t, function, name, wrapper.guesses > 0);
    record_paths(t, root, is_wrapper);
    if (!has_changed || !is_wrapper)
        return;
    knowledge_add_wrapper(&t->knowledge, function, wrapper);
    knowledge_add_wrapper_name(&t->knowledge, function, name);
    bool is_method = function->owner_name && !(function->flags & (FN_CONSTRUCTOR | FN_STATIC));
    if (is_method && !wrapper.guesses && file->language != LANG_C && is_news(t, file, function->owner_name))
        follow_class(t, function);
}

static void learn(Tracer *t, const Root *root)
{
    SourceFile *file = root->function->file;
    learn_wrapper(t, root);
    EACH(alias, root->aliases)
        if (knowledge_add_wrapper_name(&t->knowledge, alias->function, alias->name))
            follow_wrapper(t, alias->function, alias->name,
                           knowledge_wrapper(&t->knowledge, alias->function)->guesses > 0);
    EACH(bearer, root->bearers)
        if (is_news(t, file, bearer->name))
            follow(t, (Lead){bearer->name, file, companions_of(t, file, bearer->owner, NULL),
                             .flags = WORD_BEARER | (bearer->is_called ? WORD_CALL : 0)});
}

static void survey_one(void *context, size_t index, unsigned worker)
{
    Tracer *t = context;
    survey_or_reuse(&t->workers[worker], t->due_focuses.items[index], t->wave);
}

static void trace_one(void *context, size_t index, unsigned worker)
{
    Tracer *t = context;
    trace_root_or_reuse(&t->workers[worker], t->due_roots.items[index], t->wave);
}

static Root *schedule(Tracer *t, Function *function, bool again)
{
    void **slot = map_slot(&t->arena, &t->roots_by_function, KEY_OF(function));
    Root *root = *slot;
    if (!root) {
        root = *slot = NEW(&t->arena, Root);
        root->function = function;
        PUSH(&t->arena, t->roots, root);
        again = true;
    }
    if (again && (!t->due_roots.count || t->due_roots.items[t->due_roots.count - 1] != root))
        PUSH(&t->arena, t->due_roots, root);
    return root;
}

static void schedule_roots(Tracer *t, const Focus *focus)
{
    EACH(candidate, focus->candidates) {
        Root *root = schedule(t, candidate->function, candidate->is_fresh);
        root->runs = true;
        root->is_suspected = candidate->is_suspected;
        root->is_firm = candidate->is_firm;
    }
    if (focus->suspects.count)
        schedule(t, program_unit(t->program, focus->file)->top, true)->suspects = focus->suspects;
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(Focus *const *)a)->file->path, (*(Focus *const *)b)->file->path);
}

static void run_wave(Tracer *t)
{
    unsigned jobs = program_jobs(t->program);
    SORT(t->due_focuses, by_path);
    parallel_for(jobs, t->due_focuses.count, survey_one, t);
    __typeof__(t->due_focuses) surveyed = t->due_focuses;
    t->due_focuses = (__typeof__(surveyed)){0};
    t->due_roots = (RootList){0};
    EACH(focus, surveyed) {
        EACH(word, (*focus)->fresh) {
            void **slot = map_slot(&t->arena, &(*focus)->words, *word);
            *slot = (void *)((uintptr_t)*slot & ~(uintptr_t)WORD_FRESH);
        }
        (*focus)->fresh.count = 0;
        (*focus)->is_due = false;
        schedule_roots(t, *focus);
    }
    parallel_for(jobs, t->due_roots.count, trace_one, t);
    EACH(root, t->due_roots)
        learn(t, *root);
    EACH(focus, surveyed)
        EACH(macro, (*focus)->macros)
            if (is_news(t, (*focus)->file, *macro))
                follow(t, (Lead){*macro, (*focus)->file, .flags = WORD_CALL});
}

static int by_function(const void *left, const void *right)
{
    const Function *a = (*(Root *const *)left)->function;
    const Function *b = (*(Root *const *)right)->function;
    int order = strcmp(a->file->path, b->file->path);
    order = order ? order : (a != a->unit->top) - (b != b->unit->top);
    return order ? order : (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

static bool may_hide_cache_code(const Root *root)
{
    return root->traced.count || root->met_cache ||
           (root->is_suspected && (root->is_firm || !root->was_cut_off));
}

static void add_shortfalls(Tracer *t, Arena *arena, Trace *trace)
{
    bool has_operations[LANG_COUNT] = {false};
    EACH(root, t->roots) {
        const Function *function = (*root)->function;
        has_operations[function->file->language] |= (*root)->traced.count > 0;
        if ((*root)->problem && may_hide_cache_code(*root))
            PUSH(arena, trace->unseen,
                 (Unseen){site_in(function, (Location){function->file, (*root)->problem_span}),
                          (*root)->problem, false});
    }
    SORT(t->all_focuses, by_path);
    EACH(each, t->all_focuses) {
        const Focus *focus = *each;
        EACH(unseen, focus->unseen)
            PUSH(arena, trace->unseen, *unseen);
        if (focus->is_due)
            PUSH(arena, trace->unseen,
                 (Unseen){{{focus->file, {0}}, SYM("")},
                          sym_printf("it calls wrappers that nest more than %d deep", MAX_WAVES),
                          false});
        if (focus->imports_client && !has_operations[focus->file->language])
            PUSH(arena, trace->idle_clients, focus->file);
    }
}

Trace trace_program(Arena *arena, Program *program)
{
    Tracer t = {.program = program, .knowledge = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    unsigned jobs = program_jobs(program);
    t.workers = NEW_ARRAY(&t.arena, Worker, jobs);
    for (unsigned i = 0; i < jobs; i++)
        t.workers[i] = (Worker){.program = program, .knowledge = &t.knowledge};
    FileList seeds = program_seeds(program, &t.arena);
    EACH(file, seeds)
        map_add(&t.arena, &t.seeds, KEY_OF(*file));
    FileList files = program_exhaustive(program) ? program_files(program) : seeds;
    EACH(file, files)
        if (!(*file)->skip)
            focus_on(&t, *file);
    for (; t.wave < MAX_WAVES && t.due_focuses.count; t.wave++)
        run_wave(&t);

    SORT(t.roots, by_function);
    Trace trace = {.operations = owned_operations(arena, t.roots)};
    add_shortfalls(&t, arena, &trace);
    for (unsigned i = 0; i < jobs; i++)
        worker_free(&t.workers[i]);
    knowledge_free(&t.knowledge);
    arena_free(&t.arena);
    return trace;
}

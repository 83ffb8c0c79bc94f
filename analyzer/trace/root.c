#include "trace/root.h"

#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"

/* A root runs again while it demands new names, at most this often. */
enum { MAX_ROUNDS = 16 };
/* After a run of more steps than this, only keys are followed further. */
enum { CHEAP_RUN = 12000 };
/* The most steps that all of a root's demands may add to its run. */
enum { DEMAND_STEPS = 80000 };
enum { MOST_IDLE_CLOSURES = 200 };

static void start(Machine *m, Worker *worker, const Function *root, SymList demanded)
{
    arena_reset(&worker->run);
    *m = (Machine){.arena = &worker->run,
                   .memory = &worker->memory,
                   .program = worker->program,
                   .apis = program_apis(worker->program),
                   .knowledge = worker->knowledge,
                   .settings = config_settings(program_config(worker->program), root->file->path),
                   .language = root->file->language,
                   .root = root,
                   .doubts_constants = worker->doubts_constants,
                   .demanded = NEW(&worker->run, Map),
                   .at = {root->file, root->name_span}};
    EACH(name, demanded)
        map_add(m->arena, m->demanded, KEY_OF(*name));
    m->frame = NEW(m->arena, Frame);
    *m->frame = (Frame){.function = root, .unit = root->unit, .captured = true};
}

static void resume(Machine *m, Location at)
{
    m->dead = m->steps > MAX_STEPS;
    m->guards = NULL;
    m->at = at;
}

static Value *self_for(Machine *m, const Function *function, Class *class_)
{
    if (!class_ || (function->flags & FN_STATIC))
        return class_ ? class_value(m, class_) : NULL;
    return symbolic_instance(m, input_new(m, FROM_RECEIVER, SYM("this")), class_);
}

static Value *run_function(Machine *m, const Function *function, Class *class_)
{
    Value *self = self_for(m, function, class_);
    Call call = {.name = function->name ? function->name : SYM("call")};
    bool hands_self_on =
        m->language == LANG_PYTHON && function->decorators.count && self && self->kind == V_OBJECT;
    Value *callee = function_value(m, function, hands_self_on ? NULL : self);
    if (!function->decorators.count) {
        call.arguments = symbolic_arguments(m, function, NULL);
        return invoke(m, callee->closure, &call);
    }
    callee = decorated(m, callee);
    if (hands_self_on)
        add_argument(m, &call, self);
    else if (!callee->closure->self && !callee->closure->row)
        callee->closure->self = self;
    ArgumentList arguments = symbolic_arguments(m, function, NULL);
    EACH(each, arguments)
        PUSH(m->arena, call.arguments, *each);
    m->at = callee->closure->made_at;
    return call_value(m, callee, &call);
}

/* A closure that nothing here called is called by someone, on inputs of its own. */
static void run_idle_closures(Machine *m)
{
    for (uint32_t i = 0; i < m->closures.count && i < MOST_IDLE_CLOSURES; i++) {
        Closure *closure = m->closures.items[i];
        const Function *outer = closure->function->file ? outermost(closure->function) : NULL;
        if (closure->called || (outer && outer != m->root &&
                                !(m->root == m->root->unit->top && knowledge_wrapper(m->knowledge, outer))))
            continue;
        closure->called = true;
        resume(m, closure->made_at);
        Call call = {.name = SYM("call")};
        if (outer)
            call.arguments = symbolic_arguments(m, closure->function, NULL);
        Value *result = invoke(m, closure, &call);
        if (result)
            serve(m, result);
    }
}

static bool reaches_cache(Machine *m, Value *value, int depth)
{
    value = value->kind == V_LAZY ? force(m, value) : value;
    if (value->kind == V_CHOICE)
        return depth &&
               (reaches_cache(m, value->kids[1], depth - 1) || reaches_cache(m, value->kids[2], depth - 1));
    if (aliased_type(value) != value)
        value = instance_of(m, unknown_value(m), value);
    if (value->kind == V_FUNCTION) {
        const Closure *closure = value->closure;
        if (closure->target)
            return closure->self ? is_client(closure->self) : reaches_cache(m, closure->target, depth);
        return closure->scope ? closure->row || knowledge_file_leads(m->knowledge, closure->function->file) ||
                                    closure->function->file == m->root->file
                              : knowledge_wrapper(m->knowledge, closure->function) != NULL;
    }
    const Class *class_ = class_of(m, value, false);
    if (is_client(value) || (class_ && knowledge_wraps(m->knowledge, class_)))
        return true;
    if ((value->flags & HAS_PENDING) && is_symbolic(value) && value->kind == V_CALL &&
        (knowledge_lead(m->knowledge, m->language, value->name) || names(m, value->name, NAMES_STORE) ||
         value->kids[0]->kind == V_FUNCTION))
        PUSH(m->arena, m->receivers, value);
    const Value *inside = value->kind == V_OBJECT && !value->row_kind ? contents(m, value) : value;
    for (uint32_t i = 0; inside->kind == V_MAP && depth && i < inside->count; i++)
        if (inside->kids[i]->kind == V_PAIR && is_client(inside->kids[i]->kids[1]))
            return true;
    return false;
}

static void add_bearer(Worker *worker, Root *root, Bearer bearer)
{
    PUSH(&worker->results, root->bearers, bearer);
}

static void probe_global(Machine *m, Worker *worker, Root *root, Sym name)
{
    Unit *unit = root->function->unit;
    bool is_default = m->language == LANG_JS && (name == SYM("exports") || name == SYM("default"));
    Sym bound = m->language == LANG_JS && name != SYM("exports") ? sym_printf("exports.%s", name) : name;
    Value *value = unit_global(m, unit, bound);
    if (!value && m->language == LANG_JS && !is_default && unit_global(m, unit, SYM("exports")))
        value = own_field(m, unit_global(m, unit, SYM("exports")), name);
    /* A name that is only imported is its own module's to report, unless it is exported again. */
    const NodeList *statements = map_find(&bindings_of(m, unit)->statements, KEY_OF(bound));
    const Node *first = statements ? statements->items[0] : NULL;
    bool is_import = first && first->kind == N_DECLARE && first->kids[1] && first->kids[1]->kind == N_FIELD &&
                     first->kids[1]->kids[0]->kind == N_IMPORT;
    bool is_definition = value && value->kind == V_FUNCTION && !value->closure->scope &&
                         !value->closure->target && value->closure->function->name == name &&
                         value->closure->function->file == unit->file;
    if (value && !is_definition && !is_import && reaches_cache(m, value, 2))
        add_bearer(worker, root,
                   (Bearer){is_default ? file_stem(unit->file) : name, NULL, value->kind == V_FUNCTION});
}

/* Those that the class declares and, where that is not needed, those that its text assigns to. */
static Map fields_of(Machine *m, const Class *class_)
{
    Map fields = {0};
    EACH(member, class_->members)
        if (member->name)
            map_add(m->arena, &fields, KEY_OF(member->name));
    Text text = source_text(class_->file);
    if ((m->language != LANG_PYTHON && m->language != LANG_JS) || class_->span.end > text.length)
        return fields;
    const char *first = text.data + class_->span.start;
    const char *end = text.data + class_->span.end;
    for (const char *at = first; (at = memchr(at, '=', (size_t)(end - at))); at++) {
        if (at - first < 2 || at[-1] != ' ')
            continue;
        const char *name = at - 1;
        while (name > first && (byte_in_name(name[-1]) || name[-1] == '$' || name[-1] == '#'))
            name--;
        if (name > first && name[-1] == '.')
            map_add(m->arena, &fields, KEY_OF(sym_n(name, (size_t)(at - 1 - name))));
    }
    return fields;
}

static void probe_class(Machine *m, Worker *worker, Root *root, Class *class_)
{
    Value *self = symbolic_instance(m, input_new(m, FROM_RECEIVER, SYM("this")), class_);
    Map fields = fields_of(m, class_);
    EACH(name, root->suspects) {
        if (*name == class_->name) {
            Value *base = class_find(m, class_, SYM("<run>"), false).library_base;
            if (base && is_client(base))
                add_bearer(worker, root, (Bearer){*name, NULL, false});
        }
        if (map_find(&fields, KEY_OF(*name)) && is_client(member(m, self, *name)))
            add_bearer(worker, root, (Bearer){*name, class_->name, false});
    }
}

/* A library may run a class's own code without the class calling anything, as a throttle's base does. */
static void run_library_entry(Machine *m, Class *class_)
{
    Value *base = class_find(m, class_, SYM("<run>"), false).library_base;
    const Row *row = base ? apis_member(m->apis, base->row_kind, ROW_CALL, SYM("<run>")) : NULL;
    if (!row || !row->operates)
        return;
    Value *self = symbolic_instance(m, input_new(m, FROM_RECEIVER, SYM("this")), class_);
    self->cell->value = with_more(m, contents(m, base), self->cell->value->kids[0]);
    resume(m, (Location){class_->file,
                         {class_->span.start, class_->span.start + (uint32_t)sym_length(class_->name)}});
    call_row(m, row, self, &(Call){.name = SYM("throttle")});
}

static bool is_suspect(const Root *root, Sym name)
{
    EACH(suspect, root->suspects)
        if (*suspect == name)
            return true;
    return false;
}

static void run_top(Machine *m, Worker *worker, Root *root)
{
    Unit *unit = root->function->unit;
    m->frame->returns = join_open(m);
    for (uint32_t i = 0; root->runs && i < unit->top->body->count; i++) {
        resume(m, m->at);
        execute(m, unit->top->body->kids[i]);
    }
    EACH(class_, unit->classes)
        if ((*class_)->bases.count && (*class_)->name && is_suspect(root, (*class_)->name))
            run_library_entry(m, *class_);
    resume(m, m->at);
    EACH(name, root->suspects)
        probe_global(m, worker, root, *name);
    EACH(class_, unit->classes)
        if ((*class_)->file == unit->file && (*class_)->name)
            probe_class(m, worker, root, *class_);
}

static void run_once(Machine *m, Worker *worker, Root *root, Class *class_)
{
    const Function *function = root->function;
    if (function == function->unit->top) {
        run_top(m, worker, root);
    } else {
        Value *result = run_function(m, function, class_);
        bool is_getter = result && function->name && !m->events.count && !(function->flags & FN_CONSTRUCTOR);
        if (is_getter && result->kind != V_FUNCTION && result != m->frame->self &&
            reaches_cache(m, result, 1))
            add_bearer(worker, root, (Bearer){function->name, function->owner_name, false});
    }
    run_idle_closures(m);
    resume(m, m->at);
    pair_events(m);
}

/* Gives the steps that the run took, which are the whole budget when it was cut off. */
static uint32_t run_with(Machine *m, Worker *worker, Root *root, Class *class_, SymList demanded,
                         uint32_t budget)
{
    root->bearers.count = 0;
    start(m, worker, root->function, demanded);
    m->steps = MAX_STEPS - budget;
    run_once(m, worker, root, class_ ? class_ : owner_of(m, root->function));
    return MIN(m->steps, MAX_STEPS) - (MAX_STEPS - budget);
}

/* Runs until nothing more is demanded, and leaves the last run in the machine. What makes a run too costly is
 * taken back, and so stays a call whose result depends on its arguments. */
static void run_rounds(Machine *m, Worker *worker, Root *root, Class *class_)
{
    SymList demanded = {0};
    uint32_t cost = run_with(m, worker, root, class_, demanded, MAX_STEPS);
    uint32_t budget = MIN(cost + DEMAND_STEPS, MAX_STEPS);
    bool for_values = true;
    for (int round = 1; round < MAX_ROUNDS && m->steps < MAX_STEPS; round++) {
        for_values &= cost < CHEAP_RUN;
        SymList more = further_demands(m, for_values);
        uint32_t before = demanded.count;
        EACH(name, more)
            PUSH(&worker->demands, demanded, *name);
        if (!more.count)
            return;
        cost = run_with(m, worker, root, class_, demanded, budget);
        if (cost < budget)
            continue;
        demanded.count = before;
        run_with(m, worker, root, class_, demanded, MAX_STEPS);
        if (!for_values)
            return;
        for_values = false;
    }
}

static bool starts_in(const Traced *traced, SpanList calls)
{
    Span site = traced->operation.site.at.span;
    EACH(call, calls)
        if (site.start >= call->start && site.start < call->end)
            return true;
    return false;
}

/* With `only`, keeps just the operations of those calls. */
static void keep_operations(Machine *m, Worker *worker, Root *root, Class *class_, const SpanList *only)
{
    const Function *function = root->function;
    m->steps = 0;
    uint64_t identity = hash_mix(location_identity((Location){function->file, function->span}),
                                 class_ && class_->name ? sym_hash(class_->name) : 0);
    TracedList traced = record_events(m, identity);
    EACH(each, traced) {
        each->operation.listed_only = (function->flags & FN_BROKEN) != 0;
        if (!only || starts_in(each, *only))
            PUSH(&worker->results, root->traced, traced_copy(&worker->results, each));
    }
}

static void trace_unreached(Machine *m, Worker *worker, Root *root)
{
    SpanList calls = unreached_cache_calls(m, &worker->demands);
    if (!calls.count)
        return;
    worker->doubts_constants = true;
    run_rounds(m, worker, root, NULL);
    worker->doubts_constants = false;
    if (m->steps < MAX_STEPS)
        keep_operations(m, worker, root, NULL, &calls);
}

static void trace_as(Machine *m, Worker *worker, Root *root, Class *class_)
{
    const Function *function = root->function;
    run_rounds(m, worker, root, class_);
    if (m->steps >= MAX_STEPS) {
        root->problem = sym_printf("tracing it takes more than %d steps, or nests more than %d deep",
                                   MAX_STEPS, MAX_EVALUATION_DEPTH);
        root->problem_span = function->name_span;
        root->was_cut_off = true;
        root->met_cache |= m->events.count > 0;
        return;
    }
    keep_operations(m, worker, root, class_, NULL);
    EACH(alias, m->aliases)
        PUSH(&worker->results, root->aliases, *alias);
}

void trace_root(Worker *worker, Root *root)
{
    Function *function = root->function;
    *root = (Root){.function = function,
                   .runs = root->runs,
                   .is_suspected = root->is_suspected,
                   .is_firm = root->is_firm,
                   .suspects = root->suspects};
    if (!program_body(worker->program, function))
        return;
    if (function->flags & FN_BROKEN) {
        root->problem = function->problem;
        root->problem_span = function->problem_span;
    }
    arena_reset(&worker->demands);
    Machine machine;
    trace_as(&machine, worker, root, NULL);
    if (!root->problem)
        trace_unreached(&machine, worker, root);
    Class *owner = root->traced.count ? owner_of(&machine, function) : NULL;
    ClassList subclasses = owner ? overriding_subclasses(&machine, owner, &worker->demands) : (ClassList){0};
    EACH(subclass, subclasses)
        trace_as(&machine, worker, root, *subclass);
}

void worker_free(Worker *worker)
{
    arena_free(&worker->results);
    arena_free(&worker->demands);
    arena_free(&worker->run);
    arena_free(&worker->memory.arena);
}

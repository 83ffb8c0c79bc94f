#include "trace/passage.h"

#define HAS_SIZE(Type, size)                                                                                 \
    _Static_assert(sizeof(void *) != 8 || sizeof(Type) == (size),                                            \
                   #Type " has changed: pass any new pointer in this file, and then correct this size")
HAS_SIZE(Part, 72);
HAS_SIZE(Input, 48);
HAS_SIZE(Outcome, 56);
HAS_SIZE(Operation, 408);
HAS_SIZE(Unseen, 40);
HAS_SIZE(Traced, 448);

/* Gives the bytes, or when reading, a copy of the next ones. NULL for none. */
static void *pass_bytes(Passage *p, void *bytes, size_t size)
{
    if (p->out) {
        buffer_append(p->out, bytes, size);
        return bytes;
    }
    const void *next = p->in.data;
    p->failed |= !blob_take(&p->in, NULL, size);
    return p->failed || !size ? NULL : arena_copy(p->arena, next, size);
}

static void pass_in_place(Passage *p, void *bytes, size_t size)
{
    if (p->out)
        buffer_append(p->out, bytes, size);
    else
        p->failed |= !blob_take(&p->in, bytes, size);
}

/* The list's count has passed with the structure that holds it. */
#define PASS_EACH(p, item, list)                                                                             \
    (list).items = pass_bytes((p), (void *)(list).items, (list).count * sizeof *(list).items);               \
    (list).capacity = (list).count = (list).items ? (list).count : 0;                                        \
    EACH(item, list)

#define PASS_COUNTED(p, item, list)                                                                          \
    pass_in_place((p), &(list).count, sizeof(list).count);                                                   \
    PASS_EACH(p, item, list)

static void write_named(Passage *p, const void *thing, Sym name)
{
    void **slot = map_slot(p->scratch, &p->numbers, KEY_OF(thing));
    uint32_t number = (uint32_t)(uintptr_t)*slot;
    buffer_append(p->out, &number, sizeof number);
    if (number)
        return;
    *slot = (void *)(uintptr_t)p->numbers.count;
    uint32_t length = (uint32_t)sym_length(name);
    buffer_append(p->out, &length, sizeof length);
    buffer_append(p->out, name, length);
}

static const void *read_named(Passage *p, bool is_file)
{
    uint32_t number = 0;
    uint32_t length = 0;
    p->failed |= !blob_take(&p->in, &number, sizeof number) || number > p->numbered.count;
    if (number || p->failed)
        return p->failed ? NULL : p->numbered.items[number - 1];
    p->failed |= !blob_take(&p->in, &length, sizeof length);
    const char *text = p->in.data;
    if ((p->failed |= !blob_take(&p->in, NULL, length)))
        return NULL;
    Sym name = sym_n(text, length);
    const void *thing = is_file ? (const void *)program_find_file(p->program, name) : name;
    p->failed |= !thing;
    PUSH(p->scratch, p->numbered, thing);
    return thing;
}

/* A pointer that was read is stale, but it tells whether there was anything. */
static void pass_sym(Passage *p, Sym *symbol)
{
    if (*symbol && p->out)
        write_named(p, *symbol, *symbol);
    else if (*symbol)
        *symbol = read_named(p, false);
}

static void pass_file(Passage *p, SourceFile **file)
{
    if (*file && p->out)
        write_named(p, *file, (*file)->path);
    else if (*file)
        *file = (SourceFile *)read_named(p, true);
}

/* A function goes by its unit and its place there; the top level comes after the last function. */
static void write_function(Passage *p, const Function *function)
{
    const Unit *unit = function->unit;
    uint32_t place = 0;
    while (place < unit->functions.count && unit->functions.items[place] != function)
        place++;
    p->failed |= place == unit->functions.count && function != unit->top;
    write_named(p, unit->file, unit->file->path);
    buffer_append(p->out, &place, sizeof place);
}

static void pass_function(Passage *p, Function **function)
{
    if (p->out) {
        write_function(p, *function);
        return;
    }
    SourceFile *file = (SourceFile *)read_named(p, true);
    uint32_t place = 0;
    p->failed |= !blob_take(&p->in, &place, sizeof place);
    if (p->failed)
        return;
    const Unit *unit = program_unit(p->program, file);
    *function = place < unit->functions.count ? unit->functions.items[place] : unit->top;
}

static void pass_input(Passage *p, Input *input)
{
    pass_sym(p, &input->name);
    pass_file(p, &input->source.file);
    pass_file(p, &input->use.file);
}

static void pass_site(Passage *p, Site *site)
{
    pass_file(p, &site->at.file);
    pass_sym(p, &site->function);
}

static void pass_template(Passage *p, Template *template)
{
    PASS_EACH(p, part, *template) {
        pass_sym(p, &part->text);
        pass_template(p, &part->inner);
        pass_file(p, &part->at.file);
    }
}

static void pass_operation(Passage *p, Operation *o)
{
    Sym *const symbols[] = {&o->backend,  &o->library,    &o->command,          &o->store,
                            &o->ttl.name, &o->shape.type, &o->shape.serializer, &o->shape.loader};
    Template *const templates[] = {&o->key, &o->field, &o->scope, &o->cut.before};
    Location *const places[] = {&o->built,  &o->prefix_unset, &o->format_built,
                                &o->cut.at, &o->miss_test_at, &o->uncached_miss};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        pass_sym(p, symbols[i]);
    for (size_t i = 0; i < COUNT_OF(templates); i++)
        pass_template(p, templates[i]);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        pass_file(p, &places[i]->file);
    pass_site(p, &o->site);
    PASS_EACH(p, site, o->via)
        pass_site(p, site);
    PASS_EACH(p, field, o->shape.fields)
        pass_sym(p, field);
    PASS_EACH(p, input, o->inputs)
        pass_input(p, input);
    PASS_EACH(p, outcome, o->outcomes) {
        pass_file(p, &outcome->cause_at.file);
        pass_sym(p, &outcome->ttl.name);
    }
}

static void pass_unseen(Passage *p, Unseen *unseen)
{
    pass_site(p, &unseen->site);
    pass_sym(p, &unseen->reason);
}

void pass_trace(Passage *p, Trace *trace)
{
    PASS_COUNTED(p, operation, trace->operations)
        if ((*operation = pass_bytes(p, *operation, sizeof **operation)))
            pass_operation(p, *operation);
    PASS_COUNTED(p, unseen, trace->unseen)
        pass_unseen(p, unseen);
    PASS_COUNTED(p, file, trace->idle_clients)
        pass_file(p, file);
}

void pass_grounds(Passage *p, Grounds *grounds)
{
    pass_in_place(p, grounds, sizeof *grounds);
    grounds->topics = pass_bytes(p, (void *)grounds->topics, grounds->topic_count * sizeof *grounds->topics);
}

void pass_root(Passage *p, Root *root)
{
    PASS_COUNTED(p, traced, root->traced) {
        pass_operation(p, &traced->operation);
        pass_sym(p, &traced->guess);
        PASS_EACH(p, input, traced->doubtful)
            pass_input(p, input);
    }
    PASS_COUNTED(p, alias, root->aliases) {
        pass_sym(p, &alias->name);
        pass_function(p, &alias->function);
    }
    PASS_COUNTED(p, bearer, root->bearers) {
        pass_sym(p, &bearer->name);
        pass_sym(p, &bearer->owner);
    }
    pass_in_place(p, (void *)&root->problem, sizeof root->problem);
    pass_sym(p, &root->problem);
    pass_in_place(p, &root->problem_span, sizeof root->problem_span);
    pass_in_place(p, &root->was_cut_off, sizeof root->was_cut_off);
    pass_in_place(p, &root->met_cache, sizeof root->met_cache);
}

void pass_focus(Passage *p, Focus *focus)
{
    PASS_COUNTED(p, candidate, focus->candidates)
        pass_function(p, &candidate->function);
    PASS_COUNTED(p, name, focus->suspects)
        pass_sym(p, name);
    PASS_COUNTED(p, name, focus->macros)
        pass_sym(p, name);
    PASS_COUNTED(p, unseen, focus->unseen)
        pass_unseen(p, unseen);
    pass_in_place(p, &focus->imports_client, sizeof focus->imports_client);
}

/* One walk both writes a trace and reads it back. Only the build that wrote the bytes reads them, so each
 * structure passes as it lies in memory, followed by what its pointers lead to. */
#include "trace/reuse.h"

#include <string.h>

#include "project/footprint.h"

#define HAS_SIZE(Type, size)                                                                                 \
    _Static_assert(sizeof(void *) != 8 || sizeof(Type) == (size),                                            \
                   #Type " has changed: pass any new pointer in this file, and then correct this size")
HAS_SIZE(Part, 72);
HAS_SIZE(Input, 48);
HAS_SIZE(Outcome, 56);
HAS_SIZE(Operation, 408);
HAS_SIZE(Unseen, 40);
HAS_SIZE(Trace, 48);

typedef struct {
    Buffer *out; /* NULL when reading */
    Blob in;
    Arena *arena;
    Program *program;
    bool failed;
} Passage;

/* Gives the bytes, or when reading, a copy of the next ones. NULL for none. */
static void *pass_bytes(Passage *p, void *bytes, size_t size)
{
    if (p->out) {
        buffer_append(p->out, bytes, size);
        return bytes;
    }
    p->failed |= size > p->in.size;
    if (p->failed || !size)
        return NULL;
    p->in = (Blob){(const char *)p->in.data + size, p->in.size - size};
    return arena_copy(p->arena, (const char *)p->in.data - size, size);
}

/* The list's count has passed with the structure that holds it. */
#define PASS_EACH(p, item, list)                                                                             \
    (list).items = pass_bytes((p), (void *)(list).items, (list).count * sizeof *(list).items);               \
    (list).capacity = (list).count = (list).items ? (list).count : 0;                                        \
    EACH(item, list)

/* A pointer that was read is stale, but it tells whether there was anything. */
static void pass_sym(Passage *p, Sym *symbol)
{
    if (!*symbol)
        return;
    const size_t *length = pass_bytes(p, &(size_t){p->out ? sym_length(*symbol) : 0}, sizeof *length);
    const char *text = length ? pass_bytes(p, (void *)*symbol, *length) : NULL;
    if (!p->out)
        *symbol = sym_n(text, text ? *length : 0);
}

static void pass_file(Passage *p, SourceFile **file)
{
    if (!*file)
        return;
    Sym path = p->out ? (*file)->path : "";
    pass_sym(p, &path);
    if (!p->out)
        p->failed |= !(*file = program_find_file(p->program, path));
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
    PASS_EACH(p, input, o->inputs) {
        pass_sym(p, &input->name);
        pass_file(p, &input->source.file);
        pass_file(p, &input->use.file);
    }
    PASS_EACH(p, outcome, o->outcomes) {
        pass_file(p, &outcome->cause_at.file);
        pass_sym(p, &outcome->ttl.name);
    }
}

/* NULL when the bytes were not a trace of this project. */
static Trace *pass_trace(Passage *p, Trace *trace)
{
    if (!(trace = pass_bytes(p, trace, sizeof *trace)))
        return NULL;
    PASS_EACH(p, operation, trace->operations)
        if ((*operation = pass_bytes(p, *operation, sizeof **operation)))
            pass_operation(p, *operation);
    PASS_EACH(p, unseen, trace->unseen) {
        pass_site(p, &unseen->site);
        pass_sym(p, &unseen->reason);
    }
    PASS_EACH(p, file, trace->idle_clients)
        pass_file(p, file);
    return p->failed ? NULL : trace;
}

Trace trace_or_reuse(Arena *arena, Program *program)
{
    Passage reading = {.in = footprint_recall(program), .arena = arena, .program = program};
    const Trace *recalled = pass_trace(&reading, NULL);
    if (recalled)
        return *recalled;
    Trace trace = trace_program(arena, program);
    if (footprint_is_kept(program)) {
        Buffer bytes = {0};
        pass_trace(&(Passage){.out = &bytes}, &trace);
        footprint_remember(program, &bytes);
        buffer_free(&bytes);
    }
    return trace;
}

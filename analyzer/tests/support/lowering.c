#include "tests/support/lowering.h"

#include "base/hash.h"
#include "ir/print.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static uint64_t mix_span(uint64_t hash, Span span)
{
    return hash_mix(hash_mix(hash, span.start), span.end);
}

static uint64_t hash_spans(uint64_t hash, const Node *node)
{
    if (!node)
        return hash;
    for (uint32_t i = 0; i < node->count; i++)
        hash = hash_spans(hash, node->kids[i]);
    if (node->kind == N_FUNCTION)
        hash = hash_spans(mix_span(hash, node->function->body_span), node->function->body);
    return mix_span(hash, node->span);
}

/* Prints the unit, and gives a hash of its spans. */
static uint64_t print_lowered(Buffer *out, const char *path, bool exhaustive)
{
    Program *program = scratch_open(&(ProgramOptions){.exhaustive = exhaustive, .no_cache = true});
    Unit *unit = program_unit(program, scratch_file(path));
    uint64_t spans = 0;
    EACH(function, unit->functions)
        spans = hash_spans(mix_span(spans, (*function)->span), program_body(program, *function));
    buffer_free(out);
    buffer_puts(out, "");
    ir_print_unit(out, unit);
    return hash_spans(spans, unit->top->body);
}

const char *lowered_text(const char *path, const char *source)
{
    static Buffer whole;
    static Buffer on_demand;
    scratch_write(path, source);
    uint64_t whole_spans = print_lowered(&whole, path, true);
    uint64_t on_demand_spans = print_lowered(&on_demand, path, false);
    ck_assert_str_eq(on_demand.data, whole.data);
    ck_assert_msg(on_demand_spans == whole_spans, "spans differ when bodies are put off");
    return on_demand.data;
}

unsigned bodies_put_off(const char *path, const char *source)
{
    const Unit *unit = scratch_unit(path, source);
    unsigned count = 0;
    EACH(function, unit->functions)
        count += !(*function)->body && !((*function)->flags & FN_ABSTRACT);
    return count;
}

/* Finds the inputs that a key lacks, where the write is shown to store the answer to its read. */
#include "trace/coverage.h"

#include <string.h>

#include "base/bytes.h"

static bool same_call(const Event *a, const Event *b)
{
    return location_identity(a->path.items[0].at) == location_identity(b->path.items[0].at);
}

/* Whether the write stores something new, and not the answer that its read had missed. */
static bool is_write_through(const Event *write)
{
    const Event *read = write->partner;
    if (!read)
        return false;
    bool is_filled_by_getter = read->partner && same_call(read, read->partner) && !same_call(read, write);
    bool has_other_key = write->key->id != read->key->id;
    if (is_filled_by_getter || (has_other_key && (write->key->flags & (HAS_SOURCE | HAS_RANDOM))))
        return true;
    bool is_unconditional = read->entry != write->entry && !first_hit_test(write->guards);
    return is_unconditional && (has_other_key || !(write->value->flags & HAS_SOURCE));
}

/* A key that is handed in as a digest may hold anything. */
static bool is_given_digest(Machine *m, const Event *keyed)
{
    const Value *key = keyed->own_key ? bare(keyed->own_key) : NULL;
    return key && (key->flags & IS_INPUT) && !(key->flags & IS_OUTSIDE) &&
           names(m, value_leaf(key), NAMES_DIGEST);
}

InputList only_tenants(Machine *m, InputList inputs)
{
    InputList tenants = {0};
    EACH(input, inputs)
        if (input->tenant)
            PUSH(m->arena, tenants, *input);
    return tenants;
}

/* Whether a source's answer chose this spelling of the key. The value may hang on the same answer, asked for
 * again, so nothing shows that this spelling ever meets the inputs that the others hold. */
static bool is_spelled_by_source(const Machine *m, const Event *write)
{
    for (const Guard *guard = m->guards; guard && guard != write->guards; guard = guard->outer)
        if ((guard->test->flags & HAS_SOURCE) && !(guard->test->flags & HAS_HIT))
            return true;
    return false;
}

Uncovered uncovered_inputs(Machine *m, const Event *keyed, const Event *write, Value *also)
{
    if (is_given_digest(m, keyed))
        return (Uncovered){0};
    Uncovered found = walk_write(m, keyed, write, also);
    if (is_write_through(write))
        return (Uncovered){.sure = only_tenants(m, found.sure)};
    if (keyed != write || !is_spelled_by_source(m, write))
        return found;
    const Guard *spelling = m->guards;
    m->guards = write->guards;
    Uncovered in_all = walk_write(m, keyed, write, also);
    m->guards = spelling;
    InputList sure = only_tenants(m, found.sure);
    EACH(input, in_all.sure)
        if (!input->tenant)
            PUSH(m->arena, sure, *input);
    return (Uncovered){sure, in_all.doubtful};
}

static bool is_mentioned(const Function *function, Sym name)
{
    Text text = source_text(function->file);
    Span span = function->body_span.end ? function->body_span : function->body->span;
    size_t length = sym_length(name);
    const char *end = text.data + MIN(span.end, text.length);
    for (const char *at = text.data + MIN(span.start, text.length);
         at < end && (at = memmem(at, (size_t)(end - at), name, length)); at += length)
        if (!byte_in_name(at[length]) && (at == text.data || !byte_in_name(at[-1])))
            return true;
    return false;
}

InputList unused_parameters(Machine *m, const Event *read)
{
    KeyContent key = key_content_of(m, read);
    InputList unused = {0};
    EACH(parameter, m->root->parameters) {
        Sym name = parameter->name;
        if (!name || (parameter->flags & (PF_REST | PF_NAMED_REST)) || name[*name == '$'] == '_' ||
            is_mentioned(m->root, name))
            continue;
        Value *input = parameter_input(m, m->root, parameter);
        InputList found = input->kind == V_INPUT ? walk_input(key, input).sure : (InputList){0};
        EACH(each, found)
            PUSH(m->arena, unused, *each);
    }
    return unused;
}

bool assumes_no_tenant(Machine *m)
{
    for (const Guard *guard = m->guards; guard; guard = guard->outer) {
        Value *test = guard->test;
        bool is_equality = test->kind == V_OPERATION && test->op == OP_EQUAL && is_constant(test->kids[1]) &&
                           test->kids[1]->number == 0 &&
                           (test->kids[1]->kind != V_STRING || !*test->kids[1]->name);
        Value *subject = bare(is_equality || test->kind == V_LENGTH ? test->kids[0] : test);
        if (subject->tenant && guard->holds == is_equality)
            return true;
    }
    return false;
}

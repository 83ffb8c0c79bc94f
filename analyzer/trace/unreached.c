/* Finds cache calls that a run took for dead code. A test may fold on a value that is only the first one,
 * such as a table that other code fills, and no call may go unseen for that. */
#include "trace/root.h"

static bool looks_like_cache_call(Machine *m, const Node *call)
{
    const Node *callee = call->kids[0];
    if (callee->kind == N_NAME) {
        const Row *row = apis_global(m->apis, m->language, ROW_CALL, callee->name);
        return row ? row->operates
                   : knowledge_wrappers_named(m->knowledge, m->language, callee->name).count > 0;
    }
    if (callee->kind != N_FIELD || !apis_is_client_method(m->apis, m->language, callee->name))
        return false;
    const Node *receiver = callee->kids[0];
    return (receiver->kind == N_NAME || receiver->kind == N_FIELD) &&
           names(m, last_component(receiver->name), NAMES_STORE);
}

static void gather(Machine *m, const Node *node, Arena *arena, SpanList *found)
{
    if (node && node->kind == N_FUNCTION && node->function->parent)
        node = node->function->body;
    if (!node || node->kind == N_FUNCTION || node->kind == N_CLASS || node->kind == N_NUMBER ||
        node->kind == N_BOOL)
        return;
    if (node->kind == N_CALL && !map_find(&m->reached, KEY_OF(node)) && looks_like_cache_call(m, node))
        PUSH(arena, *found, node->span);
    for (uint32_t i = 0; i < node->count; i++)
        gather(m, node->kids[i], arena, found);
}

SpanList unreached_cache_calls(Machine *m, Arena *arena)
{
    SpanList found = {0};
    if (m->root != m->root->unit->top)
        gather(m, m->root->body, arena, &found);
    return found;
}

bool in_root_code(const Machine *m)
{
    return !m->frame->row && m->frame->function && outermost(m->frame->function) == m->root;
}

bool is_doubted(Machine *m, const Node *source)
{
    return m->doubts_constants && in_root_code(m) && source->kind != N_BOOL && source->kind != N_NUMBER;
}

/* Sorts a unit's top-level statements by the globals that they give a value to, so that one global can be
 * worked out without running the rest. */
#include "trace/knowledge.h"

typedef struct {
    Arena *arena;
    Bindings *bindings;
    Node *statement;
    bool only_new; /* a fallback: what is already bound keeps its value */
} Sorter;

static void bind(Sorter *sorter, Sym name)
{
    void **slot = map_slot(sorter->arena, &sorter->bindings->statements, KEY_OF(name));
    if (*slot && sorter->only_new)
        return;
    NodeList *list = *slot ? *slot : (*slot = NEW(sorter->arena, NodeList));
    if (!list->count || list->items[list->count - 1] != sorter->statement)
        PUSH(sorter->arena, *list, sorter->statement);
}

static void bind_target_names(Sorter *sorter, const Node *target)
{
    if (!target)
        return;
    switch (target->kind) {
    case N_NAME:
        bind(sorter, target->name);
        break;
    case N_FIELD:
        if (target->kids[0]->kind == N_NAME && target->kids[0]->name == SYM("exports"))
            bind(sorter, sym_printf("exports.%s", target->name));
        else
            bind_target_names(sorter, target->kids[0]);
        break;
    case N_INDEX:
    case N_ASSIGN:
    case N_SPREAD:
        bind_target_names(sorter, target->kids[0]);
        break;
    case N_PAIR:
        bind_target_names(sorter, target->kids[1]);
        break;
    case N_LIST:
    case N_RECORD:
        for (uint32_t i = 0; i < target->count; i++)
            bind_target_names(sorter, target->kids[i]);
        break;
    default:
        break;
    }
}

/* `client.setOption(...)` may configure the client; `app.get(path, handler)` only registers something. */
static bool configures_receiver(const Node *call)
{
    for (uint32_t i = 1; i < call->count; i++)
        if (call->kids[i]->kind == N_FUNCTION)
            return false;
    return call->kids[0]->kind == N_FIELD;
}

static void bind_names(Sorter *sorter, const Node *node)
{
    if (!node)
        return;
    if (node->kind == N_DECLARE || node->kind == N_ASSIGN) {
        bind_target_names(sorter, node->kids[0]);
        if (node->kids[1] && node->kids[1]->kind == N_ASSIGN)
            bind_names(sorter, node->kids[1]);
    } else if (node->kind == N_CALL && configures_receiver(node)) {
        const Node *root = node->kids[0];
        while (root->kind == N_FIELD)
            root = root->kids[0];
        if (root->kind == N_NAME && map_find(&sorter->bindings->statements, KEY_OF(root->name)))
            bind(sorter, root->name);
    } else if (node->kind == N_IMPORT_ALL) {
        PUSH(sorter->arena, sorter->bindings->import_alls, node->kids[0]);
    } else if (node->kind == N_IF || node->kind == N_BLOCK || node->kind == N_TRY) {
        for (uint32_t i = node->kind == N_IF; i < node->count; i++)
            bind_names(sorter, node->kids[i]);
    }
}

static void sort_statement(Sorter *sorter, Node *node)
{
    if (!node)
        return;
    if (node->kind == N_CATCH) {
        Sorter fallback = *sorter;
        fallback.only_new = true;
        sort_statement(&fallback, node->kids[0]);
    } else if (node->kind == N_TRY || (node->kind == N_BLOCK && (node->flags & NF_FLAT))) {
        for (uint32_t i = 0; i < node->count; i++)
            sort_statement(sorter, node->kids[i]);
    } else {
        sorter->statement = node;
        bind_names(sorter, node);
    }
}

Bindings *bindings_of_unit(Arena *arena, const Unit *unit)
{
    Sorter sorter = {arena, NEW(arena, Bindings), NULL, false};
    const Node *top = unit->top->body;
    for (uint32_t i = 0; i < top->count; i++)
        sort_statement(&sorter, top->kids[i]);
    return sorter.bindings;
}

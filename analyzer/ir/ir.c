#include "ir/ir.h"

#include "base/hash.h"

uint64_t location_identity(Location at)
{
    return hash_mix(hash_mix(at.file ? sym_hash(at.file->path) : 0, at.span.start), at.span.end);
}

Unit *unit_new(SourceFile *file)
{
    Unit *unit = xcalloc(1, sizeof *unit);
    unit->file = file;
    unit->top = NEW(&unit->arena, Function);
    unit->top->unit = unit;
    unit->top->file = file;
    unit->top->body = node_new(&unit->arena, N_BLOCK, (Span){0}, 0, NULL);
    return unit;
}

void unit_free(Unit *unit)
{
    if (unit)
        arena_free(&unit->arena);
    free(unit);
}

Node *node_new(Arena *arena, NodeKind kind, Span span, uint32_t count, Node *const *kids)
{
    Node *node = NEW(arena, Node);
    node->kind = (uint8_t)kind;
    node->span = span;
    node->count = count;
    if (count)
        node->kids = (Node **)arena_copy(arena, (const void *)kids, count * sizeof(Node *));
    return node;
}

Node *node_named(Arena *arena, NodeKind kind, Span span, Sym name)
{
    Node *node = node_new(arena, kind, span, 0, NULL);
    node->name = name;
    return node;
}

Node *node_number(Arena *arena, Span span, int64_t number)
{
    Node *node = node_new(arena, N_NUMBER, span, 0, NULL);
    node->number = number;
    return node;
}

Node *node_field(Arena *arena, Span span, Node *base, Sym name)
{
    Node *node = NODE(arena, N_FIELD, span, base);
    node->name = name;
    return node;
}

Node *node_operation(Arena *arena, NodeKind kind, Span span, Operator op, Node *left, Node *right)
{
    Node *node = node_new(arena, kind, span, right ? 2 : 1, (Node *[]){left, right});
    node->op = (uint8_t)op;
    return node;
}

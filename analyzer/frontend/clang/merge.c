/* Joins two lowerings of one file, so that what differs between the arms of a guard becomes a branch. */
#include "frontend/clang/parse.h"

typedef struct {
    const Parse *parse;
    Arena *arena;
    Sym macro;
    const SourceFile *file; /* of the code in hand */
} Merger;

static Node *merge_nodes(const Merger *merger, Node *ours, Node *theirs);

static bool same_head(const Node *a, const Node *b)
{
    return a->kind == b->kind && a->op == b->op && a->name == b->name && a->count == b->count;
}

static bool same(const Node *a, const Node *b)
{
    if (!a || !b || !same_head(a, b))
        return a == b;
    if (a->kind == N_NUMBER || a->kind == N_BOOL)
        return a->number == b->number;
    /* What has no parent is merged as one of the unit's functions. */
    if (a->kind == N_FUNCTION)
        return !a->function->parent || same(a->function->body, b->function->body);
    for (uint32_t i = 0; i < a->count; i++)
        if (!same(a->kids[i], b->kids[i]))
            return false;
    return true;
}

static Node *either(const Merger *merger, NodeKind kind, Span span, Node *ours, Node *theirs)
{
    return NODE(merger->arena, kind, span, node_named(merger->arena, N_NAME, span, merger->macro), theirs,
                ours);
}

/* Flat, since what an arm declares is in scope after the guard. */
static Node *arm_of(const Merger *merger, Span span, const Node *whole, uint32_t first, uint32_t end)
{
    Node *block =
        node_new(merger->arena, N_BLOCK, span, end - first, end > first ? whole->kids + first : NULL);
    block->flags = NF_FLAT;
    return block;
}

static uint32_t start_of(const Node *block, uint32_t index)
{
    return index < block->count ? block->kids[index]->span.start : UINT32_MAX;
}

/* The outermost guard in the block that holds the offset; NULL when there is none. */
static const Route *guard_at(const Merger *merger, Span block, uint32_t offset)
{
    const Route *outermost = NULL;
    EACH(route, merger->parse->job->routes) {
        Span guard = route->guard;
        if (&merger->parse->sources.items[route->source].file == merger->file && guard.start > block.start &&
            guard.start <= offset && offset < guard.end &&
            (!outermost || guard.start < outermost->guard.start))
            outermost = route;
    }
    return outermost;
}

/* Statements that start at the same place are the same statement. Each guard is a branch of its own, though
 * one parse may have changed several. */
static Node *merge_blocks(const Merger *merger, Node *ours, Node *theirs)
{
    NodeList merged = {0};
    for (uint32_t i = 0, j = 0; i < ours->count || j < theirs->count;) {
        if (start_of(ours, i) == start_of(theirs, j)) {
            PUSH(merger->arena, merged, merge_nodes(merger, ours->kids[i++], theirs->kids[j++]));
            continue;
        }
        Span span = (start_of(ours, i) < start_of(theirs, j) ? ours->kids[i] : theirs->kids[j])->span;
        const Route *guard = guard_at(merger, ours->span, span.start);
        uint32_t first_ours = i;
        uint32_t first_theirs = j;
        while (start_of(ours, i) != start_of(theirs, j) &&
               guard_at(merger, ours->span, MIN(start_of(ours, i), start_of(theirs, j))) == guard)
            *(start_of(ours, i) < start_of(theirs, j) ? &i : &j) += 1;
        Node *our_arm = arm_of(merger, span, ours, first_ours, i);
        Node *their_arm = arm_of(merger, span, theirs, first_theirs, j);
        Node *branch = either(merger, N_IF, span, our_arm, their_arm);
        branch->kids[0]->name = guard ? guard->macro : merger->macro;
        PUSH(merger->arena, merged, branch);
    }
    ours->kids = merged.items;
    ours->count = merged.count;
    return ours;
}

/* A format and its arguments vary together, so an expression is split only where one operand differs. */
static bool merges_by_kids(const Node *ours, const Node *theirs)
{
    if (!same_head(ours, theirs) || !ours->count)
        return false;
    uint32_t differing = 0;
    for (uint32_t i = 0; i < ours->count; i++) {
        if (!ours->kids[i] != !theirs->kids[i])
            return false;
        differing += !same(ours->kids[i], theirs->kids[i]);
    }
    return ours->kind > N_BLOCK || (differing == 1 && same(ours->kids[0], theirs->kids[0]));
}

static Node *merge_nodes(const Merger *merger, Node *ours, Node *theirs)
{
    if (same(ours, theirs))
        return ours;
    if (ours->kind == N_BLOCK && theirs->kind == N_BLOCK)
        return merge_blocks(merger, ours, theirs);
    if (!merges_by_kids(ours, theirs)) {
        bool is_statement = ours->kind >= N_DECLARE || theirs->kind >= N_DECLARE;
        return either(merger, is_statement ? N_IF : N_CHOICE, ours->span, ours, theirs);
    }
    for (uint32_t i = 0; i < ours->count; i++)
        ours->kids[i] = merge_nodes(merger, ours->kids[i], theirs->kids[i]);
    return ours;
}

static Class *class_named(const Unit *unit, Sym qualified)
{
    EACH(class_, unit->classes)
        if ((*class_)->qualified == qualified)
            return *class_;
    return NULL;
}

static Function *same_function(const Unit *unit, const Function *theirs)
{
    EACH(ours, unit->functions)
        if ((*ours)->qualified == theirs->qualified && (*ours)->file == theirs->file &&
            (*ours)->span.end == theirs->span.end)
            return *ours;
    return NULL;
}

static void merge_function(const Merger *merger, Unit *unit, Function *theirs)
{
    Function *ours = same_function(unit, theirs);
    if (!ours) {
        Class *owner = theirs->owner ? class_named(unit, theirs->owner->qualified) : NULL;
        if (owner && owner != theirs->owner)
            PUSH(merger->arena, owner->methods, theirs);
        theirs->owner = owner;
        PUSH(merger->arena, unit->functions, theirs);
    } else if (ours->body && theirs->body) {
        ours->body = merge_nodes(merger, (Node *)ours->body, (Node *)theirs->body);
        if (theirs->flags & FN_BROKEN) {
            ours->flags |= FN_BROKEN;
            ours->problem = theirs->problem;
            ours->problem_span = theirs->problem_span;
        }
    }
}

static void merge_declaration(const Merger *merger, NodeList *top, Node *theirs)
{
    Node *value = theirs->kids[1];
    EACH(each, *top) {
        Node *ours = *each;
        if (ours->kids[0]->name != theirs->kids[0]->name)
            continue;
        Node *our_value = ours->kids[1];
        if (value && value->kind == N_FUNCTION && our_value && our_value->kind == N_FUNCTION &&
            value->function->span.end != our_value->function->span.end)
            continue;
        if (value && our_value && value->kind != N_FUNCTION && value->kind != N_CLASS)
            ours->kids[1] = merge_nodes(merger, our_value, value);
        return;
    }
    PUSH(merger->arena, *top, theirs);
}

void merge_units(const Parse *parse, Unit *unit, const Unit *other, Sym macro)
{
    Merger merger = {parse, &unit->arena, macro, NULL};
    EACH(class_, other->classes)
        if (!class_named(unit, (*class_)->qualified))
            PUSH(&unit->arena, unit->classes, *class_);
    EACH(function, other->functions) {
        merger.file = (*function)->file;
        merge_function(&merger, unit, *function);
    }
    const Node *ours = unit->top->body;
    const Node *theirs = other->top->body;
    NodeList top = {ours->kids, ours->count, 0};
    for (uint32_t i = 0; i < theirs->count; i++)
        merge_declaration(&merger, &top, theirs->kids[i]);
    unit->top->body = node_new(&unit->arena, N_BLOCK, ours->span, top.count, top.items);
    EACH(gap, other->gaps) {
        bool known = false;
        EACH(our_gap, unit->gaps)
            known |= our_gap->span.start == gap->span.start;
        if (!known)
            PUSH(&unit->arena, unit->gaps, *gap);
    }
}

/* Paths: assignments that can be taken back, and the merging of the arms of a branch. */
#include "trace/machine.h"

Cell *cell_new(Machine *m, Value *value)
{
    Cell *cell = NEW(m->arena, Cell);
    cell->value = value;
    return cell;
}

void cell_set(Machine *m, Cell *cell, Value *value)
{
    if (cell->value != value)
        PUSH(m->arena, m->trail, (Change){cell, cell->value});
    cell->value = value;
}

static ChangeList changes_since(Machine *m, uint32_t mark, const Frame *ending)
{
    ChangeList changes = {0};
    uint32_t stamp = ++m->stamp;
    m->steps += (m->trail.count - mark) / 16;
    for (uint32_t i = mark; i < m->trail.count; i++) {
        Cell *cell = m->trail.items[i].cell;
        if (cell->stamp != stamp && !(ending && cell->frame == ending && !ending->captured))
            PUSH(m->arena, changes, (Change){cell, cell->value});
        cell->stamp = stamp;
    }
    return changes;
}

static void undo(Machine *m, uint32_t mark)
{
    while (m->trail.count > mark) {
        Change change = m->trail.items[--m->trail.count];
        change.cell->value = change.value;
    }
}

ChangeList take_back(Machine *m, uint32_t mark)
{
    ChangeList changes = changes_since(m, mark, NULL);
    undo(m, mark);
    return changes;
}

Join join_open(const Machine *m)
{
    return (Join){.mark = m->trail.count, .departures = m->departures, .guards = m->guards};
}

void join_arrive(Machine *m, Join *join, Value *result)
{
    if (!m->dead)
        PUSH(m->arena, join->arms, (Arm){changes_since(m, join->mark, join->ending), m->guards, result});
    m->dead = true;
}

void depart(Machine *m, Join *join, Value *result)
{
    m->departures++;
    if (join)
        join_arrive(m, join, result);
    m->dead = true;
}

void join_rewind(Machine *m, const Join *join)
{
    undo(m, join->mark);
    m->guards = join->guards;
    m->dead = m->steps > MAX_STEPS;
}

/* What holds on the arm and not at the join; NULL when nothing does. */
static Value *arm_test(Machine *m, const Join *join, const Arm *arm, GuardKind loosest)
{
    enum { MOST_GUARDS = 24 };
    Value *test = NULL;
    int taken = 0;
    for (const Guard *guard = arm->guards; guard && guard != join->guards; guard = guard->outer) {
        if (guard->kind > loosest || ++taken > MOST_GUARDS)
            continue;
        Value *one = guard->holds ? guard->test : negation(m, guard->test);
        test = test ? both(m, one, test) : one;
    }
    return test;
}

/* Arms arrive in the order of the code, so what is left over from earlier ones need not be tested again. */
static Value *choosing_test(Machine *m, const Join *join, const Arm *arm)
{
    Value *test = arm_test(m, join, arm, GUARD_BRANCH);
    if (!test)
        test = arm_test(m, join, arm, GUARD_LEFTOVER);
    return test ? test : unknown_value(m);
}

static Value *merged(Machine *m, Value *test, Value *value, Value *later)
{
    return value && later ? choice_of(m, test, value, later) : value ? value : later;
}

static Value *merge_arms(Machine *m, const Join *join)
{
    ChangeList all = {0};
    uint32_t stamp = ++m->stamp;
    for (uint32_t i = 0; i < join->arms.count; i++)
        EACH(change, join->arms.items[i].changes) {
            if (change->cell->stamp == stamp)
                continue;
            change->cell->stamp = stamp;
            change->cell->slot = all.count;
            PUSH(m->arena, all, (Change){change->cell, NULL});
        }
    Value **row = NEW_ARRAY(m->arena, Value *, all.count + 1);
    Value *result = NULL;
    for (uint32_t i = join->arms.count; i--;) {
        const Arm *arm = &join->arms.items[i];
        Value *test = i + 1 < join->arms.count ? choosing_test(m, join, arm) : NULL;
        EACH(change, all)
            row[change->cell->slot] = change->cell->value;
        EACH(change, arm->changes)
            row[change->cell->slot] = change->value;
        for (uint32_t j = 0; j < all.count; j++)
            all.items[j].value = merged(m, test, row[j], all.items[j].value);
        result = merged(m, test, arm->result, result);
        m->steps += all.count / 4;
    }
    EACH(change, all)
        cell_set(m, change->cell, change->value);
    return result;
}

static void keep_guards(Machine *m, const Join *join, const Guard *innermost)
{
    const Guard *first = NULL;
    const Guard **link = &first;
    for (const Guard *guard = innermost; guard && guard != join->guards; guard = guard->outer) {
        Guard *copy = arena_copy(m->arena, guard, sizeof *guard);
        copy->kind = MAX(guard->kind, GUARD_LEFTOVER);
        *link = copy;
        link = &copy->outer;
    }
    *link = join->guards;
    m->guards = first;
}

/* Some path has left, so being here says that one of the others was taken. */
static void assume_some_arm(Machine *m, const Join *join)
{
    Value *any = NULL;
    EACH(arm, join->arms) {
        Value *test = arm_test(m, join, arm, GUARD_LEFTOVER);
        if (!test)
            return;
        any = any ? either(m, any, test) : test;
    }
    assume(m, any, true, GUARD_LEFTOVER);
}

Value *join_close(Machine *m, Join *join)
{
    enum { MOST_ARMS_REMEMBERED = 4 };
    if (!join->arms.count) {
        m->dead = true;
        return null_value(m);
    }
    join_rewind(m, join);
    Value *result = merge_arms(m, join);
    if (join->arms.count == 1 && join->enters_branch)
        m->guards = join->arms.items[0].guards;
    else if (join->arms.count == 1)
        keep_guards(m, join, join->arms.items[0].guards);
    else if (m->departures != join->departures && !join->ending && join->arms.count <= MOST_ARMS_REMEMBERED)
        assume_some_arm(m, join);
    join->arms.count = 0;
    return result ? result : null_value(m);
}

Value *branch_on(Machine *m, Value *condition, Branch *branch, void *context)
{
    Value *test = test_of(m, condition);
    Truth truth = truth_of(m, test);
    if (truth != MAYBE)
        return branch(m, truth == YES, context);
    Join join = join_open(m);
    for (int taken = 1; taken >= 0; taken--) {
        join_rewind(m, &join);
        assume(m, test, taken, GUARD_BRANCH);
        Value *result = m->dead ? NULL : branch(m, taken, context);
        join_arrive(m, &join, result);
    }
    return join_close(m, &join);
}

typedef struct {
    Value *choice;
    Action *action;
    void *context;
} Acting;

static Value *act_on_arm(Machine *m, bool taken, void *context)
{
    Acting *acting = context;
    return each_arm(m, acting->choice->kids[taken ? 1 : 2], acting->action, acting->context);
}

Value *each_arm(Machine *m, Value *value, Action *action, void *context)
{
    value = refined(m, value);
    if (value->kind != V_CHOICE)
        return action(m, value, context);
    if (value->arms > (value->flags & HAS_OBJECT ? MAX_ARMS : MAX_ARMS / 4))
        return action(m, VALUE(m, V_OPAQUE, NULL, value), context);
    if (value->kids[1]->kind == V_NULL || value->kids[2]->kind == V_NULL)
        return each_arm(m, value->kids[value->kids[1]->kind == V_NULL ? 2 : 1], action, context);
    return branch_on(m, value->kids[0], act_on_arm, &(Acting){value, action, context});
}

/* A detour that takes more steps is given up, and what it was to work out stays unknown. */
enum { DETOUR_STEPS = 20000 };
/* So is one inside this many others, since each starts its own count of calls. */
enum { DEEPEST_DETOUR = 48 };

Detour detour_begin(Machine *m, Unit *unit)
{
    Detour detour = {m->frame,      m->scope,   m->at,    m->guards, m->trail.count,
                     m->departures, m->sources, m->steps, m->dead};
    if (!m->detours)
        m->steps = MAX(m->steps, MAX_STEPS - DETOUR_STEPS);
    m->frame = NEW(m->arena, Frame);
    *m->frame = (Frame){.function = unit->top, .unit = unit, .captured = true};
    m->frame->returns = join_open(m);
    m->scope = NULL;
    m->guards = NULL;
    m->dead = ++m->detours > DEEPEST_DETOUR;
    return detour;
}

void detour_end(Machine *m, Detour detour)
{
    m->frame = detour.frame;
    m->scope = detour.scope;
    m->at = detour.at;
    m->guards = detour.guards;
    m->trail.count = detour.mark;
    m->departures = detour.departures;
    m->sources = detour.sources;
    m->dead = detour.dead;
    if (!--m->detours && detour.steps < MAX_STEPS - DETOUR_STEPS)
        m->steps = detour.steps + (m->steps - (MAX_STEPS - DETOUR_STEPS));
}

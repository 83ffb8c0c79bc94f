/* Finds the ways in which the choices in a key can go. */
#include "trace/reading.h"

/* How many values one search for a choice looks at. */
enum { MAX_SEARCHED = 1600 };

typedef struct {
    Value *const *values;
    size_t count;
    bool merges; /* a choice between like holes is left undecided */
    uint32_t budget;
    GuardList found;
} Search;

bool is_transparent(const Value *value)
{
    return value->kind == V_TEXT || value->kind == V_ADDED || value->kind == V_SAME ||
           value->kind == V_FORMAT || value->kind == V_ENCODED || value->kind == V_DIGEST ||
           value->kind == V_SLICE || value->kind == V_ABSORBED;
}

/* As in "the stored generation, or else a new one". A field of a record that a hit went into is not that. */
static bool is_stored_choice(const Value *choice)
{
    if (!(choice->kids[0]->flags & HAS_HIT) || !((choice->kids[1]->flags ^ choice->kids[2]->flags) & HAS_HIT))
        return false;
    Value *stored = choice->kids[choice->kids[1]->flags & HAS_HIT ? 1 : 2];
    return stored->kind != V_TEXT && !(stored->kind == V_FIELD && path_root(stored)->kind == V_CALL);
}

/* The one field that every arm reads, each from another form of a record; NULL when they differ. */
static Value *common_field(Value *value)
{
    if (value->kind != V_CHOICE)
        return value->kind == V_FIELD && !(value->flags & (IS_INPUT | HAS_UNSTABLE)) ? value : NULL;
    Value *first = value->arms <= MAX_ARMS ? common_field(value->kids[1]) : NULL;
    Value *second = first ? common_field(value->kids[2]) : NULL;
    return second && first->name == second->name && first->tenant == second->tenant ? first : NULL;
}

/* As in `language or get_language()`: either way the key has one hole there, of the same standing. */
static bool is_between_like_holes(const Value *choice)
{
    enum { STANDING = IS_OUTSIDE | IS_VERSION | IS_UNORDERED | IS_UNTRACED | IS_LOST | HAS_UNSTABLE };
    const Value *a = choice->kids[1];
    const Value *b = choice->kids[2];
    bool is_fallback = choice->kids[0]->id == a->id || choice->kids[0]->id == b->id;
    return is_fallback && (a->flags & b->flags & IS_INPUT) && a->tenant == b->tenant &&
           !((a->flags ^ b->flags) & STANDING);
}

Value *as_one_hole(Machine *m, Value *choice)
{
    Value *field = common_field(choice);
    if (field)
        return field;
    if (is_between_like_holes(choice))
        return choice->kids[choice->kids[0]->id == choice->kids[1]->id ? 1 : 2];
    if (!is_stored_choice(choice) && choice->arms <= MAX_ARMS)
        return NULL;
    if (!is_stored_choice(choice) && !choice->label)
        return flagged(unknown_value(m), IS_LOST);
    Value *named = VALUE(m, V_OPAQUE, NULL, choice->kids[choice->kids[1]->flags & HAS_HIT ? 1 : 2]);
    Value *fresh = choice->kids[choice->kids[1]->flags & HAS_HIT ? 2 : 1];
    bool is_counter = !(fresh->flags & (HAS_INPUT | HAS_SOURCE));
    named->label = choice->label ? choice->label : is_counter ? SYM("generation") : value_name(fresh);
    named->flags &= ~(uint32_t)HAS_UNSTABLE;
    return named;
}

static Value *first_open_choice(Machine *m, Value *value, Search *search)
{
    if (!(value->flags & HAS_CHOICE) || !search->budget)
        return NULL;
    search->budget--;
    value = refined(m, value);
    if (value->kind == V_CHOICE)
        return is_stored_choice(value) || common_field(value) ||
                       (search->merges && is_between_like_holes(value))
                   ? NULL
                   : value;
    Value *found = NULL;
    for (uint32_t i = 0; is_transparent(value) && i < (value->kind == V_TEXT ? value->count : 1) && !found;
         i++)
        found = first_open_choice(m, value->kids[i], search);
    return found;
}

static bool add_alternatives(Machine *m, Search *search, int depth)
{
    Value *choice = NULL;
    search->budget = MAX_SEARCHED;
    for (size_t i = 0; i < search->count && !choice; i++)
        choice = search->values[i] ? first_open_choice(m, search->values[i], search) : NULL;
    if (!choice) {
        PUSH(m->arena, search->found, m->guards);
        return search->found.count <= MAX_ALTERNATIVES;
    }
    const Guard *outer = m->guards;
    for (int holds = 1; holds >= 0; holds--) {
        m->guards = outer;
        m->at = choice->kids[0]->at;
        assume(m, choice->kids[0], holds, GUARD_BRANCH);
        if (depth > MAX_ALTERNATIVES || !add_alternatives(m, search, depth + 1))
            return false;
    }
    return true;
}

GuardList alternatives_of(Machine *m, const Guard *guards, Value *const *values, size_t count)
{
    for (int merges = 0; merges <= 1; merges++) {
        Search search = {.values = values, .count = count, .merges = merges};
        m->guards = guards;
        if (add_alternatives(m, &search, 0))
            return search.found;
    }
    GuardList own = {0};
    PUSH(m->arena, own, guards);
    return own;
}

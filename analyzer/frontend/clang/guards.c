/* Without a compile database nothing says which features are on. The first parse has the macros defined that
 * turn on cache code. Arms that it still misses, and the other arms around part of a key, are routes: the
 * worker parses again with their conditions overwritten. */
#include "base/words.h"
#include "frontend/clang/plan.h"

/* Past these, an arm is looked at only if the first parse takes it. */
enum { MAX_INDIRECTION = 8, MAX_RANK = 32, MAX_FORCED_ROUTES = 256 };

typedef struct {
    Plan *plan;
    Map definitions; /* a macro's first Definition in the project */
    Map settled;     /* macros that are to stay as they are */
    Map features;    /* macros that decide whether there is a cache at all */
} Guards;

static void want_arm(Guards *guards, const Arm *arm, int depth);

/* As in `#ifndef USE_CACHE`, `#define USE_CACHE 0`, `#endif`. An include guard holds more than that. */
static bool is_default(const Definition *definition)
{
    enum { LONGEST_DEFAULT = 120 };
    const Arm *arm = definition->arm;
    return arm && arm->terms.count == 1 && arm->terms.items[0].macro == definition->name &&
           arm->body.end - arm->body.start < LONGEST_DEFAULT;
}

static void want_condition(Guards *guards, const Arm *arm, bool value, int depth)
{
    Plan *plan = guards->plan;
    EACH(term, arm->terms) {
        if (!map_add(plan->arena, &guards->settled, KEY_OF(term->macro)) || term->positive != value)
            continue;

        const Definition *definition = map_find(&guards->definitions, KEY_OF(term->macro));
        if (!definition || is_default(definition))
            PUSH(plan->arena, plan->job.arguments, sym_printf("-D%s=%ld", term->macro, term->value));
        else if (depth < MAX_INDIRECTION)
            want_arm(guards, definition->arm, depth + 1);
    }
}

static void want_arm(Guards *guards, const Arm *arm, int depth)
{
    for (; arm && arm->rank < MAX_RANK; arm = arm->parent) {
        want_condition(guards, arm, true, depth);
        for (const Arm *earlier = arm->previous; earlier; earlier = earlier->previous)
            want_condition(guards, earlier, false, depth);
    }
}

static void turn_on(Guards *guards, ArmContent content)
{
    EACH(outline, guards->plan->outlines)
        EACH(arm, (*outline)->arms)
            if ((*arm)->content == content && !(*arm)->is_dead)
                want_arm(guards, *arm, 0);
}

static void note_features(Guards *guards, const Arm *arm)
{
    const Apis *apis = program_apis(guards->plan->program);
    EACH(term, arm->terms)
        if (!name_has_word(term->macro, "key keys prefix") &&
            (arm->content == HOLDS_CLIENT_CALL ||
             apis_is_trigger(apis, LANG_C, term->macro, sym_length(term->macro))))
            map_add(guards->plan->arena, &guards->features, KEY_OF(term->macro));
}

static void settle_given_macros(Guards *guards)
{
    EACH(flag, guards->plan->given.flags)
        if (!strncmp(*flag, "-D", 2) || !strncmp(*flag, "-U", 2))
            map_add(guards->plan->arena, &guards->settled,
                    KEY_OF(sym_n(*flag + 2, strcspn(*flag + 2, "=("))));
}

static bool any_term_in(const Arm *arm, const Map *macros)
{
    for (; arm && arm->rank < MAX_RANK; arm = arm->previous)
        EACH(term, arm->terms)
            if (map_find(macros, KEY_OF(term->macro)))
                return true;
    return false;
}

/* The same condition elsewhere in the file gets the same value, since one arm declares what another uses. */
static void force(Plan *plan, Route *route, const Arm *arm, bool value)
{
    if (!arm->condition)
        return;
    EACH(other, plan->outlines.items[route->source]->arms)
        if ((*other)->condition == arm->condition)
            PUSH(plan->arena, route->forcings, (Forcing){(*other)->directive, value});
}

static void add_route(Plan *plan, uint32_t source, const Arm *arm, bool taken, bool decided)
{
    Route route = {
        .source = source, .guard = *arm->guard, .arm = arm->body, .taken = taken, .decided = decided};
    route.has_calls = source == 0 && (arm->content == HOLDS_CLIENT_CALL || decided);
    const Arm *named = arm->terms.count || !arm->previous ? arm : arm->previous;
    route.macro = named->terms.count ? named->terms.items[0].macro : SYM("platform");
    bool forced = !decided && arm->rank < MAX_RANK && plan->job.routes.count < MAX_FORCED_ROUTES;
    for (const Arm *level = forced ? arm : NULL; level; level = level->parent) {
        force(plan, &route, level, taken || level != arm);
        for (const Arm *earlier = level->previous; earlier; earlier = earlier->previous)
            force(plan, &route, earlier, false);
    }
    PUSH(plan->arena, plan->job.routes, route);
}

static bool is_decided(const Guards *guards, const Arm *arm, const Map *given)
{
    bool decided = guards->plan->given.listed;
    for (; arm && arm->rank < MAX_RANK && !decided; arm = arm->parent)
        decided = any_term_in(arm, given);
    return decided;
}

/* A guard is a choice only when nothing in sight makes it: not the project, the platform or the cache. */
static bool is_key_choice(const Guards *guards, uint32_t source, const Arm *arm)
{
    Text text = source_text(guards->plan->file);
    const Arm *named = arm->condition ? arm : arm->previous;
    bool tests_version = !named || !named->condition || strpbrk(named->condition, "<>");
    if (!arm->key_subject || tests_version || any_term_in(arm, &guards->features) ||
        any_term_in(arm, &guards->definitions))
        return false;
    return (arm->terms.count || (arm->previous && arm->previous->terms.count)) &&
           (source == 0 || memmem(text.data, text.length, arm->key_subject, sym_length(arm->key_subject)));
}

static void add_routes(Guards *guards, const Map *given)
{
    Plan *plan = guards->plan;
    for (uint32_t source = 0; source < plan->outlines.count && plan->outlines.items; source++) {
        EACH(each, plan->outlines.items[source]->arms) {
            const Arm *arm = *each;
            if (arm->is_dead)
                continue;
            if (arm->content == HOLDS_CLIENT_CALL && source == 0) {
                add_route(plan, source, arm, true, is_decided(guards, arm, given));
            } else if (is_key_choice(guards, source, arm) && !is_decided(guards, arm, given)) {
                add_route(plan, source, arm, true, false);
                if (!arm->next && arm->condition)
                    add_route(plan, source, arm, false, false);
            }
        }
    }
}

void plan_guards(Plan *plan)
{
    Guards guards = {.plan = plan};
    Guards given = {.plan = plan};
    settle_given_macros(&given);
    settle_given_macros(&guards);
    EACH(outline, plan->outlines)
        EACH(definition, (*outline)->definitions) {
            void **slot = map_slot(plan->arena, &guards.definitions, KEY_OF(definition->name));
            *slot = *slot ? *slot : definition;
        }
    EACH(outline, plan->outlines)
        EACH(arm, (*outline)->arms)
            note_features(&guards, *arm);
    for (ArmContent content = HOLDS_CLIENT_CALL; content && !plan->given.listed; content--)
        turn_on(&guards, content);
    add_routes(&guards, &given.settled);
    /* Any other call may be of a wrapper, which only the tracer knows. */
    for (uint32_t i = 0; plan->outlines.count && i < plan->outlines.items[0]->arms.count; i++) {
        const Arm *arm = plan->outlines.items[0]->arms.items[i];
        if (arm->has_calls && !arm->is_dead && arm->content != HOLDS_CLIENT_CALL)
            add_route(plan, 0, arm, true, true);
    }
}

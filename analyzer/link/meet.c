/* Compiles each template to an automaton, and searches the pairs of their states breadth first. */
#include "link/meet.h"

#include "base/map.h"
#include "link/match.h"

/* A bounded part is tried at up to this many bytes past its least width, so a witness is always valid. */
enum { MAX_SLACK = 64, MAX_LEAST_WIDTH = 1024 };

/* Every alphabet has it, so it is what two variable parts agree on. */
static const unsigned char FILLER = '1';

/* A state with a part takes one byte and goes to `next`. One without goes to `next` or `other` for free. */
typedef struct {
    const Part *part;
    unsigned char byte; /* of a literal */
    uint32_t next, other;
} State;

enum { ACCEPT = 0 };

typedef struct {
    Arena *arena;
    LIST(State) states;
} Automaton;

static uint32_t add_state(Automaton *automaton, State state)
{
    PUSH(automaton->arena, automaton->states, state);
    return automaton->states.count - 1;
}

/* Each of these builds backwards: it is given the state that follows, and gives its own first state. */
static uint32_t compile(Automaton *automaton, Template template, uint32_t next);

static uint32_t compile_literal(Automaton *automaton, const Part *part, uint32_t next)
{
    for (size_t i = part->text ? sym_length(part->text) : 0; i-- > 0;)
        next = add_state(automaton, (State){part, (unsigned char)part->text[i], next, 0});
    return next;
}

static uint32_t compile_variable(Automaton *automaton, const Part *part, uint32_t next)
{
    uint32_t least = MAX(part->min_width, 1);
    uint32_t first = next;
    if (part->max_width == 0) {
        first = add_state(automaton, (State){.next = next});
        uint32_t again = add_state(automaton, (State){.part = part, .next = first});
        automaton->states.items[first].other = again;
    }
    for (uint32_t width = least; width < MIN(part->max_width, least + MAX_SLACK); width++) {
        uint32_t more = add_state(automaton, (State){.part = part, .next = first});
        first = add_state(automaton, (State){.next = next, .other = more});
    }
    for (uint32_t i = 0; i < least; i++)
        first = add_state(automaton, (State){.part = part, .next = first});
    return first;
}

static uint32_t compile_group(Automaton *automaton, const Part *part, uint32_t next)
{
    uint32_t after = add_state(automaton, (State){.next = next, .other = next});
    uint32_t inner = compile(automaton, part->inner, after);
    if (part->kind == PART_REPEAT) {
        uint32_t again = compile_literal(automaton, part, inner);
        automaton->states.items[after].other = again;
    }
    return add_state(automaton, (State){.next = next, .other = inner});
}

static bool is_variable(const Part *part)
{
    return part->kind == PART_HOLE || part->kind == PART_DIGEST || part->kind == PART_UNKNOWN;
}

static uint32_t compile(Automaton *automaton, Template template, uint32_t next)
{
    for (uint32_t i = template.count; i-- > 0;) {
        const Part *part = &template.items[i];
        if (part->kind == PART_LITERAL)
            next = compile_literal(automaton, part, next);
        else if (is_variable(part))
            next = compile_variable(automaton, part, next);
        else
            next = compile_group(automaton, part, next);
    }
    return next;
}

/* A pair of states, and the move that first reached it. */
typedef struct {
    uint32_t states[2];
    uint32_t parent;
    const Part *parts[2]; /* that took `byte`; NULL after a free move */
    unsigned char byte;
} Visit;

typedef struct {
    Automaton automaton; /* holds both templates, which share ACCEPT */
    Plausible *plausible;
    LIST(Visit) visits;
    Map seen;
} Search;

static void visit(Search *search, Visit next)
{
    uint64_t pair = ((uint64_t)next.states[0] << 32) | next.states[1];
    if (map_add(search->automaton.arena, &search->seen, pair + 1))
        PUSH(search->automaton.arena, search->visits, next);
}

static bool takes(const Search *search, State state, State facing, unsigned char byte)
{
    if (!is_variable(state.part))
        return state.byte == byte;
    return chars_allow(state.part->chars, byte) &&
           (!search->plausible || search->plausible(state.part, facing.part, byte));
}

static void expand(Search *search, uint32_t index)
{
    uint32_t a = search->visits.items[index].states[0];
    uint32_t b = search->visits.items[index].states[1];
    State x = search->automaton.states.items[a];
    State y = search->automaton.states.items[b];
    if (a != ACCEPT && !x.part) {
        visit(search, (Visit){.states = {x.next, b}, .parent = index});
        visit(search, (Visit){.states = {x.other, b}, .parent = index});
    } else if (b != ACCEPT && !y.part) {
        visit(search, (Visit){.states = {a, y.next}, .parent = index});
        visit(search, (Visit){.states = {a, y.other}, .parent = index});
    } else if (x.part && y.part) {
        unsigned char byte = is_variable(y.part) ? FILLER : y.byte;
        byte = is_variable(x.part) ? byte : x.byte;
        if (takes(search, x, y, byte) && takes(search, y, x, byte))
            visit(search, (Visit){{x.next, y.next}, index, {x.part, y.part}, byte});
    }
}

typedef LIST(const Visit *) Path;

static const char *describe_request(Arena *arena, Path backwards, int side)
{
    Buffer text = {0};
    const Part *previous = NULL;
    for (uint32_t i = backwards.count; i-- > 0;) {
        const Part *part = backwards.items[i]->parts[side];
        if (is_variable(part) && part != previous)
            buffer_printf(&text, "%s%s=", text.length ? ", " : "", part->text);
        if (is_variable(part))
            buffer_putc(&text, (char)backwards.items[i]->byte);
        previous = part;
    }
    return text.length ? buffer_finish(&text, arena) : "any request";
}

static Witness read_witness(const Search *search, uint32_t index, Arena *arena)
{
    Path backwards = {0};
    for (; index; index = search->visits.items[index].parent)
        if (search->visits.items[index].parts[0])
            PUSH(search->automaton.arena, backwards, &search->visits.items[index]);
    char *key = arena_alloc(search->automaton.arena, backwards.count + 1);
    for (uint32_t i = 0; i < backwards.count; i++)
        key[i] = (char)backwards.items[backwards.count - 1 - i]->byte;
    return (Witness){sym_n(key, backwards.count),
                     {describe_request(arena, backwards, 0), describe_request(arena, backwards, 1)}};
}

bool template_meet(Template a, Template b, Plausible *plausible, Arena *arena, Witness *witness)
{
    if (MAX(template_width(a).least, template_width(b).least) > MAX_LEAST_WIDTH)
        return false;
    Arena scratch = {0};
    Search search = {.automaton.arena = &scratch, .plausible = plausible};
    add_state(&search.automaton, (State){0});
    uint32_t first = compile(&search.automaton, a, ACCEPT);
    visit(&search, (Visit){.states = {first, compile(&search.automaton, b, ACCEPT)}});
    bool met = false;
    for (uint32_t i = 0; i < search.visits.count && !met; i++) {
        met = search.visits.items[i].states[0] == ACCEPT && search.visits.items[i].states[1] == ACCEPT;
        if (!met)
            expand(&search, i);
        else if (witness)
            *witness = read_witness(&search, i, arena);
    }
    arena_free(&scratch);
    return met;
}

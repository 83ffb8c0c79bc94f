/* A worker's job: parse, repair and lower the file, once for each way through its guards. */
#include "frontend/clang/parse.h"
#include "frontend/clang/workers.h"
#include "ir/codec.h"

enum { MAX_ROUNDS = 8, MAX_CONFIGURATIONS = 4 };

typedef struct {
    Parse parse;
    Answer answer;
    Map listed; /* in the answer */
    bool *seen; /* for each route */
} Work;

static bool has_broken_function(const Unit *unit)
{
    EACH(function, unit->functions)
        if ((*function)->flags & FN_BROKEN)
            return true;
    return false;
}

/* NULL when libclang gives no tree. */
static Unit *lower_repaired(Parse *parse)
{
    for (int round = 1; parse_again(parse); round++) {
        Cover cover = coverage_take(parse);
        bool wants_repair = cover == COVER_LOST || (cover == COVER_DEGRADED && !parse->repairs.all.count);
        if (wants_repair && round < MAX_ROUNDS && repair_learn(parse))
            continue;
        Unit *unit = c_unit(parse);
        /* A function from a header is checked only as it is lowered. */
        if (wants_repair || round == MAX_ROUNDS || !has_broken_function(unit) || !repair_learn(parse))
            return unit;
        unit_free(unit);
    }
    return NULL;
}

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    Work *work = data;
    Sym path = cx_sym(cx.getFileName(file));
    if (depth && file != work->parse.prelude && map_add(work->parse.arena, &work->listed, KEY_OF(path)))
        PUSH(work->parse.arena, work->answer.read, path);
}

static void note_parse(Work *work)
{
    Parse *parse = &work->parse;
    cx.getInclusions(parse->tree, note_inclusion, work);
    EACH(name, parse->missing)
        if (map_add(parse->arena, &work->listed, KEY_OF(*name)))
            PUSH(parse->arena, work->answer.missing, *name);
    for (uint32_t i = 0; i < parse->job->routes.count; i++) {
        const Route *route = &parse->job->routes.items[i];
        work->seen[i] |=
            coverage_skips(parse, &parse->sources.items[route->source], route->arm) != route->taken;
    }
}

static void write_condition(Source *source, Forcing forcing)
{
    char *text = source->text + forcing.directive.start;
    size_t length = forcing.directive.end - forcing.directive.start;
    bool is_first = *token_scan(source->given->text, forcing.directive.start + 1).text == 'i';
    Sym line = sym_printf("#%s %d", is_first ? "if" : "elif", forcing.value);
    if (sym_length(line) <= length)
        memcpy(memset(text, ' ', length), line, sym_length(line));
}

static uint64_t forcing_key(const Route *route, const Forcing *forcing, bool value)
{
    return ((uint64_t)(route->source + 1) << 32 | forcing->directive.start) << 1 | value;
}

/* Takes as many unseen routes as agree with one another, and gives the first; NULL when none is left. */
static const Route *force_routes(Work *work)
{
    Parse *parse = &work->parse;
    EACH(route, parse->job->routes) {
        Source *source = &parse->sources.items[route->source];
        EACH(forcing, route->forcings)
            memcpy(source->text + forcing->directive.start,
                   source->given->text.data + forcing->directive.start,
                   forcing->directive.end - forcing->directive.start);
    }
    const Route *first = NULL;
    Map forced = {0};
    EACH(route, parse->job->routes) {
        bool agrees = !work->seen[route - parse->job->routes.items] && route->forcings.count;
        EACH(forcing, route->forcings)
            agrees &= !map_find(&forced, forcing_key(route, forcing, !forcing->value));
        if (!agrees)
            continue;
        first = first ? first : route;
        EACH(forcing, route->forcings) {
            map_add(parse->arena, &forced, forcing_key(route, forcing, forcing->value));
            write_condition(&parse->sources.items[route->source], *forcing);
        }
    }
    return first;
}

static void add_unseen_routes(const Work *work, Unit *unit)
{
    EACH(route, work->parse.job->routes) {
        if (work->seen[route - work->parse.job->routes.items] || !route->has_calls)
            continue;
        Gap gap = {route->arm, NULL, route->decided};
        gap.span.start = token_scan(work->parse.sources.items->given->text, gap.span.start).start;
        gap.reason =
            gap.turned_off
                ? sym_printf("the guard on `%s` turns it off", route->macro)
                : sym_printf("its guards need more than the limit of %d configurations; give a compile "
                             "database with -p",
                             MAX_CONFIGURATIONS);
        PUSH(&unit->arena, unit->gaps, gap);
    }
}

static void encode_file(Work *work, Buffer *out)
{
    Unit *units[MAX_CONFIGURATIONS] = {0};
    const Route *route = NULL;
    for (int i = 0; i < MAX_CONFIGURATIONS && (i == 0 || (route = force_routes(work))); i++) {
        units[i] = lower_repaired(&work->parse);
        if (!units[i])
            break;
        note_parse(work);
        if (i)
            merge_units(&work->parse, units[0], units[i], route->macro);
    }
    if (units[0]) {
        add_unseen_routes(work, units[0]);
    } else {
        units[0] = unit_new(&work->parse.sources.items->file);
        units[0]->failure = SYM("libclang does not accept its compiler flags");
    }
    codec_encode_unit(out, units[0]);
    for (int i = 0; i < MAX_CONFIGURATIONS; i++)
        unit_free(units[i]);
}

Answer work_on(Arena *arena, const Job *job)
{
    Work work = {.seen = NEW_ARRAY(arena, bool, job->routes.count + 1)};
    parse_open(&work.parse, arena, job);
    Buffer bytes = {0};
    Sym failure = cx_load(job->library);
    if (failure) {
        Unit *unit = unit_new(NULL);
        unit->failure = failure;
        codec_encode_unit(&bytes, unit);
        unit_free(unit);
    } else {
        encode_file(&work, &bytes);
        parse_close(&work.parse);
    }
    work.answer.unit.length = (uint32_t)bytes.length;
    work.answer.unit.data = buffer_finish(&bytes, arena);
    return work.answer;
}

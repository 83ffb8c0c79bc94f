/* Lowers a file, whole or as a skeleton whose bodies come later, and makes its functions and classes. */
#include <string.h>

#include "frontend/syntax/lower.h"
#include "project/program.h"

/* What lowering a body needs once its file's tree is gone. */
typedef struct {
    Function function;
    Grammar *grammar;
    const void *scope;
    unsigned depth;
} Resumable;

static Handler **build_dispatch(const Grammar *grammar)
{
    const TSLanguage *language = grammar->language();
    uint32_t count = ts_language_symbol_count(language);
    Handler **dispatch = (Handler **)xcalloc(count, sizeof *dispatch);
    for (uint32_t symbol = 0; symbol < count; symbol++)
        dispatch[symbol] = lower_opaque;
    for (const HandlerRow *row = grammar->handlers; row->type; row++)
        dispatch[ts_language_symbol_for_name(language, row->type, (uint32_t)strlen(row->type), true)] =
            row->handler;
    return dispatch;
}

static Lowerer lowerer_open(Grammar *grammar, Program *program, Unit *unit)
{
    if (!grammar->dispatch) {
        Handler **built = build_dispatch(grammar);
        Handler **none = NULL;
        if (!atomic_compare_exchange_strong(&grammar->dispatch, &none, built))
            free((void *)built);
    }
    return (Lowerer){.program = program,
                     .unit = unit,
                     .arena = &unit->arena,
                     .source = source_text(unit->file),
                     .grammar = grammar,
                     .dispatch = grammar->dispatch};
}

static Tree parse(Lowerer *l, SpliceList splices)
{
    const Grammar *grammar = l->grammar;
    Tree tree = syntax_parse(&l->scratch, grammar->language(), l->source, splices, grammar->simplify);
    if (!tree.problems.count || tree.timed_out || !grammar->mend)
        return tree;
    Tree mended = syntax_parse(&l->scratch, grammar->language(), l->source, splices, grammar->mend);
    return mended.root && mended.problems.count < tree.problems.count ? mended : tree;
}

static void break_function(Function *function, Problem problem)
{
    if (function->flags & FN_BROKEN)
        return;
    function->flags |= FN_BROKEN;
    function->problem = problem.reason;
    function->problem_span = problem.span;
}

static int compare_functions(const void *a, const void *b)
{
    uint32_t left = (*(Function *const *)a)->span.start;
    uint32_t right = (*(Function *const *)b)->span.start;
    return (left > right) - (left < right);
}

/* For bsearch(): where a span lies from another, with 0 for inside it. */
static int locate(Span inner, Span outer)
{
    return inner.start < outer.start ? -1 : inner.end > outer.end;
}

static int locate_in_function(const void *span, const void *function)
{
    return locate(*(const Span *)span, (*(Function *const *)function)->span);
}

static int locate_in_span(const void *inner, const void *outer)
{
    return locate(*(const Span *)inner, *(const Span *)outer);
}

static void place_problem(Unit *unit, Problem problem)
{
    Function **around = NULL;
    if (unit->functions.count)
        around = (Function **)bsearch(&problem.span, (const void *)unit->functions.items,
                                      unit->functions.count, sizeof(Function *), locate_in_function);
    if (around)
        break_function(*around, problem);
    else
        PUSH(&unit->arena, unit->gaps, (Gap){.span = problem.span, .reason = problem.reason});
}

static void lower_top(Lowerer *l, Tree tree)
{
    Unit *unit = l->unit;
    l->problems = tree.problems;
    unit->top->span = unit->top->body_span = (Span){0, l->source.length};
    if (!tree.root) {
        unit->failure = tree.problems.items[0].reason;
        unit->fails_always = !tree.timed_out;
        return;
    }
    Node *top = l->grammar->top(l, tree.root);
    top->span = unit->top->span;
    unit->top->body = top;
    SORT(unit->functions, compare_functions);
    EACH(problem, l->problems)
        place_problem(unit, *problem);
}

/* NULL when no body can be put off. */
static Unit *lower_skeleton(Grammar *grammar, Program *program, SourceFile *file)
{
    if (!grammar->outline)
        return NULL;
    Lowerer l = lowerer_open(grammar, program, unit_new(file));
    l.put_off = grammar->outline(&l.scratch, l.source);
    SpliceList splices = {0};
    EACH(body, l.put_off)
        PUSH(&l.scratch, splices, (Splice){*body, grammar->stand_in});
    Tree tree = splices.count ? parse(&l, splices) : (Tree){0};
    if (tree.timed_out || (tree.root && !tree.problems.count))
        lower_top(&l, tree);
    arena_free(&l.scratch);
    if (tree.timed_out || (splices.count && l.put_off_count == splices.count))
        return l.unit;
    unit_free(l.unit);
    return NULL;
}

static Unit *lower_whole(Grammar *grammar, Program *program, SourceFile *file, bool *has_problems)
{
    Lowerer l = lowerer_open(grammar, program, unit_new(file));
    lower_top(&l, parse(&l, (SpliceList){0}));
    *has_problems = l.problems.count > 0;
    arena_free(&l.scratch);
    return l.unit;
}

Unit *syntax_lower(Grammar *grammar, Program *program, SourceFile *file)
{
    bool has_problems = false;
    if (!program_exhaustive(program)) {
        Unit *skeleton = lower_skeleton(grammar, program, file);
        return skeleton ? skeleton : lower_whole(grammar, program, file, &has_problems);
    }
    /* The parser's recovery from an error can run past the function. A skeleton keeps it inside. */
    Unit *whole = lower_whole(grammar, program, file, &has_problems);
    Unit *skeleton = has_problems ? lower_skeleton(grammar, program, file) : NULL;
    if (!skeleton)
        return whole;
    unit_free(whole);
    return skeleton;
}

static Node *lower_body(Lowerer *l, Function *function, const Syntax *body)
{
    Function *outer = l->function;
    Class *owner = l->owner;
    const void *scope = l->scope;
    l->function = function;
    l->owner = NULL;
    Node *lowered = l->grammar->body ? l->grammar->body(l, body) : lower(l, body);
    l->function = outer;
    l->owner = owner;
    l->scope = scope;
    return lowered;
}

/* The body that starts at `start`, in the one function of a tree. */
static const Syntax *find_body(const Syntax *node, uint32_t start)
{
    while (node && !(node->span.start == start && syntax_in_field(node, "body"))) {
        node = syntax_first(node);
        while (node && node->span.end <= start)
            node = syntax_next(node);
    }
    return node;
}

/* Indentation stays with the body, since it can be syntax. */
static Tree parse_body(Lowerer *l, Span body)
{
    uint32_t start = body.start;
    while (start && (l->source.data[start - 1] == ' ' || l->source.data[start - 1] == '\t'))
        start--;
    Splice splices[] = {{{0, start}, l->grammar->body_prefix}, {{body.end, l->source.length}, "\n"}};
    return parse(l, (SpliceList){.items = splices, .count = COUNT_OF(splices)});
}

const Node *syntax_lower_body(Program *program, Function *function)
{
    const Resumable *resumable = (const Resumable *)function;
    Lowerer l = lowerer_open(resumable->grammar, program, function->unit);
    l.scope = resumable->scope;
    l.depth = resumable->depth;
    Span span = function->body_span;
    Tree tree = parse_body(&l, span);
    l.problems = tree.problems;
    const Syntax *syntax = find_body(tree.root, span.start);
    if (!syntax || syntax->span.end < span.end)
        PUSH(&l.scratch, l.problems, problem_unparsed(span));
    Node *body = syntax ? lower_body(&l, function, syntax) : node_new(l.arena, N_BLOCK, span, 0, NULL);
    if (l.problems.count) {
        Problem first = l.problems.items[0];
        break_function(function, locate(first.span, span) ? (Problem){span, first.reason} : first);
    }
    arena_free(&l.scratch);
    return body;
}

Function *function_new(Lowerer *l, const Syntax *node, const Syntax *name, bool is_method)
{
    Function *function = &NEW(l->arena, Resumable)->function;
    function->name = function->qualified = syntax_text(l, name);
    function->unit = l->unit;
    function->file = l->unit->file;
    function->parent = l->function;
    function->span = node->span;
    function->name_span = name ? name->span : (Span){node->span.start, node->span.start};
    if (is_method && l->owner) {
        function->owner = l->owner;
        function->owner_name = l->owner->name;
        PUSH(l->arena, l->owner->methods, function);
    }
    if (!l->function)
        PUSH(l->arena, l->unit->functions, function);
    return function;
}

Parameter *function_add_parameter(Lowerer *l, Function *function, Sym name, Span span)
{
    PUSH(l->arena, function->parameters, (Parameter){.name = name, .span = span});
    return &function->parameters.items[function->parameters.count - 1];
}

static bool is_stand_in(const Lowerer *l, Span span)
{
    if (l->function || !l->put_off.count)
        return false;
    const Span *found = bsearch(&span, l->put_off.items, l->put_off.count, sizeof(Span), locate_in_span);
    return found && found->start == span.start && found->end == span.end;
}

void function_set_body(Lowerer *l, Function *function, const Syntax *body)
{
    if (!body) {
        function->flags |= FN_ABSTRACT;
        return;
    }
    function->body_span = body->span;
    if (!is_stand_in(l, body->span)) {
        function->body = lower_body(l, function, body);
        return;
    }
    Resumable *resumable = (Resumable *)function;
    resumable->grammar = l->grammar;
    resumable->scope = l->scope;
    resumable->depth = l->depth;
    l->put_off_count++;
}

void name_definition(Node *value, Sym name, Span name_span)
{
    if (value && value->kind == N_FUNCTION && !value->function->name) {
        value->function->name = value->function->qualified = name;
        value->function->name_span = name_span;
    } else if (value && value->kind == N_CLASS && !value->class_->name) {
        value->class_->name = value->class_->qualified = name;
        EACH(method, value->class_->methods)
            (*method)->owner_name = name;
    }
}

Node *node_function(Lowerer *l, Function *function)
{
    Node *node = node_new(l->arena, N_FUNCTION, function->span, 0, NULL);
    node->function = function;
    return node;
}

Class *class_new(Lowerer *l, const Syntax *node, Sym name)
{
    Class *class_ = NEW(l->arena, Class);
    class_->name = class_->qualified = name;
    class_->unit = l->unit;
    class_->file = l->unit->file;
    class_->span = node->span;
    if (!l->function)
        PUSH(l->arena, l->unit->classes, class_);
    return class_;
}

Node *node_class(Lowerer *l, Class *class_)
{
    Node *node = node_new(l->arena, N_CLASS, class_->span, 0, NULL);
    node->class_ = class_;
    return node;
}

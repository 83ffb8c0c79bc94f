/* Checks that each name and kind in a row's `does` stands for something. */
#include <string.h>

#include "apis/primitives.h"
#include "apis/tables.h"

typedef struct {
    Tables *tables;
    Arena scratch;
    Map variables; /* of the row and of all its closures */
    Error *error;
} Checker;

typedef bool Visit(Checker *checker, const Node *node);

bool fail_in_row(const RowSource *source, Error *error)
{
    Error cause = *error;
    Sym list = source->file ? sym_printf("%s: rows", source->file) : "apis";
    if (source->name)
        return fail(error, "%s[%d] (%s): %s", list, source->position, source->name, cause.message);
    return fail(error, "%s[%d]: %s", list, source->position, cause.message);
}

static bool is_primitive(Sym name)
{
#define PRIMITIVE_NAME(name) #name,
    static const char *const names[] = {PRIMITIVES(PRIMITIVE_NAME)};
#undef PRIMITIVE_NAME
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

static bool visit_function(Checker *checker, const Function *function, Visit *visit)
{
    EACH(parameter, function->parameters) {
        map_add(&checker->scratch, &checker->variables, KEY_OF(parameter->name));
        if (parameter->initial && !visit(checker, parameter->initial))
            return false;
    }
    return visit(checker, function->body);
}

static bool visit_kids(Checker *checker, const Node *node, Visit *visit)
{
    if (node->kind == N_FUNCTION)
        return visit_function(checker, node->function, visit);
    for (uint32_t i = 0; i < node->count; i++)
        if (node->kids[i] && !visit(checker, node->kids[i]))
            return false;
    return true;
}

static bool declare_targets(Checker *checker, const Node *target)
{
    if (target->kind == N_NAME)
        map_add(&checker->scratch, &checker->variables, KEY_OF(target->name));
    return (target->kind != N_LIST && target->kind != N_SPREAD) ||
           visit_kids(checker, target, declare_targets);
}

static bool declare_variables(Checker *checker, const Node *node)
{
    if (node->kind == N_ASSIGN)
        declare_targets(checker, node->kids[0]);
    return visit_kids(checker, node, declare_variables);
}

/* The dotted path that the node spells; NULL when it is something else, or starts at a variable. */
static Sym path_of(const Checker *checker, const Node *node)
{
    if (node->kind == N_NAME)
        return map_find(&checker->variables, KEY_OF(node->name)) ? NULL : node->name;
    Sym base = node->kind == N_FIELD ? path_of(checker, node->kids[0]) : NULL;
    return base ? sym_printf("%s.%s", base, node->name) : NULL;
}

static bool has_row(const Checker *checker, const Node *node)
{
    const Tables *tables = checker->tables;
    for (RowForm form = ROW_CALL; form <= ROW_TYPE; form++)
        if (apis_global(tables->apis, tables->language, form, path_of(checker, node)))
            return true;
    return node->kind == N_FIELD && has_row(checker, node->kids[0]);
}

static bool check_made_kind(Checker *checker, const Node *call)
{
    if (call->count < 2 || call->kids[1]->kind != N_STRING)
        return true;
    const Node *name = call->kids[1];
    KindTables *kind = map_find(&checker->tables->kinds_by_name, KEY_OF(name->name));
    if (!kind)
        return fail(checker->error, "`does`, column %u: there is no kind `%s`; a row must be `on` it",
                    name->span.start + 1, name->name);
    kind->declared = true;
    return true;
}

static bool check_names(Checker *checker, const Node *node)
{
    Sym path = path_of(checker, node);
    if (path)
        return is_primitive(path) || has_row(checker, node) ||
               fail(checker->error,
                    "`does`, column %u: `%s` is not a parameter, a variable, a primitive or a row",
                    node->span.start + 1, path);
    if (node->kind == N_CALL && path_of(checker, node->kids[0]) == SYM("make") &&
        !check_made_kind(checker, node))
        return false;
    return visit_kids(checker, node, check_names);
}

bool row_check(Tables *tables, const RowSource *source, Error *error)
{
    Checker checker = {.tables = tables, .error = error};
    map_add(&checker.scratch, &checker.variables, KEY_OF(SYM("self")));
    map_add(&checker.scratch, &checker.variables, KEY_OF(SYM("method")));
    const Function *function = does_parse(&checker.scratch, source, error);
    bool sound = function && visit_function(&checker, function, declare_variables) &&
                 visit_function(&checker, function, check_names);
    arena_free(&checker.scratch);
    return sound || fail_in_row(source, error);
}

SymList apis_problems(Apis *apis, Language language)
{
    SymList problems = {0};
    EACH(problem, tables_of(apis, language)->problems)
        PUSH(&apis->arena, problems, *problem);
    Tables *tables = &apis->languages[language];
    EACH(kind, tables->kinds)
        if (!(*kind)->declared)
            PUSH(&apis->arena, problems, sym_printf("no file declares the kind `%s`", (*kind)->kind.name));
    Error error;
    EACH(source, tables->sources)
        if (!row_check(tables, *source, &error))
            PUSH(&apis->arena, problems, sym(error.message));
    return problems;
}

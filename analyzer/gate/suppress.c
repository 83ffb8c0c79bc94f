#include "gate/suppress.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/suggest.h"
#include "gate/directive.h"
#include "gate/gate.h"
#include "project/program.h"
#include "rules/rules.h"

/* One rule of one comment. */
typedef struct {
    Location at;
    const Rule *rule;
    bool used;
} Suppression;

typedef struct {
    Arena *arena;
    const Config *config;
    LIST(Suppression *) all;
    Map by_line; /* line_key() to the first Suppression there */
    Map commented_files;
    Map same_key; /* Operation.key_identity to an OperationList */
    FindingList problems;
} Suppressor;

static uint64_t line_key(const SourceFile *file, uint32_t line, const char *rule)
{
    return hash_mix(hash_mix(sym_hash(file->path), line), sym_hash(sym(rule)));
}

static Level level_at(const Suppressor *suppressor, const Rule *rule, Location at)
{
    return rule_setting(config_settings(suppressor->config, at.file->path), rule->name);
}

static void report(Suppressor *suppressor, const char *name, Location at, const char *message,
                   const char *help)
{
    const Rule *rule = rule_find(name);
    Level level = level_at(suppressor, rule, at);
    if (level == LEVEL_OFF)
        return;
    Finding *finding = NEW(suppressor->arena, Finding);
    *finding = (Finding){.rule = sym(name),
                         .level = level == LEVEL_DEFAULT ? rule->level : level,
                         .message = message,
                         .site = {at, SYM("")},
                         .key = "",
                         .help = help};
    PUSH(suppressor->arena, finding->trace, (Step){at, "this comment"});
    PUSH(suppressor->arena, suppressor->problems, finding);
}

static void report_invalid(Suppressor *suppressor, Location at, const char *problem, const char *help)
{
    report(suppressor, "invalid-suppression", at,
           arena_printf(suppressor->arena, "this suppression has no effect: %s", problem), help);
}

static void add_directive(Suppressor *suppressor, const Directive *directive)
{
    Arena *arena = suppressor->arena;
    if (directive->problem) {
        report_invalid(suppressor, directive->at, directive->problem,
                       "write `keylint: ignore[RULE] why this is safe`");
        return;
    }
    if (directive->unexplained)
        report(suppressor, "invalid-suppression", directive->at,
               "this suppression's reason is still to be written",
               "replace `" UNWRITTEN_REASON "` with the reason");
    EACH(name, directive->rules) {
        const Rule *rule = rule_find(*name);
        if (!rule) {
            report_invalid(suppressor, directive->at, arena_printf(arena, "there is no rule `%s`", *name),
                           arena_printf(arena, "did you mean `%s`?", nearest_name(*name, rule_names(arena))));
            continue;
        }
        Suppression *suppression = NEW(arena, Suppression);
        *suppression = (Suppression){.at = directive->at, .rule = rule};
        PUSH(arena, suppressor->all, suppression);
        map_add(arena, &suppressor->commented_files, KEY_OF(directive->at.file));
        void **slot =
            map_slot(arena, &suppressor->by_line, line_key(directive->at.file, directive->line, *name));
        if (!*slot)
            *slot = suppression;
    }
}

static void read_comments(Suppressor *suppressor, Program *program)
{
    for (Language language = 0; language < LANG_COUNT; language++) {
        FileList files = program_mentioning(program, language, SYM("keylint"));
        EACH(file, files) {
            DirectiveList directives = directives_in(suppressor->arena, *file);
            EACH(directive, directives)
                add_directive(suppressor, directive);
        }
    }
}

static void index_operations(Suppressor *suppressor, OperationList operations)
{
    EACH(operation, operations) {
        if (!(*operation)->key_identity)
            continue;
        void **slot = map_slot(suppressor->arena, &suppressor->same_key, (*operation)->key_identity);
        OperationList *list = *slot ? *slot : NEW(suppressor->arena, OperationList);
        PUSH(suppressor->arena, *list, *operation);
        *slot = list;
    }
}

/* A comment counts on the first or the last line of a place. */
static bool use_comment_at(Suppressor *suppressor, Location at, Sym rule)
{
    if (!at.file || !map_find(&suppressor->commented_files, KEY_OF(at.file)))
        return false;
    bool found = false;
    const uint32_t offsets[] = {at.span.start, at.span.end};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        uint32_t line = source_position(at.file, offsets[i]).line;
        Suppression *suppression = map_find(&suppressor->by_line, line_key(at.file, line, rule));
        if (suppression)
            found = suppression->used = true;
    }
    return found;
}

/* Every place is tried, so that each comment that applies counts as used. */
static bool is_suppressed(Suppressor *suppressor, const Finding *finding)
{
    bool found = use_comment_at(suppressor, finding->site.at, finding->rule);
    EACH(step, finding->trace)
        found |= use_comment_at(suppressor, step->at, finding->rule);
    const Operation *operation = finding->operation;
    if (!operation)
        return found;
    found |= use_comment_at(suppressor, operation->built, finding->rule);
    /* One finding stands for every call that uses its key. */
    const OperationList *calls =
        operation->key_identity ? map_find(&suppressor->same_key, operation->key_identity) : NULL;
    for (uint32_t i = 0; calls && i < calls->count; i++)
        found |= use_comment_at(suppressor, calls->items[i]->site.at, finding->rule);
    return found;
}

/* Of a rule that did not run, nobody knows whether its comment is needed. */
static bool rule_ran(const Suppressor *suppressor, const Suppression *suppression, SymList selected)
{
    if (suppression->rule->live)
        return false;
    Level level = level_at(suppressor, suppression->rule, suppression->at);
    if (level != LEVEL_DEFAULT)
        return level != LEVEL_OFF;
    return !suppression->rule->opt_in || names_have(selected, suppression->rule->name);
}

uint32_t suppress_findings(Arena *arena, Program *program, const Trace *trace, SymList selected,
                           FindingList *findings)
{
    Suppressor suppressor = {.arena = arena, .config = program_config(program)};
    read_comments(&suppressor, program);
    if (suppressor.all.count)
        index_operations(&suppressor, trace->operations);

    FindingList kept = {0};
    EACH(finding, *findings)
        if (!is_suppressed(&suppressor, *finding))
            PUSH(arena, kept, *finding);
    uint32_t suppressed = findings->count - kept.count;

    EACH(each, suppressor.all)
        if (!(*each)->used && rule_ran(&suppressor, *each, selected))
            report(&suppressor, "unused-suppression", (*each)->at,
                   arena_printf(arena, "there is no `%s` finding here to suppress", (*each)->rule->name),
                   "remove it, or move it to the cache call or to where the key is built");
    EACH(problem, suppressor.problems)
        PUSH(arena, kept, *problem);
    *findings = kept;
    return suppressed;
}

/* Runs every rule, applies the configured levels, and keeps one finding for each fault. */
#include <string.h>

#include "base/hash.h"
#include "link/order.h"
#include "rules/check.h"

static void file_under(Arena *arena, Map *map, uint64_t identity, Operation *operation)
{
    void **slot = map_slot(arena, map, identity + 1);
    OperationList *list = *slot ? *slot : (*slot = NEW(arena, OperationList));
    PUSH(arena, *list, operation);
}

static bool is_on(Check *check, Location at)
{
    Level level = rule_setting(settings_at(check, at), check->rule->name);
    EACH(name, check->options->selected)
        if (check->rule->opt_in && strcmp(*name, check->rule->name) == 0)
            return true;
    return level == LEVEL_DEFAULT ? !check->rule->opt_in : level != LEVEL_OFF;
}

static bool is_at(Location a, Location b)
{
    return a.file == b.file && a.span.start == b.span.start && a.span.end == b.span.end;
}

static void add_new_step(Check *check, Finding *finding, Location at, const char *label)
{
    EACH(step, finding->trace)
        if (is_at(step->at, at))
            return;
    add_step(check, finding, at, label);
}

static void complete_trace(Check *check, Finding *finding)
{
    const Operation *operation = finding->operation;
    bool on_key = operation && is_at(operation->site.at, finding->site.at);
    if (on_key && !is_at(operation->built, finding->site.at))
        add_new_step(check, finding, operation->built, "the key is built here");
    add_new_step(check, finding, finding->site.at,
                 *finding->key ? TEXT(check, "key is %s", finding->key) : "here");
    if (!on_key)
        return;
    EACH(frame, operation->via)
        add_new_step(check, finding, frame->at,
                     frame + 1 == frame_end ? "reaches the cache here" : "the key is passed on");
}

/* Operations of one call can print the same key and still differ in identity, as a SCAN and its DEL do. */
static uint64_t wording_identity(const Finding *finding)
{
    uint64_t place = finding->operation ? finding->operation->trace_identity : KEY_OF(finding);
    return hash_mix(hash_mix(place, hash_bytes(finding->key, strlen(finding->key))),
                    hash_bytes(finding->message, strlen(finding->message)));
}

/* One line of a base class has a key for each subclass, and one repair for all. */
static uint64_t repair_identity(const Finding *finding)
{
    const Operation *operation = finding->operation;
    if (!operation || !operation->built.file || finding->level < LEVEL_ERROR)
        return KEY_OF(finding);
    return hash_mix(hash_mix(location_identity(finding->site.at), location_identity(operation->built)),
                    hash_bytes(finding->message, strlen(finding->message)));
}

static bool is_news(Check *check, Map *said, const Finding *finding)
{
    return check->rule->judges_call || (map_add(check->arena, said, wording_identity(finding) | 1) &&
                                        map_add(check->arena, said, repair_identity(finding) | 1));
}

static void keep_strongest(Check *check, FindingList *findings)
{
    Map strongest = {0};
    Map said = {0};
    EACH(draft, check->drafts) {
        Location at = draft->finding->site.at;
        Finding **kept = (Finding **)map_slot(check->arena, &strongest, draft->identity + 1);
        if (at.file->skip == SKIP_NONE && is_on(check, at) &&
            (!*kept || (*kept)->level < draft->finding->level))
            *kept = draft->finding;
    }
    EACH(draft, check->drafts) {
        Finding *finding = map_find(&strongest, draft->identity + 1);
        if (!finding || finding != draft->finding || !is_news(check, &said, finding))
            continue;
        Level level = rule_setting(settings_at(check, finding->site.at), check->rule->name);
        if (level > LEVEL_OFF)
            finding->level = level;
        complete_trace(check, finding);
        PUSH(check->arena, *findings, finding);
    }
}

static void run_rule(Check *check, const Rule *rule, FindingList *findings)
{
    check->rule = rule;
    check->drafts.count = 0;
    if (rule->run)
        rule->run(check);
    EACH(item, check->trace->operations) {
        const Operation *operation = *item;
        bool has_key = !operation->listed_only && operation->key.count;
        if (rule->judge && (has_key || rule->judges_call) && is_on(check, operation->site.at)) {
            check->settings = settings_at(check, operation->site.at);
            rule->judge(check, operation);
        }
    }
    keep_strongest(check, findings);
}

FindingList rules_run(Arena *arena, const Trace *trace, const RuleOptions *options)
{
    Check check = {.arena = arena, .trace = trace, .options = options};
    check.links = link_operations(arena, trace->operations, options->config);
    EACH(operation, trace->operations) {
        file_under(arena, &check.by_key, (*operation)->key_identity, *operation);
        file_under(arena, &check.by_trace, (*operation)->trace_identity, *operation);
    }
    FindingList findings = {0};
    for (size_t i = 0; i < RULE_COUNT; i++)
        run_rule(&check, &RULES[i], &findings);
    findings_sort(&findings);
    return findings;
}

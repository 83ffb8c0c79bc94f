#include "gate/loosening.h"

#include <string.h>

#include "base/json_write.h"
#include "gate/baseline.h"
#include "project/config_shape.h"
#include "report/report.h"
#include "rules/rules.h"

typedef struct {
    Arena *arena;
    SymList found;
    const char *config; /* its path */
    const char *place;  /* the file, and the override in it, that is being compared */
} Comparison;

__attribute__((format(printf, 2, 3))) static void loosened(Comparison *comparison, const char *format, ...)
{
    Buffer text = {0};
    buffer_printf(&text, "%s: ", comparison->place);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    PUSH(comparison->arena, comparison->found, buffer_finish(&text, comparison->arena));
}

static const char *printed(Arena *arena, const cJSON *item)
{
    Buffer text = {0};
    json_finish(&text, item ? cJSON_Duplicate(item, true) : cJSON_CreateNull(), false);
    return buffer_finish(&text, arena);
}

/* `name` may be `tenant.NAME`. */
static const cJSON *setting(const cJSON *settings, const char *name)
{
    const char *dot = strchr(name, '.');
    if (dot)
        settings = cJSON_GetObjectItemCaseSensitive(settings, sym_n(name, (size_t)(dot - name)));
    return cJSON_GetObjectItemCaseSensitive(settings, dot ? dot + 1 : name);
}

static const cJSON *first_item(const cJSON *list)
{
    return list ? list->child : NULL;
}

static void report_extra(Comparison *comparison, const char *name, const char *verb, const cJSON *list,
                         const cJSON *other)
{
    for (const cJSON *item = first_item(list); item; item = item->next) {
        const cJSON *match = first_item(other);
        while (match && !cJSON_Compare(item, match, true))
            match = match->next;
        if (!match)
            loosened(comparison, "`%s` %s %s", name, verb, printed(comparison->arena, item));
    }
}

static void compare_lists(Comparison *comparison, const cJSON *before, const cJSON *now)
{
    /* A new tenant name lets more keys pass, and a new row can hide or redefine a call. */
    static const struct {
        const char *name;
        bool gain_loosens, loss_loosens;
        bool first_tightens; /* the list turns a check on */
    } LISTS[] = {
        {"exclude", true, false, false},       {"not_inputs", true, false, false},
        {"tenant.global", true, false, false}, {"tenant.unique", true, false, false},
        {"tenant.names", true, true, false},   {"tenant.levels", true, true, false},
        {"apis", true, true, false},           {"wrappers", true, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const char *name = LISTS[i].name;
        const cJSON *old_list = setting(before, name);
        const cJSON *new_list = setting(now, name);
        if (LISTS[i].gain_loosens && (first_item(old_list) || !LISTS[i].first_tightens))
            report_extra(comparison, name, "gains", new_list, old_list);
        if (LISTS[i].loss_loosens)
            report_extra(comparison, name, "loses", old_list, new_list);
    }
}

static void compare_rules(Comparison *comparison, const cJSON *before, const cJSON *now)
{
    for (const Rule *rule = RULES; rule < RULES + RULE_COUNT; rule++) {
        const char *name = arena_printf(comparison->arena, "rules.%s", rule->name);
        const char *fallback = rule->opt_in ? "off" : level_name(rule->level);
        const char *old_level = cJSON_GetStringValue(setting(before, name));
        const char *new_level = cJSON_GetStringValue(setting(now, name));
        old_level = old_level ? old_level : fallback;
        new_level = new_level ? new_level : fallback;
        if (level_named(new_level) < level_named(old_level))
            loosened(comparison, "`%s` goes from %s to %s", rule->name, old_level, new_level);
    }
}

static void compare_settings(Comparison *comparison, const cJSON *before, const cJSON *now)
{
    Arena *arena = comparison->arena;
    if (cJSON_IsFalse(setting(now, "tenant")) && !cJSON_IsFalse(setting(before, "tenant")))
        loosened(comparison, "`tenant` is now false, which turns `missing-tenant` off");
    const cJSON *prefix = setting(before, "tenant.prefix");
    if (prefix && !cJSON_Compare(prefix, setting(now, "tenant.prefix"), true))
        loosened(comparison, "`tenant.prefix` is no longer %s", printed(arena, prefix));
    const cJSON *store = setting(now, "store");
    if (store && !cJSON_Compare(store, setting(before, "store"), true))
        loosened(comparison, "`store` is now %s, so these keys cannot meet others", printed(arena, store));
    compare_lists(comparison, before, now);
    compare_rules(comparison, before, now);
}

static const cJSON *override_like(const cJSON *config, const cJSON *override)
{
    const cJSON *match = first_item(setting(config, "overrides"));
    while (match && !cJSON_Compare(setting(match, "paths"), setting(override, "paths"), true))
        match = match->next;
    return match;
}

/* What an override does not set comes from the top level, so that is what it is compared with. */
static void compare_override(Comparison *comparison, const cJSON *top, const cJSON *before, const cJSON *now)
{
    comparison->place = arena_printf(comparison->arena, "%s, for %s", comparison->config,
                                     printed(comparison->arena, setting(now ? now : before, "paths")));
    cJSON *sides[2];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const cJSON *side = i ? now : before;
        sides[i] = side ? cJSON_Duplicate(side, true) : cJSON_CreateObject();
        cJSON *rules = cJSON_GetObjectItemCaseSensitive(sides[i], "rules");
        rules = rules ? rules : cJSON_AddObjectToObject(sides[i], "rules");
        for (const cJSON *rule = first_item(setting(top, "rules")); rule; rule = rule->next)
            if (!cJSON_HasObjectItem(rules, rule->string))
                json_add_text(rules, rule->string, cJSON_GetStringValue(rule));
    }
    compare_settings(comparison, sides[0], sides[1]);
    cJSON_Delete(sides[0]);
    cJSON_Delete(sides[1]);
}

static void compare_config(Comparison *comparison, const Overlay *old, const cJSON *now)
{
    Error ignored; /* a file that could not be read set nothing */
    cJSON *before = old->data ? json_parse((JsonSource){old->path, old->data, old->length}, &ignored) : NULL;
    comparison->place = comparison->config = old->path;
    compare_settings(comparison, before, now);
    for (const cJSON *override = first_item(setting(now, "overrides")); override; override = override->next)
        compare_override(comparison, now, override_like(before, override), override);
    for (const cJSON *override = first_item(setting(before, "overrides")); override;
         override = override->next)
        if (!override_like(now, override))
            compare_override(comparison, now, override, NULL);
    cJSON_Delete(before);
}

static void compare_baseline(Comparison *comparison, const Overlay *old, AcceptanceList now)
{
    Error ignored;
    AcceptanceList before = {0};
    if (old->data && !baseline_parse(comparison->arena, (JsonSource){old->path, old->data, old->length},
                                     &before, &ignored))
        before = (AcceptanceList){0};
    comparison->place = BASELINE_FILE;
    AcceptanceList added = acceptances_beyond(comparison->arena, now, before);
    EACH(entry, added)
        loosened(comparison, "now accepts %s", acceptance_text(comparison->arena, entry));
}

static void compare_lock(Comparison *comparison, const Lock *before, const Lock *now)
{
    comparison->place = LOCK_FILE;
    if (!now) {
        loosened(comparison, "it is removed, which turns `stale-version` off");
        return;
    }
    SymList lines = lock_loosenings(comparison->arena, before, now);
    EACH(line, lines)
        loosened(comparison, "%s", *line);
}

SymList loosenings(Arena *arena, const Change *change, const Config *config, AcceptanceList baseline,
                   const Lock *lock, const Lock *lock_before)
{
    Comparison comparison = {.arena = arena};
    const Overlay *old = change_config_before(change);
    if (old)
        compare_config(&comparison, old, config_json(config));
    old = change_before(change, BASELINE_FILE);
    if (old)
        compare_baseline(&comparison, old, baseline);
    if (lock_before && lock_before != lock)
        compare_lock(&comparison, lock_before, lock);
    return comparison.found;
}

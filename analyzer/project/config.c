/* Turns a checked document into settings, and finds those of a path. */
#include "project/config.h"

#include <pthread.h>
#include <string.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "project/config_shape.h"

static const AuditSettings default_audit = {
    .tenant_share = 20, .min_tenants = 10, .verify_keys = 100, .verify_tolerance = 0.5};

typedef struct {
    const cJSON *json;
    SymList paths;
} Override;

/* Sections made by applying an override to another section. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    Map by_origin;
} Derived;

struct Config {
    Arena arena;
    cJSON *json;
    Section top;
    LIST(Override) overrides;
    Derived *derived;
};

/* As in .gitignore: a pattern with no slash before its end matches at any depth, and a folder's pattern
 * matches all that is in it. */
static Sym path_pattern(Arena *arena, const char *written)
{
    const char *slash = strchr(written, '/');
    const char *pattern = path_join(arena, "", written + strspn(written, "/"));
    return sym(path_join(arena, path_join(arena, slash && slash[1] ? "" : "**", pattern), "**"));
}

static SymList read_list(Arena *arena, const cJSON *list, bool paths)
{
    SymList texts = {0};
    for (const cJSON *item = list->child; item; item = item->next)
        PUSH(arena, texts, paths ? path_pattern(arena, item->valuestring) : sym(item->valuestring));
    return texts;
}

static void read_rules(Arena *arena, const cJSON *rules, Settings *settings)
{
    Settings wider = *settings;
    memset(&settings->rules, 0, sizeof settings->rules);
    EACH(setting, wider.rules)
        if (!cJSON_HasObjectItem(rules, setting->rule))
            PUSH(arena, settings->rules, *setting);
    for (const cJSON *rule = rules->child; rule; rule = rule->next)
        PUSH(arena, settings->rules, (RuleSetting){sym(rule->string), level_named(rule->valuestring)});
}

static void read_object(Arena *arena, const cJSON *object, const Field *fields, Section *section)
{
    for (const cJSON *item = object->child; item; item = item->next) {
        const Field *field = field_find(fields, item->string);
        void *value = (char *)section + field->offset;
        TenantSettings *tenant = &section->settings.tenant;
        switch (field->kind) {
        case FIELD_TEXT:
        case FIELD_TEMPLATE:
            *(Sym *)value = sym(item->valuestring);
            break;
        case FIELD_TEXTS:
        case FIELD_PATHS:
            *(SymList *)value = read_list(arena, item, field->kind == FIELD_PATHS);
            break;
        case FIELD_COUNT:
        case FIELD_PERCENT:
            *(double *)value = item->valuedouble;
            break;
        case FIELD_RULES:
            read_rules(arena, item, &section->settings);
            break;
        case FIELD_OBJECT:
            read_object(arena, item, field->members, section);
            break;
        case FIELD_TENANT:
            read_object(arena, item, field->members, section);
            tenant->off = cJSON_IsFalse(item);
            tenant->declared =
                !tenant->off && (tenant->names.count || tenant->levels.count || tenant->prefix);
            break;
        default:
            break;
        }
    }
}

Config *config_parse(const char *name, const char *text, size_t length, SymList rule_names, Error *error)
{
    JsonSource source = {name, text, length};
    cJSON *json = text ? json_parse(source, error) : cJSON_CreateObject();
    if (!json || !config_check(source, json, rule_names, error)) {
        cJSON_Delete(json);
        return NULL;
    }
    Config *config = xcalloc(1, sizeof *config);
    config->json = json;
    config->top = (Section){.settings.store = SYM(""), .audit = default_audit};
    config->derived = NEW(&config->arena, Derived);
    pthread_mutex_init(&config->derived->lock, NULL);
    read_object(&config->arena, json, top_fields, &config->top);
    const cJSON *overrides = cJSON_GetObjectItem(json, "overrides");
    for (const cJSON *item = overrides ? overrides->child : NULL; item; item = item->next)
        PUSH(&config->arena, config->overrides,
             (Override){item, read_list(&config->arena, cJSON_GetObjectItem(item, "paths"), true)});
    return config;
}

void config_free(Config *config)
{
    if (!config)
        return;
    cJSON_Delete(config->json);
    pthread_mutex_destroy(&config->derived->lock);
    arena_free(&config->derived->arena);
    arena_free(&config->arena);
    free(config);
}

const cJSON *config_json(const Config *config)
{
    return config->json;
}

const AuditSettings *config_audit(const Config *config)
{
    return &config->top.audit;
}

static bool any_matches(SymList patterns, const char *path)
{
    EACH(pattern, patterns)
        if (path_matches(*pattern, path))
            return true;
    return false;
}

bool config_excludes(const Config *config, const char *path)
{
    return any_matches(config->top.paths, path);
}

static const Section *overridden(Derived *derived, const Section *wider, const Override *override)
{
    pthread_mutex_lock(&derived->lock);
    void **slot = map_slot(&derived->arena, &derived->by_origin, hash_mix(KEY_OF(wider), KEY_OF(override)));
    if (!*slot) {
        *slot = arena_copy(&derived->arena, wider, sizeof *wider);
        read_object(&derived->arena, override->json, override_fields, *slot);
    }
    const Section *section = *slot;
    pthread_mutex_unlock(&derived->lock);
    return section;
}

const Settings *config_settings(const Config *config, const char *path)
{
    const Section *section = &config->top;
    EACH(override, config->overrides)
        if (any_matches(override->paths, path))
            section = overridden(config->derived, section, override);
    return &section->settings;
}

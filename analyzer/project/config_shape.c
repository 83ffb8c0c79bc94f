#include "project/config_shape.h"

#include <math.h>
#include <string.h>

#include "base/suggest.h"

#define AT(member) .offset = offsetof(Section, member)

enum { WHOLE = 100, LARGEST_COUNT = 1000000000 };

static const Field tenant_fields[] = {
    {"names", FIELD_TEXTS, AT(settings.tenant.names),
     .about = "Names of tenant values, besides the default words."},
    {"prefix", FIELD_TEMPLATE, AT(settings.tenant.prefix),
     .about = "What every key starts with, such as t:{tenant}:"},
    {"levels", FIELD_TEXTS, AT(settings.tenant.levels), .about = "Nested tenants, widest first."},
    {"global", FIELD_TEXTS, AT(settings.tenant.global),
     .about = "Patterns of keys that tenants share on purpose."},
    {"unique", FIELD_TEXTS, AT(settings.tenant.unique),
     .about = "Ids that are unique across tenants, and so scope a key."},
    {0},
};

static const Field audit_fields[] = {
    {"tenant_share", FIELD_PERCENT, AT(audit.tenant_share),
     .about = "The percent of memory that one tenant may hold."},
    {"min_tenants", FIELD_COUNT, AT(audit.min_tenants),
     .about = "With fewer tenants, shares are not judged."},
    {"verify_keys", FIELD_COUNT, AT(audit.verify_keys),
     .about = "How many of the hottest keys --verify compares."},
    {"verify_tolerance", FIELD_PERCENT, AT(audit.verify_tolerance),
     .about = "The percent of compared keys that may differ."},
    {"external", FIELD_TEXTS, AT(audit.external), .about = "Patterns of keys that other software owns."},
    {"persistent", FIELD_TEXTS, AT(audit.persistent),
     .about = "Patterns of keys that are meant never to expire."},
    {0},
};

// clang-format off
#define SETTING_FIELDS \
    {"tenant", FIELD_TENANT, .members = tenant_fields, \
     .about = "How keys are scoped to a tenant; false for a single-tenant project."}, \
    {"wrappers", FIELD_TEXTS, AT(settings.wrappers), \
     .about = "The only functions that may call a cache client, such as cache_get or CacheService::*."}, \
    {"not_inputs", FIELD_TEXTS, AT(settings.not_inputs), .about = "Names that never change a cached value."}, \
    {"rules", FIELD_RULES, .about = "The level of each rule."}, \
    {"store", FIELD_TEXT, AT(settings.store), \
     .about = "A name for the cache server. Keys in different stores cannot meet."}
// clang-format on

const Field override_fields[] = {
    {"paths", FIELD_PATHS, AT(paths), .required = true,
     .about = "Patterns of the paths that these settings are for."},
    SETTING_FIELDS,
    {0},
};

const Field top_fields[] = {
    {"$schema", FIELD_REMARK, .about = "Where an editor finds this schema."},
    {"version", FIELD_VERSION, .about = "The version of this file's format."},
    SETTING_FIELDS,
    {"exclude", FIELD_PATHS, AT(paths), .about = "Patterns of paths in which nothing is reported."},
    {"apis", FIELD_ROWS, .about = "Rows that describe the project's own clients and key builders."},
    {"overrides", FIELD_OVERRIDES, .members = override_fields,
     .about = "Settings for parts of the project, applied in order."},
    {"audit", FIELD_OBJECT, .members = audit_fields, .about = "Limits for keylint audit."},
    {0},
};

static const char *const level_names[] = {
    [LEVEL_OFF] = "off", [LEVEL_NOTE] = "note", [LEVEL_WARNING] = "warning", [LEVEL_ERROR] = "error"};

const Field *field_find(const Field *fields, const char *key)
{
    for (; fields->key; fields++)
        if (strcmp(fields->key, key) == 0)
            return fields;
    return NULL;
}

Level level_named(const char *text)
{
    for (Level level = LEVEL_OFF; text && level <= LEVEL_ERROR; level++)
        if (strcmp(level_names[level], text) == 0)
            return level;
    return LEVEL_DEFAULT;
}

/* Checking */

typedef struct {
    JsonSource source;
    const cJSON *root;
    SymList rule_names;
    Error *error;
    Arena arena;
} Checker;

#define REJECT(checker, item, ...)                                                                           \
    json_fail((checker)->source, (checker)->root, (item), (checker)->error, __VA_ARGS__)

static bool expect(Checker *checker, bool holds, const cJSON *item, const char *key, const char *what)
{
    return holds || REJECT(checker, item, "`%s` must be %s", key, what);
}

/* Each key is among `known` and is given once. */
static bool check_keys(Checker *checker, const cJSON *object, SymList known, const char *noun)
{
    for (const cJSON *item = object->child; item; item = item->next) {
        Sym key = sym(item->string);
        bool found = false;
        EACH(name, known)
            found |= *name == key;
        if (!found && !known.count)
            return REJECT(checker, item, "unknown %s `%s`", noun, key);
        if (!found)
            return REJECT(checker, item, "unknown %s `%s`; did you mean `%s`?", noun, key,
                          nearest_name(key, known));
        if (cJSON_GetObjectItemCaseSensitive(object, key) != item)
            return REJECT(checker, item, "`%s` is given twice", key);
    }
    return true;
}

static bool check_rules(Checker *checker, const cJSON *rules)
{
    if (!check_keys(checker, rules, checker->rule_names, "rule"))
        return false;
    for (const cJSON *rule = rules->child; rule; rule = rule->next)
        if (level_named(cJSON_GetStringValue(rule)) == LEVEL_DEFAULT)
            return expect(checker, false, rule, rule->string, "\"error\", \"warning\", \"note\" or \"off\"");
    return true;
}

static cJSON_bool is_text(const cJSON *item)
{
    return cJSON_IsString(item) && *item->valuestring;
}

static bool is_number_up_to(const cJSON *item, double most)
{
    return cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble <= most;
}

static bool check_list(Checker *checker, const cJSON *list, cJSON_bool (*fits)(const cJSON *),
                       const char *what)
{
    if (!cJSON_IsArray(list))
        return expect(checker, false, list, list->string, what);
    for (const cJSON *item = list->child; item; item = item->next)
        if (!fits(item))
            return expect(checker, false, item, list->string, what);
    return true;
}

static bool check_version(Checker *checker, const cJSON *item)
{
    if (cJSON_IsNumber(item) && item->valuedouble > CONFIG_VERSION)
        return REJECT(checker, item,
                      "this file has version %g, and this keylint reads version %d; upgrade keylint",
                      item->valuedouble, CONFIG_VERSION);
    return expect(checker, cJSON_GetNumberValue(item) == CONFIG_VERSION, item, item->string, "1");
}

static bool check_object(Checker *checker, const cJSON *object, const Field *fields);

static bool check_overrides(Checker *checker, const cJSON *list)
{
    bool sound = check_list(checker, list, cJSON_IsObject, "a list of objects");
    for (const cJSON *item = list->child; item && sound; item = item->next)
        sound = check_object(checker, item, override_fields);
    return sound;
}

static bool check_value(Checker *checker, const cJSON *item, const Field *field)
{
    const char *key = field->key;
    switch (field->kind) {
    case FIELD_VERSION:
        return check_version(checker, item);
    case FIELD_REMARK:
    case FIELD_TEXT:
        return expect(checker, cJSON_IsString(item), item, key, "a string");
    case FIELD_TEMPLATE:
        return expect(checker,
                      is_text(item) && strchr(item->valuestring, '{') && strchr(item->valuestring, '}'), item,
                      key, "a string with a place for the tenant, such as \"t:{tenant}:\"");
    case FIELD_TEXTS:
    case FIELD_PATHS:
        return check_list(checker, item, is_text, "a list of strings, none of them empty");
    case FIELD_COUNT:
        return expect(checker,
                      is_number_up_to(item, LARGEST_COUNT) && item->valuedouble >= 1 &&
                          item->valuedouble == floor(item->valuedouble),
                      item, key, "a whole number from 1 to a billion");
    case FIELD_PERCENT:
        return expect(checker, is_number_up_to(item, WHOLE), item, key, "a number from 0 to 100");
    case FIELD_RULES:
        return expect(checker, cJSON_IsObject(item), item, key, "an object") && check_rules(checker, item);
    case FIELD_ROWS:
        return check_list(checker, item, cJSON_IsObject, "a list of objects");
    case FIELD_OBJECT:
        return expect(checker, cJSON_IsObject(item), item, key, "an object") &&
               check_object(checker, item, field->members);
    case FIELD_TENANT:
        return cJSON_IsFalse(item) ||
               (expect(checker, cJSON_IsObject(item), item, key, "an object or false") &&
                check_object(checker, item, field->members));
    case FIELD_OVERRIDES:
        return check_overrides(checker, item);
    }
    return false;
}

static bool check_object(Checker *checker, const cJSON *object, const Field *fields)
{
    SymList keys = {0};
    for (const Field *field = fields; field->key; field++)
        PUSH(&checker->arena, keys, sym(field->key));
    if (!check_keys(checker, object, keys, "key"))
        return false;
    for (const Field *field = fields; field->key; field++) {
        const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, field->key);
        if (!item && field->required)
            return REJECT(checker, object, "`%s` is missing", field->key);
        if (item && !check_value(checker, item, field))
            return false;
    }
    return true;
}

bool config_check(JsonSource source, const cJSON *root, SymList rule_names, Error *error)
{
    Checker checker = {.source = source, .root = root, .rule_names = rule_names, .error = error};
    if (!cJSON_IsObject(root))
        return REJECT(&checker, root, "the configuration must be an object");
    /* The version comes first, since it explains any key that is unknown. */
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(root, "version");
    bool sound = (!version || check_version(&checker, version)) && check_object(&checker, root, top_fields);
    arena_free(&checker.arena);
    return sound;
}

/* The schema */

static cJSON *closed_object(void)
{
    return cJSON_Parse("{\"type\": \"object\", \"additionalProperties\": false}");
}

static cJSON *rules_schema(SymList rule_names)
{
    cJSON *schema = closed_object();
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    EACH(name, rule_names)
        cJSON_AddItemToObject(cJSON_AddObjectToObject(properties, *name), "enum",
                              cJSON_CreateStringArray(level_names + LEVEL_OFF, LEVEL_ERROR - LEVEL_OFF + 1));
    return schema;
}

static cJSON *object_schema(const Field *fields, SymList rule_names);

static cJSON *value_schema(const Field *field, SymList rule_names)
{
    static const char texts[] = "{\"type\": \"array\", \"items\": {\"type\": \"string\", \"minLength\": 1}}";
    static const char *const fixed[] = {
        [FIELD_VERSION] = "{\"const\": 1}",
        [FIELD_REMARK] = "{\"type\": \"string\"}",
        [FIELD_TEXT] = "{\"type\": \"string\"}",
        [FIELD_TEMPLATE] = "{\"type\": \"string\", \"pattern\": \"[{].*[}]\"}",
        [FIELD_TEXTS] = texts,
        [FIELD_PATHS] = texts,
        [FIELD_COUNT] = "{\"type\": \"integer\", \"minimum\": 1, \"maximum\": 1000000000}",
        [FIELD_PERCENT] = "{\"type\": \"number\", \"minimum\": 0, \"maximum\": 100}",
        [FIELD_ROWS] = "{\"type\": \"array\", \"items\": {\"type\": \"object\"}}",
        [FIELD_TENANT] = "{\"anyOf\": [{\"const\": false}]}",
        [FIELD_OVERRIDES] = "{\"type\": \"array\"}",
    };
    if (field->kind == FIELD_RULES)
        return rules_schema(rule_names);
    if (field->kind == FIELD_OBJECT)
        return object_schema(field->members, rule_names);
    cJSON *schema = cJSON_Parse(fixed[field->kind]);
    if (field->kind == FIELD_TENANT)
        cJSON_AddItemToArray(cJSON_GetObjectItem(schema, "anyOf"), object_schema(field->members, rule_names));
    if (field->kind == FIELD_OVERRIDES)
        cJSON_AddItemToObject(schema, "items", object_schema(field->members, rule_names));
    return schema;
}

static cJSON *object_schema(const Field *fields, SymList rule_names)
{
    cJSON *schema = closed_object();
    cJSON *required = cJSON_AddArrayToObject(schema, "required");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    for (const Field *field = fields; field->key; field++) {
        cJSON *value = value_schema(field, rule_names);
        cJSON_AddStringToObject(value, "description", field->about);
        cJSON_AddItemToObject(properties, field->key, value);
        if (field->required)
            cJSON_AddItemToArray(required, cJSON_CreateString(field->key));
    }
    return schema;
}

cJSON *config_schema(SymList rule_names)
{
    cJSON *schema = object_schema(top_fields, rule_names);
    cJSON_AddStringToObject(schema, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(schema, "title", CONFIG_FILE);
    return schema;
}

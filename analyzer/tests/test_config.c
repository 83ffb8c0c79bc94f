/* keylint.json: its settings, its errors and its schema. */
#include <string.h>

#include "project/config.h"
#include "tests/support/suite.h"

static SymList rule_names(void)
{
    static Sym names[2];
    names[0] = SYM("missing-ttl");
    names[1] = SYM("stampede");
    return (SymList){names, 2, 2};
}

static Config *parse(const char *text)
{
    Error error;
    Config *config = config_parse("k.json", text, text ? strlen(text) : 0, rule_names(), &error);
    ck_assert_msg(config, "%s", error.message);
    return config;
}

static const struct {
    const char *text, *message;
} faults[] = {
    {"{\r\n  \"tenants\": {}}", "k.json:2:3: unknown key `tenants`; did you mean `tenant`?"},
    {"\xEF\xBB\xBF{\"store\": \"é,[\", \"x\": 1}", "k.json:1:18: unknown key `x`"},
    {"{\"apis\": [], \"tenant\": {\"nmaes\": []}}",
     "k.json:1:25: unknown key `nmaes`; did you mean `names`?"},
    {"{\"rules\": {\"stampeed\": \"off\"}}",
     "k.json:1:12: unknown rule `stampeed`; did you mean `stampede`?"},
    {"{\"rules\": {\"stampede\": 2}}", "k.json:1:12: `stampede` must be \"error\""},
    {"{\"exclude\": [], \"exclude\": []}", "k.json:1:17: `exclude` is given twice"},
    {"{\"exclude\": [\"a\", 1]}", "k.json:1:19: `exclude` must be a list of strings"},
    {"{\"tenant\": true}", "k.json:1:2: `tenant` must be an object or false"},
    {"{\"tenant\": {\"prefix\": \"t:\"}}", "k.json:1:13: `prefix` must be a string with a place"},
    {"{\"new\": 1, \"version\": 2}", "k.json:1:12: this file has version 2"},
    {"{\"overrides\": [{}]}", "k.json:1:16: `paths` is missing"},
    {"{\"audit\": {\"tenant_share\": 101}}", "k.json:1:12: `tenant_share` must be a number from 0 to 100"},
    {"{\"audit\": {\"verify_keys\": 1.5}}", "k.json:1:12: `verify_keys` must be a whole number"},
    {"[]", "k.json:1:1: the configuration must be an object"},
    {"", "k.json:1:1: not valid JSON: it is empty"},
    {"{} {}", "k.json:1:4: not valid JSON"},
    {"{\"store\": \"a\",\n}", "k.json:1:14: not valid JSON: nothing follows this comma"},
    {"{\n// why\n}", "k.json:2:1: not valid JSON: comments are not allowed"},
};

START_TEST(a_fault_is_named_with_its_place)
{
    Error error;
    ck_assert_ptr_null(
        config_parse("k.json", faults[_i].text, strlen(faults[_i].text), rule_names(), &error));
    ck_assert_msg(strstr(error.message, faults[_i].message) == error.message, "%s", error.message);
}
END_TEST

START_TEST(no_file_gives_the_defaults)
{
    Config *config = parse(NULL);
    const Settings *settings = config_settings(config, "a.c");
    ck_assert(!settings->tenant.off && !settings->tenant.declared);
    ck_assert_str_eq(settings->store, "");
    ck_assert_double_eq(config_audit(config)->tenant_share, 20);
    config_free(config);
}
END_TEST

START_TEST(overrides_change_only_what_they_name)
{
    Config *config =
        parse("{\"tenant\": {\"names\": [\"shop\"]}, \"audit\": {\"verify_keys\": 7},"
              " \"rules\": {\"stampede\": \"note\", \"missing-ttl\": \"error\"}, \"overrides\": ["
              "{\"paths\": [\"billing/**\"], \"store\": \"b\", \"tenant\": {\"levels\": [\"org\"]}},"
              "{\"paths\": [\"*.go\"], \"tenant\": false, \"rules\": {\"stampede\": \"off\"}}]}");
    const Settings *billing = config_settings(config, "billing/a/b.py");
    ck_assert(billing->tenant.declared && billing->tenant.names.count == 1 &&
              billing->tenant.levels.count == 1);
    ck_assert_ptr_eq(billing, config_settings(config, "billing/c.py"));
    const Settings *both = config_settings(config, "billing/b.go");
    ck_assert(both->tenant.off && !both->tenant.declared && both->store == SYM("b"));
    ck_assert_uint_eq(both->rules.count, 2);
    EACH(setting, both->rules)
        ck_assert_int_eq(setting->level, setting->rule == SYM("stampede") ? LEVEL_OFF : LEVEL_ERROR);
    const Settings *top = config_settings(config, "x/billing/b.py");
    ck_assert(top->store == SYM("") && !top->tenant.levels.count && top->rules.items[0].level == LEVEL_NOTE);
    ck_assert_double_eq(config_audit(config)->verify_keys, 7);
    config_free(config);
}
END_TEST

START_TEST(patterns_are_read_as_in_gitignore)
{
    Config *config =
        parse("{\"exclude\": [\"old/\", \"/top\", \"./a/*.c\", \"app/[id]/**\", \"x/**/y.go\"]}");
    const char *const excluded[] = {"old/a.c",       "b/old/c/d.c", "top/a.c",   "a/b.c",
                                    "app/[id]/p.ts", "x/y.go",      "x/1/2/y.go"};
    const char *const kept[] = {"older/a.c", "b/top/a.c", "a/b/c.c", "b/a/b.c", "x/y.go2", "x"};
    for (size_t i = 0; i < COUNT_OF(excluded); i++)
        ck_assert_msg(config_excludes(config, excluded[i]), "%s", excluded[i]);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        ck_assert_msg(!config_excludes(config, kept[i]), "%s", kept[i]);
    config_free(config);
}
END_TEST

START_TEST(the_schema_describes_every_key_and_rule)
{
    cJSON *schema = config_schema(rule_names());
    const cJSON *properties = cJSON_GetObjectItem(schema, "properties");
    ck_assert(cJSON_IsFalse(cJSON_GetObjectItem(schema, "additionalProperties")));
    for (const cJSON *property = properties->child; property; property = property->next)
        ck_assert_msg(cJSON_IsString(cJSON_GetObjectItem(property, "description")), "%s", property->string);
    const cJSON *rules = cJSON_GetObjectItem(cJSON_GetObjectItem(properties, "rules"), "properties");
    ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(cJSON_GetObjectItem(rules, "stampede"), "enum")),
                     4);
    cJSON_Delete(schema);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_is_named_with_its_place, 0, COUNT_OF(faults));
    tcase_add_test(tests, no_file_gives_the_defaults);
    tcase_add_test(tests, overrides_change_only_what_they_name);
    tcase_add_test(tests, patterns_are_read_as_in_gitignore);
    tcase_add_test(tests, the_schema_describes_every_key_and_rule);
}

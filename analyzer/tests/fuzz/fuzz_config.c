/* keylint.json, with its rows. */
#include "gate/gate.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    Error error = {0};
    Config *config = config_parse(CONFIG_FILE, input.data, input.length, rule_names(arena), &error);
    REQUIRE(config || *error.message);
    if (!config)
        return;
    config_excludes(config, "legacy/old/cache.py");
    REQUIRE(config_settings(config, "billing/invoices.py")->store);
    Apis *apis = apis_open(cJSON_GetObjectItem(config_json(config), "apis"), &error);
    REQUIRE(apis || *error.message);
    apis_close(apis);
    config_free(config);
}

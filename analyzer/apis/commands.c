/* Reads rules/apis/redis-commands.json: groups of commands whose words stand in the same places. */
#include <string.h>

#include "apis/tables.h"
#include "base/embedded.h"

static const char *const ACCESS_NAMES[] = {
    [ACCESS_NONE] = "none", [ACCESS_READ] = "read",     [ACCESS_WRITE] = "write", [ACCESS_DELETE] = "delete",
    [ACCESS_SCAN] = "scan", [ACCESS_EXPIRE] = "expire", [ACCESS_FLUSH] = "flush", [ACCESS_OTHER] = "other"};
static const char *const HOLDS_NAMES[] = {
    [HOLDS_UNKNOWN] = "unknown", [HOLDS_VALUE] = "value",    [HOLDS_HASH] = "hash",
    [HOLDS_SET] = "set",         [HOLDS_QUEUE] = "queue",    [HOLDS_COUNTER] = "counter",
    [HOLDS_LOCK] = "lock",       [HOLDS_CHANNEL] = "channel"};

static int number(const cJSON *json)
{
    return json ? json->valueint : 0;
}

static int choice(const cJSON *json, const char *const *names, size_t count)
{
    for (size_t i = 0; json && i < count; i++)
        if (!strcmp(json->valuestring, names[i]))
            return (int)i;
    return 0;
}

static RedisCommand read_group(const cJSON *group)
{
    const cJSON *keys = cJSON_GetObjectItem(group, "keys");
    const cJSON *keyword = cJSON_GetObjectItem(group, "keyword");
    int ttl = number(cJSON_GetObjectItem(group, "ttl"));
    return (RedisCommand){
        .access = (Access)choice(cJSON_GetObjectItem(group, "access"), ACCESS_NAMES, COUNT_OF(ACCESS_NAMES)),
        .holds = (Holds)choice(cJSON_GetObjectItem(group, "holds"), HOLDS_NAMES, COUNT_OF(HOLDS_NAMES)),
        .first_key = number(cJSON_GetArrayItem(keys, 0)),
        .last_key = number(cJSON_GetArrayItem(keys, 1)),
        .key_step = number(cJSON_GetArrayItem(keys, 2)),
        .key_count_at = number(cJSON_GetObjectItem(group, "key_count_at")),
        .keyword = keyword ? sym(keyword->valuestring) : NULL,
        .field = number(cJSON_GetObjectItem(group, "field")),
        .field_step = number(cJSON_GetObjectItem(group, "field_step")),
        .value = number(cJSON_GetObjectItem(group, "value")),
        .ttl = ttl,
        .ttl_divisor = cJSON_HasObjectItem(group, "milliseconds") ? 1000 : 1,
        .ttl_options = cJSON_HasObjectItem(group, "ttl_options"),
    };
}

/* `distinctive` and `plain` are both lists of names. */
static void add_commands(Apis *apis, const cJSON *group, bool distinctive)
{
    const cJSON *name;
    RedisCommand command = read_group(group);
    command.distinctive = distinctive;
    cJSON_ArrayForEach(name, cJSON_GetObjectItem(group, distinctive ? "distinctive" : "plain"))
    {
        command.name = sym(name->valuestring);
        PUSH(&apis->arena, apis->commands, command);
    }
}

static void load_commands(Apis *apis)
{
    cJSON *json = cJSON_Parse(embedded_find("apis/redis-commands.json")->data);
    for (const cJSON *group = json->child; group; group = group->next) {
        add_commands(apis, group, true);
        add_commands(apis, group, false);
    }
    cJSON_Delete(json);
    EACH(command, apis->commands)
        *map_slot(&apis->arena, &apis->commands_by_name, folded_key(command->name, '_')) = command;
    atomic_store_explicit(&apis->commands_loaded, true, memory_order_release);
}

RedisCommandList apis_commands(const Apis *apis)
{
    if (!atomic_load_explicit(&apis->commands_loaded, memory_order_acquire)) {
        Apis *owner = apis->languages[0].apis;
        pthread_mutex_lock(&owner->lock);
        if (!owner->commands_loaded)
            load_commands(owner);
        pthread_mutex_unlock(&owner->lock);
    }
    return apis->commands;
}

const RedisCommand *apis_command(const Apis *apis, const char *name)
{
    apis_commands(apis);
    return map_find(&apis->commands_by_name, folded_key(name, '_'));
}

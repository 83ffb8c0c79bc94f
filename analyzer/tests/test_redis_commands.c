/* rules/apis/redis-commands.json agrees with a real server's account of its commands. */
#include <hiredis/hiredis.h>
#include <string.h>

#include "apis/apis.h"
#include "tests/support/servers.h"
#include "tests/support/suite.h"

/* The positions in one entry of COMMAND's reply. */
enum { NAME = 0, FLAGS = 2, FIRST_KEY = 3, LAST_KEY = 4, KEY_STEP = 5, KEY_SPECS = 8, SUBCOMMANDS = 9 };

static const redisReply *lookup(const redisReply *pairs, const char *name)
{
    for (size_t i = 0; i + 1 < pairs->elements; i += 2)
        if (!strcmp(pairs->element[i]->str, name))
            return pairs->element[i + 1];
    return NULL;
}

static bool has_flag(const redisReply *entry, const char *flag)
{
    for (size_t i = 0; i < entry->element[FLAGS]->elements; i++)
        if (!strcmp(entry->element[FLAGS]->element[i]->str, flag))
            return true;
    return false;
}

static long long key_count_position(const redisReply *entry)
{
    for (size_t i = 0; i < entry->element[KEY_SPECS]->elements; i++) {
        const redisReply *spec = entry->element[KEY_SPECS]->element[i];
        if (!strcmp(lookup(lookup(spec, "find_keys"), "type")->str, "keynum"))
            return lookup(lookup(lookup(spec, "begin_search"), "spec"), "index")->integer;
    }
    return 0;
}

/* A command such as XGROUP has its keys where its subcommands have them. */
static const redisReply *keyed_form(const redisReply *entry)
{
    for (size_t i = 0; i < entry->element[SUBCOMMANDS]->elements; i++)
        if (entry->element[SUBCOMMANDS]->element[i]->element[FIRST_KEY]->integer)
            return entry->element[SUBCOMMANDS]->element[i];
    return entry;
}

static void check_command(const Apis *apis, const redisReply *entry)
{
    const char *name = entry->element[NAME]->str;
    const RedisCommand *command = apis_command(apis, name);
    ck_assert_msg(command, "%s is missing", name);
    /* To the server, a channel or a pattern is no key. */
    if (command->holds == HOLDS_CHANNEL || command->access == ACCESS_SCAN)
        return;
    entry = keyed_form(entry);
    ck_assert_msg(command->first_key == entry->element[FIRST_KEY]->integer &&
                      command->last_key == entry->element[LAST_KEY]->integer &&
                      command->key_step == entry->element[KEY_STEP]->integer &&
                      command->key_count_at == key_count_position(entry),
                  "%s has its keys elsewhere", name);
    bool changes = command->access == ACCESS_WRITE || command->access == ACCESS_DELETE ||
                   command->access == ACCESS_EXPIRE || command->access == ACCESS_FLUSH;
    ck_assert_msg(!changes || has_flag(entry, "write"), "%s changes nothing", name);
}

START_TEST(every_command_has_its_keys_where_the_server_says)
{
    Apis *apis = apis_open(NULL, NULL);
    Server server = server_start_redis(NULL);
    redisContext *connection = redisConnect("127.0.0.1", server.port);
    redisReply *commands = redisCommand(connection, "COMMAND");
    ck_assert_uint_gt(commands->elements, 200);
    for (size_t i = 0; i < commands->elements; i++)
        check_command(apis, commands->element[i]);
    freeReplyObject(commands);
    redisFree(connection);
    server_stop(&server);
    apis_close(apis);
}
END_TEST

START_TEST(a_name_matches_in_any_style)
{
    Apis *apis = apis_open(NULL, NULL);
    ck_assert_str_eq(apis_command(apis, "hGetAll")->name, "HGETALL");
    ck_assert_str_eq(apis_command(apis, "incr_by")->name, "INCRBY");
    ck_assert_ptr_null(apis_command(apis, "getter"));
    ck_assert(apis_command(apis, "setex")->distinctive);
    ck_assert(!apis_command(apis, "get")->distinctive);
    ck_assert_int_eq(apis_command(apis, "psetex")->ttl_divisor, 1000);
    apis_close(apis);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_command_has_its_keys_where_the_server_says);
    tcase_add_test(tests, a_name_matches_in_any_style);
}

/* Rows: how they are read, checked, parsed and found. */
#include <cjson/cJSON.h>
#include <string.h>

#include "apis/apis.h"
#include "base/parallel.h"
#include "ir/print.h"
#include "tests/support/suite.h"

static Error error;

/* Rows are written with backquotes for JSON's quotes. */
static Apis *try_open(const char *rows)
{
    char *text = strdup(rows);
    for (char *at = text; (at = strchr(at, '`'));)
        *at = '"';
    cJSON *json = cJSON_Parse(text);
    ck_assert_msg(json, "not JSON: %s", text);
    Apis *apis = apis_open(json, &error);
    cJSON_Delete(json);
    free(text);
    return apis;
}

static Apis *open_rows(const char *rows)
{
    Apis *apis = try_open(rows);
    ck_assert_msg(apis, "%s", error.message);
    return apis;
}

static Sym row_doing(const char *does)
{
    return sym_printf("[{`language`: `go`, `call`: `f`, `params`: `a, &b, ...c`, `does`: `%s`}]", does);
}

static bool is_trigger(const Apis *apis, Language language, const char *identifier)
{
    return apis_is_trigger(apis, language, identifier, strcspn(identifier, " "));
}

static const struct {
    const char *does, *ir;
} PARSES[] = {
    {"", "(block)"},
    {"a - b - 1 * -2", "(block (return (- (- a b) (* 1 -2))))"},
    {"a ?? b || !a && b == null", "(block (return (?? a (|| b (&& (! a) (== b null))))))"},
    {"x = a.b[0]; *b = x", "(block (= x (index (. b a) 0)) (return (= (deref b) x)))"},
    {"a ? b : (x = 1; x)", "(block (return (? a b (block!flat (= x 1) x))))"},
    {"write(a, ...c, ttl=1)", "(block (return (call write a (spread c) (named ttl 1))))"},
    {"{k: 'it\\\\'s', [a]: b}", "(block (return (record (pair \"k\" \"it's\") (pair a b))))"},
};

START_TEST(does_parses_to_ir)
{
    Apis *apis = open_rows(row_doing(PARSES[_i].does));
    Buffer printed = {0};
    ir_print_node(&printed, row_function(apis_global(apis, LANG_GO, ROW_CALL, SYM("f")))->body);
    ck_assert_str_eq(printed.data, PARSES[_i].ir);
    buffer_free(&printed);
    apis_close(apis);
}
END_TEST

START_TEST(a_closure_knows_its_parameters_and_its_parent)
{
    Apis *apis = open_rows(row_doing("(x, ...y, z=1, **named) => x"));
    const Function *row = row_function(apis_global(apis, LANG_GO, ROW_CALL, SYM("f")));
    const Function *closure = row->body->kids[0]->kids[0]->function;
    ck_assert_ptr_eq(closure->parent, row);
    ck_assert_uint_eq(row->parameters.items[1].flags, PF_REFERENCE);
    ck_assert_uint_eq(closure->parameters.items[1].flags, PF_REST);
    ck_assert_uint_eq(closure->parameters.items[2].flags, PF_NAMED_ONLY);
    ck_assert_uint_eq(closure->parameters.items[3].flags, PF_NAMED_REST);
    apis_close(apis);
}
END_TEST

static const struct {
    const char *rows, *message;
} MISTAKES[] = {
    {"{}", "`apis` must be a list of rows"},
    {"[1]", "apis[0]: a row must be an object"},
    {"[{`language`: `rust`}]", "apis[0]: a row must be an object whose `language` is"},
    {"[{`language`: `c`, `call`: `f`}]", "apis[0] (f): `does` is missing"},
    {"[{`language`: `c`, `does`: ``}]", "exactly one of `call`, `value` and `type`"},
    {"[{`language`: `c`, `call`: [], `does`: ``}]", "`call` must be a name or a list of names"},
    {"[{`language`: `c`, `call`: `f`, `does`: 1}]", "`does` must be a string"},
    {"[{`language`: `c`, `call`: `f`, `does`: ``, `param`: ``}]", "unknown field `param`"},
    {"[{`language`: `c`, `call`: `f`, `does`: ``, `backend`: `disk`}]", "`backend` is `disk`"},
    {"[{`language`: `c`, `call`: `f`, `params`: `a b`, `does`: ``}]", "`params`, column 3: expected `,`"},
    {"[{`language`: `c`, `call`: `f`, `does`: `read('k'`}]", "`does`, column 9: expected `)`"},
    {"[{`language`: `c`, `call`: `f`, `does`: `raed('k')`}]", "`does`, column 1: `raed` is not"},
    {"[{`language`: `c`, `call`: `f`, `params`: `key`, `does`: `read(kye)`}]", "column 6: `kye` is not"},
    {"[{`language`: `c`, `call`: `f`, `does`: `make('kv')`}]", "there is no kind `kv`"},
    {"[{`language`: `c`, `on`: `kv`, `call`: `f`, `does`: ``}]", "`on` names the kind `kv`"},
};

START_TEST(a_mistake_names_its_row_and_place)
{
    ck_assert_ptr_null(try_open(MISTAKES[_i].rows));
    ck_assert_msg(strstr(error.message, MISTAKES[_i].message), "%s", error.message);
}
END_TEST

START_TEST(deep_nesting_is_refused)
{
    static const char *const pieces[] = {"(", "!", "a+", "a.", "x=>", "a?a:"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        Buffer does = {0};
        for (int depth = 0; depth < 100000; depth++)
            buffer_puts(&does, pieces[i]);
        ck_assert_ptr_null(try_open(row_doing(does.data)));
        ck_assert_msg(strstr(error.message, "nests fewer than"), "%s", error.message);
        buffer_free(&does);
    }
}
END_TEST

START_TEST(a_team_can_declare_its_own_client)
{
    Apis *apis = open_rows("[{`language`: `php`, `call`: `Acme\\\\openKv`, `does`: `make('kv')`},"
                           " {`language`: `php`, `call`: `_fetch`, `params`: `self, k`, `does`: `read(k)`},"
                           " {`language`: `php`, `on`: `kv`, `call`: `grab*`, `params`: `k`,"
                           "  `does`: `_fetch(self, k)`, `backend`: `memcached`},"
                           " {`language`: `php`, `on`: `kv`, `call`: `grabName`, `does`: `'read(k)'`}]");
    const Kind *kind = apis_kind(apis, LANG_PHP, SYM("kv"));
    const Row *row = apis_member(apis, kind, ROW_CALL, SYM("GRABOne"));
    ck_assert(row->operates);
    ck_assert_str_eq(row->backend, "memcached");
    ck_assert(!apis_member(apis, kind, ROW_CALL, SYM("grabname"))->operates);
    ck_assert(apis_is_client_method(apis, LANG_PHP, SYM("grabMany")));
    ck_assert(is_trigger(apis, LANG_PHP, "openkv"));
    ck_assert(!is_trigger(apis, LANG_GO, "openKv"));
    apis_close(apis);
}
END_TEST

START_TEST(a_configured_row_comes_before_a_built_in_one)
{
    Apis *apis = open_rows("[{`language`: `go`, `call`: `fmt.Sprintf`, `does`: `null`}]");
    ck_assert_str_eq(apis_global(apis, LANG_GO, ROW_CALL, SYM("fmt.Sprintf"))->library, "configured");
    ck_assert_ptr_null(apis_global(apis, LANG_GO, ROW_CALL, SYM("fmt.sprintf")));
    apis_close(apis);
}
END_TEST

START_TEST(methods_are_found_by_name_command_and_ancestry)
{
    Apis *apis = apis_open(NULL, &error);
    const Kind *redis = apis_kind(apis, LANG_GO, SYM("redis"));
    ck_assert_str_eq(apis_member(apis, redis, ROW_CALL, SYM("Get"))->name, "Get");
    ck_assert_str_eq(apis_member(apis, redis, ROW_CALL, SYM("HGetAll"))->name, "<command>");
    ck_assert_ptr_null(apis_member(apis, redis, ROW_CALL, SYM("PoolStats")));
    ck_assert_ptr_nonnull(apis_member(apis, apis_kind(apis, LANG_GO, SYM("hasher")), ROW_CALL, SYM("Write")));
    ck_assert_ptr_eq(apis_guess(apis, LANG_GO, SYM("redis"), SYM("Get")), redis);
    ck_assert(apis_is_client_method(apis, LANG_GO, SYM("SMembers")));
    ck_assert(!apis_is_client_method(apis, LANG_GO, SYM("WriteString")));
    apis_close(apis);
}
END_TEST

START_TEST(triggers_are_whole_words)
{
    Apis *apis = apis_open(NULL, &error);
    ck_assert(is_trigger(apis, LANG_GO, "redis"));
    ck_assert(is_trigger(apis, LANG_GO, "newRedisPool"));
    ck_assert(is_trigger(apis, LANG_GO, "DEFAULT_REDIS tribute"));
    ck_assert(is_trigger(apis, LANG_GO, "rdb"));
    ck_assert(!is_trigger(apis, LANG_GO, "rdbms"));
    ck_assert(!is_trigger(apis, LANG_GO, "redistribute"));
    ck_assert(!is_trigger(apis, LANG_GO, "red is"));
    apis_close(apis);
}
END_TEST

typedef struct {
    const Apis *apis;
    const Function *found[16];
} Race;

static void look_up(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Race *race = context;
    race->found[index] = row_function(apis_global(race->apis, LANG_GO, ROW_CALL, SYM("strings.Join")));
}

START_TEST(threads_that_come_first_together_share_one_row)
{
    Apis *apis = apis_open(NULL, &error);
    Race race = {.apis = apis};
    parallel_for(8, COUNT_OF(race.found), look_up, &race);
    for (size_t i = 1; i < COUNT_OF(race.found); i++)
        ck_assert_ptr_eq(race.found[i], race.found[0]);
    apis_close(apis);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, does_parses_to_ir, 0, COUNT_OF(PARSES));
    tcase_add_test(tests, a_closure_knows_its_parameters_and_its_parent);
    tcase_add_loop_test(tests, a_mistake_names_its_row_and_place, 0, COUNT_OF(MISTAKES));
    tcase_add_test(tests, deep_nesting_is_refused);
    tcase_add_test(tests, a_team_can_declare_its_own_client);
    tcase_add_test(tests, a_configured_row_comes_before_a_built_in_one);
    tcase_add_test(tests, methods_are_found_by_name_command_and_ancestry);
    tcase_add_test(tests, triggers_are_whole_words);
    tcase_add_test(tests, threads_that_come_first_together_share_one_row);
}

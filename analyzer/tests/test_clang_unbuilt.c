/* The C and C++ front end on code that is not built: missing headers, guards, and what libclang cannot take.
 */
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frontend/clang/clang.h"
#include "ir/print.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static const char *printed(const char *path)
{
    Unit *unit = program_unit(scratch_program(), scratch_file(path));
    EACH(function, unit->functions)
        program_body(scratch_program(), *function);
    Buffer text = {0};
    buffer_puts(&text, "");
    ir_print_unit(&text, unit);
    Sym ir = sym(text.data);
    buffer_free(&text);
    return ir;
}

static const char *lowered(const char *path, const char *source)
{
    scratch_write(path, source);
    scratch_open(NULL);
    return printed(path);
}

static void assert_holds(const char *ir, const char *part)
{
    ck_assert_msg(strstr(ir, part), "no %s in\n%s", part, ir);
}

static void assert_whole(const char *ir)
{
    ck_assert_msg(!strstr(ir, "!broken") && !strstr(ir, "(gap"), "something is lost in\n%s", ir);
}

START_TEST(repairs_c)
{
    const char *ir = lowered(
        "a.c",
        "#include <absent/client.h>\nBEGIN_DECLS\n"
        "typedef struct { gchar name[NAME_LIMIT]; LIST_LINK(item) next; } item_t;\n"
        "EXPORT(char *) key(pool_t *p, guint64 id) { return pool_printf(p, PREFIX \":%\" U64_FORMAT, id); }\n"
        "API int get(redisContext *c, req_t *r, int spare UNUSED) {\n"
        "  item_t *item = NEW(item_t, 1); opts_t o = {.ttl = 5}; vec_t v = r->list;\n"
        "  switch (r->kind) { case KIND_A: load((regime_t)r->regime, v[0], table[1].name); }\n"
        "  redisReply *reply = redisCommand(c, \"GET %s\", r->user->name);\n"
        "  return reply->type == REDIS_REPLY_NIL; }\n");
    assert_whole(ir);
    assert_holds(ir, "(call pool_printf p (concat \"\" PREFIX \":%ld\") id)");
    assert_holds(ir, "(declare o (record (pair \"ttl\" 5)))");
    assert_holds(ir, "(call load (cast (. regime r)) (index v 0) (. name (index table 1)))) KIND_A)");
    assert_holds(ir, "(declare reply (call redisCommand c \"GET %s\" (. name (. user r))))");
    const Unit *unit = program_unit(scratch_program(), scratch_file("a.c"));
    ck_assert_str_eq(unit->functions.items[1]->parameters.items[0].type->reference->name, "redisContext");
    const Type *name = unit->classes.items[0]->members.items[0].type;
    ck_assert(name->kind == T_TEXT && name->flags == TF_BUFFER && name->length == 0);
}

static const char UNBUILT_CXX[] =
    "#include <absent/redis++.h>\nusing namespace sw::redis;\nusing json = absent::json;\n"
    "std::string get(Redis &redis, const pb::Request &request) {\n"
    "  auto key = absent::StrCat(\"u:\", request.user().id());\n"
    "  if (auto hit = redis.get(key)) return *hit;\n"
    "  for (const auto &tag : request.tags()) redis.hget(key, \"t:\" + tag);\n"
    "  use(json::parse(key).get<int>(), reinterpret_cast<const char *>(request.data));\n"
    "  return std::string(request.name()); }\n"
    "void drop(pb::Store &store, int id) { printf(\"%s\", store.name()); }\n";

START_TEST(repairs_cxx)
{
    const char *ir = lowered("a.cpp", UNBUILT_CXX);
    assert_whole(ir);
    assert_holds(ir, "(call absent::StrCat \"u:\" (call (. id (call (. user request)))))");
    assert_holds(ir, "(declare hit (call (. get redis) key)) (if hit (return hit) _)");
    assert_holds(ir, "(each (call (. tags request)) _ tag (call (. hget redis) key (concat \"t:\" tag)))");
    assert_holds(ir, "(call (. get (call absent::json::parse key))) (cast (. data request))");
    assert_holds(ir, "(call printf \"%s\" (call (. name store)))");
    const Function *get = program_unit(scratch_program(), scratch_file("a.cpp"))->functions.items[0];
    ck_assert_str_eq(get->parameters.items[0].type->reference->name, "sw::redis::Redis");
}

START_TEST(finds_a_header_under_its_installed_name)
{
    scratch_write("src/lib/util/keys.h", "#define V 1\n");
    scratch_write("src/event.h", "#define W 2\n");
    assert_holds(
        lowered(
            "a.c",
            "#include <product/util/keys.h>\n#include <absent/event.h>\nbool f(void) { return V + W; }\n"),
        "(+ (constant V 1) W)");
}

START_TEST(says_what_stays_lost)
{
    const char *ir = lowered("a.c", "int sound(int a) { return a; }\n"
                                    "void statement(int a) { put(a a); }\n"
                                    "void condition(int a) { if (get(a a)) return; }\n");
    assert_holds(ir, "(function sound");
    assert_holds(ir, "(function!broken statement");
    assert_holds(ir, "(function!broken condition");
    Buffer deep = {0};
    buffer_puts(&deep, "void f(void) { int a = ");
    for (int i = 0; i < 300; i++)
        buffer_putc(&deep, '(');
    buffer_puts(&deep, "1; redisCommand(c, \"GET a\"); }\n");
    assert_holds(lowered("cut-off.c", deep.data), "(gap ");
    buffer_free(&deep);
    assert_holds(lowered("b.cpp", "void ok() {}\nint 1 lost() { redisCommand(c, \"GET a\"); }\n"), "(gap ");
}

static const char GUARDED[] =
    "#include \"conf.h\"\nvoid f(void *c, int id) {\n  char key[9];\n"
    "#ifdef SHORT_KEYS\n  sprintf(key, \"a\");\n#else\n  sprintf(key, \"b\");\n#endif\n"
    "#if defined(USE_REDIS)\n  redisCommand(c, key, LIMIT);\n"
    "#elif HAVE_MEMCACHED > 1\n  memcached_get(c, key);\n#endif\n"
    "#if 0\n  redisCommand(c, \"dead\");\n#endif\n}\n";

START_TEST(looks_behind_guards)
{
    scratch_write("conf.h", "#ifdef USE_REDIS\n#define LIMIT 3\n#endif\n");
    const char *ir = lowered("a.c", GUARDED);
    assert_whole(ir);
    assert_holds(ir, "(if SHORT_KEYS (block!flat (call sprintf key!writable \"a\")) (block!flat (call "
                     "sprintf key!writable \"b\")))");
    assert_holds(ir, "(call redisCommand c key (constant LIMIT 3))");
    assert_holds(ir, "(call memcached_get c key)");
    ck_assert_ptr_null(strstr(ir, "dead"));
}

START_TEST(a_guard_around_a_wrapper_is_turned_on_or_listed)
{
    const char *ir = lowered(
        "a.c",
        "void f(void) {\n#ifdef WITH_REDIS\nfirst();\n#endif\n#ifdef NO_REDIS\nsecond();\n#endif\n}\n");
    assert_holds(ir, "(function f () (block (call first)))");
    assert_holds(ir, "the guard on `NO_REDIS` turns it off");
}

START_TEST(a_guard_may_choose_a_constant_or_an_argument)
{
    scratch_write(
        "keys.h",
        "#pragma once\n#ifdef OLD\n#define KEY_PREFIX \"a\"\n#else\n#define KEY_PREFIX \"b\"\n#endif\n");
    assert_holds(lowered("a.c", "#include \"keys.h\"\nvoid f(void) { put(KEY_PREFIX); }\n"),
                 "(call put (? OLD (constant KEY_PREFIX \"a\") (constant KEY_PREFIX \"b\")))");
}

START_TEST(a_guard_with_one_arm_gives_a_key_with_and_without_it)
{
    assert_holds(lowered("a.c", "void f(char *cache_key) {\n#ifdef SHARED\nappend(cache_key, "
                                "\":t\");\n#endif\nget(cache_key); }\n"),
                 "(if SHARED (block!flat) (block!flat (call append cache_key \":t\"))) (call get cache_key)");
}

START_TEST(a_compile_database_decides_the_guards)
{
    scratch_write("conf.h", "#define LIMIT 3\n");
    scratch_write(
        "build/compile_commands.json",
        "[{\"directory\": \"..\", \"file\": \"a.c\", \"command\": \"cc -DUSE_REDIS -MD -MF a.d a.c\"}]");
    const char *ir = lowered("a.c", GUARDED);
    assert_holds(ir, "(declare key _) (call sprintf key!writable \"b\") (call redisCommand");
    assert_holds(ir, "(off ");
    ck_assert_ptr_null(strstr(ir, "memcached_get"));
    ck_assert_int_ne(stat("a.d", &(struct stat){0}), 0);
}

START_TEST(too_many_arms_are_a_gap)
{
    Buffer source = {0};
    buffer_puts(&source, "void f(void) {\n#if 0\n");
    for (int i = 0; i < 6; i++)
        buffer_printf(&source, "#elif ARM%d\nredisCommand(0, \"%d\");\n", i, i);
    buffer_puts(&source, "#endif\n}\n");
    assert_holds(lowered("a.c", source.data), "limit of 4 configurations");
    buffer_free(&source);
}

START_TEST(a_crash_or_a_hang_costs_one_file)
{
    scratch_write("crash.c", "#pragma clang __debug crash\n");

    scratch_write("hang.c", "#include \"pipe\"\n");
    scratch_write("sound.c", "int f(void) { return 1; }\n");
    ck_assert_int_eq(mkfifo("pipe", S_IRUSR | S_IWUSR), 0);
    ClangSession *session = program_clang(scratch_open(NULL));
    assert_holds(printed("crash.c"), "(failure libclang crashed");
    assert_holds(printed("sound.c"), "(function f ()");
    clang_session_limit(session, 1);
    assert_holds(printed("hang.c"), "limit of 1 s");
}

START_TEST(deep_nesting_breaks_its_function)
{
    Buffer source = {0};
    buffer_puts(&source, "int f(int a) { return a");
    for (int i = 0; i < MAX_NESTING; i++)
        buffer_puts(&source, "+a");
    buffer_puts(&source, "; }\nint g(void) { return 1; }\n");
    const Unit *unit = scratch_unit("a.c", source.data);
    buffer_free(&source);
    ck_assert(unit->functions.items[0]->flags & FN_BROKEN);
    ck_assert(!(unit->functions.items[1]->flags & FN_BROKEN));
}

START_TEST(without_libclang_it_says_what_to_install)
{
    setenv("KEYLINT_LLVM", scratch_root(), 1);
    assert_holds(lowered("a.c", "int a;\n"), "apt-get install libclang1-19 libclang-common-19-dev");
    unsetenv("KEYLINT_LLVM");
}

static const char *afresh(const char *path, const char *source)
{
    scratch_write(path, source);
    scratch_open(&(ProgramOptions){.exhaustive = true, .no_cache = true});
    return printed(path);
}

static const char *cached(const char *path)
{
    /* A cache is used only where git can say that it did not come with the checkout. */
    rmdir(".git");
    scratch_open(&(ProgramOptions){.cache_dir = ".cache"});
    return printed(path);
}

START_TEST(precompiled_headers_change_nothing)
{
    const char *plain = afresh("a.cpp", UNBUILT_CXX);
    ck_assert_str_eq(cached("a.cpp"), plain);
    glob_t found;
    ck_assert_int_eq(glob(".cache/headers-*.keylint-cache", 0, NULL, &found), 0);
    /* It declares a name that the precompiled headers have too. */
    plain = afresh("b.cpp", "int puts = 1;\nint f() { return puts; }\n");
    ck_assert_str_eq(cached("b.cpp"), plain);
    ck_assert_int_eq(truncate(found.gl_pathv[0], 1 << 16), 0);
    plain = afresh("c.cpp", "int f() { return 1; }\n");
    ck_assert_str_eq(cached("c.cpp"), plain);
    globfree(&found);
}

START_TEST(a_cached_unit_follows_its_headers)
{
    scratch_write("a.c", "#include \"v.h\"\nint f(void) { return V; }\n");
    assert_holds(cached("a.c"), "(return V)");
    scratch_write("include/v.h", "#define V 1\n");
    assert_holds(cached("a.c"), "(constant V 1)");
    scratch_write("include/v.h", "#define V 2\n");
    assert_holds(cached("a.c"), "(constant V 2)");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, repairs_c);
    tcase_add_test(tests, repairs_cxx);
    tcase_add_test(tests, finds_a_header_under_its_installed_name);
    tcase_add_test(tests, says_what_stays_lost);
    tcase_add_test(tests, looks_behind_guards);
    tcase_add_test(tests, a_guard_with_one_arm_gives_a_key_with_and_without_it);
    tcase_add_test(tests, a_guard_around_a_wrapper_is_turned_on_or_listed);
    tcase_add_test(tests, a_guard_may_choose_a_constant_or_an_argument);
    tcase_add_test(tests, a_compile_database_decides_the_guards);
    tcase_add_test(tests, too_many_arms_are_a_gap);
    tcase_add_test(tests, a_crash_or_a_hang_costs_one_file);
    tcase_add_test(tests, deep_nesting_breaks_its_function);
    tcase_add_test(tests, without_libclang_it_says_what_to_install);
    tcase_add_test(tests, precompiled_headers_change_nothing);
    tcase_add_test(tests, a_cached_unit_follows_its_headers);
}

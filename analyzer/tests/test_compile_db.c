/* Reading compile_commands.json, and which of its flags are kept. */
#include <string.h>

#include "base/buffer.h"
#include "project/compile_db.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

/* The file's flags between bars, with `~` for the root, and `?` first when it is not listed. */
static Sym flags_of(const char *path, const char *build_dir, SymList extra)
{
    Error error;
    CompileDb *db = compile_db_open(scratch_root(), build_dir, extra, &error);
    ck_assert_msg(db, "%s", error.message);
    Arena arena = {0};
    Buffer text = {0};
    CompileFlags found = compile_db_flags(db, &arena, path);
    buffer_puts(&text, found.listed ? "" : "?");
    size_t root = strlen(scratch_root());
    EACH(flag, found.flags) {
        bool inside = strncmp(*flag, scratch_root(), root) == 0;
        buffer_printf(&text, "|%s%s", inside ? "~" : "", *flag + (inside ? root : 0));
    }
    Sym result = sym(text.data);
    buffer_free(&text);
    arena_free(&arena);
    compile_db_close(db);
    return result;
}

static const struct {
    const char *entry, *flags;
} ENTRIES[] = {
    {"\"command\": \"ccache gcc -I../inc -isystem /opt/x -D A=1 -UB -O2 -std=gnu11 -c ../src/a.c -o -Dx.o\"",
     "|-I|~/inc|-isystem|/opt/x|-DA=1|-UB|-std=gnu11"},
    {"\"command\": \"cc -DN=\\\\\\\"a\\\\ b\\\\\\\" '-DM=$(x) y' \\\"-I../my dir\\\"\"",
     "|-DN=\"a b\"|-DM=$(x) y|-I|~/my dir"},
    {"\"arguments\": [\"cc\", \"-DA='b c'\"], \"command\": \"cc -DB\"", "|-DA='b c'"},
    {"\"command\": \"cc -MD -MF x.d -Wp,-MD,y.d,-DKEPT --write-dependencies -fmodules -fplugin=x.so -Xclang "
     "-load "
     "-Xclang -Dx -include-pch p.pch -save-temps -fconserve-stack -std=future --config=c.cfg\"",
     "|-DKEPT"},
    {"\"command\": \"/usr/bin/g++-12 @flags.rsp @absent.modmap -include config.h -m32\"",
     "|-xc++|-DFROM_FILE|-I|~/build/gen|-include|config.h|-m32"},
};

START_TEST(keeps_only_flags_that_change_meaning)
{
    scratch_write("build/flags.rsp", "\xEF\xBB\xBF-DFROM_FILE\r\n-I gen\r\n");
    scratch_write("build/compile_commands.json",
                  sym_printf("[{\"directory\": \"%s/build\", \"file\": \"../src/a.c\", %s}]", scratch_root(),
                             ENTRIES[_i].entry));
    ck_assert_str_eq(flags_of("src/a.c", NULL, (SymList){0}), ENTRIES[_i].flags);
}

START_TEST(an_unlisted_file_has_the_flags_of_the_nearest)
{
    SymList extra = {(Sym[]){sym("-DLAST"), sym("-Iinc")}, 2, 0};
    ck_assert_str_eq(flags_of("a/x.c", NULL, extra), "?|-DLAST|-I|~/inc");
    scratch_write("my db/compile_commands.json",
                  "[{\"directory\": \"..\", \"file\": \"a/x.c\", \"command\": \"cc -DA\"},"
                  " {\"directory\": \"..\", \"file\": \"b/x.c\", \"command\": \"c++ -DB\"},"
                  " {\"directory\": \"..\", \"file\": \"b/x.c\", \"command\": \"cc -DAGAIN\"}]");
    ck_assert_str_eq(flags_of("b/x.c", "my db", extra), "|-xc++|-DB|-DLAST|-I|~/inc");
    ck_assert_str_eq(flags_of("b/deep/y.h", "my db/compile_commands.json", (SymList){0}), "?|-DB");
    ck_assert_str_eq(flags_of("c/y.c", "my db", (SymList){0}), "?|-DA");
}

static const struct {
    const char *text, *message;
} BROKEN[] = {
    {"[\n  {\"file\": }]", "compile_commands.json:2:12: not valid JSON"},
    {"{}", "compile_commands.json:1:1: a compile database is a list"},
    {"[\n{\"file\": \"a.c\"}]", ":2:1: an entry needs the string `directory`"},
    {"[{\"directory\": \".\", \"file\": \"a.c\"}]", "an entry needs `arguments`"},
    {"[{\"directory\": \".\", \"file\": \"a.c\", \"arguments\": [1]}]", "an argument must be a string"},
    {"[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc 'a\"}]", "a quote is not closed"},
    {"[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc @self\"}]", "more than 64 response files"},
};

START_TEST(a_broken_database_is_refused)
{
    scratch_write("self", "@self");
    scratch_write("compile_commands.json", BROKEN[_i].text);
    Error error;
    ck_assert_ptr_null(compile_db_open(scratch_root(), NULL, (SymList){0}, &error));
    ck_assert_msg(strstr(error.message, BROKEN[_i].message), "%s", error.message);
}

START_TEST(a_named_database_must_exist)
{
    Error error;
    ck_assert_ptr_null(compile_db_open(scratch_root(), ".", (SymList){0}, &error));
    ck_assert_msg(strstr(error.message, "compile_commands.json"), "%s", error.message);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, keeps_only_flags_that_change_meaning, 0, COUNT_OF(ENTRIES));
    tcase_add_test(tests, an_unlisted_file_has_the_flags_of_the_nearest);
    tcase_add_loop_test(tests, a_broken_database_is_refused, 0, COUNT_OF(BROKEN));
    tcase_add_test(tests, a_named_database_must_exist);
}

/* Paths, files and other programs. */
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static void assert_holds(const char *path, const char *expected)
{
    Buffer text = {0};
    Error error;
    ck_assert(file_read(path, &text, &error));
    ck_assert_str_eq(text.data, expected);
    buffer_free(&text);
}

START_TEST(paths_are_joined_and_related)
{
    Arena arena = {0};
    ck_assert_str_eq(path_join(&arena, "a/b", "../c//./d/"), "a/c/d");
    ck_assert_str_eq(path_join(&arena, "a", "../../../b"), "../../b");
    ck_assert_str_eq(path_join(&arena, "a", "/../b"), "/b");
    ck_assert_str_eq(path_join(&arena, "a", ".."), "");
    ck_assert_str_eq(path_folder(&arena, "/a"), "/");
    ck_assert_str_eq(path_relative(&arena, "/a/b", "/a/bc/d"), "../bc/d");
    ck_assert_ptr_null(path_inside("a/b", "a/bc"));
    arena_free(&arena);
}
END_TEST

START_TEST(replacing_keeps_permissions_and_links)
{
    Error error;
    struct stat status;
    scratch_write("real", "old");
    ck_assert(chmod("real", S_IRWXU) == 0 && symlink("real", "link") == 0);
    ck_assert(file_replace("link", "new", 3, &error));
    assert_holds("real", "new");
    ck_assert(stat("real", &status) == 0 && (status.st_mode & ALLPERMS) == S_IRWXU);
    ck_assert(!file_create("real", "x", 1, &error) && errno == EEXIST);
    assert_holds("real", "new");
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_alone)
{
    enum { LIMIT = 1 << 20 };
    static const char large[LIMIT * 2];
    Error error;
    glob_t found;
    scratch_write("kept", "old");
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT, LIMIT}), 0);
    ck_assert(!file_replace("kept", large, sizeof large, &error));
    ck_assert_str_eq(error.message, "cannot write kept: File too large");
    assert_holds("kept", "old");
    ck_assert(glob("*", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    globfree(&found);
}
END_TEST

START_TEST(a_program_gets_its_arguments_and_input_as_data)
{
    Buffer input = {0};
    ProcessResult result;
    Error error;
    buffer_printf(&input, "%1000000s", "end");
    ck_assert(process_run((const char *[]){"cat", "-", "$(no such);file", NULL}, &input, &result, &error));
    ck_assert_int_eq(result.status, 1);
    ck_assert_uint_eq(result.out.length, input.length);
    ck_assert_ptr_nonnull(strstr(result.err.data, "$(no such);file"));
    process_result_free(&result);
    buffer_free(&input);
    ck_assert(!process_run((const char *[]){"keylint-no-such-program", NULL}, NULL, &result, &error));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, paths_are_joined_and_related);
    tcase_add_test(tests, replacing_keeps_permissions_and_links);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_alone);
    tcase_add_test(tests, a_program_gets_its_arguments_and_input_as_data);
}

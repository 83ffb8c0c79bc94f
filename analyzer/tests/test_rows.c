/* The built-in rows are all sound. */
#include <stdio.h>
#include <string.h>

#include "apis/apis.h"
#include "base/embedded.h"
#include "tests/support/suite.h"

START_TEST(every_row_parses_and_names_what_exists)
{
    Apis *apis = apis_open(NULL, NULL);
    SymList problems = apis_problems(apis, (Language)_i);
    EACH(problem, problems)
        fprintf(stderr, "%s\n", *problem);
    ck_assert_uint_eq(problems.count, 0);
    apis_close(apis);
}
END_TEST

START_TEST(every_table_is_named_after_a_language)
{
    Apis *apis = apis_open(NULL, NULL);
    unsigned loaded = 1; /* the Redis commands */
    for (Language language = 0; language < LANG_COUNT; language++)
        loaded += apis_libraries(apis, language).count;
    unsigned embedded = 0;
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        embedded += !strncmp(file->path, "apis/", strlen("apis/"));
    ck_assert_uint_eq(loaded, embedded);
    apis_close(apis);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_row_parses_and_names_what_exists, 0, LANG_COUNT);
    tcase_add_test(tests, every_table_is_named_after_a_language);
}

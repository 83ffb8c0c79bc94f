/* The cache on disk: it saves work, and never changes an answer. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "ir/print.h"
#include "project/cache.h"
#include "project/git.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define FOLDER "cache"

enum { SETTLING_MICROSECONDS = 30000 };

static ProgramStats stats;

/* All that a tracer would see of the project, with the first `bodies` bodies of each file. */
static Sym observe(bool cached, uint32_t bodies)
{
    Program *program = scratch_open(&(ProgramOptions){.cache_dir = FOLDER, .no_cache = !cached});
    Arena arena = {0};
    Buffer seen = {0};
    buffer_printf(&seen, "%u seeds, %u define f\n", program_seeds(program, &arena).count,
                  program_defining(program, LANG_PYTHON, SYM("f")).count);
    FileList files = program_files(program);
    EACH(file, files) {
        Unit *unit = program_unit(program, *file);
        for (uint32_t i = 0; i < MIN(bodies, unit->functions.count); i++)
            ir_print_node(&seen, program_body(program, unit->functions.items[i]));
    }
    stats = program_stats(program);
    scratch_close();
    Sym result = sym(buffer_finish(&seen, &arena));
    arena_free(&arena);
    return result;
}

static void write_version(const char *path, int version)
{
    scratch_write(path,
                  sym_printf("import %s\ndef f(a):\n    return a + %d\ndef g(a):\n    return f(a) * %d\n",
                             version % 2 ? "redis" : "other", version, version));
}

static void start_project(void)
{
    ProcessResult result;
    Error error;
    ck_assert(git_run(scratch_root(), GIT_ARGUMENTS("init"), NULL, &result, &error));
    process_result_free(&result);
    write_version("a.py", 1);
    write_version("b.py", 2);
    usleep(SETTLING_MICROSECONDS);
}

static Sym cache_file(struct stat *status)
{
    glob_t found;
    ck_assert(glob(FOLDER "/*", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    Sym path = sym(found.gl_pathv[0]);
    globfree(&found);
    ck_assert_int_eq(stat(path, status), 0);
    return path;
}

START_TEST(a_warm_run_reads_and_writes_nothing)
{
    start_project();
    struct stat before;
    struct stat after;
    Sym cold = observe(true, 2);
    cache_file(&before);
    ck_assert_str_eq(observe(true, 2), cold);
    ck_assert(!stats.files_indexed && !stats.units_lowered && !stats.bodies_lowered &&
              stats.units_cached == 2);
    cache_file(&after);
    ck_assert(after.st_ino == before.st_ino && after.st_size == before.st_size);
}
END_TEST

START_TEST(a_cached_unit_gains_the_bodies_that_it_lacks)
{
    start_project();
    observe(true, 1);
    Sym expected = observe(false, 2);
    ck_assert_str_eq(observe(true, 2), expected);
    ck_assert_str_eq(observe(true, 2), expected);
    ck_assert_uint_eq(stats.bodies_lowered, 0);
}
END_TEST

START_TEST(warm_equals_cold_after_random_changes)
{
    static const char *const paths[] = {"a.py", "b.py", "c.py"};
    static const struct timespec long_ago[] = {{1, 0}, {1, 0}};
    unsigned state = 1;
    start_project();
    for (int round = 0; round < 40; round++) {
        const char *path = paths[(size_t)rand_r(&state) % COUNT_OF(paths)];
        int change = rand_r(&state) % 10;
        if (change == 0)
            unlink(path);
        else if (change == 1)
            rename(path, paths[0]);
        else
            write_version(path, change);
        /* Every version has the same size and, now, the same time of writing. */
        utimensat(AT_FDCWD, path, long_ago, 0);
        usleep(round % 2 * SETTLING_MICROSECONDS);
        ck_assert_str_eq(observe(true, 2), observe(false, 2));
    }
}
END_TEST

START_TEST(damage_is_a_miss)
{
    start_project();
    Sym expected = observe(true, 2);
    struct stat status;
    Buffer sound = {0};
    Error error;
    Sym path = cache_file(&status);
    ck_assert(file_read(path, &sound, &error));
    for (size_t at = 0; at < sound.length; at += 29) {
        sound.data[at] ^= 1;
        scratch_write_bytes(path, sound.data, sound.length);
        sound.data[at] ^= 1;
        ck_assert_str_eq(observe(true, 2), expected);
        scratch_write_bytes(path, sound.data, at);
        ck_assert_str_eq(observe(true, 2), expected);
    }
    buffer_free(&sound);
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_is_no_fault)
{
    start_project();
    scratch_write(FOLDER, "a file in the folder's place");
    ck_assert_str_eq(observe(true, 2), observe(false, 2));
}
END_TEST

START_TEST(a_committed_cache_is_not_trusted)
{
    start_project();
    observe(true, 2);
    ProcessResult result;
    Error error;
    ck_assert(git_run(scratch_root(), GIT_ARGUMENTS("add", FOLDER), NULL, &result, &error));
    process_result_free(&result);
    observe(true, 2);
    ck_assert(!stats.files_cached && !stats.units_cached);
}
END_TEST

/* Puts a record of `byte`s under that key, and checks each record that it finds. */
static bool put_and_verify(uint64_t salt, uint8_t byte)
{
    static uint8_t block[100 * 1024];
    Cache *cache = cache_open(FOLDER, "/root", salt);
    bool sound = true;
    for (uint8_t key = 1; key <= 4; key++) {
        Blob blob = cache_get(cache, key);
        memset(block, key + (int)salt, sizeof block);
        sound &= !blob.data || (blob.size == sizeof block && memcmp(blob.data, block, sizeof block) == 0);
        if (key == byte)
            cache_put(cache, key, block, sizeof block);
    }
    cache_close(cache);
    return sound;
}

START_TEST(concurrent_runs_of_two_builds_keep_it_sound_and_small)
{
    scratch_root();
    for (uint8_t child = 1; child <= 4; child++) {
        if (fork() != 0)
            continue;
        bool sound = true;
        for (int round = 0; round < 60; round++)
            sound &= put_and_verify(child == 4 && round < 10, child);
        _exit(!sound);
    }
    for (int status = 0; wait(&status) > 0;)
        ck_assert_int_eq(status, 0);
    struct stat status;
    cache_file(&status);
    ck_assert_int_lt(status.st_size, 3 << 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_warm_run_reads_and_writes_nothing);
    tcase_add_test(tests, a_cached_unit_gains_the_bodies_that_it_lacks);
    tcase_add_test(tests, warm_equals_cold_after_random_changes);
    tcase_add_test(tests, damage_is_a_miss);
    tcase_add_test(tests, a_cache_that_cannot_be_written_is_no_fault);
    tcase_add_test(tests, a_committed_cache_is_not_trusted);
    tcase_add_test(tests, concurrent_runs_of_two_builds_keep_it_sound_and_small);
}

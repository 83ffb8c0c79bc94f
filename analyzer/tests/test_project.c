/* Opening a project: its root, what is skipped, awkward files, and overlays. */
#include <malloc.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "project/git.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define SEED "import redis\n"

static Arena arena;

static void free_arena(void)
{
    arena_free(&arena);
}

static const char *paths_of(FileList files)
{
    Buffer text = {0};
    buffer_puts(&text, "");
    EACH(file, files)
        buffer_printf(&text, "%s%s", text.length ? " " : "", (*file)->path);
    return buffer_finish(&text, &arena);
}

static const char *seeds(void)
{
    return paths_of(program_seeds(scratch_program(), &arena));
}

static Program *open_path(const char *path, bool force_exclude)
{
    ProgramOptions options = {.no_cache = true, .force_exclude = force_exclude};
    PUSH(&arena, options.paths, sym(path));
    return scratch_open(&options);
}

static void git(const char *const *arguments)
{
    ProcessResult result;
    Error error;
    ck_assert(git_run(scratch_root(), arguments, NULL, &result, &error));
    ck_assert_msg(result.status == 0, "%s", result.err.data);
    process_result_free(&result);
}

static void write_skipped_places(void)
{
    const char *const paths[] = {"app/a.py",        "app/test_a.py", "app/vendor/models.py", "app/gen_a.py",
                                 "gen_kept.py",     "build/b.py",    "env/lib/c.py",         "legacy/d.py",
                                 "tests/test_e.py", "vendor/f/g.py"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        scratch_write(paths[i], SEED);
    scratch_write("env/pyvenv.cfg", "");
    scratch_write(".gitignore", "build/\ngen_*\n");
    scratch_write("keylint.json", "{\"exclude\": [\"legacy/**\"]}");
    scratch_write("a.rb", "Redis.new");
    scratch_write("b.rb", "# REDISTRIBUTION; redistribute");
    Buffer packed = {0};
    for (int i = 0; i < 200; i++)
        buffer_puts(&packed, "a=redis.get(b);");
    scratch_write("packed.js", buffer_finish(&packed, &arena));
    git(GIT_ARGUMENTS("init"));
    git(GIT_ARGUMENTS("add", "--force", "gen_kept.py"));
}

START_TEST(skipped_places_are_counted_and_still_reachable)
{
    write_skipped_places();
    Program *program = scratch_open(NULL);
    ck_assert_str_eq(seeds(), "app/a.py app/vendor/models.py gen_kept.py");
    ProgramCounts counts = program_counts(program, &arena);
    ck_assert(counts.files == 3 && counts.skipped[SKIP_TEST] == 2 && counts.skipped[SKIP_EXCLUDED] == 1);
    ck_assert(counts.skipped[SKIP_IGNORED] == 1 && counts.skipped[SKIP_MINIFIED] == 1);
    ck_assert(counts.skipped_folders[SKIP_IGNORED] == 1 && counts.skipped_folders[SKIP_DEPENDENCY] == 2);
    ck_assert(counts.foreign.count == 1 && counts.foreign.items[0].files == 1);
    ck_assert_int_eq(scratch_file("vendor/f/g.py")->skip, SKIP_DEPENDENCY);
    ck_assert_str_eq(paths_of(program_folder(program, &arena, "vendor/f")), "vendor/f/g.py");
    ck_assert_str_eq(paths_of(program_folder(program, &arena, "app")), "app/a.py app/gen_a.py app/test_a.py");
}
END_TEST

START_TEST(ignored_files_are_found_among_few_or_many_untracked_ones)
{
    scratch_write(".gitignore", "out/\n*_gen.py\n");
    const char *const paths[] = {"a/kept.py", "a/b_gen.py", "a/out/c.py", "a/new/d.py", "a/new/e_gen.py"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        scratch_write(paths[i], SEED);
    scratch_write("a/pyvenv.cfg", "");
    for (int i = 0; i < _i * 300; i++)
        scratch_write(sym_printf("a/%d.py", i), "");
    git(GIT_ARGUMENTS("init"));
    git(GIT_ARGUMENTS("add", "a/kept.py"));
    scratch_open(NULL);
    ck_assert_str_eq(seeds(), "a/kept.py a/new/d.py");
}
END_TEST

START_TEST(bundles_and_copies_of_go_modules_are_skipped)
{
    scratch_write("a.js", "/******/ (() => { // webpackBootstrap\nredis.get(k)\n");
    scratch_write("b.js", "var __commonJS = (cb, mod) => {};\nredis.get(k)\n");
    scratch_write("pkg/mod/example.com/cache@v1.2.3/c.go", "var redis int\n");
    scratch_write("routes/@v1/d.js", "redis.get(k)\n");
    scratch_open(NULL);
    ck_assert_str_eq(seeds(), "routes/@v1/d.js");
}
END_TEST

START_TEST(a_named_place_is_analysed_unless_forced)
{
    static const char *const named[][2] = {
        {"tests", "tests/test_e.py"}, {"vendor/f", "vendor/f/g.py"}, {"build/b.py", "build/b.py"},
        {"legacy", "legacy/d.py"},    {"packed.js", "packed.js"},
    };
    write_skipped_places();
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        ck_assert_uint_eq(program_counts(open_path(named[i][0], false), &arena).selected, 1);
        ck_assert_ptr_nonnull(strstr(seeds(), named[i][1]));
        ck_assert(!scratch_file("app/a.py")->selected);
        ck_assert_uint_eq(program_counts(open_path(named[i][0], true), &arena).selected, 0);
    }
}
END_TEST

START_TEST(the_root_is_the_nearest_marked_folder)
{
    scratch_write("service/keylint.json", "{}");
    scratch_write("service/src/a.py", "");
    Program *program = open_path("service/src/a.py", false);
    ck_assert_str_eq(program_root(program), sym_printf("%s/service", scratch_root()));
    ck_assert_str_eq(program_repository(program), scratch_root());
    Error error;
    ProgramOptions options = {0};
    PUSH(&arena, options.paths, SYM("absent"));
    ck_assert_ptr_null(program_open(&options, &error));
    ck_assert_str_eq(error.message, "cannot read absent: No such file or directory");
}
END_TEST

START_TEST(links_and_pipes_do_not_trap_the_walk)
{
    scratch_write("a/b.py", SEED);
    ck_assert(symlink("..", "a/up") == 0 && symlink("loop.py", "loop.py") == 0 &&
              symlink("a/b.py", "c.py") == 0);
    ck_assert_int_eq(mkfifo("pipe.py", S_IRWXU), 0);
    Program *program = scratch_open(NULL);
    ck_assert_str_eq(paths_of(program_files(program)), "a/b.py");
    ck_assert_ptr_eq(scratch_file("a/up/c.py"), scratch_file("a/b.py"));
    ck_assert_ptr_null(program_find_file(program, "pipe.py"));
}
END_TEST

START_TEST(what_cannot_be_read_is_said)
{
    enum { NOBODY = 65534, TOO_LARGE = 17 << 20 };
    scratch_write("large.py", SEED);
    scratch_write("large_data.py", "x = 1\n");
    scratch_write("locked.py", "");
    scratch_write("locked/a.py", "");
    ck_assert(truncate("large.py", TOO_LARGE) == 0 && truncate("large_data.py", TOO_LARGE) == 0);
    ck_assert(chmod(".", ACCESSPERMS) == 0 && chmod("locked.py", 0) == 0 && chmod("locked", 0) == 0);
    uid_t user = geteuid();
    ck_assert_int_eq(seteuid(user ? user : NOBODY), 0);
    Program *program = scratch_open(NULL);
    ck_assert(seteuid(user) == 0 && chmod("locked", S_IRWXU) == 0);
    UnreadList unread = program_unread(program, &arena);
    ck_assert_uint_eq(unread.count, 3);
    ck_assert_str_eq(unread.items[0].reason, "the file is larger than the limit of 16 MiB");
    ck_assert_str_eq(unread.items[1].reason, "the folder cannot be read: Permission denied");
    ck_assert_str_eq(unread.items[2].reason, "the file cannot be read: Permission denied");
    ck_assert_ptr_nonnull(program_unit(program, scratch_file("large_data.py"))->failure);
}
END_TEST

START_TEST(positions_count_characters_in_any_encoding)
{
    static const char utf16[] = "\xFF\xFEr\0e\0d\0i\0s\0\n\0";
    scratch_write_bytes("a.py", utf16, sizeof utf16 - 1);
    scratch_write("b.py", "\xEF\xBB\xBFx\r\n\xE9é😀y\r\n");
    scratch_open(NULL);
    ck_assert_str_eq(source_text(scratch_file("a.py")).data, "redis\n");
    SourceFile *file = scratch_file("b.py");
    Span line = source_line(file, 2);
    Position position = source_position(file, line.end - 1);
    ck_assert(line.start == 3 && source_text(file).data[line.end - 1] == 'y');
    ck_assert(position.line == 2 && position.column == 4 && position.utf16_column == 5);
}
END_TEST

START_TEST(overlays_replace_add_and_remove)
{
    scratch_write("a.py", SEED);
    scratch_write("c.py", SEED);
    scratch_write("keylint.json", "{\"store\": \"new\"}");
    ProgramOptions options = {.no_cache = true};
    PUSH(&arena, options.overlays, (Overlay){"a.py", NULL, 0});
    PUSH(&arena, options.overlays, (Overlay){"gone/b.py", SEED, strlen(SEED)});
    PUSH(&arena, options.overlays, (Overlay){"keylint.json", NULL, 0});
    Program *program = scratch_open(&options);
    ck_assert_str_eq(seeds(), "c.py gone/b.py");
    ck_assert_str_eq(config_settings(program_config(program), "c.py")->store, "");
    const Unit *untouched = program_unit(program, scratch_file("gone/b.py"));
    ck_assert_uint_eq(program_unit(program, scratch_file("c.py"))->functions.count, 0);

    static const char edited[] = "def f(): pass";
    program_overlay(program, (Overlay){"c.py", edited, strlen(edited)});
    program_reload(program, "a.py");
    ck_assert_str_eq(seeds(), "a.py gone/b.py");
    ck_assert_str_eq(paths_of(program_defining(program, LANG_PYTHON, SYM("f"))), "c.py");
    ck_assert_uint_eq(program_unit(program, scratch_file("c.py"))->functions.count, 1);
    ck_assert_ptr_eq(program_unit(program, scratch_file("gone/b.py")), untouched);
    ck_assert_uint_eq(program_stats(program).units_lowered, 3);
}
END_TEST

START_TEST(memory_stays_flat_over_many_edits)
{
    /* Each edit has a new literal, whose text is interned for good. */
    enum { WARM_UP = 50, EDITS = 1000, ALLOWANCE = 128 * EDITS };
    scratch_write("a.py", "");
    Program *program = scratch_open(&(ProgramOptions){.cache_dir = ".git/cache"});
    SourceFile *file = scratch_file("a.py");
    size_t before = 0;
    for (int i = 0; i < WARM_UP + EDITS; i++) {
        before = i == WARM_UP ? mallinfo2().uordblks : before;
        const char *text = arena_printf(&arena, SEED "def f():\n    return %d\n", i);
        program_overlay(program, (Overlay){"a.py", text, strlen(text)});
        program_defining(program, LANG_PYTHON, SYM("f"));
        program_body(program, program_unit(program, file)->functions.items[0]);
        arena_reset(&arena);
    }
    ck_assert_uint_le(mallinfo2().uordblks, before + ALLOWANCE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, skipped_places_are_counted_and_still_reachable);
    tcase_add_test(tests, bundles_and_copies_of_go_modules_are_skipped);
    tcase_add_loop_test(tests, ignored_files_are_found_among_few_or_many_untracked_ones, 0, 2);
    tcase_add_test(tests, a_named_place_is_analysed_unless_forced);
    tcase_add_test(tests, the_root_is_the_nearest_marked_folder);
    tcase_add_test(tests, links_and_pipes_do_not_trap_the_walk);
    tcase_add_test(tests, what_cannot_be_read_is_said);
    tcase_add_test(tests, positions_count_characters_in_any_encoding);
    tcase_add_test(tests, overlays_replace_add_and_remove);
    tcase_add_test(tests, memory_stays_flat_over_many_edits);
}

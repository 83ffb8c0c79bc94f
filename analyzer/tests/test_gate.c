/* Fingerprints, the matching of accepted findings, and the reading of suppression comments. */
#include <string.h>

#include "gate/baseline.h"
#include "gate/directive.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static Arena arena;

/* `inputs` has one letter for each. */
static Finding *finding_in(const char *path, const char *key, const char *inputs)
{
    SourceFile *file = NEW(&arena, SourceFile);
    file->path = sym(path);
    Finding *finding = NEW(&arena, Finding);
    *finding = (Finding){
        .rule = SYM("missing-param"), .level = LEVEL_ERROR, .site = {{.file = file}, SYM("get")}, .key = key};
    for (; *inputs; inputs++)
        PUSH(&arena, finding->inputs, sym_n(inputs, 1));
    return finding;
}

static FindingList list_of(Finding *first, Finding *second)
{
    FindingList list = {0};
    PUSH(&arena, list, first);
    if (second)
        PUSH(&arena, list, second);
    return list;
}

static FindingList new_since(FindingList before, FindingList now)
{
    AcceptanceList accepted = acceptances_of(&arena, before);
    accept_findings(&arena, &accepted, &now);
    return now;
}

START_TEST(a_fingerprint_ignores_the_file_and_the_order_of_inputs)
{
    uint64_t fingerprint = fingerprint_of(&arena, finding_in("a.py", "k:{id}", "ab"));
    ck_assert_uint_eq(fingerprint_of(&arena, finding_in("b.py", "k:{id}", "ba")), fingerprint);
    ck_assert_uint_ne(fingerprint_of(&arena, finding_in("a.py", "k:{id}", "a")), fingerprint);
    ck_assert_uint_ne(fingerprint_of(&arena, finding_in("a.py", "j:{id}", "ab")), fingerprint);
}
END_TEST

/* Code-scanning services match alerts across releases by it. */
START_TEST(a_fingerprint_keeps_its_value)
{
    ck_assert_str_eq(fingerprint_text(&arena, finding_in("a.py", "k:{id}", "ab")), "e14ce15f86090e13");
}
END_TEST

static const struct {
    const char *key, *inputs;
    Level level;
    bool accepted;
} SUCCESSORS[] = {
    {"k:{id}", "ab", LEVEL_WARNING, true},     {"k:{id}", "ab", LEVEL_NOTE, true},
    {"k:{id}", "b", LEVEL_WARNING, true},      {"k:{id}:{a}", "b", LEVEL_WARNING, true},
    {"k:{id}", "ab", LEVEL_ERROR, false},      {"k:{id}", "abc", LEVEL_WARNING, false},
    {"k:{id}:{a}", "c", LEVEL_WARNING, false}, {"other:{id}", "b", LEVEL_WARNING, false},
    {"k:{id}:{c}", "ab", LEVEL_WARNING, true}, {"k:{c}", "ab", LEVEL_WARNING, false},
};

START_TEST(a_milder_fault_is_accepted_and_a_worse_one_is_new)
{
    Finding *before = finding_in("a.py", "k:{id}", "ab");
    before->level = LEVEL_WARNING;
    Finding *now = finding_in("renamed.py", SUCCESSORS[_i].key, SUCCESSORS[_i].inputs);
    now->level = SUCCESSORS[_i].level;
    ck_assert_uint_eq(new_since(list_of(before, NULL), list_of(now, NULL)).count, !SUCCESSORS[_i].accepted);
}
END_TEST

START_TEST(of_two_copies_the_one_in_another_file_is_new)
{
    Finding *old = finding_in("z.py", "k:{id}", "a");
    Finding *copy = finding_in("a.py", "k:{id}", "a");
    FindingList fresh = new_since(list_of(old, NULL), list_of(copy, old));
    ck_assert_uint_eq(fresh.count, 1);
    ck_assert_ptr_eq(fresh.items[0], copy);
}
END_TEST

START_TEST(a_milder_fault_does_not_take_the_entry_of_an_exact_one)
{
    Finding *old = finding_in("a.py", "k:{id}", "ab");
    Finding *milder = finding_in("a.py", "k:{id}", "a");
    FindingList fresh = new_since(list_of(old, NULL), list_of(milder, old));
    ck_assert_uint_eq(fresh.count, 1);
    ck_assert_ptr_eq(fresh.items[0], milder);
}
END_TEST

START_TEST(a_key_of_any_bytes_survives_the_file)
{
    scratch_write("a.py", "");
    Finding *finding = finding_in("caf\xe9.py", "caf\xe9\"\n:{id}", "a");
    FindingList findings = list_of(finding, finding);
    Error error;
    AcceptanceList read;
    ck_assert(baseline_write(BASELINE_FILE, acceptances_of(&arena, findings), &error));
    ck_assert(baseline_read(&arena, BASELINE_FILE, &read, &error));
    ck_assert_uint_eq(read.count, 1);
    ck_assert_uint_eq(accept_findings(&arena, &read, &findings).count, 2);
}
END_TEST

/* `read` is the line that the comment is about and its rules, or its problem, or "" for no directive. */
static const struct {
    const char *path, *text, *read;
} COMMENTS[] = {
    {"a.py", "x = 1  # keylint: ignore[a] why\ny\n", "1 a"},
    {"a.py", "# keylint:ignore[a, b] why\n# more\nx\n", "3 a b"},
    {"a.py", "x = '#'  # noqa  # keylint: ignore[a] why\r\n", "1 a"},
    {"a.py", "x = '# keylint: ignore[a] why'\n", ""},
    {"a.py", "x = 1 // keylint\n", ""},
    {"a.py", "# keylint: this is prose\n# keylint ignores it\n# see keylint: ignore[a]\n", ""},
    {"a.c", "/* keylint: ignore[a] why */\nx;\n", "2 a"},
    {"a.c", "/* keylint: ignore[a] why */ x;\ny;\n", "1 a"},
    {"a.c", "/*\n * keylint: ignore[a] why\n */\nx;\n", "4 a"},
    {"a.c", "x = 1'000; // keylint: ignore[a] why\n", "1 a"},
    {"a.c", "/* keylint: ignore[a] */ x;\n", "it gives no reason"},
    {"a.go", "//keylint:ignore[a] \xe5\x85\xb1\xe6\x9c\x89\nx\n", "2 a"},
    {"a.php", "<?php\n# keylint: ignore[a] why\nx();\n", "3 a"},
    {"a.ts", "x(`// keylint: ignore[a] why`)\n", ""},
    {"a.js", "// keylint: ignore[a] -\n", "it gives no reason"},
    {"a.js", "// keylint: ignore[] why\n", "it names no rule"},
    {"a.js", "// keylint: ignore a why\n", "it names no rule in square brackets"},
    {"a.js", "// keylint: ignroe[a] why\n", "it is misspelt"},
    {"a.js", "// keylint ignore[a] why\n", "it is misspelt"},
    {"a.js", "// keylint: disable-next-line a\n", "it is misspelt"},
};

START_TEST(comments_are_read_in_every_language)
{
    scratch_write(COMMENTS[_i].path, COMMENTS[_i].text);
    scratch_open(NULL);
    DirectiveList directives = directives_in(&arena, scratch_file(COMMENTS[_i].path));
    Buffer read = {0};
    EACH(directive, directives) {
        if (directive->problem) {
            buffer_puts(&read, directive->problem);
            continue;
        }
        buffer_printf(&read, "%u", directive->line);
        EACH(rule, directive->rules)
            buffer_printf(&read, " %s", *rule);
    }
    ck_assert_str_eq(buffer_finish(&read, &arena), COMMENTS[_i].read);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_fingerprint_ignores_the_file_and_the_order_of_inputs);
    tcase_add_test(tests, a_fingerprint_keeps_its_value);
    tcase_add_loop_test(tests, a_milder_fault_is_accepted_and_a_worse_one_is_new, 0, COUNT_OF(SUCCESSORS));
    tcase_add_test(tests, of_two_copies_the_one_in_another_file_is_new);
    tcase_add_test(tests, a_milder_fault_does_not_take_the_entry_of_an_exact_one);
    tcase_add_test(tests, a_key_of_any_bytes_survives_the_file);
    tcase_add_loop_test(tests, comments_are_read_in_every_language, 0, COUNT_OF(COMMENTS));
}

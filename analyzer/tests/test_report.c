/* The formats, on findings that are made by hand. */
#include <string.h>

#include "base/utf8.h"
#include "report/report.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static Arena arena;

static Location place_of(const char *path, const char *text)
{
    SourceFile *file = scratch_file(path);
    const char *data = source_text(file).data;
    const char *found = strstr(data, text);
    ck_assert_ptr_nonnull(found);
    return (Location){file, {(uint32_t)(found - data), (uint32_t)(found - data + (long)strlen(text))}};
}

static Finding *finding_at(Location at, const char *label)
{
    Finding *finding = NEW(&arena, Finding);
    *finding = (Finding){.rule = SYM("missing-param"),
                         .level = LEVEL_ERROR,
                         .message = "`status` is not in the key",
                         .site = {at, SYM("get")},
                         .key = "orders:{id}"};
    PUSH(&arena, finding->trace, (Step){at, label});
    return finding;
}

static const char *printed(Finding *finding, const char *format, Style style)
{
    Report report = {.root = scratch_root(), .findings = {&finding, 1, 1}};
    Buffer out = {0};
    report_print(&out, &report, SUBJECT_FINDINGS, format_find(format), style);
    return buffer_finish(&out, &arena);
}

static const char *text_of(Finding *finding)
{
    return printed(finding, "text", (Style){0});
}

#define assert_holds(text, part) ck_assert_msg(strstr((text), (part)), "no `%s` in:\n%s", (part), (text))

START_TEST(text_shows_the_steps_by_file_and_line)
{
    scratch_write("keys.py", "KEY = 'orders'\n");
    scratch_write("a.py", "def get(id, status):\n\n\n\n\n\n\n\n\n    hit = r.get(key)\n");
    scratch_open(NULL);
    Finding *finding = finding_at(place_of("a.py", "r.get"), "key is orders:{id}");
    PUSH(&arena, finding->trace, (Step){place_of("keys.py", "'orders'"), "built here"});
    PUSH(&arena, finding->trace, (Step){place_of("a.py", "status"), "this input"});
    finding->consequence = "two calls get one answer";
    finding->help = "add it";
    ck_assert_str_eq(text_of(finding), "error[missing-param]: `status` is not in the key\n"
                                       "  --> a.py:10:11\n"
                                       "   |\n"
                                       " 1 | def get(id, status):\n"
                                       "   |             ------ this input\n"
                                       "10 |     hit = r.get(key)\n"
                                       "   |           ^^^^^ key is orders:{id}\n"
                                       "  ::: keys.py:1:7\n"
                                       "   |\n"
                                       " 1 | KEY = 'orders'\n"
                                       "   |       -------- built here\n"
                                       "   = two calls get one answer\n"
                                       "   = help: add it\n"
                                       "\n"
                                       "0 files, 0 cache operations, 0 traced: 1 error\n");
}
END_TEST

START_TEST(the_underline_follows_tabs_wide_characters_and_escapes)
{
    scratch_write("a.py", "\t'\xe6\x97\xa5\x1b\xe9' + call\r\n");
    scratch_open(NULL);
    assert_holds(text_of(finding_at(place_of("a.py", "call"), "here")),
                 "1 |     '\xe6\x97\xa5\\x1b\\xe9' + call\n"
                 "  |                    ^^^^ here\n");
}
END_TEST

START_TEST(a_very_long_line_is_shown_around_the_span)
{
    scratch_write("a.py", arena_printf(&arena, "x = %0500d + call + %0500d\n", 0, 0));
    scratch_open(NULL);
    const char *text = text_of(finding_at(place_of("a.py", "call"), "here"));
    assert_holds(text,
                 arena_printf(&arena, "1 | ...%037d + call + %0113d...\n  | %43s^^^^ here\n", 0, 0, ""));
}
END_TEST

START_TEST(only_the_style_brings_escape_codes)
{
    scratch_write("a.py", "call\n");
    scratch_open(NULL);
    Finding *finding = finding_at(place_of("a.py", "call"), "\033[2J");
    finding->message = "\033]0;title\a \xe2\x80\xae"; // NOLINT(misc-misleading-bidirectional)
    ck_assert_ptr_null(strchr(text_of(finding), '\033'));
    assert_holds(text_of(finding), "\\x1b]0;title\\x07 \\u202e");
    assert_holds(printed(finding, "text", (Style){.color = true}), "\033[1;31merror[missing-param]\033[0m");
}
END_TEST

START_TEST(a_finding_with_no_file_prints_in_every_format)
{
    scratch_write("a.py", "");
    Finding *finding = finding_at((Location){0}, "12 keys");
    const char *text = printed(finding, FORMATS[_i].name, (Style){0});
    assert_holds(text, "`status` is not in the key");
    ck_assert_ptr_null(strstr(text, "(null)"));
}
END_TEST

START_TEST(a_message_cannot_start_another_annotation_or_a_link)
{
    scratch_write("a,b.py", "call\n");
    scratch_open(NULL);
    Finding *finding = finding_at(place_of("a,b.py", "call"), "here");
    finding->message = "100%\n::error::[x](y)";
    ck_assert_str_eq(printed(finding, "github", (Style){0}),
                     "::error file=a%2Cb.py,line=1,endLine=1,col=1,endColumn=5,title=missing-param::"
                     "100%25\\x0a::error::[x](y)\n");
    assert_holds(printed(finding, "sarif", (Style){0}), "\\\\[x\\\\](y)");
}
END_TEST

START_TEST(bytes_that_are_not_utf8_are_replaced)
{
    static const char *const CASES[][2] = {
        {"caf\xc3\xa9 \xf0\x9f\x94\x91", "caf\xc3\xa9 \xf0\x9f\x94\x91"},
        {"caf\xe9!", "caf\xef\xbf\xbd!"},
        {"\xc0\x80", "\xef\xbf\xbd\xef\xbf\xbd"},
        {"\xed\xa0\x80", "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd"},
        {"\xe6\x97", "\xef\xbf\xbd\xef\xbf\xbd"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Buffer out = {0};
        utf8_append_valid(&out, CASES[i][0], strlen(CASES[i][0]));
        ck_assert_str_eq(buffer_finish(&out, &arena), CASES[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, text_shows_the_steps_by_file_and_line);
    tcase_add_test(tests, the_underline_follows_tabs_wide_characters_and_escapes);
    tcase_add_test(tests, a_very_long_line_is_shown_around_the_span);
    tcase_add_test(tests, only_the_style_brings_escape_codes);
    tcase_add_loop_test(tests, a_finding_with_no_file_prints_in_every_format, 0, (int)FORMAT_COUNT);
    tcase_add_test(tests, a_message_cannot_start_another_annotation_or_a_link);
    tcase_add_test(tests, bytes_that_are_not_utf8_are_replaced);
}

/* Matching, intersection and outlines. The matcher and the intersection share no algorithm, so each checks
 * the other. */
#include <string.h>

#include "link/match.h"
#include "link/meet.h"
#include "link/parts.h"
#include "tests/support/suite.h"
#include "tests/support/templates.h"

static Arena arena;

static Template key(const char *text)
{
    return template_of(&arena, text);
}

static bool matches(const char *template, const char *text)
{
    return template_matches(key(template), text, strlen(text));
}

START_TEST(a_key_matches_by_text_and_alphabet)
{
    ck_assert(matches("user:{id:d}:posts", "user:42:posts"));
    ck_assert(!matches("user:{id:d}:posts", "user:me:posts"));
    ck_assert(!matches("user:{id:d}", "user:42:posts"));
    ck_assert(matches("user:{name}", "user:a:b"));
    ck_assert(matches("{?}:x", "a:x:x"));
    char long_key[2000] = "k:";
    memset(long_key + 2, '7', sizeof long_key - 3);
    ck_assert(matches("k:{a:d}{b:d}{c:d}{d:d}", long_key));
    ck_assert(!matches("k:{a:d}{b:d}{c:d}{d:d}x", long_key));
}
END_TEST

START_TEST(patterns_cover_whole_templates)
{
    ck_assert(template_within_glob(key("flags:{name}"), "flags:*"));
    ck_assert(template_within_glob(key("flags:{name}:on"), "flags:{x}:on"));
    ck_assert(!template_within_glob(key("{kind}:{name}"), "flags:*"));
    ck_assert(!template_within_glob(key("flags:{name}"), "flags:beta"));
    ck_assert(template_has_prefix(key("t:{shop:t}:cart"), "t:{tenant}:"));
    ck_assert(!template_has_prefix(key("t:{user}:cart:{shop:t}"), "t:{tenant}:"));
    ck_assert(!template_has_prefix(key("cart:t:{shop:t}:"), "t:{tenant}:"));
}
END_TEST

START_TEST(the_matcher_prefers_the_most_literal_text)
{
    Template templates[] = {key("{any}"), key("user:{id}"), key("user:{id}:posts"), key("{p:s}:{id:d}:cart")};
    const Matcher *matcher = matcher_new(&arena, templates, COUNT_OF(templates));
    ck_assert_int_eq(matcher_find(matcher, "user:1:posts", 12), 2);
    ck_assert_int_eq(matcher_find(matcher, "user:1", 6), 1);
    ck_assert_int_eq(matcher_find(matcher, "eu:7:cart", 9), 3);
    ck_assert_int_eq(matcher_find(matcher, "x", 1), 0);
    ck_assert_int_eq(matcher_find(matcher_new(&arena, templates + 1, 3), "order:1", 7), -1);
}
END_TEST

START_TEST(a_witness_names_both_requests)
{
    Witness witness;
    ck_assert(template_meet(key("user:{name}"), key("user:{id:d}:posts"), NULL, &arena, &witness));
    ck_assert_str_eq(witness.key, "user:1:posts");
    ck_assert_str_eq(witness.requests[0], "name=1:posts");
    ck_assert_str_eq(witness.requests[1], "id=1");
    ck_assert(!template_meet(key("user:{id:d}"), key("user:{id:d}:posts"), NULL, NULL, NULL));
}
END_TEST

static void assert_outline(const char *template, const char *text, const char *version)
{
    Outline outline = key_outline(&arena, key(template));
    ck_assert_str_eq(outline.text, text);
    ck_assert_str_eq(outline.version, version);
}

START_TEST(an_outline_is_the_same_with_any_version_or_none)
{
    assert_outline("orders:{id}", "orders:\1", "");
    assert_outline("orders:v3:{id}", "orders:\1", "v3");
    assert_outline("v1.2:orders:{id}", "orders:\1", "v1.2");
    assert_outline("orders_v2:{id}", "orders:\1", "v2");
    assert_outline("ordersV2:{id}", "orders:\1", "V2");
    assert_outline("orders:{release:v}:{id}", "orders:\1", "*");
    assert_outline("geo:ipv4:env1:v2x:{id}", "geo:ipv4:env1:v2x:\1", "");
    assert_outline("doc:v{revision:o}", "doc:v\1", "");
}
END_TEST

static unsigned short seed[3] = {20, 27, 1};

static unsigned pick(unsigned count)
{
    return (unsigned)nrand48(seed) % count;
}

static const char LETTERS[] = "1a:";

static Template random_template(int depth)
{
    Template template = {0};
    for (unsigned count = 1 + pick(depth ? 2 : 3); count > 0; count--) {
        Part part = {.text = sym_n(LETTERS + pick(3), 1)};
        unsigned kind = pick(depth ? 4 : 6);
        if (kind == 2 || kind == 3) {
            part = (Part){
                .kind = PART_HOLE, .text = SYM("x"), .chars = (Chars)pick(4), .min_width = 1 + pick(2)};
            part.max_width = pick(2) ? 0 : part.min_width + pick(2);
        } else if (kind > 3) {
            part.kind = kind == 4 ? PART_OPTIONAL : PART_REPEAT;
            part.inner = random_template(depth + 1);
        }
        PUSH(&arena, template, part);
    }
    return template;
}

static bool share_a_key(Template a, Template b, char *text, size_t length)
{
    enum { LONGEST = 5 };
    if (template_matches(a, text, length) && template_matches(b, text, length))
        return true;
    for (size_t i = 0; length < LONGEST && LETTERS[i]; i++) {
        text[length] = LETTERS[i];
        if (share_a_key(a, b, text, length + 1))
            return true;
    }
    return false;
}

START_TEST(witnesses_are_real_and_brute_force_finds_no_more)
{
    int met = 0;
    for (int round = 0; round < 2000; round++) {
        Template a = random_template(0);
        Template b = random_template(0);
        Witness witness;
        char text[8] = "";
        if (template_meet(a, b, NULL, &arena, &witness)) {
            ck_assert(template_matches(a, witness.key, sym_length(witness.key)));
            ck_assert(template_matches(b, witness.key, sym_length(witness.key)));
            met++;
        } else {
            ck_assert_msg(!share_a_key(a, b, text, 0), "round %d missed %s", round, text);
        }
    }
    ck_assert_int_gt(met, 300);
    ck_assert_int_lt(met, 1700);
}
END_TEST

static void free_arena(void)
{
    arena_free(&arena);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, a_key_matches_by_text_and_alphabet);
    tcase_add_test(tests, patterns_cover_whole_templates);
    tcase_add_test(tests, the_matcher_prefers_the_most_literal_text);
    tcase_add_test(tests, a_witness_names_both_requests);
    tcase_add_test(tests, an_outline_is_the_same_with_any_version_or_none);
    tcase_add_test(tests, witnesses_are_real_and_brute_force_finds_no_more);
}

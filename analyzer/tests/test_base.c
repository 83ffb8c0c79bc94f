#include "base/map.h"
#include "base/sym.h"
#include "base/words.h"
#include "tests/support/suite.h"

START_TEST(names_match_as_whole_words_in_any_style)
{
    ck_assert(name_has_phrase("ShopID", "shop_id"));
    ck_assert(name_has_phrase("current_shopId", "shop_id"));
    ck_assert(!name_has_phrase("workshop_id", "shop_id"));
    ck_assert(name_has_word("X-Org-Id", "tenant org"));
    ck_assert(name_has_word("HTTPTenantContext", "tenant org"));
    ck_assert(!name_has_word("origin", "tenant org"));
    ck_assert(word_in(word_last("userIDs"), "ids"));
}
END_TEST

START_TEST(equal_text_is_one_symbol)
{
    ck_assert_ptr_eq(sym_printf("a%d", 1), SYM("a1"));
    ck_assert_ptr_ne(sym_n("a\0b", 3), sym("a"));
    ck_assert_uint_eq(sym_length(sym_n("a\0b", 3)), 3);
}
END_TEST

START_TEST(a_map_keeps_its_keys_as_it_grows)
{
    Arena arena = {0};
    Map map = {0};
    for (uint64_t key = 1; key <= 1000; key++)
        ck_assert(map_add(&arena, &map, key));
    for (uint64_t key = 1; key <= 1000; key++)
        ck_assert(!map_add(&arena, &map, key));
    ck_assert_ptr_null(map_find(&map, 1001));
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, names_match_as_whole_words_in_any_style);
    tcase_add_test(tests, equal_text_is_one_symbol);
    tcase_add_test(tests, a_map_keeps_its_keys_as_it_grows);
}

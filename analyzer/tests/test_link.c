/* Families, collisions and the lock, on operations that are written out by hand. */
#include <string.h>

#include "link/collide.h"
#include "link/lock.h"
#include "link/match.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/templates.h"

enum { MAX_OPERATIONS = 64 };

static Arena arena;
static OperationList operations;
static SourceFile files[MAX_OPERATIONS];

/* Each operation is in a file and a function of its own. */
static Operation *add(Access access, Holds holds, const char *key)
{
    SourceFile *file = &files[operations.count];
    *file = (SourceFile){.path = sym_printf("file%u.py", operations.count), .index = operations.count};
    Operation *operation = NEW(&arena, Operation);
    *operation = (Operation){.site = {{file, {0, 1}}, SYM("f")},
                             .access = access,
                             .holds = holds,
                             .backend = SYM("redis"),
                             .key = template_of(&arena, key),
                             .key_identity = file->index + 1,
                             .trace_identity = file->index + 1};
    PUSH(&arena, operations, operation);
    return operation;
}

static Links link_all(void)
{
    Error error;
    Config *config = config_parse(CONFIG_FILE, NULL, 0, (SymList){0}, &error);
    Links links = link_operations(&arena, operations, config);
    config_free(config);
    return links;
}

static const struct {
    const char *written, *used;
    Access access;
    const char *difference; /* "" for two families */
} SPELLINGS[] = {
    {"wishlist:v2:{user_id}", "wishlist:{user_id}", ACCESS_DELETE, "lacks the version"},
    {"wishlist:v2:{user_id}", "wishlist:v1:{user_id}", ACCESS_READ, "has another version"},
    {"t:{tenant_id:t}:list:{list_id}", "list:{list.id}", ACCESS_DELETE, "lacks the prefix"},
    {"cart:{id}", "{prefix:s}:cart:{id}", ACCESS_EXPIRE, "has an extra prefix"},
    {"cards:{deck_id}:{user_id}", "cards:{deck_id}", ACCESS_DELETE, "lacks a part"},
    {"cart:{id}", "cart_{id}", ACCESS_READ, "is spelled differently"},
    {"user:{id}", "order:{id}", ACCESS_DELETE, ""},
    {"user:{id}", "user:{id}:posts", ACCESS_DELETE, ""},
    {"posts:user:{id}", "user:{id}", ACCESS_READ, ""},
    {"cart:{id}", "{id}", ACCESS_DELETE, ""},
    {"cart:{id}:{line}", "cart:{?}", ACCESS_DELETE, ""},
    {"{prefix:c}cart:{id}", "cart:{id}", ACCESS_DELETE, ""},
};

START_TEST(a_stray_spelling_joins_a_family_on_evidence)
{
    add(ACCESS_WRITE, HOLDS_VALUE, SPELLINGS[_i].written);
    const Operation *used = add(SPELLINGS[_i].access, HOLDS_VALUE, SPELLINGS[_i].used);
    Links links = link_all();
    const Spelling *spelling = spelling_of(&links, used);
    ck_assert_str_eq(spelling->intended ? spelling->difference : "", SPELLINGS[_i].difference);
    ck_assert_uint_eq(spelling->family->operations.count, spelling->intended ? 2 : 1);
}
END_TEST

START_TEST(a_key_that_a_generic_writer_reaches_is_no_stray)
{
    add(ACCESS_WRITE, HOLDS_VALUE, "site:post_meta:{id}");
    add(ACCESS_WRITE, HOLDS_VALUE, "{type}_meta:{id}");
    const Operation *delete = add(ACCESS_DELETE, HOLDS_UNKNOWN, "post_meta:{id}");
    Links links = link_all();
    ck_assert_ptr_null(spelling_of(&links, delete)->intended);
}
END_TEST

static const struct {
    const char *first, *second, *witness;
} COLLISIONS[] = {
    {"account:{id}", "account:{number:d}", "account:1"},
    {"page:{n:d}", "page:404", "page:404"},
    {"tag:{name}", "tag:all", "tag:all"},
    {"user:{q:o}", "user:{id}:posts", "user:1:posts"},
    {"user:{name}", "user:{id}:posts", ""},
    {"user:{id}", "user:all", ""},
    {"user:{id}", "user:{?}", ""},
    {"{q:o}", "user:{id}", ""},
    {"{prefix:s}{id}", "{prefix:s}{id}", ""},
};

START_TEST(different_things_collide_where_the_key_is_plausible)
{
    add(ACCESS_WRITE, HOLDS_VALUE, COLLISIONS[_i].first);
    add(ACCESS_WRITE, HOLDS_SET, COLLISIONS[_i].second);
    Links links = link_all();
    CollisionList found = find_collisions(&arena, &links);
    ck_assert_uint_le(found.count, 1);
    ck_assert_str_eq(found.count ? found.items[0].witness.key : "", COLLISIONS[_i].witness);
}
END_TEST

START_TEST(unknown_values_and_other_servers_do_not_collide)
{
    add(ACCESS_WRITE, HOLDS_VALUE, "user:{id}");
    add(ACCESS_WRITE, HOLDS_VALUE, "user:{user_id}");
    add(ACCESS_WRITE, HOLDS_COUNTER, "user:{id}");
    add(ACCESS_WRITE, HOLDS_SET, "user:{id}")->store = SYM("2");
    Links links = link_all();
    ck_assert_uint_eq(find_collisions(&arena, &links).count, 0);
}
END_TEST

/* Whether some way of putting numbers in the first key's holes gives a key of the second. */
static bool spells_shared_key(Template a, uint32_t next, const char *so_far, Template b)
{
    static const char *const NUMBERS[] = {"1", "7", "11", "17", "71", "77"};
    if (next == a.count)
        return template_matches(b, so_far, strlen(so_far));
    bool literal = a.items[next].kind == PART_LITERAL;
    for (size_t i = 0; i < (literal ? 1 : COUNT_OF(NUMBERS)); i++)
        if (spells_shared_key(a, next + 1,
                              sym_printf("%s%s", so_far, literal ? a.items[next].text : NUMBERS[i]), b))
            return true;
    return false;
}

START_TEST(sorting_by_signature_misses_no_pair)
{
    static const char *const PIECES[] = {":", "7", "{id:d}", "{id:d}", ":a"};
    unsigned short seed[3] = {5, 0, 5};
    int collisions = 0;
    for (int round = 0; round < 1000; round++) {
        operations.count = 0;
        for (int side = 0; side < 2; side++) {
            Sym text = "key:";
            for (long count = 1 + (nrand48(seed) % 3); count > 0; count--)
                text = sym_printf("%s%s", text, PIECES[(size_t)nrand48(seed) % COUNT_OF(PIECES)]);
            Template key = add(ACCESS_WRITE, side ? HOLDS_SET : HOLDS_VALUE, text)->key;
            EACH(part, key)
                part->min_width = 1;
        }
        Links links = link_all();
        CollisionList found = find_collisions(&arena, &links);
        Template a = operations.items[0]->key;
        Template b = operations.items[1]->key;
        ck_assert(found.count || !spells_shared_key(a, 0, "", b));
        EACH(collision, found) {
            Sym key = collision->witness.key;
            ck_assert(template_matches(a, key, strlen(key)) && template_matches(b, key, strlen(key)));
            collisions++;
        }
    }
    ck_assert_int_gt(collisions, 50);
}
END_TEST

static Lock lock_of(const char *key, const char *field)
{
    operations.count = 0;
    Operation *write = add(ACCESS_WRITE, HOLDS_VALUE, key);
    write->shape = (Shape){.type = SYM("Profile"), .serializer = SYM("json")};
    PUSH(&arena, write->shape.fields, sym(field));
    Links links = link_all();
    return lock_of_links(&arena, &links);
}

static LockState state_of(const char *key, const char *field)
{
    Lock *lock = NULL;
    Error error;
    const LockEntry *recorded = NULL;
    ck_assert(lock_read(&arena, LOCK_FILE, &lock, &error));
    return lock_compare(lock, lock_of(key, field).items, &recorded);
}

START_TEST(the_lock_blocks_a_new_shape_under_an_old_version)
{
    scratch_write("README", "");
    Error error;
    Lock before = lock_of("profile:v1:{id}", "name");
    ck_assert(lock_update(&arena, LOCK_FILE, &before, false, &error));
    ck_assert_int_eq(state_of("profile:v1:{user_id}", "name"), LOCK_SAME);
    ck_assert_int_eq(state_of("profile:v1:{id}", "nick"), LOCK_STALE);
    ck_assert_int_eq(state_of("profile:v2:{id}", "nick"), LOCK_NEW_VERSION);
    ck_assert_int_eq(state_of("order:v1:{id}", "nick"), LOCK_NEW);

    Lock after = lock_of("profile:v1:{id}", "nick");
    ck_assert(!lock_update(&arena, LOCK_FILE, &after, false, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "added `nick`, removed `name`"));
    ck_assert_int_eq(state_of("profile:v1:{id}", "name"), LOCK_SAME);
    ck_assert(lock_update(&arena, LOCK_FILE, &after, true, &error));
    ck_assert_int_eq(state_of("profile:v1:{id}", "nick"), LOCK_SAME);
    ck_assert_uint_eq(lock_loosenings(&arena, &before, &after).count, 1);
    ck_assert_uint_eq(lock_loosenings(&arena, &before, &(Lock){0}).count, 1);
    ck_assert_uint_eq(lock_loosenings(&arena, &before, &before).count, 0);
}
END_TEST

START_TEST(a_broken_lock_names_the_place)
{
    Lock *lock = NULL;
    Error error;
    ck_assert(!lock_parse(&arena, LOCK_FILE, "{\"version\": 2}", &lock, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "upgrade"));
    ck_assert(!lock_parse(&arena, LOCK_FILE, "{\"version\": 1, \"families\": [\n{}]}", &lock, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "keylint.lock:2:"));
}
END_TEST

static void forget_operations(void)
{
    operations = (OperationList){0};
    arena_free(&arena);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, forget_operations);
    tcase_add_loop_test(tests, a_stray_spelling_joins_a_family_on_evidence, 0, COUNT_OF(SPELLINGS));
    tcase_add_test(tests, a_key_that_a_generic_writer_reaches_is_no_stray);
    tcase_add_loop_test(tests, different_things_collide_where_the_key_is_plausible, 0, COUNT_OF(COLLISIONS));
    tcase_add_test(tests, unknown_values_and_other_servers_do_not_collide);
    tcase_add_test(tests, sorting_by_signature_misses_no_pair);
    tcase_add_test(tests, the_lock_blocks_a_new_shape_under_an_old_version);
    tcase_add_test(tests, a_broken_lock_names_the_place);
}

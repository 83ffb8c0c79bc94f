/* The parts of an audit that need no server: URLs, sorting keys into families, masking, counting and pacing.
 */
#include <string.h>

#include "audit/backend.h"
#include "link/match.h"
#include "tests/support/suite.h"
#include "tests/support/templates.h"

static Arena arena;
static Config *config;
static OperationList operations;

static void set_up(void)
{
    config = NULL;
    operations = (OperationList){0};
}

static void tear_down(void)
{
    if (config)
        config_free(config);
    arena_free(&arena);
}

static Bytes bytes_of(const char *text)
{
    return (Bytes){text, strlen(text)};
}

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static const struct {
    const char *url, *password, *expected;
} URLS[] = {
    {"redis://cache", NULL, "cache:6379 - -"},
    {"REDISS://cache:1/", "", "cache:1 - - tls"},
    {"valkey://[::1]:7000/12", "env", "[::1]:7000/12 - env"},
    {"redis://me:p%3Aw@cache?db=2", "env", "cache:6379/2 me p:w"},
    {"redis://:a@b/c?d@cache", NULL, "cache:6379 - a@b/c?d"},
    {"redis://word@cache", NULL, "cache:6379 - word"},
    {"redis://me@cache", "env", "cache:6379 me env"},
    {"redis+unix://:word@/run/a%20b?db=1", NULL, "/run/a b?db=1 - word"},
    {"memcached+unix:///run/a@b", NULL, "/run/a@b - -"},
    {"memcached+tls://cache", NULL, "cache:11211 - - tls"},
    {"cache:6379", NULL, "a URL starts with"},
    {"redis://", NULL, "no valid host"},
    {"redis://[::1", NULL, "no valid host"},
    {"redis://me:word", NULL, "port is not a number"},
    {"redis://cache:65536", NULL, "port is not a number"},
    {"redis://cache/-1", NULL, "database is not a number"},
    {"redis://cache/0?password=word", NULL, "no parameters"},
    {"redis://:50%@cache", NULL, "bad `%` escape"},
    {"redis://:a%00b@cache", NULL, "bad `%` escape"},
    {"memcached://cache/1", NULL, "ends with its host"},
    {"redis+unix://run/a", NULL, "is absolute"},
};

START_TEST(reads_urls)
{
    Address address;
    Error error;
    if (address_parse(&arena, URLS[_i].url, URLS[_i].password, &address, &error))
        ck_assert_str_eq(sym_printf("%s %s %s%s", address_text(&address), address.user ? address.user : "-",
                                    address.password ? address.password : "-", address.tls ? " tls" : ""),
                         URLS[_i].expected);
    else
        ck_assert_msg(strstr(error.message, URLS[_i].expected), "%s", error.message);
}

static Sym random_text(uint64_t *state, const char *alphabet, size_t length)
{
    char text[64];
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[next_random(state) % strlen(alphabet)];
    return sym_n(text, length);
}

START_TEST(each_part_of_a_split_spells_its_piece)
{
    static const char *const PARTS[] = {"a", ":", "a:", "1", "{x}", "{n:d}"};
    uint64_t state = 1;
    int matched = 0;
    for (int round = 0; round < 20000; round++) {
        Template template = {0};
        for (uint32_t count = 1 + next_random(&state) % 4; count; count--)
            PUSH(&arena, template, *template_of(&arena, PARTS[next_random(&state) % COUNT_OF(PARTS)]).items);
        Sym key = random_text(&state, "a:1", next_random(&state) % 7);
        size_t ends[4];
        bool matches = template_split(template, key, strlen(key), ends);
        bool sound = matches == template_matches(template, key, strlen(key));
        for (size_t i = 0, start = 0; matches && i < template.count; start = ends[i++])
            sound &= template_matches((Template){&template.items[i], 1, 1}, key + start, ends[i] - start);
        if (!sound || (matches && ends[template.count - 1] != strlen(key)))
            ck_abort_msg("%s on %s", template_text(&arena, template), key);
        matched += matches;
    }
    ck_assert_int_gt(matched, 1000);
}

/* Text before a `|` is the client's prefix, in which a `1` is a version, as in Django's. */
static void add_code(const char *text)
{
    static SourceFile file = {.path = "code.py"};
    const char *bar = strchr(text, '|');
    Operation *operation = NEW(&arena, Operation);
    *operation = (Operation){.site.at.file = &file, .access = ACCESS_WRITE, .holds = HOLDS_VALUE};
    for (const char *c = text; bar && c < bar; c++)
        PUSH(&arena, operation->key,
             (Part){.text = sym_n(c, 1), .flags = PT_CLIENT_PREFIX | (*c == '1' ? PT_VERSION : 0)});
    Template own = template_of(&arena, bar ? bar + 1 : text);
    EACH(part, own)
        PUSH(&arena, operation->key, *part);
    PUSH(&arena, operations, operation);
}

static Sorter *sorter_for(const char *prefix)
{
    Error error;
    Sym json = prefix ? sym_printf("{\"tenant\": {\"prefix\": \"%s\", \"global\": [\"flags:*\"]}}", prefix)
                      : SYM("{}");
    config = config_parse("keylint.json", json, strlen(json), (SymList){0}, &error);
    ck_assert_msg(config, "%s", error.message);
    const TenantSettings *tenant = &config_settings(config, "")->tenant;
    Forms forms = forms_of(&arena, operations, config, tenant);
    return sorter_new(&arena, &forms, tenant, config_audit(config));
}

/* `expected` is the family, its origin, its standing (+ with the prefix, ! without, = excused), the tenant.
 */
static const struct {
    const char *prefix, *code, *key, *expected;
} PLACES[] = {
    {NULL, "user:{id}", "user:5", "user:{id} code="},
    {NULL, "user:{id}", "user:5:avatar", "user:*:* unknown="},
    {NULL, "search:{query}", "search:a:b c", "search:{query} code="},
    {NULL, "bill:{org:t}_{name}", "bill:7_a_b", "bill:{org}_{name} code=7"},
    {NULL, "{?}", "user:5", "user:* unknown="},
    {NULL, "{org:t}:{id}", "user:5", "user:* unknown="},
    {NULL, "page:{?}", "page:/a:b", "page:{?} code="},
    {NULL, "feed_v1.10/{id}", "feed_v1.9/5", "feed_v1.9/{id} old="},
    {NULL, "v2:feed:{id}", "feed:5", "feed:{id} old="},
    {NULL, "ipv4:{id}", "ipv6:5", "ipv6:* unknown="},
    {NULL, "feed:{release:vs}:{id}", "feed:a1b2:5", "feed:a1b2:{id} code="},
    {NULL, "feed:{generation:v}:{id}", "feed:88:5", "feed:{generation}:{id} code="},
    {NULL, "app:1:|feed:v3:{id}", "app:2:feed:v1:5", "app:2:feed:v1:{id} old="},
    {NULL, "app:1:|{?}", "app:1:views:5", "app:1:views:* unknown="},
    {"t:{tenant}:", "app:1:|t:{org:t}:feed", "app:1:t:7:feed", "app:1:t:{org}:feed code+7"},
    {"t:{tenant}:", "app:1:|t:{org:t}:feed", "app:1:feed", "app:1:feed old!"},
    {"t:{tenant}:", "app:1:|t:{org:t}:feed", "app:1:t:7:x:1", "app:1:t:{tenant}:x:* unknown+7"},
    {"t:{tenant}:", "app:1:|t:{org:t}:feed", "app:1:flags:1", "app:1:flags:* unknown="},
    {"t:{tenant}:", "{prefix}feed:{id}", "t:7:feed:1", "{prefix}feed:{id} code+7"},
    {"t:{tenant}:", "feed:{org:t}", "feed:7", "feed:{org} code!7"},
    {"t:{tenant}", "feed", "t:77:x:1", "t:{tenant}:x:* unknown+77"},
    {"{{tenant}}:", "feed", "{7}:feed", "{{{tenant}}}:feed old+7"},
    {"{tenant}:", "{org:t}:feed:{id}", "7:feed:1", "{org}:feed:{id} code+7"},
    {"{tenant}:", "{org:t}:feed:{id}", "feed:1", "feed:{id} old!"},
    {"{tenant}:", "feed", "session:1", "session:* unknown="},
};

START_TEST(places_keys)
{
    add_code(PLACES[_i].code);
    Sorter *sorter = sorter_for(PLACES[_i].prefix);
    Placement placement = sorter_place(sorter, bytes_of(PLACES[_i].key));
    placement.tally->keys++;
    ck_assert_int_eq(sorter_families(sorter).count, 1);
    const LiveFamily *family = placement.tally->family;
    ck_assert_str_eq(sym_printf("%s %s%c%s", family->name, origin_name(family->origin),
                                "+!="[family->standing],
                                arena_strndup(&arena, placement.tenant.data, placement.tenant.length)),
                     PLACES[_i].expected);
}

static void count_key(Census *census, uint32_t server, const char *key, uint64_t bytes)
{
    EntryList entries = {&(Entry){.key = bytes_of(key), .bytes = bytes}, 1, 1};
    census_place(census, server, &entries);
    census_count(census, server, entries);
}

static Counts finish(Census *census)
{
    Counts counts = census_finish(census);
    census_free(census);
    return counts;
}

static const struct {
    const char *alphabet;
    size_t length;
} TOKENS[] = {
    {"0123456789abcdef", 12},
    {"abcdefghijklmnopqrstuvwxyz", 20},
    {"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16},
    {"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", 22},
};

/* Few tokens at a time, each in many keys: a crowd would be masked for its size alone. */
START_TEST(no_token_is_shown)
{
    uint64_t state = 1;
    for (int round = 0; round < 300; round++) {
        tear_down();
        Sorter *sorter = sorter_for(NULL);
        SymList tokens = {0};
        for (int i = 0; i < 10; i++) {
            Sym token = random_text(&state, TOKENS[_i].alphabet, TOKENS[_i].length);
            PUSH(&arena, tokens, token);
            sorter_place(sorter, bytes_of(arena_printf(&arena, "%s:meta", token))).tally->keys++;
            for (int field = 0; field < 12; field++)
                sorter_place(sorter, bytes_of(arena_printf(&arena, "sess:%s:%d", token, field)))
                    .tally->keys++;
        }
        LiveFamilies families = sorter_families(sorter);
        EACH(family, families)
            EACH(token, tokens)
                if (strstr((*family)->name, sym_n(*token, TOKENS[_i].length * 2 / 3)))
                    ck_abort_msg("%s shows %s", (*family)->name, *token);
    }
}

START_TEST(many_names_make_one_family)
{
    Census *census = census_new(&arena, sorter_for(NULL), 0, false);
    uint64_t state = 1;
    for (int i = 0; i < 20000; i++) {
        Sym name = random_text(&state, "aeiou", 12);
        count_key(census, (uint32_t)i,
                  arena_printf(&arena, "userProfile:%s:%s", name, i % 4 ? "cart" : "oauth2"), 1);
    }
    LiveFamilies families = finish(census).families;
    ck_assert_int_eq(families.count, 2);
    ck_assert_str_eq(families.items[0]->name, "userProfile:*:cart");
    ck_assert_int_eq(families.items[0]->tally.keys, 15000);
    ck_assert_str_eq(families.items[1]->name, "userProfile:*:oauth2");
}

START_TEST(a_late_giant_is_found_among_too_many_tenants)
{
    Census *census = census_new(&arena, sorter_for("t:{tenant}:"), 0, false);
    for (int i = 0; i < MAX_EXACT_TENANTS + 5000; i++)
        count_key(census, 0, arena_printf(&arena, "t:%d:x", i), 100);
    for (int i = 0; i < 5000; i++)
        count_key(census, 0, arena_printf(&arena, "t:giant:%d", i), 10000);
    UsageRows tenants = finish(census).tenants;
    ck_assert_int_lt(tenants.count, MAX_EXACT_TENANTS + 10);
    ck_assert_str_eq(tenants.items[0].name, "giant");
    ck_assert_int_gt(tenants.items[0].keys, 4950);
}

START_TEST(only_an_idle_server_is_read_at_full_speed)
{
    Pace pace = {.rate = BUSY_RATE};
    static const struct {
        double now;
        uint64_t others;
        uint32_t rate;
    } STEPS[] = {{10, 7000, BUSY_RATE}, {10.01, 7000, BUSY_RATE},
                 {10.1, 7002, 0},       {10.2, 7100, BUSY_RATE},
                 {11, 7100, BUSY_RATE}, {13, 7100, 0},
                 {13.1, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        pace_watch(&pace, STEPS[i].others, STEPS[i].now);
        ck_assert_int_eq(pace.rate, STEPS[i].rate);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, reads_urls, 0, COUNT_OF(URLS));
    tcase_add_test(tests, each_part_of_a_split_spells_its_piece);
    tcase_add_loop_test(tests, places_keys, 0, COUNT_OF(PLACES));
    tcase_add_loop_test(tests, no_token_is_shown, 0, COUNT_OF(TOKENS));
    tcase_add_test(tests, many_names_make_one_family);
    tcase_add_test(tests, a_late_giant_is_found_among_too_many_tenants);
    tcase_add_test(tests, only_an_idle_server_is_read_at_full_speed);
}

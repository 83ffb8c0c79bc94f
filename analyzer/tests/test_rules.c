/* The runner, and the edges of rules, on operations that are written out by hand. The regression cases and
 * the rules' pages test the same rules from source code. */
#include <string.h>

#include "base/embedded.h"
#include "gate/gate.h"
#include "rules/rules.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/templates.h"

static Arena arena;
static Trace trace;

static void open_project(const char *config)
{
    scratch_write(CONFIG_FILE, config);
    scratch_write("app.py", "def shorten(db, slug):\n    db.execute('INSERT INTO links VALUES (?)', slug)\n");
    scratch_open(&(ProgramOptions){.no_cache = true, .rule_names = rule_names(&arena)});
}

static Location at(uint32_t offset)
{
    return (Location){scratch_file("app.py"), {offset, offset + 1}};
}

static Operation *add(Access access, const char *key)
{
    Operation *operation = NEW(&arena, Operation);
    *operation = (Operation){.site = {at(trace.operations.count), SYM("")},
                             .language = LANG_PYTHON,
                             .access = access,
                             .holds = HOLDS_VALUE,
                             .backend = SYM("redis"),
                             .command = SYM("GET"),
                             .key = template_of(&arena, key),
                             .key_identity = sym_hash(sym(key)),
                             .trace_identity = sym_hash(sym(key))};
    PUSH(&arena, trace.operations, operation);
    return operation;
}

/* Gives the write. */
static Operation *add_fill(const char *key)
{
    add(ACCESS_READ, key)->fills = true;
    Operation *write = add(ACCESS_WRITE, key);
    write->fills = true;
    write->ttl = (Ttl){.kind = TTL_SECONDS, .seconds = 300};
    PUSH(&arena, write->outcomes, (Outcome){.content = CONTENT_RECORD, .ttl = write->ttl});
    return write;
}

static void add_input(Operation *write, const char *name, bool tenant)
{
    PUSH(&arena, write->inputs, (Input){sym(name), at(20), at(30), tenant});
}

/* The rule's only finding, or NULL. */
static const Finding *finding_of(const char *rule)
{
    RuleOptions options = {.config = program_config(scratch_program()), .program = scratch_program()};
    FindingList findings = rules_run(&arena, &trace, &options);
    const Finding *found = NULL;
    EACH(finding, findings)
        if ((*finding)->rule == sym(rule)) {
            ck_assert_ptr_null(found);
            ck_assert_ptr_nonnull((*finding)->help);
            found = *finding;
        }
    return found;
}

START_TEST(every_rule_has_a_page)
{
    for (size_t i = 0; i < RULE_COUNT; i++)
        ck_assert_msg(embedded_find(sym_printf("%s.md", RULES[i].name)), "%s has no page", RULES[i].name);
}
END_TEST

START_TEST(one_key_gets_its_strongest_finding_on_the_read)
{
    open_project("{}");
    add_input(add_fill("invoice:v1:{number}"), "org_id", true);
    add(ACCESS_DELETE, "invoice:v1:{number}");
    const Finding *finding = finding_of("missing-tenant");
    ck_assert_int_eq(finding->level, LEVEL_ERROR);
    ck_assert_int_eq(finding->operation->access, ACCESS_READ);
    ck_assert_str_eq(finding->help, "use invoice:{org_id}:v1:{number}");
    ck_assert_ptr_null(finding_of("missing-param"));
    ck_assert_ptr_null(finding_of("stampede"));
}
END_TEST

START_TEST(a_tenant_is_an_input_where_its_rule_is_off)
{
    open_project(
        "{\"rules\": {\"missing-tenant\": \"off\", \"missing-param\": \"note\", \"stampede\": \"note\"}}");
    Operation *write = add_fill("invoice:v1:{number}");
    add_input(write, "org_id", true);
    add_input(write, "locale", false);
    ck_assert_ptr_null(finding_of("missing-tenant"));
    const Finding *finding = finding_of("missing-param");
    ck_assert_int_eq(finding->level, LEVEL_NOTE);
    ck_assert_str_eq(finding->message,
                     "`org_id` and `locale` change the cached value but are not in the key");
    ck_assert_str_eq(finding->help, "use invoice:v1:{number}:{org_id}:{locale}");
    ck_assert_ptr_nonnull(finding_of("stampede"));
}
END_TEST

START_TEST(no_rule_guesses_about_an_untraced_part)
{
    open_project("{\"tenant\": {\"names\": [\"shop_id\"]}}");
    add_input(add_fill("{?}{page}"), "status", false);
    RuleOptions options = {.config = program_config(scratch_program()), .program = scratch_program()};
    ck_assert_uint_eq(rules_run(&arena, &trace, &options).count, 1);
    ck_assert_int_eq(finding_of("unresolved-key")->level, LEVEL_WARNING);
}
END_TEST

START_TEST(an_ambiguous_key_shows_two_requests)
{
    open_project("{}");
    add_fill("{app:s}{env:s}:tile:{x:d}{y:d}");
    const Finding *finding = finding_of("ambiguous-key");
    ck_assert_str_eq(finding->consequence, "(x=1, y=21) and (x=12, y=1) both give 11:tile:121");
    ck_assert_str_eq(finding->help, "use {app}{env}:tile:{x}:{y}");
}
END_TEST

START_TEST(a_short_digest_is_fine_beside_its_input)
{
    open_project("{}");
    Operation *read = add(ACCESS_READ, "sql:");
    Part digest = {
        .kind = PART_DIGEST, .text = SYM("crc32"), .bits = 32, .inner = template_of(&arena, "{sql}")};
    PUSH(&arena, read->key, digest);
    ck_assert_ptr_nonnull(strstr(finding_of("short-hash")->consequence, "77163 live keys"));
    read->field = digest.inner;
    ck_assert_ptr_null(finding_of("short-hash"));
}
END_TEST

START_TEST(a_length_guard_must_leave_room_for_the_prefix)
{
    open_project("{}");
    Operation *read = add(ACCESS_READ, "site:1:{text}");
    read->backend = SYM("memcached");
    read->key.items[0].flags = PT_CLIENT_PREFIX;
    ck_assert_ptr_null(finding_of("invalid-key"));
    read->length_guard = 244;
    ck_assert_str_eq(finding_of("invalid-key")->help, "lower the length guard to 243 or less");
    read->length_guard = 243;
    ck_assert_ptr_null(finding_of("invalid-key"));
}
END_TEST

START_TEST(a_marker_is_stale_until_something_clears_it)
{
    open_project("{}");
    Operation *write = add_fill("link:{slug}");
    write->site.at =
        at(source_text(scratch_file("app.py")).length); /* past the function that creates links */
    PUSH(&arena, write->outcomes,
         (Outcome){.content = CONTENT_MARKER, .cause = CAUSE_NOT_FOUND, .ttl = write->ttl});
    ck_assert_str_eq(finding_of("stale-negative")->help, "delete link:{slug} after app.py:2");
    ck_assert_int_eq(finding_of("negative-ttl")->level, LEVEL_WARNING);
    add(ACCESS_DELETE, "link:{slug}");
    ck_assert_ptr_null(finding_of("stale-negative"));
    ck_assert_int_eq(finding_of("negative-ttl")->level, LEVEL_NOTE);
}
END_TEST

static void forget_trace(void)
{
    trace = (Trace){0};
    arena_free(&arena);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, forget_trace);
    tcase_add_test(tests, every_rule_has_a_page);
    tcase_add_test(tests, one_key_gets_its_strongest_finding_on_the_read);
    tcase_add_test(tests, a_tenant_is_an_input_where_its_rule_is_off);
    tcase_add_test(tests, no_rule_guesses_about_an_untraced_part);
    tcase_add_test(tests, an_ambiguous_key_shows_two_requests);
    tcase_add_test(tests, a_short_digest_is_fine_beside_its_input);
    tcase_add_test(tests, a_length_guard_must_leave_room_for_the_prefix);
    tcase_add_test(tests, a_marker_is_stale_until_something_clears_it);
}

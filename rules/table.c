/* The table of rules. A new rule is a row here, a .c file and a page. */
#include <string.h>

#include "base/embedded.h"
#include "rules/judges.h"

const Rule RULES[] = {
    {"missing-tenant", LEVEL_ERROR, "No part of the key comes from the tenant",
     .judge = judge_missing_tenant},
    {"missing-version", LEVEL_WARNING, "A key that holds a value has no version",
     .judge = judge_missing_version},
    {"missing-param", LEVEL_ERROR, "An input changes the cached value but is not in the key",
     .judge = judge_missing_param},
    {"missing-namespace", LEVEL_WARNING, "No literal text names the key's purpose",
     .judge = judge_missing_namespace},
    {"key-collision", LEVEL_ERROR, "Two families can spell one key while holding different things",
     .run = run_key_collision},
    {"ambiguous-key", LEVEL_ERROR, "Two variable parts have nothing between them",
     .judge = judge_ambiguous_key},
    {"unstable-key", LEVEL_ERROR, "The key differs for the same request", .judge = judge_unstable_key},
    {"short-hash", LEVEL_ERROR, "Inputs reach the key only through a short digest",
     .judge = judge_short_hash},
    {"truncated-key", LEVEL_ERROR, "A buffer or a slice can cut inputs off the key",
     .judge = judge_truncated_key},
    {"invalid-key", LEVEL_ERROR, "memcached can refuse the key", .judge = judge_invalid_key},
    {"format-injection", LEVEL_ERROR, "Variable text is used as a hiredis format",
     .judge = judge_format_injection, .judges_call = true},
    {"key-mismatch", LEVEL_ERROR, "One family's operations spell its key differently",
     .judge = judge_key_mismatch, .run = run_key_mismatch},
    {"stale-version", LEVEL_ERROR, "The stored shape changed and the key's version did not",
     .run = run_stale_version},
    {"raw-client", LEVEL_ERROR, "A client call goes around the project's wrappers", .judge = judge_raw_client,
     .judges_call = true},
    {"keys-command", LEVEL_WARNING, "KEYS blocks the server", .judge = judge_keys_command,
     .judges_call = true},
    {"broad-delete", LEVEL_ERROR, "A flush or a pattern deletes more than it should",
     .judge = judge_broad_delete, .judges_call = true},
    {"missing-ttl", LEVEL_WARNING, "A cached value never expires and nothing deletes it",
     .judge = judge_missing_ttl},
    {"cached-error", LEVEL_ERROR, "A failure of the source is cached as its answer",
     .judge = judge_cached_error},
    {"negative-ttl", LEVEL_WARNING, "A not-found marker lives as long as a real value",
     .judge = judge_negative_ttl},
    {"ambiguous-miss", LEVEL_WARNING, "A stored empty value is taken for a miss",
     .judge = judge_ambiguous_miss},
    {"stale-negative", LEVEL_WARNING, "Creating a record leaves its not-found marker in place",
     .judge = judge_stale_negative},
    {"uncached-miss", LEVEL_NOTE, "Unknown ids always reach the source", .judge = judge_uncached_miss},
    {"stampede", LEVEL_NOTE, "Every caller that misses computes the value", .judge = judge_stampede,
     .opt_in = true},
    {"unresolved-key", LEVEL_WARNING, "Part of the key could not be traced", .judge = judge_unresolved_key},
    {"not-analysed", LEVEL_ERROR, "Cache code could not be read", .run = run_not_analysed},
    {"unused-suppression", LEVEL_WARNING, "A suppression comment hides no finding", .run = NULL},
    {"invalid-suppression", LEVEL_WARNING, "A suppression comment cannot be understood", .run = NULL},
    {"unprefixed-keys", LEVEL_ERROR, "Live keys do not start with the tenant prefix", .live = true},
    {"half-migrated", LEVEL_ERROR, "A family is stored both with and without the tenant prefix",
     .live = true},
    {"tenant-share", LEVEL_ERROR, "One tenant holds too much of the server's memory", .live = true},
    {"stale-value", LEVEL_ERROR, "Hot cached values differ from their source", .live = true},
    {"no-expiry", LEVEL_WARNING, "Live values never expire", .live = true},
    {"old-version", LEVEL_NOTE, "Keys of a version that the code does not use still hold memory",
     .live = true},
    {"unknown-keys", LEVEL_NOTE, "No code explains some live keys", .live = true},
};

const size_t RULE_COUNT = COUNT_OF(RULES);

const Rule *rule_find(const char *name)
{
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (strcmp(RULES[i].name, name) == 0)
            return &RULES[i];
    return NULL;
}

const char *rule_page(const Rule *rule)
{
    const EmbeddedFile *page = embedded_find(sym_printf("%s.md", rule->name));
    return page ? page->data : rule->summary;
}

Level rule_setting(const Settings *settings, const char *name)
{
    Level level = LEVEL_DEFAULT;
    EACH(setting, settings->rules)
        if (strcmp(setting->rule, name) == 0)
            level = setting->level;
    return level;
}

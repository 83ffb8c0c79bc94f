/* A declared policy makes an error of each breach, so one is proposed only where nearly all code obeys it. */
#include "gate/propose.h"

#include <ctype.h>
#include <string.h>

#include "base/json_write.h"
#include "base/map.h"
#include "gate/fingerprint.h"
#include "link/tenants.h"
#include "project/config_shape.h"

enum {
    LEAST_FOR_NAME = 2,   /* distinct keys */
    LEAST_FOR_PREFIX = 3, /* distinct keys */
    MANY_FOR_NAME = 10,   /* distinct keys */
    CALLS_PER_WRAPPER = 2,
    ONE_EXCEPTION_IN = 20,
    LISTED_EXCEPTIONS = 5,
};

typedef struct {
    Arena *arena;
    Proposal proposal;
    OperationList keys;
    SymList names; /* the tenant names that are proposed */
} Proposer;

#define BECAUSE(proposer, ...)                                                                               \
    PUSH((proposer)->arena, (proposer)->proposal.reasons, arena_printf((proposer)->arena, __VA_ARGS__))

static bool nearly_all(uint32_t obeying, uint32_t all)
{
    return (all - obeying) * ONE_EXCEPTION_IN <= all;
}

static cJSON *section(Proposer *proposer, const char *name)
{
    cJSON *found = cJSON_GetObjectItemCaseSensitive(proposer->proposal.config, name);
    return found ? found : cJSON_AddObjectToObject(proposer->proposal.config, name);
}

static const Part *tenant_of(const Proposer *proposer, const Operation *operation)
{
    const Part *tenant = operation_tenant(operation);
    EACH(name, proposer->names)
        tenant = tenant ? tenant : template_find_named(operation->key, *name);
    return tenant;
}

static OperationList without_tenant(const Proposer *proposer)
{
    OperationList lacking = {0};
    EACH(key, proposer->keys)
        if (!tenant_of(proposer, *key))
            PUSH(proposer->arena, lacking, *key);
    return lacking;
}

/* `shop` and `shop_id` are one tenant. */
static bool same_first_word(Sym a, Sym b)
{
    size_t length = strcspn(a, "_");
    return strcspn(b, "_") == length && strncmp(a, b, length) == 0;
}

/* A tenant is in most keys, which few other things are. A large project also has many keys for locks and
 * queues, so there a quarter will do, if the default names are in far fewer. */
static bool is_widespread(uint32_t keys, uint32_t by_default, uint32_t all)
{
    return (keys >= LEAST_FOR_NAME && keys * 2 >= all) ||
           (keys >= MANY_FOR_NAME && keys * 4 >= all && keys >= by_default * 3);
}

static void choose_names(Proposer *proposer)
{
    TenantGuessList guesses = guess_tenants(proposer->arena, proposer->keys);
    uint32_t all = proposer->keys.count;
    uint32_t by_default = all - without_tenant(proposer).count;
    if (!guesses.count || by_default * 2 >= all)
        return;
    TenantGuess best = guesses.items[0];
    if (!is_widespread(best.keys, by_default, all)) {
        BECAUSE(proposer, "tenant.names: left out; `%s` may be a tenant, but only %u of %u keys hold it",
                best.name, best.keys, all);
        return;
    }
    EACH(guess, guesses) {
        bool covered = strchr(best.name, '_') == NULL && guess->name != best.name;
        if (covered || !same_first_word(guess->name, best.name))
            continue;
        PUSH(proposer->arena, proposer->names, guess->name);
        BECAUSE(proposer, "tenant.names: `%s` is in %u of %u keys", guess->name, guess->keys, all);
    }
    json_add_texts(section(proposer, "tenant"), "names", proposer->names);
}

static void explain_exceptions(Proposer *proposer, OperationList lacking)
{
    uint32_t all = proposer->keys.count;
    if (lacking.count == all) {
        BECAUSE(proposer, "tenant: left out; no key holds a known tenant. List yours in `tenant.names`, or "
                          "set `\"tenant\": false` if the project has one tenant");
        return;
    }
    if (!proposer->names.count)
        BECAUSE(proposer, "tenant.names: %s %u of %u keys hold a tenant under a default name",
                lacking.count * 2 <= all ? "not needed;" : "add yours; only", all - lacking.count, all);
    if (proposer->names.count && !nearly_all(all - lacking.count, all)) {
        json_add_text(section(proposer, "rules"), "missing-tenant", "warning");
        BECAUSE(proposer,
                "rules: `missing-tenant` stays a warning, which still blocks, because %u of %u keys have no "
                "tenant; remove the line once they are settled",
                lacking.count, all);
    }
    if (lacking.count)
        BECAUSE(proposer, "tenant.global: left to you; list any of these that tenants share on purpose:");
    for (uint32_t i = 0; i < MIN(lacking.count, LISTED_EXCEPTIONS); i++)
        BECAUSE(proposer, "  %s", template_text(proposer->arena, lacking.items[i]->key));
    if (lacking.count > LISTED_EXCEPTIONS)
        BECAUSE(proposer, "  and %u more, which `keylint check --select missing-tenant` lists",
                lacking.count - LISTED_EXCEPTIONS);
}

/* `t:{tenant}:` where the tenant is the key's first hole and a delimiter follows it; else NULL. */
static Sym prefix_of(Template key, const Part *tenant)
{
    uint32_t at = key.items[0].kind == PART_LITERAL;
    Sym lead = at ? key.items[0].text : "";
    if (at + 1 >= key.count || &key.items[at] != tenant || tenant->kind != PART_HOLE || strpbrk(lead, "{}"))
        return NULL;
    const Part *next = &key.items[at + 1];
    if (next->kind != PART_LITERAL || !ispunct((unsigned char)*next->text) || strchr("{}", *next->text))
        return NULL;
    return sym_printf("%s{tenant}%c", lead, *next->text);
}

/* The text that most of the list is, if any is more than half of it, and how often it occurs. */
static Sym commonest(SymList texts, uint32_t *count)
{
    Sym leader = NULL;
    uint32_t lead = 0;
    EACH(text, texts) {
        leader = lead ? leader : *text;
        lead = *text == leader ? lead + 1 : lead - 1;
    }
    *count = 0;
    EACH(text, texts)
        *count += *text == leader;
    return leader;
}

static void choose_prefix(Proposer *proposer)
{
    SymList prefixes = {0};
    EACH(key, proposer->keys)
        PUSH(proposer->arena, prefixes, prefix_of((*key)->key, tenant_of(proposer, *key)));
    uint32_t count;
    Sym prefix = commonest(prefixes, &count);
    if (!prefix || count < LEAST_FOR_PREFIX)
        return;
    if (!nearly_all(count, prefixes.count)) {
        BECAUSE(proposer, "tenant.prefix: left out; only %u of %u keys start with %s", count, prefixes.count,
                prefix);
        return;
    }
    json_add_text(section(proposer, "tenant"), "prefix", prefix);
    BECAUSE(proposer, "tenant.prefix: %u of %u keys start with %s", count, prefixes.count, prefix);
}

/* The function that makes the client call for a key that it was given, or NULL. */
static Sym wrapper_of(const Operation *operation)
{
    if (!operation->via.count && !operation->listed_only)
        return NULL;
    Sym function = operation->via.count ? operation->via.items[operation->via.count - 1].function
                                        : operation->site.function;
    return function && *function ? function : NULL;
}

static void choose_wrappers(Proposer *proposer, OperationList operations)
{
    SymList wrappers = {0};
    Map seen = {0};
    uint32_t keyed = 0;
    uint32_t wrapped = 0;
    uint32_t called = 0;
    EACH(operation, operations) {
        Sym wrapper = wrapper_of(*operation);
        keyed += wrapper || (*operation)->key.count;
        wrapped += wrapper != NULL;
        if (!wrapper || !map_add(proposer->arena, &seen, KEY_OF(wrapper)))
            continue;
        PUSH(proposer->arena, wrappers, wrapper);
        called += !(*operation)->listed_only;
    }
    if (!called || wrapped < called * CALLS_PER_WRAPPER)
        return;
    if (!nearly_all(wrapped, keyed)) {
        BECAUSE(proposer, "wrappers: left out; only %u of %u operations go through one", wrapped, keyed);
        return;
    }
    uint32_t true_wrappers = wrappers.count;
    /* Left out, the few that remain would be errors of a policy that nobody has chosen. */
    EACH(operation, operations) {
        Sym function = (*operation)->site.function;
        if (wrapper_of(*operation) || !(*operation)->key.count)
            continue;
        if (!*function) {
            BECAUSE(proposer, "wrappers: left out; %s calls the client outside any function",
                    (*operation)->site.at.file->path);
            return;
        }
        if (map_add(proposer->arena, &seen, KEY_OF(function)))
            PUSH(proposer->arena, wrappers, function);
    }
    SORT(wrappers, compare_syms);
    json_add_texts(proposer->proposal.config, "wrappers", wrappers);
    BECAUSE(proposer, "wrappers: %u of %u operations go through %u of these%s", wrapped, keyed, true_wrappers,
            wrapped < keyed ? "; the others call the client themselves today" : "");
}

Proposal propose_config(Arena *arena, OperationList operations)
{
    Proposer proposer = {arena, {.config = cJSON_CreateObject()}, .keys = distinct_keys(arena, operations)};
    cJSON_AddNumberToObject(proposer.proposal.config, "version", CONFIG_VERSION);
    if (!proposer.keys.count) {
        BECAUSE(&proposer, "no cache key was traced, so every setting keeps its default");
        return proposer.proposal;
    }
    choose_names(&proposer);
    choose_prefix(&proposer);
    explain_exceptions(&proposer, without_tenant(&proposer));
    choose_wrappers(&proposer, operations);
    return proposer.proposal;
}

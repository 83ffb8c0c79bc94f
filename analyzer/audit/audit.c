#include "audit/audit.h"

#include "audit/judge.h"
#include "audit/pace.h"
#include "audit/survey.h"
#include "report/printer.h"

enum { WHOLE = 100, LISTED_TENANTS = 100 };
/* For each key that --verify is to compare, so that it can pass over those that it cannot. */
enum { CANDIDATES = 10, MAX_CANDIDATES = 1000000 };

bool audit_plan(Arena *arena, SymList urls, const char *password, const AuditOptions *options,
                AuditPlan *plan, Error *error)
{
    *plan = (AuditPlan){.options = options};
    EACH(url, urls) {
        Address address;
        if (!address_parse(arena, *url, password, &address, error))
            return false;
        if (plan->named.count && address.protocol != plan->named.items->protocol)
            return fail(error, "the URLs are audited as one cache, so they are all Redis or all memcached");
        if (!address.tls && (options->tls_ca || options->tls_cert || options->tls_key))
            return fail(error,
                        "the --tls options need a URL with TLS: rediss://, valkeys:// or memcached+tls://");
        PUSH(arena, plan->named, address);
    }
    if (options->tls_key && !options->tls_cert)
        return fail(error, "--tls-key needs --tls-cert");
    return !options->verify || verify_command(arena, options, &plan->verify_command, error);
}

/* Sets the operations that can reach such a server, and the settings that hold for it. */
static bool choose_code(Arena *arena, const AuditPlan *plan, const Report *report, Evidence *evidence,
                        Error *error)
{
    Sym other_backend = plan->named.items->protocol == PROTOCOL_REDIS ? SYM("memcached") : SYM("redis");
    Sym store = plan->options->store ? sym(plan->options->store) : NULL;
    evidence->settings = store ? NULL : config_settings(report->config, "");
    EACH(operation, report->operations) {
        const Settings *settings = config_settings(report->config, (*operation)->site.at.file->path);
        if ((*operation)->backend == other_backend || (store && settings->store != store))
            continue;
        evidence->settings = evidence->settings ? evidence->settings : settings;
        PUSH(arena, evidence->operations, *operation);
    }
    if (!evidence->settings)
        fail(error, "--store: no code uses such a server under the `store` \"%s\" of " CONFIG_FILE, store);
    return evidence->settings != NULL;
}

static Usage *usage_of(Arena *arena, const AuditPlan *plan, const Survey *survey, const Counts *counts,
                       const AuditSettings *limits)
{
    Usage *usage = NEW(arena, Usage);
    *usage =
        (Usage){.sample = is_sampling(plan->options) ? plan->options->sample : WHOLE,
                .tenants = {counts->tenants.items, MIN(counts->tenants.count, LISTED_TENANTS), 0},
                .tenant_count = counts->tenants.count,
                .tenant_limit = counts->tenants.count >= limits->min_tenants ? limits->tenant_share : WHOLE};
    EACH(server, survey->servers)
        PUSH(arena, usage->servers, address_text(server));
    EACH(each, counts->families) {
        const LiveFamily *family = *each;
        const Tally *tally = &family->tally;
        usage->keys += tally->keys;
        usage->bytes += tally->bytes;
        PUSH(arena, usage->families,
             (UsageRow){family->name, tally->keys, tally->bytes, tally->no_expiry, family->origin,
                        family->form ? form_operation(family->form)->site : (Site){.function = NULL},
                        example_text(arena, tally->example)});
    }
    return usage;
}

#define NOTICE(...) PUSH(arena, usage->notices, arena_printf(arena, __VA_ARGS__))

/* Says what the audit did not look at. */
static void add_notices(Arena *arena, const AuditPlan *plan, const Survey *survey, const Evidence *evidence,
                        Usage *usage)
{
    const TenantSettings *tenant = &evidence->settings->tenant;
    const AuditSettings *limits = config_audit(evidence->config);
    const Verdict *verdict = evidence->verdict;
    if (usage->sample < WHOLE)
        NOTICE("every figure is of a sample of %g%% of the keys", usage->sample);
    if (survey->other_databases)
        NOTICE("databases that hold keys and were not read: %s", survey->other_databases);
    if (!usage->keys)
        NOTICE("no key was found");
    if (!tenant->off && !tenant->prefix)
        NOTICE("no `tenant.prefix` is configured, so no key is held to one");
    if (usage->tenant_count && (double)usage->tenant_count < limits->min_tenants)
        NOTICE("shares are not judged with fewer than %.0f tenants (`audit.min_tenants`)",
               limits->min_tenants);
    if (usage->tenant_count >= MAX_EXACT_TENANTS)
        NOTICE("there are %d tenants or more, so the smallest are not counted", MAX_EXACT_TENANTS);
    if (evidence->untraced)
        NOTICE("%s too vague a key to explain any",
               evidence->untraced == 1 ? "1 cache operation has"
                                       : sym_printf("%u cache operations have", evidence->untraced));
    if (verdict->skipped || verdict->unsteady)
        NOTICE("--verify passed over %s that the command skipped, and %u that changed meanwhile",
               keys_text(arena, verdict->skipped), verdict->unsteady);
    if (verdict->touched)
        NOTICE("the values that --verify read count as used, since CLIENT NO-TOUCH (Redis 7.2) was refused");
    if (survey->paced >= 1 && !plan->options->rate)
        NOTICE("held to %d keys a second, since the server has other clients or refuses INFO; --rate changes "
               "that",
               BUSY_RATE);
}

bool audit_run(Arena *arena, const AuditPlan *plan, Report *report, atomic_uint *progress,
               FindingList *findings, Error *error)
{
    const AuditOptions *options = plan->options;
    const AuditSettings *limits = config_audit(report->config);
    Verdict verdict = {0};
    Evidence evidence = {.config = report->config, .verdict = &verdict, .show_keys = options->show_keys};
    if (!choose_code(arena, plan, report, &evidence, error))
        return false;
    TenantSettings tenant = evidence.settings->tenant;
    tenant.prefix = tenant.off ? NULL : tenant.prefix;
    Forms forms = forms_of(arena, evidence.operations, report->config, &tenant);
    uint32_t wanted = options->verify ? (uint32_t)MIN(limits->verify_keys, MAX_CANDIDATES) : 0;
    Census *census = census_new(arena, sorter_new(arena, &forms, &tenant, limits),
                                MIN(wanted * CANDIDATES, MAX_CANDIDATES), options->show_keys);
    Survey survey;
    bool surveyed = survey_servers(arena, plan->named, options, census, progress, &survey, error);
    Counts counts = census_finish(census);
    census_free(census);
    if (!surveyed)
        return false;

    Usage *usage = usage_of(arena, plan, &survey, &counts, limits);
    if (!usage->keys && survey.other_databases)
        return fail(error, "%s: this database is empty; end the URL with one that holds keys: %s",
                    address_text(survey.servers.items), survey.other_databases);
    if (wanted && !verify_keys(arena, plan->verify_command, survey.servers, options, counts.hottest, wanted,
                               &verdict, error))
        return false;
    usage->verified = verdict.compared;
    usage->differing = verdict.differing.count;
    evidence.families = counts.families;
    evidence.tenants = counts.tenants;
    evidence.untraced = forms.untraced;
    evidence.usage = report->usage = usage;
    add_notices(arena, plan, &survey, &evidence, usage);
    *findings = judge_audit(arena, &evidence);
    return true;
}

/* No part of the key derives from a tenant value, or the key lacks the configured prefix. */
#include "rules/judges.h"

#include <string.h>

static const Input *tenant_input(const Operation *operation)
{
    EACH(input, operation->inputs)
        if (input->tenant && input->use.file)
            return input;
    return NULL;
}

/* A fresh random token names one entry, so nothing shows that another tenant can come to it. */
static bool has_random_part(Template key)
{
    EACH(part, key)
        if (part->instability == UNSTABLE_RANDOM || has_random_part(part->inner))
            return true;
    return false;
}

static const char *scoped_key(Check *check, const Operation *operation, const char *tenant)
{
    const char *prefix = check->settings->tenant.prefix;
    const char *hole = prefix ? strstr(prefix, "{tenant}") : NULL;
    if (!hole)
        return key_with_segment(check, operation, TEXT(check, "{%s}", tenant));
    return TEXT(check, "%.*s{%s}%s%s", (int)(hole - prefix), prefix, tenant, hole + strlen("{tenant}"),
                own_key_text(check, operation));
}

static void judge_prefix(Check *check, const Operation *operation)
{
    const char *prefix = check->settings->tenant.prefix;
    Template own = key_without_client_prefix(check->arena, operation->key);
    if (!prefix || operation->holds == HOLDS_FLIGHT || template_has_prefix(operation->key, prefix) ||
        template_has_prefix(own, prefix) || (own.count && part_is_opaque(own.items)) ||
        is_excused(check, operation))
        return;
    Finding *finding =
        report_key(check, operation, LEVEL_ERROR, TEXT(check, "the key does not start with `%s`", prefix));
    finding->consequence = "whatever purges, exports or restricts a tenant by that prefix misses this key";
    finding->help =
        help_use(check, operation, TEXT(check, "a key that has the tenant first, as in %s...", prefix));
}

static void report_leak(Check *check, const Operation *operation, const Input *input)
{
    bool is_lock = operation->holds == HOLDS_LOCK || operation->holds == HOLDS_FLIGHT;
    Finding *finding =
        report_key(check, operation, LEVEL_ERROR,
                   TEXT(check, "`%s` chooses the value, but the key has no tenant", input->name));
    add_step(check, finding, input->source, "this tenant");
    add_step(check, finding, input->use, "chooses the value here");
    finding->consequence = is_lock ? "one tenant waits for another's work, and may be given its result"
                                   : "one tenant is served what was cached for another";
    finding->help = help_use(check, operation, scoped_key(check, operation, input->name));
}

static void report_unscoped(Check *check, const Operation *operation)
{
    const TenantSettings *tenant = &check->settings->tenant;
    const char *name = tenant->levels.count ? tenant->levels.items[0] : "tenant_id";
    name = tenant->names.count ? tenant->names.items[0] : name;
    Finding *finding =
        report_key(check, operation, tenant->declared ? LEVEL_ERROR : LEVEL_WARNING, "the key has no tenant");
    finding->consequence = "all tenants share this entry";
    finding->help = TEXT(check, "%s, or list the key in `tenant.global` if it is shared on purpose",
                         help_use(check, operation, scoped_key(check, operation, name)));
}

void judge_missing_tenant(Check *check, const Operation *operation)
{
    Template key = whole_key(check, operation);
    if (check->settings->tenant.off || operation->tenant_absent || operation->holds == HOLDS_CHANNEL ||
        is_untraced(key))
        return;
    /* A job or a member names its tenant inside a queue or a set that all share. */
    bool lists_tenants =
        operation->holds == HOLDS_QUEUE || (operation->holds == HOLDS_SET && !operation->fills);
    const Input *input = lists_tenants || has_random_part(key) ? NULL : tenant_input(operation);
    if (template_find(key, PT_TENANT))
        judge_prefix(check, operation);
    else if (input)
        report_leak(check, operation, input);
    else if (operation->holds != HOLDS_FLIGHT && !is_excused(check, operation))
        report_unscoped(check, operation);
}

/* Part of the key could not be traced, so the other rules cannot judge it. */
#include "rules/judges.h"

void judge_unresolved_key(Check *check, const Operation *operation)
{
    Template key = whole_key(check, operation);
    const Part *unknown = template_find_kind(key, PART_UNKNOWN);
    if (!unknown)
        return;
    const TenantSettings *tenant = &check->settings->tenant;
    bool unscoped =
        tenant->declared && !tenant->off && !template_find(key, PT_TENANT) && !is_excused(check, operation);
    Finding *finding = report_key(check, operation, unscoped ? LEVEL_WARNING : LEVEL_NOTE,
                                  unscoped ? "the key could not be traced, and what was traced has no tenant"
                                           : "the key could not be traced");
    add_step(check, finding, unknown->at,
             TEXT(check, "the trace stops here: %s", unknown->text ? unknown->text : "unknown value"));
    finding->consequence = "no rule can tell whether this key has its tenant, version and inputs";
    finding->help =
        "pass the ids and spell the key here, or declare its builder under `apis` in keylint.json";
}

/* `keylint audit`: holds a live cache against the code's key templates.
 *
 * forms -> sorter -> census <- survey of the servers; then verify, and judge. */
#pragma once

#include "audit/options.h"
#include "audit/url.h"
#include "report/report.h"

/* What the command line asks for, checked. */
typedef struct {
    const AuditOptions *options;
    AddressList named;
    SymList verify_command;
} AuditPlan;

/* Makes no connection. `password` may be NULL. */
bool audit_plan(Arena *arena, SymList urls, const char *password, const AuditOptions *options,
                AuditPlan *plan, Error *error);
/* Reads the servers, sets the report's `usage`, and gives the findings on them. `progress` counts keys. */
bool audit_run(Arena *arena, const AuditPlan *plan, Report *report, atomic_uint *progress,
               FindingList *findings, Error *error);

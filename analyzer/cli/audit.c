/* The audit command: the whole project's keys, then the servers, through the same selection as `check`. */
#include "audit/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/session.h"
#include "gate/suppress.h"
#include "link/order.h"

static bool plan_of(const Invocation *invocation, AuditPlan *plan, Error *error)
{
    return audit_plan(invocation->arena, invocation->operands, getenv(PASSWORD_VARIABLE), &invocation->audit,
                      plan, error);
}

static bool examine(Invocation *invocation, Program *program, Report *report, Error *error)
{
    Arena *arena = invocation->arena;
    AuditPlan plan;
    FindingList found;
    if (!plan_of(invocation, &plan, error) || !gate_keys(arena, program, &(GateOptions){0}, report, error) ||
        !audit_run(arena, &plan, report, &program_options(program)->progress->keys, &found, error))
        return false;
    report->summary.suppressed =
        suppress_findings(arena, program, &(Trace){.operations = report->operations}, (SymList){0}, &found);
    EACH(finding, found) /* faults of the comments themselves are for `check` */
        if (rule_find((*finding)->rule)->live && gate_chooses(&invocation->gate, *finding))
            PUSH(arena, report->findings, *finding);
    findings_sort(&report->findings);
    return true;
}

ExitStatus run_audit(Invocation *invocation, Error *error)
{
    AuditPlan plan; /* a mistyped URL is refused before the project is read */
    if (!outputs_check(invocation, SUBJECT_FINDINGS, error) || !plan_of(invocation, &plan, error))
        return EXIT_MISUSE;
    return session_run_on_root(invocation, (SymList){0}, (Job){examine, deliver_findings}, error);
}

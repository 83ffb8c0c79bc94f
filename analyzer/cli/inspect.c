/* The commands that only read: check, keys and explain. */
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/session.h"

static ExitStatus deliver(const Invocation *invocation, const Report *report, Subject subject, Error *error)
{
    return outputs_write(invocation, report, subject, error)
               ? gate_status(report->findings, invocation->fail_on)
               : EXIT_MISUSE;
}

static bool find_faults(Invocation *invocation, Program *program, Report *report, Error *error)
{
    return gate_check(invocation->arena, program, &invocation->gate, report, error);
}

ExitStatus deliver_findings(Invocation *invocation, const Report *report, Error *error)
{
    return deliver(invocation, report, SUBJECT_FINDINGS, error);
}

ExitStatus run_check(Invocation *invocation, Error *error)
{
    if (!outputs_check(invocation, SUBJECT_FINDINGS, error))
        return EXIT_MISUSE;
    return session_run(invocation, invocation->operands, (Job){find_faults, deliver_findings}, error);
}

static bool find_keys(Invocation *invocation, Program *program, Report *report, Error *error)
{
    return gate_keys(invocation->arena, program, &invocation->gate, report, error);
}

static ExitStatus deliver_keys(Invocation *invocation, const Report *report, Error *error)
{
    return deliver(invocation, report, SUBJECT_KEYS, error);
}

ExitStatus run_keys(Invocation *invocation, Error *error)
{
    if (!outputs_check(invocation, SUBJECT_KEYS, error))
        return EXIT_MISUSE;
    return session_run(invocation, invocation->operands, (Job){find_keys, deliver_keys}, error);
}

ExitStatus run_explain(Invocation *invocation, Error *error)
{
    Buffer text = {0};
    if (!invocation->operands.count) {
        for (const Rule *rule = RULES; rule < RULES + RULE_COUNT; rule++)
            output_line(&text, "%-20s %-8s %s", rule->name, rule->opt_in ? "off" : level_name(rule->level),
                        rule->summary);
        return output_finish(&text, error);
    }
    const Rule *rule = rule_named(invocation->arena, invocation->operands.items[0], error);
    if (!rule)
        return EXIT_MISUSE;
    buffer_puts(&text, rule_page(rule));
    return output_finish(&text, error);
}

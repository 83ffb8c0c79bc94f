/* The commands that write a file in the project's root: init, baseline and lock. Each looks at the whole
 * project, so that a run in a subfolder cannot drop the rest from the file. */
#include <sys/stat.h>

#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/session.h"
#include "gate/baseline.h"
#include "gate/propose.h"
#include "report/printer.h"

static bool survey(Invocation *invocation, Program *program, Report *report, Error *error)
{
    return gate_survey(invocation->arena, program, report, error);
}

static uint32_t count_gaps(const Report *report)
{
    uint32_t gaps = 0;
    EACH(finding, report->findings)
        gaps += is_not_analysed(*finding);
    return gaps;
}

/* Says which code the written file cannot account for. */
static ExitStatus finish_with_gaps(Arena *arena, Buffer *text, const Report *report, Error *error)
{
    uint32_t gaps = count_gaps(report);
    if (gaps)
        output_line(text, "Cache code in %s could not be analysed; `keylint keys` says why.",
                    counted(arena, gaps, "place"));
    return output_finish(text, error);
}

static ExitStatus write_config(Invocation *invocation, const Report *report, Error *error)
{
    Arena *arena = invocation->arena;
    const char *path = path_join(arena, report->root, CONFIG_FILE);
    Proposal proposal = propose_config(arena, report->operations);
    Buffer text = {0};
    json_finish(&text, proposal.config, true);
    buffer_putc(&text, '\n');
    bool written = file_create(path, text.data, text.length, error);
    buffer_free(&text);
    if (!written)
        return EXIT_MISUSE;
    output_line(&text, "Wrote %s.", path);
    EACH(reason, proposal.reasons)
        output_line(&text, "  %s", *reason);
    output_line(&text,
                "Next, run `keylint check`, and `keylint baseline` to accept what you will fix later.");
    return finish_with_gaps(arena, &text, report, error);
}

ExitStatus run_init(Invocation *invocation, Error *error)
{
    const char *root = project_root(invocation->arena, invocation->operands, error);
    if (!root)
        return EXIT_MISUSE;
    const char *path = path_join(invocation->arena, root, CONFIG_FILE);
    struct stat status;
    if (lstat(path, &status) != 0)
        return session_run_on_root(invocation, invocation->operands, (Job){survey, write_config}, error);
    fail(error, "%s already exists, and `init` never overwrites it; edit it, or remove it to start again",
         path);
    return EXIT_MISUSE;
}

static uint32_t total_of(AcceptanceList entries)
{
    uint32_t total = 0;
    EACH(entry, entries)
        total += entry->count;
    return total;
}

static ExitStatus write_baseline(Invocation *invocation, const Report *report, Error *error)
{
    Arena *arena = invocation->arena;
    const char *path = path_join(arena, report->root, BASELINE_FILE);
    AcceptanceList before;
    if (!baseline_read(arena, path, &before, error))
        return EXIT_MISUSE;
    FindingList fresh = report->findings;
    FindingList kept = accept_findings(arena, &before, &fresh);
    FindingList accepted = invocation->prune ? kept : report->findings;
    AcceptanceList after =
        acceptances_with(arena, accepted, acceptances_take_unseen(arena, &before, report->findings));
    if ((before.count || !invocation->prune) && !baseline_write(path, after, error))
        return EXIT_MISUSE;

    Buffer text = {0};
    output_line(&text, "%s accepts %s: %u added, %u fixed and dropped.", path,
                counted(arena, total_of(after), "finding"), accepted.count - kept.count, total_of(before));
    return finish_with_gaps(arena, &text, report, error);
}

ExitStatus run_baseline(Invocation *invocation, Error *error)
{
    return session_run_on_root(invocation, invocation->operands, (Job){survey, write_baseline}, error);
}

/* While some code cannot be analysed, a family that was not found may only be out of sight. */
static bool keep_unseen_families(Arena *arena, const char *path, Lock *today, Error *error)
{
    Lock *before = NULL;
    if (!lock_read(arena, path, &before, error))
        return false;
    const Lock found = *today;
    for (uint32_t i = 0; before && i < before->count; i++) {
        const LockEntry *recorded;
        if (lock_compare(&found, &before->items[i], &recorded) == LOCK_NEW)
            PUSH(arena, *today, before->items[i]);
    }
    lock_sort(today);
    return true;
}

static ExitStatus write_lock(Invocation *invocation, const Report *report, Error *error)
{
    Arena *arena = invocation->arena;
    const char *path = path_join(arena, report->root, LOCK_FILE);
    Links links = link_operations(arena, report->operations, report->config);
    Lock lock = lock_of_links(arena, &links);
    if ((count_gaps(report) && !keep_unseen_families(arena, path, &lock, error)) ||
        !lock_update(arena, path, &lock, invocation->compatible, error))
        return EXIT_MISUSE;
    Buffer text = {0};
    output_line(&text, "%s records %s.", path, counted(arena, lock.count, "stored shape"));
    return finish_with_gaps(arena, &text, report, error);
}

ExitStatus run_lock(Invocation *invocation, Error *error)
{
    return session_run_on_root(invocation, invocation->operands, (Job){survey, write_lock}, error);
}

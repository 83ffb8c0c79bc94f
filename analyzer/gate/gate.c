#include "gate/gate.h"

#include <string.h>

#include "base/path.h"
#include "gate/baseline.h"
#include "gate/blame.h"
#include "gate/loosening.h"
#include "gate/places.h"
#include "gate/suppress.h"
#include "link/order.h"
#include "rules/rules.h"

SymList rule_names(Arena *arena)
{
    SymList names = {0};
    for (size_t i = 0; i < RULE_COUNT; i++)
        PUSH(arena, names, sym(RULES[i].name));
    return names;
}

bool names_have(SymList names, const char *name)
{
    EACH(each, names)
        if (strcmp(*each, name) == 0)
            return true;
    return false;
}

ExitStatus gate_status(FindingList findings, Level fail_on)
{
    ExitStatus status = EXIT_CLEAN;
    EACH(finding, findings) {
        if (is_not_analysed(*finding))
            status = EXIT_NOT_ANALYSED;
        else if (fail_on != LEVEL_OFF && (*finding)->level >= fail_on)
            return EXIT_BLOCKED;
    }
    return status;
}

static Summary summary_of(Arena *arena, const Program *program, const Trace *trace)
{
    Summary summary = {.counts = program_counts(program, arena)};
    EACH(each, trace->operations) {
        if (!places_selected(operation_places(arena, *each)))
            continue;
        summary.operations++;
        summary.traced += !template_find_kind((*each)->key, PART_UNKNOWN);
    }
    EACH(unseen, trace->unseen)
        if (unseen->turned_off && unseen->site.at.file->selected)
            PUSH(arena, summary.turned_off, *unseen);
    EACH(file, trace->idle_clients)
        if ((*file)->selected)
            PUSH(arena, summary.idle_clients, *file);
    return summary;
}

static Report analyse(Arena *arena, Program *program, const Lock *lock, SymList selected)
{
    Trace trace = trace_or_reuse(arena, program);
    UnreadList unread = program_unread(program, arena);
    EACH(place, unread)
        PUSH(arena, trace.unseen,
             (Unseen){.site = {{.file = place->file}, SYM("")}, .reason = place->reason});

    Report report = {.root = program_root(program),
                     .config = program_config(program),
                     .operations = trace.operations,
                     .summary = summary_of(arena, program, &trace)};
    report.findings = rules_run(
        arena, &trace,
        &(RuleOptions){.config = report.config, .program = program, .lock = lock, .selected = selected});
    report.summary.suppressed = suppress_findings(arena, program, &trace, selected, &report.findings);
    findings_sort(&report.findings);
    return report;
}

static bool read_lock(Arena *arena, const Program *program, Lock **lock, Error *error)
{
    return lock_read(arena, path_join(arena, program_root(program), LOCK_FILE), lock, error);
}

bool gate_survey(Arena *arena, Program *program, Report *report, Error *error)
{
    Lock *lock;
    if (!read_lock(arena, program, &lock, error))
        return false;
    *report = analyse(arena, program, lock, (SymList){0});
    return true;
}

static bool in_shard(const GateOptions *options, uint64_t hash)
{
    return !options->shards || hash % options->shards == options->shard;
}

bool gate_chooses(const GateOptions *options, const Finding *finding)
{
    return (!options->select.count || names_have(options->select, finding->rule)) &&
           !names_have(options->ignore, finding->rule);
}

static bool is_wanted(Arena *arena, const GateOptions *options, const Finding *finding)
{
    return (gate_chooses(options, finding) || is_not_analysed(finding)) &&
           places_selected(finding_places(arena, finding)) &&
           (!options->shards || in_shard(options, fingerprint_of(arena, finding)));
}

static FindingList wanted_of(Arena *arena, const GateOptions *options, FindingList findings)
{
    FindingList wanted = {0};
    EACH(finding, findings)
        if (is_wanted(arena, options, *finding))
            PUSH(arena, wanted, *finding);
    return wanted;
}

/* One run of the gate. */
typedef struct {
    Arena *arena;
    Program *program;
    const GateOptions *options;
    Lock *lock; /* NULL when the project has none */
    AcceptanceList baseline;
    Change *change; /* NULL without --diff */
    Report *report;
} Gate;

/* Where a fault has more copies than are accepted, the new one is likeliest in the code under review. So
 * the other findings go first, to be accepted first. */
static void put_suspects_last(Gate *gate)
{
    Arena *arena = gate->arena;
    FindingList ordered = {0};
    FindingList suspects = {0};
    EACH(finding, gate->report->findings) {
        bool suspect = places_selected(finding_places(arena, *finding)) &&
                       (!gate->change || change_touches(arena, gate->change, *finding));
        FindingList *list = suspect ? &suspects : &ordered;
        PUSH(arena, *list, *finding);
    }
    EACH(finding, suspects)
        PUSH(arena, ordered, *finding);
    gate->report->findings = ordered;
}

/* Hides the accepted findings, and returns how many of them would have been reported. */
static uint32_t hide_accepted(Gate *gate, AcceptanceList *accepted)
{
    if (accepted->count)
        put_suspects_last(gate);
    FindingList hidden = accept_findings(gate->arena, accepted, &gate->report->findings);
    return wanted_of(gate->arena, gate->options, hidden).count;
}

static void apply_baseline(Gate *gate)
{
    Summary *summary = &gate->report->summary;
    AcceptanceList unused = acceptances_copy(gate->arena, gate->baseline);
    FindingList all = gate->report->findings;
    summary->baselined = hide_accepted(gate, &unused);
    acceptances_take_unseen(gate->arena, &unused, all);
    EACH(entry, unused)
        if (entry->count && summary->counts.selected == summary->counts.files)
            PUSH(gate->arena, summary->fixed, acceptance_text(gate->arena, entry));
}

static const Lock *lock_of_merge_base(const Gate *gate)
{
    const Overlay *before = change_before(gate->change, LOCK_FILE);
    if (!before)
        return gate->lock;
    Lock *lock = NULL;
    Error ignored; /* with no lock the merge base excuses less, which is the safe side */
    return before->data && lock_parse(gate->arena, LOCK_FILE, before->data, &lock, &ignored) ? lock : NULL;
}

/* A file that cannot be read at all hides whatever the change did to it. */
static bool hides_change(const Gate *gate, const Finding *finding)
{
    return is_not_analysed(finding) && !*finding->site.function && finding->site.at.file &&
           change_before(gate->change, finding->site.at.file->path);
}

/* The merge base's findings, but for those that the baseline accounts for. */
static bool faults_of_merge_base(const Gate *gate, const Lock *lock, AcceptanceList *faults, Error *error)
{
    ProgramOptions options = *program_options(gate->program);
    options.overlays = change_undo(gate->change);
    Program *base = program_open(&options, error);
    if (!base)
        return false;
    Report report = analyse(gate->arena, base, lock, gate->options->select);
    FindingList excusing = {0};
    EACH(finding, report.findings)
        if (!hides_change(gate, *finding))
            PUSH(gate->arena, excusing, *finding);
    *faults = acceptances_beyond(gate->arena, acceptances_of(gate->arena, excusing), gate->baseline);
    program_close(base);
    return true;
}

static bool apply_merge_base(Gate *gate, Error *error)
{
    Report *report = gate->report;
    const Lock *lock_before = lock_of_merge_base(gate);
    report->summary.loosened =
        loosenings(gate->arena, gate->change, report->config, gate->baseline, gate->lock, lock_before);
    if (!wanted_of(gate->arena, gate->options, report->findings).count)
        return true;
    AcceptanceList faults;
    if (!faults_of_merge_base(gate, lock_before, &faults, error))
        return false;
    report->summary.preexisting = hide_accepted(gate, &faults);
    return true;
}

bool gate_check(Arena *arena, Program *program, const GateOptions *options, Report *report, Error *error)
{
    Gate gate = {.arena = arena, .program = program, .options = options, .report = report};
    if (!read_lock(arena, program, &gate.lock, error) ||
        !baseline_read(arena, path_join(arena, program_root(program), BASELINE_FILE), &gate.baseline, error))
        return false;
    gate.change = options->diff_ref ? change_open(arena, program, options->diff_ref, error) : NULL;
    if (options->diff_ref && !gate.change)
        return false;

    *report = analyse(arena, program, gate.lock, options->select);
    apply_baseline(&gate);
    if (gate.change && !apply_merge_base(&gate, error))
        return false;
    report->findings = wanted_of(arena, options, report->findings);
    EACH(finding, report->findings)
        if (gate.change)
            blame_change(arena, gate.change, *finding);
    findings_sort(&report->findings);
    return true;
}

bool gate_keys(Arena *arena, Program *program, const GateOptions *options, Report *report, Error *error)
{
    GateOptions unseen_only = {.shard = options->shard, .shards = options->shards};
    PUSH(arena, unseen_only.select, SYM("not-analysed"));
    if (!gate_check(arena, program, &unseen_only, report, error))
        return false;
    OperationList listed = {0};
    EACH(each, report->operations)
        if (places_selected(operation_places(arena, *each)) &&
            in_shard(options, template_shape((*each)->key)))
            PUSH(arena, listed, *each);
    report->operations = listed;
    report->summary.suppressed = 0;
    report->summary.fixed = (SymList){0};
    return true;
}

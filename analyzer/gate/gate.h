/* From an open project to what is reported: trace, rules, suppressions, baseline, merge base, selection.
 * Nothing here prints, and every result lives in the arena until the program changes or closes. */
#pragma once

#include "gate/accept.h"
#include "link/lock.h"
#include "report/report.h"

/* A zeroed value reports every finding that is neither suppressed nor in the baseline. */
typedef struct {
    SymList select, ignore;
    const char *diff_ref;   /* report only what the merge base with this commit lacks */
    uint32_t shard, shards; /* report the share numbered `shard`, from 0; all with no `shards` */
} GateOptions;

/* The findings to report, sorted by place, with every operation of the project. */
bool gate_check(Arena *arena, Program *program, const GateOptions *options, Report *report, Error *error);
/* The operations in the PATHs and the shard, and as findings, the code that is not analysed. */
bool gate_keys(Arena *arena, Program *program, const GateOptions *options, Report *report, Error *error);
/* Every finding that no comment suppresses, in any PATH, whatever the baseline says. */
bool gate_survey(Arena *arena, Program *program, Report *report, Error *error);

typedef enum { EXIT_CLEAN, EXIT_BLOCKED, EXIT_MISUSE, EXIT_NOT_ANALYSED } ExitStatus;

/* Findings block from `fail_on` up, and none does with LEVEL_OFF. */
ExitStatus gate_status(FindingList findings, Level fail_on);

/* Whether --select and --ignore let the finding through. */
bool gate_chooses(const GateOptions *options, const Finding *finding);
SymList rule_names(Arena *arena);
bool names_have(SymList names, const char *name);

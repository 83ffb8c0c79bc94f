/* What the commands that read a project share: opening it, progress, --stats and closing it. */
#pragma once

#include "cli/interface.h"

typedef struct {
    /* Runs while progress may show, so it prints nothing. */
    bool (*analyse)(Invocation *invocation, Program *program, Report *report, Error *error);
    ExitStatus (*conclude)(Invocation *invocation, const Report *report, Error *error);
} Job;

/* Does the job on the project that holds `paths`. */
ExitStatus session_run(Invocation *invocation, SymList paths, Job job, Error *error);
/* The same, on all of that project. */
ExitStatus session_run_on_root(Invocation *invocation, SymList paths, Job job, Error *error);

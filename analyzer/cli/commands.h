/* What each row of COMMANDS runs. */
#pragma once

#include "cli/interface.h"

/* A Job's `conclude` for findings. */
ExitStatus deliver_findings(Invocation *invocation, const Report *report, Error *error);

ExitStatus run_check(Invocation *invocation, Error *error);
ExitStatus run_keys(Invocation *invocation, Error *error);
ExitStatus run_audit(Invocation *invocation, Error *error);
ExitStatus run_explain(Invocation *invocation, Error *error);
ExitStatus run_lsp(Invocation *invocation, Error *error);
ExitStatus run_generate(Invocation *invocation, Error *error);
ExitStatus run_init(Invocation *invocation, Error *error);
ExitStatus run_baseline(Invocation *invocation, Error *error);
ExitStatus run_lock(Invocation *invocation, Error *error);

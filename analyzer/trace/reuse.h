/* Spares a run the steps of tracing whose earlier results still hold. */
#pragma once

#include "trace/survey.h"

/* What survey() and trace_root() would do. A file or a root may have a turn in each wave. */
void survey_or_reuse(Worker *worker, Focus *focus, unsigned wave);
void trace_root_or_reuse(Worker *worker, Root *root, unsigned wave);

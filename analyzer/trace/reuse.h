/* Spares a run the tracing when an earlier one's still holds. */
#pragma once

#include "trace/operation.h"

/* What trace_program() would give. */
Trace trace_or_reuse(Arena *arena, Program *program);

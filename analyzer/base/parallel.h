/* Runs a loop's iterations on several threads. */
#pragma once

#include <stddef.h>

/* `worker` is below `jobs` and the same for all iterations on one thread, so it can index scratch space. */
typedef void ParallelBody(void *context, size_t index, unsigned worker);

void parallel_for(unsigned jobs, size_t count, ParallelBody *body, void *context);

/* Keeps the result of each step of an analysis, with all that the step asked of the project. After an edit,
 * only the steps whose answers have changed are taken again. */
#pragma once

#include "base/buffer.h"
#include "project/cache.h"
#include "project/program.h"

typedef struct {
    SourceFile *file; /* it is kept with this file's other steps */
    uint64_t key;     /* tells it from those; one thread at a time works on a step */
    uint64_t given;   /* a hash of all else that its result depends on */
} StepName;

typedef void StepWork(void *context, Buffer *result);

/* Whether a later analysis could use what is kept. */
bool steps_are_kept(const Program *program);
/* Misses unless every answer is as it was. The bytes last until the step is next taken. */
Blob step_recall(Program *program, StepName name);
/* Does the work, and keeps its result unless that is empty. The bytes last as recalled ones do. */
Blob step_take(Program *program, StepName name, StepWork *work, void *context);

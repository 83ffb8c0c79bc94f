/* Runs another program, with no shell. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    int status;      /* its exit status, or 128 and the signal that ended it */
    Buffer out, err; /* `data` is never NULL */
} ProcessResult;

/* `arguments` ends in NULL, and its first is looked for on PATH. `input` may be NULL. To add to the
 * environment, run `env NAME=VALUE PROGRAM`. False only when the program could not be started; otherwise the
 * caller frees the result. */
bool process_run(const char *const *arguments, const Buffer *input, ProcessResult *result, Error *error);
void process_result_free(ProcessResult *result);

/* Asks git about a checkout, without letting the checkout's own settings run a program. */
#pragma once

#include "base/process.h"

/* Runs `git -C folder ARGUMENTS`; the list ends in NULL. Otherwise as process_run(). */
bool git_run(const char *folder, const char *const *arguments, const Buffer *input, ProcessResult *result,
             Error *error);

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

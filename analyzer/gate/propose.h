/* The configuration that a project's keys already obey, for `keylint init`. */
#pragma once

#include <cjson/cJSON.h>

#include "trace/operation.h"

typedef struct {
    cJSON *config;   /* the caller deletes it */
    SymList reasons; /* what each setting rests on, or why it is left out */
} Proposal;

Proposal propose_config(Arena *arena, OperationList operations);

/* keylint-baseline.json: the findings that a project has accepted. */
#pragma once

#include "base/json.h"
#include "gate/accept.h"

#define BASELINE_FILE "keylint-baseline.json"

bool baseline_parse(Arena *arena, JsonSource source, AcceptanceList *baseline, Error *error);
/* With no such file the baseline is empty. */
bool baseline_read(Arena *arena, const char *path, AcceptanceList *baseline, Error *error);
/* Replaces the file whole or not at all. */
bool baseline_write(const char *path, AcceptanceList baseline, Error *error);

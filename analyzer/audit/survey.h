/* Reads every server behind some URLs into a census. One that fails, fails the whole. */
#pragma once

#include "audit/census.h"
#include "audit/options.h"

typedef struct {
    AddressList servers; /* each once */
    Sym other_databases; /* of one server, that hold keys and were not read; may be NULL */
    double paced;        /* the longest that a server's rate limit held the reading back, in seconds */
} Survey;

/* `progress` counts the keys as they are read. */
bool survey_servers(Arena *arena, AddressList named, const AuditOptions *options, Census *census,
                    atomic_uint *progress, Survey *survey, Error *error);

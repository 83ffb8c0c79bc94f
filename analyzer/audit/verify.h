/* --verify: holds the hottest cached values against what the team's own command says they should be. */
#pragma once

#include "audit/census.h"
#include "audit/options.h"

/* The command's status for a key that it has no source for. */
enum { VERIFY_SKIP_STATUS = 77 };

typedef struct {
    uint32_t compared;
    uint32_t skipped;  /* by the command */
    uint32_t unsteady; /* changed or went while they were compared */
    HotKeys differing;
    bool touched; /* the server counted the reads as uses */
} Verdict;

/* The program and arguments that `options->verify` stands for, for verify_keys(). */
bool verify_command(Arena *arena, const AuditOptions *options, SymList *command, Error *error);
/* Compares up to `wanted` keys, hottest first. Comparing none is a failure. */
bool verify_keys(Arena *arena, SymList command, AddressList servers, const AuditOptions *options,
                 HotKeys keys, uint32_t wanted, Verdict *verdict, Error *error);

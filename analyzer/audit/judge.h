/* The rules that read a live server's counts. */
#pragma once

#include "audit/verify.h"
#include "link/finding.h"

typedef struct {
    const Config *config;
    const Settings *settings; /* of the audited store */
    OperationList operations;
    LiveFamilies families;
    const Usage *usage;
    UsageRows tenants;      /* all of them */
    const Verdict *verdict; /* zeroed without --verify */
    uint32_t untraced;      /* as in Forms */
    bool show_keys;
} Evidence;

/* Each at its configured level. */
FindingList judge_audit(Arena *arena, const Evidence *evidence);

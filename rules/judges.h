/* Each rule's entry point. The page of the same name says what it reports. */
#pragma once

#include "rules/check.h"

void judge_missing_tenant(Check *check, const Operation *operation);
void judge_missing_version(Check *check, const Operation *operation);
void judge_missing_param(Check *check, const Operation *operation);
void judge_missing_namespace(Check *check, const Operation *operation);
void run_key_collision(Check *check);
void judge_ambiguous_key(Check *check, const Operation *operation);
void judge_unstable_key(Check *check, const Operation *operation);
void judge_short_hash(Check *check, const Operation *operation);
void judge_truncated_key(Check *check, const Operation *operation);
void judge_invalid_key(Check *check, const Operation *operation);
void judge_format_injection(Check *check, const Operation *operation);
void judge_key_mismatch(Check *check, const Operation *operation);
void run_key_mismatch(Check *check);
void run_stale_version(Check *check);
void judge_raw_client(Check *check, const Operation *operation);
void judge_keys_command(Check *check, const Operation *operation);
void judge_broad_delete(Check *check, const Operation *operation);
void judge_missing_ttl(Check *check, const Operation *operation);
void judge_cached_error(Check *check, const Operation *operation);
void judge_negative_ttl(Check *check, const Operation *operation);
void judge_ambiguous_miss(Check *check, const Operation *operation);
void judge_stale_negative(Check *check, const Operation *operation);
void judge_uncached_miss(Check *check, const Operation *operation);
void judge_stampede(Check *check, const Operation *operation);
void judge_unresolved_key(Check *check, const Operation *operation);
void run_not_analysed(Check *check);

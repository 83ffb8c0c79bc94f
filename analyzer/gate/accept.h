/* Matches today's findings against those accepted before: a baseline's, or the merge base's. */
#pragma once

#include "gate/fingerprint.h"

typedef struct {
    Fault fault;
    Sym file; /* where it was seen; only tells apart several copies of one fault */
    uint32_t count;
} Acceptance;

typedef LIST(Acceptance) AcceptanceList;

/* Sorted by file and fault, with the copies in one file counted together. */
AcceptanceList acceptances_of(Arena *arena, FindingList findings);
/* The same, with further entries. */
AcceptanceList acceptances_with(Arena *arena, FindingList findings, AcceptanceList more);

/* Removes from `findings`, and returns, those that are accepted. Each takes one from an entry's count, so
 * the counts that remain are of faults that are fixed. Where there are more copies than are accepted, the
 * earlier in the list are taken. A fault that has only become milder is accepted; a worse one is not. */
FindingList accept_findings(Arena *arena, AcceptanceList *accepted, FindingList *findings);

bool is_not_analysed(const Finding *finding);
/* Empties, and returns, the entries for code that one of the findings says was not analysed: nobody knows
 * that those are fixed. */
AcceptanceList acceptances_take_unseen(Arena *arena, AcceptanceList *unused, FindingList findings);

/* The entries of `now` that accept a fault, or a copy of one, that `before` does not. */
AcceptanceList acceptances_beyond(Arena *arena, AcceptanceList now, AcceptanceList before);
AcceptanceList acceptances_copy(Arena *arena, AcceptanceList list);

/* "missing-param in get_orders, orders:{id} (status)". */
const char *acceptance_text(Arena *arena, const Acceptance *acceptance);

/* Decides which family a live key belongs to, and whose it is. */
#pragma once

#include "audit/forms.h"
#include "audit/tally.h"

typedef struct Sorter Sorter;

typedef struct {
    Tally *tally;
    Bytes tenant;    /* inside the key; empty when it names none */
    bool may_verify; /* it is the project's, and not a counter or a lock */
} Placement;

Sorter *sorter_new(Arena *arena, const Forms *forms, const TenantSettings *tenant,
                   const AuditSettings *settings);
Placement sorter_place(Sorter *sorter, Bytes key);
/* Whether `audit.persistent` lists the key. */
bool sorter_is_persistent(const Sorter *sorter, Bytes key);
/* The families that hold keys, the largest first. Call it once, after the last key. */
LiveFamilies sorter_families(Sorter *sorter);
/* False for a form of counters or locks, whose strings are no cached values. */
bool form_holds_values(const Form *form);

/* Counts the live keys, by family and by tenant, and keeps the hottest. Its memory does not grow with the
 * number of keys. Any thread may place and count. */
#pragma once

#include "audit/sorter.h"

/* One key on its way through. */
typedef struct {
    Bytes key;
    /* From census_place(). */
    uint64_t hash;
    Placement placement;
    bool wants_type, wants_heat;
    /* From the server. */
    bool gone; /* since it was listed */
    bool expires;
    bool is_string, is_value;
    uint64_t bytes;
    int64_t heat; /* higher for more use, or more recent */
} Entry;

typedef LIST(Entry) EntryList;

typedef struct {
    Bytes key;
    uint32_t server;
    int64_t heat;
    uint64_t hash;
    const Tally *tally;
} HotKey;

typedef LIST(HotKey) HotKeys;

/* Past this many tenants, a new one is counted only from when it has shown some size. */
enum { MAX_EXACT_TENANTS = 100000 };

typedef struct {
    LiveFamilies families;
    UsageRows tenants; /* all of them */
    HotKeys hottest;   /* first */
} Counts;

typedef struct Census Census;

/* It keeps `hot_count` of the hottest keys, and examples if asked. The caller frees it. */
Census *census_new(Arena *arena, Sorter *sorter, uint32_t hot_count, bool examples);
/* Drops the entries that this server has listed before, and says what must be asked about the others. */
void census_place(Census *census, uint32_t server, EntryList *entries);
void census_count(Census *census, uint32_t server, EntryList entries);
/* Call it once. The result lives in the arena. */
Counts census_finish(Census *census);
void census_free(Census *census);

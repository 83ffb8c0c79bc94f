/* What is counted of the live keys, family by family. */
#pragma once

#include "audit/url.h"
#include "report/usage.h"

/* How a key stands to `tenant.prefix`. It is excused also where no prefix is configured. */
typedef enum { STANDING_PREFIXED, STANDING_UNPREFIXED, STANDING_EXCUSED, STANDING_COUNT } Standing;

typedef struct LiveFamily LiveFamily;

typedef struct {
    uint64_t keys, bytes;
    uint64_t no_expiry;
    uint64_t undeclared; /* of those, the keys that `audit.persistent` does not list */
    uint32_t typed;      /* keys whose type was asked for */
    bool has_values;     /* one of those is a string or a hash */
    /* With --show-keys, the first in byte order. */
    Bytes example, undeclared_example;
    const LiveFamily *family; /* known when the scan is over */
} Tally;

struct LiveFamily {
    const char *name; /* it holds no variable part of a key, but for a version */
    Origin origin;
    const struct Form *form; /* NULL unless the code explains it */
    Standing standing;
    uint64_t stem; /* equal for families that differ only in the prefix and the version */
    Tally tally;
};

typedef LIST(LiveFamily *) LiveFamilies;

/* Keeps `key`, or a copy of its start when `arena` is given, if it sorts before `example`. */
void example_offer(Arena *arena, Bytes *example, Bytes key);
/* The key with an escape for each byte that is not printable ASCII; NULL for no key. */
const char *example_text(Arena *arena, Bytes key);
/* Adds the tally to a family's. */
void tally_merge(LiveFamily *into, Tally *from);
int bytes_compare(Bytes a, Bytes b);

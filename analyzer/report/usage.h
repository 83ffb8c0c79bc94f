/* What `keylint audit` measured: memory by family and by tenant. Every text is untrusted. */
#pragma once

#include <cjson/cJSON.h>

#include "trace/operation.h"

typedef enum { ORIGIN_CODE, ORIGIN_OLD, ORIGIN_UNKNOWN, ORIGIN_EXTERNAL } Origin;

typedef struct {
    const char *name; /* a family's template or pattern, or a tenant */
    uint64_t keys, bytes;
    /* The rest is for families only. */
    uint64_t no_expiry; /* keys */
    Origin origin;
    Site site;           /* the code that writes or else uses it; nowhere when there is none */
    const char *example; /* a whole key, with --show-keys; else NULL */
} UsageRow;

/* The largest first. */
typedef LIST(UsageRow) UsageRows;

typedef struct {
    SymList servers;       /* addresses, with no credentials */
    uint64_t keys, bytes;  /* of all that was read; a row's share is of these */
    double sample;         /* the percent of the keys that was read */
    UsageRows families;    /* they add up to `keys` and `bytes` */
    UsageRows tenants;     /* the largest 100 */
    uint64_t tenant_count; /* of all tenants */
    double tenant_limit;   /* the percent that one may hold; 100 when shares are not judged */
    uint32_t verified, differing;
    SymList notices; /* summary_notices() includes them */
} Usage;

typedef struct Printer Printer;

/* "code", "old", "unknown" or "external". */
const char *origin_name(Origin origin);
/* "512 B", "1.5 MiB". */
const char *bytes_text(Arena *arena, uint64_t bytes);
/* "1 key", "2 keys". */
const char *keys_text(Arena *arena, uint64_t keys);
/* In percent. */
double usage_share(const Usage *usage, uint64_t bytes);

void usage_print_text(Printer *printer, const Usage *usage);
cJSON *usage_json(Printer *printer, const Usage *usage);

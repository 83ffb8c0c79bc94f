/* The key map: for each family, how its keys are spelt, scoped, versioned and expired, and who uses them. */
#pragma once

#include "report/report.h"

typedef enum { USE_READ, USE_WRITE, USE_DELETE, USE_OTHER, USE_COUNT } Use;

/* Lists hold each text once. */
typedef struct {
    SymList keys; /* more than one where the family is spelt in several ways */
    SymList backends, tenants, versions, ttls;
    SiteList sites[USE_COUNT];
} KeyFamily;

typedef LIST(KeyFamily) KeyMap;

/* "read", "write", "delete" or "other". */
const char *use_name(Use use);
/* Sorted by key. Operations that are in no family, such as a flush, are grouped by their text. */
KeyMap key_map_of(Arena *arena, OperationList operations, const Config *config);

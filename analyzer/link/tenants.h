/* What a project's keys show of its tenants. */
#pragma once

#include "trace/operation.h"

/* The tenant's part of the key, the hash field or the scope, or NULL. */
const Part *operation_tenant(const Operation *operation);
/* The first operation for each printed key, leaving out those whose key is not whole or not known. */
OperationList distinct_keys(Arena *arena, OperationList operations);
/* The first hole, at any depth, whose name has the words of `name`, or NULL. */
const Part *template_find_named(Template template, const char *name);

typedef struct {
    Sym name;      /* as `tenant.names` would list it */
    uint32_t keys; /* how many distinct keys hold it */
} TenantGuess;

typedef LIST(TenantGuess) TenantGuessList;

/* Names in the keys that projects commonly give a tenant, such as `shop_id`, the most used first. */
TenantGuessList guess_tenants(Arena *arena, OperationList operations);

/* Links operations into families: the operations that are meant for the same entries. */
#pragma once

#include "base/map.h"
#include "link/parts.h"
#include "project/config.h"
#include "trace/operation.h"

typedef struct Family Family;

/* The operations on one server that write a key the same way. */
typedef struct Spelling {
    Template key; /* that of the first operation */
    Outline outline;
    SymList stems; /* of the outline */
    Sym store;     /* the configuration's and the client's names for it; "" for the default */
    Sym server;    /* the store and the backend: keys on different servers cannot meet */
    OperationList operations;
    Family *family;
    /* Set where this spelling is meant for another's entries and cannot reach them. */
    const struct Spelling *intended;
    const char *difference; /* "lacks a prefix" */
} Spelling;

typedef LIST(Spelling *) SpellingList;

struct Family {
    OperationList operations; /* of one spelling, and of those that intend it */
};

typedef struct {
    SpellingList spellings; /* in the order of the trace */
    Map spelling_of;
    Map by_stem; /* to a SpellingList */
} Links;

Links link_operations(Arena *arena, OperationList operations, const Config *config);
/* NULL for an operation that is only listed, or whose key names no entry. */
Spelling *spelling_of(const Links *links, const Operation *operation);
/* The first operation with that access, or NULL. */
const Operation *first_with_access(OperationList operations, Access access);
/* The operations with that access in other families that may well touch this spelling's entries:
 * those through a pattern, or through a key with a hole where this one has a word. */
OperationList operations_reaching(Arena *arena, const Links *links, const Spelling *spelling, Access access);

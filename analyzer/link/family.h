/* Links operations into families: the operations that are meant for the same entries. */
#pragma once

#include "base/map.h"
#include "project/config.h"
#include "trace/operation.h"

typedef struct Family Family;

/* The operations on one store that write a key the same way. */
typedef struct {
    Template key; /* that of the first operation */
    Sym store;    /* keys in different stores cannot meet */
    OperationList operations;
    Family *family;
} Spelling;

typedef LIST(Spelling *) SpellingList;

struct Family {
    SpellingList spellings; /* more than one where evidence joins different templates */
    OperationList operations;
};

/* Every list is in the order of the trace. */
typedef struct {
    SpellingList spellings;
    LIST(Family *) families;
    Map spelling_of;
} Links;

Links link_operations(Arena *arena, OperationList operations, const Config *config);
/* NULL for an operation that is only listed, or has no key. */
Spelling *spelling_of(const Links *links, const Operation *operation);
/* The first operation with that access, or NULL. */
const Operation *first_with_access(OperationList operations, Access access);

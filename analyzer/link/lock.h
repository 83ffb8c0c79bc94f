/* keylint.lock: the shape that each family stores, under the version that its key had. */
#pragma once

#include "base/error.h"
#include "link/family.h"

#define LOCK_FILE "keylint.lock"

typedef struct {
    Sym family;  /* the key without its version or the names of its holes */
    Sym store;   /* "" for the default */
    Sym key;     /* as printed */
    Sym version; /* "" when the key has none */
    Shape shape;
    const Operation *operation; /* the write; NULL in an entry read from a file */
} LockEntry;

/* Sorted by store, family and version. A family has an entry for each shape that is written to it. */
typedef LIST(LockEntry) Lock;

/* Also drops repeated entries. */
void lock_sort(Lock *lock);
/* What the code stores today. */
Lock lock_of_links(Arena *arena, const Links *links);
/* Sets *lock to NULL, and succeeds, when there is no such file. */
bool lock_read(Arena *arena, const char *path, Lock **lock, Error *error);
/* The same from text; `name` is for messages. */
bool lock_parse(Arena *arena, const char *name, const char *text, Lock **lock, Error *error);
/* Replaces the file atomically. Refuses a changed shape under an old version, unless `compatible`. */
bool lock_update(Arena *arena, const char *path, const Lock *today, bool compatible, Error *error);

typedef enum { LOCK_NEW, LOCK_NEW_VERSION, LOCK_STALE, LOCK_SAME } LockState;

/* How today's entry stands to the lock. Sets *recorded unless it is LOCK_NEW. */
LockState lock_compare(const Lock *lock, const LockEntry *today, const LockEntry **recorded);
/* A line for each way in which `after` lets through a change that `before` would block. */
SymList lock_loosenings(Arena *arena, const Lock *before, const Lock *after);
/* "added `a`, removed `b`". */
const char *shape_change(Arena *arena, const Shape *before, const Shape *after);

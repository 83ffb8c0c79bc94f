/* Finds the code that creates the records which a family caches. It has no cache call to start from, so it
 * is found by what it says: `INSERT INTO links`, `Link.objects.create(...)`, `db_insert_link(...)`. */
#pragma once

#include "link/family.h"
#include "project/program.h"

typedef struct {
    Site site;
    Span function; /* in the same file */
} Creator;

typedef bool CreatorTest(const Creator *creator, const void *context);

typedef struct {
    Location at;
    const char *around; /* the text */
} Verb;

typedef LIST(Verb) VerbList;

/* Where the sources say "insert" or "create", found on first use. A zeroed one is ready. */
typedef struct {
    VerbList verbs;
    bool searched[LANG_COUNT];
} CreatingWords;

/* The first that passes the test, or NULL. */
const Creator *find_creator(Arena *arena, Program *program, CreatingWords *words, const Spelling *spelling,
                            CreatorTest *test, const void *context);

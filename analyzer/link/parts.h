/* What a key's parts and literal text mean, as far as their flags and names tell. */
#pragma once

#include "trace/template.h"

/* Stands for a variable part in an outline. */
#define OUTLINE_HOLE '\1'

/* Untraced, or itself a piece of key text, so nothing can be said of what it spells. */
bool part_is_opaque(const Part *part);
/* The same in every key: a start-up setting, or a client's prefix that has no tenant. */
bool part_is_constant(const Part *part);
bool part_is_identifier(const Part *part);
/* A hole for text that a person chooses, such as a name or a search. */
bool part_is_free_text(const Part *part);
bool part_has_fixed_width(const Part *part);

typedef LIST(const Part *) PartList;

/* The holes, in order, those inside digests too. Constant ones are left out. */
PartList key_holes(Arena *arena, Template key);
/* The first part, at any depth, that passes the test. */
const Part *key_find(Template key, bool (*test)(const Part *));
Template key_without_client_prefix(Arena *arena, Template key);
/* A SCAN pattern as a template: each wildcard becomes an untraced part. */
Template key_of_pattern(Arena *arena, Template pattern);
/* `req.query['user_id']` and `$userId` are both "userid". */
Sym hole_leaf(const Part *hole);

typedef struct {
    const char *text;    /* literal text without the version, and OUTLINE_HOLE for each variable part */
    const char *version; /* "" when there is none */
    bool version_varies; /* it is not known until the program runs */
} Outline;

Outline key_outline(Arena *arena, Template key);

/* The words of a name or an outline, in lower case and in the singular, but for those in `ignored`. */
SymList stems_of(Arena *arena, const char *text, const char *ignored);
/* The stems of a function's or a call's name that say what it is about: not `get`, `load` or `cache`. */
SymList subjects_of(Arena *arena, const char *name);
bool stems_overlap(SymList a, SymList b);
/* In any order. */
bool same_stems(SymList a, SymList b);

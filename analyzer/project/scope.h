/* Which files are sources, which of them are skipped, and which the command named. */
#pragma once

#include <dirent.h>

#include "base/map.h"
#include "ir/source.h"
#include "project/config.h"

/* What holds for a file, or for a folder and so for what is in it. */
typedef struct {
    uint8_t skips;  /* a bit for each Skip that applies */
    uint8_t lifted; /* those that a PATH has set aside */
    bool selected;
    bool closed; /* an ignored or dependency folder that is not entered, or a file in one */
} Place;

typedef struct {
    const char *root;
    int root_descriptor;
    const Config *config;
    bool force_exclude;
    Arena arena;
    Map named;   /* the PATHs, by path_key() */
    Map on_way;  /* the folders above them */
    Map tracked; /* what is in git's index, and the folders above it */
    Map ignored; /* what git ignores; a folder stands for all that is in it */
} Scope;

uint64_t path_key(const char *path);
/* As opendir(), for a path from the root. */
DIR *folder_open(const Scope *scope, const char *path);

/* Adds a PATH, given from the root. */
void scope_name(Scope *scope, const char *path);

typedef LIST(const char *) PathList;

void scope_list_tracked(Scope *scope);
/* Asks git what it ignores among these paths and inside them. If git cannot say, nothing is ignored. */
void scope_ask_git(Scope *scope, PathList untracked);

Place place_within(const Scope *scope, Place parent, const char *path, bool is_folder);
Place place_of(const Scope *scope, const char *path, bool is_folder);
/* Adds a reason to skip, unless a PATH has set it aside. */
Place place_skipping(Place place, Skip skip);
Skip place_skip(Place place);

/* False when keylint does not read such a file. */
bool language_of(const Scope *scope, const char *path, Language *language);
/* The name of the file's language when keylint does not read that, else NULL. */
const char *foreign_language_of(const char *path);
bool is_manifest(const char *path);
/* Judges JavaScript, which ends in a NUL, by its start. A bundler's output counts as minified. */
bool looks_minified(const char *text, size_t length);

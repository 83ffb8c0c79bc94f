/* Opening a project, changing its text in memory, and what was counted on the way. */
#pragma once

#include "project/program.h"

/* Text that stands in for what the disk has. */
typedef struct {
    const char *path; /* from the root; a source, a manifest or any other file */
    const char *data; /* copied; NULL when the file is to be absent */
    size_t length;
} Overlay;

typedef LIST(Overlay) OverlayList;

/* Another thread may read these while the project is opened and traced. */
typedef struct {
    atomic_uint found, indexed, lowered; /* files */
    atomic_uint keys;                    /* of a server, in an audit */
} Progress;

/* A zeroed value opens the current folder. What it points to must outlive the program. */
struct ProgramOptions {
    SymList paths;           /* absolute, or from the current folder */
    const char *config_path; /* NULL: keylint.json in the root, if there is one */
    const char *build_dir;   /* -p; may be NULL */
    SymList compiler_flags;
    SymList rule_names; /* those that the configuration may name */
    unsigned jobs;      /* 0: one for each processor */
    bool exhaustive, force_exclude, no_cache;
    const char *cache_dir; /* NULL: under $XDG_CACHE_HOME */
    /* Opens the project as it would be with these. One for keylint.json replaces the configuration, and a
     * PATH that they remove is no error. */
    OverlayList overlays;
    Progress *progress; /* may be NULL */
};

/* The absolute root for these PATHs, as program_open() finds it; NULL on failure. */
const char *project_root(Arena *arena, SymList paths, Error *error);

/* Whether a file of this name can bear on the analysis: a source, a manifest or a configuration. */
bool project_reads(const char *path);

/* NULL on wrong usage or configuration. A project with no source opens; see ProgramCounts.selected. */
Program *program_open(const ProgramOptions *options, Error *error);
/* Also saves the on-disk cache. */
void program_close(Program *program);

/* The configuration file that was read; NULL when there is none. */
const char *program_config_path(const Program *program);
/* The nearest folder with a `.git`, from the root upward; NULL when there is none. */
const char *program_repository(const Program *program);

/* These two replace, add or remove a file, and free the units that depended on it. No other thread may be
 * using the program, and lists, IR and text got earlier must be dropped first. A SourceFile keeps its
 * address, but not its `index`. The configuration is not read again: for that, open the project again. */
void program_overlay(Program *program, Overlay overlay);
/* Drops the path's overlay, if it has one, and takes what the disk has now. */
void program_reload(Program *program, const char *path);

/* A place that may hold cache code and could not be read: each is `not-analysed`. */
typedef struct {
    SourceFile *file; /* may stand for a folder; its text is empty */
    Sym reason;
} Unread;

typedef LIST(Unread) UnreadList;

/* In path order; skipped places are left out. */
UnreadList program_unread(const Program *program, Arena *arena);

typedef struct {
    Sym language; /* such as "Ruby" */
    uint32_t files;
    Sym example; /* the first path */
} ForeignCount;

typedef struct {
    uint32_t files;    /* sources that are not skipped */
    uint32_t selected; /* those of them in a PATH */
    /* By Skip, inside the PATHs. Ignored and dependency folders are not entered, so each counts once, in
     * `skipped_folders`. */
    uint32_t skipped[SKIP_COUNT], skipped_folders[SKIP_COUNT];
    LIST(ForeignCount) foreign; /* files with cache words, in languages that keylint does not read */
} ProgramCounts;

ProgramCounts program_counts(const Program *program, Arena *arena);

/* For --stats. */
typedef struct {
    double walk_seconds, index_seconds; /* on the clock */
    double lower_seconds;               /* summed over threads */
    uint64_t bytes_indexed;
    uint32_t files_indexed, files_cached; /* lexed now, or found in the cache */
    uint32_t units_lowered, units_cached, bodies_lowered;
    uint32_t steps_taken; /* surveys of a file and traces of a function that no earlier run had kept */
    bool result_cached;   /* so nothing was traced */
} ProgramStats;

ProgramStats program_stats(const Program *program);

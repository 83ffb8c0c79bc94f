/* The project as the tracer sees it: its files, a lexical index of their words, and IR on demand.
 * Any thread may call these. Lists are in path order, and no answer depends on what was asked before. */
#pragma once

#include "apis/apis.h"
#include "ir/ir.h"
#include "project/config.h"

typedef struct Program Program;
typedef struct ProgramOptions ProgramOptions;

const char *program_root(const Program *program); /* absolute */
const ProgramOptions *program_options(const Program *program);
const Config *program_config(const Program *program);
const Apis *program_apis(const Program *program);
unsigned program_jobs(const Program *program);
/* With --exhaustive, every file and body is lowered, and each function is a starting point. */
bool program_exhaustive(const Program *program);

/* The sources outside ignored and dependency folders, which are entered only by the two calls below. */
FileList program_files(const Program *program);
/* `path` is from the root, with no `.` or `..` in it. NULL unless it names a source. */
SourceFile *program_find_file(const Program *program, const char *path);
/* The source files directly in a folder; "" is the root. */
FileList program_folder(Program *program, Arena *arena, const char *folder);

/* The files of one name, such as "go.mod", outside ignored and dependency folders, as paths from the root.
 * The names known are go.mod, go.work, package.json, composer.json, pyproject.toml, setup.py and setup.cfg.
 */
SymList program_manifests(const Program *program, Arena *arena, const char *name);
/* Any file's text without a BOM, through the overlays; `path` is from the root. `data` is NULL if absent. */
Text program_read(const Program *program, Arena *arena, const char *path);
/* The sources whose text differs from the disk's. */
FileList program_overlaid(const Program *program, Arena *arena);

typedef const void *MemoMaker(Program *program, Arena *arena, Sym key);
/* What `make` gives for the key, worked out once. It is kept until a file comes or goes, a manifest changes,
 * or the source does whose path is the key. `make` reads no other source, and lowers nothing. */
const void *program_memo(Program *program, MemoMaker *make, Sym key);

/* Files, not skipped, in which apis_is_trigger() holds for some identifier. */
FileList program_seeds(Program *program, Arena *arena);
/* The next three give lists that are shared, and last until a file changes. */
/* Files, not skipped, that hold the identifier as a whole word. A PHP variable is indexed without its `$`.
 * Comments may be left out, except for the word `keylint`. */
FileList program_mentioning(Program *program, Language language, Sym identifier);
/* Files, skipped ones too, that lexically seem to define a function, method, class or global of that name.
 * Only in C and PHP is test code among them: elsewhere an import leads to it. */
FileList program_defining(Program *program, Language language, Sym identifier);
FileList program_import(Program *program, const SourceFile *from, Sym module);

/* Lowered on first use, and kept until the program is closed or the file changes. Never NULL. */
Unit *program_unit(Program *program, SourceFile *file);
/* NULL only for FN_ABSTRACT. A function's FN_BROKEN is known once this has returned. */
const Node *program_body(Program *program, Function *function);

/* For a front end's `lower`: the file's unit also depends on this path (absolute, or from the root), whether
 * or not it exists. The unit is lowered again when the path changes, appears or goes. */
void program_depend(Program *program, SourceFile *file, const char *path);

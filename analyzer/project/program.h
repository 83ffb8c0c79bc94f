/* The project as the tracer sees it: its files, a lexical index of their words, and IR on demand.
 * Any thread may call these. Lists are in path order, and no answer depends on what was asked before. */
#pragma once

#include "apis/apis.h"
#include "ir/ir.h"
#include "project/config.h"

typedef struct Program Program;

const char *program_root(const Program *program); /* absolute */
const Config *program_config(const Program *program);
const Apis *program_apis(const Program *program);
unsigned program_jobs(const Program *program);
/* With --exhaustive, every file and body is lowered, and each function is a starting point. */
bool program_exhaustive(const Program *program);

FileList program_files(const Program *program);
SourceFile *program_find_file(const Program *program, const char *path);
/* The source files directly in a folder; "" is the root. */
FileList program_folder(Program *program, Arena *arena, const char *folder);

/* Files, not skipped, in which apis_is_trigger() holds for some identifier. */
FileList program_seeds(Program *program, Arena *arena);
/* Files, not skipped, that hold the identifier as a whole word. A PHP variable is indexed without its `$`. */
FileList program_mentioning(Program *program, Arena *arena, Language language, Sym identifier);
/* Files, skipped ones too, that lexically seem to define a function, method, class or global of that name. */
FileList program_defining(Program *program, Arena *arena, Language language, Sym identifier);
FileList program_import(Program *program, Arena *arena, const SourceFile *from, Sym module);

/* Lowered on first use, and kept until the program is closed or the file changes. Never NULL. */
Unit *program_unit(Program *program, SourceFile *file);
/* NULL only for FN_ABSTRACT. A function's FN_BROKEN is known once this has returned. */
const Node *program_body(Program *program, Function *function);

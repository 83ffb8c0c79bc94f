/* Works out a file's job from text alone: its language, its headers and the guards to look behind. */
#pragma once

#include "base/map.h"
#include "frontend/clang/clang.h"
#include "frontend/clang/job.h"
#include "frontend/clang/outline.h"
#include "project/compile_db.h"

typedef struct {
    Program *program;
    Arena *arena;
    SourceFile *file;
    CompileFlags given;
    Job job;
    LIST(const Outline *) outlines; /* one for each of the job's sources */
    SymList folders;                /* absolute: where an include is looked for */
    Map found_in_project;           /* the names in includes */
} Plan;

/* includes.c */
/* Adds the file and the headers that it may reach to the job, with the flags that find them. */
void plan_includes(Plan *plan);
/* Covers the paths of the files that could be included. */
uint64_t header_names_hash(Program *program);

/* guards.c */
/* Defines the macros that turn on cache code, and adds the routes that one parse may not take. */
void plan_guards(Plan *plan);

/* arguments.c */
bool is_header(const SourceFile *file);
/* Puts the language and the given flags before those that are planned so far. */
void plan_arguments(Plan *plan, Sym resources);

/* clang.c */
/* Where precompiled headers go: the cache folder, or else one that lasts for this run. May be NULL. */
Sym preamble_folder(Program *program);

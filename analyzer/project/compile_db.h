/* How each C and C++ file is compiled: compile_commands.json, and the flags after `--`.
 * Only flags that change what the code means are kept. Nothing is run or written. */
#pragma once

#include "base/error.h"
#include "base/sym.h"

typedef struct CompileDb CompileDb;

typedef struct {
    SymList flags; /* one word each, with absolute paths; those after `--` come last */
    bool listed;   /* the database has this very file; otherwise any flags are those of the nearest one */
} CompileFlags;

/* `root` is absolute. `build_dir` is -p, a folder or the file itself; when NULL the usual places under the
 * root are tried, and finding nothing is no error. NULL, with the error set, for a broken database. */
CompileDb *compile_db_open(const char *root, const char *build_dir, SymList extra_flags, Error *error);
void compile_db_close(CompileDb *db);
/* The absolute path of the database in use; NULL when there is none. */
const char *compile_db_path(const CompileDb *db);
/* `path` is from the root. Any thread may call this. */
CompileFlags compile_db_flags(const CompileDb *db, Arena *arena, const char *path);

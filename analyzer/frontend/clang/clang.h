/* The C and C++ front end: what it keeps for one program. */
#pragma once

#include "base/error.h"
#include "frontend/frontend.h"

typedef struct ClangSession ClangSession;

/* Reads the compile database; see compile_db_open(). Workers start only when a file needs one. */
ClangSession *clang_session_open(const char *root, const char *build_dir, SymList extra_flags, Error *error);
/* Ends the workers. */
void clang_session_close(ClangSession *session);
/* The time that one file may take; a minute unless set. */
void clang_session_limit(ClangSession *session, unsigned seconds);
/* Supplied by project/. */
ClangSession *program_clang(const Program *program);
/* NULL when nothing is to be kept between runs. */
const char *program_cache_folder(const Program *program);

/* Covers what a file's unit depends on besides its text and what program_depend() was told: its flags, and
 * the names of the project's headers. It starts no worker. */
uint64_t clang_fingerprint(Program *program, SourceFile *file);

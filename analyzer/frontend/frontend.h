/* What a language supplies. Any thread may call these, but only one at a time for one unit. */
#pragma once

#include "ir/ir.h"

typedef struct Program Program;

typedef struct {
    /* Never NULL: a file that cannot be lowered gives a unit with `failure`. */
    Unit *(*lower)(Program *program, SourceFile *file);
    /* Lowers a body that `lower` put off, into the unit's arena. May be NULL. */
    const Node *(*lower_body)(Program *program, Function *function);
    /* The project's files that an N_IMPORT names: one, or a Go package's. Empty for a library. Looks at
     * paths and manifests, and parses no source. May be NULL. */
    FileList (*resolve_import)(Program *program, Arena *arena, const SourceFile *from, Sym module);
} Frontend;

extern const Frontend clang_frontend, python_frontend, php_frontend, go_frontend, js_frontend;

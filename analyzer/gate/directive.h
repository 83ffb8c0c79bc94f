/* Reads the comments that suppress findings, in every language, from the text alone. */
#pragma once

#include "ir/source.h"

/* The reason that the editor's action writes, for its user to replace. */
#define UNWRITTEN_REASON "TODO: say why this is safe"

typedef struct {
    Location at;
    uint32_t line;       /* the code that it is about: its own line, or the next that is not a comment */
    SymList rules;       /* as written */
    const char *problem; /* NULL when it is well formed; whether the rules exist is not checked */
    bool unexplained;    /* its reason is UNWRITTEN_REASON */
} Directive;

typedef LIST(Directive) DirectiveList;

DirectiveList directives_in(Arena *arena, SourceFile *file);

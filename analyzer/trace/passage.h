/* One walk both writes a result of tracing and reads it back. Only the build that wrote the bytes reads them,
 * so each structure passes as it lies in memory, followed by what its pointers lead to. */
#pragma once

#include "base/buffer.h"
#include "project/cache.h"
#include "trace/survey.h"

typedef struct {
    Program *program;
    Buffer *out; /* NULL when reading */
    Blob in;
    Arena *arena; /* for what is read */
    bool failed;

    /* A name or a file is spelled once, and then goes by its number. */
    Arena *scratch;
    Map numbers;
    LIST(const void *) numbered;
} Passage;

void pass_trace(Passage *p, Trace *trace);
void pass_grounds(Passage *p, Grounds *grounds);
/* These two pass only what tracing or surveying sets. */
void pass_root(Passage *p, Root *root);
void pass_focus(Passage *p, Focus *focus);

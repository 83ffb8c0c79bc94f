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

/* Gives the bytes, or when reading, a copy of the next ones. NULL for none. */
void *pass_bytes(Passage *p, void *bytes, size_t size);
void pass_trace(Passage *p, Trace *trace);
/* These two pass only what tracing or surveying sets. */
void pass_root(Passage *p, Root *root);
void pass_focus(Passage *p, Focus *focus);

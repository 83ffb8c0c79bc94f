/* Traces one function, or one file's top level, as a starting point. */
#pragma once

#include "trace/reading.h"

/* A name that holds a client, or something that reaches one. */
typedef struct {
    Sym name;
    Sym owner; /* the class that has it as a field; may be NULL */
    bool is_called;
} Bearer;

/* What a root's result rests on, besides the project. */
typedef struct {
    uint64_t given;         /* 0 before its first turn */
    const uint64_t *topics; /* that it looked up */
    uint32_t topic_count;
    uint64_t known; /* a digest of what was known of them */
} Grounds;

typedef struct {
    Function *function; /* a unit's `top`, or one with no parent */
    bool runs;          /* false for a top level that is only probed */
    bool is_suspected;  /* its text looks like cache code */
    bool is_firm;       /* and by more than the word `cache` */
    SymList suspects;   /* for a top level: names that may be bearers */

    TracedList traced;
    AliasList aliases;
    LIST(Bearer) bearers;
    Sym problem; /* why it could not be traced; may be NULL */
    Span problem_span;
    bool was_cut_off, met_cache; /* a run passed a limit, and had come to an operation by then */
    Grounds grounds;
} Root;

/* One thread's working space. */
typedef struct {
    Program *program;
    Knowledge *knowledge;
    Arena results, demands, run;
    Memory memory;
    bool doubts_constants;
} Worker;

void trace_root(Worker *worker, Root *root);
void worker_free(Worker *worker);

/* unreached.c. Those in the root's own body that the finished run did not come to. */
SpanList unreached_cache_calls(Machine *m, Arena *arena);

/* subclasses.c. Those that override a member which the finished run used for its keys or values. */
ClassList overriding_subclasses(Machine *m, Class *class_, Arena *arena);

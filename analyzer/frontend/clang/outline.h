/* What one file's tokens say before it is preprocessed: what it includes, and what its guards hide. */
#pragma once

#include "frontend/clang/tokens.h"
#include "project/program.h"

/* A macro in a condition. */
typedef struct {
    Sym macro;
    bool positive; /* defining it helps to make the condition true */
    long value;    /* to define it as */
} Term;

/* What an arm holds, itself or through an arm inside it. */
typedef enum { HOLDS_NO_CACHE, HOLDS_CACHE_WORD, HOLDS_CLIENT_NAME, HOLDS_CLIENT_CALL } ArmContent;

/* The text from an `#if`, `#elif` or `#else` to the next directive of the same guard. */
typedef struct Arm {
    struct Arm *parent, *previous, *next;
    uint32_t rank; /* how many conditions come before it, in its guard and those around */
    Span directive, body;
    Span *guard;   /* from `#if` to `#endif`; its arms share it */
    Sym condition; /* the directive's text; NULL for `#else` */
    LIST(Term) terms;

    bool is_dead; /* `#if 0`, or for debugging or tests */
    bool has_calls;
    ArmContent content; /* not counting the arms inside it */
    Sym key_subject;    /* when it seems to hold part of a key: the function or constant that it is in */
} Arm;

typedef struct {
    Sym name;
    bool angled;
    bool guarded; /* by more than what could be an include guard */
} Include;

typedef struct {
    Sym name;
    const Arm *arm; /* NULL outside all guards */
} Definition;

typedef struct {
    LIST(Include) includes;
    LIST(Definition) definitions;
    LIST(Arm *) arms;
    bool looks_cxx, looks_cxx20;
} Outline;

/* Kept until a file changes. */
const Outline *outline_of(Program *program, SourceFile *file);

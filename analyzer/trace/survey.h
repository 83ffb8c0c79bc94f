/* Reads one file's words to find the functions that may be cache code, so that no other body is parsed. */
#pragma once

#include "trace/root.h"

/* What a word means in one file. */
enum {
    WORD_CALL = 1 << 0,   /* a wrapper's name */
    WORD_RARE = 1 << 1,   /* it needs no receiver to make a function suspect */
    WORD_BEARER = 1 << 2, /* it holds a client, or names a wrapper's class or module */
    WORD_FRESH = 1 << 3,  /* it is news in this wave */
    /* As the first two, but only after a `.` or `->`: a C struct's field that holds a wrapper. */
    WORD_FIELD = 1 << 9,
    WORD_RARE_FIELD = 1 << 10,
};

typedef struct {
    Function *function;
    bool is_suspected, is_firm, is_fresh;
} Candidate;

/* A file that tracing has reason to look at. */
typedef struct {
    SourceFile *file;
    Map words;             /* from word_key() to WORD_* flags */
    uint64_t words_digest; /* of each change to them */
    LIST(uint64_t) fresh;
    bool is_due;

    LIST(Candidate) candidates;
    SymList suspects; /* names that may hold a client */
    SymList macros;   /* that stand for cache calls */
    LIST(Unseen) unseen;
    bool imports_client;
} Focus;

uint64_t word_key(const char *text, size_t length);
void survey(Worker *worker, Focus *focus);

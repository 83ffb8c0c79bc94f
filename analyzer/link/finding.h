/* The one finding type that every rule makes and every format prints. */
#pragma once

#include "project/config.h"
#include "trace/operation.h"

typedef struct {
    Location at;
    const char *label; /* "this input", "key is orders:{id}" */
} Step;

typedef struct {
    Sym rule;
    Level level;
    const char *message; /* one line; names are in backticks */
    Site site;
    const char *key; /* the printed template; may be "" */
    SymList inputs;
    LIST(Step) trace;        /* from the input to the key; one step is at `site` */
    const char *consequence; /* may be NULL */
    const char *help;
    const Operation *operation; /* may be NULL */
} Finding;

typedef LIST(Finding *) FindingList;

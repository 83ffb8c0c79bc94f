/* How apis/ keeps the rows. Private to this folder. */
#pragma once

#include <cjson/cJSON.h>
#include <pthread.h>

#include "apis/apis.h"
#include "base/map.h"

enum { ROW_FORM_COUNT = ROW_TYPE + 1 };

/* What the Rows of one JSON row share: there is a Row for each kind that it is `on`. */
typedef struct RowSource {
    Apis *apis;
    Sym name;
    const char *file; /* NULL for a configured row */
    int position;     /* in its list */
    const char *params, *does;
    SymList callees; /* the paths that `does` calls */
    bool operates;
    _Atomic(const Function *) function;
} RowSource;

typedef struct {
    const char *prefix;
    size_t length;
    const Row *row;
} Pattern;

/* Rows by name. A zeroed NameTable is empty. */
typedef struct {
    Map exact;
    LIST(Pattern) patterns;
    const Row *command;  /* named "<command>" */
    const Row *anything; /* named "*" */
} NameTable;

typedef struct {
    Kind kind; /* first, so that a Kind is a KindTables */
    const Apis *apis;
    Language language;
    NameTable members[ROW_FORM_COUNT];
    SymList guess;
    bool declared;      /* by `kinds`, or by being made; a mention in `on` or `extends` is not enough */
    bool serves_client; /* it has a backend, or a kind that extends it has */
} KindTables;

/* One name of one Row. */
typedef struct {
    Row *row;
    KindTables *on; /* may be NULL */
    RowForm form;
    Sym name;
} Entry;

typedef struct {
    Sym text;
    size_t length; /* of a whole identifier or its prefix; of a phrase's first word */
    bool prefix;
} Trigger;

enum { TRIGRAM_COUNT = 1 << 15 };

typedef struct {
    LIST(Trigger) list;
    uint8_t trigrams[TRIGRAM_COUNT / 8]; /* the letters that they start with, as a quick filter */
} TriggerSet;

/* One language's rows. Nothing changes once `loaded` is set. */
typedef struct {
    atomic_bool loaded;
    Apis *apis;
    Language language;
    NameTable globals[ROW_FORM_COUNT];
    Map kinds_by_name;
    LIST(KindTables *) kinds;
    LIST(Entry) entries;
    LIST(RowSource *) sources;
    NameTable client_methods;
    SymList client_method_names;
    TriggerSet words, identifiers;
    LibraryList libraries;
    SymList problems; /* of built-in rows */
} Tables;

struct Apis {
    pthread_mutex_t lock; /* for loading and parsing, which use `arena` */
    Arena arena;
    Tables languages[LANG_COUNT];
    atomic_bool commands_loaded;
    RedisCommandList commands;
    Map commands_by_name;
};

/* load.c */
const Tables *tables_of(const Apis *apis, Language language);

/* lookup.c */
/* PHP's functions, methods and classes have one name in any case. */
bool names_fold(Language language, RowForm form);
/* Gives the row that already has this exact name and keeps it, else NULL. */
const Row *names_add(Arena *arena, NameTable *table, bool fold, Sym name, const Row *row);
const Row *names_find(const Apis *apis, const NameTable *table, bool fold, Sym name);
/* A key for text in any case, in which the byte `ignored` does not count. */
uint64_t folded_key(const char *text, char ignored);

/* clients.c */
/* Works out which rows operate, and from that the client methods and the configured rows' triggers. */
void clients_index(Tables *tables);

/* triggers.c */
/* `spelling` is as in a file's `triggers`. */
void trigger_add(Tables *tables, const char *spelling);

/* does.c */
size_t does_name_length(const char *text);
/* NULL on an error, which names the field and the column. */
Function *does_parse(Arena *arena, const RowSource *source, Error *error);

/* check.c */
/* Puts the row's place before the message. Always false. */
bool fail_in_row(const RowSource *source, Error *error);
/* Whether the row parses, and every name and kind that it uses exists. */
bool row_check(Tables *tables, const RowSource *source, Error *error);

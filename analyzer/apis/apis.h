/* The rows of rules/apis/ and of the configuration's `apis`: all that keylint knows of libraries.
 * docs/libraries.md describes their form. Any thread may read them. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

typedef enum { ROW_CALL, ROW_VALUE, ROW_TYPE } RowForm;

/* A kind of object that rows make and have methods on. */
typedef struct Kind {
    Sym name;
    Sym backend; /* for a cache client: redis, memcached or cache; else NULL */
    Sym library;
    LIST(const struct Kind *) extends;
} Kind;

typedef struct Row {
    Sym name; /* the first of its names */
    Sym library;
    Sym backend;   /* its kind's or its file's; may be NULL */
    bool operates; /* `does` can reach an operation primitive, itself or through another row */
    struct RowSource *source;
} Row;

typedef struct Apis Apis;
struct cJSON;

/* `configured_rows` is the configuration's `apis`, or NULL; it is checked now, and is not kept. A language's
 * built-in rows load on first use. NULL on an error, which names the row and the place in it. */
Apis *apis_open(const struct cJSON *configured_rows, Error *error);
void apis_close(Apis *apis);

/* The row as a function whose body returns the value of its last statement. Its `unit` and `file` are NULL.
 * `self` is an N_NAME, and is among the parameters only where `params` lists it. */
const Function *row_function(const Row *row);

/* The row with no `on` that has this path, or a pattern for it. */
const Row *apis_global(const Apis *apis, Language language, RowForm form, Sym path);
/* Whether a built-in row's path starts with this module. */
bool apis_describes_module(const Apis *apis, Language language, Sym module);
/* A method (ROW_CALL) or property (ROW_VALUE) of the kind or of one that it extends. An exact name comes
 * before a pattern, and "<command>" matches the name of any Redis command. */
const Row *apis_member(const Apis *apis, const Kind *kind, RowForm form, Sym name);
const Kind *apis_kind(const Apis *apis, Language language, Sym name);
/* The first kind that lists `word` (redis, memcached or cache) under `guess` and has the method. */
const Kind *apis_guess(const Apis *apis, Language language, Sym word, Sym method);
/* Whether some kind with a backend has a row for this method, or some row with `on` operates under it. */
bool apis_is_client_method(const Apis *apis, Language language, Sym method);
/* Whether the identifier suggests cache code: it matches a file's `triggers`, or is the last component of
 * a configured row that operates. */
bool apis_is_trigger(const Apis *apis, Language language, const char *identifier, size_t length);
/* The names for which apis_is_client_method() holds, as rows spell them: patterns and "<command>" too. */
SymList apis_client_methods(const Apis *apis, Language language);

/* One file of rules/apis/. */
typedef struct {
    Sym name;
    Sym backend; /* may be NULL */
} Library;

typedef LIST(Library) LibraryList;

LibraryList apis_libraries(const Apis *apis, Language language);
/* Parses and checks every built-in row of the language, and gives what is wrong, in words. For tests. */
SymList apis_problems(Apis *apis, Language language);

typedef enum {
    ACCESS_NONE, /* no key: AUTH, MULTI, PING */
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_DELETE,
    ACCESS_SCAN,
    ACCESS_EXPIRE,
    ACCESS_FLUSH,
    ACCESS_OTHER, /* scripts, channels, locks */
} Access;

typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_VALUE,
    HOLDS_HASH,
    HOLDS_SET,   /* sorted sets, HyperLogLogs and geo sets too */
    HOLDS_QUEUE, /* lists and streams */
    HOLDS_COUNTER,
    HOLDS_LOCK,
    HOLDS_CHANNEL,
    HOLDS_FLIGHT, /* a singleflight key, which no server sees */
} Holds;

/* Positions count the command itself as 0; 0 in a field means "none". */
typedef struct {
    Sym name; /* upper case */
    Access access;
    Holds holds;
    int first_key, last_key, key_step; /* a negative last_key counts from the end: -1 is the last word */
    int key_count_at;                  /* a number of keys, which follow it (EVAL, ZUNIONSTORE) */
    Sym keyword;                       /* the keys or the pattern follow this word (STREAMS, MATCH) */
    int field, field_step;             /* hash fields; with a step they repeat to the end */
    int value;                         /* the first stored word; it repeats with the key or the field */
    int ttl;
    int ttl_divisor;  /* 1000 for milliseconds */
    bool ttl_options; /* takes EX, PX, EXAT, PXAT or KEEPTTL */
    bool distinctive; /* a method of this name belongs to no ordinary collection or client: HGET, SETEX */
} RedisCommand;

/* In any case, and ignoring underscores. NULL when it is not a command. */
const RedisCommand *apis_command(const Apis *apis, const char *name);

typedef LIST(RedisCommand) RedisCommandList;

RedisCommandList apis_commands(const Apis *apis);

/* What tracing yields and rules read: each cache operation, where its key is whole. Plain data. */
#pragma once

#include "apis/apis.h"
#include "trace/template.h"

typedef struct {
    Location at;
    Sym function; /* `Class::method` in every language, or the nearest named function; "" at the top level */
} Site;

typedef LIST(Site) SiteList;

/* Something that changes the cached value and is not in the key. */
typedef struct {
    Sym name;        /* `status`, `q.sort`, `current_user_id()` */
    Location source; /* where it enters */
    Location use;    /* where it changes the value; nowhere when its use on a miss cannot be seen */
    bool tenant;     /* a tenant value, or a field of one that is not in the key by the same expression */
} Input;

typedef LIST(Input) InputList;

typedef enum { TTL_UNKNOWN, TTL_FOREVER, TTL_SECONDS, TTL_VARIABLE } TtlKind;

typedef struct {
    TtlKind kind;
    int64_t seconds;
    Sym name; /* of a TTL_VARIABLE: equal names are equal times */
} Ttl;

typedef enum {
    CONTENT_UNKNOWN,
    CONTENT_SCALAR, /* a number, a flag, a bare id or token */
    CONTENT_MARKER, /* a constant that is not empty */
    CONTENT_EMPTY,  /* "", null, false, an empty list or a zero struct, serialized or not */
    CONTENT_TEXT,
    CONTENT_LIST,
    CONTENT_RECORD,
} Content;

typedef enum { CAUSE_NONE, CAUSE_NOT_FOUND, CAUSE_FAILURE } Cause;

/* The empty values. */
enum { NOTHING_NULL = 1 << 0, NOTHING_FALSE = 1 << 1, NOTHING_TEXT = 1 << 2, NOTHING_LIST = 1 << 3 };

/* One of the things that a write can store. */
typedef struct {
    Content content;
    Cause cause;       /* what the source had said on this path */
    Location cause_at; /* the test or the catch that says so */
    Ttl ttl;           /* from the call, a following EXPIRE, or the client's default */
    uint8_t nothing;   /* NOTHING_*: what it is when the source finds no row, if that is empty; else 0 */
    bool is_serialized;
} Outcome;

/* What is known of a stored value's form. Each field may be NULL or empty. */
typedef struct {
    Sym type;       /* a struct or class */
    SymList fields; /* `name` or `name: type`; sorted, unless the bytes are stored raw */
    Sym serializer;
    Sym loader; /* the call that produces it */
} Shape;

/* The stored values that a reader takes for a miss, as NOTHING_* bits. */
typedef struct {
    uint8_t plain, serialized;
} MissTest;

/* A fixed buffer or a slice that the key passes through. */
typedef struct {
    uint32_t bytes;  /* the most that it keeps; 0 when there is no cut */
    Template before; /* the text that is cut */
    Location at;
    bool checked; /* the code tests for it, and then does not use the key */
} Cut;

typedef struct Operation {
    Site site;    /* in the nearest function in which the key is whole */
    SiteList via; /* the calls from there down to the client call; empty when `site` is that call */
    Language language;
    Access access;
    Holds holds;
    Sym backend; /* redis, memcached, or cache for a framework whose store is not known */
    Sym library;
    Sym command; /* a Redis command in upper case, else the method's or function's name */
    Sym store;   /* a named cache or a database number; NULL for the default */

    Template key;   /* as the server sees it, client prefix included; empty for ACCESS_FLUSH */
    Template field; /* a hash field */
    Template scope; /* what else selects the entry: tags, a connection chosen per tenant */
    Location built; /* where the key's text is put together; nowhere for a bare value */
    /* Equal for operations with one key from one piece of code, so that it gets one finding. */
    uint64_t key_identity;
    /* Equal for operations that were traced together: one call of one function. */
    uint64_t trace_identity;
    bool listed_only;      /* a ready-made key with no caller: list it and do not judge it */
    bool tenant_absent;    /* this spelling is used only on the path where there is no tenant */
    bool from_scan;        /* SCAN or KEYS returned the key, and the template is their pattern */
    bool prefixed_twice;   /* the client adds its prefix to a scanned key that has it already */
    bool fallback;         /* a read made only after a read of another key has missed */
    Location prefix_unset; /* the settings of a shared Django-like cache that has no prefix */
    Location format_built; /* variable text was built into this hiredis format */
    uint32_t length_guard; /* the code lets the caller's part of the key be this long; 0 with no guard */
    Cut cut;

    bool fills;   /* a write after a read of the same key, or that read */
    bool guarded; /* the fill runs under a lock or a singleflight */
    InputList
        inputs; /* on a write; on a read that returns its hit with no write in sight; on a fill's lock */
    LIST(Outcome) outcomes; /* of a write */
    Ttl ttl;                /* of a write's ordinary outcome, or of an ACCESS_EXPIRE */
    Shape shape;            /* of what is written, or of what a read is decoded into */
    MissTest miss_test;     /* of a read */
    Location miss_test_at;
    Location uncached_miss; /* on a fill's read: a "not found" path that leaves with no write */
} Operation;

typedef LIST(Operation *) OperationList;

/* Cache code that could not be read. */
typedef struct {
    Site site;
    Sym reason;
    bool turned_off; /* by the compile database's own flags: it is listed and does not fail */
} Unseen;

typedef struct {
    OperationList operations; /* sorted by place, access and key */
    LIST(Unseen) unseen;
    FileList idle_clients; /* files that import a client library, when the project has no operation of it */
} Trace;

typedef struct Program Program;

/* The result lives in the arena, and is the same for any number of jobs. */
Trace trace_program(Arena *arena, Program *program);
/* The same, taken from the last run while nothing that it read has changed. */
Trace trace_or_reuse(Arena *arena, Program *program);

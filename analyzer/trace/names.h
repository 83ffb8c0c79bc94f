/* What a name says of the value behind it. Every word list of the tracer is in names.c. */
#pragma once

#include "project/config.h"

enum {
    NAMES_IDENTITY = 1 << 0, /* as a field, it stands for its owner: id, slug, name */
    NAMES_ROW_ID = 1 << 1,   /* as a field, it is its owner's primary key */
    NAMES_ID = 1 << 2,       /* an id of anything: `user_id`, `sku` */
    NAMES_QUANTITY = 1 << 3,
    NAMES_FLAG = 1 << 4,
    NAMES_VERSION = 1 << 5,
    NAMES_UNIQUE = 1 << 6, /* listed in `tenant.unique` */
    NAMES_PIECE = 1 << 7,  /* key text: a prefix, a namespace, a kind */
    NAMES_KEY = 1 << 8,    /* a ready-made key */

    NAMES_SERVICE = 1 << 9,    /* a connection, client or logger */
    NAMES_CONTEXT = 1 << 10,   /* not an input itself, though its fields may be */
    NAMES_SETTING = 1 << 11,   /* fixed at start-up */
    NAMES_MECHANICS = 1 << 12, /* a TTL, a timeout, a refresh flag or a buffer */
    NAMES_LOADER = 1 << 13,
    NAMES_REQUEST = 1 << 14,
    NAMES_GETTER = 1 << 15, /* of ambient state, when it has a subject or a tenant */

    NAMES_LOGGING = 1 << 16,
    NAMES_CHECK = 1 << 17, /* a call that tests, counts or reports, and changes nothing */
    NAMES_DIGEST = 1 << 18,
    NAMES_SERIALIZER = 1 << 19,

    NAMES_ERROR = 1 << 20,
    NAMES_NOT_FOUND = 1 << 21,
    NAMES_FAILURE = 1 << 22,
    NAMES_SUCCESS = 1 << 23,

    NAMES_REDIS = 1 << 24,
    NAMES_MEMCACHED = 1 << 25,
    NAMES_CACHE = 1 << 26,
    NAMES_STORE = NAMES_REDIS | NAMES_MEMCACHED | NAMES_CACHE,
    NAMES_IN_PROCESS = 1 << 27,
    NAMES_LOCK = 1 << 28,

    NAMES_BAG = 1 << 29,   /* arguments gathered in one object */
    NAMES_TRAIT = 1 << 30, /* what many share: a plan, a role, a shard */
};

typedef struct {
    uint32_t traits;
    Sym tenant;        /* the tenant word, when it names a tenant or a tenant's id */
    Sym subject;       /* user, licence, locale, timezone or currency, when it names per-request state */
    Sym stands_for;    /* the tenant word, when it names a tenant's key, prefix or database */
    bool is_not_input; /* listed in `not_inputs` */
} Meaning;

Meaning meaning_of(const Settings *settings, const char *name);
/* Its place in `tenant.levels`, from 1; 0 when it is not there. */
uint32_t tenant_level(const Settings *settings, Sym tenant);

/* Some names of machinery are also names of data. */
typedef enum {
    UNAMBIGUOUS,
    EITHER,      /* `store`, `cursor`: its type or its use has to tell */
    LIKELY_DATA, /* `prefix`, `n`: data when it is a parameter */
} Ambiguity;

Ambiguity ambiguity_of(const char *name);
/* Whether a field of this name is the id of an owner of that name, as `order_id` is of `order`. */
bool names_id_of(const char *field, const char *owner);
/* Whether a call of this name fetches a record. */
bool names_lookup(const char *call);
/* Whether a library's type of this name does work, as a `Session` or a `Mailer` does. */
bool names_worker(const char *type);

typedef enum {
    REQUEST_OTHER,
    REQUEST_PATH,
    REQUEST_URL,
    REQUEST_QUERY,
    REQUEST_ROUTE,
    REQUEST_TEXT
} RequestPart;

/* What a request's field or accessor of this name holds. */
RequestPart request_part(const char *name);
/* Whether a method of this name gives the item that its first argument names, as `get` does. */
bool is_accessor(const char *method);
/* `c` of `a.b.c`, `a::b::c`, `a\b\c` and `a/b/c`. */
Sym last_component(Sym path);

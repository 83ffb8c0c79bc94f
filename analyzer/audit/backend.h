/* What an audit asks of a kind of server. Nothing here changes what a server holds. */
#pragma once

#include "audit/census.h"
#include "audit/pace.h"
#include "audit/stream.h"

/* The reading of one server's keys. */
typedef struct {
    Census *census;
    uint32_t server;              /* its number among those audited */
    const atomic_bool *abandoned; /* another server has failed */
    atomic_uint *progress;        /* keys read */
    Pace pace;
    Sym other_databases; /* those that hold keys too, with commas; NULL for none */
} Scan;

typedef struct {
    Buffer bytes;
    bool found;
    bool touched; /* the server counted the read as a use */
} Value;

typedef struct {
    bool (*login)(Stream *stream, Error *error);
    /* Adds the servers that hold the keys: a cluster's primaries. NULL when that is always the one named. */
    bool (*locate)(Stream *stream, Arena *arena, AddressList *servers, Error *error);
    /* Gives every key to the census, or fails. */
    bool (*scan)(Stream *stream, Scan *scan, Error *error);
    /* Replaces `value` with a string's. */
    bool (*fetch)(Stream *stream, Bytes key, Value *value, Error *error);
} Backend;

extern const Backend REDIS, MEMCACHED;

const Backend *backend_of(const Address *address);
/* Opens the stream and logs in. The caller closes it, also after a failure. */
bool backend_connect(Stream *stream, const Address *address, const AuditOptions *options, Error *error);
/* Always false. Puts the server's address before the error's message. */
bool backend_blame(const Address *address, Error *error);
/* The start of a server's own error, up to where it could quote a key or a password. */
Sym refusal_text(const char *text);
/* How many of a server's keys --sample asks for. */
uint64_t sample_size(const AuditOptions *options, uint64_t keys);

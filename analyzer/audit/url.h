/* Where a server is, and how to log in to it. */
#pragma once

#include "base/error.h"
#include "base/sym.h"

typedef enum { PROTOCOL_REDIS, PROTOCOL_MEMCACHED } Protocol;

/* Any bytes. */
typedef struct {
    const char *data;
    size_t length;
} Bytes;

typedef struct {
    Protocol protocol;
    bool tls;
    const char *host; /* or, with no `port`, the path of a Unix socket */
    uint32_t port, database;
    const char *user, *password; /* each may be NULL */
    /* For a cluster's node: the host that the URL named, and the digest of the slots' owners. */
    const char *named_host;
    uint64_t layout;
} Address;

typedef LIST(Address) AddressList;

/* `password` is for a URL that has none, and may be NULL. An error quotes no part of the URL, since a
 * mistyped password could be anywhere in it. */
bool address_parse(Arena *arena, const char *url, const char *password, Address *address, Error *error);
/* `host:6379`, or `host:6379/2`. It has no credentials. */
Sym address_text(const Address *address);
/* Replaces each `%XX`. The result ends in a NUL; its `data` is NULL after a bad escape. */
Bytes percent_decode(Arena *arena, Bytes text);
/* Reads text that is all digits, and no more than `most`. */
bool number_parse(Bytes text, uint64_t most, uint64_t *number);

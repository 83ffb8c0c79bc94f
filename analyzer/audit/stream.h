/* A connection to a server, plain or TLS, on which no wait is longer than the timeout. */
#pragma once

#include "audit/tls.h"
#include "base/buffer.h"

typedef struct {
    const Address *address;
    const AuditOptions *options;
    struct redisContext *context; /* holds the socket, and the reader of Redis's replies */
    Tls *tls;
    Buffer unsent;
    Buffer received; /* what is before `consumed` has been used */
    size_t consumed;
    uint64_t commands; /* sent so far */
} Stream;

/* The caller closes the stream, also after a failure. */
bool stream_open(Stream *stream, const Address *address, const AuditOptions *options, Error *error);
/* Sends what is unsent. */
bool stream_flush(Stream *stream, Error *error);
/* Flushes, and waits for more bytes. Pointers into `received` do not survive it. */
bool stream_fill(Stream *stream, Error *error);
void stream_close(Stream *stream);

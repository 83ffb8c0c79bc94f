/* TLS on a connected socket. The server's certificate and name are always checked. */
#pragma once

#include <sys/types.h>

#include "audit/options.h"
#include "audit/url.h"

typedef struct Tls Tls;

/* NULL on failure. */
Tls *tls_start(int socket, const Address *address, const AuditOptions *options, Error *error);
/* As read() and write(). A fault of TLS itself is EPROTO, and tls_problem() then says which. */
ssize_t tls_read(Tls *tls, void *data, size_t size);
ssize_t tls_write(Tls *tls, const void *data, size_t size);
const char *tls_problem(void);
/* Takes NULL. */
void tls_free(Tls *tls);

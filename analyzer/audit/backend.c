#include "audit/backend.h"

#include <math.h>
#include <string.h>

enum { MAX_REFUSAL = 120, WHOLE = 100 };

const Backend *backend_of(const Address *address)
{
    return address->protocol == PROTOCOL_REDIS ? &REDIS : &MEMCACHED;
}

bool backend_connect(Stream *stream, const Address *address, const AuditOptions *options, Error *error)
{
    return stream_open(stream, address, options, error) && backend_of(address)->login(stream, error);
}

bool backend_blame(const Address *address, Error *error)
{
    Error cause = *error;
    return fail(error, "%s: %s", address_text(address), cause.message);
}

Sym refusal_text(const char *text)
{
    size_t length = MIN(strcspn(text, "'`\""), MAX_REFUSAL);
    return sym_printf("%.*s%s", (int)length, text, text[length] ? "..." : "");
}

uint64_t sample_size(const AuditOptions *options, uint64_t keys)
{
    return MAX((uint64_t)ceil((double)keys * options->sample / WHOLE), 1);
}

/* The URL of an audit. */
#include <string.h>

#include "audit/url.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    static const char *const SCHEMES[] = {"", "redis://", "redis+unix://", "memcached://"};
    for (size_t i = 0; i < COUNT_OF(SCHEMES); i++) {
        Address address;
        Error error;
        const char *url = arena_printf(arena, "%s%s", SCHEMES[i], input.data);
        if (address_parse(arena, url, input.length % 2 ? "word" : NULL, &address, &error))
            REQUIRE(address.port ? address.port <= UINT16_MAX && !strchr(address.host, '@')
                                 : *address.host == '/');
    }
}

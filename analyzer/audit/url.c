/* Reads SCHEME://[[USER]:PASSWORD@]HOST[:PORT][/DB] and SCHEME://[[USER]:PASSWORD@]/SOCKET[?db=DB]. */
#include "audit/url.h"

#include <ctype.h>
#include <string.h>

#include "base/bytes.h"

enum { REDIS_PORT = 6379, MEMCACHED_PORT = 11211 };

typedef struct {
    const char *name;
    Protocol protocol;
    bool tls;
    uint32_t port; /* 0 for a Unix socket */
} Scheme;

static const Scheme SCHEMES[] = {
    {"redis://", PROTOCOL_REDIS, false, REDIS_PORT},
    {"rediss://", PROTOCOL_REDIS, true, REDIS_PORT},
    {"valkey://", PROTOCOL_REDIS, false, REDIS_PORT},
    {"valkeys://", PROTOCOL_REDIS, true, REDIS_PORT},
    {"redis+unix://", PROTOCOL_REDIS, false, 0},
    {"memcached://", PROTOCOL_MEMCACHED, false, MEMCACHED_PORT},
    {"memcached+tls://", PROTOCOL_MEMCACHED, true, MEMCACHED_PORT},
    {"memcached+unix://", PROTOCOL_MEMCACHED, false, 0},
};

bool number_parse(Bytes text, uint64_t most, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!isdigit((unsigned char)text.data[i]) || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, text.data[i] - '0', number))
            return false;
    return text.length && *number <= most;
}

Bytes percent_decode(Arena *arena, Bytes text)
{
    char *decoded = arena_alloc(arena, text.length + 1);
    size_t length = 0;
    for (const char *c = text.data, *end = c + text.length; c < end; c++) {
        if (*c != '%') {
            decoded[length++] = *c;
            continue;
        }
        if (end - c < 3 || !isxdigit((unsigned char)c[1]) || !isxdigit((unsigned char)c[2]))
            return (Bytes){0};
        decoded[length++] = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
        c += 2;
    }
    return (Bytes){decoded, length};
}

/* Moves the cursor up to the first of `stops`, and gives what it passed. */
static Bytes take_until(const char **cursor, const char *stops)
{
    Bytes taken = {*cursor, strcspn(*cursor, stops)};
    *cursor += taken.length;
    return taken;
}

static bool take_text(const char **cursor, const char *text)
{
    bool found = strncasecmp(*cursor, text, strlen(text)) == 0;
    *cursor += found ? strlen(text) : 0;
    return found;
}

/* Empty text leaves the field as it is. */
static bool decode_into(Arena *arena, Bytes text, const char **field, Error *error)
{
    Bytes decoded = percent_decode(arena, text);
    if (!decoded.data || strlen(decoded.data) != decoded.length)
        return fail(error, "the URL has a bad `%%` escape; write a `%%` as %%25");
    *field = decoded.length ? decoded.data : *field;
    return true;
}

static bool read_login(Arena *arena, Bytes login, Address *address, Error *error)
{
    const char *colon = memchr(login.data, ':', login.length);
    if (!colon) /* a password, as for redis-cli, unless one is given already */
        return decode_into(arena, login, address->password ? &address->user : &address->password, error);
    size_t length = (size_t)(colon - login.data);
    return decode_into(arena, (Bytes){login.data, length}, &address->user, error) &&
           decode_into(arena, (Bytes){colon + 1, login.length - length - 1}, &address->password, error);
}

static bool read_host(Arena *arena, const char **cursor, Address *address, Error *error)
{
    bool bracketed = take_text(cursor, "[");
    Bytes host = take_until(cursor, bracketed ? "]" : ":/?");
    bool valid = host.length && (!bracketed || take_text(cursor, "]"));
    for (size_t i = 0; i < host.length; i++)
        valid &= isalnum((unsigned char)host.data[i]) || byte_in(host.data[i], ".-_:");
    if (!valid)
        return fail(error, "the URL names no valid host");
    address->host = arena_strndup(arena, host.data, host.length);
    uint64_t port = address->port;
    if (take_text(cursor, ":") && !(number_parse(take_until(cursor, "/?"), UINT16_MAX, &port) && port))
        return fail(error, "the URL's port is not a number from 1 to %d", UINT16_MAX);
    address->port = (uint32_t)port;
    return true;
}

static bool read_database(const char *rest, Address *address, Error *error)
{
    take_text(&rest, "/");
    bool named = take_text(&rest, "?db=");
    if (!*rest && !named)
        return true;
    if (address->protocol != PROTOCOL_REDIS)
        return fail(error, "a memcached URL ends with its host and port");
    if (strpbrk(rest, "?&"))
        return fail(error, "the URL takes no parameters but `db`; `keylint audit --help` lists the options");
    uint64_t database;
    if (!number_parse(take_until(&rest, ""), INT32_MAX, &database))
        return fail(error, "the URL's database is not a number");
    address->database = (uint32_t)database;
    return true;
}

bool address_parse(Arena *arena, const char *url, const char *password, Address *address, Error *error)
{
    const Scheme *scheme = SCHEMES;
    while (!take_text(&url, scheme->name))
        if (++scheme == SCHEMES + COUNT_OF(SCHEMES))
            return fail(error, "a URL starts with redis://, rediss://, valkey://, valkeys://, redis+unix://, "
                               "memcached://, memcached+tls:// or memcached+unix://");
    *address = (Address){.protocol = scheme->protocol,
                         .tls = scheme->tls,
                         .port = scheme->port,
                         .password = password && *password ? password : NULL};
    /* The last `@`, so that a password may hold `@` and `/` as people paste them. */
    const char *at = !scheme->port && *url == '/' ? NULL : strrchr(url, '@');
    if (at && !read_login(arena, (Bytes){url, (size_t)(at - url)}, address, error))
        return false;
    url = at ? at + 1 : url;
    if (!scheme->port && *url != '/')
        return fail(error, "a socket's path is absolute, as in %s/run/cache.sock", scheme->name);
    return (scheme->port ? read_host(arena, &url, address, error)
                         : decode_into(arena, take_until(&url, "?"), &address->host, error)) &&
           read_database(url, address, error);
}

Sym address_text(const Address *address)
{
    Sym place = address->port ? sym_printf(strchr(address->host, ':') ? "[%s]:%u" : "%s:%u", address->host,
                                           address->port)
                              : sym(address->host);
    return address->database ? sym_printf("%s%s%u", place, address->port ? "/" : "?db=", address->database)
                             : place;
}

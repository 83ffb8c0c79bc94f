/* Reads a memcached server, in its text protocol. `metadump hash` lists each item once and in no order of
 * size or age, which `metadump all` does not promise. */
#include <string.h>
#include <unistd.h>

#include "audit/backend.h"
#include "base/clock.h"

enum { MAX_LINE = 8192, MAX_VALUE = 1 << 30, PAGE = 500, RETRY_MICROSECONDS = 100000 };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool strange(Error *error)
{
    return fail(error, "its answer is not in memcached's text protocol; check the URL's scheme and port");
}

/* The next line without its ending, until the next read; NULL on failure. */
static const char *read_line(Stream *stream, Error *error)
{
    for (;;) {
        size_t length = stream->received.length - stream->consumed;
        char *line = length ? stream->received.data + stream->consumed : NULL;
        char *end = length ? memchr(line, '\n', length) : NULL;
        if (end) {
            stream->consumed += (size_t)(end - line) + 1;
            end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
            return line;
        }
        if (length > MAX_LINE ? !strange(error) : !stream_fill(stream, error))
            return NULL;
    }
}

static const char *ask(Stream *stream, const char *command, Error *error)
{
    buffer_printf(&stream->unsent, "%s\r\n", command);
    return read_line(stream, error);
}

/* A login has the form of a `set`, so a server that has not asked for one would store the password. */
static bool login(Stream *stream, Error *error)
{
    const Address *address = stream->address;
    const char *line = ask(stream, "version", error);
    if (!line || starts_with(line, "VERSION "))
        return line != NULL;
    if (!starts_with(line, "CLIENT_ERROR unauthenticated"))
        return strange(error);
    if (!address->user || !address->password)
        return fail(error, "it needs a login; put the user in the URL, and set " PASSWORD_VARIABLE);
    buffer_printf(&stream->unsent, "set auth 0 0 %zu\r\n%s %s\r\n",
                  strlen(address->user) + 1 + strlen(address->password), address->user, address->password);
    line = read_line(stream, error);
    return line && (strcmp(line, "STORED") == 0 || fail(error, "it refused the login"));
}

/* What follows `name` in the line, up to a space. */
static Bytes field_of(const char *line, const char *name)
{
    const char *field = strstr(line, name);
    field = field ? field + strlen(name) : "";
    return (Bytes){field, strcspn(field, " ")};
}

static bool metadump_parse(Arena *arena, const char *line, Entry *entry)
{
    Bytes expiry = field_of(line, " exp=");
    uint64_t used;
    *entry = (Entry){.key = percent_decode(arena, field_of(line, "key=")),
                     .expires = expiry.length && *expiry.data != '-',
                     .is_string = true,
                     .is_value = true};
    if (!starts_with(line, "key=") || !entry->key.length || !expiry.length ||
        !number_parse(field_of(line, " la="), INT64_MAX, &used))
        return false;
    entry->heat = (int64_t)used;
    return number_parse(field_of(line, " size="), UINT32_MAX, &entry->bytes);
}

static bool ask_sample(Stream *stream, uint64_t *wanted, Error *error)
{
    uint64_t items = 0;
    bool told = false;
    const char *line = ask(stream, "stats", error);
    for (; line && starts_with(line, "STAT "); line = read_line(stream, error))
        told = told || number_parse(field_of(line, "STAT curr_items "), INT64_MAX, &items);
    *wanted = sample_size(stream->options, items);
    return line && (told || strange(error));
}

/* Gives the dump's first line. A server has one crawler, which is often at its own work for a moment. */
static const char *start_dump(Stream *stream, Error *error)
{
    double deadline = clock_seconds() + timeout_seconds(stream->options);
    const char *line;
    while ((line = ask(stream, "lru_crawler metadump hash", error)) &&
           (starts_with(line, "BUSY") || starts_with(line, "ERROR locked"))) {
        if (clock_seconds() > deadline) {
            fail(error, "its crawler stayed busy for %u s; --timeout allows longer",
                 timeout_seconds(stream->options));
            return NULL;
        }
        usleep(RETRY_MICROSECONDS);
    }
    if (!line || starts_with(line, "key=") || strcmp(line, "END") == 0)
        return line;
    fail(
        error,
        "it refused `lru_crawler metadump hash`, which needs memcached 1.6 with dumps and the crawler on: %s",
        refusal_text(line));
    return NULL;
}

static void count_page(Scan *scan, EntryList *entries, Arena *arena)
{
    pace_wait(&scan->pace, entries->count);
    census_place(scan->census, scan->server, entries);
    census_count(scan->census, scan->server, *entries);
    atomic_fetch_add(scan->progress, entries->count);
    *entries = (EntryList){0};
    arena_reset(arena);
}

/* The crawler has a thread of its own and paces itself, so only --rate limits the reading. */
static bool scan_keys(Stream *stream, Scan *scan, Error *error)
{
    uint64_t wanted = UINT64_MAX;
    if (is_sampling(stream->options) && !ask_sample(stream, &wanted, error))
        return false;
    scan->pace.rate = stream->options->rate;
    Arena arena = {0};
    EntryList entries = {0};
    const char *line = start_dump(stream, error);
    for (; line && strcmp(line, "END") != 0 && wanted && !atomic_load(scan->abandoned); wanted--) {
        Entry entry;
        if (!metadump_parse(&arena, line, &entry)) {
            fail(error, "its list of keys broke off");
            line = NULL;
            break;
        }
        PUSH(&arena, entries, entry);
        if (entries.count == PAGE)
            count_page(scan, &entries, &arena);
        line = read_line(stream, error);
    }
    count_page(scan, &entries, &arena);
    arena_free(&arena);
    return line != NULL;
}

static void append_base64(Buffer *out, Bytes bytes)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < bytes.length; i += 3) {
        unsigned char three[3] = {0};
        size_t count = MIN(bytes.length - i, 3);
        memcpy(three, bytes.data + i, count);
        uint32_t bits = (uint32_t)three[0] << 16 | (uint32_t)three[1] << 8 | three[2];
        for (size_t digit = 0; digit < 4; digit++)
            buffer_putc(out, digit <= count ? DIGITS[bits >> (18 - 6 * digit) & 63] : '=');
    }
}

/* `u` leaves the item's place in the LRU alone. A key that could split the command goes in base64. */
static bool fetch(Stream *stream, Bytes key, Value *value, Error *error)
{
    bool plain = true;
    for (size_t i = 0; i < key.length; i++)
        plain &= (unsigned char)key.data[i] > ' ';
    buffer_puts(&stream->unsent, "mg ");
    if (plain)
        buffer_append(&stream->unsent, key.data, key.length);
    else
        append_base64(&stream->unsent, key);
    const char *line = ask(stream, plain ? " v u" : " b v u", error);
    uint64_t size = 0;
    value->bytes.length = 0;
    value->found = line && starts_with(line, "VA ") && number_parse(field_of(line, "VA "), MAX_VALUE, &size);
    if (!value->found)
        return line && (strcmp(line, "EN") == 0 || fail(error, "it refused `mg`: %s", refusal_text(line)));
    while (stream->received.length - stream->consumed < size + strlen("\r\n"))
        if (!stream_fill(stream, error))
            return false;
    buffer_append(&value->bytes, stream->received.data + stream->consumed, size);
    stream->consumed += size + strlen("\r\n");
    return true;
}

const Backend MEMCACHED = {login, NULL, scan_keys, fetch};

/* Reads a Redis or Valkey server. The questions about one page of keys travel with the SCAN for the next, and
 * are sent before the last page's answers are read, so the server and the audit work at the same time.
 * No command of a scan counts as a use of its key. */
#include <string.h>

#include "audit/backend.h"
#include "audit/resp.h"
#include "base/clock.h"
#include "base/hash.h"

/* A page keeps the server from its other clients for under a millisecond. */
enum { MAX_PAGE = 500, PAGES_PER_SECOND = 100 };
/* Listing a key costs the server about a fifth of measuring it. */
enum { LISTED_PER_MEASURED = 5 };
enum { PROBES = 8, SAMPLE_STEPS = 1000000 };
enum { PTTL_FOREVER = -1, PTTL_GONE = -2 };

static const char MEMORY_USAGE[] = "*3\r\n$6\r\nMEMORY\r\n$5\r\nUSAGE\r\n";
static const char PTTL[] = "*2\r\n$4\r\nPTTL\r\n";
static const char TYPE[] = "*2\r\n$4\r\nTYPE\r\n";
static const char OBJECT_FREQ[] = "*3\r\n$6\r\nOBJECT\r\n$4\r\nFREQ\r\n";
static const char OBJECT_IDLETIME[] = "*3\r\n$6\r\nOBJECT\r\n$8\r\nIDLETIME\r\n";

static bool login(Stream *stream, Error *error)
{
    const Address *address = stream->address;
    if (address->user || address->password) {
        const char *password = address->password ? address->password : "";
        if (address->user)
            resp_send(stream, "AUTH %s %s", address->user, password);
        else
            resp_send(stream, "AUTH %s", password);
        redisReply *reply = resp_receive(stream, error);
        if (!reply)
            return false;
        bool accepted = reply->type == REDIS_REPLY_STATUS;
        if (!accepted)
            fail(error, "it refused the login%s: %s",
                 *password ? "" : ", for which " PASSWORD_VARIABLE " is not set",
                 reply->type == REDIS_REPLY_ERROR && !(*password && strstr(reply->str, password))
                     ? refusal_text(reply->str)
                     : "wrong user or password");
        freeReplyObject(reply);
        if (!accepted)
            return false;
    }
    if (!address->database)
        return true;
    resp_send(stream, "SELECT %u", address->database);
    redisReply *selected = resp_take(stream, REDIS_REPLY_STATUS, "SELECT", error);
    bool ok = selected != NULL;
    freeReplyObject(selected);
    return ok;
}

typedef struct {
    Stream *stream;
    Scan *scan;
    bool by_frequency;    /* the server counts uses, and so keeps no idle times */
    bool watches;         /* each SCAN follows an INFO, for the pace */
    uint64_t before_info; /* commands sent before that INFO */
    uint64_t wanted;      /* keys that are still to be listed */
    uint64_t cursor;
} Walk;

/* The keys of one SCAN. */
typedef struct {
    redisReply *reply; /* holds their bytes */
    EntryList entries;
    uint32_t listed;
    Arena arena;
} Page;

/* INFO is not among the rights of a read-only user, and an audit can do without it. */
static bool ask_databases(Walk *walk, Error *error)
{
    resp_send(walk->stream, "INFO keyspace");
    redisReply *info = resp_receive(walk->stream, error);
    if (!info)
        return false;
    bool told = info->type == REDIS_REPLY_STRING;
    walk->watches = told && !walk->stream->options->rate;
    Sym *others = &walk->scan->other_databases;
    for (const char *line = told ? info->str : ""; (line = strstr(line, "\ndb"));) {
        line += strlen("\ndb");
        unsigned long database = strtoul(line, NULL, 10);
        if (database != walk->stream->address->database)
            *others = *others ? sym_printf("%s, %lu", *others, database) : sym_printf("%lu", database);
    }
    freeReplyObject(info);
    return true;
}

/* A server tells which measure of use it keeps only by refusing the other, for a key that exists. */
static bool ask_heat(Walk *walk, Error *error)
{
    bool known = !walk->stream->options->verify;
    for (int i = 0; i < PROBES && !known; i++) {
        resp_send(walk->stream, "RANDOMKEY");
        redisReply *key = resp_receive(walk->stream, error);
        bool has_key = key && key->type == REDIS_REPLY_STRING;
        bool empty = key && key->type == REDIS_REPLY_NIL;
        if (has_key)
            resp_send(walk->stream, "OBJECT FREQ %b", key->str, key->len);
        bool ok = empty || resp_expect(key, REDIS_REPLY_STRING, "RANDOMKEY", error);
        freeReplyObject(key);
        redisReply *frequency = has_key ? resp_receive(walk->stream, error) : NULL;
        if (!frequency)
            return ok && empty;
        known = frequency->type != REDIS_REPLY_NIL;
        walk->by_frequency = frequency->type == REDIS_REPLY_INTEGER;
        freeReplyObject(frequency);
    }
    return true;
}

/* A lone server lists its keys in the order of their hashes, so the first ones are a fair sample. */
static bool ask_size(Walk *walk, Error *error)
{
    Stream *stream = walk->stream;
    if (!is_sampling(stream->options) || stream->address->layout)
        return true;
    resp_send(stream, "DBSIZE");
    redisReply *size = resp_take(stream, REDIS_REPLY_INTEGER, "DBSIZE", error);
    if (!size)
        return false;
    walk->wanted = sample_size(stream->options, (uint64_t)MAX(size->integer, 0));
    freeReplyObject(size);
    return true;
}

/* A cluster's node may list its keys slot by slot, and a slot can be all one tenant's. */
static bool is_sampled(const Stream *stream, Bytes key)
{
    return !is_sampling(stream->options) || !stream->address->layout ||
           hash_bytes(key.data, key.length) % SAMPLE_STEPS < sample_size(stream->options, SAMPLE_STEPS);
}

static void request_page(Walk *walk)
{
    uint32_t rate = walk->scan->pace.rate;
    walk->before_info = walk->stream->commands;
    if (walk->watches)
        resp_send(walk->stream, "INFO stats");
    resp_send(walk->stream, "SCAN %llu COUNT %u", (unsigned long long)walk->cursor,
              rate ? MIN(rate / PAGES_PER_SECOND + 1, (uint32_t)MAX_PAGE) : MAX_PAGE);
}

static bool receive_load(Walk *walk, Error *error)
{
    static const char FIELD[] = "total_commands_processed:";
    redisReply *info = resp_take(walk->stream, REDIS_REPLY_STRING, "INFO", error);
    if (!info)
        return false;
    const char *field = strstr(info->str, FIELD);
    if (field)
        pace_watch(&walk->scan->pace, strtoull(field + strlen(FIELD), NULL, 10) - walk->before_info,
                   clock_seconds());
    freeReplyObject(info);
    return true;
}

static bool receive_page(Walk *walk, Page *page, Error *error)
{
    if ((walk->watches && !receive_load(walk, error)) ||
        !(page->reply = resp_take(walk->stream, REDIS_REPLY_ARRAY, "SCAN", error)))
        return false;
    const redisReply *cursor = resp_element(page->reply, 0, REDIS_REPLY_STRING);
    const redisReply *keys = resp_element(page->reply, 1, REDIS_REPLY_ARRAY);
    uint64_t before = walk->cursor;
    if (!cursor || !keys || !number_parse((Bytes){cursor->str, cursor->len}, UINT64_MAX, &walk->cursor) ||
        (before && walk->cursor == before))
        return resp_strange("SCAN", error);
    for (; page->listed < keys->elements && walk->wanted; page->listed++, walk->wanted--) {
        const redisReply *key = resp_element(keys, page->listed, REDIS_REPLY_STRING);
        if (!key)
            return resp_strange("SCAN", error);
        if (is_sampled(walk->stream, (Bytes){key->str, key->len}))
            PUSH(&page->arena, page->entries, (Entry){.key = {key->str, key->len}});
    }
    census_place(walk->scan->census, walk->scan->server, &page->entries);
    return true;
}

static void request_measures(Walk *walk, const Page *page)
{
    Stream *stream = walk->stream;
    EACH(entry, page->entries) {
        resp_send_keyed(stream, MEMORY_USAGE, entry->key);
        resp_send_keyed(stream, PTTL, entry->key);
        if (entry->wants_type)
            resp_send_keyed(stream, TYPE, entry->key);
        if (entry->wants_heat)
            resp_send_keyed(stream, walk->by_frequency ? OBJECT_FREQ : OBJECT_IDLETIME, entry->key);
    }
}

static bool receive_number(Stream *stream, const char *command, Entry *entry, int64_t *number, Error *error)
{
    redisReply *reply = resp_receive(stream, error);
    bool gone = reply && reply->type == REDIS_REPLY_NIL;
    bool ok = gone || resp_expect(reply, REDIS_REPLY_INTEGER, command, error);
    entry->gone |= gone;
    *number = reply ? reply->integer : 0;
    freeReplyObject(reply);
    return ok;
}

static bool receive_type(Stream *stream, Entry *entry, Error *error)
{
    redisReply *type = resp_take(stream, REDIS_REPLY_STATUS, "TYPE", error);
    if (!type)
        return false;
    entry->is_string = strcmp(type->str, "string") == 0;
    entry->is_value =
        entry->is_string || strcmp(type->str, "hash") == 0 || strcmp(type->str, "ReJSON-RL") == 0;
    freeReplyObject(type);
    return true;
}

static bool receive_measures(Walk *walk, Page *page, Error *error)
{
    Stream *stream = walk->stream;
    EACH(entry, page->entries) {
        int64_t bytes;
        int64_t ttl;
        int64_t use = 0;
        if (!receive_number(stream, "MEMORY USAGE", entry, &bytes, error) ||
            !receive_number(stream, "PTTL", entry, &ttl, error) ||
            (entry->wants_type && !receive_type(stream, entry, error)) ||
            (entry->wants_heat && !receive_number(stream, "OBJECT", entry, &use, error)))
            return false;
        entry->bytes = (uint64_t)MAX(bytes, 0);
        entry->expires = ttl != PTTL_FOREVER;
        entry->gone |= ttl == PTTL_GONE;
        entry->heat = walk->by_frequency ? use : -MAX(use, 0);
    }
    census_count(walk->scan->census, walk->scan->server, page->entries);
    atomic_fetch_add(walk->scan->progress, page->entries.count);
    return true;
}

static void page_free(Page *page)
{
    freeReplyObject(page->reply);
    arena_free(&page->arena);
}

static bool scan_keys(Stream *stream, Scan *scan, Error *error)
{
    Walk walk = {.stream = stream, .scan = scan, .wanted = UINT64_MAX};
    scan->pace.rate = stream->options->rate ? stream->options->rate : BUSY_RATE;
    if (!ask_databases(&walk, error) || !ask_heat(&walk, error) || !ask_size(&walk, error))
        return false;
    request_page(&walk);
    Page asked = {0};
    bool ok = true;
    for (bool more = true; ok && more;) {
        Page page = {0};
        ok = receive_page(&walk, &page, error);
        more = walk.cursor && walk.wanted && !atomic_load(scan->abandoned);
        if (ok) {
            pace_wait(&scan->pace, MAX(page.entries.count, page.listed / LISTED_PER_MEASURED + 1));
            if (more)
                request_page(&walk);
            request_measures(&walk, &page);
            ok = stream_flush(stream, error) && receive_measures(&walk, &asked, error);
        }
        page_free(&asked);
        asked = page;
    }
    ok = ok && receive_measures(&walk, &asked, error) && redis_check_layout(stream, error);
    page_free(&asked);
    return ok;
}

static bool fetch(Stream *stream, Bytes key, Value *value, Error *error)
{
    /* Servers before 7.2 lack the setting, and a user may lack the right to it. */
    resp_send(stream, "CLIENT NO-TOUCH ON");
    redisReply *setting = resp_receive(stream, error);
    if (!setting)
        return false;
    value->touched = setting->type != REDIS_REPLY_STATUS;
    freeReplyObject(setting);

    resp_send(stream, "GET %b", key.data, key.length);
    redisReply *reply = resp_receive(stream, error);
    bool gone =
        reply &&
        (reply->type == REDIS_REPLY_NIL ||
         (reply->type == REDIS_REPLY_ERROR && strncmp(reply->str, "WRONGTYPE", strlen("WRONGTYPE")) == 0));
    value->found = reply && !gone && resp_expect(reply, REDIS_REPLY_STRING, "GET", error);
    value->bytes.length = 0;
    if (value->found)
        buffer_append(&value->bytes, reply->str, reply->len);
    freeReplyObject(reply);
    return gone || value->found;
}

const Backend REDIS = {login, redis_locate, scan_keys, fetch};

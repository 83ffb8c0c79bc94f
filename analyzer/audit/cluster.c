/* Finds the primaries of a Redis Cluster, and makes sure that they hold every slot, throughout. */
#include <string.h>

#include "audit/resp.h"
#include "base/hash.h"

enum { SLOT_COUNT = 16384 };

static const char SLOTS[] = "CLUSTER SLOTS";

/* "standalone", "cluster" or "sentinel"; "" where HELLO is unknown or refused, and NULL on failure. Any user
 * may send HELLO, so a lone server's user needs no right to CLUSTER. */
static Sym ask_mode(Stream *stream, Error *error)
{
    resp_send(stream, "HELLO 2");
    redisReply *hello = resp_receive(stream, error);
    bool lacking = hello && hello->type == REDIS_REPLY_ERROR && strstr(hello->str, "command");
    Sym mode = lacking || resp_expect(hello, REDIS_REPLY_ARRAY, "HELLO", error) ? SYM("") : NULL;
    for (size_t i = 0; hello && i < hello->elements; i += 2) {
        const redisReply *name = resp_element(hello, i, REDIS_REPLY_STRING);
        const redisReply *value = resp_element(hello, i + 1, REDIS_REPLY_STRING);
        if (name && value && strcmp(name->str, "mode") == 0)
            mode = sym(value->str);
    }
    freeReplyObject(hello);
    return mode;
}

/* Gives the primary of each range of slots, all with the digest of the whole layout. */
static bool read_slots(const redisReply *slots, const Address *seed, Arena *arena, AddressList *owners,
                       Error *error)
{
    uint64_t layout = 0;
    long long covered = 0;
    for (size_t i = 0; i < slots->elements; i++) {
        const redisReply *first = resp_element(slots->element[i], 0, REDIS_REPLY_INTEGER);
        const redisReply *last = resp_element(slots->element[i], 1, REDIS_REPLY_INTEGER);
        const redisReply *owner = resp_element(slots->element[i], 2, REDIS_REPLY_ARRAY);
        const redisReply *host = resp_element(owner, 0, REDIS_REPLY_STRING);
        const redisReply *port = resp_element(owner, 1, REDIS_REPLY_INTEGER);
        const redisReply *id = resp_element(owner, 2, REDIS_REPLY_STRING);
        if (!first || !last || !port || !id || first->integer < 0 || first->integer > last->integer ||
            last->integer >= SLOT_COUNT || port->integer < 1 || port->integer > UINT16_MAX)
            return resp_strange(SLOTS, error);
        covered += last->integer - first->integer + 1;
        layout += hash_mix(hash_mix(hash_bytes(id->str, id->len), (uint64_t)first->integer),
                           (uint64_t)last->integer);
        Address node = *seed;
        node.named_host = seed->host;
        node.host = host && host->len ? sym(host->str) : seed->host; /* none means the host that was asked */
        node.port = (uint32_t)port->integer;
        PUSH(arena, *owners, node);
    }
    EACH(owner, *owners)
        owner->layout = layout | 1;
    return covered == SLOT_COUNT ||
           fail(error, "the cluster has a node for %lld of its %d slots, so keys would be missed", covered,
                SLOT_COUNT);
}

static bool denies_cluster(const redisReply *reply)
{
    return reply && reply->type == REDIS_REPLY_ERROR && strncmp(reply->str, "ERR ", strlen("ERR ")) == 0;
}

bool redis_locate(Stream *stream, Arena *arena, AddressList *servers, Error *error)
{
    Sym mode = ask_mode(stream, error);
    if (!mode)
        return false;
    if (mode == SYM("sentinel"))
        return fail(error, "it is a Sentinel, which holds no keys; name the primary or a replica");
    redisReply *slots = NULL;
    if (mode != SYM("standalone")) {
        resp_send(stream, SLOTS);
        slots = resp_receive(stream, error);
    }
    bool alone = mode == SYM("standalone") || (!*mode && denies_cluster(slots));
    if (alone)
        PUSH(arena, *servers, *stream->address);
    bool ok = alone || (resp_expect(slots, REDIS_REPLY_ARRAY, SLOTS, error) &&
                        read_slots(slots, stream->address, arena, servers, error));
    freeReplyObject(slots);
    return ok;
}

bool redis_check_layout(Stream *stream, Error *error)
{
    if (!stream->address->layout)
        return true;
    resp_send(stream, SLOTS);
    redisReply *slots = resp_take(stream, REDIS_REPLY_ARRAY, SLOTS, error);
    Arena arena = {0};
    AddressList owners = {0};
    bool ok = slots && read_slots(slots, stream->address, &arena, &owners, error);
    EACH(owner, owners)
        if (ok && owner->layout != stream->address->layout)
            ok = fail(error,
                      "the cluster's slots moved during the scan, so keys could be missed; audit it again");
    arena_free(&arena);
    freeReplyObject(slots);
    return ok;
}

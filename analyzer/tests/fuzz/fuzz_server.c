/* What a server says to an audit, from the login to the last value. The first byte chooses the protocol and
 * the options, and the rest is replies, which wait in a socket pair. */
#include <hiredis/hiredis.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "audit/backend.h"
#include "base/file.h"
#include "link/match.h"
#include "tests/fuzz/input.h"

enum { IS_MEMCACHED = 1, VERIFIES = 2, SAMPLES = 4, LOCATES = 8, FETCHES = 16, LOGS_IN = 32 };

static void read_keys(Arena *arena, Stream *stream, Error *error)
{
    static Config *config;
    static const char JSON[] = "{\"tenant\": {\"prefix\": \"t:{tenant}:\", \"global\": [\"g*\"]}}";
    config = config ? config : config_parse("keylint.json", JSON, strlen(JSON), (SymList){0}, error);
    const TenantSettings *tenant = &config_settings(config, "")->tenant;
    Operation write = {.site.at.file = &(SourceFile){.path = "a.py"},
                       .access = ACCESS_WRITE,
                       .key = template_of_pattern(arena, "t:{tenant}:a:v1:{id}")};
    Forms forms = forms_of(arena, (OperationList){&(Operation *){&write}, 1, 1}, config, tenant);
    Census *census = census_new(arena, sorter_new(arena, &forms, tenant, config_audit(config)),
                                stream->options->verify ? 2 : 0, true);
    atomic_bool abandoned = false;
    atomic_uint progress = 0;
    backend_of(stream->address)
        ->scan(stream, &(Scan){.census = census, .abandoned = &abandoned, .progress = &progress}, error);
    uint64_t keys = 0;
    LiveFamilies families = census_finish(census).families;
    EACH(family, families)
        keys += (*family)->tally.keys;
    REQUIRE(keys <= progress);
    census_free(census);
}

void fuzz(Arena *arena, Text input)
{
    int ends[2];
    if (!input.length || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0)
        return;
    descriptor_write(ends[1], input.data + 1, input.length - 1);
    shutdown(ends[1], SHUT_WR);
    char mode = *input.data;
    Address address = {mode & IS_MEMCACHED ? PROTOCOL_MEMCACHED : PROTOCOL_REDIS, .host = "fuzz",
                       .user = "me", .password = "word"};
    AuditOptions options = {.verify = mode & VERIFIES ? "true" : NULL,
                            .sample = mode & SAMPLES ? 50 : 0,
                            .rate = UINT32_MAX,
                            .timeout = 1};
    Stream stream = {.address = &address, .options = &options, .context = redisConnectFd(ends[0])};
    const Backend *backend = backend_of(&address);
    Error error;
    Value value = {0};
    if (mode & LOGS_IN)
        backend->login(&stream, &error);
    else if (mode & LOCATES && backend->locate)
        backend->locate(&stream, arena, &(AddressList){0}, &error);
    else if (mode & FETCHES)
        backend->fetch(&stream, (Bytes){input.data, MIN(input.length, 5)}, &value, &error);
    else
        read_keys(arena, &stream, &error);
    buffer_free(&value.bytes);
    stream_close(&stream);
    close(ends[1]);
}

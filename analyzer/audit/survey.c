#include "audit/survey.h"

#include <math.h>

#include "audit/backend.h"
#include "base/map.h"
#include "base/parallel.h"

/* Each has a thread, which mostly waits. */
enum { SERVERS_AT_ONCE = 16 };

static bool locate(Arena *arena, const Address *named, const AuditOptions *options, AddressList *found,
                   Error *error)
{
    const Backend *backend = backend_of(named);
    if (!backend->locate) {
        PUSH(arena, *found, *named);
        return true;
    }
    Stream stream;
    bool ok =
        backend_connect(&stream, named, options, error) && backend->locate(&stream, arena, found, error);
    stream_close(&stream);
    return ok || backend_blame(named, error);
}

typedef struct {
    const AuditOptions *options;
    AddressList servers;
    Scan *scans;
    atomic_bool failed;
    Error *error; /* of the first to fail */
} Reading;

static void read_server(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Reading *reading = context;
    if (atomic_load(&reading->failed))
        return;
    const Address *address = &reading->servers.items[index];
    Stream stream;
    Error error;
    bool ok = backend_connect(&stream, address, reading->options, &error) &&
              backend_of(address)->scan(&stream, &reading->scans[index], &error);
    stream_close(&stream);
    if (!ok && !atomic_exchange(&reading->failed, true)) {
        backend_blame(address, &error);
        *reading->error = error;
    }
}

bool survey_servers(Arena *arena, AddressList named, const AuditOptions *options, Census *census,
                    atomic_uint *progress, Survey *survey, Error *error)
{
    *survey = (Survey){0};
    Map seen = {0};
    EACH(address, named) {
        AddressList found = {0};
        if (!locate(arena, address, options, &found, error))
            return false;
        EACH(server, found)
            if (map_add(arena, &seen, KEY_OF(address_text(server))))
                PUSH(arena, survey->servers, *server);
    }
    uint32_t count = survey->servers.count;
    Reading reading = {.options = options,
                       .servers = survey->servers,
                       .scans = NEW_ARRAY(arena, Scan, count),
                       .error = error};
    for (uint32_t i = 0; i < count; i++)
        reading.scans[i] =
            (Scan){.census = census, .server = i, .abandoned = &reading.failed, .progress = progress};
    parallel_for(SERVERS_AT_ONCE, count, read_server, &reading);
    for (uint32_t i = 0; i < count; i++)
        survey->paced = fmax(survey->paced, reading.scans[i].pace.waited);
    survey->other_databases = count == 1 ? reading.scans->other_databases : NULL;
    return !reading.failed;
}

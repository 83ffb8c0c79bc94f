/* Tells whether a file has changed without reading it, as git's index does: by its size, inode and times,
 * and only when those times are old enough that a further change would have moved them. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "project/state.h"

/* The kernel's clock for files ticks at least every 10 ms; the coarsest file systems count in 2 s. */
static const int64_t FINE_TICK_NS = 20000000;
static const int64_t COARSE_TICK_NS = 2 * 1000000000LL;

enum { NO_SUCH_PATH = 1 };

typedef struct {
    uint64_t stamp, content;
} StampRecord;

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_nsec;
}

uint64_t stamp_of(const Program *program, const char *path)
{
    struct stat status;
    if (!program->cache || edit_of(program, path))
        return 0;
    if (fstatat(program->scope.root_descriptor, path, &status, 0) != 0)
        return errno == ENOENT || errno == ENOTDIR ? NO_SUCH_PATH : 0;
    uint64_t changed = nanoseconds(status.st_ctim);
    if (changed + (status.st_ctim.tv_nsec ? FINE_TICK_NS : COARSE_TICK_NS) >= nanoseconds(program->opened))
        return 0;
    const uint64_t facts[] = {changed, nanoseconds(status.st_mtim), (uint64_t)status.st_size, status.st_ino};
    return hash_bytes(facts, sizeof facts);
}

uint64_t stamp_recall(const Program *program, const char *path, uint64_t stamp)
{
    Blob blob = stamp ? cache_get(program->cache, hash_mix(RECORD_STAMP, path_key(path))) : (Blob){0};
    const StampRecord *record = blob.data;
    return blob.size == sizeof *record && record->stamp == stamp ? record->content : 0;
}

void stamp_remember(const Program *program, const char *path, uint64_t stamp, uint64_t content)
{
    StampRecord record = {stamp, content};
    if (stamp > NO_SUCH_PATH && !program->edited)
        cache_put(program->cache, hash_mix(RECORD_STAMP, path_key(path)), &record, sizeof record);
}

/* The project's own files go by their text, since a fresh checkout gives each new times. */
static uint64_t take_fingerprint(const Program *program, const char *path)
{
    const SourceFile *file = *path == '/' ? NULL : registered_file(program, path);
    if (file && file->state->content)
        return file->state->content;
    uint64_t stamp = stamp_of(program, path);
    if (stamp <= NO_SUCH_PATH || *path == '/')
        return stamp;
    uint64_t content = stamp_recall(program, path, stamp);
    if (content)
        return content;
    Buffer text = {0};
    content = source_read(program, path, &text) == READ_WHOLE ? hash_bytes(text.data, text.length) : 0;
    buffer_free(&text);
    if (!content)
        return stamp;
    stamp_remember(program, path, stamp, content);
    return content;
}

uint64_t path_fingerprint(Program *program, Sym path)
{
    Memo *memo = program->memo;
    pthread_mutex_lock(&memo->lock);
    const uint64_t *known = map_find(&memo->fingerprints, KEY_OF(path));
    pthread_mutex_unlock(&memo->lock);
    if (known)
        return *known;
    uint64_t fingerprint = take_fingerprint(program, path);
    pthread_mutex_lock(&memo->lock);
    void *kept = arena_copy(&memo->arena, &fingerprint, sizeof fingerprint);
    *map_slot(&memo->arena, &memo->fingerprints, KEY_OF(path)) = kept;
    pthread_mutex_unlock(&memo->lock);
    return fingerprint;
}

void fingerprints_forget(Program *program)
{
    program->memo->fingerprints = (Map){0};
}

/* The file is a log: a run appends its new records, and the last for a key wins. Each has a checksum, so a
 * torn write loses only itself and what follows. A log that is damaged, or has doubled in size, is replaced
 * by one with just the records that this run used. A file is never changed under a reader's mapping. */
#include "project/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/list.h"
#include "base/map.h"
#include "base/path.h"

enum {
    ALIGNMENT = 8,
    GROWTH_SLACK = 1 << 20,
    MAX_FOLDER_BYTES = 1 << 30, /* for all projects together */
    MAX_IDLE_SECONDS = 30 * 24 * 60 * 60,
    MAX_DRAFT_SECONDS = 60 * 60,
};

typedef struct {
    uint64_t stamp;      /* the build and the salt */
    uint64_t first_size; /* of the file when it was made */
} Header;

typedef struct {
    uint64_t key, checksum, size;
    char data[]; /* padded to ALIGNMENT */
} Record;

typedef struct {
    const Record *record;
    atomic_bool wanted; /* it was got, and not put again */
} Stored;

struct Cache {
    Arena arena;
    const char *folder, *path;
    uint64_t stamp;
    const char *mapping;
    size_t mapped;
    atomic_bool damaged;
    LIST(Stored *) stored;
    Map by_key;
    pthread_mutex_t lock; /* guards `fresh` */
    Buffer fresh;
};

bool blob_take(Blob *blob, void *into, size_t size)
{
    if (blob->size < size || !blob->data)
        return false;
    if (into)
        memcpy(into, blob->data, size);
    *blob = (Blob){(const char *)blob->data + size, blob->size - size};
    return true;
}

/* The linker's notes hold a digest of the whole program. The program itself is listed first. */
static int hash_notes(struct dl_phdr_info *program, size_t size, void *result)
{
    (void)size;
    uint64_t *hash = result;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const void *start = (const void *)(program->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            *hash = hash_mix(*hash, hash_bytes(start, segment->p_memsz));
    }
    return 1;
}

static size_t padded(size_t size)
{
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static uint64_t checksum(const Cache *cache, uint64_t key, const void *data, size_t size)
{
    return hash_mix(hash_mix(cache->stamp, key), hash_bytes(data, size));
}

static void map_file(Cache *cache)
{
    int descriptor = open(cache->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && (size_t)status.st_size >= sizeof(Header)) {
        void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        cache->mapping = mapping == MAP_FAILED ? NULL : mapping;
        cache->mapped = (size_t)status.st_size;
    }
    close(descriptor);
}

static const Header *header_of(const Cache *cache)
{
    return (const void *)cache->mapping;
}

/* False unless the records end where the file does. */
static bool list_records(Cache *cache)
{
    size_t offset = sizeof(Header);
    while (offset + sizeof(Record) <= cache->mapped) {
        const Record *record = (const void *)(cache->mapping + offset);
        if (!record->key || record->size > cache->mapped - offset - sizeof(Record))
            return false;
        Stored *stored = NEW(&cache->arena, Stored);
        stored->record = record;
        PUSH(&cache->arena, cache->stored, stored);
        *map_slot(&cache->arena, &cache->by_key, record->key) = stored;
        offset += sizeof(Record) + padded(record->size);
    }
    return offset == cache->mapped;
}

Cache *cache_open(const char *folder, const char *root, uint64_t salt)
{
    Cache *cache = xcalloc(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    cache->folder = arena_printf(&cache->arena, "%s", folder);
    cache->path = arena_printf(&cache->arena, "%s/%016" PRIx64 CACHE_FILE_SUFFIX, folder,
                               hash_bytes(root, strlen(root)));
    cache->stamp = salt;
    dl_iterate_phdr(hash_notes, &cache->stamp);
    map_file(cache);
    cache->damaged = !cache->mapping || header_of(cache)->stamp != cache->stamp || !list_records(cache);
    return cache;
}

Blob cache_get(Cache *cache, uint64_t key)
{
    Stored *stored = cache ? map_find(&cache->by_key, key) : NULL;
    if (!stored)
        return (Blob){0};
    const Record *record = stored->record;
    if (record->checksum != checksum(cache, key, record->data, record->size)) {
        cache->damaged = true;
        return (Blob){0};
    }
    stored->wanted = true;
    return (Blob){record->data, record->size};
}

void cache_keep(Cache *cache, uint64_t key)
{
    Stored *stored = cache ? map_find(&cache->by_key, key) : NULL;
    if (stored)
        stored->wanted = true;
}

static void append_record(Buffer *log, const Record *head, const void *data)
{
    static const char padding[ALIGNMENT];
    buffer_append(log, head, sizeof *head);
    buffer_append(log, data, head->size);
    buffer_append(log, padding, padded(head->size) - head->size);
}

void cache_put(Cache *cache, uint64_t key, const void *data, size_t size)
{
    if (!cache)
        return;
    Stored *old = map_find(&cache->by_key, key);
    if (old)
        old->wanted = false;
    Record head = {key, checksum(cache, key, data, size), size};
    pthread_mutex_lock(&cache->lock);
    append_record(&cache->fresh, &head, data);
    pthread_mutex_unlock(&cache->lock);
}

typedef struct {
    const char *path;
    time_t written;
    off_t size;
} Neighbour;

static int newest_first(const void *a, const void *b)
{
    time_t left = ((const Neighbour *)a)->written;
    time_t right = ((const Neighbour *)b)->written;
    return (left < right) - (left > right);
}

/* Removes drafts that a killed run left, and the caches of projects that have been idle longest. */
static void prune_folder(Cache *cache)
{
    DIR *folder = opendir(cache->folder);
    if (!folder)
        return;
    LIST(Neighbour) neighbours = {0};
    struct stat status;
    for (const struct dirent *item = readdir(folder); item; item = readdir(folder)) {
        const char *path = path_join(&cache->arena, cache->folder, item->d_name);
        if (strstr(item->d_name, CACHE_FILE_SUFFIX) && stat(path, &status) == 0)
            PUSH(&cache->arena, neighbours, (Neighbour){path, status.st_mtime, status.st_size});
    }
    SORT(neighbours, newest_first);
    off_t total = 0;
    EACH(file, neighbours) {
        time_t lifetime =
            strcmp(path_extension(file->path), CACHE_FILE_SUFFIX) == 0 ? MAX_IDLE_SECONDS : MAX_DRAFT_SECONDS;
        total += file->size;
        if (total > MAX_FOLDER_BYTES || time(NULL) - file->written > lifetime)
            unlink(file->path);
    }
    closedir(folder);
}

/* Unlike file_replace(), this does not wait for the disk: checksums catch what a crash leaves. */
static void replace_log(Cache *cache)
{
    EACH(stored, cache->stored)
        if ((*stored)->wanted)
            append_record(&cache->fresh, (*stored)->record, (*stored)->record->data);
    Header header = {cache->stamp, sizeof header + cache->fresh.length};
    char *draft = arena_printf(&cache->arena, "%s.XXXXXX", cache->path);
    Error ignored;
    prune_folder(cache);
    int descriptor = file_make_parents(draft, &ignored) ? mkostemp(draft, O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    bool written = descriptor_write(descriptor, &header, sizeof header) &&
                   descriptor_write(descriptor, cache->fresh.data, cache->fresh.length);
    if (close(descriptor) != 0 || !written || rename(draft, cache->path) != 0)
        unlink(draft);
}

static void append_to_log(const Cache *cache)
{
    int descriptor = open(cache->path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    descriptor_write(descriptor, cache->fresh.data, cache->fresh.length);
    close(descriptor);
}

static bool overgrown(const Cache *cache)
{
    uint64_t first_size = MIN(header_of(cache)->first_size, cache->mapped);
    return cache->mapped + cache->fresh.length > first_size * 2 + GROWTH_SLACK;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    if (cache->fresh.length && (cache->damaged || overgrown(cache)))
        replace_log(cache);
    else if (cache->fresh.length)
        append_to_log(cache);
    if (cache->mapping)
        munmap((void *)cache->mapping, cache->mapped);
    pthread_mutex_destroy(&cache->lock);
    buffer_free(&cache->fresh);
    arena_free(&cache->arena);
    free(cache);
}

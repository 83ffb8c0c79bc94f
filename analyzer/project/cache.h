/* Facts kept between runs: one mapped file of records for each project. Whatever is wrong with the file or
 * the disk is a miss. Any thread may get and put. Each function takes NULL, for a run with no cache. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Files in the folder with this in their name are removed when they are old, or the folder is large. */
#define CACHE_FILE_SUFFIX ".keylint-cache"

typedef struct Cache Cache;

typedef struct {
    const void *data; /* aligned for 64-bit numbers; NULL on a miss */
    size_t size;
} Blob;

/* Moves past the next bytes, and copies them unless `into` is NULL. False when there are too few. */
bool blob_take(Blob *blob, void *into, size_t size);

/* A record is found only by the build of keylint, and with the `salt`, that put it. */
Cache *cache_open(const char *folder, const char *root, uint64_t salt);
/* What an earlier run put. It lasts until the cache is closed. */
Blob cache_get(Cache *cache, uint64_t key);
/* Counts the record as used, without reading it. */
void cache_keep(Cache *cache, uint64_t key);
void cache_put(Cache *cache, uint64_t key, const void *data, size_t size);
/* Writes what was put, if anything was. */
void cache_close(Cache *cache);

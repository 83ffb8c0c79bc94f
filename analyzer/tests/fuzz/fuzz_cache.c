/* The cache's file. However it is damaged, a record is found as it was put or not at all. */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "project/cache.h"
#include "tests/fuzz/input.h"

/* The record for a key is this many bytes of the text. */
static const char TEXT[] = "0123456789abcdefghij";

static void get_or_put_all(void)
{
    Cache *cache = cache_open(empty_folder(), "root", 0);
    for (uint64_t key = 1; key < sizeof TEXT; key++) {
        Blob blob = cache_get(cache, key);
        if (blob.data)
            REQUIRE(blob.size == key && memcmp(blob.data, TEXT, key) == 0);
        else
            cache_put(cache, key, TEXT, key);
    }
    cache_close(cache);
}

void fuzz(Arena *arena, Text input)
{
    (void)arena;
    get_or_put_all();
    glob_t found;
    Buffer bytes = {0};
    Error error;
    REQUIRE(glob("*", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    const char *path = found.gl_pathv[0];
    REQUIRE(file_read(path, &bytes, &error));
    damage(&bytes, input);
    FILE *file = fopen(path, "we");
    REQUIRE(file && fwrite(bytes.data, 1, bytes.length, file) == bytes.length && fclose(file) == 0);
    get_or_put_all();
    get_or_put_all();
    unlink(path);
    globfree(&found);
    buffer_free(&bytes);
}

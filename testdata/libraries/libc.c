#define _GNU_SOURCE
#include <hiredis/hiredis.h>
#include <hiredis/sds.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void copies(redisContext *c, const char *name)
{
    char key[256];
    memset(key, 0, sizeof key);
    strncpy(key, "copy:", sizeof key - 1);
    strncat(key, name, sizeof key - strlen(key) - 1);
    redisCommand(c, "GET %s", key); //= read copy:{name}
    stpcpy(stpcpy(key, "chain:"), name);
    redisCommand(c, "GET %s", key); //= read chain:{name}
}

void offsets(redisContext *c, const char *name, int page)
{
    char *key = malloc(strlen(name) + 32);
    memcpy(key, "bytes:", 6);
    memcpy(key + 6, name, strlen(name) + 1);
    redisCommand(c, "GET %s", key); //= read bytes:{name}
    int used = sprintf(key, "page:%d", page);
    sprintf(key + used, ":%s", name);
    redisCommand(c, "GET %s", strdup(key)); //= read page:{page}:{name}
    free(key);
}

void allocated(redisContext *c, int id)
{
    char *key;
    size_t size;
    if (asprintf(&key, "made:%d", id) < 0)
        return;
    redisCommand(c, "GET %s", key); //= read made:{id}
    FILE *stream = open_memstream(&key, &size);
    fputs("stream:", stream);
    fprintf(stream, "%d", id);
    fclose(stream);
    redisCommand(c, "GET %s", key); //= read stream:{id}
}

void dynamic(redisContext *c, const char *name, long long id)
{
    sds key = sdscatfmt(sdsnew("sds:"), "%s:%I", name, id);
    key = sdscatlen(key, ":end", 4);
    redisCommand(c, "GET %b", key, sdslen(key)); //= read sds:{name}:{id}:end
}

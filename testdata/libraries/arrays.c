#include <hiredis/hiredis.h>
#include <stdio.h>
#include <stdlib.h>

struct session {
    redisContext *redis;
    const char **argv;
};

struct text {
    size_t len, allocated;
    char *bytes;
};

struct text *text_new(void);
int text_printf(struct text **text, const char *format, ...);
int lookup(const char *name, char **found);

void known_offset(redisContext *c)
{
    const char *argv[8];
    int i = 0;
    argv[i++] = "MULTI";
    argv[i++] = "DEL";
    argv[i++] = "known";
    redisCommandArgv(c, 2, &argv[i - 2], NULL); //= delete known
}

void running_index(struct session *s, unsigned at)
{
    s->argv[at++] = "DEL";
    s->argv[at++] = "first";
    s->argv[at++] = "GET";
    s->argv[at++] = "second";
    redisCommandArgv(s->redis, 2, &s->argv[at - 4], NULL); //= delete first
    redisCommandArgv(s->redis, 2, &s->argv[at - 2], NULL); //= read second
}

void frames(redisContext *c, int id)
{
    struct text *out = text_new();
    text_printf(&out, "*2\r\n$%d\r\nDEL\r\n", 3);
    text_printf(&out, "$9\r\nold:%05d\r\n", id);
    redisAppendFormattedCommand(c, out->bytes, out->len); //= delete old:{id}
    out->len = 0;
    text_printf(&out, "*2\r\n$3\r\nGET\r\n$9\r\nnew:%05d\r\n", id);
    redisAppendFormattedCommand(c, out->bytes, out->len); //= read new:{id}
}

void result_and_out_parameter(redisContext *c, const char *name)
{
    char *found = NULL;
    if (lookup(name, &found))
        return;
    if (found)
        redisCommand(c, "GET found:%s", name); //= read found:{name}
}

void after_a_branch(redisContext *c, const char **argv, unsigned at, int in_transaction)
{
    if (in_transaction)
        argv[at++] = "MULTI";
    argv[at++] = "DEL";
    argv[at++] = "x";
    redisCommandArgv(c, 2, &argv[at - 2], NULL); //= delete x
}

void *pool_alloc(void *pool, size_t size);
char *pool_strdup(void *pool, const char *text);

void own_allocators(redisContext *c, void *pool, int id)
{
    char *key = pool_alloc(pool, 32);
    sprintf(key, "pooled:%d", id);
    redisCommand(c, "GET %s", pool_strdup(pool, key)); //= read pooled:{id}
}

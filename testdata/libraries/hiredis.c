#include <hiredis/async.h>
#include <hiredis/hiredis.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *run(redisContext *c, const char *format, ...)
{
    va_list args, copy;
    va_start(args, format);
    va_copy(copy, args);
    void *reply = redisvCommand(c, format, copy);
    va_end(copy);
    va_end(args);
    return reply;
}

void formats(redisContext *c, int id, const char *name, size_t size)
{
    redisCommand(c, "AUTH %s", name);
    redisCommand(c, "GET plain:%d", id);                    //= read plain:{id}
    redisCommand(c, "SET binary:%b 1 PX 2000", name, size); //= write binary:{name} 2
    redisAppendCommand(c, "DEL queued:%d", id);             //= delete queued:{id}
    run(c, "GET listed:%s", name);                          //= read listed:{name}
}

void vectors(redisContext *c, int id)
{
    char key[32];
    snprintf(key, sizeof key, "vector:%d", id);
    const char *argv[4] = {"DEL", key, "unused"};
    redisCommandArgv(c, 2, argv, NULL); //= delete vector:{id}
}

static void on_reply(redisAsyncContext *c, void *reply, void *data)
{
    if (!reply)
        redisAsyncCommand(c, NULL, NULL, "DEL after:1"); //= delete after:1
}

void frames(redisContext *c, redisAsyncContext *async, int id)
{
    char *frame;
    int size = redisFormatCommand(&frame, "GET frame:%d", id);
    redisAppendFormattedCommand(c, frame, size);                //= read frame:{id}
    redisAsyncCommand(async, on_reply, NULL, "GET async:%d", id); //= read async:{id}
}

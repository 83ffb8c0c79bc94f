#include "audit/resp.h"

#include <string.h>

#include "audit/backend.h"
#include "base/words.h"

void resp_send(Stream *stream, const char *format, ...)
{
    char *command;
    va_list arguments;
    va_start(arguments, format);
    int length = redisvFormatCommand(&command, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    buffer_append(&stream->unsent, command, (size_t)length);
    redisFreeCommand(command);
    stream->commands++;
}

void resp_send_keyed(Stream *stream, const char *head, Bytes key)
{
    char text[sizeof "$18446744073709551615\r\n"];
    char *start = text + sizeof text;
    *--start = '\n';
    *--start = '\r';
    size_t rest = key.length;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    *--start = '$';
    buffer_puts(&stream->unsent, head);
    buffer_append(&stream->unsent, start, (size_t)(text + sizeof text - start));
    buffer_append(&stream->unsent, key.data, key.length);
    buffer_puts(&stream->unsent, "\r\n");
    stream->commands++;
}

redisReply *resp_receive(Stream *stream, Error *error)
{
    redisReader *reader = stream->context->reader;
    void *reply = NULL;
    while (redisReaderGetReply(reader, &reply) == REDIS_OK) {
        if (reply || !stream_fill(stream, error))
            return reply;
        redisReaderFeed(reader, stream->received.data, stream->received.length);
        stream->consumed = stream->received.length;
    }
    fail(error, "its answer is not in Redis's protocol; check the URL's scheme and port");
    return NULL;
}

bool resp_strange(const char *command, Error *error)
{
    return fail(error, "its answer to %s makes no sense", command);
}

bool resp_expect(const redisReply *reply, int type, const char *command, Error *error)
{
    if (!reply || reply->type == type)
        return reply != NULL;
    if (reply->type != REDIS_REPLY_ERROR)
        return resp_strange(command, error);
    Word code = word_first(reply->str);
    if (word_in(code, "noauth"))
        return fail(error, "it needs a login; set " PASSWORD_VARIABLE);
    if (word_in(code, "noperm"))
        return fail(error,
                    "this user may not run %s, or not on every key; an audit needs `~* +@read +select "
                    "+cluster|slots`",
                    command);
    if (word_in(code, "moved ask tryagain"))
        return fail(error,
                    "the cluster is moving keys, so some could be missed; audit it when it has settled");
    return fail(error, "it refused %s: %s", command, refusal_text(reply->str));
}

redisReply *resp_take(Stream *stream, int type, const char *command, Error *error)
{
    redisReply *reply = resp_receive(stream, error);
    if (resp_expect(reply, type, command, error))
        return reply;
    freeReplyObject(reply);
    return NULL;
}

const redisReply *resp_element(const redisReply *array, size_t index, int type)
{
    bool has = array && array->type == REDIS_REPLY_ARRAY && index < array->elements;
    return has && array->element[index]->type == type ? array->element[index] : NULL;
}

/* hiredis makes the connection, for memcached too. The bytes pass through here, since hiredis has TLS only
 * from version 1.0, and there only by linking OpenSSL. */
#include "audit/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { READ_BYTES = 16 * 1024 };

bool stream_open(Stream *stream, const Address *address, const AuditOptions *options, Error *error)
{
    struct timeval timeout = {.tv_sec = timeout_seconds(options)};
    redisContext *context = address->port
                                ? redisConnectWithTimeout(address->host, (int)address->port, timeout)
                                : redisConnectUnixWithTimeout(address->host, timeout);
    *stream = (Stream){.address = address, .options = options, .context = context};
    if (!context || context->err || redisSetTimeout(context, timeout) != REDIS_OK)
        return fail(error, "cannot connect: %s", context ? context->errstr : strerror(ENOMEM));
    fcntl(context->fd, F_SETFD, FD_CLOEXEC); /* the command of --verify must not inherit the login */
    return !address->tls || (stream->tls = tls_start(context->fd, address, options, error));
}

static bool lost(const Stream *stream, ssize_t result, Error *error)
{
    if (result < 0 && errno == EAGAIN)
        return fail(error, "no answer in %u s; --timeout allows longer", timeout_seconds(stream->options));
    const char *cause = !result                          ? "the server closed it"
                        : stream->tls && errno == EPROTO ? tls_problem()
                                                         : strerror(errno);
    const char *hint = stream->tls ? "; does it need --tls-cert?" : "; does it need TLS?";
    return fail(error, "the connection was lost: %s%s", cause, stream->received.data ? "" : hint);
}

bool stream_flush(Stream *stream, Error *error)
{
    for (size_t done = 0; done < stream->unsent.length;) {
        const char *data = stream->unsent.data + done;
        size_t size = stream->unsent.length - done;
        ssize_t sent = TEMP_FAILURE_RETRY(stream->tls ? tls_write(stream->tls, data, size)
                                                      : write(stream->context->fd, data, size));
        if (sent <= 0)
            return lost(stream, sent, error);
        done += (size_t)sent;
    }
    stream->unsent.length = 0;
    return true;
}

bool stream_fill(Stream *stream, Error *error)
{
    if (!stream_flush(stream, error))
        return false;
    char data[READ_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(stream->tls ? tls_read(stream->tls, data, sizeof data)
                                                  : read(stream->context->fd, data, sizeof data));
    if (size <= 0)
        return lost(stream, size, error);
    Buffer *received = &stream->received;
    if (stream->consumed) {
        received->length -= stream->consumed;
        memmove(received->data, received->data + stream->consumed, received->length);
        stream->consumed = 0;
    }
    buffer_append(received, data, (size_t)size);
    return true;
}

void stream_close(Stream *stream)
{
    tls_free(stream->tls);
    redisFree(stream->context);
    buffer_free(&stream->unsent);
    buffer_free(&stream->received);
    *stream = (Stream){0};
}

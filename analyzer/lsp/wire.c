#include "lsp/wire.h"

#include <ctype.h>
#include <string.h>

#include "base/json_write.h"

static const char LENGTH_NAME[] = "Content-Length:";
static const char HEADER_END[] = "\r\n\r\n";

void inbox_add(Inbox *inbox, const void *bytes, size_t length)
{
    if (inbox->taken) {
        inbox->bytes.length -= inbox->taken;
        memmove(inbox->bytes.data, inbox->bytes.data + inbox->taken, inbox->bytes.length);
        inbox->taken = 0;
    }
    buffer_append(&inbox->bytes, bytes, length);
}

/* `end` is the blank line's start, so each line before it ends in CRLF. */
static bool read_length(const char *line, const char *end, size_t *length, Error *error)
{
    while (line < end && strncasecmp(line, LENGTH_NAME, strlen(LENGTH_NAME)) != 0)
        line = (const char *)rawmemchr(line, '\n') + 1;
    if (line >= end)
        return fail(error, "a message has no Content-Length header");
    const char *digits = line + strlen(LENGTH_NAME);
    digits += strspn(digits, " \t");
    char *rest = NULL;
    *length = isdigit((unsigned char)*digits) ? strtoull(digits, &rest, 10) : 0;
    if (!rest || rest[strspn(rest, " \t")] != '\r')
        return fail(error, "a message's Content-Length is not a number");
    return *length <= MAX_MESSAGE_BYTES ||
           fail(error, "a message is larger than the limit of %d MiB", MAX_MESSAGE_BYTES >> 20);
}

enum { ESCAPE_BYTES = sizeof "\\u0000" - 1, SURROGATE_MASK = 0xfc00, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00 };

/* The UTF-16 unit that a `\uXXXX` here stands for, or -1. */
static long escaped_unit(const char *at, const char *end)
{
    if (end - at < ESCAPE_BYTES || at[0] != '\\' || at[1] != 'u')
        return -1;
    const char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == strlen(digits) && digits[3] ? strtol(digits, NULL, 16)
                                                                                   : -1;
}

/* An editor's text may hold a NUL, at which cJSON would cut it, or half a surrogate pair, which cJSON
 * refuses. Each becomes U+FFFD, which takes the same one column. */
static void mend_escapes(char *at, const char *end)
{
    while (at < end && (at = memchr(at, '\\', (size_t)(end - at)))) {
        long unit = escaped_unit(at, end);
        long half = unit & SURROGATE_MASK;
        if (half == HIGH_HALF && (escaped_unit(at + ESCAPE_BYTES, end) & SURROGATE_MASK) == LOW_HALF)
            at += ESCAPE_BYTES;
        else if (unit == 0 || half == HIGH_HALF || half == LOW_HALF)
            mempcpy(at, "\\ufffd", ESCAPE_BYTES);
        at += 2;
    }
}

Frame inbox_take(Inbox *inbox, cJSON **message, Error *error)
{
    size_t available = inbox->bytes.length - inbox->taken;
    if (!available)
        return FRAME_PARTIAL;
    char *start = inbox->bytes.data + inbox->taken;
    char *header_end =
        memmem(start, MIN(available, (size_t)MAX_HEADER_BYTES), HEADER_END, strlen(HEADER_END));
    if (!header_end && available < MAX_HEADER_BYTES)
        return FRAME_PARTIAL;
    size_t length = 0;
    if (!header_end)
        fail(error, "a message's headers do not end within %d bytes", MAX_HEADER_BYTES);
    if (!header_end || !read_length(start, header_end + strlen("\r\n"), &length, error))
        return FRAME_BROKEN;

    char *body = header_end + strlen(HEADER_END);
    size_t size = (size_t)(body - start) + length;
    if (size > available)
        return FRAME_PARTIAL;
    inbox->taken += size;
    mend_escapes(body, body + length);
    *message = json_parse((JsonSource){"message", body, length}, error);
    return FRAME_WHOLE;
}

void frame_append(Buffer *out, cJSON *message)
{
    Buffer body = {0};
    json_finish(&body, message, false);
    buffer_printf(out, "%s %zu%s", LENGTH_NAME, body.length, HEADER_END);
    buffer_append(out, body.data, body.length);
    buffer_free(&body);
}

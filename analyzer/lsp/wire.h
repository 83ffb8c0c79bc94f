/* The protocol's framing: headers, a blank line, and as many bytes of JSON as Content-Length says. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"

enum { MAX_HEADER_BYTES = 4096, MAX_MESSAGE_BYTES = 128 << 20 };

/* What has arrived and is not yet taken. A zeroed Inbox is empty. */
typedef struct {
    Buffer bytes;
    size_t taken;
} Inbox;

typedef enum {
    FRAME_WHOLE,
    FRAME_PARTIAL, /* more bytes are needed */
    FRAME_BROKEN,  /* where the next message starts cannot be known */
} Frame;

void inbox_add(Inbox *inbox, const void *bytes, size_t length);
/* With FRAME_WHOLE the caller deletes *message, which is NULL when the body is not JSON. The error says why,
 * as it does for FRAME_BROKEN. */
Frame inbox_take(Inbox *inbox, cJSON **message, Error *error);

/* Appends the message in its frame, and deletes it. */
void frame_append(Buffer *out, cJSON *message);

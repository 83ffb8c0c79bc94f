/* The language server's frames and a server's URL. Nothing is connected to. */
#include "audit/url.h"
#include "lsp/wire.h"
#include "tests/fuzz/input.h"

/* How many messages arrive when the bytes come in pieces of this size. */
static unsigned count_messages(Text bytes, size_t piece)
{
    Inbox inbox = {0};
    unsigned count = 0;
    Frame frame = FRAME_PARTIAL;
    for (size_t at = 0; at < bytes.length && frame != FRAME_BROKEN; at += piece) {
        inbox_add(&inbox, bytes.data + at, MIN(piece, bytes.length - at));
        cJSON *message = NULL;
        Error error;
        for (; (frame = inbox_take(&inbox, &message, &error)) == FRAME_WHOLE; count++)
            cJSON_Delete(message);
    }
    buffer_free(&inbox.bytes);
    return count;
}

void fuzz(Arena *arena, Text input)
{
    REQUIRE(count_messages(input, input.length) == count_messages(input, 3));
    Address address;
    Error error;
    if (address_parse(arena, input.data, NULL, &address, &error))
        REQUIRE(address_text(&address));
}

/* The language server's framing gives the same messages however the bytes are split between reads. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/uri.h"
#include "lsp/wire.h"

/* The messages framed again, with a line for each fault. */
static Buffer transcript(const uint8_t *data, size_t size, size_t step)
{
    Buffer seen = {0};
    Inbox inbox = {0};
    Frame frame = FRAME_PARTIAL;
    buffer_puts(&seen, "");
    for (size_t at = 0; at < size && frame != FRAME_BROKEN; at += step) {
        inbox_add(&inbox, data + at, MIN(step, size - at));
        do {
            Error error;
            cJSON *message = NULL;
            frame = inbox_take(&inbox, &message, &error);
            if (message)
                frame_append(&seen, message);
            else if (frame != FRAME_PARTIAL)
                buffer_printf(&seen, "%s\n", error.message);
        } while (frame == FRAME_WHOLE);
    }
    buffer_free(&inbox.bytes);
    return seen;
}

static void check_uri(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    const char *path = uri_path(&arena, arena_strndup(&arena, (const char *)data, size));
    const char *again =
        path ? uri_path(&arena, arena_printf(&arena, "file://%s", uri_escape(&arena, path))) : NULL;
    if (path && (!again || strcmp(path, again) != 0))
        abort();
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { LONGEST_STEP = 13 };
    Buffer whole = transcript(data, size, size);
    Buffer split = transcript(data, size, size % LONGEST_STEP + 1);
    if (strcmp(whole.data, split.data) != 0)
        abort();
    buffer_free(&whole);
    buffer_free(&split);
    check_uri(data, size);
    return 0;
}

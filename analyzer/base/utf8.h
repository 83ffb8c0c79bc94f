/* Text that may be any bytes, made fit for a terminal or for a format that demands UTF-8. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

static inline bool utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Appends the text with U+FFFD for each byte that is not valid UTF-8. */
void utf8_append_valid(Buffer *out, const char *text, size_t length);
/* Appends the text with tabs as spaces, and with an escape such as `\x1b` for each invalid byte, control
 * character and change of writing direction. Returns the terminal cells that it takes. */
size_t utf8_append_visible(Buffer *out, const char *text, size_t length);
size_t utf8_puts_visible(Buffer *out, const char *text);

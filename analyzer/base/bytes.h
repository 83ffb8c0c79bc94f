/* Tests on one byte of source text. */
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Unlike strchr(), false for a NUL. */
static inline bool byte_in(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Whether an identifier can hold it. Any byte of a non-ASCII character counts. */
static inline bool byte_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

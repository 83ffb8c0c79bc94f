#include "audit/tally.h"

#include <string.h>

enum { MAX_EXAMPLE = 250 };

int bytes_compare(Bytes a, Bytes b)
{
    int order = memcmp(a.data, b.data, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

void example_offer(Arena *arena, Bytes *example, Bytes key)
{
    key.length = MIN(key.length, MAX_EXAMPLE + 1);
    if (key.data && (!example->data || bytes_compare(key, *example) < 0))
        *example = (Bytes){arena ? arena_strndup(arena, key.data, key.length) : key.data, key.length};
}

const char *example_text(Arena *arena, Bytes key)
{
    if (!key.data)
        return NULL;
    Buffer text = {0};
    for (size_t i = 0; i < MIN(key.length, MAX_EXAMPLE); i++) {
        unsigned char byte = (unsigned char)key.data[i];
        buffer_printf(&text, byte < ' ' || byte > '~' ? "\\x%02x" : byte == '\\' ? "\\%c" : "%c", byte);
    }
    buffer_puts(&text, key.length > MAX_EXAMPLE ? "..." : "");
    return buffer_finish(&text, arena);
}

void tally_merge(LiveFamily *into, Tally *from)
{
    Tally *sum = &into->tally;
    sum->keys += from->keys;
    sum->bytes += from->bytes;
    sum->no_expiry += from->no_expiry;
    sum->undeclared += from->undeclared;
    sum->has_values |= from->has_values;
    example_offer(NULL, &sum->example, from->example);
    example_offer(NULL, &sum->undeclared_example, from->undeclared_example);
    from->family = into;
}

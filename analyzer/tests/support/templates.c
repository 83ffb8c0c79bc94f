#include "tests/support/templates.h"

#include <string.h>

static Part hole_of(const char *text, size_t length)
{
    static const uint32_t FLAGS[128] = {['o'] = PT_OUTSIDE,
                                        ['t'] = PT_TENANT,
                                        ['s'] = PT_SETTING,
                                        ['v'] = PT_VERSION,
                                        ['c'] = PT_CLIENT_PREFIX};
    size_t name = strcspn(text, ":}");
    Part part = {.kind = *text == '?' ? PART_UNKNOWN : PART_HOLE, .text = sym_n(text, name)};
    for (size_t i = name; i < length; i++) {
        part.flags |= FLAGS[text[i] & 0x7f];
        part.chars = text[i] == 'd' ? CHARS_DIGITS : part.chars;
    }
    return part;
}

Template template_of(Arena *arena, const char *text)
{
    Template template = {0};
    while (*text) {
        bool is_hole = *text == '{';
        size_t length = strcspn(text + is_hole, is_hole ? "}" : "{");
        PUSH(arena, template, is_hole ? hole_of(text + 1, length) : (Part){.text = sym_n(text, length)});
        text += length + (is_hole ? 2 : 0);
    }
    return template;
}

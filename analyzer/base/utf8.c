#include "base/utf8.h"

#include <locale.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

static const char TAB[] = "    ";

/* The length of the character that the text starts with, or 0 when it is not valid. */
static size_t decode(const char *text, size_t length, uint32_t *point)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)text[0];
    *point = first;
    if (first < 0x80)
        return 1;
    size_t size = 2 + (size_t)(first >= 0xe0) + (size_t)(first >= 0xf0);
    if (first < 0xc0 || first > 0xf4 || size > length)
        return 0;
    *point &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if (!utf8_continues(text[i]))
            return 0;
        *point = *point << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    bool surrogate = *point >= 0xd800 && *point <= 0xdfff;
    return *point < LEAST[size] || *point > 0x10ffff || surrogate ? 0 : size;
}

void utf8_append_valid(Buffer *out, const char *text, size_t length)
{
    size_t copied = 0;
    for (size_t at = 0; at < length;) {
        uint32_t point;
        size_t size = decode(text + at, length - at, &point);
        at += size;
        if (size)
            continue;
        buffer_append(out, text + copied, at - copied);
        buffer_puts(out, "\xef\xbf\xbd");
        copied = ++at;
    }
    buffer_append(out, text + copied, length - copied);
}

static locale_t utf8_locale;

static void open_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static size_t cells_of(uint32_t point)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (point < 0x80)
        return 1;
    pthread_once(&once, open_locale);
    locale_t before = uselocale(utf8_locale);
    int cells = wcwidth((wchar_t)point);
    uselocale(before);
    return cells < 0 ? 1 : (size_t)cells;
}

static bool steers_terminal(uint32_t point)
{
    return point < 0x20 || (point >= 0x7f && point <= 0x9f) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069);
}

size_t utf8_append_visible(Buffer *out, const char *text, size_t length)
{
    size_t cells = 0;
    buffer_puts(out, "");
    for (size_t at = 0; at < length;) {
        uint32_t point;
        size_t size = decode(text + at, length - at, &point);
        size_t before = out->length;
        if (size && !steers_terminal(point)) {
            buffer_append(out, text + at, size);
            cells += cells_of(point);
        } else {
            if (text[at] == '\t')
                buffer_puts(out, TAB);
            else if (size > 1)
                buffer_printf(out, "\\u%04x", point);
            else
                buffer_printf(out, "\\x%02x", (unsigned char)text[at]);
            cells += out->length - before;
        }
        at += MAX(size, 1);
    }
    return cells;
}

size_t utf8_puts_visible(Buffer *out, const char *text)
{
    return utf8_append_visible(out, text, strlen(text));
}

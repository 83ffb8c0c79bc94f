/* The values of number and string literals. */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "frontend/syntax/lower.h"

enum {
    MAX_NUMBER_LENGTH = 80,
    MAX_CODE_POINT = 0x10ffff,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
};

/* Moves past a prefix that strtoll() does not know, and gives the base. */
static int take_base(const char **digits)
{
    int letter = (*digits)[0] == '0' ? tolower((unsigned char)(*digits)[1]) : 0;
    if (letter != 'b' && letter != 'o')
        return 0;
    *digits += 2;
    return letter == 'b' ? 2 : 8;
}

Node *node_number_spelled(Arena *arena, Span span, const char *spelling)
{
    char plain[MAX_NUMBER_LENGTH + 1] = {0};
    size_t length = 0;
    for (const char *at = spelling; *at && length < MAX_NUMBER_LENGTH; at++)
        if (*at != '_' && *at != 'n') /* JavaScript's `10n` */
            plain[length++] = *at;
    const char *digits = plain;
    int base = take_base(&digits);
    char *end = NULL;
    errno = 0;
    long long whole = strtoll(digits, &end, base);
    if (!*end && !errno)
        return node_number(arena, span, whole);
    double real = strtod(plain, NULL);
    Node *node = node_number(arena, span, real < (double)INT64_MAX ? (int64_t)real : INT64_MAX);
    node->name = sym(plain);
    return node;
}

static void append_code_point(Buffer *buffer, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    code = MIN(code, MAX_CODE_POINT);
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_putc(buffer, (char)(leads[more] | code >> (6 * more)));
    while (more--)
        buffer_putc(buffer, (char)(0x80 | (code >> (6 * more) & 0x3f)));
}

/* Reads at most `limit` digits. A literal's closing quote ends them, and the source's NUL at the latest. */
static uint32_t take_digits(const char **at, uint32_t base, int limit)
{
    uint32_t value = 0;
    for (; limit && isxdigit((unsigned char)**at); limit--, (*at)++) {
        int digit = isdigit((unsigned char)**at) ? **at - '0' : tolower((unsigned char)**at) - 'a' + 10;
        if ((uint32_t)digit >= base)
            break;
        value = value * base + (uint32_t)digit;
    }
    return value;
}

/* `*at` is on the `u` or `U`. */
static uint32_t take_code_point(const char **at)
{
    bool is_long = *(*at)++ == 'U';
    bool braced = **at == '{';
    *at += braced;
    uint32_t code = take_digits(at, 16, is_long || braced ? 8 : 4);
    *at += braced && **at == '}';
    if (code < HIGH_SURROGATE || code >= LOW_SURROGATE || strncmp(*at, "\\u", 2) != 0)
        return code;
    *at += 2;
    uint32_t low = take_digits(at, 16, 4);
    return 0x10000 + ((code - HIGH_SURROGATE) << SURROGATE_BITS) + (low - LOW_SURROGATE);
}

/* `at` is just past the backslash. Gives where the text goes on. */
static const char *append_escape(Buffer *buffer, const char *at, const Escapes *escapes)
{
    static const char letters[] = "abefnrtv";
    static const char controls[] = "\a\b\033\f\n\r\t\v";
    bool hex = *at == 'x' && isxdigit((unsigned char)at[1]);
    if (hex || byte_in(*at, "01234567")) {
        at += hex;
        uint32_t code = hex ? take_digits(&at, 16, 2) : take_digits(&at, 8, 3);
        if (escapes->bytes)
            buffer_putc(buffer, (char)code);
        else
            append_code_point(buffer, code);
    } else if (escapes->unicode && byte_in(*at, "uU") && (at[1] == '{' || isxdigit((unsigned char)at[1]))) {
        append_code_point(buffer, take_code_point(&at));
    } else if (escapes->joins_lines && byte_in(*at, "\r\n")) {
        at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    } else if (byte_in(*at, escapes->letters)) {
        buffer_putc(buffer, controls[strchr(letters, *at++) - letters]);
    } else {
        bool known = *at == '\\' || !escapes->verbatim || byte_in(*at, escapes->verbatim);
        buffer_putc(buffer, known ? *at++ : '\\');
    }
    return at;
}

void append_unescaped(Buffer *buffer, Text source, Span span, const Escapes *escapes)
{
    const char *at = source.data + span.start;
    const char *end = source.data + span.end;
    while (at < end) {
        const char *run = at;
        while (at < end && !(escapes && *at == '\\' && at + 1 < end) && !(at[0] == '\r' && at[1] == '\n'))
            at++;
        buffer_append(buffer, run, (size_t)(at - run));
        if (at < end)
            at = *at == '\r' ? at + 1 : append_escape(buffer, at + 1, escapes);
    }
}

Node *lower_text(Lowerer *l, Span span, const Escapes *escapes)
{
    Buffer text = {0};
    append_unescaped(&text, l->source, span, escapes);
    Node *node = node_named(l->arena, N_STRING, span, sym_n(text.length ? text.data : "", text.length));
    buffer_free(&text);
    return node;
}

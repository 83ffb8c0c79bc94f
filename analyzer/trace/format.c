/* Format strings: the `%` formats of C, Go, PHP, Python and hiredis, and `{}` formats. */
#include <ctype.h>
#include <string.h>

#include "base/bytes.h"
#include "base/words.h"
#include "trace/machine.h"

enum { WIDEST = 4096 };

typedef struct {
    char conversion;
    bool pads_with_zeros;
    int width, precision; /* -1 for none */
} Directive;

typedef struct {
    Machine *m;
    Value *arguments, *named;
    uint32_t next;
    bool splits; /* at spaces, as hiredis does */
    char marker;
    ValueList parts, words;
    Buffer literal;
    Location at, built;
    bool has_word, has_unknown;
} Formatter;

static Value *formatted_constant(Machine *m, Value *value, Directive d)
{
    Sym text = constant_text(value);
    if (value->kind == V_NUMBER && byte_in(d.conversion, "xX") && value->number >= 0 &&
        value->number < 0x1p63)
        text = sym_printf(d.conversion == 'x' ? "%llx" : "%llX", (unsigned long long)value->number);
    else if (value->kind == V_NUMBER && d.conversion == 'c' && value->number > 0 && value->number < 128)
        text = sym_printf("%c", (int)value->number);
    else if (value->kind == V_BOOL && byte_in(d.conversion, "diu"))
        text = value->number != 0 ? SYM("1") : SYM("0");
    else if (d.conversion == 's' && d.precision >= 0 && (size_t)d.precision < sym_length(text))
        text = sym_n(text, (size_t)d.precision);
    else if (d.conversion == 'q')
        text = sym_printf("\"%s\"", text);
    else if (d.width <= (int)sym_length(text))
        return value;
    for (int length = (int)sym_length(text); length < MIN(d.width, 64); length++)
        text = sym_printf("%c%s", d.pads_with_zeros ? '0' : ' ', text);
    return flagged(string_value(m, text), value->flags & IS_VERSION);
}

static Value *formatted(Machine *m, Value *value, Directive d)
{
    value = refined(m, value);
    value = frozen(m, byte_in(d.conversion, "sv") ? printed(m, value) : value);
    if (is_constant(value))
        return formatted_constant(m, value, d);
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS && !(value->kids[0]->flags & HAS_HIT))
        return choice_of(m, value->kids[0], formatted(m, value->kids[1], d), formatted(m, value->kids[2], d));
    bool is_list =
        value->kind == V_LIST || (value->type && value->type->kind == T_LIST && m->language != LANG_C);
    if (is_list && !byte_in(d.conversion, "xX"))
        return flagged(VALUE(m, V_SERIAL, SYM("list"), value), m->language == LANG_GO ? IS_SORTED : 0);
    if (byte_in(d.conversion, "qr"))
        return VALUE(m, V_ENCODED, SYM("quoted"), value);
    if (d.conversion == 'p')
        return flagged(VALUE(m, V_OPAQUE, NULL, value), HAS_PROCESS);
    Chars chars = byte_in(d.conversion, "diufgeF") ? CHARS_DIGITS
                  : byte_in(d.conversion, "xX")    ? CHARS_HEX
                  : d.conversion == 't'            ? CHARS_TOKEN
                                                   : CHARS_ANY;
    int most = d.conversion == 'c'   ? 1
               : d.conversion == 't' ? (int)strlen("false")
               : chars == CHARS_ANY  ? d.precision
                                     : -1;
    if (chars == CHARS_ANY && most < 0 && d.width <= 0)
        return value;
    if (value->kind == V_TEXT && chars != CHARS_HEX && most < 0)
        return value;
    Value *format = numbered(VALUE(m, V_FORMAT, NULL, value), d.conversion == 'c' ? 1 : MAX(d.width, 0));
    format->op = (uint8_t)chars;
    format->limit = (uint32_t)MAX(most, 0);
    return flagged(format, IS_TEXT);
}

static void flush_literal(Formatter *f)
{
    if (!f->literal.length)
        return;
    Value *literal = string_value(f->m, sym_n(f->literal.data, f->literal.length));
    literal->at = f->at;
    PUSH(f->m->arena, f->parts, literal);
    f->literal.length = 0;
}

static void add_part(Formatter *f, Value *part)
{
    flush_literal(f);
    PUSH(f->m->arena, f->parts, part);
    f->has_word = true;
}

static void end_word(Formatter *f)
{
    flush_literal(f);
    if (f->has_word)
        PUSH(f->m->arena, f->words,
             f->parts.count == 1 ? f->parts.items[0] : text_of(f->m, f->parts.count, f->parts.items));
    f->parts = (ValueList){0};
    f->has_word = false;
}

static void add_byte(Formatter *f, char byte)
{
    if (f->splits && byte == ' ') {
        end_word(f);
        return;
    }
    buffer_putc(&f->literal, byte);
    f->has_word = true;
}

static Value *argument_at(Formatter *f, uint32_t position)
{
    Value *value = item_of(f->m, f->arguments, number_value(f->m, position));
    return is_absent(value) ? unknown_value(f->m) : value;
}

static Value *argument_named(Formatter *f, const char *name, size_t length)
{
    Value *value = item_of(f->m, f->named, string_value(f->m, sym_n(name, length)));
    return is_absent(value) ? unknown_value(f->m) : labelled_argument(f->m, value, sym_n(name, length));
}

static int read_digits(const char **cursor)
{
    int number = isdigit((unsigned char)**cursor) ? 0 : -1;
    for (; isdigit((unsigned char)**cursor); ++*cursor)
        number = MIN(number * 10 + **cursor - '0', WIDEST);
    return number;
}

static int read_count(Formatter *f, const char **cursor)
{
    if (**cursor != '*')
        return read_digits(cursor);
    ++*cursor;
    const Value *count = argument_at(f, f->next++);
    return count->kind == V_NUMBER ? (int)MAX(-1, MIN(count->number, WIDEST)) : -1;
}

/* `%(name)s`, `%2$s` and `%[2]s` say which argument they take. */
static Value *read_selector(Formatter *f, const char **cursor)
{
    const char *at = *cursor;
    const char *close = *at == '(' ? strchr(at, ')') : NULL;
    if (close) {
        *cursor = close + 1;
        return argument_named(f, at + 1, (size_t)(close - at - 1));
    }
    at += *at == '[';
    int position = read_digits(&at);
    if (position <= 0 || !byte_in(*at, "$]"))
        return NULL;
    *cursor = at + 1;
    return argument_at(f, (uint32_t)position - 1);
}

static const char *read_directive(Formatter *f, const char *at)
{
    Value *value = read_selector(f, &at);
    Directive d = {.precision = -1};
    for (; byte_in(*at, "-+ #0'"); at++) {
        d.pads_with_zeros |= *at == '0';
        at += *at == '\'' && f->m->language == LANG_PHP && at[1] && at[1] != '0';
    }
    d.width = read_count(f, &at);
    if (*at == '.') {
        at++;
        d.precision = read_count(f, &at);
    }
    while (f->m->language == LANG_C && byte_in(*at, "hlLqjzt") && isalpha((unsigned char)at[1]))
        at++;
    d.conversion = *at;
    if (!d.conversion)
        return at;
    add_part(f, formatted(f->m, value ? value : argument_at(f, f->next++), d));
    f->next += d.conversion == 'b' && f->splits;
    return at + 1;
}

static void read_percents(Formatter *f, Sym text)
{
    for (const char *at = text; at < text + sym_length(text);) {
        if (*at == '%' && at[1] && at[1] != '%') {
            at = read_directive(f, at + 1);
        } else {
            add_byte(f, *at);
            at += *at == '%' && at[1] ? 2 : 1;
        }
    }
}

Value *format_by_specification(Machine *m, Value *value, const char *specification)
{
    if (strchr(specification, '%') && specification[1]) {
        Value *date = VALUE(m, V_SAME, SYM("date"), value);
        if (!strstr(specification, "%S") && !strstr(specification, "%f"))
            date->flags &= ~(uint32_t)HAS_CLOCK;
        return date;
    }
    const char *at = specification;
    Directive d = {.precision = -1, .pads_with_zeros = *at == '0'};
    at += *at && byte_in(at[1], "<>^=") ? 2 : 0;
    at += strspn(at, "<>^=+- #0");
    d.width = read_digits(&at);
    if (*at == '.') {
        at++;
        d.precision = read_digits(&at);
    }
    d.conversion = *at ? *at : is_number(value) ? 'd' : 's';
    return formatted(m, value, d);
}

/* `name.field[0]!r:spec`, where the name may be a position or missing. */
static Value *brace_field(Formatter *f, const char *field)
{
    size_t length = strcspn(field, ".[!:");
    const char *at = field;
    int position = read_digits(&at);
    Value *value = !length         ? argument_at(f, f->next++)
                   : position >= 0 ? argument_at(f, (uint32_t)position)
                                   : argument_named(f, field, length);
    for (at = field + length; byte_in(*at, ".["); at += length + (at[length] == ']')) {
        length = strcspn(++at, ".[]!:");
        const char *digits = at;
        position = read_digits(&digits);
        value = position >= 0 ? item_of(f->m, value, number_value(f->m, position))
                              : member(f->m, value, sym_n(at, length));
    }
    if (!strncmp(at, "!r", 2))
        value = formatted(f->m, value, (Directive){'r', false, -1, -1});
    const char *specification = strchr(at, ':');
    return format_by_specification(f->m, value, specification ? specification + 1 : "");
}

static void read_braces(Formatter *f, Sym text)
{
    for (const char *at = text; at < text + sym_length(text);) {
        bool is_doubled = (*at == f->marker || (*at == '}' && f->marker == '{')) && at[1] == *at;
        if (*at != f->marker || is_doubled) {
            add_byte(f, *at);
            at += 1 + is_doubled;
            continue;
        }
        at += f->marker != '{' && at[1] == '{';
        size_t length = 0;
        while (*at == '{' ? at[length + 1] && at[length + 1] != '}' : byte_in_name(at[length + 1]))
            length++;
        add_part(f, brace_field(f, sym_n(at + 1, length)));
        at += length + 1 + (*at == '{' && at[length + 1] == '}');
    }
}

static bool is_variable_text(const Value *part)
{
    const Value *root = path_root((Value *)part);
    bool is_setting = root->kind == V_EXTERNAL || (root->kind == V_INPUT && root->op == FROM_SETTING);
    bool is_escaped = part->kind == V_ENCODED || (part->kind == V_FORMAT && part->op != CHARS_ANY);
    return !is_setting && !is_escaped && !is_number(part);
}

static void read_format(Formatter *f, Value *format)
{
    ValueList parts = text_parts(f->m, format);
    for (uint32_t i = 0; i < parts.count;) {
        uint32_t end = i;
        while (end < parts.count && is_constant(parts.items[end]) && !(parts.items[end]->flags & IS_VERSION))
            end++;
        Value *part = parts.items[i];
        f->at = part->at;
        if (end > i) {
            (f->marker ? read_braces : read_percents)(f,
                                                      constant_text(text_of(f->m, end - i, parts.items + i)));
        } else if (part->kind != V_CUT) {
            add_part(f, part);
            f->has_unknown |= !is_constant(part);
            if (!is_constant(part) && is_variable_text(part) && parts.count > 1)
                f->built = format->at;
        }
        i = MAX(end, i + 1);
    }
    end_word(f);
    buffer_free(&f->literal);
}

static Value *format_text(Machine *m, Value *format, void *context)
{
    Formatter f = *(Formatter *)context;
    read_format(&f, format);
    Value *text = text_of(m, f.words.count, f.words.items);
    const Value *arguments = contents(m, f.arguments);
    const Value *named = contents(m, f.named);
    bool has_unused = arguments->count > f.next || (named->count && named != arguments);
    if (!f.has_unknown || !has_unused || f.next)
        return text;
    /* The placeholders are in the part that is not known. */
    return flagged(VALUE(m, V_CALL, SYM("format"), text, f.arguments, f.named), IS_TEXT | IS_UNTRACED);
}

typedef struct {
    ValueList parts;
    uint32_t position;
    Action *action;
    void *context;
    Location at;
    int forks;
} Spelling;

static Value *spell_from(Machine *m, Spelling s);

static Value *spell_arm(Machine *m, bool taken, void *context)
{
    Spelling s = *(Spelling *)context;
    ValueList parts = {0};
    for (uint32_t i = 0; i < s.parts.count; i++)
        PUSH(m->arena, parts, i == s.position ? s.parts.items[i]->kids[taken ? 1 : 2] : s.parts.items[i]);
    s.parts = text_parts(m, text_of(m, parts.count, parts.items));
    return spell_from(m, s);
}

static Value *spell_from(Machine *m, Spelling s)
{
    enum { MOST_FORKS = 5 };
    for (; s.position < s.parts.count; s.position++) {
        Value *part = s.parts.items[s.position];
        bool has_null_arm =
            part->kind == V_CHOICE && (part->kids[1]->kind == V_NULL || part->kids[2]->kind == V_NULL);
        if (has_null_arm && s.parts.count == 1)
            return spell_arm(m, part->kids[2]->kind == V_NULL, &s);
        if (part->kind == V_CHOICE && s.forks++ < MOST_FORKS)
            return branch_on(m, part->kids[0], spell_arm, &s);
    }
    Value *text = value_copy(m, text_of(m, s.parts.count, s.parts.items));
    text->at = s.parts.count && s.parts.items[s.parts.count - 1]->kind == V_CUT
                   ? s.parts.items[s.parts.count - 1]->at
                   : s.at;
    return s.action(m, text, s.context);
}

Value *each_spelling(Machine *m, Value *text, Action *action, void *context)
{
    text = frozen(m, refined(m, text));
    return spell_from(m, (Spelling){text_parts(m, text), 0, action, context, text->at, 0});
}

Value *format_percent(Machine *m, Value *format, Value *arguments)
{
    const Value *inside = contents(m, arguments);
    bool is_one = inside->kind != V_LIST && !m->frame->row;
    Formatter f = {
        .m = m, .arguments = is_one ? VALUE(m, V_LIST, NULL, arguments) : arguments, .named = arguments};
    return each_spelling(m, format, format_text, &f);
}

ValueList format_words(Machine *m, Value *format, Value *arguments, Location *built)
{
    Formatter f = {.m = m, .arguments = arguments, .named = arguments, .splits = true};
    read_format(&f, format);
    *built = f.built;
    return f.words;
}

Value *format_braces(Machine *m, Value *format, Value *arguments, Value *named, char marker)
{
    return each_spelling(m, format, format_text,
                         &(Formatter){.m = m, .arguments = arguments, .named = named, .marker = marker});
}

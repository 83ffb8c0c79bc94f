/* Finds the bodies of outermost functions without parsing: a lexer that knows strings, templates, regular
 * expressions and JSX, and judges each `{` by the token before it. When in doubt it leaves a body out, and
 * when the brackets do not balance it gives none. */
#include <ctype.h>
#include <string.h>

#include "frontend/js/js.h"

typedef enum {
    AFTER_OPERATOR, /* or a keyword like one: an operand comes next */
    AFTER_DOT,
    AFTER_OPERAND,
    AFTER_CONTROL,   /* `if`, `for` and the like */
    AFTER_CONDITION, /* their parentheses */
    AFTER_PARENTHESES,
    AFTER_BRACES,
    AFTER_ANGLE, /* `>`, which may end a type */
    AFTER_ARROW,
} Previous;

typedef struct {
    Arena *arena;
    const char *start, *at, *end;
    bool has_types, has_jsx;
    bool lost;
    unsigned depth;
    SpanList bodies;
} Scanner;

/* What is known inside one pair of brackets. */
typedef struct {
    Previous previous;
    bool nested;          /* the brackets are inside a function */
    bool in_arrow;        /* in an arrow function's expression body */
    bool in_heading;      /* between `class`, or the like, and its brace */
    bool in_decorator;    /* in a decorator's name */
    uint32_t before_list; /* how many bodies there were before what may be a parameter list */
} Level;

static void scan_code(Scanner *s, char closer, bool nested);

static bool is_word_byte(char byte)
{
    unsigned char code = (unsigned char)byte;
    return (unsigned)((code | 0x20) - 'a') < 26 || (unsigned)(code - '0') < 10 || code == '_' ||
           code == '$' || code == '#' || code >= 0x80;
}

static const char *past_word(const char *at)
{
    while (is_word_byte(*at))
        at++;
    return at;
}

static const char *past_trivia(const Scanner *s, const char *at)
{
    for (;;) {
        while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            at++;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        const char *closer = at[1] == '/' ? "\n" : "*/";
        const char *found = memmem(at + 2, (size_t)(s->end - at - 2), closer, strlen(closer));
        at = found ? found + strlen(closer) : s->end;
    }
}

static void scan_string(Scanner *s, char quote, bool nested)
{
    while (s->at < s->end && !s->lost) {
        char byte = *s->at++;
        if (byte == quote)
            return;
        if (byte == '\n' && quote != '`')
            break;
        if (byte == '\\' && s->at < s->end) {
            s->at += s->at[0] == '\r' && s->at[1] == '\n' ? 2 : 1;
        } else if (byte == '$' && quote == '`' && *s->at == '{') {
            s->at++;
            scan_code(s, '}', nested);
        }
    }
    s->lost = true;
}

static void scan_regex(Scanner *s)
{
    bool in_class = false;
    while (s->at < s->end && *s->at != '\n') {
        char byte = *s->at++;
        if (byte == '/' && !in_class)
            return;
        if (byte == '[' || byte == ']')
            in_class = byte == '[';
        s->at += byte == '\\' && s->at < s->end;
    }
    s->lost = true;
}

/* From past a tag's `<` to past its `>`. Gives how many elements it opens: 1, 0 or -1. */
static int scan_tag(Scanner *s)
{
    int opens = *s->at == '/' ? -1 : 1;
    for (unsigned angles = 1; !s->lost && (s->at = past_trivia(s, s->at)) < s->end;) {
        char byte = *s->at++;
        if (byte == '>' && --angles == 0)
            return opens;
        angles += byte == '<';
        if (byte == '/' && *s->at == '>' && opens == 1) {
            opens = 0;
        } else if (byte == '{') {
            scan_code(s, '}', true);
        } else if (byte == '"' || byte == '\'') {
            const char *closer = memchr(s->at, byte, (size_t)(s->end - s->at));
            s->at = closer ? closer + 1 : s->end;
        }
    }
    s->lost = true;
    return 0;
}

static void scan_element(Scanner *s)
{
    for (int open = scan_tag(s); open > 0 && !s->lost;) {
        s->at += strcspn(s->at, "<{");
        if (!*s->at)
            s->lost = true;
        else if (*s->at++ == '<')
            open += scan_tag(s);
        else
            scan_code(s, '}', true);
    }
}

/* `<T,>(`, `<T extends U>(` and, in a type, `<T>(` open type parameters. */
static bool opens_element(const Scanner *s)
{
    if (!s->has_jsx || (!is_word_byte(*s->at) && *s->at != '>'))
        return false;
    const char *next = past_trivia(s, past_word(s->at));
    bool is_generic = *next == ',' || *next == '=' || strncmp(next, "extends ", strlen("extends ")) == 0 ||
                      (isupper((unsigned char)*s->at) && next[0] == '>' && next[1] == '(');
    return !s->has_types || !is_generic;
}

typedef enum { WORD_NAME, WORD_OPERATOR, WORD_CONTROL, WORD_HEADING, WORD_STATEMENT } WordRole;

static WordRole role_of(const char *word, size_t length)
{
    static const struct {
        char text[sizeof "instanceof"];
        unsigned char role;
    } keywords[] = {
        {"const", WORD_STATEMENT},  {"let", WORD_STATEMENT},     {"var", WORD_STATEMENT},
        {"export", WORD_STATEMENT}, {"if", WORD_CONTROL},        {"for", WORD_CONTROL},
        {"while", WORD_CONTROL},    {"switch", WORD_CONTROL},    {"catch", WORD_CONTROL},
        {"with", WORD_CONTROL},     {"class", WORD_HEADING},     {"interface", WORD_HEADING},
        {"enum", WORD_HEADING},     {"namespace", WORD_HEADING}, {"module", WORD_HEADING},
        {"declare", WORD_HEADING},  {"return", WORD_OPERATOR},   {"await", WORD_OPERATOR},
        {"else", WORD_OPERATOR},    {"typeof", WORD_OPERATOR},   {"case", WORD_OPERATOR},
        {"throw", WORD_OPERATOR},   {"yield", WORD_OPERATOR},    {"try", WORD_OPERATOR},
        {"finally", WORD_OPERATOR}, {"do", WORD_OPERATOR},       {"in", WORD_OPERATOR},
        {"of", WORD_OPERATOR},      {"import", WORD_OPERATOR},   {"default", WORD_OPERATOR},
        {"as", WORD_OPERATOR},      {"extends", WORD_OPERATOR},  {"satisfies", WORD_OPERATOR},
        {"is", WORD_OPERATOR},      {"keyof", WORD_OPERATOR},    {"readonly", WORD_OPERATOR},
        {"static", WORD_OPERATOR},  {"type", WORD_OPERATOR},
    };
    if (length >= sizeof keywords->text || *word < 'a')
        return WORD_NAME;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i].text[0] == *word && !keywords[i].text[length] &&
            !memcmp(keywords[i].text, word, length))
            return (WordRole)keywords[i].role;
    return WORD_NAME;
}

static void scan_word(Scanner *s, Level *level)
{
    const char *word = s->at;
    s->at = past_word(word);
    const char *next = past_trivia(s, s->at);
    /* Inside a function a keyword matters only for what a `/`, `<` or `(` after it means. */
    bool matters =
        level->previous != AFTER_DOT && (!level->nested || *next == '/' || *next == '<' || *next == '(');
    WordRole role = matters ? role_of(word, (size_t)(s->at - word)) : WORD_NAME;
    s->at = next;
    level->in_decorator &= level->previous == AFTER_DOT;
    if (role == WORD_HEADING && (is_word_byte(*next) || *next == '{' || *next == '"' || *next == '\''))
        level->in_heading = true;
    if (role == WORD_STATEMENT)
        level->in_arrow = level->in_heading = false;
    if (role == WORD_CONTROL || (role == WORD_OPERATOR && level->previous == AFTER_CONTROL))
        level->previous = AFTER_CONTROL;
    else
        level->previous = role == WORD_NAME || role == WORD_HEADING ? AFTER_OPERAND : AFTER_OPERATOR;
}

/* Not when it is empty, a compiled enum (`E["A"] = ...`), or may be a type (`() => {a: T}`). */
static bool can_put_off(const Scanner *s, const Level *level)
{
    const char *first = past_trivia(s, s->at);
    const char *second = past_trivia(s, past_word(first));
    if (*first == '}' || *second == '[')
        return false;
    bool is_member =
        *second == ':' || *second == '?' || strncmp(first, "readonly ", strlen("readonly ")) == 0;
    return !(s->has_types && level->previous == AFTER_ARROW && is_member);
}

static void scan_braces(Scanner *s, Level *level)
{
    Previous previous = level->previous;
    bool ends_type = previous == AFTER_OPERAND || previous == AFTER_ANGLE || previous == AFTER_BRACES;
    bool follows_head = previous == AFTER_PARENTHESES || (ends_type && (s->has_types || level->in_heading));
    bool is_body = previous == AFTER_ARROW || (follows_head && !level->in_heading);
    bool nested = level->nested || level->in_arrow;
    bool put_off = is_body && !nested && can_put_off(s, level);
    uint32_t start = (uint32_t)(s->at - 1 - s->start);
    if (is_body)
        s->bodies.count = level->before_list;
    scan_code(s, '}', nested || is_body);
    if (put_off)
        PUSH(s->arena, s->bodies, (Span){start, (uint32_t)(s->at - s->start)});
    if (is_body || follows_head) {
        level->before_list = s->bodies.count;
        level->in_heading = false;
    }
    level->previous = is_body ? AFTER_OPERATOR : AFTER_BRACES;
}

static Previous scan_arrow(Scanner *s, Level *level)
{
    s->at = past_trivia(s, s->at + 1);
    s->bodies.count = level->before_list;
    level->in_arrow |= *s->at != '{';
    return AFTER_ARROW;
}

static bool expects_operand(Previous previous)
{
    return previous == AFTER_OPERATOR || previous == AFTER_CONDITION || previous == AFTER_ARROW;
}

/* `s->at` is past the byte. */
static Previous scan_punctuation(Scanner *s, Level *level, char byte)
{
    bool nested = level->nested || level->in_arrow;
    Previous previous = level->previous;
    switch (byte) {
    case '(':
        level->before_list = s->bodies.count;
        scan_code(s, ')', nested || level->in_decorator);
        level->in_decorator = false;
        return previous == AFTER_CONTROL ? AFTER_CONDITION : AFTER_PARENTHESES;
    case '[':
        scan_code(s, ']', nested);
        return AFTER_OPERAND;
    case '{':
        scan_braces(s, level);
        return level->previous;
    case '"':
    case '\'':
    case '`':
        scan_string(s, byte, nested);
        return AFTER_OPERAND;
    case '/':
        if (!expects_operand(previous))
            return AFTER_OPERATOR;
        scan_regex(s);
        return AFTER_OPERAND;
    case '<':
        if (!expects_operand(previous) || !opens_element(s)) {
            s->at += *s->at == '<';
            return AFTER_OPERATOR;
        }
        scan_element(s);
        return AFTER_OPERAND;
    case '=':
        if (*s->at == '>')
            return scan_arrow(s, level);
        level->before_list = s->bodies.count;
        return AFTER_OPERATOR;
    case ';':
        level->in_heading = false;
        /* fall through */
    case ',':
        level->in_arrow = false;
        level->before_list = s->bodies.count;
        return AFTER_OPERATOR;
    case '@':
        level->in_decorator = true;
        return AFTER_DOT;
    case '.':
        return AFTER_DOT;
    case '>':
        return AFTER_ANGLE;
    case '+':
    case '-':
        if (*s->at != byte)
            return AFTER_OPERATOR;
        s->at++;
        return previous;
    case '!': /* TypeScript's assertion touches its operand */
        return s->at - 1 > s->start && !isspace((unsigned char)s->at[-2]) ? previous : AFTER_OPERATOR;
    default:
        s->lost |= byte == ')' || byte == ']' || byte == '}';
        return AFTER_OPERATOR;
    }
}

/* Reads up to and past `closer`, which is NUL for the end of the file. */
static void scan_code(Scanner *s, char closer, bool nested)
{
    Level level = {.nested = nested, .before_list = s->bodies.count};
    s->lost |= ++s->depth > MAX_NESTING;
    while (!s->lost && *(s->at = past_trivia(s, s->at)) != closer) {
        if (s->at == s->end)
            s->lost = true;
        else if (is_word_byte(*s->at))
            scan_word(s, &level);
        else
            level.previous = scan_punctuation(s, &level, *s->at++);
    }
    s->at += s->at < s->end;
    s->depth--;
}

static SpanList outline(Arena *arena, Text source, bool has_types, bool has_jsx)
{
    Scanner s = {.arena = arena,
                 .start = source.data,
                 .at = source.data,
                 .end = source.data + source.length,
                 .has_types = has_types,
                 .has_jsx = has_jsx};
    if (strncmp(s.at, "#!", 2) == 0)
        s.at += strcspn(s.at, "\n");
    scan_code(&s, '\0', false);
    return s.lost ? (SpanList){0} : s.bodies;
}

SpanList js_outline(Arena *arena, Text source)
{
    return outline(arena, source, false, true);
}

SpanList ts_outline(Arena *arena, Text source)
{
    return outline(arena, source, true, false);
}

SpanList tsx_outline(Arena *arena, Text source)
{
    return outline(arena, source, true, true);
}

/* One lexer serves all the languages, so it cannot know every kind of literal. It is built so that being
 * wrong loses little: a string or a trailing comment ends with its line, and its words are still indexed.
 * Only a comment or a docstring that starts a line is dropped. Nesting starts afresh in the first column. */
#include "project/lexer.h"

#include <ctype.h>
#include <string.h>

enum { MAX_OPEN_PARENTHESES = 64, NO_FUNCTION = -1, BYTE_VALUES = 256, FIRST_TOKEN_CAPACITY = 4096 };

typedef enum { BYTE_OTHER, BYTE_SPACE, BYTE_DIGIT, BYTE_LETTER } ByteClass;

/* Where the lexer is in one file. */
typedef struct {
    const char *end;
    const char *line;          /* where the current line starts */
    const char *line_token;    /* and its first token */
    bool no_comment_end;       /* the rest of the file has no end of a block comment */
    bool quotes_trigger;       /* a string may name a cache */
    uint32_t braces;           /* open ones, from the first that left the top level */
    uint32_t parentheses;      /* open ones */
    bool statement_leaves;     /* see Lexis.leaves_top */
    ptrdiff_t function_indent; /* of the outermost function that indentation keeps open */
    uint32_t unmatched[MAX_OPEN_PARENTHESES], unmatched_count; /* a ring of the latest `(` */
} Cursor;

struct Lexer {
    const Lexis *lexis;
    Vocabulary vocabulary;
    CueFilter filter;
    uint8_t classes[BYTE_VALUES];
    bool leaves_top[TOKEN_KINDS];
    Token *tokens;
    uint32_t count, capacity;
    Cursor at;
};

static ByteClass class_of(const Lexis *lexis, unsigned char byte)
{
    if (byte >= TOKEN_KINDS || isalpha(byte) || byte == '_' || (byte == '$' && lexis->dollar_names))
        return BYTE_LETTER;
    if (isdigit(byte))
        return BYTE_DIGIT;
    return byte && byte != '\n' && byte <= ' ' ? BYTE_SPACE : BYTE_OTHER;
}

Lexer *lexer_new(const Apis *apis, Language language)
{
    Lexer *lexer = xcalloc(1, sizeof *lexer);
    lexer->lexis = &lexis_of[language];
    lexer->vocabulary = (Vocabulary){.apis = apis, .language = language};
    cue_filter_init(&lexer->filter, lexer->lexis);
    for (int byte = 0; byte < BYTE_VALUES; byte++)
        lexer->classes[byte] = class_of(lexer->lexis, (unsigned char)byte);
    for (const char *kind = lexer->lexis->leaves_top; kind && *kind; kind++)
        lexer->leaves_top[(uint8_t)*kind] = true;
    return lexer;
}

void lexer_free(Lexer *lexer)
{
    if (!lexer)
        return;
    vocabulary_free(&lexer->vocabulary);
    free(lexer->tokens);
    free(lexer);
}

uint32_t lexer_fingerprint(Language language, const char *name)
{
    const char *end = name + strlen(name);
    const char *start = end;
    while (start > name && class_of(&lexis_of[language], (unsigned char)start[-1]) >= BYTE_DIGIT)
        start--;
    return start < end ? word_fingerprint(start, (size_t)(end - start)) : 0;
}

static inline ByteClass class_at(const Lexer *lexer, const char *at)
{
    return lexer->classes[(uint8_t)*at];
}

static inline const char *skip_word(const Lexer *lexer, const char *at)
{
    while (class_at(lexer, at) >= BYTE_DIGIT)
        at++;
    return at;
}

static inline const char *skip_space(const Lexer *lexer, const char *at)
{
    while (class_at(lexer, at) == BYTE_SPACE)
        at++;
    return at;
}

typedef struct {
    uint32_t last; /* the fingerprint of the last, or 0 */
    bool trigger;
} Words;

static Words index_words(Lexer *lexer, const char *at, const char *end)
{
    Words words = {0};
    while (at < end) {
        if (class_at(lexer, at) != BYTE_LETTER) {
            at = class_at(lexer, at) == BYTE_DIGIT ? skip_word(lexer, at) : at + 1;
            continue;
        }
        const char *start = at;
        at = skip_word(lexer, at);
        const KnownWord *word = vocabulary_add(&lexer->vocabulary, start, (size_t)(at - start));
        words = (Words){fingerprint_of(word->hash), words.trigger || word->trigger};
    }
    return words;
}

/* Reads what may be code. Gives the fingerprint of the last word, or 0. */
static uint32_t read_words(Lexer *lexer, const char *at, const char *end)
{
    Words words = index_words(lexer, at, end);
    lexer->vocabulary.seed |= words.trigger;
    return words.last;
}

static bool holds_any_of(const char *start, const char *end, const char *bytes)
{
    for (; *bytes; bytes++)
        if (memchr(start, *bytes, (size_t)(end - start)))
            return true;
    return false;
}

/* Reads what seems to be a string or a comment. Without a bracket it holds no operation, even if it is code
 * after all. A cache word in it then counts only as a name: of a module or a service, and not in a sentence.
 * A file of mere data, such as a translation, neither imports such a name nor calls a method of it. */
static uint32_t read_text(Lexer *lexer, const char *start, const char *end)
{
    Words words = index_words(lexer, start, end);
    if (!words.trigger)
        return words.last;
    if (holds_any_of(start, end, "({[")) {
        lexer->vocabulary.seed = true;
    } else if (!holds_any_of(start, end, " ")) {
        char before = lexer->tokens[lexer->count - 1].kind;
        lexer->vocabulary.seed |= before == TOKEN_NAME || before == TOKEN_EDGE || before == '(';
        lexer->at.quotes_trigger = true;
    }
    return words.last;
}

void lexer_read_words(Lexer *lexer, Text text)
{
    read_words(lexer, text.data, text.data + text.length);
}

static inline void emit(Lexer *lexer, char kind, uint32_t word)
{
    if (lexer->count == lexer->capacity) {
        lexer->capacity = MAX(lexer->capacity * 2, (uint32_t)FIRST_TOKEN_CAPACITY);
        lexer->tokens = xrealloc(lexer->tokens, lexer->capacity * sizeof(Token));
    }
    Cursor *at = &lexer->at;
    Reach reach = at->parentheses ? IN_TOP_PARENTHESES : AT_TOP;
    if (at->braces || at->function_indent != NO_FUNCTION)
        reach = ANYWHERE;
    at->statement_leaves |= lexer->leaves_top[(uint8_t)kind];
    lexer->tokens[lexer->count++] = (Token){.word = word, .kind = kind, .reach = (uint8_t)reach};
}

static const char *end_of_line(const Lexer *lexer, const char *at)
{
    const char *newline = memchr(at, '\n', (size_t)(lexer->at.end - at));
    return newline ? newline : lexer->at.end;
}

static const char *start_line(Lexer *lexer, const char *line)
{
    Cursor *at = &lexer->at;
    const char *token = skip_space(lexer, line);
    at->line = line;
    at->line_token = token;
    if (lexer->lexis->line_ends && lexer->tokens[lexer->count - 1].kind != TOKEN_EDGE)
        emit(lexer, TOKEN_EDGE, 0);
    if (class_at(lexer, token) != BYTE_LETTER)
        return token;
    if (token == line)
        at->braces = at->parentheses = 0;
    if (token - line <= at->function_indent)
        at->function_indent = NO_FUNCTION;
    return token;
}

static inline const char *read_word(Lexer *lexer, const char *start)
{
    const char *end = skip_word(lexer, start);
    const KnownWord *word = vocabulary_add(&lexer->vocabulary, start, (size_t)(end - start));
    emit(lexer, word->kind, fingerprint_of(word->hash));
    lexer->vocabulary.seed |= word->trigger;
    if (word->kind == TOKEN_FUNCTION && lexer->lexis->indentation && lexer->at.function_indent == NO_FUNCTION)
        lexer->at.function_indent = lexer->at.line_token - lexer->at.line;
    return end;
}

/* Just past the first `pair`, or NULL. For two bytes this is much faster than memmem(). */
static const char *past_pair(const char *start, const char *end, const char pair[2])
{
    for (const char *at = start; (at = memchr(at, pair[1], (size_t)(end - at))); at++)
        if (at > start && at[-1] == pair[0])
            return at + 1;
    return NULL;
}

static const char *pass_comment(Lexer *lexer, const char *start, const char *end)
{
    /* Outside PHP's tags, what looks like a comment can have code in it. */
    bool has_tag = lexer->vocabulary.language == LANG_PHP && past_pair(start, end, "?>");
    if (start != lexer->at.line_token || has_tag)
        read_text(lexer, start, end);
    return end;
}

static const char *read_block_comment(Lexer *lexer, const char *start)
{
    const char *text = start + 2;
    /* One that may be a path pattern, or a part of a regular expression, is held to its line. */
    bool sure = start == lexer->at.line_token && (isspace((uint8_t)*text) || *text == '*' || *text == '!');
    if (sure && !lexer->at.no_comment_end) {
        const char *close = past_pair(text, lexer->at.end, "*/");
        if (close)
            return pass_comment(lexer, start, close);
        lexer->at.no_comment_end = true;
    }
    const char *end = text;
    while (end < lexer->at.end && *end != '\n' && !(end[0] == '*' && end[1] == '/'))
        end++;
    read_words(lexer, text, end);
    return *end == '*' ? end + 2 : end;
}

static const char *read_directive(Lexer *lexer, const char *start)
{
    const char *name = skip_space(lexer, start + 1);
    const char *rest = skip_word(lexer, name);
    if (rest - name == sizeof "define" - 1 && *name == 'd') {
        const char *macro = skip_space(lexer, rest);
        emit(lexer, TOKEN_DEFINE, 0);
        emit(lexer, TOKEN_NAME, read_words(lexer, macro, skip_word(lexer, macro)));
        emit(lexer, TOKEN_EDGE, 0);
    }
    const char *end = end_of_line(lexer, rest);
    while (end < lexer->at.end && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')))
        end = end_of_line(lexer, end + 1);
    read_words(lexer, rest, end);
    return end;
}

static bool three_quotes(const char *at, char quote)
{
    return at[0] == quote && at[1] == quote && at[2] == quote;
}

static const char *read_long_string(Lexer *lexer, const char *start)
{
    const char *end = start + 3;
    while (end < lexer->at.end && !three_quotes(end, *start))
        end += *end == '\\' ? 2 : 1;
    if (end >= lexer->at.end)
        return start + 3;
    bool documents = start == lexer->at.line_token && !lexer->at.parentheses && !lexer->at.braces;
    if (!documents)
        read_words(lexer, start, end);
    emit(lexer, TOKEN_QUOTED, 0);
    return end + 3;
}

static const char *read_string(Lexer *lexer, const char *start)
{
    if (lexer->lexis->indentation && three_quotes(start, *start))
        return read_long_string(lexer, start);
    const char *end = start + 1;
    while (end < lexer->at.end && *end != *start && *end != '\n')
        end += *end == '\\' ? 2 : 1;
    if (end >= lexer->at.end || *end != *start)
        return start + 1;
    emit(lexer, TOKEN_QUOTED, read_text(lexer, start, end));
    return end + 1;
}

static void read_bracket(Lexer *lexer, char bracket)
{
    Cursor *at = &lexer->at;
    if (bracket == '(') {
        at->unmatched[at->unmatched_count++ % MAX_OPEN_PARENTHESES] = lexer->count;
        at->parentheses++;
    } else if (bracket == ')') {
        if (at->unmatched_count) {
            uint32_t open = at->unmatched[--at->unmatched_count % MAX_OPEN_PARENTHESES];
            lexer->tokens[open].partner = lexer->count - open;
        }
        at->parentheses -= at->parentheses > 0;
    } else if (bracket == '{') {
        at->braces += at->braces || at->statement_leaves || !lexer->lexis->leaves_top;
    } else {
        at->braces -= at->braces > 0;
    }
}

/* Emits `kind` for a mark of two characters whose second is `second`, or else the first alone. */
static const char *read_pair(Lexer *lexer, const char *at, char second, char kind)
{
    if (at[1] != second)
        kind = *at;
    emit(lexer, kind, 0);
    return at + (at[1] == second ? 2 : 1);
}

static inline const char *read_mark(Lexer *lexer, const char *at)
{
    const Lexis *lexis = lexer->lexis;
    switch (*at) {
    case '\n':
        return start_line(lexer, at + 1);
    case '"':
    case '\'':
    case '`':
        return read_string(lexer, at);
    case '/':
        if (lexis->slash_comments && at[1] == '/')
            return pass_comment(lexer, at, end_of_line(lexer, at));
        if (lexis->slash_comments && at[1] == '*')
            return read_block_comment(lexer, at);
        break;
    case '#':
        if (lexis->directives)
            return read_directive(lexer, at);
        if (lexis->hash_comments && (at[1] != '[' || lexis->indentation))
            return pass_comment(lexer, at, end_of_line(lexer, at));
        break;
    case '\\':
        return at + (at[1] && class_at(lexer, at + 1) == BYTE_OTHER ? 2 : 1);
    case '.':
        emit(lexer, TOKEN_MEMBER, 0);
        return at + 1;
    case '-':
        return read_pair(lexer, at, '>', TOKEN_MEMBER);
    case ':':
        return read_pair(lexer, at, ':', TOKEN_MEMBER);
    case '=':
        return at[1] == '>' ? read_pair(lexer, at, '>', TOKEN_ARROW)
                            : read_pair(lexer, at, '=', TOKEN_EQUALS);
    case '(':
    case ')':
        read_bracket(lexer, *at);
        break;
    case '{':
    case '}':
        read_bracket(lexer, *at);
        lexer->at.statement_leaves = false;
        break;
    case ';':
        lexer->at.statement_leaves = false;
        break;
    default:
        break;
    }
    emit(lexer, *at, 0);
    return at + 1;
}

static void find_definitions(Lexer *lexer)
{
    const Token *first = lexer->tokens;
    const Token *last = first + lexer->count - 1;
    const CueFilter *filter = &lexer->filter;
    for (const Token *token = first + 1; token < last; token++)
        if (token->word && cue_candidates(filter, token) && cue_fits(filter, first, token, last))
            PUSH(&lexer->vocabulary.arena, lexer->vocabulary.definitions, token->word);
}

static bool calls_a_method(const Lexer *lexer)
{
    for (const Token *token = lexer->tokens + 2; token < lexer->tokens + lexer->count; token++)
        if (token->kind == '(' && token[-2].kind == TOKEN_MEMBER)
            return true;
    return false;
}

void lexer_read_code(Lexer *lexer, Text text)
{
    const char *end = text.data + text.length;
    lexer->at = (Cursor){.end = end, .function_indent = NO_FUNCTION};
    lexer->count = 0;
    emit(lexer, TOKEN_EDGE, 0);
    for (const char *at = start_line(lexer, text.data); at < end; at = skip_space(lexer, at)) {
        ByteClass class = class_at(lexer, at);
        if (class == BYTE_LETTER) {
            at = read_word(lexer, at);
        } else if (class == BYTE_DIGIT) {
            emit(lexer, TOKEN_NUMBER, 0);
            at = skip_word(lexer, at);
        } else {
            at = read_mark(lexer, at);
        }
    }
    emit(lexer, TOKEN_EDGE, 0);
    find_definitions(lexer);
    lexer->vocabulary.seed |= lexer->at.quotes_trigger && calls_a_method(lexer);
    /* Suppressions are found by this word, and they are comments. */
    static const char directive[] = "keylint";
    if (strstr(text.data, directive))
        vocabulary_add(&lexer->vocabulary, directive, strlen(directive));
}

Entry *lexer_finish(Lexer *lexer)
{
    return vocabulary_finish(&lexer->vocabulary);
}

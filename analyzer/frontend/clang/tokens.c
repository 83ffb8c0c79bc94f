#include "frontend/clang/tokens.h"

#include "base/bytes.h"

enum { PADDING = 4, LONGEST_LISTED = 30, LONGEST_RAW_DELIMITER = 16, MAX_LOOK_AROUND = 400 };

static const char declaration_keywords[] =
    " _Bool _Noreturn _Thread_local auto bool char class const constexpr double enum explicit extern float"
    " friend inline int long namespace register short signed static struct template thread_local typedef"
    " typename union unsigned using virtual void volatile ";
static const char other_keywords[] =
    " _Alignas _Alignof _Atomic _Complex _Generic _Pragma _Static_assert __FUNCTION__ __PRETTY_FUNCTION__"
    " __alignof__ __asm __asm__ __attribute __attribute__ __extension__ __func__ __inline __inline__ __int128"
    " __restrict __restrict__ __thread __typeof __typeof__ __volatile__ alignas alignof and asm break case"
    " catch char16_t char32_t char8_t co_await co_return co_yield concept const_cast consteval constinit"
    " continue decltype default delete do dynamic_cast else false final for goto if mutable new noexcept not"
    " nullptr operator or override private protected public reinterpret_cast requires restrict return sizeof"
    " static_assert static_cast switch this throw true try typeid typeof wchar_t while xor ";

static inline bool in_name(char byte)
{
    return (unsigned char)((byte | 0x20) - 'a') < 26 || (unsigned char)(byte - '0') < 10 || byte == '_' ||
           byte == '$' || (unsigned char)byte >= 0x80;
}

/* The length of the backslash and line ending here, or 0. */
static size_t splice_length(const char *at)
{
    if (at[0] != '\\')
        return 0;
    size_t length = at[1] == '\r' ? 2 : 1;
    return at[length] == '\n' ? length + 1 : 0;
}

static const char *skip_blanks(const char *at, const char *end, bool *new_line)
{
    while (at < end) {
        if ((unsigned char)*at <= ' ') {
            *new_line |= *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            at = close ? close + 2 : end;
        } else if (at[0] == '/' && at[1] == '/') {
            while (at < end && *at != '\n')
                at += MAX(splice_length(at), 1U);
        } else if (splice_length(at)) {
            at += splice_length(at);
        } else {
            break;
        }
    }
    return at;
}

/* An unclosed quote ends with its line, as an apostrophe in `#error` or under `#if 0` must. */
static const char *skip_quoted(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && at + 1 < end ? MAX(splice_length(at), 2U) : 1;
    return at < end && *at == quote ? at + 1 : at;
}

static const char *skip_raw_string(const char *at, const char *end)
{
    size_t length = strcspn(at + 1, "(\n");
    if (length > LONGEST_RAW_DELIMITER || at[length + 1] != '(')
        return skip_quoted(at, end);
    char closing[LONGEST_RAW_DELIMITER + 2] = ")";
    memcpy(closing + 1, at + 1, length);
    closing[length + 1] = '"';
    const char *close = memmem(at + 1, (size_t)(end - at - 1), closing, length + 2);
    return close ? close + length + 2 : end;
}

static const char *skip_number(const char *at)
{
    while (in_name(*at) || *at == '.' || (*at == '\'' && in_name(at[1])) ||
           (byte_in(*at, "+-") && byte_in(at[-1], "eEpP")))
        at++;
    return at;
}

static size_t mark_length(const char *at)
{
    if (at[0] == '.')
        return at[1] == '.' && at[2] == '.' ? 3 : 1;
    if (at[0] == '<' && at[1] == '=' && at[2] == '>')
        return 3;
    if (at[0] == at[1] && byte_in(at[0], "<>"))
        return at[2] == '=' ? 3 : 2;
    bool pair = (at[0] == at[1] && byte_in(at[0], ":+-&|#")) || (at[0] == '-' && at[1] == '>') ||
                (at[1] == '=' && byte_in(at[0], "=!<>+-*/%&|^"));
    return pair ? 2 : 1;
}

Token token_scan(Text text, uint32_t offset)
{
    const char *end = text.data + text.length;
    Token token = {.starts_line = offset == 0, .kind = TOKEN_MARK};
    const char *at = token.text = skip_blanks(text.data + MIN(offset, text.length), end, &token.starts_line);
    if (at >= end) {
        token.kind = TOKEN_END;
    } else if (*at >= '0' && *at <= '9') {
        token.kind = TOKEN_NUMBER;
        at = skip_number(at);
    } else if (in_name(*at)) {
        token.kind = TOKEN_NAME;
        while (in_name(*at))
            at++;
        token.length = (uint32_t)(at - token.text);
        if (*at == '"' && token_in(&token, " L u U u8 R LR uR UR u8R ")) {
            token.kind = TOKEN_STRING;
            at = at[-1] == 'R' ? skip_raw_string(at, end) : skip_quoted(at, end);
        }
    } else if (*at == '"' || *at == '\'') {
        token.kind = *at == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        at = skip_quoted(at, end);
    } else {
        at += mark_length(at);
    }
    token.start = (uint32_t)(token.text - text.data);
    token.length = (uint32_t)(at - token.text);
    return token;
}

TokenList tokens_of(Arena *arena, Text text)
{
    TokenList tokens = {0};
    for (int i = 0; i < PADDING; i++)
        PUSH(arena, tokens, (Token){.text = "", .starts_line = true});
    bool in_directive = false;
    for (Token token = token_scan(text, 0); token.kind; token = token_scan(text, token_end(&token))) {
        if (token.starts_line)
            in_directive = *token.text == '#';
        token.in_directive = in_directive;
        PUSH(arena, tokens, token);
    }
    for (int i = 0; i < PADDING; i++)
        PUSH(arena, tokens, (Token){.text = "", .start = text.length, .starts_line = true});
    return (TokenList){tokens.items + PADDING, tokens.count - 2 * PADDING, 0};
}

Token *token_at(TokenList tokens, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = tokens.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (token_end(&tokens.items[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return tokens.items + low;
}

bool token_in(const Token *token, const char *list)
{
    if (!token->length || token->length > LONGEST_LISTED)
        return false;
    char entry[LONGEST_LISTED + 3] = " ";
    memcpy(entry + 1, token->text, token->length);
    entry[token->length + 1] = ' ';
    return strstr(list, entry) != NULL;
}

bool token_starts_declaration(const Token *token)
{
    return token->kind == TOKEN_NAME && token_in(token, declaration_keywords);
}

bool token_is_keyword(const Token *token)
{
    return token_starts_declaration(token) || (token->kind == TOKEN_NAME && token_in(token, other_keywords));
}

bool token_is_identifier(const Token *token)
{
    return token->kind == TOKEN_NAME && !token_is_keyword(token);
}

bool token_looks_like_macro(const Token *token)
{
    bool lower = false;
    for (uint32_t i = 0; i < token->length; i++)
        lower |= token->text[i] >= 'a' && token->text[i] <= 'z';
    return token->length > 1 && (!lower || strncmp(token->text, "__", 2) == 0) && token_is_identifier(token);
}

const Token *token_past_parentheses(const Token *open)
{
    for (int depth = 0; open->kind; open++) {
        depth += token_is(open, "(") - token_is(open, ")");
        if (depth <= 0)
            return open + 1;
    }
    return open;
}

const Token *token_past_template_arguments(const Token *open)
{
    if (!token_is(open, "<"))
        return open;
    int depth = 0;
    int parentheses = 0;
    for (const Token *at = open; at->kind && at - open < MAX_LOOK_AROUND && parentheses >= 0; at++) {
        if (at->kind == TOKEN_MARK && !token_in(at, " < > >> :: , * & ( ) [ ] ... "))
            break;
        parentheses += token_is(at, "(") - token_is(at, ")");
        depth += token_is(at, "<") - token_is(at, ">") - 2 * token_is(at, ">>");
        if (depth <= 0)
            return at + 1;
    }
    return open;
}

const Token *token_statement_start(const Token *token)
{
    for (int i = 0; i < MAX_LOOK_AROUND && token[-1].kind && !token_in(token - 1, " ; { } "); i++, token--)
        if (token[-1].in_directive != token->in_directive)
            break;
    return token;
}

const Token *token_directive_start(const Token *token)
{
    while (!token->starts_line)
        token--;
    return token;
}

/* C and C++ text as tokens, before preprocessing. */
#pragma once

#include <string.h>

#include "ir/source.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_CHARACTER, TOKEN_MARK } TokenKind;

typedef struct {
    const char *text;
    uint32_t start, length;
    uint8_t kind;      /* TokenKind */
    bool starts_line;  /* a spliced line does not count */
    bool in_directive; /* from the `#` to the end of its line */
    uint8_t notes;     /* for whoever holds the list */
} Token;

/* A few TOKEN_ENDs stand before and after the items, so a look at a token's neighbours needs no check. */
typedef LIST(Token) TokenList;

TokenList tokens_of(Arena *arena, Text text);
/* The token that starts at or after the offset. */
Token token_scan(Text text, uint32_t offset);
/* The first token that ends after the offset, or else the TOKEN_END. */
Token *token_at(TokenList tokens, uint32_t offset);

static inline bool token_is(const Token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline uint32_t token_end(const Token *token)
{
    return token->start + token->length;
}

static inline Sym token_sym(const Token *token)
{
    return sym_n(token->text, token->length);
}

/* `list` has a space before and after each entry. */
bool token_in(const Token *token, const char *list);
bool token_is_keyword(const Token *token);
/* A keyword that can only be part of a declaration's type or specifiers. */
bool token_starts_declaration(const Token *token);
/* A name that is no keyword. */
bool token_is_identifier(const Token *token);
/* An identifier with no lower-case letter, or with two leading underscores. */
bool token_looks_like_macro(const Token *token);
/* The token past the `)` that matches this `(`. */
const Token *token_past_parentheses(const Token *open);
/* The token past the template arguments that start here; the same token when none seem to. */
const Token *token_past_template_arguments(const Token *open);
/* The first token of the statement or declaration that holds this one. */
const Token *token_statement_start(const Token *token);
/* The `#` of the directive that holds this token. */
const Token *token_directive_start(const Token *token);

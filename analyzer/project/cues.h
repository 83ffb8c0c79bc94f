/* What the lexer knows of each language, and how definitions are told from a file's tokens. */
#pragma once

#include "ir/source.h"

/* A token's kind is one character. Punctuation stands for itself, keywords are given theirs by a Lexis, and
 * the rest are these. */
enum {
    TOKEN_NAME = 'n',
    TOKEN_QUOTED = 'q',
    TOKEN_NUMBER = '0',
    TOKEN_MEMBER = 'm', /* . -> :: */
    TOKEN_ARROW = 'A',  /* => */
    TOKEN_EQUALS = '~', /* == */
    TOKEN_FUNCTION = 'f',
    TOKEN_DEFINE = 'd',
    TOKEN_EDGE = ';', /* also before the first token and after the last */
    TOKEN_KINDS = 128,
};

/* From the narrowest. */
typedef enum { AT_TOP, IN_TOP_PARENTHESES, ANYWHERE } Reach;

typedef struct {
    uint32_t word;    /* the fingerprint of a name, a keyword or a string's last word; otherwise 0 */
    uint32_t partner; /* for `(`, how far ahead its `)` is */
    char kind;
    uint8_t reach;
} Token;

/* A word seems to be defined when the tokens around it fit. A pattern is steps with a space between each.
 * A step lists the kinds that fit one token or, when it ends in `...`, any number of them. After the word,
 * `(` stands for the whole group. */
typedef struct {
    Reach reach;
    const char *before, *after;
} Cue;

enum { MAX_CUES = 32, MAX_STEPS = 6, MAX_KEYWORD_KINDS = 8 };

typedef struct {
    char kind;
    const char *words;
} Keywords;

typedef struct {
    bool slash_comments, hash_comments;
    bool directives;  /* `#` starts a preprocessor line */
    bool indentation; /* indentation makes blocks, and strings may have three quotes */
    bool line_ends;   /* the end of a line is a `;` */
    bool dollar_names;
    /* A brace leaves the top level when its statement has one of these kinds. With NULL, each does. */
    const char *leaves_top;
    Keywords keywords[MAX_KEYWORD_KINDS];
    Cue cues[MAX_CUES]; /* up to one whose `before` is NULL */
} Lexis;

extern const Lexis lexis_of[LANG_COUNT];

typedef struct {
    uint64_t kinds[TOKEN_KINDS / 64]; /* a bit for each */
    bool repeats;
} Step;

typedef struct {
    Step steps[MAX_STEPS];
    unsigned count;
} Steps;

/* A language's cues, compiled. */
typedef struct {
    struct {
        Reach reach;
        Steps before, after;
    } cues[MAX_CUES];
    /* For each kind, the cues that allow it just before a word, and just after. */
    uint32_t before[TOKEN_KINDS], after[TOKEN_KINDS];
} CueFilter;

void cue_filter_init(CueFilter *filter, const Lexis *lexis);

/* A bit for each cue that the token's two neighbours allow. Most tokens have none. */
static inline uint32_t cue_candidates(const CueFilter *filter, const Token *token)
{
    return filter->before[(uint8_t)token[-1].kind] & filter->after[(uint8_t)token[1].kind];
}

/* `token` is strictly between `first` and `last`. */
bool cue_fits(const CueFilter *filter, const Token *first, const Token *token, const Token *last);

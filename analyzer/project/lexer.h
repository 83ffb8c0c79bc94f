/* One fast pass over a file, which finds its words and what it seems to define. */
#pragma once

#include "project/cues.h"
#include "project/vocabulary.h"

typedef struct Lexer Lexer;

/* One thread uses a lexer at a time, for any number of files. */
Lexer *lexer_new(const Apis *apis, Language language);
void lexer_free(Lexer *lexer);

/* Reads a whole file. */
void lexer_read_code(Lexer *lexer, Text text);
/* Reads a piece of a file for its words alone. */
void lexer_read_words(Lexer *lexer, Text text);
/* The entry for what was read since the last call. The caller frees it. */
Entry *lexer_finish(Lexer *lexer);

/* The fingerprint of a name's last word, as the lexer would find it; 0 when it has none. */
uint32_t lexer_fingerprint(Language language, const char *name);

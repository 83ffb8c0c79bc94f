/* What makes two findings the same fault, wherever the code has moved: no file and no line. */
#pragma once

#include "link/finding.h"

/* Each text is interned, and is valid UTF-8 so that it survives a stored file. */
typedef struct {
    Sym rule;
    Level level;
    Sym function, key;
    SymList inputs; /* sorted */
} Fault;

Fault fault_of(Arena *arena, const Finding *finding);
/* The same in every run and release, and never zero. */
uint64_t fault_hash(const Fault *fault);
uint64_t fingerprint_of(Arena *arena, const Finding *finding);
/* Sixteen hexadecimal digits. */
const char *fingerprint_text(Arena *arena, const Finding *finding);

/* Interns the text, which may be NULL, as valid UTF-8. */
Sym stored_text(const char *text);
int compare_syms(const void *left, const void *right);

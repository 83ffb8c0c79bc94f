/* Syntax trees: tree-sitter's, copied once into plain linked nodes, so that each step is a pointer and an
 * absent node is NULL. Comments and ERROR nodes are left out. Every function here takes a NULL node. */
#pragma once

#include <tree_sitter/api.h>

#include "ir/source.h"

enum { MAX_PARSE_SECONDS = 5 };

typedef struct Syntax {
    const char *type;  /* as the grammar names it; a token's type is its spelling */
    const char *field; /* its role in its parent; NULL when it has none */
    const struct Syntax *parent, *first, *next;
    Span span;
    Span comment; /* the comment just before it, or an empty span */
    TSSymbol symbol;
    bool named; /* false for keywords and punctuation */
} Syntax;

/* Code that could not be lowered. */
typedef struct {
    Span span;
    Sym reason;
} Problem;

typedef LIST(Problem) ProblemList;
/* The parser reads `text` in place of the source's `span`. Spans in the tree still refer to the source. */
typedef struct {
    Span span;
    const char *text;
} Splice;

typedef LIST(Splice) SpliceList;

typedef struct {
    const Syntax *root; /* NULL when nothing could be parsed; a problem then covers the source */
    ProblemList problems;
    bool timed_out;
} Tree;

/* Changes bytes, but not their number, in the copy that the parser reads. */
typedef void Simplifier(char *text);

/* The splices are in order and do not overlap. `simplify` may be NULL. */
Tree syntax_parse(Arena *arena, const TSLanguage *language, Text source, SpliceList splices,
                  Simplifier *simplify);
Problem problem_unparsed(Span span);
Problem problem_too_deep(Span span);

bool syntax_is(const Syntax *node, const char *type);
bool syntax_in_field(const Syntax *node, const char *field);
/* The first child in that field, or of that type (a keyword too). */
const Syntax *syntax_field(const Syntax *node, const char *field);
const Syntax *syntax_child(const Syntax *node, const char *type);
/* These see named nodes only. */
const Syntax *syntax_first(const Syntax *node);
const Syntax *syntax_next(const Syntax *node);
const Syntax *syntax_last(const Syntax *node);

/* `child` is each named child in turn. EACH_TOKEN gives keywords and punctuation as well. */
#define EACH_CHILD(child, node)                                                                              \
    for (const Syntax *child = syntax_first(node); child; child = syntax_next(child))
#define EACH_TOKEN(child, node) for (const Syntax *child = (node)->first; child; child = child->next)

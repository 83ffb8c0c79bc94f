/* Inside a worker: one file as libclang parses it, repaired until nothing is lost or nothing more helps. */
#pragma once

#include "base/map.h"
#include "frontend/clang/job.h"
#include "frontend/clang/libclang.h"
#include "frontend/clang/tokens.h"
#include "ir/ir.h"

typedef LIST(Span) Spans;

/* The file, or one of the project's headers. Repairs edit `text`, but never move anything in it. */
typedef struct {
    SourceFile file;
    const JobSource *given;
    Sym path; /* absolute */
    CXFile handle;
    char *text;
    TokenList tokens;     /* see source_tokens() */
    const Spans *skipped; /* by the preprocessor; NULL until asked for */
    Map put_off;          /* by the offset after its `{`, each body that was emptied */
    bool has_errors;
} Source;

/* An error that libclang reported in the project's text. */
typedef struct {
    Sym message;
    Source *source; /* where it is spelled, which may be in a macro's definition */
    uint32_t offset;
    Source *used_in; /* where that text is used */
    uint32_t used_at;
    bool is_misplaced_type;
    bool clashes_outside; /* with a declaration in a system header */
    Sym clash;            /* the name in the prelude that it conflicts with; may be NULL */
} Fault;

/* In the order in which one gives way to the next. */
typedef enum {
    STAND_IN_CONSTANT,
    STAND_IN_OBJECT,
    STAND_IN_TYPE,
    STAND_IN_DEFINITION, /* of a struct that is only declared */
    STAND_IN_MACRO,
    STAND_IN_WITHDRAWN, /* it clashed with the real thing */
} StandInKind;

/* What the prelude declares for a name that a missing header would have. */
typedef struct {
    Sym name; /* with `$$` for each `::` */
    StandInKind kind;
    Sym text; /* a macro's parameters and body, or a whole definition */
} StandIn;

typedef struct {
    LIST(StandIn *) all;
    Map by_name;
    Map full_names;     /* from `using a::b;` and aliases */
    SymList namespaces; /* from `using namespace a;` */
    bool needs_standard_headers;
} Repairs;

typedef LIST(CXCursor) CursorList;

typedef struct {
    Arena *arena;
    const Job *job;
    LIST(Source) sources;
    Repairs repairs;
    bool shuns_preamble;
    Map other_texts; /* of headers outside the project, by path */
    SymList missing;

    /* Of the latest parse. */
    CXTranslationUnit tree;
    CXFile prelude;
    Text prelude_text;
    bool has_standard_headers;
    Map sources_by_file;
    CursorList top;        /* the main file's declarations */
    CursorList expansions; /* of macros in the project's text */
    Map global_names;      /* of C's functions and variables */
    LIST(Fault) faults;
    bool has_errors;
} Parse;

/* parse.c */
void parse_open(Parse *parse, Arena *arena, const Job *job);
/* False when libclang gives no tree at all. */
bool parse_again(Parse *parse);
void parse_close(Parse *parse);
Text source_current_text(const Source *source);
/* Lexed on first use. They hold until the next parse. */
TokenList source_tokens(Parse *parse, Source *source);
/* NULL outside the project. */
Source *source_of(Parse *parse, CXFile file);
/* Where the place is written: in a macro's argument, or else where the macro is used. NULL outside the
 * project. */
Source *source_at(Parse *parse, CXSourceLocation place, uint32_t *offset);
/* The token at the place, be it in a macro's definition or a system header. */
Token token_spelled_at(Parse *parse, CXSourceLocation place);
bool is_stand_in(const Parse *parse, CXCursor declaration);

/* bodies.c */
void put_off_bodies(Parse *parse);

/* repair.c */
/* Learns stand-ins from the latest errors, for the next parse. False when there is nothing new. */
bool repair_learn(Parse *parse);
/* True when this is news. */
bool stand_in_add(Parse *parse, Sym name, StandInKind kind, Sym text);
/* What the user would call a name that may be a stand-in's. */
Sym stand_in_full_name(const Parse *parse, Sym name, bool is_type);

/* usage.c */
/* Adds stand-ins for the names in `unknown`, by how the source uses them. */
bool usage_learn(Parse *parse, Source *source, const Map *unknown);
/* The name that ends at this token, with its qualifiers, as a stand-in's. */
Sym usage_qualified_name(const Token *last);

/* prelude.c */
/* A stand-in constant is at least this, so that an array sized by one is known by its length. */
enum { STAND_IN_NUMBER = 1000003 };
/* Stands on both sides of an unknown macro's name in the text of a string. */
enum { UNKNOWN_TEXT_MARK = '\037' };
void prelude_write(Parse *parse, Buffer *out);

/* coverage.c */
typedef enum { COVER_WHOLE, COVER_DEGRADED, COVER_LOST } Cover;
/* Notes which tokens the tree accounts for, and says how the main file fares. */
Cover coverage_take(Parse *parse);
/* The first name in the definition that the tree does not account for; NULL when there is none. */
const Token *coverage_first_lost(Parse *parse, Source *source, CXCursor definition, Span span);
/* Whether the variable of this name was dropped or has no type. */
bool coverage_lacks_variable(const Token *name);
/* Adds the main file's lost code that is in no function. */
void coverage_add_gaps(Parse *parse, Unit *unit);
/* Why the code at this token was lost, in words. */
Sym coverage_reason(const Parse *parse, const Source *source, Span within, const Token *lost);
/* Whether the preprocessor passed over this part of the source. */
bool coverage_skips(Parse *parse, Source *source, Span span);

/* declarations.c */
Unit *c_unit(Parse *parse);

/* merge.c */
/* Adds to `unit` what differs in `other`, the same file with `macro` set another way. They then share
 * nodes. */
void merge_units(const Parse *parse, Unit *unit, const Unit *other, Sym macro);

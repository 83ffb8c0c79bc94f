/* Source files and places in them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"
#include "base/sym.h"

/* C++ is LANG_C and TypeScript is LANG_JS: each pair shares a front end, rows and names. */
typedef enum { LANG_C, LANG_PYTHON, LANG_PHP, LANG_GO, LANG_JS, LANG_COUNT } Language;

/* A skipped file can supply a definition. Nothing is reported in it, and its calls are not callers. */
typedef enum {
    SKIP_NONE,
    SKIP_IGNORED,
    SKIP_DEPENDENCY,
    SKIP_MINIFIED,
    SKIP_TEST,
    SKIP_EXCLUDED,
    SKIP_COUNT
} Skip;

typedef struct SourceFile {
    Sym path;       /* from the project's root, with `/` */
    uint32_t index; /* its rank by path */
    Language language;
    Skip skip;
    bool selected;           /* it is, or is inside, a PATH of the command */
    struct FileState *state; /* private to project/ */
} SourceFile;

typedef LIST(SourceFile *) FileList;

/* Byte offsets into source_text(); `end` is exclusive. */
typedef struct {
    uint32_t start, end;
} Span;

typedef LIST(Span) SpanList;

/* `file` is NULL for nowhere. */
typedef struct {
    SourceFile *file;
    Span span;
} Location;

/* Equal for the same text of the same file, whichever unit it was lowered in. */
uint64_t location_identity(Location at);

typedef struct {
    const char *data; /* followed by a NUL */
    uint32_t length;
} Text;

/* From 1. */
typedef struct {
    uint32_t line;
    uint32_t column;       /* in code points */
    uint32_t utf16_column; /* in UTF-16 units */
} Position;

/* The file's bytes without a BOM, read on first use; empty when unreadable. Any thread may call these. */
Text source_text(SourceFile *file);
/* A copy of the same, where the file is not to keep it. `data` is NULL when it cannot be read. */
Text source_peek(SourceFile *file, Arena *arena);
Position source_position(SourceFile *file, uint32_t offset);
/* The line's bytes, without its ending. */
Span source_line(SourceFile *file, uint32_t line);

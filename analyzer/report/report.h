/* What a run has to say, and the formats that say it. */
#pragma once

#include "link/finding.h"
#include "project/open.h"
#include "report/usage.h"

/* What a reader should know besides the findings. */
typedef struct {
    ProgramCounts counts;
    uint32_t operations, traced;
    uint32_t suppressed, baselined;
    uint32_t preexisting; /* findings that the merge base has too */
    SymList fixed;        /* baseline entries that no finding needs */
    SymList loosened;     /* how the change weakens the configuration, the baseline or the lock */
    LIST(Unseen) turned_off;
    FileList idle_clients;
} Summary;

typedef struct {
    const char *root;     /* absolute */
    const Config *config; /* for the key map's families */
    FindingList findings; /* for `keys`, what is not analysed */
    OperationList operations;
    Summary summary;
    const Usage *usage; /* NULL but for an audit */
} Report;

typedef struct {
    bool color;
    bool unfold; /* text lists each of a first run's convention warnings */
} Style;

typedef void Print(Printer *printer);

typedef struct {
    const char *name;
    Print *findings;
    Print *keys;        /* NULL when the format cannot list keys */
    bool from_top;      /* paths start at the repository's top, and not at the current folder */
    bool shows_notices; /* a person who reads the output sees the summary's notices */
} Format;

extern const Format FORMATS[];
extern const size_t FORMAT_COUNT;

typedef enum { SUBJECT_FINDINGS, SUBJECT_KEYS } Subject;

/* NULL for an unknown name. */
const Format *format_find(const char *name);
void report_print(Buffer *out, const Report *report, Subject subject, const Format *format, Style style);

/* "note", "warning" or "error". */
const char *level_name(Level level);

/* What the formats share: the output, paths, regions, colours and the summary's sentences. */
#pragma once

#include <cjson/cJSON.h>

#include "report/report.h"

struct Printer {
    Buffer *out;
    Arena *arena;
    const Report *report;
    Style style;
    const char *from; /* the absolute folder at which printed paths start */
};

/* NULL for no file. */
const char *printer_path(Printer *printer, const SourceFile *file);
/* `path:line`. */
const char *printer_place(Printer *printer, Location at);

/* The report's findings, with the places in their sentences spelt as printer_place() spells them. */
FindingList findings_relocated(Printer *printer);

typedef struct {
    Position start, end; /* `end` is exclusive; all is zero for nowhere */
} Region;

Region region_of(Location at);

typedef enum { INK_PLAIN, INK_BOLD, INK_MARGIN, INK_NOTE, INK_WARNING, INK_ERROR } Ink;

Ink ink_of(Level level);
/* Prints for a terminal, with control characters escaped. Returns the cells that the text takes. */
size_t printer_say(Printer *printer, Ink ink, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* The message, the consequence and the help, with `separator` between them. */
const char *finding_story(Printer *printer, const Finding *finding, const char *separator);
/* "1 file", "2 files". */
const char *counted(Arena *arena, uint32_t count, const char *noun);

typedef struct {
    Level level;
    const char *text;
} Notice;

typedef LIST(Notice) NoticeList;

NoticeList summary_notices(Printer *printer);
void summary_print_text(Printer *printer);
cJSON *summary_json(Printer *printer);

/* Adds `file`, `line` and `function`. */
void json_add_site(Printer *printer, cJSON *object, Site site);
/* The findings as the JSON format lists them. */
cJSON *findings_json(Printer *printer);
void finding_print_text(Printer *printer, const Finding *finding);

Print print_text, print_json, print_sarif, print_github, print_gitlab, print_html;
Print print_keys_text, print_keys_json, print_keys_html;

/* What a project's report says about one document, in the protocol's JSON. Each needs a current analysis. */
#pragma once

#include "lsp/workspace.h"

/* From 0, with columns in UTF-16 units. */
typedef struct {
    int line, character;
} Point;

typedef struct {
    Point start, end;
} Range;

Range range_of(Location at);
cJSON *range_json(Range range);

/* Where the finding shows in this file: its own place, else where its key is built, else its first step. It
 * is nowhere when the file has no part in it. */
Location finding_place_in(const Finding *finding, const SourceFile *file);
cJSON *diagnostic_json(Arena *arena, const Workspace *workspace, const Document *document,
                       const Finding *finding);

cJSON *document_diagnostics(Arena *arena, const Workspace *workspace, const Document *document);
/* JSON's null where there is no cache call and no key is built. */
cJSON *document_hover(Arena *arena, const Document *document, Point point);
cJSON *document_actions(Arena *arena, const Workspace *workspace, const Document *document, Range range);

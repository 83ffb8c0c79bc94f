/* What the work tree has changed since its merge base with another commit, as git tells it. */
#pragma once

#include "project/open.h"

typedef struct Change Change;

/* NULL, with the remedy in the error, when there is no merge base to compare with. */
Change *change_open(Arena *arena, Program *program, const char *ref, Error *error);
/* The overlays that turn the work tree back into the merge base, but for its configuration. */
OverlayList change_undo(const Change *change);
/* The merge base's text of a file that has changed, with NULL data if it had none. NULL for other files. */
const Overlay *change_before(const Change *change, const char *path);

/* The same for the configuration that the program reads. */
const Overlay *change_config_before(const Change *change);

/* From 1; `last` is included. */
typedef struct {
    uint32_t first, last;
} Lines;

typedef LIST(Lines) LinesList;

/* The file's lines that are new or edited, in order. A removal counts as the line that follows it. */
LinesList change_lines(Change *change, SourceFile *file);

/* A finding's trace as numbered source lines, each with its span underlined and labelled. */
#pragma once

#include "report/printer.h"

/* The part of a line that is shown for a place. `span` lies inside `window`. */
typedef struct {
    Span window, span;
    bool cut_before, cut_after;
} Excerpt;

Excerpt excerpt_of(Location at);
/* Returns the width of the margin, so that what follows can line up with it. */
int excerpt_print(Printer *printer, const Finding *finding);

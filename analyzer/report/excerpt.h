/* A finding's trace as numbered source lines, each with its span underlined and labelled. */
#pragma once

#include "report/printer.h"

/* Returns the width of the margin, so that what follows can line up with it. */
int excerpt_print(Printer *printer, const Finding *finding);

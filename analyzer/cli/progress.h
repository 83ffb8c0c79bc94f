/* A line on the terminal that shows a long run to be alive. */
#pragma once

#include "project/open.h"

typedef struct Ticker Ticker;

/* NULL unless standard error is a terminal. It shows nothing in the first second. */
Ticker *ticker_start(const Progress *progress);
/* Erases the line. Takes NULL. */
void ticker_stop(Ticker *ticker);

/* Keeps the result of analysing a whole project, with all that the analysis asked of the project: the list
 * of files, the text of some, and searches of the index. While each answer stays the same, so does the
 * result. A change to a file that has nothing to do with a cache then costs no analysis. */
#pragma once

#include "base/buffer.h"
#include "project/cache.h"
#include "project/program.h"

/* Misses unless every answer is as it was. The bytes last until the program is closed. */
Blob footprint_recall(Program *program);
/* Whether footprint_remember() may keep anything. */
bool footprint_is_kept(const Program *program);
/* `result` depends on nothing but what has been asked of the program so far. */
void footprint_remember(Program *program, const Buffer *result);

/* What the fuzz targets share. Each defines fuzz(), and ci/fuzz runs them. */
#pragma once

#include "base/buffer.h"
#include "project/open.h"

/* `input` is followed by a NUL. The arena is freed afterwards. */
void fuzz(Arena *arena, Text input);

/* A property that no input may break. */
#define REQUIRE(condition) ((condition) ? (void)0 : __builtin_trap())

/* Takes the input's first line off it. */
char *take_line(Arena *arena, Text *input);
/* Reads the input as edits to valid bytes, which reaches further than bytes made from nothing. */
void damage(Buffer *bytes, Text edits);

/* An empty folder, which lasts as long as the process. */
const char *empty_folder(void);
/* A project of one file, which the input's first line names. NULL when that is no source. */
SourceFile *open_source(Arena *arena, Text input, Program **program);

/* A project in a temporary folder, which is the current one until the test ends. */
#pragma once

#include "project/open.h"

/* Writes a file, making the project first if need be, and the folders above the file. */
void scratch_write(const char *path, const char *text);
void scratch_write_bytes(const char *path, const void *data, size_t size);
/* The project's absolute root. It has a `.git` folder. */
const char *scratch_root(void);
/* Opens the project, or fails the test. With NULL options, all of it and with no cache. It is closed by the
 * next call, or when the test ends. */
Program *scratch_open(const ProgramOptions *options);
void scratch_close(void);
/* The source at this path of the open project, or fails the test. */
SourceFile *scratch_file(const char *path);
/* Writes one file, opens the project and lowers the file. */
Unit *scratch_unit(const char *path, const char *text);
/* The program that is open. */
Program *scratch_program(void);

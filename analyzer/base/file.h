/* Reading and replacing whole files. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* file_read() refuses more. */
enum { MAX_FILE_BYTES = 1 << 30 };

/* These two set errno on failure. Reading appends up to `limit` bytes, and stops early only at the end. */
bool descriptor_read(int descriptor, Buffer *into, size_t limit);
bool descriptor_write(int descriptor, const void *data, size_t size);

/* Appends the file's bytes, and always leaves `data` set on success. On failure errno says why too. */
bool file_read(const char *path, Buffer *into, Error *error);
/* Writes the file whole or not at all: on any failure the old one is untouched. It keeps the old one's
 * permissions and follows a symbolic link. A device or a pipe, such as /dev/stdout, is written in place. */
bool file_replace(const char *path, const void *data, size_t size, Error *error);
/* As file_replace(), but fails with errno EEXIST when something is already there. */
bool file_create(const char *path, const void *data, size_t size, Error *error);
/* Makes the folders above `path`. */
bool file_make_parents(const char *path, Error *error);
/* The length of the UTF-8 byte order mark that the text starts with: 3 or 0. */
size_t bom_length(const char *text, size_t length);

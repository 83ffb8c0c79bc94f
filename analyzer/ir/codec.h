/* IR as bytes, for worker processes and the cache on disk. The form may change with any build.
 * Decoding trusts nothing: bytes that are cut short or malformed give NULL. */
#pragma once

#include "base/buffer.h"
#include "ir/ir.h"

/* The project's file at this path from the root; NULL when there is none, which fails the decoding. */
typedef SourceFile *FileFinder(void *context, const char *path);

/* Appends the unit with each body that it holds by now. */
void codec_encode_unit(Buffer *out, const Unit *unit);
/* The bodies of `unit->functions` are left NULL, for codec_stored_body(). The bytes are not kept. */
Unit *codec_decode_unit(SourceFile *file, const void *bytes, size_t size, FileFinder *find, void *context);
/* Decodes the body that came with one of a decoded unit's `functions`, into the unit's arena.
 * NULL when it came with none, or with a malformed one. */
const Node *codec_stored_body(Function *function);

/* Appends one function's body, with whether and where it is FN_BROKEN. */
void codec_encode_body(Buffer *out, const Function *function);
/* Decodes into the unit's arena and sets FN_BROKEN and `problem`. The caller stores the result in `body`. */
const Node *codec_decode_body(Function *function, const void *bytes, size_t size);

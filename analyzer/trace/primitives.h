/* What rows are made of. Each primitive is a function here, in the file of its group. */
#pragma once

#include "apis/primitives.h"
#include "trace/machine.h"

#define DECLARE_PRIMITIVE(name) Value *primitive_##name(Machine *m, Call *call);
PRIMITIVES(DECLARE_PRIMITIVE)
#undef DECLARE_PRIMITIVE

#define ARG(position) argument(m, call, position)

/* The argument's text when it is a constant, else "". */
Sym text_argument(Machine *m, const Call *call, uint32_t position);
const Place *place_argument(Machine *m, const Call *call, uint32_t position);

/* Records the operation for each key, with what the row's client adds, and gives the hit. */
Value *emit(Machine *m, const Call *call, Event event, Value *keys);
Value *emit_flush(Machine *m, const Call *call, Event event);
/* Redis's SELECT: a database that a tenant chooses keeps its keys apart. */
void scope_client(Machine *m, Value *database);
/* Records a scan, and gives the keys that it finds. */
Value *emit_scan(Machine *m, const Call *call, Event event, Value *pattern);

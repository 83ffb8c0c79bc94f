/* IR as s-expressions, for tests and debugging.
 *
 * Names, strings, numbers, `true`, `null` and `this` print as themselves, and a missing kid as `_`. Any other
 * node is `(kind name kid...)`, where an operator stands for the kind: `(+ a 1)`, `(+= i 1)`, `(. id user)`.
 * Flags follow their node's head, as in `(call!new K)` and `buffer!writable`. */
#pragma once

#include "base/buffer.h"
#include "ir/ir.h"

void ir_print_node(Buffer *out, const Node *node);
/* As `text[64]!buffer`, `int32!unsigned`, `record<ns::User>!pointer` or `list(text)`. */
void ir_print_type(Buffer *out, const Type *type);
/* `(function name (parameter...) body)`. A body that was put off prints as `_`. */
void ir_print_function(Buffer *out, const Function *function);
/* A line for the failure, and for each top-level statement, class, function and gap. */
void ir_print_unit(Buffer *out, const Unit *unit);

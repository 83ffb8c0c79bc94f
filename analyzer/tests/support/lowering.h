/* Lowering a source for a test. The text that these give lasts until the next call. */
#pragma once

/* The file's IR as ir_print_unit() gives it, with every body lowered. Fails the test unless lowering on
 * demand and --exhaustive give the same IR and spans. */
const char *lowered_text(const char *path, const char *source);
/* How many bodies the front end puts off. */
unsigned bodies_put_off(const char *path, const char *source);

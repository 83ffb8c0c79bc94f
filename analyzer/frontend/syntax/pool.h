/* Memory for tree-sitter. It makes and drops many small nodes, and deleting a tree visits each again, so a
 * parse takes its memory from a pool that is then freed at once. */
#pragma once

/* Between these, all that tree-sitter allocates on this thread is in the pool. */
void pool_open(void);
void pool_close(void);

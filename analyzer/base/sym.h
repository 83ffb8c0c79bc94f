/* Interned strings: equal text has one address, so `==` compares them. They end in a NUL, may hold
 * others, are shared between threads and live until the process ends. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "base/list.h"

typedef const char *Sym;
typedef LIST(Sym) SymList;

Sym sym_n(const char *text, size_t length);
Sym sym(const char *text);
Sym sym_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
size_t sym_length(Sym symbol);
/* Depends on the text alone, so it is the same in every run. */
uint64_t sym_hash(Sym symbol);

/* A string literal, interned on first use. */
#define SYM(literal)                                                                                         \
    __extension__({                                                                                          \
        static _Atomic(Sym) cached_;                                                                         \
        Sym found_ = atomic_load_explicit(&cached_, memory_order_acquire);                                   \
        if (!found_)                                                                                         \
            atomic_store_explicit(&cached_, found_ = sym(literal), memory_order_release);                    \
        found_;                                                                                              \
    })

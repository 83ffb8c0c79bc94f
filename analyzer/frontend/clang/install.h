/* Finds libclang and its own headers on this machine, without loading it. */
#pragma once

#include "base/sym.h"

typedef struct {
    Sym library;   /* NULL when there is none */
    Sym resources; /* the folder above clang's `include/stddef.h` */
    Sym problem;   /* what is missing and how to install it; NULL when nothing is */
} ClangInstall;

/* $KEYLINT_LLVM names the one prefix to look under. Otherwise the build's comes first, then the newest. */
ClangInstall clang_install_find(void);

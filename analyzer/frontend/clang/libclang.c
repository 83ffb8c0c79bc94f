#include "frontend/clang/libclang.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

Libclang cx;

Sym cx_load(const char *path)
{
#define ENTRY(name) {"clang_" #name, offsetof(Libclang, name)},
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {LIBCLANG_FUNCTIONS(ENTRY)};
    if (cx.index)
        return NULL;
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        void *function = library ? dlsym(library, entries[i].name) : NULL;
        if (!function)
            return sym_printf("libclang cannot be loaded: %s", dlerror());
        memcpy((char *)&cx + entries[i].offset, (const void *)&function, sizeof function);
    }
    cx.index = cx.createIndex(1, 0);
    return NULL;
}

Sym cx_sym(CXString string)
{
    const char *text = cx.getCString(string);
    Sym symbol = sym(text ? text : "");
    cx.disposeString(string);
    return symbol;
}

Sym cx_name(CXCursor cursor)
{
    return cx_sym(cx.getCursorSpelling(cursor));
}

bool cx_is_function(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_Constructor ||
           kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction ||
           kind == CXCursor_FunctionTemplate;
}

bool cx_is_class(enum CXCursorKind kind)
{
    return kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl || kind == CXCursor_ClassDecl ||
           kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization;
}

#include "frontend/clang/install.h"

#include <glob.h>
#include <unistd.h>

#include "base/path.h"

/* Older versions do not say where a token inside a macro is spelled, and drop more of the code around an
 * error. */
enum { OLDEST_VERSION = 19, NEWEST_VERSION = 30 };

static Sym first_match(const char *pattern)
{
    glob_t found;
    Sym path = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? sym(found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

/* True when the library is there, with or without its headers. */
static bool look_under(const char *prefix, ClangInstall *install)
{
    Arena arena = {0};
    const char *version = "{19,[2-9][0-9]}";
    install->library =
        first_match(arena_printf(&arena, "%s/lib{,64}/libclang{-%s.so.1,.so.%s*}", prefix, version, version));
    Sym header = first_match(arena_printf(&arena, "%s/lib{,64}/clang/%s/include/stddef.h", prefix, version));
    install->resources = header ? sym(path_folder(&arena, path_folder(&arena, header))) : NULL;
    arena_free(&arena);
    return install->library != NULL;
}

static void look_everywhere(ClangInstall *install)
{
    if (look_under(KEYLINT_LLVM_PREFIX, install))
        return;
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--)
        if (look_under(sym_printf("/usr/lib/llvm-%d", version), install))
            return;
    look_under("/usr", install);
}

ClangInstall clang_install_find(void)
{
    ClangInstall install = {0};
    const char *prefix = getenv("KEYLINT_LLVM");
    if (prefix && *prefix)
        look_under(prefix, &install);
    else
        look_everywhere(&install);
    if (!install.library || !install.resources)
        install.problem = sym_printf(
            "C and C++ need %s: run `sudo apt-get install libclang1-%d libclang-common-%d-dev`, or set "
            "KEYLINT_LLVM to the prefix of LLVM %d or later",
            install.library ? "libclang's own headers" : "libclang", OLDEST_VERSION, OLDEST_VERSION,
            OLDEST_VERSION);
    return install;
}

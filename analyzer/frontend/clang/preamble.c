#include "frontend/clang/preamble.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "frontend/clang/libclang.h"

static bool has_errors(CXTranslationUnit tree)
{
    CXDiagnosticSet all = cx.getDiagnosticSetFromTU(tree);
    for (unsigned i = 0; i < cx.getNumDiagnosticsInSet(all); i++)
        if (cx.getDiagnosticSeverity(cx.getDiagnosticInSet(all, i)) >= CXDiagnostic_Error)
            return true;
    return false;
}

/* libclang writes a draft and renames it. No body in a system header is ever lowered. */
static bool precompile(const Preamble *preamble)
{
    struct CXUnsavedFile text = {"/keylint/preamble.h", preamble->text, strlen(preamble->text)};
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                       CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_DetailedPreprocessingRecord;
    CXTranslationUnit tree = NULL;
    cx.parseTranslationUnit2(cx.index, text.Filename, preamble->arguments.items,
                             (int)preamble->arguments.count, &text, 1, options, &tree);
    if (!tree)
        return false;
    bool saved = !has_errors(tree) && cx.saveTranslationUnit(tree, preamble->path, 0) == CXSaveError_None;
    cx.disposeTranslationUnit(tree);
    return saved;
}

bool preamble_prepare(Arena *arena, const Preamble *preamble)
{
    if (!*preamble->path || access(preamble->path, R_OK) == 0)
        return *preamble->path;
    /* This file says that they were asked for, and a byte in it that making them failed. */
    const char *request_path = arena_printf(arena, "%s.asked", preamble->path);
    Error ignored;
    int request = open(request_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (request < 0) {
        if (file_make_parents(request_path, &ignored))
            mknod(request_path, S_IFREG | S_IRUSR | S_IWUSR, 0);
        return false;
    }
    bool ready = false;
    if (flock(request, LOCK_EX | LOCK_NB) == 0 && lseek(request, 0, SEEK_END) == 0) {
        ready = access(preamble->path, R_OK) == 0 || precompile(preamble);
        if (!ready)
            descriptor_write(request, "-", 1);
    }
    close(request);
    return ready;
}

void preamble_discard(const Preamble *preamble)
{
    unlink(preamble->path);
}

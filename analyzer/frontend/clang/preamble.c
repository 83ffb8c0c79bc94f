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
    enum { GAVE_UP = 1 << 10 };
    if (!*preamble->path || access(preamble->path, R_OK) == 0)
        return *preamble->path;
    /* This file's length counts the parses that have asked, and its lock is held while they are made. */
    const char *tally_path = arena_printf(arena, "%s.asked", preamble->path);
    Error ignored;
    file_make_parents(tally_path, &ignored);
    int tally = open(tally_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (tally < 0)
        return false;
    off_t asked = descriptor_write(tally, "+", 1) ? lseek(tally, 0, SEEK_CUR) : 0;
    bool ready = false;
    if (asked > preamble->plain_parses && asked < GAVE_UP && flock(tally, LOCK_EX | LOCK_NB) == 0) {
        ready = access(preamble->path, R_OK) == 0 || precompile(preamble);
        if (ftruncate(tally, ready ? 0 : GAVE_UP) != 0)
            unlink(tally_path);
    }
    close(tally);
    return ready;
}

void preamble_discard(const Preamble *preamble)
{
    unlink(preamble->path);
}

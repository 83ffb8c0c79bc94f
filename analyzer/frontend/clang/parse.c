/* Runs libclang on the job's texts and the prelude, none of which it reads from the disk. */
#include "frontend/clang/parse.h"

#include "base/file.h"
#include "base/path.h"
#include "frontend/clang/preamble.h"

static const char PRELUDE_PATH[] = "/keylint/prelude.h";

void parse_open(Parse *parse, Arena *arena, const Job *job)
{
    *parse = (Parse){.arena = arena, .job = job};
    EACH(given, job->sources) {
        Source source = {.file.path = given->path, .given = given};
        source.path = sym(path_join(arena, job->root, given->path));
        source.text = arena_strndup(arena, given->text.data, given->text.length);
        PUSH(arena, parse->sources, source);
    }
    if (job->puts_off_bodies)
        put_off_bodies(parse);
}

void parse_close(Parse *parse)
{
    if (parse->tree)
        cx.disposeTranslationUnit(parse->tree);
    parse->tree = NULL;
}

Text source_current_text(const Source *source)
{
    return (Text){source->text, source->given->text.length};
}

TokenList source_tokens(Parse *parse, Source *source)
{
    if (!source->tokens.items)
        source->tokens = tokens_of(parse->arena, source_current_text(source));
    return source->tokens;
}

/* One file has a handle for each way in which its path was spelled. */
Source *source_of(Parse *parse, CXFile file)
{
    static Source outside;
    if (!file)
        return NULL;
    void **slot = map_slot(parse->arena, &parse->sources_by_file, KEY_OF(file));
    if (!*slot) {
        *slot = &outside;
        EACH(source, parse->sources)
            if (*slot == &outside && cx.File_isEqual(file, source->handle))
                *slot = source;
    }
    return *slot == &outside ? NULL : *slot;
}

Source *source_at(Parse *parse, CXSourceLocation place, uint32_t *offset)
{
    CXFile file = NULL;
    cx.getFileLocation(place, &file, NULL, NULL, offset);
    return source_of(parse, file);
}

/* libclang has the text too, but looks through every file and macro expansion to find it. */
static Text text_of(Parse *parse, CXFile file)
{
    const Source *source = source_of(parse, file);
    if (source || file == parse->prelude)
        return source ? source_current_text(source) : parse->prelude_text;
    Sym path = cx_sym(cx.getFileName(file));
    void **known = map_slot(parse->arena, &parse->other_texts, KEY_OF(path));
    if (!*known) {
        Buffer bytes = {0};
        Error ignored;
        file_read(path, &bytes, &ignored);
        Text text = {arena_strndup(parse->arena, bytes.data ? bytes.data : "", bytes.length),
                     (uint32_t)bytes.length};
        buffer_free(&bytes);
        *known = arena_copy(parse->arena, &text, sizeof text);
    }
    return *(const Text *)*known;
}

Token token_spelled_at(Parse *parse, CXSourceLocation place)
{
    CXFile file = NULL;
    unsigned offset = 0;
    cx.getSpellingLocation(place, &file, NULL, NULL, &offset);
    return token_scan(file ? text_of(parse, file) : (Text){"", 0}, offset);
}

bool is_stand_in(const Parse *parse, CXCursor declaration)
{
    CXFile file = NULL;
    if (parse->repairs.all.count)
        cx.getFileLocation(cx.getCursorLocation(declaration), &file, NULL, NULL, NULL);
    return file && file == parse->prelude;
}

static void note_missing(Parse *parse, Sym message)
{
    const char *end = strstr(message, "' file not found");
    if (*message == '\'' && end && end > message)
        PUSH(parse->arena, parse->missing, sym_n(message + 1, (size_t)(end - message - 1)));
}

static bool is_conflict(Sym message)
{
    return strstr(message, "redefinition") || strstr(message, "conflict") ||
           (strstr(message, "reference to") && strstr(message, "is ambiguous"));
}

static void find_clash(Parse *parse, CXDiagnostic diagnostic, Fault *fault)
{
    CXDiagnosticSet notes = cx.getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < cx.getNumDiagnosticsInSet(notes) && !fault->clash; i++) {
        CXSourceLocation place = cx.getDiagnosticLocation(cx.getDiagnosticInSet(notes, i));
        CXFile file = NULL;
        cx.getFileLocation(place, &file, NULL, NULL, NULL);
        if (file == parse->prelude && parse->repairs.all.count) {
            Token name = token_spelled_at(parse, place);
            fault->clash = token_sym(&name);
        }
        fault->clashes_outside |= file != parse->prelude && !source_of(parse, file);
    }
}

/* A type that is given to a macro is at fault where that macro, or one that it uses, passes it on. */
static CXSourceLocation innermost_place(CXDiagnostic diagnostic)
{
    CXDiagnosticSet notes = cx.getChildDiagnostics(diagnostic);
    for (unsigned i = cx.getNumDiagnosticsInSet(notes); i--;) {
        CXDiagnostic note = cx.getDiagnosticInSet(notes, i);
        if (strstr(cx_sym(cx.getDiagnosticSpelling(note)), "expanded from macro"))
            return cx.getDiagnosticLocation(note);
    }
    return cx.getDiagnosticLocation(diagnostic);
}

static void read_faults(Parse *parse)
{
    CXDiagnosticSet all = cx.getDiagnosticSetFromTU(parse->tree);
    for (unsigned i = 0, count = cx.getNumDiagnosticsInSet(all); i < count; i++) {
        CXDiagnostic diagnostic = cx.getDiagnosticInSet(all, i);
        if (cx.getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        parse->has_errors = true;
        Fault fault = {.message = cx_sym(cx.getDiagnosticSpelling(diagnostic))};
        note_missing(parse, fault.message);
        if (is_conflict(fault.message))
            find_clash(parse, diagnostic, &fault);
        CXSourceLocation place = cx.getDiagnosticLocation(diagnostic);
        Token token = token_spelled_at(parse, place);
        fault.is_misplaced_type =
            strstr(fault.message, "unexpected type name") ||
            (strstr(fault.message, "expected expression") && token_starts_declaration(&token));
        CXFile file = NULL;
        cx.getSpellingLocation(fault.is_misplaced_type ? innermost_place(diagnostic) : place, &file, NULL,
                               NULL, &fault.offset);
        fault.source = source_of(parse, file);
        fault.used_in = source_at(parse, place, &fault.used_at);
        PUSH(parse->arena, parse->faults, fault);
    }
}

static enum CXChildVisitResult note_top(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Parse *parse = data;
    bool is_expansion = cursor.kind == CXCursor_MacroExpansion;
    if (is_expansion ? !parse->has_errors : cx.isPreprocessing(cursor.kind))
        return CXChildVisit_Continue;
    uint32_t offset = 0;
    Source *source = source_at(parse, cx.getCursorLocation(cursor), &offset);
    if (source && is_expansion)
        PUSH(parse->arena, parse->expansions, cursor);
    else if (source == parse->sources.items)
        PUSH(parse->arena, parse->top, cursor);
    if (source && (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FunctionDecl))
        map_add(parse->arena, &parse->global_names, KEY_OF(cx_name(cursor)));
    return CXChildVisit_Continue;
}

static void run_libclang(Parse *parse, bool with_preamble)
{
    SymList arguments = {0};
    if (with_preamble) {
        PUSH(parse->arena, arguments, "-fmodules-validate-system-headers");
        PUSH(parse->arena, arguments, "-include-pch");
        PUSH(parse->arena, arguments, parse->job->preamble.path);
    }
    PUSH(parse->arena, arguments, "-include");
    PUSH(parse->arena, arguments, PRELUDE_PATH);
    EACH(argument, parse->job->arguments)
        PUSH(parse->arena, arguments, *argument);
    LIST(struct CXUnsavedFile) texts = {0};
    PUSH(parse->arena, texts,
         (struct CXUnsavedFile){PRELUDE_PATH, parse->prelude_text.data, parse->prelude_text.length});
    EACH(source, parse->sources)
        PUSH(parse->arena, texts,
             (struct CXUnsavedFile){source->path, source->text, source->given->text.length});
    EACH(link, parse->job->links)
        PUSH(parse->arena, texts, (struct CXUnsavedFile){link->path, link->text, sym_length(link->text)});
    /* An incomplete unit instantiates no function templates at its end, and only patterns are lowered. */
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_Incomplete |
                       CXTranslationUnit_DetailedPreprocessingRecord;
    cx.parseTranslationUnit2(cx.index, parse->sources.items->path, arguments.items, (int)arguments.count,
                             texts.items, texts.count, options, &parse->tree);
}

static bool parse_once(Parse *parse, bool with_preamble)
{
    parse_close(parse);
    Buffer prelude = {0};
    prelude_write(parse, &prelude);
    parse->prelude_text.length = (uint32_t)prelude.length;
    parse->prelude_text.data = buffer_finish(&prelude, parse->arena);
    run_libclang(parse, with_preamble);
    if (!parse->tree)
        return false;
    parse->prelude = cx.getFile(parse->tree, PRELUDE_PATH);
    parse->sources_by_file = parse->global_names = (Map){0};
    parse->top.count = parse->expansions.count = parse->faults.count = parse->missing.count = 0;
    parse->has_errors = false;
    parse->has_standard_headers = parse->repairs.needs_standard_headers || with_preamble;
    EACH(source, parse->sources) {
        source->handle = cx.getFile(parse->tree, source->path);
        source->tokens = (TokenList){0};
        source->skipped = NULL;
    }
    read_faults(parse);
    cx.visitChildren(cx.getTranslationUnitCursor(parse->tree), note_top, parse);
    return true;
}

/* The preamble may hold headers that the file does not include, whose names could get in its way. */
static bool preamble_interferes(const Parse *parse)
{
    EACH(fault, parse->faults)
        if (!fault->clash && fault->clashes_outside)
            return true;
    return parse->has_errors && !parse->missing.count && !parse->job->lacks_context;
}

bool parse_again(Parse *parse)
{
    const Preamble *preamble = &parse->job->preamble;
    if (!parse->shuns_preamble && preamble_prepare(parse->arena, preamble)) {
        if (parse_once(parse, true) && !preamble_interferes(parse))
            return true;
        if (!parse->tree)
            preamble_discard(preamble);
        parse->shuns_preamble = true;
    }
    return parse_once(parse, false);
}

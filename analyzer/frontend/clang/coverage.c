/* libclang drops code that it cannot check, and need not say so. So where a parse had errors, each name that
 * the lexer sees in a definition must be accounted for by the tree. */
#include "frontend/clang/parse.h"

enum {
    COVERED = 1 << 0,  /* by a node, or by needing none */
    DECLARED = 1 << 1, /* inside some declaration that is not a namespace or a class */
    IN_FUNCTION = 1 << 2,
    HIDDEN = 1 << 3, /* skipped by the preprocessor, or given to a macro that had no error */
    FAULTY = 1 << 4, /* a macro that lost some of its expansion */
    TYPELESS = 1 << 5,
};

typedef struct {
    Parse *parse;
    Source *source;
    bool degraded;
} Marking;

static Token *token_of(const Marking *marking, CXSourceLocation place)
{
    uint32_t offset = 0;
    if (source_at(marking->parse, place, &offset) != marking->source)
        return NULL;
    return token_at(source_tokens(marking->parse, marking->source), offset);
}

/* Marks from `first` up to the place. */
static void mark_until(const Marking *marking, Token *first, CXSourceLocation end, uint8_t set,
                       uint8_t cleared)
{
    const Token *last = token_of(marking, end);
    for (Token *at = first; at && last && at < last; at++)
        at->notes = (uint8_t)((at->notes & ~cleared) | set);
}

static void mark_extent(const Marking *marking, CXCursor cursor, uint8_t set, uint8_t cleared)
{
    CXSourceRange extent = cx.getCursorExtent(cursor);
    Token *first = token_of(marking, cx.getRangeStart(extent));
    mark_until(marking, first, cx.getRangeEnd(extent), set, cleared);
    if (first)
        first->notes |= set;
}

static void mark_declaration(Marking *marking, CXCursor cursor, CXCursor parent)
{
    CXSourceRange extent = cx.getCursorExtent(cursor);
    Token *first = token_of(marking, cx.getRangeStart(extent));
    marking->degraded |= cx.isInvalidDeclaration(cursor);
    mark_until(marking, first, cx.getCursorLocation(cursor), COVERED, 0);
    Token *name = cx_is_function(cursor.kind) ? token_of(marking, cx.getCursorLocation(cursor)) : NULL;
    for (const Token *end = name && name->kind ? token_past_template_arguments(name + 1) : NULL;
         name && name < end; name++)
        name->notes |= COVERED;
    bool is_scope =
        cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec || cx_is_class(cursor.kind);
    if (!is_scope && parent.kind != CXCursor_DeclStmt && cursor.kind != CXCursor_ParmDecl)
        mark_until(marking, first, cx.getRangeEnd(extent),
                   DECLARED | (cx_is_function(cursor.kind) ? IN_FUNCTION : 0), 0);
}

static enum CXChildVisitResult stop(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)cursor;
    (void)parent;
    (void)data;
    return CXChildVisit_Break;
}

/* What clang could not check still names the member or the variable that it ends in. */
static void mark_last_name(Marking *marking, CXCursor cursor)
{
    CXSourceRange extent = cx.getCursorExtent(cursor);
    Token *first = token_of(marking, cx.getRangeStart(extent));
    Token *end = token_of(marking, cx.getRangeEnd(extent));
    if (first && end <= first + 1)
        first->notes |= COVERED;
    else if (end && (token_is(end - 2, "::") ||
                     (token_in(end - 2, " . -> template ") && cx.visitChildren(cursor, stop, NULL))))
        end[-1].notes |= COVERED;
}

/* In place of a condition that it dropped, clang puts an expression with a type and no operands. */
static bool is_unchecked(CXCursor cursor)
{
    return cursor.kind == CXCursor_UnexposedExpr &&
           (cx.getCursorType(cursor).kind == CXType_Dependent ||
            (!cx.visitChildren(cursor, stop, NULL) && !cx.Range_isNull(cx.getCursorExtent(cursor))));
}

/* An expression that clang checked accounts for all its text, but for the blocks and unchecked parts in it.
 */
static enum CXChildVisitResult mark_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Marking *marking = data;
    if (is_unchecked(cursor)) {
        marking->degraded = true;
        mark_extent(marking, cursor, 0, COVERED);
        mark_last_name(marking, cursor);
    } else if (cursor.kind == CXCursor_CompoundStmt) {
        mark_extent(marking, cursor, 0, COVERED);
    } else if (cx.isExpression(cursor.kind)) {
        if (!cx.isExpression(parent.kind) || is_unchecked(parent))
            mark_extent(marking, cursor, COVERED, 0);
    } else {
        Token *token = token_of(marking, cx.getCursorLocation(cursor));
        if (token)
            token->notes |=
                COVERED | (cursor.kind == CXCursor_VarDecl && cx.isInvalidDeclaration(cursor) ? TYPELESS : 0);
        if (cx.isDeclaration(cursor.kind))
            mark_declaration(marking, cursor, parent);
    }
    return CXChildVisit_Recurse;
}

static void mark_tree(Marking *marking, CXCursor cursor)
{
    mark_cursor(cursor, cursor, marking);
    cx.visitChildren(cursor, mark_cursor, marking);
}

/* After these errors clang keeps the expression. */
static bool is_harmless(const Fault *fault)
{
    static const char *const harmful[] = {"undeclared", "expected", "unknown type", "subscript",
                                          "no type named"};
    for (size_t i = 0; i < COUNT_OF(harmful); i++)
        if (strstr(fault->message, harmful[i]) && !strstr(fault->message, "expected ';' after expression"))
            return false;
    return true;
}

static bool has_fault_in(const Parse *parse, const Source *source, Span span)
{
    EACH(fault, parse->faults)
        if (fault->used_in == source && fault->used_at >= span.start && fault->used_at < span.end &&
            !is_harmless(fault))
            return true;
    return false;
}

static void hide(Parse *parse, Source *source, Span span)
{
    for (Token *at = token_at(source_tokens(parse, source), span.start); at->kind && at->start < span.end;
         at++)
        at->notes |= HIDDEN;
}

static Span span_of_range(CXSourceRange range)
{
    Span span = {0};
    cx.getFileLocation(cx.getRangeStart(range), NULL, NULL, NULL, &span.start);
    cx.getFileLocation(cx.getRangeEnd(range), NULL, NULL, NULL, &span.end);
    return span;
}

static const Spans *skipped_in(Parse *parse, Source *source)
{
    if (!source->skipped) {
        Spans *spans = NEW(parse->arena, Spans);
        CXSourceRangeList *ranges = cx.getSkippedRanges(parse->tree, source->handle);
        for (unsigned i = 0; i < ranges->count; i++)
            PUSH(parse->arena, *spans, span_of_range(ranges->ranges[i]));
        cx.disposeSourceRangeList(ranges);
        source->skipped = spans;
    }
    return source->skipped;
}

/* A macro may drop, paste or quote its arguments. */
static void hide_preprocessed(Parse *parse, Source *source)
{
    const Spans *skipped = skipped_in(parse, source);
    EACH(span, *skipped)
        hide(parse, source, *span);
    EACH(expansion, parse->expansions) {
        uint32_t offset = 0;
        if (source_at(parse, cx.getCursorLocation(*expansion), &offset) != source)
            continue;
        Span span = span_of_range(cx.getCursorExtent(*expansion));
        if (has_fault_in(parse, source, span))
            token_at(source_tokens(parse, source), span.start)->notes |= FAULTY;
        else
            hide(parse, source, span);
    }
}

static bool is_type_name(const Parse *parse, const Token *token)
{
    const StandIn *stand_in = map_find(&parse->repairs.by_name, KEY_OF(token_sym(token)));
    return token_is(token + 1, "::") || token_in(token_statement_start(token), " using namespace typedef ") ||
           token_in(token - 1, " struct union enum class ~ namespace ") ||
           (stand_in && stand_in->kind == STAND_IN_TYPE);
}

static const Token *first_lost(const Parse *parse, const Token *at, uint32_t end, uint8_t passed_over)
{
    for (; at->kind && at->start < end; at++) {
        if (at->notes & FAULTY)
            return at;
        if (at->notes & (COVERED | HIDDEN | passed_over) && !token_is(at, "__attribute__"))
            continue;
        if (token_in(at, " __attribute__ asm __asm__ alignas noexcept ") && token_is(at + 1, "("))
            at = token_past_parentheses(at + 1) - 1;
        else if (!at->in_directive && token_is_identifier(at) && !is_type_name(parse, at) &&
                 !(token_is(at - 1, "[") && token_is(at - 2, "[")))
            return at;
    }
    return NULL;
}

/* The run of tokens from here that no declaration holds. It is code when it has a call. */
static const Token *end_of_undeclared(const Token *at, bool *is_code)
{
    for (; at->kind && !(at->notes & DECLARED); at++)
        if (token_is(at + 1, "(") && !(at->notes & (HIDDEN | COVERED)) && !at->in_directive &&
            token_is_identifier(at))
            *is_code |= !token_in(token_statement_start(at),
                                  " template extern using friend static_assert _Static_assert ");
    return at;
}

static Spans lost_outside_functions(Parse *parse)
{
    Spans spans = {0};
    for (const Token *at = source_tokens(parse, parse->sources.items).items; at->kind;) {
        const Token *end = at + 1;
        bool is_lost = false;
        if (!(at->notes & DECLARED)) {
            end = end_of_undeclared(at, &is_lost);
        } else if (token_is(at, "=") && !(at->notes & IN_FUNCTION)) {
            while (end->notes & DECLARED && !token_is(end, ";"))
                end++;
            is_lost = first_lost(parse, at, end->start, IN_FUNCTION) != NULL;
        }
        while (is_lost && at + 1 < end && (at->kind == TOKEN_MARK || at->in_directive || at->notes & HIDDEN))
            at++;
        if (is_lost)
            PUSH(parse->arena, spans, (Span){at->start, token_end(end - 1)});
        at = end;
    }
    return spans;
}

Cover coverage_take(Parse *parse)
{
    if (!parse->has_errors)
        return COVER_WHOLE;
    Marking marking = {.parse = parse, .source = parse->sources.items};
    source_tokens(parse, marking.source);
    EACH(cursor, parse->top)
        mark_tree(&marking, *cursor);
    hide_preprocessed(parse, marking.source);
    for (const Token *at = marking.source->tokens.items; (at = first_lost(parse, at, UINT32_MAX, 0)); at++)
        if (at->notes & IN_FUNCTION)
            return COVER_LOST;
    if (lost_outside_functions(parse).count)
        return COVER_LOST;
    EACH(fault, parse->faults)
        marking.degraded |= fault->used_in == marking.source && !strstr(fault->message, "file not found");
    return marking.degraded ? COVER_DEGRADED : COVER_WHOLE;
}

const Token *coverage_first_lost(Parse *parse, Source *source, CXCursor definition, Span span)
{
    if (!parse->has_errors)
        return NULL;
    if (source != parse->sources.items) {
        /* The first token's note says that this header's macros have been seen to. */
        Token *start = source_tokens(parse, source).items - 1;
        if (!start->notes)
            hide_preprocessed(parse, source);
        start->notes = HIDDEN;
        mark_tree(&(Marking){.parse = parse, .source = source}, definition);
    }
    return first_lost(parse, token_at(source_tokens(parse, source), span.start), span.end, 0);
}

bool coverage_lacks_variable(const Token *name)
{
    return name->notes & TYPELESS || (name->notes & (IN_FUNCTION | COVERED | HIDDEN)) == IN_FUNCTION;
}

Sym coverage_reason(const Parse *parse, const Source *source, Span within, const Token *lost)
{
    const Fault *nearest = NULL;
    uint32_t least = UINT32_MAX;
    EACH(fault, parse->faults) {
        uint32_t distance = MAX(fault->used_at, lost->start) - MIN(fault->used_at, lost->start);
        if (fault->used_in == source && fault->used_at >= within.start && fault->used_at <= within.end &&
            distance < least) {
            nearest = fault;
            least = distance;
        }
    }
    Sym cause = nearest ? sym_printf(" (%s)", nearest->message) : SYM("");
    Sym header = parse->missing.count ? sym_printf("; `%s` was not found", parse->missing.items[0]) : SYM("");
    return sym_printf("libclang dropped the code at `%s`%s%s",
                      stand_in_full_name(parse, token_sym(lost), false), cause, header);
}

void coverage_add_gaps(Parse *parse, Unit *unit)
{
    Source *source = parse->sources.items;
    Spans spans = parse->has_errors ? lost_outside_functions(parse) : (Spans){0};
    EACH(span, spans) {
        Sym reason = coverage_reason(parse, source, *span, token_at(source->tokens, span->start));
        PUSH(&unit->arena, unit->gaps, (Gap){*span, reason, false});
    }
}

bool coverage_skips(Parse *parse, Source *source, Span span)
{
    const Spans *skipped = skipped_in(parse, source);
    EACH(range, *skipped)
        if (range->start < span.start && range->end > span.end)
            return true;
    return false;
}

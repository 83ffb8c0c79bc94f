/* The children, places and names of libclang's cursors. */
#include "frontend/clang/walker.h"

typedef struct {
    Arena *arena;
    CursorList list;
    bool only_operands;
} Gathering;

static enum CXChildVisitResult gather(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Gathering *gathering = data;
    if (!gathering->only_operands || cx.isExpression(cursor.kind))
        PUSH(gathering->arena, gathering->list, cursor);
    return CXChildVisit_Continue;
}

CursorList c_children(Walker *w, CXCursor cursor)
{
    Gathering gathering = {.arena = &w->scratch};
    cx.visitChildren(cursor, gather, &gathering);
    return gathering.list;
}

CursorList c_operands(Walker *w, CXCursor cursor)
{
    Gathering gathering = {.arena = &w->scratch, .only_operands = true};
    cx.visitChildren(cursor, gather, &gathering);
    return gathering.list;
}

static uint32_t token_end_at(const Walker *w, uint32_t offset)
{
    Token token = token_scan(source_current_text(w->source), offset);
    return token_end(&token);
}

Span c_span(Walker *w, CXCursor cursor)
{
    CXSourceRange extent = cx.getCursorExtent(cursor);
    Span span = {0};
    if (source_at(w->parse, cx.getRangeStart(extent), &span.start) != w->source)
        return w->span;
    /* The end of a macro that is another's argument is given as its start. */
    if (source_at(w->parse, cx.getRangeEnd(extent), &span.end) != w->source || span.end <= span.start)
        span.end = token_end_at(w, span.start);
    return span;
}

Span c_name_span(Walker *w, CXCursor cursor)
{
    uint32_t start = 0;
    if (source_at(w->parse, cx.getCursorLocation(cursor), &start) != w->source)
        return w->span;
    return (Span){start, token_end_at(w, start)};
}

const Token *c_token_from(Walker *w, uint32_t offset)
{
    return token_at(source_tokens(w->parse, w->source), offset);
}

Sym c_plain_name(Walker *w, CXCursor declaration)
{
    Sym name = cx_name(declaration);
    if (cx_is_class(declaration.kind) && (!*name || strchr(name, '('))) {
        uint32_t offset = 0;
        source_at(w->parse, cx.getCursorLocation(declaration), &offset);
        return sym_printf("struct@%u", offset);
    }
    /* A library's `basic_string` goes by `string`. */
    if (cx_is_class(declaration.kind) && !strncmp(name, "basic_", strlen("basic_")) &&
        !c_project_source(w, declaration))
        name = sym(name + strlen("basic_"));
    const char *arguments = strchr(name, '<');
    return arguments && strncmp(name, "operator", strlen("operator")) != 0
               ? sym_n(name, (size_t)(arguments - name))
               : name;
}

Sym c_full_name(Walker *w, CXCursor declaration)
{
    Sym name = c_plain_name(w, declaration);
    if (is_stand_in(w->parse, declaration) &&
        cx.getCursorSemanticParent(declaration).kind != CXCursor_Namespace)
        return stand_in_full_name(w->parse, name, cx_is_class(declaration.kind));
    /* In C a struct can share its name with a function or a variable, and is never inside another. */
    if (!w->parse->job->is_cxx) {
        bool is_shared = cx_is_class(declaration.kind) && map_find(&w->parse->global_names, KEY_OF(name));
        return is_shared ? sym_printf("struct %s", name) : name;
    }
    for (CXCursor scope = cx.getCursorSemanticParent(declaration);
         cx.isDeclaration(scope.kind) && !cx_is_function(scope.kind);
         scope = cx.getCursorSemanticParent(scope)) {
        bool is_named_space = scope.kind == CXCursor_Namespace && !cx.Cursor_isInlineNamespace(scope) &&
                              !cx.Cursor_isAnonymous(scope);
        if (is_named_space || cx_is_class(scope.kind))
            name = sym_printf("%s::%s", c_plain_name(w, scope), name);
    }
    return stand_in_full_name(w->parse, name, false);
}

Source *c_project_source(Walker *w, CXCursor declaration)
{
    uint32_t offset = 0;
    Source *source = source_at(w->parse, cx.getCursorLocation(declaration), &offset);
    return source && !source->given->is_dependency ? source : NULL;
}

bool c_has_attribute(Walker *w, CXCursor declaration, const char *spellings)
{
    CursorList children = cx.Cursor_hasAttrs(declaration) ? c_children(w, declaration) : (CursorList){0};
    EACH(child, children) {
        if (child->kind != CXCursor_UnexposedAttr)
            continue;
        Token token = token_spelled_at(w->parse, cx.getCursorLocation(*child));
        if (token_in(&token, spellings))
            return true;
    }
    return false;
}

CXCursor c_bare(Walker *w, CXCursor expression)
{
    while (expression.kind == CXCursor_UnexposedExpr || expression.kind == CXCursor_ParenExpr) {
        CursorList operands = c_operands(w, expression);
        if (operands.count != 1 ||
            (expression.kind == CXCursor_UnexposedExpr &&
             !cx.equalRanges(cx.getCursorExtent(expression), cx.getCursorExtent(operands.items[0]))))
            break;
        expression = operands.items[0];
    }
    return expression;
}

Node *c_node(Walker *w, NodeKind kind, Span span, NodeList kids)
{
    return node_new(w->arena, kind, span, kids.count, kids.items);
}

Node *c_name(Walker *w, Span span, Sym name)
{
    return node_named(w->arena, N_NAME, span, name);
}

Node *c_null(Walker *w, Span span)
{
    return node_new(w->arena, N_NULL, span, 0, NULL);
}

Node *c_typed(Node *node, const Type *type)
{
    node->type = type ? type : node->type;
    return node;
}

void c_break_function(Walker *w, Span span, Sym problem)
{
    for (Function *function = w->function; function; function = function->parent) {
        function->flags |= FN_BROKEN;
        function->problem = problem;
        function->problem_span = span;
    }
}

bool c_enter(Walker *w, Span span)
{
    if (w->depth < MAX_NESTING) {
        w->depth++;
        w->span = span;
        return true;
    }
    c_break_function(w, span, sym_printf("its syntax is nested deeper than the limit of %d", MAX_NESTING));
    return false;
}

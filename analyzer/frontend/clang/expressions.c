/* Expressions: literals, casts and constants here, and the rest by kind. */
#include "base/bytes.h"
#include "frontend/clang/walker.h"

Node *c_node_over(Walker *w, NodeKind kind, Span span, CursorList operands)
{
    NodeList kids = {0};
    EACH(operand, operands)
        PUSH(&w->scratch, kids, c_expression(w, *operand));
    return c_node(w, kind, span, kids);
}

Node *c_evaluated(Walker *w, CXCursor cursor, Span span)
{
    CXEvalResult result = cx.Cursor_Evaluate(cursor);
    CXEvalResultKind kind = result ? cx.EvalResult_getKind(result) : CXEval_UnExposed;
    Node *node = node_new(w->arena, N_OPAQUE, span, 0, NULL);
    if (kind == CXEval_Float) {
        node = node_number_spelled(w->arena, span, sym_printf("%.15g", cx.EvalResult_getAsDouble(result)));
    } else if (kind == CXEval_Int) {
        node = node_number(w->arena, span, cx.EvalResult_getAsLongLong(result));
        if (node->number < 0 && cx.EvalResult_isUnsignedInt(result))
            node->name = sym_printf("%llu", (unsigned long long)node->number);
    }
    if (result)
        cx.EvalResult_dispose(result);
    return node;
}

Node *c_string(Walker *w, Sym spelling, Span span)
{
    static const Escapes escapes = {.letters = "abefnrtv", .bytes = true, .unicode = true};
    uint32_t length = (uint32_t)sym_length(spelling);
    Buffer text = {0};
    buffer_puts(&text, "");
    if (length > 1)
        append_unescaped(&text, (Text){spelling, length},
                         (Span){(uint32_t)strcspn(spelling, "\"") + 1, length - 1}, &escapes);
    NodeList parts = {0};
    const char *at = text.data;
    const char *end = text.data + text.length;
    for (bool is_name = false; at <= end; is_name = !is_name) {
        const char *mark =
            w->parse->repairs.all.count ? memchr(at, UNKNOWN_TEXT_MARK, (size_t)(end - at)) : NULL;
        mark = mark ? mark : end;
        PUSH(&w->scratch, parts,
             node_named(w->arena, is_name ? N_NAME : N_STRING, span, sym_n(at, (size_t)(mark - at))));
        at = mark + 1;
    }
    buffer_free(&text);
    return parts.count == 1 ? parts.items[0] : c_node(w, N_CONCAT, span, parts);
}

static Node *lower_character(Walker *w, CXCursor cursor, Span span)
{
    Node *code = c_evaluated(w, cursor, span);
    char byte = (char)code->number;
    return code->kind == N_NUMBER ? node_named(w->arena, N_STRING, span, sym_n(&byte, 1)) : code;
}

static Node *lower_cast(Walker *w, CXCursor cursor, Span span, CXCursor operand)
{
    CXType type = cx.getCursorType(cursor);
    enum CXTypeKind kind = c_canonical(type).kind;
    Node *value = operand.kind == CXCursor_InitListExpr ? c_initialiser_list(w, operand, span, type)
                                                        : c_expression(w, operand);
    if (kind == CXType_Pointer && (value->kind == N_NULL || (value->kind == N_NUMBER && !value->number)))
        return c_null(w, span);
    if (kind == CXType_Void || kind == CXType_Record || operand.kind == CXCursor_InitListExpr)
        return value;
    return c_typed(NODE(w->arena, N_CAST, span, value), c_type(w, type));
}

/* An array's length is among the operands, and the initialiser is the last of them. */
static Node *lower_new(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    CXType type = cx.getPointeeType(cx.getCursorType(cursor));
    if (operands.count && token_is(c_token_from(w, c_span(w, operands.items[0]).start) - 1, "["))
        return c_typed(c_call_node(w, span, c_name(w, span, SYM("malloc")),
                                   c_arguments(w, operands.items, 1, (CXType){0})),
                       c_type_of(w, cursor));
    Node *value = operands.count ? c_initialiser(w, operands.items[operands.count - 1], type) : NULL;
    return value ? value : c_new_object(w, span, type, (NodeList){0});
}

static Node *unary_operation(Walker *w, CXCursor cursor, Span span, CXCursor operand)
{
    enum CXUnaryOperatorKind kind = cx.getCursorUnaryOperatorKind(cursor);
    Sym spelling = cx_sym(cx.getUnaryOperatorKindSpelling(kind));
    bool postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    return c_unary(w, span, spelling, c_expression(w, operand), postfix);
}

static Node *binary_operation(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    Sym spelling = cx_sym(cx.getBinaryOperatorKindSpelling(cx.getCursorBinaryOperatorKind(cursor)));
    Node *left = c_expression(w, operands.items[0]);
    Node *right = c_expression(w, operands.items[1]);
    /* clang puts a trap before an object that is passed through `...`, as a stand-in may be. */
    if (left->kind == N_THROW && spelling == SYM(",") && left->span.start == right->span.start)
        return right;
    const Type *type = c_type_of(w, cursor);
    if (!type || type->kind == T_UNKNOWN)
        return c_binary(w, span, spelling, left, right);
    return c_typed(c_built_in(w, span, spelling, left, right), type);
}

/* libclang does not say which association is chosen, so it is any of those that have the result's type. */
static Node *lower_generic(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    Node *result = NULL;
    for (uint32_t i = operands.count; i-- > 1;) {
        if (!cx.equalTypes(cx.getCursorType(cursor), cx.getCursorType(operands.items[i])))
            continue;
        Node *value = c_expression(w, operands.items[i]);
        result = result ? NODE(w->arena, N_CHOICE, span, node_new(w->arena, N_OPAQUE, span, 0, NULL), value,
                               result)
                        : value;
    }
    return result;
}

static Node *lower_with_operands(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    CXCursor last = operands.items[operands.count - 1];
    switch (cursor.kind) {
    case CXCursor_ParenExpr:
        return c_expression(w, last);
    case CXCursor_UnaryOperator:
        return unary_operation(w, cursor, span, last);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return operands.count == 2 ? binary_operation(w, cursor, span, operands) : NULL;
    case CXCursor_ConditionalOperator:
        return operands.count == 3 ? c_node_over(w, N_CHOICE, span, operands) : NULL;
    case CXCursor_ArraySubscriptExpr:
        return operands.count == 2 ? c_typed(c_node_over(w, N_INDEX, span, operands), c_type_of(w, cursor))
                                   : NULL;
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return lower_cast(w, cursor, span, last);
    case CXCursor_GenericSelectionExpr:
        return lower_generic(w, cursor, span, operands);
    case CXCursor_PackExpansionExpr:
        return NODE(w->arena, N_SPREAD, span, c_expression(w, last));
    default:
        return NULL;
    }
}

static Node *lower_by_kind(Walker *w, CXCursor cursor, Span span)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_UnaryExpr:
    case CXCursor_SizeOfPackExpr:
        return c_evaluated(w, cursor, span);
    case CXCursor_CXXBoolLiteralExpr: {
        Node *value = c_evaluated(w, cursor, span);
        value->kind = N_BOOL;
        return value;
    }
    case CXCursor_StringLiteral:
        /* libclang spells it with its pieces joined. */
        return c_string(w, cx_name(cursor), span);
    case CXCursor_CharacterLiteral:
        return lower_character(w, cursor, span);
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
        return c_null(w, span);
    case CXCursor_CXXThisExpr:
        return node_new(w->arena, N_THIS, span, 0, NULL);
    case CXCursor_DeclRefExpr:
        return c_reference(w, cursor, span);
    case CXCursor_MemberRefExpr:
        return c_member(w, cursor, span);
    case CXCursor_CallExpr:
        return c_call(w, cursor, span);
    case CXCursor_LambdaExpr:
        return c_lambda(w, cursor, span);
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return c_initialiser_list(w, cursor, span, cx.getCursorType(cursor));
    case CXCursor_UnexposedExpr:
        return c_unexposed(w, cursor, span);
    case CXCursor_StmtExpr: {
        CursorList children = c_children(w, cursor);
        return children.count ? c_statement(w, children.items[0]) : c_null(w, span);
    }
    default:
        break;
    }
    CursorList operands = c_operands(w, cursor);
    if (cursor.kind == CXCursor_CXXNewExpr)
        return lower_new(w, cursor, span, operands);
    if (cursor.kind == CXCursor_CXXThrowExpr)
        return NODE(w->arena, N_THROW, span, operands.count ? c_expression(w, operands.items[0]) : NULL);
    Node *node = operands.count ? lower_with_operands(w, cursor, span, operands) : NULL;
    return node ? node : c_node_over(w, N_OPAQUE, span, operands);
}

static bool is_constant(const Node *node)
{
    if (node->kind == N_NUMBER || node->kind == N_STRING || node->kind == N_CONSTANT)
        return true;
    bool constant = node->kind == N_BINARY || node->kind == N_UNARY || node->kind == N_CAST;
    for (uint32_t i = 0; constant && i < node->count; i++)
        constant = is_constant(node->kids[i]);
    return constant;
}

/* The macro that the span is, when it is one name and takes no arguments. */
static Sym macro_at(const Walker *w, Span span)
{
    const char *text = w->source->text + span.start;
    if (isdigit((unsigned char)*text) || span.end == span.start)
        return NULL;
    for (uint32_t i = 0; i < span.end - span.start; i++)
        if (!byte_in_name(text[i]))
            return NULL;
    Token next = token_scan(source_current_text(w->source), span.end);
    return token_is(&next, "(") ? NULL : sym_n(text, span.end - span.start);
}

Node *c_expression(Walker *w, CXCursor cursor)
{
    Span outer = w->span;
    Span span = c_span(w, cursor);
    if (!c_enter(w, span))
        return node_new(w->arena, N_OPAQUE, span, 0, NULL);
    Node *node = lower_by_kind(w, cursor, span);
    bool is_outermost = span.start != outer.start || span.end != outer.end;
    Sym macro =
        is_outermost && is_constant(node) && cursor.kind != CXCursor_CallExpr ? macro_at(w, span) : NULL;
    if (macro && !(node->kind == N_CONSTANT && node->name == macro)) {
        node = NODE(w->arena, N_CONSTANT, span, node->kind == N_CONSTANT ? node->kids[0] : node);
        node->name = macro;
    }
    return c_leave(w, outer, node);
}

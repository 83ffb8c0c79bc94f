/* New values: constructions and initialisers. */
#include "frontend/clang/walker.h"

/* An index beyond this leaves its array's items in the order in which they are written. */
enum { MAX_DESIGNATED_INDEX = 1024 };

static Node *field_pair(Walker *w, Span span, Sym name, Node *value)
{
    return NODE(w->arena, N_PAIR, span, name ? node_named(w->arena, N_STRING, span, name) : NULL, value);
}

Node *c_pair(Walker *w, Span span, Node *first, Node *second)
{
    return NODE(w->arena, N_RECORD, span, field_pair(w, span, SYM("first"), first),
                field_pair(w, span, SYM("second"), second));
}

static Sym class_name(const Type *type)
{
    return type && type->reference ? type->reference->name : NULL;
}

/* NULL unless each item is a pair. */
static Node *map_from_items(Walker *w, Span span, const Node *items)
{
    NodeList pairs = {0};
    for (uint32_t i = 0; items && i < items->count; i++) {
        const Node *item = items->kids[i];
        if (item->kind != N_RECORD || item->count != 2)
            return NULL;
        PUSH(&w->scratch, pairs,
             NODE(w->arena, N_PAIR, item->span, item->kids[0]->kids[1], item->kids[1]->kids[1]));
    }
    return c_node(w, N_RECORD, span, pairs);
}

/* The IR's own form of a standard string, container or pair; NULL when it has none. */
static Node *standard_value(Walker *w, Span span, const Type *type, NodeList arguments)
{
    Node *only = arguments.count == 1 ? arguments.items[0] : NULL;
    /* A vector of characters may be given its size, or a list of them. */
    if (type->kind == T_TEXT && only && only->kind == N_LIST)
        return c_node(w, N_CONCAT, span, (NodeList){only->kids, only->count, 0});
    if (type->kind == T_TEXT && only &&
        (only->kind == N_NUMBER || (only->type && only->type->kind == T_INTEGER)))
        return node_named(w->arena, N_STRING, span, SYM(""));
    if (type->kind == T_TEXT && arguments.count <= 1)
        return only ? only : node_named(w->arena, N_STRING, span, SYM(""));
    if (type->kind == T_FUNCTION && arguments.count <= 1)
        return only ? only : c_null(w, span);
    if (class_name(type) == SYM("std::pair") && arguments.count == 2)
        return c_pair(w, span, arguments.items[0], arguments.items[1]);
    if (class_name(type) == SYM("std::tuple") && arguments.count > 1)
        return c_node(w, N_LIST, span, arguments);
    if ((type->kind != T_LIST && type->kind != T_MAP) || (arguments.count && !(only && only->kind == N_LIST)))
        return NULL;
    Node *value = type->kind == T_MAP ? map_from_items(w, span, only)
                  : only              ? only
                                      : c_node(w, N_LIST, span, arguments);
    return value ? node_with_flags(value, type->flags & TF_UNORDERED ? NF_UNORDERED : 0) : NULL;
}

Node *c_new_object(Walker *w, Span span, CXType of, NodeList arguments)
{
    const Type *type = c_type(w, of);
    Node *value = type ? standard_value(w, span, type, arguments) : NULL;
    if (value)
        return value->kind == N_NULL || value->kind == N_FUNCTION ||
                       (value->type && arguments.count == 1 && value->kind != N_LIST)
                   ? value
                   : c_typed(value, type);
    if (!class_name(type))
        return arguments.count == 1
                   ? arguments.items[0]
                   : c_typed(c_node(w, token_is(c_token_from(w, span.start), "{") ? N_LIST : N_OPAQUE, span,
                                    arguments),
                             type);
    Node *call = c_call_node(w, span, c_name(w, span, class_name(type)), arguments);
    return node_with_flags(c_typed(call, type), NF_NEW);
}

static bool is_same_class(Walker *w, CXType a, CXType b)
{
    CXCursor left = cx.getTypeDeclaration(c_canonical(a));
    CXCursor right = cx.getTypeDeclaration(c_canonical(b));
    return cx_is_class(left.kind) && cx_is_class(right.kind) && c_full_name(w, left) == c_full_name(w, right);
}

Node *c_construction(Walker *w, CXCursor cursor, Span span, CursorList arguments)
{
    CXType type = cx.getCursorType(cursor);
    CXCursor constructor = cx.getCursorReferenced(cursor);
    bool has_prototype = constructor.kind == CXCursor_Constructor && !is_stand_in(w->parse, constructor);
    NodeList values = c_arguments(w, arguments.items, arguments.count,
                                  has_prototype ? cx.getCursorType(constructor) : (CXType){0});
    if (c_is_wrapper(w, type) && !values.count)
        return c_null(w, span);
    if (values.count != 1 && !c_is_wrapper(w, type))
        return c_new_object(w, span, type, values);
    Node *value = values.items[0];
    /* A library's implicit conversion keeps the value, but the project's own constructor may do anything. */
    bool converts = cx.equalRanges(cx.getCursorExtent(cursor), cx.getCursorExtent(arguments.items[0])) &&
                    !c_project_source(w, cx.getTypeDeclaration(c_canonical(type))) && value->kind != N_LIST;
    if (!converts && !c_is_wrapper(w, type) && !is_same_class(w, type, cx.getCursorType(arguments.items[0])))
        return c_new_object(w, span, type, values);
    value->flags &= (uint16_t)~NF_WRITABLE;
    return value;
}

/* The children of `.a.b = x` or `[i] = x`, with the value last; none for an item that is only a value. */
static CursorList designation_of(Walker *w, CXCursor item)
{
    if (item.kind != CXCursor_UnexposedExpr || cx.getCursorType(item).kind != CXType_Void)
        return (CursorList){0};
    CursorList parts = c_children(w, item);
    Token first = token_spelled_at(w->parse, cx.getRangeStart(cx.getCursorExtent(item)));
    return parts.count > 1 || token_is(&first, ".") ? parts : (CursorList){0};
}

static Node *lower_item(Walker *w, CXCursor item, CXType type)
{
    Node *value = c_initialiser(w, item, type);
    return value ? value : c_null(w, w->span);
}

static Node *lower_array_items(Walker *w, Span span, CursorList items, CXType element)
{
    NodeList values = {0};
    uint32_t position = 0;
    EACH(item, items) {
        CursorList parts = designation_of(w, *item);
        Node *index = parts.count > 1 && cx.isExpression(parts.items[0].kind)
                          ? c_evaluated(w, parts.items[0], span)
                          : NULL;
        if (index && index->kind == N_NUMBER && index->number >= 0 && index->number < MAX_DESIGNATED_INDEX)
            position = (uint32_t)index->number;
        Node *value = lower_item(w, parts.count ? parts.items[parts.count - 1] : *item, element);
        while (values.count < position)
            PUSH(&w->scratch, values, c_null(w, span));
        if (values.items && position < values.count)
            values.items[position] = value;
        else
            PUSH(&w->scratch, values, value);
        position++;
    }
    return c_node(w, N_LIST, span, values);
}

static Node *lower_designated(Walker *w, CXCursor item, CursorList parts)
{
    Span span = c_span(w, item);
    CXType type = parts.count > 1 ? cx.getCursorType(parts.items[parts.count - 2]) : (CXType){0};
    Node *value = lower_item(w, parts.items[parts.count - 1], type);
    for (uint32_t i = parts.count - 1; i-- > 1;)
        if (parts.items[i].kind == CXCursor_MemberRef)
            value = NODE(w->arena, N_RECORD, span, field_pair(w, span, cx_name(parts.items[i]), value));
    /* A field of a struct that clang does not know has only its text. */
    const Token *dot = c_token_from(w, span.start);
    Sym name = parts.items[0].kind == CXCursor_MemberRef ? cx_name(parts.items[0])
               : token_is(dot, ".")                      ? token_sym(dot + 1)
                                                         : NULL;
    return field_pair(w, span, name, value);
}

static Node *lower_field_items(Walker *w, Span span, CursorList items, CXType type)
{
    CursorList fields = c_fields(w, type);
    NodeList pairs = {0};
    uint32_t position = 0;
    EACH(item, items) {
        CursorList parts = designation_of(w, *item);
        if (parts.count) {
            Node *pair = lower_designated(w, *item, parts);
            for (uint32_t i = 0; pair->kids[0] && fields.items && i < fields.count; i++)
                position = cx_name(fields.items[i]) == pair->kids[0]->name ? i + 1 : position;
            PUSH(&w->scratch, pairs, pair);
            continue;
        }
        const CXCursor *field = position < fields.count ? &fields.items[position++] : NULL;
        Node *value = lower_item(w, *item, field ? cx.getCursorType(*field) : (CXType){0});
        PUSH(&w->scratch, pairs, field_pair(w, value->span, field ? cx_name(*field) : NULL, value));
    }
    return c_node(w, N_RECORD, span, pairs);
}

static bool is_zero(const Node *node)
{
    return node->kind == N_NULL || (node->kind == N_NUMBER && !node->number) ||
           (node->kind == N_STRING && !*node->name);
}

Node *c_initialiser_list(Walker *w, CXCursor cursor, Span span, CXType of)
{
    const Type *type = c_type(w, of);
    CursorList items = c_operands(w, cursor);
    CXType plain = c_canonical(of);
    CXType element = cx.getArrayElementType(plain);
    if (items.count == 1 && is_same_class(w, of, cx.getCursorType(items.items[0])) &&
        items.items[0].kind != CXCursor_InitListExpr)
        return c_expression(w, items.items[0]);
    bool has_fields =
        plain.kind == CXType_Record && !(type && (type->kind == T_LIST || type->kind == T_TEXT));
    if (has_fields || (!element.kind && items.count && designation_of(w, items.items[0]).count))
        return c_typed(lower_field_items(w, span, items, of), type);
    Node *list = lower_array_items(w, span, items, element);
    if (type && type->kind == T_TEXT && (!list->count || (list->count == 1 && is_zero(list->kids[0]))))
        return node_named(w->arena, N_STRING, span, SYM(""));
    bool is_scalar = plain.kind == CXType_Pointer ||
                     (type && !element.kind && type->kind && type->kind != T_LIST && type->kind != T_RECORD);
    if (is_scalar && !list->count)
        return type && type->kind == T_INTEGER && plain.kind != CXType_Pointer
                   ? node_number(w->arena, span, 0)
                   : c_null(w, span);
    if (list->count == 1 &&
        (is_scalar || (type && type->kind == T_TEXT) || (list->kids[0]->kind == N_LIST && !element.kind)))
        return list->kids[0];
    if (type && type->kind == T_RECORD && !(type->flags & TF_POINTER))
        return c_new_object(w, span, of, (NodeList){list->kids, list->count, 0});
    return c_typed(list, type);
}

Node *c_initialiser(Walker *w, CXCursor value, CXType type)
{
    CXType own = cx.getCursorType(value);
    /* In a template, a list in braces or parentheses has no type of its own yet. */
    if (value.kind == CXCursor_InitListExpr && own.kind == CXType_Void && w->depth < MAX_NESTING) {
        w->depth++;
        return c_leave(w, w->span, c_initialiser_list(w, value, c_span(w, value), type));
    }
    if (value.kind == CXCursor_UnexposedExpr && !own.kind) {
        CursorList operands = c_operands(w, value);
        return c_new_object(w, c_span(w, value), type, c_arguments(w, operands.items, operands.count, own));
    }
    bool is_trivial = value.kind == CXCursor_CallExpr && cx.Cursor_getNumArguments(value) == 0 &&
                      cx.getCursorReferenced(value).kind == CXCursor_Constructor && cx.isPODType(own);
    return is_trivial ? NULL : c_expression(w, value);
}

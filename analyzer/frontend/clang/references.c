/* Names and members. Where clang could not look one up, as in a template, its text says what it is. */
#include "frontend/clang/walker.h"

Sym c_last_name_in(Walker *w, Span span)
{
    const Token *first = c_token_from(w, span.start);
    const Token *last = c_token_from(w, span.end) - 1;
    for (int depth = 0; last > first && (depth || token_in(last, " > >> ")); last--)
        depth += token_is(last, ">") + 2 * token_is(last, ">>") - token_is(last, "<");
    return last >= first && last->kind == TOKEN_NAME ? token_sym(last) : NULL;
}

static Node *lower_enumerator(Walker *w, CXCursor declaration, Span span)
{
    Node *constant = NODE(w->arena, N_CONSTANT, span,
                          node_number(w->arena, span, cx.getEnumConstantDeclValue(declaration)));
    constant->name = cx_name(declaration);
    return constant;
}

/* These mean the same in every header that has them. */
static Node *lower_stand_in(Walker *w, Sym name, Span span)
{
    if (name == SYM("NULL") || name == SYM("nullptr"))
        return c_null(w, span);
    if (name != SYM("TRUE") && name != SYM("FALSE"))
        return c_name(w, span, name);
    Node *value = node_number(w->arena, span, *name == 'T');
    value->kind = N_BOOL;
    return value;
}

static Node *lower_global(Walker *w, CXCursor declaration, Span span)
{
    c_want(w, declaration);
    CXCursor scope = cx.getCursorSemanticParent(declaration);
    if (cx_is_class(scope.kind) && c_project_source(w, scope))
        return node_field(w->arena, span, c_name(w, span, c_full_name(w, scope)),
                          c_method_name(c_plain_name(w, declaration)));
    Sym name = c_full_name(w, declaration);
    if (name == SYM("std::nullopt"))
        return c_null(w, span);
    size_t prefix = strlen("__builtin_");
    return c_name(w, span, strncmp(name, "__builtin_", prefix) ? name : sym(name + prefix));
}

/* A template's call may be of any of these. */
static Node *lower_overloads(Walker *w, CXCursor overloads, Span span)
{
    unsigned count = cx.getNumOverloadedDecls(overloads);
    for (unsigned i = 1; i < count; i++)
        c_want(w, cx.getOverloadedDecl(overloads, i));
    return count ? lower_global(w, cx.getOverloadedDecl(overloads, 0), span)
                 : c_name(w, span, cx_name(overloads));
}

/* As `T::name`. */
static Node *lower_dependent(Walker *w, CXCursor cursor, Span span)
{
    Sym name = c_last_name_in(w, span);
    CursorList children = c_children(w, cursor);
    EACH(child, children)
        if (name && (child->kind == CXCursor_TemplateRef || child->kind == CXCursor_TypeRef)) {
            CXCursor scope = cx.getCursorReferenced(*child);
            c_want(w, scope);
            Sym scope_name = cx_is_class(scope.kind) ? c_full_name(w, scope) : c_plain_name(w, scope);
            return node_field(w->arena, span, c_name(w, span, scope_name), name);
        }
    return name ? c_name(w, span, name) : node_new(w->arena, N_OPAQUE, span, 0, NULL);
}

static bool is_local(CXCursor declaration)
{
    if (declaration.kind != CXCursor_VarDecl)
        return !cx_is_function(declaration.kind) && declaration.kind != CXCursor_FieldDecl;
    return cx.getCursorLinkage(declaration) == CXLinkage_NoLinkage;
}

static Node *place_at(Walker *w, const Node *place, Span span)
{
    Node *copy = place->kind == N_FIELD
                     ? node_field(w->arena, span, place_at(w, place->kids[0], span), place->name)
                     : node_named(w->arena, place->kind, span, place->name);
    return c_typed(copy, place->type);
}

Node *c_reference(Walker *w, CXCursor cursor, Span span)
{
    CXCursor declaration = cx.getCursorReferenced(cursor);
    if (declaration.kind == CXCursor_OverloadedDeclRef)
        return lower_overloads(w, declaration, span);
    if (!cx.isDeclaration(declaration.kind))
        return lower_dependent(w, cursor, span);
    if (declaration.kind != CXCursor_ParmDecl && is_stand_in(w->parse, declaration))
        return lower_stand_in(w, c_full_name(w, declaration), span);
    const Node *aliased = map_find(&w->aliases, KEY_OF(declaration.data[0]));
    if (aliased)
        return place_at(w, aliased, span);
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return lower_enumerator(w, declaration, span);
    Node *node =
        is_local(declaration) ? c_name(w, span, cx_name(declaration)) : lower_global(w, declaration, span);
    return node->kind == N_NULL ? node : c_typed(node, c_type_of(w, cursor));
}

/* `Base::method()` passes over an override. */
static bool is_of_base(Walker *w, CXCursor member, Span span)
{
    return member.kind == CXCursor_CXXMethod && token_is(c_token_from(w, span.end) - 2, "::") &&
           !cx.equalCursors(cx.getCursorSemanticParent(member), w->owner);
}

Node *c_member(Walker *w, CXCursor cursor, Span span)
{
    CXCursor member = cx.getCursorReferenced(cursor);
    CursorList operands = c_operands(w, cursor);
    Node *base = operands.count
                     ? c_expression(w, operands.items[0])
                     : node_new(w->arena, is_of_base(w, member, span) ? N_SUPER : N_THIS, span, 0, NULL);
    bool is_known = cx.isDeclaration(member.kind) || member.kind == CXCursor_OverloadedDeclRef;
    Sym name = is_known ? c_method_name(c_plain_name(w, member)) : c_member_name_after(w, base, span);
    if (!name)
        return NODE(w->arena, N_OPAQUE, span, base);
    /* An anonymous struct's members are those of the one around it. */
    if (!*name || (strchr(name, '(') && member.kind == CXCursor_FieldDecl))
        return base;
    if (member.kind == CXCursor_VarDecl && !is_stand_in(w->parse, member))
        return c_typed(lower_global(w, member, span), c_type_of(w, cursor));
    if (cx_is_function(member.kind))
        c_want(w, member);
    return c_typed(node_field(w->arena, span, base, name),
                   cx_is_function(member.kind) ? NULL : c_type_of(w, cursor));
}

Sym c_member_name_after(Walker *w, const Node *base, Span span)
{
    bool is_in_macro = base->kind != N_THIS && base->span.end >= span.end;
    return is_in_macro ? NULL : c_last_name_in(w, span);
}

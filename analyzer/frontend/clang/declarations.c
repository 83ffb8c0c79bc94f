/* The unit: all that the file defines, and what that refers to in the project's headers. */
#include "base/hash.h"
#include "frontend/clang/walker.h"

/* A template's instances are at their pattern's place, and one macro can define many names. */
static uint64_t place_key(Walker *w, CXCursor cursor)
{
    uint32_t offset = 0;
    const Source *source = source_at(w->parse, cx.getCursorLocation(cursor), &offset);
    uint64_t name = hash_mix(sym_hash(cx_name(cursor)), cx_is_class(cursor.kind));
    return hash_mix(hash_mix(KEY_OF(source), offset), name) | 1;
}

static CXCursor definition_of(CXCursor declaration)
{
    CXCursor definition = cx.getCursorDefinition(declaration);
    return cx.isDeclaration(definition.kind) ? definition : declaration;
}

void c_want(Walker *w, CXCursor declaration)
{
    if (!cx.isDeclaration(declaration.kind) ||
        !map_add(w->parse->arena, &w->wanted, KEY_OF(declaration.data[0])))
        return;
    CXCursor scope = cx.getCursorSemanticParent(declaration);
    CXCursor pattern = cx.getSpecializedCursorTemplate(declaration);
    if (cx_is_class(scope.kind) && !cx_is_class(declaration.kind)) {
        c_want(w, scope);
    } else if (cx.isDeclaration(pattern.kind)) {
        c_want(w, pattern);
    } else {
        CXCursor definition = definition_of(declaration);
        Source *source = c_project_source(w, definition);
        if (source)
            PUSH(w->parse->arena, w->pending, (Pending){definition, source});
    }
}

/* Spans at the top level are in the unit's own file. */
static void forget_spans(Node *node)
{
    node->span = (Span){0};
    for (uint32_t i = 0; i < node->count; i++)
        if (node->kids[i])
            forget_spans(node->kids[i]);
}

static void declare(Walker *w, Node *declaration)
{
    if (w->source != w->parse->sources.items)
        forget_spans(declaration);
    PUSH(w->parse->arena, w->top, declaration);
}

static void declare_value(Walker *w, Sym name, Span name_span, Node *value)
{
    declare(w, NODE(w->arena, N_DECLARE, value->span, c_name(w, name_span, name), value));
}

/* NULL when it has been lowered already. */
static Function *add_function(Walker *w, CXCursor cursor, Class *owner)
{
    if (!map_add(w->parse->arena, &w->lowered, place_key(w, cursor)))
        return NULL;
    Function *function = c_function(w, cursor, owner);
    PUSH(w->arena, w->unit->functions, function);
    return function;
}

static void add_free_function(Walker *w, CXCursor cursor)
{
    if (!cx.isCursorDefinition(cursor) && !c_has_attribute(w, cursor, " format __format__ "))
        return;
    Function *function = add_function(w, cursor, NULL);
    if (!function)
        return;
    Node *value = node_new(w->arena, N_FUNCTION, function->span, 0, NULL);
    value->function = function;
    declare_value(w, function->qualified, function->name_span, value);
}

static void add_method(Walker *w, Class *class_, CXCursor declaration)
{
    if (cx.CXXMethod_isDefaulted(declaration) || cx.CXXMethod_isDeleted(declaration))
        return;
    CXCursor definition = definition_of(declaration);
    Source *outer = w->source;
    Source *source = c_project_source(w, definition);
    w->source = source ? source : outer;
    Function *method = add_function(w, source ? definition : declaration, class_);
    w->source = outer;
    if (method)
        PUSH(w->arena, class_->methods, method);
    if (cx.CXXMethod_isPureVirtual(declaration))
        class_->flags |= CF_INTERFACE;
}

static void add_member(Walker *w, Class *class_, CXCursor cursor)
{
    Member member = {.name = cx_name(cursor), .type = c_type_of(w, cursor), .span = c_name_span(w, cursor)};
    CXCursor value = cx.getNullCursor();
    if (cursor.kind == CXCursor_VarDecl) {
        member.flags = MF_STATIC | (cx.getCursorTLSKind(cursor) ? MF_THREAD_LOCAL : 0);
        value = cx.Cursor_getVarDeclInitializer(definition_of(cursor));
    } else if (w->parse->job->is_cxx && token_in(c_token_from(w, member.span.end), " = { ")) {
        CursorList operands = c_operands(w, cursor);
        value = operands.count ? operands.items[operands.count - 1] : value;
    }
    if (cx.isExpression(value.kind))
        member.initial = c_initialiser(w, value, cx.getCursorType(cursor));
    if (*member.name)
        PUSH(w->arena, class_->members, member);
}

static void add_members(Walker *w, Class *class_, CXCursor cursor)
{
    CursorList children = c_children(w, cursor);
    EACH(child, children) {
        if (child->kind == CXCursor_CXXBaseSpecifier) {
            const Type *base = c_type(w, cx.getCursorType(*child));
            if (base && base->reference)
                PUSH(w->arena, class_->bases, (Node *)base->reference);
        } else if (child->kind == CXCursor_FieldDecl || child->kind == CXCursor_VarDecl) {
            add_member(w, class_, *child);
        } else if (cx_is_function(child->kind)) {
            add_method(w, class_, *child);
        } else if (cx_is_class(child->kind) && cx.Cursor_isAnonymousRecordDecl(*child)) {
            add_members(w, class_, *child);
        } else if (cx_is_class(child->kind) || child->kind == CXCursor_FriendDecl) {
            PUSH(w->parse->arena, w->pending, (Pending){*child, w->source});
        }
    }
}

static void add_class(Walker *w, CXCursor cursor)
{
    if (!cx.isCursorDefinition(cursor) || !map_add(w->parse->arena, &w->lowered, place_key(w, cursor)))
        return;
    Class *class_ = NEW(w->arena, Class);
    *class_ = (Class){.name = c_plain_name(w, cursor), .qualified = c_full_name(w, cursor), .unit = w->unit};
    class_->file = &w->source->file;
    w->span = class_->span = c_span(w, cursor);
    w->owner = cursor;
    add_members(w, class_, cursor);
    class_->flags |= CF_POSITIONAL;
    EACH(method, class_->methods)
        if ((*method)->flags & FN_CONSTRUCTOR || class_->flags & CF_INTERFACE)
            class_->flags &= ~(uint32_t)CF_POSITIONAL;
    PUSH(w->arena, w->unit->classes, class_);
    Node *value = node_new(w->arena, N_CLASS, class_->span, 0, NULL);
    value->class_ = class_;
    declare_value(w, class_->qualified, c_name_span(w, cursor), value);
}

static bool is_place(const Node *node)
{
    while (node->kind == N_FIELD)
        node = node->kids[0];
    return node->kind == N_NAME || node->kind == N_THIS;
}

/* The IR has no references, so a write through one must be a write to what it was bound to. */
static void note_alias(Walker *w, CXCursor variable, CXType type, Node *value)
{
    if (cx.getCanonicalType(type).kind == CXType_LValueReference && c_is_writable(type) && value &&
        is_place(value))
        *map_slot(w->parse->arena, &w->aliases, KEY_OF(variable.data[0])) = value;
}

Node *c_variable(Walker *w, CXCursor cursor)
{
    CXType type = cx.getCursorType(cursor);
    CXCursor initialiser = cx.Cursor_getVarDeclInitializer(cursor);
    Node *value = cx.isExpression(initialiser.kind) ? c_initialiser(w, initialiser, type) : NULL;
    Node *target = c_target(w, cursor);
    if (cursor.kind == CXCursor_VarDecl && w->function != w->unit->top)
        note_alias(w, cursor, type, value);
    if (value && value->kind == N_FUNCTION && !value->function->name)
        value->function->name = value->function->qualified = target->name;
    Node *declaration =
        c_typed(NODE(w->arena, N_DECLARE, c_span(w, cursor), target, value), c_type_of(w, cursor));
    declaration->flags |= cx.getCursorTLSKind(cursor) ? NF_THREAD_LOCAL : 0;
    declaration->flags |= cx.isConstQualifiedType(cx.getCanonicalType(type)) ? NF_FIXED : 0;
    return declaration;
}

static void add_variable(Walker *w, CXCursor cursor)
{
    bool is_elsewhere =
        cx.Cursor_hasVarDeclExternalStorage(cursor) || !cx.equalCursors(definition_of(cursor), cursor);
    if ((is_elsewhere && !cx.isCursorDefinition(cursor)) ||
        !map_add(w->parse->arena, &w->lowered, place_key(w, cursor)))
        return;
    Node *declaration = c_variable(w, cursor);
    declaration->kids[0]->name = c_full_name(w, cursor);
    declare(w, declaration);
}

/* What clang makes from a template or a lambda, which are lowered as they are written. */
static bool is_generated(CXCursor cursor)
{
    CXCursor pattern = cx.getSpecializedCursorTemplate(cursor);
    if (cx.isDeclaration(pattern.kind))
        return cx.equalLocations(cx.getCursorLocation(definition_of(pattern)),
                                 cx.getCursorLocation(cursor)) ||
               cx.equalLocations(cx.getCursorLocation(pattern), cx.getCursorLocation(cursor));
    return cx_is_class(cursor.kind) && !strncmp(cx_name(cursor), "(lambda", strlen("(lambda"));
}

static void add_declaration(Walker *w, CXCursor cursor)
{
    w->span = (Span){0};
    w->function = w->unit->top;
    w->owner = cx.getNullCursor();
    CXCursor scope = cx.getCursorSemanticParent(cursor);
    if (w->parse->job->is_cxx && (is_generated(cursor) || is_generated(scope)))
        return;
    Source *here = w->source;
    Source *scope_source =
        cx_is_class(scope.kind) && !cx_is_class(cursor.kind) ? c_project_source(w, scope) : NULL;
    if (scope_source) {
        w->source = scope_source;
        add_class(w, scope);
        w->source = here;
    }
    if (cx_is_function(cursor.kind)) {
        add_free_function(w, cursor);
    } else if (cx_is_class(cursor.kind)) {
        add_class(w, cursor);
    } else if (cursor.kind == CXCursor_VarDecl) {
        add_variable(w, cursor);
    } else if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
               cursor.kind == CXCursor_FriendDecl || cursor.kind == CXCursor_UnexposedDecl) {
        CursorList children = c_children(w, cursor);
        EACH(child, children)
            if (cx.isDeclaration(child->kind) && c_project_source(w, *child) == here)
                add_declaration(w, *child);
    }
}

/* The file's own come first, and those of one file are in its order. */
static int compare_functions(const void *a, const void *b)
{
    const Function *left = *(Function *const *)a;
    const Function *right = *(Function *const *)b;
    if (left->file != right->file)
        return left->file < right->file ? -1 : 1;
    if (left->span.start != right->span.start)
        return left->span.start < right->span.start ? -1 : 1;
    return strcmp(left->qualified, right->qualified);
}

Unit *c_unit(Parse *parse)
{
    Unit *unit = unit_new(&parse->sources.items->file);
    Walker w = {.parse = parse, .unit = unit, .arena = &unit->arena};
    EACH(cursor, parse->top)
        PUSH(parse->arena, w.pending, (Pending){*cursor, parse->sources.items});
    for (uint32_t i = 0; i < w.pending.count; i++) {
        w.source = w.pending.items[i].source;
        add_declaration(&w, w.pending.items[i].cursor);
        arena_reset(&w.scratch);
    }
    SORT(unit->functions, compare_functions);
    unit->top->span = (Span){0, parse->sources.items->given->text.length};
    unit->top->body = c_node(&w, N_BLOCK, unit->top->span, w.top);
    coverage_add_gaps(parse, unit);
    arena_free(&w.scratch);
    return unit;
}

/* Functions, methods, constructors and lambdas. */
#include "frontend/clang/walker.h"

static bool is_pack(CXCursor parameter)
{
    CXType type = cx.getCursorType(parameter);
    Sym spelling = type.kind == CXType_Unexposed ? cx_sym(cx.getTypeSpelling(type)) : SYM("");
    return sym_length(spelling) > 3 && !strcmp(spelling + sym_length(spelling) - 3, "...");
}

static void add_parameter(Walker *w, Function *function, CXCursor cursor)
{
    Parameter parameter = {
        .name = cx_name(cursor), .type = c_type_of(w, cursor), .span = c_name_span(w, cursor)};
    CXType type = cx.getCanonicalType(cx.getCursorType(cursor));
    if (!*parameter.name)
        parameter.name = sym_printf("unnamed@%u", function->parameters.count);
    /* An array parameter is a pointer, whatever length it states. */
    if (parameter.type && (parameter.type->flags & (TF_BUFFER | TF_POINTER)) == TF_BUFFER) {
        Type *pointer = arena_copy(w->arena, parameter.type, sizeof(Type));
        pointer->flags &= (uint16_t)~TF_BUFFER;
        pointer->length = 0;
        parameter.type = pointer;
    }
    if (w->parse->job->is_cxx) {
        parameter.flags |= type.kind == CXType_LValueReference && c_is_writable(type) ? PF_REFERENCE : 0;
        parameter.flags |= is_pack(cursor) ? PF_REST : 0;
        CXCursor initial = cx.Cursor_getVarDeclInitializer(cursor);
        parameter.initial = cx.isExpression(initial.kind) ? c_initialiser(w, initial, type) : NULL;
    }
    PUSH(w->arena, function->parameters, parameter);
}

/* `subject` is the member, or else part of the name of the base or of this same class. */
static Node *lower_member_initialiser(Walker *w, CXCursor subject, CXCursor value)
{
    Span span = {c_span(w, subject).start, c_span(w, value).end};
    span.end = MAX(span.start, span.end);
    if (subject.kind == CXCursor_MemberRef) {
        CXCursor member = cx.getCursorReferenced(subject);
        Node *self = node_new(w->arena, N_THIS, span, 0, NULL);
        Node *field =
            c_typed(node_field(w->arena, c_span(w, subject), self, cx_name(member)), c_type_of(w, member));
        Node *initial = c_initialiser(w, value, cx.getCursorType(member));
        return NODE(w->arena, N_ASSIGN, span, field, initial ? initial : c_null(w, span));
    }
    CursorList arguments = c_operands(w, c_bare(w, value));
    bool delegates = cx.equalCursors(cx.getCursorReferenced(subject), w->owner);
    Node *callee = node_new(w->arena, delegates ? N_THIS : N_SUPER, span, 0, NULL);
    if (delegates)
        callee = node_field(w->arena, span, callee, w->function->name);
    return c_call_node(w, span, callee, c_arguments(w, arguments.items, arguments.count, (CXType){0}));
}

static void lower_parts(Walker *w, Function *function, CursorList children)
{
    Function *outer = w->function;
    w->function = function;
    NodeList statements = {0};
    EACH(child, children) {
        if (child->kind == CXCursor_ParmDecl) {
            add_parameter(w, function, *child);
        } else if (function->flags & FN_CONSTRUCTOR && cx.isExpression(child->kind) &&
                   child > children.items && cx.isReference(child[-1].kind)) {
            PUSH(&w->scratch, statements, lower_member_initialiser(w, child[-1], *child));
        } else if (child->kind == CXCursor_CompoundStmt || child->kind == CXCursor_CXXTryStmt ||
                   child->kind == CXCursor_UnexposedStmt) {
            Node *body = c_statement(w, *child);
            for (uint32_t i = 0; i < (body->kind == N_BLOCK ? body->count : 1); i++)
                PUSH(&w->scratch, statements, body->kind == N_BLOCK ? body->kids[i] : body);
            function->body_span = body->span;
            function->body = c_node(w, N_BLOCK, body->span, statements);
        }
    }
    w->function = outer;
}

static Function *function_at(Walker *w, Span span)
{
    Function *function = NEW(w->arena, Function);
    *function = (Function){.unit = w->unit, .file = &w->source->file, .span = span};
    return function;
}

/* A method that is an operator is named by the operator alone. */
static void name_function(Walker *w, Function *function, CXCursor cursor)
{
    function->name = c_plain_name(w, cursor);
    function->qualified = c_full_name(w, cursor);
    function->name_span = c_name_span(w, cursor);
    CXCursor scope = cx.getCursorSemanticParent(cursor);
    if (cx_is_class(scope.kind)) {
        function->owner_name = c_plain_name(w, scope);
        function->name = c_method_name(function->name);
        w->owner = scope;
    } else if (strstr(function->name, "$$")) {
        function->name = sym(strrchr(function->name, '$') + 1);
    }
}

/* A parameter of the function that this one returns is among its children too. */
static CursorList own_parts(Walker *w, CXCursor cursor)
{
    CursorList children = c_children(w, cursor);
    int count = cx.Cursor_getNumArguments(cursor);
    CursorList parts = {0};
    for (int i = 0; i < count; i++)
        PUSH(&w->scratch, parts, cx.Cursor_getArgument(cursor, (unsigned)i));
    EACH(child, children)
        if (count < 0 || child->kind != CXCursor_ParmDecl)
            PUSH(&w->scratch, parts, *child);
    return parts;
}

Function *c_function(Walker *w, CXCursor cursor, Class *owner)
{
    Span outer = w->span;
    Function *function = function_at(w, w->span = c_span(w, cursor));
    function->owner = owner;
    name_function(w, function, cursor);
    if (cursor.kind == CXCursor_Constructor || cx.getTemplateCursorKind(cursor) == CXCursor_Constructor)
        function->flags |= FN_CONSTRUCTOR;
    function->flags |= cx.CXXMethod_isStatic(cursor) ? FN_STATIC : 0;
    function->flags |= cx.getCursorLinkage(cursor) == CXLinkage_Internal ? FN_PRIVATE : 0;
    function->flags |= c_has_attribute(w, cursor, " format __format__ ") ? FN_PRINTF : 0;
    function->result = cx.isInvalidDeclaration(cursor) ? NULL : c_type(w, cx.getCursorResultType(cursor));
    lower_parts(w, function, own_parts(w, cursor));
    CXType type = cx.getCanonicalType(cx.getCursorType(cursor));
    if (type.kind == CXType_FunctionProto && cx.isFunctionTypeVariadic(type))
        PUSH(w->arena, function->parameters,
             (Parameter){.name = SYM("..."), .span = function->name_span, .flags = PF_REST});
    if (function->body && map_find(&w->source->put_off, function->body_span.start + 1)) {
        function->body = NULL;
        function->body_span = (Span){0};
    }
    function->flags |= function->body ? 0 : FN_ABSTRACT;
    const Token *lost =
        function->body ? coverage_first_lost(w->parse, w->source, cursor, function->span) : NULL;
    if (lost && !(function->flags & FN_BROKEN)) {
        function->flags |= FN_BROKEN;
        function->problem = coverage_reason(w->parse, w->source, function->span, lost);
        function->problem_span = (Span){lost->start, token_end(lost)};
    }
    w->span = outer;
    return function;
}

/* A capture with a value of its own is a variable in a block around the closure. */
Node *c_lambda(Walker *w, CXCursor cursor, Span span)
{
    CursorList children = c_children(w, cursor);
    NodeList block = {0};
    EACH(child, children) {
        CXCursor variable = cx.getCursorReferenced(*child);
        if (child->kind == CXCursor_VariableRef &&
            cx.equalLocations(cx.getCursorLocation(variable), cx.getCursorLocation(*child)))
            PUSH(&w->scratch, block, c_variable(w, variable));
    }
    Node *value = node_new(w->arena, N_FUNCTION, span, 0, NULL);
    value->function = function_at(w, span);
    value->function->name_span = (Span){span.start, span.start + 1};
    value->function->parent = w->function == w->unit->top ? NULL : w->function;
    lower_parts(w, value->function, children);
    if (!value->function->body)
        value->function->body = node_new(w->arena, N_BLOCK, span, 0, NULL);
    if (!value->function->parent) {
        value->function->qualified = sym_printf("lambda@%u", span.start);
        PUSH(w->arena, w->unit->functions, value->function);
    }
    PUSH(&w->scratch, block, value);
    return block.count == 1 ? value : c_node(w, N_BLOCK, span, block);
}

Node *c_target(Walker *w, CXCursor variable)
{
    Span span = c_name_span(w, variable);
    if (variable.kind == CXCursor_VarDecl)
        return c_name(w, span, cx_name(variable));
    CursorList fields = c_fields(w, cx.getCursorType(variable));
    CursorList children = c_children(w, variable);
    NodeList names = {0};
    EACH(child, children)
        if (child->kind == CXCursor_UnexposedDecl)
            PUSH(&w->scratch, names,
                 c_typed(c_name(w, c_name_span(w, *child), cx_name(*child)), c_type_of(w, *child)));
    if (fields.count != names.count)
        return c_node(w, N_LIST, span, names);
    for (uint32_t i = 0; i < names.count; i++) {
        Node *key = node_named(w->arena, N_STRING, span, cx_name(fields.items[i]));
        names.items[i] = NODE(w->arena, N_PAIR, span, key, names.items[i]);
    }
    return c_node(w, N_RECORD, span, names);
}

/* Calls, which in libclang's tree are also constructions, overloaded operators and literals with a suffix. */
#include "frontend/clang/walker.h"

/* They give their argument back. */
static const char identities[] =
    " std::move std::forward std::ref std::cref std::as_const std::make_optional $cast ";

static bool is_among(Sym name, const char *list)
{
    return name && token_in(&(Token){.text = name, .length = (uint32_t)sym_length(name)}, list);
}

Node *c_call_node(Walker *w, Span span, Node *callee, NodeList arguments)
{
    NodeList kids = {0};
    PUSH(&w->scratch, kids, callee);
    EACH(argument, arguments)
        PUSH(&w->scratch, kids, *argument);
    return c_node(w, N_CALL, span, kids);
}

static bool is_default_argument(CXCursor argument)
{
    return argument.kind == CXCursor_UnexposedExpr && cx.Range_isNull(cx.getCursorExtent(argument));
}

NodeList c_arguments(Walker *w, const CXCursor *arguments, uint32_t count, CXType prototype)
{
    prototype = c_canonical(prototype);
    if (prototype.kind == CXType_Pointer)
        prototype = cx.getPointeeType(prototype);
    int known = prototype.kind == CXType_FunctionProto ? cx.getNumArgTypes(prototype) : -1;
    NodeList nodes = {0};
    for (uint32_t i = 0; i < count && !is_default_argument(arguments[i]); i++) {
        Node *node = c_expression(w, arguments[i]);
        /* With no prototype, an address is there to be written, and so is a buffer that comes first. */
        bool seems_written =
            node->kind == N_ADDRESS || (i == 0 && node->type && node->type->flags & TF_BUFFER);
        if ((int)i < known ? c_is_writable(cx.getArgType(prototype, i)) : known < 0 && seems_written)
            node->flags |= node->kind == N_NULL || node->kind == N_STRING ? 0 : NF_WRITABLE;
        PUSH(&w->scratch, nodes, node);
    }
    return nodes;
}

/* The GNU attribute shows only in the spelling of the type, where a parameter's would be in parentheses. */
static bool has_noreturn_type(CXCursor function)
{
    int depth = 0;
    for (const char *at = cx_sym(cx.getTypeSpelling(cx.getCursorType(function))); *at; at++) {
        if (!depth && !strncmp(at, "__attribute__((noreturn))", strlen("__attribute__((noreturn))")))
            return true;
        depth += (*at == '(') - (*at == ')');
    }
    return false;
}

static bool never_returns(Walker *w, CXCursor function)
{
    static const bool answers[] = {false, true};
    if (!cx_is_function(function.kind))
        return false;
    const bool *known = map_find(&w->callees, KEY_OF(function.data[0]));
    if (!known) {
        known = &answers[has_noreturn_type(function) ||
                         c_has_attribute(w, function, " noreturn _Noreturn __noreturn__ ")];
        *map_slot(w->parse->arena, &w->callees, KEY_OF(function.data[0])) = (void *)known;
    }
    return *known;
}

/* A library's macro that wraps its one literal in a lambda is known by its name; NULL for any other call. */
static Node *lower_wrapped_literal(Walker *w, Span span, CXCursor callee)
{
    const Token *name = c_token_from(w, span.start);
    if (name->kind != TOKEN_NAME || name[2].kind != TOKEN_STRING || token_end(name + 3) != span.end ||
        c_bare(w, callee).kind != CXCursor_LambdaExpr)
        return NULL;
    CXFile file = NULL;
    cx.getSpellingLocation(cx.getCursorLocation(c_bare(w, callee)), &file, NULL, NULL, NULL);
    if (source_of(w->parse, file))
        return NULL;
    Node *literal = c_string(w, token_sym(name + 2), span);
    return NODE(w->arena, N_CALL, span, c_name(w, span, token_sym(name)), literal);
}

/* The operands come as the first, then the operator, then the rest. */
static Node *lower_operator_call(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    Node *wrapped = lower_wrapped_literal(w, span, operands.items[0]);
    if (wrapped)
        return wrapped;
    CXCursor callee = c_bare(w, operands.items[1]);
    CXCursor function = cx.getCursorReferenced(callee);
    Sym spelling = c_method_name(cx_name(function));
    Node *first = c_expression(w, operands.items[0]);
    bool is_method = function.kind == CXCursor_CXXMethod;
    bool is_closure = first->kind == N_FUNCTION || (first->type && first->type->kind == T_FUNCTION);
    bool is_library = !cx_is_function(function.kind) || !c_project_source(w, function);
    NodeList rest =
        c_arguments(w, operands.items + 2, operands.count - 2,
                    is_method && !is_stand_in(w->parse, function) ? cx.getCursorType(function) : (CXType){0});
    if (spelling == SYM("()") && (is_closure || is_library))
        return c_typed(c_call_node(w, span, first, rest), c_type_of(w, cursor));
    if (!is_library && spelling != SYM("=") && !cx.CXXMethod_isDefaulted(function)) {
        c_want(w, function);
        if (is_method)
            return c_typed(c_call_node(w, span, node_field(w->arena, span, first, spelling), rest),
                           c_type_of(w, cursor));
        Node *name = c_name(w, span, c_full_name(w, function));
        return c_typed(rest.count ? NODE(w->arena, N_CALL, span, name, first, rest.items[0])
                                  : NODE(w->arena, N_CALL, span, name, first),
                       c_type_of(w, cursor));
    }
    if (spelling == SYM("++") || spelling == SYM("--") || !rest.count) {
        bool unwraps = spelling == SYM("*") && (!first->type || !first->type->kind ||
                                                c_is_wrapper(w, cx.getCursorType(operands.items[0])));
        return unwraps ? first : c_unary(w, span, spelling, first, rest.count > 0);
    }
    const Type *type = c_type_of(w, cursor);
    rest.items[0]->flags &= (uint16_t)~NF_WRITABLE;
    if (spelling == SYM("+") && type && type->kind == T_TEXT && first->kind != N_CONCAT)
        return c_typed(NODE(w->arena, N_CONCAT, span, first, rest.items[0]), type);
    if (spelling == SYM("+=") && type && type->kind == T_TEXT)
        return node_operation(w->arena, N_ASSIGN, span, OP_CONCAT, first, rest.items[0]);
    return c_typed(c_binary(w, span, spelling, first, rest.items[0]), type);
}

/* The calls on what the IR takes for its content, or that only change a type; NULL for any other. */
static Node *simplify_method(Walker *w, CXCursor callee, Node *call)
{
    CXCursor method = cx.getCursorReferenced(callee);
    Node *object = call->kids[0]->kids[0];
    Sym name = call->kids[0]->name;
    if (method.kind == CXCursor_ConversionFunction)
        return c_project_source(w, method) && name != SYM("operator bool") ? NULL : object;
    if (!is_among(name, " get value has_value value_or reset lock load ") ||
        method.kind != CXCursor_CXXMethod ||
        !c_is_wrapper(w, cx.getCursorType(cx.getCursorSemanticParent(method))))
        return NULL;
    Node *argument = call->count > 1 ? call->kids[1] : c_null(w, call->span);
    if (name == SYM("has_value"))
        return node_operation(w->arena, N_BINARY, call->span, OP_NOT_EQUAL, object, argument);
    if (name == SYM("value_or"))
        return node_operation(w->arena, N_BINARY, call->span, OP_COALESCE, object, argument);
    return name == SYM("reset") ? NODE(w->arena, N_ASSIGN, call->span, object, argument) : object;
}

/* `10min` has its number only in its text. */
static Node *lower_suffixed(Walker *w, CXCursor cursor, Node *call)
{
    static const struct {
        const char *suffix, *unit;
    } units[] = {
        {"h", "hours"}, {"min", "minutes"}, {"s", "seconds"}, {"ms", "milliseconds"}, {"us", "microseconds"}};
    if (call->count > 1 && call->kids[1]->kind == N_STRING)
        return c_typed(call->kids[1], call->type);
    Token token = token_spelled_at(w->parse, cx.getCursorLocation(cursor));
    char *digits = arena_alloc(&w->scratch, token.length + 1);
    for (size_t i = 0, length = 0; i < token.length && strchr("0123456789.'", token.text[i]); i++)
        if (token.text[i] != '\'')
            digits[length++] = token.text[i];
    Node *callee = call->kids[0];
    const char *suffix = strrchr(callee->name, '"') + 1;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (!strcmp(suffix, units[i].suffix))
            callee = c_name(w, call->span, sym_printf("std::chrono::%s", units[i].unit));
    return c_typed(
        NODE(w->arena, N_CALL, call->span, callee, node_number_spelled(w->arena, call->span, digits)),
        call->type);
}

/* The standard functions whose meaning is in their template arguments; NULL for any other. */
static Node *simplify_function(Walker *w, CXCursor cursor, Node *call)
{
    Sym name = call->kids[0]->name;
    NodeList arguments = {call->kids + 1, call->count - 1, 0};
    if (arguments.count && is_among(name, identities)) {
        arguments.items[0]->flags &= (uint16_t)~NF_WRITABLE;
        if (name == SYM("$cast"))
            return c_typed(NODE(w->arena, N_CAST, call->span, arguments.items[0]), call->type);
        return name == SYM("std::move") && arguments.count > 1 ? NULL : arguments.items[0];
    }
    if (!strncmp(name, "std::operator\"\"", strlen("std::operator\"\"")))
        return lower_suffixed(w, cursor, call);
    if (name == SYM("std::make_pair") && arguments.count == 2)
        return c_pair(w, call->span, arguments.items[0], arguments.items[1]);
    if (is_among(name, " std::make_unique std::make_shared ") && call->type && call->type->reference)
        return c_new_object(w, call->span, cx.getCursorType(cursor), arguments);
    const Token *unit = c_token_from(w, call->kids[0]->span.end) - 2;
    if (is_among(name, " std::chrono::duration_cast std::chrono::time_point_cast std::chrono::floor ") &&
        token_in(unit, " microseconds milliseconds seconds minutes hours days weeks "))
        call->kids[0] = c_name(w, call->kids[0]->span, sym_printf("std::chrono::%s", token_sym(unit)));
    const Token *open =
        name == SYM("std::get") && arguments.count == 1 ? c_token_from(w, call->kids[0]->span.end) - 3 : NULL;
    if (open && token_is(open, "<") && open[1].kind == TOKEN_NUMBER)
        return NODE(w->arena, N_INDEX, call->span, arguments.items[0],
                    node_number_spelled(w->arena, call->span, token_sym(open + 1)));
    return NULL;
}

static Node *lower_plain_call(Walker *w, CXCursor cursor, Span span, CursorList operands)
{
    Node *callee = c_expression(w, operands.items[0]);
    CXCursor function = cx.getCursorReferenced(cursor);
    CXType prototype = cx.getCursorType(cx_is_function(function.kind) ? function : operands.items[0]);
    /* A forwarding reference binds to anything, so only the template says what is meant to be written. */
    CXCursor pattern = cx.getSpecializedCursorTemplate(function);
    if (pattern.kind == CXCursor_FunctionTemplate)
        prototype = cx.getCursorType(pattern);
    if (cx_is_function(function.kind) && is_stand_in(w->parse, function))
        prototype = (CXType){0};
    Node *call =
        c_call_node(w, span, callee, c_arguments(w, operands.items + 1, operands.count - 1, prototype));
    /* C takes a function that nothing declares to give an `int`. */
    if (prototype.kind != CXType_FunctionNoProto)
        call->type = c_type_of(w, cursor);
    Node *simpler = NULL;
    if (callee->kind == N_FIELD && w->parse->job->is_cxx)
        simpler = simplify_method(w, c_bare(w, operands.items[0]), call);
    else if (callee->name == SYM("expect") && call->count == 3 && cx_name(function) != callee->name)
        simpler = call->kids[1];
    else if (callee->kind == N_NAME && w->parse->job->is_cxx)
        simpler = simplify_function(w, cursor, call);
    if (simpler)
        return simpler;
    return never_returns(w, function) ? NODE(w->arena, N_THROW, span, call) : call;
}

Node *c_call(Walker *w, CXCursor cursor, Span span)
{
    CursorList operands = c_operands(w, cursor);
    int count = cx.Cursor_getNumArguments(cursor);
    if (count < 0 || operands.count <= (uint32_t)count)
        return c_construction(w, cursor, span, operands);
    if (count > 0 && cx.Cursor_getArgument(cursor, 0).data[1] == operands.items[0].data[1])
        return lower_operator_call(w, cursor, span, operands);
    return lower_plain_call(w, cursor, span, operands);
}

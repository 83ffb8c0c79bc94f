/* Reads libclang's errors for the names that a missing header would have declared. */
#include "base/bytes.h"
#include "frontend/clang/parse.h"

typedef struct {
    Parse *parse;
    Map unknown;
    bool learned;
} Lesson;

bool stand_in_add(Parse *parse, Sym name, StandInKind kind, Sym text)
{
    Repairs *repairs = &parse->repairs;
    void **slot = map_slot(parse->arena, &repairs->by_name, KEY_OF(name));
    StandIn *stand_in = *slot;
    if (stand_in && stand_in->kind >= kind)
        return false;
    if (!stand_in) {
        *slot = stand_in = NEW(parse->arena, StandIn);
        PUSH(parse->arena, repairs->all, stand_in);
    }
    *stand_in = (StandIn){name, kind, text};
    return true;
}

Sym stand_in_full_name(const Parse *parse, Sym name, bool is_type)
{
    const Repairs *repairs = &parse->repairs;
    if (!repairs->all.count)
        return name;
    size_t first = strcspn(name, "$");
    Sym alias = map_find(&repairs->full_names, KEY_OF(sym_n(name, first)));
    if (alias)
        name = sym_printf("%s%s", alias, name + first);
    else if (is_type && repairs->namespaces.count == 1 && !name[first])
        name = sym_printf("%s::%s", repairs->namespaces.items[0], name);
    if (!strstr(name, "$$"))
        return name;
    char *text = arena_strndup(parse->arena, name, sym_length(name));
    for (char *at = text; (at = strstr(at, "$$"));)
        at[0] = at[1] = ':';
    return sym(text);
}

static bool starts(Sym message, const char *text)
{
    return strncmp(message, text, strlen(text)) == 0;
}

/* The last text between quotes, which for a type is the one after `aka`. */
static Sym last_quoted(Sym message)
{
    const char *end = strrchr(message, '\'');
    const char *start = end ? memrchr(message, '\'', (size_t)(end - message)) : NULL;
    return start ? sym_n(start + 1, (size_t)(end - start - 1)) : SYM("");
}

static void add_macro(Lesson *lesson, const Token *name, const char *definition)
{
    lesson->learned |= stand_in_add(lesson->parse, token_sym(name), STAND_IN_MACRO, sym(definition));
}

static bool is_expanded(Lesson *lesson, const Source *source, const Token *token)
{
    CXTranslationUnit tree = lesson->parse->tree;
    CXCursor cursor = cx.getCursor(tree, cx.getLocationForOffset(tree, source->handle, token->start));
    return (cursor.kind == CXCursor_MacroExpansion || cursor.kind == CXCursor_TypeRef ||
            cursor.kind == CXCursor_DeclRefExpr) &&
           cx_name(cursor) == token_sym(token);
}

/* `"%" PRIkey` ends a conversion. Any other unknown text is marked, to become a hole. */
static void add_text_macro(Lesson *lesson, const Token *name)
{
    const Token *before = name - 1;
    uint32_t end = before->kind == TOKEN_STRING ? before->length - 1 : 0;
    while (end && byte_in(before->text[end - 1], "0123456789-+.*#"))
        end--;
    Sym marked = sym_printf("\\%03o%s\\%03o", UNKNOWN_TEXT_MARK, token_sym(name), UNKNOWN_TEXT_MARK);
    add_macro(lesson, name,
              sym_printf("%s \"%s\"", token_is(name + 1, "(") ? "(...)" : "",
                         end && before->text[end - 1] == '%' ? "ld" : marked));
}

static bool starts_statement(const Token *token)
{
    return token_statement_start(token) == token || token_in(token - 1, " : ");
}

/* An unknown macro with arguments, where only a declaration can stand. */
static void add_declaring_macro(Lesson *lesson, const Token *name)
{
    const Token *next = token_past_parentheses(name + 1);
    bool is_type = (starts_statement(name) || token_starts_declaration(name - 1)) &&
                   (token_is(next, "*") || (token_is_identifier(next) && token_in(next + 1, " ( ; [ , = ") &&
                                            !(token_looks_like_macro(next) && next->starts_line)));
    if (!token_is(next, "{") || !starts_statement(name))
        add_macro(lesson, name, is_type ? "(...) $any" : "(...)");
}

/* Whether a name stands where only an attribute or nothing could. */
static bool stands_for_nothing(const Token *name)
{
    const Token *next = name + 1;
    if (name->in_directive && next->starts_line)
        return false;
    while (next->in_directive && !name->in_directive)
        next++;
    if (token_in(name - 1, " class struct "))
        return token_is_identifier(next) && token_in(next + 1, " { : final ");
    bool follows_declarator =
        token_is(name - 1, ")") || (token_is_identifier(name - 1) && !token_is(name - 2, "define") &&
                                    (name[-2].kind == TOKEN_NAME || token_in(name - 2, " * & ")));
    if (follows_declarator && name[-1].in_directive == name->in_directive && token_in(next, " ; { , = ) "))
        return true;
    if (name->starts_line && next->starts_line && starts_statement(name) && token_looks_like_macro(next))
        return true;
    if (token_starts_declaration(next))
        return !token_in(next, " const volatile ") || next[1].kind == TOKEN_NAME;
    if (!next->kind || token_is(next, "}"))
        return starts_statement(name) && token_in(name - 1, " ; } ");
    return token_is_identifier(next) && (next[1].kind == TOKEN_NAME || token_in(next + 1, " * & "));
}

/* `later` is the second of the string and its neighbour. A directive ends with its line. */
static bool is_text_beside(const Token *text, const Token *later)
{
    return text->kind == TOKEN_STRING && !(later->starts_line && later[-1].in_directive) &&
           !token_is(text - 1, "extern");
}

/* True when the token is taken for an unknown macro. */
static bool learn_macro(Lesson *lesson, const Source *source, const Token *name, bool in_declaration)
{
    if (!token_looks_like_macro(name) || token_in(name - 1, " define . -> :: # ## "))
        return false;
    bool beside_text = is_text_beside(name - 1, name) || is_text_beside(name + 1, name + 1);
    bool has_arguments = token_is(name + 1, "(");
    if (!(beside_text || (has_arguments ? in_declaration : stands_for_nothing(name))) ||
        is_expanded(lesson, source, name))
        return false;
    if (beside_text)
        add_text_macro(lesson, name);
    else if (has_arguments)
        add_declaring_macro(lesson, name);
    else
        add_macro(lesson, name, "");
    return true;
}

/* A call with a type among its arguments is of a macro. The stand-in calls its own name without the type. */
static void learn_type_argument(Lesson *lesson, const Token *type)
{
    enum { MAX_TOKENS = 200 };
    int position = 0;
    const Token *at = type - 1;
    for (int depth = 0; at->kind && type - at < MAX_TOKENS && (depth || !token_is(at, "(")); at--) {
        depth += token_is(at, ")") - token_is(at, "(");
        position += !depth && token_is(at, ",");
    }
    const Token *name = at - 1;
    if (!token_is(at, "(") || !token_is_identifier(name) || token_in(name - 1, " . -> :: ") ||
        !token_in(type - 1, " ( , "))
        return;
    Buffer leading = {0};
    buffer_puts(&leading, "");
    for (int i = 0; i < position; i++)
        buffer_printf(&leading, "a%d, ", i);
    Sym called = token_sym(name);
    add_macro(lesson, name,
              sym_printf("(%stype, ...) %s(%s0, ##__VA_ARGS__)", leading.data, called, leading.data));
    buffer_free(&leading);
    map_add(lesson->parse->arena, &lesson->unknown, KEY_OF(called));
}

static void learn_syntax(Lesson *lesson, const Fault *fault, const Token *token)
{
    Sym message = fault->message;
    if (fault->is_misplaced_type) {
        learn_type_argument(lesson, token);
        return;
    }
    if (starts(message, "expected '(' for function-style cast") && token[-1].kind == TOKEN_NAME) {
        learn_type_argument(lesson, token - 1);
        return;
    }
    /* A loop macro only lacks a semicolon, which clang supplies. */
    if (starts(message, "expected ';' after expression"))
        return;
    bool in_declaration = strstr(message, "declara") || strstr(message, "specifier") ||
                          strstr(message, "parameter") || starts(message, "expected identifier");
    if (learn_macro(lesson, fault->source, token, in_declaration))
        return;
    in_declaration |= starts(message, "expected ')'") && token_is(token_statement_start(token) + 1, "(") &&
                      token_statement_start(token)->text[-(token_statement_start(token)->start > 0)] == '\n';
    for (const Token *at = token_statement_start(token); at <= token; at++)
        if (learn_macro(lesson, fault->source, at, in_declaration) || token_in(at, " ( = "))
            return;
}

/* A qualified name is left alone: it may be a nested class, which the prelude cannot define. */
static void learn_incomplete(Lesson *lesson, Sym message)
{
    Parse *parse = lesson->parse;
    Sym type = last_quoted(message);
    const Token *at = tokens_of(parse->arena, (Text){type, (uint32_t)sym_length(type)}).items;
    while (token_in(at, " const volatile "))
        at++;
    bool is_union = token_is(at, "union");
    at += token_in(at, " struct union class ");
    if (!token_is_identifier(at) || at[1].kind)
        return;
    Sym name = token_sym(at);
    Sym text = parse->job->is_cxx && !is_union
                   ? sym_printf("struct %s : $any { $constructor(%s) };", name, name)
                   : sym_printf("%s %s {};", is_union ? "union" : "struct", name);
    lesson->learned |= stand_in_add(parse, sym_printf("struct %s", name), STAND_IN_DEFINITION, text);
}

static void withdraw(Lesson *lesson, Sym name)
{
    const StandIn *stand_in = map_find(&lesson->parse->repairs.by_name, KEY_OF(name));
    if (stand_in && stand_in->kind != STAND_IN_MACRO)
        lesson->learned |= stand_in_add(lesson->parse, name, STAND_IN_WITHDRAWN, NULL);
}

static bool names_unknown(Sym message, const Token *token)
{
    static const char *const openings[] = {
        "unknown type name",     "use of undeclared identifier", "no template named",
        "no type named",         "expected class name",          "expected namespace name",
        "unknown template name", "must use 'struct' tag",
    };
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (starts(message, openings[i]))
            return true;
    return starts(message, "no member named") && token_is(token - 1, "::");
}

static void learn_name(Lesson *lesson, const Fault *fault, const Token *token)
{
    Parse *parse = lesson->parse;
    bool is_cast_operand = token_is(token - 1, ")") && starts(fault->message, "use of");
    if (!is_cast_operand && learn_macro(lesson, fault->source, token, false))
        return;
    Sym name = usage_qualified_name(token);
    if (parse->job->is_cxx && (name == SYM("std") || starts(name, "std$$")) && !parse->has_standard_headers) {
        lesson->learned = parse->repairs.needs_standard_headers = true;
        return;
    }
    map_add(parse->arena, &lesson->unknown, KEY_OF(name));
    fault->source->has_errors = true;
    if (!token_is(token + 1, "::") &&
        (starts(fault->message, "unknown type") || starts(fault->message, "no type") ||
         starts(fault->message, "expected class")))
        lesson->learned |= stand_in_add(parse, name, STAND_IN_TYPE, NULL);
}

/* clang drops a cast that it cannot do, with its operand. A call of `$cast` has the same type. */
static void learn_cast(Lesson *lesson, Source *source, const Token *cast)
{
    memcpy(memset(source->text + cast->start, ' ', cast->length), "$cast", strlen("$cast"));
    stand_in_add(lesson->parse, SYM("$cast"), STAND_IN_DEFINITION,
                 SYM("template <class $T, class $A> $T $cast($A &&);"));
    lesson->learned = true;
}

/* It drops a subscript too, but keeps a call. The file's own text still tells which it was. */
static void learn_subscript(Lesson *lesson, Source *source, const Token *open)
{
    const Token *close = open;
    for (int depth = 1; depth && close->kind; depth += token_is(close, "[") - token_is(close, "]"))
        close++;
    if (!close->kind)
        return;
    source->text[open->start] = '(';
    source->text[close->start] = ')';
    lesson->learned = true;
}

/* C reads `unknown_t (*name)(int)` as a function called `unknown_t`. */
static void learn_result_type(Lesson *lesson, const Token *token)
{
    for (const Token *at = token_statement_start(token); at <= token; at++)
        if (token_is_identifier(at) && token_is(at + 1, "(") && token_is(at + 2, "*"))
            lesson->learned |= stand_in_add(lesson->parse, token_sym(at), STAND_IN_TYPE, NULL);
}

static void learn_from(Lesson *lesson, const Fault *fault)
{
    Sym message = fault->message;
    if (fault->clash) {
        withdraw(lesson, fault->clash);
        withdraw(lesson, sym_printf("struct %s", fault->clash));
    }
    if (fault->clash || !fault->source)
        return;
    const Token *token = token_at(source_tokens(lesson->parse, fault->source), fault->offset);
    if (token_in(token, " bool true false ") && names_unknown(message, token)) {
        lesson->learned |=
            stand_in_add(lesson->parse, SYM("bool"), STAND_IN_DEFINITION, SYM("#include <stdbool.h>"));
    } else if (token_is_identifier(token) && names_unknown(message, token)) {
        learn_name(lesson, fault, token);
    } else if (token_in(token, " static_cast dynamic_cast const_cast reinterpret_cast ") &&
               strstr(message, "cast")) {
        learn_cast(lesson, fault->source, token);
    } else if (token_is(token, "[") && !token->in_directive && strstr(message, "subscript") &&
               !strstr(message, "incomplete")) {
        learn_subscript(lesson, fault->source, token);
    } else if (starts(message, "function cannot return function")) {
        learn_result_type(lesson, token);
    } else if (strstr(message, "incomplete")) {
        if (!learn_macro(lesson, fault->source, token - 1, false) &&
            !starts(message, "incomplete definition"))
            learn_incomplete(lesson, message);
        fault->source->has_errors = true;
    } else if (strstr(message, "expected") || strstr(message, "specifier") || strstr(message, "parameter")) {
        learn_syntax(lesson, fault, token);
    }
}

/* A variable has no type when its value has an error. In a condition clang then drops it whole. */
static void retype_variables(Lesson *lesson, Source *source)
{
    TokenList tokens = source_tokens(lesson->parse, source);
    EACH(keyword, tokens) {
        const Token *name = keyword + 1;
        if (!token_is(keyword, "auto"))
            continue;
        while (token_in(name, " * & && const "))
            name++;
        if (!token_is(name + 1, "=") || !coverage_lacks_variable(name))
            continue;
        memcpy(source->text + keyword->start, "$any", keyword->length);
        stand_in_add(lesson->parse, SYM("$any"), STAND_IN_DEFINITION, SYM(""));
        lesson->learned = true;
    }
}

bool repair_learn(Parse *parse)
{
    Lesson lesson = {.parse = parse};
    if (parse->job->is_cxx && (parse->missing.count || parse->job->lacks_context))
        parse->repairs.needs_standard_headers = true;
    EACH(fault, parse->faults)
        learn_from(&lesson, fault);
    parse->sources.items->has_errors = true;
    EACH(source, parse->sources)
        if (source->has_errors)
            lesson.learned |= usage_learn(parse, source, &lesson.unknown);
    /* Only as a last resort, since a stand-in may yet give the variable its own type. */
    bool is_stuck = !lesson.learned;
    EACH(source, parse->sources)
        if (is_stuck && parse->job->is_cxx && source->tokens.items)
            retype_variables(&lesson, source);
    return lesson.learned;
}

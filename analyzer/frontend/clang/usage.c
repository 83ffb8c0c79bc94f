/* Tells from the tokens around an unknown name whether it is a type, a constant or an object.
 *
 * A qualified name is made one identifier in place, `a::b` becoming `a$$b`, and loses its template arguments.
 * Its stand-in then needs no guess at which qualifiers are namespaces or what parameters a template has. */
#include <ctype.h>

#include "frontend/clang/parse.h"

static Sym joined(const Token *first, const Token *last)
{
    Sym name = token_sym(first);
    for (const Token *at = first + 2; at <= last; at += 2)
        name = sym_printf("%s$$%s", name, token_sym(at));
    return name;
}

Sym usage_qualified_name(const Token *last)
{
    const Token *first = last;
    while (token_is(first - 1, "::") && token_is_identifier(first - 2))
        first -= 2;
    return joined(first, last);
}

static bool is_cast(const Token *before, const Token *after)
{
    bool follows_name = token_is_identifier(before - 1) || token_in(before - 1, " if while switch sizeof ) ");
    return token_is(before, "(") && token_is(after, ")") && !follows_name && !after[1].starts_line &&
           (after[1].kind != TOKEN_MARK || token_in(after + 1, " ( { ~ ! "));
}

/* `before` and `after` are the tokens on each side of the name. */
static bool is_used_as_type(const Token *before, const Token *after, bool looks_constant)
{
    if (token_in(before, " new public protected private typedef typename ") ||
        (token_is(before, "=") && token_is(before - 2, "using")))
        return true;
    static const Token semicolon = {.text = ";", .length = 1};
    if (before->in_directive && !after->in_directive)
        before = &semicolon;
    else if (is_cast(before, after))
        return !before->in_directive || !looks_constant;
    if (token_is_identifier(after) || token_is(after, "const"))
        return !(after->starts_line && after[-1].in_directive) && !token_looks_like_macro(after);
    if ((token_is(before, "<") && token_in(after, " > >> ")) || (token_is(after, "{") && !looks_constant))
        return true;
    if (!looks_constant && token_in(before, " < , ") && token_in(after, " > >> ") &&
        !token_is_identifier(after + 1) && after[1].kind != TOKEN_NUMBER)
        return true;
    const Token *next = after;
    while (token_in(next, " * & && const "))
        next++;
    if (next == after)
        return false;
    if (token_in(next, " ) , > >> "))
        return true;
    if (!token_is_identifier(next) || !token_in(next + 1, " = ; , [ ( ) : "))
        return false;
    /* Between parentheses it may be a product, which is spaced evenly and tends to have a constant. */
    bool is_uneven = (token_end(after - 1) == after->start) != (token_end(next - 1) == next->start);
    return token_in(before, " ; { } : ") || token_starts_declaration(before) ||
           (token_in(before, " ( , ") && (is_uneven || !looks_constant));
}

static StandInKind kind_by_use(const Parse *parse, const Token *first, const Token *last, const Token *after)
{
    bool looks_constant =
        token_looks_like_macro(last) || (last->text[0] == 'k' && isupper((unsigned char)last->text[1]));
    if (is_used_as_type(first - 1, after, looks_constant))
        return STAND_IN_TYPE;
    if (token_is(after, "[") || (parse->job->is_cxx && token_in(after, " ( . -> ")))
        return STAND_IN_OBJECT;
    bool must_be_constant = token_is(first - 1, "case") || (token_is(first - 1, "[") && token_is(after, "]"));
    return looks_constant || must_be_constant || !parse->job->is_cxx ? STAND_IN_CONSTANT : STAND_IN_OBJECT;
}

static void note_using(Parse *parse, const Token *first, const Token *last, Sym name)
{
    Repairs *repairs = &parse->repairs;
    if (token_is(first - 1, "using"))
        *map_slot(parse->arena, &repairs->full_names, KEY_OF(token_sym(last))) = (void *)name;
    else if (!repairs->namespaces.count || repairs->namespaces.items[0] != name)
        PUSH(parse->arena, repairs->namespaces, name);
}

/* The tokens that it covers are stale until the next parse. */
static bool flatten(Source *source, const Token *first, const Token *after, Sym name)
{
    size_t length = token_end(after - 1) - first->start;
    if (after == first + 1 || memchr(first->text, '#', length))
        return false;
    for (size_t i = 0; i < length; i++)
        source->text[first->start + i] = (char)(i < sym_length(name) ? name[i] : ' ');
    return true;
}

static bool learn_use(Parse *parse, Source *source, const Token *first, const Token *last)
{
    Sym name = joined(first, last);
    if (token_in(first - 1, " using namespace ") && !token_is(last + 1, "=")) {
        note_using(parse, first, last, name);
        return false;
    }
    if (token_is(first - 1, "=") && token_in(first - 3, " using namespace "))
        *map_slot(parse->arena, &parse->repairs.full_names, KEY_OF(token_sym(first - 2))) = (void *)name;
    const Token *after = parse->job->is_cxx ? token_past_template_arguments(last + 1) : last + 1;
    if (after > last + 1 && token_is(after, "::") && token_is_identifier(after + 1)) {
        name = sym_printf("%s$$%s", name, token_sym(after + 1));
        last = after + 1;
        after += 2;
    }
    /* C declares a function by calling it. */
    if (!parse->job->is_cxx && token_is(after, "(") && !token_is(after + 1, "*"))
        return false;
    bool learned = stand_in_add(parse, name, kind_by_use(parse, first, last, after), NULL);
    return flatten(source, first, after, name) || learned;
}

bool usage_learn(Parse *parse, Source *source, const Map *unknown)
{
    bool learned = false;
    TokenList tokens = source_tokens(parse, source);
    for (const Token *first = tokens.items; first->kind && unknown->count; first++) {
        if (first->kind != TOKEN_NAME)
            continue;
        const Token *last = first;
        bool is_unknown = map_find(unknown, KEY_OF(token_sym(first))) != NULL;
        while (token_is(last + 1, "::") && token_is_identifier(last + 2) && token_is_identifier(first)) {
            last += 2;
            is_unknown = is_unknown || map_find(unknown, KEY_OF(joined(first, last)));
        }
        if (is_unknown && !token_in(first - 1, " . -> struct union enum define ifdef ifndef ") &&
            !(first->in_directive && !token_is(token_directive_start(first) + 1, "define")))
            learned |= learn_use(parse, source, first, last);
        first = last;
    }
    return learned;
}

/* The header that comes before the file, and declares the stand-ins.
 *
 * In C an unknown type is a number, which converts to and from any pointer; clang keeps a member access on
 * one as an expression that it could not check. In C++ it is a class that accepts anything. */
#include "base/words.h"
#include "frontend/clang/parse.h"

static const char C_HEADERS[] = "#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n";

/* As a string it picks one of the many overloads that its conversion to anything would leave open. */
static const char ANY_CLASS[] =
    "#include <string>\n"
    "#define $constructor(name) template <class... $A> name($A &&...);\n"
    "#define $binary(op) template <class $L, class $R> friend $any &operator op($L &&, $R &&) { throw 0; }\n"
    "#define $method(name) template <class... $T, class... $A> $any &name($A &&...) const;\n"
    "struct $any : std::string {\n"
    "$constructor($any) template <class $T> operator $T &() const; explicit operator bool() const;\n"
    "$any *operator->() const; $any &operator*() const; $any &operator++(); $any &operator++(int);\n"
    "$any *begin() const; $any *end() const; $method(operator())\n"
    "$any &operator()($any, $any = 0, $any = 0, $any = 0, $any = 0, $any = 0) const;\n"
    "template <class $A> $any &operator[]($A &&) const;\n"
    "$binary(+) $binary(-) $binary(*) $binary(/) $binary(%) $binary(<<) $binary(>>) $binary(|) $binary(&)\n"
    "$binary(==) $binary(!=) $binary(<) $binary(>) $binary(<=) $binary(>=) $binary(+=)\n";

static void write_member(Buffer *out, Map *written, Arena *arena, const Token *token, bool templates)
{
    const Token *after = token_past_template_arguments(token + 1);
    bool is_template = after > token + 1 && token_is(after, "(");
    if (is_template != templates || !token_is_identifier(token) || token_in(token, " begin end "))
        return;
    Sym name = token_sym(token);
    if (map_add(arena, written, KEY_OF(name)))
        buffer_printf(
            out, templates ? "#ifndef %s\n$method(%s)\n#endif\n" : "#ifndef %s\nstatic $any %s;\n#endif\n",
            name, name);
}

/* It has each member that the sources with errors ask of anything. */
static void write_any_class(Parse *parse, Buffer *out)
{
    buffer_puts(out, ANY_CLASS);
    Map written = {0};
    for (int templates = 1; templates >= 0; templates--)
        EACH(source, parse->sources) {
            TokenList tokens = source->has_errors ? source_tokens(parse, source) : (TokenList){0};
            EACH(token, tokens)
                if (token_is(token, ".") || token_is(token, "->"))
                    write_member(out, &written, parse->arena, token + 1, templates);
        }
    buffer_puts(out, "};\nnamespace std { string to_string(const $any &); }\n");
}

/* Libraries name their own numbers and characters after the standard ones: `gchar`, `apr_uint32_t`. */
static const char *plain_type_for(Sym name)
{
    static const struct {
        const char *ending, *type;
    } endings[] = {
        {"uchar", "unsigned char"},
        {"char", "char"},
        {"uint8", "unsigned char"},
        {"uint16", "unsigned short"},
        {"uint32", "unsigned"},
        {"uint64", "unsigned long"},
        {"int8", "signed char"},
        {"int16", "short"},
        {"int32", "int"},
        {"int64", "long"},
        {"uint", "unsigned"},
        {"gint", "int"},
        {"ulong", "unsigned long"},
        {"long", "long"},
        {"ssize", "long"},
        {"size", "unsigned long"},
        {"double", "double"},
        {"float", "float"},
        {"pointer", "void *"},
        {"boolean", "int"},
        {"bool", "int"},
    };
    size_t length = sym_length(name);
    length -= length > 2 && !strcmp(name + length - 2, "_t") ? 2 : 0;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t ending = strlen(endings[i].ending);
        if (length >= ending && !strncmp(name + length - ending, endings[i].ending, ending) &&
            !strchr(name, '$'))
            return endings[i].type;
    }
    return NULL;
}

static void write_stand_in(const StandIn *stand_in, bool is_cxx, uint32_t rank, Buffer *out)
{
    Sym name = stand_in->name;
    const char *plain = plain_type_for(name);
    if (stand_in->kind == STAND_IN_CONSTANT)
        buffer_printf(out, "enum { %s = %u };\n", name, STAND_IN_NUMBER + rank);
    else if (stand_in->kind == STAND_IN_OBJECT)
        buffer_printf(out, is_cxx ? "extern $any %s;\n" : "extern $any *%s;\n", name);
    else if (stand_in->kind == STAND_IN_TYPE && (plain || !is_cxx))
        buffer_printf(out, "typedef %s %s;\n", plain ? plain : "$any", name);
    else if (stand_in->kind == STAND_IN_TYPE)
        buffer_printf(out, "struct %s : $any { $constructor(%s) };\n", name, name);
    else if (stand_in->kind == STAND_IN_DEFINITION)
        buffer_printf(out, "%s\n", stand_in->text);
    else if (stand_in->kind == STAND_IN_MACRO)
        buffer_printf(out, "#define %s%s\n", name, stand_in->text);
    /* A call with a type among its arguments needs something to call. */
    if (stand_in->kind == STAND_IN_MACRO && is_cxx && strstr(stand_in->text, "__VA_ARGS__"))
        buffer_printf(out, "extern $any %s;\n", name);
}

void prelude_write(Parse *parse, Buffer *out)
{
    const Repairs *repairs = &parse->repairs;
    bool is_cxx = parse->job->is_cxx;
    buffer_puts(out, parse->job->lacks_context || repairs->all.count ? C_HEADERS : "");
    buffer_puts(out, repairs->needs_standard_headers ? STANDARD_CXX_INCLUDES : "");
    if (!repairs->all.count)
        return;
    if (is_cxx)
        write_any_class(parse, out);
    else
        buffer_puts(out, "typedef long $any;\n");
    for (uint32_t i = 0; i < repairs->all.count; i++)
        write_stand_in(repairs->all.items[i], is_cxx, i, out);
}

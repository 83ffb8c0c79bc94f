/* Type annotations. They are read as text with the quotes skipped, so a quoted one needs no second way. */
#include <string.h>

#include "base/bytes.h"
#include "frontend/python/python.h"

enum { MAX_TYPE_DEPTH = 16 };

typedef struct {
    Lowerer *l;
    const char *at, *end;
    Span span;
} Reader;

/* What is in a type's brackets. */
typedef struct {
    const Type *first, *last;
} Arguments;

static const Type none_type;

static const Type *read_union(Reader *reader, unsigned depth);

/* The next character that matters, or NUL at the end. */
static char peek(Reader *reader)
{
    while (reader->at < reader->end && strchr(" \t\r\n\\'\"()", *reader->at))
        reader->at++;
    return reader->at < reader->end ? *reader->at : '\0';
}

static bool take(Reader *reader, char expected)
{
    bool found = peek(reader) == expected;
    reader->at += found;
    return found;
}

/* NULL when no name is next. */
static Node *read_path(Reader *reader)
{
    Node *path = NULL;
    for (unsigned parts = 0; parts < MAX_TYPE_DEPTH && byte_in_name(peek(reader)); parts++) {
        const char *start = reader->at;
        while (reader->at < reader->end && byte_in_name(*reader->at))
            reader->at++;
        Sym name = sym_n(start, (size_t)(reader->at - start));
        Arena *arena = reader->l->arena;
        path = path ? node_field(arena, reader->span, path, name)
                    : node_named(arena, N_NAME, reader->span, name);
        if (!take(reader, '.'))
            break;
    }
    return path;
}

/* Moves to the comma or bracket that ends this argument. */
static void skip_argument(Reader *reader)
{
    for (unsigned open = 0; peek(reader) && (open || !strchr(",]", *reader->at)); reader->at++)
        open += (unsigned)((*reader->at == '[') - (*reader->at == ']'));
}

/* Of two alternatives, None gives way, and the first stands for others of its kind. */
static const Type *either(const Type *left, const Type *right)
{
    if (left == &none_type || right == &none_type)
        return left == &none_type ? right : left;
    return left && right && left->kind == right->kind ? left : NULL;
}

static Arguments read_arguments(Reader *reader, bool is_union, unsigned depth)
{
    Arguments arguments = {0};
    if (!take(reader, '['))
        return arguments;
    arguments.first = arguments.last = read_union(reader, depth + 1);
    for (skip_argument(reader); take(reader, ',') && peek(reader) != ']'; skip_argument(reader)) {
        arguments.last = read_union(reader, depth + 1);
        if (is_union)
            arguments.first = either(arguments.first, arguments.last);
    }
    take(reader, ']');
    return arguments;
}

static TypeKind kind_named(Sym name)
{
    if (IS_AMONG(name, "str", "bytes", "bytearray", "Text", "AnyStr", "LiteralString"))
        return T_TEXT;
    if (IS_AMONG(name, "list", "List", "tuple", "Tuple", "Sequence", "MutableSequence", "Iterable",
                 "Iterator", "Collection", "Generator", "AsyncIterator", "AsyncIterable", "AsyncGenerator"))
        return T_LIST;
    if (IS_AMONG(name, "dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "defaultdict",
                 "DefaultDict"))
        return T_MAP;
    if (IS_AMONG(name, "Any", "object", "type", "Type", "Literal", "Hashable", "Self", "TypeAlias",
                 "NoReturn"))
        return T_UNKNOWN;
    if (name == SYM("int"))
        return T_INTEGER;
    if (name == SYM("float"))
        return T_FLOAT;
    if (name == SYM("bool"))
        return T_BOOL;
    return name == SYM("Callable") ? T_FUNCTION : T_RECORD;
}

static const Type *read_type(Reader *reader, unsigned depth)
{
    Node *path = depth < MAX_TYPE_DEPTH ? read_path(reader) : NULL;
    if (!path)
        return NULL;
    Sym name = path->name;
    Arguments arguments = read_arguments(reader, name == SYM("Union"), depth);
    if (name == SYM("None"))
        return &none_type;
    if (IS_AMONG(name, "Optional", "Union", "Annotated", "Final", "ClassVar", "Awaitable", "Required",
                 "NotRequired", "InitVar", "Mapped"))
        return arguments.first;
    if (name == SYM("Coroutine"))
        return arguments.last;
    bool is_set = IS_AMONG(name, "set", "Set", "frozenset", "FrozenSet", "AbstractSet", "MutableSet");
    Type type = {
        .kind = is_set ? T_LIST : kind_named(name), .flags = is_set ? TF_UNORDERED : 0, .name = name};
    if (type.kind == T_LIST || type.kind == T_MAP)
        type.element = type.kind == T_LIST ? arguments.first : arguments.last;
    if (type.kind == T_RECORD)
        type.reference = path;
    return type.kind == T_UNKNOWN ? NULL : arena_copy(reader->l->arena, &type, sizeof type);
}

static const Type *read_union(Reader *reader, unsigned depth)
{
    const Type *type = read_type(reader, depth);
    while (take(reader, '|'))
        type = either(type, read_type(reader, depth));
    return type;
}

const Type *python_type(Lowerer *l, const Syntax *annotation)
{
    if (!annotation)
        return NULL;
    Span span = annotation->span;
    const Type *type =
        read_union(&(Reader){l, l->source.data + span.start, l->source.data + span.end, span}, 0);
    return type == &none_type ? NULL : type;
}

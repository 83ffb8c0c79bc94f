/* C and C++ types as the IR's. */
#include "frontend/clang/walker.h"

enum { MAX_TYPE_DEPTH = 8, BYTE_BITS = 8 };

/* The standard classes that the IR has a kind for, after `std::`. */
static const struct {
    const char *names;
    TypeKind kind;
    uint16_t flags;
    unsigned element; /* the template argument */
} containers[] = {
    {" string string_view ", T_TEXT, 0, 0},
    {" vector list deque array span initializer_list set multiset forward_list ", T_LIST, 0, 0},
    {" unordered_set unordered_multiset ", T_LIST, TF_UNORDERED, 0},
    {" map multimap ", T_MAP, 0, 1},
    {" unordered_map unordered_multimap ", T_MAP, TF_UNORDERED, 1},
    {" function ", T_FUNCTION, 0, 0},
};

static const char wrappers[] =
    " optional unique_ptr shared_ptr weak_ptr reference_wrapper atomic __shared_ptr"
    " __shared_ptr_access ";

static bool is_reference(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

static bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray || type.kind == CXType_DependentSizedArray;
}

static bool is_character(CXType type)
{
    enum CXTypeKind kind = cx.getCanonicalType(type).kind;
    return kind == CXType_Char_S || kind == CXType_Char_U || kind == CXType_SChar || kind == CXType_UChar ||
           kind == CXType_WChar;
}

CXType c_canonical(CXType type)
{
    type = cx.getCanonicalType(type);
    return is_reference(type) ? cx.getPointeeType(type) : type;
}

bool c_is_writable(CXType parameter)
{
    CXType type = cx.getCanonicalType(parameter);
    if (is_array(type))
        return !cx.isConstQualifiedType(type) && !cx.isConstQualifiedType(cx.getArrayElementType(type));
    if (type.kind != CXType_Pointer && type.kind != CXType_LValueReference)
        return false;
    CXType target = cx.getPointeeType(type);
    return !cx.isConstQualifiedType(target) && target.kind != CXType_FunctionProto &&
           target.kind != CXType_FunctionNoProto;
}

static bool is_standard(Sym qualified, const char *names)
{
    const char *name = strncmp(qualified, "std::", 5) ? "" : qualified + 5;
    return token_in(&(Token){.text = name, .length = (uint32_t)strlen(name)}, names);
}

bool c_is_wrapper(Walker *w, CXType type)
{
    CXCursor declaration = cx.getTypeDeclaration(c_canonical(type));
    return cx_is_class(declaration.kind) && is_standard(c_full_name(w, declaration), wrappers);
}

static enum CXVisitorResult gather_field(CXCursor field, CXClientData data)
{
    struct {
        Arena *arena;
        CursorList list;
    } *fields = data;
    PUSH(fields->arena, fields->list, field);
    return CXVisit_Continue;
}

CursorList c_fields(Walker *w, CXType type)
{
    struct {
        Arena *arena;
        CursorList list;
    } fields = {.arena = &w->scratch};
    type = c_canonical(type);
    if (type.kind == CXType_Record)
        cx.Type_visitFields(type, gather_field, &fields);
    return fields.list;
}

/* The bits that a value of the type uses; negative when that is unknown. */
static long long bits_used(Walker *w, CXType type, int depth)
{
    CXCursor declaration = cx.getTypeDeclaration(type);
    if (cx.isDeclaration(declaration.kind) &&
        (cx.isInvalidDeclaration(declaration) || is_stand_in(w->parse, declaration)))
        return -1;
    type = cx.getCanonicalType(type);
    declaration = cx.getTypeDeclaration(type);
    if (type.kind != CXType_Record || declaration.kind == CXCursor_UnionDecl || depth > MAX_TYPE_DEPTH)
        return cx.Type_getSizeOf(type) * BYTE_BITS;
    long long total = 0;
    CursorList fields = c_fields(w, type);
    EACH(field, fields) {
        long long bits = cx.Cursor_isBitField(*field) ? cx.getFieldDeclBitWidth(*field)
                                                      : bits_used(w, cx.getCursorType(*field), depth + 1);
        if (bits < 0)
            return -1;
        total += bits;
    }
    return total;
}

static bool is_padded(Walker *w, CXType record)
{
    long long used = !w->parse->job->is_cxx || cx.isPODType(record) ? bits_used(w, record, 0) : -1;
    return used > 0 && used < cx.Type_getSizeOf(record) * BYTE_BITS;
}

/* Without one layer of `struct`, a qualifier or a typedef; invalid when there is none. */
static CXType desugared(CXType type)
{
    if (type.kind == CXType_Elaborated)
        return cx.Type_getNamedType(type);
    if (type.kind == CXType_Typedef)
        return cx.getTypedefDeclUnderlyingType(cx.getTypeDeclaration(type));
    return (CXType){0};
}

/* The first name for the type that a library gives at the level of a namespace; NULL when there is none. */
static Sym library_alias(Walker *w, CXType type, bool *stands_in)
{
    for (; type.kind; type = desugared(type)) {
        CXCursor alias = cx.getTypeDeclaration(type);
        if (type.kind != CXType_Typedef || c_project_source(w, alias) ||
            cx_is_class(cx.getCursorSemanticParent(alias).kind))
            continue;
        CXType target = cx.getTypedefDeclUnderlyingType(alias);
        *stands_in = is_stand_in(w->parse, alias) &&
                     (cx_name(alias) == SYM("$any") || target.kind == CXType_Elaborated ||
                      target.kind == CXType_Typedef);
        return c_full_name(w, alias);
    }
    return NULL;
}

static Sym written_name(Walker *w, CXType type)
{
    CXCursor declaration = cx.getTypeDeclaration(type);
    if (!cx.isDeclaration(declaration.kind))
        return NULL;
    Sym name = stand_in_full_name(w->parse, c_plain_name(w, declaration), false);
    const char *last = strrchr(name, ':');
    return strpbrk(name, "@($") ? NULL : last ? sym(last + 1) : name;
}

static const Type *describe(Walker *w, CXType type, int depth);

static Type value_of(const Type *type)
{
    return type ? *type : (Type){0};
}

static Type describe_class(Walker *w, CXType type, CXCursor declaration, Sym alias, int depth)
{
    Sym name = c_full_name(w, declaration);
    CXType plain = cx.getCanonicalType(type);
    if (is_standard(name, wrappers))
        return value_of(describe(w, cx.Type_getTemplateArgumentAsType(plain, 0), depth + 1));
    if (!strncmp(cx_name(declaration), "(lambda", 7))
        return (Type){.kind = T_FUNCTION};
    Type result = {.kind = is_stand_in(w->parse, declaration) ? T_UNKNOWN : T_RECORD};
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        if (!is_standard(name, containers[i].names))
            continue;
        result = (Type){.kind = containers[i].kind, .flags = containers[i].flags};
        if (result.kind == T_LIST || result.kind == T_MAP)
            result.element =
                describe(w, cx.Type_getTemplateArgumentAsType(plain, containers[i].element), depth + 1);
    }
    if (name == SYM("std::array") && plain.kind == CXType_Record &&
        is_character(cx.Type_getTemplateArgumentAsType(plain, 0))) {
        long long size = cx.Type_getSizeOf(plain);
        return (Type){.kind = T_TEXT,
                      .flags = TF_BUFFER,
                      .length = size > 0 && size < STAND_IN_NUMBER ? (uint32_t)size : 0};
    }
    if (name == SYM("std::vector") && is_character(cx.Type_getTemplateArgumentAsType(plain, 0)))
        return (Type){.kind = T_TEXT, .reference = c_name(w, (Span){0}, SYM("std::string"))};
    if (c_project_source(w, declaration)) {
        c_want(w, declaration);
        result.flags |= plain.kind == CXType_Record && is_padded(w, plain) ? TF_PADDED : 0;
    } else if (alias && result.kind == T_RECORD) {
        name = alias;
    }
    result.reference = name == SYM("$any") ? NULL : c_name(w, (Span){0}, name);
    return result;
}

static Type describe_number(CXType plain)
{
    Type result = {.kind = T_INTEGER};
    if (plain.kind == CXType_Enum)
        return (Type){.kind = T_INTEGER, .flags = TF_ENUM, .bits = 32};
    if (plain.kind == CXType_Bool)
        result.kind = T_BOOL;
    else if (plain.kind >= CXType_Char_U && plain.kind <= CXType_UInt128)
        result.flags = TF_UNSIGNED;
    else if (plain.kind >= CXType_Float && plain.kind <= CXType_LongDouble)
        result.kind = T_FLOAT;
    else if (plain.kind < CXType_Char_S || plain.kind > CXType_Int128)
        return (Type){.kind = plain.kind == CXType_FunctionProto || plain.kind == CXType_FunctionNoProto
                                  ? T_FUNCTION
                                  : T_UNKNOWN};
    result.bits = result.kind == T_BOOL ? 0 : (uint16_t)(cx.Type_getSizeOf(plain) * BYTE_BITS);
    return result;
}

/* The outermost form of the type that is of this kind, which keeps the names inside it. */
static CXType sugared(CXType type, CXType plain)
{
    while (type.kind && type.kind != plain.kind)
        type = desugared(type);
    return type.kind ? type : plain;
}

static Type describe_array(Walker *w, CXType array, int depth)
{
    CXType element = cx.getArrayElementType(array);
    long long length = cx.getArraySize(array);
    Type result = {.kind = is_character(element) ? T_TEXT : T_LIST, .flags = TF_BUFFER};
    bool is_made_up = w->parse->repairs.all.count && length > STAND_IN_NUMBER / 64;
    result.length = length > 0 && length <= UINT32_MAX && !is_made_up ? (uint32_t)length : 0;
    result.element = result.kind == T_LIST ? describe(w, element, depth + 1) : NULL;
    return result;
}

static Type describe_anew(Walker *w, CXType type, int depth)
{
    CXType plain = cx.getCanonicalType(type);
    if (is_reference(plain))
        return value_of(describe(w, cx.getPointeeType(sugared(type, plain)), depth + 1));
    bool stands_in = false;
    Sym alias = library_alias(w, type, &stands_in);
    CXCursor declaration = cx.getTypeDeclaration(plain);
    Type result = {0};
    if (stands_in) {
        result.reference = alias == SYM("$any") ? NULL : c_name(w, (Span){0}, alias);
    } else if (plain.kind == CXType_Pointer) {
        CXType target = cx.getPointeeType(sugared(type, plain));
        result = is_character(target) ? (Type){.kind = T_TEXT} : value_of(describe(w, target, depth + 1));
        result.flags |= is_character(target) || result.kind == T_FUNCTION ? 0 : TF_POINTER;
    } else if (is_array(plain)) {
        result = describe_array(w, sugared(type, plain), depth);
    } else if (cx_is_class(declaration.kind)) {
        result = describe_class(w, type, declaration, alias, depth);
        if (c_is_wrapper(w, plain))
            return result;
    } else {
        result = describe_number(plain);
    }
    Sym name = written_name(w, type);
    result.name = name ? name : result.name;
    return result;
}

static const Type *describe(Walker *w, CXType type, int depth)
{
    static const Type nothing;
    if (!type.kind || depth > MAX_TYPE_DEPTH)
        return NULL;
    const Type *known = map_find(&w->types, KEY_OF(type.data[0]));
    if (!known) {
        Type made = describe_anew(w, type, depth);
        known = made.kind || made.flags || made.name ? arena_copy(w->arena, &made, sizeof made) : &nothing;
        *map_slot(w->parse->arena, &w->types, KEY_OF(type.data[0])) = (void *)known;
    }
    return known == &nothing ? NULL : known;
}

const Type *c_type(Walker *w, CXType type)
{
    return describe(w, type, 0);
}

const Type *c_type_of(Walker *w, CXCursor cursor)
{
    /* An invalid declaration has `int` for whatever type it was given. */
    if (w->parse->has_errors && cx.isDeclaration(cursor.kind) && cx.isInvalidDeclaration(cursor))
        return NULL;
    return c_type(w, cx.getCursorType(cursor));
}

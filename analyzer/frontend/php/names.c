/* PHP's names: namespaces, `use`, and the words that mean something of their own.
 *
 * A class's name is always qualified. A function or constant with no `\` and no import stays short, since PHP
 * looks for it in the namespace and then globally, and only the whole project can tell which has it. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "frontend/php/php.h"

const PhpScope *php_scope(const Lowerer *l)
{
    return l->scope;
}

PhpScope *php_enter(Lowerer *l)
{
    PhpScope *scope = arena_copy(l->arena, l->scope, sizeof *scope);
    l->scope = scope;
    return scope;
}

bool php_is_word(const Lowerer *l, const Syntax *node, const char *word)
{
    size_t length = strlen(word);
    return node && node->span.end - node->span.start == length &&
           strncasecmp(l->source.data + node->span.start, word, length) == 0;
}

Sym php_member_name(const Lowerer *l, const Syntax *variable)
{
    return syntax_text(l, syntax_first(variable));
}

static Sym joined(const char *prefix, const char *name)
{
    return *prefix ? sym_printf("%s\\%s", prefix, name) : sym(name);
}

Sym php_declared_name(const Lowerer *l, Sym name)
{
    return joined(php_scope(l)->namespace_->name, name ? name : "");
}

/* Only constants are case-sensitive. */
static uint64_t import_key(Lowerer *l, PhpNameKind kind, const char *name, size_t length)
{
    char *folded = arena_strndup(&l->scratch, name, length);
    for (char *at = folded; kind != PHP_CONSTANT && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return KEY_OF(sym(folded));
}

static void add_import(Lowerer *l, PhpNamespace *namespace_, PhpNameKind kind, Sym alias, Sym qualified)
{
    const char *last = strrchr(qualified, '\\');
    const char *name = alias ? alias : last ? last + 1 : qualified;
    *map_slot(l->arena, &namespace_->imports[kind], import_key(l, kind, name, strlen(name))) =
        (void *)qualified;
}

static PhpNameKind imported_kind(const Syntax *node, PhpNameKind otherwise)
{
    const Syntax *type = syntax_field(node, "type");
    return !type ? otherwise : syntax_is(type, "function") ? PHP_FUNCTION : PHP_CONSTANT;
}

static void add_imports(Lowerer *l, PhpNamespace *namespace_, const Syntax *declaration)
{
    const Syntax *group = syntax_field(declaration, "body");
    Sym prefix = syntax_text(l, syntax_child(declaration, "namespace_name"));
    /* In `use function a, b`, the grammar gives the keyword to the first clause alone. */
    PhpNameKind shared = imported_kind(group ? declaration : syntax_first(declaration), PHP_CLASS);
    EACH_CHILD(clause, group ? group : declaration) {
        Sym path = syntax_text(l, syntax_first(clause));
        if (path)
            add_import(l, namespace_, imported_kind(clause, shared),
                       syntax_text(l, syntax_field(clause, "alias")),
                       joined(prefix ? prefix : "", path + (*path == '\\')));
    }
}

static void add_own_name(Lowerer *l, PhpNamespace *namespace_, PhpNameKind kind, const Syntax *name)
{
    if (name && *namespace_->name)
        add_import(l, namespace_, kind, NULL, joined(namespace_->name, syntax_text(l, name)));
}

void php_enter_namespace(Lowerer *l, const Syntax *name, const Syntax *first)
{
    PhpNamespace *namespace_ = NEW(l->arena, PhpNamespace);
    namespace_->name = name ? syntax_text(l, name) : SYM("");
    php_enter(l)->namespace_ = namespace_;
    for (const Syntax *node = first; node && !syntax_is(node, "namespace_definition"); node = node->next) {
        if (syntax_is(node, "namespace_use_declaration"))
            add_imports(l, namespace_, node);
        else if (syntax_is(node, "function_definition"))
            add_own_name(l, namespace_, PHP_FUNCTION, syntax_field(node, "name"));
        else if (syntax_is(node, "const_declaration"))
            EACH_CHILD(element, node)
                add_own_name(l, namespace_, PHP_CONSTANT, syntax_child(element, "name"));
    }
}

static Sym resolve(Lowerer *l, PhpNameKind kind, Sym written)
{
    static const char relative[] = "namespace\\";
    const PhpNamespace *namespace_ = php_scope(l)->namespace_;
    if (*written == '\\')
        return sym(written + 1);
    if (strncasecmp(written, relative, strlen(relative)) == 0)
        return joined(namespace_->name, written + strlen(relative));
    const char *rest = strchrnul(written, '\\');
    if (*rest)
        kind = PHP_CLASS;
    const Map *imports = &namespace_->imports[kind];
    Sym imported =
        imports->count ? map_find(imports, import_key(l, kind, written, (size_t)(rest - written))) : NULL;
    if (imported)
        return *rest ? joined(imported, rest + 1) : imported;
    return kind == PHP_CLASS ? joined(namespace_->name, written) : written;
}

Node *php_class_named(Lowerer *l, Span span, Sym written)
{
    const PhpScope *scope = php_scope(l);
    bool is_self = strcasecmp(written, "self") == 0;
    if (is_self && scope->class_name && !scope->in_trait)
        return node_named(l->arena, N_NAME, span, scope->class_name);
    if (is_self || strcasecmp(written, "static") == 0)
        return node_new(l->arena, N_THIS, span, 0, NULL);
    if (strcasecmp(written, "parent") == 0)
        return node_new(l->arena, N_SUPER, span, 0, NULL);
    return node_named(l->arena, N_NAME, span, resolve(l, PHP_CLASS, written));
}

static bool is_name(const Syntax *node)
{
    return syntax_is(node, "name") || syntax_is(node, "qualified_name") || syntax_is(node, "relative_name");
}

Node *php_class_reference(Lowerer *l, const Syntax *node)
{
    if (is_name(node) || syntax_is(node, "relative_scope") || syntax_is(node, "named_type"))
        return php_class_named(l, node->span, syntax_text(l, node));
    return lower(l, node);
}

Node *php_callee(Lowerer *l, const Syntax *node)
{
    if (!is_name(node))
        return lower(l, node);
    return node_named(l->arena, N_NAME, node->span, resolve(l, PHP_FUNCTION, syntax_text(l, node)));
}

/* The text of `__METHOD__` and its like; NULL for any other name. */
static Sym magic_text(const Lowerer *l, const char *name)
{
    const PhpScope *scope = php_scope(l);
    Sym function = scope->function_name ? scope->function_name : SYM("");
    Sym class_name = scope->class_name ? scope->class_name : SYM("");
    if (strcasecmp(name, "__NAMESPACE__") == 0)
        return scope->namespace_->name;
    if (strcasecmp(name, "__CLASS__") == 0 || strcasecmp(name, "__TRAIT__") == 0)
        return class_name;
    if (strcasecmp(name, "__FUNCTION__") == 0)
        return function;
    if (strcasecmp(name, "__METHOD__") == 0)
        return *class_name ? sym_printf("%s::%s", class_name, function) : function;
    return NULL;
}

Node *php_constant(Lowerer *l, const Syntax *node)
{
    Sym name = resolve(l, PHP_CONSTANT, syntax_text(l, node));
    if (strcasecmp(name, "true") == 0)
        return lower_true(l, node);
    if (strcasecmp(name, "false") == 0)
        return lower_false(l, node);
    if (strcasecmp(name, "null") == 0)
        return lower_null(l, node);
    if (strcasecmp(name, "die") == 0 || strcasecmp(name, "exit") == 0)
        return NODE(l->arena, N_THROW, node->span, NULL);
    Sym text = *name == '_' ? magic_text(l, name) : NULL;
    return node_named(l->arena, text ? N_STRING : N_NAME, node->span, text ? text : name);
}

Node *php_variable(Lowerer *l, const Syntax *node)
{
    Sym name = syntax_text(l, node);
    return name == SYM("$this") ? lower_this(l, node) : node_named(l->arena, N_NAME, node->span, name);
}

/* `"${name}"` and `"${name[0]}"` name a variable. What `$$name` reads is not known. */
Node *php_dynamic_variable(Lowerer *l, const Syntax *node)
{
    const Syntax *inner = syntax_first(node);
    bool indexed = syntax_is(inner, "subscript_expression");
    const Syntax *name = indexed ? syntax_first(inner) : inner;
    if (!syntax_is(name, "name"))
        return lower_opaque(l, node);
    Node *variable = node_named(l->arena, N_NAME, node->span, sym_printf("$%s", syntax_text(l, name)));
    return indexed ? NODE(l->arena, N_INDEX, node->span, variable, lower(l, syntax_next(name))) : variable;
}

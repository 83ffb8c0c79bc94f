/* Python's functions, lambdas and classes. */
#include <string.h>

#include "frontend/python/python.h"

/* What a function's decorators say, beside its FN_ flags. */
typedef struct {
    bool no_receiver;
    bool abstract;
    bool hidden; /* an overload or a property's setter: the name means another function */
} Traits;

/* The `c` of `a.b.c`, `a.b.c(d)` or `c[d]`; NULL when there is none. */
static Sym last_name(const Lowerer *l, const Syntax *node)
{
    while (syntax_is(node, "call") || syntax_is(node, "subscript") || syntax_is(node, "decorator"))
        node = syntax_first(node);
    if (syntax_is(node, "attribute"))
        node = syntax_field(node, "attribute");
    return syntax_is(node, "identifier") ? syntax_text(l, node) : NULL;
}

static Traits add_decorators(Lowerer *l, Function *function, const Syntax *decorated)
{
    Traits traits = {0};
    EACH_CHILD(decorator, decorated) {
        if (!syntax_is(decorator, "decorator"))
            continue;
        Sym name = last_name(l, decorator);
        traits.no_receiver |= name == SYM("staticmethod");
        if (IS_AMONG(name, "staticmethod", "classmethod"))
            function->flags |= FN_STATIC;
        else if (IS_AMONG(name, "property", "cached_property", "hybrid_property", "abstractproperty",
                          "reify"))
            function->flags |= FN_GETTER;
        else if (name == SYM("classproperty"))
            function->flags |= FN_GETTER | FN_STATIC;
        else if (name == SYM("abstractmethod"))
            traits.abstract = true;
        else if (IS_AMONG(name, "overload", "setter", "deleter"))
            traits.hidden = true;
        else if (!IS_AMONG(name, "override", "final"))
            PUSH(l->arena, function->decorators, lower_first(l, decorator));
    }
    return traits;
}

/* The parameter without its annotation and default: a name, `*name`, `**name` or a separator. */
static const Syntax *bare_parameter(const Syntax *node)
{
    bool is_wrapped = syntax_field(node, "type") || syntax_field(node, "value");
    return is_wrapped ? syntax_first(node) : node;
}

static void add_parameter(Lowerer *l, Function *function, const Syntax *node, bool named_only)
{
    const Syntax *bare = bare_parameter(node);
    uint32_t rest = (syntax_is(bare, "list_splat_pattern") ? PF_REST : 0) |
                    (syntax_is(bare, "dictionary_splat_pattern") ? PF_NAMED_REST : 0);
    const Syntax *name = rest ? syntax_first(bare) : bare;
    if (!name)
        return;
    const Node *initial = lower_optional(l, syntax_field(node, "value"));
    bool is_name = syntax_is(name, "identifier");
    Parameter *parameter =
        function_add_parameter(l, function, is_name ? syntax_text(l, name) : NULL, name->span);
    parameter->pattern = is_name ? NULL : lower(l, name);
    parameter->initial = initial;
    parameter->type = rest ? NULL : python_type(l, syntax_field(node, "type"));
    parameter->flags = rest || !named_only ? rest : PF_NAMED_ONLY;
}

/* Gives the name that stands for N_THIS in the body: the first parameter, or an enclosing method's. */
static Sym add_parameters(Lowerer *l, Function *function, const Syntax *parameters, bool has_receiver)
{
    Sym receiver = ((const PythonScope *)l->scope)->receiver;
    const Syntax *node = syntax_first(parameters);
    if (has_receiver && syntax_is(bare_parameter(node), "identifier")) {
        receiver = syntax_text(l, bare_parameter(node));
        node = syntax_next(node);
    }
    for (bool named_only = false; node; node = syntax_next(node)) {
        bool is_star = syntax_is(node, "keyword_separator");
        if (!is_star && !syntax_is(node, "positional_separator"))
            add_parameter(l, function, node, named_only);
        named_only |= is_star || syntax_is(bare_parameter(node), "list_splat_pattern");
    }
    EACH(parameter, function->parameters)
        if (parameter->name == receiver)
            return NULL;
    return receiver;
}

static void set_body(Lowerer *l, Function *function, const Syntax *body, Sym receiver)
{
    const void *outer = l->scope;
    l->scope = arena_copy(l->arena, &(PythonScope){.receiver = receiver}, sizeof(PythonScope));
    function_set_body(l, function, body);
    l->scope = outer;
}

Node *python_body(Lowerer *l, const Syntax *node)
{
    if (syntax_is(node, "block"))
        return lower_block(l, node);
    return NODE(l->arena, N_BLOCK, node->span, NODE(l->arena, N_RETURN, node->span, lower(l, node)));
}

Node *python_lambda(Lowerer *l, const Syntax *node)
{
    Function *function = function_new(l, node, NULL, false);
    Sym receiver = add_parameters(l, function, syntax_field(node, "parameters"), false);
    set_body(l, function, syntax_field(node, "body"), receiver);
    return node_function(l, function);
}

static bool is_placeholder(const Syntax *body)
{
    EACH_CHILD(statement, body) {
        const Syntax *value =
            syntax_is(statement, "expression_statement") ? syntax_first(statement) : statement;
        if (!syntax_is(value, "string") && !syntax_is(value, "ellipsis") &&
            !syntax_is(value, "pass_statement") && !syntax_is(value, "raise_statement"))
            return false;
    }
    return true;
}

/* `whole` is the definition with its decorators. NULL when the function is not what its name means. */
static Node *lower_function(Lowerer *l, const Syntax *whole, const Syntax *node)
{
    Function *function = function_new(l, whole, syntax_field(node, "name"), true);
    Traits traits = add_decorators(l, function, whole);
    if (function->owner) {
        function->owner->methods.count -= traits.hidden;
        if (function->name == SYM("__init__"))
            function->flags |= FN_CONSTRUCTOR;
        if (IS_AMONG(function->name, "__new__", "__init_subclass__", "__class_getitem__"))
            function->flags |= FN_STATIC;
    }
    bool has_receiver = function->owner && !traits.no_receiver;
    Sym receiver = add_parameters(l, function, syntax_field(node, "parameters"), has_receiver);
    function->result = python_type(l, syntax_field(node, "return_type"));
    const Syntax *body = syntax_field(node, "body");
    /* A stand-in left unclaimed here makes the whole file be parsed, so the answer does not depend on it. */
    set_body(l, function, traits.abstract && is_placeholder(body) ? NULL : body, receiver);
    return traits.hidden ? NULL : node_function(l, function);
}

static void add_class_name(Lowerer *l, Sym name)
{
    map_add(&l->scratch, ((const PythonScope *)l->scope)->class_names, KEY_OF(name));
}

static void add_member(Lowerer *l, const Syntax *name, Node *initial, const Type *type, bool is_static)
{
    Sym text = syntax_text(l, name);
    name_definition(initial, text, name->span);
    PUSH(l->arena, l->owner->members,
         (Member){text, type, initial, name->span, is_static ? MF_STATIC : 0, NULL});
    if (initial)
        add_class_name(l, text);
}

/* Gives the assigned value, for `a = b = value`. */
static Node *add_assigned(Lowerer *l, const Syntax *assignment)
{
    const Syntax *right = syntax_field(assignment, "right");
    Node *value = syntax_is(right, "assignment") ? add_assigned(l, right) : lower_optional(l, right);
    const Syntax *target = syntax_field(assignment, "left");
    const Syntax *annotation = syntax_field(assignment, "type");
    bool is_field = annotation && (!value || (l->owner->flags & CF_POSITIONAL)) &&
                    !strstr(syntax_text(l, annotation), "ClassVar");
    if (syntax_is(target, "identifier"))
        add_member(l, target, value, python_type(l, annotation), !is_field);
    int64_t position = 0;
    EACH_CHILD(name, value && syntax_is(target, "pattern_list") ? target : NULL) {
        Node *index = node_number(l->arena, name->span, position++);
        add_member(l, name, NODE(l->arena, N_INDEX, name->span, value, index), NULL, true);
    }
    return value;
}

static const Syntax *undecorated(const Syntax *node)
{
    return syntax_is(node, "decorated_definition") ? syntax_field(node, "definition") : node;
}

static Node *lower_class(Lowerer *l, const Syntax *whole, const Syntax *node);

/* Definitions under an `if` or a `try` are members too. */
static void add_members(Lowerer *l, const Syntax *parent)
{
    EACH_CHILD(statement, parent) {
        const Syntax *node = undecorated(statement);
        const Syntax *name = syntax_field(node, "name");
        if (name && syntax_is(node, "function_definition")) {
            lower_function(l, statement, node);
            add_class_name(l, syntax_text(l, name));
        } else if (name && syntax_is(node, "class_definition")) {
            add_member(l, name, lower_class(l, statement, node), NULL, true);
        } else if (syntax_is(node, "assignment")) {
            add_assigned(l, node);
        } else {
            add_members(l, node);
        }
    }
}

static void add_bases(Lowerer *l, Class *class_, const Syntax *bases)
{
    EACH_CHILD(base, bases) {
        Sym name = last_name(l, base);
        if (IS_AMONG(name, "NamedTuple", "TypedDict", "BaseModel", "BaseSettings", "Struct"))
            class_->flags |= CF_POSITIONAL;
        if (name == SYM("Protocol"))
            class_->flags |= CF_INTERFACE;
        if (name && !IS_AMONG(name, "object", "ABC", "Generic", "Protocol"))
            PUSH(l->arena, class_->bases, lower(l, syntax_is(base, "subscript") ? syntax_first(base) : base));
    }
}

static Node *lower_class(Lowerer *l, const Syntax *whole, const Syntax *node)
{
    const Syntax *name = syntax_field(node, "name");
    Class *class_ = class_new(l, whole, syntax_text(l, name));
    EACH_CHILD(decorator, whole)
        if (syntax_is(decorator, "decorator") &&
            IS_AMONG(last_name(l, decorator), "dataclass", "define", "frozen", "mutable", "s", "attrs"))
            class_->flags |= CF_POSITIONAL;
    add_bases(l, class_, syntax_field(node, "superclasses"));

    const PythonScope *outer = l->scope;
    Class *outer_owner = l->owner;
    Map names = {0};
    Node *path =
        outer_owner ? node_field(l->arena, name->span, outer->class_path, class_->name) : lower_name(l, name);
    PythonScope scope = {outer->receiver, path, &names};
    l->scope = &scope;
    l->owner = class_;
    add_members(l, syntax_field(node, "body"));
    l->scope = outer;
    l->owner = outer_owner;
    return node_class(l, class_);
}

Node *python_definition(Lowerer *l, const Syntax *node)
{
    const Syntax *definition = undecorated(node);
    const Syntax *name = syntax_field(definition, "name");
    if (!name)
        return NULL;
    Node *value = syntax_is(definition, "class_definition") ? lower_class(l, node, definition)
                                                            : lower_function(l, node, definition);
    return value ? python_declare(l, node->span, lower_name(l, name), value) : NULL;
}

/* PHP's constants, and its classes, interfaces, traits and enums. */
#include "frontend/php/php.h"

Node *php_declare(Lowerer *l, Span span, Node *name, Node *value)
{
    Node *declaration = node_with_flags(NODE(l->arena, N_DECLARE, span, name, value), NF_FIXED);
    if (l->function)
        return node_with_flags(declaration, NF_HOISTED);
    PUSH(&l->scratch, *php_scope(l)->top, declaration);
    return NULL;
}

/* PHP allows `const` only outside functions. */
Node *php_constants(Lowerer *l, const Syntax *node)
{
    EACH_CHILD(element, node) {
        const Syntax *name = syntax_first(element);
        if (!name || !syntax_is(element, "const_element"))
            continue;
        Node *target = node_named(l->arena, N_NAME, name->span, php_declared_name(l, syntax_text(l, name)));
        php_declare(l, element->span, target, lower(l, syntax_next(name)));
    }
    return NULL;
}

static void add_member(Lowerer *l, Member member)
{
    if (member.name)
        PUSH(l->arena, l->owner->members, member);
}

static void add_constants(Lowerer *l, const Syntax *node)
{
    EACH_CHILD(element, node)
        if (syntax_is(element, "const_element"))
            add_member(l, (Member){.name = syntax_text(l, syntax_first(element)),
                                   .initial = lower(l, syntax_next(syntax_first(element))),
                                   .span = element->span,
                                   .flags = MF_STATIC});
}

static void add_properties(Lowerer *l, const Syntax *node)
{
    Sym first = syntax_text(l, syntax_field(syntax_child(node, "property_element"), "name"));
    const Type *type =
        php_type(l, syntax_field(node, "type"), php_documented(l, node->comment, "@var", first));
    uint32_t flags = syntax_child(node, "static_modifier") ? MF_STATIC : 0;
    EACH_CHILD(element, node) {
        Sym name = php_member_name(l, syntax_field(element, "name"));
        if (!name || !syntax_is(element, "property_element"))
            continue;
        Node *initial = lower_optional(l, syntax_field(element, "default_value"));
        add_member(l, (Member){name, type, initial, element->span, flags, NULL});
        if (syntax_is(element->next, "property_hook_list"))
            php_add_hooks(l, element->next, name);
    }
}

static Node *named_pair(Lowerer *l, Sym name, Node *value)
{
    return NODE(l->arena, N_PAIR, value->span, node_named(l->arena, N_STRING, value->span, name), value);
}

/* A case is an object of its enum, with a `name` and perhaps a `value`. */
static void add_case(Lowerer *l, const Syntax *node)
{
    const Syntax *name = syntax_field(node, "name");
    const Syntax *value = syntax_field(node, "value");
    if (!name)
        return;
    Node *fields[] = {named_pair(l, SYM("name"), lower_text(l, name->span, NULL)),
                      value ? named_pair(l, SYM("value"), lower(l, value)) : NULL};
    Node *object = node_new(l->arena, N_RECORD, node->span, value ? 2 : 1, fields);
    object->type = php_class_type(l, php_class_named(l, name->span, SYM("self")));
    add_member(l, (Member){syntax_text(l, name), object->type, object, node->span, MF_STATIC, NULL});
}

/* `@property Redis $redis` types a member that `__get` supplies. */
static void add_documented_properties(Lowerer *l, Span comment)
{
    PhpTag tag;
    while (php_next_tag(l, &comment, "@property", &tag))
        if (tag.variable)
            add_member(l, (Member){.name = sym(tag.variable + 1),
                                   .type = php_type(l, NULL, tag.type),
                                   .span = tag.type});
}

static void add_bases(Lowerer *l, const Syntax *clause)
{
    EACH_CHILD(base, clause)
        if (!syntax_is(base, "use_list"))
            PUSH(l->arena, l->owner->bases, php_class_reference(l, base));
}

/* The bases are in the order that PHP looks for a method: traits, the parent, interfaces. */
static Node *define_class(Lowerer *l, Class *class_, const Syntax *node)
{
    const PhpScope *outer = php_scope(l);
    Class *owner = l->owner;
    PhpScope *scope = php_enter(l);
    scope->class_name = class_->qualified;
    scope->in_trait = syntax_is(node, "trait_declaration");
    l->owner = class_;
    EACH_CHILD(member, syntax_field(node, "body")) {
        if (syntax_is(member, "method_declaration"))
            php_add_method(l, member);
        else if (syntax_is(member, "property_declaration"))
            add_properties(l, member);
        else if (syntax_is(member, "const_declaration"))
            add_constants(l, member);
        else if (syntax_is(member, "enum_case"))
            add_case(l, member);
        else if (syntax_is(member, "use_declaration"))
            add_bases(l, member);
    }
    add_documented_properties(l, node->comment);
    add_bases(l, syntax_child(node, "base_clause"));
    add_bases(l, syntax_child(node, "class_interface_clause"));
    l->owner = owner;
    l->scope = outer;
    return node_class(l, class_);
}

Node *php_class_declaration(Lowerer *l, const Syntax *node)
{
    const Syntax *name = syntax_field(node, "name");
    Class *class_ = class_new(l, node, syntax_text(l, name));
    class_->qualified = php_declared_name(l, class_->name);
    class_->flags = syntax_is(node, "interface_declaration") ? CF_INTERFACE : 0;
    Node *target = node_named(l->arena, N_NAME, name ? name->span : node->span, class_->qualified);
    return php_declare(l, node->span, target, define_class(l, class_, node));
}

Node *php_anonymous_class(Lowerer *l, const Syntax *node)
{
    return define_class(l, class_new(l, node, NULL), node);
}

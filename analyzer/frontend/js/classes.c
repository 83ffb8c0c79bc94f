/* Lowers classes, interfaces and type aliases, and the classes that older code builds from prototypes. */
#include "base/map.h"
#include "frontend/js/js.h"

static bool is_function(const Syntax *node)
{
    return syntax_is(node, "arrow_function") || syntax_is(node, "function_expression");
}

static void add_method(Lowerer *l, const Syntax *member, const Syntax *node, const Syntax *decorators)
{
    const Syntax *name = syntax_field(member, "name");
    Function *method = js_method(l, node, name ? name : syntax_field(member, "property"), decorators);
    method->span.start = MIN(method->span.start, member->span.start);
    if (syntax_child(member, "static"))
        method->flags |= FN_STATIC;
}

static void add_field(Lowerer *l, const Syntax *node)
{
    const Syntax *value = syntax_field(node, "value");
    if (is_function(value)) {
        add_method(l, node, value, NULL);
        return;
    }
    const Syntax *name = syntax_field(node, "name");
    name = name ? name : syntax_field(node, "property");
    const Syntax *annotation = syntax_field(node, "type");
    Member member = {.name = js_property_name(l, name),
                     .type = annotation ? js_type(l, annotation) : js_documented_type(l, node, NULL),
                     .initial = lower_optional(l, value),
                     .span = node->span,
                     .flags = syntax_child(node, "static") ? MF_STATIC : 0};
    EACH_CHILD(child, node)
        if (syntax_is(child, "decorator"))
            js_inject(l, &member.type, lower_first(l, child));
    if (member.name)
        PUSH(l->arena, l->owner->members, member);
}

void js_add_members(Lowerer *l, Class *class_, const Syntax *body)
{
    Class *outer = l->owner;
    l->owner = class_;
    /* TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it. */
    const Syntax *decorators = NULL;
    EACH_CHILD(member, body) {
        if (syntax_is(member, "decorator")) {
            decorators = decorators ? decorators : member;
            continue;
        }
        bool is_overload = syntax_is(member, "method_signature") && !(class_->flags & CF_INTERFACE);
        if (syntax_is(member, "class_static_block"))
            js_method(l, member, member->first, NULL)->flags |= FN_STATIC;
        else if (syntax_field(member, "parameters") && syntax_field(member, "name") && !is_overload)
            add_method(l, member, member, decorators ? decorators : syntax_first(member));
        else if (syntax_is(member, "field_definition") || syntax_is(member, "public_field_definition") ||
                 syntax_is(member, "property_signature"))
            add_field(l, member);
        decorators = NULL;
    }
    l->owner = outer;
}

/* A type that names nothing, such as `string`, is a base as a cast of null. */
static void add_base_type(Lowerer *l, Class *class_, const Syntax *node)
{
    const Type *type = js_type(l, node);
    if (!type)
        return;
    Node *base = (Node *)type->reference;
    if (!base) {
        base = NODE(l->arena, N_CAST, node->span, lower_null(l, node));
        base->type = type;
    }
    PUSH(l->arena, class_->bases, base);
}

static void add_heritage(Lowerer *l, Class *class_, const Syntax *clause)
{
    if (syntax_is(clause, "implements_clause") || syntax_is(clause, "extends_type_clause")) {
        EACH_CHILD(type, clause)
            add_base_type(l, class_, type);
    } else if (clause) {
        PUSH(l->arena, class_->bases,
             lower(l, syntax_is(clause, "extends_clause") ? syntax_first(clause) : clause));
    }
}

/* Nothing runs a class's decorators, but the functions that they hold belong to the unit. */
static void lower_decorators(Lowerer *l, const Syntax *node)
{
    EACH_CHILD(child, node)
        if (syntax_is(child, "decorator"))
            lower_first(l, child);
}

static Class *named_class(Lowerer *l, const Syntax *node)
{
    return class_new(l, node, syntax_text(l, syntax_field(node, "name")));
}

static Node *declare_class(Lowerer *l, const Syntax *node, Node *value)
{
    return js_declare(l, node->span, lower_field(l, node, "name"), value);
}

Node *js_class(Lowerer *l, const Syntax *node)
{
    if (syntax_is(node->parent, "export_statement"))
        lower_decorators(l, node->parent);
    lower_decorators(l, node);
    Class *class_ = named_class(l, node);
    EACH_CHILD(clause, syntax_child(node, "class_heritage"))
        add_heritage(l, class_, clause);
    js_add_members(l, class_, syntax_field(node, "body"));
    return node_class(l, class_);
}

Node *js_class_declaration(Lowerer *l, const Syntax *node)
{
    return declare_class(l, node, js_class(l, node));
}

Node *js_interface(Lowerer *l, const Syntax *node)
{
    Class *class_ = named_class(l, node);
    class_->flags = CF_INTERFACE;
    add_heritage(l, class_, syntax_child(node, "extends_type_clause"));
    js_add_members(l, class_, syntax_field(node, "body"));
    return declare_class(l, node, node_class(l, class_));
}

static void add_aliased(Lowerer *l, Class *class_, const Syntax *type)
{
    if (syntax_is(type, "intersection_type")) {
        EACH_CHILD(part, type)
            add_aliased(l, class_, part);
    } else if (syntax_is(type, "object_type")) {
        js_add_members(l, class_, type);
    } else {
        add_base_type(l, class_, type);
    }
}

Node *js_type_alias(Lowerer *l, const Syntax *node)
{
    Class *class_ = named_class(l, node);
    class_->flags = CF_INTERFACE;
    add_aliased(l, class_, syntax_field(node, "value"));
    return declare_class(l, node, node_class(l, class_));
}

static void adopt(Lowerer *l, Class *class_, Sym name, Node *value)
{
    if (value->kind != N_FUNCTION) {
        PUSH(l->arena, class_->members, (Member){.name = name, .initial = value, .span = value->span});
        return;
    }
    Function *method = value->function;
    method->name = method->qualified = name;
    method->owner = class_;
    method->owner_name = class_->name;
    PUSH(l->arena, class_->methods, method);
}

/* The class of a function that the top level declares, made on first use. */
static Class *class_of_function(Lowerer *l, const Map *declarations, const Node *name)
{
    Node *declaration = name->kind == N_NAME ? map_find(declarations, KEY_OF(name->name)) : NULL;
    if (!declaration)
        return NULL;
    Node *value = declaration->kids[1];
    if (value->kind == N_CLASS)
        return value->class_;
    Class *class_ = class_new(l, &(Syntax){.span = value->span}, name->name);
    value->function->flags |= FN_CONSTRUCTOR;
    adopt(l, class_, name->name, value);
    declaration->kids[1] = node_class(l, class_);
    return class_;
}

static Class *prototype_owner(Lowerer *l, const Map *declarations, const Node *node)
{
    bool is_prototype = node->kind == N_FIELD && node->name == SYM("prototype");
    return is_prototype ? class_of_function(l, declarations, node->kids[0]) : NULL;
}

/* True when the assignment has become part of a class. */
static bool gather_assignment(Lowerer *l, const Map *declarations, const Node *target, Node *value)
{
    if (target->kind != N_FIELD || target->name == SYM("constructor"))
        return false;
    Class *class_ = prototype_owner(l, declarations, target->kids[0]);
    if (class_) {
        adopt(l, class_, target->name, value);
        return true;
    }
    class_ = value->kind == N_RECORD ? prototype_owner(l, declarations, target) : NULL;
    for (uint32_t i = 0; class_ && i < value->count; i++) {
        const Node *pair = value->kids[i];
        if (pair->kind == N_PAIR && pair->kids[0]->kind == N_STRING)
            adopt(l, class_, pair->kids[0]->name, pair->kids[1]);
    }
    return class_ != NULL;
}

static bool gather(Lowerer *l, const Map *declarations, const Node *statement)
{
    if (statement->kind == N_ASSIGN)
        return gather_assignment(l, declarations, statement->kids[0], statement->kids[1]);
    if (statement->kind != N_CALL || statement->count != 3 || statement->kids[0]->name != SYM("inherits"))
        return false;
    Class *class_ = class_of_function(l, declarations, statement->kids[1]);
    if (class_)
        PUSH(l->arena, class_->bases, statement->kids[2]);
    return class_ != NULL;
}

void js_gather_prototypes(Lowerer *l, Node *top)
{
    Map declarations = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < top->count; i++) {
        Node *statement = top->kids[i];
        const Node *value = statement->kind == N_DECLARE ? statement->kids[1] : NULL;
        if (value && (value->kind == N_FUNCTION || value->kind == N_CLASS) && statement->kids[0]->name)
            *map_slot(&l->scratch, &declarations, KEY_OF(statement->kids[0]->name)) = statement;
        if (!gather(l, &declarations, statement))
            top->kids[kept++] = statement;
    }
    top->count = kept;
}

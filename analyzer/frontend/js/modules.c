/* Lowers imports to declarations and exports to assignments, and TypeScript's namespaces and enums. */
#include "frontend/js/js.h"

Node *js_exports(Lowerer *l, Span span)
{
    return js_name(l, span, SYM("exports"));
}

static Node *imported_module(Lowerer *l, const Syntax *node)
{
    const Syntax *source = syntax_field(node, "source");
    return source ? node_named(l->arena, N_IMPORT, source->span, js_property_name(l, source)) : NULL;
}

static Node *declare_constant(Lowerer *l, const Syntax *name, Node *value)
{
    if (!name)
        return lower(l, NULL);
    return node_with_flags(js_declare(l, name->span, lower_name(l, name), value), NF_FIXED);
}

/* The name that an import or export specifier takes, or else the one that it gives. */
static Sym specified_name(Lowerer *l, const Syntax *specifier, bool given)
{
    const Syntax *alias = given ? syntax_field(specifier, "alias") : NULL;
    Sym name = js_property_name(l, alias ? alias : syntax_field(specifier, "name"));
    return name ? name : SYM("default");
}

static void import_clause(Lowerer *l, NodeList *statements, const Syntax *clause, Node *module)
{
    if (syntax_is(clause, "identifier")) {
        Node *value = node_field(l->arena, clause->span, module, SYM("default"));
        js_append(l, statements, declare_constant(l, clause, value));
    } else if (syntax_is(clause, "namespace_import")) {
        js_append(l, statements, declare_constant(l, syntax_first(clause), module));
    } else {
        EACH_CHILD(specifier, clause) {
            Node *value = node_field(l->arena, specifier->span, module, specified_name(l, specifier, false));
            js_append(l, statements, declare_constant(l, syntax_last(specifier), value));
        }
    }
}

Node *js_import(Lowerer *l, const Syntax *node)
{
    const Syntax *required = syntax_child(node, "import_require_clause");
    Node *module = imported_module(l, required ? required : node);
    if (!module)
        return NULL;
    if (required)
        return declare_constant(l, syntax_first(required), module);
    NodeList statements = {0};
    EACH_CHILD(clause, syntax_child(node, "import_clause"))
        import_clause(l, &statements, clause, module);
    return js_flat(l, node->span, statements);
}

Node *js_import_alias(Lowerer *l, const Syntax *node)
{
    return declare_constant(l, syntax_first(node), lower_last(l, node));
}

static Node *export_as(Lowerer *l, Span span, Sym name, Node *value)
{
    return js_assign(l, span, node_field(l->arena, span, js_exports(l, span), name), value);
}

static void export_target(Lowerer *l, NodeList *statements, Node *target, bool is_default)
{
    if (target->kind == N_NAME) {
        Sym name = is_default ? SYM("default") : target->name;
        PUSH(&l->scratch, *statements, export_as(l, target->span, name, target));
        return;
    }
    /* A pair's key and an assignment's default bind nothing. */
    uint32_t count = target->kind == N_ASSIGN ? 1 : target->count;
    for (uint32_t i = target->kind == N_PAIR; i < count; i++)
        export_target(l, statements, target->kids[i], false);
}

static Node *export_declaration(Lowerer *l, const Syntax *node, const Syntax *declaration)
{
    NodeList statements = {0};
    js_append(l, &statements, lower(l, declaration));
    for (uint32_t i = 0, declared = statements.count; i < declared; i++)
        if (statements.items[i]->kind == N_DECLARE)
            export_target(l, &statements, statements.items[i]->kids[0],
                          syntax_child(node, "default") != NULL);
    return js_flat(l, node->span, statements);
}

static Node *export_clause(Lowerer *l, const Syntax *clause, Node *module)
{
    NodeList statements = {0};
    EACH_CHILD(specifier, clause) {
        Span span = specifier->span;
        Sym taken = specified_name(l, specifier, false);
        Node *value = module ? node_field(l->arena, span, module, taken) : js_name(l, span, taken);
        PUSH(&l->scratch, statements, export_as(l, span, specified_name(l, specifier, true), value));
    }
    return js_flat(l, clause->span, statements);
}

Node *js_export(Lowerer *l, const Syntax *node)
{
    const Syntax *declaration = syntax_field(node, "declaration");
    if (declaration)
        return export_declaration(l, node, declaration);
    if (syntax_child(node, "default")) {
        Node *value = lower_field(l, node, "value");
        name_definition(value, SYM("default"), node->first->span);
        return export_as(l, node->span, SYM("default"), value);
    }
    if (syntax_child(node, "="))
        return js_assign(l, node->span, js_exports(l, node->span), lower_last(l, node));
    Node *module = imported_module(l, node);
    const Syntax *clause = syntax_child(node, "export_clause");
    if (clause)
        return export_clause(l, clause, module);
    if (!module)
        return NULL;
    const Syntax *whole = syntax_child(node, "namespace_export");
    if (!whole)
        return NODE(l->arena, N_IMPORT_ALL, node->span, module);
    Sym name = js_property_name(l, syntax_first(whole));
    return export_as(l, node->span, name ? name : SYM("default"), module);
}

/* A namespace is a block with `exports` of its own, which are its value. */
Node *js_namespace(Lowerer *l, const Syntax *node)
{
    Span span = node->span;
    NodeList statements = {0};
    js_append(l, &statements,
              js_declare(l, span, js_exports(l, span), node_new(l->arena, N_RECORD, span, 0, NULL)));
    js_append(l, &statements, node_with_flags(lower_field(l, node, "body"), NF_FLAT));
    js_append(l, &statements, js_exports(l, span));
    Node *value = node_from_list(l, N_BLOCK, span, statements);
    const Syntax *name = syntax_field(node, "name");
    for (; syntax_field(name, "object"); name = syntax_first(name))
        value = NODE(l->arena, N_RECORD, span, js_pair_of(l, span, syntax_text(l, syntax_last(name)), value));
    return declare_constant(l, name, value);
}

Node *js_enum(Lowerer *l, const Syntax *node)
{
    NodeList pairs = {0};
    int64_t next = 0;
    EACH_CHILD(member, syntax_field(node, "body")) {
        const Syntax *given = syntax_field(member, "value");
        Node *key = js_key(l, given ? syntax_first(member) : member);
        Node *value = given ? lower(l, given) : node_number(l->arena, member->span, next);
        next = value->kind == N_NUMBER && value->number < INT64_MAX ? value->number + 1 : 0;
        PUSH(&l->scratch, pairs, NODE(l->arena, N_PAIR, member->span, key, value));
    }
    return declare_constant(l, syntax_field(node, "name"), node_from_list(l, N_RECORD, node->span, pairs));
}

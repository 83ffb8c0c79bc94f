/* Undoes what tsc, Babel and esbuild emit, so that a built package reads as its source did. */
#include <string.h>

#include "frontend/js/js.h"

/* `first` is the call's first argument. Gives NULL, having lowered nothing, when the call does not fit. */
typedef Node *Helper(Lowerer *l, const Syntax *call, const Syntax *first);

static bool spells(const Lowerer *l, const Syntax *node, const char *text)
{
    size_t length = strlen(text);
    return node && node->span.end - node->span.start == length &&
           memcmp(l->source.data + node->span.start, text, length) == 0;
}

static Node *no_statement(Lowerer *l, const Syntax *call)
{
    return js_flat(l, call->span, (NodeList){0});
}

static Node *import_module(Lowerer *l, const Syntax *call, const Syntax *first)
{
    return syntax_is(first, "string") ? node_named(l->arena, N_IMPORT, call->span, js_string(l, first)->name)
                                      : NULL;
}

static Node *first_argument(Lowerer *l, const Syntax *call, const Syntax *first)
{
    (void)call;
    return lower(l, first);
}

static Node *export_all(Lowerer *l, const Syntax *call, const Syntax *first)
{
    Node *module = lower(l, syntax_is(first, "identifier") ? syntax_next(first) : first);
    return module->kind == N_IMPORT ? NODE(l->arena, N_IMPORT_ALL, call->span, module) : module;
}

static Node *spread_into(Lowerer *l, NodeKind kind, const Syntax *call, const Syntax *first)
{
    NodeList parts = {0};
    for (const Syntax *part = first; part; part = syntax_next(part))
        if (!syntax_is(part, "true") && !syntax_is(part, "false"))
            PUSH(&l->scratch, parts, NODE(l->arena, N_SPREAD, part->span, lower(l, part)));
    return node_from_list(l, kind, call->span, parts);
}

static Node *spread_records(Lowerer *l, const Syntax *call, const Syntax *first)
{
    return spread_into(l, N_RECORD, call, first);
}

static Node *spread_lists(Lowerer *l, const Syntax *call, const Syntax *first)
{
    return spread_into(l, N_LIST, call, first);
}

/* `__awaiter(this, arguments, promise, function* () {...})` runs the generator at once. */
static Node *run_generator(Lowerer *l, const Syntax *call, const Syntax *first)
{
    const Syntax *generator = syntax_last(first->parent);
    if (!syntax_is(generator, "generator_function") || generator == first)
        return NULL;
    Node *arguments = lower(l, syntax_next(first) == generator ? NULL : syntax_next(first));
    Node *function = js_awaited_generator(l, generator);
    if (arguments->kind != N_LIST)
        return NODE(l->arena, N_CALL, call->span, function);
    return NODE(l->arena, N_CALL, call->span, function, NODE(l->arena, N_SPREAD, call->span, arguments));
}

static Node *wrap_generator(Lowerer *l, const Syntax *call, const Syntax *first)
{
    (void)call;
    return syntax_is(first, "generator_function") ? js_awaited_generator(l, first) : NULL;
}

/* `__classPrivateFieldGet(this, _slot, "f")`, and `Set`, which has a value before the kind. */
static Node *private_field(Lowerer *l, const Syntax *call, const Syntax *first)
{
    const Syntax *slot = syntax_next(first);
    if (!syntax_is(slot, "identifier"))
        return NULL;
    Node *field = node_field(l->arena, call->span, lower(l, first), syntax_text(l, slot));
    const Syntax *third = syntax_next(slot);
    if (spells(l, third, "\"m\""))
        return lower_last(l, first->parent);
    return spells(l, syntax_next(third), "\"f\"") ? js_assign(l, call->span, field, lower(l, third)) : field;
}

static Node *assign_field(Lowerer *l, Span span, Node *object, Sym name, Node *value)
{
    return js_assign(l, span, node_field(l->arena, span, object, name), value);
}

static bool is_named_pair(const Node *node)
{
    return node->kind == N_PAIR && node->kids[0]->kind == N_STRING;
}

/* esbuild's `__export(target, {name: () => value})`. */
static Node *export_getters(Lowerer *l, const Syntax *call, const Syntax *first)
{
    if (!syntax_is(syntax_next(first), "object"))
        return export_all(l, call, first);
    Node *target = lower(l, first);
    const Node *getters = lower(l, syntax_next(first));
    NodeList statements = {0};
    for (uint32_t i = 0; i < getters->count; i++) {
        const Node *pair = getters->kids[i];
        if (is_named_pair(pair))
            js_append(l, &statements,
                      assign_field(l, pair->span, target, pair->kids[0]->name,
                                   NODE(l->arena, N_CALL, pair->span, pair->kids[1])));
    }
    return js_flat(l, call->span, statements);
}

/* `Object.defineProperty(exports, "name", {get})`, or with `value`. */
static Node *define_export(Lowerer *l, const Syntax *call, const Syntax *first)
{
    const Syntax *key = syntax_next(first);
    if (!spells(l, first, "exports") || !syntax_is(key, "string") || !syntax_is(syntax_next(key), "object"))
        return NULL;
    Sym name = js_property_name(l, key);
    const Node *descriptor = lower(l, syntax_next(key));
    for (uint32_t i = 0; i < descriptor->count && name != SYM("__esModule"); i++) {
        const Node *pair = descriptor->kids[i];
        Sym role = is_named_pair(pair) ? pair->kids[0]->name : NULL;
        if (role == SYM("value") || role == SYM("get")) {
            Node *value =
                role == SYM("get") ? NODE(l->arena, N_CALL, pair->span, pair->kids[1]) : pair->kids[1];
            return assign_field(l, call->span, js_exports(l, first->span), name, value);
        }
    }
    return no_statement(l, call);
}

static bool calls_helper(const Node *node, Sym helper)
{
    return node->kind == N_CALL && node->count == 3 && node->kids[0]->name == helper;
}

static const Node *metadata(const Node *decorator, Sym key)
{
    return calls_helper(decorator, SYM("__metadata")) && decorator->kids[1]->name == key ? decorator->kids[2]
                                                                                         : NULL;
}

static void decorate_method(Lowerer *l, Function *method, const Node *decorators)
{
    Parameter *parameters = method->parameters.items;
    for (uint32_t i = 0; i < decorators->count; i++) {
        Node *decorator = decorators->kids[i];
        const Node *types = metadata(decorator, SYM("design:paramtypes"));
        if (types && types->kind == N_LIST) {
            for (uint32_t j = 0; j < MIN(types->count, method->parameters.count); j++) {
                const Type *type = js_type_named(l, types->kids[j]);
                parameters[j].type = type ? type : parameters[j].type;
            }
        } else if (calls_helper(decorator, SYM("__param"))) {
            const Node *index = decorator->kids[1];
            if (index->kind == N_NUMBER && (uint64_t)index->number < method->parameters.count)
                js_inject(l, &parameters[index->number].type, decorator->kids[2]);
        } else if (!calls_helper(decorator, SYM("__metadata")) && !(method->flags & FN_CONSTRUCTOR)) {
            js_decorate(l, method, decorator);
        }
    }
}

static void decorate_field(Lowerer *l, Class *class_, Member member, const Node *decorators)
{
    for (uint32_t i = 0; i < decorators->count; i++) {
        const Node *named = metadata(decorators->kids[i], SYM("design:type"));
        const Type *type = named ? js_type_named(l, named) : NULL;
        member.type = type ? type : member.type;
        js_inject(l, &member.type, decorators->kids[i]);
    }
    EACH(existing, class_->members) {
        if (existing->name == member.name) {
            existing->type = member.type;
            return;
        }
    }
    PUSH(l->arena, class_->members, member);
}

/* `__decorate([...], Class)` and `__decorate([...], Class.prototype, "member", ...)` follow their class. */
static Node *decorate(Lowerer *l, const Syntax *call, const Syntax *first)
{
    const Syntax *target = syntax_next(first);
    if (l->function || !l->unit->classes.count || !syntax_is(first, "array") || !target)
        return NULL;
    Class *class_ = l->unit->classes.items[l->unit->classes.count - 1];
    const Node *decorators = lower(l, first);
    const Syntax *key = syntax_next(target);
    Sym name = key ? js_property_name(l, key) : SYM("constructor");
    bool is_method = false;
    EACH(method, class_->methods) {
        if ((*method)->name == name) {
            decorate_method(l, *method, decorators);
            is_method = true;
        }
    }
    if (key && name && !is_method)
        decorate_field(l, class_, (Member){.name = name, .span = call->span}, decorators);
    return key ? no_statement(l, call) : lower(l, target);
}

/* The `E["A"] = value` of one statement of a compiled enum, which may sit in a reverse mapping. */
static const Syntax *enum_member(const Lowerer *l, const Syntax *statement, Sym name)
{
    const Syntax *assignment = syntax_first(statement);
    const Syntax *target = syntax_field(assignment, "left");
    if (!syntax_is(assignment, "assignment_expression") || !spells(l, syntax_field(target, "object"), name))
        return NULL;
    const Syntax *index = syntax_field(target, "index");
    if (syntax_is(index, "assignment_expression")) {
        assignment = index;
        index = syntax_field(syntax_field(assignment, "left"), "index");
    }
    return syntax_is(index, "string") ? assignment : NULL;
}

/* Assigns the enum to each place that `E || (exports.E = E = {})` would create it in. */
static void assign_enum(Lowerer *l, NodeList *statements, const Node *creation, Node *value)
{
    if (creation->kind != N_ASSIGN && creation->kind != N_BINARY)
        return;
    Node *target = creation->kids[0];
    if (creation->kind == N_ASSIGN && !js_is_name(target, value->name))
        js_append(l, statements, js_assign(l, creation->span, target, value));
    assign_enum(l, statements, creation->kids[1], value);
}

/* `(function (E) { E["A"] = "a"; })(E || (E = {}))`. The outline leaves such bodies in place. */
static Node *compiled_enum(Lowerer *l, const Syntax *call, const Syntax *first)
{
    const Syntax *function = syntax_first(syntax_first(call));
    const Syntax *body = syntax_field(function, "body");
    Sym name = syntax_text(l, syntax_first(syntax_field(function, "parameters")));
    if (!name || !syntax_first(body) || !syntax_is(function, "function_expression"))
        return NULL;
    EACH_CHILD(statement, body)
        if (!enum_member(l, statement, name))
            return NULL;
    NodeList pairs = {0};
    EACH_CHILD(statement, body) {
        const Syntax *member = enum_member(l, statement, name);
        Sym key = js_property_name(l, syntax_field(syntax_field(member, "left"), "index"));
        PUSH(&l->scratch, pairs, js_pair_of(l, member->span, key, lower_field(l, member, "right")));
    }
    Node *record = node_from_list(l, N_RECORD, call->span, pairs);
    if (!syntax_is(call->parent, "expression_statement"))
        return record;
    Node *variable = js_name(l, call->span, name);
    NodeList statements = {0};
    js_append(l, &statements, js_assign(l, call->span, variable, record));
    assign_enum(l, &statements, lower(l, first), variable);
    return js_flat(l, call->span, statements);
}

static Helper *helper_named(const Lowerer *l, const Syntax *name)
{
    static const struct {
        const char *name;
        Helper *helper;
    } helpers[] = {
        {"__require", import_module},
        {"__importDefault", first_argument},
        {"__importStar", first_argument},
        {"__toESM", first_argument},
        {"__toCommonJS", first_argument},
        {"__rest", first_argument},
        {"__asyncValues", first_argument},
        {"_interopRequireDefault", first_argument},
        {"_interopRequireWildcard", first_argument},
        {"__exportStar", export_all},
        {"__reExport", export_all},
        {"__export", export_getters},
        {"__assign", spread_records},
        {"__spreadValues", spread_records},
        {"__spreadProps", spread_records},
        {"_objectSpread", spread_records},
        {"__spreadArray", spread_lists},
        {"__awaiter", run_generator},
        {"__async", run_generator},
        {"_asyncToGenerator", wrap_generator},
        {"__classPrivateFieldGet", private_field},
        {"__classPrivateFieldSet", private_field},
        {"__decorate", decorate},
    };
    for (size_t i = 0; name && l->source.data[name->span.start] == '_' && i < COUNT_OF(helpers); i++)
        if (spells(l, name, helpers[i].name))
            return helpers[i].helper;
    return NULL;
}

Node *js_compiled_call(Lowerer *l, const Syntax *call)
{
    const Syntax *callee = syntax_field(call, "function");
    const Syntax *arguments = syntax_field(call, "arguments");
    const Syntax *first = syntax_is(arguments, "arguments") ? syntax_first(arguments) : NULL;
    if (!callee || !first)
        return NULL;
    if (spells(l, callee, "require") || spells(l, callee, "import"))
        return import_module(l, call, first);
    if (spells(l, callee, "Object.defineProperty"))
        return define_export(l, call, first);
    if (syntax_is(callee, "parenthesized_expression"))
        return compiled_enum(l, call, first);
    /* With `importHelpers` they are members of tslib. */
    Helper *helper = helper_named(l, syntax_is(callee, "member_expression") ? syntax_last(callee) : callee);
    return helper ? helper(l, call, first) : NULL;
}

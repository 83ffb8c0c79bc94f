/* Symbolic values: inputs, paths into them, and what their names and declared types tell. */
#include <string.h>

#include "base/hash.h"
#include "base/words.h"
#include "trace/machine.h"

Meaning meaning(Machine *m, Sym name)
{
    Memory *memory = m->memory;
    void **slot =
        map_slot(&memory->arena, &memory->meanings, hash_mix(KEY_OF(name), KEY_OF(m->settings)) | 1);
    if (!*slot) {
        Meaning found = meaning_of(m->settings, name);
        *slot = arena_copy(&memory->arena, &found, sizeof found);
    }
    return *(Meaning *)*slot;
}

bool names(Machine *m, Sym name, uint32_t traits)
{
    return meaning(m, name).traits & traits;
}

Value *input_new(Machine *m, Origin origin, Sym name)
{
    Value *input = numbered(value_new(m, V_INPUT, name, 0, NULL), origin);
    input->op = (uint8_t)origin;
    input->flags |= IS_INPUT | (origin == FROM_SETTING ? 0 : HAS_INPUT);
    if (origin != FROM_SETTING)
        input->tenant = meaning(m, name).tenant;
    return input;
}

Value *request_input(Machine *m)
{
    if (!m->request) {
        m->request = input_new(m, FROM_REQUEST, SYM("request"));
        m->request->row_kind = apis_kind(m->apis, m->language, SYM("request"));
    }
    Value *request = value_copy(m, m->request);
    request->at = m->at;
    return request;
}

static bool is_called_request(Sym name)
{
    Sym plain = name + (*name == '$' || *name == '_');
    return !strcmp(plain, "request") || !strcmp(plain, "req");
}

Value *parameter_input(Machine *m, const Function *function, const Parameter *parameter)
{
    Location outer = m->at;
    m->at = (Location){function->file, parameter->span};
    Sym name = parameter->name ? parameter->name : SYM("");
    Value *input = input_new(m, FROM_PARAMETER, name);
    if (!parameter->name || name == SYM("_"))
        input->id = input->instance = hash_mix(input->id, parameter->span.start);
    if (parameter->flags & PF_NAMED_REST)
        input->flags |= IS_UNORDERED;
    if (!(parameter->flags & (PF_REST | PF_NAMED_REST)))
        input = typed(m, input, parameter->type, function->unit);
    if (is_called_request(name) && !parameter->type && m->language != LANG_C)
        input = request_input(m);
    if (input->kind == V_INPUT && input->op == FROM_REQUEST && *name)
        input->label = name;
    if (input->tenant)
        PUSH(m->arena, m->route_inputs, input);
    m->at = outer;
    return input;
}

static void inherit(Value *path, const Value *base)
{
    path->flags |= base->flags & (IS_INPUT | IS_OUTSIDE | OF_TENANT);
    if (base->tenant)
        path->flags |= OF_TENANT;
}

static bool is_request_like(Machine *m, const Value *base)
{
    if (!(base->flags & IS_INPUT) || (base->kind == V_INPUT && base->op == FROM_SETTING))
        return false;
    return (base->kind == V_INPUT && base->op == FROM_REQUEST) || names(m, value_leaf(base), NAMES_REQUEST) ||
           (m->language == LANG_JS && value_leaf(base) == SYM("ctx"));
}

bool wraps_one_value(Machine *m, Value *record)
{
    const Class *class_ = class_of(m, record, false);
    return class_ && class_->members.count == 1 && !class_->bases.count &&
           names(m, type_name(record), NAMES_ID);
}

Value *symbolic_field(Machine *m, Value *base, Sym name)
{
    bool is_holder = base->kind == V_INPUT && base->op != FROM_SETTING && base->op != FROM_REQUEST;
    if (is_holder && is_called_request(name) && m->language != LANG_C && m->language != LANG_GO)
        return request_input(m);
    Value *field = VALUE(m, V_FIELD, name, base);
    inherit(field, base);
    Meaning means = meaning(m, name);
    const Value *root = path_root(base);
    bool is_fixed = root->kind == V_EXTERNAL || root->kind == V_LAZY ||
                    (root->kind == V_INPUT && root->op == FROM_SETTING);
    bool is_its_owner = base->tenant && ((means.traits & NAMES_IDENTITY) || wraps_one_value(m, base));
    if (!is_fixed)
        field->tenant = means.tenant ? means.tenant : is_its_owner ? base->tenant : NULL;
    if (is_request_like(m, base) && request_part(name) != REQUEST_OTHER)
        field->flags |= IS_OUTSIDE | (request_part(name) == REQUEST_QUERY ? IS_UNORDERED : 0);
    if (field->tenant && (base->flags & IS_OUTSIDE) && base->kind == V_FIELD &&
        request_part(base->name) == REQUEST_ROUTE)
        PUSH(m->arena, m->route_inputs, field);
    return field;
}

Value *symbolic_item(Machine *m, ValueKind kind, Value *base, Value *key)
{
    Value *item = value_new(m, kind, NULL, key ? 2 : 1, (Value *[]){base, key});
    inherit(item, base);
    if (key && (key->flags & HAS_SYMBOL) && key->kind != V_OPAQUE)
        item->flags &= ~(uint32_t)IS_INPUT;
    if (kind != V_KEY && base->type && base->type->element && m->frame->unit)
        item = typed(m, item, base->type->element, m->frame->unit);
    if (kind == V_ELEMENT && base->tenant && item->kind == kind)
        item->tenant = base->tenant;
    return item;
}

static Value *labelled_arms(Machine *m, Value *choice, Sym name)
{
    return choice_of(m, choice->kids[0], labelled_argument(m, choice->kids[1], name),
                     labelled_argument(m, choice->kids[2], name));
}

Value *labelled(Machine *m, Value *value, Sym name)
{
    return m->frame->row ? value : labelled_argument(m, value, name);
}

Value *labelled_argument(Machine *m, Value *value, Sym name)
{
    bool is_literal = value->kind == V_NUMBER || value->kind == V_STRING;
    bool is_derived = value->kind > V_LAZY || value->kind == V_CHOICE;
    if (!is_literal && !is_derived)
        return value;
    Meaning means = meaning(m, name);
    bool is_version = means.traits & NAMES_VERSION;
    if (is_literal) {
        if (!is_version && !(means.traits & (NAMES_NOT_FOUND | NAMES_FAILURE | NAMES_SUCCESS)))
            return value;
        value = flagged(value_copy(m, value), is_version ? IS_VERSION : 0);
        value->label = name;
        return value;
    }
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS &&
        (means.tenant || is_version || (means.traits & NAMES_ERROR)))
        value = labelled_arms(m, value, name);
    const Value *root = path_root(value);
    bool is_setting = root->kind == V_INPUT && root->op == FROM_SETTING;
    bool gains_tenant = means.tenant && !value->tenant && value->kind != V_CHOICE && !is_setting;
    bool keeps_name = value->flags & IS_INPUT ? !(is_setting && is_version)
                                              : value->label && !is_version && !(means.traits & NAMES_ERROR);
    if (keeps_name && !gains_tenant)
        return value;
    value = value_copy(m, value);
    value->tenant = gains_tenant ? means.tenant : value->tenant;
    value->label = keeps_name ? value->label : name;
    return value;
}

Sym type_name(const Value *value)
{
    if (value->class_)
        return value_leaf(value->class_);
    return value->type && value->type->name ? value->type->name : SYM("");
}

/* The object that a `type` row gives for a declared value. The same value gives the same object. */
static Value *library_instance(Machine *m, Value *value, const Row *row)
{
    uint64_t key = hash_mix(value->instance, KEY_OF(row)) | 1;
    Value *known = map_find(&m->memo, key);
    if (known)
        return known;
    Value *instance = call_row(m, row, NULL, &(Call){.name = row->name});
    if (instance->kind == V_OBJECT && is_client(instance))
        instance->origin = value;
    else if (instance->kind == V_OBJECT && !instance->row_kind)
        instance = value;
    *map_slot(m->arena, &m->memo, key) = instance;
    return instance;
}

Value *aliased_type(Value *alias)
{
    while (alias->kind == V_INDEX && alias->kids[0]->kind == V_EXTERNAL &&
           word_in(word_last(alias->kids[0]->name), "annotated optional")) {
        alias = alias->kids[1];
        alias = alias->kind == V_LIST && alias->count ? alias->kids[0] : alias;
    }
    return alias;
}

Value *instance_of(Machine *m, Value *value, Value *class_)
{
    class_ = aliased_type(class_);
    Sym path = class_->kind == V_CLASS      ? class_->definition->qualified
               : class_->kind == V_EXTERNAL ? class_->name
                                            : NULL;
    bool is_qualified = class_->kind != V_CLASS || m->language == LANG_C || m->language == LANG_PHP;
    const Row *row = path && is_qualified ? apis_global(m->apis, m->language, ROW_TYPE, path) : NULL;
    if (row)
        return library_instance(m, value, row);
    if (class_->kind != V_CLASS && class_->kind != V_EXTERNAL && class_->kind != V_LAZY)
        return value;
    value = value_copy(m, value);
    value->class_ = class_;
    if (!value->tenant && (value->flags & HAS_INPUT))
        value->tenant = meaning(m, value_leaf(class_)).tenant;
    return value;
}

static Value *referenced_class(Machine *m, const Type *type, Unit *unit)
{
    uint64_t key = KEY_OF(type->reference);
    Value *class_ = map_find(&m->memo, key);
    if (class_)
        return class_;
    Sym name = type->reference->kind == N_NAME ? type->reference->name : NULL;
    if (name && (m->language == LANG_C || m->language == LANG_PHP) &&
        apis_global(m->apis, m->language, ROW_TYPE, name)) {
        class_ = external(m, name);
    } else {
        Detour detour = detour_begin(m, unit);
        class_ = evaluate_path(m, type->reference);
        detour_end(m, detour);
    }
    return *map_slot(m->arena, &m->memo, key) = class_;
}

Value *typed(Machine *m, Value *value, const Type *type, Unit *unit)
{
    /* A C++ client can be made from its address. */
    if (type && type->reference && unit && m->language == LANG_C && value->kind == V_TEXT &&
        type->kind != T_TEXT) {
        Value *client = typed(m, VALUE(m, V_OPAQUE, NULL, value), type, unit);
        return is_client(client) ? client : value;
    }
    if (!type || value->kind <= V_LAZY || value->type == type || value->row_kind)
        return value;
    if (value->type && value->type->kind != T_UNKNOWN && (value->class_ || !type->reference))
        return value;
    value = value_copy(m, value);
    value->type = type;
    if ((type->flags & TF_UNORDERED) && !(value->flags & IS_SORTED))
        value->flags |= IS_UNORDERED;
    if (!type->reference || !unit || value->class_ || (value->flags & HAS_HIT))
        return value;
    return instance_of(m, value, referenced_class(m, type, unit));
}

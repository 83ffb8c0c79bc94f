/* Reads a field or an item of any value. */
#include "trace/machine.h"

bool is_client(const Value *value)
{
    return value->row_kind && value->row_kind->backend;
}

const Kind *kind_of(Machine *m, Value *value)
{
    if (value->row_kind)
        return value->row_kind;
    const Value *inside = contents(m, value);
    const Type *type = is_symbolic(inside) ? inside->type : NULL;
    bool is_plain = !value->class_ && !(inside->flags & IS_UPDATED);
    Sym name = is_text(inside)                                                        ? SYM("text")
               : is_number(inside)                                                    ? SYM("number")
               : inside->kind == V_LIST || (type && type->kind == T_LIST)             ? SYM("list")
               : (inside->kind == V_MAP && is_plain) || (type && type->kind == T_MAP) ? SYM("map")
                                                                                      : SYM("any");
    return apis_kind(m->apis, m->language, name);
}

void consult(Machine *m, const Value *self, Sym name)
{
    const Value *origin = self->kind == V_OBJECT ? self->origin : self;
    bool is_own_class = self->kind == V_CLASS && self->name == m->root->owner_name;
    if (!is_own_class && (!origin || origin->kind != V_INPUT || origin->op != FROM_RECEIVER))
        return;
    EACH(known, m->consulted)
        if (*known == name)
            return;
    PUSH(m->arena, m->consulted, name);
}

static Value *member_of_class(Machine *m, Value *class_, Sym name)
{
    Value *assigned = own_field(m, class_->cell->value, name);
    if (assigned)
        return assigned;
    Found found = class_find(m, class_->definition, name, false);
    if (found.method && (found.method->flags & FN_GETTER) && (found.method->flags & FN_STATIC))
        return call_function(m, found.method, class_, &(Call){.name = name});
    if (found.method)
        return function_value(m, found.method, found.method->flags & FN_STATIC ? class_ : NULL);
    if (found.member) {
        consult(m, class_, name);
        Value *value = static_member(m, class_, found);
        bool is_left_open = !found.member->initial || found.member->initial->kind == N_NULL;
        return flagged(value, is_left_open && value->kind > V_LAZY ? IS_ABSTRACT : 0);
    }
    const Row *row = apis_member(m->apis, apis_kind(m->apis, m->language, SYM("any")), ROW_VALUE, name);
    if (row)
        return call_row(m, row, class_, &(Call){.name = name});
    return flagged(symbolic_field(m, external(m, class_->name), name),
                   found.pending ? IS_PENDING : IS_ABSTRACT);
}

static Value *row_property(Machine *m, Value *base, const Kind *kind, Sym name)
{
    const Row *row = apis_member(m->apis, kind, ROW_VALUE, name);
    return row && !(m->frame->row == row) ? call_row(m, row, base, &(Call){.name = name}) : NULL;
}

static Value *unassigned_field(Machine *m, Value *object, Class *class_, Found found, Sym name)
{
    if (m->language != LANG_GO && m->language != LANG_C)
        return inferred_field(m, input_new(m, FROM_SETTING, class_->name ? class_->name : SYM("")), class_,
                              name);
    if (!found.member || found.member->initial)
        return found.member ? static_member(m, object->class_, found) : absent_value(m);
    Detour detour = detour_begin(m, found.owner->unit);
    Value *zero = zero_value(m, found.member->type);
    detour_end(m, detour);
    if (zero->kind == V_OBJECT && object->cell)
        cell_set(m, object->cell, with_item(m, object->cell->value, string_value(m, name), zero));
    return m->language == LANG_C && zero->kind <= V_NUMBER ? absent_value(m) : zero;
}

/* NULL when the class has nothing to say. */
static Value *member_of_instance(Machine *m, Value *base, Class *class_, Sym name)
{
    Found found = class_find(m, class_, name, false);
    if (found.method || (found.member && found.member->initial))
        consult(m, base, name);
    if (found.method && (found.method->flags & FN_GETTER))
        return call_function(m, found.method, base, &(Call){.name = name, .receiver = base});
    if (found.method)
        return function_value(m, found.method, base);
    if (found.library_base && !found.member) {
        Value *value = row_property(m, base, found.library_base->row_kind, name);
        if (value)
            return value;
        if (is_client(found.library_base) && !m->frame->row &&
            apis_member(m->apis, found.library_base->row_kind, ROW_CALL, name) && m->language == LANG_GO)
            return bound_method(m, found.library_base, name);
    }
    /* Every Python object has `__class__` and `__module__`, whatever its class declares. */
    Value *built_in =
        m->language == LANG_PYTHON && !found.member && name[0] == '_' && name[1] == '_'
            ? row_property(m, class_value(m, class_), apis_kind(m->apis, m->language, SYM("any")), name)
            : NULL;
    if (built_in)
        return built_in;
    if (is_symbolic(base))
        return inferred_field(m, base, class_, name);
    Value *inside = contents(m, base);
    Value *value = inside->kind == V_MAP ? item_at(m, inside, string_value(m, name)) : NULL;
    if (value && value->kind == V_NULL && (is_absent(value) || names(m, name, NAMES_STORE)))
        return unassigned_field(m, base, class_, found, name);
    return value;
}

static Value *after_call(Machine *m, Value *absorbed, Value *part)
{
    bool is_unchanged = (bare(absorbed)->flags & IS_INPUT) || !is_symbolic(part) || (part->flags & HAS_HIT);
    return is_unchanged ? part : VALUE(m, V_ABSORBED, NULL, part, absorbed->kids[1]);
}

typedef Value *Reader(Machine *m, Value *base, Value *key);

/* Reads through a choice, a pointer or a wrapper; NULL for any other value. */
static Value *read_through(Machine *m, Value *base, Value *key, Reader *read)
{
    switch (base->kind) {
    case V_NULL:
        return absent_value(m);
    case V_CHOICE:
        if (base->arms > MAX_ARMS)
            return read(m, VALUE(m, V_OPAQUE, NULL, base), key);
        if (base->kids[1]->kind == V_NULL || base->kids[2]->kind == V_NULL)
            return read(m, base->kids[base->kids[1]->kind == V_NULL ? 2 : 1], key);
        Value *then = read(m, base->kids[1], key);
        return choice_of(m, base->kids[0], then, read(m, base->kids[2], key));
    case V_POINTER:
        if (++m->steps > MAX_STEPS || m->depth >= MAX_EVALUATION_DEPTH)
            return unknown_value(m);
        m->depth++;
        Value *part = read(m, load(m, base->place), key);
        m->depth--;
        return part;
    case V_SAME:
        return base->name == SYM("default") ? read(m, base->kids[0], key) : NULL;
    case V_ABSORBED:
        return base->flags & IS_OVERWRITTEN ? read(m, base->kids[1], key)
                                            : after_call(m, base, read(m, base->kids[0], key));
    default:
        return NULL;
    }
}

static Value *member_by_key(Machine *m, Value *base, Value *key)
{
    return member(m, base, key->name);
}

Value *member(Machine *m, Value *base, Sym name)
{
    base = refined(m, base);
    if (base->kind == V_LAZY && is_wanted(m, name))
        base = force(m, base);
    Value *key = string_value(m, name);
    Value *found = read_through(m, base, key, member_by_key);
    if (found)
        return found;
    switch (base->kind) {
    case V_MODULE:
    case V_EXTERNAL:
        return module_member(m, base, name);
    case V_LAZY:
        return lazy_value(m, base, name);
    case V_CLASS:
        return member_of_class(m, base, name);
    case V_FUNCTION:
        found = own_field(m, base->cell->value, name);
        if (!found)
            found = row_property(m, base, apis_kind(m->apis, m->language, SYM("any")), name);
        return found ? found : absent_value(m);
    default:
        break;
    }
    Value *inside = contents(m, base);
    if (inside->kind == V_MAP && own_field(m, inside, name))
        return item_at(m, inside, key);
    Class *class_ = class_of(m, base, is_wanted(m, name));
    if (class_)
        found = member_of_instance(m, base, class_, name);
    if (!found)
        found = row_property(m, base, kind_of(m, base), name);
    if (!found && is_client(base) && !m->frame->row && apis_member(m->apis, base->row_kind, ROW_CALL, name))
        found = bound_method(m, base, name);
    if (found)
        return found;
    if (inside->kind == V_MAP)
        return item_at(m, inside, key);
    if (inside != base && inside->kind != V_STRING && inside->kind != V_LIST)
        return member(m, inside, name);
    if (!is_symbolic(inside))
        return inside->flags & HAS_SYMBOL && !m->frame->row
                   ? symbolic_field(m, VALUE(m, V_OPAQUE, NULL, inside), name)
                   : absent_value(m);
    bool may_explain = base->class_ && base->class_->kind == V_LAZY && !names(m, name, NAMES_ID);
    return flagged(symbolic_field(m, base, name), may_explain ? IS_PENDING : 0);
}

Value *item_of(Machine *m, Value *base, Value *key)
{
    base = refined(m, base);
    key = frozen(m, refined(m, key));
    Value *found = read_through(m, base, key, item_of);
    if (found)
        return found;
    const Row *row = apis_member(m->apis, base->row_kind, ROW_CALL, SYM("[]"));
    if (row) {
        Call call = {.name = SYM("[]")};
        add_argument(m, &call, key);
        return call_row(m, row, base, &call);
    }
    Sym name = key->kind == V_STRING || key->kind == V_TEXT ? constant_text(key) : NULL;
    bool has_members = base->class_ || base->row_kind || (base->kind >= V_FUNCTION && base->kind <= V_LAZY);
    if (name && has_members)
        return member(m, base, name);
    Value *inside = contents(m, base);
    if (inside->kind == V_LIST || inside->kind == V_MAP)
        return item_at(m, inside, key);
    if (inside != base && inside->kind != V_STRING)
        return item_of(m, inside, key);
    if (inside->kind == V_STRING && !sym_length(inside->name))
        return absent_value(m);
    return name ? symbolic_field(m, inside, name) : symbolic_item(m, V_INDEX, inside, key);
}

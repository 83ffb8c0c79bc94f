/* Classes: finding members, making instances, and inferring the fields of an instance that was made elsewhere
 * by running its constructor on symbolic arguments. */
#include "base/hash.h"
#include "base/words.h"
#include "trace/machine.h"

enum { DEEPEST_BASE = 8 };

Value *class_value(Machine *m, Class *class_)
{
    Value *value = map_find(&m->memo, KEY_OF(class_));
    if (value)
        return value;
    value = value_new(m, V_CLASS, class_->name ? class_->name : SYM("class"), 0, NULL);
    value->definition = class_;
    value->cell = cell_new(m, map_of(m, (ValueList){0}));
    return *map_slot(m->arena, &m->memo, KEY_OF(class_)) = value;
}

Class *class_of(Machine *m, Value *value, bool forced)
{
    Value *class_ = value->class_;
    if (class_ && forced)
        class_ = force(m, class_);
    return class_ && class_->kind == V_CLASS ? class_->definition : NULL;
}

static Value *base_of(Machine *m, Class *class_, uint32_t position, bool forced)
{
    const Node *node = class_->bases.items[position];
    Value *base = map_find(&m->memo, KEY_OF(node));
    if (!base) {
        *map_slot(m->arena, &m->memo, KEY_OF(node)) = null_value(m);
        Detour detour = detour_begin(m, class_->unit);
        base = evaluate_path(m, node);
        detour_end(m, detour);
    }
    if (forced)
        base = force(m, base);
    if (base->kind == V_MODULE)
        base = force(m, lazy_value(m, base, SYM("default")));
    return *map_slot(m->arena, &m->memo, KEY_OF(node)) = base;
}

static bool is_named(const Function *function, Sym name)
{
    return name ? function->name == name : (function->flags & FN_CONSTRUCTOR) != 0;
}

/* Go's and C++'s methods may be defined in any file. */
static Function *method_defined_elsewhere(Machine *m, const Class *class_, Sym name)
{
    FileList files = defining_files(m, class_->file, name ? name : class_->name);
    EACH(file, files) {
        Unit *unit = program_unit(m->program, *file);
        EACH(function, unit->functions)
            if ((*function)->owner_name == class_->name && is_named(*function, name) &&
                !((*function)->flags & FN_ABSTRACT))
                return *function;
    }
    return NULL;
}

static Found own_member(Machine *m, Class *class_, Sym name, bool forced)
{
    Found found = {.owner = class_};
    EACH(method, class_->methods)
        if (is_named(*method, name) && (!found.method || (found.method->flags & FN_ABSTRACT)))
            found.method = *method;
    EACH(member, class_->members)
        if (member->name == name && !found.member)
            found.member = member;
    bool may_be_elsewhere =
        m->language == LANG_GO ? name && !found.method && !found.member
                               : m->language == LANG_C && found.method && (found.method->flags & FN_ABSTRACT);
    if (may_be_elsewhere && !(class_->flags & CF_INTERFACE)) {
        forced |= knowledge_wrappers_named(m->knowledge, m->language, name).count > 0;
        Function *defined = forced ? method_defined_elsewhere(m, class_, name) : NULL;
        found.method = defined ? defined : found.method;
        found.pending = !forced;
    }
    return found;
}

static Found find_within(Machine *m, Class *class_, Sym name, bool forced, int depth, bool only_bases)
{
    Found found = only_bases ? (Found){0} : own_member(m, class_, name, forced);
    for (uint32_t i = 0;
         i < class_->bases.count && !found.method && !found.member && depth && ++m->steps < MAX_STEPS; i++) {
        Value *base = base_of(m, class_, i, forced);
        Found inherited = {.pending = base->kind == V_LAZY};
        Value *sample =
            base->kind == V_OBJECT
                ? base
                : instance_of(m, input_new(m, FROM_SETTING, class_->name ? class_->name : SYM("")), base);
        if (sample->row_kind)
            inherited.library_base = sample;
        else if (base->kind == V_CLASS)
            inherited = find_within(m, base->definition, name, forced, depth - 1, false);
        inherited.pending |= found.pending;
        if (!inherited.library_base)
            inherited.library_base = found.library_base;
        found = inherited;
    }
    return found;
}

Found class_find(Machine *m, Class *class_, Sym name, bool only_bases)
{
    bool forced = !name || only_bases || is_wanted(m, name) || names(m, name, NAMES_STORE);
    return find_within(m, class_, name, forced, DEEPEST_BASE, only_bases);
}

static bool extends_within(Machine *m, Class *class_, Sym name, int depth)
{
    if (class_->name == name)
        return true;
    for (uint32_t i = 0; i < class_->bases.count && depth; i++) {
        Value *base = base_of(m, class_, i, true);
        if (base->kind == V_CLASS ? extends_within(m, base->definition, name, depth - 1)
                                  : value_leaf(base) == name)
            return true;
    }
    return false;
}

bool class_inherits(Machine *m, Class *class_, const Class *base)
{
    for (uint32_t i = 0; i < class_->bases.count; i++) {
        const Value *found = base_of(m, class_, i, true);
        if (found->kind == V_CLASS && found->definition->file == base->file &&
            found->definition->name == base->name)
            return true;
    }
    return false;
}

bool class_extends(Machine *m, Class *class_, Sym base)
{
    return extends_within(m, class_, base, DEEPEST_BASE);
}

Class *owner_of(Machine *m, const Function *function)
{
    if (function->owner || !function->owner_name)
        return function->owner;
    Value *found = project_global(m, function->unit, function->owner_name);
    return found && found->kind == V_CLASS ? found->definition : NULL;
}

static Value *empty_instance(Machine *m, Value *class_)
{
    Value *object = object_new(m, map_of(m, (ValueList){0}));
    object->class_ = class_;
    return object;
}

static void fill_members(Machine *m, Value *object, const Class *class_, const Call *call)
{
    uint32_t position = 0;
    EACH(member, class_->members) {
        if (member->flags & MF_STATIC)
            continue;
        Value *value = argument(m, call, position++);
        if (!is_absent(value))
            object->cell->value = with_item(m, object->cell->value, string_value(m, member->name), value);
    }
    EACH(named, call->arguments) {
        if (named->name == SYM("**"))
            object->cell->value = with_more(m, object->cell->value, named->value);
        else if (named->name)
            object->cell->value =
                with_item(m, object->cell->value, string_value(m, named->name), named->value);
    }
}

/* An object that outlives its making is changed by calls that this run does not see. */
static void unsettle_fields(Machine *m, Value *object, Value *origin)
{
    Value *fields = object->cell->value;
    Unit *unit = object->class_->definition->unit;
    for (uint32_t i = 0; fields->kind == V_MAP && i < fields->count; i++) {
        Value *pair = fields->kids[i];
        if (pair->kind != V_PAIR || pair->kids[0]->kind != V_STRING || pair->kids[1]->kind == V_NULL)
            continue;
        Sym name = pair->kids[0]->name;
        if (pair->kids[1]->kind == V_BOOL && assigners_of(m, unit, name).count < 2)
            continue;
        Value *value = unsettled(m, pair->kids[1], symbolic_field(m, origin, name), unit);
        if (value != pair->kids[1])
            object->cell->value = with_item(m, object->cell->value, pair->kids[0], value);
    }
}

Value *construct(Machine *m, Value *class_, Call *call)
{
    Class *definition = class_->definition;
    bool has_behaviour = definition->methods.count || definition->bases.count;
    if (m->language == LANG_GO)
        return call->arguments.count == 1 ? instance_of(m, argument(m, call, 0), class_) : unknown_value(m);
    Found found = {0};
    if (has_behaviour && !(definition->flags & CF_POSITIONAL)) {
        if (!is_worth_reading(m, class_->name) && !is_wanted(m, call->name) &&
            !knowledge_file_leads(m->knowledge, definition->file))
            return instance_of(m, call_unknown(m, class_, call, true), class_);
        found = class_find(m, definition, NULL, false);
    }
    Value *object = empty_instance(m, class_);
    if (found.method)
        invoke(m, function_value(m, best_overload(found.method, call), object)->closure, call);
    else
        fill_members(m, object, definition, call);
    if (m->detours)
        unsettle_fields(m, object, input_new(m, FROM_SETTING, class_->name));
    return object;
}

Value *symbolic_instance(Machine *m, Value *origin, Class *class_)
{
    origin = value_copy(m, origin);
    origin->class_ = class_value(m, class_);
    if (class_->name && origin->kind == V_INPUT)
        origin->tenant = meaning(m, class_->name).tenant;
    Value *object = object_new(m, VALUE(m, V_MAP, NULL, VALUE(m, V_SPREAD, NULL, origin)));
    object->class_ = origin->class_;
    object->origin = origin;
    return object;
}

/* An instance as its constructor leaves it, with the fields of `base` for arguments. */
static Value *prototype(Machine *m, Value *base, Class *class_)
{
    uint64_t key = hash_mix(base->id, KEY_OF(class_)) | 1;
    Value *object = map_find(&m->memo, key);
    if (object)
        return object;
    object = *map_slot(m->arena, &m->memo, key) = empty_instance(m, class_value(m, class_));
    bool is_made = base->kind == V_INPUT && base->op == FROM_SETTING && base->name == class_->name;
    Found found = m->language == LANG_GO || is_made
                      ? (Found){0}
                      : find_within(m, class_, NULL, base->op == FROM_RECEIVER, DEEPEST_BASE, false);
    if (found.method && !(found.method->flags & FN_ABSTRACT)) {
        Detour detour = detour_begin(m, found.method->unit);
        Call call = {.name = class_->name, .arguments = symbolic_arguments(m, found.method, base)};
        invoke(m, function_value(m, found.method, object)->closure, &call);
        unsettle_fields(m, object, base);
        detour_end(m, detour);
    }
    return object;
}

Value *static_member(Machine *m, Value *class_, Found found)
{
    const Member *member = found.member;
    uint64_t key = hash_mix(KEY_OF(member), KEY_OF(class_)) | 1;
    Value *value = map_find(&m->memo, key);
    if (value)
        return value;
    Unit *unit = found.owner->unit;
    Sym name = sym_printf("%s.%s", class_->name, member->name);
    Value *symbolic =
        member->flags & MF_THREAD_LOCAL ? input_new(m, FROM_AMBIENT, name) : stored_setting(m, member->name);
    value = *map_slot(m->arena, &m->memo, key) = typed(m, symbolic, member->type, unit);
    if (member->initial && !(member->flags & MF_THREAD_LOCAL)) {
        Detour detour = detour_begin(m, unit);
        m->frame->self = class_;
        m->frame->class_ = found.owner;
        m->frame->function = &(Function){.file = found.owner->file, .unit = unit, .name = member->name};
        m->frame->function = arena_copy(m->arena, m->frame->function, sizeof(Function));
        Value *initial = labelled(m, evaluate(m, member->initial), member->name);
        value = unsettled(m, typed(m, initial, member->type, unit), value, unit);
        detour_end(m, detour);
    }
    return *map_slot(m->arena, &m->memo, key) = value;
}

/* A default is the value only where the class holds behaviour; in plain data it is one of many. */
static Value *declared_value(Machine *m, const Value *base, Class *class_, Found found)
{
    if (!found.member || !found.member->initial)
        return NULL;
    bool is_data = (class_->flags & CF_POSITIONAL) || (m->language == LANG_C && base->op != FROM_RECEIVER);
    bool is_fixed = base->kind == V_INPUT && base->op == FROM_SETTING;
    if (is_data && !(found.member->flags & MF_STATIC) && !is_fixed)
        return NULL;
    Value *value = static_member(m, class_value(m, class_), found);
    bool is_column = m->language == LANG_PYTHON && word_in(word_last(type_name(value)), "field column key");
    bool is_descriptor =
        is_column || (is_symbolic(value) && value->kind != V_LAZY && !(value->flags & IS_PENDING));
    bool is_unset_id = value->kind == V_NUMBER && value->number == 0 &&
                       names(m, found.member->name, NAMES_ID | NAMES_ROW_ID);
    bool is_placeholder = is_unset_id || (value->kind == V_STRING && !sym_length(value->name));
    return (is_descriptor && m->language != LANG_C) || is_placeholder || value->kind == V_INPUT ? NULL
                                                                                                : value;
}

static Value *assigned_by_a_method(Machine *m, Value *base, Value *object, Class *class_, Sym name)
{
    if (!map_add(m->arena, &m->memo, hash_mix(object->instance, KEY_OF(name)) | 1))
        return NULL;
    run_assigners(m, assigners_of(m, class_->unit, name), object, base);
    return own_field(m, object, name);
}

/* Go has no constructors: the one function beside a struct that gives it stands for one. */
static Function *only_maker(const Class *class_)
{
    Function *maker = NULL;
    EACH(function, class_->unit->functions) {
        const Type *result = (*function)->result;
        if ((*function)->owner_name || (*function)->parent || !result || result->name != class_->name)
            continue;
        if (maker)
            return NULL;
        maker = *function;
    }
    return maker;
}

/* Only text that the maker puts together: a plain default is there for options to replace. */
static Value *built_by_maker(Machine *m, Value *base, Class *class_, Sym name)
{
    Function *maker = only_maker(class_);
    if (!maker || assigners_of(m, class_->unit, name).count)
        return NULL;
    Detour detour = detour_begin(m, maker->unit);
    Call call = {.name = maker->name, .arguments = symbolic_arguments(m, maker, base)};
    Value *made = invoke(m, function_value(m, maker, NULL)->closure, &call);
    Value *field = made ? own_field(m, made, name) : NULL;
    detour_end(m, detour);
    return field && field->kind == V_TEXT ? field : NULL;
}

Value *inferred_field(Machine *m, Value *base, Class *class_, Sym name)
{
    Found found = class_find(m, class_, name, false);
    Value *object = prototype(m, base, class_);
    Value *value = own_field(m, object, name);
    if (!value)
        value = declared_value(m, base, class_, found);
    bool is_sought = is_wanted(m, name) || names(m, name, NAMES_STORE);
    if (!value && is_sought && m->language != LANG_GO && !names(m, name, NAMES_ID))
        value = assigned_by_a_method(m, base, object, class_, name);
    else if (!value && is_sought && m->language == LANG_GO && found.member && found.member->type &&
             found.member->type->kind == T_TEXT)
        value = built_by_maker(m, base, found.owner, name);
    if (!value || (value->kind <= V_NUMBER && is_sought && !(found.member && found.member->initial) &&
                   value->number == 0))
        value = flagged(symbolic_field(m, base, name),
                        (is_sought || names(m, name, NAMES_ID) ? 0 : IS_PENDING) |
                            (base->kind == V_INPUT && base->op == FROM_RECEIVER ? IS_ABSTRACT : 0));
    else if (value->flags & IS_INPUT && path_root(value)->id != path_root(base)->id)
        (value = value_copy(m, value))->label = name;
    return found.member ? typed(m, value, found.member->type, found.owner->unit) : value;
}

/* Evaluates expressions. Operators are in operator.c, and calls in call.c. */
#include "trace/machine.h"

static Value *evaluate_name(Machine *m, const Node *node)
{
    const Place *place = find_variable(m, node->name);
    if (!place || (place->cell && !place->cell->value))
        return resolve_name(m, node->name);
    return load(m, place);
}

static bool is_buffer_type(const Type *type)
{
    return type && (type->flags & TF_BUFFER);
}

/* What the compiler says of a value fills in what tracing could not tell. */
static Value *with_stated_type(Machine *m, Value *value, const Node *node)
{
    if (!node->type || m->frame->row)
        return value;
    if (is_buffer_type(node->type) && is_absent(value) && node->kind == N_FIELD) {
        value = zero_value(m, node->type);
        store(m, argument_place(m, node, value), value);
    }
    return typed(m, value, node->type, m->frame->unit);
}

static Value *evaluate_index(Machine *m, const Node *node)
{
    Value *base = evaluate(m, node->kids[0]);
    return node->kids[1] ? item_of(m, base, evaluate(m, node->kids[1])) : any_item(m, base);
}

static Value *evaluate_slice(Machine *m, const Node *node)
{
    Value *base = evaluate(m, node->kids[0]);
    Value *start = node->kids[1] ? evaluate(m, node->kids[1]) : null_value(m);
    return slice_of(m, base, start, node->kids[2] ? evaluate(m, node->kids[2]) : null_value(m));
}

static ValueList evaluate_kids(Machine *m, const Node *node)
{
    ValueList values = {0};
    for (uint32_t i = 0; i < node->count; i++)
        if (node->kids[i])
            PUSH(m->arena, values, evaluate(m, node->kids[i]));
    return values;
}

/* The collection as a literal of the node's type makes it. */
static Value *literal_of(Machine *m, const Node *node, Value *collection)
{
    const Type *type = node->type;
    if ((node->flags & NF_UNORDERED) || (type && (type->flags & TF_UNORDERED)))
        collection->flags |= IS_UNORDERED;
    Value *literal = fresh(m, collection);
    literal->type = type;
    if (!type || !type->reference || m->frame->row)
        return literal;
    Value *sample = typed(m, unknown_value(m), type, m->frame->unit);
    if (sample->kind == V_OBJECT && collection->kind == V_MAP) {
        for (uint32_t i = 0; i < collection->count; i++)
            cell_set(m, sample->cell, with_more(m, sample->cell->value, collection->kids[i]));
        return sample;
    }
    if (sample->kind == V_LIST && collection->kind == V_MAP) { /* a library's name for a slice */
        for (uint32_t i = 0; i < collection->count; i++)
            sample = with_more(m, sample, collection->kids[i]->kids[collection->kids[i]->kind == V_PAIR]);
        return sample;
    }
    literal->class_ = sample->class_;
    return literal;
}

static Value *evaluate_list(Machine *m, const Node *node)
{
    ValueList items = {0};
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *kid = node->kids[i];
        if (kid && kid->kind == N_SPREAD)
            add_items(m, &items, evaluate(m, kid->kids[0]));
        else
            PUSH(m->arena, items, kid ? evaluate(m, kid) : null_value(m));
    }
    Value *list = list_of(m, items);
    if (m->language == LANG_GO && !node->type && !m->frame->row)
        list->flags |= IS_TUPLE;
    return literal_of(m, node, list);
}

/* The name of a struct's member, or else the number, at a position. */
static Value *positional_key(Machine *m, const Node *record, uint32_t position)
{
    Class *class_ = NULL;
    if (record->type && record->type->reference)
        class_ = class_of(m, typed(m, unknown_value(m), record->type, m->frame->unit), true);
    if (class_ && position < class_->members.count)
        return string_value(m, class_->members.items[position].name);
    return number_value(m, position);
}

static Value *evaluate_record(Machine *m, const Node *node)
{
    ValueList entries = {0};
    const Kind *client_kind = NULL;
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *kid = node->kids[i];
        if (kid->kind != N_PAIR) {
            Value *spread = evaluate(m, kid->kind == N_SPREAD ? kid->kids[0] : kid);
            client_kind = is_client(spread) ? spread->row_kind : client_kind;
            add_entries(m, &entries, spread);
            continue;
        }
        Value *key = kid->kids[0] ? frozen(m, evaluate(m, kid->kids[0])) : positional_key(m, node, i);
        Value *value = evaluate(m, kid->kids[1]);
        if (key->kind == V_STRING && value->kind == V_FUNCTION && !m->detours)
            note_stored_function(m, key->name, value);
        else if (key->kind == V_STRING && (value->kind == V_NUMBER || value->kind == V_STRING))
            value = labelled(m, value, key->name);
        PUSH(m->arena, entries, VALUE(m, V_PAIR, NULL, key, value));
    }
    Value *record = literal_of(m, node, map_of(m, entries));
    if (client_kind)
        record->row_kind = client_kind;
    return record;
}

static Value *evaluate_comprehension(Machine *m, const Node *node)
{
    Value *outer = m->frame->yielded;
    Value *collected = m->frame->yielded = object_new(m, list_of(m, (ValueList){0}));
    Scope *scope = NEW(m->arena, Scope);
    *scope = (Scope){m->scope, m->frame, {0}, true};
    m->scope = scope;
    execute(m, node->kids[0]);
    m->scope = scope->outer;
    m->frame->yielded = outer;
    return fresh(
        m, flagged(value_copy(m, collected->cell->value), node->flags & NF_UNORDERED ? IS_UNORDERED : 0));
}

static Value *evaluate_function(Machine *m, const Function *function)
{
    if (!function->parent)
        return function_value(m, function, NULL);
    m->frame->captured = true;
    Value *value = closure_value(m, (Closure){.function = function,
                                              .scope = m->scope,
                                              .self = m->frame->self,
                                              .class_ = m->frame->class_,
                                              .row = m->frame->row});
    return function->decorators.count ? decorated(m, value) : value;
}

static Value *evaluate_address(Machine *m, const Node *operand)
{
    const Place *place = place_named(m, operand);
    if (operand->kind == N_INDEX && m->language == LANG_C && place->key) {
        Value *array = load(m, place->base);
        bool at_start = place->key->kind == V_NUMBER && place->key->number == 0;
        if (is_text(contents(m, array)) || at_start)
            return at_start ? array : apply_operator(m, OP_ADD, array, place->key);
    }
    return pointer_to(m, place, NULL);
}

static Value *dereferenced(Machine *m, Value *pointer, void *context)
{
    (void)context;
    if (pointer->kind != V_POINTER)
        return pointer;
    Value *target = load(m, pointer->place);
    return pointer->count ? item_of(m, target, pointer->kids[0]) : target;
}

static Value *evaluate_dereference(Machine *m, const Node *node)
{
    Value *pointer = evaluate(m, node->kids[0]);
    const Row *row = m->frame->row ? NULL : apis_member(m->apis, pointer->row_kind, ROW_CALL, SYM("*"));
    if (row && row->name == SYM("*") && pointer->row_kind->name == SYM("iterator"))
        return call_row(m, row, pointer, &(Call){.name = SYM("*")});
    return pointer->flags & HAS_OBJECT ? each_arm(m, pointer, dereferenced, NULL) : pointer;
}

static Value *evaluate_arm(Machine *m, bool taken, void *context)
{
    const Node *choice = context;
    return evaluate(m, choice->kids[taken ? 1 : 2]);
}

static Value *evaluate_constant(Machine *m, const Node *node)
{
    Value *value = value_copy(m, labelled(m, evaluate(m, node->kids[0]), node->name));
    if (value->kind <= V_STRING)
        value->label = node->name;
    return value;
}

static Value *evaluate_self(Machine *m)
{
    if (!m->frame->self)
        m->frame->self = object_new(
            m, VALUE(m, V_MAP, NULL, VALUE(m, V_SPREAD, NULL, input_new(m, FROM_RECEIVER, SYM("this")))));
    return m->frame->self;
}

static Value *evaluate_field(Machine *m, const Node *node)
{
    Value *base = evaluate_path(m, node->kids[0]);
    Value *value = member(m, base, node->name);
    /* PHP keeps properties and methods apart: this is a magic property, such as a model's relation. */
    const Function *method =
        value->kind == V_FUNCTION && !value->closure->scope ? value->closure->function : NULL;
    bool is_namesake = m->language == LANG_PHP && !m->frame->row && method && method->name == node->name &&
                       base->kind != V_CLASS && base->kind != V_LAZY && base->kind != V_MODULE;
    return is_namesake ? symbolic_field(m, is_symbolic(base) ? base : frozen(m, base), node->name) : value;
}

/* A part whose value was not found must not vanish from the key. */
static Value *evaluate_concatenation(Machine *m, const Node *node)
{
    ValueList parts = evaluate_kids(m, node);
    for (uint32_t i = 0; i < parts.count && m->language != LANG_C && !m->frame->row; i++)
        parts.items[i] =
            is_absent(parts.items[i]) ? flagged(unknown_value(m), IS_UNTRACED) : printed(m, parts.items[i]);
    return text_of(m, parts.count, parts.items);
}

static Value *evaluate_node(Machine *m, const Node *node)
{
    ValueList parts = {0};
    switch (node->kind) {
    case N_STRING:
        return string_value(m, node->name);
    case N_NUMBER:
        return number_value(m, node->name ? strtod(node->name, NULL) : (double)node->number);
    case N_BOOL:
        return bool_value(m, node->number != 0);
    case N_NULL:
        return null_value(m);
    case N_CONSTANT:
        return evaluate_constant(m, node);
    case N_NAME:
        return with_stated_type(m, evaluate_name(m, node), node);
    case N_IMPORT:
        return import_module(m, m->frame->unit->file, node->name);
    case N_THIS:
    case N_SUPER:
        return evaluate_self(m);
    case N_FIELD:
        return with_stated_type(m, evaluate_field(m, node), node);
    case N_INDEX:
        return with_stated_type(m, evaluate_index(m, node), node);
    case N_SLICE:
        return evaluate_slice(m, node);
    case N_CALL:
        return evaluate_call(m, node, false);
    case N_NAMED:
    case N_SPREAD:
        return evaluate(m, node->kids[0]);
    case N_CONCAT:
        return evaluate_concatenation(m, node);
    case N_FORMAT:
        return format_by_specification(m, evaluate(m, node->kids[0]), node->name ? node->name : "");
    case N_BINARY:
        return evaluate_binary(m, node);
    case N_UNARY:
        return apply_operator(m, node->op, evaluate(m, node->kids[0]), NULL);
    case N_CHOICE:
        return branch_on(m, evaluate(m, node->kids[0]), evaluate_arm, (void *)node);
    case N_LIST:
        return evaluate_list(m, node);
    case N_RECORD:
        return evaluate_record(m, node);
    case N_COLLECT:
        return evaluate_comprehension(m, node);
    case N_FUNCTION:
        return evaluate_function(m, node->function);
    case N_CLASS:
        return class_value(m, node->class_);
    case N_ADDRESS:
        return evaluate_address(m, node->kids[0]);
    case N_DEREF:
        return evaluate_dereference(m, node);
    case N_CAST:
        return with_stated_type(m, evaluate(m, node->kids[0]), node);
    case N_OPAQUE:
    case N_PAIR:
        parts = evaluate_kids(m, node);
        EACH(part, parts)
            serve(m, *part);
        return parts.count ? value_new(m, V_OPAQUE, NULL, parts.count, parts.items) : unknown_value(m);
    case N_ASSIGN:
        return evaluate_assignment(m, node);
    default:
        return evaluate_statement(m, node);
    }
}

Value *evaluate_path(Machine *m, const Node *node)
{
    if (m->depth >= MAX_EVALUATION_DEPTH)
        m->steps = MAX_STEPS;
    if (++m->steps > MAX_STEPS)
        m->dead = true;
    if (m->dead)
        return null_value(m);
    Location outer = m->at;
    if (!m->frame->row)
        m->at = (Location){m->frame->function->file, node->span};
    m->depth++;
    Value *value = evaluate_node(m, node);
    m->depth--;
    m->at = outer;
    return value;
}

Value *evaluate(Machine *m, const Node *node)
{
    return external_value(m, evaluate_path(m, node));
}

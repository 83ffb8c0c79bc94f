/* Variables and other places, and assignment to them. */
#include "base/words.h"
#include "trace/machine.h"

static Place *cell_place(Machine *m, Value *value)
{
    Place *place = NEW(m->arena, Place);
    place->cell = cell_new(m, value);
    return place;
}

static const Place *variable_in(const Scope *scope, Sym name)
{
    for (uint32_t i = scope->variables.count; i--;)
        if (scope->variables.items[i].name == name)
            return scope->variables.items[i].place;
    return NULL;
}

const Place *find_variable(Machine *m, Sym name)
{
    for (const Scope *scope = m->scope; scope; scope = scope->outer) {
        const Place *place = variable_in(scope, name);
        if (place)
            return place;
    }
    return NULL;
}

const Place *declare(Machine *m, Sym name, Value *value, bool hoisted)
{
    Scope *scope = m->scope;
    while (scope && hoisted && !scope->is_function)
        scope = scope->outer;
    const Place *place = scope && hoisted ? variable_in(scope, name) : NULL;
    if (scope && !place) {
        place = cell_place(m, value);
        place->cell->frame = scope->frame;
        PUSH(m->arena, scope->variables, (Variable){name, place});
        return place;
    }
    if (!scope)
        place = claim_global(m, m->frame->unit, name);
    if (value)
        store(m, place, value);
    return place;
}

/* In Python and PHP, assigning to a name makes it the function's own. */
static const Place *assigned_variable(Machine *m, Sym name)
{
    bool makes_local = m->language == LANG_PYTHON || m->language == LANG_PHP || m->frame->row;
    bool sees_outer = m->language != LANG_PYTHON || m->frame->row;
    for (const Scope *scope = m->scope; scope; scope = scope->outer) {
        const Place *place = variable_in(scope, name);
        if (place)
            return place;
        if (scope->is_function && !sees_outer)
            break;
    }
    bool at_top = !m->frame->row && m->frame->function == m->frame->unit->top;
    const Place *global = makes_local || at_top ? NULL : global_place(m, m->frame->unit, name);
    return global ? global : declare(m, name, NULL, true);
}

static const Place *item_place(Machine *m, const Place *base, Value *key, const Node *node)
{
    Place *place = NEW(m->arena, Place);
    *place = (Place){NULL, base, key, node->kind == N_INDEX, node->type};
    return place;
}

static const Place *pointee(Machine *m, const Place *holder)
{
    Value *pointer = load(m, holder);
    if (pointer->kind == V_POINTER && !pointer->count)
        return pointer->place;
    if (pointer->kind == V_POINTER)
        return item_place(m, pointer->place, pointer->kids[0], &(Node){.kind = N_INDEX});
    if (pointer->kind == V_NULL)
        return cell_place(m, pointer);
    /* A pointer to an object is the object, so the place has neither a key nor a cell of its own. */
    return pointer->kind == V_OBJECT ? item_place(m, holder, NULL, &(Node){.kind = N_DEREF}) : holder;
}

const Place *place_named(Machine *m, const Node *node)
{
    const Place *place = NULL;
    switch (node->kind) {
    case N_NAME:
        place = find_variable(m, node->name);
        if (!place && !m->frame->row && node->name != SYM("exports"))
            place = global_place(m, m->frame->unit, node->name);
        if (!place && m->language == LANG_PHP && *node->name == '$')
            place = declare(m, node->name, evaluate(m, node), true);
        return place ? place : cell_place(m, evaluate(m, node));
    case N_FIELD:
        return item_place(m, place_named(m, node->kids[0]), string_value(m, node->name), node);
    case N_INDEX:
        place = place_named(m, node->kids[0]);
        return item_place(m, place, node->kids[1] ? evaluate(m, node->kids[1]) : NULL, node);
    case N_DEREF:
        return pointee(m, place_named(m, node->kids[0]));
    case N_CAST:
        return place_named(m, node->kids[0]);
    default:
        return cell_place(m, evaluate(m, node));
    }
}

/* Whether evaluating it again changes nothing. */
static bool is_repeatable(const Node *node)
{
    switch (node->kind) {
    case N_NAME:
    case N_THIS:
    case N_STRING:
    case N_NUMBER:
    case N_CONSTANT:
        return true;
    case N_FIELD:
    case N_INDEX:
    case N_DEREF:
    case N_CAST:
    case N_BINARY:
        for (uint32_t i = 0; i < node->count; i++)
            if (!node->kids[i] || !is_repeatable(node->kids[i]))
                return false;
        return true;
    default:
        return false;
    }
}

const Place *argument_place(Machine *m, const Node *node, Value *value)
{
    while (node && node->kind == N_CAST)
        node = node->kids[0];
    if (node && node->kind == N_ADDRESS && value->kind == V_POINTER && !value->count)
        return value->place;
    return node && node->kind != N_BINARY && is_repeatable(node) ? place_named(m, node)
                                                                 : cell_place(m, value);
}

Value *pointer_to(Machine *m, const Place *place, Value *offset)
{
    Value *pointer = flagged(unique(m, value_new(m, V_POINTER, NULL, offset != NULL, &offset)), HAS_OBJECT);
    pointer->place = place;
    return pointer;
}

Value *load(Machine *m, const Place *place)
{
    if (place->cell)
        return place->cell->value ? refined(m, place->cell->value) : absent_value(m);
    if (++m->depth > MAX_EVALUATION_DEPTH) { /* a pointer can lead back to its own place */
        m->depth--;
        return unknown_value(m);
    }
    Value *base = load(m, place->base);
    if (place->key)
        base = place->indexed ? item_of(m, base, place->key) : member(m, base, place->key->name);
    else if (place->indexed)
        base = absent_value(m);
    m->depth--;
    return base;
}

typedef struct {
    const Place *place;
    Action *change;
    void *context;
} Replacement;

static Value *replace_in(Machine *m, Value *holder, void *context)
{
    Replacement *r = context;
    if (holder->kind == V_POINTER && m->depth < MAX_EVALUATION_DEPTH) {
        m->depth++;
        replace_contents(m, holder->place, r->change, r->context);
        m->depth--;
    } else if (holder->cell) {
        cell_set(m, holder->cell, r->change(m, holder->cell->value, r->context));
    } else {
        store(m, r->place, r->change(m, holder, r->context));
    }
    return holder;
}

void replace_contents(Machine *m, const Place *place, Action *change, void *context)
{
    Replacement replacement = {place, change, context};
    Value *holder = load(m, place);
    if (holder->kind == V_CHOICE && (holder->flags & HAS_OBJECT))
        each_arm(m, holder, replace_in, &replacement);
    else
        replace_in(m, holder, &replacement);
}

typedef struct {
    const Place *place;
    Value *item;
    bool is_chars; /* the container is declared as an array of characters */
} Storing;

static bool is_character(const Value *item)
{
    return item->kind == V_STRING && sym_length(item->name) == 1;
}

static Value *with_character(Machine *m, Value *text, Value *index, Value *item)
{
    bool ends = (item->kind <= V_NUMBER && item->number == 0) || (is_character(item) && !*item->name);
    if (ends)
        return index && index->kind == V_NUMBER && index->number == 0 ? string_value(m, SYM("")) : text;
    Value *part = is_character(item) ? item : VALUE(m, V_FORMAT, NULL, item);
    if (part != item)
        part->number = part->limit = 1;
    return TEXT_OF(m, text, part);
}

bool names_length(Sym field)
{
    return word_first(field).text == word_last(field).text && word_in(word_first(field), "len length used");
}

/* C empties a growable string by setting its length to 0. */
static Value *emptied(Machine *m, Value *record)
{
    Value *key = NULL;
    for (uint32_t i = 0; i < record->count; i++) {
        Value *entry = record->kids[i];
        if (entry->kind != V_PAIR || entry->kids[1]->kind != V_TEXT)
            continue;
        if (key)
            return record;
        key = entry->kids[0];
    }
    return key ? with_item(m, record, key, string_value(m, SYM(""))) : record;
}

static Value *with_stored(Machine *m, Value *container, void *context)
{
    Storing *s = context;
    Value *key = s->place->key;
    if (m->language == LANG_C && s->place->indexed && is_text(container)) {
        bool is_fresh = container->kind == V_STRING && !sym_length(container->name);
        bool ends = s->item->kind == V_NUMBER && s->item->number == 0;
        bool holds_texts = s->place->type && s->place->type->kind == T_TEXT;
        if (!holds_texts &&
            (is_character(s->item) || ends || s->is_chars || (!is_fresh && !is_symbolic(container))))
            return with_character(m, container, key, s->item);
        if (is_fresh)
            container = list_of(m, (ValueList){0});
    }
    bool zeroes_field = m->language == LANG_C && key && !s->place->indexed && s->item->kind == V_NUMBER &&
                        s->item->number == 0;
    if (zeroes_field && container->kind == V_MAP && names_length(key->name))
        container = emptied(m, container);
    return key ? with_item(m, container, key, s->item) : with_more(m, container, s->item);
}

static Value *with_everything(Machine *m, Value *old, void *context)
{
    Value *value = contents(m, context);
    bool is_record = old->kind == V_MAP && is_symbolic(value);
    return is_record ? VALUE(m, V_MAP, NULL, VALUE(m, V_SPREAD, NULL, value)) : value;
}

/* Tells the read what its hit was decoded into. */
static void note_decoding(Machine *m, const Place *place, Value *value)
{
    if (value->kind != V_PARSED || !m->frame->row)
        return;
    Value *hit = path_root(value->kids[0]);
    if (hit->kind == V_HIT)
        hit->event->decoded = load(m, place);
}

static void note_alias(Machine *m, const Place *place, const Value *value)
{
    if (value->kind == V_FUNCTION && place->key && place->key->kind == V_STRING && !m->detours)
        note_stored_function(m, place->key->name, value);
}

void store(Machine *m, const Place *place, Value *value)
{
    note_decoding(m, place, value);
    if (place->cell) {
        cell_set(m, place->cell, value);
        return;
    }
    Value *base = load(m, place->base);
    if (!place->key && !place->indexed) {
        if (value->kind == V_OBJECT && value->row_kind)
            store(m, place->base, value);
        else
            replace_contents(m, place->base, with_everything, value);
        return;
    }
    note_alias(m, place, value);
    const Row *row =
        place->indexed && place->key ? apis_member(m->apis, base->row_kind, ROW_CALL, SYM("[]=")) : NULL;
    if (row) {
        Call call = {.name = SYM("[]=")};
        add_argument(m, &call, place->key);
        add_argument(m, &call, value);
        call_row(m, row, base, &call);
    } else if (base->kind == V_MODULE && place->key && place->key->kind == V_STRING) {
        module_store(m, base, place->key->name, value);
    } else {
        const Type *type = base->type;
        bool is_chars = type && type->kind == T_TEXT && (type->flags & TF_BUFFER);
        replace_contents(m, place->base, with_stored, &(Storing){place, value, is_chars});
    }
}

static void bind_name(Machine *m, const Node *target, Value *value, Binding binding)
{
    const Place *place = NULL;
    if (target->name == SYM("exports") && m->language == LANG_JS && !find_variable(m, target->name))
        place = claim_global(m, m->frame->unit, target->name);
    else if (binding == BIND_ASSIGN)
        place = assigned_variable(m, target->name);
    else if (binding == BIND_REUSE && m->scope)
        place = variable_in(m->scope, target->name);
    value = labelled(m, value, target->name);
    if (place)
        store(m, place, value);
    else
        declare(m, target->name, value, binding == BIND_HOIST);
}

/* Go's further results of a call that gave one value: an error, or whether there was a value. */
static Value *further_result(Machine *m, Value *value, const Node *target)
{
    bool is_error = target->kind == N_NAME && names(m, target->name, NAMES_ERROR);
    /* A call that takes a context can fail, so what is thrown away is its error. */
    bool drops_error = (target->kind != N_NAME || target->name == SYM("_")) && value->count > 1 &&
                       names(m, value_leaf(value->kids[1]), NAMES_CONTEXT);
    if (value->kind == V_CALL && (is_error || drops_error))
        PUSH(m->arena, m->failing_calls, value);
    if (is_error)
        return VALUE(m, V_ERROR, NULL, value);
    return VALUE(m, V_LOSSY, target->kind == N_NAME ? target->name : SYM("result"), value);
}

static Value *positional_part(Machine *m, Value *value, const Node *target, uint32_t position)
{
    if (m->language == LANG_GO && value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return choice_of(m, value->kids[0], positional_part(m, value->kids[1], target, position),
                         positional_part(m, value->kids[2], target, position));
    if (m->language == LANG_GO && !(value->flags & IS_TUPLE))
        return position ? further_result(m, value, target) : value;
    if (m->language == LANG_GO && position >= value->count)
        return further_result(m, value, target);
    Value *inside = contents(m, value);
    if (m->language == LANG_C && inside->kind == V_MAP && position < inside->count &&
        inside->kids[position]->kind == V_PAIR)
        return inside->kids[position]->kids[1];
    return item_of(m, value, number_value(m, position));
}

static Value *remaining_items(Machine *m, Value *value, uint32_t position)
{
    ValueList items = {0};
    add_items(m, &items, value);
    for (; position && items.count && is_plain_item(*items.items); position--)
        items = (ValueList){items.items + 1, items.count - 1, items.count - 1};
    return fresh(m, list_of(m, items));
}

static void bind_parts(Machine *m, const Node *pattern, Value *value, Binding binding)
{
    for (uint32_t i = 0; i < pattern->count; i++) {
        const Node *part = pattern->kids[i];
        if (!part)
            continue;
        if (part->kind == N_SPREAD)
            bind_target(m, part->kids[0], pattern->kind == N_LIST ? remaining_items(m, value, i) : value,
                        binding);
        else if (part->kind == N_PAIR && part->kids[0] && part->kids[0]->kind == N_STRING)
            bind_target(m, part->kids[1], external_value(m, member(m, value, part->kids[0]->name)), binding);
        else if (part->kind == N_PAIR && part->kids[0])
            bind_target(m, part->kids[1], item_of(m, value, evaluate(m, part->kids[0])), binding);
        else
            bind_target(m, part->kind == N_PAIR ? part->kids[1] : part, positional_part(m, value, part, i),
                        binding);
    }
}

/* A method that assigns to a receiver from out of sight reads its own assignments back. */
static void make_self_assignable(Machine *m, const Node *target)
{
    Value *self = m->frame->self;
    if (target->kind != N_FIELD || target->kids[0]->kind != N_THIS || !self || self->kind <= V_LAZY)
        return;
    Class *class_ = class_of(m, self, false);
    if (class_)
        m->frame->self = symbolic_instance(m, self, class_);
}

void bind_target(Machine *m, const Node *target, Value *value, Binding binding)
{
    switch (target->kind) {
    case N_NAME:
        bind_name(m, target, value, binding);
        break;
    case N_LIST:
    case N_RECORD:
        bind_parts(m, target, value, binding);
        break;
    case N_ASSIGN:
        bind_target(m, target->kids[0], or_default(m, value, evaluate(m, target->kids[1])), binding);
        break;
    default:
        if (!m->frame->row) {
            serve(m, value);
            make_self_assignable(m, target);
        }
        store(m, place_named(m, target), target->kind == N_FIELD ? labelled(m, value, target->name) : value);
    }
}

/* Loops. A short list's items are visited one by one. Otherwise the body runs once, on an item that stands
 * for all, and what it added to a text or a list is then marked as repeated. */
#include "trace/machine.h"

/* The most times that nested loops together run a body. */
enum { MOST_UNROLLED = 48, COST_OF_VAGUE_ITEM = 6 };

static bool mixes_bits(const Value *value, int depth)
{
    if (value->kind != V_OPERATION || !depth)
        return false;
    return value->op == OP_BIT_XOR || value->op == OP_SHIFT_LEFT ||
           (value->op == OP_MULTIPLY && value->kids[1]->kind == V_NUMBER && value->kids[1]->number > 30) ||
           mixes_bits(value->kids[0], depth - 1) ||
           (value->count > 1 && mixes_bits(value->kids[1], depth - 1));
}

/* What is fed to a hash that is computed in place: each operand that is neither a constant nor the hash. */
static void add_hashed(Machine *m, ValueList *hashed, Value *value, const Value *old, int depth)
{
    if (value->instance == old->instance || !(value->flags & HAS_SYMBOL))
        return;
    if (value->kind == V_OPERATION && depth) {
        for (uint32_t i = 0; i < value->count; i++)
            add_hashed(m, hashed, value->kids[i], old, depth - 1);
        return;
    }
    while (value->kind == V_ELEMENT || value->kind == V_INDEX || value->kind == V_SLICE)
        value = value->kids[0];
    if (value->count || value->kind != V_OPAQUE)
        if (!hashed->count || hashed->items[hashed->count - 1]->id != value->id)
            PUSH(m->arena, *hashed, value);
}

static Value *computed_digest(Machine *m, Value *old, Value *value)
{
    enum { SEARCH_DEPTH = 8 };
    if (!mixes_bits(value, SEARCH_DEPTH))
        return NULL;
    ValueList hashed = {0};
    if (old->kind == V_DIGEST)
        PUSH(m->arena, hashed, TEXT_OF(m, old->kids[0], string_value(m, SYM(":"))));
    add_hashed(m, &hashed, value, old, SEARCH_DEPTH);
    if (!hashed.count)
        return NULL;
    Value *digest = VALUE(m, V_DIGEST, SYM("hash"), text_of(m, hashed.count, hashed.items));
    return flagged(numbered(digest, value->type ? value->type->bits : 0), IS_NUMERIC);
}

static Value *generalised(Machine *m, Value *old, Value *value, Value *collection);

static Value *repeated(Machine *m, Value *item, Value *collection)
{
    bool is_nested = item->kind == V_REPEAT && (item->kids[0]->kind == V_REPEAT || !is_text(item->kids[0]));
    return is_nested && !(collection->flags & IS_UNORDERED) ? item
                                                            : VALUE(m, V_REPEAT, NULL, item, collection);
}

static Value *generalised_collection(Machine *m, Value *old, Value *value, Value *collection)
{
    uint32_t shared = shared_start(kids_of(old), kids_of(value));
    ValueList items = {0};
    for (uint32_t i = 0; i < value->count; i++) {
        Value *item = value->kids[i];
        bool is_field = item->kind == V_PAIR && is_constant(item->kids[0]);
        if (i >= shared && is_field) {
            Value *before = old->kind == V_MAP ? item_at(m, old, item->kids[0]) : absent_value(m);
            item = VALUE(m, V_PAIR, NULL, item->kids[0], generalised(m, before, item->kids[1], collection));
        } else if (i >= shared && item->kind != V_SPREAD && item->kind != V_TOUCH &&
                   (i >= old->count || value->kind == V_MAP)) {
            item = repeated(m, item, collection);
        }
        PUSH(m->arena, items, item);
    }
    return value_rebuilt(m, value, items.count, items.items);
}

/* What a variable holds after any number of turns, given what one turn made of it. */
static Value *generalised(Machine *m, Value *old, Value *value, Value *collection)
{
    if (!old || old->instance == value->instance)
        return value;
    Value *inside =
        value->kind == V_OBJECT && !value->class_ && !value->row_kind ? contents(m, value) : value;
    Value *before = contents(m, old);
    if ((inside->kind == V_LIST || inside->kind == V_MAP) &&
        (before->kind == V_LIST || before->kind == V_MAP)) {
        inside = generalised_collection(m, before, inside, collection);
        return value->kind == V_OBJECT ? object_new(m, inside) : inside;
    }
    if (is_text(value) && !(value->flags & HAS_OBJECT)) {
        ValueList parts = text_parts(m, value);
        ValueList start = text_parts(m, old);
        uint32_t shared = shared_start(start, parts);
        if (shared == start.count && shared < parts.count && old->kind != V_NULL)
            return TEXT_OF(m, old,
                           repeated(m, text_of(m, parts.count - shared, parts.items + shared), collection));
    }
    Value *digest = computed_digest(m, old, value);
    if (digest)
        return digest;
    if (old->kind == V_NULL || (value->flags & HAS_OBJECT))
        return value;
    if (is_number(value) || is_number(old))
        return flagged(unique(m, VALUE(m, V_OPAQUE, NULL, old, value, collection)), IS_NUMERIC);
    return choice_of(m, unknown_value(m), value, old);
}

typedef void Turn(Machine *m, void *context);

static void repeat(Machine *m, Value *collection, Turn *turn, void *context)
{
    Join start = join_open(m);
    m->repeating++;
    turn(m, context);
    m->repeating--;
    bool has_left = m->dead;
    ChangeList changes = take_back(m, start.mark);
    join_rewind(m, &start);
    if (has_left)
        return;
    /* A new object's contents must be in place when the variable that holds it is looked at. */
    Value **before = NEW_ARRAY(m->arena, Value *, changes.count + 1);
    for (uint32_t i = 0; i < changes.count; i++) {
        before[i] = changes.items[i].cell->value;
        cell_set(m, changes.items[i].cell, changes.items[i].value);
    }
    for (uint32_t i = 0; i < changes.count; i++)
        if (changes.items[i].value)
            cell_set(m, changes.items[i].cell, generalised(m, before[i], changes.items[i].value, collection));
}

typedef struct {
    Value *item, *key;
    Visit *visit;
    void *context;
    Value *collection;
} Visiting;

static void visit_item(Machine *m, Visiting v);

static void visit_turn(Machine *m, void *context)
{
    visit_item(m, *(Visiting *)context);
}

static Value *visit_if_present(Machine *m, bool taken, void *context)
{
    Visiting v = *(Visiting *)context;
    v.item = v.item->kids[taken ? 1 : 2];
    visit_item(m, v);
    return null_value(m);
}

static void visit_item(Machine *m, Visiting v)
{
    Value *item = v.item;
    if (m->dead || is_absent(item) || item->kind == V_TOUCH)
        return;
    if (item->kind == V_SPREAD || item->kind == V_REPEAT) {
        Value *source = item->kids[item->kind == V_REPEAT];
        if (v.collection->flags & (IS_UNORDERED | IS_SORTED)) {
            source = value_copy(m, source);
            source->flags = (source->flags & ~(uint32_t)IS_UNORDERED) |
                            (v.collection->flags & (IS_UNORDERED | IS_SORTED));
        }
        v.item = item->kind == V_REPEAT ? item->kids[0] : symbolic_item(m, V_ELEMENT, source, NULL);
        v.key = symbolic_item(m, V_KEY, source, NULL);
        repeat(m, source, visit_turn, &v);
    } else if (!is_plain_item(item)) {
        branch_on(m, item->kids[0], visit_if_present, &v);
    } else if (item->kind == V_PAIR) {
        v.key = item->kids[0];
        v.item = item->kids[1];
        visit_item(m, v);
    } else {
        v.visit(m, item, v.key, v.context);
    }
}

void iterate(Machine *m, Value *collection, Visit *visit, void *context)
{
    Value *inside = contents(m, collection);
    ValueList items = {0};
    (inside->kind == V_MAP ? add_entries : add_items)(m, &items, inside);
    uint32_t outer = m->unrolled;
    uint32_t cost = 0;
    EACH(item, items)
        cost += is_plain_item(*item) ? 1 : COST_OF_VAGUE_ITEM;
    if (cost * MAX(outer, 1) > MOST_UNROLLED && items.count > 1) {
        items = (ValueList){0};
        PUSH(m->arena, items, VALUE(m, V_SPREAD, NULL, VALUE(m, V_OPAQUE, NULL, inside)));
    }
    m->unrolled = MAX(outer, 1) * MAX(MIN(cost, 4 * items.count), 1);
    for (uint32_t i = 0; i < items.count; i++)
        visit_item(m, (Visiting){items.items[i], number_value(m, i), visit, context, inside});
    m->unrolled = outer;
}

/* A break is taken for a continue, which can only add paths. */
static void execute_body(Machine *m, const Node *body)
{
    Join end = join_open(m);
    Join *continues = m->frame->continues;
    Join *breaks = m->frame->breaks;
    m->frame->continues = m->frame->breaks = &end;
    execute(m, body);
    m->frame->continues = continues;
    m->frame->breaks = breaks;
    join_arrive(m, &end, NULL);
    join_close(m, &end);
    m->guards = end.guards;
}

/* A counter or a flag that the loop assigns has its first value on the first turn only. */
static void forget_counter(Machine *m, const Node *variable)
{
    const Place *place = find_variable(m, variable->name);
    const Value *first = place && place->cell ? place->cell->value : NULL;
    if (!first || first->kind > V_NUMBER)
        return;
    Value *counter = flagged(unknown_value(m), first->kind == V_NUMBER ? IS_NUMERIC : 0);
    counter->label = variable->name;
    counter->type = variable->type;
    if (first->kind == V_NULL && (m->language == LANG_C || m->language == LANG_GO))
        counter = choice_of(m, counter, null_value(m), absent_value(m));
    else if (first->kind == V_NULL)
        counter = choice_of(m, unknown_value(m), counter, null_value(m));
    cell_set(m, place->cell, counter);
}

static void forget_counters(Machine *m, const Node *node)
{
    if (!node || node->kind == N_FUNCTION || node->kind == N_CLASS || node->kind == N_NUMBER ||
        node->kind == N_BOOL)
        return;
    const Node *target = node->kind == N_ASSIGN ? node->kids[0] : NULL;
    if (target && target->kind == N_NAME)
        forget_counter(m, target);
    m->steps++;
    for (uint32_t i = 0; i < node->count; i++)
        forget_counters(m, node->kids[i]);
}

static bool iterates_keys(Machine *m, const Node *each, Value *collection)
{
    const Value *inside = contents(m, collection);
    return (each->flags & NF_KEYS) &&
           (inside->kind == V_MAP || (is_symbolic(inside) && inside->type && inside->type->kind == T_MAP));
}

typedef struct {
    const Node *node;
    bool gives_keys, gives_pairs;
} Each;

static void visit_with_body(Machine *m, Value *item, Value *key, void *context)
{
    const Each *each = context;
    const Node *node = each->node;
    Scope *scope = NEW(m->arena, Scope);
    *scope = (Scope){.outer = m->scope, .frame = m->frame};
    m->scope = scope;
    Binding binding = m->language == LANG_PYTHON || m->language == LANG_PHP ? BIND_ASSIGN : BIND_DECLARE;
    if (each->gives_pairs)
        item = VALUE(m, V_MAP, NULL, VALUE(m, V_PAIR, NULL, string_value(m, SYM("first")), key),
                     VALUE(m, V_PAIR, NULL, string_value(m, SYM("second")), item));
    if (node->kids[1])
        bind_target(m, node->kids[1], key, binding);
    if (node->kids[2])
        bind_target(m, node->kids[2], each->gives_keys ? key : item, binding);
    execute_body(m, node->kids[3]);
    m->scope = scope->outer;
}

/* Go ranges over a number's predecessors. */
static Value *ranged(Machine *m, Value *value)
{
    if (m->language != LANG_GO || value->kind != V_NUMBER || value->number > MOST_UNROLLED)
        return value;
    ValueList numbers = {0};
    while (numbers.count < value->number) {
        Value *next = number_value(m, numbers.count);
        PUSH(m->arena, numbers, next);
    }
    return list_of(m, numbers);
}

void execute_each(Machine *m, const Node *node)
{
    Value *collection = ranged(m, evaluate(m, node->kids[0]));
    if (is_doubted(m, node->kids[0]) && !is_symbolic(contents(m, collection)) &&
        !contents(m, collection)->count)
        collection = unknown_value(m);
    const Value *inside = contents(m, collection);
    if (inside->kind != V_LIST || (inside->flags & HAS_SYMBOL))
        forget_counters(m, node->kids[3]);
    bool is_map = inside->kind == V_MAP || (inside->type && inside->type->kind == T_MAP);
    Each each = {node, iterates_keys(m, node, collection), m->language == LANG_C && is_map && !node->kids[1]};
    iterate(m, collection, visit_with_body, &each);
}

static void loop_turn(Machine *m, void *context)
{
    const Node *node = context;
    bool tests_first = node->kids[0] && !(node->flags & NF_BODY_FIRST);
    /* The test only counts turns, so nothing that the body does depends on it. */
    if (tests_first)
        evaluate(m, node->kids[0]);
    execute_body(m, node->kids[1]);
    execute(m, node->kids[2]);
    if (!tests_first)
        execute(m, node->kids[0]);
}

void execute_loop(Machine *m, const Node *node)
{
    const Node *condition = node->kids[0];
    if (condition && (condition->kind == N_NUMBER || condition->kind == N_BOOL) && !condition->number) {
        if (node->flags & NF_BODY_FIRST)
            execute_body(m, node->kids[1]);
        return;
    }
    forget_counters(m, node);
    repeat(m, null_value(m), loop_turn, (void *)node);
}

/* The primitives over lists and maps. */
#include "trace/primitives.h"

/* A new list that holds what `visit` adds to it for each item. */
typedef struct {
    Value *out, *function, *other;
} Gathering;

static void gather_one(Machine *m, Gathering *g, Value *item)
{
    cell_set(m, g->out->cell, with_more(m, g->out->cell->value, item));
}

static Value *gathered(Machine *m, Value *collection, Visit *visit, Gathering g, ValueKind kind)
{
    g.out = object_new(m, value_new(m, kind, NULL, 0, NULL));
    iterate(m, collection, visit, &g);
    Value *result = value_copy(m, g.out->cell->value);
    return fresh(m, flagged(result, contents(m, collection)->flags & (IS_UNORDERED | IS_SORTED)));
}

Value *primitive_items(Machine *m, Call *call)
{
    ValueList all = positional_from(m, call, 0);
    ValueList items = {0};
    EACH(each, all) {
        Value *one = (*each)->kind == V_REPEAT ? (*each)->kids[0] : *each;
        if (one->kind == V_SPREAD || one->kind == V_FUNCTION || (is_text(one) && all.count > 1))
            PUSH(m->arena, items, one);
        else
            add_items(m, &items, one);
    }
    uint32_t order = all.count == 1 ? contents(m, all.items[0])->flags & (IS_UNORDERED | IS_SORTED) : 0;
    return fresh(m, flagged(list_of(m, items), order));
}

static void gather_key(Machine *m, Value *item, Value *key, void *context)
{
    (void)item;
    gather_one(m, context, key);
}

Value *primitive_keys(Machine *m, Call *call)
{
    return gathered(m, ARG(0), gather_key, (Gathering){0}, V_LIST);
}

Value *primitive_values(Machine *m, Call *call)
{
    return primitive_items(m, call);
}

static void gather_entry(Machine *m, Value *item, Value *key, void *context)
{
    gather_one(m, context, VALUE(m, V_LIST, NULL, key, item));
}

Value *primitive_entries(Machine *m, Call *call)
{
    return gathered(m, ARG(0), gather_entry, (Gathering){0}, V_LIST);
}

static void gather_pair(Machine *m, Value *item, Value *key, void *context)
{
    (void)key;
    Cell *cell = ((Gathering *)context)->out->cell;
    cell_set(m, cell,
             with_item(m, cell->value, item_of(m, item, number_value(m, 0)),
                       item_of(m, item, number_value(m, 1))));
}

Value *primitive_from_entries(Machine *m, Call *call)
{
    return gathered(m, ARG(0), gather_pair, (Gathering){0}, V_MAP);
}

static Value *merged_from(Machine *m, Value *start, const Call *call, uint32_t position)
{
    ValueList entries = {0};
    add_entries(m, &entries, start);
    ValueList maps = positional_from(m, call, position);
    EACH(map, maps)
        add_entries(m, &entries, (*map)->kind == V_SPREAD ? (*map)->kids[0] : *map);
    return map_of(m, entries);
}

Value *primitive_merge(Machine *m, Call *call)
{
    return fresh(m, merged_from(m, null_value(m), call, 0));
}

static void gather_zipped(Machine *m, Value *item, Value *key, void *context)
{
    Gathering *g = context;
    Value *other = key->kind == V_NUMBER ? item_of(m, g->other, key) : any_item(m, g->other);
    if (!is_absent(other))
        gather_one(m, g, VALUE(m, V_LIST, NULL, item, other));
}

Value *primitive_zip(Machine *m, Call *call)
{
    return gathered(m, ARG(0), gather_zipped, (Gathering){.other = ARG(1)}, V_LIST);
}

static Value *with_pushed(Machine *m, Value *list, void *context)
{
    ValueList items = positional_from(m, context, 1);
    EACH(item, items)
        list = with_more(m, list, *item);
    return list;
}

Value *primitive_push(Machine *m, Call *call)
{
    replace_contents(m, place_argument(m, call, 0), with_pushed, call);
    return null_value(m);
}

static Value *with_updates(Machine *m, Value *map, void *context)
{
    return merged_from(m, map, context, 1);
}

Value *primitive_update(Machine *m, Call *call)
{
    replace_contents(m, place_argument(m, call, 0), with_updates, call);
    return null_value(m);
}

Value *primitive_get(Machine *m, Call *call)
{
    Value *item = item_of(m, ARG(0), ARG(1));
    bool keeps_null = item->kind == V_NULL && !is_absent(item);
    return keeps_null                             ? item
           : is_absent(item) && is_absent(ARG(2)) ? null_value(m)
                                                  : or_default(m, item, ARG(2));
}

Value *primitive_element(Machine *m, Call *call)
{
    return any_item(m, ARG(0));
}

static void gather_result(Machine *m, Value *item, Value *key, void *context)
{
    Gathering *g = context;
    Value *result = call_with(m, g->function, (Value *[]){item, key, NULL});
    gather_one(m, g, is_absent(result) ? null_value(m) : result);
}

Value *primitive_map(Machine *m, Call *call)
{
    return gathered(m, ARG(0), gather_result, (Gathering){.function = ARG(1)}, V_LIST);
}

typedef struct {
    Gathering *gathering;
    Value *item, *key;
} Selection;

static Value *keep_if_taken(Machine *m, bool taken, void *context)
{
    Selection *s = context;
    Cell *cell = s->gathering->out->cell;
    if (taken)
        cell_set(m, cell,
                 cell->value->kind == V_MAP ? with_item(m, cell->value, s->key, s->item)
                                            : with_more(m, cell->value, s->item));
    return null_value(m);
}

static void gather_selected(Machine *m, Value *item, Value *key, void *context)
{
    Gathering *g = context;
    Value *test =
        g->function->kind == V_FUNCTION ? call_with(m, g->function, (Value *[]){item, key, NULL}) : item;
    branch_on(m, test, keep_if_taken, &(Selection){g, item, key});
}

Value *primitive_select(Machine *m, Call *call)
{
    /* On a query, `filter` takes conditions and not a function. */
    if (ARG(1)->kind == V_MAP || ARG(1)->kind == V_OBJECT || is_text(ARG(1)))
        return VALUE(m, V_OPAQUE, NULL, ARG(0), ARG(1));
    ValueKind kind = contents(m, ARG(0))->kind == V_MAP ? V_MAP : V_LIST;
    return gathered(m, ARG(0), gather_selected, (Gathering){.function = ARG(1)}, kind);
}

static Value *with_order(Machine *m, Value *value, uint32_t order)
{
    Value *inside = contents(m, value);
    if (inside->kind == V_CHOICE && inside->arms <= MAX_ARMS)
        return choice_of(m, inside->kids[0], with_order(m, inside->kids[1], order),
                         with_order(m, inside->kids[2], order));
    Value *copy = value_copy(m, inside);
    copy->flags = (copy->flags & ~(uint32_t)(IS_UNORDERED | IS_SORTED)) | order;
    copy->instance += order;
    return copy->kind == V_LIST || copy->kind == V_MAP ? fresh(m, copy) : copy;
}

Value *primitive_sorted(Machine *m, Call *call)
{
    return with_order(m, ARG(0), IS_SORTED);
}

Value *primitive_unordered(Machine *m, Call *call)
{
    return with_order(m, ARG(0), IS_UNORDERED);
}

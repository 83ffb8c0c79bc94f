/* Lists, maps and the objects that hold them. Each change makes a new list or map. */
#include "trace/machine.h"

/* Objects nested deeper than this are left out of a snapshot. */
enum { SNAPSHOT_DEPTH = 12 };
/* Optional, repeated and unknown items beyond this many are lumped together. */
enum { MOST_VAGUE_ITEMS = 16 };
/* An unknown index chooses between the items of a table up to this size. */
enum { LARGEST_TABLE = 24 };

Value *contents(Machine *m, Value *value)
{
    for (int hops = 0; hops < SNAPSHOT_DEPTH; hops++) {
        value = refined(m, value);
        if (value->kind == V_POINTER)
            value = load(m, value->place);
        else if (value->kind == V_OBJECT)
            value = value->cell->value;
        else
            return value;
    }
    return unknown_value(m);
}

static Value *snapshot(Machine *m, Value *value, int depth);

static Value *snapshot_of_object(Machine *m, Value *object, int depth)
{
    if (object->cell->freezing || is_client(object))
        return value_new(m, V_OPAQUE, NULL, 0, NULL);
    object->cell->freezing = true;
    Value *inside = snapshot(m, object->cell->value, depth - 1);
    object->cell->freezing = false;
    if (inside->kind == V_MAP && inside->count == 1 && object->origin && inside->kids[0]->kind == V_SPREAD)
        return inside->kids[0]->kids[0];
    if (inside->kind != V_MAP && inside->kind != V_LIST)
        return inside;
    inside = value_copy(m, inside);
    inside->class_ = object->class_;
    inside->type = object->type;
    return inside;
}

static Value *snapshot(Machine *m, Value *value, int depth)
{
    if (!(value->flags & HAS_OBJECT))
        return value;
    if (depth <= 0 || ++m->steps > MAX_STEPS)
        return value_new(m, V_OPAQUE, NULL, 0, NULL);
    value = refined(m, value);
    if (value->kind == V_OBJECT)
        return snapshot_of_object(m, value, depth);
    if (value->kind == V_POINTER) {
        Value *target = snapshot(m, load(m, value->place), depth - 1);
        return value->count ? frozen(m, slice_of(m, target, value->kids[0], null_value(m))) : target;
    }
    if (!(value->flags & HAS_OBJECT))
        return value;
    Value **kids = NEW_ARRAY(m->arena, Value *, value->count);
    bool nests = value->kind != V_PAIR && (value->kind != V_CHOICE || value->arms > MAX_ARMS);
    for (uint32_t i = 0; i < value->count; i++)
        kids[i] = snapshot(m, value->kids[i], depth - nests);
    return value_rebuilt(m, value, value->count, kids);
}

Value *frozen(Machine *m, Value *value)
{
    return snapshot(m, value, SNAPSHOT_DEPTH);
}

Value *object_new(Machine *m, Value *initial)
{
    Value *object = flagged(unique(m, value_new(m, V_OBJECT, NULL, 0, NULL)), HAS_OBJECT);
    object->id = object->instance;
    object->cell = cell_new(m, initial);
    return object;
}

Value *list_of(Machine *m, ValueList items)
{
    return value_new(m, V_LIST, NULL, items.count, items.items);
}

Value *map_of(Machine *m, ValueList entries)
{
    return value_new(m, V_MAP, NULL, entries.count, entries.items);
}

Value *fresh(Machine *m, Value *collection)
{
    bool by_value = m->language == LANG_PHP || (m->language == LANG_GO && collection->kind == V_LIST);
    return by_value ? collection : object_new(m, collection);
}

static bool is_optional(const Value *item)
{
    return item->kind == V_CHOICE && (is_absent(item->kids[1]) || is_absent(item->kids[2]));
}

bool is_plain_item(const Value *item)
{
    return item->kind != V_SPREAD && item->kind != V_REPEAT && item->kind != V_TOUCH && !is_optional(item);
}

/* An entry of a map as an item of a list. */
static Value *entry_value(Machine *m, Value *entry)
{
    if (entry->kind == V_PAIR)
        return entry->kids[1];
    if (entry->kind == V_REPEAT)
        return VALUE(m, V_REPEAT, NULL, entry_value(m, entry->kids[0]), entry->kids[1]);
    if (entry->kind == V_CHOICE)
        return choice_of(m, entry->kids[0], entry_value(m, entry->kids[1]), entry_value(m, entry->kids[2]));
    return entry;
}

static void add_all(Machine *m, ValueList *out, Value *collection, ValueKind kind)
{
    Value *inside = contents(m, collection);
    if (inside->kind == V_CHOICE && inside->arms <= MAX_ARMS) {
        ValueList arms[2] = {0};
        add_all(m, &arms[0], inside->kids[1], kind);
        add_all(m, &arms[1], inside->kids[2], kind);
        inside = choice_of(m, inside->kids[0], value_new(m, kind, NULL, arms[0].count, arms[0].items),
                           value_new(m, kind, NULL, arms[1].count, arms[1].items));
    }
    if (inside->kind != V_LIST && inside->kind != V_MAP) {
        if (inside->kind != V_NULL)
            PUSH(m->arena, *out, VALUE(m, V_SPREAD, NULL, inside));
        return;
    }
    bool keeps_disorder = (inside->flags & IS_UNORDERED) && inside->count;
    for (uint32_t i = 0; i < inside->count; i++) {
        Value *item = inside->kids[i];
        if (kind == V_LIST && inside->kind == V_MAP)
            item = entry_value(m, item);
        else if (kind == V_MAP && inside->kind == V_LIST && is_plain_item(item))
            item = VALUE(m, V_PAIR, NULL, number_value(m, i), item);
        if (keeps_disorder && item->kind == V_SPREAD)
            item = VALUE(m, V_SPREAD, NULL, flagged(value_copy(m, item->kids[0]), IS_UNORDERED));
        PUSH(m->arena, *out, item);
    }
}

void add_items(Machine *m, ValueList *items, Value *collection)
{
    add_all(m, items, collection, V_LIST);
}

void add_entries(Machine *m, ValueList *entries, Value *collection)
{
    add_all(m, entries, collection, V_MAP);
}

static Value *optional(Machine *m, Value *test, Value *item, bool when)
{
    test = when ? test : negation(m, test);
    if (is_optional(item)) {
        bool first = is_absent(item->kids[2]);
        test = both(m, test, first ? item->kids[0] : negation(m, item->kids[0]));
        item = item->kids[first ? 1 : 2];
    }
    return choice_of(m, test, item, absent_value(m));
}

static bool is_named_entry(const Value *item)
{
    return item->kind == V_PAIR ? is_constant(item->kids[0]) : is_plain_item(item);
}

Value *bounded(Machine *m, const Value *like, ValueList items)
{
    uint32_t vague = 0;
    EACH(item, items)
        vague += !is_named_entry(*item);
    if (vague <= MOST_VAGUE_ITEMS)
        return value_rebuilt(m, like, items.count, items.items);
    /* What a C array was given last is what is read next. */
    uint32_t older = items.count - (like->kind == V_MAP && m->language == LANG_C ? MOST_VAGUE_ITEMS / 2 : 0);
    ValueList kept = {0};
    ValueList loose = {0};
    for (uint32_t i = 0; i < older; i++) {
        Value *item = items.items[i];
        if (is_named_entry(item) || (i == 0 && item->kind == V_SPREAD))
            PUSH(m->arena, kept, item);
        else
            PUSH(m->arena, loose, item);
    }
    Value *rest = value_new(m, V_OPAQUE, NULL, loose.count, loose.items);
    PUSH(m->arena, kept, VALUE(m, like->kind == V_MAP ? V_TOUCH : V_SPREAD, NULL, rest));
    for (uint32_t i = older; i < items.count; i++)
        PUSH(m->arena, kept, items.items[i]);
    return value_rebuilt(m, like, kept.count, kept.items);
}

static Value *counterpart(const Value *map, const Value *entry, uint32_t likely)
{
    for (uint32_t n = 0; n < map->count; n++) {
        Value *other = map->kids[(likely + n) % map->count];
        bool are_pairs = entry->kind == V_PAIR && other->kind == V_PAIR;
        if (are_pairs ? other->kids[0]->id == entry->kids[0]->id : other->instance == entry->instance)
            return other;
    }
    return NULL;
}

static Value *either_entry(Machine *m, Value *test, Value *a, Value *b)
{
    Value *either = a ? a : b;
    Value *none = absent_value(m);
    if (a && b && a->instance == b->instance)
        return a;
    if (either->kind != V_PAIR)
        return optional(m, test, either, a != NULL);
    return VALUE(m, V_PAIR, NULL, either->kids[0],
                 choice_of(m, test, a ? a->kids[1] : none, b ? b->kids[1] : none));
}

static bool all_plain_from(const Value *list, uint32_t start)
{
    for (uint32_t i = start; i < list->count; i++)
        if (!is_plain_item(list->kids[i]))
            return false;
    return true;
}

Value *choice_of_collections(Machine *m, Value *test, Value *a, Value *b)
{
    if (((a->flags ^ b->flags) & (IS_UPDATED | IS_TUPLE)) || m->steps > MAX_STEPS)
        return NULL;
    ValueList items = {0};
    uint32_t shared = shared_start(kids_of(a), kids_of(b));
    bool in_step = a->count == b->count && all_plain_from(a, shared) && all_plain_from(b, shared);
    m->steps += (a->count - shared) * (b->count - shared) / 64;
    for (uint32_t i = 0; i < a->count; i++) {
        Value *item = a->kids[i];
        if (i >= shared && a->kind == V_MAP)
            item = either_entry(m, test, item, counterpart(b, item, i));
        else if (i >= shared)
            item = in_step ? choice_of(m, test, item, b->kids[i]) : optional(m, test, item, true);
        PUSH(m->arena, items, item);
    }
    for (uint32_t i = shared; i < b->count; i++) {
        if (a->kind == V_MAP && !counterpart(a, b->kids[i], i))
            PUSH(m->arena, items, either_entry(m, test, NULL, b->kids[i]));
        else if (a->kind == V_LIST && !in_step)
            PUSH(m->arena, items, optional(m, test, b->kids[i], false));
    }
    if ((a->flags & IS_UPDATED) && !shared)
        return NULL;
    return bounded(m, a, items);
}

static Value *entry_at(Machine *m, const Value *map, uint32_t end, Value *key);

static Value *or_earlier(Machine *m, Value *found, const Value *map, uint32_t end, Value *key)
{
    if (is_absent(found))
        return entry_at(m, map, end, key);
    if (!is_optional(found))
        return found;
    return choice_of(m, found->kids[0], or_earlier(m, found->kids[1], map, end, key),
                     or_earlier(m, found->kids[2], map, end, key));
}

static Value *after_touch(Machine *m, Value *earlier, Value *call, Value *key)
{
    if (is_absent(earlier))
        return item_of(m, call, key);
    bool is_structure = earlier->kind > V_TEXT && earlier->kind != V_CHOICE && !is_symbolic(earlier);
    return is_structure ? earlier : VALUE(m, V_ABSORBED, NULL, earlier, call);
}

/* As `i` and `i + 1`. */
static bool are_apart(Value *a, Value *b)
{
    double a_offset = 0;
    double b_offset = 0;
    return without_offset(a, &a_offset)->id == without_offset(b, &b_offset)->id && a_offset != b_offset;
}

/* Searches the first `end` entries, the last first. */
static Value *entry_at(Machine *m, const Value *map, uint32_t end, Value *key)
{
    Sym text = constant_text(key);
    while (end-- && m->steps < MAX_STEPS) {
        Value *entry = map->kids[end];
        while (entry->kind == V_REPEAT || is_optional(entry))
            entry = entry->kids[entry->kind == V_REPEAT ? 0 : is_absent(entry->kids[1]) ? 2 : 1];
        if (entry->kind == V_TOUCH)
            return after_touch(m, entry_at(m, map, end, key), entry->kids[0], key);
        if (entry->kind == V_SPREAD) {
            Value *found = item_of(m, entry->kids[0], key);
            Value *earlier = entry_at(m, map, end, key);
            return is_absent(earlier) ? found : or_default(m, found, earlier);
        }
        if (entry->kind != V_PAIR)
            continue;
        Value *own = entry->kids[0];
        if (own->id == key->id || (text && own->kind != V_STRING && constant_text(own) == text))
            return or_earlier(m, refined(m, entry->kids[1]), map, end, key);
        if (are_apart(own, key))
            continue;
        if (!text && !is_constant(own))
            return entry->kids[1];
        if (!text)
            return choice_of(m, equality(m, key, own), entry->kids[1], entry_at(m, map, end, key));
        if (!is_constant(own) && !end)
            return VALUE(m, V_OPAQUE, NULL, entry->kids[1]);
    }
    return absent_value(m);
}

static Value *one_of(Machine *m, Value *item)
{
    if (item->kind == V_SPREAD || item->kind == V_TOUCH)
        return symbolic_item(m, V_ELEMENT, item->kids[0], NULL);
    if (item->kind == V_REPEAT)
        return one_of(m, item->kids[0]);
    return is_optional(item) ? one_of(m, item->kids[is_absent(item->kids[1]) ? 2 : 1]) : item;
}

static Value *one_of_items(Machine *m, const Value *list, Value *index)
{
    Value *found = NULL;
    for (uint32_t i = list->count; i--;) {
        Value *item = list->kids[i];
        if (is_absent(item) || (item->kind == V_TOUCH && list->count > 1))
            continue;
        bool counted = index && is_plain_item(item);
        Value *test = counted ? equality(m, index, number_value(m, i)) : unknown_value(m);
        found = found ? choice_of(m, test, one_of(m, item), found) : one_of(m, item);
    }
    return found ? found : absent_value(m);
}

static Value *list_item(Machine *m, const Value *list, Value *index)
{
    if (index->kind != V_NUMBER)
        return is_text(index) ? absent_value(m) : one_of_items(m, list, index);
    double position = index->number < 0 ? index->number + list->count : index->number;
    for (uint32_t i = 0; i < list->count && position >= 0; i++) {
        Value *item = list->kids[i];
        if (item->kind == V_SPREAD && index->number >= 0)
            return item_of(m, item->kids[0], number_value(m, position - i));
        if (i >= position || item->kind == V_REPEAT)
            return one_of(m, item);
    }
    return absent_value(m);
}

static bool has_entry_for(const Value *collection, const Value *key)
{
    for (uint32_t i = 0; i < collection->count; i++)
        if (collection->kids[i]->kind == V_PAIR && collection->kids[i]->kids[0]->id == key->id)
            return true;
    return false;
}

Value *item_at(Machine *m, Value *collection, Value *key)
{
    if (!is_constant(key) && collection->count > LARGEST_TABLE && !has_entry_for(collection, key))
        return symbolic_item(m, V_INDEX, collection, key);
    return collection->kind == V_MAP ? entry_at(m, collection, collection->count, key)
                                     : list_item(m, collection, key);
}

Value *any_item(Machine *m, Value *collection)
{
    ValueList items = {0};
    add_items(m, &items, collection);
    Value *list = list_of(m, items);
    return items.count > LARGEST_TABLE ? symbolic_item(m, V_ELEMENT, list, NULL)
                                       : one_of_items(m, list, NULL);
}

/* The value as a list or map that can take more. */
static Value *opened(Machine *m, Value *value, ValueKind kind)
{
    if (value->kind == V_MAP || value->kind == kind)
        return value;
    ValueList items = {0};
    if (value->kind > V_STRING)
        add_all(m, &items, value, kind);
    Value *result = value_new(m, kind, NULL, items.count, items.items);
    if (kind == V_MAP && is_symbolic(value)) {
        result->flags |= IS_UPDATED;
        result->type = value->type;
        result->class_ = value->class_;
        result->row_kind = value->row_kind;
    }
    return result;
}

Value *with_more(Machine *m, Value *collection, Value *item)
{
    collection = opened(m, collection, V_LIST);
    ValueList items = kids_of(collection);
    if (collection->kind == V_MAP && is_plain_item(item) && item->kind != V_PAIR)
        item = VALUE(m, V_PAIR, NULL, number_value(m, items.count), item);
    PUSH(m->arena, items, item);
    Value *longer = bounded(m, collection, items);
    longer->flags &= ~(uint32_t)IS_SORTED;
    return longer;
}

static Value *with_position(Machine *m, Value *list, Value *index, Value *item)
{
    enum { LONGEST_GAP = 64 };
    if (index->kind != V_NUMBER || index->number < 0 || index->number > list->count + LONGEST_GAP ||
        !all_plain_from(list, 0))
        return with_more(m, list, item);
    ValueList items = {0};
    uint32_t position = (uint32_t)index->number;
    for (uint32_t i = 0; i < MAX(list->count, position + 1); i++)
        PUSH(m->arena, items, i == position ? item : i < list->count ? list->kids[i] : null_value(m));
    return value_rebuilt(m, list, items.count, items.items);
}

Value *with_item(Machine *m, Value *collection, Value *key, Value *item)
{
    bool positional = m->language == LANG_PHP ? key->kind == V_NUMBER : key->kind != V_STRING;
    if (collection->kind == V_LIST && positional)
        return with_position(m, collection, key, item);
    Value *map = opened(m, collection, V_MAP);
    Value *pair = VALUE(m, V_PAIR, NULL, frozen(m, key), item);
    ValueList entries = {0};
    bool stays_in_place = all_plain_from(map, 0);
    for (uint32_t i = 0; i < map->count; i++) {
        Value *entry = map->kids[i];
        bool replaced = pair && entry->kind == V_PAIR && entry->kids[0]->id == pair->kids[0]->id;
        if (!replaced || stays_in_place)
            PUSH(m->arena, entries, replaced ? pair : entry);
        if (replaced && stays_in_place)
            pair = NULL;
    }
    if (pair)
        PUSH(m->arena, entries, pair);
    return bounded(m, map, entries);
}

Value *own_field(Machine *m, Value *object, Sym name)
{
    const Value *map = contents(m, object);
    for (uint32_t i = map->kind == V_MAP ? map->count : 0; i--;) {
        const Value *entry = map->kids[i];
        if (entry->kind == V_PAIR && entry->kids[0]->kind == V_STRING && entry->kids[0]->name == name) {
            Value *value = refined(m, entry->kids[1]);
            return value->kind == V_NULL ? NULL : value;
        }
    }
    return NULL;
}

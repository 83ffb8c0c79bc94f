/* Sorts a collection by something that an input may choose, such as a column or a direction. */
#include "trace/primitives.h"

/* What a key function or a comparison reads besides the items; any other criterion is itself. */
static Value *criterion(Machine *m, Value *by)
{
    if (by->kind != V_FUNCTION)
        return frozen(m, by);
    return frozen(m, call_with(m, by, (Value *[]){unknown_value(m), unknown_value(m), NULL}));
}

Value *primitive_sorted_by(Machine *m, Call *call)
{
    Value *sorted = primitive_sorted(m, call);
    ValueList criteria = positional_from(m, call, 1);
    EACH(by, criteria) {
        Value *chosen = criterion(m, *by);
        Value *items = contents(m, sorted);
        /* Inputs that are only put in order are on their way into a key, which the order does not change. */
        if ((chosen->flags & HAS_INPUT) && (items->flags & HAS_SOURCE)) {
            items = flagged(touched(m, items, VALUE(m, V_OPAQUE, NULL, chosen)), IS_SORTED);
            sorted = items->kind == V_LIST || items->kind == V_MAP ? fresh(m, items) : items;
        }
    }
    return sorted;
}

/* The fields of a stored value, as keylint.lock records them. Those of a nested record are `address.city`. */
#include <string.h>

#include "trace/reading.h"

/* Records nested more deeply, and the fields of those past this many, are known by their names alone. */
enum { MAX_NESTING_SHOWN = 3, MAX_FIELDS_SHOWN = 200 };

typedef struct {
    Machine *m;
    Shape *shape;
    const Class *open[MAX_NESTING_SHOWN + 1]; /* by depth, so that a type that holds itself is entered once */
} Describer;

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const Sym *)a, *(const Sym *)b);
}

static Sym type_text(const Type *type)
{
    static const char *const KINDS[] = {"",     "bool", "int",    "float",   "text",
                                        "list", "map",  "record", "function"};
    Sym text = type->name ? type->name : sym(KINDS[type->kind]);
    if (!type->name && type->element && (type->element->name || type->element->kind != T_UNKNOWN))
        text = sym_printf("%s of %s", text, type_text(type->element));
    else if (!type->name && type->bits)
        text = sym_printf("%s%u", text, type->bits);
    return type->length ? sym_printf("%s[%u]", text, type->length) : text;
}

/* What Go's encoders call the field: the name in its tag, or else its own. */
static Sym stored_name(const Describer *d, const Member *member)
{
    if (d->m->language != LANG_GO || !d->shape->serializer || !member->tag)
        return member->name;
    Sym start = sym_printf("%s:\"", d->shape->serializer);
    const char *name = strstr(member->tag, start);
    size_t length = name ? strcspn(name += sym_length(start), ",\"") : 0;
    return length ? sym_n(name, length) : member->name;
}

static const Class *class_of_type(Machine *m, const Type *type, Unit *unit)
{
    while (type && type->element)
        type = type->element;
    return type && type->reference && unit ? class_of(m, typed(m, unknown_value(m), type, unit), true) : NULL;
}

static bool may_enter(const Describer *d, const Class *class_, int depth)
{
    for (int i = 0; i < depth && i <= MAX_NESTING_SHOWN; i++)
        if (class_ && d->open[i] == class_)
            return false;
    return !depth || (depth <= MAX_NESTING_SHOWN && d->shape->fields.count < MAX_FIELDS_SHOWN);
}

static void add_members(Describer *d, const Class *class_, Sym path, int depth)
{
    if (!class_ || !may_enter(d, class_, depth))
        return;
    d->open[depth] = class_;
    EACH(member, class_->members) {
        Sym name = stored_name(d, member);
        if ((member->flags & MF_STATIC) || name == SYM("-"))
            continue;
        const Type *type = member->type;
        bool is_typed = type && (type->name || type->kind != T_UNKNOWN);
        PUSH(d->m->arena, d->shape->fields,
             sym_printf("%s%s%s%s", path, name, is_typed ? ": " : "", is_typed ? type_text(type) : ""));
        add_members(d, class_of_type(d->m, type, class_->unit), sym_printf("%s%s.", path, name), depth + 1);
    }
}

static Value *record_in(Machine *m, Value *value)
{
    if (value->kind == V_LIST && value->count)
        value = any_item(m, value);
    while (value->kind == V_ABSORBED && !value->class_)
        value = value->kids[0];
    return value;
}

static void add_entries_of(Describer *d, const Value *map, Sym path, int depth)
{
    for (uint32_t i = 0; map->kind == V_MAP && may_enter(d, NULL, depth) && i < map->count; i++) {
        const Value *entry = map->kids[i];
        if (entry->kind != V_PAIR || entry->kids[0]->kind != V_STRING)
            continue;
        Sym name = sym_printf("%s%s", path, entry->kids[0]->name);
        PUSH(d->m->arena, d->shape->fields, name);
        add_entries_of(d, record_in(d->m, entry->kids[1]), sym_printf("%s.", name), depth + 1);
    }
}

void describe_shape(Machine *m, Value *value, Shape *shape)
{
    Describer describer = {.m = m, .shape = shape};
    value = record_in(m, value);
    const Class *class_ = class_of(m, value, true);
    if (!class_ && m->root)
        class_ = class_of_type(m, value->type, m->root->unit);
    shape->type = *type_name(value) && value->class_ ? type_name(value) : NULL;
    if (class_ && class_->members.count)
        add_members(&describer, class_, SYM(""), 0);
    else if (!(value->flags & IS_UPDATED))
        add_entries_of(&describer, value, SYM(""), 0);
    if (m->language != LANG_C || shape->serializer)
        SORT(shape->fields, by_text);
}

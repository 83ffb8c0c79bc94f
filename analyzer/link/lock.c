/* The shapes that the code stores, and how they stand to those of a lock. */
#include "link/lock.h"

#include <string.h>

#include "base/words.h"

static int compare_text(Sym a, Sym b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_families(const LockEntry *a, const LockEntry *b)
{
    int order = strcmp(a->store, b->store);
    return order ? order : strcmp(a->family, b->family);
}

static int compare_shapes(const Shape *a, const Shape *b)
{
    int order = compare_text(a->type, b->type);
    if (!order)
        order = compare_text(a->serializer, b->serializer);
    for (uint32_t i = 0; !order && i < MIN(a->fields.count, b->fields.count); i++)
        order = strcmp(a->fields.items[i], b->fields.items[i]);
    return order ? order : (int)a->fields.count - (int)b->fields.count;
}

static int compare_records(const LockEntry *a, const LockEntry *b)
{
    int order = compare_families(a, b);
    if (!order)
        order = strcmp(a->version, b->version);
    return order ? order : compare_shapes(&a->shape, &b->shape);
}

static int compare_entries(const void *left, const void *right)
{
    const LockEntry *a = left;
    const LockEntry *b = right;
    int order = compare_records(a, b);
    return order ? order : strcmp(a->key, b->key);
}

void lock_sort(Lock *lock)
{
    SORT(*lock, compare_entries);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lock->count; i++)
        if (!kept || compare_records(&lock->items[kept - 1], &lock->items[i]) != 0)
            lock->items[kept++] = lock->items[i];
    lock->count = kept;
}

static Sym family_name(const char *outline, const char *field)
{
    Buffer name = {0};
    buffer_printf(&name, "%s%s%s", outline, *field ? " " : "", field);
    for (char *hole = name.data; (hole = strchr(hole, OUTLINE_HOLE));)
        *hole = '*';
    Sym result = sym(name.data);
    buffer_free(&name);
    return result;
}

Lock lock_of_links(Arena *arena, const Links *links)
{
    Lock lock = {0};
    EACH(spelling, links->spellings)
        EACH(item, (*spelling)->operations) {
            const Operation *write = *item;
            const Shape *shape = &write->shape;
            if (write->access != ACCESS_WRITE ||
                (write->holds != HOLDS_VALUE && write->holds != HOLDS_HASH) ||
                !(shape->type || shape->fields.count || shape->serializer) ||
                template_find_kind(write->key, PART_UNKNOWN))
                continue;
            Outline key = key_outline(arena, write->key);
            Outline field = key_outline(arena, write->field);
            if (key.version_varies || field.version_varies)
                continue; /* a release or a setting: its changes cannot be seen here */
            PUSH(arena, lock,
                 (LockEntry){.family = family_name(key.text, field.text),
                             .store = (*spelling)->store,
                             .key = sym(template_text(arena, write->key)),
                             .version = sym_printf("%s%s", key.version, field.version),
                             .shape = *shape,
                             .operation = write});
        }
    lock_sort(&lock);
    return lock;
}

static bool both_differ(Sym a, Sym b)
{
    return a && b && a != b;
}

/* A renamed type with the same fields is the same shape, unless the serializer stores its name. */
static bool type_changed(const Shape *before, const Shape *after)
{
    bool named = after->serializer && name_has_word(after->serializer, "pickle serialize igbinary");
    return both_differ(before->type, after->type) && (named || !before->fields.count || !after->fields.count);
}

static bool fields_changed(const Shape *before, const Shape *after)
{
    return before->fields.count && after->fields.count &&
           compare_shapes(&(Shape){.fields = before->fields}, &(Shape){.fields = after->fields}) != 0;
}

static bool shape_changed(const Shape *before, const Shape *after)
{
    return type_changed(before, after) || fields_changed(before, after) ||
           both_differ(before->serializer, after->serializer);
}

static uint32_t first_of_family(const Lock *lock, const LockEntry *entry)
{
    uint32_t low = 0;
    for (uint32_t high = lock->count; low < high;) {
        uint32_t middle = low + ((high - low) / 2);
        if (compare_families(&lock->items[middle], entry) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

LockState lock_compare(const Lock *lock, const LockEntry *today, const LockEntry **recorded)
{
    LockState state = LOCK_NEW;
    int best = 0;
    for (uint32_t i = first_of_family(lock, today);
         i < lock->count && !compare_families(&lock->items[i], today); i++) {
        const LockEntry *entry = &lock->items[i];
        LockState found = LOCK_NEW_VERSION;
        if (entry->version == today->version)
            found = shape_changed(&entry->shape, &today->shape) ? LOCK_STALE : LOCK_SAME;
        /* An entry whose fields are not known must not vouch for fields that have changed. */
        bool detailed = found != LOCK_NEW_VERSION && entry->shape.fields.count && today->shape.fields.count;
        int rank = (int)found + (detailed ? LOCK_SAME : 0);
        if (rank > best) {
            best = rank;
            state = found;
            *recorded = entry;
        }
    }
    return state;
}

static void list_absent(Buffer *text, const char *verb, SymList fields, SymList from)
{
    EACH(field, fields)
        if (!stems_overlap((SymList){field, 1, 1}, from))
            buffer_printf(text, "%s%s `%s`", text->length ? ", " : "", verb, *field);
}

const char *shape_change(Arena *arena, const Shape *before, const Shape *after)
{
    if (both_differ(before->serializer, after->serializer))
        return arena_printf(arena, "`%s` became `%s`", before->serializer, after->serializer);
    if (!fields_changed(before, after) && type_changed(before, after))
        return arena_printf(arena, "`%s` became `%s`", before->type, after->type);
    Buffer text = {0};
    list_absent(&text, "added", after->fields, before->fields);
    list_absent(&text, "removed", before->fields, after->fields);
    return text.length ? buffer_finish(&text, arena) : "its fields were reordered";
}

SymList lock_loosenings(Arena *arena, const Lock *before, const Lock *after)
{
    SymList lines = {0};
    const LockEntry *other = NULL;
    EACH(entry, *before)
        if (lock_compare(after, entry, &other) == LOCK_NEW)
            PUSH(arena, lines, sym_printf("%s is no longer recorded", entry->key));
    EACH(entry, *after)
        if (lock_compare(before, entry, &other) == LOCK_STALE)
            PUSH(arena, lines,
                 sym_printf("%s has a new shape under its old version: %s", entry->key,
                            shape_change(arena, &other->shape, &entry->shape)));
    return lines;
}

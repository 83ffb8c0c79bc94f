/* Works out which rows can reach a cache operation. It reads the calls in `does` without parsing it, since
 * most rows are never used. */
#include <string.h>

#include "apis/tables.h"
#include "base/words.h"

static const char OPERATIONS[] =
    "read write remove touch count flush purge other lock flight scan command hiredis resp";

static bool is_operation(Sym callee)
{
    return *callee >= 'a' && word_in((Word){callee, sym_length(callee)}, OPERATIONS);
}

static const char *skip_text(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != *quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

/* A method of what is not a path, as in `f().get(`, is recorded as `.get`. */
static void find_callees(Arena *arena, RowSource *source)
{
    for (const char *at = source->does; *at;) {
        if (*at == '\'' || *at == '"') {
            at = skip_text(at);
            continue;
        }
        if (!strncmp(at, "...", 3))
            at += 3;
        const char *end = at + does_name_length(at);
        while (*end == '.' && does_name_length(end + 1))
            end += 1 + does_name_length(end + 1);
        if (end > at && *end == '(')
            PUSH(arena, source->callees, sym_n(at, (size_t)(end - at)));
        at = end > at || !*at ? end : at + 1;
    }
}

/* `methods` holds the rows with `on` that are so far known to operate. */
static bool calls_operation(const Tables *tables, const NameTable *methods, const RowSource *source)
{
    bool fold = names_fold(tables->language, ROW_CALL);
    EACH(callee, source->callees) {
        const Row *row = names_find(tables->apis, &tables->globals[ROW_CALL], fold, *callee);
        const char *dot = strrchr(*callee, '.');
        if (!row && dot)
            row = names_find(tables->apis, methods, fold, sym(dot + 1));
        if (row && row->source->operates)
            return true;
    }
    return false;
}

static void add_method(Tables *tables, NameTable *methods, const Entry *entry, SymList *names)
{
    if (!entry->on || entry->form != ROW_CALL || entry->name == SYM("*"))
        return;
    Arena *arena = &tables->apis->arena;
    if (!names_add(arena, methods, names_fold(tables->language, ROW_CALL), entry->name, entry->row) && names)
        PUSH(arena, *names, entry->name);
}

static void mark_operating_rows(Tables *tables)
{
    EACH(source, tables->sources) {
        find_callees(&tables->apis->arena, *source);
        EACH(callee, (*source)->callees)
            (*source)->operates |= is_operation(*callee);
    }
    NameTable methods = {0};
    for (bool grew = true; grew;) {
        grew = false;
        EACH(entry, tables->entries)
            if (entry->row->source->operates && !entry->row->operates)
                add_method(tables, &methods, entry, NULL);
        EACH(entry, tables->entries)
            entry->row->operates = entry->row->source->operates;
        EACH(source, tables->sources)
            if (!(*source)->operates && calls_operation(tables, &methods, *source))
                grew = (*source)->operates = true;
    }
}

static void mark_serving(KindTables *kind)
{
    kind->serves_client = true;
    EACH(base, kind->kind.extends)
        mark_serving((KindTables *)*base);
}

static const char *last_component(Sym path)
{
    const char *start = path + sym_length(path);
    while (start > path && !strchr(".:\\/", start[-1]))
        start--;
    return start;
}

static bool makes_object(const RowSource *source)
{
    EACH(callee, source->callees)
        if (*callee == SYM("make"))
            return true;
    return false;
}

/* A team's own client has no `triggers`, so its names stand in. For `pkg.*`, that is `pkg`. */
static void index_configured(Tables *tables, const Entry *entry)
{
    Row *row = entry->row;
    if (row->operates && !row->backend)
        row->backend = SYM("cache");
    if (!row->operates && !makes_object(row->source))
        return;
    const char *name = last_component(entry->name);
    if (*name == '*' && name > entry->name) {
        size_t length = (size_t)(name - entry->name);
        while (length && strchr(".:\\/", entry->name[length - 1]))
            length--;
        name = last_component(sym_n(entry->name, length));
    }
    if (does_name_length(name))
        trigger_add(tables, sym_printf("=%s", name + (*name == '$')));
}

void clients_index(Tables *tables)
{
    mark_operating_rows(tables);
    EACH(kind, tables->kinds)
        if ((*kind)->kind.backend)
            mark_serving(*kind);
    EACH(entry, tables->entries) {
        if (entry->on && (entry->row->operates || entry->on->serves_client))
            add_method(tables, &tables->client_methods, entry, &tables->client_method_names);
        if (!entry->row->source->file)
            index_configured(tables, entry);
    }
}

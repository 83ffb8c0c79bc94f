/* Finds rows by name. */
#include <string.h>
#include <strings.h>

#include "apis/tables.h"
#include "base/hash.h"

bool names_fold(Language language, RowForm form)
{
    return language == LANG_PHP && form != ROW_VALUE;
}

uint64_t folded_key(const char *text, char ignored)
{
    uint64_t key = 1;
    for (; *text; text++)
        if (*text != ignored)
            key = hash_mix(key, (unsigned char)(*text >= 'A' && *text <= 'Z' ? *text | 0x20 : *text));
    return key;
}

static uint64_t name_key(Sym name, bool fold)
{
    return fold ? folded_key(name, '\0') : KEY_OF(name);
}

const Row *names_add(Arena *arena, NameTable *table, bool fold, Sym name, const Row *row)
{
    size_t length = sym_length(name);
    if (length > 1 && name[length - 1] == '*') {
        PUSH(arena, table->patterns, (Pattern){name, length - 1, row});
        return NULL;
    }
    const Row **slot = name == SYM("<command>") ? &table->command
                       : name == SYM("*")
                           ? &table->anything
                           : (const Row **)map_slot(arena, &table->exact, name_key(name, fold));
    const Row *earlier = *slot;
    if (!earlier)
        *slot = row;
    return earlier;
}

/* The most specific match: the longest prefix, then a Redis command, then anything. */
static const Row *find_pattern(const Apis *apis, const NameTable *table, bool fold, Sym name)
{
    const Pattern *best = NULL;
    EACH(pattern, table->patterns)
        if ((!best || pattern->length > best->length) &&
            !(fold ? strncasecmp : strncmp)(name, pattern->prefix, pattern->length))
            best = pattern;
    if (best)
        return best->row;
    return table->command && apis_command(apis, name) ? table->command : table->anything;
}

const Row *names_find(const Apis *apis, const NameTable *table, bool fold, Sym name)
{
    const Row *row = map_find(&table->exact, name_key(name, fold));
    return row ? row : find_pattern(apis, table, fold, name);
}

const Row *apis_global(const Apis *apis, Language language, RowForm form, Sym path)
{
    return names_find(apis, &tables_of(apis, language)->globals[form], names_fold(language, form), path);
}

bool apis_describes_module(const Apis *apis, Language language, Sym module)
{
    size_t length = sym_length(module);
    EACH(entry, tables_of(apis, language)->entries)
        if (!entry->on && !strncmp(entry->name, module, length) &&
            entry->name[length] == (language == LANG_C ? ':' : '.') && entry->row->source->file)
            return true;
    return false;
}

static const Row *exact_member(const Kind *kind, RowForm form, uint64_t key)
{
    const Row *row = map_find(&((const KindTables *)kind)->members[form].exact, key);
    for (uint32_t i = 0; !row && i < kind->extends.count; i++)
        row = exact_member(kind->extends.items[i], form, key);
    return row;
}

static const Row *pattern_member(const Kind *kind, RowForm form, bool fold, Sym name)
{
    const KindTables *tables = (const KindTables *)kind;
    const Row *row = find_pattern(tables->apis, &tables->members[form], fold, name);
    for (uint32_t i = 0; !row && i < kind->extends.count; i++)
        row = pattern_member(kind->extends.items[i], form, fold, name);
    return row;
}

const Row *apis_member(const Apis *apis, const Kind *kind, RowForm form, Sym name)
{
    (void)apis;
    if (!kind)
        return NULL;
    bool fold = names_fold(((const KindTables *)kind)->language, form);
    const Row *row = exact_member(kind, form, name_key(name, fold));
    return row ? row : pattern_member(kind, form, fold, name);
}

const Kind *apis_kind(const Apis *apis, Language language, Sym name)
{
    return map_find(&tables_of(apis, language)->kinds_by_name, KEY_OF(name));
}

const Kind *apis_guess(const Apis *apis, Language language, Sym word, Sym method)
{
    EACH(kind, tables_of(apis, language)->kinds)
        EACH(guess, (*kind)->guess)
            if (*guess == word && apis_member(apis, &(*kind)->kind, ROW_CALL, method))
                return &(*kind)->kind;
    return NULL;
}

bool apis_is_client_method(const Apis *apis, Language language, Sym method)
{
    return names_find(apis, &tables_of(apis, language)->client_methods, names_fold(language, ROW_CALL),
                      method);
}

SymList apis_client_methods(const Apis *apis, Language language)
{
    return tables_of(apis, language)->client_method_names;
}

LibraryList apis_libraries(const Apis *apis, Language language)
{
    return tables_of(apis, language)->libraries;
}

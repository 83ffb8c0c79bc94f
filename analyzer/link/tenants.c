#include "link/tenants.h"

#include <ctype.h>
#include <string.h>

#include "base/map.h"
#include "base/words.h"

static const char LIKELY_WORDS[] = "account agency blog brand business clinic community customer guild "
                                   "institution merchant partner portal project realm school seller shop "
                                   "site store team vendor";
static const char IDENTITY_WORDS[] = "id pk uuid slug domain code";

const Part *operation_tenant(const Operation *operation)
{
    const Template templates[] = {operation->key, operation->field, operation->scope};
    const Part *tenant = NULL;
    for (size_t i = 0; i < COUNT_OF(templates) && !tenant; i++)
        tenant = template_find(templates[i], PT_TENANT);
    return tenant;
}

OperationList distinct_keys(Arena *arena, OperationList operations)
{
    OperationList distinct = {0};
    Map seen = {0};
    EACH(each, operations) {
        Template key = (*each)->key;
        if (key.count && !(*each)->listed_only && !template_find_kind(key, PART_UNKNOWN) &&
            map_add(arena, &seen, KEY_OF(sym(template_text(arena, key)))))
            PUSH(arena, distinct, *each);
    }
    return distinct;
}

const Part *template_find_named(Template template, const char *name)
{
    EACH(part, template) {
        if (part->kind == PART_HOLE && name_has_phrase(part->text, name))
            return part;
        const Part *inner = template_find_named(part->inner, name);
        if (inner)
            return inner;
    }
    return NULL;
}

static Sym lower_case(Word word)
{
    Buffer lower = {0};
    for (size_t i = 0; i < word.length; i++)
        buffer_putc(&lower, (char)tolower((unsigned char)word.text[i]));
    Sym name = sym_n(lower.data, lower.length);
    buffer_free(&lower);
    return name;
}

/* `shop_id` for `req.shopId`; `shop` for `shop.id` and `current_shop()`; NULL for `shop_theme`. */
static Sym likely_name(const char *hole)
{
    Word word;
    while (word_next(&hole, &word)) {
        if (!word_in(word, LIKELY_WORDS))
            continue;
        const char *rest = hole;
        Word next;
        if (!word_next(&rest, &next))
            return lower_case(word);
        if (!word_in(next, IDENTITY_WORDS))
            continue;
        bool one_identifier = next.text == hole || *hole == '_';
        return one_identifier ? sym_printf("%s_%s", lower_case(word), lower_case(next)) : lower_case(word);
    }
    return NULL;
}

static void collect_names(Arena *arena, Template template, Map *seen, TenantGuessList *guesses)
{
    EACH(part, template) {
        bool varies = part->kind == PART_HOLE && !(part->flags & PT_SETTING);
        Sym name = varies ? likely_name(part->text) : NULL;
        if (name && map_add(arena, seen, KEY_OF(name)))
            PUSH(arena, *guesses, (TenantGuess){.name = name});
        collect_names(arena, part->inner, seen, guesses);
    }
}

static int most_used_first(const void *left, const void *right)
{
    const TenantGuess *a = left;
    const TenantGuess *b = right;
    if (a->keys != b->keys)
        return a->keys > b->keys ? -1 : 1;
    return strcmp(a->name, b->name);
}

TenantGuessList guess_tenants(Arena *arena, OperationList operations)
{
    OperationList keys = distinct_keys(arena, operations);
    TenantGuessList guesses = {0};
    Map seen = {0};
    EACH(operation, keys)
        collect_names(arena, (*operation)->key, &seen, &guesses);
    EACH(guess, guesses)
        EACH(operation, keys)
            guess->keys += template_find_named((*operation)->key, guess->name) != NULL;
    SORT(guesses, most_used_first);
    return guesses;
}

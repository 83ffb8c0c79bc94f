/* Groups operations by the shape of their key. A spelling that can do nothing alone, such as a delete of
 * keys that nothing writes, then joins the family of the spelling that it was meant to be. */
#include "link/family.h"

#include <string.h>

#include "base/hash.h"
#include "link/kin.h"
#include "link/meet.h"

const Operation *first_with_access(OperationList operations, Access access)
{
    EACH(operation, operations)
        if ((*operation)->access == access)
            return *operation;
    return NULL;
}

Spelling *spelling_of(const Links *links, const Operation *operation)
{
    return map_find(&links->spelling_of, KEY_OF(operation));
}

static SpellingList spellings_with(const Links *links, Sym stem)
{
    const SpellingList *list = map_find(&links->by_stem, KEY_OF(stem));
    return list ? *list : (SpellingList){0};
}

static Spelling *add_spelling(Arena *arena, Links *links, Template key, Sym store, Sym server)
{
    Spelling *spelling = NEW(arena, Spelling);
    *spelling = (Spelling){.key = key, .store = store, .server = server, .family = NEW(arena, Family)};
    spelling->outline = key_outline(arena, key);
    spelling->stems = stems_of(arena, spelling->outline.text, "");
    PUSH(arena, links->spellings, spelling);
    EACH(stem, spelling->stems) {
        void **slot = map_slot(arena, &links->by_stem, KEY_OF(*stem));
        SpellingList *list = *slot ? *slot : (*slot = NEW(arena, SpellingList));
        PUSH(arena, *list, spelling);
    }
    return spelling;
}

static void add_operation(Arena *arena, Links *links, Map *by_shape, Operation *operation, Sym configured)
{
    Sym named = operation->store ? operation->store : "";
    Sym store = sym_printf("%s%s%s", configured, *configured && *named ? "/" : "", named);
    /* A framework adds a prefix of its own, so its keys meet no other library's. */
    Sym backend = operation->backend == SYM("cache") ? operation->library : operation->backend;
    Sym server = sym_printf("%s %s", store, backend ? backend : "");
    void **slot = map_slot(arena, by_shape, hash_mix(sym_hash(server), template_shape(operation->key)) | 1);
    Spelling *spelling = *slot ? *slot : (*slot = add_spelling(arena, links, operation->key, store, server));
    PUSH(arena, spelling->operations, operation);
    *map_slot(arena, &links->spelling_of, KEY_OF(operation)) = spelling;
}

/* An id is digits, and another hole may be any one segment. */
static bool within_segment(const Part *part, const Part *facing, unsigned char byte)
{
    (void)facing;
    if (part_is_opaque(part) || part_is_constant(part) || (part->flags & PT_REQUEST_PATH))
        return true;
    return part_is_identifier(part) ? byte >= '0' && byte <= '9' : byte != ':';
}

static bool may_reach(Arena *arena, const Spelling *from, const Spelling *to)
{
    return from->server == to->server &&
           template_meet(key_of_pattern(arena, from->key), to->key, within_segment, NULL, NULL);
}

/* Only spellings that share a word are tried: a key with none could be anything, and so shows nothing. */
OperationList operations_reaching(Arena *arena, const Links *links, const Spelling *spelling, Access access)
{
    OperationList found = {0};
    Map tried = {0};
    EACH(stem, spelling->stems) {
        SpellingList others = spellings_with(links, *stem);
        EACH(other, others) {
            if ((*other)->family == spelling->family || !first_with_access((*other)->operations, access) ||
                !map_add(arena, &tried, KEY_OF(*other)) || !may_reach(arena, *other, spelling))
                continue;
            EACH(operation, (*other)->operations)
                if ((*operation)->access == access)
                    PUSH(arena, found, *operation);
        }
    }
    return found;
}

static bool is_written(const Spelling *spelling)
{
    return first_with_access(spelling->operations, ACCESS_WRITE) != NULL;
}

/* Whether the spelling is only used or only written, in a way that makes no sense without the other. */
static bool is_stray(const Spelling *spelling)
{
    if (key_find(spelling->key, part_is_opaque) || strchr(spelling->outline.text, '*'))
        return false;
    EACH(item, spelling->operations) {
        const Operation *operation = *item;
        if (operation->access == ACCESS_OTHER || operation->access == ACCESS_SCAN || operation->from_scan ||
            operation->fallback || operation->fills)
            return false;
        if (operation->access == ACCESS_WRITE && operation->holds != HOLDS_VALUE &&
            operation->holds != HOLDS_HASH)
            return false;
    }
    return !is_written(spelling) || !first_with_access(spelling->operations, ACCESS_READ);
}

static bool has_partner(Arena *arena, const Links *links, const Spelling *stray, const Spelling *intended)
{
    OperationList partners =
        operations_reaching(arena, links, stray, is_written(stray) ? ACCESS_READ : ACCESS_WRITE);
    EACH(partner, partners)
        if (spelling_of(links, *partner) != intended)
            return true;
    return false;
}

static void find_intended(Arena *arena, const Links *links, Spelling *stray)
{
    /* Related spellings share their last word, unless the stray has lost all its text. */
    SpellingList candidates = stray->stems.count
                                  ? spellings_with(links, stray->stems.items[stray->stems.count - 1])
                                  : links->spellings;
    const Spelling *intended = NULL;
    Kinship best = {0};
    EACH(candidate, candidates) {
        if (*candidate == stray || (*candidate)->server != stray->server || !is_written(*candidate) ||
            (is_written(stray) && !first_with_access((*candidate)->operations, ACCESS_READ)))
            continue;
        Kinship kinship = kinship_of(arena, stray, *candidate);
        if (kinship.strength > best.strength) {
            best = kinship;
            intended = *candidate;
        }
    }
    if (intended && !intended->intended && !has_partner(arena, links, stray, intended)) {
        stray->intended = intended;
        stray->difference = best.difference;
    }
}

Links link_operations(Arena *arena, OperationList operations, const Config *config)
{
    Links links = {0};
    Map by_shape = {0};
    EACH(item, operations) {
        Operation *operation = *item;
        if (operation->listed_only || !operation->key.count || operation->holds == HOLDS_CHANNEL ||
            operation->holds == HOLDS_FLIGHT)
            continue;
        Sym store = config_settings(config, operation->site.at.file->path)->store;
        add_operation(arena, &links, &by_shape, operation, store ? store : "");
    }
    EACH(spelling, links.spellings)
        if (is_stray(*spelling))
            find_intended(arena, &links, *spelling);
    EACH(item, links.spellings) {
        Spelling *spelling = *item;
        if (spelling->intended)
            spelling->family = spelling->intended->family;
        EACH(operation, spelling->operations)
            PUSH(arena, spelling->family->operations, *operation);
    }
    return links;
}

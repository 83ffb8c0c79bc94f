/* A key is tried on `audit.external`, then on the code's whole templates, then on their variants and on
 * partly traced templates. The rest are strays. */
#include "audit/sorter.h"

#include <string.h>

#include "audit/strays.h"
#include "base/hash.h"
#include "link/match.h"
#include "link/parts.h"

/* A longer key is sorted by its start. */
enum { MAX_KEY = 4096 };
/* Further versions of a form are counted together. */
enum { MAX_VERSIONS = 32, MAX_VERSION_BYTES = 64 };
enum { MAX_PARTS = 256 };

/* The keys of one pattern, or of one form and version. */
typedef struct {
    const char *name;
    const Form *form;
    Tally tallies[STANDING_COUNT];
} Bin;

typedef struct {
    const Form *form;
    bool versioned, holds_values;
    uint32_t versions;
} Slot;

typedef struct {
    Matcher *matcher;
    LIST(Slot) slots;
} Tier;

/* How a key may start: with a client's prefix, and then the tenant's. Each template ends in a wildcard. */
typedef struct {
    Template bare, prefixed;
    StrayShape *root;
} Lead;

typedef struct {
    Matcher *matcher; /* NULL with no patterns */
    SymList patterns;
} Patterns;

struct Sorter {
    Arena *arena;
    Sym prefix;           /* may be NULL */
    bool prefix_is_vague; /* as `{tenant}:` is, which any key with a colon fits */
    Patterns external, global, persistent;
    Tier tiers[2];
    LIST(Lead) leads; /* the last has no client's prefix */
    Map bins_by_key;
    LIST(Bin *) bins;
    Strays strays;
    size_t ends[MAX_PARTS];
};

bool form_holds_values(const Form *form)
{
    EACH(operation, form->operations)
        if ((*operation)->holds == HOLDS_COUNTER || (*operation)->holds == HOLDS_LOCK)
            return false;
    return true;
}

/* A pattern may leave out the client's prefix, as it may for `check`. */
static Patterns patterns_of(Arena *arena, const Forms *forms, SymList patterns)
{
    LIST(Template) templates = {0};
    EACH(client, forms->client_prefixes)
        EACH(pattern, patterns)
            PUSH(arena, templates, template_concat(arena, *client, template_of_pattern(arena, *pattern)));
    return (Patterns){patterns.count ? matcher_new(arena, templates.items, templates.count) : NULL, patterns};
}

static Sym pattern_for(const Patterns *patterns, Bytes key)
{
    long index = patterns->matcher ? matcher_find(patterns->matcher, key.data, MIN(key.length, MAX_KEY)) : -1;
    return index < 0 ? NULL : patterns->patterns.items[index % patterns->patterns.count];
}

static Tier tier_of(Arena *arena, const Forms *forms, bool certain)
{
    Tier tier = {0};
    LIST(Template) templates = {0};
    EACH(each, forms->forms) {
        const Form *form = *each;
        if (certain != (!form->current && !key_find(form->key, part_is_opaque)) ||
            form->key.count > MAX_PARTS)
            continue;
        PUSH(arena, templates, form->key);
        PUSH(arena, tier.slots,
             (Slot){form, template_find(form->key, PT_VERSION) != NULL, form_holds_values(form), 0});
    }
    tier.matcher = matcher_new(arena, templates.items, templates.count);
    return tier;
}

Sorter *sorter_new(Arena *arena, const Forms *forms, const TenantSettings *tenant,
                   const AuditSettings *settings)
{
    Sorter *sorter = NEW(arena, Sorter);
    *sorter = (Sorter){.arena = arena,
                       .prefix = tenant->prefix,
                       .external = patterns_of(arena, forms, settings->external),
                       .global = patterns_of(arena, forms, tenant->global),
                       .persistent = patterns_of(arena, forms, settings->persistent),
                       .tiers = {tier_of(arena, forms, true), tier_of(arena, forms, false)},
                       .strays.arena = arena};
    Template prefix = template_of_pattern(arena, tenant->prefix ? tenant->prefix : "");
    sorter->prefix_is_vague = prefix.count && prefix.items->kind != PART_LITERAL &&
                              !stems_of(arena, key_outline(arena, prefix).text, "").count;
    Template rest = template_of_pattern(arena, "*");
    EACH(client, forms->client_prefixes)
        PUSH(arena, sorter->leads,
             (Lead){template_concat(arena, *client, rest),
                    template_concat(arena, template_concat(arena, *client, prefix), rest),
                    strays_root(&sorter->strays)});
    return sorter;
}

static bool split(Sorter *sorter, Template template, Bytes key)
{
    return template.count <= MAX_PARTS && template_split(template, key.data, key.length, sorter->ends);
}

/* The text of a part, in the last split. */
static Bytes part_bytes(const Sorter *sorter, Bytes key, size_t index)
{
    size_t start = index ? sorter->ends[index - 1] : 0;
    return (Bytes){key.data + start, sorter->ends[index] - start};
}

typedef struct {
    const Lead *lead; /* NULL for a key without the tenant's prefix */
    Bytes tenant, rest;
} Start;

static Start find_prefix(Sorter *sorter, Bytes key)
{
    EACH(lead, sorter->leads) {
        Template prefixed = lead->prefixed;
        if (!sorter->prefix || !split(sorter, prefixed, key))
            continue;
        /* A prefix that ends in its hole, as `t:{tenant}` does, takes the whole segment. */
        size_t *end = &sorter->ends[prefixed.count - 2];
        while (prefixed.items[prefixed.count - 2].kind == PART_HOLE && *end < key.length &&
               key.data[*end] != ':')
            ++*end;
        Start start = {.lead = lead, .rest = part_bytes(sorter, key, prefixed.count - 1)};
        const Part *tenant = template_find(prefixed, PT_TENANT);
        if (tenant && !sorter->prefix_is_vague)
            start.tenant = part_bytes(sorter, key, (size_t)(tenant - prefixed.items));
        return start;
    }
    return (Start){0};
}

static Standing standing_without_prefix(const Sorter *sorter, Bytes key)
{
    return !sorter->prefix || pattern_for(&sorter->global, key) ? STANDING_EXCUSED : STANDING_UNPREFIXED;
}

static Bin *add_bin(Sorter *sorter, uint64_t identity, const char *name, const Form *form)
{
    Bin *bin = NEW(sorter->arena, Bin);
    *bin = (Bin){.name = name, .form = form};
    *map_slot(sorter->arena, &sorter->bins_by_key, identity) = bin;
    PUSH(sorter->arena, sorter->bins, bin);
    return bin;
}

static bool reads_version(const Sorter *sorter, const Part *part, Bytes key, size_t index)
{
    return (part->flags & PT_VERSION) && part_bytes(sorter, key, index).length <= MAX_VERSION_BYTES;
}

/* The bin for the versions in the key, which is split by the slot's form; NULL when there are too many. */
static Bin *version_bin(Sorter *sorter, Slot *slot, Bytes key)
{
    Template form = slot->form->key;
    uint64_t identity = KEY_OF(slot);
    for (uint32_t i = 0; i < form.count; i++)
        if (reads_version(sorter, &form.items[i], key, i)) {
            Bytes version = part_bytes(sorter, key, i);
            identity = hash_mix(identity, hash_bytes(version.data, version.length)) | 1;
        }
    Bin *bin = map_find(&sorter->bins_by_key, identity);
    if (bin || slot->versions == MAX_VERSIONS)
        return bin;
    slot->versions++;
    Template name = template_copy(sorter->arena, form);
    for (uint32_t i = 0; i < form.count; i++)
        if (reads_version(sorter, &form.items[i], key, i))
            name.items[i] = (Part){.text = sym(example_text(sorter->arena, part_bytes(sorter, key, i)))};
    return add_bin(sorter, identity, template_text(sorter->arena, name), slot->form);
}

static Placement place_in_form(Sorter *sorter, Slot *slot, Bytes key)
{
    const Form *form = slot->form;
    Placement placement = {.may_verify = slot->holds_values};
    if (slot->versioned || form->tenant >= 0)
        split(sorter, form->key, key);
    if (form->tenant >= 0)
        placement.tenant = part_bytes(sorter, key, (size_t)form->tenant);
    Bin *bin = slot->versioned ? version_bin(sorter, slot, key) : NULL;
    bin = bin ? bin : map_find(&sorter->bins_by_key, KEY_OF(slot));
    bin = bin ? bin : add_bin(sorter, KEY_OF(slot), template_text(sorter->arena, form->key), form);

    /* A template can hide the prefix in a hole, and a vague prefix is seen where it is not. */
    bool settled = form->has_prefix ? form->tenant >= 0
                                    : sorter->prefix_is_vague && form->key.items->kind == PART_LITERAL;
    Start start = settled ? (Start){0} : find_prefix(sorter, key);
    Standing standing = form->has_prefix || start.lead ? STANDING_PREFIXED
                        : form->excused                ? STANDING_EXCUSED
                                                       : standing_without_prefix(sorter, key);
    placement.tenant = start.tenant.length ? start.tenant : placement.tenant;
    placement.tally = &bin->tallies[standing];
    return placement;
}

static Placement place_stray(Sorter *sorter, Bytes key)
{
    Start start = find_prefix(sorter, key);
    Standing standing = !start.lead               ? standing_without_prefix(sorter, key)
                        : sorter->prefix_is_vague ? STANDING_EXCUSED
                                                  : STANDING_PREFIXED;
    if (standing != STANDING_PREFIXED) {
        start.lead = sorter->leads.items;
        while (start.lead < sorter->leads.items + sorter->leads.count - 1 &&
               !split(sorter, start.lead->bare, key))
            start.lead++;
        start.rest = start.lead->bare.count > 1 && start.lead->bare.count <= MAX_PARTS
                         ? part_bytes(sorter, key, start.lead->bare.count - 1)
                         : key;
    }
    return (Placement){&strays_place(&sorter->strays, start.lead->root, start.rest)[standing], start.tenant,
                       true};
}

Placement sorter_place(Sorter *sorter, Bytes key)
{
    key.length = MIN(key.length, MAX_KEY);
    Sym external = pattern_for(&sorter->external, key);
    if (external) {
        Bin *bin = map_find(&sorter->bins_by_key, KEY_OF(external));
        bin = bin ? bin : add_bin(sorter, KEY_OF(external), external, NULL);
        return (Placement){&bin->tallies[STANDING_EXCUSED], find_prefix(sorter, key).tenant, false};
    }
    for (Tier *tier = sorter->tiers; tier < sorter->tiers + COUNT_OF(sorter->tiers); tier++) {
        long index = matcher_find(tier->matcher, key.data, key.length);
        if (index >= 0)
            return place_in_form(sorter, &tier->slots.items[index], key);
    }
    return place_stray(sorter, key);
}

bool sorter_is_persistent(const Sorter *sorter, Bytes key)
{
    return pattern_for(&sorter->persistent, key) != NULL;
}

static void add_bin_families(Arena *arena, Bin *bin, LiveFamilies *families)
{
    const Form *form = bin->form;
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        if (!bin->tallies[standing].keys)
            continue;
        LiveFamily *family = NEW(arena, LiveFamily);
        *family = (LiveFamily){.name = bin->name,
                               .origin = !form           ? ORIGIN_EXTERNAL
                                         : form->current ? ORIGIN_OLD
                                                         : ORIGIN_CODE,
                               .form = form,
                               .standing = standing,
                               .stem = form ? form->stem : KEY_OF(bin)};
        tally_merge(family, &bin->tallies[standing]);
        PUSH(arena, *families, family);
    }
}

static int largest_first(const void *left, const void *right)
{
    const LiveFamily *a = *(LiveFamily *const *)left;
    const LiveFamily *b = *(LiveFamily *const *)right;
    if (a->tally.bytes != b->tally.bytes)
        return a->tally.bytes > b->tally.bytes ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : (int)a->standing - (int)b->standing;
}

static const char *lead_text(Arena *arena, Template lead)
{
    lead.count--;
    return template_text(arena, lead);
}

LiveFamilies sorter_families(Sorter *sorter)
{
    Arena *arena = sorter->arena;
    LiveFamilies families = {0};
    EACH(bin, sorter->bins)
        add_bin_families(arena, *bin, &families);
    EACH(lead, sorter->leads) {
        const char *bare = lead_text(arena, lead->bare);
        const char *names[] = {[STANDING_PREFIXED] = lead_text(arena, lead->prefixed),
                               [STANDING_UNPREFIXED] = bare,
                               [STANDING_EXCUSED] = bare};
        strays_group(&sorter->strays, lead->root, names, &families);
    }
    SORT(families, largest_first);
    return families;
}

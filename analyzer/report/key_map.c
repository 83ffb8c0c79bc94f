#include "report/key_map.h"

#include <inttypes.h>
#include <string.h>

#include "link/family.h"
#include "link/parts.h"
#include "link/tenants.h"

const char *use_name(Use use)
{
    static const char *const NAMES[USE_COUNT] = {"read", "write", "delete", "other"};
    return NAMES[use];
}

static Sym key_text(Arena *arena, const Operation *operation)
{
    return sym(operation->access == ACCESS_FLUSH ? "(every key)" : template_text(arena, operation->key));
}

static Sym ttl_text(Ttl ttl)
{
    static const struct {
        int64_t seconds;
        char letter;
    } UNITS[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}};
    if (ttl.kind != TTL_SECONDS)
        return ttl.kind == TTL_FOREVER ? SYM("forever") : ttl.name;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (ttl.seconds && ttl.seconds % UNITS[i].seconds == 0)
            return sym_printf("%" PRId64 "%c", ttl.seconds / UNITS[i].seconds, UNITS[i].letter);
    return sym_printf("%" PRId64 "s", ttl.seconds);
}

static void add_once(Arena *arena, SymList *list, Sym text)
{
    if (!text || !*text)
        return;
    EACH(known, *list)
        if (*known == text)
            return;
    PUSH(arena, *list, text);
}

static void add_operation(Arena *arena, KeyFamily *family, const Operation *operation)
{
    static const Use USES[] = {
        [ACCESS_NONE] = USE_OTHER,    [ACCESS_READ] = USE_READ,  [ACCESS_WRITE] = USE_WRITE,
        [ACCESS_DELETE] = USE_DELETE, [ACCESS_SCAN] = USE_OTHER, [ACCESS_EXPIRE] = USE_WRITE,
        [ACCESS_FLUSH] = USE_DELETE,  [ACCESS_OTHER] = USE_OTHER};
    const Part *tenant = operation_tenant(operation);
    add_once(arena, &family->keys, key_text(arena, operation));
    add_once(arena, &family->backends, operation->backend);
    add_once(arena, &family->tenants, tenant ? tenant->text : SYM("none"));
    Sym version = sym(key_outline(arena, operation->key).version);
    add_once(arena, &family->versions, *version ? version : SYM("none"));
    if (USES[operation->access] == USE_WRITE)
        add_once(arena, &family->ttls, ttl_text(operation->ttl));

    /* Operations come in order of place, so those of one call are neighbours. */
    SiteList *sites = &family->sites[USES[operation->access]];
    Location last = sites->count ? sites->items[sites->count - 1].at : (Location){0};
    if (last.file != operation->site.at.file || last.span.start != operation->site.at.span.start)
        PUSH(arena, *sites, operation->site);
}

static const char *first_key(const KeyFamily *family)
{
    return family->keys.count ? family->keys.items[0] : "";
}

/* Equal keys keep their order, which is that of their addresses in one array. */
static int compare_families(const void *left, const void *right)
{
    const KeyFamily *a = *(KeyFamily *const *)left;
    const KeyFamily *b = *(KeyFamily *const *)right;
    int order = strcmp(first_key(a), first_key(b));
    return order ? order : (a > b) - (a < b);
}

KeyMap key_map_of(Arena *arena, OperationList operations, const Config *config)
{
    Links links = link_operations(arena, operations, config);
    KeyFamily *unused = NEW_ARRAY(arena, KeyFamily, operations.count);
    LIST(KeyFamily *) families = {0};
    Map by_identity = {0};
    EACH(operation, operations) {
        const Spelling *spelling = spelling_of(&links, *operation);
        uint64_t identity = spelling ? KEY_OF(spelling->family) : KEY_OF(key_text(arena, *operation));
        KeyFamily **family = (KeyFamily **)map_slot(arena, &by_identity, identity);
        if (!*family) {
            *family = unused++;
            PUSH(arena, families, *family);
        }
        add_operation(arena, *family, *operation);
    }
    SORT(families, compare_families);
    KeyMap map = {0};
    EACH(family, families)
        PUSH(arena, map, **family);
    return map;
}

#include "gate/accept.h"

#include <string.h>

#include "base/hash.h"
#include "base/map.h"

static Sym file_of(const Finding *finding)
{
    return stored_text(finding->site.at.file ? finding->site.at.file->path : NULL);
}

static int compare_acceptances(const void *left, const void *right)
{
    const Acceptance *a = left;
    const Acceptance *b = right;
    const Sym texts[][2] = {{a->file, b->file},
                            {a->fault.function, b->fault.function},
                            {a->fault.rule, b->fault.rule},
                            {a->fault.key, b->fault.key}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i][0] != texts[i][1])
            return strcmp(texts[i][0], texts[i][1]);
    uint64_t first = fault_hash(&a->fault);
    uint64_t second = fault_hash(&b->fault);
    return (first > second) - (first < second);
}

static AcceptanceList one_for_each(Arena *arena, FindingList findings)
{
    AcceptanceList each = {0};
    EACH(finding, findings)
        PUSH(arena, each, (Acceptance){fault_of(arena, *finding), file_of(*finding), 1});
    return each;
}

AcceptanceList acceptances_of(Arena *arena, FindingList findings)
{
    return acceptances_with(arena, findings, (AcceptanceList){0});
}

AcceptanceList acceptances_with(Arena *arena, FindingList findings, AcceptanceList more)
{
    AcceptanceList each = one_for_each(arena, findings);
    EACH(entry, more)
        PUSH(arena, each, *entry);
    SORT(each, compare_acceptances);
    AcceptanceList counted = {0};
    EACH(entry, each) {
        if (counted.count && compare_acceptances(entry, &counted.items[counted.count - 1]) == 0)
            counted.items[counted.count - 1].count += entry->count;
        else
            PUSH(arena, counted, *entry);
    }
    return counted;
}

/* Closer matches are made first, so that a loose one never takes the entry that an exact one needs. */
typedef enum { SAME_FILE, SAME_FAULT, MILDER, CLOSENESS_COUNT } Closeness;

/* Equal for a finding and each entry that could match it that closely. */
static uint64_t bucket_of(const Fault *fault, Sym file, Closeness closeness)
{
    if (closeness == SAME_FILE)
        return hash_mix(fault_hash(fault), sym_hash(file));
    if (closeness == SAME_FAULT)
        return fault_hash(fault);
    return hash_mix(sym_hash(fault->rule), sym_hash(fault->function));
}

static bool has_only_grown(const char *now, const char *before)
{
    for (; *now && *before; now++)
        before += *now == *before;
    return !*before;
}

/* Most repairs put something into a key: an input, a tenant, a version. That must not make the key's other
 * faults new, or nobody could fix one without fixing them all. */
static bool is_milder(const Fault *now, const Fault *before)
{
    if (now->level > before->level)
        return false;
    EACH(input, now->inputs)
        if (!before->inputs.count || !bsearch((const void *)input, (const void *)before->inputs.items,
                                              before->inputs.count, sizeof(Sym), compare_syms))
            return false;
    return has_only_grown(now->key, before->key);
}

typedef struct Candidate {
    Acceptance *entry;
    struct Candidate *next;
} Candidate;

static Map index_entries(Arena *arena, const AcceptanceList *accepted, Closeness closeness)
{
    Map buckets = {0};
    EACH(entry, *accepted) {
        if (!entry->count)
            continue;
        void **first = map_slot(arena, &buckets, bucket_of(&entry->fault, entry->file, closeness));
        *first = arena_copy(arena, &(Candidate){entry, *first}, sizeof(Candidate));
    }
    return buckets;
}

/* Takes as much of `wanted`'s count as the entries have. */
static void take_from(Arena *arena, Map *buckets, Acceptance *wanted, Closeness closeness)
{
    Candidate **link =
        (Candidate **)map_slot(arena, buckets, bucket_of(&wanted->fault, wanted->file, closeness));
    while (*link && wanted->count) {
        Acceptance *entry = (*link)->entry;
        bool matches = closeness != MILDER || is_milder(&wanted->fault, &entry->fault);
        uint32_t taken = matches ? MIN(wanted->count, entry->count) : 0;
        wanted->count -= taken;
        entry->count -= taken;
        if (entry->count)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
}

/* Lowers the counts on both sides by what they have in common. */
static void cancel_out(Arena *arena, AcceptanceList *wanted, AcceptanceList *accepted)
{
    for (Closeness closeness = 0; closeness < CLOSENESS_COUNT; closeness++) {
        Map buckets = index_entries(arena, accepted, closeness);
        EACH(each, *wanted)
            if (each->count)
                take_from(arena, &buckets, each, closeness);
    }
}

FindingList accept_findings(Arena *arena, AcceptanceList *accepted, FindingList *findings)
{
    FindingList taken = {0};
    if (!accepted->count)
        return taken;
    AcceptanceList wanted = one_for_each(arena, *findings);
    cancel_out(arena, &wanted, accepted);
    FindingList left = {0};
    for (uint32_t i = 0; i < wanted.count; i++) {
        FindingList *list = wanted.items[i].count ? &left : &taken;
        PUSH(arena, *list, findings->items[i]);
    }
    *findings = left;
    return taken;
}

bool is_not_analysed(const Finding *finding)
{
    return strcmp(finding->rule, "not-analysed") == 0;
}

AcceptanceList acceptances_take_unseen(Arena *arena, AcceptanceList *unused, FindingList findings)
{
    Map gaps = {0};
    EACH(finding, findings)
        if (is_not_analysed(*finding))
            map_add(arena, &gaps,
                    hash_mix(sym_hash(file_of(*finding)), sym_hash(stored_text((*finding)->site.function))));
    AcceptanceList unseen = {0};
    EACH(entry, *unused) {
        uint64_t file = sym_hash(entry->file);
        if (entry->count && entry->fault.rule != SYM("not-analysed") &&
            (map_find(&gaps, hash_mix(file, sym_hash(SYM("")))) ||
             map_find(&gaps, hash_mix(file, sym_hash(entry->fault.function))))) {
            PUSH(arena, unseen, *entry);
            entry->count = 0;
        }
    }
    return unseen;
}

AcceptanceList acceptances_copy(Arena *arena, AcceptanceList list)
{
    return (AcceptanceList){arena_copy(arena, list.items, list.count * sizeof(Acceptance)), list.count,
                            list.count};
}

AcceptanceList acceptances_beyond(Arena *arena, AcceptanceList now, AcceptanceList before)
{
    now = acceptances_copy(arena, now);
    before = acceptances_copy(arena, before);
    cancel_out(arena, &now, &before);
    AcceptanceList beyond = {0};
    EACH(entry, now)
        if (entry->count)
            PUSH(arena, beyond, *entry);
    return beyond;
}

const char *acceptance_text(Arena *arena, const Acceptance *acceptance)
{
    const Fault *fault = &acceptance->fault;
    Buffer text = {0};
    buffer_printf(&text, "%s in %s", fault->rule, *fault->function ? fault->function : acceptance->file);
    if (*fault->key)
        buffer_printf(&text, ", %s", fault->key);
    EACH(input, fault->inputs)
        buffer_printf(&text, "%s%s", input == fault->inputs.items ? " (" : ", ", *input);
    if (fault->inputs.count)
        buffer_putc(&text, ')');
    return buffer_finish(&text, arena);
}

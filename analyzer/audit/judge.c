#include "audit/judge.h"

#include "link/family.h"
#include "link/kin.h"
#include "report/printer.h"
#include "rules/rules.h"

#define TEXT(judge, ...) arena_printf((judge)->arena, __VA_ARGS__)

enum { WHOLE = 100, MAX_NAMED = 10 };

typedef struct {
    Arena *arena;
    const Evidence *evidence;
    Links links;
    Map prefixed, unprefixed; /* by stem, the largest such family */
    Map current;              /* by form, a LiveFamilies of those that the code explains */
    FindingList findings;
} Judge;

static void add_step(Judge *judge, Finding *finding, Location at, const char *label)
{
    PUSH(judge->arena, finding->trace, (Step){at, label});
}

static void add_remark(Judge *judge, Finding *finding, const char *text)
{
    add_step(judge, finding, (Location){0}, text);
}

static void add_example(Judge *judge, Finding *finding, Bytes key)
{
    if (key.data)
        add_remark(judge, finding, TEXT(judge, "such as `%s`", example_text(judge->arena, key)));
}

/* Points at the code behind the form, which may be NULL. */
static void add_source(Judge *judge, Finding *finding, const Form *form)
{
    if (!form)
        return;
    const Operation *operation = form_operation(form);
    const char *verb = operation->access == ACCESS_WRITE ? "writes" : "uses";
    add_step(judge, finding, operation->site.at,
             TEXT(judge, "%s%s %s", form->current ? "the code now " : "", verb,
                  template_text(judge->arena, operation->key)));
}

static Finding *report(Judge *judge, const char *rule, Level level, const char *key, const Form *form,
                       const char *message)
{
    const Operation *operation = form ? form_operation(form) : NULL;
    const Settings *settings = operation
                                   ? config_settings(judge->evidence->config, operation->site.at.file->path)
                                   : judge->evidence->settings;
    Level setting = rule_setting(settings, rule);
    Finding *finding = NEW(judge->arena, Finding);
    *finding = (Finding){.rule = sym(rule),
                         .level = setting == LEVEL_DEFAULT ? level : setting,
                         .message = message,
                         .site = operation ? operation->site : (Site){.function = SYM("")},
                         .key = key,
                         .operation = operation};
    add_source(judge, finding, form);
    if (setting != LEVEL_OFF)
        PUSH(judge->arena, judge->findings, finding);
    return finding;
}

/* "12 keys, 1.5 KiB". */
static const char *size_of(Judge *judge, const LiveFamily *family)
{
    return TEXT(judge, "%s, %s", keys_text(judge->arena, family->tally.keys),
                bytes_text(judge->arena, family->tally.bytes));
}

static Finding *report_family(Judge *judge, const char *rule, Level level, const LiveFamily *family,
                              const char *fault)
{
    Finding *finding = report(judge, rule, level, family->name, family->form,
                              TEXT(judge, "`%s` (%s) %s", family->name, size_of(judge, family), fault));
    add_example(judge, finding, family->tally.example);
    return finding;
}

static void judge_prefix(Judge *judge, const LiveFamily *family)
{
    if (family->standing != STANDING_UNPREFIXED)
        return;
    Sym prefix = judge->evidence->settings->tenant.prefix;
    const LiveFamily *twin = map_find(&judge->prefixed, family->stem);
    Finding *finding = twin ? report_family(judge, "half-migrated", LEVEL_ERROR, family,
                                            TEXT(judge, "is also stored with the prefix, as `%s` (%s)",
                                                 twin->name, size_of(judge, twin)))
                            : report_family(judge, "unprefixed-keys", LEVEL_ERROR, family,
                                            TEXT(judge, "does not start with `%s`", prefix));
    if (twin && twin->origin == ORIGIN_CODE && family->origin == ORIGIN_CODE && twin->form != family->form)
        add_source(judge, finding, twin->form);
    finding->consequence =
        twin ? "a write or a delete of one spelling leaves the other stale, and a tenant's purge misses these"
             : "whatever purges, exports or restricts a tenant by that prefix misses these keys";
    static const char *const HELPS[] = {
        [ORIGIN_CODE] = "add the prefix here and delete these keys, or list them in `tenant.global` if they "
                        "are shared on purpose",
        [ORIGIN_OLD] = "no code spells them so: stop any old deployment that still does, and delete them",
        [ORIGIN_UNKNOWN] = "give their writer the prefix, or list them in `tenant.global`, or in "
                           "`audit.external` if other software owns them",
        [ORIGIN_EXTERNAL] = NULL};
    finding->help = HELPS[family->origin];
}

static void judge_unknown(Judge *judge, const LiveFamily *family)
{
    bool only_reprefixed = family->origin == ORIGIN_OLD && !family->form->other_version &&
                           family->standing != STANDING_UNPREFIXED &&
                           !map_find(&judge->unprefixed, family->stem);
    if (family->origin != ORIGIN_UNKNOWN && !only_reprefixed)
        return;
    Finding *finding = report_family(judge, "unknown-keys", LEVEL_NOTE, family, "matches no key in the code");
    finding->consequence =
        judge->evidence->untraced
            ? "a library, another service, an old deployment or code with an untraced key writes them"
            : "a library, another service or an old deployment writes them";
    finding->help = "delete them if they are left over, or list them in `audit.external`";
}

static void judge_version(Judge *judge, const LiveFamily *family)
{
    const LiveFamilies *versions =
        family->origin == ORIGIN_CODE ? map_find(&judge->current, KEY_OF(family->form)) : NULL;
    Finding *finding;
    if (family->origin == ORIGIN_OLD && family->form->other_version) {
        finding = report_family(judge, "old-version", LEVEL_NOTE, family,
                                "has a version that the code does not use");
    } else if (versions && versions->count > 1 && versions->items[0] == family) {
        const char *name = template_text(judge->arena, family->form->key);
        finding = report(
            judge, "old-version", LEVEL_NOTE, name, family->form,
            TEXT(judge, "`%s` is stored under %u versions, and a release uses one", name, versions->count));
        for (uint32_t i = 0; i < MIN(versions->count, MAX_NAMED); i++)
            add_remark(
                judge, finding,
                TEXT(judge, "`%s` (%s)", versions->items[i]->name, size_of(judge, versions->items[i])));
    } else {
        return;
    }
    finding->consequence =
        "unless another release is running, nothing reads these keys, and they take the room of live ones";
    finding->help = family->tally.no_expiry ? "delete them, since not all will expire"
                                            : "let them expire, or delete them";
}

static bool gives_ttl(const Form *form)
{
    EACH(each, form->operations) {
        const Operation *operation = *each;
        if (operation->access == ACCESS_EXPIRE
                ? operation->ttl.kind != TTL_FOREVER
                : operation->ttl.kind == TTL_SECONDS || operation->ttl.kind == TTL_VARIABLE)
            return true;
    }
    return false;
}

/* What `missing-ttl` lets live for ever: a value that the code deletes, or a stored generation. */
static bool is_kept_on_purpose(Judge *judge, const Form *form)
{
    const Operation *writer = form_operation(form);
    const Spelling *spelling = spelling_of(&judge->links, writer);
    Content content = write_content(writer);
    return first_with_access(form->operations, ACCESS_DELETE) ||
           (spelling && operations_reaching(judge->arena, &judge->links, spelling, ACCESS_DELETE).count) ||
           ((content == CONTENT_SCALAR || content == CONTENT_MARKER) && !writer->shape.loader);
}

static void judge_expiry(Judge *judge, const LiveFamily *family)
{
    const Tally *tally = &family->tally;
    const Form *form = family->form;
    if (!tally->undeclared || family->origin == ORIGIN_EXTERNAL)
        return;
    bool timed = form && gives_ttl(form);
    if (!timed && !(tally->has_values && (!form || form_holds_values(form))))
        return;
    bool meant = form && !form->current && !timed && is_kept_on_purpose(judge, form);
    Finding *finding =
        report(judge, "no-expiry", meant ? LEVEL_NOTE : LEVEL_WARNING, family->name, form,
               TEXT(judge, "`%s` has %s with no expiry, of %llu", family->name,
                    keys_text(judge->arena, tally->undeclared), (unsigned long long)tally->keys));
    add_example(judge, finding, tally->undeclared_example);
    finding->consequence =
        "they stay until something deletes them, and a volatile eviction policy never frees them";
    finding->help =
        timed ? "the code sets an expiry, so look for a write that drops it, and expire these keys"
              : "write them with a TTL, or list them in `audit.persistent` if they are meant to stay";
}

static void judge_shares(Judge *judge)
{
    const Usage *usage = judge->evidence->usage;
    EACH(tenant, judge->evidence->tenants) {
        if (WHOLE * (double)tenant->bytes <= usage->tenant_limit * (double)usage->bytes)
            break;
        Finding *finding = report(judge, "tenant-share", LEVEL_ERROR, tenant->name, NULL,
                                  TEXT(judge, "tenant `%s` holds %.1f%% of the memory, and the limit is %g%%",
                                       tenant->name, usage_share(usage, tenant->bytes), usage->tenant_limit));
        add_remark(judge, finding,
                   TEXT(judge, "%s, %s of %s, among %llu tenants", keys_text(judge->arena, tenant->keys),
                        bytes_text(judge->arena, tenant->bytes), bytes_text(judge->arena, usage->bytes),
                        (unsigned long long)usage->tenant_count));
        finding->consequence = "when the server is full, this tenant's keys push out the others'";
        finding->help =
            "cap or shorten what it caches, move it to a server of its own, or raise `audit.tenant_share`";
    }
}

static void add_differing(Judge *judge, Finding *finding, HotKeys differing)
{
    Map seen = {0};
    EACH(hot, differing) {
        const LiveFamily *family = hot->tally->family;
        if (seen.count == MAX_NAMED || !map_add(judge->arena, &seen, KEY_OF(family)))
            continue;
        uint32_t count = 0;
        EACH(other, differing)
            count += other->tally->family == family;
        if (family->form != differing.items->tally->family->form)
            add_source(judge, finding, family->form);
        add_remark(judge, finding, TEXT(judge, "%u in `%s`", count, family->name));
    }
    for (uint32_t i = 0; judge->evidence->show_keys && i < MIN(differing.count, MAX_NAMED); i++)
        add_example(judge, finding, differing.items[i].key);
}

static void judge_values(Judge *judge)
{
    const Verdict *verdict = judge->evidence->verdict;
    double tolerance = config_audit(judge->evidence->config)->verify_tolerance;
    if (WHOLE * (double)verdict->differing.count <= tolerance * verdict->compared)
        return;
    const LiveFamily *hottest = verdict->differing.items->tally->family;
    Finding *finding = report(judge, "stale-value", LEVEL_ERROR, hottest->name, hottest->form,
                              TEXT(judge, "the source disagrees with %u of the %s, and the limit is %g%%",
                                   verdict->differing.count,
                                   counted(judge->arena, verdict->compared, "hottest value"), tolerance));
    add_differing(judge, finding, verdict->differing);
    finding->consequence = "readers are being served these values";
    finding->help =
        "find the change to the source that does not delete the key, or the input that the key lacks";
}

static void index_family(Judge *judge, LiveFamily *family)
{
    Arena *arena = judge->arena;
    if (family->standing != STANDING_EXCUSED) {
        void **largest =
            map_slot(arena, family->standing == STANDING_PREFIXED ? &judge->prefixed : &judge->unprefixed,
                     family->stem);
        *largest = *largest ? *largest : family;
    }
    if (family->origin != ORIGIN_CODE)
        return;
    void **slot = map_slot(arena, &judge->current, KEY_OF(family->form));
    LiveFamilies *versions = *slot ? *slot : (*slot = NEW(arena, LiveFamilies));
    EACH(known, *versions)
        if ((*known)->name == family->name)
            return;
    PUSH(arena, *versions, family);
}

FindingList judge_audit(Arena *arena, const Evidence *evidence)
{
    Judge judge = {.arena = arena,
                   .evidence = evidence,
                   .links = link_operations(arena, evidence->operations, evidence->config)};
    EACH(family, evidence->families)
        index_family(&judge, *family);
    EACH(family, evidence->families) {
        judge_prefix(&judge, *family);
        judge_unknown(&judge, *family);
        judge_version(&judge, *family);
        judge_expiry(&judge, *family);
    }
    judge_shares(&judge);
    judge_values(&judge);
    return judge.findings;
}

/* The questions that several rules ask, and the wording that they share. */
#include "rules/check.h"

#include <string.h>

#include "base/hash.h"

void add_step(Check *check, Finding *finding, Location at, const char *label)
{
    EACH(step, finding->trace)
        if (step->at.file == at.file && step->at.span.start == at.span.start && !strcmp(step->label, label))
            return;
    if (at.file)
        PUSH(check->arena, finding->trace, (Step){at, label});
}

static Finding *draft(Check *check, const Operation *operation, Site site, uint64_t identity)
{
    Finding *finding = NEW(check->arena, Finding);
    *finding = (Finding){.rule = sym(check->rule->name), .site = site, .key = "", .operation = operation};
    if (operation)
        finding->key = printed_key(check, operation->key);
    PUSH(check->arena, check->drafts, (Draft){finding, identity});
    return finding;
}

static Finding *worded(Finding *finding, Level level, const char *message)
{
    finding->level = level;
    finding->message = message;
    return finding;
}

Finding *report_operation(Check *check, const Operation *operation, Level level, const char *message)
{
    return worded(draft(check, operation, operation->site, operation->key_identity), level, message);
}

Finding *report_key(Check *check, const Operation *operation, Level level, const char *message)
{
    const Operation *place = operation;
    OperationList others = operations_of_key(check, operation);
    EACH(other, others)
        if ((*other)->access == ACCESS_READ && (*other)->fills && operation->access != ACCESS_READ &&
            (*other)->trace_identity == operation->trace_identity && place == operation &&
            is_untraced((*other)->key) == is_untraced(operation->key))
            place = *other;
    return report_operation(check, place, level, message);
}

void blame_on(Check *check, Location cause)
{
    Draft *latest = &check->drafts.items[check->drafts.count - 1];
    if (cause.file)
        latest->identity = hash_mix(location_identity(cause), location_identity(latest->finding->site.at));
}

void blame_for_all_callers(Check *check, Location cause)
{
    Draft *latest = &check->drafts.items[check->drafts.count - 1];
    SiteList via = latest->finding->operation->via;
    if (cause.file)
        latest->identity = hash_mix(location_identity(cause), location_identity(via.items[via.count - 1].at));
}

Finding *report_site(Check *check, const Operation *operation, Site site, Level level, const char *message)
{
    return worded(draft(check, operation, site, location_identity(site.at)), level, message);
}

Finding *report_call(Check *check, const Operation *operation, Level level, const char *message)
{
    Site call = operation->site;
    EACH(frame, operation->via)
        if (frame->at.file && frame->at.file->skip == SKIP_NONE)
            call = *frame;
    return report_site(check, operation, call, level, message);
}

const Settings *settings_at(Check *check, Location at)
{
    void **slot = map_slot(check->arena, &check->settings_of, KEY_OF(at.file));
    if (!*slot)
        *slot = (void *)config_settings(check->options->config, at.file->path);
    return *slot;
}

static OperationList list_at(const Map *map, uint64_t identity)
{
    const OperationList *list = map_find(map, identity + 1);
    return list ? *list : (OperationList){0};
}

OperationList operations_of_key(const Check *check, const Operation *operation)
{
    return list_at(&check->by_key, operation->key_identity);
}

OperationList operations_of_trace(const Check *check, const Operation *operation)
{
    return list_at(&check->by_trace, operation->trace_identity);
}

OperationList operations_of_spelling(const Check *check, const Operation *operation)
{
    const Spelling *spelling = spelling_of(&check->links, operation);
    return spelling ? spelling->operations : (OperationList){0};
}

OperationList deletes_of(Check *check, const Operation *operation)
{
    const Spelling *spelling = spelling_of(&check->links, operation);
    if (!spelling)
        return (OperationList){0};
    OperationList deletes = operations_reaching(check->arena, &check->links, spelling, ACCESS_DELETE);
    EACH(other, spelling->family->operations)
        if ((*other)->access == ACCESS_DELETE || (*other)->command == SYM("GETDEL"))
            PUSH(check->arena, deletes, *other);
    if (operation->scope.count) /* tags are flushed */
        EACH(other, check->trace->operations)
            if ((*other)->access == ACCESS_FLUSH && (*other)->scope.count)
                PUSH(check->arena, deletes, *other);
    return deletes;
}

OperationList invalidations_of(Check *check, const Operation *operation)
{
    OperationList found = deletes_of(check, operation);
    OperationList others = operations_of_spelling(check, operation);
    EACH(other, others)
        if ((*other)->access == ACCESS_WRITE && !(*other)->fills && !outcome_for(*other, CAUSE_NOT_FOUND) &&
            (*other)->trace_identity != operation->trace_identity)
            PUSH(check->arena, found, *other);
    return found;
}

static bool is_inside(const Creator *creator, const Operation *operation)
{
    Location at = operation->site.at;
    if (at.file != creator->site.at.file)
        return false;
    return *creator->site.function
               ? creator->function.start <= at.span.start && at.span.start < creator->function.end
               : !*operation->site.function;
}

typedef struct {
    const Operation *write;
    OperationList invalidations;
} Markers;

static bool leaves_marker(const Creator *creator, const void *context)
{
    const Markers *markers = context;
    bool clears = *creator->site.function && is_inside(creator, markers->write);
    EACH(other, markers->invalidations)
        clears |= is_inside(creator, *other);
    return !clears;
}

const Creator *uncleared_creator(Check *check, const Operation *write)
{
    const Spelling *spelling = spelling_of(&check->links, write);
    if (!spelling || is_untraced(write->key) || !key_holes(check->arena, whole_key(check, write)).count)
        return NULL;
    /* A helper, a hook or a caller may run on creation; a function named for another change does not. */
    OperationList invalidations = invalidations_of(check, write);
    EACH(other, invalidations)
        if (!name_has_word((*other)->site.function,
                           "update edit change rename delete remove destroy disable deactivate revoke cancel "
                           "redeem archive suspend") ||
            name_has_word((*other)->site.function, "cache cached key marker create"))
            return NULL;
    return find_creator(check->arena, check->options->program, &check->creating_words, spelling,
                        leaves_marker, &(Markers){write, invalidations});
}

const Outcome *outcome_for(const Operation *write, Cause cause)
{
    EACH(outcome, write->outcomes)
        if (outcome->cause == cause)
            return outcome;
    return NULL;
}

bool holds_value(const Operation *operation)
{
    return operation->holds == HOLDS_VALUE || operation->holds == HOLDS_HASH ||
           operation->holds == HOLDS_UNKNOWN;
}

Template whole_key(Check *check, const Operation *operation)
{
    if (!operation->field.count && !operation->scope.count)
        return operation->key;
    const Template pieces[] = {operation->key, operation->field, operation->scope};
    Template whole = {0};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        if (whole.count && pieces[i].count)
            PUSH(check->arena, whole, (Part){.text = SYM(" ")});
        EACH(part, pieces[i])
            PUSH(check->arena, whole, *part);
    }
    return whole;
}

bool is_untraced(Template key)
{
    return template_find_kind(key, PART_UNKNOWN) != NULL;
}

bool is_excused(Check *check, const Operation *operation)
{
    EACH(glob, check->settings->tenant.global)
        if (template_within_glob(operation->key, *glob) ||
            template_within_glob(key_without_client_prefix(check->arena, operation->key), *glob))
            return true;
    return template_find(whole_key(check, operation), PT_UNIQUE) != NULL;
}

const char *printed_key(Check *check, Template key)
{
    return template_text(check->arena, key);
}

const char *part_text(Check *check, const Part *part)
{
    Part copy = *part;
    return part->kind == PART_HOLE ? part->text : printed_key(check, (Template){&copy, 1, 1});
}

const char *place_text(Check *check, Location at)
{
    return TEXT(check, "%s:%u", at.file->path, source_position(at.file, at.span.start).line);
}

const char *place_from(Check *check, Location at, Location from)
{
    if (at.file != from.file)
        return place_text(check, at);
    return TEXT(check, "line %u", source_position(at.file, at.span.start).line);
}

const char *help_use(Check *check, const Operation *operation, const char *key)
{
    if (!operation->built.file)
        return TEXT(check, "use %s", key);
    return TEXT(check, "use %s (built at %s)", key, place_text(check, operation->built));
}

const char *own_key_text(Check *check, const Operation *operation)
{
    return printed_key(check, key_without_client_prefix(check->arena, operation->key));
}

char delimiter_of(Check *check, const Operation *operation)
{
    const char *text =
        key_outline(check->arena, key_without_client_prefix(check->arena, operation->key)).text;
    for (const char *delimiter = ":/|._-"; *delimiter; delimiter++)
        if (strchr(text, *delimiter))
            return *delimiter;
    return ':';
}

const char *key_with_segment(Check *check, const Operation *operation, const char *segment)
{
    const char *key = own_key_text(check, operation);
    char delimiter = delimiter_of(check, operation);
    size_t first = strcspn(key, (char[]){delimiter, '{', '\0'});
    if (first == 0 || key[first] == '{')
        return TEXT(check, "%s%c%s", segment, delimiter, key);
    return TEXT(check, "%.*s%c%s%s", (int)first, key, delimiter, segment, key + first);
}

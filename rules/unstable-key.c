/* The key differs for the same request, so a lookup misses what an earlier call stored. */
#include "rules/judges.h"

static const struct {
    const char *because, *help;
} KINDS[] = {
    [UNSTABLE_ORDER] = {"has no fixed order", "sort it by name before it goes into the key"},
    [UNSTABLE_PROCESS] = {"differs in every process",
                          "use the value itself, or a digest such as SHA-256 of it"},
    [UNSTABLE_PADDING] = {"has padding bytes that are never set", "print each field into the key"},
    [UNSTABLE_CLOCK] = {"is read from the clock",
                        "leave the time out and set a TTL, or divide it into buckets"},
    [UNSTABLE_RANDOM] = {"is random", "leave it out, or store it once and read it back"},
};

static bool is_unordered(const Part *part)
{
    return part->instability == UNSTABLE_ORDER || part->instability == UNSTABLE_PADDING;
}

static bool is_unstable(const Part *part)
{
    return part->instability != STABLE && !(part->flags & PT_SETTING);
}

/* The same call takes the token from its caller on another path, so this path starts a new entry. */
static bool resumes(const Operation *other, const Operation *read, const Part *part)
{
    return part->instability == UNSTABLE_RANDOM && !key_find(other->key, is_unstable) &&
           location_identity(other->site.at) == location_identity(read->site.at);
}

/* A new token, a reply slot or a counter for this second is meant to have a key that nothing had before. */
static bool expects_earlier_entry(Check *check, const Operation *read, const Part *part)
{
    if (read->access != ACCESS_READ || !holds_value(read) || read->command == SYM("EXISTS"))
        return false;
    OperationList others = operations_of_key(check, read);
    EACH(other, others)
        if ((*other)->holds == HOLDS_COUNTER || resumes(*other, read, part) ||
            (!read->fills && (*other)->access == ACCESS_WRITE &&
             (*other)->trace_identity == read->trace_identity))
            return false;
    return read->fills || part->instability != UNSTABLE_RANDOM;
}

void judge_unstable_key(Check *check, const Operation *operation)
{
    Template key = whole_key(check, operation);
    const Part *part = key_find(key, is_unordered);
    if (!part) {
        part = key_find(key, is_unstable);
        if (!part || !expects_earlier_entry(check, operation, part))
            return;
    }
    const char *because = KINDS[part->instability].because;
    Finding *finding =
        report_key(check, operation, LEVEL_ERROR,
                   TEXT(check, "`%s` %s, so one request has many keys", part_text(check, part), because));
    blame_on(check, part->at);
    add_step(check, finding, part->at, TEXT(check, "this %s", because));
    finding->consequence = "lookups and deletes miss the entries that earlier calls stored";
    finding->help = KINDS[part->instability].help;
}

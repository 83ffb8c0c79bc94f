/* What a rule is given, and how it reports. */
#pragma once

#include "base/words.h"
#include "link/creators.h"
#include "link/kin.h"
#include "link/match.h"
#include "rules/rules.h"

/* A finding, and what makes it the same fault as another. */
typedef struct {
    Finding *finding;
    uint64_t identity;
} Draft;

struct Check {
    Arena *arena;
    const Trace *trace;
    const RuleOptions *options;
    Links links;
    const Rule *rule;         /* that is running */
    const Settings *settings; /* of the operation that it judges */
    LIST(Draft) drafts;       /* that it has made */
    Map by_key, by_trace;     /* to an OperationList */
    Map settings_of;
    CreatingWords creating_words;
};

#define TEXT(check, ...) arena_printf((check)->arena, __VA_ARGS__)

/* Reports a bad key, on its fill's read where there is one. Of the reports for one key, the strongest stays.
 * The steps that lead from the key's builder to the client call are added afterwards. */
Finding *report_key(Check *check, const Operation *operation, Level level, const char *message);
/* The same, on the operation itself. */
Finding *report_operation(Check *check, const Operation *operation, Level level, const char *message);
/* Reports the client call, once for all its callers. */
Finding *report_call(Check *check, const Operation *operation, Level level, const char *message);
/* Reports a place, once. The operation may be NULL. */
Finding *report_site(Check *check, const Operation *operation, Site site, Level level, const char *message);
/* The latest finding is one with others of this cause at its site, whatever their keys. */
void blame_on(Check *check, Location cause);
/* The same, with others that reach its wrapper's client call from anywhere. */
void blame_for_all_callers(Check *check, Location cause);
/* Does nothing for a place that is nowhere. */
void add_step(Check *check, Finding *finding, Location at, const char *label);

const Settings *settings_at(Check *check, Location at);
OperationList operations_of_key(const Check *check, const Operation *operation);
OperationList operations_of_trace(const Check *check, const Operation *operation);
/* Those of the same spelling; none for an operation that has no spelling. */
OperationList operations_of_spelling(const Check *check, const Operation *operation);
/* The deletes that can reach the operation's entries, in its family or through a pattern. */
OperationList deletes_of(Check *check, const Operation *operation);
/* Those deletes, and the writes that replace an entry without a miss. */
OperationList invalidations_of(Check *check, const Operation *operation);
/* Code that creates the records behind the write's key and invalidates nothing, or NULL. */
const Creator *uncleared_creator(Check *check, const Operation *write);
/* The first thing that the write stores for that cause, or NULL. */
const Outcome *outcome_for(const Operation *write, Cause cause);
/* A value or a hash, as against a counter, a lock, a set or a queue. */
bool holds_value(const Operation *operation);

/* The key, the hash field and the scope, one after another. */
Template whole_key(Check *check, const Operation *operation);
bool is_untraced(Template key);
/* Whether `tenant.global` or `tenant.unique` lets the key go without a tenant. */
bool is_excused(Check *check, const Operation *operation);
const char *printed_key(Check *check, Template key);
const char *part_text(Check *check, const Part *part);
/* `src/keys.c:8`. */
const char *place_text(Check *check, Location at);
/* `line 8` when `from` is in the same file. */
const char *place_from(Check *check, Location at, Location from);
/* "use KEY (built at src/keys.c:8)". */
const char *help_use(Check *check, const Operation *operation, const char *key);
/* The key as its caller spells it, without the client's prefix. */
const char *own_key_text(Check *check, const Operation *operation);
/* The delimiter that the key's own text uses, or a colon. */
char delimiter_of(Check *check, const Operation *operation);
/* The caller's key, with a segment put after its first one. */
const char *key_with_segment(Check *check, const Operation *operation, const char *segment);

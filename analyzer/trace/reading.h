/* Reads a finished run: what more to follow, and what each event says as an Operation. */
#pragma once

#include "trace/machine.h"

/* A key with more spellings than this gets one template, with optional parts. */
enum { MAX_ALTERNATIVES = 16 };

/* A key's builders are followed this many calls deep. */
enum { KEY_DEPTH = 10 };
/* How many values a rough search of one value looks at. */
enum { SEARCH_BUDGET = 256 };

typedef LIST(const Guard *) GuardList;

/* Whether the callers of a function have more to say of an operation's key. */
typedef enum {
    CLOSED,
    MAYBE_OPEN, /* judged in place, unless some caller adds to it */
    OPEN,       /* judged at its callers, if it has any */
} Openness;

/* An operation as one root saw it. */
typedef struct {
    Operation operation;
    Openness openness;
    bool ready_made; /* with no caller, it is only listed */
    bool is_abstract;
    bool is_factory_made; /* its key has an argument of a decorator, which each use spells out */
    InputList doubtful;   /* fields that are inputs if some caller fills them from a request */
    Sym guess;
    uint32_t guesses; /* as in Wrapper */
} Traced;

typedef LIST(Traced) TracedList;

/* demand.c. The names that the next run should follow too. With `for_values` false, only those for keys. */
SymList further_demands(Machine *m, bool for_values);

/* alternatives.c. The sets of assumptions under which each choice in the values is decided; just the given
 * guards when there are too many. */
GuardList alternatives_of(Machine *m, const Guard *guards, Value *const *values, size_t count);
/* Whether a template shows the value's first kid, or for a text all of them. */
bool is_transparent(const Value *value);
/* What stands for an undecided choice as a single hole; NULL when its arms are to be spelled. */
Value *as_one_hole(Machine *m, Value *choice);

/* checks.c. Under the machine's current guards. */
bool is_cut_checked(Machine *m, const Value *cut);
uint32_t length_guard_of(Machine *m, Value *key);
/* Whether the text was tested against a pattern or a list of allowed values. */
bool is_vetted(Machine *m, const Value *text);
/* Whether the stored value depends on all of an input of which the key has only the start. */
bool loses_input(Machine *m, const Event *write);

/* spell.c */
typedef struct {
    Template parts;
    Cut cut;
    Value *cut_text;
    bool cuts_one_part; /* and not the key: that is harmless unless the value needs the rest */
    bool from_scan;
} Spelled;

/* Under the machine's current guards. */
Spelled spell(Machine *m, Value *value);
/* What a V_REPEAT prints byte by byte, as a digest in hex; NULL for any other loop. */
Value *printed_bytes(const Machine *m, const Value *repeat);
/* The tenants among the value's parts, and among the arguments that chose it. */
Template tenants_in(Machine *m, Value *value);

/* hole.c */
Part hole_for(Machine *m, Value *value);

/* coverage.c. Under the machine's current guards, which start as the event's. */
typedef struct {
    InputList sure, doubtful;
} Uncovered;

/* `also` is a further value that the stored one depends on; may be NULL. */
Uncovered uncovered_inputs(Machine *m, const Event *keyed, const Event *write, Value *also);
/* The root's parameters that a read which returns its hit leaves out of its key, and never uses. */
InputList unused_parameters(Machine *m, const Event *read);
InputList only_tenants(Machine *m, InputList inputs);
bool assumes_no_tenant(Machine *m);

/* outcome.c */
void describe_write(Machine *m, const Event *write, Value *ttl, Operation *operation);
Ttl ttl_of(Machine *m, Value *seconds);
/* Without what only encodes it. */
Value *payload_of(Value *value);

/* shape.c. Sets the type and the fields. */
void describe_shape(Machine *m, Value *value, Shape *shape);

/* miss.c */
void describe_read(Machine *m, const Event *read, Operation *operation);

/* cause.c. By the current guards up to `end`. */
/* With a `read`, only what was asked after it counts. */
Cause cause_on_path(Machine *m, const Guard *end, const Event *read, Location *at);
/* The test at which "not found" left the current path; nowhere when there is none. */
Location not_found_exit(Machine *m, const Guard *end);
/* Whether Go code uses the call's value on this path, whatever error came with it. */
bool error_goes_unchecked(Machine *m, const Value *call);

/* openness.c. Also marks the parts of the key that a caller was to supply. */
void judge_openness(Machine *m, const Event *event, Traced *traced);

/* pairing.c. Sets each event's `partner` and `fills`, and tells locks from values. */
void pair_events(Machine *m);
bool same_key(const Event *a, const Event *b);
/* The outermost of the guards that tests what a cache gave; NULL when none does. */
const Guard *first_hit_test(const Guard *guards);

/* record.c. The results live in the machine's arena. */
TracedList record_events(Machine *m, uint64_t trace_identity);
Traced traced_copy(Arena *arena, const Traced *traced);
Operation operation_copy(Arena *arena, const Operation *operation);

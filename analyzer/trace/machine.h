/* The abstract interpreter: it runs one function on symbolic inputs, and records each cache operation.
 *
 * Both arms of a branch run, and what they assign is merged into choices. A loop over unknown items runs
 * once. A call is followed into its body only when it is a wrapper, a closure or a row, or when an earlier
 * run found its result in a key or a stored value and so demanded its name; see demand.c. Any other call's
 * result just depends on its arguments. That is what keeps most of a project unparsed. */
#pragma once

#include "base/map.h"
#include "project/program.h"
#include "trace/knowledge.h"
#include "trace/names.h"
#include "trace/operation.h"
#include "trace/value.h"

/* Calls deeper than this are not followed. */
enum { MAX_CALL_DEPTH = 24 };
/* Past either of these a run stops, and its function is `not-analysed`. */
enum { MAX_STEPS = 1000000, MAX_EVALUATION_DEPTH = MAX_NESTING + 500 };

typedef struct Frame Frame;

/* All that can change. A NULL value is a variable that has none yet. */
typedef struct Cell {
    Value *value;
    const Type *type;
    const Frame *frame;   /* of a local variable */
    uint32_t stamp, slot; /* scratch for flow.c */
    bool freezing;
} Cell;

typedef struct {
    Cell *cell;
    Value *value;
} Change;

typedef LIST(Change) ChangeList;

/* What can be assigned to: a cell, or an item of what another place holds. */
typedef struct Place {
    Cell *cell;
    const struct Place *base;
    Value *key; /* NULL to append */
    bool indexed;
    const Type *type;
} Place;

typedef enum {
    GUARD_BRANCH,   /* the path is inside this branch */
    GUARD_LEFTOVER, /* the other way has left */
    GUARD_IMPLIED,  /* by an earlier guard */
} GuardKind;

enum { GUARD_FILTER_WORDS = 8 };

/* What is known to hold on the current path, innermost first. */
typedef struct Guard {
    const struct Guard *outer;
    Value *test;
    bool holds;
    GuardKind kind;
    Location at;
    uint32_t count;                        /* it and those outside it */
    uint64_t subjects[GUARD_FILTER_WORDS]; /* a bit for what each of those is about */
} Guard;

typedef struct {
    ChangeList changes;
    const Guard *guards;
    Value *result;
} Arm;

/* A point where paths meet again. */
typedef struct Join {
    uint32_t mark, departures;
    const Guard *guards;
    LIST(Arm) arms;
    const Frame *ending; /* its variables need no merging */
    bool enters_branch;  /* a lone arm's guards stay branches */
} Join;

typedef struct {
    Sym name;
    const Place *place;
} Variable;

typedef struct Scope {
    struct Scope *outer;
    Frame *frame;
    LIST(Variable) variables;
    bool is_function;
} Scope;

typedef struct {
    Value *value;     /* a V_SPREAD for unknown further arguments */
    Sym name;         /* of a keyword argument; "**" for a spread of them */
    const Node *node; /* in the caller's scope; may be NULL */
} Argument;

typedef LIST(Argument) ArgumentList;

typedef struct {
    Sym name; /* as called */
    Value *receiver;
    const Node *receiver_node;
    const Place *receiver_place; /* where a pointer to the receiver led; may be NULL */
    ArgumentList arguments;
    const Type *type;
    bool discarded; /* the result is not used */
    bool is_new, is_not_awaited;
    Value *computed_name; /* of a method whose name is not known */
} Call;

typedef struct Closure {
    const Function *function;
    Scope *scope; /* NULL for a function with no parent */
    Value *self;
    Class *class_;
    const Row *row;
    ArgumentList bound;
    Value *target;    /* what a partial application calls; with `self`, the name of its method */
    Location made_at; /* the place in the root that led to it */
    bool called, is_followed;
} Closure;

typedef struct Label {
    Sym name;
    Join join;
    struct Label *outer;
} Label;

struct Frame {
    Frame *caller;
    const Function *function;
    const Row *row; /* also for a closure written in a row */
    Unit *unit;
    Value *self;
    Class *class_;
    Location called_at;
    const Call *call;
    Scope *calling_scope;
    bool scope_less; /* it is not a closure's */
    Value *varargs, *yielded;
    Join returns;
    Join *continues, *breaks;
    Label *labels;
    uint32_t depth; /* rows not counted */
    bool captured;
};

/* One cache operation, as one run met it. */
typedef struct Event {
    Access access;
    Holds holds;
    Sym backend, library, command, store;
    Value *key;                            /* with what the client adds */
    Value *field, *scope, *value, *client; /* each may be NULL */
    Value *ttl;                            /* NULL when unknown, and a V_NULL for ever */
    Value *decoded;                        /* what a hit was parsed into */
    const Guard *guards;
    uint32_t sources; /* how many had been called before it */
    SiteList path;    /* from the root's own code down to the client call */
    uint32_t
        guesses;    /* of the same operation in the function that the root calls; WHOLE if that reports it */
    Sym guess;      /* the receiver's name, when only the word `cache` made it a client */
    Value *own_key; /* without that */
    Value *verb;    /* of a command that is not known */
    const struct Frame *entry; /* the row that the project called */
    bool if_absent, served, prefixed_twice, is_purge;
    /* Set by pairing.c. */
    bool fills;
    struct Event *partner;
    uint64_t shape;
    Location prefix_unset, format_built;
} Event;

/* A function that was stored under another name, as in a table of operations. */
typedef struct {
    Sym name;
    Function *function;
} Alias;

typedef LIST(Alias) AliasList;

/* What one thread keeps between runs. */
typedef struct {
    Arena arena;
    Map meanings, primitives;
    Map words; /* what the rows say of each, for survey.c */
} Memory;

struct Machine {
    Arena *arena;
    Memory *memory;
    Program *program;
    const Apis *apis;
    Knowledge *knowledge;
    const Settings *settings;
    Language language;
    const Function *root;
    Map *demanded; /* names */

    Frame *frame;
    Scope *scope;
    Location at;
    const Guard *guards;
    ChangeList trail;      /* what each assignment replaced */
    bool dead;             /* the current path has left */
    bool doubts_constants; /* the root's own tests go both ways, whatever they fold to */
    uint32_t departures, stamp, detours, unrolled, repeating, depth, import_depth, steps, sources;
    uint64_t serial;

    LIST(Event *) events;
    LIST(Closure *) closures;
    ValueList receivers;     /* not yet followed, though they may be clients */
    ValueList measured;      /* tests of a length against a limit */
    ValueList failing_calls; /* in Go, those that also gave an error */
    ValueList route_inputs;
    SymList consulted; /* members of the root's class, which a subclass may override */
    AliasList aliases;

    Map units, memo, slots, served;
    Map reached; /* the root's own calls */
    Value *null, *absent, *bools[2], *request;
};

/* source_primitives.c. Does nothing unless PHP's output is being buffered. */
void add_to_output(Machine *m, Value *text);

/* unreached.c. True in the root's closures too. */
bool in_root_code(const Machine *m);
/* Whether the value of a test or of a loop's collection is to be taken as unknown. */
bool is_doubted(Machine *m, const Node *source);

/* flow.c */
Cell *cell_new(Machine *m, Value *value);
void cell_set(Machine *m, Cell *cell, Value *value);
/* Takes back every assignment since the mark, and gives what had been assigned. */
ChangeList take_back(Machine *m, uint32_t mark);
Join join_open(const Machine *m);
/* The current path ends at the join. */
void join_arrive(Machine *m, Join *join, Value *result);
/* The same, for a path that skips code: a return, break or goto. With no join it just ends. */
void depart(Machine *m, Join *join, Value *result);
/* Starts another path from where the join was opened. */
void join_rewind(Machine *m, const Join *join);
/* Goes on with the arms merged, and gives their results as a choice. */
Value *join_close(Machine *m, Join *join);
typedef Value *Branch(Machine *m, bool taken, void *context);
Value *branch_on(Machine *m, Value *condition, Branch *branch, void *context);
typedef Value *Action(Machine *m, Value *value, void *context);
/* Acts on each arm of a choice, on its own path. Null arms are left out when there is any other. */
Value *each_arm(Machine *m, Value *value, Action *action, void *context);

/* Work that belongs to no path, such as giving a global its value. It records no operation. */
typedef struct {
    Frame *frame;
    Scope *scope;
    Location at;
    const Guard *guards;
    uint32_t mark, departures, sources, steps;
    bool dead;
} Detour;

/* Enters the unit's top level. */
Detour detour_begin(Machine *m, Unit *unit);
void detour_end(Machine *m, Detour detour);

/* condition.c */
typedef enum { NO, YES, MAYBE } Truth;
Value *test_of(Machine *m, Value *value);
Value *negation(Machine *m, Value *value);
Value *both(Machine *m, Value *a, Value *b);
Value *either(Machine *m, Value *a, Value *b);
Value *equality(Machine *m, Value *a, Value *b);
Value *less_than(Machine *m, Value *a, Value *b);
Truth truth_of(Machine *m, Value *test);
void assume(Machine *m, Value *test, bool holds, GuardKind kind);
/* The arm of a choice that the current path has decided on. */
Value *refined(Machine *m, Value *value);

/* collection.c */
/* What an object or a pointer holds now; any other value is itself. */
Value *contents(Machine *m, Value *value);
/* A snapshot with no object in it. */
Value *frozen(Machine *m, Value *value);
Value *object_new(Machine *m, Value *initial);
Value *list_of(Machine *m, ValueList items);
Value *map_of(Machine *m, ValueList entries);
/* A list or map as the language has them: an object where variables share it, else a plain value. */
Value *fresh(Machine *m, Value *collection);
void add_items(Machine *m, ValueList *items, Value *collection);
void add_entries(Machine *m, ValueList *entries, Value *collection);
/* A list or map like `like` with these items, the vaguer of which are lumped together when there are many. */
Value *bounded(Machine *m, const Value *like, ValueList items);
bool is_plain_item(const Value *item);
Value *choice_of_collections(Machine *m, Value *test, Value *a, Value *b);
/* Absent when it has no such item. */
Value *item_at(Machine *m, Value *collection, Value *key);
Value *with_item(Machine *m, Value *collection, Value *key, Value *item);
Value *with_more(Machine *m, Value *collection, Value *item);
/* A field that was assigned to the object, whatever the object stands for; NULL for none or null. */
Value *own_field(Machine *m, Value *object, Sym name);
Value *any_item(Machine *m, Value *collection);

/* place.c */
const Place *declare(Machine *m, Sym name, Value *value, bool hoisted);
const Place *find_variable(Machine *m, Sym name);
const Place *place_named(Machine *m, const Node *node);
/* The variable or field that the argument names, or else a place that only holds its value. */
const Place *argument_place(Machine *m, const Node *node, Value *value);
/* Whether a field of this name says how much of a growable string is in use. */
bool names_length(Sym field);
Value *pointer_to(Machine *m, const Place *place, Value *offset);
Value *load(Machine *m, const Place *place);
void store(Machine *m, const Place *place, Value *value);
/* Gives what the place holds new contents, in place where it is an object. */
void replace_contents(Machine *m, const Place *place, Action *change, void *context);
typedef enum { BIND_ASSIGN, BIND_DECLARE, BIND_HOIST, BIND_REUSE } Binding;
void bind_target(Machine *m, const Node *target, Value *value, Binding binding);

/* expression.c, operator.c, statement.c, loop.c */
Value *evaluate(Machine *m, const Node *node);
/* The same, but a library's path stays a path. */
Value *evaluate_path(Machine *m, const Node *node);
void execute(Machine *m, const Node *node);
Value *evaluate_statement(Machine *m, const Node *node);
bool ends_in_throw(const Node *body);
Value *evaluate_binary(Machine *m, const Node *node);
Value *evaluate_assignment(Machine *m, const Node *node);
Value *apply_operator(Machine *m, Operator op, Value *a, Value *b);
/* The `i` of `i + 3`, and the 3; any other value is itself, with 0. */
Value *without_offset(Value *value, double *offset);
Value *slice_of(Machine *m, Value *value, Value *start, Value *end);
Value *or_default(Machine *m, Value *value, Value *fallback);
Value *zero_value(Machine *m, const Type *type);
Value *buffer_new(Machine *m, uint32_t size);
typedef void Visit(Machine *m, Value *item, Value *key, void *context);
void iterate(Machine *m, Value *collection, Visit *visit, void *context);
void execute_each(Machine *m, const Node *node);
void execute_loop(Machine *m, const Node *node);

/* input.c */
Meaning meaning(Machine *m, Sym name);
bool names(Machine *m, Sym name, uint32_t traits);
Value *input_new(Machine *m, Origin origin, Sym name);
Value *request_input(Machine *m);
Value *parameter_input(Machine *m, const Function *function, const Parameter *parameter);
/* As a `TenantId` does. */
bool wraps_one_value(Machine *m, Value *record);
Value *symbolic_field(Machine *m, Value *base, Sym name);
Value *symbolic_item(Machine *m, ValueKind kind, Value *base, Value *key);
/* The value with what its new name tells: that it is a tenant, a version or an error. */
Value *labelled(Machine *m, Value *value, Sym name);
/* The same, even inside a row. */
Value *labelled_argument(Machine *m, Value *value, Sym name);
/* A symbolic value with its declared type; a client's type gives a client. */
Value *typed(Machine *m, Value *value, const Type *type, Unit *unit);
/* The `T` of Python's `Annotated[T, …]` and `Optional[T]`; any other value is itself. */
Value *aliased_type(Value *alias);
Value *instance_of(Machine *m, Value *value, Value *class_);
/* The name of its declared type or its class; "" when unknown. */
Sym type_name(const Value *value);

/* globals.c, modules.c */
/* Whether the name is demanded, or is a rare lead. */
bool is_wanted(Machine *m, Sym name);
/* The same, for a name whose own file costs one parse: any lead will do. */
bool is_worth_reading(Machine *m, Sym name);
bool has_row(Machine *m, Sym path);
const Bindings *bindings_of(Machine *m, Unit *unit);
/* The files that may define the name, the likeliest first. */
FileList defining_files(Machine *m, const SourceFile *from, Sym name);
bool in_same_folder(const SourceFile *a, const SourceFile *b);
/* What importers call the file: its name without the extension, or its folder's for an index. */
Sym file_stem(const SourceFile *file);
/* The unit's functions whose text assigns to the name. */
FunctionList assigners_of(Machine *m, Unit *unit, Sym name);
void run_assigners(Machine *m, FunctionList assigners, Value *self, Value *fields_of);
/* A global or static variable of unknown value. */
Value *stored_setting(Machine *m, Sym name);
/* NULL when the module has no such name. */
Value *find_export(Machine *m, Value *module, Sym name);
const Place *global_place(Machine *m, Unit *unit, Sym name);
/* For the unit's own top level: the variable, which from now on holds what is assigned to it. */
const Place *claim_global(Machine *m, Unit *unit, Sym name);
/* NULL when the unit does not bind the name. */
Value *unit_global(Machine *m, Unit *unit, Sym name);
Value *resolve_name(Machine *m, Sym name);
/* The project's definition of a qualified name, outside the unit; NULL when it has none. */
Value *project_global(Machine *m, Unit *from, Sym name);
Value *import_module(Machine *m, SourceFile *from, Sym name);
Value *own_module(Machine *m, Unit *unit);
Value *module_member(Machine *m, Value *module, Sym name);
/* What a CommonJS module is as a whole; the module itself when it exports the member by name. */
Value *module_value(Machine *m, Value *module, Sym member_name);
void module_store(Machine *m, Value *module, Sym name, Value *value);
Value *exported_by_all(Machine *m, Unit *unit, Sym name);
Value *lazy_value(Machine *m, Value *base, Sym name);
/* Reads the files that a V_LAZY stands for. */
Value *force(Machine *m, Value *value);
Value *external(Machine *m, Sym path);
/* A V_EXTERNAL's `value` row, where it has one. */
Value *external_value(Machine *m, Value *value);
/* A field or global that code out of sight may have changed, given what it starts as. */
Value *unsettled(Machine *m, Value *initial, Value *symbolic, Unit *unit);

/* classes.c, member.c */
typedef struct {
    Function *method;
    const Member *member;
    Class *owner;
    Value *library_base; /* an object of a row's kind that the class extends */
    bool pending;        /* some base was not read */
} Found;

Value *class_value(Machine *m, Class *class_);
/* NULL unless it is known to be an instance of a class of the project. */
Class *class_of(Machine *m, Value *value, bool forced);
/* With a NULL name, the constructor. */
Found class_find(Machine *m, Class *class_, Sym name, bool only_bases);
bool class_inherits(Machine *m, Class *class_, const Class *base);
bool class_extends(Machine *m, Class *class_, Sym base);
Class *owner_of(Machine *m, const Function *function);
Value *construct(Machine *m, Value *class_, Call *call);
Value *symbolic_instance(Machine *m, Value *origin, Class *class_);
/* A field of an instance whose construction was not seen. */
Value *inferred_field(Machine *m, Value *base, Class *class_, Sym name);
Value *static_member(Machine *m, Value *class_, Found found);
Value *member(Machine *m, Value *base, Sym name);
Value *item_of(Machine *m, Value *base, Value *key);
/* The row's kind of a value: its own, or `text`, `list`, `map` or `number`. */
const Kind *kind_of(Machine *m, Value *value);
bool is_client(const Value *value);
/* Notes that a member of the root's own class was used. */
void consult(Machine *m, const Value *self, Sym name);

/* call.c, dispatch.c, invoke.c, unknown_call.c */
Value *evaluate_call(Machine *m, const Node *node, bool discarded);
Value *call_value(Machine *m, Value *callee, Call *call);
/* `arguments` ends with NULL. */
Value *call_with(Machine *m, Value *callee, Value *const *arguments);
Value *call_method(Machine *m, Call *call);
Value *call_function(Machine *m, const Function *function, Value *self, Call *call);
Value *call_row(Machine *m, const Row *row, Value *self, Call *call);
Value *call_unknown(Machine *m, Value *callee, Call *call, bool pending);
/* A body's changes to a loaded object are not seen through its parameter, so the call's name has to tell. */
void absorb_followed_call(Machine *m, const Call *call);
/* NULL unless the call is a getter of ambient state. */
Value *ambient_getter(Machine *m, Sym name, Sym owner, const Call *call);
Sym callee_name(const Value *callee);
/* 0 when the arguments fit the parameters. */
int misfit_count(const Function *function, const Call *call);
Value *bound_method(Machine *m, Value *receiver, Sym name);
/* An Action: what `old` is after the call in `context` has had a chance to change it. */
Value *touched(Machine *m, Value *old, void *context);
Value *function_value(Machine *m, const Function *function, Value *self);
Value *closure_value(Machine *m, Closure closure);
/* NULL when the body is not run: it has none, or the calls are too deep. */
Value *invoke(Machine *m, Closure *closure, Call *call);
Value *decorated(Machine *m, Value *function);
/* Arguments that are new inputs, one for each parameter. */
ArgumentList symbolic_arguments(Machine *m, const Function *function, Value *fields_of);
/* The positional argument; absent when there is none. */
Value *argument(Machine *m, const Call *call, uint32_t position);
/* NULL when there is none. */
Value *named_argument(const Call *call, Sym name);
ValueList positional_from(Machine *m, const Call *call, uint32_t position);
void add_argument(Machine *m, Call *call, Value *value);
void add_spread(Machine *m, Call *call, Value *collection);
void note_stored_function(Machine *m, Sym name, const Value *function);
/* The C++ function of the same name that best fits the arguments. */
const Function *best_overload(const Function *function, const Call *call);
const Function *outermost(const Function *function);

/* printing.c */
/* The name of the method that may give the value's text; NULL when it can have none. */
Sym text_method_of(Machine *m, const Value *value);
/* The text that this method puts together, once it is demanded; otherwise the value itself. */
Value *printed(Machine *m, Value *value);

/* format.c */
Value *format_percent(Machine *m, Value *format, Value *arguments);
/* The words of a hiredis format that has no choice in it. `built` is set where variable text is in it. */
ValueList format_words(Machine *m, Value *format, Value *arguments, Location *built);
Value *format_braces(Machine *m, Value *format, Value *arguments, Value *named, char marker);
/* As in `{x:04d}`. */
Value *format_by_specification(Machine *m, Value *value, const char *specification);
/* Acts on each way that the text can be, with its buffers' cuts left out. */
Value *each_spelling(Machine *m, Value *text, Action *action, void *context);

/* primitives.h has the rest. NULL when the name is not a primitive. */
Value *call_primitive(Machine *m, Sym name, Call *call);
/* A Redis client's method whose name is not known. */
Value *run_unnamed_command(Machine *m, Value *verb, Call *call);
/* NULL unless the call is of a C project's own malloc or strdup, as `palloc` and `xstrdup` are. */
Value *call_own_allocator(Machine *m, const Call *call);
/* NULL unless the call prints a format into a buffer or a new string. */
Value *call_own_printf(Machine *m, const Call *call, bool is_declared);
/* own_digest.c. NULL unless the function's body works out a digest by hand. */
Value *call_own_digest(Machine *m, const Function *function, const Node *body, const Call *call);
Site site_in(const Function *function, Location at);
/* Marks the reads behind the value as having their hits used. */
void serve(Machine *m, Value *value);

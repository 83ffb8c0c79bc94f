/* What the tracer knows of a run-time value: a constant, a structure, or an expression over inputs.
 *
 * Values are immutable and share their kids. Only a V_OBJECT's cell changes, and a symbolic value holds
 * snapshots of objects, never the objects. Below, `[a, b]` lists a value's kids. */
#pragma once

#include "apis/apis.h"

typedef enum {
    V_NULL,
    V_BOOL,   /* number */
    V_NUMBER, /* number */
    V_STRING, /* name */
    V_TEXT,   /* [part...] */
    V_LIST,   /* [item...] an item may be a V_SPREAD, V_REPEAT or V_TOUCH, or a choice that is absent */
    V_MAP,    /* [entry...] a V_PAIR, or any of those */
    V_PAIR,   /* [key, value] */
    V_SPREAD, /* [collection] whatever it holds */
    V_REPEAT, /* [item, collection] any number of times; name: the separator in a text */
    V_TOUCH,  /* [call] the call may have changed the collection */
    V_CHOICE, /* [test, then, else] also `and` and `or` in a test */

    V_OBJECT,   /* cell; number: a C buffer's size */
    V_POINTER,  /* [offset?] place */
    V_FUNCTION, /* closure, cell */
    V_CLASS,    /* definition, cell */
    V_MODULE,   /* module; name: as imported */

    /* The rest are symbolic. */
    V_EXTERNAL,  /* name: a library's path, or a name that the project does not define */
    V_LAZY,      /* [base?] name: a project's name whose file has not been read */
    V_INPUT,     /* name; op: Origin */
    V_FIELD,     /* [base] name */
    V_INDEX,     /* [base, key] */
    V_ELEMENT,   /* [collection] any one item */
    V_KEY,       /* [collection] any one key */
    V_CALL,      /* [callee or receiver, argument...] name; its body was not followed. number: its depth,
                  * limit: its turn among the calls of sources */
    V_OPERATION, /* [a, b?] op: Operator */
    V_SAME,      /* [x] a normalization */
    V_FORMAT,    /* [x] op: Chars; number and limit: its least and greatest width */
    V_ENCODED,   /* [x] name: hex, base64, url or quoted */
    V_DIGEST,    /* [text] name; number: bits */
    V_SERIAL,    /* [x] name */
    V_PARSED,    /* [text] */
    V_SLICE,     /* [x] number: the most that it keeps, or 0 */
    V_CUT,       /* [text, last piece] an empty mark after a buffer's text; number: the most that it keeps */
    V_ADDED,     /* [text] by the client */
    V_ABSORBED,  /* [x, call] x after a call that may have changed it */
    V_LENGTH,    /* [x] */
    V_LOSSY,     /* [x...] name */
    V_OPAQUE,    /* [x...] */
    V_HIT,       /* [key] event */
    V_SCANNED,   /* [pattern] */
    V_ERROR,     /* [call] its error result */
    V_CAUGHT,    /* a test: that a catch ran. name: its classes; number: 1 when a source was called */
} ValueKind;

typedef enum { FROM_PARAMETER, FROM_RECEIVER, FROM_REQUEST, FROM_AMBIENT, FROM_SETTING } Origin;

enum {
    /* A value has these when any of its kids has. */
    HAS_HIT = 1 << 0,
    HAS_SOURCE = 1 << 1,
    HAS_CHOICE = 1 << 2,
    HAS_PENDING = 1 << 3, /* something that reading more of the project would explain */
    HAS_OBJECT = 1 << 4,
    HAS_INPUT = 1 << 5, /* other than a setting */
    HAS_SYMBOL = 1 << 6,
    HAS_CLOCK = 1 << 7,
    HAS_RANDOM = 1 << 8,
    HAS_PROCESS = 1 << 9,
    HAS_UNSTABLE = HAS_CLOCK | HAS_RANDOM | HAS_PROCESS,
    HAS_ANY = (1 << 10) - 1,

    IS_ABSENT = 1 << 10, /* a null that stands for no value at all */
    IS_INPUT = 1 << 11,  /* an input, or a path into one */
    IS_OUTSIDE = 1 << 12,
    IS_VERSION = 1 << 13,
    IS_UNORDERED = 1 << 14,
    IS_SORTED = 1 << 15,
    IS_PENDING = 1 << 16,     /* demanding its name would explain it */
    IS_LOST = 1 << 17,        /* a limit was reached */
    IS_TUPLE = 1 << 18,       /* Go's several results */
    IS_UPDATED = 1 << 19,     /* a V_MAP that is a symbolic value with some fields assigned */
    IS_CALLED = 1 << 20,      /* a V_FIELD that was a getter */
    IS_OVERWRITTEN = 1 << 21, /* a V_ABSORBED whose first kid was only a place for the result */
    IS_ABSTRACT = 1 << 22,    /* a subclass supplies it */
    IS_TEXT = 1 << 23,
    IS_NUMERIC = 1 << 24,
    OF_TENANT = 1 << 25,   /* a path into a tenant */
    IS_UNTRACED = 1 << 26, /* text whose layout is not known */
    IS_ZEROED = 1 << 27,   /* a struct whose padding was cleared */
    IS_SLOT = 1 << 28,     /* what a context holds */
    IS_BUILT = 1 << 29,    /* the words of a hiredis format that had variable text in it */
};

typedef struct Value Value;
typedef LIST(Value *) ValueList;

struct Value {
    uint8_t kind, op;
    uint16_t height;
    uint16_t arms; /* how many values a choice is between; otherwise 1 */
    uint32_t flags, count, limit;
    uint64_t id;       /* equal for the same expression */
    uint64_t instance; /* equal for the same evaluation of it: two calls may give different answers */
    Sym name;
    Sym label;  /* the variable or constant that it was first bound to */
    Sym tenant; /* the tenant word, where a tenant's identity survives in it */
    double number;
    Value **kids;
    Location at;
    const Type *type;
    Value *class_; /* a V_CLASS, or the V_LAZY or V_EXTERNAL that names one */
    const Kind *row_kind;
    struct Cell *cell;
    union {
        struct Closure *closure;
        struct Module *module;
        const struct Place *place;
        struct Event *event;
        Class *definition;
        Unit *unit;    /* where a V_LAZY was named */
        Value *origin; /* the symbolic value that a V_OBJECT stands for; may be NULL */
    };
};

/* Past these, a value is replaced by one that IS_LOST, which a key shows as untraced. */
enum { MAX_HEIGHT = 300, MAX_TEXT_PARTS = 1024 };
/* An operation is applied to each arm of a choice up to this many, and to the choice as a whole beyond. */
enum { MAX_ARMS = 32 };

typedef struct Machine Machine;

Value *value_new(Machine *m, ValueKind kind, Sym name, uint32_t count, Value *const *kids);
#define VALUE(m, kind, name, ...)                                                                            \
    value_new((m), (kind), (name), sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *),                       \
              (Value *[]){__VA_ARGS__})

Value *value_copy(Machine *m, const Value *value);
/* The same value over other kids. */
Value *value_rebuilt(Machine *m, const Value *value, uint32_t count, Value *const *kids);
/* These three change a value that was just made, and give it back. */
Value *flagged(Value *value, uint32_t flags);
Value *numbered(Value *value, double number);
Value *unique(Machine *m, Value *value);

Value *null_value(Machine *m);
Value *absent_value(Machine *m);
Value *bool_value(Machine *m, bool truth);
Value *number_value(Machine *m, double number);
Value *string_value(Machine *m, Sym text);
/* A value of which nothing is known, different from every other. */
Value *unknown_value(Machine *m);
Value *operation_value(Machine *m, Operator op, Value *a, Value *b);

static inline bool is_symbolic(const Value *value)
{
    return value->kind >= V_EXTERNAL;
}

static inline bool is_absent(const Value *value)
{
    return value->flags & IS_ABSENT;
}

/* A null, flag, number or text with nothing unknown in it. */
bool is_constant(const Value *value);
bool is_text(const Value *value);
bool is_number(const Value *value);
/* How a constant is printed; NULL for any other value. */
Sym constant_text(const Value *value);
/* Without the wrappers that change neither what it is nor what it holds. */
Value *bare(Value *value);
/* The input, call or other value that a path starts from. */
Value *path_root(Value *value);
/* For people: `status`, `q.sort`, `current_user()`. */
Sym value_name(const Value *value);
/* The last component of that name; "" when it has none. */
Sym value_leaf(const Value *value);

/* A text's parts: none for "", and the value itself when it is not a V_TEXT. */
ValueList text_parts(Machine *m, Value *text);
Value *text_of(Machine *m, uint32_t count, Value *const *parts);
#define TEXT_OF(m, ...)                                                                                      \
    text_of((m), sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *), (Value *[]){__VA_ARGS__})

/* `test ? a : b`, with whatever the two have in common taken out of the choice. */
Value *choice_of(Machine *m, Value *test, Value *a, Value *b);
/* How many items two lists start with in common. */
uint32_t shared_start(ValueList a, ValueList b);

static inline ValueList kids_of(const Value *value)
{
    return (ValueList){value->kids, value->count, value->count};
}

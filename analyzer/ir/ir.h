/* The intermediate representation: what every front end produces, and all that the tracer sees.
 *
 * It is a small tree language. A front end lowers syntax and qualifies names; it knows no library and
 * evaluates nothing. Whatever has no kind here becomes N_OPAQUE over its operands, so that no flow is lost.
 * `await`, parentheses, `!` assertions, `go` and `defer` lower to their operand; `a?.b` is `a.b`.
 * Below, `[a, b?, c...]` lists a node's kids; a kid marked `?` may be NULL but keeps its position. */
#pragma once

#include "ir/source.h"

/* Deeper syntax makes its function FN_BROKEN, which bounds recursion in everything that walks a body. */
enum { MAX_NESTING = 1000 };

typedef enum {
    N_STRING,   /* name: the bytes, escapes resolved. A character literal is a string too. */
    N_NUMBER,   /* number; name: its text in decimal when it is not an int64 */
    N_BOOL,     /* number */
    N_NULL,     /* null, None, nil, undefined */
    N_CONSTANT, /* [value] name: a macro, enumerator or constant whose value the front end knows */
    /* name: a variable, or a global that is resolved when needed. C++ and PHP globals are qualified in full
     * with no leading separator (`std::to_string`, `App\Keys`); PHP variables keep their `$`. */
    N_NAME,
    N_IMPORT,   /* name: a module as written (`a.b`, `..c`, `./d`, a Go path); `from a import b` is a field */
    N_THIS,     /* also Python's first parameter and Go's receiver, and PHP's `static` */
    N_SUPER,    /* as the base of a field or the callee of a call */
    N_FIELD,    /* [base] name: `.`, `->` and a class's `::` alike */
    N_INDEX,    /* [base, index?] with no index, PHP's `$a[]` */
    N_SLICE,    /* [base, start?, end?] */
    N_CALL,     /* [callee, argument...] a method's callee is an N_FIELD; `new` is a call with NF_NEW */
    N_NAMED,    /* [value] name: a keyword argument */
    N_SPREAD,   /* [value] in a call, list, record or target; with NF_NAMED, Python's `**` */
    N_CONCAT,   /* [part...] interpolation and PHP's `.`; other languages' `+` is OP_ADD */
    N_FORMAT,   /* [value] name: the specification of an interpolated part, as in `{x:04d}` */
    N_BINARY,   /* [left, right] op */
    N_UNARY,    /* [operand] op */
    N_CHOICE,   /* [condition, then, else] */
    N_LIST,     /* [item...] arrays, tuples, sets (NF_UNORDERED) and several results */
    N_RECORD,   /* [N_PAIR or N_SPREAD...] maps, objects and struct literals, which have `type` */
    N_PAIR,     /* [key?, value] a field's name is an N_STRING; no key means the next position */
    N_COLLECT,  /* [statement] a comprehension: the list or map of what its N_YIELDs give */
    N_FUNCTION, /* function: a closure, a declaration's value or a method */
    N_CLASS,    /* class_ */
    N_ADDRESS,  /* [place] */
    N_DEREF,    /* [pointer] */
    N_CAST,     /* [value] type: also type assertions and Go's conversions to built-in types */
    N_OPAQUE,   /* [operand...] a value that depends on its operands in some other way */
    /* [target, value] op is OP_NONE, or the operator of `+=`, `.=` or `??=`. A target is a name, field, index
     * or dereference, or an N_LIST or N_RECORD of targets, where an N_ASSIGN gives one a default.
     * `i++` is `i += 1`. */
    N_ASSIGN,

    N_DECLARE,    /* [target, value?] type: new variables in the nearest block (NF_HOISTED: function) */
    N_OUTER,      /* name: `global` and `nonlocal` */
    N_IMPORT_ALL, /* [N_IMPORT] `from a import *`, `export * from`, Go's dot import */
    N_BLOCK,      /* [statement...] a scope, unless NF_FLAT; as an expression, the value of the last */
    N_IF,         /* [condition, then, else?] also switches without fall-through, and `#ifdef` arms */
    N_SWITCH,     /* [subject, N_CASE...] arms fall through unless they end in N_BREAK */
    N_CASE,       /* [body, match...] with no match, the default */
    N_LOOP,       /* [condition?, body, step?] NF_BODY_FIRST for do-while */
    /* [collection, key target?, item target?, body] declares its targets. With NF_KEYS the item target gets
     * a map's keys, as in Python. JavaScript's `for in` has a key target alone. */
    N_EACH,
    N_TRY,    /* [body, else?, finally?, N_CATCH...] */
    N_CATCH,  /* [body, target?, class...] */
    N_RETURN, /* [value?] Go's bare return lists the named results; an expression body is a return */
    N_YIELD,  /* [value?, key?] */
    N_THROW,  /* [value?] also panic, die, and calls that never return */
    N_BREAK,
    N_CONTINUE,
    N_GOTO,  /* name */
    N_LABEL, /* name: a statement of its own, before the one that it labels */
    N_KIND_COUNT
} NodeKind;

typedef enum {
    OP_NONE,
    OP_ADD,
    OP_CONCAT, /* `.=` */
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO, /* also Python's formatting */
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_EQUAL, /* strict or loose, and `is` */
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_AND,
    OP_OR, /* gives an operand, so also PHP's `?:` */
    OP_COALESCE,
    OP_IN, /* [item, collection] */
    OP_INSTANCE_OF,
    OP_NOT,
    OP_NEGATE,
    OP_COUNT
} Operator;

enum {
    NF_NEW = 1 << 0,
    NF_NAMED = 1 << 1,
    NF_UNORDERED = 1 << 2,
    NF_HOISTED = 1 << 3,
    NF_FLAT = 1 << 4,
    NF_BODY_FIRST = 1 << 5,
    NF_KEYS = 1 << 6,
    NF_WRITABLE =
        1 << 7, /* an argument that the callee's prototype takes by non-const pointer or reference */
    NF_THREAD_LOCAL = 1 << 8, /* on an N_DECLARE */
    NF_REUSES = 1 << 9,       /* Go's `:=`, which assigns to names that its own block already has */
    NF_FIXED = 1 << 10,       /* an N_DECLARE of a constant */
    NF_NOT_AWAITED =
        1 << 11, /* a call whose result is taken as it comes, where a network client would give a promise */
};

typedef enum { T_UNKNOWN, T_BOOL, T_INTEGER, T_FLOAT, T_TEXT, T_LIST, T_MAP, T_RECORD, T_FUNCTION } TypeKind;

enum {
    TF_UNSIGNED = 1 << 0,
    TF_POINTER = 1 << 1, /* reached through a pointer; the kind is that of the target, and `char *` is text */
    TF_UNORDERED = 1 << 2, /* iterates in no fixed order: sets, Go maps, unordered_map */
    TF_PADDED = 1 << 3,    /* a struct with padding bytes */
    TF_BUFFER = 1 << 4,    /* a C array, which stands for its own address */
    TF_ENUM = 1 << 5,
};

typedef struct Node Node;
typedef struct Function Function;
typedef struct Class Class;
typedef struct Unit Unit;

/* Optional, nullable, promise, smart-pointer and reference wrappers are stripped. */
typedef struct Type {
    TypeKind kind;
    uint16_t flags;
    uint16_t bits;              /* of a number; 0 when unbounded or unknown */
    uint32_t length;            /* of a fixed array; 0 when unknown */
    Sym name;                   /* the last component, as the user wrote it; may be NULL */
    const Node *reference;      /* an expression that names the class in its unit; may be NULL */
    const struct Type *element; /* of a list, or a map's values; may be NULL */
} Type;

struct Node {
    uint8_t kind; /* NodeKind */
    uint8_t op;   /* Operator */
    uint16_t flags;
    uint32_t count;
    Span span;
    Sym name;
    const Type *type; /* where the source or the compiler states one; may be NULL */
    union {
        Node **kids;
        int64_t number;
        Function *function;
        Class *class_;
    };
};

typedef LIST(Node *) NodeList;

enum {
    PF_REST = 1 << 0,       /* collects positional arguments; C's `...` is one, named "..." */
    PF_NAMED_REST = 1 << 1, /* collects keyword arguments */
    PF_REFERENCE = 1 << 2,  /* aliases the caller's variable: non-const `&` */
    PF_NAMED_ONLY = 1 << 3,
};

typedef struct {
    Sym name;            /* NULL with a pattern */
    const Node *pattern; /* a destructuring target */
    const Node *initial; /* the default; may be NULL */
    const Type *type;    /* may be NULL */
    Span span;
    uint32_t flags;
} Parameter;

enum {
    FN_CONSTRUCTOR = 1 << 0, /* member initialisers and promoted parameters are assignments in its body */
    FN_STATIC = 1 << 1,      /* a static or class method, where N_THIS is the class */
    FN_GETTER = 1 << 2,      /* a property: reading the field calls it */
    FN_PRIVATE = 1 << 3,     /* C's internal linkage */
    FN_ABSTRACT = 1 << 4,    /* no body here: an interface's method, or one defined in another unit */
    FN_BROKEN = 1 << 5,      /* some of the body could not be lowered; see `problem` */
    FN_FALLBACK = 1 << 6,    /* PHP's __call: takes the name and the list of arguments of unknown methods */
    FN_PRINTF = 1 << 7,      /* declared with the printf format attribute */
};

struct Function {
    Sym name;       /* unqualified. An anonymous function takes the name it is bound to, or has NULL. */
    Sym qualified;  /* as an N_NAME would spell it in C++ and PHP; otherwise `name` */
    Sym owner_name; /* the class of a method, unqualified */
    Unit *unit;
    SourceFile *file; /* the unit's file, or a header that it includes */
    Class *owner;     /* NULL when the class is declared in another unit, as a Go receiver's may be */
    Function *parent; /* the enclosing function; NULL at the top level and for its classes' methods */
    Span span;        /* the whole definition, decorators included */
    Span name_span;
    LIST(Parameter) parameters; /* without the receiver */
    const Type *result;
    NodeList decorators; /* outermost first; those that became flags are left out */
    /* Read through program_body(): a front end may put off a parentless function's body until asked. */
    _Atomic(const Node *) body;
    Span body_span;
    uint32_t flags;
    Sym problem; /* why it is FN_BROKEN */
    Span problem_span;
};

typedef LIST(Function *) FunctionList;

enum { MF_STATIC = 1 << 0, MF_EMBEDDED = 1 << 1, MF_THREAD_LOCAL = 1 << 2 };

typedef struct {
    Sym name; /* with no `$` */
    const Type *type;
    const Node *initial;
    Span span;
    uint32_t flags;
    Sym tag; /* Go's, as written; may be NULL */
} Member;

enum {
    CF_INTERFACE = 1 << 0,
    CF_POSITIONAL = 1 << 1, /* with no constructor, arguments fill the members: dataclasses, aggregates */
};

/* Also structs, interfaces, traits, enums (static members) and Go's named types. */
struct Class {
    Sym name, qualified;
    Unit *unit;
    SourceFile *file;
    Span span;
    NodeList bases; /* expressions naming what it extends, uses, implements or is an alias of */
    LIST(Member) members;
    FunctionList methods;
    uint32_t flags;
};

typedef LIST(Class *) ClassList;

/* Code that was not lowered, or that the compile database's own flags turn off. */
typedef struct {
    Span span; /* in the unit's file */
    Sym reason;
    bool turned_off;
} Gap;

/* One file, lowered. A C unit also holds what the project's headers that it includes define.
 *
 * `top` is the file's own code, in order. Imports, globals, and each function and class that the top level
 * names are N_DECLAREs there, under the name that an N_NAME would use. In JavaScript, `exports` is the
 * module: `export const a` adds `exports.a = a`, the default export is `exports.default`, and
 * `module.exports` is `exports`. */
struct Unit {
    SourceFile *file;
    Arena arena; /* owns all of the above */
    Function *top;
    FunctionList functions; /* each one with no parent, methods included, in source order; not `top` */
    ClassList classes;
    LIST(Gap) gaps;
    Sym failure;       /* why nothing could be lowered, else NULL; `top` is then an empty block */
    bool fails_always; /* for the same text, unlike a crash or a time limit */
    uint64_t version;  /* changes with all that it was made from; program_unit() sets it */
};

Unit *unit_new(SourceFile *file);
void unit_free(Unit *unit);

Node *node_new(Arena *arena, NodeKind kind, Span span, uint32_t count, Node *const *kids);
Node *node_named(Arena *arena, NodeKind kind, Span span, Sym name);
Node *node_number(Arena *arena, Span span, int64_t number);
Node *node_field(Arena *arena, Span span, Node *base, Sym name);
Node *node_operation(Arena *arena, NodeKind kind, Span span, Operator op, Node *left, Node *right);

/* NODE(arena, N_IF, span, condition, then, NULL); each kid is evaluated once, in no fixed order. */
#define NODE(arena, kind, span, ...)                                                                         \
    node_new((arena), (kind), (span), sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *),                      \
             (Node *[]){__VA_ARGS__})

/* A key template: the text of a key, with holes where it varies. Plain data, with no tie to the IR. */
#pragma once

#include "base/buffer.h"
#include "ir/source.h"

typedef enum {
    PART_LITERAL,
    PART_HOLE,
    PART_DIGEST,   /* of `inner` */
    PART_REPEAT,   /* `inner`, any number of times, with `text` between them */
    PART_OPTIONAL, /* `inner` or nothing: what alternatives merge into when there are too many */
    PART_UNKNOWN,  /* untraced; `text` says where the trace stopped */
} PartKind;

/* What a hole or a digest can spell. */
typedef enum {
    CHARS_ANY,
    CHARS_DIGITS, /* with a sign or a point, where the type has one */
    CHARS_HEX,
    CHARS_TOKEN, /* no space, control character or colon: escaped text, base64, UUIDs, booleans */
} Chars;

enum {
    PT_TENANT = 1 << 0,  /* a tenant's identity survives in it */
    PT_UNIQUE = 1 << 1,  /* it holds an id of `tenant.unique` */
    PT_VERSION = 1 << 2, /* a value named for a version, which no request supplies; a literal can be one */
    PT_OUTSIDE = 1 << 3, /* outside text, with no escape */
    PT_REQUEST_PATH = 1 << 4,    /* a request's path or URL */
    PT_SETTING = 1 << 5,         /* fixed at start-up, so the same in every key */
    PT_CLIENT_PREFIX = 1 << 6,   /* added by the client or framework, not by the caller */
    PT_PIECE = 1 << 7,           /* key text that a caller was to supply */
    PT_SELF_DELIMITING = 1 << 8, /* serialized or quoted, so its end can be told */
};

typedef enum {
    STABLE,
    UNSTABLE_ORDER,   /* a set, a map or keyword arguments, unsorted */
    UNSTABLE_PROCESS, /* hash(), id(), an address */
    UNSTABLE_PADDING,
    UNSTABLE_CLOCK, /* not divided into buckets */
    UNSTABLE_RANDOM,
} Instability;

typedef struct Part Part;
typedef LIST(Part) Template;

struct Part {
    PartKind kind;
    Sym text;       /* a literal's bytes, a hole's name, a digest's algorithm */
    uint32_t flags; /* PT_*; those of `inner` are not repeated here */
    Chars chars;
    uint32_t min_width, max_width; /* in bytes; a max_width of 0 is unbounded */
    uint32_t bits;                 /* of a digest, after any cut; 0 when unknown */
    Instability instability;
    Template inner;
    Location at; /* where the literal is written, or the value comes from */
};

/* `orders:v3:{tenant_id}:{sha256(status, page)}`. `{?}` is untraced, and literal braces are doubled. */
void template_print(Buffer *out, Template template);
const char *template_text(Arena *arena, Template template);
/* The first part, at any depth, with one of the flags. */
const Part *template_find(Template template, uint32_t flags);
/* The first part of that kind, at any depth. */
const Part *template_find_kind(Template template, PartKind kind);
/* Equal for templates with the same literal text and holes in the same places, whatever their names. */
uint64_t template_shape(Template template);
/* A hash of the literal text that a digest's input starts with, which sets it apart as a prefix would; else
 * 0. */
uint64_t digest_purpose(const Part *part);
Template template_copy(Arena *arena, Template template);

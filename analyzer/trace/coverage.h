/* What is shared by the steps that find a key's missing inputs for coverage.c: key_content.c marks what the
 * key holds, dependence.c walks the stored value down to its inputs, and standing.c says which of those
 * count. */
#pragma once

#include "trace/reading.h"

/* All maps are sets of values, by id. */
typedef struct {
    Machine *m;
    Map held;           /* its identity survives in the key, or the path fixes its value */
    Map tested;         /* the outcome of this test is known */
    Map passed, failed; /* tests that went that way wherever this spelling is written */
    Map in_part;        /* a field of it is in the key */
    Map by_trait;       /* the key has its kind, its first item or its keys, which many others share */
    ValueList values;   /* the symbolic ones among `held` */
    bool has_path, has_query;
} KeyContent;

static inline bool is_among(const Map *set, const Value *value)
{
    return map_find(set, value->id | 1) != NULL;
}

/* One step up a path; NULL at its root. */
static inline Value *owner_on_path(const Value *path)
{
    return path->kind >= V_FIELD && path->kind <= V_KEY ? bare(path->kids[0]) : NULL;
}

/* key_content.c */
KeyContent key_content_of(Machine *m, const Event *keyed);
/* Adds the tests that chose this spelling of the key: the machine's guards, down to the write's own. */
void hold_spelling_guards(KeyContent *key, const Event *write);
/* Adds what the write itself settles: inputs that its path fixes or checks a hit against, its indexes and its
 * time to live. */
void hold_write(KeyContent *key, const Event *write);
/* Whether a V_SLICE keeps so little of an input that many share it. */
bool is_bucket(const Value *slice);
/* A bag of arguments has no identity: its `id` is just one of them. */
bool is_bag(Machine *m, Value *value);
/* The part of a request that the field is, when it is the first on its path to hold outside text. */
RequestPart request_part_of(const Value *field);

/* dependence.c */
Uncovered walk_write(Machine *m, const Event *keyed, const Event *write, Value *also);
/* The input, or those of its fields that count, with no place of use. */
Uncovered walk_input(KeyContent key, Value *input);
/* The field that names the tenant in a plain record of arguments; NULL when there is none. */
const Member *tenant_member(Machine *m, Value *record);

/* standing.c */
typedef enum {
    NOT_AN_INPUT,
    DOUBTFUL, /* a receiver's field, which is an input if some caller fills it from a request */
    SURE,
} Standing;

/* `as_data` is set where it is compared, computed with or written into a query, as no service would be. */
Standing standing_of(const KeyContent *key, Value *input, bool as_data);
bool is_service(Machine *m, Value *value);

/* hole.c. The tenant word of a tenant, or of what stands for one, such as `org_key` or `tenant_db`. */
Sym tenant_behind(Machine *m, Value *value);

/* What earlier waves of tracing have learnt of the project. It does not change while a wave runs, so any
 * thread may read it and every run sees the same. */
#pragma once

#include <pthread.h>

#include "base/map.h"
#include "trace/operation.h"

/* A lead is a name through which other code can reach the cache: a wrapper, its class, or what holds a
 * client. A common one, such as `get`, says little without its receiver. */
typedef enum { LEAD_NONE, LEAD_COMMON, LEAD_RARE } LeadKind;

/* A function whose operations its callers may complete. */
typedef struct {
    uint32_t guesses;   /* how many callers deep it is, when none of them was needed for certain */
    uint64_t signature; /* of its open operations */
} Wrapper;

/* Callers that may have nothing to add to a key are traced this far up. */
enum { MOST_GUESSES = 2, WHOLE = MOST_GUESSES + 1 };

/* The statements of a unit's top level that give each global its value. */
typedef struct {
    Map statements; /* from a name to a NodeList; a JavaScript export is `exports.NAME` */
    NodeList import_alls;
} Bindings;

typedef struct {
    Arena arena;
    Map facts;
    /* These are filled on first use, under the lock. */
    pthread_mutex_t lock;
    Arena bindings_arena;
    Map bindings;
} Knowledge;

void knowledge_free(Knowledge *knowledge);

/* What has been looked up, each once. */
typedef struct {
    Arena arena;
    Map seen;
    LIST(uint64_t) all;
} Topics;

/* From now on, what this thread looks up is added to the topics. NULL ends that. */
void knowledge_watch(Topics *topics);
/* Changes with what is known of the topics. */
uint64_t knowledge_digest(const Knowledge *knowledge, const uint64_t *topics, uint32_t count);

LeadKind knowledge_lead(const Knowledge *knowledge, Language language, Sym name);
void knowledge_add_lead(Knowledge *knowledge, SourceFile *from, Sym name, LeadKind kind);
void knowledge_add_leading_file(Knowledge *knowledge, const SourceFile *file);
/* A common lead, unless it is a lead already. */
void knowledge_add_companion(Knowledge *knowledge, SourceFile *from, Sym name);
bool knowledge_file_leads(const Knowledge *knowledge, const SourceFile *file);

/* NULL when the function is not one. */
const Wrapper *knowledge_wrapper(const Knowledge *knowledge, const Function *function);
FunctionList knowledge_wrappers_named(const Knowledge *knowledge, Language language, Sym name);
void knowledge_add_wrapper(Knowledge *knowledge, Function *function, Wrapper wrapper);
/* True when this is news. */
bool knowledge_add_wrapper_name(Knowledge *knowledge, Function *function, Sym name);

/* Whether some method of the class takes keys from its callers. */
bool knowledge_wraps(const Knowledge *knowledge, const Class *class_);

/* For the operation that a root has on this path: its `guesses`, or WHOLE when no caller can add to it. */
void knowledge_add_path(Knowledge *knowledge, uint64_t path, uint32_t guesses);
/* NULL when no root has one. */
const uint32_t *knowledge_path(const Knowledge *knowledge, uint64_t path);
/* Equal for operations that make the same calls. */
uint64_t path_identity(const Site *steps, uint32_t count, uint64_t start);

const Bindings *knowledge_bindings(Knowledge *knowledge, const Unit *unit);
/* Defined in bindings.c. */
Bindings *bindings_of_unit(Arena *arena, const Unit *unit);

/* Each fact is filed under a topic, which is a number that is the same in every run. */
#include "trace/knowledge.h"

#include "base/hash.h"

typedef enum { OF_LEAD, OF_LEADING_FILE, OF_WRAPPER, OF_WRAPPER_NAME, OF_WRAPPER_CLASS, OF_PATH } TopicKind;

typedef struct {
    uint64_t digest; /* of what a root can see of it; never 0 */
    union {
        LeadKind lead;
        Wrapper wrapper;
        FunctionList functions;
        uint32_t guesses;
    };
} Fact;

static _Thread_local Topics *thread_topics;

void knowledge_free(Knowledge *knowledge)
{
    arena_free(&knowledge->arena);
    arena_free(&knowledge->bindings_arena);
}

static uint64_t topic_of(TopicKind kind, uint64_t subject)
{
    return hash_mix(subject, kind) | 1;
}

static uint64_t name_topic(TopicKind kind, Language language, Sym name)
{
    return topic_of(kind, sym_hash(name) + language);
}

static uint64_t function_key(const Function *function)
{
    return location_identity((Location){function->file, function->span});
}

void knowledge_watch(Topics *topics)
{
    thread_topics = topics;
}

static const Fact *look_up(const Knowledge *knowledge, uint64_t topic)
{
    Topics *asked = thread_topics;
    if (asked && map_add(&asked->arena, &asked->seen, topic))
        PUSH(&asked->arena, asked->all, topic);
    return map_find(&knowledge->facts, topic);
}

uint64_t knowledge_digest(const Knowledge *knowledge, const uint64_t *topics, uint32_t count)
{
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Fact *fact = map_find(&knowledge->facts, topics[i]);
        digest = hash_mix(digest, fact ? fact->digest : 0);
    }
    return digest;
}

static Fact *fact_for(Knowledge *knowledge, uint64_t topic)
{
    void **slot = map_slot(&knowledge->arena, &knowledge->facts, topic);
    if (!*slot)
        *slot = arena_copy(&knowledge->arena, &(Fact){.digest = 1, .functions = {0}}, sizeof(Fact));
    return *slot;
}

LeadKind knowledge_lead(const Knowledge *knowledge, Language language, Sym name)
{
    const Fact *fact = name ? look_up(knowledge, name_topic(OF_LEAD, language, name)) : NULL;
    return fact ? fact->lead : LEAD_NONE;
}

void knowledge_add_lead(Knowledge *knowledge, SourceFile *from, Sym name, LeadKind kind)
{
    *fact_for(knowledge, name_topic(OF_LEAD, from->language, name)) = (Fact){1 + kind, .lead = kind};
}

void knowledge_add_leading_file(Knowledge *knowledge, const SourceFile *file)
{
    fact_for(knowledge, topic_of(OF_LEADING_FILE, sym_hash(file->path)));
}

void knowledge_add_companion(Knowledge *knowledge, SourceFile *from, Sym name)
{
    if (!knowledge_lead(knowledge, from->language, name))
        knowledge_add_lead(knowledge, from, name, LEAD_COMMON);
}

bool knowledge_file_leads(const Knowledge *knowledge, const SourceFile *file)
{
    return file && look_up(knowledge, topic_of(OF_LEADING_FILE, sym_hash(file->path)));
}

const Wrapper *knowledge_wrapper(const Knowledge *knowledge, const Function *function)
{
    const Fact *fact =
        function->file ? look_up(knowledge, topic_of(OF_WRAPPER, function_key(function))) : NULL;
    return fact ? &fact->wrapper : NULL;
}

FunctionList knowledge_wrappers_named(const Knowledge *knowledge, Language language, Sym name)
{
    const Fact *fact = name ? look_up(knowledge, name_topic(OF_WRAPPER_NAME, language, name)) : NULL;
    return fact ? fact->functions : (FunctionList){0};
}

void knowledge_add_wrapper(Knowledge *knowledge, Function *function, Wrapper wrapper)
{
    *fact_for(knowledge, topic_of(OF_WRAPPER, function_key(function))) =
        (Fact){1 + wrapper.guesses, .wrapper = wrapper};
    if (function->owner_name && !wrapper.guesses && !(function->flags & (FN_CONSTRUCTOR | FN_STATIC)))
        fact_for(knowledge, name_topic(OF_WRAPPER_CLASS, function->file->language, function->owner_name));
}

bool knowledge_wraps(const Knowledge *knowledge, const Class *class_)
{
    return class_->name &&
           look_up(knowledge, name_topic(OF_WRAPPER_CLASS, class_->file->language, class_->name));
}

uint64_t path_identity(const Site *steps, uint32_t count, uint64_t start)
{
    for (uint32_t i = 0; i < count; i++)
        start = hash_mix(start, location_identity(steps[i].at)) | 1;
    return start;
}

void knowledge_add_path(Knowledge *knowledge, uint64_t path, uint32_t guesses)
{
    *fact_for(knowledge, topic_of(OF_PATH, path)) = (Fact){1 + guesses, .guesses = guesses};
}

const uint32_t *knowledge_path(const Knowledge *knowledge, uint64_t path)
{
    const Fact *fact = look_up(knowledge, topic_of(OF_PATH, path));
    return fact ? &fact->guesses : NULL;
}

bool knowledge_add_wrapper_name(Knowledge *knowledge, Function *function, Sym name)
{
    Fact *fact = fact_for(knowledge, name_topic(OF_WRAPPER_NAME, function->file->language, name));
    EACH(known, fact->functions)
        if (function_key(*known) == function_key(function))
            return false;
    PUSH(&knowledge->arena, fact->functions, function);
    /* Whoever is given the function can read all of its unit. */
    fact->digest = hash_mix(hash_mix(fact->digest, function_key(function)), function->unit->version) | 1;
    return true;
}

const Bindings *knowledge_bindings(Knowledge *knowledge, const Unit *unit)
{
    pthread_mutex_lock(&knowledge->lock);
    void **slot = map_slot(&knowledge->bindings_arena, &knowledge->bindings, KEY_OF(unit));
    if (!*slot)
        *slot = bindings_of_unit(&knowledge->bindings_arena, unit);
    const Bindings *bindings = *slot;
    pthread_mutex_unlock(&knowledge->lock);
    return bindings;
}

#include "trace/knowledge.h"

#include "base/hash.h"

void knowledge_free(Knowledge *knowledge)
{
    arena_free(&knowledge->arena);
    arena_free(&knowledge->bindings_arena);
}

uint64_t location_identity(Location at)
{
    return hash_mix(hash_mix(at.file ? sym_hash(at.file->path) : 0, at.span.start), at.span.end);
}

static uint64_t name_key(Language language, Sym name)
{
    return KEY_OF(name) + ((uint64_t)language << 60);
}

static uint64_t function_key(const Function *function)
{
    return location_identity((Location){function->file, function->span});
}

LeadKind knowledge_lead(const Knowledge *knowledge, Language language, Sym name)
{
    const LeadKind *kind = map_find(&knowledge->leads, name_key(language, name));
    return kind ? *kind : LEAD_NONE;
}

void knowledge_add_lead(Knowledge *knowledge, SourceFile *from, Sym name, LeadKind kind)
{
    *map_slot(&knowledge->arena, &knowledge->leads, name_key(from->language, name)) =
        arena_copy(&knowledge->arena, &kind, sizeof kind);
}

void knowledge_add_leading_file(Knowledge *knowledge, const SourceFile *file)
{
    map_add(&knowledge->arena, &knowledge->leading_files, KEY_OF(file));
}

void knowledge_add_companion(Knowledge *knowledge, SourceFile *from, Sym name)
{
    if (!knowledge_lead(knowledge, from->language, name))
        knowledge_add_lead(knowledge, from, name, LEAD_COMMON);
}

bool knowledge_file_leads(const Knowledge *knowledge, const SourceFile *file)
{
    return map_find(&knowledge->leading_files, KEY_OF(file)) != NULL;
}

const Wrapper *knowledge_wrapper(const Knowledge *knowledge, const Function *function)
{
    return function->file ? map_find(&knowledge->wrappers, function_key(function)) : NULL;
}

FunctionList knowledge_wrappers_named(const Knowledge *knowledge, Language language, Sym name)
{
    const FunctionList *list = map_find(&knowledge->wrappers_by_name, name_key(language, name));
    return list ? *list : (FunctionList){0};
}

void knowledge_add_wrapper(Knowledge *knowledge, Function *function, Wrapper wrapper)
{
    void **slot = map_slot(&knowledge->arena, &knowledge->wrappers, function_key(function));

    *slot = arena_copy(&knowledge->arena, &wrapper, sizeof wrapper);
    if (function->owner_name && !wrapper.guesses && !(function->flags & (FN_CONSTRUCTOR | FN_STATIC)))
        map_add(&knowledge->arena, &knowledge->wrapper_classes,
                name_key(function->file->language, function->owner_name));
}

bool knowledge_wraps(const Knowledge *knowledge, const Class *class_)
{
    return class_->name &&
           map_find(&knowledge->wrapper_classes, name_key(class_->file->language, class_->name));
}

uint64_t path_identity(const Site *steps, uint32_t count, uint64_t start)
{
    for (uint32_t i = 0; i < count; i++)
        start = hash_mix(start, location_identity(steps[i].at)) | 1;
    return start;
}

void knowledge_add_path(Knowledge *knowledge, uint64_t path, uint32_t guesses)
{
    *map_slot(&knowledge->arena, &knowledge->paths, path) =
        arena_copy(&knowledge->arena, &guesses, sizeof guesses);
}

const uint32_t *knowledge_path(const Knowledge *knowledge, uint64_t path)
{
    return map_find(&knowledge->paths, path);
}

bool knowledge_add_wrapper_name(Knowledge *knowledge, Function *function, Sym name)
{
    uint64_t key = name_key(function->file->language, name);
    void **slot = map_slot(&knowledge->arena, &knowledge->wrappers_by_name, key);
    FunctionList *list = *slot ? *slot : (*slot = NEW(&knowledge->arena, FunctionList));
    EACH(known, *list)
        if (function_key(*known) == function_key(function))
            return false;
    PUSH(&knowledge->arena, *list, function);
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

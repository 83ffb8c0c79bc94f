/* Finds the method behind a call: by the receiver's class or row, then by its name, and last by a guess. */
#include <ctype.h>

#include "base/words.h"
#include "trace/machine.h"

/* The most implementations that one call through an interface is taken to reach. */
enum { MOST_IMPLEMENTATIONS = 4 };

/* What the code calls the receiver. */
static Sym receiver_name(const Call *call)
{
    const Node *node = call->receiver_node;
    while (node &&
           (node->kind == N_CALL || node->kind == N_INDEX || node->kind == N_DEREF || node->kind == N_CAST))
        node = node->kids[0];
    return node && (node->kind == N_NAME || node->kind == N_FIELD) ? last_component(node->name)
                                                                   : value_leaf(call->receiver);
}

/* The word that makes a name a client's: `redis` for `redisClient`, but not for `redisConfig`. */
static Sym store_word(Machine *m, Sym name)
{
    uint32_t traits = meaning(m, name).traits;
    if (!(traits & NAMES_STORE) || (traits & NAMES_IN_PROCESS))
        return NULL;
    Word last = word_last(name);
    if (!(traits & NAMES_SERVICE) &&
        !word_in(last, "redis valkey ioredis predis memcache memcached cache instance interface wrapper"))
        return NULL;
    if (word_in(last, "res response resp reply stats metrics logger log registry"))
        return NULL;
    return traits & NAMES_REDIS ? SYM("redis") : traits & NAMES_MEMCACHED ? SYM("memcached") : SYM("cache");
}

static Sym receiver_word(Machine *m, const Call *call)
{
    const Sym candidates[] = {type_name(call->receiver), receiver_name(call), value_leaf(call->receiver)};
    /* As in `statRedis = metrics.NewGauge(...)`. */
    if (call->receiver->kind == V_CALL &&
        word_in(word_last(call->receiver->name), "int float string bool counter gauge histogram vec"))
        return NULL;
    Sym found = NULL;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        Sym word = store_word(m, candidates[i]);
        if (word && (!found || found == SYM("cache")))
            found = word;
    }
    return names(m, candidates[0], NAMES_IN_PROCESS) ? NULL : found;
}

static bool may_reach_cache(Machine *m, const Call *call)
{
    return apis_is_client_method(m->apis, m->language, call->name) ||
           knowledge_wrappers_named(m->knowledge, m->language, call->name).count;
}

static bool is_distinctive(Machine *m, Sym method)
{
    const RedisCommand *command = apis_command(m->apis, method);
    return command && command->distinctive;
}

/* A library's own type or product is known not to be a client, or it would have a row. */
static bool comes_from_library(Machine *m, Value *receiver)
{
    if (receiver->class_ && receiver->class_->kind == V_EXTERNAL)
        return !store_word(m, type_name(receiver));
    const Value *root = path_root(receiver);
    return root->kind == V_CALL && !(root->flags & IS_PENDING) && root->kids[0]->kind == V_EXTERNAL &&
           root == receiver;
}

/* An interface whose method returns a client library's type stands for that library's client. */
static Sym result_word(Machine *m, const Call *call)
{
    Class *class_ = m->language == LANG_GO ? class_of(m, call->receiver, false) : NULL;
    const Function *method = class_ ? class_find(m, class_, call->name, false).method : NULL;
    const Node *type =
        method && (method->flags & FN_ABSTRACT) && method->result ? method->result->reference : NULL;
    Sym word = type && type->kind == N_FIELD && type->kids[0]->kind == N_NAME
                   ? store_word(m, type->kids[0]->name)
                   : NULL;
    return word == SYM("cache") ? NULL : word;
}

static Value *call_guessed(Machine *m, Call *call, bool is_own_class)
{
    Value *receiver = call->receiver;
    Sym word = result_word(m, call);
    if (!word)
        word = receiver_word(m, call);
    if (!is_own_class && is_distinctive(m, call->name) && (word ? word == SYM("cache") : !receiver->class_))
        word = SYM("redis");
    bool is_weak = word == SYM("cache");
    if (!word || (receiver->flags & HAS_HIT) ||
        (is_weak && (is_own_class || call->is_not_awaited || comes_from_library(m, receiver))))
        return NULL;
    /* A gauge that is named for Redis is set to a number, with no key. */
    if (call->arguments.count == 1 && argument(m, call, 0)->kind == V_NUMBER &&
        word_in(word_first(call->name), "set add"))
        return NULL;
    /* Only a dictionary's `get` takes a default. */
    if (word == SYM("redis") && m->language == LANG_PYTHON && call->name == SYM("get") &&
        call->arguments.count > 1)
        return NULL;
    if (receiver->kind == V_EXTERNAL && apis_describes_module(m->apis, m->language, receiver->name))
        return NULL;
    const Kind *kind = apis_guess(m->apis, m->language, word, call->name);
    if (!kind && word == SYM("memcached"))
        kind = apis_guess(m->apis, m->language, SYM("redis"), call->name);
    if (!kind)
        return NULL;
    Value *client = object_new(m, VALUE(m, V_MAP, NULL,
                                        VALUE(m, V_PAIR, NULL, string_value(m, SYM("backend")),
                                              string_value(m, is_weak ? kind->backend : word))));
    client->row_kind = kind;
    client->origin = frozen(m, receiver);
    client->label = is_weak ? receiver_name(call) : NULL;
    return call_row(m, apis_member(m->apis, kind, ROW_CALL, call->name), client, call);
}

static bool has_all_methods(Machine *m, Class *class_, const Class *interface)
{
    EACH(method, interface->methods)
        if (!class_find(m, class_, (*method)->name, false).method &&
            !program_defining(m->program, m->language, (*method)->name).count)
            return false;
    return true;
}

static bool implements(Machine *m, const Function *function, Class *declared, const Function *abstract)
{
    Class *owner = owner_of(m, function);
    if (!owner)
        return false;
    if (m->language != LANG_GO)
        return class_extends(m, owner, declared->name);
    bool is_telling = is_wanted(m, function->name) || names(m, declared->name, NAMES_STORE) ||
                      in_same_folder(declared->file, function->file);
    return is_telling && abstract && abstract->parameters.count == function->parameters.count &&
           has_all_methods(m, owner, declared);
}

/* With no type to go by, the names must tell. */
static bool is_likely(Machine *m, const Function *function, const Call *call)
{
    bool is_static = function->owner_name && (function->flags & FN_STATIC);
    if (!is_static && knowledge_lead(m->knowledge, m->language, call->name) == LEAD_RARE)
        return true;
    if (!function->owner_name)
        return function->name != call->name && (m->language == LANG_C || m->language == LANG_GO);
    Sym name = receiver_name(call);
    return word_first(function->owner_name).length && name_has_phrase(name, function->owner_name)
               ? true
               : receiver_word(m, call) && !call->is_not_awaited &&
                     names(m, function->owner_name, NAMES_STORE) &&
                     knowledge_wrappers_named(m->knowledge, m->language, call->name).count == 1;
}

typedef struct {
    FunctionList functions;
    Call *call;
} Candidates;

static Value *call_candidate(Machine *m, bool taken, void *context)
{
    Candidates c = *(Candidates *)context;
    if (!taken) {
        c.functions = (FunctionList){c.functions.items + 1, c.functions.count - 1, 0};
        return branch_on(m, c.functions.count > 1 ? unknown_value(m) : bool_value(m, true), call_candidate,
                         &c);
    }
    Function *function = c.functions.items[0];
    Class *owner = owner_of(m, function);
    Value *origin = frozen(m, c.call->receiver);
    Value *self =
        owner ? symbolic_instance(m, is_symbolic(origin) ? origin : VALUE(m, V_OPAQUE, NULL, origin), owner)
              : NULL;
    Call call = *c.call;
    return call_function(m, function, self, &call);
}

static Value *call_any_of(Machine *m, FunctionList functions, Call *call)
{
    if (!functions.count)
        return NULL;
    return branch_on(m, functions.count > 1 ? unknown_value(m) : bool_value(m, true), call_candidate,
                     &(Candidates){functions, call});
}

/* A decorator's inner store is not the decorator again. */
static bool is_class_running(const Machine *m, const Function *method)
{
    for (const Frame *frame = m->frame; frame && method->owner_name; frame = frame->caller)
        if (frame->function && frame->function->owner_name == method->owner_name &&
            frame->function->file == method->file)
            return true;
    return false;
}

static Value *call_wrapper_by_name(Machine *m, Call *call, Class *declared, const Function *abstract)
{
    FunctionList all = knowledge_wrappers_named(m->knowledge, m->language, call->name);
    FunctionList fitting = {0};
    EACH(function, all) {
        bool is_reachable =
            (*function)->owner_name || (*function)->name != call->name || m->language == LANG_JS;
        if (fitting.count < MOST_IMPLEMENTATIONS && is_reachable &&
            !(declared && is_class_running(m, *function)) &&
            (declared && (*function)->owner_name ? implements(m, *function, declared, abstract)
                                                 : is_likely(m, *function, call)))
            PUSH(m->arena, fitting, *function);
    }
    return call_any_of(m, fitting, call);
}

/* A method that is needed for a key, and that only one class of the project has. */
static Value *call_only_definition(Machine *m, Call *call, Class *declared)
{
    enum { MOST_FILES = 3 };
    FileList files = program_defining(m->program, m->language, call->name);
    FunctionList found = {0};
    for (uint32_t i = 0; i < files.count && files.count <= MOST_FILES; i++) {
        Unit *unit = program_unit(m->program, files.items[i]);
        EACH(function, unit->functions)
            if ((*function)->name == call->name && (*function)->owner_name &&
                (*function)->file == unit->file && !((*function)->flags & FN_ABSTRACT) &&
                misfit_count(*function, call) == 0)
                PUSH(m->arena, found, *function);
    }
    bool is_telling = declared || word_first(call->name).text != word_last(call->name).text;
    bool builds_key = names(m, call->name, NAMES_PIECE) || word_in(word_last(call->name), "name");
    return found.count == 1 && (is_telling || builds_key) ? call_any_of(m, found, call) : NULL;
}

/* A method that text does not have is one of a named type or an enum, declared beside the constant. */
static Value *call_on_named_constant(Machine *m, Call *call)
{
    const SourceFile *home = call->receiver->at.file;
    FileList files = program_defining(m->program, m->language, call->name);
    FunctionList found = {0};
    EACH(file, files) {
        if (!home || !in_same_folder(home, *file))
            continue;
        EACH(function, program_unit(m->program, *file)->functions) {
            const Class *owner = (*function)->name == call->name ? owner_of(m, *function) : NULL;
            if (owner && (m->language == LANG_GO ? !owner->members.count : owner->bases.count > 0) &&
                !((*function)->flags & FN_ABSTRACT) && (*function)->file == *file)
                PUSH(m->arena, found, *function);
        }
    }
    return found.count == 1 ? call_function(m, found.items[0], call->receiver, call) : NULL;
}

static Value *call_fallback(Machine *m, Class *class_, Call *call)
{
    Found found = m->language == LANG_PHP ? class_find(m, class_, SYM("__call"), false) : (Found){0};
    if (!found.method)
        return NULL;
    Call indirect = {.name = found.method->name, .receiver = call->receiver};
    add_argument(m, &indirect, string_value(m, call->name));
    add_argument(m, &indirect, list_of(m, positional_from(m, call, 0)));
    return knowledge_wrapper(m->knowledge, found.method)
               ? call_function(m, found.method, call->receiver, &indirect)
               : NULL;
}

static Value *call_on_instance(Machine *m, Class *class_, Call *call, bool *pending)
{
    Value *receiver = call->receiver;
    Found found = class_find(m, class_, call->name, false);
    *pending = found.pending;
    if (found.method && (found.method->flags & FN_GETTER))
        return call_value(m, member(m, receiver, call->name), call);
    bool has_body = found.method && !(found.method->flags & FN_ABSTRACT);
    if (found.method)
        consult(m, receiver, call->name);
    const Row *row = !has_body && found.library_base
                         ? apis_member(m->apis, found.library_base->row_kind, ROW_CALL, call->name)
                         : NULL;
    if (row)
        return call_row(m, row,
                        is_client(found.library_base) || receiver->kind != V_OBJECT ? found.library_base
                                                                                    : receiver,
                        call);
    bool is_own = receiver == m->frame->self;
    Value *result = NULL;
    if (has_body) {
        bool is_network_client = !is_own && !knowledge_wrapper(m->knowledge, found.method) &&
                                 !knowledge_file_leads(m->knowledge, found.method->file) && class_->name &&
                                 store_word(m, class_->name);
        result = is_network_client ? call_guessed(m, call, true) : NULL;
        return result
                   ? result
                   : call_function(m, found.method,
                                   found.method->flags & FN_STATIC ? class_value(m, class_) : receiver, call);
    }
    if (found.member && (found.member->initial || !is_symbolic(receiver))) {
        Value *field = member(m, receiver, call->name);
        if (field->kind == V_FUNCTION)
            return call_value(m, field, call);
    }
    if (!is_own)
        result = call_wrapper_by_name(m, call, found.member ? NULL : class_, found.method);
    if (!result && !found.method && !found.member)
        result = call_fallback(m, class_, call);
    if (!result && !is_own && !found.member)
        result = call_guessed(m, call, !found.method);
    if (!result && found.method && !is_own && map_find(m->demanded, KEY_OF(call->name)))
        result = call_only_definition(m, call, class_);
    if (!result && found.method) {
        result = call_unknown(m, receiver, call, !map_find(m->demanded, KEY_OF(call->name)));
        result = typed(m, is_own && result->kind > V_LAZY ? flagged(result, IS_ABSTRACT) : result,
                       found.method->result, found.method->unit);
    }
    return result;
}

static Value *call_kind_row(Machine *m, const Kind *kind, Call *call)
{
    const Row *row = apis_member(m->apis, kind, ROW_CALL, call->name);
    return row ? call_row(m, row, call->receiver, call) : NULL;
}

/* A module, a class or a library's path: the method is a member like any other. */
static Value *call_on_namespace(Machine *m, Call *call)
{
    Value *receiver = call->receiver;
    if (receiver->kind == V_EXTERNAL && !has_row(m, sym_printf("%s.%s", receiver->name, call->name))) {
        Value *value = external_value(m, receiver);
        if (value->kind != V_EXTERNAL) {
            call->receiver = value;
            return call_method(m, call);
        }
        Value *result = call_guessed(m, call, false);
        if (result)
            return result;
    }
    Value *callee = member(m, receiver, call->name);
    if (receiver->kind == V_CLASS && callee->kind == V_FUNCTION && !callee->closure->self &&
        m->language != LANG_PYTHON)
        callee = function_value(m, callee->closure->function, m->frame->self ? m->frame->self : receiver);
    if (callee->kind == V_LAZY && receiver->kind == V_LAZY && m->language != LANG_PHP) {
        Value *result = call_kind_row(m, apis_kind(m->apis, m->language, SYM("any")), call);
        if (result)
            return result;
    }
    Call plain = *call;
    plain.receiver = NULL;
    return call_value(m, callee, &plain);
}

static Value *resolved_receiver(Machine *m, Value *receiver, Call *call)
{
    for (int hops = 0; hops < 4 && (receiver->kind == V_POINTER ||
                                    (receiver->kind == V_SAME && receiver->name == SYM("default")));
         hops++) {
        if (receiver->kind == V_POINTER)
            call->receiver_place = receiver->place;
        receiver = receiver->kind == V_POINTER ? load(m, receiver->place) : receiver->kids[0];
    }
    call->receiver = receiver;
    bool is_sought = is_wanted(m, call->name) ||
                     (may_reach_cache(m, call) && (receiver_word(m, call) || is_distinctive(m, call->name)));
    if (is_sought)
        receiver = force(m, receiver);
    if (receiver->kind == V_MODULE)
        receiver = module_value(m, receiver, call->name);
    if (is_sought && receiver->class_ && receiver->class_->kind == V_LAZY && is_symbolic(receiver))
        receiver = instance_of(m, receiver, force(m, receiver->class_));
    bool is_named_client = word_in(word_last(receiver_name(call)), "client conn connection") ||
                           word_in(word_last(value_leaf(receiver)), "client clients conn connection");
    bool is_own_field =
        receiver->kind == V_FIELD && (receiver->flags & IS_PENDING) && class_of(m, receiver->kids[0], false);
    bool is_lead = receiver->kind == V_CALL && knowledge_lead(m->knowledge, m->language, receiver->name);
    if ((receiver->flags & HAS_PENDING) && is_symbolic(receiver) && may_reach_cache(m, call) &&
        (is_sought || is_lead || is_own_field || is_named_client))
        PUSH(m->arena, m->receivers, receiver);
    return receiver;
}

static Value *call_own_function(Machine *m, Call *call)
{
    Value *receiver = call->receiver;
    Value *field = own_field(m, receiver->kind == V_FUNCTION ? receiver->cell->value : receiver, call->name);
    if (!field || (m->language == LANG_PHP && receiver->class_) ||
        (m->language == LANG_PYTHON && field->kind != V_FUNCTION && !receiver->class_))
        return NULL;
    if (is_symbolic(field) && field->kind > V_LAZY &&
        knowledge_wrappers_named(m->knowledge, m->language, call->name).count)
        return NULL;
    if (field->kind == V_FUNCTION && m->language == LANG_JS && !field->closure->self &&
        !field->closure->target && !field->closure->row) {
        field->closure->called = true;
        Closure bound = *field->closure;
        bound.self = receiver;
        field = closure_value(m, bound);
    }
    Call plain = *call;
    plain.receiver = NULL;
    return call_value(m, field, &plain);
}

static Value *call_on(Machine *m, Value *arm, void *context)
{
    Call call = *(Call *)context;
    Value *receiver = call.receiver = resolved_receiver(m, arm, &call);
    if (receiver->kind == V_CHOICE)
        return call_method(m, &call);
    if (receiver->kind >= V_CLASS && receiver->kind <= V_LAZY)
        return call_on_namespace(m, &call);
    Value *result = call_own_function(m, &call);
    if (!result && receiver->row_kind)
        result = call_kind_row(m, receiver->row_kind, &call);
    bool may_be_named =
        receiver->kind == V_STRING && !m->frame->row &&
        (m->language == LANG_GO || (m->language == LANG_PYTHON && call.arguments.count &&
                                    !apis_member(m->apis, kind_of(m, receiver), ROW_CALL, call.name)));
    if (!result && may_be_named)
        result = call_on_named_constant(m, &call);
    if (result)
        return result;
    bool pending = receiver->class_ && receiver->class_->kind == V_LAZY;
    Class *class_ = class_of(m, receiver, is_wanted(m, call.name));
    if (class_)
        result = call_on_instance(m, class_, &call, &pending);
    const Kind *any = apis_kind(m->apis, m->language, SYM("any"));
    const Kind *kind = kind_of(m, receiver);
    const Value *inside = contents(m, receiver);
    bool is_unknown = !class_ && kind == any &&
                      (is_symbolic(inside) || inside->kind == V_NULL || (inside->flags & IS_UPDATED));
    if (!result && is_unknown && !pending && !(receiver->class_ && m->language != LANG_PHP))
        result = call_wrapper_by_name(m, &call, NULL, NULL);
    if (!result && (is_unknown || (is_client(receiver) && is_distinctive(m, call.name))))
        result = call_guessed(m, &call, false);
    /* A class that is not read yet may have a `format` or a `get` of its own. */
    bool may_be_own = pending && !class_ && kind == any && m->language != LANG_JS && call.arguments.count;
    if (!result && !receiver->row_kind && !may_be_own)
        result = call_kind_row(m, kind, &call);
    if (!result && kind != any && (receiver->row_kind || is_symbolic(inside)) && !is_client(receiver))
        result = call_kind_row(m, any, &call);
    if (result || receiver->kind == V_NULL)
        return result ? result : null_value(m);
    bool is_findable = is_unknown && !receiver->class_ && (receiver->flags & IS_INPUT) && !receiver->row_kind;
    if (is_findable && map_find(m->demanded, KEY_OF(call.name)))
        result = call_only_definition(m, &call, NULL);
    else
        pending |= is_findable && !names(m, call.name, NAMES_ID);
    return result ? result
                  : call_unknown(m, receiver, &call, pending && !map_find(m->demanded, KEY_OF(call.name)));
}

/* A choice with its unknown arms left out, where some other arm is a client; else NULL. */
static Value *clients_among(Machine *m, Value *value, int *budget)
{
    if (value->kind != V_CHOICE || !(value->flags & HAS_OBJECT) || --*budget < 0)
        return is_client(value) ? value : NULL;
    Value *arms[] = {clients_among(m, value->kids[1], budget), clients_among(m, value->kids[2], budget)};
    if (!arms[0] && !arms[1])
        return NULL;
    for (int i = 0; i < 2; i++)
        if (!arms[i])
            arms[i] = value->kids[i + 1]->kind == V_OBJECT && value->kids[i + 1]->class_ ? value->kids[i + 1]
                                                                                         : arms[1 - i];
    bool are_alike = arms[0]->kind == V_OBJECT && arms[1]->kind == V_OBJECT &&
                     arms[0]->row_kind == arms[1]->row_kind &&
                     arms[0]->cell->value->id == arms[1]->cell->value->id;
    return are_alike ? arms[0] : choice_of(m, value->kids[0], arms[0], arms[1]);
}

Value *call_method(Machine *m, Call *call)
{
    Value *clients = clients_among(m, refined(m, call->receiver), &(int){2 * MAX_ARMS});
    return each_arm(m, clients ? clients : call->receiver, call_on, call);
}

/* A call whose body is out of sight. Its result depends on its arguments, it runs the closures that it is
 * given, and it may change what it can reach. */
#include <ctype.h>
#include <string.h>

#include "base/words.h"
#include "trace/machine.h"

static bool carries_input(Machine *m, Value *value)
{
    value = frozen(m, value);
    return (value->flags & (HAS_INPUT | HAS_SOURCE | HAS_HIT)) &&
           !((value->flags & IS_INPUT) && names(m, value_leaf(value), NAMES_CONTEXT | NAMES_SERVICE));
}

Value *ambient_getter(Machine *m, Sym name, Sym owner, const Call *call)
{
    if (call->is_new || call->discarded)
        return NULL;
    Sym leaf = last_component(name);
    if (name_has_word(leaf, "anonymous system"))
        return NULL;
    Meaning means = meaning(m, leaf);
    if (!means.tenant && !means.subject) {
        /* As in `TenantContext::id()`. */
        bool gives_owner =
            names(m, leaf, NAMES_IDENTITY) || word_in(word_last(leaf), "current get context ctx");
        if (!gives_owner || (!owner && leaf == name))
            return NULL;
        name = owner && leaf == name ? sym_printf("%s::%s", owner, leaf) : name;
        means = meaning(m, owner ? owner : sym_n(name, sym_length(name) - sym_length(leaf)));
        if (!means.tenant && !(means.subject && (means.traits & NAMES_GETTER)))
            return NULL;
    } else {
        name = leaf;
        if (!(means.traits & NAMES_GETTER) &&
            !(means.tenant && word_in(word_first(leaf), "tenant org organization workspace company resolve")))
            return NULL;
    }
    EACH(each, call->arguments)
        if (carries_input(m, each->value) || is_constant(each->value))
            return NULL;
    Value *state = input_new(m, FROM_AMBIENT, sym_printf("%s()", name));
    state->tenant = means.tenant;
    return state;
}

static bool only_reports(Machine *m, const Value *callee, const Call *call)
{
    Word first = word_first(call->name);
    bool is_logger =
        names(m, value_leaf(callee), NAMES_LOGGING) && names(m, value_leaf(callee), NAMES_SERVICE);
    return is_logger || (call->discarded && (names(m, call->name, NAMES_LOGGING) ||
                                             word_in(first, "print printf fprintf perror error info")));
}

/* `user.getId()` and `request.get("page")` read a field. */
static Value *accessed_field(Machine *m, const Call *call)
{
    Value *base = call->receiver ? frozen(m, call->receiver) : NULL;
    if (base && (base->flags & IS_UPDATED))
        base = base->kids[0]->kids[0];
    if (!base || !is_symbolic(base) || call->discarded)
        return NULL;
    Value *first = argument(m, call, 0);
    bool is_path = base->flags & IS_INPUT;
    bool is_service = names(m, value_leaf(base), NAMES_SERVICE);
    if (first->kind == V_STRING && is_path && !is_service && is_accessor(call->name) &&
        !carries_input(m, argument(m, call, 1))) {
        if (request_part(call->name) != REQUEST_OTHER || (base->kind == V_INPUT && base->op == FROM_REQUEST))
            base = symbolic_field(m, base,
                                  request_part(call->name) != REQUEST_OTHER ? call->name : SYM("headers"));
        return symbolic_field(m, base, first->name);
    }
    Meaning means = meaning(m, call->name);
    bool is_property = (means.tenant || means.subject || (means.traits & NAMES_IDENTITY)) &&
                       !(is_service && word_in(word_last(call->name), "ids"));
    EACH(each, call->arguments)
        if (!is_property || carries_input(m, each->value) || is_constant(each->value))
            return NULL;
    bool is_query = word_in(word_first(call->name),
                            "all fetch load find query list first count execute exec run render save next");
    if (!is_property && (!is_path || is_service || is_query))
        return NULL;
    return flagged(symbolic_field(m, base, call->name), IS_CALLED);
}

/* C spells the same as `get_param(request, "page")`. */
static Value *field_of_first(Machine *m, const Call *call)
{
    Value *first = argument(m, call, 0);
    if (m->language != LANG_C || call->receiver || call->arguments.count != 2 || !(first->flags & IS_INPUT) ||
        !names(m, value_leaf(first), NAMES_REQUEST))
        return NULL;
    Call method = {.name = call->name, .receiver = first, .discarded = call->discarded};
    add_argument(m, &method, argument(m, call, 1));
    return accessed_field(m, &method);
}

typedef struct {
    Value *function, *source;
    bool is_route;
} Callback;

static Value *run_callback(Machine *m, bool taken, void *context)
{
    Callback *callback = context;
    if (!taken)
        return null_value(m);
    const Function *function = callback->function->closure->function;
    Call call = {.name = callee_name(callback->function)};
    for (uint32_t i = 0; function && function->file && i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        Value *value = parameter_input(m, function, parameter);
        bool is_plain = value->kind == V_INPUT && value->op == FROM_PARAMETER && !callback->is_route;
        if (is_plain && names(m, value->name, NAMES_ERROR))
            value = VALUE(m, V_ERROR, NULL, callback->source);
        else if (is_plain && !names(m, value->name, NAMES_SERVICE | NAMES_CONTEXT))
            value = symbolic_item(m, V_INDEX, callback->source, number_value(m, i));
        add_argument(m, &call, value);
    }
    return call_value(m, callback->function, &call);
}

/* A thread's function is given the arguments that follow it. */
static Value *run_started_wrapper(Machine *m, const Call *call, uint32_t position)
{
    Value *function = call->arguments.items[position].value;
    Call started = {.name = callee_name(function)};
    for (uint32_t i = position + 1; i < call->arguments.count; i++)
        PUSH(m->arena, started.arguments, call->arguments.items[i]);
    return started.arguments.count >= function->closure->function->parameters.count && started.arguments.count
               ? call_value(m, function, &started)
               : NULL;
}

static Value *with_callbacks(Machine *m, const Call *call, Value *result)
{
    Value *first = argument(m, call, 0);
    bool is_route =
        first->kind == V_STRING && (*first->name == '/' || name_has_word(call->name, "handle route"));
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        Value *function = call->arguments.items[i].value;
        if (function->kind != V_FUNCTION)
            continue;
        const Closure *closure = function->closure;
        Value *given = NULL;
        if (closure->scope || closure->target)
            given = branch_on(m, unknown_value(m), run_callback, &(Callback){function, result, is_route});
        else if (knowledge_wrapper(m->knowledge, closure->function))
            given = run_started_wrapper(m, call, i);
        if (given && (given->flags & HAS_SYMBOL))
            result = VALUE(m, V_OPAQUE, NULL, result, given);
    }
    return result;
}

/* What a call leaves in an argument depends on the call, but a test of it says nothing of the result. */
static Value *left_by(Machine *m, Value *call)
{
    return unique(m, value_copy(m, call));
}

Value *touched(Machine *m, Value *old, void *context)
{
    Value *call = context;
    if (old->kind == V_MAP && (old->flags & HAS_HIT))
        old = map_of(m, (ValueList){0});
    /* An empty list is handed over to be filled. */
    if (old->kind == V_LIST && !old->count && m->language != LANG_C)
        return with_more(m, old, VALUE(m, V_SPREAD, NULL, left_by(m, call)));
    if (old->kind == V_LIST || old->kind == V_MAP)
        return with_more(m, old, VALUE(m, V_TOUCH, NULL, call));
    if (old->kind <= V_NUMBER || (old->kind == V_STRING && !sym_length(old->name)) || (old->flags & HAS_HIT))
        return left_by(m, call);
    Value *changed = VALUE(m, V_ABSORBED, NULL, old, call);
    changed->type = old->type;
    changed->class_ = old->class_;
    return flagged(changed, is_text(old) ? IS_TEXT : 0);
}

static Value *overwritten(Machine *m, Value *old, void *context)
{
    if (!(old->flags & IS_INPUT))
        return left_by(m, context);
    Value *result = flagged(VALUE(m, V_ABSORBED, NULL, old, (Value *)context), IS_OVERWRITTEN);
    result->type = old->type;
    result->class_ = old->class_;
    return result;
}

/* In C, a pointer that is not const may be there to take the result. */
static bool is_for_result(Machine *m, const Argument *each)
{
    const Value *value = each->value;
    if (m->language != LANG_C || !each->node || !(each->node->flags & NF_WRITABLE))
        return false;
    if (value->flags & HAS_HIT)
        return each->node->kind == N_NAME && each->node->type && each->node->type->kind != T_TEXT &&
               each->node->type->kind != T_RECORD && each->node->type->kind != T_UNKNOWN;
    if (!(value->flags & IS_INPUT))
        return false;
    bool is_string = is_text(value) && !(value->type && (value->type->flags & TF_POINTER));
    if (is_string || value->kind != V_INPUT)
        return names(m, value_leaf(value), NAMES_MECHANICS);
    return !value->tenant && !names(m, value->name, NAMES_SERVICE | NAMES_CONTEXT) &&
           !meaning(m, value->name).subject;
}

/* A C++ string or number can be writable only by being passed by reference. */
static bool is_passed_by_reference(const Node *node)
{
    const Type *type = node && (node->flags & NF_WRITABLE) && node->kind != N_CALL ? node->type : NULL;
    if (!type || (type->flags & TF_POINTER))
        return false;
    return type->kind == T_TEXT ? type->reference != NULL
                                : type->kind == T_INTEGER || type->kind == T_FLOAT || type->kind == T_BOOL;
}

/* As in `curl_setopt($handle, ...)` after `$handle = curl_init()`. */
static bool is_handle_of(const Call *call, const Value *value)
{
    while (value->kind == V_ABSORBED)
        value = value->kids[0];
    size_t family = strcspn(call->name, "_") + 1;
    return call->discarded && !call->receiver && value->kind == V_CALL &&
           !strncmp(call->name, value->name, family);
}

static bool may_change(Machine *m, const Call *call, const Argument *each)
{
    const Value *value = each->value;
    if (value->row_kind || value == m->frame->self || value->kind == V_FUNCTION)
        return false;
    bool is_writable = each->node && ((each->node->flags & NF_WRITABLE) || each->node->kind == N_ADDRESS);
    if (is_passed_by_reference(each->node))
        return true;
    if (m->language == LANG_C)
        return (is_writable || (!call->type && value->kind == V_OBJECT)) &&
               ((value->flags & HAS_OBJECT) || ((value->flags & HAS_SOURCE) && !is_text(value)));
    return (m->language == LANG_PHP && is_handle_of(call, value)) || value->kind == V_POINTER ||
           (value->kind == V_OBJECT && (call->discarded || m->language == LANG_GO) &&
            contents(m, (Value *)value)->count == 0);
}

/* A library's writer or hasher keeps its text in `content`. */
static void touch_argument(Machine *m, const Argument *each, Value *call)
{
    const Place *place = argument_place(m, each->node, each->value);
    if (each->value->row_kind)
        place = arena_copy(m->arena, &(Place){.base = place, .key = string_value(m, SYM("content"))},
                           sizeof(Place));
    replace_contents(m, place, touched, call);
}

/* As in `apply_discounts(cart, coupon)`, where the cart was loaded or made here. */
static bool is_worked_on(Machine *m, const Call *call, const Argument *each)
{
    if (!call->discarded || each != call->arguments.items || call->arguments.count < 2 || !each->node ||
        each->node->kind != N_NAME)
        return false;
    Value *inside = contents(m, each->value);
    return (bare(inside)->kind == V_CALL || (inside->flags & IS_UPDATED)) &&
           !(inside->flags & (HAS_HIT | IS_INPUT)) &&
           word_in(word_first(call->name),
                   "apply fill populate attach enrich annotate decorate translate localize");
}

void absorb_followed_call(Machine *m, const Call *call)
{
    if (m->dead || !call->arguments.count || !is_worked_on(m, call, call->arguments.items))
        return;
    ValueList given = {0};
    EACH(each, call->arguments)
        PUSH(m->arena, given, each->value);
    touch_argument(m, call->arguments.items, value_new(m, V_OPAQUE, NULL, given.count, given.items));
}

static void apply_effects(Machine *m, const Call *call, Value *result, bool pending)
{
    if (names(m, call->name, NAMES_CHECK))
        return;
    EACH(each, call->arguments) {
        if (is_for_result(m, each))
            replace_contents(m, argument_place(m, each->node, each->value), overwritten, result);
        else if (may_change(m, call, each) || is_worked_on(m, call, each) ||
                 ((pending || (call->discarded && each->value->row_kind)) &&
                  own_field(m, each->value, SYM("content"))))
            touch_argument(m, each, result);
        else if ((pending && call->discarded && each->value->kind == V_OBJECT && !each->value->row_kind &&
                  each->value != m->frame->self))
            replace_contents(m, argument_place(m, each->node, each->value), touched, result);
    }
    Value *receiver = call->receiver;
    if (!receiver || !call->discarded || !call->arguments.count || receiver == m->frame->self ||
        receiver->row_kind)
        return;
    bool is_shared = (receiver->flags & IS_INPUT) && names(m, value_leaf(receiver), NAMES_CONTEXT);
    if (!is_shared &&
        (receiver->kind > V_LAZY || receiver->kind == V_OBJECT || (receiver->flags & IS_UPDATED)) &&
        !(receiver->flags & HAS_HIT))
        replace_contents(m, argument_place(m, call->receiver_node, receiver), touched, result);
}

/* A project's own printf, known by its attribute or by its name and its arguments. */
static Value *as_printf(Machine *m, const Value *callee, const Call *call)
{
    bool is_declared = callee->kind == V_FUNCTION && callee->closure->function &&
                       (callee->closure->function->flags & FN_PRINTF);
    return m->language == LANG_C ? call_own_printf(m, call, is_declared) : NULL;
}

/* How many of the frames were entered only because they were demanded. */
static int demanded_depth(const Machine *m)
{
    int depth = 0;
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        depth += !frame->row && frame->call && !frame->function->parent && frame->function != m->root &&
                 !knowledge_wrapper(m->knowledge, frame->function);
    return depth;
}

Value *call_unknown(Machine *m, Value *callee, Call *call, bool pending)
{
    if (only_reports(m, callee, call))
        return unknown_value(m);
    Value *result = as_printf(m, callee, call);
    if (!result)
        result = call_own_allocator(m, call);
    if (result)
        return result;
    result = call->receiver ? accessed_field(m, call) : field_of_first(m, call);
    if (result)
        return flagged(value_copy(m, result), pending ? IS_PENDING : 0);
    ValueList kids = {0};
    PUSH(m->arena, kids, call->receiver ? call->receiver : callee);
    EACH(each, call->arguments) {
        bool is_stale = each->value->kind == V_POINTER && (frozen(m, each->value)->flags & HAS_HIT);
        if (is_stale || is_for_result(m, each))
            continue;
        serve(m, each->value);
        PUSH(m->arena, kids,
             each->name && each->name != SYM("**")
                 ? VALUE(m, V_PAIR, NULL, string_value(m, each->name), each->value)
                 : each->value);
    }
    result = unique(m, value_new(m, V_CALL, call->name, kids.count, kids.items));
    if (result->kind != V_CALL)
        return result;
    result->number = demanded_depth(m);
    result->op = call->receiver != NULL;
    result->flags &= ~(uint32_t)HAS_UNSTABLE;
    if (!(result->flags & HAS_HIT)) {
        result->limit = ++m->sources;
        result->flags |= HAS_SOURCE;
    }
    if (call->is_new || (m->language == LANG_PYTHON && isupper((unsigned char)*call->name)))
        result->class_ = callee->kind == V_EXTERNAL || callee->kind == V_LAZY ? callee : NULL;
    flagged(result, pending ? IS_PENDING : 0);
    apply_effects(m, call, result, pending);
    if (call->discarded && m->language == LANG_PHP)
        add_to_output(m, result);
    return with_callbacks(m, call, result);
}

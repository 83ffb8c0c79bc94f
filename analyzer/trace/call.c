/* Calls: evaluates the arguments, and decides whether to follow the callee. Methods are in dispatch.c. */
#include <ctype.h>

#include "trace/machine.h"

void add_argument(Machine *m, Call *call, Value *value)
{
    PUSH(m->arena, call->arguments, (Argument){value, NULL, NULL});
}

void add_spread(Machine *m, Call *call, Value *collection)
{
    ValueList items = {0};
    add_items(m, &items, collection);
    EACH(item, items)
        add_argument(m, call, *item);
}

static void add_named_spread(Machine *m, Call *call, Value *map)
{
    ValueList entries = {0};
    add_entries(m, &entries, map);
    EACH(each, entries) {
        Value *entry = *each;
        if (entry->kind == V_PAIR && entry->kids[0]->kind == V_STRING)
            PUSH(m->arena, call->arguments, (Argument){entry->kids[1], entry->kids[0]->name, NULL});
        else
            PUSH(m->arena, call->arguments, (Argument){entry, SYM("**"), NULL});
    }
}

Value *argument(Machine *m, const Call *call, uint32_t position)
{
    EACH(each, call->arguments) {
        Value *value = each->value;
        if (each->name || value->kind == V_TOUCH)
            continue;
        if (value->kind == V_SPREAD)
            return item_of(m, value->kids[0], number_value(m, position));
        if (value->kind == V_REPEAT)
            return any_item(m, VALUE(m, V_LIST, NULL, value));
        if (!position--)
            return value;
    }
    return absent_value(m);
}

Value *named_argument(const Call *call, Sym name)
{
    EACH(each, call->arguments)
        if (each->name == name)
            return each->value;
    return NULL;
}

ValueList positional_from(Machine *m, const Call *call, uint32_t position)
{
    ValueList values = {0};
    EACH(each, call->arguments) {
        if (each->name)
            continue;
        if (position && each->value->kind != V_SPREAD && each->value->kind != V_REPEAT)
            position--;
        else
            PUSH(m->arena, values, each->value);
    }
    return values;
}

static void evaluate_arguments(Machine *m, const Node *node, Call *call)
{
    for (uint32_t i = 1; i < node->count; i++) {
        const Node *kid = node->kids[i];
        if (kid->kind == N_SPREAD)
            (kid->flags & NF_NAMED ? add_named_spread : add_spread)(m, call, evaluate(m, kid->kids[0]));
        else if (kid->kind == N_NAMED)
            PUSH(m->arena, call->arguments, (Argument){evaluate(m, kid->kids[0]), kid->name, kid->kids[0]});
        else
            PUSH(m->arena, call->arguments, (Argument){evaluate(m, kid), NULL, kid});
    }
    /* What the call then does is placed on its callee, which is short where the arguments may not be. */
    Span callee = node->kids[0]->span;
    if (!m->frame->row && callee.start >= node->span.start && callee.end <= node->span.end &&
        callee.start < callee.end)
        m->at.span = callee;
}

const Function *outermost(const Function *function)
{
    while (function->parent)
        function = function->parent;
    return function;
}

int misfit_count(const Function *function, const Call *call)
{
    int misfits = function->flags & FN_ABSTRACT ? 1 : 0;
    for (uint32_t i = 0; i < MAX(function->parameters.count, call->arguments.count); i++) {
        const Parameter *parameter = i < function->parameters.count ? &function->parameters.items[i] : NULL;
        if (parameter && (parameter->flags & PF_REST))
            break;
        if (!parameter || i >= call->arguments.count)
            misfits += parameter && parameter->initial ? 0 : 16;
        else if (parameter->type &&
                 is_number(call->arguments.items[i].value) != (parameter->type->kind == T_INTEGER))
            misfits += 2;
    }
    return misfits;
}

const Function *best_overload(const Function *function, const Call *call)
{
    const Function *best = function;
    if (function->file->language != LANG_C || function->parent || !misfit_count(function, call))
        return best;
    EACH(other, function->unit->functions)
        if ((*other)->qualified == function->qualified &&
            misfit_count(*other, call) < misfit_count(best, call))
            best = *other;
    return best;
}

static bool hands_over_client(const Machine *m, const Call *call)
{
    /* Where parameters have types, the callee is known to be cache code without its caller. */
    if (m->language == LANG_C || m->language == LANG_GO)
        return false;
    EACH(each, call->arguments)
        if (is_client(each->value) && !each->name)
            return true;
    return false;
}

/* A wrapper is followed for its operations, so not where they are not recorded or are already whole. */
static bool has_open_operations(const Machine *m, const Function *function)
{
    const Wrapper *wrapper = knowledge_wrapper(m->knowledge, function);
    if (!wrapper || (m->detours && !m->frame->row && m->frame->function != m->frame->unit->top))
        return false;
    uint32_t guesses = wrapper->guesses;
    for (const Frame *frame = m->frame; frame && guesses; frame = frame->caller)
        guesses += !frame->row && outermost(frame->function) != m->root && !frame->function->parent;
    return guesses <= MOST_GUESSES;
}

static bool is_followed(Machine *m, const Function *function, const Call *call)
{
    if (function->parent || (function == m->root && !m->detours) || has_open_operations(m, function))
        return true;
    if (map_find(m->demanded, KEY_OF(call->name)) ||
        (hands_over_client(m, call) && m->frame->depth < 3 && !m->detours))
        return true;
    return function->name && knowledge_file_leads(m->knowledge, function->file) &&
           knowledge_lead(m->knowledge, m->language, function->name) &&
           !knowledge_wrappers_named(m->knowledge, m->language, function->name).count;
}

static Value *call_closure(Machine *m, Value *callee, Call *call)
{
    Closure closure = *callee->closure;
    if (closure.target) {
        Call whole = *call;
        whole.arguments = (ArgumentList){0};
        EACH(each, closure.bound)
            PUSH(m->arena, whole.arguments, *each);
        EACH(each, call->arguments)
            PUSH(m->arena, whole.arguments, *each);
        if (closure.self) {
            whole.receiver = closure.self;
            whole.name = closure.target->name;
            return call_method(m, &whole);
        }
        return call_value(m, closure.target, &whole);
    }
    callee->closure->called = true;
    if (closure.row)
        return invoke(m, &closure, call);
    const Function *function = closure.function = best_overload(closure.function, call);
    Value *getter =
        function->parent || !function->qualified || (closure.self && closure.self->kind != V_CLASS)
            ? NULL
            : ambient_getter(m, function->qualified, function->owner_name, call);
    if (getter)
        return typed(m, getter, function->result, function->unit);
    bool followed = closure.is_followed || is_followed(m, function, call);
    const Node *body = followed ? program_body(m->program, (Function *)function) : NULL;
    bool is_abstract =
        (function->flags & FN_ABSTRACT) || (function->owner_name && body && body->count <= 2 &&
                                            ends_in_throw(body) && body->kids[0]->kind != N_IF);
    bool is_partial =
        (function->flags & FN_BROKEN) && !knowledge_wrapper(m->knowledge, function) && function != m->root;
    Value *result = body ? call_own_digest(m, function, body, call) : NULL;
    if (!result && body && !is_abstract && !is_partial && (result = invoke(m, &closure, call)))
        absorb_followed_call(m, call);
    if (!result) {
        call->receiver = closure.self && closure.self->kind != V_CLASS ? closure.self : NULL;
        result = call_unknown(m, callee, call, !followed);
        if (is_abstract && result->kind > V_LAZY)
            result->flags |= IS_ABSTRACT;
    } else if (function->name && !function->parent &&
               (meaning(m, function->name).tenant || names(m, function->name, NAMES_VERSION))) {
        result = labelled(m, result, function->name);
    }
    return typed(m, result, function->result, function->unit);
}

Value *call_function(Machine *m, const Function *function, Value *self, Call *call)
{
    return call_closure(m, function_value(m, function, self), call);
}

Value *call_row(Machine *m, const Row *row, Value *self, Call *call)
{
    Value *result = invoke(m, &(Closure){.function = row_function(row), .self = self, .row = row}, call);
    return result ? result : unknown_value(m);
}

static Value *call_object(Machine *m, Value *object, Call *call)
{
    Call method = *call;
    method.receiver = object;
    method.name = object->row_kind || m->language == LANG_C ? SYM("()")
                  : m->language == LANG_PHP                 ? SYM("__invoke")
                                                            : SYM("__call__");
    Value *pair = contents(m, object);
    if (m->language == LANG_PHP && pair->kind == V_LIST && pair->count == 2 &&
        pair->kids[1]->kind == V_STRING) {
        method.receiver = pair->kids[0];
        method.name = pair->kids[1]->name;
    }
    return call_method(m, &method);
}

static Value *call_arm(Machine *m, Value *callee, void *context)
{
    Call call = *(Call *)context;
    if (callee->kind == V_STRING && m->language == LANG_PHP && m->frame->unit)
        callee = resolve_name(m, call.name = callee->name);
    if (callee->kind == V_MODULE)
        callee = module_member(m, callee, SYM("default"));
    if (callee->kind == V_LAZY && (is_wanted(m, call.name) || hands_over_client(m, &call)))
        callee = force(m, callee);
    const Row *row =
        callee->kind == V_EXTERNAL ? apis_global(m->apis, m->language, ROW_CALL, callee->name) : NULL;
    if (callee->kind == V_CLASS && m->language == LANG_C)
        row = apis_global(m->apis, m->language, ROW_CALL, callee->definition->qualified);
    if (row) {
        call.name = callee->name;
        return call_row(m, row, NULL, &call);
    }
    Value *result = NULL;
    switch (callee->kind) {
    case V_NULL:
        return null_value(m);
    case V_FUNCTION:
        result = call_closure(m, callee, &call);
        return result ? result : unknown_value(m);
    case V_CLASS:
        return construct(m, callee, &call);
    case V_POINTER:
        return call_value(m, frozen(m, callee), &call);
    case V_OBJECT:
    case V_LIST:
        return call_object(m, callee, &call);
    case V_EXTERNAL:
    case V_LAZY:
        result = ambient_getter(m, callee->name, callee->count ? value_leaf(callee->kids[0]) : NULL, &call);
        return result ? result : call_unknown(m, callee, &call, callee->kind == V_LAZY);
    default:
        /* What a factory made may be a wrapper under this name. */
        if ((callee->flags & HAS_PENDING) && knowledge_lead(m->knowledge, m->language, call.name))
            PUSH(m->arena, m->receivers, callee);
        return call_unknown(m, callee, &call, false);
    }
}

Value *call_value(Machine *m, Value *callee, Call *call)
{
    return each_arm(m, callee, call_arm, call);
}

Value *call_with(Machine *m, Value *callee, Value *const *arguments)
{
    Call call = {.name = callee_name(callee)};
    for (; *arguments; arguments++)
        add_argument(m, &call, *arguments);
    return call_value(m, callee, &call);
}

Sym callee_name(const Value *callee)
{
    const Function *function = callee->kind == V_FUNCTION ? callee->closure->function : NULL;
    if (callee->kind == V_FUNCTION && callee->closure->target)
        return callee_name(callee->closure->target);
    return function && function->name ? function->name
           : callee->kind == V_STRING ? callee->name
                                      : value_leaf(callee);
}

static Value *call_super(Machine *m, Sym name, Call *call)
{
    Class *class_ = m->frame->class_;
    Value *self = m->frame->self;
    Found found = class_ ? class_find(m, class_, name, true) : (Found){0};
    if (found.method && (found.method->flags & FN_CONSTRUCTOR) && !(found.method->flags & FN_ABSTRACT)) {
        invoke(m, function_value(m, found.method, self)->closure, call);
        return null_value(m);
    }
    if (found.method)
        return call_function(m, found.method, self, call);
    call->receiver = found.library_base ? found.library_base : input_new(m, FROM_SETTING, SYM("super"));
    return name ? call_method(m, call) : null_value(m);
}

static Sym called_name(const Node *callee)
{
    while (callee->kind == N_DEREF || callee->kind == N_CAST)
        callee = callee->kids[0];
    return callee->kind == N_NAME || callee->kind == N_FIELD ? last_component(callee->name) : SYM("call");
}

static Value *call_by_name(Machine *m, Value *name, void *context)
{
    Call call = *(Call *)context;
    call.name = name->kind >= V_STRING ? constant_text(name) : NULL;
    if (call.name)
        return call_method(m, &call);
    call.name = SYM("call");
    const Row *row =
        is_client(call.receiver) ? apis_member(m->apis, call.receiver->row_kind, ROW_CALL, SYM("GET")) : NULL;
    if (!row || call.receiver->row_kind->backend != SYM("redis"))
        return call_value(m, item_of(m, call.receiver, name), &call);
    return run_unnamed_command(m, name, &call);
}

static bool is_class_name(const Node *node)
{
    return (node->kind == N_NAME || node->kind == N_FIELD) && isupper((unsigned char)node->name[0]) &&
           islower((unsigned char)node->name[sym_length(node->name) - 1]);
}

static Value *dispatch(Machine *m, const Node *node, Call *call)
{
    const Node *callee = node->kids[0];
    while (callee->kind == N_DEREF && m->language == LANG_C && !m->frame->row)
        callee = callee->kids[0];
    /* `Mapping[int, User](…)` only gives the class its type arguments. */
    if (m->language == LANG_PYTHON && callee->kind == N_INDEX && is_class_name(callee->kids[0])) {
        callee = callee->kids[0];
        call->name = called_name(callee);
    }
    const Node *base = callee->kind == N_FIELD || callee->kind == N_INDEX ? callee->kids[0] : NULL;
    if (callee->kind == N_SUPER || (base && base->kind == N_SUPER)) {
        evaluate_arguments(m, node, call);
        return call_super(m, base ? callee->name : NULL, call);
    }
    if (base) {
        call->receiver = evaluate_path(m, base);
        call->receiver_node = base;
        Value *name = callee->kind == N_INDEX && callee->kids[1] ? evaluate(m, callee->kids[1]) : NULL;
        evaluate_arguments(m, node, call);
        if (m->dead)
            return null_value(m);
        return name ? each_arm(m, name, call_by_name, call) : call_method(m, call);
    }
    bool may_be_primitive = m->frame->row && callee->kind == N_NAME && !find_variable(m, callee->name);
    Value *function = may_be_primitive ? external(m, callee->name) : evaluate_path(m, callee);
    evaluate_arguments(m, node, call);
    if (m->dead)
        return null_value(m);
    Value *result = may_be_primitive ? call_primitive(m, callee->name, call) : NULL;
    if (function->kind == V_FUNCTION && !function->closure->target && function->closure->function->name)
        call->name = function->closure->function->name;
    return result ? result : call_value(m, function, call);
}

Value *evaluate_call(Machine *m, const Node *node, bool discarded)
{
    Call *call = NEW(m->arena, Call);
    *call = (Call){.name = called_name(node->kids[0]),
                   .type = node->type,
                   .discarded = discarded,
                   .is_new = node->flags & NF_NEW,
                   .is_not_awaited = node->flags & NF_NOT_AWAITED};
    if (in_root_code(m))
        map_add(m->arena, &m->reached, KEY_OF(node));
    Value *result = dispatch(m, node, call);
    return m->frame->row ? result : typed(m, result, node->type, m->frame->unit);
}

void note_stored_function(Machine *m, Sym name, const Value *function)
{
    const Function *stored = function->closure->function;
    if (stored && stored->name != name && knowledge_wrapper(m->knowledge, stored))
        PUSH(m->arena, m->aliases, (Alias){name, (Function *)stored});
}

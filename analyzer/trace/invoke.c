/* Runs a function's body: binds its parameters in a new frame, and applies its decorators. */
#include "trace/machine.h"

/* Rows call one another, and a configured one may call itself. */
enum { MAX_FRAMES = 200 };

Value *closure_value(Machine *m, Closure closure)
{
    Value *value = value_new(m, V_FUNCTION, NULL, 0, NULL);
    if (closure.function && !closure.scope)
        numbered(
            value,
            (double)(location_identity((Location){closure.function->file, closure.function->span}) >> 12));
    if (closure.scope || closure.self || closure.target)
        unique(m, value);
    value->cell = cell_new(m, map_of(m, (ValueList){0}));
    value->closure = arena_copy(m->arena, &closure, sizeof closure);
    value->closure->made_at = m->at;
    for (const Frame *frame = m->frame; frame->caller && outermost(frame->function) != m->root;
         frame = frame->caller)
        value->closure->made_at = frame->called_at;
    if (closure.scope && !closure.row && !m->detours)
        PUSH(m->arena, m->closures, value->closure);
    return value;
}

Value *function_value(Machine *m, const Function *function, Value *self)
{
    return closure_value(m, (Closure){.function = function, .self = self, .class_ = function->owner});
}

Value *bound_method(Machine *m, Value *receiver, Sym name)
{
    return closure_value(m, (Closure){.target = string_value(m, name), .self = receiver});
}

typedef struct {
    Value *value;
    const Place *place; /* of a reference */
} Slot;

static bool has_parameter(const Function *function, Sym name)
{
    EACH(parameter, function->parameters)
        if (parameter->name && !(parameter->flags & (PF_REST | PF_NAMED_REST)) &&
            (parameter->name == name || (*parameter->name == '$' && sym(parameter->name + 1) == name)))
            return true;
    return false;
}

static Value *remaining_named(Machine *m, const Function *function, const Call *call)
{
    ValueList entries = {0};
    EACH(each, call->arguments) {
        if (each->name == SYM("**"))
            PUSH(m->arena, entries, each->value);
        else if (each->name && !has_parameter(function, each->name))
            PUSH(m->arena, entries, VALUE(m, V_PAIR, NULL, string_value(m, each->name), each->value));
    }
    return fresh(m, map_of(m, entries));
}

static const Node *argument_node(const Call *call, uint32_t position)
{
    EACH(each, call->arguments)
        if (!each->name && !position--)
            return each->node;
    return NULL;
}

static Value *from_unknown_keywords(Machine *m, const Call *call, const Parameter *parameter)
{
    Value *spread = named_argument(call, SYM("**"));
    if (!spread || spread->kind != V_SPREAD || !parameter->name)
        return absent_value(m);
    return symbolic_field(m, spread->kids[0], parameter->name);
}

static Slot slot_for(Machine *m, const Closure *closure, const Call *call, const Parameter *parameter,
                     uint32_t *position)
{
    if (closure->row && closure->self && !closure->scope && parameter->name == SYM("self"))
        return (Slot){closure->self, !(parameter->flags & PF_REFERENCE) ? NULL
                                     : call->receiver_place
                                         ? call->receiver_place
                                         : argument_place(m, call->receiver_node, closure->self)};
    if (parameter->flags & PF_NAMED_REST)
        return (Slot){remaining_named(m, closure->function, call), NULL};
    if (parameter->flags & PF_REST) {
        Value *rest = fresh(m, list_of(m, positional_from(m, call, *position)));
        *position = UINT32_MAX / 2;
        return (Slot){rest, NULL};
    }
    Sym name = parameter->name && *parameter->name == '$' ? sym(parameter->name + 1) : parameter->name;
    Value *value = name ? named_argument(call, name) : NULL;
    const Node *node = NULL;
    if (!value && !(parameter->flags & PF_NAMED_ONLY)) {
        node = argument_node(call, *position);
        value = argument(m, call, (*position)++);
    }
    if ((!value || is_absent(value)) && !closure->row)
        value = from_unknown_keywords(m, call, parameter);
    if (!value)
        value = absent_value(m);
    return (Slot){value, parameter->flags & PF_REFERENCE ? argument_place(m, node, value) : NULL};
}

static void bind_parameter(Machine *m, const Parameter *parameter, Slot slot)
{
    Value *value = slot.value;
    if (is_absent(value) && parameter->initial)
        value = evaluate(m, parameter->initial);
    else if (slot.place) {
        PUSH(m->arena, m->scope->variables, (Variable){parameter->name, slot.place});
        return;
    }
    if (parameter->flags & PF_REST)
        m->frame->varargs = value;
    else if (!m->frame->row)
        value = typed(m, value, parameter->type, m->frame->unit);
    if (parameter->pattern)
        bind_target(m, parameter->pattern, value, BIND_DECLARE);
    else if (parameter->name)
        declare(m, parameter->name, labelled(m, value, parameter->name), false);
}

static bool is_too_deep(const Machine *m, const Closure *closure)
{
    uint32_t depth = m->frame->depth;
    uint32_t frames = 0;
    uint32_t same = 0;
    for (const Frame *frame = m->frame; frame; frame = frame->caller) {
        frames++;
        same += frame->function == closure->function && frame->call;
    }
    /* A wrapper may call itself once, as on each of several keys. */
    uint32_t allowed = closure->row                                                           ? MAX_FRAMES
                       : closure->scope || knowledge_wrapper(m->knowledge, closure->function) ? 1
                                                                                              : 0;
    return frames > MAX_FRAMES || same > allowed || (!closure->row && depth >= MAX_CALL_DEPTH);
}

/* Python hands a method its receiver as the first argument when it is called as a plain function. */
static bool takes_receiver_first(const Machine *m, const Closure *closure)
{
    const Function *function = closure->function;
    return m->language == LANG_PYTHON && !closure->self && !closure->row && function->owner_name &&
           !function->parent && !(function->flags & FN_STATIC);
}

Value *invoke(Machine *m, Closure *closure, Call *call)
{
    const Function *function = closure->function;
    const Node *body = closure->row ? function->body : program_body(m->program, (Function *)function);
    if (!body || is_too_deep(m, closure))
        return NULL;
    if (m->dead)
        return null_value(m);
    uint32_t position = takes_receiver_first(m, closure);
    Frame *frame = NEW(m->arena, Frame);
    *frame = (Frame){.caller = m->frame,
                     .function = function,
                     .row = closure->row,
                     .unit = closure->row ? m->frame->unit : function->unit,
                     .self = position ? argument(m, call, 0) : closure->self,
                     .class_ = closure->class_,
                     .called_at = m->at,
                     .calling_scope = m->scope,
                     .scope_less = !closure->scope,
                     .call = arena_copy(m->arena, call, sizeof *call),
                     .depth = m->frame->depth + !closure->row};
    Slot *slots = NEW_ARRAY(m->arena, Slot, function->parameters.count + 1);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        slots[i] = slot_for(m, closure, call, &function->parameters.items[i], &position);

    Scope *outer = m->scope;
    const Guard *guards = m->guards;
    uint32_t departures = m->departures;
    m->frame = frame;
    m->scope = NEW(m->arena, Scope);
    *m->scope = (Scope){closure->scope, frame, {0}, true};
    frame->returns = join_open(m);
    frame->returns.ending = frame;
    if (closure->row && closure->self && !closure->scope)
        declare(m, SYM("self"), closure->self, false);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        bind_parameter(m, &function->parameters.items[i], slots[i]);
    execute(m, body);
    join_arrive(m, &frame->returns, null_value(m));
    Value *result = join_close(m, &frame->returns);
    m->frame = frame->caller;
    m->scope = outer;
    m->at = frame->called_at;
    m->departures = departures;
    if (closure->row)
        m->guards = guards;
    if (!frame->yielded)
        return result;
    /* A decorated generator is a context manager, which gives what it yields. */
    return function->decorators.count ? any_item(m, frame->yielded) : frame->yielded;
}

ArgumentList symbolic_arguments(Machine *m, const Function *function, Value *fields_of)
{
    ArgumentList arguments = {0};
    EACH(parameter, function->parameters) {
        Value *value = parameter_input(m, function, parameter);
        bool is_request =
            value->kind == V_INPUT && (value->op == FROM_REQUEST || names(m, value->name, NAMES_REQUEST));
        if (fields_of && !is_request && value->kind == V_INPUT && parameter->name) {
            Location at = value->at;
            value = symbolic_field(m, fields_of, *value->name == '$' ? sym(value->name + 1) : value->name);
            value->at = at;
        }
        Sym name = parameter->flags & PF_NAMED_REST   ? SYM("**")
                   : parameter->flags & PF_NAMED_ONLY ? parameter->name
                                                      : NULL;
        if (parameter->flags & (PF_REST | PF_NAMED_REST))
            value = VALUE(m, V_SPREAD, NULL, value);
        PUSH(m->arena, arguments, (Argument){value, name, NULL});
    }
    return arguments;
}

Value *decorated(Machine *m, Value *function)
{
    const Function *inner = function->closure->function;
    Location outer = m->at;
    for (uint32_t i = inner->decorators.count; i--;) {
        const Node *node = inner->decorators.items[i];
        Value *decorator = evaluate_path(m, node);
        m->at = (Location){inner->file, node->span};
        if (decorator->kind != V_FUNCTION && decorator->kind != V_EXTERNAL)
            continue;
        if (decorator->kind == V_EXTERNAL && !has_row(m, decorator->name))
            continue;
        Value *wrapped = call_with(m, decorator, (Value *[]){function, NULL});
        if (wrapped->kind == V_FUNCTION && wrapped != function) {
            wrapped->closure->made_at = m->at;
            function = wrapped;
        }
    }
    m->at = outer;
    return function;
}

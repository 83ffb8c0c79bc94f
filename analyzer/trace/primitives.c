/* Looks primitives up, and holds those for functions and objects. */
#include "trace/primitives.h"

#include <string.h>

#include "trace/coverage.h"

typedef Value *Primitive(Machine *m, Call *call);

static const struct {
    const char *name;
    Primitive *run;
} TABLE[] = {
#define PRIMITIVE_ENTRY(name) {#name, primitive_##name},
    PRIMITIVES(PRIMITIVE_ENTRY)
#undef PRIMITIVE_ENTRY
};

Value *call_primitive(Machine *m, Sym name, Call *call)
{
    Memory *memory = m->memory;
    for (size_t i = memory->primitives.count; i < COUNT_OF(TABLE); i++)
        *map_slot(&memory->arena, &memory->primitives, KEY_OF(sym(TABLE[i].name))) = (void *)&TABLE[i].run;
    Primitive *const *run = map_find(&memory->primitives, KEY_OF(name));
    return run ? (*run)(m, call) : NULL;
}

Sym text_argument(Machine *m, const Call *call, uint32_t position)
{
    Sym text = constant_text(frozen(m, ARG(position)));
    return text ? text : SYM("");
}

const Place *place_argument(Machine *m, const Call *call, uint32_t position)
{
    return argument_place(m, position < call->arguments.count ? call->arguments.items[position].node : NULL,
                          ARG(position));
}

static Call rest_of_call(const Call *call, const Value *callee, uint32_t skipped)
{
    uint32_t count = call->arguments.count > skipped ? call->arguments.count - skipped : 0;
    return (Call){.name = callee_name(callee),
                  .arguments = {call->arguments.items + (count ? skipped : 0), count, count}};
}

static bool is_callable(Machine *m, Value *value)
{
    if (value->kind == V_CHOICE)
        return value->arms <= MAX_ARMS && (is_callable(m, value->kids[1]) || is_callable(m, value->kids[2]));
    if (value->kind == V_LIST)
        return m->language == LANG_PHP && value->count == 2 && value->kids[1]->kind == V_STRING &&
               value->kids[0]->kind > V_CHOICE;
    if (value->kind > V_LAZY)
        return (value->type && value->type->kind == T_FUNCTION) ||
               ((value->flags & IS_INPUT) &&
                (names(m, value_leaf(value), NAMES_LOADER) || names(m, type_name(value), NAMES_LOADER)));
    return value->kind == V_FUNCTION || value->kind >= V_CLASS;
}

Value *primitive_call(Machine *m, Call *call)
{
    Value *callee = ARG(0);
    Call inner = rest_of_call(call, callee, 1);
    bool is_php_name = m->language == LANG_PHP && callee->kind == V_STRING && inner.arguments.count;
    bool is_applied = callee->kind > V_LAZY && inner.arguments.count;
    return is_callable(m, callee) || is_php_name || is_applied ? call_value(m, callee, &inner) : callee;
}

Value *primitive_apply(Machine *m, Call *call)
{
    Value *callee = ARG(0);
    if (callee->kind == V_FUNCTION && !callee->closure->self && !callee->closure->target &&
        ARG(1)->kind != V_NULL) {
        callee->closure->called = true;
        Closure bound = *callee->closure;
        bound.self = ARG(1);
        callee = closure_value(m, bound);
    }
    Call inner = {.name = callee_name(callee)};
    add_spread(m, &inner, ARG(2));
    return call_value(m, callee, &inner);
}

Value *primitive_bind(Machine *m, Call *call)
{
    return closure_value(m, (Closure){.target = ARG(0), .bound = rest_of_call(call, ARG(0), 1).arguments});
}

static Value *rescued(Machine *m, bool taken, void *context)
{
    Value **parts = context;
    return taken ? call_with(m, parts[1], (Value *[]){VALUE(m, V_ERROR, NULL, parts[2]), NULL}) : parts[0];
}

Value *primitive_rescue(Machine *m, Call *call)
{
    Value *caught = unique(m, value_new(m, V_CAUGHT, SYM(""), 0, NULL));
    caught->number = (frozen(m, ARG(0))->flags & HAS_SOURCE) != 0;
    return branch_on(m, caught, rescued, (Value *[]){ARG(0), ARG(1), caught});
}

Value *primitive_raise(Machine *m, Call *call)
{
    (void)call;
    depart(m, NULL, NULL);
    return null_value(m);
}

Value *primitive_parameters(Machine *m, Call *call)
{
    const Function *function = ARG(0)->kind == V_FUNCTION ? ARG(0)->closure->function : NULL;
    ValueList list = {0};
    if (!function)
        return VALUE(m, V_OPAQUE, NULL, ARG(0));
    EACH(parameter, function->parameters)
        PUSH(m->arena, list, string_value(m, parameter->name ? parameter->name : SYM("")));
    return fresh(m, list_of(m, list));
}

static const Frame *calling_frame(const Machine *m)
{
    const Frame *frame = m->frame;
    while (frame->row)
        frame = frame->caller;
    return frame;
}

static Value *variables_of(Machine *m, const Scope *scope)
{
    ValueList entries = {0};
    for (; scope; scope = scope->is_function ? NULL : scope->outer)
        EACH(each, scope->variables) {
            Value *name = string_value(m, sym(each->name + (*each->name == '$')));
            PUSH(m->arena, entries, VALUE(m, V_PAIR, NULL, name, load(m, each->place)));
        }
    return fresh(m, map_of(m, entries));
}

Value *primitive_variable(Machine *m, Call *call)
{
    const Frame *frame = m->frame;
    while (frame->caller->row)
        frame = frame->caller;
    if (!call->arguments.count)
        return variables_of(m, frame->calling_scope);
    Scope *own = m->scope;
    m->scope = frame->calling_scope;
    const Place *place = find_variable(m, sym_printf("$%s", text_argument(m, call, 0)));
    m->scope = own;
    return place ? load(m, place) : unknown_value(m);
}

Value *primitive_varargs(Machine *m, Call *call)
{
    (void)call;
    return calling_frame(m)->varargs ? calling_frame(m)->varargs : unknown_value(m);
}

Value *primitive_arguments(Machine *m, Call *call)
{
    (void)call;
    const Call *own = calling_frame(m)->call;
    return own ? fresh(m, list_of(m, positional_from(m, own, 0))) : unknown_value(m);
}

Value *primitive_route(Machine *m, Call *call)
{
    ValueList handlers = positional_from(m, call, 1);
    bool is_worth_running = false;
    EACH(handler, handlers) {
        const Closure *closure = (*handler)->kind == V_FUNCTION ? (*handler)->closure : NULL;
        is_worth_running |=
            closure && closure->function &&
            (closure->scope || (handlers.count > 1 && knowledge_wrapper(m->knowledge, closure->function)));
    }
    if (!is_worth_running)
        return null_value(m);
    Value *response = object_new(
        m, VALUE(m, V_MAP, NULL, VALUE(m, V_SPREAD, NULL, input_new(m, FROM_SETTING, SYM("response")))));
    Value *next = null_value(m);
    for (uint32_t i = handlers.count; i--;) {
        Value *handler = handlers.items[i];
        if (handler->kind != V_FUNCTION || !handler->closure)
            continue;
        handler->closure->is_followed = true;
        Call bound = {0};
        add_argument(m, &bound, request_input(m));
        add_argument(m, &bound, response);
        add_argument(m, &bound, next);
        next = closure_value(m, (Closure){.target = handler, .bound = bound.arguments});
    }
    const Guard *guards = m->guards;
    call_with(m, next, (Value *[]){NULL});
    m->guards = guards;
    m->dead = false;
    return null_value(m);
}

Value *primitive_make(Machine *m, Call *call)
{
    ValueList fields = {0};
    EACH(each, call->arguments)
        if (each->name && each->value->kind != V_NULL)
            PUSH(m->arena, fields, VALUE(m, V_PAIR, NULL, string_value(m, each->name), each->value));
    Value *object = object_new(m, map_of(m, fields));
    object->row_kind = apis_kind(m->apis, m->language, text_argument(m, call, 0));
    return object;
}

static bool kind_is(const Kind *kind, Sym name)
{
    for (uint32_t i = 0; kind && i < kind->extends.count; i++)
        if (kind_is(kind->extends.items[i], name))
            return true;
    return kind && kind->name == name;
}

static Value *is_of_kind(Machine *m, Value *value, Sym what)
{
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return test_of(m, choice_of(m, value->kids[0], is_of_kind(m, value->kids[1], what),
                                    is_of_kind(m, value->kids[2], what)));
    const Function *function = value->kind == V_FUNCTION ? value->closure->function : NULL;
    bool holds =
        what == SYM("literal")
            ? is_constant(value) || (m->language == LANG_C && value->kind == V_OBJECT && !value->row_kind &&
                                     contents(m, value)->kind == V_STRING && *contents(m, value)->name)
        : what == SYM("request_url") ? request_part_of(bare(value)) == REQUEST_URL
        : what == SYM("fixed")       ? !(frozen(m, value)->flags & HAS_INPUT)
        : what == SYM("function")
            ? value->kind == V_FUNCTION || (value->kind > V_LAZY && is_callable(m, value))
        : what == SYM("method") ? function && function->owner_name && !(function->flags & FN_STATIC)
                                : value->kind != V_NULL && kind_is(kind_of(m, value), what);
    return bool_value(m, holds);
}

Value *primitive_is(Machine *m, Call *call)
{
    return is_of_kind(m, refined(m, ARG(0)), text_argument(m, call, 1));
}

Value *primitive_given(Machine *m, Call *call)
{
    return bool_value(m, !is_absent(ARG(0)));
}

static Value *nonzero(Machine *m, Value *value)
{
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return choice_of(m, value->kids[0], nonzero(m, value->kids[1]), nonzero(m, value->kids[2]));
    return value->kind <= V_NUMBER && value->number == 0 ? null_value(m) : value;
}

Value *primitive_nonzero(Machine *m, Call *call)
{
    return nonzero(m, ARG(0));
}

static Value *contains(Machine *m, Value *text, Sym part)
{
    if (text->kind == V_CHOICE && text->arms <= MAX_ARMS)
        return test_of(m, choice_of(m, text->kids[0], contains(m, text->kids[1], part),
                                    contains(m, text->kids[2], part)));
    Sym whole = constant_text(text);
    bool holds = whole && strstr(whole, part);
    for (uint32_t i = 0; text->kind == V_TEXT && i < text->count; i++)
        holds |= text->kids[i]->kind == V_STRING && strstr(text->kids[i]->name, part);
    return bool_value(m, holds);
}

Value *primitive_contains(Machine *m, Call *call)
{
    return contains(m, force(m, frozen(m, ARG(0))), text_argument(m, call, 1));
}

Value *primitive_attribute(Machine *m, Call *call)
{
    Sym name = text_argument(m, call, 1);
    if (call->arguments.count > 2 && *name)
        store(m,
              arena_copy(m->arena, &(Place){.base = place_argument(m, call, 0), .key = string_value(m, name)},
                         sizeof(Place)),
              ARG(2));
    if (is_client(ARG(0)) && *name)
        return bound_method(m, ARG(0), name);
    return *name ? external_value(m, member(m, ARG(0), name)) : VALUE(m, V_OPAQUE, NULL, ARG(0), ARG(1));
}

Value *primitive_class_of(Machine *m, Call *call)
{
    Value *value = ARG(0);
    return value->kind == V_CLASS ? value
           : value->class_        ? force(m, value->class_)
                                  : VALUE(m, V_LOSSY, SYM("type"), value);
}

Value *primitive_name_of(Machine *m, Call *call)
{
    Value *value = ARG(0);
    if (value->kind == V_OBJECT && value->class_ && !value->origin)
        value = value->class_;
    if (value->kind == V_FUNCTION)
        return string_value(m, callee_name(value));
    if (value->kind == V_CLASS || value->kind == V_EXTERNAL || value->kind == V_LAZY ||
        (value->kind <= V_STRING && value->label))
        return string_value(m, value_leaf(value));
    Value *name = VALUE(m, V_LOSSY, SYM("type"), value);
    name->label = SYM("type");
    return value->kind == V_NULL ? string_value(m, SYM("")) : name;
}

Value *primitive_module_of(Machine *m, Call *call)
{
    const Value *value = ARG(0);
    const Function *function = value->kind == V_FUNCTION ? value->closure->function : NULL;
    const SourceFile *file = function                 ? function->file
                             : value->kind == V_CLASS ? value->definition->file
                                                      : NULL;
    if (!file)
        return labelled_argument(m, VALUE(m, V_LOSSY, SYM("module"), ARG(0)), SYM("module"));
    const char *dot = strrchr(file->path, '.');
    char *name =
        arena_strndup(m->arena, file->path, dot ? (size_t)(dot - file->path) : sym_length(file->path));
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    return string_value(m, sym(name));
}

Value *primitive_ignore(Machine *m, Call *call)
{
    (void)call;
    return unknown_value(m);
}

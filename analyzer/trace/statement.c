/* Runs statements. Loops are in loop.c. */
#include <string.h>

#include "trace/machine.h"

Value *buffer_new(Machine *m, uint32_t size)
{
    Value *buffer = object_new(m, string_value(m, SYM("")));
    buffer->number = size;
    return buffer;
}

static Value *zero_record(Machine *m, const Type *type)
{
    Value *sample = typed(m, unknown_value(m), type, m->frame->unit);
    if (sample->kind == V_OBJECT) {
        sample->origin = NULL;
        return sample;
    }
    Value *fields = flagged(map_of(m, (ValueList){0}), type->flags & TF_UNORDERED ? IS_UNORDERED : 0);
    Value *record = object_new(m, fields);
    record->class_ = sample->class_;
    record->type = type;
    return record;
}

static bool starts_as_null(Machine *m, const Type *type)
{
    if ((m->language != LANG_C && m->language != LANG_GO) || (type->flags & TF_POINTER))
        return true;
    if (type->kind == T_TEXT)
        return m->language == LANG_C;
    bool is_named = type->kind == T_UNKNOWN || type->kind == T_RECORD || type->kind == T_MAP;
    return type->kind == T_FUNCTION || (is_named && type->name && names(m, type->name, NAMES_ERROR));
}

Value *zero_value(Machine *m, const Type *type)
{
    bool is_buffer = type && type->kind == T_TEXT && (type->flags & TF_BUFFER);
    if (!type || (!is_buffer && starts_as_null(m, type)))
        return null_value(m);
    if (is_buffer || type->kind == T_LIST) {
        Value *zero = is_buffer ? buffer_new(m, type->length) : fresh(m, list_of(m, (ValueList){0}));
        zero->type = type;
        return zero;
    }
    switch (type->kind) {
    case T_TEXT:
        return string_value(m, SYM(""));
    case T_BOOL:
        return bool_value(m, false);
    case T_INTEGER:
    case T_FLOAT:
        return number_value(m, 0);
    default:
        return zero_record(m, type);
    }
}

static Value *initial_value(Machine *m, const Node *node)
{
    const Type *type = node->type;
    const Node *target = node->kids[0];
    if ((node->flags & NF_THREAD_LOCAL) && target->kind == N_NAME)
        return typed(m, input_new(m, FROM_AMBIENT, target->name), type, m->frame->unit);
    if (!node->kids[1])
        return m->scope ? zero_value(m, type) : null_value(m);
    Value *value = typed(m, evaluate(m, node->kids[1]), type, m->frame->unit);
    if (!type || type->kind != T_TEXT || !(type->flags & TF_BUFFER) || (node->flags & NF_FIXED))
        return value;
    Value *buffer = zero_value(m, type);
    if (is_text(value))
        buffer->cell->value = value;
    return buffer;
}

static void execute_declaration(Machine *m, const Node *node)
{
    const Node *target = node->kids[0];
    Binding binding = node->flags & NF_REUSES    ? BIND_REUSE
                      : node->flags & NF_HOISTED ? BIND_HOIST
                                                 : BIND_DECLARE;
    if (!node->kids[1] && binding == BIND_HOIST && target->kind == N_NAME && find_variable(m, target->name))
        return;
    bind_target(m, target, initial_value(m, node), binding);
}

static void execute_outer(Machine *m, const Node *node)
{
    if (!m->scope)
        return;
    const Place *place = find_variable(m, node->name);
    if (!place)
        place = global_place(m, m->frame->unit, node->name);
    if (place)
        PUSH(m->arena, m->scope->variables, (Variable){node->name, place});
    else
        declare(m, node->name, input_new(m, FROM_SETTING, node->name), true);
}

static void open_labels(Machine *m, const Node *block)
{
    for (uint32_t i = 0; i < block->count; i++) {
        if (!block->kids[i] || block->kids[i]->kind != N_LABEL)
            continue;
        Label *label = NEW(m->arena, Label);
        *label = (Label){block->kids[i]->name, join_open(m), m->frame->labels};
        m->frame->labels = label;
    }
}

static Join *label_named(const Machine *m, Sym name)
{
    for (Label *label = m->frame->labels; label; label = label->outer)
        if (label->name == name)
            return &label->join;
    return NULL;
}

/* A jump backward comes after its label has closed, so it only ends its path. */
static void reach_label(Machine *m, Sym name)
{
    Join *join = label_named(m, name);
    if (join && join->arms.count) {
        join_arrive(m, join, NULL);
        join_close(m, join);
    }
}

static void enter_scope(Machine *m)
{
    Scope *scope = NEW(m->arena, Scope);
    *scope = (Scope){.outer = m->scope, .frame = m->frame};
    m->scope = scope;
}

static Value *evaluate_block(Machine *m, const Node *block, bool gives_value)
{
    Scope *outer = m->scope;
    Label *labels = m->frame->labels;
    if (!(block->flags & NF_FLAT) && block != m->frame->function->body)
        enter_scope(m);
    open_labels(m, block);
    Value *last = null_value(m);
    for (uint32_t i = 0; i < block->count && m->steps < MAX_STEPS; i++) {
        const Node *statement = block->kids[i];
        if (statement && statement->kind == N_LABEL)
            reach_label(m, statement->name);
        else if (statement && gives_value && i + 1 == block->count)
            last = evaluate(m, statement);
        else
            execute(m, statement);
    }
    m->scope = outer;
    m->frame->labels = labels;
    return last;
}

static Value *execute_arm(Machine *m, bool taken, void *context)
{
    const Node *branch = context;
    execute(m, branch->kids[taken ? 1 : 2]);
    return null_value(m);
}

static Value *matches_case(Machine *m, Value *subject, const Node *arm)
{
    Value *any = bool_value(m, false);
    for (uint32_t i = arm->count; i-- > 1;)
        any = either(m, equality(m, subject, evaluate(m, arm->kids[i])), any);
    return any;
}

static void assume_case(Machine *m, Value *test, bool holds)
{
    Truth truth = truth_of(m, test);
    m->dead |= truth == (holds ? NO : YES);
    if (truth == MAYBE)
        assume(m, test, holds, GUARD_BRANCH);
}

static void execute_switch(Machine *m, const Node *node)
{
    Value *subject = evaluate(m, node->kids[0]);
    if (m->dead)
        return;
    ValueList tests = {0};
    for (uint32_t i = 1; i < node->count; i++)
        PUSH(m->arena, tests, matches_case(m, subject, node->kids[i]));
    Join out = join_open(m);
    Join entry = out;
    entry.enters_branch = true;
    Join *outer = m->frame->breaks;
    m->frame->breaks = &out;
    m->dead = true;
    bool has_default = false;
    for (uint32_t i = 1; i <= node->count; i++) {
        const Node *arm = i < node->count ? node->kids[i] : NULL;
        join_arrive(m, arm ? &entry : &out, NULL);
        if (!arm && has_default)
            break;
        join_rewind(m, &entry);
        has_default |= arm && arm->count == 1;
        if (arm && arm->count > 1)
            assume_case(m, tests.items[i - 1], true);
        else
            EACH(test, tests)
                assume_case(m, *test, false);
        join_arrive(m, arm ? &entry : &out, NULL);
        if (arm) {
            join_close(m, &entry);
            execute(m, arm->kids[0]);
        }
    }
    m->frame->breaks = outer;
    join_close(m, &out);
}

static Value *caught_test(Machine *m, const Node *handler)
{
    Buffer classes = {0};
    buffer_puts(&classes, "");
    for (uint32_t i = 2; i < handler->count; i++)
        if (handler->kids[i] && handler->kids[i]->kind != N_STRING && handler->kids[i]->name)
            buffer_printf(&classes, "%s%s", classes.length ? " " : "",
                          last_component(handler->kids[i]->name));
    Value *test = unique(m, value_new(m, V_CAUGHT, sym(classes.data), 0, NULL));
    test->id = test->instance;
    test->at.span = (Span){handler->span.start, MAX(handler->span.start, handler->kids[0]->span.start)};
    buffer_free(&classes);
    return test;
}

bool ends_in_throw(const Node *body)
{
    while (body && body->kind == N_BLOCK && body->count)
        body = body->kids[body->count - 1];
    return body && body->kind == N_THROW;
}

/* A body that ends by throwing, as to roll a transaction back, has reached all that it assigned. */
static void execute_handler(Machine *m, const Node *handler, Value *caught, ChangeList assigned,
                            bool reached_all)
{
    /* The failure came from a source, so what was assigned without one is taken to have been reached. */
    EACH(change, assigned)
        if (reached_all || (change->value && !(change->value->flags & (HAS_SOURCE | HAS_HIT | HAS_CHOICE)) &&
                            is_text(change->value)))
            cell_set(m, change->cell, change->value);
    assume(m, caught, true, GUARD_BRANCH);
    Scope *outer = m->scope;
    enter_scope(m);
    if (handler->kids[1])
        bind_target(m, handler->kids[1], VALUE(m, V_ERROR, NULL, caught), BIND_DECLARE);
    execute(m, handler->kids[0]);
    m->scope = outer;
}

static void execute_with_handlers(Machine *m, const Node *node)
{
    enum { FIRST_HANDLER = 3 };
    Join join = join_open(m);
    ValueList tests = {0};
    for (uint32_t i = FIRST_HANDLER; i < node->count; i++) {
        PUSH(m->arena, tests, caught_test(m, node->kids[i]));
        assume(m, tests.items[tests.count - 1], false, GUARD_BRANCH);
    }
    uint32_t sources = m->sources;
    execute(m, node->kids[0]);
    EACH(test, tests)
        (*test)->number = m->sources != sources;
    execute(m, node->kids[1]);
    join_arrive(m, &join, NULL);
    ChangeList assigned = take_back(m, join.mark);
    for (uint32_t i = 0; i < tests.count; i++) {
        join_rewind(m, &join);
        execute_handler(m, node->kids[FIRST_HANDLER + i], tests.items[i], assigned,
                        ends_in_throw(node->kids[0]));
        join_arrive(m, &join, NULL);
    }
    join_close(m, &join);
}

static void execute_try(Machine *m, const Node *node)
{
    const Guard *guards = m->guards;
    if (node->count > 3) {
        execute_with_handlers(m, node);
    } else {
        execute(m, node->kids[0]);
        execute(m, node->kids[1]);
    }
    bool has_left = m->dead;
    if (has_left) {
        m->dead = false;
        m->guards = guards;
    }
    execute(m, node->kids[2]);
    m->dead |= has_left;
}

static void execute_yield(Machine *m, const Node *node)
{
    if (!m->frame->yielded)
        m->frame->yielded = object_new(m, list_of(m, (ValueList){0}));
    Cell *cell = m->frame->yielded->cell;
    Value *key = node->kids[1] ? evaluate(m, node->kids[1]) : NULL;
    Value *value = node->kids[0] ? evaluate(m, node->kids[0]) : null_value(m);
    serve(m, value);
    ValueList items = {0};
    if (node->kids[0] && node->kids[0]->kind == N_SPREAD)
        add_items(m, &items, value);
    else
        PUSH(m->arena, items, value);
    if (key && cell->value->kind == V_LIST && !cell->value->count)
        cell->value = map_of(m, (ValueList){0});
    EACH(item, items)
        cell_set(m, cell, key ? with_item(m, cell->value, key, *item) : with_more(m, cell->value, *item));
}

static void execute_return(Machine *m, const Node *node)
{
    Value *value = node->count && node->kids[0] ? evaluate(m, node->kids[0]) : null_value(m);
    if (node->kind == N_RETURN && !m->frame->row)
        serve(m, value);
    depart(m, node->kind == N_RETURN ? &m->frame->returns : NULL, value);
}

Value *evaluate_statement(Machine *m, const Node *node)
{
    switch (node->kind) {
    case N_DECLARE:
        execute_declaration(m, node);
        break;
    case N_OUTER:
        execute_outer(m, node);
        break;
    case N_BLOCK:
        return evaluate_block(m, node, true);
    case N_IF: {
        Value *condition = evaluate(m, node->kids[0]);
        if (!m->frame->row)
            m->at.span = node->kids[0]->span;
        if (is_doubted(m, node->kids[0]) && truth_of(m, test_of(m, condition)) != MAYBE)
            condition = unknown_value(m);
        if (!m->dead)
            branch_on(m, condition, execute_arm, (void *)node);
        break;
    }
    case N_SWITCH:
        execute_switch(m, node);
        break;
    case N_LOOP:
        execute_loop(m, node);
        break;
    case N_EACH:
        execute_each(m, node);
        break;
    case N_TRY:
        execute_try(m, node);
        break;
    case N_RETURN:
    case N_THROW:
        execute_return(m, node);
        break;
    case N_YIELD:
        execute_yield(m, node);
        break;
    case N_BREAK:
        depart(m, m->frame->breaks, NULL);
        break;
    case N_CONTINUE:
        depart(m, m->frame->continues, NULL);
        break;
    case N_GOTO:
        depart(m, label_named(m, node->name), NULL);
        break;
    default:
        break;
    }
    return null_value(m);
}

void execute(Machine *m, const Node *node)
{
    if (!node || m->dead)
        return;
    if (node->kind != N_BLOCK && node->kind != N_CALL) {
        evaluate_path(m, node);
        return;
    }
    Location outer = m->at;
    if (++m->depth > MAX_EVALUATION_DEPTH) {
        m->steps = MAX_STEPS;
    } else if (node->kind == N_BLOCK) {
        evaluate_block(m, node, false);
    } else {
        if (!m->frame->row)
            m->at = (Location){m->frame->function->file, node->span};
        evaluate_call(m, node, true);
    }
    m->depth--;
    m->at = outer;
}

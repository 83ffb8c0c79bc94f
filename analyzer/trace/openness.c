/* Decides whether an operation's key is whole, or whether its function takes some of it from its callers. */
#include <ctype.h>

#include "trace/reading.h"

typedef struct {
    Machine *m;
    Map seen;
    Openness openness;
    bool has_parameter, has_ready_key, has_own_text, has_text_of_root, takes_builder;
} Search;

static void at_least(Search *s, Openness openness)
{
    s->openness = MAX(s->openness, openness);
}

static bool is_parameter(const Value *value)
{
    const Value *root = path_root((Value *)value);
    return root->kind == V_INPUT && root->op == FROM_PARAMETER;
}

/* So deep inside a handle lies its own state, which no caller spells. */
static bool is_buried(const Value *input)
{
    enum { MOST_FIELDS = 4 };
    int fields = 0;
    for (; input->count; input = input->kids[0])
        fields += input->kind == V_FIELD;
    return fields > MOST_FIELDS;
}

static void judge_input(Search *s, Value *input)
{
    Machine *m = s->m;
    const Value *root = path_root(input);
    Sym name = value_leaf(input);
    bool is_text_like = !is_number(input) && !input->tenant && !(input->type && input->type->kind == T_BOOL);
    if (root->op == FROM_RECEIVER && is_text_like && names(m, name, NAMES_PIECE))
        at_least(s, MAYBE_OPEN);
    s->has_own_text |= root->op == FROM_RECEIVER && is_text_like;
    if (root->op != FROM_PARAMETER)
        return;
    s->has_text_of_root |= is_text_like && input == root && root->at.span.start < m->root->body->span.start;
    s->has_parameter = true;
    s->has_ready_key |= is_text_like && names(m, name, NAMES_KEY);
    bool says_what_it_is = input->tenant || names(m, name, NAMES_QUANTITY | NAMES_FLAG) ||
                           (names(m, name, NAMES_ID) && !names(m, name, NAMES_IDENTITY));
    if (is_text_like && names(m, name, NAMES_PIECE))
        at_least(s, OPEN);
    else if (!says_what_it_is && (input == root || input->kind != V_FIELD))
        at_least(s, MAYBE_OPEN);
}

static bool calls_parameter(const Value *value)
{
    return value->kind == V_CALL && !value->op && is_parameter(value->kids[0]);
}

static void search_key(Search *s, Value *value)
{
    if (!(value->flags & HAS_INPUT) || value->kind == V_CUT || !map_add(s->m->arena, &s->seen, KEY_OF(value)))
        return;
    if (value->flags & IS_INPUT) {
        if (!is_buried(value))
            judge_input(s, value);
        return;
    }
    s->takes_builder |= calls_parameter(value);
    if (calls_parameter(value) ||
        (value->kind == V_SPREAD && is_parameter(value->kids[0]) && !(value->kids[0]->flags & IS_UNORDERED)))
        at_least(s, calls_parameter(value) ? OPEN : MAYBE_OPEN);
    /* A parameter that only picks between spellings, such as a flag for the tenant, is the caller's too. */
    if (value->kind == V_CHOICE && is_parameter(value->kids[0]) && value->kids[0]->kind == V_INPUT &&
        !value->kids[0]->tenant && s->openness == OPEN)
        at_least(s, MAYBE_OPEN);
    for (uint32_t i = value->kind == V_CHOICE; i < value->count; i++)
        search_key(s, value->kids[i]);
}

static bool has_loader_parameter(Machine *m, Value *value, Map *seen)
{
    if (!(value->flags & HAS_INPUT) || !map_add(m->arena, seen, KEY_OF(value)))
        return false;
    if (calls_parameter(value))
        return true;
    for (uint32_t i = 0; i < value->count; i++)
        if (has_loader_parameter(m, value->kids[i], seen))
            return true;
    return false;
}

/* The caller's part of the key, when that is a single variable part. */
static Part *only_own_part(Template key)
{
    Part *only = NULL;
    EACH(part, key) {
        if (part->flags & PT_CLIENT_PREFIX)
            continue;
        if (only || part->kind == PART_LITERAL)
            return NULL;
        only = part;
    }
    return only;
}

/* What the same code puts after a prefix elsewhere is an id, and not a ready-made key. */
static bool is_part_of_another_key(Machine *m, const Value *value)
{
    EACH(event, m->events) {
        const Value *key = (*event)->own_key;
        for (uint32_t i = 1; key && key->kind == V_TEXT && i < key->count; i++)
            if (key->kids[i]->id == value->id && key->kids[i - 1]->kind == V_STRING &&
                !names(m, value_leaf(value), NAMES_PIECE))
                return true;
    }
    return false;
}

static void judge_bare_key(Search *s, Value *key, Part *only, Traced *traced)
{
    Machine *m = s->m;
    key = payload_of(refined(m, key));
    const Value *root = path_root(key);
    bool is_id = is_number(key) || only->chars == CHARS_DIGITS ||
                 (only->flags & (PT_TENANT | PT_REQUEST_PATH | PT_OUTSIDE)) ||
                 names(m, value_leaf(key), NAMES_ID);
    /* As in `registry[name].cache_key`, which some other code has put together. */
    traced->ready_made |= key->kind == V_FIELD && key->kids[0] != root && (only->flags & PT_SETTING) &&
                          names(m, key->name, NAMES_CACHE) && names(m, key->name, NAMES_KEY) &&
                          !isupper((unsigned char)*key->name);
    if (is_id && !is_number(key) && is_parameter(key)) /* a `lock_id` may be a whole key */
        at_least(s, MAYBE_OPEN);
    if (only->kind != PART_HOLE || is_id || is_part_of_another_key(m, key) ||
        (only->flags & PT_SETTING && !(root->kind == V_INPUT && root->op == FROM_RECEIVER)))
        return;
    if ((root->kind == V_INPUT && !is_buried(key)) || calls_parameter(key)) {
        /* After a group or a namespace, or far from the client, a bare name is as likely to be an id. */
        bool is_key =
            names(m, value_leaf(key), NAMES_PIECE) || root->kind != V_INPUT || root->op == FROM_AMBIENT;
        bool stands_alone = traced->operation.key.count == 1 && !traced->operation.via.count;
        bool is_grouped = traced->operation.key.count > 1 && m->language == LANG_PHP;
        only->flags |= is_key || !is_grouped ? PT_PIECE : 0;
        traced->ready_made = is_key || !is_grouped;
        at_least(s, (is_key || stands_alone) && !(root->kind == V_INPUT && root->op == FROM_RECEIVER)
                        ? OPEN
                        : MAYBE_OPEN);
    } else if (only->instability == STABLE) {
        *only = (Part){
            .kind = PART_UNKNOWN, .text = sym_printf("`%s` is read at run time", only->text), .at = only->at};
    }
}

/* No call of it is written, so nothing shows what its object was made with. */
static bool is_finalizer(const Function *function)
{
    Sym name = function->name;
    return name && (*name == '~' || name == SYM("__del__") || name == SYM("__destruct") ||
                    name == SYM("__exit__") || name == SYM("__aexit__"));
}

/* As a decorator's factory does: the root only makes the function in which the operation is. */
static bool is_in_product(const Machine *m, const Event *event)
{
    const Frame *first = event->entry;
    while (first->caller && first->caller->call)
        first = first->caller;
    return m->language == LANG_PYTHON && !first->row && first->function->parent &&
           first->function->parent->parent == m->root;
}

/* Where callers have so far left the key unknown, more of them may only multiply it. */
static Openness most_to_expect(const Search *s, const Operation *operation)
{
    enum { MOST_UNTRACED_STEPS = 3 };
    if (s->takes_builder || !operation->via.count || !template_find_kind(operation->key, PART_UNKNOWN))
        return OPEN;
    if (operation->via.count >= MOST_UNTRACED_STEPS)
        return CLOSED;
    return operation->key.count == 1 ? MAYBE_OPEN : OPEN;
}

void judge_openness(Machine *m, const Event *event, Traced *traced)
{
    Search s = {.m = m};
    Value *const parts[] = {event->key, event->field, event->verb};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            search_key(&s, parts[i]);
    Template key = traced->operation.key;
    Part *only = only_own_part(key);
    if (only)
        judge_bare_key(&s, event->own_key, only, traced);
    /* What a key starts with is its namespace, whatever it is called. */
    Part *first = key.count > 1 && key.items->kind == PART_HOLE &&
                          !(key.items->flags & (PT_TENANT | PT_SETTING | PT_REQUEST_PATH))
                      ? key.items
                      : NULL;
    const Value *lead = first ? path_root(text_parts(m, event->key).items[0]) : NULL;
    if (lead && lead->kind == V_INPUT && lead->op == FROM_RECEIVER && !names(m, first->text, NAMES_ID)) {
        first->flags |= PT_PIECE;
        at_least(&s, MAYBE_OPEN);
    }
    traced->ready_made |= s.has_ready_key || event->verb || (s.has_own_text && is_finalizer(m->root));
    traced->is_factory_made = s.has_text_of_root && is_in_product(m, event);
    if (traced->is_factory_made)
        at_least(&s, OPEN);
    const Event *write = event->access == ACCESS_WRITE ? event : event->partner;
    Map seen = {0};
    if ((event->verb && is_parameter(event->verb)) ||
        (write && write->value && has_loader_parameter(m, write->value, &seen)))
        at_least(&s, OPEN);
    /* A value that a closure is handed comes from the code that runs after it, as in a middleware. */
    bool is_handed_value = write && write->value && is_parameter(payload_of(write->value));
    if (is_handed_value && write->fills)
        at_least(&s, path_root(payload_of(write->value))->at.span.start > m->root->body->span.start
                         ? OPEN
                         : MAYBE_OPEN);
    bool is_half = !event->fills && s.has_parameter && m->events.count <= 2 &&
                   (event->access == ACCESS_READ ? event->served : is_handed_value);
    if ((is_half && (event->holds == HOLDS_VALUE || event->holds == HOLDS_HASH)) || traced->doubtful.count)
        at_least(&s, MAYBE_OPEN);
    traced->openness = MIN(s.openness, most_to_expect(&s, &traced->operation));
}

/* Walks a stored value down to its inputs, and stops at what the key holds. */
#include "base/hash.h"
#include "base/words.h"
#include "trace/coverage.h"

enum { MOST_INPUTS = 12, MOST_VALUE_FIELDS = 8 };

typedef struct {
    Machine *m;
    KeyContent key;
    Map seen;
    bool updates_entry; /* the stored value is the old one with something added */
    Uncovered found;
} Walk;

/* How the walk came to a value. */
enum {
    AS_TEST = 1 << 0,  /* only its truth matters */
    AS_DATA = 1 << 1,  /* see standing_of */
    AS_IS = 1 << 2,    /* it is stored unchanged, alone or in a structure */
    AS_WHOLE = 1 << 3, /* it is all that is stored, or all that some call is given */
    IN_QUERY = 1 << 4, /* it is an argument of a call that selects rows, or a part of one */
};

typedef struct {
    Location at;
    uint32_t how;
} Use;

static void add_input(Walk *w, Value *input, Standing standing, Location use)
{
    InputList *list = standing == SURE ? &w->found.sure : &w->found.doubtful;
    Sym name = value_name(input);
    EACH(known, *list)
        if (known->name == name)
            return;
    const Value *root = path_root(input);
    Location source = root->op == FROM_PARAMETER ? root->at : input->at;
    bool is_tenant = tenant_behind(w->m, input) || (input->flags & OF_TENANT);
    if (list->count < MOST_INPUTS && *name)
        PUSH(w->m->arena, *list, (Input){name, source, use, is_tenant});
}

/* A few fields with no id among them are a value, such as a range, and each is part of it. */
static bool is_plain_value(Machine *m, const Class *class_)
{
    EACH(member, class_->members)
        if (names(m, member->name, NAMES_IDENTITY | NAMES_SERVICE))
            return false;
    return class_->members.count <= MOST_VALUE_FIELDS;
}

/* The class of a bag of arguments or a plain value, when all its fields are declared; otherwise NULL. */
static const Class *class_of_bag(Machine *m, Value *record)
{
    const Class *class_ =
        record->class_ && path_root(record)->op != FROM_RECEIVER ? class_of(m, record, true) : NULL;
    if (!class_ || class_->bases.count || !class_->members.count)
        return NULL;
    return is_bag(m, record) || is_plain_value(m, class_) ? class_ : NULL;
}

const Member *tenant_member(Machine *m, Value *record)
{
    const Class *class_ = class_of_bag(m, record);
    for (uint32_t i = 0; class_ && i < class_->members.count; i++)
        if (meaning(m, class_->members.items[i].name).tenant)
            return &class_->members.items[i];
    return NULL;
}

static Value *member_of(Machine *m, Value *record, const Member *member)
{
    return typed(m, symbolic_field(m, record, member->name), member->type, NULL);
}

static bool has_only_machinery(Walk *w, Value *record)
{
    const Class *class_ = class_of_bag(w->m, record);
    for (uint32_t i = 0; class_ && i < class_->members.count; i++)
        if (standing_of(&w->key, member_of(w->m, record, &class_->members.items[i]), false) != NOT_AN_INPUT)
            return false;
    return class_ != NULL;
}

/* Whether the key is sure to hold less than the whole, of something that it has a part of. */
static bool has_more_than_key(Walk *w, Value *record)
{
    Machine *m = w->m;
    if (request_part_of(record) == REQUEST_QUERY)
        return true;
    EACH(held, w->key.values)
        if ((*held)->kind == V_FIELD && owner_on_path(*held)->id == record->id &&
            !names(m, (*held)->name, NAMES_TRAIT))
            return false;
    bool has_sample = false;
    EACH(held, w->key.values)
        has_sample |=
            (*held)->kind != V_FIELD && owner_on_path(*held) && owner_on_path(*held)->id == record->id;
    return is_among(&w->key.by_trait, record) && (has_sample || !is_bag(m, record));
}

/* A method's result, such as `period.days()`, may well follow from the fields that the key has. */
static bool follows_from_key(Walk *w, const Value *input)
{
    return (input->flags & IS_CALLED) && is_among(&w->key.in_part, owner_on_path(input)) && !input->tenant &&
           !meaning(w->m, input->name).subject && !word_in(word_first(input->name), "get") &&
           !(w->m->language == LANG_C && names(w->m, value_leaf(owner_on_path(input)), NAMES_REQUEST));
}

/* A field that the receiver stores as it is may be what the miss has just worked out. */
static bool is_own_result(Machine *m, Value *input)
{
    return path_root(input)->op == FROM_RECEIVER && !input->tenant && !meaning(m, value_leaf(input)).subject;
}

static void depend_on_input(Walk *w, Value *input, Use use)
{
    Machine *m = w->m;
    while (input->kind != V_FIELD && owner_on_path(input) && !is_among(&w->key.held, input) &&
           !is_among(&w->key.in_part, input))
        input = owner_on_path(input);
    Standing standing = standing_of(&w->key, input, use.how & AS_DATA);
    bool is_handed = (use.how & AS_IS) && (w->updates_entry || is_own_result(m, input));
    if (standing == NOT_AN_INPUT || is_handed || follows_from_key(w, input))
        return;
    if (!is_among(&w->key.in_part, input) || input->tenant) {
        const Member *tenant = input->tenant ? NULL : tenant_member(m, input);
        if (tenant)
            depend_on_input(w, member_of(m, input, tenant), use);
        if (!has_only_machinery(w, input))
            add_input(w, input, standing, use.at);
        return;
    }
    /* The key has some of its fields, and the whole went to the source. */
    const Class *class_ = class_of_bag(m, input);
    for (uint32_t i = 0; class_ && i < class_->members.count; i++)
        if (!(class_->members.items[i].flags & MF_STATIC))
            depend_on_input(w, member_of(m, input, &class_->members.items[i]), (Use){use.at, 0});
    if (!class_ && has_more_than_key(w, input))
        add_input(w, input, standing, use.at);
}

static void depend(Walk *w, Value *value, Use use);

/* A model that was handed in reaches its own rows: `user.orders.all()`, `$order->lines()->get()`. */
static bool owns_relation(const Machine *m, const Value *model, const Value *relation)
{
    if (model->kind != V_INPUT || model->op != FROM_PARAMETER || model == relation)
        return false;
    return m->language == LANG_PYTHON || (m->language == LANG_PHP && (relation->flags & IS_CALLED));
}

/* What on the receiver's path a request chooses; NULL when it is a service. */
static Value *chosen_receiver(Machine *m, Value *receiver)
{
    /* `prisma.user` and `db.company` are tables. */
    Value *owner = owner_on_path(receiver);
    if (owner && !(receiver->flags & IS_CALLED) && names(m, value_leaf(owner), NAMES_SERVICE) &&
        !tenant_behind(m, owner))
        return NULL;
    if (tenant_behind(m, receiver))
        return receiver;
    if (is_service(m, receiver))
        return NULL;
    if (is_text(receiver) || (receiver->flags & IS_OUTSIDE))
        return receiver;
    for (Value *up = receiver; up; up = owner_on_path(up))
        if (up->tenant || meaning(m, value_leaf(up)).subject ||
            (owns_relation(m, up, receiver) && !is_service(m, up)))
            return up;
    return NULL;
}

static void depend_on_receiver(Walk *w, Value *receiver, Location at)
{
    Use use = {at, 0};
    if (receiver->flags & IS_INPUT) {
        Value *chosen = chosen_receiver(w->m, receiver);
        if (chosen && !is_among(&w->key.held, receiver))
            depend_on_input(w, chosen, use);
    } else if (receiver->kind == V_ABSORBED && (bare(receiver)->flags & IS_INPUT)) {
        depend(w, receiver->kids[1], use);
    } else if (receiver->kind != V_MAP || !receiver->class_ || (receiver->flags & IS_UPDATED)) {
        depend(w, receiver, use);
    } else {
        /* What an object was made with is its set-up. What it was told since, as by `values.Set(…)`, counts.
         */
        for (uint32_t i = 0; i < receiver->count; i++)
            if (receiver->kids[i]->kind == V_TOUCH && receiver->class_->kind == V_EXTERNAL)
                depend(w, receiver->kids[i], use);
    }
}

/* A span or a logger, or a context that carries one, changes no answer. */
static bool is_telemetry(const Value *call)
{
    const Value *callee = call->kids[0];
    return name_has_word(callee->kind == V_EXTERNAL ? callee->name : value_leaf(callee), "tracer logger");
}

/* A record that is loaded for hits and misses alike, and that the key is built from. */
static bool is_keyed_record(Walk *w, const Value *call)
{
    return is_among(&w->key.in_part, call) &&
           !name_has_word(call->name, "parse validate validated decode clean");
}

static void depend_on_call(Walk *w, Value *call)
{
    Word verb = word_first(call->name);
    /* What is kept of a started job is its handle, so that it is not started twice. */
    if (word_in(verb, "enqueue delay"))
        return;
    if (is_telemetry(call) || is_keyed_record(w, call))
        return;
    if (call->op)
        depend_on_receiver(w, call->kids[0], call->at);
    else if (!(call->kids[0]->flags & IS_INPUT))
        depend(w, call->kids[0], (Use){call->at, 0});
    bool is_query =
        word_in(verb, "filter exclude where find query execute") ||
        (word_in(verb, "get") && word_in(word_last(value_leaf(call->kids[0])), "objects requests"));
    for (uint32_t i = 1; i < call->count; i++)
        depend(w, call->kids[i], (Use){call->at, AS_WHOLE | (is_query ? IN_QUERY : 0)});
}

/* A loader that gives nothing unless a test passes only checks for permission, unless it searches. */
static bool is_mere_permission(const Value *choice)
{
    for (uint32_t arm = 1; arm <= 2; arm++)
        if (choice->kids[arm]->kind == V_NULL && !is_absent(choice->kids[arm]) &&
            (choice->kids[3 - arm]->flags & HAS_SOURCE) && choice->kids[3 - arm]->kind != V_ELEMENT)
            return true;
    return false;
}

/* As in `(plan ?? load(id)).unit`: a caller that has the record already saves loading it. Gives the arm that
 * loads, or NULL. */
static Value *unless_preloaded(const Value *choice)
{
    Value *record = choice->kids[0];
    while (record->kind == V_OPERATION && (record->op == OP_NOT || record->op == OP_EQUAL))
        record = record->kids[0];
    if (!(record->flags & IS_INPUT) || (record->flags & IS_OUTSIDE) || record->tenant)
        return NULL;
    for (uint32_t arm = 1; arm <= 2; arm++) {
        const Value *given = choice->kids[arm];
        Value *loaded = choice->kids[3 - arm];
        Value *field = loaded;
        for (; given->kind == V_OPERATION && field->kind == V_OPERATION; field = field->kids[0])
            given = given->kids[0];
        if (given->kind == V_FIELD && field->kind == V_FIELD && given->name == field->name &&
            given->kids[0]->id == record->id && path_root(field)->kind == V_CALL)
            return loaded;
    }
    return NULL;
}

static void depend_on_choice(Walk *w, Value *choice, Use use)
{
    Value *test = choice->kids[0];
    Value *loaded = unless_preloaded(choice);
    if (loaded) {
        depend(w, loaded, use);
        return;
    }
    if (!(test->flags & HAS_HIT) && !((use.how & AS_WHOLE) && is_mere_permission(choice)))
        depend(w, test, (Use){test->flags & IS_INPUT ? choice->at : test->at, AS_TEST});
    if (!is_among(&w->key.failed, test))
        depend(w, choice->kids[1], use);
    if (!is_among(&w->key.passed, test))
        depend(w, choice->kids[2], use);
}

/* How the kids of a value are used, given how the value is. */
static uint32_t use_of_kids(const Value *value, uint32_t how)
{
    switch (value->kind) {
    case V_LIST:
    case V_MAP:
    case V_PAIR:
    case V_SPREAD:
        return (how & (AS_IS | IN_QUERY)) | (how & IN_QUERY ? AS_DATA : 0);
    case V_OPERATION:
        if (value->op == OP_NOT)
            return how & AS_TEST;
        return value->count == 2 && value->kids[1]->kind == V_NULL ? 0 : AS_DATA;
    case V_TEXT:
        return AS_DATA;
    case V_SERIAL:
    case V_SAME:
    case V_ENCODED:
    case V_FORMAT:
        return how & ~(uint32_t)AS_TEST;
    default:
        return how & AS_WHOLE;
    }
}

static bool is_call_option(const Value *pair)
{
    return pair->kind == V_PAIR && pair->kids[0]->kind == V_STRING &&
           word_in(word_last(pair->kids[0]->name), "timeout ttl signal transaction logger defaults referrer");
}

static void depend(Walk *w, Value *value, Use use)
{
    Machine *m = w->m;
    value = refined(m, value);
    if (!(value->flags & HAS_INPUT) || value->kind == V_ERROR || value->kind == V_CUT ||
        is_call_option(value))
        return;
    if (is_among(&w->key.held, value) || ((use.how & AS_TEST) && is_among(&w->key.tested, value)) ||
        !map_add(m->arena, &w->seen, hash_mix(KEY_OF(value), use.how) | 1))
        return;
    if (value->flags & IS_INPUT) {
        depend_on_input(w, value, use);
    } else if (value->kind == V_CALL) {
        depend_on_call(w, value);
    } else if (value->kind == V_CHOICE) {
        depend_on_choice(w, value, use);
    } else {
        bool skips_first = value->kind == V_ABSORBED && (value->flags & IS_OVERWRITTEN);
        for (uint32_t i = skips_first; i < value->count; i++)
            depend(w, value->kids[i], (Use){use.at, use_of_kids(value, use.how)});
    }
}

Uncovered walk_write(Machine *m, const Event *keyed, const Event *write, Value *also)
{
    Walk w = {.m = m, .key = key_content_of(m, keyed)};
    hold_spelling_guards(&w.key, write);
    if (also)
        depend(&w, also, (Use){also->at, AS_TEST});
    hold_write(&w.key, write);
    const Value *payload = refined(m, payload_of(write->value));
    w.updates_entry = payload->flags & HAS_HIT;
    depend(&w, write->value, (Use){write->path.items[0].at, AS_IS | AS_WHOLE});
    return w.found;
}

Uncovered walk_input(KeyContent key, Value *input)
{
    Walk w = {.m = key.m, .key = key};
    depend_on_input(&w, input, (Use){0});
    return w.found;
}

/* Finds the inputs that change a stored value and that its key does not hold. First everything whose identity
 * survives in the key is marked; then the value is walked down to its inputs, stopping at what is marked. */
#include <string.h>

#include "base/bytes.h"
#include "base/words.h"
#include "trace/reading.h"

enum { MOST_INPUTS = 12 };

typedef struct {
    Machine *m;
    Map covered, partly, tested, seen; /* by id; `partly` has what has a field in the key */
    SymList subjects;                  /* the tenant words and subjects in the key */
    bool has_path, has_query, has_own_field;
    Uncovered found;
} Coverage;

static uint64_t key_of(const Value *value)
{
    return value->id | 1;
}

static bool has(const Map *map, const Value *value)
{
    return map_find(map, key_of(value)) != NULL;
}

/* A bag of arguments has no identity: its `id` is just one of them. */
static bool is_bag(Machine *m, Value *value)
{
    Sym name = value_leaf(value);
    return (value->flags & IS_OUTSIDE) || names(m, name, NAMES_REQUEST) || !*name ||
           word_in(word_last(name),
                   "params query args kwargs filter filters options opts dto input criteria props atts");
}

static void cover(Coverage *c, Value *value);

static void cover_field(Coverage *c, Value *field)
{
    Machine *m = c->m;
    Value *base = bare(field->kids[0]);
    for (Value *up = base;; up = bare(up->kids[0])) {
        map_add(m->arena, &c->partly, key_of(up));
        if (up->kind != V_FIELD)
            break;
    }
    if (names(m, field->name, base->tenant ? NAMES_IDENTITY : NAMES_ROW_ID) && !is_bag(m, base))
        cover(c, base);
    else if (base->kind == V_INPUT && base->op == FROM_RECEIVER && names(m, field->name, NAMES_ROW_ID))
        map_add(m->arena, &c->covered, key_of(base));
    if ((field->flags & IS_OUTSIDE) && !(base->flags & IS_OUTSIDE)) {
        RequestPart part = request_part(field->name);
        c->has_path |= part == REQUEST_PATH || part == REQUEST_URL;
        c->has_query |= part == REQUEST_URL || part == REQUEST_QUERY;
    }
    const Value *root = path_root(field);
    c->has_own_field |= root->kind == V_INPUT && root->op == FROM_RECEIVER && !field->tenant &&
                        !names(m, field->name, NAMES_PIECE | NAMES_SETTING | NAMES_VERSION) &&
                        !is_bag(m, field) && !word_in(word_last(field->name), "name");
}

/* Knowing how a test of a call came out says nothing of the call's arguments. */
static void cover_subject(Coverage *c, Value *subject)
{
    if (!(subject->flags & HAS_SOURCE))
        cover(c, subject);
}

/* A test that shapes the key tells calls apart as far as its outcome goes. */
static void cover_test(Coverage *c, Value *test, Truth truth)
{
    if (!map_add(c->m->arena, &c->tested, key_of(test)) && truth != NO)
        return;
    if (test->kind == V_OPERATION && test->op == OP_NOT) {
        cover_test(c, test->kids[0], truth == MAYBE ? MAYBE : truth == YES ? NO : YES);
    } else if (test->kind == V_CHOICE) {
        for (uint32_t i = 0; i < test->count; i++)
            cover_test(c, test->kids[i], MAYBE);
    } else if (test->kind == V_OPERATION && (test->op == OP_EQUAL || test->op == OP_LESS)) {
        bool is_presence = test->op == OP_EQUAL && test->kids[1]->kind == V_NULL;
        for (uint32_t i = 0; i < 2 && !(is_presence && truth == NO); i++)
            if (is_constant(test->kids[1 - i]))
                cover_subject(c, test->kids[i]->kind == V_LENGTH && test->kids[1 - i]->number <= 1 &&
                                         truth != YES
                                     ? test->kids[i]->kids[0]
                                     : test->kids[i]);
    } else if (truth != YES || (!is_text(test) && !test->tenant && test->kind != V_LENGTH)) {
        cover_subject(c, test->kind == V_LENGTH ? test->kids[0] : test);
    }
}

static bool passes_identity(Machine *m, const Value *value)
{
    if (value->kind == V_OPERATION)
        return value->op == OP_ADD || value->op == OP_SUBTRACT || value->op == OP_MULTIPLY ||
               value->op == OP_BIT_OR || value->op == OP_SHIFT_LEFT || value->op == OP_BIT_XOR;
    if (value->kind == V_CALL)
        return !names(m, value->name, NAMES_FLAG);
    return value->kind != V_LENGTH && value->kind != V_CUT && value->kind != V_FIELD &&
           (value->kind != V_LOSSY || word_in(word_last(value->name), "min max floor ceil round"));
}

static void cover(Coverage *c, Value *value)
{
    Machine *m = c->m;
    value = refined(m, value);
    if (!(value->flags & HAS_SYMBOL))
        return;
    Meaning means = is_symbolic(value) ? meaning(m, value_leaf(value)) : (Meaning){0};
    if (value->tenant || means.subject)
        PUSH(m->arena, c->subjects, value->tenant ? value->tenant : means.subject);
    if (!map_add(m->arena, &c->covered, key_of(value)))
        return;
    if (value->kind == V_FIELD)
        cover_field(c, value);
    if (value->kind == V_CHOICE ||
        (value->kind == V_OPERATION && value->op >= OP_EQUAL && value->op <= OP_NOT))
        cover_test(c, value->kind == V_CHOICE ? value->kids[0] : value, MAYBE);
    for (uint32_t i = value->kind == V_CHOICE; i < value->count && passes_identity(m, value); i++)
        cover(c, value->kids[i]);
}

static bool has_subject(const Coverage *c, Sym subject)
{
    uint32_t level = tenant_level(c->m->settings, subject);
    EACH(known, c->subjects)
        if (*known == subject || (level && tenant_level(c->m->settings, *known) > level))
            return true;
    return false;
}

static bool is_service(Machine *m, Value *value)
{
    if (value->tenant)
        return false;
    if (names(m, value_leaf(value), NAMES_SERVICE | NAMES_SETTING | NAMES_LOGGING))
        return !(value->flags & IS_OUTSIDE);
    return names(m, type_name(value), NAMES_SERVICE | NAMES_SETTING | NAMES_LOADER);
}

/* A library's object is a handle of some kind, unless it is a plain value such as a date. */
static bool is_handle(Machine *m, Value *value)
{
    if (value->type && value->type->kind == T_FUNCTION)
        return true;
    if (!value->class_ || (value->type && (value->type->flags & TF_ENUM)) ||
        (value->type && value->type->kind != T_RECORD && value->type->kind != T_UNKNOWN))
        return false;
    const Class *class_ = class_of(m, value, false);
    if (class_)
        return (class_->flags & CF_INTERFACE) ? class_->methods.count > 0
                                              : !class_->members.count && !class_->bases.count;
    return value->class_->kind == V_EXTERNAL &&
           !name_has_word(type_name(value),
                          "date time datetime uuid decimal carbon addr url locale user id t");
}

typedef enum { NOT_AN_INPUT, DOUBTFUL, SURE } Standing;

static Standing standing_of(Coverage *c, Value *input)
{
    Machine *m = c->m;
    Value *root = path_root(input);
    Sym tenant = input->tenant;
    Sym subject = NULL;
    bool under_service = false;
    RequestPart part = REQUEST_OTHER;
    for (Value *up = input;; up = bare(up->kids[0])) {
        if (has(&c->covered, up))
            return NOT_AN_INPUT;
        under_service |= up != input && is_service(m, up);
        if (!tenant && !subject) {
            tenant = up->tenant;
            subject = meaning(m, value_leaf(up)).subject;
        }
        if (up->kind == V_FIELD && (up->flags & IS_OUTSIDE) && !(up->kids[0]->flags & IS_OUTSIDE))
            part = request_part(up->name);
        if (up == root || !up->count)
            break;
    }
    bool is_ambient = root->op == FROM_AMBIENT || root->op == FROM_REQUEST || root->op == FROM_RECEIVER;
    if ((tenant && has_subject(c, tenant)) ||
        (subject && (is_ambient || input != root) && has_subject(c, subject)))
        return NOT_AN_INPUT;
    bool is_route = part == REQUEST_ROUTE || part == REQUEST_PATH ||
                    (root->op == FROM_PARAMETER && part == REQUEST_OTHER);
    if ((is_route && c->has_path) || (c->has_query && (part == REQUEST_QUERY || part == REQUEST_URL)))
        return NOT_AN_INPUT;
    Sym leaf = value_leaf(input);
    if (root->op == FROM_SETTING || (root->op == FROM_RECEIVER && input == root))
        return NOT_AN_INPUT;
    if (names(m, leaf, NAMES_MECHANICS))
        return NOT_AN_INPUT;
    if (tenant)
        return names(m, value_leaf(root), NAMES_SETTING) || (!input->tenant && is_service(m, input))
                   ? NOT_AN_INPUT
                   : SURE;
    bool is_outside = input->flags & IS_OUTSIDE;
    if (is_service(m, input) || is_handle(m, input) || (under_service && !subject) ||
        (!is_outside && names(m, leaf, NAMES_CONTEXT | NAMES_LOADER) &&
         !(input->type && input->type->kind <= T_TEXT && input->type->kind != T_UNKNOWN &&
           !word_in(word_last(leaf), "c ctx"))))
        return NOT_AN_INPUT;
    if (root->op == FROM_RECEIVER && subject != SYM("user") && !is_outside)
        return c->has_own_field && !under_service ? SURE : DOUBTFUL;
    return SURE;
}

static void add_input(Coverage *c, InputList *list, Value *input, Sym name, Location use)
{
    EACH(known, *list)
        if (known->name == name)
            return;
    const Value *root = path_root(input);
    Location source = root->op == FROM_PARAMETER ? root->at : input->at;
    if (list->count < MOST_INPUTS && *name)
        PUSH(c->m->arena, *list, (Input){name, source, use, input->tenant || (input->flags & OF_TENANT)});
}

/* Some of a record's fields are in the key, and the whole went to the source. */
static void depend_on_rest(Coverage *c, Value *record, Location use);

static void depend_on_input(Coverage *c, Value *input, Location use)
{
    while ((input->kind == V_ELEMENT || input->kind == V_KEY || input->kind == V_INDEX) &&
           !has(&c->covered, input) && !has(&c->partly, input))
        input = bare(input->kids[0]);
    Standing standing = standing_of(c, input);
    if (standing == NOT_AN_INPUT)
        return;
    bool is_computed = (input->flags & IS_CALLED) && has(&c->partly, bare(input->kids[0]));
    if (has(&c->partly, input) && !input->tenant)
        depend_on_rest(c, input, use);
    else if (!is_computed || input->tenant || meaning(c->m, input->name).subject ||
             word_in(word_first(input->name), "get"))
        add_input(c, standing == SURE ? &c->found.sure : &c->found.doubtful, input, value_name(input), use);
}

static void depend_on_rest(Coverage *c, Value *record, Location use)
{
    Machine *m = c->m;
    const Class *class_ = class_of(m, record, true);
    if (!class_ || class_->bases.count ||
        !(is_bag(m, record) ||
          name_has_word(type_name(record),
                        "query filter filters params request options criteria args dto search")))
        return;
    EACH(member, class_->members)
        if (!(member->flags & MF_STATIC))
            depend_on_input(c, typed(m, symbolic_field(m, record, member->name), member->type, NULL), use);
}

static void depend(Coverage *c, Value *value, Location use, bool is_test);

/* What a method is called on is a service, unless it is known for something that a request chooses. */
static void depend_on_receiver(Coverage *c, Value *receiver, Location use)
{
    Machine *m = c->m;
    if (!(receiver->flags & IS_INPUT)) {
        if (receiver->kind == V_ABSORBED && (bare(receiver)->flags & IS_INPUT))
            depend(c, receiver->kids[1], use, false);
        else if (receiver->kind != V_MAP || !receiver->class_)
            depend(c, receiver, use, false);
        return;
    }
    Value *root = path_root(receiver);
    Value *chosen = is_text(receiver) || (receiver->flags & IS_OUTSIDE) ? receiver : NULL;
    for (Value *up = receiver; !chosen; up = bare(up->kids[0])) {
        bool owns_relation =
            up == root && up != receiver && root->op == FROM_PARAMETER && m->language == LANG_PYTHON;
        if (up->tenant || meaning(m, value_leaf(up)).subject || owns_relation)
            chosen = up;
        if (up == root || !up->count)
            break;
    }
    if (chosen && !has(&c->covered, receiver) && !is_service(m, receiver))
        depend_on_input(c, chosen, use);
}

static bool is_mere_permission(const Value *choice)
{
    for (uint32_t arm = 1; arm <= 2; arm++)
        if (choice->kids[arm]->kind == V_NULL && !is_absent(choice->kids[arm]) &&
            (choice->kids[3 - arm]->flags & HAS_SOURCE))
            return true;
    return false;
}

static void depend(Coverage *c, Value *value, Location use, bool is_test)
{
    Machine *m = c->m;
    value = refined(m, value);
    if (!(value->flags & HAS_INPUT) || has(&c->covered, value) || (is_test && has(&c->tested, value)))
        return;
    if (!map_add(m->arena, &c->seen, (KEY_OF(value) + is_test) | 2) || value->kind == V_ERROR ||
        value->kind == V_CUT)
        return;
    if (value->flags & IS_INPUT) {
        depend_on_input(c, value, use);
        return;
    }
    uint32_t first = 0;
    if (value->kind == V_CALL) {
        use = value->at;
        if (value->op)
            depend_on_receiver(c, value->kids[0], use);
        first = value->op || (value->kids[0]->flags & IS_INPUT);
    } else if (value->kind == V_CHOICE) {
        Value *test = value->kids[0];
        if (!(test->flags & HAS_HIT) && (is_test || !is_mere_permission(value)))
            depend(c, test, test->flags & IS_INPUT ? value->at : test->at, true);
        first = 1;
    } else if (value->kind == V_ABSORBED) {
        first = (value->flags & IS_OVERWRITTEN) != 0;
    } else if (value->kind == V_PAIR && value->kids[0]->kind == V_STRING &&
               word_in(word_last(value->kids[0]->name), "timeout ttl signal transaction logger")) {
        return;
    }
    bool keeps_test =
        is_test && (value->kind == V_CHOICE || (value->kind == V_OPERATION && value->op == OP_NOT));
    for (uint32_t i = first; i < value->count; i++)
        depend(c, value->kids[i], use, keeps_test);
}

static void cover_key(Coverage *c, const Event *keyed)
{
    Value *const parts[] = {keyed->key, keyed->field, keyed->scope};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            cover(c, parts[i]);
    Template tenants = keyed->client ? tenants_in(c->m, keyed->client) : (Template){0};
    if (tenants.count)
        cover(c, keyed->client);
}

/* Guards that fix an input's value leave no other value to confuse it with. */
static void cover_guards(Coverage *c, const Guard *guard, const Guard *end, bool only_fixing)
{
    for (; guard && guard != end; guard = guard->outer) {
        Value *test = guard->test;
        bool is_equality = test->kind == V_OPERATION && test->op == OP_EQUAL;
        bool fixes = is_equality ? guard->holds
                                 : test->kind != V_OPERATION && test->kind != V_CHOICE &&
                                       test->kind != V_CALL && test->kind != V_LOSSY && !guard->holds;
        if ((fixes || !only_fixing) && !(test->flags & (HAS_HIT | HAS_SOURCE)) && !test->tenant)
            cover_test(c, test, guard->holds ? YES : NO);
        else if (!only_fixing)
            map_add(c->m->arena, &c->tested, key_of(test));
    }
}

/* Under one key, an array of answers is indexed like a hash by its fields. */
static void cover_indexes(Coverage *c, Value *stored, int depth)
{
    stored = refined(c->m, payload_of(stored));
    for (uint32_t i = 0; depth && (stored->flags & HAS_HIT) && i < stored->count; i++) {
        Value *entry = stored->kids[i];
        if (stored->kind == V_MAP && entry->kind == V_PAIR)
            cover(c, entry->kids[0]);
        if (stored->kind == V_MAP || stored->kind == V_CHOICE)
            cover_indexes(c, entry, depth - 1);
    }
}

Uncovered uncovered_inputs(Machine *m, const Event *keyed, const Event *write, Value *also)
{
    Coverage c = {.m = m};
    Location at = write->path.items[0].at;
    cover_key(&c, keyed);
    cover_guards(&c, m->guards, write->guards, false);
    cover_indexes(&c, write->value, 3);
    if (also)
        depend(&c, also, also->at, true);
    cover_guards(&c, write->guards, NULL, true);
    depend(&c, write->value, at, false);
    return c.found;
}

static bool is_mentioned(const Function *function, Sym name)
{
    Text text = source_text(function->file);
    Span span = function->body_span.end ? function->body_span : function->body->span;
    size_t length = sym_length(name);
    const char *end = text.data + MIN(span.end, text.length);
    for (const char *at = text.data + MIN(span.start, text.length);
         at < end && (at = memmem(at, (size_t)(end - at), name, length)); at += length)
        if (!byte_in_name(at[length]) && (at == text.data || !byte_in_name(at[-1])))
            return true;
    return false;
}

InputList unused_parameters(Machine *m, const Event *read)
{
    Coverage c = {.m = m};
    cover_key(&c, read);
    EACH(parameter, m->root->parameters) {
        Sym name = parameter->name;
        if (!name || (parameter->flags & (PF_REST | PF_NAMED_REST)) || name[*name == '$'] == '_' ||
            is_mentioned(m->root, name))
            continue;
        Value *input = parameter_input(m, m->root, parameter);
        if (input->kind == V_INPUT)
            depend_on_input(&c, input, (Location){0});
    }
    return c.found.sure;
}

bool assumes_no_tenant(Machine *m)
{
    for (const Guard *guard = m->guards; guard; guard = guard->outer) {
        Value *test = guard->test;
        bool is_equality = test->kind == V_OPERATION && test->op == OP_EQUAL && is_constant(test->kids[1]) &&
                           test->kids[1]->number == 0 &&
                           (test->kids[1]->kind != V_STRING || !*test->kids[1]->name);
        Value *subject = bare(is_equality || test->kind == V_LENGTH ? test->kids[0] : test);
        if (subject->tenant && guard->holds == is_equality)
            return true;
    }
    return false;
}

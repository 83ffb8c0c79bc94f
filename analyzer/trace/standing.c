/* Says whether an input that reaches a cached value is one that its key has to hold. */
#include <string.h>

#include "base/words.h"
#include "trace/coverage.h"

/* What an input's path says of it. */
typedef struct {
    Value *input, *root;
    Sym tenant, subject; /* of the innermost value on the path that has either */
    Value *named;        /* that value */
    RequestPart part;
    bool is_held, is_under_service;
} Path;

static bool is_scalar(const Value *value)
{
    const Type *type = value->type;
    return is_text(value) || is_number(value) || (type && (type->kind == T_BOOL || (type->flags & TF_ENUM)));
}

/* An object that does work, as against one that carries data. */
static bool is_handle(Machine *m, Value *value)
{
    const Type *type = value->type;
    if (type && type->kind == T_FUNCTION)
        return true;
    if (is_scalar(value) || (type && type->kind != T_RECORD && type->kind != T_UNKNOWN))
        return false;
    Sym name = type_name(value);
    if (names(m, name, NAMES_SERVICE | NAMES_SETTING | NAMES_LOADER))
        return true;
    const Class *class_ = value->class_ ? class_of(m, value, false) : NULL;
    if (class_ && (class_->flags & CF_INTERFACE))
        return class_->methods.count > 0;
    if (class_)
        return !class_->members.count && !class_->bases.count;
    if (!value->class_ || value->class_->kind != V_EXTERNAL)
        return false;
    /* A C library's types are opaque handles, but for a few plain values. */
    return m->language == LANG_C ? !name_has_word(name, "date time uuid decimal addr url locale user id t")
                                 : names_worker(name);
}

/* Whether a name that can mean machinery, such as `store`, `cursor` or `n`, means data here. */
static bool is_data_despite_name(Machine *m, Value *value, bool as_data)
{
    if (value->flags & IS_OUTSIDE)
        return true;
    const Value *root = path_root(value);
    if (root->kind != V_INPUT || root->op != FROM_PARAMETER)
        return false;
    /* Go leaves a type out only for `opts ...Option`. */
    if (m->language == LANG_GO && value == root && !value->type)
        return false;
    Ambiguity ambiguity = ambiguity_of(value_leaf(value));
    if (ambiguity != EITHER)
        return ambiguity == LIKELY_DATA;
    return as_data || is_scalar(value) || names(m, type_name(value), NAMES_BAG) ||
           (value->type && (value->type->kind == T_MAP || value->type->kind == T_LIST));
}

bool is_service(Machine *m, Value *value)
{
    if (value->tenant)
        return false;
    if (names(m, value_leaf(value), NAMES_SERVICE | NAMES_SETTING | NAMES_LOGGING))
        return !(value->flags & IS_OUTSIDE);
    return names(m, type_name(value), NAMES_SERVICE | NAMES_SETTING | NAMES_LOADER);
}

static Path path_of(const KeyContent *key, Value *input)
{
    Machine *m = key->m;
    Path path = {.input = input, .root = path_root(input)};
    for (Value *up = input; up; up = owner_on_path(up)) {
        path.is_held |= is_among(&key->held, up);
        path.is_under_service |= up != input && is_service(m, up);
        if (!path.tenant && !path.subject) {
            path.tenant = tenant_behind(m, up);
            path.subject = meaning(m, value_leaf(up)).subject;
            path.named = up;
        }
        if (request_part_of(up) != REQUEST_OTHER)
            path.part = request_part_of(up);
    }
    return path;
}

/* `other_org_id` and `viewer` are said to be someone else, unless the key's value is called the same. */
static bool is_another(const Value *input, const Value *held)
{
    static const char OTHERS[] = "other target source parent partner viewer actor";
    bool are_parameters = input->kind == V_INPUT && input->op == FROM_PARAMETER && held->kind == V_INPUT &&
                          held->op == FROM_PARAMETER;
    return are_parameters && name_has_word(input->name, OTHERS) != name_has_word(held->name, OTHERS);
}

static bool holds_tenant(const KeyContent *key, const Path *path)
{
    Machine *m = key->m;
    uint32_t level = tenant_level(m->settings, path->tenant);
    EACH(held, key->values) {
        Sym tenant = tenant_behind(m, *held);
        if (tenant == path->tenant ? !is_another(path->named, *held)
                                   : level && tenant && tenant_level(m->settings, tenant) > level)
            return true;
    }
    return false;
}

/* One request has one user and one locale, by whatever way the code reaches them. */
static bool holds_subject(const KeyContent *key, const Path *path)
{
    if (path->root->op == FROM_PARAMETER && path->input == path->root)
        return false;
    bool is_requester = path->root->op == FROM_REQUEST && path->subject == SYM("user");
    EACH(each, key->values) {
        const Value *held = *each;
        /* A user that a view is asked about need not be the one who asks. */
        bool is_asked_about = held->kind == V_INPUT && held->op == FROM_PARAMETER;
        if (meaning(key->m, value_leaf(held)).subject == path->subject && !is_another(path->named, held) &&
            !(is_requester && is_asked_about))
            return true;
    }
    return false;
}

static bool holds_by_url(const KeyContent *key, const Path *path)
{
    if (path->part == REQUEST_QUERY || path->part == REQUEST_URL)
        return key->has_query;
    /* What a middleware leaves in the context, as Koa's `ctx.state.user`, is not in the address. */
    bool is_left_in_context =
        (path->subject || path->tenant) && names(key->m, path->root->name, NAMES_CONTEXT);
    bool is_view_parameter =
        path->part == REQUEST_OTHER && path->root->op == FROM_PARAMETER && !is_left_in_context;
    return key->has_path && (path->part == REQUEST_ROUTE || path->part == REQUEST_PATH || is_view_parameter);
}

/* As `project.id` and `project.name` are. */
static bool are_two_names(Machine *m, Value *input, Value *held)
{
    return input->kind == V_FIELD && held->kind == V_FIELD && names(m, input->name, NAMES_ROW_ID) &&
           names(m, held->name, NAMES_IDENTITY) && owner_on_path(input)->id == owner_on_path(held)->id &&
           !is_bag(m, owner_on_path(input));
}

/* `post.author_id` is the id of `post.author`, and so of all that is reached through it. */
static bool is_id_of_relation(Value *held, Value *input)
{
    for (Value *up = input; held->kind == V_FIELD && up && up->kind == V_FIELD; up = owner_on_path(up))
        if (names_id_of(held->name, up->name) && owner_on_path(up)->id == owner_on_path(held)->id)
            return true;
    return false;
}

/* `query_hash` stands for `query`, `agent_id` for `agent`, and Laravel's `$request->page` is
 * `$request->input('page')`. */
static bool holds_by_name(const KeyContent *key, const Path *path)
{
    Sym name = value_leaf(path->input);
    bool is_request_property = key->m->language == LANG_PHP && path->root->op == FROM_REQUEST;
    EACH(held, key->values) {
        if (!((*held)->flags & IS_INPUT))
            continue;
        Sym held_name = value_leaf(*held);
        if (names(key->m, held_name, NAMES_DIGEST) && name_has_phrase(held_name, name))
            return true;
        if (path->root->op == FROM_PARAMETER && names_id_of(held_name, path->root->name) &&
            !is_bag(key->m, path->root) && !path->tenant)
            return true;
        /* As `key_builder.name`, which the caller has made from the same `name`. */
        if ((*held)->kind == V_FIELD && held_name == name && path->input == path->root &&
            name_has_word(value_leaf((*held)->kids[0]), "key"))
            return true;
        if (are_two_names(key->m, path->input, *held) || is_id_of_relation(*held, path->input) ||
            value_name(*held) == value_name(path->input))
            return true;
        if (is_request_property && held_name == name && path_root(*held)->op == FROM_REQUEST &&
            (path->part == REQUEST_OTHER || !((*held)->flags & IS_OUTSIDE)))
            return true;
    }
    return false;
}

static bool is_in_key(const KeyContent *key, const Path *path)
{
    return path->is_held || (path->tenant && holds_tenant(key, path)) ||
           (path->subject && holds_subject(key, path)) || holds_by_url(key, path) || holds_by_name(key, path);
}

/* A receiver with a field in the key is made for one request, so its other fields vary too. That is not so
 * of a field that only names the receiver or says who uses it. */
static bool is_per_request_receiver(const KeyContent *key)
{
    Machine *m = key->m;
    Map naming = {0};
    EACH(each, key->values) {
        Value *held = *each;
        Sym name = value_leaf(held);
        if (word_in(word_last(name), "name slug"))
            for (uint32_t i = 0; i < held->count; i++)
                map_add(m->arena, &naming, bare(held->kids[i])->id | 1);
        const Value *root = path_root(held);
        if (held->kind == V_FIELD && root->kind == V_INPUT && root->op == FROM_RECEIVER && !held->tenant &&
            !names(m, held->name, NAMES_PIECE | NAMES_SETTING | NAMES_VERSION) && !is_bag(m, held) &&
            !names(m, value_leaf(held->kids[0]), NAMES_BAG) && !word_in(word_last(held->name), "name") &&
            !is_among(&naming, held) && meaning(m, name).subject != SYM("licence"))
            return true;
    }
    return false;
}

static bool is_machinery(Machine *m, const Path *path, bool as_data)
{
    Value *input = path->input;
    Sym name = value_leaf(input);
    /* As in `prisma.organizationUser`. */
    const Value *owner = owner_on_path(input);
    if (owner && word_in(word_last(value_leaf(owner)), "prisma db database models tables"))
        return true;
    if (path->subject && path->named == input && !names(m, name, NAMES_SERVICE | NAMES_MECHANICS))
        return false;
    if (is_handle(m, input) || path->root->name == SYM("now") || path->root->name == SYM("$now") ||
        (path->is_under_service && !path->subject))
        return true;
    if (names(m, name, NAMES_MECHANICS) && ambiguity_of(name) == UNAMBIGUOUS)
        return true;
    return names(m, name,
                 NAMES_MECHANICS | NAMES_SERVICE | NAMES_SETTING | NAMES_LOGGING | NAMES_CONTEXT |
                     NAMES_LOADER) &&
           !is_data_despite_name(m, input, as_data);
}

static bool is_tenant_input(Machine *m, const Path *path)
{
    Value *input = path->input;
    return !names(m, value_leaf(input), NAMES_MECHANICS) &&
           !names(m, value_leaf(path->root), NAMES_SETTING) &&
           (path->named == input || !is_service(m, input));
}

Standing standing_of(const KeyContent *key, Value *input, bool as_data)
{
    Machine *m = key->m;
    Path path = path_of(key, input);
    bool is_own = path.root->op == FROM_RECEIVER;
    if (path.root->op == FROM_SETTING || (is_own && input == path.root) || is_in_key(key, &path) ||
        meaning(m, value_leaf(input)).is_not_input)
        return NOT_AN_INPUT;
    if (path.tenant)
        return is_tenant_input(m, &path) ? SURE : NOT_AN_INPUT;
    if (is_machinery(m, &path, as_data))
        return NOT_AN_INPUT;
    bool is_caller = path.subject == SYM("user") || path.subject == SYM("licence");
    if (!is_own || is_caller || (input->flags & IS_OUTSIDE))
        return SURE;
    return is_per_request_receiver(key) && !path.is_under_service ? SURE : DOUBTFUL;
}

/* Describes one variable part of a key: its name, its width, and what it carries. */
#include <string.h>

#include "base/words.h"
#include "trace/coverage.h"

/* Whether the value is made from its kids in a way that keeps their identity. */
static bool keeps_identity(Machine *m, const Value *value)
{
    switch (value->kind) {
    case V_CALL:
        return !(value->flags & IS_PENDING) && !value->op && value->count == 2 &&
               !names(m, value->name, NAMES_FLAG | NAMES_CHECK | NAMES_TRAIT) && !names_lookup(value->name);
    case V_OPERATION:
        return value->op == OP_ADD || value->op == OP_MULTIPLY;
    case V_SLICE:
        return !is_bucket(value);
    default:
        return value->kind == V_SAME || value->kind == V_FORMAT || value->kind == V_ENCODED ||
               value->kind == V_PARSED || value->kind == V_ABSORBED || value->kind == V_TEXT ||
               value->kind == V_OPAQUE;
    }
}

static bool gives_owner(Machine *m, const Value *field)
{
    return names(m, field->name, NAMES_IDENTITY) ||
           ((field->flags & IS_CALLED) && word_in(word_last(field->name), "current get value"));
}

Sym tenant_behind(Machine *m, Value *value)
{
    if (value->tenant)
        return value->tenant;
    if (value->kind == V_CALL)
        return meaning(m, value_leaf(value)).tenant;
    if (value->kind == V_FIELD && gives_owner(m, value)) {
        Value *owner = owner_on_path(value);
        bool is_current = word_in(word_first(value_leaf(owner)), "current");
        return is_current ? meaning(m, value_leaf(owner)).tenant : tenant_behind(m, owner);
    }
    /* As Go's `tenant.ID`. */
    if (value->class_ && value->class_->kind == V_EXTERNAL && names(m, type_name(value), NAMES_ROW_ID))
        return meaning(m, value->class_->name).tenant;
    bool varies = value->flags & (HAS_INPUT | HAS_SOURCE);
    return varies && (value->kind == V_INPUT || value->kind == V_FIELD) ? meaning(m, value->name).stands_for
                                                                        : NULL;
}

typedef bool Match(Machine *m, const Value *value, const Value *sought);

static bool contains(Machine *m, const Value *value, Match *match, const Value *sought, int *budget)
{
    if (!(value->flags & HAS_INPUT) || value->kind == V_HIT || --*budget < 0)
        return false;
    if (match(m, value, sought))
        return true;
    for (uint32_t i = 0; i < value->count; i++)
        if (contains(m, value->kids[i], match, sought, budget))
            return true;
    return false;
}

/* Whether some value that the run stores is made with a match. */
static bool stores_with(Machine *m, Match *match, const Value *sought)
{
    int budget = SEARCH_BUDGET;
    EACH(event, m->events)
        if ((*event)->value && contains(m, (*event)->value, match, sought, &budget))
            return true;
    return false;
}

static bool is_parameter(const Value *value)
{
    return value->kind == V_INPUT && value->op == FROM_PARAMETER;
}

/* As in `filter(workspace__slug=slug)`. With nothing sought, any parameter will do. */
static bool passes_as_tenant(Machine *m, const Value *pair, const Value *sought)
{
    if (pair->kind != V_PAIR || pair->kids[0]->kind != V_STRING || !meaning(m, pair->kids[0]->name).tenant)
        return false;
    const Value *given = bare(pair->kids[1]);
    return is_parameter(given) && (!sought || given->id == sought->id);
}

static bool is_tenant_field_of(Machine *m, const Value *field, const Value *record)
{
    return field->kind == V_FIELD && meaning(m, field->name).tenant && owner_on_path(field)->id == record->id;
}

/* A record that is in the key as a whole brings its tenant with it. */
static bool has_tenant_field(Machine *m, Value *record)
{
    return (record->flags & IS_INPUT) &&
           (tenant_member(m, record) || stores_with(m, is_tenant_field_of, record));
}

static bool passes_to_source(Machine *m, const Value *call, const Value *sought)
{
    for (uint32_t i = 1; call->kind == V_CALL && i < call->count; i++) {
        Value *given = call->kids[i]->kind == V_PAIR ? call->kids[i]->kids[1] : call->kids[i];
        if (bare(given)->id == sought->id)
            return !names(m, call->name, NAMES_SERIALIZER);
    }
    return false;
}

static bool has_only_words(const char *name, const char *list)
{
    for (Word word; word_next(&name, &word);)
        if (!word_in(word, list))
            return false;
    return true;
}

/* A version of the cached shape, as against one that a request asks for, such as a document's revision. */
static bool is_version(Machine *m, Value *value)
{
    Sym name = value_leaf(value);
    if (value->flags & IS_VERSION)
        return true;
    if (!names(m, name, NAMES_VERSION))
        return false;
    const Value *root = path_root(value);
    bool is_for_cache = name_has_word(name, "cache generation gen epoch") && !(value->flags & IS_OUTSIDE);
    if (root->kind != V_INPUT) {
        bool is_of_row = value->kind == V_FIELD && root->kind == V_CALL && (root->flags & HAS_INPUT);
        return !is_of_row || is_for_cache || name_has_word(name, "schema");
    }
    if (root->op == FROM_SETTING || root->op == FROM_RECEIVER || is_for_cache)
        return true;
    return is_parameter(value) && !stores_with(m, passes_to_source, value) &&
           has_only_words(name, "version ver schema key app build release last changed id format");
}

static bool is_unique(Machine *m, const Value *value)
{
    if (names(m, value_leaf(value), NAMES_UNIQUE))
        return true;
    return value->kind == V_FIELD && m->settings->tenant.unique.count &&
           names(m, sym_printf("%s_%s", value_leaf(value->kids[0]), value->name), NAMES_UNIQUE);
}

static uint32_t own_flags(Machine *m, Value *value)
{
    RequestPart part = request_part_of(value);
    bool is_path = part == REQUEST_PATH || part == REQUEST_URL;
    bool is_tenant = tenant_behind(m, value) || has_tenant_field(m, value) ||
                     (is_path && (m->route_inputs.count || stores_with(m, passes_as_tenant, NULL))) ||
                     (is_parameter(value) && stores_with(m, passes_as_tenant, value));
    return (is_tenant ? PT_TENANT : 0) | (is_path ? PT_REQUEST_PATH : 0) |
           (is_version(m, value) ? PT_VERSION : 0) | (value->flags & IS_OUTSIDE ? PT_OUTSIDE : 0) |
           (is_unique(m, value) ? PT_UNIQUE : 0);
}

static uint32_t flags_of(Machine *m, Value *value, int depth)
{
    if (!is_symbolic(value) && value->kind != V_TEXT)
        return 0;
    uint32_t flags = own_flags(m, value);
    uint32_t end = value->kind == V_ABSORBED ? 1 : value->count;
    for (uint32_t i = 0; i < end && depth && keeps_identity(m, value); i++) {
        uint32_t inner = flags_of(m, value->kids[i], depth - 1);
        flags |= value->kind == V_CALL ? inner & ~(uint32_t)PT_OUTSIDE : inner;
    }
    if (value->kind == V_FIELD && value->kids[0]->kind == V_OPAQUE && depth)
        flags |= flags_of(m, value->kids[0], depth - 1) & PT_OUTSIDE;
    return flags;
}

static void set_width(Part *hole, const Value *value)
{
    const Type *type = value->type;
    if (is_number(value))
        hole->chars = CHARS_DIGITS;
    if (!type)
        return;
    if (type->kind == T_INTEGER && type->bits && !(type->flags & TF_BUFFER)) {
        hole->bits = type->bits;
        hole->max_width = (type->bits <= 8    ? 3
                           : type->bits <= 16 ? 5
                           : type->bits <= 32 ? 10
                                              : 20) +
                          !(type->flags & TF_UNSIGNED);
    } else if (type->kind == T_BOOL) {
        hole->chars = CHARS_TOKEN;
        hole->max_width = strlen("false");
    } else if (type->kind == T_TEXT && type->length) {
        hole->max_width = type->length - 1;
    }
}

static bool is_piece(Machine *m, Value *value)
{
    const Value *root = path_root(value);
    bool is_handed_in = root->kind == V_INPUT && (root->op == FROM_PARAMETER || root->op == FROM_RECEIVER);
    return is_handed_in && !value->tenant && !is_number(value) && names(m, value_leaf(value), NAMES_PIECE);
}

/* Text that names itself a key, and that nothing explains, may hold anything. */
static bool is_untraced(Machine *m, Value *value)
{
    if ((value->flags & (IS_LOST | IS_UNTRACED)) ||
        (value->kind == V_CALL && (value->flags & IS_PENDING) && value->number >= KEY_DEPTH))
        return true;
    const Value *root = path_root(value);
    if (root->kind == V_INPUT && root->op != FROM_SETTING && root->op != FROM_AMBIENT)
        return false;
    bool is_call = value->kind == V_CALL;
    bool takes_inputs = is_call && (value->flags & HAS_INPUT);
    return (names(m, value_leaf(value), NAMES_KEY) && (value->flags & (HAS_SOURCE | HAS_HIT))) ||
           (takes_inputs && names(m, value->name, NAMES_PIECE));
}

Part hole_for(Machine *m, Value *value)
{
    enum { SEARCH_DEPTH = 6 };
    Sym name = value_name(value);
    Part hole = {.kind = PART_HOLE, .text = *name ? name : SYM("value"), .at = value->at};
    if (is_untraced(m, value)) {
        hole.kind = PART_UNKNOWN;
        hole.text = value->flags & IS_LOST ? SYM("the key is too long or too deeply nested")
                                           : sym_printf("`%s` is not known", hole.text);
        return hole;
    }
    hole.flags = flags_of(m, value, SEARCH_DEPTH) | (is_piece(m, value) ? PT_PIECE : 0);
    const Value *root = path_root(value);
    bool is_own_setting = root->kind == V_INPUT && root->op == FROM_RECEIVER &&
                          names(m, value_leaf(value), NAMES_SETTING | NAMES_VERSION);
    bool is_fixed = !(value->flags & (HAS_INPUT | HAS_SOURCE | HAS_HIT | HAS_UNSTABLE)) &&
                    (root->kind == V_INPUT || root->kind == V_EXTERNAL || root->kind == V_LAZY);
    hole.flags |= is_fixed || is_own_setting ? PT_SETTING : 0;
    set_width(&hole, value);
    bool is_test = value->kind == V_OPERATION && value->op >= OP_EQUAL && value->op <= OP_NOT;
    if (is_test) {
        hole.chars = CHARS_TOKEN;
        hole.max_width = strlen("false");
    }
    hole.instability = value->flags & HAS_PROCESS  ? UNSTABLE_PROCESS
                       : value->flags & HAS_CLOCK  ? UNSTABLE_CLOCK
                       : value->flags & HAS_RANDOM ? UNSTABLE_RANDOM
                                                   : STABLE;
    return hole;
}

/* Describes one variable part of a key: its name, its width, and what it carries. */
#include <string.h>

#include "base/words.h"
#include "trace/reading.h"

/* Whether the value is made from its kids in a way that keeps their identity. */
static bool keeps_identity(Machine *m, const Value *value)
{
    if (value->kind == V_CALL)
        return !(value->flags & IS_PENDING) && !value->op &&
               !names(m, value->name, NAMES_FLAG | NAMES_CHECK) && value->count == 2 &&
               !word_in(word_first(value->name), "get find load fetch lookup query");
    return value->kind == V_SAME || value->kind == V_FORMAT || value->kind == V_ENCODED ||
           value->kind == V_PARSED || value->kind == V_ABSORBED || value->kind == V_SLICE ||
           value->kind == V_TEXT || value->kind == V_OPAQUE ||
           (value->kind == V_OPERATION && (value->op == OP_ADD || value->op == OP_MULTIPLY));
}

static bool is_version(Machine *m, Value *value)
{
    Sym name = value_leaf(value);
    if (value->flags & IS_VERSION)
        return true;
    if (!names(m, name, NAMES_VERSION))
        return false;
    const Value *root = path_root(value);
    if (root->kind != V_INPUT || root->op == FROM_SETTING || root->op == FROM_RECEIVER)
        return true;
    /* From a caller, only what is named for the cache's own version is one; a document's revision is not. */
    for (Word word; word_next(&name, &word);)
        if (!word_in(word,
                     "version ver schema cache key app generation gen build release last changed id format"))
            return false;
    return root == value && root->op == FROM_PARAMETER;
}

static uint32_t flags_of(Machine *m, Value *value, int depth)
{
    if (!is_symbolic(value) && value->kind != V_TEXT)
        return 0;
    uint32_t flags = value->tenant ? PT_TENANT : 0;
    flags |= is_version(m, value) ? PT_VERSION : 0;
    flags |= value->flags & IS_OUTSIDE ? PT_OUTSIDE : 0;
    Sym leaf = value_leaf(value);
    if (names(m, leaf, NAMES_UNIQUE) ||
        (value->kind == V_FIELD && m->settings->tenant.unique.count &&
         names(m, sym_printf("%s_%s", value_leaf(value->kids[0]), value->name), NAMES_UNIQUE)))
        flags |= PT_UNIQUE;
    if (value->kind == V_FIELD && (value->flags & IS_OUTSIDE) && !(value->kids[0]->flags & IS_OUTSIDE)) {
        RequestPart part = request_part(value->name);
        if (part == REQUEST_PATH || part == REQUEST_URL)
            flags |= PT_REQUEST_PATH | (m->route_inputs.count ? PT_TENANT : 0);
    }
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

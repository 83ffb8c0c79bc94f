/* Turns a key's value into a template, under the current guards. */
#include <string.h>

#include "base/words.h"
#include "trace/reading.h"

/* The most parts in one template; what is left of a longer key is untraced. */
enum { MAX_PARTS = 400 };
/* The same for the inputs of its digests, so that a long one does not hide the rest of the key. */
enum { MAX_HIDDEN_PARTS = 2000 };
enum { UUID_WIDTH = 36 };

typedef struct {
    Machine *m;
    Spelled result;
    uint32_t parts[2]; /* outside digests, and inside them */
    bool in_digest, is_sorted;
} Speller;

static void spell_into(Speller *s, Template *out, Value *value);

static bool is_full(const Speller *s)
{
    return s->parts[s->in_digest] > (s->in_digest ? MAX_HIDDEN_PARTS : MAX_PARTS);
}

static void add_part(Speller *s, Template *out, Part part)
{
    Part *last = out->count ? &out->items[out->count - 1] : NULL;
    s->parts[s->in_digest]++;
    if (part.kind == PART_LITERAL && !sym_length(part.text))
        return;
    if (part.kind != PART_LITERAL || !last || last->kind != PART_LITERAL || last->flags != part.flags) {
        PUSH(s->m->arena, *out, part);
        return;
    }
    size_t length = sym_length(last->text);
    char *joined = arena_alloc(s->m->arena, length + sym_length(part.text));
    memcpy(joined, last->text, length);
    memcpy(joined + length, part.text, sym_length(part.text));
    last->text = sym_n(joined, length + sym_length(part.text));
}

static void add_all(Speller *s, Template *out, Template parts)
{
    EACH(part, parts)
        add_part(s, out, *part);
}

static Template spelled(Speller *s, Value *value)
{
    Template parts = {0};
    spell_into(s, &parts, value);
    return parts;
}

static Part literal(Sym text, const Value *value)
{
    return (Part){.text = text, .flags = value->flags & IS_VERSION ? PT_VERSION : 0, .at = value->at};
}

static bool has_disorder(const Value *value, int depth)
{
    if ((value->flags & IS_SORTED) && value->kind != V_SERIAL)
        return false;
    if ((value->flags & IS_UNORDERED) &&
        (is_symbolic(value) || value->count > 1 || (value->count && !is_plain_item(value->kids[0]))))
        return true;
    for (uint32_t i = 0; i < value->count && depth && (!is_symbolic(value) || value->kind == V_SAME); i++)
        if (has_disorder(value->kids[i], depth - 1))
            return true;
    return false;
}

static void add_leaves(Speller *s, Template *out, Value *value)
{
    value = refined(s->m, value);
    bool is_structure = value->kind > V_TEXT && value->kind <= V_CHOICE;
    if (value->kind == V_TOUCH || is_full(s))
        return;
    if (!is_structure) {
        spell_into(s, out, value);
        add_part(s, out, (Part){.text = SYM(",")});
        return;
    }
    s->parts[s->in_digest]++;
    for (uint32_t i = value->kind == V_CHOICE; i < (value->kind == V_REPEAT ? 1 : value->count); i++)
        add_leaves(s, out, value->kids[i]);
}

/* A serialized value marks its own ends, so its parts are listed as a digest's are. */
static Part serialized(Speller *s, Value *value, Sym format, bool is_sorted)
{
    enum { SEARCH_DEPTH = 5 };
    Part part = {.kind = PART_DIGEST, .text = format, .flags = PT_SELF_DELIMITING, .at = value->at};
    bool was_sorted = s->is_sorted;
    s->is_sorted = true;
    add_leaves(s, &part.inner, value);
    s->is_sorted = was_sorted;
    if (!is_sorted && has_disorder(value, SEARCH_DEPTH))
        part.instability = UNSTABLE_ORDER;
    if (value->kind == V_MAP && value->type && (value->type->flags & TF_PADDED) &&
        !(value->flags & IS_ZEROED) && format == SYM("bytes"))
        part.instability = UNSTABLE_PADDING;
    return part;
}

static Part digest(Speller *s, Value *input, Sym name, uint32_t bits, Location at)
{
    bool outer = s->in_digest;
    const Value *earlier_cut = s->result.cut_text;
    s->in_digest = true;
    Part part = {.kind = PART_DIGEST, .text = name, .bits = bits, .inner = spelled(s, input), .at = at};
    s->in_digest = outer;
    input = refined(s->m, input);
    if (s->result.cut_text != earlier_cut && input->kind == V_TEXT)
        s->result.cuts_one_part = input->kids[input->count - 1]->kind != V_CUT;
    part.min_width = part.max_width = bits / 8;
    const Part *only = part.inner.count == 1 ? part.inner.items : NULL;
    if (only && only->kind == PART_DIGEST && (only->flags & PT_SELF_DELIMITING)) {
        part.flags = only->flags;
        part.instability = only->instability;
        part.inner = only->inner;
    }
    return part;
}

/* Nobody hashes nothing, so what went in was missed. */
static void spell_digest(Speller *s, Template *out, Value *value)
{
    Part part = digest(s, value->kids[0], value->name, (uint32_t)value->number, value->at);
    if (!part.inner.count && !(value->flags & HAS_SYMBOL))
        part = (Part){.kind = PART_UNKNOWN,
                      .text = sym_printf("what `%s` is given is not known", value->name),
                      .at = value->at};
    add_part(s, out, part);
}

static void encode_part(Part *part, Sym how, bool is_number)
{
    uint32_t bytes = part->kind == PART_DIGEST && part->chars == CHARS_ANY ? part->bits / 8 : 0;
    part->flags &= ~(uint32_t)PT_OUTSIDE;
    if (how == SYM("quoted")) {
        part->flags |= PT_SELF_DELIMITING;
    } else if (bytes && how == SYM("hex")) {
        part->chars = CHARS_HEX;
        part->min_width = is_number ? 1 : 2 * bytes;
        part->max_width = 2 * bytes;
    } else if (bytes && how == SYM("base64")) {
        part->chars = CHARS_TOKEN;
        part->min_width = part->max_width = (bytes + 2) / 3 * 4;
    } else if (part->chars == CHARS_ANY) {
        part->chars = how == SYM("hex") ? CHARS_HEX : CHARS_TOKEN;
        part->min_width = part->max_width = 0;
    }
}

static void spell_encoded(Speller *s, Template *out, Value *value)
{
    Template inner = spelled(s, value->kids[0]);
    if (inner.count == 1 && inner.items->kind != PART_LITERAL) {
        encode_part(inner.items, value->name, false);
        add_all(s, out, inner);
        return;
    }
    Part part = {.kind = PART_DIGEST, .text = value->name, .inner = inner, .at = value->at};
    encode_part(&part, value->name, false);
    add_part(s, out, part);
}

static void keep_bytes(Part *part, uint32_t bytes)
{
    if (part->max_width && part->max_width <= bytes)
        return;
    if (part->kind == PART_DIGEST)
        part->bits = bytes * (part->chars == CHARS_HEX ? 4 : part->chars == CHARS_TOKEN ? 6 : 8);
    part->min_width = MIN(part->min_width, bytes);
    part->max_width = bytes;
}

/* Text that was cut before fills the buffer, so a test for overflow after a later piece finds that too. */
static bool would_overflow_again(const Speller *s, const Value *text, uint32_t bytes)
{
    for (uint32_t i = 0; text->kind == V_TEXT && i < text->count && bytes <= s->result.cut.bytes; i++)
        if (text->kids[i]->kind == V_CUT && text->kids[i]->kids[0]->id == s->result.cut_text->id)
            return true;
    return false;
}

static void note_cut(Speller *s, Value *text, uint32_t bytes, Location at, bool checked)
{
    if (s->in_digest && checked)
        return;
    if (s->result.cut.bytes && !s->result.cut.checked &&
        (checked ? !would_overflow_again(s, text, bytes) : s->result.cut.bytes < bytes))
        return;
    s->result.cut = (Cut){bytes, {0}, at, checked};
    s->result.cut_text = text;
}

static void keep_start(Speller *s, Part *part, Value *whole, uint32_t bytes, Location at)
{
    if (part->instability == UNSTABLE_CLOCK && bytes <= strlen("2000-01-01T00:00"))
        part->instability = STABLE; /* the start of a printed time is a bucket */
    else if (part->kind == PART_HOLE && part->instability == STABLE && !s->result.cut.bytes)
        note_cut(s, whole, bytes, at, false);
    keep_bytes(part, bytes);
}

static void spell_formatted(Speller *s, Template *out, Value *format)
{
    Template inner = spelled(s, format->kids[0]);
    Part *part = inner.count == 1 && (inner.items->kind == PART_HOLE || inner.items->kind == PART_DIGEST)
                     ? inner.items
                     : NULL;
    if (part && format->op == CHARS_HEX) {
        bool is_integer =
            part->kind == PART_HOLE ? part->bits : part->bits <= 64 && s->m->language != LANG_PYTHON;
        part->chars = part->kind == PART_DIGEST ? CHARS_ANY : part->chars;
        encode_part(part, SYM("hex"), is_integer);
        part->chars = CHARS_HEX;
        part->max_width = part->bits ? part->bits / 4 : 0;
    } else if (part && format->op != CHARS_ANY) {
        part->chars = format->op;
        part->flags &= ~(uint32_t)PT_OUTSIDE;
        if (part->kind == PART_DIGEST)
            part->min_width = part->max_width = 0;
        if (!part->max_width && s->m->language == LANG_C && !format->name)
            part->max_width = strlen("-2147483648");
    }
    if (part && format->limit)
        keep_start(s, part, format->kids[0], format->limit, format->at);
    if (part && format->number > 0) {
        part->min_width = MAX(part->min_width, (uint32_t)format->number);
        /* Padding is there because the writer knows that the value fits it. */
        part->max_width = part->chars == CHARS_ANY && part->max_width != 1 ? 0 : part->min_width;
    }
    if (part)
        part->flags |= format->tenant ? PT_TENANT : 0;
    add_all(s, out, inner);
}

static void spell_slice(Speller *s, Template *out, Value *slice)
{
    Template inner = spelled(s, slice->kids[0]);
    uint32_t kept = (uint32_t)slice->number;
    bool is_one = inner.count == 1 && inner.items->kind != PART_LITERAL;
    if (is_one && kept && slice->op)
        keep_start(s, inner.items, slice->kids[0], kept, slice->at);
    else if (is_one && kept)
        keep_bytes(inner.items, kept);
    else if (kept && slice->op && !s->in_digest)
        note_cut(s, slice->kids[0], kept, slice->at, false);
    if (is_one || (slice->op && !is_constant(slice->kids[0])))
        add_all(s, out, inner);
    else
        add_part(s, out, hole_for(s->m, slice));
}

Value *printed_bytes(const Machine *m, const Value *repeat)
{
    Value *body = repeat->kids[0];
    if (m->language != LANG_C && repeat->kids[1]->kind != V_DIGEST)
        return NULL;
    for (int depth = 0; depth < 8 && body->count; depth++) {
        if ((body->kind == V_ELEMENT || body->kind == V_INDEX) && !is_constant(body->kids[0]) &&
            bare(body->kids[0])->kind != V_LIST) {
            Value *bytes = bare(body->kids[0]);
            return bytes->kind == V_DIGEST || (bytes->flags & HAS_RANDOM) || bytes->kind == V_CALL ? bytes
                                                                                                   : NULL;
        }
        bool is_lookup = body->kind == V_INDEX;
        if (body->kind == V_TEXT && body->kids[0]->kind == V_STRING)
            return NULL;
        body = body->kids[is_lookup];
    }
    return NULL;
}

static void spell_repeat(Speller *s, Template *out, Value *repeat)
{
    Value *bytes = printed_bytes(s->m, repeat);
    if (bytes) {
        spell_encoded(s, out, VALUE(s->m, V_ENCODED, SYM("hex"), bytes));
        return;
    }
    Part part = {.kind = PART_REPEAT,
                 .text = repeat->name ? repeat->name : SYM(""),
                 .inner = spelled(s, repeat->kids[0]),
                 .at = repeat->at};
    if ((repeat->kids[1]->flags & IS_UNORDERED) && !s->is_sorted)
        part.instability = UNSTABLE_ORDER;
    if (part.inner.count)
        add_part(s, out, part);
}

static void spell_choice(Speller *s, Template *out, Value *choice)
{
    Value *hole = as_one_hole(s->m, choice);
    if (hole) {
        add_part(s, out, hole_for(s->m, hole));
        return;
    }
    for (uint32_t arm = 1; arm <= 2; arm++) {
        Template inner = spelled(s, choice->kids[arm]);
        if (inner.count)
            add_part(s, out, (Part){.kind = PART_OPTIONAL, .inner = inner, .at = choice->at});
    }
}

static void spell_flagged(Speller *s, Template *out, Value *value, uint32_t flags)
{
    Template inner = spelled(s, value);
    EACH(part, inner)
        part->flags |= part->kind == PART_LITERAL ? flags & ~(uint32_t)PT_TENANT : flags;
    add_all(s, out, inner);
}

static uint32_t flags_by_label(Machine *m, const Value *value)
{
    bool is_version = (value->flags & IS_VERSION) ||
                      (value->label && names(m, value->label, NAMES_VERSION) && !(value->flags & HAS_INPUT));
    return (value->tenant ? PT_TENANT : 0) | (is_version ? PT_VERSION : 0);
}

static void spell_symbol(Speller *s, Template *out, Value *value)
{
    Machine *m = s->m;
    Value *root = path_root(value);
    if (root->kind == V_SCANNED) {
        s->result.from_scan = true;
        spell_into(s, out, root->kids[0]);
    } else if (value->kind == V_CALL && names(m, value->name, NAMES_DIGEST) && (value->flags & HAS_INPUT) &&
               !(value->flags & IS_PENDING)) {
        Part part =
            digest(s, value_new(m, V_LIST, NULL, value->count, value->kids), value->name, 0, value->at);
        part.chars = CHARS_TOKEN;
        add_part(s, out, part);
    } else if (value->kind == V_OPERATION && value->kids[0]->kind == V_DIGEST && value->count == 2 &&
               value->kids[1]->kind == V_NUMBER && value->op != OP_MODULO) {
        spell_into(s, out, value->kids[0]);
    } else {
        Part hole = hole_for(m, value);
        if ((hole.flags & PT_OUTSIDE) && hole.chars == CHARS_ANY && is_vetted(m, value)) {
            hole.flags &= ~(uint32_t)PT_OUTSIDE;
            hole.chars = CHARS_TOKEN;
        }
        if (hole.kind == PART_HOLE && word_in(word_last(type_name(value)), "uuid"))
            hole.min_width = hole.max_width = UUID_WIDTH;
        if ((value->flags & IS_UNORDERED) && !s->is_sorted && !(value->flags & IS_OUTSIDE) &&
            m->language != LANG_GO)
            hole.instability = UNSTABLE_ORDER;
        add_part(s, out, hole);
    }
}

static void spell_into(Speller *s, Template *out, Value *value)
{
    Machine *m = s->m;
    s->parts[s->in_digest]++;
    if (is_full(s)) {
        if (!out->count || out->items[out->count - 1].kind != PART_UNKNOWN)
            add_part(s, out, hole_for(m, flagged(unknown_value(m), IS_LOST)));
        return;
    }
    value = refined(m, value);
    uint32_t flags = value->kind > V_LAZY && value->kind != V_INPUT && value->kind != V_FIELD
                         ? flags_by_label(m, value)
                         : 0;
    if (flags && (is_transparent(value) || value->kind == V_SERIAL)) {
        Value *plain = value_copy(m, value);
        plain->tenant = plain->label = NULL;
        plain->flags &= ~(uint32_t)IS_VERSION;
        spell_flagged(s, out, plain, flags);
        return;
    }
    switch (value->kind) {
    case V_NULL:
    case V_TOUCH:
        break;
    case V_BOOL:
        add_part(s, out,
                 literal(m->language == LANG_PYTHON ? (value->number != 0 ? SYM("True") : SYM("False"))
                         : m->language == LANG_PHP  ? (value->number != 0 ? SYM("1") : SYM(""))
                                                    : constant_text(value),
                         value));
        break;
    case V_NUMBER:
    case V_STRING:
        add_part(s, out, literal(constant_text(value), value));
        break;
    case V_TEXT:
        for (uint32_t i = 0; i < value->count; i++)
            spell_into(s, out, value->kids[i]);
        break;
    case V_LIST:
    case V_MAP:
    case V_PAIR:
    case V_SPREAD:
        if (value->flags & IS_UPDATED)
            spell_into(s, out, value->kids[0]->kids[0]);
        else
            add_part(s, out,
                     serialized(s, value, m->language == LANG_C ? SYM("bytes") : SYM("text"),
                                m->language == LANG_GO));
        break;
    case V_REPEAT:
        spell_repeat(s, out, value);
        break;
    case V_CHOICE:
        spell_choice(s, out, value);
        break;
    case V_CLASS:
        add_part(s, out,
                 literal(m->language == LANG_PHP ? value->definition->qualified : value->name, value));
        break;
    case V_ADDED:
        spell_flagged(s, out, value->kids[0], PT_CLIENT_PREFIX);
        break;
    case V_SAME:
    case V_ABSORBED:
        if (value->name == SYM("bucket") || value->name == SYM("date"))
            spell_symbol(s, out, value);
        else
            spell_into(s, out, value->kids[(value->flags & IS_OVERWRITTEN) != 0]);
        break;
    case V_FORMAT:
        spell_formatted(s, out, value);
        break;
    case V_ENCODED:
        spell_encoded(s, out, value);
        break;
    case V_DIGEST:
        spell_digest(s, out, value);
        break;
    case V_SERIAL:
        add_part(s, out, serialized(s, value->kids[0], value->name, value->flags & IS_SORTED));
        break;
    case V_SLICE:
        spell_slice(s, out, value);
        break;
    case V_CUT:
        note_cut(s, value->kids[0], (uint32_t)value->number, value->at, is_cut_checked(m, value));
        break;
    default:
        spell_symbol(s, out, value);
    }
}

static bool has_literal(Template text)
{
    EACH(part, text)
        if (part->kind == PART_LITERAL && !(part->flags & PT_CLIENT_PREFIX))
            return true;
    return false;
}

Spelled spell(Machine *m, Value *value)
{
    Speller s = {.m = m};
    Spelled *key = &s.result;
    key->parts = spelled(&s, value);
    if (!key->cut.bytes || !key->parts.count)
        return *key;
    key->cut.before = spelled(&(Speller){.m = m}, key->cut_text);
    /* What a cut takes off is still in the key when a digest of the whole follows it. */
    key->cut.checked |= key->parts.items[key->parts.count - 1].kind == PART_DIGEST &&
                        key->cut.before.count < key->parts.count;
    key->cuts_one_part |= !has_literal(key->cut.before) && has_literal(key->parts);
    key->cuts_one_part &= !key->cut.checked;
    key->cut.checked |= key->cuts_one_part;
    return *key;
}

static void add_tenants(Machine *m, Template *out, Value *value, int depth)
{
    if (value->tenant && is_symbolic(value))
        PUSH(m->arena, *out, hole_for(m, value));
    if (value->tenant || !depth || out->count || !(value->flags & HAS_INPUT) || (value->flags & IS_INPUT))
        return;
    for (uint32_t i = value->kind == V_CHOICE; i < value->count; i++)
        add_tenants(m, out, value->kids[i], depth - 1);
}

Template tenants_in(Machine *m, Value *value)
{
    Template tenants = {0};
    add_tenants(m, &tenants, value, 5);
    return tenants;
}

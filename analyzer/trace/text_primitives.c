/* The primitives that make text, and C's buffers. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/words.h"
#include "trace/primitives.h"

Value *primitive_text(Machine *m, Call *call)
{
    ValueList parts = positional_from(m, call, 0);
    EACH(part, parts)
        if ((*part)->kind == V_SPREAD)
            *part = VALUE(m, V_REPEAT, NULL, symbolic_item(m, V_ELEMENT, frozen(m, (*part)->kids[0]), NULL),
                          (*part)->kids[0]);
        else
            *part = printed(m, *part);
    return text_of(m, parts.count, parts.items);
}

Value *primitive_printf(Machine *m, Call *call)
{
    return format_percent(m, ARG(0), ARG(1));
}

Value *primitive_braces(Machine *m, Call *call)
{
    Value *marker = named_argument(call, SYM("marker"));
    return format_braces(m, ARG(0), ARG(1), ARG(2), marker && marker->kind == V_STRING ? *marker->name : '{');
}

static Value *joined_item(Machine *m, Value *item, Value *separator, bool is_first, uint32_t order)
{
    Value *before = is_first ? string_value(m, SYM("")) : separator;
    if (is_absent(item))
        return string_value(m, SYM(""));
    if (item->kind == V_TOUCH)
        return VALUE(m, V_TOUCH, NULL, item->kids[0]);
    if (item->kind == V_SPREAD || item->kind == V_REPEAT) {
        Value *source = frozen(m, item->kids[item->kind == V_REPEAT]);
        if (order) {
            source = value_copy(m, source);
            source->flags = (source->flags & ~(uint32_t)IS_UNORDERED) | order;
        }
        Value *one = item->kind == V_REPEAT ? item->kids[0] : symbolic_item(m, V_ELEMENT, source, NULL);
        Value *body = joined_item(m, one, separator, is_first || !is_constant(separator), order);
        return VALUE(m, V_REPEAT, is_first ? constant_text(separator) : NULL, frozen(m, body), source);
    }
    if (!is_plain_item(item))
        return choice_of(m, item->kids[0], joined_item(m, item->kids[1], separator, is_first, order),
                         joined_item(m, item->kids[2], separator, is_first, order));
    return TEXT_OF(m, before, item);
}

Value *primitive_join(Machine *m, Call *call)
{
    ValueList items = {0};
    add_items(m, &items, ARG(0));
    uint32_t order = contents(m, ARG(0))->flags & (IS_UNORDERED | IS_SORTED);
    ValueList parts = {0};
    for (uint32_t i = 0; i < items.count; i++)
        PUSH(m->arena, parts, joined_item(m, items.items[i], frozen(m, ARG(1)), i == 0, order));
    Value *text = text_of(m, parts.count, parts.items);
    if ((order & IS_UNORDERED) && items.count > 1)
        return VALUE(m, V_SERIAL, SYM("set"), flagged(VALUE(m, V_OPAQUE, NULL, text), IS_UNORDERED));
    return text;
}

typedef struct {
    Value *old, *new;
    int letter_case; /* 'l', 'u' or 0 */
} Rewrite;

static Value *replaced_literal(Machine *m, Value *literal, Sym old, Value *new)
{
    ValueList parts = {0};
    const char *at = literal->name;
    for (const char *found; (found = strstr(at, old)) && parts.count < MAX_TEXT_PARTS;
         at = found + sym_length(old)) {
        PUSH(m->arena, parts, string_value(m, sym_n(at, (size_t)(found - at))));
        PUSH(m->arena, parts, new);
    }
    if (!parts.count)
        return literal;
    PUSH(m->arena, parts, string_value(m, sym(at)));
    return text_of(m, parts.count, parts.items);
}

static Value *recased_literal(Machine *m, Value *literal, int letter_case)
{
    size_t length = sym_length(literal->name);
    char *text = arena_strndup(m->arena, literal->name, length);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(letter_case == 'l' ? tolower : toupper)((unsigned char)text[i]);
    return flagged(string_value(m, sym_n(text, length)), literal->flags & IS_VERSION);
}

static Value *rewritten(Machine *m, Value *value, const Rewrite *rewrite)
{
    Sym old = rewrite->old ? constant_text(rewrite->old) : NULL;
    if (value->kind == V_STRING && rewrite->letter_case)
        return recased_literal(m, value, rewrite->letter_case);
    if (value->kind == V_STRING && old && *old)
        return replaced_literal(m, value, old, rewrite->new);
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS && ++m->steps < MAX_STEPS)
        return choice_of(m, value->kids[0], rewritten(m, value->kids[1], rewrite),
                         rewritten(m, value->kids[2], rewrite));
    if (value->kind == V_TEXT) {
        ValueList parts = {0};
        for (uint32_t i = 0; i < value->count; i++)
            PUSH(m->arena, parts, rewritten(m, value->kids[i], rewrite));
        return text_of(m, parts.count, parts.items);
    }
    if (path_root(value)->kind == V_SCANNED && rewrite->old)
        return VALUE(m, V_SCANNED, NULL, rewritten(m, path_root(value)->kids[0], rewrite));
    if (rewrite->old && value->id == rewrite->old->id)
        return rewrite->new;
    if (!is_symbolic(value) || value->kind == V_CUT)
        return value;
    /* Taking out spaces, or what a pattern matches, is how text is made safe for a key. */
    bool escapes = rewrite->old && (!old || strpbrk(old, " \\^"));
    Value *same = escapes ? VALUE(m, V_ENCODED, SYM("escaped"), value) : VALUE(m, V_SAME, NULL, value);
    if (rewrite->new && (rewrite->new->flags &HAS_SYMBOL) && !(value->flags & HAS_INPUT))
        return flagged(VALUE(m, V_CALL, SYM("replace"), value, rewrite->new), IS_TEXT | IS_UNTRACED);
    same->type = value->type;
    return flagged(same, value->flags & (IS_TEXT | IS_UNORDERED));
}

Value *primitive_replace(Machine *m, Call *call)
{
    return rewritten(m, frozen(m, ARG(0)), &(Rewrite){frozen(m, ARG(1)), frozen(m, ARG(2)), 0});
}

Value *primitive_same(Machine *m, Call *call)
{
    Value *letter_case = named_argument(call, SYM("case"));
    Rewrite rewrite = {.letter_case = letter_case && letter_case->kind == V_STRING ? *letter_case->name : 0};
    Value *value = frozen(m, ARG(0));
    return rewrite.letter_case || is_symbolic(value) ? rewritten(m, value, &rewrite) : value;
}

Value *primitive_slice(Machine *m, Call *call)
{
    return slice_of(m, ARG(0), ARG(1), ARG(2));
}

static Value *text_between(Machine *m, Value *text, void *context)
{
    const Sym *marks = context;
    ValueList parts = text_parts(m, frozen(m, text));
    ValueList kept = {0};
    bool has_started = false;
    EACH(part, parts) {
        const char *at = (*part)->kind == V_STRING ? (*part)->name : NULL;
        if (!has_started && at && (at = strstr(at, marks[0]))) {
            has_started = true;
            at += sym_length(marks[0]);
        }
        if (!has_started || (*part)->kind == V_CUT)
            continue;
        const char *end = at ? strstr(at, marks[1]) : NULL;
        PUSH(m->arena, kept, at ? string_value(m, end ? sym_n(at, (size_t)(end - at)) : sym(at)) : *part);
        if (end)
            break;
    }
    return has_started ? text_of(m, kept.count, kept.items) : null_value(m);
}

Value *primitive_between(Machine *m, Call *call)
{
    return each_arm(m, ARG(0), text_between, (Sym[]){text_argument(m, call, 1), text_argument(m, call, 2)});
}

Value *primitive_encode(Machine *m, Call *call)
{
    Value *value = frozen(m, ARG(0));
    Sym how = text_argument(m, call, 1);
    Sym text = constant_text(value);
    if (text && how == SYM("url") &&
        !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.")])
        return value;
    return VALUE(m, V_ENCODED, how, value);
}

Value *primitive_number(Machine *m, Call *call)
{
    Value *value = frozen(m, ARG(0));
    char *end = NULL;
    double number = value->kind == V_STRING ? strtod(value->name, &end) : value->number;
    if (value->kind <= V_NUMBER || (end && end > value->name && number > -0x1p63 && number < 0x1p63))
        return flagged(number_value(m, number), value->flags & IS_VERSION);
    Value *digits = VALUE(m, V_FORMAT, SYM("number"), value);
    digits->op = CHARS_DIGITS;
    return flagged(digits, IS_NUMERIC);
}

Value *primitive_length(Machine *m, Call *call)
{
    Value *value = contents(m, ARG(0));
    Sym text = value->kind >= V_STRING ? constant_text(value) : NULL;
    bool is_known = value->kind == V_LIST && !m->repeating; /* a later turn may find it longer */
    for (uint32_t i = 0; i < value->count && is_known; i++)
        is_known = is_plain_item(value->kids[i]);
    if (text || is_known)
        return number_value(m, text ? (double)sym_length(text) : value->count);
    return VALUE(m, V_LENGTH, NULL, value);
}

Value *primitive_lossy(Machine *m, Call *call)
{
    ValueList operands = positional_from(m, call, 1);
    Value *value = value_new(m, V_LOSSY, text_argument(m, call, 0), operands.count, operands.items);
    return operands.count ? value : unique(m, value);
}

Value *primitive_coarse(Machine *m, Call *call)
{
    Value *value = frozen(m, ARG(0));
    if (!(value->flags & HAS_CLOCK))
        return value;
    ValueList operands = positional_from(m, call, 0);
    value = value_new(m, V_SAME, SYM("bucket"), operands.count, operands.items);
    value->flags &= ~(uint32_t)HAS_CLOCK;
    return value;
}

Value *primitive_version(Machine *m, Call *call)
{
    return flagged(value_copy(m, frozen(m, ARG(0))), IS_VERSION);
}

Value *primitive_digest(Machine *m, Call *call)
{
    Sym name = text_argument(m, call, 0);
    return numbered(VALUE(m, V_DIGEST, *name ? name : SYM("hash"), ARG(1)),
                    ARG(2)->kind == V_NUMBER ? MAX(0, MIN(ARG(2)->number, 4096)) : 0);
}

/* Code that takes any protobuf message takes those with maps too. */
static bool may_hold_map(Machine *m, Value *message)
{
    const Class *class_ = class_of(m, message, true);
    for (uint32_t i = 0; class_ && i < class_->members.count; i++)
        if (class_->members.items[i].type && class_->members.items[i].type->kind == T_MAP)
            return true;
    return !class_ && message->type && message->type->name == SYM("Message");
}

Value *primitive_serialize(Machine *m, Call *call)
{
    Value *sorted = named_argument(call, SYM("sorted"));
    bool sorts = sorted && truth_of(m, test_of(m, sorted)) != NO;
    Sym format = text_argument(m, call, 0);
    Value *value = ARG(1);
    if (format == SYM("protobuf") && !sorts && is_symbolic(value) && may_hold_map(m, value))
        value = flagged(value_copy(m, value), IS_UNORDERED);
    return flagged(VALUE(m, V_SERIAL, format, value), sorts ? IS_SORTED : 0);
}

Value *primitive_parse(Machine *m, Call *call)
{
    return VALUE(m, V_PARSED, NULL, ARG(0));
}

Value *primitive_buffer(Machine *m, Call *call)
{
    return buffer_new(m, ARG(0)->kind == V_NUMBER ? (uint32_t)MAX(0, MIN(ARG(0)->number, 1e9)) : 0);
}

typedef struct {
    Value *piece;
    Value *offset; /* NULL to overwrite */
    double room;   /* 0 when nothing cuts the text */
} Writing;

static Value *written_over(Machine *m, Value *old, void *context)
{
    const Writing *w = context;
    Value *piece = w->piece;
    if (old->kind == V_MAP || old->kind == V_LIST) {
        bool zeroes = piece->kind == V_STRING && !sym_length(piece->name);
        if (zeroes)
            return flagged(value_new(m, old->kind, NULL, 0, NULL), IS_ZEROED);
        return piece->kind == old->kind ? piece : VALUE(m, old->kind, NULL, VALUE(m, V_SPREAD, NULL, piece));
    }
    Value *start = w->offset && old->kind != V_NUMBER ? old : string_value(m, SYM(""));
    /* Writing again at the same offset replaces what was written there. */
    if (w->offset && w->offset->kind == V_LENGTH) {
        ValueList kept = text_parts(m, w->offset->kids[0]);
        if (shared_start(kept, text_parts(m, old)) == kept.count)
            start = w->offset->kids[0];
    }
    if (!w->offset && !is_text(piece) && w->room == 0)
        return piece;
    Value *whole = TEXT_OF(m, start, piece);
    if (w->room == 0 || !(whole->flags & HAS_SYMBOL))
        return whole;
    return TEXT_OF(m, whole, numbered(VALUE(m, V_CUT, NULL, whole, piece), w->room - 1));
}

static Value *write_to(Machine *m, const Place *place, Value *piece, Value *size, Value *offset)
{
    Value *target = load(m, place);
    for (int hops = 0; target->kind == V_POINTER && hops < 8; hops++) {
        offset = offset ? offset : target->count ? target->kids[0] : NULL;
        place = target->place;
        target = load(m, place);
    }
    double room = !size                                ? 0
                  : offset && target->kind == V_OBJECT ? target->number
                  : size->kind == V_NUMBER && !offset  ? size->number
                                                       : 0;
    piece = frozen(m, piece);
    serve(m, piece);
    replace_contents(m, place, written_over, &(Writing){piece, offset, room > 1 && room < 1e9 ? room : 0});
    Sym text = piece->kind >= V_STRING ? constant_text(piece) : NULL;
    return text ? number_value(m, (double)sym_length(text)) : VALUE(m, V_LENGTH, NULL, piece);
}

Value *primitive_store(Machine *m, Call *call)
{
    return write_to(m, place_argument(m, call, 0), ARG(1), named_argument(call, SYM("size")), NULL);
}

Value *primitive_append(Machine *m, Call *call)
{
    return write_to(m, place_argument(m, call, 0), ARG(1), named_argument(call, SYM("size")),
                    unknown_value(m));
}

/* The field in which a growable string keeps its text; NULL when the value is not one. */
static Sym text_field_of(Machine *m, Value *target, const Node *node)
{
    enum { MOST_MEMBERS = 5 };
    if (own_field(m, target, SYM("str")))
        return SYM("str");
    const Type *type = !node ? NULL : node->kind == N_ADDRESS ? node->kids[0]->type : node->type;
    const Class *class_ = class_of(m, typed(m, unknown_value(m), type, m->frame->unit), false);
    if (!class_ || class_->members.count > MOST_MEMBERS)
        return NULL;
    Sym field = NULL;
    bool has_length = false;
    EACH(each, class_->members) {
        bool is_text = each->type && each->type->kind == T_TEXT;
        if (is_text && field)
            return NULL;
        field = is_text ? each->name : field;
        has_length |= names_length(each->name);
    }
    return has_length ? field : NULL;
}

/* Such a printf appends. What the string held when it came from out of sight is taken to be nothing. */
static Value *print_into_field(Machine *m, const Place *holder, Sym field, Value *text)
{
    const Place *place =
        arena_copy(m->arena, &(Place){.base = holder, .key = string_value(m, field)}, sizeof(Place));
    if (!own_field(m, load(m, holder), field))
        store(m, place, string_value(m, SYM("")));
    return write_to(m, place, text, NULL, unknown_value(m));
}

/* The position of the argument that is a literal format; -1 when there is none. */
static int format_position(Machine *m, const Call *call)
{
    enum { MOST_BEFORE_FORMAT = 3 };
    for (uint32_t position = 0; position < call->arguments.count && position <= MOST_BEFORE_FORMAT;
         position++) {
        Sym format = constant_text(frozen(m, ARG(position)));
        if (format && strchr(format, '%'))
            return (int)position;
    }
    /* One with no conversion has nothing after it. */
    bool ends_in_text =
        call->arguments.count == 2 && ARG(1)->kind == V_STRING && strstr(call->name, "printf");
    return ends_in_text ? 1 : -1;
}

/* The printf of nginx, which others have copied, puts a number's size after the `u`: `%uL`, `%uz`. */
static Value *in_standard_form(Machine *m, Value *format)
{
    static const char *const sized[] = {"%uL", "%uD", "%uz", "%ui", "%ud", "%ul", "%uA"};
    for (size_t i = 0; i < COUNT_OF(sized); i++)
        format =
            rewritten(m, format, &(Rewrite){string_value(m, sym(sized[i])), string_value(m, SYM("%u")), 0});
    return format;
}

Value *call_own_printf(Machine *m, const Call *call, bool is_declared)
{
    bool is_named_so =
        strstr(call->name, "printf") || word_in(word_last(call->name), "fmt format catf addf appendf");
    int position = is_declared || is_named_so ? format_position(m, call) : -1;
    if (position < 0 || names(m, call->name, NAMES_LOGGING))
        return NULL;
    Value *arguments = list_of(m, positional_from(m, call, (uint32_t)position + 1));
    Value *format = ARG((uint32_t)position);
    Value *text = format_percent(m, is_declared ? format : in_standard_form(m, frozen(m, format)), arguments);
    if (!position)
        return text;
    Value *target = ARG(0);
    bool appends =
        name_has_word(call->name, "append appendf addf cat catf") || strstr(call->name, "catprintf");
    bool gives_text = call->type && call->type->kind == T_TEXT && !call->discarded;
    if (gives_text && target->kind != V_OBJECT)
        return appends ? TEXT_OF(m, target, text) : text;
    const Place *place = place_argument(m, call, 0);
    Sym field = text_field_of(m, load(m, place), call->arguments.items[0].node);
    if (field)
        return print_into_field(m, place, field, text);
    if (contents(m, target)->kind == V_MAP || target->row_kind)
        return is_declared && !call->discarded ? text : NULL;
    Value *size = position == 2 && is_number(ARG(1)) ? ARG(1) : NULL;
    return write_to(m, place, text, size, appends ? unknown_value(m) : NULL);
}

static bool ends_in(Sym name, const char *ending)
{
    size_t length = strlen(name);
    length -= length && name[length - 1] == '0';
    return length >= strlen(ending) && !strncasecmp(name + length - strlen(ending), ending, strlen(ending));
}

/* Following one would only find its pool's free list. */
Value *call_own_allocator(Machine *m, const Call *call)
{
    const Type *type = call->type;
    if (m->language != LANG_C || !type || !call->name || !call->arguments.count)
        return NULL;
    bool gives_memory = type->kind == T_UNKNOWN && (type->flags & TF_POINTER) && !type->reference;
    if (gives_memory && ends_in(call->name, "alloc") && !ends_in(call->name, "realloc"))
        return buffer_new(m, 0);
    if (type->kind != T_TEXT || !ends_in(call->name, "strdup"))
        return NULL;
    return frozen(m, ARG(call->arguments.count - 1));
}

/* Reads meaning from a key's parts: ids, free text, versions and words. */
#include "link/parts.h"

#include <ctype.h>
#include <string.h>

#include "base/words.h"

bool part_is_constant(const Part *part)
{
    return (part->flags & (PT_SETTING | PT_CLIENT_PREFIX)) && !(part->flags & PT_TENANT);
}

bool part_is_opaque(const Part *part)
{
    if (part->kind == PART_UNKNOWN || (part->flags & PT_PIECE))
        return true;
    if (part->kind != PART_HOLE || part->chars != CHARS_ANY || part_is_constant(part))
        return false;
    Word last = word_last(part->text);
    if (word_in(last, "key keys"))
        return !name_has_word(part->text, "api license access secret public idempotency session");
    return word_in(last, "prefix suffix namespace ns pattern separator sep delimiter") ||
           (!part_is_identifier(part) && name_has_word(part->text, "redis memcached"));
}

bool part_is_identifier(const Part *part)
{
    return part->kind == PART_HOLE &&
           (part->chars == CHARS_DIGITS || (part->flags & (PT_TENANT | PT_UNIQUE)) ||
            word_in(word_last(part->text), "id ids pk uid uuid guid no number"));
}

bool part_is_free_text(const Part *part)
{
    return part->kind == PART_HOLE && !part_is_identifier(part) && !part_is_constant(part) &&
           word_in(word_last(part->text), "name username nickname login handle slug tag title term phrase "
                                          "search query sql text url uri path");
}

bool part_has_fixed_width(const Part *part)
{
    return part->kind == PART_DIGEST || (part->max_width && part->min_width == part->max_width);
}

static void collect_holes(Arena *arena, Template key, PartList *holes)
{
    EACH(part, key) {
        if (part->kind == PART_HOLE && !part_is_constant(part))
            PUSH(arena, *holes, part);
        collect_holes(arena, part->inner, holes);
    }
}

PartList key_holes(Arena *arena, Template key)
{
    PartList holes = {0};
    collect_holes(arena, key, &holes);
    return holes;
}

const Part *key_find(Template key, bool (*test)(const Part *))
{
    EACH(part, key) {
        const Part *found = test(part) ? part : key_find(part->inner, test);
        if (found)
            return found;
    }
    return NULL;
}

Template key_without_client_prefix(Arena *arena, Template key)
{
    Template own = {0};
    EACH(part, key)
        if (!(part->flags & PT_CLIENT_PREFIX))
            PUSH(arena, own, *part);
    return own;
}

Template key_of_pattern(Arena *arena, Template pattern)
{
    Template key = {0};
    EACH(part, pattern) {
        Part rest = *part;
        for (const char *star; rest.kind == PART_LITERAL && (star = strchr(rest.text, '*'));) {
            PUSH(arena, key, (Part){.text = sym_n(rest.text, (size_t)(star - rest.text))});
            PUSH(arena, key, (Part){.kind = PART_UNKNOWN, .text = SYM("*")});
            rest.text = sym(star + 1);
        }
        PUSH(arena, key, rest);
    }
    return key;
}

Sym hole_leaf(const Part *hole)
{
    char leaf[64];
    size_t length = 0;
    bool ended = false;
    for (const unsigned char *c = (const unsigned char *)hole->text; *c; c++) {
        if (!isalnum(*c)) {
            ended = ended || (*c != '_' && *c != '-');
            continue;
        }
        if (ended)
            length = 0;
        ended = false;
        if (length < sizeof leaf)
            leaf[length++] = (char)tolower(*c);
    }
    return sym_n(leaf, length);
}

typedef struct {
    Buffer text, version;
    bool version_varies;
    bool drop_delimiter; /* the key began with its version */
} Outliner;

/* The length of the delimited `v`, `ver` or `version` that the text ends with, or 0. */
static size_t version_mark(const Buffer *text)
{
    size_t start = text->length;
    while (start > 0 && isalnum((unsigned char)text->data[start - 1]))
        start--;
    size_t length = text->length - start;
    if (length == 0)
        return 0;
    if (word_in((Word){text->data + start, length}, "v ver version"))
        return length;
    const char *last = text->data + text->length - 1;
    return length > 1 && *last == 'V' && islower((unsigned char)last[-1]);
}

/* Takes one delimiter out with the version, so that a key keeps its outline when it gains one. */
static void take_version(Outliner *outliner, const char *version, size_t length)
{
    Buffer *text = &outliner->text;
    size_t mark = version_mark(text);
    if (outliner->version.length)
        buffer_putc(&outliner->version, ' ');
    if (mark)
        buffer_append(&outliner->version, text->data + text->length - mark, mark);
    buffer_append(&outliner->version, version, length);
    text->length -= mark;
    outliner->drop_delimiter = text->length == 0;
    if (text->length && ispunct((unsigned char)text->data[text->length - 1]))
        text->length--;
}

static size_t number_length(const char *text)
{
    size_t length = strspn(text, "0123456789");
    while (length && text[length] == '.' && isdigit((unsigned char)text[length + 1]))
        length += 1 + strspn(text + length + 1, "0123456789");
    return length;
}

static void outline_literal(Outliner *outliner, const Part *part)
{
    bool named = part->flags & PT_VERSION;
    if (named && !strpbrk(part->text, "0123456789")) {
        take_version(outliner, part->text, strlen(part->text));
        return;
    }
    for (const char *c = part->text, *end = c + sym_length(part->text); c < end;) {
        size_t digits = number_length(c);
        bool dropped = outliner->drop_delimiter && ispunct((unsigned char)*c);
        outliner->drop_delimiter = false;
        if (digits && (named || (version_mark(&outliner->text) && !isalpha((unsigned char)c[digits]))))
            take_version(outliner, c, digits);
        else if (!dropped)
            buffer_append(&outliner->text, (unsigned char)*c < ' ' ? " " : c, MAX(digits, 1));
        c += MAX(digits, 1);
    }
}

static void outline_parts(Outliner *outliner, Template key)
{
    EACH(part, key) {
        bool supplied = (part->flags & PT_OUTSIDE) && !(part->flags & PT_SETTING);
        if (part->kind == PART_LITERAL) {
            outline_literal(outliner, part);
        } else if ((part->flags & PT_VERSION) ||
                   (part->kind == PART_HOLE && !supplied && version_mark(&outliner->text))) {
            take_version(outliner, "*", 1);
            outliner->version_varies = true;
        } else if (part->kind == PART_HOLE || part->kind == PART_UNKNOWN) {
            buffer_putc(&outliner->text, OUTLINE_HOLE);
        } else if (part->kind == PART_DIGEST) {
            /* A digest hides its text, but a version inside it still changes the key. */
            buffer_putc(&outliner->text, OUTLINE_HOLE);
            size_t length = outliner->text.length;
            outline_parts(outliner, part->inner);
            outliner->text.length = length;
        } else {
            outline_parts(outliner, part->inner);
        }
    }
}

Outline key_outline(Arena *arena, Template key)
{
    Outliner outliner = {0};
    outline_parts(&outliner, key);
    buffer_putc(&outliner.text, '\0');
    buffer_putc(&outliner.version, '\0');
    return (Outline){buffer_finish(&outliner.text, arena), buffer_finish(&outliner.version, arena),
                     outliner.version_varies};
}

static Sym stem_of(Word word)
{
    char stem[64];
    size_t length = MIN(word.length, sizeof stem);
    for (size_t i = 0; i < length; i++)
        stem[i] = (char)tolower((unsigned char)word.text[i]);
    if (length > 4 && memcmp(stem + length - 3, "ies", 3) == 0) {
        length -= 2;
        stem[length - 1] = 'y';
    } else if (length > 3 && stem[length - 1] == 's' && stem[length - 2] != 's') {
        length--;
    }
    return sym_n(stem, length);
}

SymList stems_of(Arena *arena, const char *text, const char *ignored)
{
    SymList stems = {0};
    for (Word word; word_next(&text, &word);)
        if (!isdigit((unsigned char)word.text[0]) && !word_in(word, ignored))
            PUSH(arena, stems, stem_of(word));
    return stems;
}

SymList subjects_of(Arena *arena, const char *name)
{
    return stems_of(
        arena, name ? name : "",
        "get set put load fetch find read select query row rows one all first unique many by for of "
        "from to or with id cache cached db sql database repo repository store self this objects "
        "values filter where exec execute context scan json data api client service lookup v wpdb model "
        "models "
        "none list array dict table value map");
}

static size_t count_of(SymList stems, Sym stem)
{
    size_t count = 0;
    EACH(other, stems)
        count += *other == stem;
    return count;
}

bool same_stems(SymList a, SymList b)
{
    EACH(stem, a)
        if (count_of(a, *stem) != count_of(b, *stem))
            return false;
    return a.count == b.count;
}

bool stems_overlap(SymList a, SymList b)
{
    EACH(x, a)
        EACH(y, b)
            if (*x == *y)
                return true;
    return false;
}

/* Matches keys against templates, by carrying the set of offsets that the parts so far can reach.
 * There is no backtracking: each part takes one pass over the key. */
#include "link/match.h"

#include <ctype.h>
#include <string.h>

#include "base/map.h"

enum { SHORT_KEY = 256, GRAM = 3 };

Width template_width(Template template)
{
    Width width = {0};
    EACH(part, template) {
        if (part->kind == PART_LITERAL) {
            width.least += sym_length(part->text);
            width.known += sym_length(part->text);
        } else if (part->kind == PART_OPTIONAL || part->kind == PART_REPEAT) {
            Width inner = template_width(part->inner);
            width.known += inner.known;
            width.unbounded |= inner.unbounded || part->kind == PART_REPEAT;
        } else {
            width.least += part->min_width;
            width.known += MAX(part->min_width, part->max_width);
            width.unbounded |= part->max_width == 0;
        }
    }
    return width;
}

bool chars_allow(Chars chars, unsigned char byte)
{
    switch (chars) {
    case CHARS_DIGITS:
        return isdigit(byte) || byte == '-' || byte == '.';
    case CHARS_HEX:
        return isxdigit(byte);
    case CHARS_TOKEN:
        return byte > ' ' && byte != ':' && byte != 0x7f;
    case CHARS_ANY:
        break;
    }
    return true;
}

typedef struct {
    const char *text;
    size_t length;
} Key;

/* One flag for each offset in the key, its end included. */
typedef struct {
    bool *at;
    bool small[SHORT_KEY];
} Offsets;

static void offsets_open(Offsets *offsets, Key key, const bool *from)
{
    offsets->at = key.length < SHORT_KEY ? offsets->small : xcalloc(key.length + 1, sizeof(bool));
    if (from)
        memcpy(offsets->at, from, key.length + 1);
    else
        memset(offsets->at, 0, key.length + 1);
}

static void offsets_close(Offsets *offsets)
{
    if (offsets->at != offsets->small)
        free(offsets->at);
}

static bool pass_parts(Template template, Key key, bool *reached);

static void pass_literal(Sym literal, Key key, bool *reached)
{
    size_t length = literal ? sym_length(literal) : 0;
    for (bool *start = reached + key.length + 1;
         length && (start = memrchr(reached, true, (size_t)(start - reached)));) {
        size_t offset = (size_t)(start - reached);
        *start = false;
        if (length <= key.length - offset && !memcmp(key.text + offset, literal, length))
            start[length] = true;
    }
}

/* Some offset is reached. */
static void pass_variable(const Part *part, Key key, bool *reached)
{
    Offsets starts;
    offsets_open(&starts, key, reached);
    size_t run = 0;          /* allowed bytes that end here */
    size_t width = SIZE_MAX; /* from the latest start that is far enough back */
    size_t first = (size_t)((bool *)memchr(reached, true, key.length + 1) - reached);
    size_t last = (size_t)((bool *)memrchr(reached, true, key.length + 1) - reached);
    for (size_t end = first; end <= key.length; end++) {
        if (end >= part->min_width && starts.at[end - part->min_width])
            width = part->min_width;
        reached[end] = width <= run && (!part->max_width || width <= part->max_width);
        if (!reached[end] && end >= last + part->min_width)
            break;
        width += width != SIZE_MAX;
        run = end < key.length && chars_allow(part->chars, (unsigned char)key.text[end]) ? run + 1 : 0;
    }
    offsets_close(&starts);
}

/* An optional part is a repetition that stops after one round. */
static void pass_group(const Part *part, Key key, bool *reached)
{
    Offsets fresh;
    Offsets seen;
    offsets_open(&fresh, key, reached);
    offsets_open(&seen, key, NULL);
    while (pass_parts(part->inner, key, fresh.at)) {
        for (size_t i = 0; i <= key.length; i++) {
            fresh.at[i] &= !seen.at[i];
            seen.at[i] |= fresh.at[i];
            reached[i] |= fresh.at[i];
        }
        if (part->kind == PART_OPTIONAL)
            break;
        pass_literal(part->text, key, fresh.at);
    }
    offsets_close(&fresh);
    offsets_close(&seen);
}

/* False once no offset is left. */
static bool pass_parts(Template template, Key key, bool *reached)
{
    EACH(part, template) {
        if (!memchr(reached, true, key.length + 1))
            return false;
        if (part->kind == PART_LITERAL)
            pass_literal(part->text, key, reached);
        else if (part->kind == PART_OPTIONAL || part->kind == PART_REPEAT)
            pass_group(part, key, reached);
        else
            pass_variable(part, key, reached);
    }
    return memchr(reached, true, key.length + 1) != NULL;
}

bool template_matches(Template template, const char *text, size_t length)
{
    Key key = {text, length};
    Offsets reached;
    offsets_open(&reached, key, NULL);
    reached.at[0] = true;
    bool matches = pass_parts(template, key, reached.at) && reached.at[length];
    offsets_close(&reached);
    return matches;
}

/* The first offset, of those reached, from which the part spells the key up to `end`. There is one. */
static size_t start_of(Part *part, const char *text, size_t end, const bool *reached)
{
    if (part->kind == PART_LITERAL)
        return end - sym_length(part->text);
    const bool *start = memchr(reached, true, end + 1);
    for (const bool *next; (next = memchr(start + 1, true, (size_t)(reached + end - start))); start = next)
        if (template_matches((Template){part, 1, 1}, text + (start - reached),
                             (size_t)(reached + end - start)))
            break;
    return (size_t)(start - reached);
}

bool template_split(Template template, const char *text, size_t length, size_t *ends)
{
    size_t row = length + 1;
    Offsets table; /* a row of offsets before each part, and one after the last */
    offsets_open(&table, (Key){text, (template.count + 1) * row}, NULL);
    bool *reached = table.at;
    bool matches = reached[0] = true;
    for (uint32_t i = 0; i < template.count && matches; i++) {
        reached = memcpy(reached + row, reached, row);
        matches = pass_parts((Template){&template.items[i], 1, 1}, (Key){text, length}, reached);
    }
    matches = matches && reached[length];
    size_t end = length;
    for (uint32_t i = template.count; matches && i-- > 0;) {
        ends[i] = end;
        end = start_of(&template.items[i], text, end, table.at + i * row);
    }
    offsets_close(&table);
    return matches;
}

/* In a pattern and in the text that it is tried on, these bytes stand for variable parts. */
#define ANY_VALUE "\1"
#define TENANT_VALUE "\2"

static Template pattern_template(Arena *arena, const char *pattern, Part tenant)
{
    Template template = {0};
    while (*pattern) {
        const char *close = *pattern == '{' ? strchr(pattern, '}') : NULL;
        size_t length = MAX(strcspn(pattern, "*?{"), 1);
        Part part = {.text = sym_n(pattern, length)};
        if (close && strncmp(pattern, "{tenant}", strlen("{tenant}")) == 0)
            part = tenant;
        else if (close || *pattern == '?')
            part = (Part){PART_HOLE, close ? sym_n(pattern + 1, (size_t)(close - pattern - 1)) : SYM("?"),
                          .min_width = 1, .max_width = !close};
        else if (*pattern == '*')
            part = (Part){.kind = PART_HOLE, .text = SYM("*")};
        if (close && pattern[1] == '{') { /* a Redis Cluster hash tag around a hole */
            part = (Part){.text = SYM("{")};
            close = NULL;
        }
        PUSH(arena, template, part);
        pattern = close ? close + 1 : pattern + length;
    }
    return template;
}

Template template_of_pattern(Arena *arena, const char *pattern)
{
    return pattern_template(arena, pattern,
                            (Part){PART_HOLE, SYM("tenant"), PT_TENANT, CHARS_TOKEN, .min_width = 1});
}

static bool fits_pattern(Template template, const char *pattern, const char *tail)
{
    Arena arena = {0};
    Buffer text = {0};
    buffer_puts(&text, "");
    EACH(part, template) {
        bool tenant = part->kind != PART_OPTIONAL && template_find((Template){part, 1, 1}, PT_TENANT);
        if (part->kind == PART_LITERAL && !tenant)
            buffer_append(&text, part->text, sym_length(part->text));
        else
            buffer_puts(&text, tenant ? TENANT_VALUE : ANY_VALUE);
    }
    Template wanted = pattern_template(&arena, arena_printf(&arena, "%s%s", pattern, tail),
                                       (Part){.text = SYM(TENANT_VALUE)});
    bool fits = template_matches(wanted, text.data, text.length);
    buffer_free(&text);
    arena_free(&arena);
    return fits;
}

bool template_within_glob(Template template, const char *glob)
{
    return fits_pattern(template, glob, "");
}

bool template_has_prefix(Template template, const char *prefix)
{
    return fits_pattern(template, prefix, "*");
}

typedef struct {
    Template template;
    long index;
    size_t literal_bytes;
} Candidate;

typedef LIST(Candidate) CandidateList;

/* Each template is filed under the rarest three bytes of its literal text, so a key is tried only on the
 * few templates whose three bytes it holds. */
struct Matcher {
    Map by_gram;
    CandidateList unfiled;
};

static uint64_t gram_at(const char *text)
{
    uint32_t gram = 0;
    memcpy(&gram, text, GRAM);
    return (uint64_t)gram + 1;
}

/* Counts the template's grams in `uses`, and gives the one that was least used, or 0. */
static uint64_t count_grams(Arena *arena, Map *uses, Template template)
{
    uint64_t rarest = 0;
    size_t fewest = SIZE_MAX;
    EACH(part, template)
        for (size_t i = 0; part->kind == PART_LITERAL && i + GRAM <= sym_length(part->text); i++) {
            void **slot = map_slot(arena, uses, gram_at(part->text + i));
            size_t *count = *slot ? *slot : (*slot = NEW(arena, size_t));
            if (++*count < fewest) {
                fewest = *count;
                rarest = gram_at(part->text + i);
            }
        }
    return rarest;
}

Matcher *matcher_new(Arena *arena, const Template *templates, size_t count)
{
    Matcher *matcher = NEW(arena, Matcher);
    Map uses = {0};
    for (size_t i = 0; i < count; i++)
        count_grams(arena, &uses, templates[i]);
    for (size_t i = 0; i < count; i++) {
        Candidate candidate = {templates[i], (long)i, 0};
        EACH(part, templates[i])
            candidate.literal_bytes += part->kind == PART_LITERAL ? sym_length(part->text) : 0;
        uint64_t gram = count_grams(arena, &uses, templates[i]);
        CandidateList *list = &matcher->unfiled;
        if (gram) {
            void **slot = map_slot(arena, &matcher->by_gram, gram);
            list = *slot ? *slot : (*slot = NEW(arena, CandidateList));
        }
        PUSH(arena, *list, candidate);
    }
    return matcher;
}

static bool holds_literals(Template template, Key key)
{
    EACH(part, template)
        if (part->kind == PART_LITERAL && !memmem(key.text, key.length, part->text, sym_length(part->text)))
            return false;
    return true;
}

static const Candidate *best_of(const CandidateList *list, Key key, const Candidate *best)
{
    if (!list)
        return best;
    EACH(candidate, *list) {
        bool better = !best || candidate->literal_bytes > best->literal_bytes ||
                      (candidate->literal_bytes == best->literal_bytes && candidate->index < best->index);
        if (better && holds_literals(candidate->template, key) &&
            template_matches(candidate->template, key.text, key.length))
            best = candidate;
    }
    return best;
}

long matcher_find(const Matcher *matcher, const char *text, size_t length)
{
    Key key = {text, length};
    const Candidate *best = NULL;
    for (size_t i = 0; i + GRAM <= length; i++) {
        const CandidateList *list = map_find(&matcher->by_gram, gram_at(text + i));
        if (list && memmem(text, length, text + i, GRAM) == text + i) /* try each gram once */
            best = best_of(list, key, best);
    }
    best = best_of(&matcher->unfiled, key, best);
    return best ? best->index : -1;
}

/* A memcached key is too long, or can hold a space or a control character. */
#include "rules/judges.h"

enum { MAX_KEY_BYTES = 250 };

static bool is_forbidden(char byte)
{
    return (unsigned char)byte <= ' ' || byte == 0x7f;
}

/* A structure that is in the key as its serializer printed it. */
static bool is_printed_as(const Part *part, const char *format)
{
    return part->kind == PART_DIGEST && part->chars == CHARS_ANY && part->text == sym(format);
}

/* Python prints a space between the items of a tuple, a list or a dict. */
static bool is_spaced_structure(const Part *part)
{
    uint32_t items = 0;
    EACH(inner, part->inner)
        items += inner->kind != PART_LITERAL;
    return is_printed_as(part, "text") && items > 1;
}

static bool has_forbidden_text(const Part *part)
{
    bool is_text = part->text && (part->kind == PART_LITERAL || part->kind == PART_REPEAT);
    for (size_t i = 0; is_text && i < sym_length(part->text); i++)
        if (is_forbidden(part->text[i]))
            return true;
    return false;
}

/* A prefix from the environment is the operator's own, and fails on the first request or never. */
static bool is_raw_outside_text(const Part *part)
{
    return part->kind == PART_HOLE && (part->flags & PT_OUTSIDE) && part->chars == CHARS_ANY &&
           !(part->flags & (PT_CLIENT_PREFIX | PT_VERSION)) &&
           !((part->flags & PT_SETTING) && name_has_word(part->text, "prefix namespace ns stage app site"));
}

/* As key_find(), but a digest hides its input from the server. */
static const Part *find_sent(Template key, bool (*test)(const Part *))
{
    EACH(part, key) {
        const Part *found = test(part) ? part : NULL;
        if (!found &&
            (part->kind != PART_DIGEST || is_printed_as(part, "json") || is_printed_as(part, "text")))
            found = find_sent(part->inner, test);
        if (found)
            return found;
    }
    return NULL;
}

static uint64_t longest(Check *check, const Operation *operation)
{
    Width own = template_width(key_without_client_prefix(check->arena, operation->key));
    uint64_t prefix = template_width(operation->key).known - own.known;
    uint32_t limit = operation->length_guard;
    if (operation->cut.bytes && (!limit || operation->cut.bytes < limit))
        return prefix + MIN(own.known, operation->cut.bytes);
    return prefix + (limit && (own.unbounded || own.known > limit) ? limit : own.known);
}

/* Where the store is a setting, a guard at memcached's own limit shows that the code is meant for it. */
static bool guards_for_memcached(const Operation *operation)
{
    return operation->backend == SYM("cache") &&
           (operation->length_guard == MAX_KEY_BYTES || operation->length_guard == MAX_KEY_BYTES - 1);
}

void judge_invalid_key(Check *check, const Operation *operation)
{
    if (operation->backend != SYM("memcached") && !guards_for_memcached(operation))
        return;
    const Part *text = find_sent(operation->key, has_forbidden_text);
    if (!text && operation->language == LANG_PYTHON)
        text = find_sent(operation->key, is_spaced_structure);
    const Part *outside =
        operation->backend == SYM("memcached") ? find_sent(operation->key, is_raw_outside_text) : NULL;
    uint64_t bytes = longest(check, operation);
    Finding *finding = NULL;
    if (text) {
        finding =
            report_key(check, operation, LEVEL_ERROR, "a memcached key holds a space or a control character");
        add_step(check, finding, text->at, "this text");
        finding->help = "put `-` or `:` in its place";
    } else if (outside) {
        finding = report_key(
            check, operation, LEVEL_ERROR,
            TEXT(check, "`%s` is outside text, and reaches a memcached key as it is", outside->text));
        add_step(check, finding, outside->at, "this can hold spaces, and be any length");
        finding->help = help_use(check, operation, TEXT(check, "{sha256(%s)} in its place", outside->text));
    } else if (bytes > MAX_KEY_BYTES) {
        finding = report_key(check, operation, LEVEL_ERROR,
                             TEXT(check, "the key can be %llu bytes with its prefix, and memcached takes %d",
                                  (unsigned long long)bytes, MAX_KEY_BYTES));
        finding->help = operation->length_guard && operation->length_guard + MAX_KEY_BYTES > bytes
                            ? TEXT(check, "lower the length guard to %llu or less",
                                   (unsigned long long)(operation->length_guard + MAX_KEY_BYTES - bytes))
                            : help_use(check, operation, "one digest of all the variable parts");
    }
    if (finding)
        finding->consequence =
            "the client or the server refuses the key, so the request fails or is never cached";
}

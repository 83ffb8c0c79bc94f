/* Two parts of variable width have nothing between them, so two requests spell one key. */
#include "rules/judges.h"

#include <string.h>

typedef struct {
    const Part *left, *right;
} Seam;

/* Whether the part can give a byte to its neighbour, or take one. */
static bool can_shift(const Part *part)
{
    enum { STEADY = PT_SETTING | PT_CLIENT_PREFIX | PT_SELF_DELIMITING | PT_REQUEST_PATH | PT_VERSION };
    if (part->kind != PART_HOLE || part_is_opaque(part) || (part->flags & STEADY))
        return false;
    bool is_flag = part->chars == CHARS_TOKEN && part->max_width && part->max_width <= strlen("false");
    bool has_one_width = part_has_fixed_width(part) || part->max_width == 1 ||
                         part->instability == UNSTABLE_RANDOM ||
                         word_in(word_last(part->text), "salt secret hash digest uuid guid");
    bool is_one_of_few = word_in(word_last(part->text), "method");
    return !is_flag && !has_one_width && !is_one_of_few;
}

/* A path, a URL, an extension and a clause of SQL start with a mark of their own. */
static bool marks_its_start(const Part *part)
{
    return word_in(word_last(part->text), "ext extension url uri path prepare where clause");
}

/* Words that are split and joined again are one text without its spaces, and so are its characters. */
static bool is_rejoined(const Part *repeat)
{
    return repeat->inner.count == 1 && repeat->inner.items->kind == PART_HOLE &&
           name_has_word(repeat->inner.items->text, "split fields explode char chr ch byte");
}

/* Leaves in `left` the part that the text so far ends with, and stops once `right` is set. */
static void find_seam(Template key, Seam *seam)
{
    EACH(part, key) {
        if (seam->right)
            return;
        bool inner_is_text = part->inner.count && !(part->flags & PT_SELF_DELIMITING);
        if (part->kind == PART_REPEAT && inner_is_text) {
            find_seam(part->inner, seam);
            if (!(part->text && sym_length(part->text)) && !is_rejoined(part))
                find_seam(part->inner, seam);
        } else if (inner_is_text) { /* a digest, or an optional part, whose neighbour may be its alternative
                                     */
            Seam inside = {0};
            find_seam(part->inner, &inside);
            *seam = inside.right ? inside : (Seam){0};
        } else if (!can_shift(part)) {
            seam->left = NULL;
        } else if (seam->left && !marks_its_start(part) &&
                   (seam->left == part || seam->left->text != part->text)) {
            seam->right = part;
        } else {
            seam->left = part;
        }
    }
}

static const char *ones(Check *check, const Part *part)
{
    size_t width = MAX(part->min_width, 1);
    return memset(arena_alloc(check->arena, width + 1), '1', width);
}

/* Given `joined`, the key that both requests spell; else the template with a delimiter at the seam. */
static void print_key(Check *check, Buffer *out, Template key, Seam seam, const char *joined)
{
    EACH(part, key) {
        if (!joined && part == seam.right)
            buffer_putc(out, ':');
        if (part->kind == PART_DIGEST)
            buffer_printf(out, "%s(", part->text);
        if (part->kind != PART_HOLE && part->inner.count)
            print_key(check, out, part->inner, seam, joined);
        else if (!joined || part->kind != PART_HOLE)
            template_print(out, (Template){part, 1, 1});
        else if (part == seam.right)
            buffer_puts(out, joined);
        else if (part != seam.left)
            buffer_puts(out, ones(check, part));
        if (part->kind == PART_DIGEST)
            buffer_putc(out, ')');
    }
}

static const char *rewritten(Check *check, Template key, Seam seam, const char *joined)
{
    Buffer text = {0};
    print_key(check, &text, key, seam, joined);
    return buffer_finish(&text, check->arena);
}

void judge_ambiguous_key(Check *check, const Operation *operation)
{
    Template key = whole_key(check, operation);
    Seam seam = {0};
    find_seam(key, &seam);
    if (!seam.right || operation->access == ACCESS_SCAN || operation->from_scan)
        return;
    Sym left = seam.left->text;
    Sym right = seam.right->text;
    const char *a = ones(check, seam.left);
    const char *b = ones(check, seam.right);
    Finding *finding =
        report_key(check, operation, LEVEL_ERROR,
                   seam.left == seam.right ? TEXT(check, "nothing separates one `%s` from the next", left)
                                           : TEXT(check, "nothing separates `%s` from `%s`", left, right));
    add_step(check, finding, seam.left->at, "this part");
    if (seam.left != seam.right)
        add_step(check, finding, seam.right->at, "runs into this one");
    finding->consequence = TEXT(check, "(%s=%s, %s=2%s) and (%s=%s2, %s=%s) both give %s", left, a, right, b,
                                left, a, right, b, rewritten(check, key, seam, TEXT(check, "%s2%s", a, b)));
    finding->help = help_use(check, operation, rewritten(check, key, seam, NULL));
}

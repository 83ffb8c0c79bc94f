/* A fixed buffer or a slice can cut inputs off the end of the key, and nothing checks. */
#include "rules/judges.h"

/* In a larger buffer, text of unknown length is taken to fit unless it is free or comes from outside. */
enum { SMALL_BUFFER = 256 };
/* The same holds for a key's last part when this many bytes are left for it. */
enum { AMPLE_ROOM = 96 };

static bool can_overflow(const Part *part, bool is_tight)
{
    if (part->kind == PART_REPEAT)
        return true;
    if (part->kind != PART_HOLE || part->max_width || part->chars == CHARS_DIGITS || part_is_constant(part))
        return false;
    return is_tight || (part->flags & PT_OUTSIDE) ||
           (part_is_free_text(part) && word_in(word_last(part->text), "sql query search text url uri"));
}

/* The last variable part that can end past the cut, or NULL. */
static const Part *find_lost(Cut cut)
{
    const Part *lost = NULL;
    uint64_t width = 0;
    bool overflows = false;
    EACH(part, cut.before) {
        Template one = {part, 1, 1};
        bool has_sign = part->chars == CHARS_DIGITS && part->max_width > MAX(part->min_width, 1);
        width += template_width(one).known - has_sign; /* ids are not negative */
        bool is_tight = cut.bytes <= SMALL_BUFFER && (part + 1 < part_end || width + AMPLE_ROOM > cut.bytes);
        overflows |=
            can_overflow(part, is_tight) ||
            (part->kind == PART_OPTIONAL && template_width(one).unbounded && cut.bytes <= SMALL_BUFFER);
        bool is_wide_digest =
            part->kind == PART_DIGEST && !overflows && width - part->max_width + 16 <= cut.bytes;
        if (part->kind != PART_LITERAL && !part_is_constant(part) && !is_wide_digest &&
            (overflows || width > cut.bytes))
            lost = part;
    }
    return lost;
}

void judge_truncated_key(Check *check, const Operation *operation)
{
    Cut cut = operation->cut;
    const Part *lost = cut.bytes && !cut.checked && !is_untraced(cut.before) ? find_lost(cut) : NULL;
    if (!lost)
        return;
    const char *name = part_text(check, lost);
    Finding *finding =
        report_key(check, operation, LEVEL_ERROR,
                   TEXT(check, "`%s` can be cut off the key, which keeps %u bytes", name, cut.bytes));
    add_step(check, finding, lost->at, "this input");
    add_step(check, finding, cut.at,
             TEXT(check, "keeps %u bytes of %s", cut.bytes, printed_key(check, cut.before)));
    finding->consequence = "two long requests that differ only past the cut get the same answer";
    finding->help = "test the length, and hash a key that is too long or skip the cache for it";
}

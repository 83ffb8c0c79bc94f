/* No literal text names the key's purpose, or a shared Django-like cache has no prefix. */
#include "rules/judges.h"

#include <string.h>

/* Literal words, or a value that stands for some. */
static bool names_purpose(const Part *part)
{
    if (part->kind == PART_LITERAL) {
        const char *text = part->text;
        for (Word word; word_next(&text, &word);)
            if ((word.text[0] < '0' || word.text[0] > '9') && !word_in(word, "v ver version tenant"))
                return !(part->flags & PT_VERSION) || strpbrk(part->text, ":/|");
        return false;
    }
    if (part->flags & PT_VERSION)
        return false;
    return part_is_opaque(part) || part_is_constant(part) ||
           (part->flags & (PT_REQUEST_PATH | PT_CLIENT_PREFIX)) ||
           (part->kind == PART_HOLE && !part_is_identifier(part) &&
            name_has_word(part->text,
                          "kind type group topic queue channel stream class module qualname table"));
}

/* A wrapper that adds its prefix only when it has one gives two spellings, of which the bare one is not shown
 * to occur. */
static bool has_named_spelling(Check *check, const Operation *operation)
{
    OperationList others = operations_of_key(check, operation);
    EACH(other, others)
        if (operation->via.count && (*other)->site.at.span.start == operation->site.at.span.start &&
            (*other)->site.at.file == operation->site.at.file && key_find((*other)->key, names_purpose))
            return true;
    return key_find(whole_key(check, operation), names_purpose) != NULL;
}

void judge_missing_namespace(Check *check, const Operation *operation)
{
    if (operation->prefix_unset.file) {
        Finding *finding = report_site(check, NULL, (Site){operation->prefix_unset, SYM("")}, LEVEL_WARNING,
                                       "this shared cache has no key prefix");
        add_step(check, finding, operation->prefix_unset, "no prefix is set here");
        finding->consequence = "another project on the same server can read and overwrite its keys";
        finding->help = "add \"KEY_PREFIX\": \"your-project\" to these settings";
    }
    /* A cache that the settings set apart for one purpose is named for it. */
    bool has_own_store =
        operation->store && operation->language != LANG_PHP && operation->backend == SYM("cache");
    if (has_own_store || operation->access == ACCESS_SCAN || operation->from_scan ||
        operation->holds == HOLDS_FLIGHT || operation->holds == HOLDS_CHANNEL ||
        has_named_spelling(check, operation))
        return;
    Finding *finding = report_key(check, operation, LEVEL_WARNING, "nothing in the key says what it holds");
    finding->consequence = "any other code that uses the same value as a key gets this entry";
    finding->help = help_use(check, operation, TEXT(check, "PURPOSE:%s", own_key_text(check, operation)));
}

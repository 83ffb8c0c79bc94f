/* A flush, or a delete pattern whose wildcard follows an id with no delimiter. */
#include "rules/judges.h"

#include "base/path.h"

/* The id that a wildcard follows directly, or NULL. A name followed by one is a search by its beginning. */
static const Part *open_ended_id(Template pattern)
{
    for (uint32_t i = 1; i < pattern.count; i++) {
        const Part *before = &pattern.items[i - 1];
        const Part *part = &pattern.items[i];
        if (part->kind != PART_LITERAL || part->text[0] != '*' || before->kind != PART_HOLE ||
            part_has_fixed_width(before) || part_is_opaque(before) || part_is_constant(before))
            continue;
        if (part_is_identifier(before) ? !word_in(word_last(before->text), "uuid guid")
                                       : word_in(word_last(before->text), "user account customer slug code"))
            return before;
    }
    return NULL;
}

/* Helpers for tests often ship with the product, outside the folders that are skipped. */
static bool serves_tests(Check *check, const Operation *operation)
{
    Sym function = operation->site.function;
    return name_has_word(path_folder(check->arena, operation->site.at.file->path),
                         "testing testutil testutils") ||
           name_has_word(function, "teardown") || name_has_phrase(function, "tear down");
}

static void report_flush(Check *check, const Operation *operation)
{
    Finding *finding = report_call(check, operation, LEVEL_ERROR,
                                   TEXT(check, "`%s` empties the whole cache", operation->command));
    add_step(check, finding, finding->site.at, "deletes every key, whatever its prefix");
    finding->consequence = "every tenant and service on the server loses its entries, and all miss at once";
    finding->help = "delete the keys that changed, or change their version and let the old ones expire";
}

void judge_broad_delete(Check *check, const Operation *operation)
{
    if (operation->access == ACCESS_FLUSH && !operation->scope.count && !operation->key.count &&
        !serves_tests(check, operation))
        report_flush(check, operation);
    bool deletes = operation->access == ACCESS_DELETE;
    if (operation->access == ACCESS_SCAN) { /* and the listed keys are lost on their way to a delete */
        const Operation *delete = first_with_access(operations_of_trace(check, operation), ACCESS_DELETE);
        deletes = delete && is_untraced(delete->key);
    }
    const Part *id = deletes && !operation->listed_only ? open_ended_id(operation->key) : NULL;
    if (!id)
        return;
    Finding *finding = report_operation(check, operation, LEVEL_ERROR,
                                        TEXT(check, "the wildcard follows `%s` with no delimiter", id->text));
    add_step(check, finding, id->at, "this id");
    finding->consequence = TEXT(check, "deleting for `%s` 1 also deletes the keys of 12 and 100", id->text);
    finding->help = help_use(check, operation,
                             TEXT(check, "{%s}%c* in the pattern", id->text, delimiter_of(check, operation)));
}

/* One family's operations spell its key differently, so some never reach the entry. */
#include "rules/judges.h"

#include <ctype.h>
#include <string.h>

static const char *const ACCESS_NAMES[ACCESS_OTHER + 1] = {
    [ACCESS_READ] = "read", [ACCESS_WRITE] = "write", [ACCESS_DELETE] = "delete", [ACCESS_EXPIRE] = "expiry"};

static void report_mismatch(Check *check, const Operation *stray, const Operation *write,
                            const char *difference)
{
    Finding *finding =
        report_operation(check, stray, LEVEL_ERROR,
                         TEXT(check, "the key of this %s %s", ACCESS_NAMES[stray->access], difference));
    add_step(check, finding, write->built, "the entry's key is built here");
    add_step(check, finding, write->site.at,
             TEXT(check, "the entry is at %s", printed_key(check, write->key)));
    finding->consequence = stray->access == ACCESS_READ ? "it never finds the entry"
                                                        : "it never reaches the entry, which stays as it was";
    finding->help = TEXT(check, "%s, from one function that both call",
                         help_use(check, stray, printed_key(check, write->key)));
}

/* 1 when the keys have the same holes in the same order, -1 in another order, and 0 otherwise. */
static int compare_order(Check *check, const Operation *a, const Operation *b)
{
    PartList first = key_holes(check->arena, a->key);
    PartList second = key_holes(check->arena, b->key);
    int order = first.count == second.count;
    for (uint32_t i = 0; order && i < first.count; i++) {
        Sym name = hole_leaf(first.items[i]);
        uint32_t uses = 0;
        EACH(other, second)
            uses += hole_leaf(*other) == name;
        if (uses != 1)
            order = 0;
        else if (hole_leaf(second.items[i]) != name)
            order = -1;
    }
    return order;
}

/* The write whose parts this operation swaps. Code that uses both orders means both. */
static const Operation *swapped_write(Check *check, const Operation *operation)
{
    const Operation *write = NULL;
    if (operation->access == ACCESS_WRITE || operation->fills ||
        key_holes(check->arena, operation->key).count < 2)
        return NULL;
    OperationList others = operations_of_spelling(check, operation);
    EACH(other, others) {
        bool writes = (*other)->access == ACCESS_WRITE;
        bool alike = (*other)->access == operation->access &&
                     (operation->access == ACCESS_READ || operations_together(operation, *other));
        int order = writes || alike ? compare_order(check, operation, *other) : 0;
        if ((writes && order >= 0) || (alike && order < 0))
            return NULL;
        write = writes ? *other : write;
    }
    return write;
}

static bool is_encoding(const Part *part)
{
    return part->kind == PART_DIGEST && !part->bits;
}

/* The write that has a digest of an input where this operation has the input itself, or the reverse. */
static const Operation *write_hashed_otherwise(Check *check, const Operation *operation)
{
    const Operation *write = NULL;
    OperationList others = operations_of_spelling(check, operation);
    EACH(other, others) {
        if ((*other)->access != ACCESS_WRITE)
            continue;
        bool differs = !template_find_kind(operation->key, PART_DIGEST) !=
                       !template_find_kind((*other)->key, PART_DIGEST);
        if (!differs || compare_order(check, operation, *other) <= 0 ||
            key_find(operation->key, part_is_opaque) || key_find((*other)->key, is_encoding) ||
            key_find(operation->key, is_encoding))
            return NULL;
        write = *other;
    }
    return write;
}

/* The write that a plain delete was meant to reach with a `*`. */
static const Operation *write_behind_wildcard(Check *check, const Spelling *spelling, const Operation *delete)
{
    bool is_plain = word_in(word_last(delete->command), "del unlink delete forget") && !delete->from_scan &&
                    !first_with_access(operations_of_trace(check, delete), ACCESS_SCAN);
    if (delete->access != ACCESS_DELETE || !is_plain || !strchr(spelling->outline.text, '*') ||
        first_with_access(spelling->operations, ACCESS_WRITE))
        return NULL;
    return first_with_access(operations_reaching(check->arena, &check->links, spelling, ACCESS_WRITE),
                             ACCESS_WRITE);
}

void judge_key_mismatch(Check *check, const Operation *operation)
{
    if (operation->prefixed_twice) {
        Finding *finding = report_operation(check, operation, LEVEL_ERROR,
                                            "the client adds its prefix to a key that has it");
        finding->consequence = "keys from SCAN and KEYS keep the prefix, so this command reaches no entry";
        finding->help = "cut the client's prefix off each listed key before passing it on";
        return;
    }
    const Spelling *spelling = spelling_of(&check->links, operation);
    if (!spelling || !ACCESS_NAMES[operation->access] || operation->fallback)
        return;
    if (spelling->intended) {
        report_mismatch(check, operation, first_with_access(spelling->intended->operations, ACCESS_WRITE),
                        spelling->difference);
        return;
    }
    const Operation *write = swapped_write(check, operation);
    if (write)
        report_mismatch(check, operation, write, "has its parts in another order");
    else if ((write = write_hashed_otherwise(check, operation)))
        report_mismatch(check, operation, write, "is not hashed as the entry's is");
    else if ((write = write_behind_wildcard(check, spelling, operation)))
        report_mismatch(check, operation, write, "has a `*`, which only SCAN takes for a wildcard");
}

/* The words of a delete's key when it is a URL's path, less its placeholders; otherwise none. */
static SymList words_of_path(Check *check, const Operation *delete)
{
    SymList words = {0};
    if (delete->access != ACCESS_DELETE || delete->from_scan)
        return words;
    Template own = key_without_client_prefix(check->arena, delete->key);
    if (!own.count || own.items[own.count - 1].kind != PART_LITERAL || own.items->kind != PART_LITERAL ||
        *own.items->text != '/')
        return words;
    EACH(part, own)
        for (const char *at = part->text; part->kind == PART_LITERAL && (at = strchr(at, '/')); at++) {
            const char *segment = arena_strndup(check->arena, at + 1, strcspn(at + 1, "/"));
            SymList stems =
                isalpha((unsigned char)*segment) ? stems_of(check->arena, segment, "api v") : (SymList){0};
            EACH(stem, stems)
                PUSH(check->arena, words, *stem);
        }
    return words;
}

/* The write of the view that is named for the deleted path, when it caches under the path and something more.
 */
static const Operation *view_with_longer_key(Check *check, const Operation *delete)
{
    SymList words = words_of_path(check, delete);
    if (!words.count)
        return NULL;
    OperationList alongside = operations_of_trace(check, delete);
    EACH(other, alongside)
        if ((*other)->access == ACCESS_DELETE && (*other)->site.at.span.start == delete->site.at.span.start &&
            template_shape((*other)->key) != template_shape(delete->key))
            return NULL;
    EACH(item, check->trace->operations) {
        const Operation *write = *item;
        if (write->access != ACCESS_WRITE || write->store != delete->store ||
            !template_find(write->key, PT_REQUEST_PATH))
            continue;
        Template own = key_without_client_prefix(check->arena, write->key);
        SymList named =
            stems_of(check->arena, write->site.function, "endpoint view set api controller handler get list");
        if ((own.items->flags & PT_REQUEST_PATH) && own.count > 1 && same_stems(words, named))
            return write;
    }
    return NULL;
}

void run_key_mismatch(Check *check)
{
    EACH(operation, check->trace->operations) {
        const Operation *view = view_with_longer_key(check, *operation);
        if (view)
            report_mismatch(check, *operation, view, "is the path alone, and lacks what the view adds to it");
        const Operation *prefixed = prefixed_sibling(check->arena, check->trace->operations, *operation);
        if (prefixed)
            report_mismatch(check, *operation, prefixed, "lacks the prefix");
    }
}

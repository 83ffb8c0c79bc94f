/* The code action that adds a suppression comment. */
#include <string.h>

#include "base/hash.h"
#include "base/json_write.h"
#include "base/map.h"
#include "gate/directive.h"
#include "lsp/answers.h"

typedef struct {
    uint32_t offset;
    const char *text; /* NULL where no comment can go */
} Insertion;

static bool is_continued(SourceFile *file, uint32_t number)
{
    Span line = source_line(file, number);
    return line.end > line.start && source_text(file).data[line.end - 1] == '\\';
}

/* A comment goes on a line of its own above the place, unless that line would be no comment: after a
 * backslash, or in the markup of a PHP page, of JSX or of a template string. */
static Insertion comment_at(Arena *arena, Location at, const char *rule)
{
    const char *words = arena_printf(arena, "keylint: ignore[%s] " UNWRITTEN_REASON, rule);
    const char *text = source_text(at.file).data;
    uint32_t number = source_position(at.file, at.span.start).line;
    Span line = source_line(at.file, number);
    bool python = at.file->language == LANG_PYTHON;
    bool continued = is_continued(at.file, number - 1);
    if (python && continued) {
        uint32_t last = source_position(at.file, at.span.end).line;
        return (Insertion){source_line(at.file, last).end,
                           is_continued(at.file, last) ? NULL : arena_printf(arena, "  # %s", words)};
    }
    if (!python && (continued || line.start + strcspn(text + line.start, "<{") < at.span.start))
        return (Insertion){at.span.start, arena_printf(arena, "/* %s */ ", words)};
    return (Insertion){line.start, arena_printf(arena, "%.*s%s %s%s", (int)strspn(text + line.start, " \t"),
                                                text + line.start, python ? "#" : "//", words,
                                                strstr(text, "\r\n") ? "\r\n" : "\n")};
}

static cJSON *edit_json(const Document *document, SourceFile *file, Insertion insertion)
{
    cJSON *edit = cJSON_CreateObject();
    cJSON *changes = cJSON_AddObjectToObject(edit, "changes");
    cJSON *change = json_push_object(cJSON_AddArrayToObject(changes, document->uri));
    Location at = {file, {insertion.offset, insertion.offset}};
    cJSON_AddItemToObject(change, "range", range_json(range_of(at)));
    json_add_text(change, "newText", insertion.text);
    return edit;
}

/* A finding about a comment is settled by editing that comment. */
static bool can_be_suppressed(const Finding *finding)
{
    return finding->rule != SYM("invalid-suppression") && finding->rule != SYM("unused-suppression");
}

cJSON *document_actions(Arena *arena, const Workspace *workspace, const Document *document, Range range)
{
    cJSON *actions = cJSON_CreateArray();
    SourceFile *file = document_file(document);
    if (!file || file->skip)
        return actions;
    Map offered = {0};
    EACH(each, document->project->report.findings) {
        const Finding *finding = *each;
        Location at = finding_place_in(finding, file);
        if (!at.file || !can_be_suppressed(finding) || range_of(at).start.line > range.end.line ||
            range_of(at).end.line < range.start.line)
            continue;
        Insertion insertion = comment_at(arena, at, finding->rule);
        if (!insertion.text || !map_add(arena, &offered, hash_mix(sym_hash(finding->rule), insertion.offset)))
            continue;
        cJSON *action = json_push_object(actions);
        json_add_text(action, "title", arena_printf(arena, "Suppress %s with a comment", finding->rule));
        json_add_text(action, "kind", "quickfix");
        cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"),
                             diagnostic_json(arena, workspace, document, finding));
        cJSON_AddItemToObject(action, "edit", edit_json(document, file, insertion));
    }
    return actions;
}

/* Findings as diagnostics, with their traces as related information. */
#include "base/json_write.h"
#include "base/path.h"
#include "base/uri.h"
#include "lsp/answers.h"
#include "report/printer.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION };

static Point point_of(Position position)
{
    return (Point){(int)position.line - 1, (int)position.utf16_column - 1};
}

Range range_of(Location at)
{
    Region region = region_of(at);
    return (Range){point_of(region.start), point_of(region.end)};
}

static void add_point(cJSON *parent, const char *name, Point point)
{
    cJSON *json = cJSON_AddObjectToObject(parent, name);
    cJSON_AddNumberToObject(json, "line", point.line);
    cJSON_AddNumberToObject(json, "character", point.character);
}

cJSON *range_json(Range range)
{
    cJSON *json = cJSON_CreateObject();
    add_point(json, "start", range.start);
    add_point(json, "end", range.end);
    return json;
}

Location finding_place_in(const Finding *finding, const SourceFile *file)
{
    if (finding->site.at.file == file)
        return finding->site.at;
    if (finding->operation && finding->operation->built.file == file)
        return finding->operation->built;
    EACH(step, finding->trace)
        if (step->at.file == file)
            return step->at;
    return (Location){0};
}

/* An open file goes by the editor's name for it, which may lead through a link. */
static const char *uri_of(Arena *arena, const Workspace *workspace, const Project *project,
                          const SourceFile *file)
{
    Sym path = sym(path_join(arena, project->root, file->path));
    for (const Document *document = workspace->documents; document; document = document->next)
        if (document->path == path)
            return document->uri;
    return arena_printf(arena, "file://%s", uri_escape(arena, path));
}

static cJSON *plain_diagnostic(Range range, int severity, const char *message)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "range", range_json(range));
    cJSON_AddNumberToObject(json, "severity", severity);
    json_add_text(json, "source", "keylint");
    json_add_text(json, "message", message);
    return json;
}

cJSON *diagnostic_json(Arena *arena, const Workspace *workspace, const Document *document,
                       const Finding *finding)
{
    static const int SEVERITIES[] = {[LEVEL_NOTE] = SEVERITY_INFORMATION,
                                     [LEVEL_WARNING] = SEVERITY_WARNING,
                                     [LEVEL_ERROR] = SEVERITY_ERROR};
    const Project *project = document->project;
    Printer printer = {.arena = arena, .report = &project->report, .from = project->root};
    Location at = finding_place_in(finding, document_file(document));
    const char *message = finding_story(&printer, finding, "\n");
    if (finding->site.at.file && at.file != finding->site.at.file)
        message = arena_printf(arena, "at %s, %s", printer_place(&printer, finding->site.at), message);

    cJSON *json = plain_diagnostic(range_of(at), SEVERITIES[finding->level], message);
    json_add_text(json, "code", finding->rule);
    cJSON *steps = cJSON_AddArrayToObject(json, "relatedInformation");
    EACH(step, finding->trace) {
        if (!step->at.file)
            continue;
        cJSON *related = json_push_object(steps);
        cJSON *location = cJSON_AddObjectToObject(related, "location");
        json_add_text(location, "uri", uri_of(arena, workspace, project, step->at.file));
        cJSON_AddItemToObject(location, "range", range_json(range_of(step->at)));
        json_add_text(related, "message", step->label ? step->label : finding->message);
    }
    return json;
}

cJSON *document_diagnostics(Arena *arena, const Workspace *workspace, const Document *document)
{
    cJSON *list = cJSON_CreateArray();
    const Project *project = document->project;
    if (!project)
        return list;
    if (project->failed) {
        /* With no diagnostic the file would look clean. */
        const char *message = arena_printf(arena, "this file is not checked: %s", project->error.message);
        cJSON_AddItemToArray(list, plain_diagnostic((Range){0}, SEVERITY_ERROR, message));
    }
    const SourceFile *file = document_file(document);
    if (!file || file->skip)
        return list;
    EACH(finding, project->report.findings)
        if (finding_place_in(*finding, file).file)
            cJSON_AddItemToArray(list, diagnostic_json(arena, workspace, document, *finding));
    return list;
}

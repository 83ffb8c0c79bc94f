/* The summary, as sentences and as JSON. */
#include "base/json_write.h"
#include "report/printer.h"

/* How many notices of one kind are listed before the rest are counted. */
enum { MAX_LISTED = 5 };

static const struct {
    const char *name, *file, *folder;
} SKIPS[SKIP_COUNT] = {
    [SKIP_IGNORED] = {"ignored", "git-ignored file", "git-ignored folder"},
    [SKIP_DEPENDENCY] = {"dependency", "dependency file", "dependency folder"},
    [SKIP_MINIFIED] = {"minified", "minified file", "minified folder"},
    [SKIP_TEST] = {"test", "test file", "test folder"},
    [SKIP_EXCLUDED] = {"excluded", "excluded file", "excluded folder"},
};

static uint32_t count_level(FindingList findings, Level level)
{
    uint32_t count = 0;
    EACH(finding, findings)
        count += (*finding)->level == level;
    return count;
}

/* Adds to a list with commas, unless the count is zero. */
static void list_count(Printer *printer, Buffer *list, uint32_t count, const char *noun)
{
    if (count)
        buffer_printf(list, "%s%s", list->length ? ", " : "", counted(printer->arena, count, noun));
}

static void notice_list(Printer *printer, NoticeList *notices, const char *lead, Buffer *list)
{
    if (list->length)
        PUSH(printer->arena, *notices,
             (Notice){LEVEL_NOTE, arena_printf(printer->arena, "%s %s", lead, list->data)});
    buffer_free(list);
}

static void notice_each(Printer *printer, NoticeList *notices, const char *lead, SymList texts)
{
    Arena *arena = printer->arena;
    for (uint32_t i = 0; i < MIN(texts.count, MAX_LISTED); i++)
        PUSH(arena, *notices, (Notice){LEVEL_NOTE, arena_printf(arena, "%s: %s", lead, texts.items[i])});
    if (texts.count > MAX_LISTED)
        PUSH(arena, *notices,
             (Notice){LEVEL_NOTE, arena_printf(arena, "%s: %u more", lead, texts.count - MAX_LISTED)});
}

static SymList idle_paths(Printer *printer)
{
    SymList paths = {0};
    EACH(file, printer->report->summary.idle_clients)
        PUSH(printer->arena, paths, printer_path(printer, *file));
    return paths;
}

static void notice_unread(Printer *printer, NoticeList *notices)
{
    Arena *arena = printer->arena;
    const Summary *summary = &printer->report->summary;
    SymList turned_off = {0};
    EACH(unseen, summary->turned_off)
        PUSH(arena, turned_off,
             arena_printf(arena, "%s: %s", printer_place(printer, unseen->site.at), unseen->reason));
    notice_each(printer, notices, "turned off by the build's flags", turned_off);
    notice_each(printer, notices, "a cache client is imported, but no operation was found",
                idle_paths(printer));

    SymList foreign = {0};
    EACH(language, summary->counts.foreign)
        PUSH(arena, foreign,
             arena_printf(arena, "%s, %s such as %s", language->language,
                          counted(arena, language->files, "file"), language->example));
    notice_each(printer, notices, "cache code in a language that keylint does not read", foreign);

    Buffer skipped = {0};
    for (Skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++) {
        list_count(printer, &skipped, summary->counts.skipped[skip], SKIPS[skip].file);
        list_count(printer, &skipped, summary->counts.skipped_folders[skip], SKIPS[skip].folder);
    }
    notice_list(printer, notices, "skipped", &skipped);
}

NoticeList summary_notices(Printer *printer)
{
    Arena *arena = printer->arena;
    const Summary *summary = &printer->report->summary;
    NoticeList notices = {0};
    EACH(text, summary->loosened)
        PUSH(arena, notices, (Notice){LEVEL_WARNING, arena_printf(arena, "this change loosens %s", *text)});
    notice_each(printer, &notices, "fixed, so `keylint baseline --prune` would drop it", summary->fixed);
    notice_unread(printer, &notices);
    if (printer->report->usage)
        EACH(text, printer->report->usage->notices)
            PUSH(arena, notices, (Notice){LEVEL_NOTE, *text});

    Buffer hidden = {0};
    list_count(printer, &hidden, summary->suppressed, "suppressed finding");
    list_count(printer, &hidden, summary->baselined, "baselined finding");
    list_count(printer, &hidden, summary->preexisting, "pre-existing finding");
    notice_list(printer, &notices, "not shown:", &hidden);
    return notices;
}

void summary_print_text(Printer *printer)
{
    NoticeList notices = summary_notices(printer);
    EACH(notice, notices) {
        printer_say(printer, ink_of(notice->level), "%s:", level_name(notice->level));
        printer_say(printer, INK_PLAIN, " %s", notice->text);
        buffer_putc(printer->out, '\n');
    }
    const Summary *summary = &printer->report->summary;
    printer_say(printer, INK_PLAIN, "%s, %s, %u traced",
                counted(printer->arena, summary->counts.selected, "file"),
                counted(printer->arena, summary->operations, "cache operation"), summary->traced);
    Buffer levels = {0};
    for (Level level = LEVEL_ERROR; level >= LEVEL_NOTE; level--)
        list_count(printer, &levels, count_level(printer->report->findings, level), level_name(level));
    if (levels.length)
        printer_say(printer, INK_BOLD, ": %s", levels.data);
    buffer_free(&levels);
}

static void add_skips(cJSON *parent, const char *name, const uint32_t *counts)
{
    cJSON *object = cJSON_AddObjectToObject(parent, name);
    for (Skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        cJSON_AddNumberToObject(object, SKIPS[skip].name, counts[skip]);
}

static void add_unread(Printer *printer, cJSON *json)
{
    const Summary *summary = &printer->report->summary;
    add_skips(json, "skipped_files", summary->counts.skipped);
    add_skips(json, "skipped_folders", summary->counts.skipped_folders);
    cJSON *turned_off = cJSON_AddArrayToObject(json, "turned_off");
    EACH(unseen, summary->turned_off) {
        cJSON *item = json_push_object(turned_off);
        json_add_site(printer, item, unseen->site);
        json_add_text(item, "reason", unseen->reason);
    }
    json_add_texts(json, "idle_clients", idle_paths(printer));
    cJSON *foreign = cJSON_AddArrayToObject(json, "unread_languages");
    EACH(language, summary->counts.foreign) {
        cJSON *item = json_push_object(foreign);
        json_add_text(item, "language", language->language);
        cJSON_AddNumberToObject(item, "files", language->files);
        json_add_text(item, "example", language->example);
    }
}

cJSON *summary_json(Printer *printer)
{
    const Summary *summary = &printer->report->summary;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "files", summary->counts.selected);
    cJSON_AddNumberToObject(json, "operations", summary->operations);
    cJSON_AddNumberToObject(json, "traced", summary->traced);
    for (Level level = LEVEL_ERROR; level >= LEVEL_NOTE; level--)
        cJSON_AddNumberToObject(json, arena_printf(printer->arena, "%ss", level_name(level)),
                                count_level(printer->report->findings, level));
    cJSON_AddNumberToObject(json, "suppressed", summary->suppressed);
    cJSON_AddNumberToObject(json, "baselined", summary->baselined);
    cJSON_AddNumberToObject(json, "preexisting", summary->preexisting);
    json_add_texts(json, "fixed", summary->fixed);
    json_add_texts(json, "loosened", summary->loosened);
    add_unread(printer, json);
    return json;
}

#include "report/excerpt.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

/* Of a longer line, a window of this many bytes is shown, which starts a little before the span. */
enum { WINDOW_BYTES = 160, WINDOW_LEAD = 40 };

static const char CUT[] = "...";

typedef struct {
    Step step;
    uint32_t line;
    uint32_t file_rank, order; /* the finding's own file is first, then the others as the trace meets them */
    bool primary;
} Mark;

typedef LIST(Mark) MarkList;

static int compare_marks(const void *left, const void *right)
{
    const Mark *a = left;
    const Mark *b = right;
    if (a->file_rank != b->file_rank)
        return a->file_rank < b->file_rank ? -1 : 1;
    if (a->step.at.span.start != b->step.at.span.start)
        return a->step.at.span.start < b->step.at.span.start ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void add_mark(Arena *arena, MarkList *marks, const Finding *finding, Step step)
{
    Location site = finding->site.at;
    Mark mark = {.step = step, .line = region_of(step.at).start.line, .order = marks->count};
    mark.primary = step.at.file == site.file && step.at.span.start == site.span.start;
    mark.file_rank = step.at.file == site.file ? 0 : marks->count + 1;
    EACH(earlier, *marks)
        if (earlier->step.at.file == step.at.file)
            mark.file_rank = earlier->file_rank;
    PUSH(arena, *marks, mark);
}

static MarkList marks_of(Arena *arena, const Finding *finding)
{
    MarkList marks = {0};
    bool has_primary = false;
    EACH(step, finding->trace) {
        if (!step->at.file)
            continue;
        add_mark(arena, &marks, finding, *step);
        has_primary |= marks.items[marks.count - 1].primary;
    }
    if (!has_primary && finding->site.at.file)
        add_mark(arena, &marks, finding, (Step){.at = finding->site.at});
    SORT(marks, compare_marks);
    return marks;
}

static Span window_of(const char *text, Span line, uint32_t start)
{
    if (line.end - line.start <= WINDOW_BYTES)
        return line;
    Span window = line;
    if (start > line.start + WINDOW_BYTES - WINDOW_LEAD)
        window.start = MIN(start, line.end) - WINDOW_LEAD;
    window.end = MIN(line.end, window.start + WINDOW_BYTES);
    while (window.start < start && utf8_continues(text[window.start]))
        window.start++;
    while (window.end > start && window.end < line.end && utf8_continues(text[window.end]))
        window.end--;
    return window;
}

static Span clamped(Span span, Span window)
{
    uint32_t start = MIN(MAX(span.start, window.start), window.end);
    return (Span){start, MIN(MAX(span.end, start), window.end)};
}

Excerpt excerpt_of(Location at)
{
    Span line = source_line(at.file, region_of(at).start.line);
    Span window = window_of(source_text(at.file).data, line, at.span.start);
    return (Excerpt){window, clamped(at.span, window), window.start > line.start, window.end < line.end};
}

static int cells_between(const char *text, uint32_t start, uint32_t end)
{
    Buffer scratch = {0};
    size_t cells = utf8_append_visible(&scratch, text + start, end - start);
    buffer_free(&scratch);
    return (int)cells;
}

static void print_source(Printer *printer, const Mark *mark, Excerpt excerpt, int margin)
{
    SourceFile *file = mark->step.at.file;
    Span window = excerpt.window;
    printer_say(printer, INK_MARGIN, "%*u |", margin, mark->line);
    buffer_printf(printer->out, " %s", excerpt.cut_before ? CUT : "");
    utf8_append_visible(printer->out, source_text(file).data + window.start, window.end - window.start);
    buffer_printf(printer->out, "%s\n", excerpt.cut_after ? CUT : "");
}

static void print_underline(Printer *printer, const Mark *mark, Excerpt excerpt, int margin, Ink ink)
{
    Location at = mark->step.at;
    const char *text = source_text(at.file).data;
    Span span = clamped(at.span, excerpt.window);
    int indent = cells_between(text, excerpt.window.start, span.start);
    if (excerpt.cut_before)
        indent += (int)strlen(CUT);
    size_t length = (size_t)MAX(cells_between(text, span.start, span.end), 1);
    char *underline = memset(arena_alloc(printer->arena, length + 1), mark->primary ? '^' : '-', length);

    const char *label = mark->step.label ? mark->step.label : "";
    printer_say(printer, INK_MARGIN, "%*s |", margin, "");
    buffer_printf(printer->out, " %*s", indent, "");
    printer_say(printer, mark->primary ? ink : INK_MARGIN, "%s%s%s", underline, *label ? " " : "", label);
    buffer_putc(printer->out, '\n');
}

static void print_heading(Printer *printer, const char *arrow, Location at, int margin)
{
    printer_say(printer, INK_MARGIN, "%*s%s", margin, "", arrow);
    printer_say(printer, INK_PLAIN, " %s:%u", printer_place(printer, at), region_of(at).start.column);
    buffer_putc(printer->out, '\n');
    if (!source_text(at.file).length)
        return;
    printer_say(printer, INK_MARGIN, "%*s |", margin, "");
    buffer_putc(printer->out, '\n');
}

int excerpt_print(Printer *printer, const Finding *finding)
{
    MarkList marks = marks_of(printer->arena, finding);
    int margin = 1;
    EACH(mark, marks)
        margin = MAX(margin, snprintf(NULL, 0, "%u", mark->line));

    const Mark *last = NULL;
    Excerpt excerpt = {0};
    EACH(mark, marks) {
        Location at = mark->step.at;
        bool new_file = !last || last->step.at.file != at.file;
        if (new_file && at.file == finding->site.at.file)
            print_heading(printer, "-->", finding->site.at, margin);
        else if (new_file)
            print_heading(printer, ":::", at, margin);
        Text text = source_text(at.file);
        if (text.length && (new_file || last->line != mark->line || at.span.start >= excerpt.window.end)) {
            excerpt = excerpt_of(at);
            print_source(printer, mark, excerpt, margin);
        }
        if (text.length)
            print_underline(printer, mark, excerpt, margin, ink_of(finding->level));
        last = mark;
    }
    return margin;
}

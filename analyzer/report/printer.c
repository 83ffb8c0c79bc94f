#include "report/printer.h"

#include "base/path.h"
#include "base/utf8.h"

const char *printer_path(Printer *printer, const SourceFile *file)
{
    if (!file)
        return NULL;
    Arena *arena = printer->arena;
    return path_relative(arena, printer->from, path_join(arena, printer->report->root, file->path));
}

const char *printer_place(Printer *printer, Location at)
{
    if (!at.file)
        return "";
    return arena_printf(printer->arena, "%s:%u", printer_path(printer, at.file), region_of(at).start.line);
}

Region region_of(Location at)
{
    if (!at.file)
        return (Region){0};
    return (Region){source_position(at.file, at.span.start),
                    source_position(at.file, MAX(at.span.start, at.span.end))};
}

Ink ink_of(Level level)
{
    if (level == LEVEL_ERROR)
        return INK_ERROR;
    return level == LEVEL_WARNING ? INK_WARNING : INK_NOTE;
}

size_t printer_say(Printer *printer, Ink ink, const char *format, ...)
{
    static const char *const CODES[] = {[INK_BOLD] = "1",
                                        [INK_MARGIN] = "1;34",
                                        [INK_NOTE] = "1;36",
                                        [INK_WARNING] = "1;33",
                                        [INK_ERROR] = "1;31"};
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    bool colored = printer->style.color && ink != INK_PLAIN;
    if (colored)
        buffer_printf(printer->out, "\033[%sm", CODES[ink]);
    size_t cells = utf8_append_visible(printer->out, text.data, text.length);
    if (colored)
        buffer_puts(printer->out, "\033[0m");
    buffer_free(&text);
    return cells;
}

const char *finding_story(Printer *printer, const Finding *finding, const char *separator)
{
    Buffer story = {0};
    utf8_puts_visible(&story, finding->message);
    if (finding->consequence) {
        buffer_puts(&story, separator);
        utf8_puts_visible(&story, finding->consequence);
    }
    if (finding->help) {
        buffer_printf(&story, "%shelp: ", separator);
        utf8_puts_visible(&story, finding->help);
    }
    return buffer_finish(&story, printer->arena);
}

const char *counted(Arena *arena, uint32_t count, const char *noun)
{
    return arena_printf(arena, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

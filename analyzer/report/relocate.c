/* Rules name a place in a sentence by its path from the root. This makes it start where other paths do. */
#include <ctype.h>
#include <string.h>

#include "report/printer.h"

static FileList files_of(Arena *arena, const Finding *finding)
{
    FileList files = {0};
    EACH(step, finding->trace)
        PUSH(arena, files, step->at.file);
    if (finding->operation) {
        PUSH(arena, files, finding->operation->site.at.file);
        PUSH(arena, files, finding->operation->built.file);
    }
    return files;
}

/* The file whose `path:line` starts the text, or NULL. */
static const SourceFile *file_named(FileList files, const char *text)
{
    EACH(file, files) {
        size_t length = *file ? sym_length((*file)->path) : 0;
        if (length && !strncmp(text, (*file)->path, length) && text[length] == ':' &&
            isdigit((unsigned char)text[length + 1]))
            return *file;
    }
    return NULL;
}

static const char *relocated_text(Printer *printer, FileList files, const char *text)
{
    if (!text || !*text)
        return text;
    Buffer moved = {0};
    while (*text) {
        buffer_putc(&moved, *text);
        const SourceFile *file = *text++ == ' ' ? file_named(files, text) : NULL;
        if (file) {
            buffer_puts(&moved, printer_path(printer, file));
            text += sym_length(file->path);
        }
    }
    return buffer_finish(&moved, printer->arena);
}

FindingList findings_relocated(Printer *printer)
{
    Arena *arena = printer->arena;
    if (!strcmp(printer->from, printer->report->root))
        return printer->report->findings;
    FindingList findings = {0};
    EACH(original, printer->report->findings) {
        FileList files = files_of(arena, *original);
        Finding *finding = arena_copy(arena, *original, sizeof **original);
        finding->consequence = relocated_text(printer, files, finding->consequence);
        finding->help = relocated_text(printer, files, finding->help);
        memset(&finding->trace, 0, sizeof finding->trace);
        EACH(step, (*original)->trace)
            PUSH(arena, finding->trace, (Step){step->at, relocated_text(printer, files, step->label)});
        PUSH(arena, findings, finding);
    }
    return findings;
}

#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"

static OutputList outputs_of(const Invocation *invocation)
{
    OutputList outputs = {0};
    EACH(report, invocation->reports)
        PUSH(invocation->arena, outputs, *report);
    PUSH(invocation->arena, outputs, invocation->output);
    return outputs;
}

bool outputs_check(const Invocation *invocation, Subject subject, Error *error)
{
    Arena *arena = invocation->arena;
    OutputList outputs = outputs_of(invocation);
    SymList places = {0};
    EACH(output, outputs) {
        if (subject == SUBJECT_KEYS && !output->format->keys)
            return fail(error, "the %s format holds findings, and cannot list keys; use text, json or html",
                        output->format->name);
        const char *place = output->path ? path_join(arena, "", output->path) : "standard output";
        if (names_have(places, place))
            return fail(error, "two outputs would go to %s", place);
        PUSH(arena, places, place);
    }
    return true;
}

static bool write_standard_output(const Buffer *text, Error *error)
{
    if ((!text->length || fwrite(text->data, text->length, 1, stdout) == 1) && fflush(stdout) == 0)
        return true;
    return fail(error, "cannot write to standard output: %s", strerror(errno));
}

static bool terminal_has_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Makes the file's own folder, such as .sarif/, but not a whole mistyped path. */
static bool write_file(Arena *arena, const char *path, const Buffer *text, Error *error)
{
    mkdir(path_folder(arena, path), ACCESSPERMS);
    return file_replace(path, text->data, text->length, error);
}

bool outputs_write(const Invocation *invocation, const Report *report, Subject subject, Error *error)
{
    bool ok = true;
    OutputList outputs = outputs_of(invocation);
    EACH(output, outputs) {
        Buffer text = {0};
        Style style = {.color = !output->path && terminal_has_color(), .unfold = invocation->unfold};
        report_print(&text, report, subject, output->format, style);
        ok &= output->path ? write_file(invocation->arena, output->path, &text, error)
                           : write_standard_output(&text, error);
        buffer_free(&text);
    }
    if (invocation->output.path || !invocation->output.format->shows_notices)
        EACH(text, report->summary.loosened)
            complain("warning: this change loosens ", *text);
    return ok;
}

ExitStatus output_finish(Buffer *text, Error *error)
{
    bool ok = write_standard_output(text, error);
    buffer_free(text);
    return ok ? EXIT_CLEAN : EXIT_MISUSE;
}

void output_line(Buffer *out, const char *format, ...)
{
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    utf8_append_visible(out, line.data, line.length);
    buffer_putc(out, '\n');
    buffer_free(&line);
}

void complain(const char *lead, const char *text)
{
    Buffer line = {0};
    output_line(&line, "keylint: %s%s", lead, text);
    fputs(line.data, stderr);
    buffer_free(&line);
}

/* Gets a command's output to standard output and to files. Output that is lost is an error. */
#pragma once

#include "cli/interface.h"

/* Refuses, before any work is done, a format that cannot show the subject and two outputs to one place. */
bool outputs_check(const Invocation *invocation, Subject subject, Error *error);
/* Writes --output and each --report. */
bool outputs_write(const Invocation *invocation, const Report *report, Subject subject, Error *error);
/* Writes the text to standard output, and frees it. */
ExitStatus output_finish(Buffer *text, Error *error);
/* Appends one line, with control characters escaped. */
void output_line(Buffer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* One line on standard error, after the program's name. */
void complain(const char *lead, const char *text);

/* A string built from variable text is used as a hiredis format. */
#include "rules/judges.h"

void judge_format_injection(Check *check, const Operation *operation)
{
    if (!operation->format_built.file)
        return;
    Finding *finding =
        report_call(check, operation, LEVEL_ERROR, "a string built from variable text is a hiredis format");
    add_step(check, finding, operation->format_built, "the text is built into the command here");
    add_step(check, finding, finding->site.at, "and is read as a format here");
    finding->consequence = "a space in the text adds an argument, and a `%` reads the stack";
    finding->help =
        TEXT(check,
             "pass the text as an argument, as in redisCommand(c, \"%s %%s\", key), or use redisCommandArgv",
             operation->command ? operation->command : "GET");
}

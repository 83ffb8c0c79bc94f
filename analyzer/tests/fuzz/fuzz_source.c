/* A whole check of one file: lowering, tracing with its format strings, the rules and every report. */
#include "gate/gate.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    Program *program = NULL;
    SourceFile *file = open_source(arena, input, &program);
    /* C is parsed by libclang, in another process. */
    if (!file || file->language == LANG_C)
        return;
    Report report = {0};
    Error error;
    REQUIRE(gate_check(arena, program, &(GateOptions){0}, &report, &error));
    Buffer out = {0};
    for (const Format *format = FORMATS; format < FORMATS + FORMAT_COUNT; format++) {
        report_print(&out, &report, SUBJECT_FINDINGS, format, (Style){0});
        if (format->keys)
            report_print(&out, &report, SUBJECT_KEYS, format, (Style){0});
    }
    buffer_free(&out);
}

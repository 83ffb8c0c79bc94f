/* The language of a row: its `params` on the first line, and then its `does`. */
#include "apis/tables.h"
#include "ir/print.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    const char *params = take_line(arena, &input);
    Error error = {0};
    const Function *function =
        does_parse(arena, &(RowSource){.name = SYM("row"), .params = params, .does = input.data}, &error);
    REQUIRE(function || *error.message);
    Buffer printed = {0};
    if (function)
        ir_print_function(&printed, function);
    buffer_free(&printed);
}

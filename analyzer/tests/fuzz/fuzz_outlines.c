/* The scanners that find function bodies without parsing. */
#include "frontend/go/go.h"
#include "frontend/js/js.h"
#include "frontend/php/php.h"
#include "frontend/python/python.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    SpanList (*const outlines[])(Arena *, Text) = {go_outline,  js_outline,  ts_outline,
                                                   tsx_outline, php_outline, python_outline};
    for (size_t i = 0; i < COUNT_OF(outlines); i++) {
        SpanList bodies = outlines[i](arena, input);
        uint32_t reached = 0;
        EACH(body, bodies) {
            REQUIRE(reached <= body->start && body->start <= body->end && body->end <= input.length);
            reached = body->end;
        }
    }
}

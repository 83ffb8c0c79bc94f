/* Suppression comments, and the lines and columns of a text in any encoding. */
#include "gate/directive.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    Program *program = NULL;
    SourceFile *file = open_source(arena, input, &program);
    if (!file)
        return;
    DirectiveList directives = directives_in(arena, file);
    EACH(directive, directives) {
        Span span = directive->at.span;
        REQUIRE(span.start <= span.end && span.end <= source_text(file).length);
        REQUIRE(directive->problem || directive->rules.count);
        REQUIRE(source_line(file, source_position(file, span.start).line).start <= span.start);
    }
}

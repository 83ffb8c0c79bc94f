/* Patterns for paths and for keys. The lines are a pattern, a path or key, and the parts of a template. */
#include <string.h>

#include "base/path.h"
#include "base/words.h"
#include "link/match.h"
#include "tests/fuzz/input.h"

/* Interned text is never freed, and long inputs would fill the memory with it. */
enum { MAX_INPUT = 300 };
enum { MAX_DEPTH = 3, KINDS = PART_UNKNOWN + 1, CHARS = CHARS_TOKEN + 1, WIDTHS = 8 };

/* A line for each part, whose first two bytes choose its form. An empty line ends a list of parts. */
static Template take_template(Arena *arena, Text *input, int depth)
{
    Template template = {0};
    for (const char *line; strlen(line = take_line(arena, input)) > 2;) {
        unsigned form = (uint8_t)line[0];
        unsigned size = (uint8_t)line[1];
        Part part = {.kind = form % KINDS, .text = sym(line + 2)};
        if (part.kind == PART_HOLE || part.kind == PART_DIGEST) {
            part.chars = form / KINDS % CHARS;
            part.flags = form & PT_TENANT;
            part.min_width = size % WIDTHS;
            part.max_width = size / WIDTHS % WIDTHS ? part.min_width + size / WIDTHS % WIDTHS : 0;
        }
        if (part.kind >= PART_DIGEST && part.kind <= PART_OPTIONAL && depth < MAX_DEPTH)
            part.inner = take_template(arena, input, depth + 1);
        PUSH(arena, template, part);
    }
    return template;
}

void fuzz(Arena *arena, Text input)
{
    if (input.length > MAX_INPUT)
        return;
    const char *pattern = take_line(arena, &input);
    const char *text = take_line(arena, &input);
    path_matches(pattern, text);
    name_has_phrase(text, pattern);
    const char *joined = path_join(arena, pattern, text);
    REQUIRE(strcmp(path_join(arena, "", joined), joined) == 0);

    Template template = take_template(arena, &input, 0);
    template_within_glob(template, pattern);
    template_has_prefix(template, pattern);
    bool matches = template_matches(template, text, strlen(text));
    REQUIRE(matches == (matcher_find(matcher_new(arena, &template, 1), text, strlen(text)) == 0));
    REQUIRE(matches ==
            template_split(template, text, strlen(text), NEW_ARRAY(arena, size_t, template.count)));
    REQUIRE(!matches || strlen(text) >= template_width(template).least);
}

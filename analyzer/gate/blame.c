#include "gate/blame.h"

#include <ctype.h>

#include "gate/places.h"

/* An edit further than this many lines from every step is not taken for the cause. */
enum { NEAR_LINES = 10 };

typedef struct {
    Location place; /* the finding's */
    uint32_t line;  /* the changed line that is nearest to it */
    uint32_t distance;
} Edit;

static Edit nearest_edit(Arena *arena, Change *change, const Finding *finding)
{
    Edit nearest = {.distance = UINT32_MAX};
    PlaceList places = finding_places(arena, finding);
    EACH(place, places) {
        LinesList hunks = change_lines(change, place->file);
        if (!hunks.count)
            continue;
        uint32_t first = source_position(place->file, place->span.start).line;
        uint32_t last = source_position(place->file, place->span.end).line;
        EACH(hunk, hunks) {
            uint32_t line = MIN(MAX(first, hunk->first), hunk->last);
            uint32_t distance = line < first ? first - line : line - MIN(line, last);
            if (distance < nearest.distance)
                nearest = (Edit){*place, line, distance};
        }
    }
    return nearest;
}

bool change_touches(Arena *arena, Change *change, const Finding *finding)
{
    return nearest_edit(arena, change, finding).distance == 0;
}

/* The part of the place that is on the changed line, or that whole line. */
static Location location_of(Edit edit)
{
    SourceFile *file = edit.place.file;
    Text text = source_text(file);
    Span span = source_line(file, MIN(edit.line, source_position(file, text.length).line));
    while (span.start < span.end && isblank((unsigned char)text.data[span.start]))
        span.start++;
    if (edit.distance == 0)
        span = (Span){MAX(span.start, edit.place.span.start), MIN(span.end, edit.place.span.end)};
    return (Location){file, {span.start, MAX(span.start, span.end)}};
}

void blame_change(Arena *arena, Change *change, Finding *finding)
{
    Edit edit = nearest_edit(arena, change, finding);
    if (edit.distance > NEAR_LINES)
        return;
    Location at = finding->site.at = location_of(edit);
    EACH(step, finding->trace)
        if (step->at.file == at.file && step->at.span.start == at.span.start)
            return;
    PUSH(arena, finding->trace, (Step){at, "changed here"});
}

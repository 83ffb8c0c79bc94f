#include "gate/places.h"

#include <string.h>

static void add_place(Arena *arena, PlaceList *places, Location at)
{
    if (at.file)
        PUSH(arena, *places, at);
}

static void add_parts(Arena *arena, PlaceList *places, Template template)
{
    EACH(part, template) {
        add_place(arena, places, part->at);
        add_parts(arena, places, part->inner);
    }
}

static void add_operation(Arena *arena, PlaceList *places, const Operation *operation)
{
    add_place(arena, places, operation->site.at);
    add_place(arena, places, operation->built);
    add_parts(arena, places, operation->key);
    EACH(frame, operation->via)
        add_place(arena, places, frame->at);
}

PlaceList operation_places(Arena *arena, const Operation *operation)
{
    PlaceList places = {0};
    add_operation(arena, &places, operation);
    return places;
}

PlaceList finding_places(Arena *arena, const Finding *finding)
{
    PlaceList places = {0};
    EACH(step, finding->trace)
        add_place(arena, &places, step->at);
    add_place(arena, &places, finding->site.at);
    if (finding->operation)
        add_operation(arena, &places, finding->operation);
    return places;
}

bool places_selected(PlaceList places)
{
    EACH(place, places)
        if (place->file->selected)
            return true;
    return places.count == 0;
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = *(Finding *const *)left;
    const Finding *b = *(Finding *const *)right;
    Location here = a->site.at;
    Location there = b->site.at;
    if (here.file != there.file && here.file && there.file)
        return strcmp(here.file->path, there.file->path);
    if (here.file != there.file)
        return here.file ? -1 : 1;
    if (here.span.start != there.span.start)
        return here.span.start < there.span.start ? -1 : 1;
    const char *const texts[][2] = {
        {a->rule, b->rule}, {a->key, b->key}, {a->site.function, b->site.function}, {a->message, b->message}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(texts) && !order; i++)
        order = strcmp(texts[i][0] ? texts[i][0] : "", texts[i][1] ? texts[i][1] : "");
    return order;
}

void findings_sort(FindingList *findings)
{
    SORT(*findings, compare_findings);
}

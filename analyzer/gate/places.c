#include "gate/places.h"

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

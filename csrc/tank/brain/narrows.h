// Stretches of road where two files of tanks cannot pass each other. Whoever reaches one first has
// it for that direction, and oncoming teammates wait outside.
#pragma once

#include "tank/brain/crew.h"
#include "tank/brain/polyline.h"

// The width that two files need.
double ef_two_way_width(const ef_crew *crew);

// Whether there is that much room at a point of a road that runs along the unit `direction`.
bool ef_is_two_way(const ef_crew *crew, ef_vec2 point, ef_vec2 direction);

// Whether there is no such room at a point, whichever way a road runs there.
bool ef_is_in_lane(const ef_crew *crew, ef_vec2 point);

// Distances along a tank's way. `leave` is NaN until a claim needs it, as it is costly to find.
typedef struct {
    double enter, leave;
} ef_narrows;

// Whether it is about to enter a narrow stretch.
bool ef_find_narrows(const ef_crew *crew, ef_narrows *road);

// Whether the other is in the stretch, or is past the point of waiting, and is coming this way. If
// so, `meeting` is the last place where its way opposes that of `crew`.
bool ef_has_claim(const ef_crew *crew, const ef_crew *other, ef_narrows *road, bool must_be_inside,
                  ef_polyline_point *meeting);

// A polyline, such as the path that an agent has yet to drive.
#pragma once

#include "navigation/discs.h"

typedef struct {
    ef_vec2 start;
    const ef_vec2 *points;
    int32_t count; // 0 for an agent that is going nowhere.
} ef_polyline;

// A point of a polyline, the unit direction of travel there, and its distance from the start.
typedef struct {
    ef_vec2 point, direction;
    double along;
} ef_polyline_point;

// The result's `along` is less than was asked for if the polyline ends sooner.
ef_polyline_point ef_polyline_at(ef_polyline route, double along);

// Where the polyline first passes within `reach` of a point. If `flow` is not zero, only legs that
// run with it count. `along` is infinite if there is no such place.
ef_polyline_point ef_polyline_passing(ef_polyline route, ef_vec2 point, double reach, ef_vec2 flow);

static inline bool ef_polyline_touches(ef_polyline route, ef_vec2 point, double reach) {
    return ef_polyline_passing(route, point, reach, (ef_vec2){0, 0}).along < EF_INF;
}

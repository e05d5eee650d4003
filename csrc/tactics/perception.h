// Who detects whom: turret sight, hull sight and hearing.
#pragma once

#include "geometry/cone.h"
#include "geometry/sight.h"

// An observer and a target for each row.
typedef struct {
    ef_cones turret; // Its origin is the turret's pivot.
    ef_cones hull;   // Its origin is the hull's centre. Without a facing, there is no hull sight.
    ef_column hearing_range;
    bool walls_stop_sound;
    ef_column target;
    ef_hull_rows hulls; // They block sight, and never sound.
} ef_detection_query;

// An absent observer or target is neither seen nor heard.
void ef_detect(const ef_world *world, size_t rows, const ef_detection_query *query, bool *seen,
               bool *heard);

// The same for every observer against every target, and much faster where most are out of range.
// `query->target` has a row for each target, `query->hulls` one for all, and the other columns one
// for each observer. The results have a row of `targets` answers for each observer.
void ef_detect_all(const ef_world *world, size_t observers, size_t targets,
                   const ef_detection_query *query, bool *seen, bool *heard);

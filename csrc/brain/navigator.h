// Finds a tank the next point to drive at, planning a path only when a straight line will not do.
#pragma once

#include "brain/crew.h"

typedef struct {
    ef_vec2 origin; // As from ef_crew_origin.
    ef_vec2 point;  // Absent if it is as near to the goal as the ground allows.
    bool is_last;
} ef_leg;

extern const ef_layout ef_navigator_layout;

// Whether the circle round its hull can go straight between two points.
bool ef_crew_can_drive(const ef_crew *crew, ef_vec2 from, ef_vec2 to);

// Where its paths start: its position or, if it is scraping a wall or in one, the nearest free
// spot.
ef_vec2 ef_crew_origin(const ef_crew *crew);

ef_leg ef_navigator_next_leg(ef_crew *crew, ef_vec2 goal);
bool ef_navigator_has_path(const ef_crew *crew);
void ef_navigator_drop_path(ef_crew *crew);

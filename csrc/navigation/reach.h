// Whether a disc can get from one place to another, tested without a path map.
//
// Grow every obstacle by the disc's radius. Two free points are then cut off from each other only
// by a ring of touching obstacles that crosses the line between them an odd number of times. So the
// search starts at the obstacles on that line, and follows what touches them to the left and to the
// right. There is a way round if either side comes to an end, and none if the two sides meet.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/world.h"

// One thread's working memory for one world. Start it zeroed. No answer depends on an earlier one.
typedef struct {
    uint8_t *marks; // For each part.
    ef_part_list crossed, marked, sides[2];
    size_t effort; // How many parts the last search followed.
} ef_reach;

void ef_free_reach(ef_reach *reach);

typedef enum {
    EF_REACH_OPEN,
    EF_REACH_BLOCKED,
    EF_REACH_OVER_BUDGET, // It would take more than the effort allowed.
    EF_REACH_FAILED,      // Memory ran out, or it was interrupted.
} ef_reach_status;

// The disc must be free at both ends.
ef_reach_status ef_test_reach(const ef_world *world, ef_reach *reach, ef_line line,
                              size_t most_effort, ef_interrupt interrupt);

// Where a disc sets out from. That is its own place if it is free there, and just clear of what it
// overlaps if not. EF_NOWHERE if its centre is blocked, or it is wedged in.
ef_vec2 ef_step_clear(const ef_world *world, ef_vec2 center, double radius);

// How fast the ground is. A speed is a factor on a top speed, and open ground's is 1. Regions are
// closed, and where they overlap the later one counts.
#pragma once

#include "geometry/world.h"

// The speed of a world that has terrain.
double ef_terrain_speed_at(const ef_terrain *terrain, ef_vec2 point);

// The point may not be absent.
static inline double ef_speed_at(const ef_world *world, ef_vec2 point) {
    return world->terrain.regions ? ef_terrain_speed_at(&world->terrain, point) : 1;
}

static inline double ef_top_ground_speed(const ef_world *world) {
    return world->terrain.regions ? world->terrain.fastest : 1;
}

// A stretch of a line over which the speed is the same.
typedef struct {
    double end; // As a fraction of the line.
    double speed;
    ef_vec2 tangent; // The unit vector along the border where it ends.
} ef_terrain_stretch;

// Writes a line's first stretches, and returns how many. The last ends at 1 unless there are more.
enum { EF_MOST_STRETCHES = 32 };
size_t ef_find_stretches(const ef_terrain *terrain, ef_vec2 from, ef_vec2 to,
                         ef_terrain_stretch stretches[EF_MOST_STRETCHES]);

// The sum of length / speed along a line, whatever obstacles are in its way.
double ef_line_cost(const ef_world *world, ef_vec2 from, ef_vec2 to);

// Whether the ground near a line is so even that no other way can be quicker. When in doubt it is
// false.
bool ef_is_even_near(const ef_world *world, ef_vec2 from, ef_vec2 to);

// Bounds that hold, with room to spare, all the terrain within the world's own.
ef_bounds ef_terrain_bounds(const ef_world *world);

bool ef_same_terrain(const ef_terrain *a, const ef_terrain *b);

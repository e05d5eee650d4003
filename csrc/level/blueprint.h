// A world as its maker described it. A built world has lost that: it keeps a box's axis, say, but
// not its angle. A saved game holds a blueprint, so that the world can be built again bit for bit.
#pragma once

#include "batch/function.h"
#include "geometry/world.h"

// Start one zeroed but for its bounds.
typedef struct {
    ef_bounds bounds;
    bool y_down;                  // Only pictures heed it.
    EF_LIST(uint8_t) kinds;       // For each obstacle, an ef_shape_kind.
    EF_LIST(uint8_t) flags;       // For each obstacle, as in ef_world.
    EF_LIST(int32_t) ring_counts; // For each polygon.
    EF_LIST(int64_t) ring_sizes;  // For each of their rings.
    EF_LIST(double) values;       // Every obstacle's rows, as in ef_obstacles.
} ef_blueprint;

void ef_free_blueprint(ef_blueprint *blueprint);

// Both return false if memory runs out. Free the blueprint either way.
bool ef_append_blueprint(ef_blueprint *blueprint, const ef_blueprint *more);
bool ef_add_to_blueprint(ef_blueprint *blueprint, const ef_obstacles *group);

// A place in a blueprint. Zeroed, it is the beginning.
typedef struct {
    size_t obstacle, polygon, ring, value;
} ef_blueprint_place;

// Takes the next run of boxes, circles or walls, or the next polygon. It is false at the end, and
// where the lists do not fit together. The group points into the blueprint.
bool ef_next_group(const ef_blueprint *blueprint, ef_blueprint_place *place, ef_obstacles *group);

// Its shapes and polygon vertices.
size_t ef_count_parts(const ef_blueprint *blueprint);

// Whether a world may be built from it.
ef_fault ef_check_blueprint(const ef_blueprint *blueprint);

// A world with the obstacles of `old` and then these, which must be valid. NULL if memory runs out.
ef_world *ef_build_blueprint(const ef_world *old, const ef_blueprint *blueprint);

// A field of rocks, which are boxes that may be turned and may drift, and the few of them that are
// near each ship.
#pragma once

#include "flight/boxes.h"
#include "math/quaternion.h"

typedef struct {
    ef_vec3 center, half_extents, velocity;
    ef_quat orientation; // Of any length but zero.
} ef_rock;

// What a rock's size and orientation come to.
typedef struct {
    ef_axes axes;
    ef_vec3 extents; // Half the size of the box round it that lies along the world's axes.
} ef_rock_shape;

// The tree is not fitted again for every small move. Searches reach farther instead, by as much as
// any rock may have moved.
typedef struct {
    ef_rock *rocks; // Borrowed.
    ef_rock_shape *shapes;
    ef_box_tree tree;
    double top_speed; // Of any rock.
    double biggest;   // No rock has a longer half diagonal.
    double travel;    // The sum of the longest move in each frame.
    double fitted_at; // What `travel` was when the tree was last fitted.
    double slack;     // The travel that calls for that again.
    uint64_t edition; // It changes when the rocks do in any way but a small move.
} ef_rock_field;

// Returns false if memory runs out. Close it either way.
bool ef_open_rock_field(ef_rock_field *field, ef_rock *rocks, size_t count);
void ef_close_rock_field(ef_rock_field *field);

// Moves each rock on at its velocity.
void ef_drift_rocks(ef_rock_field *field, double dt);

// Replaces the rocks with as many others.
void ef_update_rocks(ef_rock_field *field, const ef_rock *rocks);

// The rock as a box along its own axes, for points and vectors that ef_to_local has turned.
ef_box3 ef_local_box(const ef_rock_field *field, size_t rock);

// From a point to a rock's surface, or 0 inside it.
double ef_gap_to_rock(const ef_rock_field *field, size_t rock, ef_vec3 point);

// How far something gets that flies straight from `start` for `range`, before a rock stops it.
// `speed` may be infinite, as for a line of sight.
double ef_reach_among_rocks(ef_rock_field *field, ef_vec3 start, ef_vec3 direction, double range,
                            double speed);

// Valid until the next search.
typedef struct {
    size_t count;
    const uint32_t *indices;
} ef_rock_list;

enum { EF_NEIGHBORHOOD_SIZE = 32 };

// A cache of the rocks near one ship, which answers most searches without the tree. Start it
// zeroed.
typedef struct {
    ef_vec3 center;
    double radius;
    double clearing; // No rock is nearer the center than this.
    double travel;   // The field's, when this was filled.
    uint64_t edition;
    size_t count; // If it exceeds EF_NEIGHBORHOOD_SIZE, no rocks are cached.
    uint32_t indices[EF_NEIGHBORHOOD_SIZE];
} ef_neighborhood;

// Returns every rock within `reach` of the point, and perhaps others, in no particular order. When
// the cache must be refilled, it reaches `slack` farther than it needs to.
ef_rock_list ef_find_rocks(ef_rock_field *field, ef_neighborhood *known, ef_vec3 point,
                           double reach, double slack);

// Where the hulls of tanks and wrecks are, and which lines they block. The brain and the physics
// each keep a set of their own.
#pragma once

#include "geometry/shape.h"
#include "mind/relations.h"

typedef struct {
    ef_shape shape; // Its centre is absent for a tank that is not there.
    double radius;  // Of the circle round it.
    bool alive;
} ef_hull;

// The broad phase is a list of these, sorted by x.
typedef struct {
    ef_vec2 position;
    int32_t tank, team;
} ef_hull_entry;

typedef struct {
    size_t count, capacity;
    ef_hull *hulls; // By tank.
    ef_hull_entry *sorted;
    double largest_radius;
    const ef_table *relations;
} ef_hull_set;

typedef struct {
    const ef_hull_entry *begin, *end;
} ef_hull_range;

// Start a set zeroed. The first of these makes memory for this many hulls, and returns false if it
// runs out. The second then gives the set a hull of the right size for each tank of the roster.
bool ef_reserve_hulls(ef_hull_set *set, size_t count);
void ef_fit_hulls(ef_hull_set *set, ef_simulation *simulation);
void ef_free_hull_set(ef_hull_set *set);

// Call this after moving hulls, and before asking about them.
void ef_sort_hulls(ef_hull_set *set);

// Those whose centres are within `reach` of the x-range between two points.
ef_hull_range ef_hulls_near(const ef_hull_set *set, ef_vec2 a, ef_vec2 b, double reach);

// As ef_hulls_near, but a small set is returned whole, since testing a few hulls is quicker than
// searching them. The caller must skip those that are far off or absent.
static inline ef_hull_range ef_hulls_maybe_near(const ef_hull_set *set, ef_vec2 a, ef_vec2 b,
                                                double reach) {
    return set->count <= 8 ? (ef_hull_range){set->sorted, set->sorted + set->count}
                           : ef_hulls_near(set, a, b, reach);
}

// Whether a tank or a wreck hides one end of a line from the other.
bool ef_hulls_block_sight(const ef_hull_set *set, ef_line line);

// Whether a wreck stops a shell on this line.
bool ef_wreck_stops_shell(const ef_hull_set *set, const ef_hull *wreck, ef_line line);

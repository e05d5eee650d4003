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

// The broad phase is a sorted list of these. The ground is cut into strips along x, and a key has
// the number of its strip above its place along that strip.
typedef struct {
    uint64_t
        key; // All ones for a tank that is not there, and for an extra entry that ends the list.
    ef_vec2 position;
    int32_t tank, team;
} ef_hull_entry;

typedef struct {
    size_t count, capacity;
    ef_hull *hulls; // By tank.
    ef_hull_entry *sorted;
    double largest_radius;
    ef_vec2 keys_per_length;
    bool is_shuffled; // The list is far from sorted.
    const ef_table *relations;
} ef_hull_set;

typedef struct {
    const ef_hull_set *set;
    const ef_hull_entry *next;
    uint64_t last;      // The highest key that is wanted from the current strip.
    uint32_t left, top; // Where the search begins along each strip, and its last strip.
} ef_hull_search;

// Start a set zeroed. The first of these makes memory for this many hulls, and returns false if it
// runs out. The second then gives the set a hull of the right size for each tank of the roster.
bool ef_reserve_hulls(ef_hull_set *set, size_t count);
void ef_fit_hulls(ef_hull_set *set, ef_simulation *simulation);
void ef_free_hull_set(ef_hull_set *set);

// Call this after moving hulls, and before asking about them.
void ef_sort_hulls(ef_hull_set *set);

// Finds the hulls whose centres are within `reach` of the box between two points, and some more.
ef_hull_search ef_search_hulls(const ef_hull_set *set, ef_vec2 a, ef_vec2 b, double reach);

// As that, but a small set is returned whole, since testing a few hulls is quicker than searching.
static inline ef_hull_search ef_hulls_near(const ef_hull_set *set, ef_vec2 a, ef_vec2 b,
                                           double reach) {
    return set->count <= 8 ? (ef_hull_search){set, set->sorted, UINT64_MAX - 1}
                           : ef_search_hulls(set, a, b, reach);
}

// Moves a search on to the next strip that has a hull for it. Returns false if there is none.
bool ef_next_strip(ef_hull_search *search);

// NULL after the last.
static inline const ef_hull_entry *ef_next_hull(ef_hull_search *search) {
    bool has_more = search->next->key <= search->last ||
                    (search->last >> 32 < search->top && ef_next_strip(search));
    return has_more ? search->next++ : NULL;
}

// Whether a tank or a wreck hides one end of a line from the other.
bool ef_hulls_block_sight(const ef_hull_set *set, ef_line line);

// Whether a wreck stops a shell on this line.
bool ef_wreck_stops_shell(const ef_hull_set *set, const ef_hull *wreck, ef_line line);

// A field of rocks, and the few of them that are near each ship.
#pragma once

#include "flight/boxes.h"
#include "math/prefetch.h"

typedef struct {
    ef_vec3 center, half_extents;
} ef_rock;

static inline ef_box3 ef_box_of_rock(ef_rock rock) {
    return ef_box3_around(ef_vec3_sub(rock.center, rock.half_extents),
                          ef_vec3_add(rock.center, rock.half_extents), 0);
}

typedef struct {
    const ef_rock *rocks; // Borrowed.
    ef_box_tree tree;
    ef_rock *gathered; // For a list too long for a neighborhood.
} ef_rock_field;

// Returns false if memory runs out. Close it either way.
bool ef_open_rock_field(ef_rock_field *field, const ef_rock *rocks, size_t count);
void ef_close_rock_field(ef_rock_field *field);

// Copies of some rocks, and their indices in the field. It lasts until the next search.
typedef struct {
    size_t count;
    const ef_rock *rocks;
    const uint32_t *indices;
} ef_rock_list;

enum { EF_NEIGHBORHOOD_SIZE = 32 };

// The rocks round where a ship last searched. It spares most searches the tree, and keeps what a
// ship reads each tick in one piece of memory. Start it zeroed.
typedef struct {
    ef_vec3 center;
    double radius;
    double clearing; // No rock is nearer the center than this.
    size_t count;    // If it is more than there is room for, none are kept.
    uint32_t indices[EF_NEIGHBORHOOD_SIZE];
    ef_rock rocks[EF_NEIGHBORHOOD_SIZE];
} ef_neighborhood;

// For a loop over many neighborhoods: warms the rocks of one a little ahead, and the count of one
// further on. `left` is how many there are from `known` on.
static inline void ef_prefetch_neighborhoods(const ef_neighborhood *known, size_t left) {
    enum { AHEAD = 3, CACHE_LINE = 64 };
    ef_prefetch_address((uintptr_t)known + sizeof *known * 2 * AHEAD);
    if (left > AHEAD) {
        size_t count = ef_min_size(known[AHEAD].count, EF_NEIGHBORHOOD_SIZE);
        size_t bytes = offsetof(ef_neighborhood, rocks) + count * sizeof(ef_rock);
        for (size_t at = CACHE_LINE; at < bytes + CACHE_LINE; at += CACHE_LINE) {
            ef_prefetch_address((uintptr_t)&known[AHEAD] + at);
        }
    }
}

// Every rock within `reach` of the point, and perhaps others, in no particular order. When the
// neighborhood has to move, it takes in `slack` more than it needs.
ef_rock_list ef_find_rocks(ef_rock_field *field, ef_neighborhood *known, ef_vec3 point,
                           double reach, double slack);

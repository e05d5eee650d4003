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

// Copies of some rocks, and their indices in the field. They are valid until the next search.
typedef struct {
    size_t count;
    const ef_rock *rocks;
    const uint32_t *indices;
} ef_rock_list;

enum { EF_NEIGHBORHOOD_SIZE = 32 };

// A cache of the rocks near one ship. Most searches are answered from it without the tree, and from
// one piece of memory. Start it zeroed.
typedef struct {
    ef_vec3 center;
    double radius;
    double clearing; // No rock is nearer the center than this.
    size_t count;    // If it exceeds EF_NEIGHBORHOOD_SIZE, no rocks are cached.
    uint32_t indices[EF_NEIGHBORHOOD_SIZE];
    ef_rock rocks[EF_NEIGHBORHOOD_SIZE];
} ef_neighborhood;

// For a loop over many neighborhoods: prefetches the rocks of one a little ahead, and the count of
// one further on. `left` is how many there are from `known` on.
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

// Returns every rock within `reach` of the point, and perhaps others, in no particular order. When
// the cache must be refilled, it reaches `slack` farther than it needs to.
ef_rock_list ef_find_rocks(ef_rock_field *field, ef_neighborhood *known, ef_vec3 point,
                           double reach, double slack);

// A* over a roadmap.
#pragma once

#include "navigation/discs.h"
#include "navigation/mesh_point.h"
#include "navigation/roadmap.h"
#include "navigation/terrain_view.h"

typedef struct ef_path_search ef_path_search;
size_t ef_search_bytes(const ef_mesh *mesh);

// The two ends share a region and, without terrain, do not see each other. Returns the first
// corner, or EF_NONE.
uint32_t ef_search_roadmap(const ef_roadmap *roadmap, const ef_ground *ground,
                           ef_path_search *search, ef_mesh_point start, ef_mesh_point goal,
                           ef_discs avoided);

// How many times it has searched the roadmap. A straight path takes none, and a winding one may
// take several.
uint64_t ef_search_count(const ef_path_search *search);

// The corner after this one on the path just found, or EF_NONE after the last.
uint32_t ef_next_corner(const ef_path_search *search, uint32_t corner);

// Over terrain, the steps from the start to the first corner and from the goal to the last.
const ef_step *ef_end_steps(const ef_path_search *search);

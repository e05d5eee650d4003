// The boundary of the open ground: its walls and seams, with a tree for finding the nearest.
#pragma once

#include "navigation/mesh.h"
#include "navigation/rect_tree.h"

typedef struct {
    EF_LIST(uint32_t) walls; // Half edges with the open on their left, in order along each outline.
    // The tree holds a rectangle round each run of a few walls, which is far quicker to build than
    // one of every wall. Run i is from offset i to offset i + 1.
    EF_LIST(uint32_t) runs;
    ef_rect_tree tree;
} ef_boundary;

// A face of 0 is not open. Returns false if memory runs out; free it either way.
bool ef_build_boundary(ef_boundary *boundary, const ef_mesh *mesh, const uint32_t *face_of);
void ef_free_boundary(ef_boundary *boundary);

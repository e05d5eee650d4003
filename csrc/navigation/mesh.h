// A constrained Delaunay triangulation of a square, which walls divide into regions.
//
// Its points lie on a lattice, so every decision about sides is exact (see math/lattice.h).
#pragma once

#include "geometry/interrupt.h"
#include "geometry/polygon.h"
#include "math/lattice.h"
#include "math/list.h"

#define EF_NONE UINT32_MAX

// Both in units of a mesh's scale.
#define EF_MESH_SPACING 0x1p-47
#define EF_MESH_REACH 16.0

// An edge's two halves have the indices e and e ^ 1. Each has its triangle on its left. `previous`
// and `apex` follow from the rest, but spare a walk two cache misses in every triangle.
typedef struct {
    uint32_t origin, apex;
    uint32_t next, previous;
} ef_half_edge;

typedef struct {
    ef_vec2 point;
    uint32_t spoke; // A half edge that starts here.
} ef_vertex;

// A vertex and its Morton (Z-order) code. Sorting by the code keeps neighbours together.
typedef struct {
    uint64_t key;
    uint32_t vertex;
} ef_morton_entry;

// The marks that a wall leaves on its edges. Where walls overlap, an edge has both.
enum { EF_SOLID = 1, EF_SEAM = 2 };

typedef struct {
    double scale; // A power of two, above every coordinate of a wall.
    EF_LIST(ef_vertex) vertices;
    EF_LIST(ef_half_edge) edges;
    EF_LIST(uint8_t) marks; // For each whole edge. Any mark makes it a wall.
    ef_morton_entry *morton_entries;
    size_t morton_count;
} ef_mesh;

// The square's own corners and sides come first. The odd halves of those have no triangle.
enum { EF_FRAME_VERTICES = 4, EF_FRAME_EDGES = 8 };

// Walls may cross and overlap. Each is moved by a few steps of the lattice at most, and those that
// met still meet. The last `seam_count` are seams, and the rest are solid. Returns false if memory
// runs out or it is interrupted; free it either way.
bool ef_build_mesh(ef_mesh *mesh, double scale, const ef_edge *walls, size_t count,
                   size_t seam_count, ef_interrupt interrupt);
void ef_free_mesh(ef_mesh *mesh);

// A half edge whose triangle holds a point of the lattice, which must be inside the square.
uint32_t ef_locate(const ef_mesh *mesh, ef_vec2 point);

static inline ef_vec2 ef_snap_to_mesh(const ef_mesh *mesh, ef_vec2 point) {
    return ef_snap(point, mesh->scale * EF_MESH_SPACING);
}

static inline uint32_t ef_next_edge(const ef_mesh *mesh, uint32_t edge) {
    return mesh->edges.items[edge].next;
}

static inline uint32_t ef_previous_edge(const ef_mesh *mesh, uint32_t edge) {
    return mesh->edges.items[edge].previous;
}

// The next half edge to the left that starts at the same vertex.
static inline uint32_t ef_next_spoke(const ef_mesh *mesh, uint32_t edge) {
    return ef_previous_edge(mesh, edge) ^ 1;
}

static inline uint32_t ef_origin(const ef_mesh *mesh, uint32_t edge) {
    return mesh->edges.items[edge].origin;
}

static inline uint8_t ef_marks(const ef_mesh *mesh, uint32_t edge) {
    return mesh->marks.items[edge / 2];
}

static inline void ef_set_marks(ef_mesh *mesh, uint32_t edge, uint8_t marks) {
    mesh->marks.items[edge / 2] = marks;
}

static inline bool ef_is_wall(const ef_mesh *mesh, uint32_t edge) {
    return ef_marks(mesh, edge) != 0;
}

// The wall that carries on from where this one ends.
static inline uint32_t ef_following_wall(const ef_mesh *mesh, uint32_t wall) {
    uint32_t edge = ef_next_edge(mesh, wall);
    while (!ef_is_wall(mesh, edge)) {
        edge = ef_next_edge(mesh, edge ^ 1);
    }
    return edge;
}

static inline ef_vec2 ef_vertex_point(const ef_mesh *mesh, uint32_t vertex) {
    return mesh->vertices.items[vertex].point;
}

// Where a half edge starts, where it ends, and the third corner of its triangle.
static inline ef_vec2 ef_tail(const ef_mesh *mesh, uint32_t edge) {
    return ef_vertex_point(mesh, ef_origin(mesh, edge));
}

static inline ef_vec2 ef_head(const ef_mesh *mesh, uint32_t edge) {
    return ef_tail(mesh, edge ^ 1);
}

static inline ef_vec2 ef_apex(const ef_mesh *mesh, uint32_t edge) {
    return ef_vertex_point(mesh, mesh->edges.items[edge].apex);
}

static inline ef_vec2 ef_centroid(const ef_mesh *mesh, uint32_t edge) {
    return ef_scale(ef_add(ef_add(ef_tail(mesh, edge), ef_head(mesh, edge)), ef_apex(mesh, edge)),
                    1.0 / 3);
}

// The steps that mesh_walls.c builds on.

// Makes the square, and a vertex for each of the points, whose indices go to `vertices`.
bool ef_triangulate(ef_mesh *mesh, const ef_vec2 *points, size_t count, uint32_t *vertices,
                    ef_interrupt interrupt);

// The vertex at a point, new or old, looked for from the half edge `near`. EF_NONE if memory runs
// out.
uint32_t ef_add_vertex(ef_mesh *mesh, ef_vec2 point, uint32_t near);

// Makes a triangle of three half edges, whose origins are set.
void ef_join_edges(ef_mesh *mesh, uint32_t first, uint32_t second, uint32_t third);

// Flipping makes an edge the other diagonal of its two triangles. It keeps its index.
bool ef_should_flip(const ef_mesh *mesh, uint32_t edge);
void ef_flip(ef_mesh *mesh, uint32_t edge);

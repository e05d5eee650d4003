// Forces walls into a triangulation, by cutting the triangles that they cross anew.
#include "navigation/mesh.h"

#include "math/random.h"

// New triangles are nearly always Delaunay after this many passes, and nothing needs them to be.
enum { MOST_PASSES = 16 };

typedef struct {
    uint32_t from, to;
    uint8_t marks;
} wall;

typedef EF_LIST(uint32_t) edge_list;

typedef struct {
    ef_mesh *mesh;
    EF_LIST(wall) pending;
    // The edges that a wall crosses, and the rest of their triangles' on either side, in its order.
    edge_list crossed, right, left;
} wall_inserter;

static bool queue_wall(wall_inserter *own, uint32_t from, uint32_t to, uint8_t marks) {
    return from == to || EF_APPEND(own->pending, (wall){from, to, marks});
}

// The spoke that runs along the wall, or else the last one to its right.
static uint32_t spoke_toward(const ef_mesh *mesh, wall wanted) {
    ef_vec2 from = ef_vertex_point(mesh, wanted.from);
    ef_vec2 to = ef_vertex_point(mesh, wanted.to);
    uint32_t spoke = mesh->vertices.items[wanted.from].spoke;
    while (ef_side(from, to, ef_head(mesh, spoke)) > 0 ||
           ef_side(from, to, ef_apex(mesh, spoke)) <= 0) {
        spoke = ef_next_spoke(mesh, spoke);
    }
    return spoke;
}

// Bends two crossing walls to meet at the nearest lattice point. An existing end is used instead if
// it is about as near, so that bending does not keep creating new crossings.
static bool meet(wall_inserter *own, wall wanted, uint32_t standing) {
    ef_mesh *mesh = own->mesh;
    const uint32_t ends[] = {ef_origin(mesh, standing), ef_origin(mesh, standing ^ 1), wanted.from,
                             wanted.to};
    ef_vec2 from = ef_vertex_point(mesh, wanted.from);
    ef_vec2 to = ef_vertex_point(mesh, wanted.to);
    double before = fabs(ef_side(from, to, ef_tail(mesh, standing)));
    double after = fabs(ef_side(from, to, ef_head(mesh, standing)));
    ef_vec2 crossing =
        ef_lerp(ef_tail(mesh, standing), ef_head(mesh, standing), before / (before + after));

    uint32_t vertex = EF_NONE;
    double nearest = 2 * mesh->scale * EF_MESH_SPACING;
    for (int i = 0; i < 4; i++) {
        double distance = ef_distance(ef_vertex_point(mesh, ends[i]), crossing);
        if (distance < nearest) {
            nearest = distance;
            vertex = ends[i];
        }
    }
    uint8_t standing_marks = ef_marks(mesh, standing);
    ef_set_marks(mesh, standing, 0);
    if (vertex == EF_NONE) {
        vertex = ef_add_vertex(mesh, ef_snap_to_mesh(mesh, crossing), standing);
    }
    bool ok = vertex != EF_NONE;
    for (int i = 3; ok && i >= 0; i--) {
        ok = queue_wall(own, vertex, ends[i], i < 2 ? standing_marks : wanted.marks);
    }
    return ok;
}

// Triangulates the hole between a rim and the half edge `base` by ear clipping, with edges from
// `spare`. That works since every vertex of the rim sees the base. Flipping the old edges away
// instead can take quadratic time.
static void fill_hole(ef_mesh *mesh, edge_list rim, uint32_t base, const uint32_t *spare) {
    uint32_t *stack = rim.items;
    size_t depth = 0;
    for (size_t i = 0; i < rim.count; i++) {
        uint32_t edge = rim.items[i];
        while (depth > 0 && ef_side(ef_tail(mesh, stack[depth - 1]), ef_tail(mesh, edge),
                                    ef_head(mesh, edge)) > 0) {
            uint32_t before = stack[--depth];
            uint32_t closing = depth == 0 && i + 1 == rim.count ? base : *spare++;
            mesh->edges.items[closing].origin = ef_origin(mesh, edge ^ 1);
            mesh->edges.items[closing ^ 1].origin = ef_origin(mesh, before);
            ef_join_edges(mesh, before, edge, closing);
            edge = closing ^ 1;
        }
        stack[depth++] = edge;
    }
}

// The first of the crossed edges becomes the wall.
static void replace_crossed(const wall_inserter *own, uint8_t marks) {
    ef_mesh *mesh = own->mesh;
    const uint32_t *edges = own->crossed.items;
    size_t count = own->crossed.count;
    for (size_t i = 0, j = own->left.count - 1; i < j; i++, j--) {
        uint32_t edge = own->left.items[i];
        own->left.items[i] = own->left.items[j];
        own->left.items[j] = edge;
    }
    fill_hole(mesh, own->right, edges[0], edges + 1);
    fill_hole(mesh, own->left, edges[0] ^ 1, edges + own->right.count - 1);
    ef_set_marks(mesh, edges[0], marks);
    bool flipped = true;
    for (int pass = 0; flipped && pass < MOST_PASSES; pass++) {
        flipped = false;
        for (size_t i = 1; i < count; i++) {
            if (ef_should_flip(mesh, edges[i])) {
                ef_flip(mesh, edges[i]);
                flipped = true;
            }
        }
    }
}

// Inserts a wall as far as the first vertex or wall in its way, and queues the rest.
static bool advance(wall_inserter *own, wall wanted) {
    ef_mesh *mesh = own->mesh;
    ef_vec2 from = ef_vertex_point(mesh, wanted.from);
    ef_vec2 to = ef_vertex_point(mesh, wanted.to);
    uint32_t spoke = spoke_toward(mesh, wanted);
    if (ef_side(from, to, ef_head(mesh, spoke)) == 0) {
        ef_set_marks(mesh, spoke, ef_marks(mesh, spoke) | wanted.marks);
        return queue_wall(own, ef_origin(mesh, spoke ^ 1), wanted.to, wanted.marks);
    }
    own->crossed.count = own->right.count = own->left.count = 0;
    bool ok = EF_APPEND(own->right, spoke) && EF_APPEND(own->left, ef_previous_edge(mesh, spoke));
    for (uint32_t edge = ef_next_edge(mesh, spoke); ok;) {
        if (ef_is_wall(mesh, edge)) {
            return meet(own, wanted, edge);
        }
        uint32_t right_exit = ef_next_edge(mesh, edge ^ 1);
        uint32_t left_exit = ef_previous_edge(mesh, edge ^ 1);
        uint32_t apex = ef_origin(mesh, left_exit);
        double side = ef_side(from, to, ef_vertex_point(mesh, apex));
        ok = EF_APPEND(own->crossed, edge) && (side > 0 || EF_APPEND(own->right, right_exit)) &&
             (side < 0 || EF_APPEND(own->left, left_exit));
        if (ok && side == 0) {
            replace_crossed(own, wanted.marks);
            return queue_wall(own, apex, wanted.to, wanted.marks);
        }
        edge = side < 0 ? left_exit : right_exit;
    }
    return false;
}

// Most walls are edges already, and finding that out takes no arithmetic.
static bool mark_if_edge(ef_mesh *mesh, wall wanted) {
    uint32_t first = mesh->vertices.items[wanted.from].spoke;
    uint32_t spoke = first;
    do {
        if (ef_origin(mesh, spoke ^ 1) == wanted.to) {
            ef_set_marks(mesh, spoke, ef_marks(mesh, spoke) | wanted.marks);
            return true;
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (spoke != first);
    return false;
}

// Inserting a row of long walls in order takes quadratic time, as each crosses the edges of all the
// rest. In a shuffled order the early ones divide the row. The shuffle has a fixed seed.
static void shuffle(wall *walls, size_t count) {
    for (size_t left = count; left > 1; left--) {
        size_t chosen = (size_t)(ef_mix_bits(left) % left);
        wall last = walls[left - 1];
        walls[left - 1] = walls[chosen];
        walls[chosen] = last;
    }
}

bool ef_build_mesh(ef_mesh *mesh, double scale, const ef_edge *walls, size_t count,
                   size_t seam_count, ef_interrupt interrupt) {
    *mesh = (ef_mesh){.scale = scale};
    wall_inserter own = {mesh};
    uint32_t *ends = count < INT32_MAX ? calloc(2 * count + 1, sizeof *ends) : NULL;
    bool ok = ends && ef_triangulate(mesh, (const ef_vec2 *)walls, 2 * count, ends, interrupt);
    for (size_t i = 0; ok && i < count; i++) {
        wall wanted = {ends[2 * i], ends[2 * i + 1], i < count - seam_count ? EF_SOLID : EF_SEAM};
        ok = mark_if_edge(mesh, wanted) || queue_wall(&own, wanted.from, wanted.to, wanted.marks);
    }
    shuffle(own.pending.items, own.pending.count);
    while (ok && own.pending.count > 0) {
        wall wanted = own.pending.items[--own.pending.count];
        ok = advance(&own, wanted) && ef_may_go_on(interrupt);
    }
    free(ends);
    free(own.pending.items);
    free(own.crossed.items);
    free(own.right.items);
    free(own.left.items);
    return ok;
}

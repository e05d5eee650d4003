// Forces walls into a triangulation, by flipping away the edges that they cross.
#include "navigation/mesh.h"

typedef struct {
    uint32_t from, to;
    uint8_t marks;
} wall;

typedef struct {
    ef_mesh *mesh;
    EF_LIST(wall) pending;
    EF_LIST(uint32_t) crossed;
} mason;

static bool put_off(mason *own, uint32_t from, uint32_t to, uint8_t marks) {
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

// Two walls that cross are both bent to meet at the nearest point of the lattice. An end that is
// about as near serves instead, so that bending does not breed ever more crossings.
static bool meet(mason *own, wall wanted, uint32_t standing) {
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
        ok = put_off(own, vertex, ends[i], i < 2 ? standing_marks : wanted.marks);
    }
    return ok;
}

// Sloan's method: while edges cross the line, one of them can always be flipped.
static void flip_away(ef_mesh *mesh, wall wanted, uint32_t *edges, size_t count) {
    ef_vec2 from = ef_vertex_point(mesh, wanted.from);
    ef_vec2 to = ef_vertex_point(mesh, wanted.to);
    for (size_t left = count, i = 0; left > 0; i = i + 1 < left ? i + 1 : 0) {
        uint32_t edge = edges[i];
        if (!ef_can_flip(mesh, edge)) {
            continue;
        }
        ef_flip(mesh, edge);
        double tail = ef_side(from, to, ef_tail(mesh, edge));
        double head = ef_side(from, to, ef_head(mesh, edge));
        if (tail == 0 || head == 0 || (tail > 0) == (head > 0)) {
            ef_set_marks(mesh, edge, tail == 0 && head == 0 ? wanted.marks : 0);
            edges[i] = edges[--left];
            edges[left] = edge;
        }
    }
    for (bool flipped = true; flipped;) {
        flipped = false;
        for (size_t i = 0; i < count; i++) {
            if (ef_should_flip(mesh, edges[i])) {
                ef_flip(mesh, edges[i]);
                flipped = true;
            }
        }
    }
}

// Builds a wall as far as the first vertex or wall in its way, and puts off the rest.
static bool advance(mason *own, wall wanted) {
    ef_mesh *mesh = own->mesh;
    ef_vec2 from = ef_vertex_point(mesh, wanted.from);
    ef_vec2 to = ef_vertex_point(mesh, wanted.to);
    uint32_t spoke = spoke_toward(mesh, wanted);
    if (ef_side(from, to, ef_head(mesh, spoke)) == 0) {
        ef_set_marks(mesh, spoke, ef_marks(mesh, spoke) | wanted.marks);
        return put_off(own, ef_origin(mesh, spoke ^ 1), wanted.to, wanted.marks);
    }
    own->crossed.count = 0;
    for (uint32_t edge = ef_next_edge(mesh, spoke);;) {
        if (ef_is_wall(mesh, edge)) {
            return meet(own, wanted, edge);
        }
        if (!EF_APPEND(own->crossed, edge)) {
            return false;
        }
        uint32_t left_exit = ef_previous_edge(mesh, edge ^ 1);
        uint32_t apex = ef_origin(mesh, left_exit);
        double side = ef_side(from, to, ef_vertex_point(mesh, apex));
        if (side == 0) {
            flip_away(mesh, wanted, own->crossed.items, own->crossed.count);
            return put_off(own, apex, wanted.to, wanted.marks);
        }
        edge = side < 0 ? left_exit : ef_next_edge(mesh, edge ^ 1);
    }
}

bool ef_build_mesh(ef_mesh *mesh, double scale, const ef_edge *walls, size_t count,
                   size_t seam_count, ef_interrupt interrupt) {
    *mesh = (ef_mesh){.scale = scale};
    mason own = {mesh};
    uint32_t *ends = count < INT32_MAX ? calloc(2 * count + 1, sizeof *ends) : NULL;
    bool ok = ends && ef_triangulate(mesh, (const ef_vec2 *)walls, 2 * count, ends, interrupt);
    for (size_t i = 0; ok && i < count; i++) {
        ok = put_off(&own, ends[2 * i], ends[2 * i + 1],
                     i < count - seam_count ? EF_SOLID : EF_SEAM);
        while (ok && own.pending.count > 0) {
            wall wanted = own.pending.items[--own.pending.count];
            ok = advance(&own, wanted) && ef_may_go_on(interrupt);
        }
    }
    free(ends);
    free(own.pending.items);
    free(own.crossed.items);
    return ok;
}

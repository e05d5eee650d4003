// The Delaunay triangulation of points, built one point at a time.
#include "navigation/mesh.h"

void ef_join_edges(ef_mesh *mesh, uint32_t first, uint32_t second, uint32_t third) {
    const uint32_t sides[] = {first, second, third, first, second};
    for (int i = 0; i < 3; i++) {
        mesh->edges.items[sides[i]] = (ef_half_edge){
            ef_origin(mesh, sides[i]), ef_origin(mesh, sides[i + 2]), sides[i + 1], sides[i + 2]};
        mesh->vertices.items[ef_origin(mesh, sides[i])].spoke = sides[i];
    }
}

static bool reserve_edges(ef_mesh *mesh, size_t count) {
    return mesh->edges.count < INT32_MAX && EF_RESERVE(mesh->edges, 2 * count) &&
           EF_RESERVE(mesh->marks, count);
}

// Room for the edge must have been reserved.
static uint32_t add_edge(ef_mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t edge = (uint32_t)mesh->edges.count;
    mesh->edges.items[edge] = (ef_half_edge){.origin = from};
    mesh->edges.items[edge ^ 1] = (ef_half_edge){.origin = to};
    mesh->edges.count += 2;
    mesh->marks.items[mesh->marks.count++] = 0;
    return edge;
}

// True only if the far corner is inside the circumcircle by more than rounding, so flipping ends.
bool ef_should_flip(const ef_mesh *mesh, uint32_t edge) {
    if (ef_is_wall(mesh, edge)) {
        return false;
    }
    ef_vec2 far = ef_apex(mesh, edge ^ 1);
    const ef_vec2 corners[] = {ef_sub(ef_tail(mesh, edge), far), ef_sub(ef_head(mesh, edge), far),
                               ef_sub(ef_apex(mesh, edge), far)};
    double depth = 0;
    double size = 0;
    for (int i = 0; i < 3; i++) {
        ef_vec2 a = corners[(i + 1) % 3];
        ef_vec2 b = corners[(i + 2) % 3];
        double lift = ef_dot(corners[i], corners[i]);
        depth += lift * ef_cross(a, b);
        size += lift * (fabs(a.x * b.y) + fabs(a.y * b.x));
    }
    return depth > 0x1p-48 * size;
}

void ef_flip(ef_mesh *mesh, uint32_t edge) {
    uint32_t left_next = ef_next_edge(mesh, edge);
    uint32_t left_last = ef_next_edge(mesh, left_next);
    uint32_t right_next = ef_next_edge(mesh, edge ^ 1);
    uint32_t right_last = ef_next_edge(mesh, right_next);
    mesh->edges.items[edge].origin = ef_origin(mesh, right_last);
    mesh->edges.items[edge ^ 1].origin = ef_origin(mesh, left_last);
    ef_join_edges(mesh, edge, left_last, right_next);
    ef_join_edges(mesh, edge ^ 1, right_last, left_next);
}

EF_INLINE bool is_beyond(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    return ef_side(ef_tail(mesh, edge), ef_head(mesh, edge), point) < 0;
}

// Walks to the triangle that holds a point. In a constrained triangulation, always preferring one
// exit can loop, so the exit is pseudo-random, with a fixed seed.
static uint32_t walk(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    edge ^= is_beyond(mesh, edge, point);
    for (uint32_t coin = 1;; coin = coin * 1664525 + 1013904223) {
        const uint32_t exits[] = {ef_next_edge(mesh, edge), ef_previous_edge(mesh, edge)};
        uint32_t first = coin >> 31;
        if (is_beyond(mesh, exits[first], point)) {
            edge = exits[first] ^ 1;
        } else if (is_beyond(mesh, exits[!first], point)) {
            edge = exits[!first] ^ 1;
        } else {
            return edge;
        }
    }
}

// Flips the edges that face a new vertex until all are Delaunay.
static void settle(ef_mesh *mesh, uint32_t first_spoke) {
    uint32_t spoke = first_spoke;
    do {
        while (ef_should_flip(mesh, ef_next_edge(mesh, spoke))) {
            ef_flip(mesh, ef_next_edge(mesh, spoke));
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (spoke != first_spoke);
}

uint32_t ef_add_vertex(ef_mesh *mesh, ef_vec2 point, uint32_t near) {
    uint32_t edge = walk(mesh, near, point);
    const uint32_t sides[] = {edge, ef_next_edge(mesh, edge), ef_previous_edge(mesh, edge)};
    for (int i = 0; i < 3; i++) {
        if (ef_same_point(ef_tail(mesh, sides[i]), point)) {
            return ef_origin(mesh, sides[i]);
        }
    }
    uint32_t vertex = (uint32_t)mesh->vertices.count;
    if (!reserve_edges(mesh, 3) || !EF_APPEND(mesh->vertices, (ef_vertex){point})) {
        return EF_NONE;
    }
    uint32_t spokes[3];
    for (int i = 0; i < 3; i++) {
        spokes[i] = add_edge(mesh, vertex, ef_origin(mesh, sides[i]));
    }
    for (int i = 0; i < 3; i++) {
        ef_join_edges(mesh, spokes[i], sides[i], spokes[(i + 1) % 3] ^ 1);
    }
    // A point on a side leaves a flat triangle. Two spokes take that side's place.
    for (int i = 0; i < 3; i++) {
        if (ef_side(ef_tail(mesh, sides[i]), ef_head(mesh, sides[i]), point) == 0) {
            ef_set_marks(mesh, spokes[i], ef_marks(mesh, sides[i]));
            ef_set_marks(mesh, spokes[(i + 1) % 3], ef_marks(mesh, sides[i]));
            ef_set_marks(mesh, sides[i], 0);
            ef_flip(mesh, sides[i]);
        }
    }
    settle(mesh, spokes[0]);
    return vertex;
}

static bool add_frame(ef_mesh *mesh) {
    if (!EF_RESERVE(mesh->vertices, EF_FRAME_VERTICES) ||
        !reserve_edges(mesh, EF_FRAME_VERTICES + 1)) {
        return false;
    }
    ef_vec2 corner = ef_scale((ef_vec2){EF_MESH_REACH, EF_MESH_REACH}, mesh->scale);
    for (uint32_t i = 0; i < EF_FRAME_VERTICES; i++, corner = ef_perpendicular(corner)) {
        mesh->vertices.items[mesh->vertices.count++] = (ef_vertex){corner};
        uint32_t side = add_edge(mesh, i, (i + 1) % EF_FRAME_VERTICES);
        ef_set_marks(mesh, side, EF_SOLID);
    }
    uint32_t diagonal = add_edge(mesh, 2, 0);
    ef_join_edges(mesh, 0, 2, diagonal);
    ef_join_edges(mesh, 4, 6, diagonal ^ 1);
    return true;
}

// A coordinate from -1 to 1 as 32 bits, with a zero after each.
static uint64_t spread_bits(double coordinate) {
    uint64_t bits = (uint64_t)ef_clamp((coordinate + 1) * 0x1p31, 0, UINT32_MAX);
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

static uint64_t z_order(const ef_mesh *mesh, ef_vec2 point) {
    return spread_bits(point.x / mesh->scale) | spread_bits(point.y / mesh->scale) << 1;
}

// A radix sort, a byte at a time. The even number of passes leaves the result in `entries`.
static void sort_by_key(ef_morton_entry *entries, ef_morton_entry *spare, size_t count) {
    for (int shift = 0; shift < 64; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(entries[i].key >> shift & 255) + 1]++;
        }
        for (size_t byte = 0; byte < 256; byte++) {
            starts[byte + 1] += starts[byte];
        }
        for (size_t i = 0; i < count; i++) {
            spare[starts[entries[i].key >> shift & 255]++] = entries[i];
        }
        ef_morton_entry *sorted = spare;
        spare = entries;
        entries = sorted;
    }
}

// Inserts points in Morton order, so that walks are short, and in ever denser rounds, so that flips
// are few.
static bool add_points(ef_mesh *mesh, const ef_vec2 *points, uint32_t *vertices,
                       ef_interrupt interrupt) {
    uint32_t last = 0;
    for (size_t stride = 1 << 24; stride > 0; stride /= 8) {
        for (size_t i = 0; i < mesh->morton_count; i += stride) {
            uint32_t point = mesh->morton_entries[i].vertex;
            if (vertices[point] == EF_NONE) {
                vertices[point] = ef_add_vertex(mesh, ef_snap_to_mesh(mesh, points[point]),
                                                mesh->vertices.items[last].spoke);
            }
            last = vertices[point];
            if (last == EF_NONE || !ef_may_go_on(interrupt)) {
                return false;
            }
        }
    }
    return true;
}

// Most walls start where the one before ends, so a point that repeats the last is left out.
bool ef_triangulate(ef_mesh *mesh, const ef_vec2 *points, size_t count, uint32_t *vertices,
                    ef_interrupt interrupt) {
    ef_morton_entry *entries = mesh->morton_entries = calloc(2 * count + 1, sizeof *entries);
    if (!entries) {
        return false;
    }
    size_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = EF_NONE;
        if (i == 0 || !ef_same_point(points[i - 1], points[i])) {
            entries[distinct++] = (ef_morton_entry){z_order(mesh, points[i]), i};
        }
    }
    sort_by_key(entries, entries + distinct, distinct);
    mesh->morton_count = distinct;
    if (!reserve_edges(mesh, 2 * distinct) || !add_frame(mesh) ||
        !add_points(mesh, points, vertices, interrupt)) {
        return false;
    }
    for (size_t i = 1; i < count; i++) {
        vertices[i] = vertices[i] == EF_NONE ? vertices[i - 1] : vertices[i];
    }
    // Every second entry is enough for ef_locate to start its walk from.
    mesh->morton_count = 0;
    for (size_t i = 0; i < distinct; i += 2) {
        entries[mesh->morton_count++] =
            (ef_morton_entry){entries[i].key, vertices[entries[i].vertex]};
    }
    ef_morton_entry *fewer = realloc(entries, (mesh->morton_count + 1) * sizeof *entries);
    mesh->morton_entries = fewer ? fewer : entries;
    return true;
}

uint32_t ef_locate(const ef_mesh *mesh, ef_vec2 point) {
    uint64_t key = z_order(mesh, point);
    const ef_morton_entry *entry = mesh->morton_entries;
    for (size_t left = mesh->morton_count; left > 1; left -= left / 2) {
        entry += entry[left / 2].key <= key ? left / 2 : 0;
    }
    return walk(mesh, mesh->vertices.items[entry->vertex].spoke, point);
}

void ef_free_mesh(ef_mesh *mesh) {
    free(mesh->vertices.items);
    free(mesh->edges.items);
    free(mesh->marks.items);
    free(mesh->morton_entries);
}

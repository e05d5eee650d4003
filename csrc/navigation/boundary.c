#include "navigation/boundary.h"

enum { LONGEST_RUN = 8 };

static bool trace_outline(ef_boundary *boundary, const ef_mesh *mesh, uint32_t wall,
                          bool *is_traced) {
    bool ok = true;
    for (size_t i = 0; ok && !is_traced[wall]; i++, wall = ef_following_wall(mesh, wall)) {
        is_traced[wall] = true;
        ok = (i % LONGEST_RUN != 0 || EF_APPEND(boundary->runs, (uint32_t)boundary->walls.count)) &&
             EF_APPEND(boundary->walls, wall);
    }
    return ok;
}

// The rectangle lies along the longest wall, which keeps it thin.
static ef_rect rect_round(const ef_mesh *mesh, const uint32_t *walls, size_t count) {
    ef_vec2 longest = {0, 0};
    for (size_t i = 0; i < count; i++) {
        ef_vec2 along = ef_sub(ef_head(mesh, walls[i]), ef_tail(mesh, walls[i]));
        longest = ef_dot(along, along) > ef_dot(longest, longest) ? along : longest;
    }
    ef_vec2 axis = ef_normalize(longest);
    ef_vec2 origin = ef_tail(mesh, walls[0]);
    ef_bounds bounds = {0};
    for (size_t i = 0; i < count; i++) {
        ef_vec2 local = ef_unrotate(ef_sub(ef_head(mesh, walls[i]), origin), axis);
        bounds = ef_bounds_union(bounds, (ef_bounds){local, local});
    }
    return ef_rect_between(origin, axis, bounds.low, bounds.high);
}

static bool index_runs(ef_boundary *boundary, const ef_mesh *mesh) {
    size_t count = boundary->runs.count - 1;
    ef_rect *rects = calloc(count + 1, sizeof *rects);
    for (size_t i = 0; rects && i < count; i++) {
        const uint32_t *run = boundary->runs.items + i;
        rects[i] = rect_round(mesh, boundary->walls.items + run[0], run[1] - run[0]);
    }
    bool built = rects && ef_build_rect_tree(&boundary->tree, rects, count);
    free(rects);
    return built;
}

bool ef_build_boundary(ef_boundary *boundary, const ef_mesh *mesh, const uint32_t *face_of) {
    bool *is_traced = calloc(mesh->edges.count, sizeof *is_traced);
    bool ok = is_traced != NULL;
    for (uint32_t edge = EF_FRAME_EDGES; ok && edge < mesh->edges.count; edge++) {
        if (ef_is_wall(mesh, edge) & (face_of[edge] != 0) & !is_traced[edge]) {
            ok = trace_outline(boundary, mesh, edge, is_traced);
        }
    }
    free(is_traced);
    return ok && EF_APPEND(boundary->runs, (uint32_t)boundary->walls.count) &&
           index_runs(boundary, mesh);
}

void ef_free_boundary(ef_boundary *boundary) {
    free(boundary->walls.items);
    free(boundary->runs.items);
    free(boundary->tree.nodes);
}

#include "navigation/corners.h"

static bool add_corner(ef_viewpoints *found, const ef_mesh *mesh, uint32_t spoke, ef_vec2 before,
                       ef_vec2 after) {
    ef_vec2 point = ef_tail(mesh, spoke);
    return EF_APPEND(*found, (ef_viewpoint){{ef_sub(before, point), ef_sub(after, point)}, spoke});
}

// The open is on a wall's left, so walls turn right at a corner. One that is flat counts too, since
// a path along a wall passes through it.
static bool add_solid_corner(ef_viewpoints *found, const ef_mesh *mesh, uint32_t wall) {
    uint32_t leaving = ef_following_wall(mesh, wall);
    ef_vec2 before = ef_tail(mesh, wall);
    ef_vec2 after = ef_head(mesh, leaving);
    return ef_side(before, ef_head(mesh, wall), after) > 0 ||
           add_corner(found, mesh, leaving, before, after);
}

// A half edge that starts at this point, or EF_NONE unless open ground surrounds the point.
static uint32_t free_spoke_at(const ef_navmesh *navmesh, ef_vec2 point) {
    const ef_mesh *mesh = &navmesh->mesh;
    uint32_t first = ef_locate(mesh, point);
    for (int i = 0; i < 2 && !ef_same_point(ef_tail(mesh, first), point); i++) {
        first = ef_next_edge(mesh, first);
    }
    uint32_t spoke = first;
    do {
        if (ef_is_wall(mesh, spoke) || ef_is_solid(navmesh, spoke)) {
            return EF_NONE;
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (spoke != first);
    return first;
}

bool ef_find_corners(ef_viewpoints *found, const ef_navmesh *navmesh,
                     const ef_clearance *clearance) {
    const ef_mesh *mesh = &navmesh->mesh;
    bool ok = true;
    for (size_t i = 0; ok && i < navmesh->boundary.walls.count; i++) {
        uint32_t wall = navmesh->boundary.walls.items[i];
        ok = !ef_is_wall(mesh, wall) || add_solid_corner(found, mesh, wall);
    }
    for (size_t i = 0; ok && i < clearance->seam_bends.count; i++) {
        ef_bend bend = clearance->seam_bends.items[i];
        uint32_t spoke = free_spoke_at(navmesh, ef_snap_to_mesh(mesh, bend.point));
        ok = spoke == EF_NONE || add_corner(found, mesh, spoke, ef_snap_to_mesh(mesh, bend.before),
                                            ef_snap_to_mesh(mesh, bend.after));
    }
    return ok;
}

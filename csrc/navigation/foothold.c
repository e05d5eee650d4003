#include "navigation/foothold.h"

#include "geometry/gap.h"
#include "geometry/sight.h"
#include "math/trig.h"

enum { SIDESTEPS = 16 };

static const ef_foothold no_foothold = {{EF_NAN, EF_NAN}, EF_NONE};

static bool is_strictly_inside(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    bool inside = true;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(mesh, edge)) {
        inside &= ef_side(ef_tail(mesh, edge), ef_head(mesh, edge), point) > 0;
    }
    return inside;
}

// Moves a point on the rim of a triangle toward its middle, by little more than it takes.
static ef_foothold step_inside(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    ef_vec2 middle = ef_centroid(mesh, edge);
    double fraction = mesh->scale * EF_CLEARANCE_OVERHANG / ef_distance(point, middle);
    for (;; fraction *= 16) {
        ef_vec2 moved = ef_snap_to_mesh(mesh, ef_lerp(point, middle, ef_min(fraction, 1)));
        if (is_strictly_inside(mesh, edge, moved)) {
            return (ef_foothold){moved, edge, moved};
        }
        if (fraction >= 1) {
            return no_foothold;
        }
    }
}

// There is none if the point's triangle is closed, or too thin to hold a point of the lattice.
static ef_foothold stand_at(const ef_ground *ground, ef_vec2 point) {
    const ef_mesh *mesh = &ground->mesh;
    double limit = (EF_MESH_REACH - 1) * mesh->scale;
    ef_vec2 near = ef_snap_to_mesh(mesh, ef_scale(point, ef_min(limit / ef_magnitude(point), 1)));
    uint32_t edge = ef_locate(mesh, near);
    if (ef_region(ground, edge) == EF_CLOSED) {
        return no_foothold;
    }
    return is_strictly_inside(mesh, edge, near) ? (ef_foothold){near, edge, near}
                                                : step_inside(mesh, edge, near);
}

// Where corners are in line but for rounding, a wall's own triangle is too thin to stand in.
static ef_foothold step_off_wall(const ef_ground *ground, uint32_t wall, ef_vec2 spot) {
    const ef_mesh *mesh = &ground->mesh;
    ef_foothold foothold = step_inside(mesh, wall, spot);
    if (foothold.edge != EF_NONE) {
        return foothold;
    }
    ef_vec2 away = ef_perpendicular(ef_normalize(ef_sub(ef_head(mesh, wall), ef_tail(mesh, wall))));
    return stand_at(ground, ef_advance(spot, away, mesh->scale * EF_CLEARANCE_OVERHANG));
}

typedef struct {
    ef_search search;
    const ef_ground *ground;
    bool must_drive;
    ef_foothold best;
    double distance;
    uint32_t wall; // Beside the best. The lowest wins a tie.
} shore_search;

static void offer(shore_search *own, uint32_t edge, ef_vec2 spot) {
    ef_vec2 point = own->search.line.start;
    double distance = ef_distance(point, spot);
    if (distance < own->distance || (distance == own->distance && edge < own->wall)) {
        ef_foothold foothold = step_off_wall(own->ground, edge, spot);
        if (foothold.edge != EF_NONE &&
            (!own->must_drive || ef_can_drive(own->ground, point, foothold.point))) {
            own->best = foothold;
            own->distance = distance;
            own->wall = edge;
        }
    }
}

static bool visit_shore(ef_search *search, uint32_t index, bool touched) {
    (void)touched;
    shore_search *own = (shore_search *)search;
    const ef_part *wall = &own->ground->navmesh->shore.items[index];
    if (!ef_is_wall(&own->ground->mesh, wall->obstacle) ||
        ef_region(own->ground, wall->obstacle) == EF_CLOSED) {
        return true;
    }
    offer(own, wall->obstacle, ef_nearest_in_core(&wall->shape, search->line.start));
    if (own->must_drive) {
        offer(own, wall->obstacle, ef_tail(&own->ground->mesh, wall->obstacle));
    }
    return true;
}

static ef_foothold search_shore(const ef_ground *ground, ef_vec2 point, bool must_drive) {
    double scale = ground->mesh.scale;
    double farthest =
        must_drive ? ground->navmesh->crevice_depth : 2 * (ef_magnitude(point) + scale);
    shore_search own = {
        {{point, point, 0}, EF_BLOCKS_MOVEMENT, visit_shore, 1}, ground, must_drive, no_foothold};
    double *reach = &own.search.line.radius;
    while (own.best.edge == EF_NONE && *reach < farthest) {
        *reach = ef_max(4 * *reach, ef_max(ground->navmesh->radius / 16, scale * EF_LEAST_REACH));
        own.distance = *reach;
        ef_search_index(&ground->navmesh->shore_index, &own.search);
    }
    return own.best;
}

// Deep between two round sides, the way out may be hidden until the disc steps off the nearer one.
static ef_foothold leave_crevice(const ef_ground *ground, ef_vec2 point) {
    ef_foothold foothold = search_shore(ground, point, true);
    for (int i = 0; foothold.edge == EF_NONE && i < SIDESTEPS; i++) {
        ef_vec2 far =
            ef_advance(point, ef_direction(EF_TAU * i / SIDESTEPS), ground->navmesh->crevice_depth);
        ef_hit hit = ef_raycast(ground->world, (ef_line){point, far, ground->navmesh->radius},
                                EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
        ef_vec2 via = ef_lerp(point, far, ef_min(hit.fraction, 1) / 2);
        if (ef_can_drive(ground, point, via)) {
            foothold = stand_at(ground, via);
            foothold = foothold.edge == EF_NONE ? search_shore(ground, via, true) : foothold;
            foothold.via = via;
        }
    }
    return foothold;
}

ef_foothold ef_find_foothold(const ef_ground *ground, ef_vec2 point) {
    if (!ef_can_drive(ground, point, point)) {
        return no_foothold;
    }
    ef_foothold foothold = stand_at(ground, point);
    return foothold.edge == EF_NONE ? leave_crevice(ground, point) : foothold;
}

ef_foothold ef_nearest_foothold(const ef_ground *ground, ef_vec2 point) {
    return search_shore(ground, point, false);
}

#include "navigation/mesh_point.h"

#include "geometry/sight.h"
#include "math/trig.h"
#include "navigation/discs.h"

enum { SIDESTEPS = 16 };

static const ef_mesh_point no_mesh_point = {{EF_NAN, EF_NAN}, EF_NONE};

static bool is_strictly_inside(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    bool inside = true;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(mesh, edge)) {
        inside &= ef_side(ef_tail(mesh, edge), ef_head(mesh, edge), point) > 0;
    }
    return inside;
}

// Moves a point on a triangle's edge just far enough toward the centroid to be strictly inside.
static ef_mesh_point step_inside(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    ef_vec2 middle = ef_centroid(mesh, edge);
    double fraction = mesh->scale * EF_CLEARANCE_OVERHANG / ef_distance(point, middle);
    for (;; fraction *= 16) {
        ef_vec2 moved = ef_snap_to_mesh(mesh, ef_lerp(point, middle, ef_min(fraction, 1)));
        if (is_strictly_inside(mesh, edge, moved)) {
            return (ef_mesh_point){moved, edge, moved};
        }
        if (fraction >= 1) {
            return no_mesh_point;
        }
    }
}

// Finds nothing if the point's triangle is closed, or too thin to hold a lattice point.
static ef_mesh_point stand_at(const ef_ground *ground, ef_vec2 point) {
    const ef_mesh *mesh = &ground->mesh;
    double limit = (EF_MESH_REACH - 1) * mesh->scale;
    ef_vec2 near = ef_snap_to_mesh(mesh, ef_scale(point, ef_min(limit / ef_magnitude(point), 1)));
    uint32_t edge = ef_locate(mesh, near);
    if (ef_region(ground, edge) == EF_CLOSED) {
        return no_mesh_point;
    }
    return is_strictly_inside(mesh, edge, near) ? (ef_mesh_point){near, edge, near}
                                                : step_inside(mesh, edge, near);
}

// Where corners are in line but for rounding, a wall's own triangle is too thin to stand in.
static ef_mesh_point step_off_wall(const ef_ground *ground, uint32_t wall, ef_vec2 spot) {
    const ef_mesh *mesh = &ground->mesh;
    ef_mesh_point found = step_inside(mesh, wall, spot);
    if (found.edge != EF_NONE) {
        return found;
    }
    ef_vec2 away = ef_perpendicular(ef_normalize(ef_sub(ef_head(mesh, wall), ef_tail(mesh, wall))));
    return stand_at(ground, ef_advance(spot, away, mesh->scale * EF_CLEARANCE_OVERHANG));
}

typedef struct {
    ef_vec2 point;
    const ef_ground *ground;
    bool must_drive;
    uint32_t region; // The only one to search, or EF_NONE for all.
    ef_mesh_point best;
    double distance;
    uint32_t wall; // The wall beside `best`. The lowest index wins a tie.
} boundary_search;

static void offer(boundary_search *own, uint32_t edge, ef_vec2 spot) {
    ef_vec2 point = own->point;
    double distance = ef_distance(point, spot);
    if (distance < own->distance || (distance == own->distance && edge < own->wall)) {
        ef_mesh_point found = step_off_wall(own->ground, edge, spot);
        if (found.edge != EF_NONE &&
            (!own->must_drive || ef_can_drive(own->ground, point, found.point))) {
            own->best = found;
            own->distance = distance;
            own->wall = edge;
        }
    }
}

static void offer_wall(boundary_search *own, uint32_t wall) {
    const ef_mesh *mesh = &own->ground->mesh;
    ef_vec2 tail = ef_tail(mesh, wall);
    ef_vec2 head = ef_head(mesh, wall);
    ef_vec2 nearest = ef_lerp(tail, head, ef_nearest_share(tail, head, own->point));
    if (ef_distance_squared(own->point, nearest) > 1.001 * own->distance * own->distance) {
        return;
    }
    offer(own, wall, nearest);
    if (own->must_drive) {
        offer(own, wall, tail);
    }
}

static void offer_run(boundary_search *own, uint32_t run) {
    const ef_ground *ground = own->ground;
    const ef_boundary *boundary = &ground->navmesh->boundary;
    for (uint32_t i = boundary->runs.items[run]; i < boundary->runs.items[run + 1]; i++) {
        uint32_t wall = boundary->walls.items[i];
        if (ef_is_wall(&ground->mesh, wall) && ef_region(ground, wall) != EF_CLOSED &&
            (own->region == EF_NONE || own->region == ef_region(ground, wall))) {
            offer_wall(own, wall);
        }
    }
}

static ef_mesh_point search_boundary(const ef_ground *ground, ef_vec2 point, bool must_drive,
                                     uint32_t region) {
    double scale = ground->mesh.scale;
    double farthest =
        must_drive ? ground->navmesh->crevice_depth : 2 * (ef_magnitude(point) + scale);
    boundary_search own = {point, ground, must_drive, region, no_mesh_point};
    // The search shrinks as it finds walls, so a wide start costs less than a second try. With
    // `must_drive` it starts small: each wall is costly to test, and the answer is usually very
    // near.
    double radius = ground->navmesh->radius;
    const ef_rect_tree *tree = &ground->navmesh->boundary.tree;
    double size = tree->node_count > 0 ? ef_magnitude(tree->nodes->rect.half) : scale;
    double first =
        ef_max(must_drive ? radius / 16 : ef_max(2 * radius, size / 512), scale * EF_LEAST_REACH);
    for (double reach = 0; own.best.edge == EF_NONE && reach < farthest;) {
        own.distance = reach = ef_max(4 * reach, first);
        ef_overlaps near = {tree, {point, {1, 0}, {reach, reach}}};
        while (ef_next_overlap(&near)) {
            offer_run(&own, near.item);
            near.rect.half = (ef_vec2){own.distance, own.distance};
        }
    }
    return own.best;
}

// A disc wedged between two round obstacles may see no mesh point until it has taken a sidestep.
static ef_mesh_point leave_crevice(const ef_ground *ground, ef_vec2 point) {
    ef_mesh_point found = search_boundary(ground, point, true, EF_NONE);
    for (int i = 0; found.edge == EF_NONE && i < SIDESTEPS; i++) {
        ef_vec2 far =
            ef_advance(point, ef_direction(EF_TAU * i / SIDESTEPS), ground->navmesh->crevice_depth);
        ef_hit hit = ef_raycast(ground->world, (ef_line){point, far, ground->navmesh->radius},
                                EF_BLOCKS_MOVEMENT);
        ef_vec2 via = ef_lerp(point, far, ef_min(hit.fraction, 1) / 2);
        if (ef_can_drive(ground, point, via)) {
            found = stand_at(ground, via);
            found = found.edge == EF_NONE ? search_boundary(ground, via, true, EF_NONE) : found;
            found.via = via;
        }
    }
    return found;
}

ef_mesh_point ef_find_mesh_point(const ef_ground *ground, ef_vec2 point) {
    if (!ef_can_drive(ground, point, point)) {
        return no_mesh_point;
    }
    ef_mesh_point found = stand_at(ground, point);
    return found.edge == EF_NONE ? leave_crevice(ground, point) : found;
}

ef_mesh_point ef_nearest_mesh_point(const ef_ground *ground, ef_vec2 point, uint32_t region) {
    return search_boundary(ground, point, false, region);
}

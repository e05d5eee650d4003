#include "navigation/navmesh.h"

#include "geometry/gap.h"
#include "geometry/sight.h"
#include "math/trig.h"
#include "navigation/clearance.h"

#define UNVISITED 0
// The radius of the smallest search for the shore, in units of the scale.
#define LEAST_REACH 0x1p-20

enum { SIDESTEPS = 16 };

static const ef_foothold no_foothold = {{EF_NAN, EF_NAN}, EF_NONE};

typedef EF_LIST(uint32_t) edge_list;

static ef_vec2 centroid(const ef_mesh *mesh, uint32_t edge) {
    return ef_scale(ef_add(ef_add(ef_tail(mesh, edge), ef_head(mesh, edge)), ef_apex(mesh, edge)),
                    1.0 / 3);
}

static bool is_sliver(const ef_mesh *mesh, uint32_t edge) {
    ef_vec2 a = ef_sub(ef_head(mesh, edge), ef_tail(mesh, edge));
    ef_vec2 b = ef_sub(ef_apex(mesh, edge), ef_tail(mesh, edge));
    return ef_cross(a, b) <
           2 * EF_CLEARANCE_OVERHANG * mesh->scale * ef_max(ef_magnitude(a), ef_magnitude(b));
}

static void paint(ef_navmesh *navmesh, uint32_t edge, uint32_t region) {
    for (int i = 0; i < 3; i++, edge = ef_next_edge(&navmesh->mesh, edge)) {
        navmesh->regions[edge] = region;
    }
}

// Asking the world, and not which side of a wall is inside, also closes the insides of polygons and
// all beyond the bounds. Slivers alone are what is left between overhangs.
static bool is_open(const ef_navmesh *navmesh, const edge_list *triangles, ef_interrupt interrupt) {
    const ef_mesh *mesh = &navmesh->mesh;
    double radius = navmesh->radius + mesh->scale * EF_CLEARANCE_MARGIN / 2;
    bool has_room = false;
    for (size_t i = 0; i < triangles->count; i++) {
        uint32_t edge = triangles->items[i];
        if (ef_is_blocked(navmesh->world, centroid(mesh, edge), radius, EF_BLOCKS_MOVEMENT) ||
            !ef_may_go_on(interrupt)) {
            return false;
        }
        has_room = has_room || !is_sliver(mesh, edge);
    }
    return has_room;
}

// A region takes its number from its first half edge.
static bool flood(ef_navmesh *navmesh, uint32_t first, edge_list *triangles,
                  ef_interrupt interrupt) {
    const ef_mesh *mesh = &navmesh->mesh;
    triangles->count = 0;
    paint(navmesh, first, first + 1);
    bool ok = EF_APPEND(*triangles, first);
    for (size_t i = 0; ok && i < triangles->count; i++) {
        uint32_t edge = triangles->items[i];
        for (int side = 0; ok && side < 3; side++, edge = ef_next_edge(mesh, edge)) {
            if (!ef_is_wall(mesh, edge) && ef_region(navmesh, edge ^ 1) == UNVISITED) {
                paint(navmesh, edge ^ 1, first + 1);
                ok = EF_APPEND(*triangles, edge ^ 1);
            }
        }
    }
    if (ok && !is_open(navmesh, triangles, interrupt)) {
        for (size_t i = 0; i < triangles->count; i++) {
            paint(navmesh, triangles->items[i], EF_CLOSED);
        }
    }
    return ok;
}

static bool find_regions(ef_navmesh *navmesh, ef_interrupt interrupt) {
    const ef_mesh *mesh = &navmesh->mesh;
    navmesh->regions = calloc(mesh->edges.count, sizeof *navmesh->regions);
    if (!navmesh->regions) {
        return false;
    }
    for (uint32_t outward = 1; outward < EF_FRAME_EDGES; outward += 2) {
        navmesh->regions[outward] = EF_CLOSED;
    }
    edge_list triangles = {0};
    bool ok = true;
    for (uint32_t edge = 0; ok && edge < mesh->edges.count; edge++) {
        if (ef_region(navmesh, edge) == UNVISITED) {
            ok = flood(navmesh, edge, &triangles, interrupt) && ef_may_go_on(interrupt);
        }
        if (edge >= EF_FRAME_EDGES && ef_is_wall(mesh, edge) &&
            ef_region(navmesh, edge) != EF_CLOSED) {
            ef_shape wall = ef_make_wall(ef_tail(mesh, edge), ef_head(mesh, edge), 0);
            ok = ok && EF_APPEND(navmesh->shore, (ef_part){wall, edge, EF_BLOCKS_MOVEMENT});
        }
    }
    free(triangles.items);
    return ok && navmesh->shore.count <= EF_MAX_PARTS;
}

bool ef_build_navmesh(ef_navmesh *navmesh, const ef_world *world, double radius,
                      ef_interrupt interrupt) {
    *navmesh = (ef_navmesh){world, radius};
    ef_clearance clearance;
    bool ok = ef_trace_clearance(&clearance, world, radius, interrupt) &&
              ef_build_mesh(&navmesh->mesh, clearance.scale, clearance.edges.items,
                            clearance.edges.count, interrupt);
    navmesh->crevice_depth = clearance.largest_radius + clearance.scale * LEAST_REACH;
    free(clearance.edges.items);
    return ok && find_regions(navmesh, interrupt) &&
           ef_build_index(&navmesh->shore_index, navmesh->shore.items, navmesh->shore.count);
}

void ef_free_navmesh(ef_navmesh *navmesh) {
    ef_free_mesh(&navmesh->mesh);
    ef_free_index(&navmesh->shore_index);
    free(navmesh->shore.items);
    free(navmesh->regions);
}

bool ef_can_drive(const ef_navmesh *navmesh, ef_vec2 from, ef_vec2 to) {
    return ef_is_clear(navmesh->world, (ef_line){from, to, navmesh->radius}, EF_BLOCKS_MOVEMENT,
                       EF_NO_HULLS);
}

static bool is_strictly_inside(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    bool inside = true;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(mesh, edge)) {
        inside &= ef_side(ef_tail(mesh, edge), ef_head(mesh, edge), point) > 0;
    }
    return inside;
}

// Moves a point on the rim of a triangle toward its middle, by little more than it takes.
static ef_foothold step_inside(const ef_mesh *mesh, uint32_t edge, ef_vec2 point) {
    ef_vec2 middle = centroid(mesh, edge);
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
static ef_foothold stand_at(const ef_navmesh *navmesh, ef_vec2 point) {
    const ef_mesh *mesh = &navmesh->mesh;
    double limit = (EF_MESH_REACH - 1) * mesh->scale;
    ef_vec2 near = ef_snap_to_mesh(mesh, ef_scale(point, ef_min(limit / ef_magnitude(point), 1)));
    uint32_t edge = ef_locate(mesh, near);
    if (ef_region(navmesh, edge) == EF_CLOSED) {
        return no_foothold;
    }
    return is_strictly_inside(mesh, edge, near) ? (ef_foothold){near, edge, near}
                                                : step_inside(mesh, edge, near);
}

// Where corners are in line but for rounding, a wall's own triangle is too thin to stand in.
static ef_foothold step_off_wall(const ef_navmesh *navmesh, uint32_t wall, ef_vec2 spot) {
    const ef_mesh *mesh = &navmesh->mesh;
    ef_foothold foothold = step_inside(mesh, wall, spot);
    if (foothold.edge != EF_NONE) {
        return foothold;
    }
    ef_vec2 away = ef_perpendicular(ef_normalize(ef_sub(ef_head(mesh, wall), ef_tail(mesh, wall))));
    return stand_at(navmesh, ef_advance(spot, away, mesh->scale * EF_CLEARANCE_OVERHANG));
}

typedef struct {
    ef_search search;
    const ef_navmesh *navmesh;
    bool must_drive;
    ef_foothold best;
    double distance;
    uint32_t wall; // Beside the best. The lowest wins a tie.
} shore_search;

static void offer(shore_search *own, uint32_t edge, ef_vec2 spot) {
    ef_vec2 point = own->search.line.start;
    double distance = ef_distance(point, spot);
    if (distance < own->distance || (distance == own->distance && edge < own->wall)) {
        ef_foothold foothold = step_off_wall(own->navmesh, edge, spot);
        if (foothold.edge != EF_NONE &&
            (!own->must_drive || ef_can_drive(own->navmesh, point, foothold.point))) {
            own->best = foothold;
            own->distance = distance;
            own->wall = edge;
        }
    }
}

static bool visit_shore(ef_search *search, uint32_t index, bool touched) {
    (void)touched;
    shore_search *own = (shore_search *)search;
    const ef_part *wall = &own->navmesh->shore.items[index];
    offer(own, wall->obstacle, ef_nearest_in_core(&wall->shape, search->line.start));
    if (own->must_drive) {
        offer(own, wall->obstacle, ef_tail(&own->navmesh->mesh, wall->obstacle));
    }
    return true;
}

static ef_foothold search_shore(const ef_navmesh *navmesh, ef_vec2 point, bool must_drive) {
    double scale = navmesh->mesh.scale;
    double farthest = must_drive ? navmesh->crevice_depth : 2 * (ef_magnitude(point) + scale);
    shore_search own = {
        {{point, point, 0}, EF_BLOCKS_MOVEMENT, visit_shore, 1}, navmesh, must_drive, no_foothold};
    double *reach = &own.search.line.radius;
    while (own.best.edge == EF_NONE && *reach < farthest) {
        *reach = ef_max(4 * *reach, ef_max(navmesh->radius / 16, scale * LEAST_REACH));
        own.distance = *reach;
        ef_search_index(&navmesh->shore_index, &own.search);
    }
    return own.best;
}

// Deep between two round sides, the way out may be hidden until the disc steps off the nearer one.
static ef_foothold leave_crevice(const ef_navmesh *navmesh, ef_vec2 point) {
    ef_foothold foothold = search_shore(navmesh, point, true);
    for (int i = 0; foothold.edge == EF_NONE && i < SIDESTEPS; i++) {
        ef_vec2 far =
            ef_advance(point, ef_direction(EF_TAU * i / SIDESTEPS), navmesh->crevice_depth);
        ef_hit hit = ef_raycast(navmesh->world, (ef_line){point, far, navmesh->radius},
                                EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
        ef_vec2 via = ef_lerp(point, far, ef_min(hit.fraction, 1) / 2);
        if (ef_can_drive(navmesh, point, via)) {
            foothold = stand_at(navmesh, via);
            foothold = foothold.edge == EF_NONE ? search_shore(navmesh, via, true) : foothold;
            foothold.via = via;
        }
    }
    return foothold;
}

ef_foothold ef_find_foothold(const ef_navmesh *navmesh, ef_vec2 point) {
    if (!ef_can_drive(navmesh, point, point)) {
        return no_foothold;
    }
    ef_foothold foothold = stand_at(navmesh, point);
    return foothold.edge == EF_NONE ? leave_crevice(navmesh, point) : foothold;
}

ef_foothold ef_nearest_foothold(const ef_navmesh *navmesh, ef_vec2 point) {
    return search_shore(navmesh, point, false);
}

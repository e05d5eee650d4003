#include "navigation/path.h"

#include "geometry/sight.h"
#include "geometry/terrain.h"
#include "math/shared_count.h"
#include "navigation/borders.h"
#include "navigation/search.h"
#include "navigation/tightening.h"

// Room for the knots that tightening adds to a path.
enum { SPARE_KNOTS = 64 };

// The data that maps share. The last map that uses it frees it.
typedef struct {
    ef_shared_count owners;
    ef_navmesh navmesh;
    ef_roadmap roadmap;
} preparation;

struct ef_path_map {
    preparation *preparation;
    ef_ground ground;
    ef_world *world;
    ef_shared_count owners;
    ef_spinlock lock; // Guards the spare search.
    ef_path_search *spare_search;
};

static bool has_gates(const ef_world *world) {
    bool found = false;
    for (uint32_t i = 0; i < world->obstacle_count; i++) {
        found |= ef_role_of(world, i) == EF_GATE;
    }
    return found;
}

static bool prepare(preparation *shared, const ef_world *world, double radius,
                    ef_interrupt interrupt) {
    ef_nav_input input = {world, .radius = radius, .interrupt = interrupt};
    ef_world *barriers = NULL;
    ef_world *gates = NULL;
    bool ok = true;
    if (has_gates(world)) {
        input.barriers = barriers = ef_isolate_role(world, EF_BARRIER);
        input.gates = gates = ef_isolate_role(world, EF_GATE);
        ok = barriers && gates;
    }
    ok = ok && ef_trace_clearance(&input.clearance, world, radius, interrupt) &&
         (!world->terrain.regions || ef_trace_borders(&input.clearance, world, interrupt)) &&
         ef_build_navmesh(&shared->navmesh, &input) &&
         ef_build_roadmap(&shared->roadmap, &shared->navmesh, &input);
    ef_free_clearance(&input.clearance);
    ef_destroy_world(barriers);
    ef_destroy_world(gates);
    return ok;
}

// Prepares the world, unless it is given a preparation to share.
static ef_path_map *build_map(preparation *shared, const ef_world *world, double radius,
                              ef_interrupt interrupt) {
    ef_path_map *map = calloc(1, sizeof *map);
    if (!map) {
        return NULL;
    }
    map->preparation = shared ? shared : calloc(1, sizeof *shared);
    if (!map->preparation) {
        free(map);
        return NULL;
    }
    ef_add_owner(&map->preparation->owners);
    ef_add_owner(&map->owners);
    map->world = ef_share_world(world);
    if (!(shared || prepare(map->preparation, world, radius, interrupt)) ||
        !ef_build_ground(&map->ground, &map->preparation->navmesh, world)) {
        ef_destroy_path_map(map);
        return NULL;
    }
    return map;
}

ef_path_map *ef_create_path_map(const ef_world *world, double radius, ef_interrupt interrupt) {
    return build_map(NULL, world, radius, interrupt);
}

ef_path_map *ef_derive_path_map(const ef_path_map *map, const ef_world *world,
                                ef_interrupt interrupt) {
    preparation *shared = ef_can_share_paths(map->ground.world, world) ? map->preparation : NULL;
    return build_map(shared, world, map->preparation->navmesh.radius, interrupt);
}

ef_path_map *ef_share_path_map(const ef_path_map *map) {
    ef_path_map *shared = (ef_path_map *)map;
    ef_add_owner(&shared->owners);
    return shared;
}

void ef_destroy_path_map(ef_path_map *map) {
    if (!map || !ef_drop_owner(&map->owners)) {
        return;
    }
    ef_destroy_world(map->world);
    free(map->spare_search);
    ef_free_ground(&map->ground);
    if (ef_drop_owner(&map->preparation->owners)) {
        ef_free_navmesh(&map->preparation->navmesh);
        ef_free_roadmap(&map->preparation->roadmap);
        free(map->preparation);
    }
    free(map);
}

// The first part from this one on that is a barrier or a gate, or the part count.
static size_t skip_passable(const ef_world *world, size_t part) {
    while (part < world->part_count &&
           ef_role_of(world, world->parts[part].obstacle) == EF_PASSABLE) {
        part++;
    }
    return part;
}

bool ef_can_share_paths(const ef_world *a, const ef_world *b) {
    size_t i = skip_passable(a, 0);
    size_t j = skip_passable(b, 0);
    for (; i < a->part_count && j < b->part_count;
         i = skip_passable(a, i + 1), j = skip_passable(b, j + 1)) {
        uint32_t obstacle = a->parts[i].obstacle;
        if (b->parts[j].obstacle != obstacle ||
            ef_role_of(a, obstacle) != ef_role_of(b, obstacle) ||
            !ef_same_shape(&a->parts[i].shape, &b->parts[j].shape)) {
            return false;
        }
    }
    return i == a->part_count && j == b->part_count &&
           ef_same_point(a->bounds.low, b->bounds.low) &&
           ef_same_point(a->bounds.high, b->bounds.high) &&
           ef_same_terrain(&a->terrain, &b->terrain);
}

double ef_path_map_radius(const ef_path_map *map) {
    return map->preparation->navmesh.radius;
}

const void *ef_preparation_of(const ef_path_map *map) {
    return map->preparation;
}

// With terrain, a path's knots follow the search in memory, after this many knots' worth of it.
static size_t first_knot(const ef_path_map *map) {
    return ef_search_bytes(&map->ground.mesh) / sizeof(ef_knot) + 1;
}

static size_t knot_capacity(const ef_path_map *map) {
    return map->world->terrain.regions ? map->ground.mesh.vertices.count + SPARE_KNOTS : 0;
}

size_t ef_path_search_bytes(const ef_path_map *map) {
    return (first_knot(map) + knot_capacity(map)) * sizeof(ef_knot);
}

static ef_path_search *swap_spare_search(ef_path_map *map, ef_path_search *search) {
    ef_lock(&map->lock);
    ef_path_search *spare = map->spare_search;
    map->spare_search = search;
    ef_unlock(&map->lock);
    return spare;
}

ef_path_search *ef_borrow_search(ef_path_map *map) {
    ef_path_search *spare = swap_spare_search(map, NULL);
    return spare ? spare : calloc(1, ef_path_search_bytes(map));
}

void ef_return_search(ef_path_map *map, ef_path_search *search) {
    free(swap_spare_search(map, search));
}

// Writes a path, leaving out each point that the disc can drive straight past.
typedef struct {
    const ef_ground *ground;
    ef_vec2 *points;
    size_t capacity;
    ef_path path;
    ef_vec2 written, held;
    ef_discs avoided;
} path_writer;

static bool is_open(const path_writer *own, ef_vec2 from, ef_vec2 to) {
    return ef_misses_discs(own->avoided, from, to) && ef_can_drive(own->ground, from, to);
}

static void write_held(path_writer *own) {
    if (own->path.count < own->capacity) {
        own->points[own->path.count] = own->held;
    }
    own->path.count++;
    own->path.length += ef_distance(own->written, own->held);
    own->path.cost = own->path.length;
    own->written = own->held;
}

static void pass_through(path_writer *own, ef_vec2 point) {
    if (!ef_same_point(own->held, point) && !is_open(own, own->written, point)) {
        write_held(own);
    }
    own->held = point;
}

static bool share_region(const ef_ground *ground, ef_mesh_point a, ef_mesh_point b) {
    return a.edge != EF_NONE && b.edge != EF_NONE &&
           ef_region(ground, a.edge) == ef_region(ground, b.edge);
}

static void add_knot(ef_knots *knots, ef_vec2 point, uint32_t vertex) {
    knots->items[knots->count++] = (ef_knot){point, .vertex = vertex};
}

// Adds what lies between an end and its corner: the step's bend if the disc can take that, or else
// the two waypoints that join the end to the mesh, unless it can drive straight past them.
static void add_approach(const path_writer *own, ef_knots *knots, ef_step step, ef_vec2 first,
                         ef_vec2 second, ef_vec2 next) {
    const ef_mesh *mesh = &own->ground->mesh;
    ef_vec2 last = knots->items[knots->count - 1].point;
    if (step.border != EF_NONE && is_open(own, last, step.bend) && is_open(own, step.bend, next)) {
        ef_vec2 along = ef_sub(ef_head(mesh, step.border), ef_tail(mesh, step.border));
        knots->items[knots->count++] = (ef_knot){step.bend, 0, EF_NONE, ef_normalize(along)};
    } else if (!is_open(own, last, next)) {
        add_knot(knots, first, EF_NONE);
        add_knot(knots, second, EF_NONE);
    }
}

// The roadmap's path, tightened. Returns its cost, or infinity if there is none.
static double follow_roadmap(const path_writer *own, const ef_path_map *map, ef_path_search *search,
                             ef_vec2 start, ef_vec2 goal, ef_knots *knots) {
    const ef_ground *ground = own->ground;
    ef_mesh_point from = ef_find_mesh_point(ground, start);
    ef_mesh_point to = ef_find_mesh_point(ground, goal);
    uint32_t corner =
        share_region(ground, from, to)
            ? ef_search_roadmap(&map->preparation->roadmap, ground, search, from, to, own->avoided)
            : EF_NONE;
    if (corner == EF_NONE) {
        return EF_INF;
    }
    add_knot(knots, start, EF_NONE);
    add_approach(own, knots, ef_end_steps(search)[0], from.via, from.point,
                 ef_vertex_point(&ground->mesh, corner));
    for (; corner != EF_NONE; corner = ef_next_corner(search, corner)) {
        add_knot(knots, ef_vertex_point(&ground->mesh, corner), corner);
    }
    add_approach(own, knots, ef_end_steps(search)[1], to.point, to.via, goal);
    add_knot(knots, goal, EF_NONE);
    return ef_tighten(ground, own->avoided, knots);
}

// The roadmap is coarse beside a short path, so the straight line is tightened too if it may win.
static ef_path cross_terrain(path_writer *own, const ef_path_map *map, ef_path_search *search,
                             ef_vec2 start, ef_vec2 goal, bool is_direct) {
    ef_knots best = {(ef_knot *)search + first_knot(map), 0, knot_capacity(map)};
    double cost = follow_roadmap(own, map, search, start, goal, &best);
    ef_knot room[SPARE_KNOTS];
    ef_knots straight = {room, 0, SPARE_KNOTS};
    if (is_direct && ef_line_cost(map->world, start, goal) < 1.2 * cost) {
        add_knot(&straight, start, EF_NONE);
        add_knot(&straight, goal, EF_NONE);
        double straight_cost = ef_tighten(own->ground, own->avoided, &straight);
        best = straight_cost <= cost ? straight : best;
        cost = ef_min(straight_cost, cost);
    }
    for (size_t i = 0; i < best.count; i++) {
        own->held = best.items[i].point;
        write_held(own);
    }
    return (ef_path){own->path.count, best.count ? own->path.length : EF_INF, cost};
}

ef_path ef_find_detour(const ef_path_map *map, ef_path_search *search, ef_vec2 start, ef_vec2 goal,
                       ef_discs avoided, ef_vec2 *points, size_t capacity) {
    const ef_path no_path = {0, EF_INF, EF_INF};
    const ef_ground *ground = &map->ground;
    path_writer own = {ground, points, capacity, .written = start, start, avoided};
    bool is_direct = is_open(&own, start, goal);
    if (is_direct && ef_is_even_near(map->world, start, goal)) {
        write_held(&own);
        own.held = goal;
        write_held(&own);
        own.path.cost /= ef_speed_at(map->world, start);
        return own.path;
    }
    if (map->world->terrain.regions) {
        return cross_terrain(&own, map, search, start, goal, is_direct);
    }
    ef_mesh_point from = ef_find_mesh_point(ground, start);
    ef_mesh_point to = ef_find_mesh_point(ground, goal);
    if (!share_region(ground, from, to)) {
        return no_path;
    }
    uint32_t corner = EF_NONE;
    if (!is_open(&own, from.point, to.point)) {
        corner = ef_search_roadmap(&map->preparation->roadmap, ground, search, from, to, avoided);
        if (corner == EF_NONE) {
            return no_path;
        }
    }
    write_held(&own);
    own.held = from.via;
    pass_through(&own, from.point);
    for (; corner != EF_NONE; corner = ef_next_corner(search, corner)) {
        pass_through(&own, ef_vertex_point(&ground->mesh, corner));
    }
    pass_through(&own, to.point);
    pass_through(&own, to.via);
    pass_through(&own, goal);
    write_held(&own);
    return own.path;
}

bool ef_are_connected(const ef_path_map *map, ef_vec2 start, ef_vec2 goal) {
    const ef_ground *ground = &map->ground;
    return share_region(ground, ef_find_mesh_point(ground, start),
                        ef_find_mesh_point(ground, goal)) ||
           ef_can_drive(ground, start, goal);
}

ef_vec2 ef_nearest_free(const ef_path_map *map, ef_vec2 point, double reach) {
    const ef_ground *ground = &map->ground;
    if (!ef_is_blocked(ground->world, point, ground->navmesh->radius, EF_BLOCKS_MOVEMENT)) {
        return ef_is_absent(point) ? EF_NOWHERE : point;
    }
    // The mesh stands a little off round corners, so go back toward the point as far as is free.
    ef_vec2 spot = ef_nearest_mesh_point(ground, point, EF_NONE).point;
    double radius = ground->navmesh->radius + ground->mesh.scale * EF_CLEARANCE_MARGIN / 2;
    ef_hit hit = ef_raycast(ground->world, (ef_line){spot, point, radius}, EF_BLOCKS_MOVEMENT);
    spot = ef_can_drive(ground, spot, hit.point) ? hit.point : spot;
    return ef_distance(point, spot) <= reach ? spot : EF_NOWHERE;
}

ef_vec2 ef_nearest_reachable(const ef_path_map *map, ef_vec2 start, ef_vec2 goal) {
    const ef_ground *ground = &map->ground;
    uint32_t edge = ef_find_mesh_point(ground, start).edge;
    return edge == EF_NONE ? EF_NOWHERE
                           : ef_nearest_mesh_point(ground, goal, ef_region(ground, edge)).point;
}

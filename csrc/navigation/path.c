#include "navigation/path.h"

#include "geometry/sight.h"
#include "navigation/clearance.h"
#include "navigation/search.h"

struct ef_path_map {
    ef_navmesh navmesh;
    ef_roadmap roadmap;
};

ef_path_map *ef_create_path_map(const ef_world *world, double radius, ef_interrupt interrupt) {
    ef_path_map *map = calloc(1, sizeof *map);
    if (map && !(ef_build_navmesh(&map->navmesh, world, radius, interrupt) &&
                 ef_build_roadmap(&map->roadmap, &map->navmesh, interrupt))) {
        ef_destroy_path_map(map);
        return NULL;
    }
    return map;
}

void ef_destroy_path_map(ef_path_map *map) {
    if (map) {
        ef_free_navmesh(&map->navmesh);
        ef_free_roadmap(&map->roadmap);
    }
    free(map);
}

size_t ef_path_search_bytes(const ef_path_map *map) {
    return ef_search_bytes(&map->navmesh.mesh);
}

// Writes a path, leaving out each point that the disc can drive straight past.
typedef struct {
    const ef_navmesh *navmesh;
    ef_vec2 *points;
    size_t capacity;
    ef_path path;
    ef_vec2 written, held;
} scribe;

static void write_held(scribe *own) {
    if (own->path.count < own->capacity) {
        own->points[own->path.count] = own->held;
    }
    own->path.count++;
    own->path.length += ef_distance(own->written, own->held);
    own->written = own->held;
}

static void pass_through(scribe *own, ef_vec2 point) {
    if (!ef_same_point(own->held, point) && !ef_can_drive(own->navmesh, own->written, point)) {
        write_held(own);
    }
    own->held = point;
}

static bool share_region(const ef_navmesh *navmesh, ef_foothold a, ef_foothold b) {
    return a.edge != EF_NONE && b.edge != EF_NONE &&
           ef_region(navmesh, a.edge) == ef_region(navmesh, b.edge);
}

ef_path ef_find_path(const ef_path_map *map, ef_path_search *search, ef_vec2 start, ef_vec2 goal,
                     ef_vec2 *points, size_t capacity) {
    const ef_path no_path = {0, EF_INF};
    const ef_navmesh *navmesh = &map->navmesh;
    scribe own = {navmesh, points, capacity, .written = start, start};
    if (ef_can_drive(navmesh, start, goal)) {
        write_held(&own);
        own.held = goal;
        write_held(&own);
        return own.path;
    }
    ef_foothold from = ef_find_foothold(navmesh, start);
    ef_foothold to = ef_find_foothold(navmesh, goal);
    if (!share_region(navmesh, from, to)) {
        return no_path;
    }
    uint32_t corner = EF_NONE;
    if (!ef_can_drive(navmesh, from.point, to.point)) {
        corner = ef_search_roadmap(&map->roadmap, &navmesh->mesh, search, from, to);
        if (corner == EF_NONE) {
            return no_path;
        }
    }
    write_held(&own);
    own.held = from.via;
    pass_through(&own, from.point);
    for (; corner != EF_NONE; corner = ef_next_corner(search, corner)) {
        pass_through(&own, ef_vertex_point(&navmesh->mesh, corner));
    }
    pass_through(&own, to.point);
    pass_through(&own, to.via);
    pass_through(&own, goal);
    write_held(&own);
    return own.path;
}

bool ef_are_connected(const ef_path_map *map, ef_vec2 start, ef_vec2 goal) {
    const ef_navmesh *navmesh = &map->navmesh;
    return share_region(navmesh, ef_find_foothold(navmesh, start),
                        ef_find_foothold(navmesh, goal)) ||
           ef_can_drive(navmesh, start, goal);
}

ef_vec2 ef_nearest_free(const ef_path_map *map, ef_vec2 point, double reach) {
    const ef_navmesh *navmesh = &map->navmesh;
    if (!ef_is_blocked(navmesh->world, point, navmesh->radius, EF_BLOCKS_MOVEMENT)) {
        return ef_is_absent(point) ? EF_NOWHERE : point;
    }
    // The mesh stands a little off round corners, so go back toward the point as far as is free.
    ef_vec2 spot = ef_nearest_foothold(navmesh, point).point;
    double radius = navmesh->radius + navmesh->mesh.scale * EF_CLEARANCE_MARGIN / 2;
    ef_hit hit =
        ef_raycast(navmesh->world, (ef_line){spot, point, radius}, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
    spot = ef_can_drive(navmesh, spot, hit.point) ? hit.point : spot;
    return ef_distance(point, spot) <= reach ? spot : EF_NOWHERE;
}

#include "geometry/path.h"

#include "geometry/clearance.h"
#include "geometry/frontier.h"
#include "geometry/lookout.h"
#include "geometry/roadmap.h"
#include "geometry/sight.h"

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

// What a search knows of a vertex. The search runs from the goal, so that following `onward` gives
// the path in order.
typedef struct {
    uint64_t query; // The rest is stale unless this is the current one.
    double cost;    // From the goal.
    double bound;   // On what is left to the start.
    uint32_t onward;
    bool sees_start;
} visit;

// The arrays of an explorer follow the visits.
struct ef_path_search {
    uint64_t query;
    visit visits[];
};

size_t ef_path_search_bytes(const ef_path_map *map) {
    size_t each = sizeof(visit) + sizeof(ef_window) + sizeof(ef_queued) + sizeof(uint32_t);
    return sizeof(ef_path_search) + (map->navmesh.mesh.vertices.count + 1) * each;
}

typedef struct {
    ef_lookout lookout;
    const ef_roadmap *roadmap;
    ef_path_search *search;
    ef_frontier frontier;
    ef_vec2 start;
    // Over the corners that the start sees: the least of a landmark's distance plus the last leg,
    // and the most of it less the last leg.
    double least[EF_LANDMARKS], most[EF_LANDMARKS];
} explorer;

static explorer new_explorer(const ef_path_map *map, ef_path_search *search, ef_vec2 start) {
    size_t count = map->navmesh.mesh.vertices.count + 1;
    ef_window *windows = (ef_window *)(search->visits + count);
    ef_queued *heap = (ef_queued *)(windows + count);
    explorer own = {{&map->navmesh.mesh, .windows = windows},
                    &map->roadmap,
                    search,
                    {heap, (uint32_t *)(heap + count)},
                    start};
    for (int i = 0; i < EF_LANDMARKS; i++) {
        own.least[i] = EF_INF;
        own.most[i] = -EF_INF;
    }
    search->query++;
    return own;
}

static double bound_from(const explorer *own, uint32_t vertex) {
    const double *distances = own->roadmap->landmarks[vertex];
    double bound = ef_distance(ef_vertex_point(own->lookout.mesh, vertex), own->start);
    for (int i = 0; i < EF_LANDMARKS; i++) {
        bound = ef_max(ef_max(own->least[i] - distances[i], distances[i] - own->most[i]), bound);
    }
    return bound;
}

EF_INLINE void reach(explorer *own, uint32_t vertex, double cost, uint32_t onward) {
    visit *known = &own->search->visits[vertex];
    if (known->query != own->search->query) {
        *known = (visit){own->search->query, EF_INF};
    }
    if (cost < known->cost) {
        if (known->cost == EF_INF) {
            known->bound = bound_from(own, vertex);
        } else if (!own->frontier.places[vertex]) {
            return; // It was expanded already.
        }
        known->cost = cost;
        known->onward = onward;
        ef_enqueue(&own->frontier, vertex, cost + known->bound);
    }
}

static void see_from_start(ef_lookout *lookout, uint32_t vertex, ef_vec2 offset) {
    explorer *own = (explorer *)lookout;
    if (ef_grazes(own->roadmap, lookout->mesh, vertex, offset)) {
        own->search->visits[vertex] = (visit){own->search->query, EF_INF, .sees_start = true};
        const double *distances = own->roadmap->landmarks[vertex];
        double leg = ef_length(offset);
        for (int i = 0; i < EF_LANDMARKS; i++) {
            own->least[i] = ef_min(distances[i] + leg, own->least[i]);
            own->most[i] = ef_max(distances[i] - leg, own->most[i]);
        }
    }
}

static void see_from_goal(ef_lookout *lookout, uint32_t vertex, ef_vec2 offset) {
    explorer *own = (explorer *)lookout;
    if (ef_grazes(own->roadmap, lookout->mesh, vertex, offset)) {
        reach(own, vertex, ef_length(offset), EF_NONE);
    }
}

static void look_round(ef_lookout *lookout, ef_foothold foothold) {
    lookout->eye = foothold.point;
    uint32_t edge = foothold.edge;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(lookout->mesh, edge)) {
        ef_wedge wedge = ef_wedge_of(lookout, edge);
        lookout->see(lookout, ef_origin(lookout->mesh, edge), wedge.right);
        ef_open_window(lookout, (ef_window){wedge, edge});
    }
    ef_look_out(lookout, SIZE_MAX);
}

// A* between footholds that do not see each other. Returns the first corner, or EF_NONE.
static uint32_t search_corners(const ef_path_map *map, ef_path_search *search, ef_foothold start,
                               ef_foothold goal) {
    const ef_mesh *mesh = &map->navmesh.mesh;
    const ef_roadmap *roadmap = &map->roadmap;
    explorer own = new_explorer(map, search, start.point);
    own.lookout.see = see_from_start;
    look_round(&own.lookout, start);
    own.lookout.see = see_from_goal;
    look_round(&own.lookout, goal);

    uint32_t first = EF_NONE;
    while (first == EF_NONE && own.frontier.count > 0) {
        uint32_t vertex = ef_dequeue(&own.frontier);
        ef_vec2 point = ef_vertex_point(mesh, vertex);
        double cost = search->visits[vertex].cost;
        // Its bound is then the straight line, so nothing left in the frontier can do better.
        first = search->visits[vertex].sees_start ? vertex : EF_NONE;
        for (size_t i = roadmap->first_links[vertex]; i < roadmap->first_links[vertex + 1]; i++) {
            uint32_t next = roadmap->links[i];
            reach(&own, next, cost + ef_distance(point, ef_vertex_point(mesh, next)), vertex);
        }
    }
    ef_empty_frontier(&own.frontier);
    return first;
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
    if (!ef_can_drive(own->navmesh, own->written, point)) {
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
        corner = search_corners(map, search, from, to);
        if (corner == EF_NONE) {
            return no_path;
        }
    }
    write_held(&own);
    own.held = from.point;
    for (; corner != EF_NONE; corner = search->visits[corner].onward) {
        pass_through(&own, ef_vertex_point(&navmesh->mesh, corner));
    }
    pass_through(&own, to.point);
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
        return point;
    }
    // The mesh stands a little off round corners, so go back toward the point as far as is free.
    ef_vec2 spot = ef_nearest_foothold(navmesh, point).point;
    double radius = navmesh->radius + navmesh->mesh.scale * EF_CLEARANCE_MARGIN / 2;
    ef_hit hit =
        ef_raycast(navmesh->world, (ef_line){spot, point, radius}, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
    spot = ef_can_drive(navmesh, spot, hit.point) ? hit.point : spot;
    return ef_distance(point, spot) <= reach ? spot : EF_NOWHERE;
}

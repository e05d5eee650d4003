#include "navigation/search.h"

#include "math/prefetch.h"
#include "navigation/heap.h"
#include "navigation/mesh_visibility.h"

// How much longer than its first estimate a path is expected to be, at most.
#define TYPICAL_DETOUR 1.04
// The weight of the heuristic. A path may be this much longer than the best, but the search is
// three times as quick, since it no longer tries every path that is nearly as good.
#define HEURISTIC_WEIGHT 1.01

// Open gates hide nothing, so among many of them an end could see the whole level. Their corners
// serve as steps onward, so it stops looking once it is linked to this many.
enum { MOST_LINKS_AMONG_GATES = 96 };
// Testing a window against the range costs as much as advancing it.
enum { ROUNDS_FOR_A_LIMIT = 2 };

// The ends of a search share a region, so only discs to avoid can make it fail, and it would then
// flood the level. Such a search gives up once it has tried this many links.
enum { MOST_LINKS_FOR_A_DETOUR = 1 << 13 };

// Over terrain, how many triangles each end looks through.
enum { TERRAIN_VIEW = 128 };

// What a search knows of a vertex. The search runs from the goal, so that following `onward` gives
// the path in order.
typedef struct {
    uint64_t query; // The rest is stale unless this is the current one.
    double cost;    // From the goal.
    double bound;   // A lower bound on the distance to the start.
    uint32_t onward;
    float last_leg; // The cost from here to the start if they are linked, or else 0.
} visit;

// The arrays of an `astar` follow the visits in memory.
struct ef_path_search {
    ef_step end_steps[2];
    uint64_t query;
    visit visits[];
};

size_t ef_search_bytes(const ef_mesh *mesh) {
    size_t each = sizeof(visit) + sizeof(ef_window) + sizeof(ef_sighting) + sizeof(ef_queued) +
                  sizeof(uint32_t);
    return sizeof(ef_path_search) + (mesh->vertices.count + 1) * each;
}

uint64_t ef_search_count(const ef_path_search *search) {
    return search->query;
}

uint32_t ef_next_corner(const ef_path_search *search, uint32_t corner) {
    return search->visits[corner].onward;
}

typedef struct {
    ef_mesh_view view;
    const ef_roadmap *roadmap;
    const ef_world *world;
    ef_path_search *search;
    ef_heap heap;
    ef_vec2 start;
    ef_discs avoided;
    int64_t links_left;
    double least_slowness; // The least that a unit of length can cost.
    ef_ellipse range;      // The ends look for corners only within this.
    // Over the corners that the start sees: the least of a landmark's distance plus the last leg,
    // and the most of it less the last leg.
    double least[EF_TERRAIN_LANDMARKS], most[EF_TERRAIN_LANDMARKS];
} astar;

static const double *landmarks_of(const astar *own, uint32_t vertex) {
    return own->roadmap->landmarks + vertex * own->roadmap->landmark_count;
}

static double bound_from(const astar *own, uint32_t vertex) {
    const double *distances = landmarks_of(own, vertex);
    ef_wide bounds = ef_splat(0);
    for (size_t i = 0; i < own->roadmap->landmark_count; i += EF_WIDTH) {
        ef_wide from = ef_wide_gather(distances + i, 1);
        bounds = ef_wide_max(ef_wide_max(ef_wide_gather(own->least + i, 1) - from,
                                         from - ef_wide_gather(own->most + i, 1)),
                             bounds);
    }
    double straight = ef_distance(ef_vertex_point(own->view.mesh, vertex), own->start);
    return ef_max(ef_highest_lane(bounds), own->least_slowness * straight);
}

EF_INLINE bool crosses_avoided(const astar *own, uint32_t from, uint32_t to) {
    const ef_mesh *mesh = own->view.mesh;
    return own->avoided.count > 0 && to != EF_NONE &&
           !ef_misses_discs(own->avoided, ef_vertex_point(mesh, from), ef_vertex_point(mesh, to));
}

EF_INLINE void reach(astar *own, uint32_t vertex, double cost, uint32_t onward) {
    visit *known = &own->search->visits[vertex];
    if (known->query != own->search->query) {
        *known = (visit){own->search->query, EF_INF};
    }
    if (cost < known->cost && !crosses_avoided(own, vertex, onward)) {
        if (known->cost == EF_INF) {
            const ef_graph *graph = &own->roadmap->graph; // It may soon be expanded.
            ef_prefetch_address((uintptr_t)&graph->links[graph->first_links[vertex]]);
            known->bound = bound_from(own, vertex);
        } else if (!own->heap.places[vertex]) {
            return; // It was expanded already.
        }
        known->cost = cost;
        known->onward = onward;
        ef_enqueue(&own->heap, vertex, cost + HEURISTIC_WEIGHT * known->bound);
    }
}

static void link_start(astar *own, uint32_t vertex, double leg) {
    own->search->visits[vertex] =
        (visit){own->search->query, EF_INF, .last_leg = (float)ef_max(leg, FLT_MIN)};
    const double *distances = landmarks_of(own, vertex);
    for (size_t i = 0; i < own->roadmap->landmark_count; i++) {
        own->least[i] = ef_min(distances[i] + leg, own->least[i]);
        own->most[i] = ef_max(distances[i] - leg, own->most[i]);
    }
}

EF_INLINE void link_end(astar *own, uint32_t vertex, ef_vec2 offset, double cost, bool is_start) {
    ef_vec2 point = ef_vertex_point(own->view.mesh, vertex);
    if (!ef_misses_discs(own->avoided, point, ef_sub(point, offset))) {
        return;
    }
    if (is_start) {
        link_start(own, vertex, cost);
    } else {
        reach(own, vertex, cost, EF_NONE);
    }
}

// Links one end of a path to the corners that it sees. If the mesh's edges are links, it also links
// the vertices of its own triangle, so that it is sure to connect.
static void link_to_corners(astar *own, ef_mesh_point end, bool is_start) {
    const ef_roadmap *roadmap = own->roadmap;
    ef_mesh_view *view = &own->view;
    ef_eye eye = {end.point, INT64_MAX};
    int64_t links_left = roadmap->link_gates ? MOST_LINKS_AMONG_GATES : INT64_MAX;
    view->eyes = &eye;
    uint32_t edge = end.edge;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(view->mesh, edge)) {
        ef_wedge wedge = ef_wedge_of(view->mesh, eye.point, edge);
        uint32_t vertex = ef_origin(view->mesh, edge);
        if (roadmap->has_mesh_edges || ef_grazes(roadmap, vertex, wedge.right)) {
            link_end(own, vertex, wedge.right, ef_length(wedge.right), is_start);
        }
        ef_open_window(view, (ef_window){wedge, edge});
    }
    for (size_t round = 0; view->window_count > 0 && links_left > 0; round++) {
        if (round % ROUNDS_FOR_A_LIMIT == 0) {
            ef_limit_view(view, &own->range);
        }
        ef_advance_view(view);
        for (size_t i = 0; i < view->sighting_count; i++) {
            uint32_t vertex = view->sightings[i].vertex;
            ef_vec2 offset = ef_sub(ef_vertex_point(view->mesh, vertex), eye.point);
            if (ef_grazes(roadmap, vertex, offset)) {
                link_end(own, vertex, offset, ef_length(offset), is_start);
                links_left--;
            }
        }
    }
    view->window_count = 0;
    view->eyes = NULL;
}

static void begin_query(astar *own) {
    own->search->query++;
    for (size_t i = 0; i < own->roadmap->landmark_count; i++) {
        own->least[i] = EF_INF;
        own->most[i] = -EF_INF;
    }
}

EF_INLINE void expand(astar *own, uint32_t vertex, double cost) {
    const ef_roadmap *roadmap = own->roadmap;
    const ef_graph *graph = &roadmap->graph;
    own->links_left -= 1 + (int64_t)(graph->first_links[vertex + 1] - graph->first_links[vertex]);
    for (size_t i = graph->first_links[vertex]; i < graph->first_links[vertex + 1]; i++) {
        if (!roadmap->link_gates ||
            !ef_is_shut(own->world, &roadmap->gates, roadmap->link_gates[i])) {
            reach(own, graph->links[i].target, cost + graph->links[i].length, vertex);
        }
    }
}

// A*. If no path is within `limit`, it may find a needlessly long one, or none.
static uint32_t explore(astar *own, ef_mesh_point start, ef_mesh_point goal, double limit) {
    begin_query(own);
    own->range = ef_make_ellipse(start.point, goal.point, limit);
    link_to_corners(own, start, true);
    if (own->least[0] == EF_INF) {
        return EF_NONE;
    }
    link_to_corners(own, goal, false);

    while (own->heap.count > 0) {
        uint32_t vertex = ef_dequeue(&own->heap);
        visit known = own->search->visits[vertex];
        if (known.last_leg > 0 || own->links_left < 0) { // The bound of one that sees it is exact.
            ef_empty_heap(&own->heap);
            return known.last_leg > 0 ? vertex : EF_NONE;
        }
        expand(own, vertex, known.cost);
    }
    return EF_NONE;
}

// The steps from one end of a path.
typedef struct {
    size_t count;
    ef_step items[TERRAIN_VIEW + 3];
} end_steps;

static void link_over_terrain(astar *own, const ef_navmesh *navmesh, ef_mesh_point end,
                              bool is_start, end_steps *steps) {
    ef_terrain_view view = {navmesh, own->view.mesh, own->roadmap->corners, TERRAIN_VIEW};
    steps->count = ef_steps_from_point(&view, end.point, end.edge, steps->items);
    for (const ef_step *step = steps->items; step < steps->items + steps->count; step++) {
        ef_vec2 offset = ef_sub(ef_vertex_point(view.mesh, step->vertex), end.point);
        link_end(own, step->vertex, offset, step->cost, is_start);
    }
}

static ef_step step_to(const end_steps *steps, uint32_t vertex) {
    const ef_step *step = steps->items;
    while (step->vertex != vertex) {
        step++;
    }
    return *step;
}

// Over terrain, a vertex that sees the start may have a quicker way there than straight. So the
// search goes on until nothing that is left can beat the best path so far.
static uint32_t explore_terrain(astar *own, const ef_navmesh *navmesh, ef_mesh_point start,
                                ef_mesh_point goal) {
    end_steps steps[2];
    begin_query(own);
    link_over_terrain(own, navmesh, start, true, &steps[0]);
    if (own->least[0] == EF_INF) {
        return EF_NONE;
    }
    link_over_terrain(own, navmesh, goal, false, &steps[1]);
    uint32_t first = EF_NONE;
    double best = EF_INF;
    while (own->heap.count > 0 && own->heap.items[1].key < best && own->links_left >= 0) {
        uint32_t vertex = ef_dequeue(&own->heap);
        visit known = own->search->visits[vertex];
        if (known.last_leg > 0 && known.cost + known.last_leg < best) {
            best = known.cost + known.last_leg;
            first = vertex;
        }
        expand(own, vertex, known.cost);
    }
    ef_empty_heap(&own->heap);
    if (first != EF_NONE) {
        uint32_t last = first;
        while (ef_next_corner(own->search, last) != EF_NONE) {
            last = ef_next_corner(own->search, last);
        }
        own->search->end_steps[0] = step_to(&steps[0], first);
        own->search->end_steps[1] = step_to(&steps[1], last);
    }
    return first;
}

// The landmark distances of the nearest corner of the point's triangle, or NULL if it has none.
static const double *landmarks_near(const astar *own, ef_mesh_point end) {
    const ef_mesh *mesh = own->view.mesh;
    const double *distances = NULL;
    double nearest = EF_INF;
    uint32_t edge = end.edge;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(mesh, edge)) {
        uint32_t vertex = ef_origin(mesh, edge);
        double squared = ef_distance_squared(ef_tail(mesh, edge), end.point);
        if (ef_is_corner(own->roadmap, vertex) && squared < nearest) {
            nearest = squared;
            distances = landmarks_of(own, vertex);
        }
    }
    return distances;
}

static double estimate_length(const astar *own, ef_mesh_point start, ef_mesh_point goal) {
    const double *from = landmarks_near(own, start);
    const double *to = landmarks_near(own, goal);
    double length = ef_distance(start.point, goal.point);
    for (int i = 0; from && to && i < EF_LANDMARKS; i++) {
        length = ef_max(fabs(from[i] - to[i]), length);
    }
    return length;
}

// Linking the two ends is most of the work, so the first try looks only where a path of typical
// length can go. If it finds a longer path, that length bounds the second try.
uint32_t ef_search_roadmap(const ef_roadmap *roadmap, const ef_ground *ground,
                           ef_path_search *search, ef_mesh_point start, ef_mesh_point goal,
                           ef_discs avoided) {
    const ef_mesh *mesh = &ground->mesh;
    size_t count = mesh->vertices.count + 1;
    ef_window *windows = (ef_window *)(search->visits + count);
    ef_sighting *sightings = (ef_sighting *)(windows + count);
    ef_queued *heap = (ef_queued *)(sightings + count);
    astar own = {{mesh, .windows = windows, sightings},
                 roadmap,
                 ground->world,
                 search,
                 {heap, (uint32_t *)(heap + count)},
                 start.point,
                 avoided,
                 avoided.count ? MOST_LINKS_FOR_A_DETOUR : INT64_MAX,
                 1};
    if (ground->navmesh->slowness) {
        own.least_slowness = 1 / ground->world->terrain.fastest;
        return explore_terrain(&own, ground->navmesh, start, goal);
    }
    double limit = TYPICAL_DETOUR * estimate_length(&own, start, goal);
    for (;;) {
        uint32_t first = explore(&own, start, goal, limit);
        if (first == EF_NONE && own.links_left > 0 && limit < 64 * EF_MESH_REACH * mesh->scale) {
            limit *= 4;
            continue;
        }
        double length =
            first == EF_NONE ? 0 : search->visits[first].cost + search->visits[first].bound;
        own.links_left = INT64_MAX; // There is a path, so a second try is sure to end early.
        return length <= HEURISTIC_WEIGHT * limit ? first
                                                  : explore(&own, start, goal, 1.001 * length);
    }
}

const ef_step *ef_end_steps(const ef_path_search *search) {
    return search->end_steps;
}

#include "navigation/search.h"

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
enum { MOST_LINKS_FOR_A_DETOUR = 1 << 14 };

// What a search knows of a vertex. The search runs from the goal, so that following `onward` gives
// the path in order.
typedef struct {
    uint64_t query; // The rest is stale unless this is the current one.
    double cost;    // From the goal.
    double bound;   // A lower bound on the distance to the start.
    uint32_t onward;
    bool sees_start;
} visit;

// The arrays of an `astar` follow the visits in memory.
struct ef_path_search {
    uint64_t query;
    visit visits[];
};

size_t ef_search_bytes(const ef_mesh *mesh) {
    size_t each = sizeof(visit) + sizeof(ef_window) + sizeof(ef_sighting) + sizeof(ef_queued) +
                  sizeof(uint32_t);
    return sizeof(ef_path_search) + (mesh->vertices.count + 1) * each;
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
    ef_ellipse range; // The ends look for corners only within this.
    // Over the corners that the start sees: the least of a landmark's distance plus the last leg,
    // and the most of it less the last leg.
    double least[EF_LANDMARKS], most[EF_LANDMARKS];
} astar;

static double bound_from(const astar *own, uint32_t vertex) {
    const double *distances = own->roadmap->landmarks[vertex].from;
    double bound = ef_distance(ef_vertex_point(own->view.mesh, vertex), own->start);
    for (int i = 0; i < EF_LANDMARKS; i++) {
        bound = ef_max(ef_max(own->least[i] - distances[i], distances[i] - own->most[i]), bound);
    }
    return bound;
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
            known->bound = bound_from(own, vertex);
        } else if (!own->heap.places[vertex]) {
            return; // It was expanded already.
        }
        known->cost = cost;
        known->onward = onward;
        ef_enqueue(&own->heap, vertex, cost + HEURISTIC_WEIGHT * known->bound);
    }
}

static void link_start(astar *own, uint32_t vertex, ef_vec2 offset) {
    own->search->visits[vertex] = (visit){own->search->query, EF_INF, .sees_start = true};
    const double *distances = own->roadmap->landmarks[vertex].from;
    double leg = ef_length(offset);
    for (int i = 0; i < EF_LANDMARKS; i++) {
        own->least[i] = ef_min(distances[i] + leg, own->least[i]);
        own->most[i] = ef_max(distances[i] - leg, own->most[i]);
    }
}

EF_INLINE void link_end(astar *own, uint32_t vertex, ef_vec2 offset, bool is_start) {
    ef_vec2 point = ef_vertex_point(own->view.mesh, vertex);
    if (!ef_misses_discs(own->avoided, point, ef_sub(point, offset))) {
        return;
    }
    if (is_start) {
        link_start(own, vertex, offset);
    } else {
        reach(own, vertex, ef_length(offset), EF_NONE);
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
            link_end(own, vertex, wedge.right, is_start);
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
                link_end(own, vertex, offset, is_start);
                links_left--;
            }
        }
    }
    view->window_count = 0;
    view->eyes = NULL;
}

// A*. If no path is within `limit`, it may find a needlessly long one, or none.
static uint32_t explore(astar *own, ef_mesh_point start, ef_mesh_point goal, double limit) {
    const ef_roadmap *roadmap = own->roadmap;
    const ef_graph *graph = &roadmap->graph;
    own->search->query++;
    for (int i = 0; i < EF_LANDMARKS; i++) {
        own->least[i] = EF_INF;
        own->most[i] = -EF_INF;
    }
    own->range = ef_make_ellipse(start.point, goal.point, limit);
    link_to_corners(own, start, true);
    if (own->least[0] == EF_INF) {
        return EF_NONE;
    }
    link_to_corners(own, goal, false);

    while (own->heap.count > 0) {
        uint32_t vertex = ef_dequeue(&own->heap);
        visit known = own->search->visits[vertex];
        own->links_left -=
            1 + (int64_t)(graph->first_links[vertex + 1] - graph->first_links[vertex]);
        if (known.sees_start || own->links_left < 0) { // The bound of one that sees it is exact.
            ef_empty_heap(&own->heap);
            return known.sees_start ? vertex : EF_NONE;
        }
        for (size_t i = graph->first_links[vertex]; i < graph->first_links[vertex + 1]; i++) {
            if (!roadmap->link_gates ||
                !ef_is_shut(own->world, &roadmap->gates, roadmap->link_gates[i])) {
                reach(own, graph->links[i].target, known.cost + graph->links[i].length, vertex);
            }
        }
    }
    return EF_NONE;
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
            distances = own->roadmap->landmarks[vertex].from;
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
                 avoided.count ? MOST_LINKS_FOR_A_DETOUR : INT64_MAX};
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

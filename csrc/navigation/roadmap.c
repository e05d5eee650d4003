#include "navigation/roadmap.h"

#include "navigation/heap.h"
#include "navigation/mesh_visibility.h"

// The triangles that a corner looks through, each way. The larger figure is to spare most levels
// the mesh's edges. Once those are needed anyway, longer links gain under 0.1%.
enum { FULL_VIEW = 1024, SHORT_VIEW = 192 };

typedef struct {
    uint32_t from, to;
} link;

typedef struct {
    ef_mesh_view view;
    ef_roadmap *roadmap;
    uint32_t corner;
    EF_LIST(link) links;
    bool out_of_memory, cut_short;
} surveyor;

static void add_link(surveyor *own, uint32_t from, uint32_t to) {
    own->out_of_memory |= !EF_APPEND(own->links, (link){from, to});
}

// Each link is found from its end of lower x, which halves the looking.
static void see_corner(ef_mesh_view *view, uint32_t vertex, ef_vec2 offset) {
    surveyor *own = (surveyor *)view;
    if ((offset.x > 0 || (offset.x == 0 && offset.y > 0)) &&
        ef_grazes(own->roadmap, view->mesh, vertex, offset)) {
        add_link(own, own->corner, vertex);
    }
}

// The wall that carries on from where this one ends.
static uint32_t following_wall(const ef_mesh *mesh, uint32_t wall) {
    uint32_t edge = ef_next_edge(mesh, wall);
    while (!ef_is_wall(mesh, edge)) {
        edge = ef_next_edge(mesh, edge ^ 1);
    }
    return edge;
}

// Looks from the corner where the wall `leaving` starts, across the triangles round it.
static void look_within(surveyor *own, uint32_t leaving, ef_wedge wedge) {
    const ef_mesh *mesh = own->view.mesh;
    if (wedge.right.x < 0 && wedge.left.x < 0) {
        return;
    }
    uint32_t spoke = leaving;
    do {
        uint32_t far = ef_next_edge(mesh, spoke);
        ef_wedge whole = ef_wedge_of(&own->view, far);
        if (spoke != leaving && ef_wedge_holds(wedge, whole.right)) {
            see_corner(&own->view, ef_origin(mesh, far), whole.right);
        }
        ef_wedge shared = {ef_wedge_holds(whole, wedge.right) ? wedge.right : whole.right,
                           ef_wedge_holds(whole, wedge.left) ? wedge.left : whole.left};
        if (ef_wedge_holds(wedge, shared.right) && ef_turn(shared.right, shared.left) > 0) {
            ef_open_window(&own->view, (ef_window){shared, far});
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (!ef_is_wall(mesh, spoke));
    own->cut_short |= !ef_expand_view(&own->view, own->cut_short ? SHORT_VIEW : FULL_VIEW);
}

// The open is on a wall's left, so walls turn right at a corner. One that is flat counts too, since
// a path along a wall passes through it.
static bool ends_at_corner(const ef_mesh *mesh, uint32_t wall) {
    ef_vec2 beyond = ef_head(mesh, following_wall(mesh, wall));
    return ef_side(ef_tail(mesh, wall), ef_head(mesh, wall), beyond) <= 0;
}

static void link_corner(surveyor *own, uint32_t arriving) {
    const ef_mesh *mesh = own->view.mesh;
    uint32_t leaving = following_wall(mesh, arriving);
    own->corner = ef_origin(mesh, leaving);
    own->view.eye = ef_tail(mesh, leaving);
    if (ends_at_corner(mesh, leaving)) {
        add_link(own, own->corner, ef_origin(mesh, leaving ^ 1));
    }
    ef_wedge ahead = {ef_sub(ef_head(mesh, leaving), own->view.eye),
                      ef_sub(own->view.eye, ef_tail(mesh, arriving))};
    if (ef_turn(ahead.right, ahead.left) > 0) {
        look_within(own, leaving, ahead);
        look_within(own, leaving, (ef_wedge){ef_scale(ahead.right, -1), ef_scale(ahead.left, -1)});
    }
}

static bool find_links(surveyor *own, const ef_navmesh *navmesh, ef_interrupt interrupt) {
    const ef_mesh *mesh = &navmesh->mesh;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        own->roadmap->corners[i] = (ef_corner){EF_NONE, EF_NONE};
    }
    for (size_t i = 0; i < navmesh->shore.count; i++) {
        uint32_t wall = navmesh->shore.items[i].obstacle;
        if (ends_at_corner(mesh, wall)) {
            own->roadmap->corners[ef_origin(mesh, wall ^ 1)] =
                (ef_corner){ef_origin(mesh, wall), ef_origin(mesh, following_wall(mesh, wall) ^ 1)};
        }
    }
    for (size_t i = 0; i < navmesh->shore.count; i++) {
        uint32_t wall = navmesh->shore.items[i].obstacle;
        if (ends_at_corner(mesh, wall)) {
            link_corner(own, wall);
        }
        if (own->out_of_memory || !ef_may_go_on(interrupt)) {
            return false;
        }
    }
    for (uint32_t edge = 0; own->cut_short && edge < mesh->edges.count; edge += 2) {
        if (ef_region(navmesh, edge) != EF_CLOSED || ef_region(navmesh, edge ^ 1) != EF_CLOSED) {
            add_link(own, ef_origin(mesh, edge), ef_origin(mesh, edge ^ 1));
        }
    }
    return !own->out_of_memory;
}

// Lists each link under both of its ends.
static bool file_links(ef_roadmap *roadmap, size_t vertices, const link *links, size_t count) {
    size_t *first = roadmap->first_links = calloc(vertices + 1, sizeof *first);
    roadmap->links = calloc(2 * count + 1, sizeof *roadmap->links);
    if (!first || !roadmap->links) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        first[links[i].from]++;
        first[links[i].to]++;
    }
    for (size_t i = 0; i < vertices; i++) {
        first[i + 1] += first[i];
    }
    for (size_t i = 0; i < count; i++) {
        roadmap->links[--first[links[i].from]] = links[i].to;
        roadmap->links[--first[links[i].to]] = links[i].from;
    }
    return true;
}

// Dijkstra's search from one landmark. Returns the vertex farthest from all landmarks so far, or
// EF_NONE if it is interrupted.
static uint32_t measure_from(const ef_roadmap *roadmap, const ef_mesh *mesh, ef_heap *heap,
                             uint32_t source, int landmark, ef_interrupt interrupt) {
    uint32_t remotest = source;
    double farthest = 0;
    roadmap->landmarks[source][landmark] = 0;
    ef_enqueue(heap, source, 0);
    while (heap->count > 0) {
        if (!ef_may_go_on(interrupt)) {
            return EF_NONE;
        }
        uint32_t vertex = ef_dequeue(heap);
        const double *distances = roadmap->landmarks[vertex];
        double nearest = EF_INF;
        for (int i = 0; i <= landmark; i++) {
            nearest = ef_min(distances[i], nearest);
        }
        remotest = nearest > farthest ? vertex : remotest;
        farthest = ef_max(nearest, farthest);
        for (size_t i = roadmap->first_links[vertex]; i < roadmap->first_links[vertex + 1]; i++) {
            uint32_t next = roadmap->links[i];
            double distance = distances[landmark] + ef_distance(ef_vertex_point(mesh, vertex),
                                                                ef_vertex_point(mesh, next));
            if (distance < roadmap->landmarks[next][landmark]) {
                roadmap->landmarks[next][landmark] = distance;
                ef_enqueue(heap, next, distance);
            }
        }
    }
    return remotest;
}

// Each connected piece of the graph gets landmarks of its own.
static bool place_landmarks(ef_roadmap *roadmap, const ef_mesh *mesh, ef_interrupt interrupt) {
    size_t count = mesh->vertices.count;
    ef_heap heap = {calloc(count + 1, sizeof(ef_queued)), calloc(count, sizeof(uint32_t))};
    roadmap->landmarks = calloc(count, sizeof *roadmap->landmarks);
    bool ok = heap.items && heap.places && roadmap->landmarks;
    for (size_t i = 0; ok && i < count * EF_LANDMARKS; i++) {
        roadmap->landmarks[i / EF_LANDMARKS][i % EF_LANDMARKS] = EF_INF;
    }
    for (uint32_t vertex = 0; ok && vertex < count; vertex++) {
        if (roadmap->landmarks[vertex][0] < EF_INF) {
            continue;
        }
        uint32_t source = vertex;
        for (int landmark = 0; ok && landmark < EF_LANDMARKS; landmark++) {
            source = measure_from(roadmap, mesh, &heap, source, landmark, interrupt);
            ok = source != EF_NONE;
        }
    }
    free(heap.items);
    free(heap.places);
    return ok;
}

bool ef_build_roadmap(ef_roadmap *roadmap, const ef_navmesh *navmesh, ef_interrupt interrupt) {
    const ef_mesh *mesh = &navmesh->mesh;
    size_t count = mesh->vertices.count;
    *roadmap = (ef_roadmap){calloc(count, sizeof *roadmap->corners)};
    surveyor own = {{mesh, .see = see_corner, calloc(count, sizeof(ef_window))}, roadmap};
    bool ok = roadmap->corners && own.view.windows && find_links(&own, navmesh, interrupt) &&
              file_links(roadmap, count, own.links.items, own.links.count);
    free(own.view.windows);
    free(own.links.items);
    return ok && place_landmarks(roadmap, mesh, interrupt);
}

void ef_free_roadmap(ef_roadmap *roadmap) {
    free(roadmap->corners);
    free(roadmap->first_links);
    free(roadmap->links);
    free(roadmap->landmarks);
}

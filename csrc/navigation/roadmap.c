#include "navigation/roadmap.h"

#include "navigation/heap.h"
#include "navigation/mesh_visibility.h"

// The triangles that a corner looks through, each way. The larger figure is to spare most levels
// the mesh's edges. Once those are needed anyway, longer links gain under 0.1%.
enum { FULL_VIEW = 1024, SHORT_VIEW = 192 };
// A view goes on through gates, where it would end at other obstacles. So that it still gets as far
// between them, each vertex of a gate that it sees earns it more triangles, up to a limit.
enum { GATE_ALLOWANCE = 16, MOST_ALLOWANCES = 128 };
// With gates the mesh's edges are linked anyway, and only this many views that are cut short show
// that the level is too wide to link in full.
enum { PATIENCE_WITH_GATES = 1024 };

typedef struct {
    uint32_t from, to, gates;
} link;

// A corner to look from, by the first of its spokes.
typedef struct {
    uint32_t spoke;
    ef_corner corner;
} viewpoint;

typedef struct {
    ef_mesh_view view;
    ef_roadmap *roadmap;
    uint32_t corner;
    bool *is_on_seam;  // For each vertex.
    size_t allowances; // Left to this view.
    EF_LIST(viewpoint) viewpoints;
    EF_LIST(link) links;
    size_t views_cut_short, patience;
    bool out_of_memory;
} surveyor;

static void add_link(surveyor *own, uint32_t from, uint32_t to) {
    own->out_of_memory |= !EF_APPEND(own->links, (link){from, to});
}

// Each link is found from its end of lower x, which halves the looking.
static void see_corner(ef_mesh_view *view, uint32_t vertex, ef_vec2 offset) {
    surveyor *own = (surveyor *)view;
    if (own->is_on_seam[vertex] && own->allowances > 0) {
        own->allowances--;
        view->budget += GATE_ALLOWANCE;
    }
    if ((offset.x > 0 || (offset.x == 0 && offset.y > 0)) &&
        ef_grazes(own->roadmap, vertex, offset)) {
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

// Looks across the triangles round a corner, from the spoke `first` to a wall or the same again.
static void look_within(surveyor *own, uint32_t first, ef_wedge wedge) {
    const ef_mesh *mesh = own->view.mesh;
    if (wedge.right.x < 0 && wedge.left.x < 0) {
        return;
    }
    own->view.budget = own->views_cut_short > own->patience ? SHORT_VIEW : FULL_VIEW;
    own->allowances = MOST_ALLOWANCES;
    uint32_t spoke = first;
    do {
        uint32_t far = ef_next_edge(mesh, spoke);
        ef_wedge whole = ef_wedge_of(&own->view, far);
        if (!ef_is_wall(mesh, spoke) && ef_wedge_holds(wedge, whole.right)) {
            see_corner(&own->view, ef_origin(mesh, far), whole.right);
        }
        ef_wedge shared = {ef_wedge_holds(whole, wedge.right) ? wedge.right : whole.right,
                           ef_wedge_holds(whole, wedge.left) ? wedge.left : whole.left};
        if (ef_wedge_holds(wedge, shared.right) && ef_turn(shared.right, shared.left) > 0) {
            ef_open_window(&own->view, (ef_window){shared, far});
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (spoke != first && !ef_is_wall(mesh, spoke));
    own->views_cut_short += !ef_expand_view(&own->view);
}

static void link_corner(surveyor *own, viewpoint from) {
    own->corner = ef_origin(own->view.mesh, from.spoke);
    own->view.eye = ef_tail(own->view.mesh, from.spoke);
    ef_wedge ahead = {from.corner.after, ef_scale(from.corner.before, -1)};
    if (ef_turn(ahead.right, ahead.left) > 0) {
        look_within(own, from.spoke, ahead);
        look_within(own, from.spoke, (ef_wedge){ef_scale(ahead.right, -1), from.corner.before});
    }
}

static bool add_corner(surveyor *own, uint32_t spoke, ef_vec2 before, ef_vec2 after) {
    ef_vec2 point = ef_tail(own->view.mesh, spoke);
    uint32_t vertex = ef_origin(own->view.mesh, spoke);
    ef_corner corner = {ef_sub(before, point), ef_sub(after, point)};
    own->roadmap->corners[vertex] = ef_is_corner(own->roadmap, vertex) ? (ef_corner){0} : corner;
    return EF_APPEND(own->viewpoints, (viewpoint){spoke, corner});
}

// The open is on a wall's left, so walls turn right at a corner. One that is flat counts too, since
// a path along a wall passes through it.
static bool ends_at_corner(const ef_mesh *mesh, uint32_t wall) {
    ef_vec2 beyond = ef_head(mesh, following_wall(mesh, wall));
    return ef_side(ef_tail(mesh, wall), ef_head(mesh, wall), beyond) <= 0;
}

static bool find_solid_corners(surveyor *own, const ef_navmesh *navmesh) {
    const ef_mesh *mesh = &navmesh->mesh;
    bool ok = true;
    for (size_t i = 0; ok && i < navmesh->shore.count; i++) {
        uint32_t wall = navmesh->shore.items[i].obstacle;
        if (ef_is_wall(mesh, wall) && ends_at_corner(mesh, wall)) {
            uint32_t leaving = following_wall(mesh, wall);
            ok = add_corner(own, leaving, ef_tail(mesh, wall), ef_head(mesh, leaving));
            if (ends_at_corner(mesh, leaving)) {
                add_link(own, ef_origin(mesh, leaving), ef_origin(mesh, leaving ^ 1));
            }
        }
    }
    return ok;
}

// A spoke of the vertex at a point, or EF_NONE unless open ground is all round it.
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

static bool find_gate_corners(surveyor *own, const ef_navmesh *navmesh,
                              const ef_clearance *clearance) {
    const ef_mesh *mesh = &navmesh->mesh;
    for (size_t i = 0; i < navmesh->seams.count; i++) {
        own->is_on_seam[ef_origin(mesh, navmesh->seams.items[i].edge)] = true;
        own->is_on_seam[ef_origin(mesh, navmesh->seams.items[i].edge ^ 1)] = true;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < clearance->seam_bends.count; i++) {
        ef_bend bend = clearance->seam_bends.items[i];
        uint32_t spoke = free_spoke_at(navmesh, ef_snap_to_mesh(mesh, bend.point));
        ok = spoke == EF_NONE || add_corner(own, spoke, ef_snap_to_mesh(mesh, bend.before),
                                            ef_snap_to_mesh(mesh, bend.after));
    }
    return ok;
}

// Where a gate's outline meets another, rounding can hide a corner. The mesh's edges make up for
// it.
static bool find_links(surveyor *own, const ef_navmesh *navmesh, const ef_survey *survey) {
    const ef_mesh *mesh = &navmesh->mesh;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        own->roadmap->corners[i] = (ef_corner){EF_NOWHERE, EF_NOWHERE};
    }
    bool ok =
        find_solid_corners(own, navmesh) && find_gate_corners(own, navmesh, &survey->clearance);
    for (size_t i = 0; ok && i < own->viewpoints.count; i++) {
        link_corner(own, own->viewpoints.items[i]);
        ok = !own->out_of_memory && ef_may_go_on(survey->interrupt);
    }
    own->roadmap->has_mesh_edges = own->views_cut_short > 0 || survey->gates;
    for (uint32_t edge = 0; ok && own->roadmap->has_mesh_edges && edge < mesh->edges.count;
         edge += 2) {
        if (!ef_is_solid(navmesh, edge) || !ef_is_solid(navmesh, edge ^ 1)) {
            add_link(own, ef_origin(mesh, edge), ef_origin(mesh, edge ^ 1));
        }
    }
    return ok && !own->out_of_memory;
}

static bool find_gates(surveyor *own, const ef_survey *survey) {
    ef_gate_lists *lists = &own->roadmap->gates;
    ef_part_list parts = {0};
    bool ok = true;
    for (link *at = own->links.items; ok && at < own->links.items + own->links.count; at++) {
        ef_line line = {ef_vertex_point(own->view.mesh, at->from),
                        ef_vertex_point(own->view.mesh, at->to), survey->radius};
        size_t first = ef_begin_gates(lists);
        ok = ef_find_parts(survey->gates, line, EF_BLOCKS_MOVEMENT, &parts);
        for (size_t i = 0; ok && i < parts.count; i++) {
            ok = ef_add_gate(lists, first, survey->gates->parts[parts.items[i]].obstacle);
        }
        ok = ok && ef_add_enclosing_gates(lists, first, survey->gates, line.start) &&
             ef_end_gates(lists, first, &at->gates) && ef_may_go_on(survey->interrupt);
    }
    free(parts.items);
    own->roadmap->link_gates = calloc(2 * own->links.count + 1, sizeof(uint32_t));
    return ok && own->roadmap->link_gates;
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
        if (roadmap->link_gates) {
            roadmap->link_gates[first[links[i].from]] = links[i].gates;
            roadmap->link_gates[first[links[i].to]] = links[i].gates;
        }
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

bool ef_build_roadmap(ef_roadmap *roadmap, const ef_navmesh *navmesh, const ef_survey *survey) {
    const ef_mesh *mesh = &navmesh->mesh;
    size_t count = mesh->vertices.count;
    *roadmap = (ef_roadmap){calloc(count, sizeof *roadmap->corners)};
    surveyor own = {{mesh, .see = see_corner, calloc(count, sizeof(ef_window))}, roadmap};
    own.patience = survey->gates ? PATIENCE_WITH_GATES : 0;
    own.is_on_seam = calloc(count, sizeof *own.is_on_seam);
    bool ok = roadmap->corners && own.is_on_seam && own.view.windows &&
              find_links(&own, navmesh, survey) && (!survey->gates || find_gates(&own, survey)) &&
              file_links(roadmap, count, own.links.items, own.links.count);
    free(own.view.windows);
    free(own.is_on_seam);
    free(own.viewpoints.items);
    free(own.links.items);
    return ok && place_landmarks(roadmap, mesh, survey->interrupt);
}

void ef_free_roadmap(ef_roadmap *roadmap) {
    free(roadmap->corners);
    free(roadmap->first_links);
    free(roadmap->links);
    free(roadmap->link_gates);
    free(roadmap->gates.items);
    free(roadmap->landmarks);
}

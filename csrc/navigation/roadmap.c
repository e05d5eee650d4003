#include "navigation/roadmap.h"

#include "geometry/terrain.h"
#include "navigation/mesh_visibility.h"
#include "navigation/terrain_view.h"
#include "navigation/thinning.h"

// How many triangles a corner looks through in each direction. With FULL_VIEW most levels need none
// of the mesh's edges as links. Once they are needed anyway, longer links gain under 0.1%.
enum { FULL_VIEW = 1024, SHORT_VIEW = 192 };
// Between finely traced curves the triangles are thin and few vertices graze, so the narrow views
// from their corners may look through up to this many times more.
#define MOST_FOCUS 16.0
// A view passes through gates, whose outlines add triangles. To make up for those, each gate vertex
// that it sees adds GATE_ALLOWANCE to its budget, up to MOST_ALLOWANCES times. Each link that it
// finds uses up ALLOWANCES_FOR_A_LINK of those.
enum { GATE_ALLOWANCE = 16, MOST_ALLOWANCES = 1024, ALLOWANCES_FOR_A_LINK = 64 };
// With gates, views switch to SHORT_VIEW only after this many have run out of budget. Without
// gates, the first such view is enough.
enum { PATIENCE_WITH_GATES = 1024 };

// How many views advance together.
enum { EYES = 64 };

typedef struct {
    uint32_t from, to, gates;
    float cost; // 0 without terrain.
} link;

typedef struct {
    ef_mesh_view view;
    ef_roadmap *roadmap;
    size_t room; // For windows and sightings.
    size_t eye_count;
    ef_eye eyes[EYES];
    uint32_t eye_vertices[EYES];
    int32_t allowances[EYES]; // How many each eye has left.
    bool *is_on_seam;         // For each vertex, or NULL without gates.
    size_t views_cut_short, patience;
    EF_LIST(link) links;
} roadmap_builder;

static bool make_room(roadmap_builder *own, size_t windows) {
    ef_mesh_view *view = &own->view;
    if (windows > own->room) {
        size_t room = own->room;
        view->windows = ef_enlarge(view->windows, &room, windows, sizeof *view->windows);
        if (room >= windows) {
            view->sightings =
                ef_enlarge(view->sightings, &own->room, windows, sizeof *view->sightings);
        }
    }
    return windows <= own->room;
}

// There must be room for a link.
EF_INLINE void see_vertex(roadmap_builder *own, uint32_t eye, uint32_t vertex) {
    ef_vec2 offset = ef_sub(ef_vertex_point(own->view.mesh, vertex), own->eyes[eye].point);
    own->links.items[own->links.count] = (link){own->eye_vertices[eye], vertex};
    bool is_link = ef_grazes(own->roadmap, vertex, offset);
    own->links.count += is_link;
    if (own->is_on_seam && own->allowances[eye] > 0 && own->eyes[eye].budget >= 0) {
        own->allowances[eye] -= own->is_on_seam[vertex] + is_link * ALLOWANCES_FOR_A_LINK;
        own->eyes[eye].budget += own->is_on_seam[vertex] ? GATE_ALLOWANCE : 0;
    }
}

static bool finish_views(roadmap_builder *own) {
    ef_mesh_view *view = &own->view;
    while (view->window_count > 0) {
        if (!make_room(own, 2 * view->window_count + 1) ||
            !EF_RESERVE(own->links, view->window_count)) {
            return false;
        }
        ef_advance_view(view);
        for (size_t i = 0; i < view->sighting_count; i++) {
            see_vertex(own, view->sightings[i].eye, view->sightings[i].vertex);
        }
    }
    for (; own->eye_count > 0; own->eye_count--) {
        own->views_cut_short += own->eyes[own->eye_count - 1].budget < 0;
    }
    return true;
}

static int64_t budget_for(const roadmap_builder *own, ef_wedge wedge) {
    // This is 1 for a corner that turns by 30 degrees, as most do.
    double focus = ef_dot(wedge.right, wedge.left) / (sqrt(3) * ef_turn(wedge.right, wedge.left));
    double base = own->views_cut_short > own->patience ? SHORT_VIEW : FULL_VIEW;
    return (int64_t)(base * ef_clamp(focus, 1, MOST_FOCUS));
}

// Each link need be found from only one end, so views are clipped to the right of a fixed line. Its
// slope is arbitrary, so that wedges seldom end exactly on it. Returns false if nothing is left.
static bool keep_right(ef_wedge *wedge) {
    const ef_vec2 line = {0.2718281828, 1};
    double right = ef_turn(wedge->right, line);
    double left = ef_turn(wedge->left, line);
    if (right > 0 && left < 0) {
        wedge->left = line;
    } else if (right < 0 && left > 0) {
        wedge->right = ef_scale(line, -1);
    }
    return right >= 0 || left >= 0;
}

// Starts a view from a corner, through the triangles from the spoke `first` round to a wall, or all
// the way round.
static bool look_within(roadmap_builder *own, uint32_t first, ef_wedge wedge) {
    const ef_mesh *mesh = own->view.mesh;
    int64_t budget = budget_for(own, wedge);
    if (!keep_right(&wedge)) {
        return true;
    }
    uint32_t eye = (uint32_t)own->eye_count++;
    own->eyes[eye] = (ef_eye){ef_tail(mesh, first), budget};
    own->eye_vertices[eye] = ef_origin(mesh, first);
    own->allowances[eye] = MOST_ALLOWANCES;
    uint32_t spoke = first;
    do {
        if (!make_room(own, own->view.window_count + 1) || !EF_RESERVE(own->links, 1)) {
            return false;
        }
        uint32_t far = ef_next_edge(mesh, spoke);
        ef_wedge whole = ef_wedge_of(mesh, own->eyes[eye].point, far);
        if (!ef_is_wall(mesh, spoke) && ef_wedge_holds(wedge, whole.right)) {
            see_vertex(own, eye, ef_origin(mesh, far));
        }
        ef_wedge shared = {ef_wedge_holds(whole, wedge.right) ? wedge.right : whole.right,
                           ef_wedge_holds(whole, wedge.left) ? wedge.left : whole.left};
        if (ef_wedge_holds(wedge, shared.right) && ef_turn(shared.right, shared.left) > 0) {
            ef_open_window(&own->view, (ef_window){shared, far, eye});
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (spoke != first && !ef_is_wall(mesh, spoke));
    return own->eye_count < EYES || finish_views(own);
}

// The slowness is 0 where the link needs no cost, or gets one later.
static bool link_along(roadmap_builder *own, uint32_t edge, double slowness) {
    const ef_mesh *mesh = own->view.mesh;
    float cost = (float)(ef_distance(ef_tail(mesh, edge), ef_head(mesh, edge)) * slowness);
    return EF_APPEND(own->links, (link){ef_origin(mesh, edge), ef_origin(mesh, edge ^ 1), 0, cost});
}

static bool link_corner(roadmap_builder *own, ef_viewpoint from) {
    const ef_mesh *mesh = own->view.mesh;
    if (ef_is_wall(mesh, from.spoke) &&
        ef_is_corner(own->roadmap, ef_origin(mesh, from.spoke ^ 1)) &&
        !link_along(own, from.spoke, 0)) {
        return false;
    }
    ef_wedge ahead = {from.corner.after, ef_scale(from.corner.before, -1)};
    ef_wedge behind = {ef_scale(from.corner.after, -1), from.corner.before};
    return ef_turn(ahead.right, ahead.left) <= 0 ||
           (look_within(own, from.spoke, ahead) && look_within(own, from.spoke, behind));
}

static bool link_corners(roadmap_builder *own, const ef_navmesh *navmesh,
                         const ef_nav_input *input) {
    ef_roadmap *roadmap = own->roadmap;
    for (size_t i = 0; i < navmesh->mesh.vertices.count; i++) {
        roadmap->corners[i] = (ef_corner){EF_NOWHERE, EF_NOWHERE};
    }
    ef_viewpoints found = {0};
    bool ok = ef_find_corners(&found, navmesh, &input->clearance);
    for (size_t i = 0; ok && i < found.count; i++) {
        uint32_t vertex = ef_origin(&navmesh->mesh, found.items[i].spoke);
        roadmap->corners[vertex] =
            ef_is_corner(roadmap, vertex) ? (ef_corner){0} : found.items[i].corner;
    }
    for (size_t i = 0; ok && i < found.count; i++) {
        ok = link_corner(own, found.items[i]) && ef_may_go_on(input->interrupt);
    }
    free(found.items);
    return ok && finish_views(own);
}

static bool mark_seams(roadmap_builder *own, const ef_navmesh *navmesh) {
    const ef_mesh *mesh = &navmesh->mesh;
    own->patience = PATIENCE_WITH_GATES;
    own->is_on_seam = calloc(mesh->vertices.count, sizeof *own->is_on_seam);
    for (size_t i = 0; own->is_on_seam && i < navmesh->seams.count; i++) {
        own->is_on_seam[ef_origin(mesh, navmesh->seams.items[i].edge)] = true;
        own->is_on_seam[ef_origin(mesh, navmesh->seams.items[i].edge ^ 1)] = true;
    }
    return own->is_on_seam != NULL;
}

static bool link_borders(roadmap_builder *own, const ef_navmesh *navmesh, ef_interrupt interrupt) {
    const ef_mesh *mesh = &navmesh->mesh;
    bool *is_on_border = calloc(mesh->vertices.count, sizeof *is_on_border);
    bool ok = is_on_border != NULL;
    for (uint32_t edge = 0; ok && edge < mesh->edges.count; edge++) {
        if (ef_is_border(navmesh, edge)) {
            is_on_border[ef_origin(mesh, edge)] = true;
            own->roadmap->corners[ef_origin(mesh, edge)] = (ef_corner){0};
        }
    }
    ef_terrain_view view = {navmesh, mesh, own->roadmap->corners, EF_LONGEST_TERRAIN_VIEW};
    for (uint32_t vertex = 0; ok && vertex < mesh->vertices.count; vertex++) {
        ef_step steps[EF_LONGEST_TERRAIN_VIEW];
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the mesh does not grow here.
        size_t count = is_on_border[vertex] ? ef_steps_from_vertex(&view, vertex, steps) : 0;
        for (size_t i = 0; ok && i < count; i++) {
            ok = EF_APPEND(own->links, (link){vertex, steps[i].vertex, 0, (float)steps[i].cost});
        }
        ok = ok && ef_may_go_on(interrupt);
    }
    free(is_on_border);
    return ok;
}

static bool weigh_links(roadmap_builder *own, const ef_nav_input *input) {
    const ef_mesh *mesh = own->view.mesh;
    bool ok = true;
    for (size_t row = 0; ok && row < own->links.count; row++) {
        link *at = &own->links.items[row];
        at->cost = (float)ef_line_cost(input->barriers, ef_vertex_point(mesh, at->from),
                                       ef_vertex_point(mesh, at->to));
        ok = ef_may_go_on(input->interrupt);
    }
    return ok;
}

// Where a gate's outline meets another, rounding can hide a corner. The mesh's edges make up for
// it.
static bool find_links(roadmap_builder *own, const ef_navmesh *navmesh, const ef_nav_input *input) {
    bool ok = (!input->gates || mark_seams(own, navmesh)) && link_corners(own, navmesh, input);
    if (navmesh->slowness) {
        ok = ok && weigh_links(own, input) && link_borders(own, navmesh, input->interrupt);
    }
    own->roadmap->has_mesh_edges = own->views_cut_short > 0 || input->gates || navmesh->slowness;
    size_t count = own->roadmap->has_mesh_edges ? navmesh->mesh.edges.count : 0;
    for (uint32_t edge = 0; ok && edge < count; edge += 2) {
        if (!ef_is_solid(navmesh, edge) || !ef_is_solid(navmesh, edge ^ 1)) {
            ok = link_along(own, edge, navmesh->slowness ? ef_edge_slowness(navmesh, edge) : 0);
        }
    }
    return ok;
}

static bool find_gates(roadmap_builder *own, const ef_nav_input *input) {
    ef_gate_lists *lists = &own->roadmap->gates;
    ef_part_list parts = {0};
    bool ok = true;
    for (size_t row = 0; ok && row < own->links.count; row++) {
        link *at = &own->links.items[row];
        ef_line line = {ef_vertex_point(own->view.mesh, at->from),
                        ef_vertex_point(own->view.mesh, at->to), input->radius};
        size_t first = ef_begin_gates(lists);
        ok = ef_find_parts(input->gates, line, EF_BLOCKS_MOVEMENT, &parts);
        for (size_t i = 0; ok && i < parts.count; i++) {
            ok = ef_add_gate(lists, first, input->gates->parts[parts.items[i]].obstacle);
        }
        ok = ok && ef_add_enclosing_gates(lists, first, input->gates, line.start) &&
             ef_end_gates(lists, first, &at->gates) && ef_may_go_on(input->interrupt);
    }
    free(parts.items);
    own->roadmap->link_gates = calloc(2 * own->links.count + 1, sizeof(uint32_t));
    return ok && own->roadmap->link_gates;
}

static void store_link(ef_roadmap *roadmap, link stored, double length) {
    size_t place = --roadmap->graph.first_links[stored.from];
    roadmap->graph.links[place] = (ef_link){stored.to, (float)length};
    if (roadmap->link_gates) {
        roadmap->link_gates[place] = stored.gates;
    }
}

static bool store_links(ef_roadmap *roadmap, const ef_mesh *mesh, const link *links, size_t count) {
    ef_graph *graph = &roadmap->graph;
    graph->vertex_count = mesh->vertices.count;
    size_t *first = graph->first_links = calloc(graph->vertex_count + 1, sizeof *first);
    graph->links = calloc(2 * count + 1, sizeof *graph->links);
    if (!first || !graph->links) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        first[links[i].from]++;
        first[links[i].to]++;
    }
    for (size_t i = 0; i < graph->vertex_count; i++) {
        first[i + 1] += first[i];
    }
    for (size_t row = 0; row < count; row++) {
        const link *at = &links[row];
        double length = at->cost > 0 ? at->cost
                                     : ef_distance(ef_vertex_point(mesh, at->from),
                                                   ef_vertex_point(mesh, at->to));
        store_link(roadmap, *at, length);
        store_link(roadmap, (link){at->to, at->from, at->gates}, length);
    }
    return true;
}

bool ef_build_roadmap(ef_roadmap *roadmap, const ef_navmesh *navmesh, const ef_nav_input *input) {
    const ef_mesh *mesh = &navmesh->mesh;
    *roadmap = (ef_roadmap){calloc(mesh->vertices.count, sizeof *roadmap->corners)};
    roadmap_builder own = {{mesh}, roadmap};
    own.view.eyes = own.eyes;
    bool ok = roadmap->corners && find_links(&own, navmesh, input) &&
              (!input->gates || find_gates(&own, input)) &&
              store_links(roadmap, mesh, own.links.items, own.links.count) &&
              (!navmesh->slowness ||
               ef_thin_graph(&roadmap->graph, roadmap->link_gates, input->interrupt));
    free(own.view.windows);
    free(own.view.sightings);
    free(own.is_on_seam);
    free(own.links.items);
    roadmap->landmark_count = navmesh->slowness ? EF_TERRAIN_LANDMARKS : EF_LANDMARKS;
    roadmap->landmarks =
        ok ? ef_place_landmarks(&roadmap->graph, roadmap->landmark_count, input->interrupt) : NULL;
    return roadmap->landmarks != NULL;
}

void ef_free_roadmap(ef_roadmap *roadmap) {
    free(roadmap->corners);
    free(roadmap->graph.first_links);
    free(roadmap->graph.links);
    free(roadmap->link_gates);
    free(roadmap->gates.items);
    free(roadmap->landmarks);
}

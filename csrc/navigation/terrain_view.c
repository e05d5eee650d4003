#include "navigation/terrain_view.h"

#include "navigation/refraction.h"

// A piece of border is near if its middle is within this many of its lengths.
#define NEAR 1.5

// A wedge of the view, about to leave a triangle through `edge`.
typedef struct {
    ef_vec2 right, left;
    uint32_t edge;
    uint32_t border; // The half edge through which it left the eye's ground, or EF_NONE.
} window;

typedef struct {
    const ef_terrain_view *view;
    ef_vec2 eye;
    bool may_bend;
    ef_step *steps;
    size_t step_count, window_count;
    window windows[EF_LONGEST_TERRAIN_VIEW + 2];
} viewer;

static ef_step step_across(const viewer *own, uint32_t border, uint32_t vertex) {
    const ef_mesh *mesh = own->view->mesh;
    const float *slowness = own->view->navmesh->slowness;
    ef_leg_end from = {own->eye, slowness[border]};
    ef_leg_end to = {ef_vertex_point(mesh, vertex), slowness[border ^ 1]};
    ef_vec2 tail = ef_tail(mesh, border);
    double length = ef_distance(tail, ef_head(mesh, border));
    ef_vec2 tangent = ef_scale(ef_sub(ef_head(mesh, border), tail), 1 / length);
    double along = ef_clamp(ef_refract(from, to, tail, tangent, 1), 0, length);
    ef_vec2 bend = ef_advance(tail, tangent, along);
    return (ef_step){vertex, border, ef_cost_via(from, bend, to), bend};
}

static bool is_near(const viewer *own, uint32_t edge) {
    ef_vec2 tail = ef_tail(own->view->mesh, edge);
    ef_vec2 head = ef_head(own->view->mesh, edge);
    return ef_distance_squared(own->eye, ef_lerp(tail, head, 0.5)) <
           NEAR * NEAR * ef_distance_squared(tail, head);
}

EF_INLINE void open_window(viewer *own, window next) {
    if (ef_is_wall(own->view->mesh, next.edge) || own->window_count >= own->view->budget) {
        return;
    }
    const float *slowness = own->view->navmesh->slowness;
    if (slowness[next.edge] != slowness[next.edge ^ 1]) {
        if (!own->may_bend || next.border != EF_NONE ||
            ef_is_solid(own->view->navmesh, next.edge ^ 1) || !is_near(own, next.edge)) {
            return;
        }
        next.border = next.edge;
        // Its ends may be quicker to reach by crossing first, and then running along it.
        for (uint32_t half = 0; half < 2 && slowness[next.edge ^ 1] < slowness[next.edge]; half++) {
            uint32_t end = ef_origin(own->view->mesh, next.edge ^ half);
            for (size_t i = own->step_count; i-- > 0;) {
                if (own->steps[i].vertex == end) {
                    ef_step bent = step_across(own, next.edge, end);
                    own->steps[i] = bent.cost < 0.999 * own->steps[i].cost ? bent : own->steps[i];
                    break;
                }
            }
        }
    }
    own->windows[own->window_count++] = next;
}

// Adds a straight step over the ground of this half edge's triangle.
static void step_within(viewer *own, uint32_t vertex, uint32_t edge) {
    double length = ef_distance(own->eye, ef_vertex_point(own->view->mesh, vertex));
    own->steps[own->step_count++] =
        (ef_step){vertex, EF_NONE, length * own->view->navmesh->slowness[edge]};
}

static void open_triangle(viewer *own, uint32_t edge) {
    const ef_mesh *mesh = own->view->mesh;
    open_window(own, (window){ef_sub(ef_tail(mesh, edge), own->eye),
                              ef_sub(ef_head(mesh, edge), own->eye), edge, EF_NONE});
}

// Breadth first, so that a view which runs out of budget has seen what is near.
static size_t spread(viewer *own) {
    const ef_mesh *mesh = own->view->mesh;
    for (size_t i = 0; i < own->window_count && own->step_count < EF_LONGEST_TERRAIN_VIEW; i++) {
        window at = own->windows[i];
        ef_half_edge entry = mesh->edges.items[at.edge ^ 1];
        ef_vec2 point = ef_vertex_point(mesh, entry.apex);
        ef_vec2 offset = ef_sub(point, own->eye);
        bool opens_right = ef_turn(at.right, offset) > 0;
        bool opens_left = ef_turn(offset, at.left) > 0;
        if (opens_right && opens_left &&
            ef_grazes_corner(&own->view->corners[entry.apex], offset)) {
            if (at.border == EF_NONE) {
                step_within(own, entry.apex, at.edge);
            } else {
                own->steps[own->step_count++] = step_across(own, at.border, entry.apex);
            }
        }
        if (opens_right) {
            open_window(own,
                        (window){at.right, opens_left ? offset : at.left, entry.next, at.border});
        }
        if (opens_left) {
            open_window(
                own, (window){opens_right ? offset : at.right, at.left, entry.previous, at.border});
        }
    }
    return own->step_count;
}

// The windows are left as they are, since clearing them would take longer than many a view.
static void begin_view(viewer *own, const ef_terrain_view *view, ef_vec2 eye, ef_step *steps) {
    own->view = view;
    own->eye = eye;
    own->may_bend = false;
    own->steps = steps;
    own->step_count = own->window_count = 0;
}

size_t ef_steps_from_point(const ef_terrain_view *view, ef_vec2 point, uint32_t edge,
                           ef_step *steps) {
    viewer own;
    begin_view(&own, view, point, steps);
    own.may_bend = true;
    for (int i = 0; i < 3; i++, edge = ef_next_edge(view->mesh, edge)) {
        step_within(&own, ef_origin(view->mesh, edge), edge);
    }
    for (int i = 0; i < 3; i++, edge = ef_next_edge(view->mesh, edge)) {
        open_triangle(&own, edge);
    }
    return spread(&own);
}

size_t ef_steps_from_vertex(const ef_terrain_view *view, uint32_t vertex, ef_step *steps) {
    viewer own;
    begin_view(&own, view, ef_vertex_point(view->mesh, vertex), steps);
    uint32_t first = view->mesh->vertices.items[vertex].spoke;
    uint32_t spoke = first;
    do {
        if (!ef_is_solid(view->navmesh, spoke) && own.step_count + 2 <= EF_LONGEST_TERRAIN_VIEW) {
            step_within(&own, ef_origin(view->mesh, spoke ^ 1), spoke);
            step_within(&own, view->mesh->edges.items[spoke].apex, spoke);
            open_triangle(&own, ef_next_edge(view->mesh, spoke));
        }
        spoke = ef_next_spoke(view->mesh, spoke);
    } while (spoke != first);
    return spread(&own);
}

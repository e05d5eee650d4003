#include "navigation/navmesh.h"

#include "geometry/sight.h"
#include "geometry/terrain.h"

// Placeholders in `face_of`, for triangles that have no face yet.
#define UNVISITED UINT32_MAX
#define OPEN (UINT32_MAX - 1)

typedef struct {
    ef_navmesh *navmesh;
    const ef_nav_input *input;
    EF_LIST(uint32_t) triangles; // Those just flooded, each by one of its half edges.
} face_filler;

static bool is_sliver(const ef_mesh *mesh, uint32_t edge) {
    ef_vec2 a = ef_sub(ef_head(mesh, edge), ef_tail(mesh, edge));
    ef_vec2 b = ef_sub(ef_apex(mesh, edge), ef_tail(mesh, edge));
    return ef_cross(a, b) <
           2 * EF_CLEARANCE_OVERHANG * mesh->scale * ef_max(ef_magnitude(a), ef_magnitude(b));
}

static void paint(ef_navmesh *navmesh, uint32_t edge, uint32_t face) {
    for (int i = 0; i < 3; i++, edge = ef_next_edge(&navmesh->mesh, edge)) {
        navmesh->face_of[edge] = face;
    }
}

// Flood-fills from a triangle, over those with the same face, without crossing any of these marks.
static bool flood(face_filler *own, uint32_t first, uint8_t marks, uint32_t face) {
    ef_navmesh *navmesh = own->navmesh;
    const ef_mesh *mesh = &navmesh->mesh;
    uint32_t old = navmesh->face_of[first];
    own->triangles.count = 0;
    paint(navmesh, first, face);
    bool ok = EF_APPEND(own->triangles, first);
    for (size_t i = 0; ok && i < own->triangles.count; i++) {
        uint32_t edge = own->triangles.items[i];
        for (int side = 0; ok && side < 3; side++, edge = ef_next_edge(mesh, edge)) {
            if (!(ef_marks(mesh, edge) & marks) && navmesh->face_of[edge ^ 1] == old) {
                paint(navmesh, edge ^ 1, face);
                ok = EF_APPEND(own->triangles, edge ^ 1);
            }
        }
    }
    return ok && ef_may_go_on(own->input->interrupt);
}

// A flooded triangle that is not a sliver, or EF_NONE.
static uint32_t find_room(const face_filler *own) {
    for (size_t i = 0; i < own->triangles.count; i++) {
        if (!is_sliver(&own->navmesh->mesh, own->triangles.items[i])) {
            return own->triangles.items[i];
        }
    }
    return EF_NONE;
}

// Whether the area just flooded is open, which one sample point decides. The world is tested too,
// to close the insides of polygons and all beyond the bounds. An area of only slivers is a leftover
// where outlines overlap, and is closed.
static bool is_open(const face_filler *own) {
    const ef_nav_input *input = own->input;
    const ef_wraps *wraps = &input->clearance.wraps;
    uint32_t roomy = find_room(own);
    if (roomy == EF_NONE) {
        return false;
    }
    ef_vec2 point = ef_centroid(&own->navmesh->mesh, roomy);
    for (ef_overlaps covers = ef_covers_of(wraps, point); ef_next_cover(wraps, &covers);) {
        if (wraps->parts[covers.item].obstacle == EF_FIXED) {
            return false;
        }
    }
    return !ef_is_blocked(input->barriers, point, input->radius, EF_BLOCKS_MOVEMENT);
}

static bool sort_open_from_solid(face_filler *own, uint32_t edge) {
    if (!flood(own, edge, EF_SOLID, OPEN)) {
        return false;
    }
    for (size_t i = is_open(own) ? 0 : own->triangles.count; i-- > 0;) {
        paint(own->navmesh, own->triangles.items[i], EF_SOLID_FACE);
    }
    return true;
}

static bool add_covering_gates(face_filler *own, size_t first, uint32_t triangle) {
    const ef_wraps *wraps = &own->input->clearance.wraps;
    ef_gate_lists *gates = &own->navmesh->gates;
    ef_vec2 point = ef_centroid(&own->navmesh->mesh, triangle);
    bool ok = true;
    for (ef_overlaps covers = ef_covers_of(wraps, point); ok && ef_next_cover(wraps, &covers);) {
        uint32_t obstacle = wraps->parts[covers.item].obstacle;
        ok = obstacle == EF_FIXED || ef_add_gate(gates, first, obstacle);
    }
    return ok && ef_add_enclosing_gates(gates, first, own->input->gates, point);
}

// No outline crosses a face, so one sample point finds the gates that cover it. In a sliver the
// point may be too near an outline to tell, so a face of only slivers samples them all.
static bool add_face(face_filler *own, uint32_t edge) {
    ef_navmesh *navmesh = own->navmesh;
    bool ok = flood(own, edge, EF_SOLID | EF_SEAM, (uint32_t)navmesh->faces.count);
    uint32_t roomy = find_room(own);
    ef_face face = {.has_room = roomy != EF_NONE};
    size_t first = ef_begin_gates(&navmesh->gates);
    const uint32_t *samples = face.has_room ? &roomy : own->triangles.items;
    size_t count = face.has_room ? 1 : own->triangles.count;
    for (size_t i = 0; ok && own->input->gates && i < count; i++) {
        ok = add_covering_gates(own, first, samples[i]);
    }
    return ok && ef_end_gates(&navmesh->gates, first, &face.gates) &&
           EF_APPEND(navmesh->faces, face);
}

static bool find_faces(ef_navmesh *navmesh, const ef_nav_input *input) {
    size_t count = navmesh->mesh.edges.count;
    navmesh->face_of = calloc(count + 1, sizeof *navmesh->face_of);
    if (!navmesh->face_of || !EF_APPEND(navmesh->faces, (ef_face){0})) {
        return false;
    }
    for (uint32_t edge = 0; edge < count; edge++) {
        bool is_outward = edge < EF_FRAME_EDGES && edge % 2;
        navmesh->face_of[edge] = is_outward ? EF_SOLID_FACE : UNVISITED;
    }
    face_filler own = {navmesh, input};
    bool ok = true;
    for (uint32_t edge = 0; ok && edge < count; edge++) {
        ok = navmesh->face_of[edge] != UNVISITED || sort_open_from_solid(&own, edge);
        ok = ok && (navmesh->face_of[edge] != OPEN || add_face(&own, edge));
    }
    free(own.triangles.items);
    return ok;
}

// Moves the seams from the mesh's marks to a list.
static bool list_seams(ef_navmesh *navmesh) {
    ef_mesh *mesh = &navmesh->mesh;
    bool ok = true;
    for (uint32_t edge = 0; ok && edge < mesh->edges.count; edge += 2) {
        if (ef_marks(mesh, edge) == EF_SEAM) {
            ef_set_marks(mesh, edge, 0);
            ok = EF_APPEND(navmesh->seams,
                           (ef_seam){edge, navmesh->face_of[edge], navmesh->face_of[edge ^ 1]});
        }
    }
    return ok;
}

// Rounding can leave a sliver between two tiles, which must not be a fast lane. So a sliver takes
// the slowest ground round it.
static float slowness_of(const ef_mesh *mesh, const ef_world *world, uint32_t edge) {
    ef_vec2 middle = ef_centroid(mesh, edge);
    double speed = ef_speed_at(world, middle);
    ef_vec2 offset = ef_scale((ef_vec2){0.8, 0.6}, mesh->scale * EF_CLEARANCE_MARGIN);
    for (int i = is_sliver(mesh, edge) ? 0 : 4; i < 4; i++, offset = ef_perpendicular(offset)) {
        speed = ef_min(speed, ef_speed_at(world, ef_add(middle, offset)));
    }
    return (float)(1 / speed);
}

static bool sample_terrain(ef_navmesh *navmesh, const ef_nav_input *input) {
    const ef_mesh *mesh = &navmesh->mesh;
    float *slowness = navmesh->slowness = calloc(mesh->edges.count, sizeof *slowness);
    bool ok = slowness != NULL;
    for (uint32_t edge = 0; ok && edge < mesh->edges.count; edge++) {
        if (ef_is_solid(navmesh, edge)) {
            slowness[edge] = (float)EF_INF;
        } else if (slowness[edge] == 0) {
            slowness[edge] = slowness[ef_next_edge(mesh, edge)] =
                slowness[ef_previous_edge(mesh, edge)] = slowness_of(mesh, input->barriers, edge);
            ok = ef_may_go_on(input->interrupt);
        }
    }
    return ok;
}

bool ef_build_navmesh(ef_navmesh *navmesh, const ef_nav_input *input) {
    const ef_clearance *clearance = &input->clearance;
    const ef_wraps *wraps = &clearance->wraps;
    *navmesh = (ef_navmesh){input->radius, wraps->largest_radius + wraps->scale * EF_LEAST_REACH};
    return ef_build_mesh(&navmesh->mesh, wraps->scale, clearance->edges.items,
                         clearance->edges.count, clearance->seam_count, input->interrupt) &&
           find_faces(navmesh, input) &&
           ef_build_boundary(&navmesh->boundary, &navmesh->mesh, navmesh->face_of) &&
           list_seams(navmesh) &&
           (!input->barriers->terrain.regions || sample_terrain(navmesh, input));
}

void ef_free_navmesh(ef_navmesh *navmesh) {
    ef_free_mesh(&navmesh->mesh);
    ef_free_boundary(&navmesh->boundary);
    free(navmesh->face_of);
    free(navmesh->slowness);
    free(navmesh->faces.items);
    free(navmesh->seams.items);
    free(navmesh->gates.items);
}

// A portal is a shortest line between two shapes, with no obstacle in the circle that has it as its
// diameter. Portals that a path crosses in a row, with no wide ground between them, are one
// opening.
#include "navigation/openings.h"

#include "geometry/gap.h"
#include "geometry/sight.h"
#include "math/list.h"

// Widths that differ by less than this share count as equal.
#define TOLERANCE 1e-6

// Legs are cut into stretches, so that only shapes near each other are paired.
enum { MOST_STRETCHES = 256, MOST_SAMPLES = 256, MOST_HALVINGS = 10, FEW_SHAPES = 4 };

typedef struct {
    ef_shape shape;
    bool is_nearest; // It may be the nearest shape to some point of the stretch.
    unsigned sides;  // Of the stretch's line that it reaches: LEFT, RIGHT or both.
} candidate_shape;

enum { LEFT = 1, RIGHT = 2 };

typedef struct {
    const ef_world *world;
    double max_width;
    ef_interrupt interrupt;
    ef_part_list parts;
    EF_LIST(candidate_shape) shapes;
    EF_LIST(ef_opening) portals;
} opening_search;

static bool has_room(const ef_world *world, ef_vec2 center, double width) {
    return !ef_is_blocked(world, center, width / 2 * (1 - TOLERANCE), EF_BLOCKS_MOVEMENT);
}

// Parallel faces have a portal at each end. `travelled` is the distance to the stretch's start.
static bool add_portals(opening_search *own, const ef_shape *a, const ef_shape *b, ef_edge stretch,
                        double travelled) {
    ef_edge bridges[EF_BRIDGE_COUNT];
    ef_edge shortest = bridges[ef_bridge_cores(a, b, bridges)];
    double span = ef_distance(shortest.from, shortest.to);
    double width = span - a->radius - b->radius;
    ef_vec2 along = ef_sub(stretch.to, stretch.from);
    for (size_t i = 0; width > 0 && width < own->max_width && i < EF_BRIDGE_COUNT; i++) {
        ef_vec2 across = ef_sub(bridges[i].to, bridges[i].from);
        ef_vec2 offset = ef_sub(bridges[i].from, stretch.from);
        double on_path = ef_cross(offset, across) / ef_cross(along, across);
        double on_portal = ef_cross(offset, along) / ef_cross(along, across);
        if (!(on_path >= -TOLERANCE && on_path <= 1 + TOLERANCE && on_portal > 0 &&
              on_portal < 1) ||
            ef_length(across) > span + width * TOLERANCE) {
            continue;
        }
        ef_vec2 center = ef_advance(bridges[i].from, across, (a->radius + width / 2) / span);
        double distance = travelled + ef_clamp(on_path, 0, 1) * ef_length(along);
        if (has_room(own->world, center, width) &&
            !EF_APPEND(own->portals, (ef_opening){center, width, distance, distance, distance})) {
            return false;
        }
    }
    return true;
}

// Marks the shapes that may be nearest to some point of a stretch, and reorders them. The distance
// to a convex shape peaks at an end of the stretch, which rules out most.
static void mark_nearest(candidate_shape *shapes, size_t count, ef_vec2 from, ef_vec2 to,
                         int halvings) {
    if (count <= FEW_SHAPES || halvings == MOST_HALVINGS) {
        for (size_t i = 0; i < count; i++) {
            shapes[i].is_nearest = true;
        }
        return;
    }
    double most = EF_INF;
    for (size_t i = 0; i < count; i++) {
        const ef_shape *shape = &shapes[i].shape;
        most = ef_min(ef_max(ef_shape_distance(shape, from), ef_shape_distance(shape, to)), most);
    }
    ef_vec2 middle = ef_lerp(from, to, 0.5);
    most += ef_distance(from, middle) + fabs(most) * TOLERANCE;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        candidate_shape candidate = shapes[i];
        if (ef_shape_distance(&candidate.shape, middle) <= most) {
            shapes[i] = shapes[kept];
            shapes[kept++] = candidate;
        }
    }
    mark_nearest(shapes, kept, from, middle, halvings + 1);
    mark_nearest(shapes, kept, middle, to, halvings + 1);
}

// Returns the sides that any of the shapes reaches.
static unsigned mark_sides(candidate_shape *shapes, size_t count, ef_edge stretch) {
    ef_vec2 normal = ef_perpendicular(ef_normalize(ef_sub(stretch.to, stretch.from)));
    unsigned all = 0;
    for (candidate_shape *at = shapes; at < shapes + count; at++) {
        ef_vec2 local = ef_unrotate(normal, at->shape.axis);
        double reach = fabs(local.x) * at->shape.half.x + fabs(local.y) * at->shape.half.y;
        double aside = ef_dot(ef_sub(at->shape.center, stretch.from), normal);
        all |= at->sides = (aside >= -reach ? LEFT : 0) | (aside <= reach ? RIGHT : 0);
    }
    return all;
}

// Where a path crosses a portal, its two shapes are on opposite sides, and one is the nearest of
// all.
static bool gather_stretch(opening_search *own, ef_edge stretch, double travelled) {
    ef_line near = {stretch.from, stretch.to, own->max_width};
    if (!ef_find_parts(own->world, near, EF_BLOCKS_MOVEMENT, &own->parts) ||
        !EF_RESERVE(own->shapes, own->parts.count + 4)) {
        return false;
    }
    candidate_shape *shapes = own->shapes.items;
    ef_shape borders[4];
    size_t count = 0;
    bool is_far_from_bounds = ef_bounds_enclose(ef_bounds_grow(own->world->bounds, -own->max_width),
                                                ef_bounds_between(stretch.from, stretch.to));
    for (size_t i = is_far_from_bounds ? 0 : ef_border_walls(own->world, borders); i-- > 0;) {
        shapes[count] = (candidate_shape){borders[i]};
        count += ef_line_touches(&borders[i], near);
    }
    for (size_t i = 0; i < own->parts.count; i++) {
        shapes[count++] = (candidate_shape){own->world->parts[own->parts.items[i]].shape};
    }
    count = mark_sides(shapes, count, stretch) == (LEFT | RIGHT) ? count : 0;
    mark_nearest(shapes, count, stretch.from, stretch.to, 0);
    bool ok = ef_may_go_on(own->interrupt);
    for (size_t i = 0; ok && i < count; i++) {
        for (size_t j = 0; ok && shapes[i].is_nearest && j < count; j++) {
            if ((j < i || !shapes[j].is_nearest) &&
                (shapes[i].sides | shapes[j].sides) == (LEFT | RIGHT)) {
                ok = add_portals(own, &shapes[j].shape, &shapes[i].shape, stretch, travelled) &&
                     ef_may_go_on(own->interrupt);
            }
        }
    }
    return ok;
}

static bool gather_portals(opening_search *own, const ef_vec2 *points, size_t count) {
    double travelled = 0;
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++) {
        double length = ef_distance(points[i - 1], points[i]);
        double stretches = ef_min(ceil(length / own->max_width), MOST_STRETCHES);
        for (int j = 0; ok && length > 0 && j < stretches; j++) {
            ef_edge stretch = {ef_lerp(points[i - 1], points[i], j / stretches),
                               ef_lerp(points[i - 1], points[i], (j + 1) / stretches)};
            ok = gather_stretch(own, stretch, travelled + length * j / stretches);
        }
        travelled += length;
    }
    return ok;
}

static int compare_portals(const void *a, const void *b) {
    const ef_opening *first = a;
    const ef_opening *second = b;
    const double differences[] = {first->distance - second->distance, first->width - second->width,
                                  first->center.x - second->center.x,
                                  first->center.y - second->center.y};
    for (size_t i = 0; i < EF_COUNT_OF(differences); i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

// How far it is to the first obstacle, as a share of `reach`. It may be infinite.
static double room_toward(const ef_world *world, ef_vec2 point, ef_vec2 reach) {
    ef_line line = {point, ef_add(point, reach), 0};
    return ef_raycast(world, line, EF_BLOCKS_MOVEMENT).fraction;
}

static bool share_corridor(const opening_search *own, ef_opening first, ef_opening second) {
    if (second.distance - first.distance < own->max_width) {
        return true;
    }
    ef_vec2 along = ef_sub(second.center, first.center);
    ef_vec2 aside = ef_scale(ef_perpendicular(ef_normalize(along)), own->max_width);
    double samples = ef_min(ceil(4 * ef_length(along) / own->max_width), MOST_SAMPLES);
    for (int i = 1; i < samples; i++) {
        ef_vec2 point = ef_advance(first.center, along, i / samples);
        double room = room_toward(own->world, point, aside) +
                      room_toward(own->world, point, ef_scale(aside, -1));
        if (!(room < 1)) {
            return false;
        }
    }
    return room_toward(own->world, first.center, along) > 1;
}

// An opening lies where its portals are narrowest: for a doorway, midway between the two faces.
static ef_opening join_portals(const ef_world *world, const ef_opening *portals, size_t count) {
    ef_opening first = portals[0];
    ef_opening last = portals[0];
    for (size_t i = 1; i < count; i++) {
        first = portals[i].width < first.width * (1 - TOLERANCE) ? portals[i] : first;
        last = portals[i].width <= first.width * (1 + TOLERANCE) ? portals[i] : last;
    }
    ef_vec2 middle = ef_lerp(first.center, last.center, 0.5);
    if (has_room(world, middle, first.width) && !has_room(world, middle, 1.001 * first.width)) {
        first.center = middle;
        first.distance = (first.distance + last.distance) / 2;
    }
    first.enter = portals[0].distance;
    first.leave = portals[count - 1].distance;
    return first;
}

size_t ef_find_openings(const ef_world *world, const ef_vec2 *points, size_t count,
                        double max_width, ef_opening *openings, size_t capacity,
                        ef_interrupt interrupt) {
    opening_search own = {world, max_width, interrupt};
    size_t found = gather_portals(&own, points, count) ? 0 : SIZE_MAX;
    ef_opening *portals = own.portals.items;
    if (found == 0 && portals) {
        qsort(portals, own.portals.count, sizeof *portals, compare_portals);
        for (size_t first = 0, end = 1; first < own.portals.count; first = end++, found++) {
            while (end < own.portals.count &&
                   share_corridor(&own, portals[end - 1], portals[end])) {
                end++;
            }
            if (found < capacity) {
                openings[found] = join_portals(world, portals + first, end - first);
            }
        }
    }
    free(own.parts.items);
    free(own.shapes.items);
    free(portals);
    return found;
}

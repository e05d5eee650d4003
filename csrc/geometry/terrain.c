#include "geometry/terrain.h"

typedef struct {
    ef_search search;
    const ef_world *regions;
    int64_t last; // The last region found to hold the point, or -1.
} point_search;

static bool visit_shape(ef_search *search, uint32_t index, bool touched) {
    point_search *own = (point_search *)search;
    const ef_part *part = &own->regions->parts[index];
    if (part->obstacle > own->last && (touched || ef_line_touches(&part->shape, search->line))) {
        own->last = part->obstacle;
    }
    return true;
}

static bool visit_polygon(ef_search *search, uint32_t index, bool touched) {
    (void)touched;
    point_search *own = (point_search *)search;
    const ef_polygon *polygon = &own->regions->polygons[index];
    if (polygon->obstacle > own->last && ef_polygon_encloses(polygon, search->line.start)) {
        own->last = polygon->obstacle;
    }
    return true;
}

double ef_terrain_speed_at(const ef_terrain *terrain, ef_vec2 point) {
    const ef_world *regions = terrain->regions;
    point_search own = {{{point, point, 0}, EF_BLOCKS_ALL, visit_shape, 1}, regions, -1};
    ef_search_index(&regions->index, &own.search);
    if (regions->polygon_count > 0) {
        own.search.visit = visit_polygon;
        ef_search_index(&regions->polygon_index, &own.search);
    }
    return own.last < 0 ? 1 : terrain->speeds[own.last];
}

// Gathers the first places where a line crosses an outline, in order.
typedef struct {
    ef_search search;
    const ef_part *parts;
    ef_terrain_stretch *stretches;
    size_t count;
} border_search;

// A crossing this near to the line's start is not counted, so that every search makes headway.
#define LEAST_FRACTION 0x1p-44

static void add_crossing(border_search *own, double fraction, ef_vec2 tangent) {
    if (!(fraction > LEAST_FRACTION && fraction < own->search.limit)) {
        return;
    }
    size_t place = own->count;
    while (place > 0 && own->stretches[place - 1].end > fraction) {
        place--;
    }
    if (place > 0 && own->stretches[place - 1].end == fraction) {
        return;
    }
    own->count = ef_min_size(own->count + 1, EF_MOST_STRETCHES);
    for (size_t i = own->count - 1; i > place; i--) {
        own->stretches[i] = own->stretches[i - 1];
    }
    own->stretches[place] = (ef_terrain_stretch){fraction, .tangent = tangent};
    if (own->count == EF_MOST_STRETCHES) {
        own->search.limit = own->stretches[own->count - 1].end;
    }
}

// Where the line from `start` along `delta` crosses the sides at y = ±offset that reach to x =
// ±reach. They reach a little farther, so that rounding lets no line slip through a corner.
static void cross_sides(border_search *own, ef_vec2 start, ef_vec2 delta, double reach,
                        double offset, ef_vec2 tangent) {
    for (int side = offset > 0 ? -1 : 1; reach > 0 && delta.y != 0 && side <= 1; side += 2) {
        double fraction = (side * offset - start.y) / delta.y;
        if (fabs(start.x + fraction * delta.x) <= reach + 0x1p-40 * (reach + fabs(start.x))) {
            add_crossing(own, fraction, tangent);
        }
    }
}

// The same for the half circle at one end of a shape.
static void cross_end(border_search *own, const ef_shape *shape, ef_vec2 start, ef_vec2 delta,
                      int end) {
    start.x -= end * shape->half.x;
    double squared = ef_dot(delta, delta);
    double nearest = -ef_dot(start, delta) / squared;
    ef_vec2 aside = ef_advance(start, delta, nearest);
    double depth = shape->radius * shape->radius - ef_dot(aside, aside);
    for (int side = -1; depth > 0 && side <= 1; side += 2) {
        double fraction = nearest + side * sqrt(depth / squared);
        ef_vec2 outward = ef_scale(ef_advance(start, delta, fraction), 1 / shape->radius);
        if (end * outward.x >= 0) {
            add_crossing(own, fraction, ef_rotate(ef_perpendicular(outward), shape->axis));
        }
    }
}

static bool visit_outline(ef_search *search, uint32_t part, bool touched) {
    (void)touched;
    border_search *own = (border_search *)search;
    const ef_shape *shape = &own->parts[part].shape;
    ef_vec2 start = ef_unrotate(ef_sub(search->line.start, shape->center), shape->axis);
    ef_vec2 delta = ef_unrotate(ef_sub(search->line.end, search->line.start), shape->axis);
    cross_sides(own, start, delta, shape->half.x, shape->half.y + shape->radius, shape->axis);
    cross_sides(own, ef_perpendicular(start), ef_perpendicular(delta), shape->half.y, shape->half.x,
                ef_perpendicular(shape->axis));
    for (int end = -1; shape->radius > 0 && end <= 1; end += 2) {
        cross_end(own, shape, start, delta, end);
    }
    return true;
}

size_t ef_find_stretches(const ef_terrain *terrain, ef_vec2 from, ef_vec2 to,
                         ef_terrain_stretch stretches[EF_MOST_STRETCHES]) {
    border_search own = {
        {{from, to, 0}, EF_BLOCKS_ALL, visit_outline, 1}, terrain->regions->parts, stretches};
    ef_search_index(&terrain->regions->index, &own.search);
    if (own.count < EF_MOST_STRETCHES) {
        stretches[own.count++] = (ef_terrain_stretch){1};
    }
    size_t count = 0;
    double start = 0;
    for (size_t i = 0; i < own.count; i++) {
        ef_terrain_stretch next = stretches[i];
        next.speed = ef_terrain_speed_at(terrain, ef_lerp(from, to, (start + next.end) / 2));
        count -= count > 0 && stretches[count - 1].speed == next.speed;
        stretches[count++] = next;
        start = next.end;
    }
    return count;
}

double ef_line_cost(const ef_world *world, ef_vec2 from, ef_vec2 to) {
    if (!world->terrain.regions) {
        return ef_distance(from, to);
    }
    double cost = 0;
    for (;;) {
        ef_terrain_stretch stretches[EF_MOST_STRETCHES];
        size_t count = ef_find_stretches(&world->terrain, from, to, stretches);
        double length = ef_distance(from, to);
        double done = 0;
        for (size_t i = 0; i < count; done = stretches[i++].end) {
            cost += (stretches[i].end - done) * length / stretches[i].speed;
        }
        ef_vec2 reached = ef_lerp(from, to, done);
        if (done == 1 || ef_same_point(reached, from)) {
            return cost + (1 - done) * length / stretches[count - 1].speed;
        }
        from = reached;
    }
}

// Ends the search at the first region whose outline comes within the line's radius. A shape is
// convex, so it holds all that is near the line if it holds all that is near both ends.
static bool visit_near(ef_search *search, uint32_t part, bool touched) {
    const ef_shape *shape = &((border_search *)search)->parts[part].shape;
    ef_line line = search->line;
    return !(touched || ef_line_touches(shape, line)) ||
           ef_max(ef_shape_distance(shape, line.start), ef_shape_distance(shape, line.end)) <
               -line.radius;
}

// A quicker way is shorter than this line's cost at the fastest speed, so it stays in an ellipse.
bool ef_is_even_near(const ef_world *world, ef_vec2 from, ef_vec2 to) {
    const ef_terrain *terrain = &world->terrain;
    if (!terrain->regions) {
        return true;
    }
    double ratio = terrain->fastest / ef_terrain_speed_at(terrain, from);
    double reach = ef_min(ef_distance(from, to) / 2 * sqrt(ratio * ratio - 1), EF_MAX_COORDINATE);
    border_search own = {{{from, to, reach}, EF_BLOCKS_ALL, visit_near, 1},
                         terrain->regions->parts};
    return ef_search_index(&terrain->regions->index, &own.search);
}

ef_bounds ef_terrain_bounds(const ef_world *world) {
    const ef_world *regions = world->terrain.regions;
    ef_bounds all = EF_EMPTY_BOUNDS;
    for (size_t i = 0; i < regions->part_count; i++) {
        all = ef_bounds_union(all, ef_shape_bounds(&regions->parts[i].shape));
    }
    all = ef_bounds_grow(all, ef_distance(all.low, all.high) / 32);
    return (ef_bounds){ef_clamp_to_bounds(all.low, world->bounds),
                       ef_clamp_to_bounds(all.high, world->bounds)};
}

bool ef_same_terrain(const ef_terrain *a, const ef_terrain *b) {
    if (!a->regions || !b->regions) {
        return a->regions == b->regions;
    }
    bool same = a->regions->part_count == b->regions->part_count;
    for (size_t i = 0; same && i < a->regions->part_count; i++) {
        const ef_part *first = &a->regions->parts[i];
        const ef_part *second = &b->regions->parts[i];
        same = first->obstacle == second->obstacle &&
               a->speeds[first->obstacle] == b->speeds[second->obstacle] &&
               ef_same_shape(&first->shape, &second->shape);
    }
    return same;
}

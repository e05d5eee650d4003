#include "navigation/clearance.h"

#include "geometry/gap.h"
#include "navigation/gates.h"

#define COS_30 0.8660254037844386
// With a tangent every 30 degrees, a corner is 1 / cos(15) radii from the centre of its arc.
#define CORNER_REACH 1.0353
// Keeps the mesh's square larger than the rounding of the farthest query.
#define LEAST_SCALE 0x1p-16
// The obstacle of every grown part that is not changeable.
#define FIXED UINT32_MAX

// The normal of a tangent, in the frame of one corner of a core: both x and y are positive.
typedef struct {
    int corner;
    ef_vec2 normal;
} tangent;

// Fractions of a side.
typedef struct {
    double from, to;
} stretch;

typedef struct {
    ef_clearance *clearance;
    double margin;
    double *radii; // Of each grown part: its true one, with the disc's and the margin added.
    ef_part_list neighbours;
    EF_LIST(tangent) tangents;
    EF_LIST(stretch) exposed;
} tracer;

static void add_part(tracer *own, ef_shape shape, uint32_t obstacle, double radius) {
    ef_clearance *clearance = own->clearance;
    shape.radius += radius;
    own->radii[clearance->grown.part_count] = shape.radius;
    clearance->largest_radius = ef_max(shape.radius, clearance->largest_radius);
    shape.radius *= CORNER_REACH;
    clearance->grown.parts[clearance->grown.part_count++] =
        (ef_part){shape, obstacle, EF_BLOCKS_MOVEMENT};
    ef_bounds bounds = ef_shape_bounds(&shape);
    while (clearance->scale < 1.001 * ef_max(ef_magnitude(bounds.low), ef_magnitude(bounds.high))) {
        clearance->scale *= 2;
    }
}

static void add_parts(tracer *own, const ef_world *world, double radius, bool changeable) {
    ef_bounds room = ef_bounds_grow(world->bounds, -radius);
    size_t count = room.low.x <= room.high.x && room.low.y <= room.high.y ? world->part_count : 0;
    for (const ef_part *part = world->parts; part < world->parts + count; part++) {
        if (ef_role_of(world, part->obstacle) == (changeable ? EF_GATE : EF_BARRIER) &&
            ef_bounds_overlap(ef_shape_bounds(&part->shape), world->bounds)) {
            add_part(own, part->shape, changeable ? part->obstacle : FIXED, radius);
        }
    }
}

static bool grow_parts(tracer *own, const ef_world *world, double radius) {
    ef_clearance *clearance = own->clearance;
    ef_shape borders[4];
    size_t border_count = ef_border_walls(world, borders);
    size_t most = world->part_count + border_count + 1;
    clearance->grown.parts = calloc(most, sizeof *clearance->grown.parts);
    own->radii = calloc(most, sizeof *own->radii);
    clearance->first_sides = calloc(most, sizeof *clearance->first_sides);
    if (!clearance->grown.parts || !own->radii || !clearance->first_sides) {
        return false;
    }
    for (size_t i = 0; i < border_count; i++) {
        add_part(own, borders[i], FIXED, radius);
    }
    add_parts(own, world, radius, false);
    clearance->fixed_count = clearance->grown.part_count;
    add_parts(own, world, radius, true);
    own->margin = clearance->scale * EF_CLEARANCE_MARGIN;
    for (size_t i = 0; i < clearance->grown.part_count; i++) {
        own->radii[i] += own->margin;
        clearance->grown.parts[i].shape.radius += 2 * own->margin;
    }
    ef_index index;
    bool built = ef_build_index(&index, clearance->grown.parts, clearance->grown.part_count);
    clearance->grown.index = index;
    return built;
}

static bool find_neighbours(tracer *own, size_t part) {
    const ef_clearance *clearance = own->clearance;
    return ef_find_parts(&clearance->grown, ef_line_over(&clearance->grown.parts[part].shape),
                         EF_BLOCKS_MOVEMENT, &own->neighbours);
}

// Keeps the tangents in order of angle. One along a side of the core is there already.
static bool add_tangent(tracer *own, const ef_shape *shape, ef_vec2 normal) {
    tangent added = {0, ef_unrotate(normal, shape->axis)};
    if (ef_min(fabs(added.normal.x), fabs(added.normal.y)) < 0x1p-40) {
        return true;
    }
    for (; added.normal.x < 0 || added.normal.y < 0; added.corner++) {
        added.normal = (ef_vec2){added.normal.y, -added.normal.x};
    }
    if (!EF_APPEND(own->tangents, added)) {
        return false;
    }
    for (tangent *at = own->tangents.items + own->tangents.count - 1; at > own->tangents.items;
         at--) {
        if (at[-1].corner < added.corner ||
            (at[-1].corner == added.corner && ef_cross(at[-1].normal, added.normal) >= 0)) {
            break;
        }
        at[0] = at[-1];
        at[-1] = added;
    }
    return true;
}

static bool choose_tangents(tracer *own, size_t part) {
    const ef_clearance *clearance = own->clearance;
    const ef_shape *shape = &clearance->grown.parts[part].shape;
    own->tangents.count = 0;
    if (own->radii[part] == own->margin) {
        return true; // Its corners are sharp.
    }
    // These are fixed in the world, so that the two edges at a polygon's vertex wrap it alike.
    ef_vec2 normals[] = {{1, 0}, {COS_30, 0.5}, {0.5, COS_30}};
    bool ok = find_neighbours(own, part);
    for (size_t i = 0; ok && i < 4 * EF_COUNT_OF(normals); i++) {
        ef_vec2 *normal = &normals[i % EF_COUNT_OF(normals)];
        ok = add_tangent(own, shape, *normal);
        *normal = ef_perpendicular(*normal);
    }
    for (size_t i = 0; ok && i < own->neighbours.count; i++) {
        uint32_t other = own->neighbours.items[i];
        const ef_shape *neighbour = &clearance->grown.parts[other].shape;
        ef_edge bridges[EF_BRIDGE_COUNT];
        ef_edge gap = bridges[ef_bridge_cores(shape, neighbour, bridges)];
        double width = ef_distance(gap.from, gap.to);
        if (width > own->radii[part] + own->radii[other] &&
            width < shape->radius + neighbour->radius) {
            ok = add_tangent(own, shape, ef_normalize(ef_sub(gap.to, gap.from)));
        }
    }
    return ok;
}

static bool wrap_part(tracer *own, size_t part) {
    ef_clearance *clearance = own->clearance;
    if (!choose_tangents(own, part) || !EF_RESERVE(clearance->sides, own->tangents.count + 4)) {
        return false;
    }
    const ef_shape *shape = &clearance->grown.parts[part].shape;
    size_t used = 0;
    ef_vec2 axis = shape->axis;
    for (int corner = 0; corner < 4; corner++, axis = ef_perpendicular(axis)) {
        ef_vec2 before = axis;
        for (bool more = true; more;) {
            more = used < own->tangents.count && own->tangents.items[used].corner == corner;
            ef_vec2 normal =
                ef_rotate(more ? own->tangents.items[used++].normal : (ef_vec2){0, 1}, axis);
            ef_vec2 start = ef_advance(ef_shape_corner(shape, corner), ef_add(before, normal),
                                       own->radii[part] / (1 + ef_dot(before, normal)));
            clearance->sides.items[clearance->sides.count++] = (ef_tangent_side){start, normal};
            before = normal;
        }
    }
    clearance->first_sides[part + 1] = clearance->sides.count;
    return true;
}

// The stretch of an edge that is inside a part's polygon by more than the overhang.
static stretch covered_by(const tracer *own, size_t part, ef_edge edge) {
    const ef_clearance *clearance = own->clearance;
    double overhang = clearance->scale * EF_CLEARANCE_OVERHANG;
    stretch covered = {0, 1};
    for (size_t i = clearance->first_sides[part]; i < clearance->first_sides[part + 1]; i++) {
        ef_tangent_side limit = clearance->sides.items[i];
        double from = ef_dot(ef_sub(edge.from, limit.start), limit.normal) + overhang;
        double to = ef_dot(ef_sub(edge.to, limit.start), limit.normal) + overhang;
        if (from > 0 && to > 0) {
            return (stretch){0, 0};
        }
        if (from > 0) {
            covered.from = ef_max(covered.from, from / (from - to));
        } else if (to > 0) {
            covered.to = ef_min(covered.to, from / (from - to));
        }
    }
    return covered;
}

static bool cover(tracer *own, stretch covered) {
    for (size_t i = own->exposed.count; covered.from < covered.to && i-- > 0;) {
        stretch old = own->exposed.items[i];
        if (old.to <= covered.from || covered.to <= old.from) {
            continue;
        }
        own->exposed.items[i] = own->exposed.items[--own->exposed.count];
        if ((old.from < covered.from &&
             !EF_APPEND(own->exposed, (stretch){old.from, covered.from})) ||
            (covered.to < old.to && !EF_APPEND(own->exposed, (stretch){covered.to, old.to}))) {
            return false;
        }
    }
    return true;
}

static bool keep_exposed(tracer *own, size_t part, ef_edge edge) {
    ef_clearance *clearance = own->clearance;
    own->exposed.count = 0;
    bool ok = EF_APPEND(own->exposed, (stretch){0, 1});
    for (size_t i = 0; ok && own->exposed.count > 0 && i < own->neighbours.count; i++) {
        uint32_t other = own->neighbours.items[i];
        uint32_t obstacle = clearance->grown.parts[other].obstacle;
        if (other != part &&
            (obstacle == FIXED || obstacle == clearance->grown.parts[part].obstacle)) {
            ok = cover(own, covered_by(own, other, edge));
        }
    }
    for (size_t i = 0; ok && i < own->exposed.count; i++) {
        stretch kept = own->exposed.items[i];
        ef_vec2 end = kept.to == 1 ? edge.to : ef_lerp(edge.from, edge.to, kept.to);
        ok = EF_APPEND(clearance->edges, (ef_edge){ef_lerp(edge.from, edge.to, kept.from), end});
    }
    return ok;
}

static bool starts_exposed(const tracer *own) {
    bool exposed = false;
    for (size_t i = 0; i < own->exposed.count; i++) {
        exposed |= own->exposed.items[i].from == 0;
    }
    return exposed;
}

static bool outline_part(tracer *own, size_t part) {
    ef_clearance *clearance = own->clearance;
    const ef_tangent_side *sides = clearance->sides.items + clearance->first_sides[part];
    size_t count = clearance->first_sides[part + 1] - clearance->first_sides[part];
    bool ok = find_neighbours(own, part);
    for (size_t i = 0; ok && i < count; i++) {
        ef_edge edge = {sides[i].start, sides[(i + 1) % count].start};
        size_t first = clearance->edges.count;
        ok = keep_exposed(own, part, edge);
        if (part >= clearance->fixed_count) {
            clearance->seam_count += clearance->edges.count - first;
            ef_bend bend = {edge.to, edge.from, sides[(i + count - 1) % count].start};
            ok = ok && (!starts_exposed(own) || EF_APPEND(clearance->seam_bends, bend));
        }
    }
    return ok;
}

bool ef_trace_clearance(ef_clearance *clearance, const ef_world *world, double radius,
                        ef_interrupt interrupt) {
    *clearance = (ef_clearance){.scale = LEAST_SCALE};
    tracer own = {clearance};
    bool ok = grow_parts(&own, world, radius);
    for (size_t part = 0; ok && part < clearance->grown.part_count; part++) {
        ok = wrap_part(&own, part) && ef_may_go_on(interrupt);
    }
    for (size_t part = 0; ok && part < clearance->grown.part_count; part++) {
        ok = outline_part(&own, part) && ef_may_go_on(interrupt);
    }
    free(own.radii);
    free(own.neighbours.items);
    free(own.tangents.items);
    free(own.exposed.items);
    return ok;
}

void ef_free_clearance(ef_clearance *clearance) {
    ef_free_index(&clearance->grown.index);
    free(clearance->grown.parts);
    free(clearance->first_sides);
    free(clearance->sides.items);
    free(clearance->edges.items);
    free(clearance->seam_bends.items);
}

bool ef_polygon_covers(const ef_clearance *clearance, size_t part, ef_vec2 point) {
    double depth = clearance->scale * EF_CLEARANCE_OVERHANG / 8;
    for (size_t i = clearance->first_sides[part]; i < clearance->first_sides[part + 1]; i++) {
        ef_tangent_side limit = clearance->sides.items[i];
        if (ef_dot(ef_sub(point, limit.start), limit.normal) > -depth) {
            return false;
        }
    }
    return true;
}

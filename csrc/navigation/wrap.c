#include "navigation/wrap.h"

#include "geometry/gap.h"
#include "geometry/terrain.h"
#include "navigation/gates.h"

#include <string.h>

#define COS_30 0.8660254037844386
// With a tangent every 30 degrees, a corner is 1 / cos(15) radii from the centre of its arc.
#define CORNER_REACH 1.0353
// Keeps the mesh's square larger than the rounding of the farthest query.
#define LEAST_SCALE 0x1p-16
// In units of the scale: how far apart rounding may leave two ends that were one point, and how
// deep inside a polygon a point of a mesh surely is.
#define JOINT_ROUNDING 0x1p-46
#define SURE_DEPTH 0x1p-42

// The normal of a tangent, in the frame of one corner of a core: both x and y are positive.
typedef struct {
    int corner;
    ef_vec2 normal;
} tangent;

typedef struct {
    ef_wraps *wraps;
    double margin;
    EF_LIST(tangent) tangents;
} wrapper;

static void add_part(ef_wraps *wraps, ef_shape shape, uint32_t obstacle, double radius) {
    shape.radius += radius;
    wraps->largest_radius = ef_max(shape.radius, wraps->largest_radius);
    wraps->parts[wraps->part_count++] = (ef_wrap){shape, obstacle};
    shape.radius *= CORNER_REACH;
    ef_bounds bounds = ef_shape_bounds(&shape);
    while (wraps->scale < 1.001 * ef_max(ef_magnitude(bounds.low), ef_magnitude(bounds.high))) {
        wraps->scale *= 2;
    }
}

static void add_parts(ef_wraps *wraps, const ef_world *world, double radius, ef_role role) {
    ef_bounds room = ef_bounds_grow(world->bounds, -radius);
    size_t count = room.low.x <= room.high.x && room.low.y <= room.high.y ? world->part_count : 0;
    for (const ef_part *part = world->parts; part < world->parts + count; part++) {
        if (ef_role_of(world, part->obstacle) == role &&
            ef_bounds_overlap(ef_shape_bounds(&part->shape), world->bounds)) {
            add_part(wraps, part->shape, role == EF_GATE ? part->obstacle : EF_FIXED, radius);
        }
    }
}

// Whether one wall carries on from another, turning by 30 degrees at most.
static bool carries_on(const ef_wraps *wraps, const ef_wrap *before, const ef_wrap *after) {
    const ef_shape *a = &before->shape;
    const ef_shape *b = &after->shape;
    ef_vec2 gap = ef_sub(ef_advance(a->center, a->axis, a->half.x),
                         ef_advance(b->center, b->axis, -b->half.x));
    return before->obstacle == after->obstacle && a->half.y == 0 && b->half.y == 0 &&
           a->radius == b->radius && ef_dot(a->axis, b->axis) >= COS_30 &&
           ef_magnitude(gap) <= wraps->scale * JOINT_ROUNDING;
}

// How far a mitred part reaches past its core at a corner, numbered as by ef_shape_corner. Each
// outer side of a turn goes on until it meets the next, and the others overlap a little.
static double mitre_length(const wrapper *own, const ef_wrap *part, int corner) {
    const ef_wrap *before = corner == 0 || corner == 3 ? part : part - 1;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the first part is never mitred.
    ef_vec2 turn = ef_unrotate(before[1].shape.axis, before->shape.axis);
    double outward = corner < 2 ? -turn.y : turn.y;
    return outward > 0 ? part->shape.radius * outward / (1 + turn.x) : own->margin / 4;
}

static ef_rect rect_round(const wrapper *own, const ef_wrap *part) {
    const ef_shape *shape = &part->shape;
    ef_vec2 reach = {shape->radius, shape->radius}; // A core's sides always have tangents.
    if (part->is_mitred) {
        reach.x = 0;
        for (int corner = 0; corner < 4; corner++) {
            reach.x = ef_max(mitre_length(own, part, corner), reach.x);
        }
    }
    ef_vec2 spare = {own->margin, own->margin};
    return (ef_rect){shape->center, shape->axis, ef_add(ef_add(shape->half, reach), spare)};
}

static bool grow_parts(wrapper *own, const ef_world *world, double radius) {
    ef_wraps *wraps = own->wraps;
    ef_shape borders[4];
    size_t border_count = ef_border_walls(world, borders);
    size_t most = world->part_count + border_count + 1;
    ef_wrap *parts = wraps->parts = calloc(most, sizeof *parts);
    wraps->rects = calloc(most, sizeof *wraps->rects);
    if (!parts || !wraps->rects) {
        return false;
    }
    for (size_t i = 0; i < border_count; i++) {
        add_part(wraps, borders[i], EF_FIXED, radius);
    }
    add_parts(wraps, world, radius, EF_BARRIER);
    add_parts(wraps, world, radius, EF_GATE);
    for (size_t i = 1; i + 1 < wraps->part_count; i++) {
        parts[i].is_mitred = parts[i].shape.half.x < parts[i].shape.radius &&
                             carries_on(wraps, &parts[i - 1], &parts[i]) &&
                             carries_on(wraps, &parts[i], &parts[i + 1]);
    }
    if (world->terrain.regions) {
        ef_bounds bounds = ef_terrain_bounds(world);
        while (wraps->scale <= ef_max(ef_magnitude(bounds.low), ef_magnitude(bounds.high))) {
            wraps->scale *= 2;
        }
    }
    own->margin = wraps->scale * EF_CLEARANCE_MARGIN;
    for (size_t i = 0; i < wraps->part_count; i++) {
        parts[i].shape.radius += own->margin;
        wraps->rects[i] = rect_round(own, &parts[i]);
    }
    return ef_build_rect_tree(&wraps->tree, wraps->rects, wraps->part_count);
}

// Finds the shortest line between two cores. Returns whether the grown shapes leave a gap there
// that their polygons might close.
static bool find_narrow_gap(const ef_shape *shape, const ef_shape *other, ef_edge *gap) {
    ef_edge bridges[EF_BRIDGE_COUNT];
    *gap = bridges[ef_bridge_cores(shape, other, bridges)];
    double width = ef_distance(gap->from, gap->to);
    double reach = shape->radius + other->radius;
    return width > reach && width < CORNER_REACH * reach;
}

// Keeps the tangents in order of angle. One along a side of the core is there already.
static bool add_tangent(wrapper *own, const ef_shape *shape, ef_vec2 normal) {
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

static bool choose_tangents(wrapper *own, size_t part) {
    const ef_wraps *wraps = own->wraps;
    const ef_shape *shape = &wraps->parts[part].shape;
    own->tangents.count = 0;
    if (shape->radius == own->margin) {
        return true; // Its corners are sharp.
    }
    // These are fixed in the world, so that the two edges at a polygon's vertex wrap it alike.
    ef_vec2 normals[] = {{1, 0}, {COS_30, 0.5}, {0.5, COS_30}};
    bool ok = true;
    for (size_t i = 0; ok && i < 4 * EF_COUNT_OF(normals); i++) {
        ef_vec2 *normal = &normals[i % EF_COUNT_OF(normals)];
        ok = add_tangent(own, shape, *normal);
        *normal = ef_perpendicular(*normal);
    }
    for (ef_overlaps near = {&wraps->tree, wraps->rects[part]}; ok && ef_next_overlap(&near);) {
        ef_edge gap;
        if (near.item != part && find_narrow_gap(shape, &wraps->parts[near.item].shape, &gap)) {
            ok = add_tangent(own, shape, ef_normalize(ef_sub(gap.to, gap.from)));
        }
    }
    return ok;
}

static bool wrap_round(wrapper *own, size_t part) {
    ef_wraps *wraps = own->wraps;
    if (!choose_tangents(own, part) || !EF_RESERVE(wraps->sides, own->tangents.count + 4)) {
        return false;
    }
    const ef_shape *shape = &wraps->parts[part].shape;
    size_t used = 0;
    ef_vec2 axis = shape->axis;
    for (int corner = 0; corner < 4; corner++, axis = ef_perpendicular(axis)) {
        ef_vec2 before = axis;
        for (bool more = true; more;) {
            more = used < own->tangents.count && own->tangents.items[used].corner == corner;
            ef_vec2 normal =
                ef_rotate(more ? own->tangents.items[used++].normal : (ef_vec2){0, 1}, axis);
            ef_vec2 start = ef_advance(ef_shape_corner(shape, corner), ef_add(before, normal),
                                       shape->radius / (1 + ef_dot(before, normal)));
            wraps->sides.items[wraps->sides.count++] = (ef_tangent_side){start, normal};
            before = normal;
        }
    }
    return true;
}

// Cuts what lies beyond a tangent off the last polygon, whose sides start at `first`.
static bool trim(ef_wraps *wraps, size_t first, ef_tangent_side cut) {
    size_t count = wraps->sides.count - first;
    if (!EF_RESERVE(wraps->sides, 2 * count)) {
        return false;
    }
    ef_tangent_side *old = wraps->sides.items + first;
    ef_tangent_side *kept = old + count;
    for (size_t i = 0; i < count; i++) {
        ef_vec2 end = old[(i + 1) % count].start;
        double from = ef_dot(ef_sub(old[i].start, cut.start), cut.normal);
        double to = ef_dot(ef_sub(end, cut.start), cut.normal);
        if (from <= 0) {
            *kept++ = old[i];
        }
        if ((from <= 0) != (to <= 0)) {
            *kept++ = (ef_tangent_side){ef_lerp(old[i].start, end, from / (from - to)),
                                        from <= 0 ? cut.normal : old[i].normal};
        }
    }
    wraps->sides.count = first + (size_t)(kept - (old + count));
    memmove(old, old + count, (wraps->sides.count - first) * sizeof *old);
    return true;
}

// Only the tips of the mitres stand outside the grown part, so only they can close a gap.
static bool wrap_mitred(wrapper *own, const ef_wrap *part) {
    ef_wraps *wraps = own->wraps;
    const ef_shape *shape = &part->shape;
    ef_rect tips[4];
    ef_vec2 corners[4];
    for (int i = 0; i < 4; i++) {
        double length = mitre_length(own, part, i);
        ef_vec2 sign = {i == 0 || i == 3 ? 1 : -1, i < 2 ? 1 : -1};
        corners[i] = (ef_vec2){sign.x * (shape->half.x + length), sign.y * shape->radius};
        tips[i] = (ef_rect){ef_add(shape->center, ef_rotate(corners[i], shape->axis)),
                            shape->axis,
                            {length, length}};
    }
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        ef_vec2 back = ef_normalize(ef_sub(corners[i], corners[(i + 1) % 4]));
        ok = EF_APPEND(
            wraps->sides,
            (ef_tangent_side){tips[i].center, ef_rotate(ef_perpendicular(back), shape->axis)});
    }
    for (int i = 0; i < 4; i++) {
        ef_overlaps near = {&wraps->tree, tips[i]};
        while (ok && tips[i].half.x > own->margin / 2 && ef_next_overlap(&near)) {
            ef_edge gap;
            if (find_narrow_gap(shape, &wraps->parts[near.item].shape, &gap)) {
                ef_vec2 normal = ef_normalize(ef_sub(gap.to, gap.from));
                ok = trim(wraps, part->first_side,
                          (ef_tangent_side){ef_advance(gap.from, normal, shape->radius), normal});
            }
        }
    }
    return ok;
}

bool ef_wrap_world(ef_wraps *wraps, const ef_world *world, double radius, ef_interrupt interrupt) {
    *wraps = (ef_wraps){.scale = LEAST_SCALE};
    wrapper own = {wraps};
    bool ok = grow_parts(&own, world, radius);
    for (size_t i = 0; ok && i < wraps->part_count; i++) {
        ef_wrap *part = &wraps->parts[i];
        part->first_side = wraps->sides.count;
        ok = (part->is_mitred ? wrap_mitred(&own, part) : wrap_round(&own, i)) &&
             ef_may_go_on(interrupt);
        part->end_side = wraps->sides.count;
    }
    free(own.tangents.items);
    return ok;
}

void ef_free_wraps(ef_wraps *wraps) {
    free(wraps->parts);
    free(wraps->sides.items);
    free(wraps->rects);
    free(wraps->tree.nodes);
}

bool ef_next_cover(const ef_wraps *wraps, ef_overlaps *search) {
    while (ef_next_overlap(search)) {
        const ef_wrap *part = &wraps->parts[search->item];
        bool is_inside = true;
        for (size_t i = part->first_side; is_inside && i < part->end_side; i++) {
            ef_tangent_side side = wraps->sides.items[i];
            is_inside = ef_dot(ef_sub(side.start, search->rect.center), side.normal) >
                        wraps->scale * SURE_DEPTH;
        }
        if (is_inside) {
            return true;
        }
    }
    return false;
}

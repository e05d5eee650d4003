#include "flight/rocks.h"

#include <stdlib.h>

// More than any rounding of a distance between points within 1e9.
#define ROUNDING 1e-4
// Closes the seam between two rocks that touch.
#define SKIN 1e-6
#define FARTHEST 1e9

enum { FITS_PER_BUILD = 64 };

static ef_rock_shape shape_of(const ef_rock *rock) {
    ef_axes axes = ef_axes_of(rock->orientation);
    ef_vec3 x = ef_vec3_scale(axes.right, rock->half_extents.x);
    ef_vec3 y = ef_vec3_scale(axes.up, rock->half_extents.y);
    ef_vec3 z = ef_vec3_scale(axes.nose, rock->half_extents.z);
    return (ef_rock_shape){axes,
                           {fabs(x.x) + fabs(y.x) + fabs(z.x), fabs(x.y) + fabs(y.y) + fabs(z.y),
                            fabs(x.z) + fabs(y.z) + fabs(z.z)}};
}

static void fit(ef_rock_field *field) {
    double sizes = 0;
    for (size_t i = 0; i < field->tree.count; i++) {
        ef_vec3 center = field->rocks[i].center;
        ef_vec3 extents = field->shapes[i].extents;
        field->tree.boxes[i] =
            ef_box3_around(ef_vec3_sub(center, extents), ef_vec3_add(center, extents), 0);
        sizes += extents.x + extents.y + extents.z;
    }
    ef_fit_box_tree(&field->tree, FITS_PER_BUILD);
    field->fitted_at = field->travel;
    field->slack = 0.2 * sizes / (double)(field->tree.count + 1);
}

static void note_travel(ef_rock_field *field, double travel) {
    field->travel += travel;
    if (field->travel > FARTHEST) { // Start again, before the sum loses its precision.
        field->travel = 0;
        field->edition++;
        fit(field);
    } else if (field->travel - field->fitted_at > field->slack) {
        fit(field);
    }
}

bool ef_open_rock_field(ef_rock_field *field, ef_rock *rocks, size_t count) {
    *field = (ef_rock_field){rocks, calloc(count + 1, sizeof(ef_rock_shape)), .edition = 1};
    if (!field->shapes || !ef_allocate_box_tree(&field->tree, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        field->shapes[i] = shape_of(&rocks[i]);
        field->top_speed = ef_max(ef_vec3_length(rocks[i].velocity), field->top_speed);
        field->biggest = ef_max(ef_vec3_length(rocks[i].half_extents), field->biggest);
    }
    fit(field);
    return true;
}

void ef_close_rock_field(ef_rock_field *field) {
    ef_free_box_tree(&field->tree);
    free(field->shapes);
}

void ef_drift_rocks(ef_rock_field *field, double dt) {
    for (size_t i = 0; field->top_speed > 0 && i < field->tree.count; i++) {
        ef_rock *rock = &field->rocks[i];
        rock->center = ef_vec3_limit(ef_vec3_step(rock->center, rock->velocity, dt), FARTHEST);
    }
    note_travel(field, field->top_speed * dt);
}

static bool has_same_shape(const ef_rock *a, const ef_rock *b) {
    ef_quat p = a->orientation, q = b->orientation;
    ef_vec3 u = a->half_extents, v = b->half_extents;
    return (p.x == q.x) & (p.y == q.y) & (p.z == q.z) & (p.w == q.w) & (u.x == v.x) & (u.y == v.y) &
           (u.z == v.z);
}

void ef_update_rocks(ef_rock_field *field, const ef_rock *rocks) {
    double move_squared = 0;
    double speed_squared = 0;
    double sweep = 0; // The most that a point of a rock has moved by turning or growing.
    for (size_t i = 0; i < field->tree.count; i++) {
        const ef_rock *old = &field->rocks[i];
        move_squared = ef_max(ef_vec3_distance_squared(old->center, rocks[i].center), move_squared);
        speed_squared = ef_max(ef_vec3_dot(rocks[i].velocity, rocks[i].velocity), speed_squared);
        if (!has_same_shape(old, &rocks[i])) {
            ef_axes was = field->shapes[i].axes;
            field->shapes[i] = shape_of(&rocks[i]);
            ef_axes is = field->shapes[i].axes;
            ef_vec3 half = old->half_extents;
            field->biggest = ef_max(ef_vec3_length(rocks[i].half_extents), field->biggest);
            sweep = ef_max(half.x * ef_vec3_distance(was.right, is.right) +
                               half.y * ef_vec3_distance(was.up, is.up) +
                               half.z * ef_vec3_distance(was.nose, is.nose) +
                               ef_vec3_distance(half, rocks[i].half_extents),
                           sweep);
        }
        field->rocks[i] = rocks[i];
    }
    field->top_speed = sqrt(speed_squared);
    note_travel(field, sqrt(move_squared) + sweep);
}

ef_box3 ef_local_box(const ef_rock_field *field, size_t rock) {
    ef_vec3 center = ef_to_local(&field->shapes[rock].axes, field->rocks[rock].center);
    ef_vec3 half = field->rocks[rock].half_extents;
    return ef_box3_around(ef_vec3_sub(center, half), ef_vec3_add(center, half), 0);
}

double ef_gap_to_rock(const ef_rock_field *field, size_t rock, ef_vec3 point) {
    const ef_rock *own = &field->rocks[rock];
    ef_vec3 local = ef_to_local(&field->shapes[rock].axes, ef_vec3_sub(point, own->center));
    return ef_vec3_length((ef_vec3){ef_max(fabs(local.x) - own->half_extents.x, 0),
                                    ef_max(fabs(local.y) - own->half_extents.y, 0),
                                    ef_max(fabs(local.z) - own->half_extents.z, 0)});
}

static double search_margin(const ef_rock_field *field) {
    return field->travel - field->fitted_at + ROUNDING;
}

// Rocks keep their velocity, so one look serves a whole flight.
double ef_reach_among_rocks(ef_rock_field *field, ef_vec3 start, ef_vec3 direction, double range,
                            double speed) {
    double margin = search_margin(field) + field->top_speed * range / speed;
    size_t count =
        ef_find_boxes_along(&field->tree, start, ef_vec3_step(start, direction, range), margin);
    for (size_t i = 0; i < count; i++) {
        size_t rock = field->tree.found[i];
        const ef_axes *axes = &field->shapes[rock].axes;
        ef_box3 box = ef_local_box(field, rock);
        ef_vec3 relative = ef_vec3_step(direction, field->rocks[rock].velocity, -1 / speed);
        ef_box_entry entry =
            ef_enter_box(&box, SKIN, ef_to_local(axes, start), ef_to_local(axes, relative));
        range = ef_min(entry.fraction, range);
    }
    return ef_max(range, 0);
}

// `nearest` gets the least gap, or `reach` if there is no rock.
static ef_rock_list gather(ef_rock_field *field, ef_vec3 point, double reach, double *nearest) {
    uint32_t *found = field->tree.found;
    size_t candidates =
        ef_find_boxes(&field->tree, ef_box3_around(point, point, reach + search_margin(field)));
    size_t count = 0;
    *nearest = reach;
    for (size_t i = 0; i < candidates; i++) {
        double gap = ef_gap_to_rock(field, found[i], point);
        if (gap <= reach) {
            *nearest = ef_min(gap, *nearest);
            found[count++] = found[i];
        }
    }
    return (ef_rock_list){count, found};
}

ef_rock_list ef_find_rocks(ef_rock_field *field, ef_neighborhood *known, ef_vec3 point,
                           double reach, double slack) {
    reach += ROUNDING;
    double needed =
        ef_vec3_distance(point, known->center) + (field->travel - known->travel) + reach;
    if (needed > known->radius || known->edition != field->edition) {
        needed = reach;
        known->center = point;
        known->radius = reach + slack;
        known->travel = field->travel;
        known->edition = field->edition;
        ef_rock_list list = gather(field, point, known->radius, &known->clearing);
        known->count = list.count;
        if (list.count > EF_NEIGHBORHOOD_SIZE) {
            return list;
        }
        memcpy(known->indices, list.indices, list.count * sizeof(uint32_t));
    }
    if (known->count <= EF_NEIGHBORHOOD_SIZE || needed < known->clearing) {
        return (ef_rock_list){needed < known->clearing ? 0 : known->count, known->indices};
    }
    double nearest = 0;
    return gather(field, point, reach, &nearest);
}

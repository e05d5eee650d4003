#include "visibility/shadow_map.h"

#include <stdlib.h>

#include "geometry/sight.h"

// With the eye at least NEAREST of the coordinates' size from a shape, the slack in an exact test
// is about 1e-6 of any distance to it, or radians of bearing. The margins are ten times that or
// more.
#define NEAREST 1e-8
#define DISTANCE_MARGIN 1e-4
#define SECTOR_MARGIN 0.02 // At least 2e-5 radians.

// The points of a shape with the lowest and the highest bearing, relative to the eye.
typedef struct {
    ef_vec2 first, last;
} silhouette;

static silhouette silhouette_of(ef_shape shape, ef_vec2 eye) {
    shape.center = ef_sub(shape.center, eye);
    silhouette ends = {shape.center, shape.center};
    for (int i = 0; i < 4; i++) {
        ef_vec2 corner = ef_shape_corner(&shape, i);
        double sine = shape.radius / ef_length(corner);
        double cosine = sqrt(1 - sine * sine);
        ef_vec2 first = ef_rotate(corner, (ef_vec2){cosine * cosine, -cosine * sine});
        ef_vec2 last = ef_rotate(corner, (ef_vec2){cosine * cosine, cosine * sine});
        ends.first = ef_cross(ends.first, first) < 0 ? first : ends.first;
        ends.last = ef_cross(ends.last, last) > 0 ? last : ends.last;
    }
    return ends;
}

// A turn is added, so that a margin cannot make it negative.
static double position_of(ef_vec2 offset) {
    return ef_lane(ef_sector_position(ef_splat2(offset)), 0) + EF_SECTORS;
}

static void cast_shadow(ef_shadow_map *map, silhouette ends, double distance) {
    double low = position_of(ends.first);
    double high = position_of(ends.last);
    high += high < low - 1 ? EF_SECTORS : 0;
    // The chord between the ends is inside the shape, so nothing is seen beyond both.
    double farther = ef_max(ef_dot(ends.first, ends.first), ef_dot(ends.last, ends.last));
    float dark = (float)(farther * (1 + DISTANCE_MARGIN));
    float lit = (float)(distance * distance * (1 - DISTANCE_MARGIN));
    for (size_t i = (size_t)(low - SECTOR_MARGIN); i <= (size_t)(high + SECTOR_MARGIN); i++) {
        ef_sector *sector = &map->sectors[i % EF_SECTORS];
        sector->lit_within = lit < sector->lit_within ? lit : sector->lit_within;
    }
    for (size_t i = (size_t)(low + SECTOR_MARGIN) + 1; i < (size_t)(high - SECTOR_MARGIN); i++) {
        ef_sector *sector = &map->sectors[i % EF_SECTORS];
        sector->dark_beyond = dark < sector->dark_beyond ? dark : sector->dark_beyond;
    }
}

static void fill(ef_shadow_map *map, ef_sector sector) {
    for (size_t i = 0; i < EF_SECTORS; i++) {
        map->sectors[i] = sector;
    }
}

bool ef_build_shadow_map(ef_shadow_map *map, const ef_world *world, ef_vec2 eye, double max_range,
                         unsigned against) {
    if (!ef_is_clear(world, (ef_line){eye, eye, 0}, against, EF_NO_HULLS)) {
        fill(map, (ef_sector){-1, -1});
        return true;
    }
    fill(map, (ef_sector){FLT_MAX, FLT_MAX});
    double reach = ef_min(max_range * (1 + DISTANCE_MARGIN), 3 * EF_MAX_COORDINATE);
    ef_part_list near = {0};
    bool ok = ef_find_parts(world, (ef_line){eye, eye, reach}, against, &near);
    for (size_t i = 0; ok && i < near.count; i++) {
        const ef_shape *shape = &world->parts[near.items[i]].shape;
        double distance = ef_shape_distance(shape, eye);
        double scale = ef_magnitude(shape->center) + ef_magnitude(shape->half) + shape->radius;
        // The floor keeps a float from underflowing.
        if (distance < NEAREST * (scale + ef_magnitude(eye) + reach) + 1e-12) {
            fill(map, (ef_sector){-1, FLT_MAX});
            break;
        }
        cast_shadow(map, silhouette_of(*shape, eye), distance);
    }
    free(near.items);
    return ok;
}

#include "visibility/shadow_map.h"

#include <stdlib.h>

#include "math/trig.h"

// With the eye at least NEAREST of the coordinates' size from a shape, the slack in an exact test
// is about 1e-6 of any distance to it, or radians of bearing. The margins are ten times that or
// more.
#define NEAREST 1e-8
#define DISTANCE_MARGIN 1e-4
#define SECTOR_MARGIN 0.02   // At least 3e-5 radians.
#define LEAST_DISTANCE 1e-12 // Keeps float32 in range.

// From `first` to `last`, which may go on past EF_SECTORS.
typedef struct {
    int32_t first, last;
} sectors;

// For the sectors of one SIMD group, which starts at a multiple of its width.
EF_INLINE ef_ints are_among(int32_t first, sectors span) {
    ef_floats own = ef_count_from(first);
    return ef_both(ef_at_most((float)span.first, own), ef_at_most(own, (float)span.last));
}

EF_INLINE int32_t round_down(int32_t sector) {
    return sector & -EF_FLOAT_WIDTH;
}

EF_INLINE bool is_dark(const ef_shadow_map *map, sectors span, float nearness) {
    for (int32_t i = round_down(span.first); i <= span.last; i += EF_FLOAT_WIDTH) {
        ef_floats shade = ef_load_floats(map->shade + (i & (EF_SECTORS - 1)));
        if (ef_ints_bits(ef_both(are_among(i, span), ef_at_most(shade, nearness)))) {
            return false;
        }
    }
    return true;
}

// Sector positions, at most half a turn apart. A turn is added to both, so that a margin cannot
// make them negative.
typedef struct {
    ef_wide low, high;
} bearings;

EF_INLINE bearings bearings_between(ef_wide2 first, ef_wide2 last) {
    ef_wide low = ef_sector_position(first) + (double)EF_SECTORS;
    ef_wide high = ef_sector_position(last) + (double)EF_SECTORS;
    // Rounding may have swapped the ends of a shape that is seen edge on.
    return (bearings){low, high - ef_wide_round((high - low) * (1.0 / EF_SECTORS) - 0.25) *
                                      (double)EF_SECTORS};
}

EF_INLINE sectors sectors_touched(double low, double high) {
    return (sectors){(int32_t)(low - SECTOR_MARGIN), (int32_t)(high + SECTOR_MARGIN)};
}

EF_INLINE sectors sectors_covered(double low, double high) {
    return (sectors){(int32_t)(low + SECTOR_MARGIN) + 1, (int32_t)(high - SECTOR_MARGIN) - 1};
}

EF_INLINE float nearness_at(double distance) {
    return (float)(1 + DISTANCE_MARGIN) / (float)distance;
}

// Darkens what lies behind a chord, whose ends are relative to the eye. Along the ray to a point
// (x, y) of the unit diamond, the chord's nearness is the dot product of that point and `normal`.
EF_INLINE void cast_shadow(ef_shadow_map *map, sectors span, ef_vec2 first, ef_vec2 last) {
    ef_vec2 normal = ef_scale(ef_perpendicular(ef_sub(first, last)), 1 / ef_cross(first, last));
    double farther = ef_max(fabs(first.x) + fabs(first.y), fabs(last.x) + fabs(last.y));
    const ef_floats least = ef_splat_float((float)((1 - DISTANCE_MARGIN) / farther));
    // Half a sector's turn changes the nearness by no more than this, with the margin.
    const float doubt =
        (float)((fabs(normal.x) + fabs(normal.y)) * (2.0 / EF_SECTORS + DISTANCE_MARGIN));
    for (int32_t i = round_down(span.first); i <= span.last; i += EF_FLOAT_WIDTH) {
        int32_t place = i & (EF_SECTORS - 1);
        ef_floats from_north =
            ef_times(ef_minus((EF_SECTORS - 1) / 2.0F, ef_count_from(place)), 4.0F / EF_SECTORS);
        ef_floats y = ef_minus(1.0F, ef_floats_abs(from_north));
        ef_floats x = ef_floats_times_sign(ef_minus(1.0F, ef_floats_abs(y)), from_north);
        ef_floats nearness = ef_plus(ef_times(x, (float)normal.x), ef_times(y, (float)normal.y));
        ef_floats shade =
            ef_floats_where(are_among(i, span), ef_floats_max(ef_minus(nearness, doubt), least));
        ef_store_floats(map->shade + place,
                        ef_floats_max(shade, ef_load_floats(map->shade + place)));
    }
}

// How some shapes look from the eye.
typedef struct {
    ef_wide2 first, last; // The points with the lowest and the highest bearing.
    ef_wide distance;
    ef_wide nearest; // At most |x| + |y| for any point.
} silhouettes;

// The point of a shape that the eye sees at its edge: the last for a `side` of 1, or the first for
// -1. `eye` is in the shape's frame, and the result is relative to the eye, on the world's axes.
EF_INLINE ef_wide2 edge_of(ef_wide_shape shape, ef_wide2 eye, double side) {
    ef_mask is_beside = ef_wide_abs(eye.y) > shape.half.y + shape.radius;
    ef_mask is_beyond = ef_wide_abs(eye.x) > shape.half.x + shape.radius;
    ef_wide2 corner = {
        ef_wide_copysign(shape.half.x, ef_select(is_beside, side * eye.y, eye.x)) - eye.x,
        ef_wide_copysign(shape.half.y, ef_select(is_beyond, -side * eye.x, eye.y)) - eye.y};
    if (ef_any(shape.radius > 0.0)) {
        ef_wide sine_squared = shape.radius * shape.radius / ef_wide2_dot(corner, corner);
        ef_wide aside = ef_wide_sqrt(sine_squared - sine_squared * sine_squared);
        corner = ef_wide2_unrotate(corner, (ef_wide2){1.0 - sine_squared, -side * aside});
    }
    return ef_wide2_unrotate(corner, (ef_wide2){shape.axis.x, -shape.axis.y});
}

EF_INLINE silhouettes silhouettes_of(ef_wide_shape shape, ef_vec2 origin) {
    const ef_wide zero = ef_splat(0);
    ef_wide2 offset = ef_wide2_sub(ef_splat2(origin), shape.center);
    ef_wide2 eye = ef_wide2_unrotate(offset, shape.axis);
    ef_wide2 beyond = {ef_wide_max(ef_wide_abs(eye.x) - shape.half.x, zero),
                       ef_wide_max(ef_wide_abs(eye.y) - shape.half.y, zero)};
    ef_wide distance = ef_wide_sqrt(ef_wide2_dot(beyond, beyond)) - shape.radius;
    ef_wide2 axis = {ef_wide_abs(shape.axis.x), ef_wide_abs(shape.axis.y)};
    ef_wide2 reach = {axis.x * shape.half.x + axis.y * shape.half.y + shape.radius,
                      axis.y * shape.half.x + axis.x * shape.half.y + shape.radius};
    ef_wide to_bounds = ef_wide_max(ef_wide_abs(offset.x) - reach.x, zero) +
                        ef_wide_max(ef_wide_abs(offset.y) - reach.y, zero);
    return (silhouettes){edge_of(shape, eye, -1), edge_of(shape, eye, 1), distance,
                         ef_wide_max(to_bounds, distance)};
}

typedef struct {
    ef_shadow_map *map;
    const ef_part *parts;
    ef_vec2 eye;
    double reach;
    unsigned against;
    uint8_t *met; // A bit for each part that has been added, since several cells list it.
} map_builder;

// Adds up to EF_WIDTH parts, for which the list of casters has room.
EF_INLINE void add_parts(const map_builder *own, const uint32_t *parts, size_t count) {
    const ef_shape *shapes[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        shapes[lane] = &own->parts[parts[ef_min_size(lane, count - 1)]].shape;
    }
    ef_wide_shape shape = ef_gather_shapes(shapes);
    silhouettes seen = silhouettes_of(shape, own->eye);
    bearings span = bearings_between(seen.first, seen.last);
    ef_wide scale = ef_wide2_magnitude(shape.center) + ef_wide2_magnitude(shape.half) +
                    shape.radius + (ef_magnitude(own->eye) + own->reach);
    unsigned too_near = ef_mask_bits(seen.distance < NEAREST * scale + LEAST_DISTANCE);
    ef_shadow_map *map = own->map;
    for (size_t lane = 0; lane < count; lane++) {
        double distance = ef_lane(seen.distance, lane);
        if (too_near >> lane & 1) {
            map->casters.items[map->casters.count++] =
                (ef_caster){parts[lane], 0, EF_SECTORS - 1, -1};
            continue;
        }
        sectors touched = sectors_touched(ef_lane(span.low, lane), ef_lane(span.high, lane));
        float nearness = nearness_at(ef_lane(seen.nearest, lane));
        if (distance > own->reach || is_dark(map, touched, nearness)) {
            continue;
        }
        map->casters.items[map->casters.count++] =
            (ef_caster){parts[lane], (uint16_t)touched.first, (uint16_t)touched.last,
                        (float)(distance * distance * (1 - DISTANCE_MARGIN))};
        // The chord between its edges is inside the shape.
        sectors covered = sectors_covered(ef_lane(span.low, lane), ef_lane(span.high, lane));
        if (covered.first <= covered.last) {
            cast_shadow(map, covered, ef_lane2(seen.first, lane), ef_lane2(seen.last, lane));
        }
    }
}

static bool add_cell(const map_builder *own, const ef_grid *grid, int32_t packet) {
    do {
        uint32_t fresh[EF_PACKET_SIZE] = {0};
        size_t count = 0;
        unsigned lanes = grid->packets[packet].blocking[own->against];
        for (unsigned lane = 0; lane < EF_PACKET_SIZE; lane++) {
            uint32_t part = ef_part_in(grid, packet, lane); // An empty lane has part 0.
            unsigned bit = (lanes >> lane & 1) << part % 8;
            fresh[count] = part;
            count += (bit & ~(unsigned)own->met[part / 8]) != 0;
            own->met[part / 8] |= (uint8_t)bit;
        }
        if (!EF_RESERVE(own->map->casters, count)) {
            return false;
        }
        for (size_t i = 0; i < count; i += EF_WIDTH) {
            add_parts(own, fresh + i, ef_min_size(count - i, EF_WIDTH));
        }
        packet = grid->packets[packet].overflow;
    } while (packet);
    return true;
}

// How the quarters of a block of cells look from the eye.
typedef struct {
    double low[4], high[4]; // Sector positions.
    double nearest[4];      // The least |x| + |y|, or infinity if it is out of range.
} quadrants;

// `low` and `high` are the corners of EF_WIDTH blocks, relative to the eye.
EF_INLINE void look_at_blocks(quadrants *seen, size_t first, ef_wide2 low, ef_wide2 high,
                              double reach) {
    const ef_wide zero = ef_splat(0);
    ef_wide2 gap = {ef_wide_max(ef_wide_max(low.x, -high.x), zero),
                    ef_wide_max(ef_wide_max(low.y, -high.y), zero)};
    // A block above the eye starts at its right side and ends at its left. One that is level with
    // the eye does both at its near side.
    ef_wide near_x = ef_select(high.x < 0.0, high.x, low.x);
    ef_wide near_y = ef_select(high.y < 0.0, high.y, low.y);
    ef_wide2 start = {ef_select(low.y > 0.0, high.x, ef_select(high.y < 0.0, low.x, near_x)),
                      ef_select(low.x > 0.0, low.y, ef_select(high.x < 0.0, high.y, near_y))};
    ef_wide2 end = {ef_select(low.y > 0.0, low.x, ef_select(high.y < 0.0, high.x, near_x)),
                    ef_select(low.x > 0.0, high.y, ef_select(high.x < 0.0, low.y, near_y))};
    bearings span = bearings_between(start, end);
    *(ef_wide *)(seen->low + first) = span.low;
    *(ef_wide *)(seen->high + first) = span.high;
    *(ef_wide *)(seen->nearest + first) =
        ef_select(ef_wide2_dot(gap, gap) > reach * reach, ef_splat(EF_INF), gap.x + gap.y);
}

// Columns or rows of cells, from `low` to below `high`.
typedef struct {
    int32_t low, high;
} band;

// A grid's cells along one axis, relative to the eye.
typedef struct {
    double origin, size, padding;
    double eye; // In cells.
} grid_axis;

// A band in two halves, of which either may be empty. The one on the eye's side is first.
typedef struct {
    band halves[2];
} cut;

EF_INLINE cut cut_band(band whole, const grid_axis *axis) {
    int32_t middle = (whole.low + whole.high) / 2;
    int32_t swap = -(int32_t)(axis->eye >= middle);
    int32_t low = (middle - whole.low) & swap;
    int32_t high = (whole.high - middle) & swap;
    return (cut){{{whole.low + low, middle + high}, {middle - low, whole.high - high}}};
}

// The sides of the quarters from `first` on, which take the halves in turn, `period` at a time.
EF_INLINE ef_wide_span sides_of(cut both, const grid_axis *axis, size_t first, size_t period) {
    double sides[2][EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        sides[0][lane] = both.halves[(first + lane) / period % 2].low;
        sides[1][lane] = both.halves[(first + lane) / period % 2].high;
    }
    return (ef_wide_span){ef_wide_gather(sides[0], 1) * axis->size + (axis->origin - axis->padding),
                          ef_wide_gather(sides[1], 1) * axis->size +
                              (axis->origin + axis->padding)};
}

// Quartering a block and taking the eye's side first puts each cell after all that can hide it.
static bool add_cells(const map_builder *own, const ef_grid *grid, const grid_axis *axes,
                      band columns, band rows) {
    const cut x = cut_band(columns, &axes[0]);
    const cut y = cut_band(rows, &axes[1]);
    quadrants seen;
    for (size_t i = 0; i < 4; i += EF_WIDTH) {
        ef_wide_span across = sides_of(x, &axes[0], i, 1);
        ef_wide_span along = sides_of(y, &axes[1], i, 2);
        look_at_blocks(&seen, i, (ef_wide2){across.enter, along.enter},
                       (ef_wide2){across.leave, along.leave}, own->reach);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < 4; i++) {
        band across = x.halves[i % 2];
        band along = y.halves[i / 2];
        int32_t count = (across.high - across.low) * (along.high - along.low);
        if (count == 0 || seen.nearest[i] == EF_INF ||
            (seen.nearest[i] >= LEAST_DISTANCE &&
             is_dark(own->map, sectors_touched(seen.low[i], seen.high[i]),
                     nearness_at(seen.nearest[i])))) {
            continue;
        }
        ok = count == 1 ? add_cell(own, grid, along.low * grid->columns + across.low)
                        : add_cells(own, grid, axes, across, along);
    }
    return ok;
}

static double distance_to(const ef_index *node, ef_vec2 point) {
    return ef_distance(ef_clamp_to_bounds(point, node->grid.bounds), point);
}

static bool add_node(const map_builder *own, const ef_index *node) {
    const ef_grid *grid = &node->grid;
    if (grid->packets) {
        double size = 1 / grid->cells_per_unit;
        double padding = EF_CELL_PADDING * size + EF_INDEX_FUZZ * ef_magnitude(own->eye);
        ef_vec2 origin = ef_sub(grid->bounds.low, own->eye);
        ef_vec2 eye = ef_to_cells(grid, own->eye);
        const grid_axis axes[] = {{origin.x, size, padding, eye.x},
                                  {origin.y, size, padding, eye.y}};
        return add_cells(own, grid, axes, (band){0, grid->columns}, (band){0, grid->rows});
    }
    if (!node->halves) {
        return true;
    }
    int near = distance_to(&node->halves[1], own->eye) < distance_to(&node->halves[0], own->eye);
    return distance_to(node, own->eye) > own->reach ||
           (add_node(own, &node->halves[near]) && add_node(own, &node->halves[!near]));
}

// Whatever is outside the cone starts in the dark.
static void light_the_cone(ef_shadow_map *map, const ef_view *view) {
    memset(map->shade, 0, sizeof map->shade);
    if (view->fov > 0.99 * EF_TAU) {
        return;
    }
    ef_vec2 facing = ef_direction(view->heading);
    ef_vec2 edge = ef_direction(view->fov / 2 + 1e-3);
    double low = ef_lane(ef_sector_position(ef_splat2(ef_rotate(edge, facing))), 0);
    double high = ef_lane(ef_sector_position(ef_splat2(ef_unrotate(facing, edge))), 0);
    sectors outside = sectors_covered(low, high < low ? high + EF_SECTORS : high);
    for (int32_t i = outside.first; i <= outside.last; i++) {
        map->shade[i & (EF_SECTORS - 1)] = FLT_MAX;
    }
}

bool ef_build_shadow_map(ef_shadow_map *map, const ef_world *world, const ef_view *view) {
    light_the_cone(map, view);
    map->casters.count = 0;
    double reach = ef_min(view->max_range * (1 + DISTANCE_MARGIN), 3 * EF_MAX_COORDINATE);
    map_builder own = {map,   world->parts,  view->origin,
                       reach, view->against, calloc(world->part_count / 8 + 1, 1)};
    bool ok = own.met && add_node(&own, &world->index);
    free(own.met);
    return ok;
}

void ef_find_light(const ef_shadow_map *map, float lit_within[EF_SECTORS]) {
    const ef_floats everything = ef_splat_float(FLT_MAX);
    for (size_t i = 0; i < EF_SECTORS; i += EF_FLOAT_WIDTH) {
        ef_store_floats(lit_within + i, everything);
    }
    for (size_t k = 0; k < map->casters.count; k++) {
        ef_caster caster = map->casters.items[k];
        sectors span = {caster.first_sector, caster.last_sector};
        for (int32_t i = round_down(span.first); i <= span.last; i += EF_FLOAT_WIDTH) {
            float *lit = lit_within + (i & (EF_SECTORS - 1));
            ef_ints among = are_among(i, span);
            ef_floats own = ef_plus(ef_floats_where(among, ef_splat_float(caster.lit_within)),
                                    ef_as_floats(ef_unless(ef_as_ints(everything), among)));
            ef_store_floats(lit, ef_floats_min(own, ef_load_floats(lit)));
        }
    }
}

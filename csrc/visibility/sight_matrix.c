// The lines from one eye pass the same few obstacles. So those are gathered once, and each is
// tested against all of the lines at a time. As in a packet, float32 decides only what it can
// prove.
#include "visibility/sight_matrix.h"

#include <string.h>

// With more cells or shapes than this, it is quicker to trace each line through the index.
enum { MAX_CELLS = 64, MAX_SHAPES = 160, SLOTS = MAX_SHAPES + EF_PACKET_SIZE };

typedef struct {
    const ef_part *parts;
    const ef_vec2 *eyes, *points;
    size_t eye_count;
    // Of the points, with the last one repeated.
    double x[EF_SIGHT_MATRIX_SIZE], y[EF_SIGHT_MATRIX_SIZE];
    ef_bounds spread, extent; // Of the points, and of the lines.
    double fuzz;
    uint32_t clear[EF_SIGHT_MATRIX_SIZE]; // For each eye, a bit for each point that it may see.
} matrix_query;

// The points and the shapes around them, in the cells of one grid.
typedef struct {
    float x[EF_SIGHT_MATRIX_SIZE], y[EF_SIGHT_MATRIX_SIZE];
    ef_bounds spread;
    float margin;
    size_t count;
    float center_x[SLOTS], center_y[SLOTS], axis_x[SLOTS], axis_y[SLOTS];
    float half_x[SLOTS], half_y[SLOTS], radius[SLOTS];
    float reach_x[SLOTS], reach_y[SLOTS]; // Half of a shape's bounds, with the margin.
    uint32_t parts[SLOTS];
} scene;

// Half of each line from one eye.
typedef struct {
    float eye_x, eye_y;
    float half_x[EF_SIGHT_MATRIX_SIZE], half_y[EF_SIGHT_MATRIX_SIZE];
    float inverse_squared[EF_SIGHT_MATRIX_SIZE]; // 1 / its length squared.
    float inverse_bound[EF_SIGHT_MATRIX_SIZE];   // At most 1 / its length.
} sight_lines;

typedef struct {
    float x, y, half_x, half_y;
} window;

EF_INLINE window window_of(ef_bounds bounds) {
    ef_vec2 half = ef_scale(ef_sub(bounds.high, bounds.low), 0.5);
    ef_vec2 middle = ef_add(bounds.low, half);
    return (window){(float)middle.x, (float)middle.y, (float)half.x, (float)half.y};
}

EF_INLINE unsigned reach_into(window area, ef_floats x, ef_floats y, ef_floats reach_x,
                              ef_floats reach_y) {
    return ef_ints_bits(
        ef_both(ef_at_most(ef_floats_abs(ef_minus(x, area.x)), ef_plus(reach_x, area.half_x)),
                ef_at_most(ef_floats_abs(ef_minus(y, area.y)), ef_plus(reach_y, area.half_y))));
}

// The cells that the lines may cross, and the one being read.
typedef struct {
    window extent;
    ef_cell_range columns, rows;
    int32_t column, row;
} sweep;

EF_INLINE ef_ints are_among(ef_floats cell, ef_cell_range range) {
    return ef_both(ef_at_most((float)range.first, cell), ef_at_most(cell, (float)range.last));
}

// A shape is listed in several cells. If the sweep includes the cell of its centre, only that cell
// gathers it. Returns the lanes to skip.
EF_INLINE unsigned left_to_another(const sweep *cells, ef_floats x, ef_floats y) {
    ef_floats column = ef_to_floats(ef_truncate(x));
    ef_floats row = ef_to_floats(ef_truncate(y));
    ef_ints swept = ef_both(are_among(column, cells->columns), are_among(row, cells->rows));
    ef_ints here =
        ef_both(ef_equal(column, (float)cells->column), ef_equal(row, (float)cells->row));
    return ef_ints_bits(ef_unless(swept, here));
}

EF_INLINE void gather_packet(scene *view, const ef_grid *grid, int32_t index, const sweep *cells) {
    const ef_packet *packet = &grid->packets[index];
    for (unsigned first = 0; first < EF_PACKET_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats x = ef_load_floats(packet->center_x + first);
        ef_floats y = ef_load_floats(packet->center_y + first);
        ef_floats cosine = ef_floats_abs(ef_load_floats(packet->axis_x + first));
        ef_floats sine = ef_floats_abs(ef_load_floats(packet->axis_y + first));
        ef_floats half_x = ef_load_floats(packet->half_x + first);
        ef_floats half_y = ef_load_floats(packet->half_y + first);
        ef_floats rim = ef_plus(ef_load_floats(packet->radius + first), view->margin);
        ef_floats reach_x = ef_plus(ef_floats_dot(cosine, sine, half_x, half_y), rim);
        ef_floats reach_y = ef_plus(ef_floats_dot(sine, cosine, half_x, half_y), rim);
        ef_packing packing = ef_pack_lanes(reach_into(cells->extent, x, y, reach_x, reach_y) &
                                           ~left_to_another(cells, x, y) &
                                           (unsigned)packet->blocking[EF_BLOCKS_SIGHT] >> first);
        size_t at = view->count;
        ef_move_lanes(view->center_x + at, packet->center_x + first, packing);
        ef_move_lanes(view->center_y + at, packet->center_y + first, packing);
        ef_move_lanes(view->axis_x + at, packet->axis_x + first, packing);
        ef_move_lanes(view->axis_y + at, packet->axis_y + first, packing);
        ef_move_lanes(view->half_x + at, packet->half_x + first, packing);
        ef_move_lanes(view->half_y + at, packet->half_y + first, packing);
        ef_move_lanes(view->radius + at, packet->radius + first, packing);
        ef_store_packed(view->reach_x + at, reach_x, packing);
        ef_store_packed(view->reach_y + at, reach_y, packing);
        ef_move_lanes(view->parts + at, packet->parts + first, packing);
        view->count = at + packing.count;
    }
}

static ef_bounds in_cells(const ef_grid *grid, ef_bounds bounds) {
    return (ef_bounds){ef_to_cells(grid, bounds.low), ef_to_cells(grid, bounds.high)};
}

// Returns false if there is too much to gather, or the lines are too long for float32.
static bool set_scene(scene *view, const ef_grid *grid, const matrix_query *asked) {
    ef_bounds extent = in_cells(grid, asked->extent);
    double side = ef_max(ef_max(ef_magnitude(extent.low), ef_magnitude(extent.high)),
                         ef_max(grid->columns, grid->rows));
    // A test rounds some twenty times, on numbers of up to twice the side.
    double margin = 0x1p-17 * side + grid->margin + asked->fuzz * grid->cells_per_unit;
    if (margin > 1) {
        return false;
    }
    sweep cells = {window_of(extent),
                   ef_cells_between(extent.low.x, extent.high.x, margin, grid->columns),
                   ef_cells_between(extent.low.y, extent.high.y, margin, grid->rows)};
    int32_t columns = cells.columns.last - cells.columns.first + 1;
    if (columns * (cells.rows.last - cells.rows.first + 1) > MAX_CELLS) {
        return false;
    }
    view->margin = (float)margin;
    view->count = 0;
    for (cells.row = cells.rows.first; cells.row <= cells.rows.last; cells.row++) {
        for (cells.column = cells.columns.first; cells.column <= cells.columns.last;
             cells.column++) {
            int32_t packet = cells.row * grid->columns + cells.column;
            do {
                gather_packet(view, grid, packet, &cells);
                packet = grid->packets[packet].overflow;
                if (view->count > MAX_SHAPES) {
                    return false;
                }
            } while (packet);
        }
    }
    // What the last wide load reads past the end touches nothing.
    float *loaded[] = {view->center_x, view->center_y, view->half_x,
                       view->half_y,   view->reach_x,  view->reach_y};
    for (size_t i = 0; i < EF_COUNT_OF(loaded); i++) {
        ef_store_floats(loaded[i] + view->count, ef_splat_float(-0x1p40F));
    }
    view->spread = in_cells(grid, asked->spread);
    for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i++) {
        view->x[i] = (float)((asked->x[i] - grid->bounds.low.x) * grid->cells_per_unit);
        view->y[i] = (float)((asked->y[i] - grid->bounds.low.y) * grid->cells_per_unit);
    }
    return true;
}

EF_INLINE ef_verdict test_circle(const scene *view, size_t index, const sight_lines *lines) {
    const ef_floats x = ef_splat_float(view->center_x[index] - lines->eye_x);
    const ef_floats y = ef_splat_float(view->center_y[index] - lines->eye_y);
    float outer = view->radius[index] + view->margin;
    float inner = view->radius[index] - view->margin;
    ef_verdict verdict = {0, 0};
    for (unsigned first = 0; first < EF_SIGHT_MATRIX_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats half_x = ef_load_floats(lines->half_x + first);
        ef_floats half_y = ef_load_floats(lines->half_y + first);
        ef_floats along = ef_times(ef_floats_dot(x, y, half_x, half_y),
                                   ef_load_floats(lines->inverse_squared + first));
        along = ef_floats_min(ef_floats_max(along, ef_splat_float(0)), ef_splat_float(2));
        ef_floats miss_x = ef_sub_product(x, along, half_x);
        ef_floats miss_y = ef_sub_product(y, along, half_y);
        ef_floats squared = ef_floats_dot(miss_x, miss_y, miss_x, miss_y);
        verdict.near |= ef_ints_bits(ef_at_most(squared, outer * outer)) << first;
        verdict.touched |= ef_ints_bits(ef_below(squared, inner > 0 ? inner * inner : 0)) << first;
    }
    return verdict;
}

// By the gap between each line and the box inside the radius, on the three separating axes.
EF_INLINE ef_verdict test_box(const scene *view, size_t index, const sight_lines *lines) {
    const ef_floats axis_x = ef_splat_float(view->axis_x[index]);
    const ef_floats axis_y = ef_splat_float(view->axis_y[index]);
    const ef_floats length = ef_splat_float(view->half_x[index]);
    const ef_floats width = ef_splat_float(view->half_y[index]);
    const ef_floats x = ef_splat_float(lines->eye_x - view->center_x[index]);
    const ef_floats y = ef_splat_float(lines->eye_y - view->center_y[index]);
    const ef_floats eye_along = ef_floats_dot(axis_x, axis_y, x, y);
    const ef_floats eye_across = ef_floats_cross(axis_x, axis_y, x, y);
    const float outer = view->radius[index] + view->margin;
    ef_verdict verdict = {0, 0};
    for (unsigned first = 0; first < EF_SIGHT_MATRIX_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats half_x = ef_load_floats(lines->half_x + first);
        ef_floats half_y = ef_load_floats(lines->half_y + first);
        ef_floats along = ef_floats_dot(axis_x, axis_y, half_x, half_y);
        ef_floats across = ef_floats_cross(axis_x, axis_y, half_x, half_y);
        ef_floats run = ef_floats_abs(along);
        ef_floats rise = ef_floats_abs(across);
        ef_floats off_the_end =
            ef_minus(ef_floats_abs(ef_plus(eye_along, along)), ef_plus(run, length));
        ef_floats off_the_side =
            ef_minus(ef_floats_abs(ef_plus(eye_across, across)), ef_plus(rise, width));
        ef_floats aside = ef_floats_abs(ef_floats_cross(eye_along, eye_across, along, across));
        ef_floats off_the_line = ef_minus(aside, ef_floats_dot(length, width, rise, run));
        ef_floats gap =
            ef_floats_max(ef_floats_max(off_the_end, off_the_side),
                          ef_times(off_the_line, ef_load_floats(lines->inverse_bound + first)));
        verdict.near |= ef_ints_bits(ef_at_most(gap, outer)) << first;
        verdict.touched |= ef_ints_bits(ef_below(gap, -view->margin)) << first;
    }
    return verdict;
}

EF_INLINE void spread_lines(sight_lines *lines, const scene *view, ef_vec2 eye) {
    lines->eye_x = (float)eye.x;
    lines->eye_y = (float)eye.y;
    for (unsigned first = 0; first < EF_SIGHT_MATRIX_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats x = ef_times(0.5F, ef_minus(ef_load_floats(view->x + first), (float)eye.x));
        ef_floats y = ef_times(0.5F, ef_minus(ef_load_floats(view->y + first), (float)eye.y));
        ef_store_floats(lines->half_x + first, x);
        ef_store_floats(lines->half_y + first, y);
        ef_floats size = ef_plus(ef_floats_abs(x), ef_floats_abs(y));
        // The floors matter only for lines far shorter than the margin.
        ef_store_floats(lines->inverse_squared + first,
                        ef_over(1.0F, ef_plus(ef_floats_dot(x, y, x, y), 1e-30F)));
        ef_store_floats(lines->inverse_bound + first, ef_over(1.0F, ef_plus(size, 1e-15F)));
    }
}

EF_INLINE uint32_t settle(const matrix_query *asked, size_t eye, uint32_t part, ef_verdict verdict,
                          uint32_t clear) {
    clear &= ~verdict.touched;
    for (uint32_t doubts = verdict.near & clear; doubts; doubts &= doubts - 1) {
        unsigned lane = ef_lowest_bit(doubts);
        ef_line line = {asked->eyes[eye], asked->points[lane], 0};
        clear ^= (uint32_t)ef_line_touches(&asked->parts[part].shape, line) << lane;
    }
    return clear;
}

static void look_from(matrix_query *asked, size_t eye, const scene *view, ef_vec2 at) {
    sight_lines lines;
    spread_lines(&lines, view, at);
    window extent = window_of(ef_bounds_union(view->spread, (ef_bounds){at, at}));
    uint32_t clear = asked->clear[eye];
    for (size_t base = 0; base < view->count && clear; base += 32) {
        uint32_t near = 0;
        uint32_t round = 0;
        for (size_t i = base; i < ef_min_size(base + 32, view->count); i += EF_FLOAT_WIDTH) {
            near |= reach_into(extent, ef_load_floats(view->center_x + i),
                               ef_load_floats(view->center_y + i),
                               ef_load_floats(view->reach_x + i), ef_load_floats(view->reach_y + i))
                    << (i - base);
            ef_floats size =
                ef_plus(ef_load_floats(view->half_x + i), ef_load_floats(view->half_y + i));
            round |= ef_ints_bits(ef_equal(size, 0.0F)) << (i - base);
        }
        // A loop for each kind, since a branch on the kind could not be predicted.
        for (uint32_t boxes = near & ~round; boxes; boxes &= boxes - 1) {
            size_t i = base + ef_lowest_bit(boxes);
            clear = settle(asked, eye, view->parts[i], test_box(view, i, &lines), clear);
        }
        for (uint32_t circles = near & round; circles; circles &= circles - 1) {
            size_t i = base + ef_lowest_bit(circles);
            clear = settle(asked, eye, view->parts[i], test_circle(view, i, &lines), clear);
        }
    }
    asked->clear[eye] = clear;
}

// Returns false if the lines should be traced one by one instead.
static bool look_through(const ef_index *node, matrix_query *asked) {
    if (!ef_bounds_overlap(node->grid.bounds, ef_bounds_grow(asked->extent, asked->fuzz))) {
        return true;
    }
    if (node->halves) {
        return look_through(&node->halves[0], asked) && look_through(&node->halves[1], asked);
    }
    scene view;
    if (!set_scene(&view, &node->grid, asked)) {
        return false;
    }
    for (size_t eye = 0; eye < asked->eye_count; eye++) {
        if (asked->clear[eye]) {
            look_from(asked, eye, &view, ef_to_cells(&node->grid, asked->eyes[eye]));
        }
    }
    return true;
}

static void trace_each_line(const ef_world *world, unsigned against, const ef_vec2 *eyes,
                            size_t eye_count, const ef_vec2 *points, size_t point_count,
                            uint32_t *viewers) {
    enum { EYES = 8 };
    for (size_t first = 0; first < eye_count; first += EYES) {
        ef_vec2 starts[EYES * EF_SIGHT_MATRIX_SIZE];
        ef_vec2 ends[EYES * EF_SIGHT_MATRIX_SIZE];
        bool clear[EYES * EF_SIGHT_MATRIX_SIZE];
        size_t count = 0;
        for (size_t eye = first; eye < ef_min_size(first + EYES, eye_count); eye++) {
            for (size_t i = 0; i < point_count; i++, count++) {
                starts[count] = points[i];
                ends[count] = eyes[eye];
                clear[count] = true;
            }
        }
        ef_lines lines = {ef_points(starts), ef_points(ends), .against = against};
        ef_keep_clear(world, count, &lines, clear);
        for (size_t line = 0; line < count;) {
            for (size_t i = 0; i < point_count; i++) {
                viewers[i] += clear[line++];
            }
        }
    }
}

static void read_points(matrix_query *asked, size_t count) {
    ef_wide2 low = ef_splat2(asked->points[0]);
    ef_wide2 high = low;
    for (size_t first = 0; first < EF_SIGHT_MATRIX_SIZE; first += EF_WIDTH) {
        const double *rows[EF_WIDTH];
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            rows[lane] = &asked->points[ef_min_size(first + lane, count - 1)].x;
        }
        ef_wide2 points = ef_gather2(rows, 0);
        ef_store(asked->x, ef_lanes_at(first, EF_SIGHT_MATRIX_SIZE), points.x);
        ef_store(asked->y, ef_lanes_at(first, EF_SIGHT_MATRIX_SIZE), points.y);
        low = (ef_wide2){ef_wide_min(low.x, points.x), ef_wide_min(low.y, points.y)};
        high = (ef_wide2){ef_wide_max(high.x, points.x), ef_wide_max(high.y, points.y)};
    }
    asked->spread = (ef_bounds){{-ef_highest_lane(-low.x), -ef_highest_lane(-low.y)},
                                {ef_highest_lane(high.x), ef_highest_lane(high.y)}};
}

static void read_eyes(matrix_query *asked, const ef_world *world, size_t point_count) {
    ef_bounds extent = asked->spread;
    for (size_t i = 0; i < asked->eye_count; i++) {
        // A line that touches no edge of a polygon has both ends inside it, or neither.
        ef_vec2 eye = asked->eyes[i];
        bool blind = ef_is_absent(eye) || (world->polygon_count &&
                                           ef_enclosing_obstacle(world, eye, EF_BLOCKS_SIGHT) >= 0);
        asked->clear[i] = blind ? 0 : UINT32_MAX >> (32 - point_count);
        extent = blind ? extent : ef_bounds_union(extent, (ef_bounds){eye, eye});
    }
    asked->extent = extent;
    asked->fuzz = EF_INDEX_FUZZ * ef_max(ef_magnitude(extent.low), ef_magnitude(extent.high));
}

void ef_count_viewers(const ef_world *world, unsigned against, const ef_vec2 *eyes,
                      size_t eye_count, const ef_vec2 *points, size_t point_count,
                      uint32_t viewers[EF_SIGHT_MATRIX_SIZE]) {
    memset(viewers, 0, EF_SIGHT_MATRIX_SIZE * sizeof *viewers);
    if (point_count == 0) {
        return;
    }
    matrix_query asked; // Left uninitialised, since it is large.
    asked.parts = world->parts;
    asked.eyes = eyes;
    asked.eye_count = eye_count;
    asked.points = points;
    read_points(&asked, point_count);
    read_eyes(&asked, world, point_count);
    if (against != EF_BLOCKS_SIGHT || !look_through(&world->index, &asked)) {
        trace_each_line(world, against, eyes, eye_count, points, point_count, viewers);
        return;
    }
    for (size_t eye = 0; eye < eye_count; eye++) {
        for (uint32_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i++) {
            viewers[i] += asked.clear[eye] >> i & 1U;
        }
    }
}

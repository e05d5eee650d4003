// Checks and packs shapes.
#include "batch/world.h"

// Shapes reach Python as rows of their constructor's arguments, side by side.
static ef_failure pack_rows(const ef_block *block, const size_t *sizes) {
    double *out = block->out[0];
    for (size_t row = 0; row < block->rows; row++) {
        for (size_t i = 0; sizes[i]; out += sizes[i++]) {
            memcpy(out, ef_row(block->in[i], row), sizes[i] * sizeof *out);
        }
    }
    return NULL;
}

static ef_failure pack_two_pairs_and_a_number(const ef_block *block) {
    return pack_rows(block, (const size_t[]){2, 2, 1, 0});
}

static ef_failure pack_a_pair_and_a_number(const ef_block *block) {
    return pack_rows(block, (const size_t[]){2, 1, 0});
}

static ef_failure pack_a_pair(const ef_block *block) {
    return pack_rows(block, (const size_t[]){2, 0});
}

const ef_function ef_batch_pack_boxes = {
    "pack_boxes",
    pack_two_pairs_and_a_number,
    .operands = {{"center", "2", &ef_fixed_point},
                 {"size", "2", &ef_size, .owner = "center"},
                 {"angle", "", &ef_fixed_angle, .owner = "center"}},
    .results = {{EF_FLOAT64, "5"}},
};

const ef_function ef_batch_pack_circles = {
    "pack_circles",
    pack_a_pair_and_a_number,
    .operands = {{"center", "2", &ef_fixed_point}, {"radius", "", &ef_size, .owner = "center"}},
    .results = {{EF_FLOAT64, "3"}},
};

const ef_function ef_batch_pack_walls = {
    "pack_walls",
    pack_two_pairs_and_a_number,
    .operands = {{"start", "2", &ef_fixed_point},
                 {"end", "2", &ef_fixed_point},
                 {"thickness", "", &ef_size}},
    .results = {{EF_FLOAT64, "5"}},
};

const ef_function ef_batch_pack_vertices = {
    "pack_vertices",
    pack_a_pair,
    .operands = {{"vertices", "2", &ef_fixed_point}},
    .results = {{EF_FLOAT64, "2"}},
};

static ef_failure pack_hulls_kernel(const ef_block *block) {
    _Static_assert(sizeof(ef_shape) == 7 * sizeof(double), "a hull is a row of seven numbers");
    ef_shape *hulls = block->out[0];
    for (size_t row = 0; row < block->rows; row++) {
        hulls[row] = ef_make_box(ef_at2(block->in[0], row), ef_at2(block->in[2], row),
                                 ef_at(block->in[1], row));
    }
    return NULL;
}

const ef_function ef_batch_pack_hulls = {
    "pack_hulls",
    pack_hulls_kernel,
    .operands = {{"position", "2", &ef_world_point},
                 {"heading", "", &ef_heading, .owner = "position"},
                 {"size", "2", &ef_size, .owner = "position"}},
    .results = {{EF_FLOAT64, "7"}},
};

ef_failure ef_make_room_for_hull_index(ef_block *block) {
    block->scratch_bytes = EF_AXIS(block, 'h') > 0 ? sizeof(ef_hull_index) : 0;
    return NULL;
}

void ef_release_hull_index(void *scratch) {
    ef_free_hull_index(scratch);
}

bool ef_read_hulls(const ef_block *block, size_t operand, size_t lines, ef_hull_rows *hulls) {
    ef_column shapes = block->in[operand];
    *hulls = (ef_hull_rows){shapes, EF_AXIS(block, 'h'), shapes.step ? NULL : block->scratch};
    // Shared hulls are read in place from the argument, so their address identifies them.
    return !hulls->index || ef_expect_lines(block->scratch, ef_hulls_at(hulls, 0), lines);
}

static const ef_domain convex_kind = {"a box, a circle or a wall", EF_BOXES, EF_WALLS,
                                      .whole = true};
static const ef_domain side_count = {"a whole number from 4 to 4096", 4, 4096, .whole = true};

static size_t half_circle_sides(const ef_block *block) {
    return ((size_t)ef_at(block->in[2], 0) + 1) / 2;
}

static ef_failure size_outlines(ef_block *block) {
    EF_AXIS(block, 'p') = ef_at(block->in[1], 0) == EF_BOXES ? 4 : 2 * half_circle_sides(block) + 2;
    return NULL;
}

static ef_failure outline_kernel(const ef_block *block) {
    for (size_t row = 0; row < block->rows; row++) {
        ef_shape shape =
            ef_read_shape((ef_shape_kind)ef_at(block->in[1], 0), ef_row(block->in[0], row));
        ef_vec2 *points = EF_OUT(ef_vec2, block, 0) + row * EF_AXIS(block, 'p');
        EF_OUT(int64_t, block, 1)
        [row] = (int64_t)ef_shape_outline(&shape, half_circle_sides(block), points);
    }
    return NULL;
}

const ef_function ef_batch_outline = {
    "outline",
    outline_kernel,
    size_outlines,
    .operands = {{"values", "5", &ef_fixed_point},
                 {"kind", "", &convex_kind, EF_SINGLE},
                 {"arc_segments", "", &side_count, EF_SINGLE}},
    .results = {{EF_FLOAT64, "p2"}, {EF_INT64, ""}},
};

ef_fault ef_check_shapes(const ef_obstacles *group) {
    static const ef_function *const packers[] = {[EF_BOXES] = &ef_batch_pack_boxes,
                                                 [EF_CIRCLES] = &ef_batch_pack_circles,
                                                 [EF_WALLS] = &ef_batch_pack_walls,
                                                 [EF_POLYGON] = &ef_batch_pack_vertices};
    ef_column rows = {group->values, (ptrdiff_t)ef_values_per_row(group->kind)};
    ef_fault fault = {0};
    for (const ef_operand *operand = packers[group->kind]->operands;
         operand->name && group->rows > 0 && !fault.failure; operand++) {
        size_t size = operand->core[0] ? 2 : 1;
        fault = ef_check_operand(operand, rows, group->rows, size);
        rows = ef_offset(rows, size);
    }
    size_t vertices = 0;
    for (size_t i = 0; i < group->ring_count; i++) {
        if (group->ring_sizes[i] < 3 || group->ring_sizes[i] > EF_MAX_PARTS) {
            return (ef_fault){.failure = "each ring of a polygon must be at least 3 points"};
        }
        vertices += (size_t)group->ring_sizes[i];
    }
    if (group->kind == EF_POLYGON && (vertices == 0 || vertices != group->rows)) {
        return (ef_fault){.failure = "a polygon's rings must add up to its vertices"};
    }
    return fault;
}

bool ef_are_bounds(ef_bounds bounds) {
    return bounds.low.x < bounds.high.x && bounds.low.y < bounds.high.y &&
           !ef_find_outside(&ef_fixed_point, ef_points(&bounds.low), 1, 2) &&
           !ef_find_outside(&ef_fixed_point, ef_points(&bounds.high), 1, 2);
}

#include "geometry/cone.h"

EF_INLINE ef_wide_cone load_cone(const ef_cones *cones, ef_lanes at) {
    return ef_make_cone(ef_load(cones->fov, at), ef_load(cones->max_range, at));
}

static bool has_one_size(const ef_cones *cones) {
    return cones->fov.step == 0 && cones->max_range.step == 0;
}

// Inlined for each combination of flags, so that what all rows share is worked out once.
EF_INLINE void test_rows(size_t first_row, size_t rows, ef_cones cones, ef_column target,
                         bool *inside, bool one_size, bool one_heading) {
    ef_lanes first = ef_lanes_at(first_row, rows);
    ef_wide_cone cone = load_cone(&cones, first);
    ef_wide2 facing = ef_wide_direction(ef_load(cones.facing, first));
    for (ef_lanes at = first; at.count; at = ef_next_lanes(at, rows)) {
        if (!one_size) {
            cone = load_cone(&cones, at);
        }
        if (!one_heading) {
            facing = ef_wide_direction(ef_load(cones.facing, at));
        }
        ef_wide2 offset = ef_wide2_sub(ef_load2(target, at), ef_load2(cones.origin, at));
        ef_store_mask(inside, at, ef_wide_in_cone(cone, facing, offset));
    }
}

// The fast path for dense arrays that share one size of cone. Returns how many rows it tested. It
// takes two SIMD groups at a time, so that the processor can overlap their arithmetic.
static size_t test_plain_rows(size_t rows, const ef_cones *cones, ef_column targets, bool *inside) {
    enum { STEP = 2 * EF_WIDTH };
    const ef_column origin = {cones->origin.data, 2};
    const ef_column heading = {cones->facing.data, 1};
    const ef_column target = {targets.data, 2};
    const ef_wide_cone cone = load_cone(cones, ef_lanes_at(0, rows));
    size_t row = 0;
    for (; row + STEP <= rows; row += STEP) {
        const ef_lanes at[2] = {{row, EF_WIDTH}, {row + EF_WIDTH, EF_WIDTH}};
        const ef_wide2 facing[2] = {ef_wide_direction(ef_load(heading, at[0])),
                                    ef_wide_direction(ef_load(heading, at[1]))};
        ef_prefetch_next_block(heading, row);
        for (int i = 0; i < 2; i++) {
            ef_prefetch_next_block(origin, at[i].row);
            ef_prefetch_next_block(target, at[i].row);
            ef_wide2 offset = ef_wide2_sub(ef_load2(target, at[i]), ef_load2(origin, at[i]));
            ef_store_mask(inside, at[i], ef_wide_in_cone(cone, facing[i], offset));
        }
    }
    return row;
}

void ef_in_cone(size_t rows, const ef_cones *cones, ef_column target, bool *inside) {
    bool plain = rows >= EF_WIDTH && has_one_size(cones) && cones->origin.step == 2 &&
                 cones->facing.step == 1 && target.step == 2;
    size_t done = plain ? test_plain_rows(rows, cones, target, inside) : 0;
    if (done == rows) {
        return;
    }
    if (!has_one_size(cones)) {
        test_rows(done, rows, *cones, target, inside, false, false);
    } else if (cones->facing.step != 0) {
        test_rows(done, rows, *cones, target, inside, true, false);
    } else {
        test_rows(done, rows, *cones, target, inside, true, true);
    }
}

// Dividing by the largest component cannot overflow or underflow, as a length could.
EF_INLINE ef_wide3 rescale(ef_wide3 v) {
    ef_wide largest =
        ef_wide_max(ef_wide_abs(v.x), ef_wide_max(ef_wide_abs(v.y), ef_wide_abs(v.z)));
    return (ef_wide3){v.x / largest, v.y / largest, v.z / largest};
}

void ef_in_cone_3d(size_t rows, const ef_cones *cones, ef_column target, bool *inside) {
    ef_wide_cone cone = {0};
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        if (at.row == 0 || !has_one_size(cones)) {
            cone = load_cone(cones, at);
        }
        ef_wide3 facing = rescale(ef_load3(cones->facing, at));
        ef_wide3 offset = ef_wide3_sub(ef_load3(target, at), ef_load3(cones->origin, at));
        ef_store_mask(inside, at, ef_wide_in_cone_3d(cone, facing, offset));
    }
}

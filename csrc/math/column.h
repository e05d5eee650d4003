// Columns: how a batch of rows reaches a kernel, and how wide numbers go in and out of them.
//
//     for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
//         ef_store(lengths, at, length_of(ef_load2(points, at)));
//     }
#pragma once

#include "math/prefetch.h"
#include "math/vec2.h"
#include "math/vec3.h"

// Row i starts at data[i * step], and its numbers are adjacent. With step 0 all rows share one.
typedef struct {
    const double *data;
    ptrdiff_t step;
} ef_column;

static inline ef_column ef_shared(const double *value) {
    return (ef_column){value, 0};
}

static inline ef_column ef_numbers(const double *values) {
    return (ef_column){values, 1};
}

static inline ef_column ef_points(const ef_vec2 *points) {
    return (ef_column){(const double *)points, 2};
}

// The same rows, starting `numbers` further into each.
static inline ef_column ef_offset(ef_column column, size_t numbers) {
    return (ef_column){column.data + numbers, column.step};
}

static inline const double *ef_row(ef_column column, size_t row) {
    return column.data + (ptrdiff_t)row * column.step;
}

// The column without its first rows. One that has no data stays so.
static inline ef_column ef_from_row(ef_column column, size_t row) {
    return (ef_column){column.data ? ef_row(column, row) : NULL, column.step};
}

// A row that is a group of points.
static inline const ef_vec2 *ef_points_at(ef_column column, size_t row) {
    return (const ef_vec2 *)ef_row(column, row);
}

static inline double ef_at(ef_column column, size_t row) {
    return *ef_row(column, row);
}

static inline ef_vec2 ef_at2(ef_column column, size_t row) {
    const double *numbers = ef_row(column, row);
    return (ef_vec2){numbers[0], numbers[1]};
}

static inline ef_vec3 ef_at3(ef_column column, size_t row) {
    const double *numbers = ef_row(column, row);
    return (ef_vec3){numbers[0], numbers[1], numbers[2]};
}

// The rows in one SIMD group. `count` is EF_WIDTH, fewer for the last group, and then 0.
typedef struct {
    size_t row, count;
} ef_lanes;

EF_INLINE ef_lanes ef_lanes_at(size_t row, size_t rows) {
    return (ef_lanes){row, ef_min_size(EF_WIDTH, rows - row)};
}

EF_INLINE ef_lanes ef_next_lanes(ef_lanes at, size_t rows) {
    return ef_lanes_at(at.row + at.count, rows);
}

// A long batch comes in blocks of at most this many rows, each checked and then computed.
enum { EF_BLOCK_ROWS = 1024 };

// The row may lie outside the array.
EF_INLINE void ef_prefetch_row(ef_column column, size_t row) {
    ef_prefetch_address((uintptr_t)column.data + row * (uintptr_t)column.step * sizeof(double));
}

// A kernel that is limited by memory prefetches one block ahead, so that the next block arrives
// while it computes.
EF_INLINE void ef_prefetch_next_block(ef_column column, size_t row) {
    ef_prefetch_row(column, row + EF_BLOCK_ROWS);
}

// Spare lanes repeat the last row, so that they hold valid input.
static inline ef_wide ef_load_last_rows(const double *first, ptrdiff_t step, size_t count) {
    double lanes[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        lanes[lane] = first[(ptrdiff_t)ef_min_size(lane, count - 1) * step];
    }
    return ef_wide_gather(lanes, 1);
}

EF_INLINE ef_wide ef_load(ef_column column, ef_lanes at) {
    const double *first = ef_row(column, at.row);
    if (column.step == 0) {
        return ef_splat(*first);
    }
    if (at.count < EF_WIDTH) {
        return ef_load_last_rows(first, column.step, at.count);
    }
    return column.step == 1 ? *(const ef_wide *)first : ef_wide_gather(first, column.step);
}

EF_INLINE ef_wide2 ef_load2(ef_column column, ef_lanes at) {
    if (at.count < EF_WIDTH) {
        return (ef_wide2){ef_load(column, at), ef_load(ef_offset(column, 1), at)};
    }
    const double *rows[EF_WIDTH];
    for (ptrdiff_t lane = 0; lane < EF_WIDTH; lane++) {
        rows[lane] = ef_row(column, at.row) + lane * column.step;
    }
    return ef_gather2(rows, 0);
}

EF_INLINE ef_wide3 ef_load3(ef_column column, ef_lanes at) {
    ef_wide2 v = ef_load2(column, at);
    return (ef_wide3){v.x, v.y, ef_load(ef_offset(column, 2), at)};
}

// Points of 2 or 3 dimensions. The plane is z = 0.
EF_INLINE ef_wide3 ef_load_point(ef_column column, ef_lanes at, size_t dimensions) {
    ef_wide2 v = ef_load2(column, at);
    return (ef_wide3){v.x, v.y, dimensions == 3 ? ef_load(ef_offset(column, 2), at) : ef_splat(0)};
}

// Results are dense: `out` is row 0 of an array with nothing between its rows.
EF_INLINE void ef_store(double *out, ef_lanes at, ef_wide x) {
    if (at.count == EF_WIDTH) {
        *(ef_wide *)(out + at.row) = x;
        return;
    }
    for (size_t lane = 0; lane < at.count; lane++) {
        out[at.row + lane] = ef_lane(x, lane);
    }
}

EF_INLINE void ef_store_point(double *out, ef_lanes at, ef_wide3 v, size_t dimensions) {
    if (dimensions == 2 && at.count == EF_WIDTH) {
        ef_wide_zip(out + 2 * at.row, v.x, v.y);
        return;
    }
    for (size_t lane = 0; lane < at.count; lane++) {
        double *row = out + dimensions * (at.row + lane);
        row[0] = ef_lane(v.x, lane);
        row[1] = ef_lane(v.y, lane);
        if (dimensions == 3) {
            row[2] = ef_lane(v.z, lane);
        }
    }
}

// Moves bit i of four to byte i, which a compiler then turns into a single store.
EF_INLINE uint32_t ef_bits_to_bytes(unsigned bits) {
    return (bits * 0x00204081U) & 0x01010101U;
}

EF_INLINE void ef_store_mask(bool *out, ef_lanes at, ef_mask mask) {
    uint32_t bytes = ef_bits_to_bytes(ef_mask_bits(mask));
    uint8_t lanes[4] = {(uint8_t)bytes, (uint8_t)(bytes >> 8), (uint8_t)(bytes >> 16),
                        (uint8_t)(bytes >> 24)};
    if (at.count == EF_WIDTH) {
        memcpy(out + at.row, lanes, EF_WIDTH);
        return;
    }
    for (size_t lane = 0; lane < at.count; lane++) {
        out[at.row + lane] = (bytes >> (8 * lane)) & 1;
    }
}

// Traces lines through the index to the parts that they touch: one line, or a batch of them.
#pragma once

#include "geometry/index.h"
#include "math/column.h"

#define EF_NO_PART UINT32_MAX

// The earliest collision found so far. Of equal ones the lowest part wins, so that no answer
// depends on the order in which the index offers them.
typedef struct {
    ef_collision collision;
    uint32_t part;
} ef_touch;

#define EF_NO_TOUCH ((ef_touch){{EF_INF, {0, 0}}, EF_NO_PART})

typedef struct {
    const ef_index *index;
    const ef_part *parts;
    unsigned against;
    ef_exemption exempt;
} ef_tracer;

// No line may hold a NaN.
bool ef_trace_any(const ef_tracer *tracer, const ef_line *line);
void ef_trace_first(ef_tracer tracer, ef_line line, ef_touch *touch);

// Whether a collision with a part would replace the touch. A miss never does.
static inline bool ef_comes_first(double fraction, uint32_t part, const ef_touch *touch) {
    double held = touch->collision.fraction;
    return (fraction <= 1) & ((fraction < held) | ((fraction == held) & (part < touch->part)));
}

// A line for each row. They are quicker without a radius, for which leave that column zeroed.
typedef struct {
    ef_column start, end, radius;
} ef_rays;

EF_INLINE ef_line ef_ray_at(const ef_rays *rays, size_t row) {
    return (ef_line){ef_at2(rays->start, row), ef_at2(rays->end, row),
                     rays->radius.data ? ef_at(rays->radius, row) : 0};
}

// The spare slots pad a count up to a whole SIMD group.
enum { EF_RAY_BATCH_SIZE = 512, EF_BATCH_SLOTS = EF_RAY_BATCH_SIZE + EF_PACKET_SIZE };

// Up to EF_RAY_BATCH_SIZE rows, in ascending order.
typedef struct {
    size_t count;
    int32_t rows[EF_BATCH_SLOTS];
} ef_selection;

// This answers as a call for each line does, several times as fast. Give one of the two results,
// which go by row: `clear` comes in true and is made false where a line is stopped, and a touch is
// replaced by an earlier.
void ef_trace_batch(ef_tracer tracer, const ef_rays *rays, ef_selection *batch, bool *clear,
                    ef_touch *touches);

// Traces lines through the index to the parts that they touch: one line, or a batch of them.
#pragma once

#include "geometry/index.h"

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
} ef_tracer;

// No line may hold a NaN.
bool ef_trace_any(ef_tracer tracer, ef_line line);
void ef_trace_first(ef_tracer tracer, ef_line line, ef_touch *touch);

// Whether a collision with a part would replace the touch. A miss never does.
static inline bool ef_comes_first(double fraction, uint32_t part, const ef_touch *touch) {
    double held = touch->collision.fraction;
    return (fraction <= 1) & ((fraction < held) | ((fraction == held) & (part < touch->part)));
}

enum { EF_RAY_BATCH_SIZE = 256 };

// Lines without a radius.
typedef struct {
    size_t count;
    struct {
        ef_vec2 start, end;
    } lines[EF_RAY_BATCH_SIZE];
    size_t rows[EF_RAY_BATCH_SIZE]; // For the caller: where each line came from.
} ef_ray_batch;

// These give the same answers as a call for each line, several times as fast.
void ef_trace_batch_any(ef_tracer tracer, const ef_ray_batch *batch, bool *blocked);
void ef_trace_batch_first(ef_tracer tracer, const ef_ray_batch *batch, ef_touch *touches);

#include "batch/function.h"

#include "math/trig.h"

static ef_failure bearing_kernel(const ef_block *block) {
    for (ef_lanes at = ef_lanes_at(0, block->rows); at.count; at = ef_next_lanes(at, block->rows)) {
        ef_store(block->out[0], at,
                 ef_wide_bearing(ef_load2(block->in[0], at), ef_load2(block->in[1], at)));
    }
    return NULL;
}

const ef_function ef_batch_bearing = {
    "bearing",
    bearing_kernel,
    .operands = {{"origin", "2", &ef_coordinate}, {"target", "2", &ef_coordinate}},
    .results = {{EF_FLOAT64, ""}},
};

static ef_failure wrap_angle_kernel(const ef_block *block) {
    for (ef_lanes at = ef_lanes_at(0, block->rows); at.count; at = ef_next_lanes(at, block->rows)) {
        ef_store(block->out[0], at, ef_wide_wrap_angle(ef_load(block->in[0], at)));
    }
    return NULL;
}

const ef_function ef_batch_wrap_angle = {
    "wrap_angle",
    wrap_angle_kernel,
    .operands = {{"angle", "", &ef_heading}},
    .results = {{EF_FLOAT64, ""}},
};

static ef_failure turn_toward_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (ef_lanes at = ef_lanes_at(0, block->rows); at.count; at = ef_next_lanes(at, block->rows)) {
        ef_store(block->out[0], at,
                 ef_wide_turn_toward(ef_load(in[0], at), ef_load(in[1], at), ef_load(in[2], at)));
    }
    return NULL;
}

const ef_function ef_batch_turn_toward = {
    "turn_toward",
    turn_toward_kernel,
    .operands = {{"heading", "", &ef_heading},
                 {"goal", "", &ef_heading},
                 {"max_turn", "", &ef_limit}},
    .results = {{EF_FLOAT64, ""}},
};

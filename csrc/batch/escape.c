#include "batch/world.h"

#include "tactics/escape.h"

enum { POSITION, THREATS, MAX_RANGE, CROSSFIRE_SPAN, WORLD, LENGTH, ANGLE, ALL_PROBES, RADIUS };

static ef_failure make_room_for_threats(ef_block *block) {
    block->scratch_bytes = ef_escape_scratch_bytes(EF_AXIS(block, 'k'));
    return NULL;
}

static ef_failure escape_arc_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    void *const *out = block->out;
    ef_surroundings units = {in[POSITION], in[THREATS], EF_AXIS(block, 'k'), in[MAX_RANGE],
                             in[CROSSFIRE_SPAN]};
    ef_escape_arc(block->rows, &units, (ef_escape_arcs){out[0], out[1], out[2], out[3], out[4]},
                  block->scratch);
    return NULL;
}

const ef_function ef_batch_escape_arc = {
    "escape_arc",
    escape_arc_kernel,
    make_room_for_threats,
    .operands =
        {
            [POSITION] = {"position", "2", &ef_coordinate},
            [THREATS] = {"threats", "k2", &ef_coordinate},
            [MAX_RANGE] = {"max_range", "", &ef_limit},
            [CROSSFIRE_SPAN] = {"crossfire_span", "", &ef_arc},
        },
    .results = {{EF_BOOL, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, ""}, {EF_BOOL, ""}},
};

static ef_failure plan_escape_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_escape_settings settings = {
            .max_range = ef_at(in[MAX_RANGE], row),
            .crossfire_span = ef_at(in[CROSSFIRE_SPAN], row),
            .probe_length = ef_at(in[LENGTH], row),
            .probe_angle = ef_at(in[ANGLE], row),
            .radius = ef_at(in[RADIUS], row),
            .all_probes = ef_at(in[ALL_PROBES], row) != 0,
            .steps_clear = true,
        };
        ef_escape escape = ef_plan_escape(block->object[WORLD], ef_at2(in[POSITION], row),
                                          ef_points_at(in[THREATS], row), EF_AXIS(block, 'k'),
                                          &settings, block->scratch);
        EF_OUT(bool, block, 0)[row] = escape.found;
        EF_OUT(double, block, 1)[row] = escape.heading;
        EF_OUT(double, block, 2)[row] = escape.gap;
        EF_OUT(bool, block, 3)[row] = escape.crossfire;
        EF_OUT(bool, block, 4)[row] = escape.trapped;
    }
    return NULL;
}

const ef_function ef_batch_plan_escape = {
    "plan_escape",
    plan_escape_kernel,
    make_room_for_threats,
    .operands =
        {
            [POSITION] = {"position", "2", &ef_world_point},
            [THREATS] = {"threats", "k2", &ef_world_point},
            [MAX_RANGE] = {"max_range", "", &ef_limit},
            [CROSSFIRE_SPAN] = {"crossfire_span", "", &ef_arc},
            [WORLD] = EF_WORLD_OPERAND,
            [LENGTH] = {"probe_length", "", &ef_size},
            [ANGLE] = {"probe_angle", "", &ef_arc},
            [ALL_PROBES] = {"all_probes", "", &ef_flag},
            [RADIUS] = {"radius", "", &ef_size},
        },
    .results = {{EF_BOOL, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, ""}, {EF_BOOL, ""}, {EF_BOOL, ""}},
};

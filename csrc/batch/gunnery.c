#include "batch/function.h"
#include "tactics/armor.h"
#include "tactics/intercept.h"

enum { SHOOTER, TARGET, TARGET_VELOCITY, SHELL_SPEED };
enum { SHOOTER_VELOCITY = SHELL_SPEED + 1, TARGET_ACCELERATION, GRAVITY, HIGH_ARC };
enum { LEAD = SHELL_SPEED + 1, EXACT };

static ef_shots shots_of(const ef_block *block) {
    const ef_column *in = block->in;
    return (ef_shots){EF_AXIS(block, 'd'), in[SHOOTER], in[TARGET], in[TARGET_VELOCITY],
                      in[SHELL_SPEED]};
}

static ef_failure intercept_kernel(const ef_block *block) {
    ef_shots shots = shots_of(block);
    shots.shooter_velocity = block->in[SHOOTER_VELOCITY];
    shots.target_acceleration = block->in[TARGET_ACCELERATION];
    shots.gravity = block->in[GRAVITY];
    shots.high_arc = ef_at(block->in[HIGH_ARC], 0) != 0;
    void *const *out = block->out;
    ef_intercept(block->rows, &shots, (ef_intercepts){out[0], out[1], out[2], out[3]});
    return NULL;
}

static ef_failure check_arc(ef_block *block) {
    bool is_high = ef_at(block->in[HIGH_ARC], 0) != 0;
    return is_high && !block->in[GRAVITY].data
               ? "arc='high' needs gravity, such as gravity=(0, -9.8)"
               : NULL;
}

const ef_function ef_batch_intercept = {
    "intercept",
    intercept_kernel,
    check_arc,
    .operands =
        {
            [SHOOTER] = {"shooter", "d", &ef_coordinate},
            [TARGET] = {"target", "d", &ef_coordinate},
            [TARGET_VELOCITY] = {"target_velocity", "d", &ef_coordinate, .owner = "target"},
            [SHELL_SPEED] = {"shell_speed", "", &ef_size},
            [SHOOTER_VELOCITY] = {"shooter_velocity", "d", &ef_coordinate, EF_OPTIONAL, "shooter"},
            [TARGET_ACCELERATION] = {"target_acceleration", "d", &ef_coordinate, EF_OPTIONAL,
                                     "target"},
            [GRAVITY] = {"gravity", "d", &ef_number, EF_OPTIONAL},
            [HIGH_ARC] = {"high_arc", "", &ef_flag, EF_SINGLE},
        },
    .results = {{EF_BOOL, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, "d"}, {EF_FLOAT64, "d"}},
};

static ef_failure lead_point_kernel(const ef_block *block) {
    ef_shots shots = shots_of(block);
    ef_lead_point(block->rows, &shots, block->in[LEAD], ef_at(block->in[EXACT], 0) != 0,
                  block->out[0]);
    return NULL;
}

const ef_function ef_batch_lead_point = {
    "lead_point",
    lead_point_kernel,
    .operands =
        {
            [SHOOTER] = {"shooter", "d", &ef_coordinate},
            [TARGET] = {"target", "d", &ef_coordinate},
            [TARGET_VELOCITY] = {"target_velocity", "d", &ef_coordinate, .owner = "target"},
            [SHELL_SPEED] = {"shell_speed", "", &ef_positive},
            [LEAD] = {"lead", "", &ef_size},
            [EXACT] = {"exact", "", &ef_flag, EF_SINGLE},
        },
    .results = {{EF_FLOAT64, "d"}},
};

static ef_failure weakpoint_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        EF_OUT(ef_vec2, block, 0)
        [row] = ef_weakpoint(ef_at2(in[0], row), ef_at(in[1], row), ef_at(in[2], row),
                             ef_at(in[3], row));
    }
    return NULL;
}

static const ef_domain share_of_hull = {"a fraction of the hull's length, from 0 to 1", 0,
                                        .high = 1};

const ef_function ef_batch_weakpoint = {
    "weakpoint",
    weakpoint_kernel,
    .operands = {{"target", "2", &ef_coordinate},
                 {"target_heading", "", &ef_heading, .owner = "target"},
                 {"length", "", &ef_size},
                 {"setback", "", &share_of_hull}},
    .results = {{EF_FLOAT64, "2"}},
};

static ef_failure armor_impact_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_impact impact = ef_armor_impact(ef_at(in[0], row), ef_at(in[1], row), ef_at(in[2], row),
                                           ef_at(in[3], row));
        EF_OUT(double, block, 0)[row] = impact.effective;
        EF_OUT(bool, block, 1)[row] = impact.ricochet;
    }
    return NULL;
}

// The limits allow for an angle typed to four places, or rounded to float32.
static const ef_domain strike_angle = {"within ±2π, in radians (convert degrees with math.radians)",
                                       -6.2832, 6.2832, .allows_nan = true};
static const ef_domain lean = {"within ±π/2, in radians (convert degrees with math.radians)",
                               -1.5708, .high = 1.5708};

const ef_function ef_batch_armor_impact = {
    "armor_impact",
    armor_impact_kernel,
    .operands = {{"thickness", "", &ef_size},
                 {"angle", "", &strike_angle},
                 {"slope", "", &lean},
                 {"ricochet_angle", "", &ef_acute_angle}},
    .results = {{EF_FLOAT64, ""}, {EF_BOOL, ""}},
};

static ef_failure hull_angle_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        EF_OUT(double, block, 0)
        [row] = ef_hull_angle(ef_at2(in[0], row), ef_at(in[1], row), ef_at2(in[2], row),
                              ef_at(in[3], row));
    }
    return NULL;
}

const ef_function ef_batch_hull_angle = {
    "hull_angle",
    hull_angle_kernel,
    .operands = {{"position", "2", &ef_coordinate},
                 {"heading", "", &ef_heading, .owner = "position"},
                 {"threat", "2", &ef_coordinate},
                 {"offset", "", &ef_acute_angle}},
    .results = {{EF_FLOAT64, ""}},
};

#include "binding/driver.h"

#include "tactics/intercept.h"

enum { SHOOTER, TARGET, TARGET_VELOCITY, SHELL_SPEED, LEAD, EXACT };

static ef_shots shots_of(const ef_block *block) {
    const ef_column *in = block->in;
    return (ef_shots){EF_AXIS(block, 'd'), in[SHOOTER], in[TARGET], in[TARGET_VELOCITY],
                      in[SHELL_SPEED]};
}

static ef_failure intercept_kernel(const ef_block *block) {
    ef_shots shots = shots_of(block);
    void *const *out = block->out;
    ef_intercept(block->rows, &shots, (ef_intercepts){out[0], out[1], out[2], out[3]});
    return NULL;
}

static const ef_function intercept = {
    "intercept",
    intercept_kernel,
    .operands =
        {
            [SHOOTER] = {"shooter", "d", &ef_coordinate},
            [TARGET] = {"target", "d", &ef_coordinate},
            [TARGET_VELOCITY] = {"target_velocity", "d", &ef_coordinate, .owner = "target"},
            [SHELL_SPEED] = {"shell_speed", "", &ef_size},
        },
    .results = {{NPY_BOOL, ""}, {NPY_DOUBLE, ""}, {NPY_DOUBLE, "d"}, {NPY_DOUBLE, "d"}},
};

static ef_failure lead_point_kernel(const ef_block *block) {
    ef_shots shots = shots_of(block);
    ef_lead_point(block->rows, &shots, block->in[LEAD], ef_at(block->in[EXACT], 0) != 0,
                  block->out[0]);
    return NULL;
}

static const ef_function lead_point = {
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
    .results = {{NPY_DOUBLE, "d"}},
};

static const ef_function *const functions[] = {&intercept, &lead_point, NULL};
const ef_exports ef_gunnery_exports = {functions};

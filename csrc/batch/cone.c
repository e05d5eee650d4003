#include "batch/function.h"

#include "geometry/cone.h"

enum { ORIGIN, FACING, TARGET, FOV, MAX_RANGE };

static ef_cones cones_of(const ef_block *block) {
    return (ef_cones){block->in[ORIGIN], block->in[FACING], block->in[FOV], block->in[MAX_RANGE]};
}

static ef_failure in_cone_kernel(const ef_block *block) {
    ef_cones cones = cones_of(block);
    ef_in_cone(block->rows, &cones, block->in[TARGET], block->out[0]);
    return NULL;
}

const ef_function ef_batch_in_cone = {
    "in_cone",
    in_cone_kernel,
    .operands =
        {
            [ORIGIN] = {"origin", "2", &ef_coordinate},
            [FACING] = {"heading", "", &ef_heading, .owner = "origin"},
            [TARGET] = {"target", "2", &ef_coordinate},
            [FOV] = {"fov", "", &ef_arc},
            [MAX_RANGE] = {"max_range", "", &ef_limit},
        },
    .results = {{EF_BOOL, ""}},
};

static ef_failure in_cone_3d_kernel(const ef_block *block) {
    ef_cones cones = cones_of(block);
    ef_in_cone_3d(block->rows, &cones, block->in[TARGET], block->out[0]);
    return NULL;
}

const ef_function ef_batch_in_cone_3d = {
    "in_cone_3d",
    in_cone_3d_kernel,
    .operands =
        {
            [ORIGIN] = {"origin", "3", &ef_coordinate},
            [FACING] = {"direction", "3", &ef_orientation, .owner = "origin"},
            [TARGET] = {"target", "3", &ef_coordinate},
            [FOV] = {"fov", "", &ef_arc},
            [MAX_RANGE] = {"max_range", "", &ef_limit},
        },
    .results = {{EF_BOOL, ""}},
};

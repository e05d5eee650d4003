#include "batch/function.h"

#include "math/trig.h"

// Checks and packs the arguments of a visibility polygon. The polygon itself is not a batch
// function, because its size is not known beforehand.
enum { VIEW_NUMBERS = 7 };

static ef_failure pack_view_kernel(const ef_block *block) {
    double *packed = block->out[0];
    memcpy(packed, block->in[0].data, sizeof(ef_vec2));
    for (int i = 2; i < VIEW_NUMBERS; i++) {
        packed[i] = block->in[i - 1].data ? ef_at(block->in[i - 1], 0) : 0;
    }
    packed[3] = block->in[1].data ? packed[3] : EF_TAU; // Without a heading, the fov is all round.
    return NULL;
}

const ef_function ef_batch_pack_view = {
    "pack_view",
    pack_view_kernel,
    .operands = {{"origin", "2", &ef_world_point, EF_SINGLE},
                 {"heading", "", &ef_heading, EF_SINGLE | EF_OPTIONAL},
                 {"fov", "", &ef_arc, EF_SINGLE},
                 {"max_range", "", &ef_size, EF_SINGLE},
                 {"tolerance", "", &ef_positive, EF_SINGLE},
                 {"against", "", &ef_block_flags, EF_SINGLE}},
    .results = {{EF_FLOAT64, "7"}},
};

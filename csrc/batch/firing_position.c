#include "batch/reachability.h"
#include "batch/world.h"

#include "tactics/firing_position.h"

enum {
    WORLD,
    POSITION,
    TARGET,
    THREATS,
    RADIUS,
    MIN_RANGE,
    MAX_RANGE,
    AGAINST,
    HIDE_RADIUS,
    PATH_MAP,
    RING_COUNT,
    BEARING_COUNT,
    HIDDEN_WEIGHT,
    DISTANCE_WEIGHT,
};

static const ef_domain ring_count = {"a whole number from 0 to 64", 0, EF_MAX_FIRING_RINGS,
                                     .whole = true};
static const ef_domain bearing_count = {"a whole number from 1 to 4096", 1, 4096, .whole = true};

static ef_failure prepare(ef_block *block) {
    block->scratch_bytes = ef_reachability_bytes(block->object[PATH_MAP]);
    return NULL;
}

static ef_failure kernel(const ef_block *block) {
    const ef_column *in = block->in;
    const ef_path_map *map = block->object[PATH_MAP];
    for (size_t row = 0; row < block->rows; row++) {
        ef_firing_search search = {
            .min_range = ef_at(in[MIN_RANGE], row),
            .max_range = ef_at(in[MAX_RANGE], row),
            .ring_count = (size_t)ef_at(in[RING_COUNT], 0),
            .bearing_count = (size_t)ef_at(in[BEARING_COUNT], 0),
            .hidden_weight = ef_at(in[HIDDEN_WEIGHT], row),
            .distance_weight = ef_at(in[DISTANCE_WEIGHT], row),
            .radius = ef_at(in[RADIUS], row),
            .hide_radius = ef_at(in[HIDE_RADIUS], row),
            .against = (unsigned)ef_at(in[AGAINST], 0),
            .world = block->object[WORLD],
            .position = ef_at2(in[POSITION], row),
            .target = ef_at2(in[TARGET], row),
            .threats = (const ef_vec2 *)ef_from_row(in[THREATS], row).data,
            .threat_count = EF_AXIS(block, 'k'),
            .allows = map ? NULL : ef_can_reach,
            .drive = map ? ef_drive_distance : NULL,
            .context = ef_begin_reachability(block, block->object[WORLD], map,
                                             ef_at2(in[POSITION], row), ef_at(in[RADIUS], row)),
            .interrupt = block->interrupt,
        };
        if (search.min_range > search.max_range) {
            return "min_range must be at most max_range";
        }
        ef_firing_position best = ef_find_firing_position(&search);
        EF_OUT(bool, block, 0)[row] = !ef_is_absent(best.point);
        EF_OUT(ef_vec2, block, 1)[row] = best.point;
        EF_OUT(double, block, 2)[row] = best.score;
    }
    return ef_reachability_failure(block);
}

const ef_function ef_batch_find_firing_position = {
    "find_firing_position",
    kernel,
    prepare,
    .block_rows = 256,
    .release = ef_release_reachability,
    .operands =
        {
            [WORLD] = EF_WORLD_OPERAND,
            [POSITION] = {"position", "2", &ef_world_point},
            [TARGET] = {"target", "2", &ef_world_point},
            [THREATS] = {"threats", "k2", &ef_world_point, EF_OPTIONAL},
            [RADIUS] = {"radius", "", &ef_size},
            [MIN_RANGE] = {"min_range", "", &ef_size},
            [MAX_RANGE] = {"max_range", "", &ef_size},
            [AGAINST] = {"against", "", &ef_block_flags, EF_SINGLE},
            [HIDE_RADIUS] = {"hide_radius", "", &ef_size},
            [PATH_MAP] = EF_PATH_MAP_OPERAND(EF_OPTIONAL),
            [RING_COUNT] = {"ring_count", "", &ring_count, EF_SINGLE},
            [BEARING_COUNT] = {"bearing_count", "", &bearing_count, EF_SINGLE},
            [HIDDEN_WEIGHT] = {"hidden_weight", "", &ef_size},
            [DISTANCE_WEIGHT] = {"distance_weight", "", &ef_size},
        },
    .results = {{EF_BOOL, ""}, {EF_FLOAT64, "2"}, {EF_FLOAT64, ""}},
};

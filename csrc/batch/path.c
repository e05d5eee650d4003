#include "batch/world.h"

#include "geometry/terrain.h"
#include "navigation/path.h"

enum { MAP, START, GOAL };

static ef_failure make_room_for_search(ef_block *block) {
    block->scratch_bytes = ef_path_search_bytes(block->object[MAP]);
    return NULL;
}

static ef_failure measure_paths(const ef_block *block, bool gives_cost) {
    for (size_t row = 0; row < block->rows; row++) {
        ef_vec2 start = ef_at2(block->in[START], row);
        ef_vec2 goal = ef_at2(block->in[GOAL], row);
        ef_path path = ef_is_absent(start) || ef_is_absent(goal)
                           ? (ef_path){0, EF_NAN, EF_NAN}
                           : ef_find_path(block->object[MAP], block->scratch, start, goal, NULL, 0);
        EF_OUT(double, block, 0)[row] = gives_cost ? path.cost : path.length;
    }
    return NULL;
}

static ef_failure path_length_kernel(const ef_block *block) {
    return measure_paths(block, false);
}

static ef_failure path_cost_kernel(const ef_block *block) {
    return measure_paths(block, true);
}

const ef_function ef_batch_path_length = {
    "path_length",
    path_length_kernel,
    make_room_for_search,
    .block_rows = 8,
    .operands = {[MAP] = EF_PATH_MAP_OPERAND(0),
                 [START] = {"start", "2", &ef_world_point},
                 [GOAL] = {"goal", "2", &ef_world_point}},
    .results = {{EF_FLOAT64, ""}},
};

const ef_function ef_batch_path_cost = {
    "path_cost",
    path_cost_kernel,
    make_room_for_search,
    .block_rows = 8,
    .operands = {[MAP] = EF_PATH_MAP_OPERAND(0),
                 [START] = {"start", "2", &ef_world_point},
                 [GOAL] = {"goal", "2", &ef_world_point}},
    .results = {{EF_FLOAT64, ""}},
};

static ef_failure speed_at_kernel(const ef_block *block) {
    for (size_t row = 0; row < block->rows; row++) {
        ef_vec2 point = ef_at2(block->in[1], row);
        EF_OUT(double, block, 0)
        [row] = ef_is_absent(point) ? EF_NAN : ef_speed_at(block->object[0], point);
    }
    return NULL;
}

const ef_function ef_batch_speed_at = {
    "speed_at",
    speed_at_kernel,
    .operands = {EF_WORLD_OPERAND, {"points", "2", &ef_world_point}},
    .results = {{EF_FLOAT64, ""}},
};

static ef_failure nearest_free_kernel(const ef_block *block) {
    for (size_t row = 0; row < block->rows; row++) {
        EF_OUT(ef_vec2, block, 0)
        [row] = ef_nearest_free(block->object[MAP], ef_at2(block->in[1], row),
                                ef_at(block->in[2], row));
    }
    return NULL;
}

const ef_function ef_batch_nearest_free = {
    "nearest_free",
    nearest_free_kernel,
    .block_rows = 64,
    .operands = {EF_PATH_MAP_OPERAND(0),
                 {"points", "2", &ef_world_point},
                 {"reach", "", &ef_limit}},
    .results = {{EF_FLOAT64, "2"}},
};

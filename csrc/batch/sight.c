#include "batch/world.h"

#include "tactics/perception.h"

enum { WORLD, START, END, AGAINST, RADIUS, HULLS };

#define LINE_OPERANDS                                                                              \
    {                                                                                              \
        [WORLD] = EF_WORLD_OPERAND,                                                                \
        [START] = {"start", "2", &ef_world_point},                                                 \
        [END] = {"end", "2", &ef_world_point},                                                     \
        [AGAINST] = {"against", "", &ef_block_flags, EF_SINGLE},                                   \
        [RADIUS] = {"radius", "", &ef_size},                                                       \
        [HULLS] = EF_HULLS_OPERAND(EF_PREPARED),                                                   \
    }

// Returns false if memory runs out.
static bool read_lines(const ef_block *block, ef_lines *lines) {
    const ef_column *in = block->in;
    *lines = (ef_lines){in[START], in[END], in[RADIUS], .against = (unsigned)ef_at(in[AGAINST], 0)};
    return ef_read_hulls(block, HULLS, block->rows, &lines->hulls);
}

static ef_failure line_of_sight_kernel(const ef_block *block) {
    ef_lines lines;
    if (!read_lines(block, &lines)) {
        return ef_out_of_memory;
    }
    memset(block->out[0], true, block->rows);
    ef_keep_clear(block->object[WORLD], block->rows, &lines, block->out[0]);
    return NULL;
}

const ef_function ef_batch_line_of_sight = {
    "line_of_sight",
    line_of_sight_kernel,
    ef_make_room_for_hull_index,
    .release = ef_release_hull_index,
    .operands = LINE_OPERANDS,
    .results = {{EF_BOOL, ""}},
};

static ef_failure raycast_kernel(const ef_block *block) {
    enum { CHUNK = 256 };
    bool *hit = block->out[0];
    double *fraction = block->out[1];
    ef_vec2 *point = block->out[2];
    ef_vec2 *normal = block->out[3];
    int64_t *obstacle = block->out[4];
    int64_t *hull = block->out[5];
    ef_lines all;
    if (!read_lines(block, &all)) {
        return ef_out_of_memory;
    }
    for (size_t first = 0; first < block->rows; first += CHUNK) {
        size_t count = ef_min_size(CHUNK, block->rows - first);
        ef_lines lines = ef_lines_from(all, first);
        ef_hit hits[CHUNK];
        ef_raycast_lines(block->object[WORLD], count, &lines, hits);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            hit[row] = hits[i].fraction <= 1;
            fraction[row] = hits[i].fraction;
            point[row] = hits[i].point;
            normal[row] = hits[i].normal;
            obstacle[row] = hits[i].obstacle;
            hull[row] = hits[i].hull;
        }
    }
    return NULL;
}

const ef_function ef_batch_raycast = {
    "raycast",
    raycast_kernel,
    ef_make_room_for_hull_index,
    .release = ef_release_hull_index,
    .operands = LINE_OPERANDS,
    .results = {{EF_BOOL, ""},
                {EF_FLOAT64, ""},
                {EF_FLOAT64, "2"},
                {EF_FLOAT64, "2"},
                {EF_INT64, ""},
                {EF_INT64, ""}},
};

static ef_failure contains_kernel(const ef_block *block) {
    ef_column points = block->in[1];
    ef_lines lines = {points, points, block->in[3], .against = (unsigned)ef_at(block->in[2], 0)};
    bool *out = block->out[0];
    memset(out, true, block->rows);
    ef_keep_clear(block->object[WORLD], block->rows, &lines, out);
    for (size_t row = 0; row < block->rows; row++) {
        out[row] = !out[row] && !ef_is_absent(ef_at2(points, row));
    }
    return NULL;
}

const ef_function ef_batch_contains = {
    "contains",
    contains_kernel,
    .operands = {EF_WORLD_OPERAND,
                 {"points", "2", &ef_world_point},
                 {"against", "", &ef_block_flags, EF_SINGLE},
                 {"radius", "", &ef_size}},
    .results = {{EF_BOOL, ""}},
};

enum {
    OBSERVERS = WORLD + 1,
    HEADINGS,
    TARGETS,
    FOV,
    MAX_RANGE,
    PIVOTS,
    HULL_HEADINGS,
    HULL_FOV,
    HULL_RANGE,
    HEARING_RANGE,
    WALLS_STOP_SOUND,
    OTHER_HULLS,
};

static ef_failure detect_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    ef_detection_query query = {
        .turret = {in[PIVOTS].data ? in[PIVOTS] : in[OBSERVERS], in[HEADINGS], in[FOV],
                   in[MAX_RANGE]},
        .hull = {in[OBSERVERS], in[HULL_HEADINGS], in[HULL_FOV], in[HULL_RANGE]},
        .hearing_range = in[HEARING_RANGE],
        .walls_stop_sound = ef_at(in[WALLS_STOP_SOUND], 0) != 0,
        .target = in[TARGETS],
    };
    bool *seen = block->out[0];
    bool *heard = block->out[1];
    bool *detected = block->out[2];
    const size_t pairs = ef_rows_in(block);
    if (!ef_read_hulls(block, OTHER_HULLS, pairs, &query.hulls)) {
        return ef_out_of_memory;
    }
    if (block->observers) {
        ef_detect_all(block->object[WORLD], block->observers, block->rows, &query, seen, heard);
    } else {
        ef_detect(block->object[WORLD], pairs, &query, seen, heard);
    }
    for (size_t pair = 0; pair < pairs; pair++) {
        detected[pair] = seen[pair] | heard[pair];
    }
    return NULL;
}

#define OF_OBSERVER(more_flags) EF_PER_OBSERVER | (more_flags), .owner = "observers"

const ef_function ef_batch_detect = {
    "detect",
    detect_kernel,
    ef_make_room_for_hull_index,
    .release = ef_release_hull_index,
    .operands =
        {
            [WORLD] = EF_WORLD_OPERAND,
            [OBSERVERS] = {"observers", "2", &ef_world_point, EF_PER_OBSERVER},
            [HEADINGS] = {"headings", "", &ef_heading, OF_OBSERVER(0)},
            [TARGETS] = {"targets", "2", &ef_world_point, EF_PER_TARGET},
            [FOV] = {"fov", "", &ef_arc, OF_OBSERVER(0)},
            [MAX_RANGE] = {"max_range", "", &ef_limit, OF_OBSERVER(0)},
            [PIVOTS] = {"pivots", "2", &ef_world_point, OF_OBSERVER(EF_OPTIONAL)},
            [HULL_HEADINGS] = {"hull_headings", "", &ef_heading, OF_OBSERVER(EF_OPTIONAL)},
            [HULL_FOV] = {"hull_fov", "", &ef_arc, OF_OBSERVER(0)},
            [HULL_RANGE] = {"hull_range", "", &ef_limit, OF_OBSERVER(0)},
            [HEARING_RANGE] = {"hearing_range", "", &ef_limit, OF_OBSERVER(0)},
            [WALLS_STOP_SOUND] = {"walls_stop_sound", "", &ef_flag, EF_SINGLE},
            [OTHER_HULLS] = EF_HULLS_OPERAND(EF_PER_FIGHT | EF_PREPARED),
        },
    .results = {{EF_BOOL, ""}, {EF_BOOL, ""}, {EF_BOOL, ""}},
};

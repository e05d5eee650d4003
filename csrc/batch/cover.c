#include "batch/reachability.h"
#include "batch/world.h"

#include "math/trig.h"
#include "tactics/cover.h"
#include "tactics/escape.h"
#include "tactics/hedgehog.h"

enum { BLOCK_ROWS = 256 };

// cover_candidates takes the first four.
enum {
    POSITION,
    HEADING,
    RINGS,
    ANGLES,
    WORLD,
    THREATS,
    RADIUS,
    CANDIDATES,
    EXTRA_SCORE,
    HIDDEN_WEIGHT,
    DISTANCE_WEIGHT,
    PATH_MAP,
    MAX_RANGE,
    PROBE_LENGTH,
    PROBE_ANGLE,
    AGAINST,
    HIDE_RADIUS,
};

static const ef_domain turn = {"within ±2π, in radians (convert degrees with math.radians)",
                               -6.2832, .high = 6.2832};
static const ef_domain extra_score = {"at most 1e30 (NaN or -inf excludes a spot)", -EF_INF, 1e30,
                                      .allows_nan = true};

#define PATTERN_OPERANDS(heading_flags)                                                            \
    [POSITION] = {"position", "2", &ef_world_point},                                               \
    [HEADING] = {"escape_heading", "", &ef_heading, heading_flags, "position"},                    \
    [RINGS] = {"rings", "r", &ef_size, EF_SINGLE}, [ANGLES] = {"angles", "a", &turn, EF_SINGLE}

static ef_cover_pattern pattern_of(const ef_block *block) {
    return (ef_cover_pattern){block->in[RINGS].data, block->in[ANGLES].data, EF_AXIS(block, 'r'),
                              EF_AXIS(block, 'a')};
}

static ef_failure count_spots(ef_block *block) {
    double count = (double)EF_AXIS(block, 'r') * (double)EF_AXIS(block, 'a');
    if (count > 1048576) {
        return "rings and angles must make at most 1048576 spots";
    }
    EF_AXIS(block, 's') = (size_t)count;
    return NULL;
}

static ef_failure cover_candidates_kernel(const ef_block *block) {
    ef_cover_pattern pattern = pattern_of(block);
    for (size_t row = 0; row < block->rows; row++) {
        ef_cover_candidates(&pattern, ef_at2(block->in[POSITION], row),
                            ef_at(block->in[HEADING], row),
                            EF_OUT(ef_vec2, block, 0) + row * EF_AXIS(block, 's'));
    }
    return NULL;
}

const ef_function ef_batch_cover_candidates = {
    "cover_candidates",
    cover_candidates_kernel,
    count_spots,
    .operands = {PATTERN_OPERANDS(0)},
    .results = {{EF_FLOAT64, "s2"}},
};

// The scratch holds an ef_reachability, followed by the escape planner's memory.
static ef_failure prepare_search(ef_block *block) {
    block->scratch_bytes = ef_reachability_bytes(block->object[PATH_MAP]) +
                           ef_escape_scratch_bytes(EF_AXIS(block, 'k'));
    if (block->in[CANDIDATES].data) {
        return block->in[HEADING].data ? "give escape_heading or candidates, not both" : NULL;
    }
    size_t scores = EF_AXIS(block, 's');
    ef_failure failure = count_spots(block);
    if (!failure && block->in[EXTRA_SCORE].data && scores != EF_AXIS(block, 's')) {
        return "extra_score must have one value for each spot: len(rings) * len(angles) of them";
    }
    return failure;
}

// Each unit's escape heading, given or planned. With the caller's own candidates, there are none.
// The middle of the widest gap is nearly always open, so it is probed for the whole block at once.
// Only units that find it blocked run the full planner.
static ef_column headings_of(const ef_block *block, double *headings) {
    const ef_column *in = block->in;
    if (in[HEADING].data || in[CANDIDATES].data) {
        return in[HEADING];
    }
    void *scratch = (char *)block->scratch + ef_reachability_bytes(block->object[PATH_MAP]);
    size_t count = EF_AXIS(block, 'k');
    bool found[BLOCK_ROWS], open[BLOCK_ROWS];
    double unused[BLOCK_ROWS];
    ef_surroundings units = {in[POSITION], in[THREATS], count, in[MAX_RANGE],
                             ef_shared(&(double){0})};
    ef_escape_arc(block->rows, &units, (ef_escape_arcs){found, headings, unused, unused, open},
                  scratch);

    ef_vec2 ends[BLOCK_ROWS];
    for (ef_lanes at = ef_lanes_at(0, block->rows); at.count; at = ef_next_lanes(at, block->rows)) {
        ef_wide2 from = ef_load2(in[POSITION], at);
        ef_wide2 way = ef_wide_direction(ef_load(ef_numbers(headings), at));
        ef_wide length = ef_load(in[PROBE_LENGTH], at);
        ef_store_point((double *)ends, at,
                       (ef_wide3){from.x + way.x * length, from.y + way.y * length}, 2);
    }
    memset(open, true, block->rows);
    ef_lines probes = {in[POSITION], ef_points(ends), in[RADIUS], .against = EF_BLOCKS_MOVEMENT};
    ef_keep_clear(block->object[WORLD], block->rows, &probes, open);

    for (size_t row = 0; row < block->rows; row++) {
        if (found[row] && !open[row]) {
            ef_escape_settings settings = {
                .max_range = ef_at(in[MAX_RANGE], row),
                .probe_length = ef_at(in[PROBE_LENGTH], row),
                .probe_angle = ef_at(in[PROBE_ANGLE], row),
                .radius = ef_at(in[RADIUS], row),
                .steps_clear = true,
            };
            ef_escape escape =
                ef_plan_escape(block->object[WORLD], ef_at2(in[POSITION], row),
                               ef_points_at(in[THREATS], row), count, &settings, scratch);
            headings[row] = escape.heading;
        }
    }
    return ef_numbers(headings);
}

static void search_cover(const ef_block *block, size_t row, ef_column headings,
                         const ef_cover_report *report) {
    const ef_column *in = block->in;
    ef_cover_settings settings = {
        pattern_of(block),      ef_at(in[HIDDEN_WEIGHT], row),   ef_at(in[DISTANCE_WEIGHT], row),
        ef_at(in[RADIUS], row), (unsigned)ef_at(in[AGAINST], 0), ef_at(in[HIDE_RADIUS], row)};
    const ef_path_map *map = block->object[PATH_MAP];
    ef_cover_search search = {
        .world = block->object[WORLD],
        .settings = &settings,
        .position = ef_at2(in[POSITION], row),
        .threats = ef_points_at(in[THREATS], row),
        .threat_count = EF_AXIS(block, 'k'),
        .spots = (const ef_vec2 *)ef_from_row(in[CANDIDATES], row).data,
        .spot_count = EF_AXIS(block, 's'),
        .escape_heading = headings.data ? ef_at(headings, row) : EF_NAN,
        .extra = ef_from_row(in[EXTRA_SCORE], row).data,
        .allows = map ? NULL : ef_can_reach,
        .drive = map ? ef_drive_distance : NULL,
        .context = ef_begin_reachability(block, block->object[WORLD], map,
                                         ef_at2(in[POSITION], row), settings.radius),
        .interrupt = block->interrupt,
    };
    ef_cover best = ef_search_cover(&search, report);
    EF_OUT(bool, block, 0)[row] = best.index >= 0;
    EF_OUT(ef_vec2, block, 1)[row] = best.point;
    EF_OUT(double, block, 2)[row] = best.score;
    EF_OUT(int64_t, block, 3)[row] = best.hidden_from;
    EF_OUT(int64_t, block, 4)[row] = best.index;
}

#define SEARCH_OPERANDS                                                                            \
    {                                                                                              \
        PATTERN_OPERANDS(EF_OPTIONAL),                                                             \
        [WORLD] = EF_WORLD_OPERAND,                                                                \
        [THREATS] = {"threats", "k2", &ef_world_point},                                            \
        [RADIUS] = {"radius", "", &ef_size},                                                       \
        [CANDIDATES] = {"candidates", "s2", &ef_world_point, EF_OPTIONAL},                         \
        [EXTRA_SCORE] = {"extra_score", "s", &extra_score, EF_OPTIONAL},                           \
        [HIDDEN_WEIGHT] = {"hidden_weight", "", &ef_size},                                         \
        [DISTANCE_WEIGHT] = {"distance_weight", "", &ef_size},                                     \
        [PATH_MAP] = EF_PATH_MAP_OPERAND(EF_OPTIONAL),                                             \
        [MAX_RANGE] = {"max_range", "", &ef_limit},                                                \
        [PROBE_LENGTH] = {"probe_length", "", &ef_size},                                           \
        [PROBE_ANGLE] = {"probe_angle", "", &ef_arc},                                              \
        [AGAINST] = {"against", "", &ef_block_flags, EF_SINGLE},                                   \
        [HIDE_RADIUS] = {"hide_radius", "", &ef_size},                                             \
    }

#define COVER_RESULTS                                                                              \
    {EF_BOOL, ""}, {EF_FLOAT64, "2"}, {EF_FLOAT64, ""}, {EF_INT64, ""}, {EF_INT64, ""}

static ef_failure find_cover_kernel(const ef_block *block) {
    double planned[BLOCK_ROWS];
    ef_column headings = headings_of(block, planned);
    for (size_t row = 0; row < block->rows; row++) {
        search_cover(block, row, headings, NULL);
    }
    return ef_reachability_failure(block);
}

const ef_function ef_batch_find_cover = {
    "find_cover",
    find_cover_kernel,
    prepare_search,
    BLOCK_ROWS,
    ef_release_reachability,
    .operands = SEARCH_OPERANDS,
    .results = {COVER_RESULTS},
};

static ef_failure explain_cover_kernel(const ef_block *block) {
    double planned[BLOCK_ROWS];
    ef_column headings = headings_of(block, planned);
    for (size_t row = 0; row < block->rows; row++) {
        size_t first = row * EF_AXIS(block, 's');
        ef_cover_report report = {
            .points = EF_OUT(ef_vec2, block, 5) + first,
            .verdict = EF_OUT(int64_t, block, 6) + first,
            .hidden_from = EF_OUT(int64_t, block, 7) + first,
            .distance = EF_OUT(double, block, 8) + first,
            .hidden_score = EF_OUT(double, block, 9) + first,
            .distance_score = EF_OUT(double, block, 10) + first,
            .score = EF_OUT(double, block, 11) + first,
        };
        search_cover(block, row, headings, &report);
    }
    return ef_reachability_failure(block);
}

const ef_function ef_batch_explain_cover = {
    "explain_cover",
    explain_cover_kernel,
    prepare_search,
    BLOCK_ROWS,
    ef_release_reachability,
    .operands = SEARCH_OPERANDS,
    .results = {COVER_RESULTS,
                {EF_FLOAT64, "s2"},
                {EF_INT64, "s"},
                {EF_INT64, "s"},
                {EF_FLOAT64, "s"},
                {EF_FLOAT64, "s"},
                {EF_FLOAT64, "s"},
                {EF_FLOAT64, "s"}},
};

enum { LEVEL, TANK, TANK_HEADING, ATTACKERS, SIZE, OFFSET, GAP, REACH };

static ef_failure hedgehog_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_hedgehog_settings settings = {ef_at2(in[SIZE], row), ef_at(in[OFFSET], row),
                                         ef_at(in[GAP], row), ef_at(in[REACH], row),
                                         block->interrupt};
        ef_hedgehog_stance stance =
            ef_hedgehog(block->object[LEVEL], ef_at2(in[TANK], row), ef_at(in[TANK_HEADING], row),
                        ef_points_at(in[ATTACKERS], row), EF_AXIS(block, 'k'), &settings);
        EF_OUT(bool, block, 0)[row] = stance.found;
        EF_OUT(bool, block, 1)[row] = stance.angled;
        EF_OUT(ef_vec2, block, 2)[row] = stance.position;
        EF_OUT(double, block, 3)[row] = stance.heading;
        EF_OUT(ef_vec2, block, 4)[row] = stance.via;
    }
    return NULL;
}

static const ef_domain hull_size = {"from 1e-6 to 1e9", 1e-6, .high = EF_MAX_COORDINATE};

const ef_function ef_batch_hedgehog = {
    "hedgehog",
    hedgehog_kernel,
    .block_rows = BLOCK_ROWS,
    .operands =
        {
            [LEVEL] = EF_WORLD_OPERAND,
            [TANK] = {"position", "2", &ef_world_point},
            [TANK_HEADING] = {"heading", "", &ef_heading, .owner = "position"},
            [ATTACKERS] = {"threats", "k2", &ef_world_point},
            [SIZE] = {"size", "2", &hull_size},
            [OFFSET] = {"offset", "", &ef_acute_angle},
            [GAP] = {"gap", "", &ef_positive},
            [REACH] = {"reach", "", &ef_size},
        },
    .results =
        {{EF_BOOL, ""}, {EF_BOOL, ""}, {EF_FLOAT64, "2"}, {EF_FLOAT64, ""}, {EF_FLOAT64, "2"}},
};

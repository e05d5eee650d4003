// Formations and traffic.
#include "batch/function.h"

#include "math/trig.h"
#include "tactics/command.h"
#include "tactics/formation.h"
#include "tactics/traffic.h"

static const ef_domain speed_or_absent = {"from 0 to 1e9 (NaN marks an absent unit)", 0,
                                          EF_MAX_COORDINATE, .allows_nan = true};

enum { LEADER, LEADER_HEADING, COUNT, KIND, SPACING, DEPTH };

static ef_failure count_slots(ef_block *block) {
    EF_AXIS(block, 'n') = (size_t)ef_at(block->in[COUNT], 0);
    return NULL;
}

static ef_failure formation_slots_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t count = EF_AXIS(block, 'n');
    for (size_t row = 0; row < block->rows; row++) {
        if (count > 256 && ef_should_stop(block)) {
            return NULL;
        }
        ef_formation formation = {(ef_formation_kind)ef_at(in[KIND], row), ef_at(in[SPACING], row),
                                  ef_at(in[DEPTH], row)};
        ef_formation_slots(formation, ef_at2(in[LEADER], row), ef_at(in[LEADER_HEADING], row),
                           count, EF_OUT(ef_vec2, block, 0) + row * count);
    }
    return NULL;
}

static const ef_domain slot_count = {"a whole number from 1 to 1,000,000", 1, 1e6, .whole = true};
static const ef_domain formation_kind = {"0, 1 or 2", EF_WEDGE, EF_COLUMN, .whole = true};

const ef_function ef_batch_formation_slots = {
    "formation_slots",
    formation_slots_kernel,
    count_slots,
    .operands =
        {
            [LEADER] = {"leader", "2", &ef_coordinate},
            [LEADER_HEADING] = {"heading", "", &ef_heading, .owner = "leader"},
            [COUNT] = {"count", "", &slot_count, EF_SINGLE},
            [KIND] = {"formation", "", &formation_kind, EF_SINGLE},
            [SPACING] = {"spacing", "", &ef_size},
            [DEPTH] = {"wedge_depth", "", &ef_size},
        },
    .results = {{EF_FLOAT64, "n2"}},
};

enum { SQUAD, SLOTS, CRUISE, WAITING, EXEMPT, STRAY, FORMED, WAITING_SPEED };

static ef_failure make_room_for_flags(ef_block *block) {
    block->scratch_bytes = EF_AXIS(block, 'n') * sizeof(bool);
    return NULL;
}

static ef_failure leash_speed_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t count = EF_AXIS(block, 'n');
    for (size_t row = 0; row < block->rows; row++) {
        ef_leash_settings settings = {ef_at(in[STRAY], row), ef_at(in[FORMED], row),
                                      ef_at(in[WAITING_SPEED], row)};
        if (settings.formed_distance > settings.stray_distance) {
            return "formed_distance must not be more than stray_distance";
        }
        ef_read_flags(ef_row(in[EXEMPT], row), count, block->scratch);
        ef_leash leader = {ef_at(in[CRUISE], row), ef_at(in[WAITING], row) != 0};
        leader = ef_leash_speed(leader, ef_points_at(in[SQUAD], row), ef_points_at(in[SLOTS], row),
                                block->scratch, count, &settings);
        EF_OUT(double, block, 0)[row] = leader.speed;
        EF_OUT(bool, block, 1)[row] = leader.waiting;
    }
    return NULL;
}

const ef_function ef_batch_leash_speed = {
    "leash_speed",
    leash_speed_kernel,
    make_room_for_flags,
    .operands =
        {
            [SQUAD] = {"positions", "n2", &ef_coordinate},
            [SLOTS] = {"slots", "n2", &ef_coordinate},
            [CRUISE] = {"speed", "", &speed_or_absent},
            [WAITING] = {"waiting", "", &ef_flag},
            [EXEMPT] = {"exempt", "n", &ef_flag, EF_SPREAD},
            [STRAY] = {"stray_distance", "", &ef_limit},
            [FORMED] = {"formed_distance", "", &ef_limit},
            [WAITING_SPEED] = {"waiting_speed", "", &ef_size},
        },
    .results = {{EF_FLOAT64, ""}, {EF_BOOL, ""}},
};

// Separating this many points takes a fraction of a second, even if all start on one spot.
enum { MAX_CROWD = 500 };

// Small groups skip the check for Ctrl-C, which would take longer than their work.
static bool should_stop_crowd(const ef_block *block, size_t count) {
    return count > 16 && ef_should_stop(block);
}

// The Python layer has checked the bounds already.
#define BOUNDS_OPERAND {"bounds", "4", &ef_anything, EF_OPTIONAL | EF_SINGLE}

static ef_bounds bounds_of(ef_column column) {
    return column.data ? (ef_bounds){ef_at2(column, 0), ef_at2(ef_offset(column, 2), 0)}
                       : EF_UNBOUNDED;
}

enum { DESTINATIONS, SEPARATION, BOUNDS };

static ef_failure limit_the_crowd(ef_block *block) {
    bool fits = EF_AXIS(block, 'n') <= MAX_CROWD;
    return fits ? NULL : "destinations must hold at most 500 points to a group";
}

static ef_failure separate_destinations_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t count = EF_AXIS(block, 'n');
    for (size_t row = 0; row < block->rows && !should_stop_crowd(block, count); row++) {
        ef_vec2 *points = EF_OUT(ef_vec2, block, 0) + row * count;
        memcpy(points, ef_points_at(in[DESTINATIONS], row), count * sizeof *points);
        ef_separate_destinations(points, count, ef_at(in[SEPARATION], row), bounds_of(in[BOUNDS]));
    }
    return NULL;
}

const ef_function ef_batch_separate_destinations = {
    "separate_destinations",
    separate_destinations_kernel,
    limit_the_crowd,
    .operands =
        {
            [DESTINATIONS] = {"destinations", "n2", &ef_world_point},
            [SEPARATION] = {"separation", "", &ef_size},
            [BOUNDS] = BOUNDS_OPERAND,
        },
    .results = {{EF_FLOAT64, "n2"}},
};

enum { ENEMY, ANVIL, HAMMER, FLANKERS, STANDOFF, FLANK_ANGLE, SLOT_ANGLE, SLOT_GAP, LIMITS };

static ef_failure count_flankers(ef_block *block) {
    EF_AXIS(block, 'n') = (size_t)ef_at(block->in[FLANKERS], 0);
    return NULL;
}

static ef_failure flank_crescent_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t count = EF_AXIS(block, 'n');
    for (size_t row = 0; row < block->rows && !should_stop_crowd(block, count); row++) {
        ef_crescent_settings settings = {
            .standoff = ef_at(in[STANDOFF], row),
            .flank_angle = ef_at(in[FLANK_ANGLE], row),
            .slot_angle = ef_at(in[SLOT_ANGLE], row),
            .separation = ef_at(in[SLOT_GAP], row),
            .bounds = bounds_of(in[LIMITS]),
        };
        ef_flank_crescent(ef_at2(in[ENEMY], row), ef_at2(in[ANVIL], row), ef_at2(in[HAMMER], row),
                          count, &settings, EF_OUT(ef_vec2, block, 0) + row * count);
    }
    return NULL;
}

static const ef_domain flanker_count = {"a whole number from 1 to 500", 1, MAX_CROWD,
                                        .whole = true};

const ef_function ef_batch_flank_crescent = {
    "flank_crescent",
    flank_crescent_kernel,
    count_flankers,
    .block_rows = 256,
    .operands =
        {
            [ENEMY] = {"enemy", "2", &ef_world_point},
            [ANVIL] = {"anvil", "2", &ef_world_point},
            [HAMMER] = {"hammer", "2", &ef_world_point},
            [FLANKERS] = {"count", "", &flanker_count, EF_SINGLE},
            [STANDOFF] = {"standoff", "", &ef_size},
            [FLANK_ANGLE] = {"flank_angle", "", &ef_arc},
            [SLOT_ANGLE] = {"slot_angle", "", &ef_arc},
            [SLOT_GAP] = {"separation", "", &ef_size},
            [LIMITS] = BOUNDS_OPERAND,
        },
    .results = {{EF_FLOAT64, "n2"}},
};

enum { POSITION, HEADING, SPEED, TEAMMATES, VELOCITIES, SIZE, SLOW_AT, MATCH_AT };

static ef_failure following_speed_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_vec2 size = ef_at2(in[SIZE], row);
        ef_following_settings settings = {size.x * ef_at(in[SLOW_AT], row),
                                          size.x * ef_at(in[MATCH_AT], row), size.y};
        if (settings.match_distance > settings.slow_distance) {
            return "match_at must not be more than slow_at";
        }
        ef_vec2 position = ef_at2(in[POSITION], row);
        ef_vec2 facing = ef_direction(ef_at(in[HEADING], row));
        double wanted = ef_at(in[SPEED], row);
        double speed = ef_is_absent(position) || ef_is_absent(facing) ? EF_NAN : wanted;
        for (size_t i = 0; i < EF_AXIS(block, 'k'); i++) {
            double allowed =
                ef_following_speed(position, facing, wanted, ef_points_at(in[TEAMMATES], row)[i],
                                   ef_points_at(in[VELOCITIES], row)[i], &settings);
            speed = ef_min(allowed, speed);
        }
        EF_OUT(double, block, 0)[row] = speed;
    }
    return NULL;
}

const ef_function ef_batch_following_speed = {
    "following_speed",
    following_speed_kernel,
    .operands =
        {
            [POSITION] = {"position", "2", &ef_coordinate},
            [HEADING] = {"heading", "", &ef_heading, .owner = "position"},
            [SPEED] = {"speed", "", &speed_or_absent, .owner = "position"},
            [TEAMMATES] = {"teammates", "k2", &ef_coordinate},
            [VELOCITIES] = {"teammate_velocities", "k2", &ef_coordinate, EF_SPREAD},
            [SIZE] = {"size", "2", &ef_size},
            [SLOW_AT] = {"slow_at", "", &ef_size},
            [MATCH_AT] = {"match_at", "", &ef_size},
        },
    .results = {{EF_FLOAT64, ""}},
};

enum { TANKS, GOALS, OPENING, OPENING_WIDTH, NARROW_WIDTH, WAIT_DISTANCE, CLEAR_DISTANCE };

static ef_failure right_of_way_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t count = EF_AXIS(block, 'n');
    for (size_t row = 0; row < block->rows; row++) {
        ef_opening_settings settings = {ef_at(in[NARROW_WIDTH], row), ef_at(in[WAIT_DISTANCE], row),
                                        ef_at(in[CLEAR_DISTANCE], row)};
        EF_OUT(int64_t, block, 0)
        [row] = ef_right_of_way(ef_points_at(in[TANKS], row), ef_points_at(in[GOALS], row), count,
                                ef_at2(in[OPENING], row), ef_at(in[OPENING_WIDTH], row), &settings,
                                EF_OUT(bool, block, 1) + row * count);
    }
    return NULL;
}

const ef_function ef_batch_right_of_way = {
    "right_of_way",
    right_of_way_kernel,
    .operands =
        {
            [TANKS] = {"positions", "n2", &ef_coordinate},
            [GOALS] = {"goals", "n2", &ef_coordinate, EF_SPREAD},
            [OPENING] = {"opening", "2", &ef_coordinate},
            [OPENING_WIDTH] = {"width", "", &ef_limit, .owner = "opening"},
            [NARROW_WIDTH] = {"narrow_width", "", &ef_limit},
            [WAIT_DISTANCE] = {"wait_distance", "", &ef_limit},
            [CLEAR_DISTANCE] = {"clear_distance", "", &ef_size},
        },
    .results = {{EF_INT64, ""}, {EF_BOOL, "n"}},
};

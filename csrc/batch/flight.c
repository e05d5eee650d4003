#include "batch/function.h"

#include "flight/chase.h"
#include "flight/model.h"
#include "flight/pilot.h"

enum { POSITION, ORIENTATION, TARGET, CHASE };
enum { PHASE = TARGET + 1, ROCKS, HALF_EXTENTS, PILOT };
#define SETTING_INDEX(name) SETTING_##name,
enum {
    VELOCITY = ORIENTATION + 1,
    YAW,
    PITCH,
    ROLL,
    THROTTLE,
    BOOST,
    DT,
    EF_EACH_FLIGHT_SETTING(SETTING_INDEX)
};

// The upper limit allows for pi typed to four places.
static const ef_domain off_nose = {"from 0 to π, in radians (convert degrees with math.radians)", 0,
                                   .high = 3.1416};
static const ef_domain share = {"from 0 to 1", 0, .high = 1};
static const ef_domain size_or_nan = {"from 0 to 1e9, or NaN", 0, 1e9, .allows_nan = true};
// These two keep the phase where the sine is accurate.
static const ef_domain seconds = {"from 0 to 10000 seconds", 0, .high = 1e4};
static const ef_domain turn_rate = {"within ±10000 radians a second", -1e4, .high = 1e4};

#define PURSUIT_OPERANDS                                                                           \
    [POSITION] = {"position", "3", &ef_coordinate},                                                \
    [ORIENTATION] = {"orientation", "4", &ef_orientation, .owner = "position"},                    \
    [TARGET] = {"target", "3", &ef_coordinate}

static ef_pursuits pursuits_of(const ef_block *block) {
    return (ef_pursuits){block->in[POSITION], block->in[ORIENTATION], block->in[TARGET]};
}

static bool ever_exceeds(const ef_block *block, size_t operand, size_t limit) {
    ef_column values = block->in[operand];
    ef_column limits = block->in[limit];
    size_t rows = values.step || limits.step ? block->rows : 1;
    for (size_t row = 0; row < rows; row++) {
        if (ef_at(values, row) > ef_at(limits, row)) {
            return true;
        }
    }
    return false;
}

static ef_failure chase_assist_kernel(const ef_block *block) {
    if (ever_exceeds(block, CHASE + EF_CHASE_ASSIST_ANGLE, CHASE + EF_CHASE_LOST_ANGLE)) {
        return "assist_angle must be at most lost_angle";
    }
    if (ever_exceeds(block, CHASE + EF_CHASE_MIN_SPEED, CHASE + EF_CHASE_MAX_SPEED)) {
        return "min_speed must be at most max_speed";
    }
    void *const *out = block->out;
    ef_pursuits pursuits = pursuits_of(block);
    ef_chase_assist(block->rows, &pursuits, &block->in[CHASE],
                    (ef_chases){out[0], out[1], out[2], out[3], out[4], out[5]});
    return NULL;
}

const ef_function ef_batch_chase_assist = {
    "chase_assist",
    chase_assist_kernel,
    .operands =
        {
            PURSUIT_OPERANDS,
            [CHASE + EF_CHASE_ASSIST_ANGLE] = {"assist_angle", "", &off_nose},
            [CHASE + EF_CHASE_LOST_ANGLE] = {"lost_angle", "", &off_nose},
            [CHASE + EF_CHASE_MAX_RANGE] = {"max_range", "", &ef_limit},
            [CHASE + EF_CHASE_STEP] = {"step", "", &share},
            [CHASE + EF_CHASE_SMOOTH] = {"smooth", "", &ef_flag},
            [CHASE + EF_CHASE_GAIN] = {"gain", "", &ef_size},
            [CHASE + EF_CHASE_CRUISE_SPEED] = {"cruise_speed", "", &ef_size},
            [CHASE + EF_CHASE_TARGET_SPEED] = {"target_speed", "", &size_or_nan},
            [CHASE + EF_CHASE_FOLLOW_DISTANCE] = {"follow_distance", "", &ef_size},
            [CHASE + EF_CHASE_WEIGHT] = {"weight", "", &ef_positive},
            [CHASE + EF_CHASE_MIN_SPEED] = {"min_speed", "", &ef_size},
            [CHASE + EF_CHASE_MAX_SPEED] = {"max_speed", "", &ef_limit},
        },
    .results = {{EF_INT8, ""},
                {EF_FLOAT64, ""},
                {EF_FLOAT64, "3"},
                {EF_FLOAT64, ""},
                {EF_FLOAT64, ""},
                {EF_FLOAT64, ""}},
};

static ef_failure orbit_pilot_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    void *const *out = block->out;
    ef_pursuits pursuits = pursuits_of(block);
    ef_rock_groups rocks = {EF_AXIS(block, 'k'), in[ROCKS], in[HALF_EXTENTS]};
    ef_orbit_pilot(block->rows, &pursuits, in[PHASE], (ef_column){0}, &rocks, &in[PILOT],
                   (ef_piloting){out[0], out[1], out[2], out[3], out[5], out[6], NULL});
    memset(out[4], 0, block->rows * sizeof(bool)); // A pilot never boosts.
    return NULL;
}

const ef_function ef_batch_orbit_pilot = {
    "orbit_pilot",
    orbit_pilot_kernel,
    .operands =
        {
            PURSUIT_OPERANDS,
            [PHASE] = {"phase", "", &ef_heading},
            [ROCKS] = {"rocks", "k3", &ef_coordinate, EF_OPTIONAL},
            [HALF_EXTENTS] = {"rock_half_extents", "k3", &size_or_nan, EF_OPTIONAL | EF_SPREAD},
            [PILOT + EF_PILOT_LOOK_AHEAD] = {"look_ahead", "", &seconds},
            [PILOT + EF_PILOT_FULL_BLEND] = {"full_blend", "", &share},
            [PILOT + EF_PILOT_TURN_GAIN] = {"turn_gain", "", &ef_size},
            [PILOT + EF_PILOT_BANK_GAIN] = {"bank_gain", "", &ef_size},
            [PILOT + EF_PILOT_DODGE_BANK] = {"dodge_bank", "", &ef_size},
            [PILOT + EF_PILOT_THROTTLE] = {"throttle", "", &share},
            [PILOT + EF_PILOT_FIRE_ANGLE] = {"fire_angle", "", &off_nose},
            [PILOT + EF_PILOT_MIN_RANGE] = {"min_range", "", &ef_size},
            [PILOT + EF_PILOT_AVOID_RANGE] = {"avoid_range", "", &ef_size},
            [PILOT + EF_PILOT_AVOID_ANGLE] = {"avoid_angle", "", &ef_acute_angle},
            [PILOT + EF_PILOT_AVOID_CLEARANCE] = {"avoid_clearance", "", &ef_size},
            [PILOT + EF_PILOT_AVOID_STRENGTH] = {"avoid_strength", "", &ef_size},
            [PILOT + EF_PILOT_AVOID_BRAKE] = {"avoid_brake", "", &share},
            [PILOT + EF_PILOT_DT] = {"dt", "", &seconds},
            [PILOT + EF_PILOT_ORBIT_RADIUS] = {"orbit_radius", "", &ef_size},
            [PILOT + EF_PILOT_ORBIT_HEIGHT] = {"orbit_height", "", &ef_number},
            [PILOT + EF_PILOT_ANGULAR_VELOCITY] = {"angular_velocity", "", &turn_rate},
            [PILOT + EF_PILOT_GUN_RANGE] = {"gun_range", "", &ef_size},
            [PILOT + EF_PILOT_BLEND] = {"blend", "", &ef_flag},
        },
    .results = {{EF_FLOAT64, ""},
                {EF_FLOAT64, ""},
                {EF_FLOAT64, ""},
                {EF_FLOAT64, ""},
                {EF_BOOL, ""},
                {EF_BOOL, ""},
                {EF_FLOAT64, ""}},
};

#define READ_SETTING(name) .name = ef_at(in[SETTING_##name], row),
// Settings were checked when their model was made.
#define SETTING_OPERAND(name) {"model", "", &ef_anything},

static ef_failure move_ship_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_vec3 position = ef_at3(in[POSITION], row), axis = ef_at3(in[ORIENTATION], row);
        ef_quat orientation = {axis.x, axis.y, axis.z, ef_at(ef_offset(in[ORIENTATION], 3), row)};
        double speed = ef_vec3_length(ef_at3(in[VELOCITY], row)), dt = ef_at(in[DT], row);
        ef_ship_motion motion = {{EF_NAN, EF_NAN, EF_NAN, EF_NAN}, EF_NAN};
        ef_vec3 velocity = {EF_NAN, EF_NAN, EF_NAN};
        if (!isnan(position.x + position.y + position.z + axis.x + axis.y + axis.z + orientation.w +
                   speed)) {
            ef_flight_model model = {EF_EACH_FLIGHT_SETTING(READ_SETTING)};
            ef_stick stick = {ef_clamp(ef_at(in[YAW], row), -1, 1),
                              ef_clamp(ef_at(in[PITCH], row), -1, 1),
                              ef_clamp(ef_at(in[ROLL], row), -1, 1),
                              ef_clamp(ef_at(in[THROTTLE], row), 0, 1), ef_at(in[BOOST], row) != 0};
            motion =
                ef_fly((ef_ship_motion){ef_quat_normalize(orientation), speed}, stick, &model, dt);
            velocity = ef_vec3_scale(ef_axes_of(motion.orientation).nose, motion.speed);
        }
        EF_OUT(ef_vec3, block, 0)
        [row] = isnan(motion.speed) ? velocity : ef_vec3_step(position, velocity, dt);
        EF_OUT(ef_quat, block, 1)[row] = motion.orientation;
        EF_OUT(ef_vec3, block, 2)[row] = velocity;
    }
    return NULL;
}

const ef_function ef_batch_move_ship = {
    "move_ship",
    move_ship_kernel,
    .operands = {{"position", "3", &ef_coordinate},
                 {"orientation", "4", &ef_orientation, .owner = "position"},
                 {"velocity", "3", &ef_coordinate, .owner = "position"},
                 {"yaw", "", &ef_number},
                 {"pitch", "", &ef_number},
                 {"roll", "", &ef_number},
                 {"throttle", "", &ef_number},
                 {"boost", "", &ef_flag},
                 {"dt", "", &seconds},
                 EF_EACH_FLIGHT_SETTING(SETTING_OPERAND)},
    .results = {{EF_FLOAT64, "3"}, {EF_FLOAT64, "4"}, {EF_FLOAT64, "3"}},
};

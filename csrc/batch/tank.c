// The rules of our tank physics, for a game that has its own.
#include "batch/tank.h"

#include "batch/world.h"
#include "geometry/terrain.h"
#include "tank/damage.h"
#include "tank/movement.h"

#define OPTIONAL_WORLD {"world", .flags = EF_OPTIONAL, .capsule = EF_WORLD_CAPSULE}
// Settings were checked when their tank was made.
#define SETTING_OPERAND(name) {#name, "", &ef_anything},
#define SETTING_INDEX(name) SETTING_##name,

enum { WORLD, POSITION, HEADING };
enum {
    VELOCITY = HEADING + 1,
    THROTTLE,
    STEER,
    DT,
    TURRET,
    TURRET_GOAL,
    EF_EACH_MOVEMENT_SETTING(SETTING_INDEX)
};
enum {
    START = HEADING + 1,
    END,
    AIM_HIGH,
    DAMAGE,
    PENETRATION,
    EF_EACH_ARMOR_SETTING(SETTING_INDEX)
};

#define READ_SETTING(name) .name = ef_at(in[SETTING_##name], row),

static double next_speed(const ef_column *in, size_t row, const ef_world *world, double speed) {
    double throttle = ef_clamp(ef_at(in[THROTTLE], row), -1, 1);
    ef_vec2 position = ef_at2(in[POSITION], row);
    throttle *= world && !ef_is_absent(position) ? ef_speed_at(world, position) : 1;
    double wanted = ef_wanted_speed(throttle, ef_at(in[SETTING_top_speed], row),
                                    ef_at(in[SETTING_reverse_speed], row));
    return ef_next_speed(speed, wanted, ef_at(in[SETTING_acceleration], row) * ef_at(in[DT], row));
}

// A turret with a narrow traverse turns first, and then the hull carries it along.
static double next_turret(const ef_column *in, size_t row, double unbound, double next_hull) {
    ef_tank_design design = {READ_SETTING(turret_rate) READ_SETTING(traverse)};
    if (ef_has_full_traverse(&design)) {
        return unbound;
    }
    double turned = ef_turn_turret(&design, ef_at(in[HEADING], row), ef_at(in[TURRET], row),
                                   ef_at(in[TURRET_GOAL], row), ef_at(in[DT], row));
    return ef_within_traverse(&design, next_hull, turned);
}

static ef_failure move_tank_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t rows = block->rows;
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide2 position = ef_load2(in[POSITION], at);
        ef_wide2 velocity = ef_load2(in[VELOCITY], at);
        ef_wide heading = ef_load(in[HEADING], at);
        ef_wide dt = ef_load(in[DT], at);
        ef_wide2 facing = ef_wide_direction(heading);
        ef_wide speed = velocity.x * facing.x + velocity.y * facing.y;
        ef_wide steer = ef_wide_clamp(ef_load(in[STEER], at), ef_splat(-1), ef_splat(1));
        heading = ef_wide_steer_hull(heading, steer, ef_load(in[SETTING_turn_rate], at) * dt);
        // A NaN heading makes every result of an absent tank NaN.
        heading =
            ef_select(ef_wide_isnan(position.x + position.y + speed), ef_splat(EF_NAN), heading);
        ef_wide turret = ef_wide_steer_turret(ef_load(in[TURRET], at), ef_load(in[TURRET_GOAL], at),
                                              ef_load(in[SETTING_turret_rate], at) * dt);
        double speeds[EF_WIDTH] = {0};
        for (size_t lane = 0, row = at.row; lane < at.count; lane++, row++) {
            double hull = ef_lane(heading, lane);
            speeds[lane] = next_speed(in, row, block->object[WORLD], ef_lane(speed, lane));
            EF_OUT(double, block, 3)
            [row] = isnan(hull) ? hull : next_turret(in, row, ef_lane(turret, lane), hull);
        }
        speed = ef_wide_gather(speeds, 1);
        facing = ef_wide_direction(heading);
        ef_wide run = speed * dt;
        ef_store_point(block->out[0], at,
                       (ef_wide3){position.x + facing.x * run, position.y + facing.y * run}, 2);
        ef_store(block->out[1], at, heading);
        ef_store_point(block->out[2], at, (ef_wide3){facing.x * speed, facing.y * speed}, 2);
    }
    return NULL;
}

const ef_function ef_batch_move_tank = {
    "move_tank",
    move_tank_kernel,
    .operands = {OPTIONAL_WORLD,
                 {"position", "2", &ef_world_point},
                 {"heading", "", &ef_heading, .owner = "position"},
                 {"velocity", "2", &ef_world_point, .owner = "position"},
                 {"throttle", "", &ef_number},
                 {"steer", "", &ef_number},
                 {"dt", "", &ef_size},
                 {"turret_heading", "", &ef_heading},
                 {"turret_goal", "", &ef_heading},
                 EF_EACH_MOVEMENT_SETTING(SETTING_OPERAND)},
    .results = {{EF_FLOAT64, "2"}, {EF_FLOAT64, ""}, {EF_FLOAT64, "2"}, {EF_FLOAT64, ""}},
};

static ef_strike strike_row(const ef_block *block, size_t row, const ef_shape *hull,
                            ef_blow *blow) {
    const ef_column *in = block->in;
    blow->high = ef_at(in[AIM_HIGH], row) != 0;
    blow->damage = ef_at(in[DAMAGE], row);
    blow->penetration = ef_at(in[PENETRATION], row);
    ef_tank_design armor = {EF_EACH_ARMOR_SETTING(READ_SETTING)};
    return ef_strike_hull(block->object[WORLD], hull, &armor, blow);
}

static ef_failure shell_strike_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_line line = {ef_at2(in[START], row), ef_at2(in[END], row), 0};
        ef_vec2 size = {ef_at(in[SETTING_length], row), ef_at(in[SETTING_width], row)};
        ef_shape hull = ef_make_box(ef_at2(in[POSITION], row), size, ef_at(in[HEADING], row));
        ef_vec2 way = ef_sub(line.end, line.start);
        ef_collision collision = {.fraction = EF_INF};
        if (!ef_is_absent(ef_add(ef_add(way, hull.center), hull.axis)) && ef_magnitude(way) > 0) {
            collision = ef_first_collision(&hull, line);
        }
        ef_blow blow = {.point = EF_NOWHERE};
        ef_strike strike = {EF_STRIKE_MISS, 0};
        if (collision.fraction <= 1) {
            blow = (ef_blow){ef_lerp(line.start, line.end, collision.fraction), collision.normal,
                             ef_normalize(way)};
            strike = strike_row(block, row, &hull, &blow);
        }
        EF_OUT(int8_t, block, 0)[row] = (int8_t)strike.kind;
        EF_OUT(double, block, 1)[row] = strike.damage;
        EF_OUT(double, block, 2)[row] = collision.fraction;
        EF_OUT(ef_vec2, block, 3)[row] = blow.point;
    }
    return NULL;
}

const ef_function ef_batch_shell_strike = {
    "shell_strike",
    shell_strike_kernel,
    .operands = {OPTIONAL_WORLD,
                 {"position", "2", &ef_world_point},
                 {"heading", "", &ef_heading, .owner = "position"},
                 {"start", "2", &ef_world_point},
                 {"end", "2", &ef_world_point},
                 {"aim_high", "", &ef_flag},
                 {"damage", "", &ef_anything},
                 {"penetration", "", &ef_anything},
                 EF_EACH_ARMOR_SETTING(SETTING_OPERAND)},
    .results = {{EF_INT8, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, "2"}},
};

const ef_function *const ef_tank_functions[] = {&ef_batch_move_tank, &ef_batch_shell_strike, NULL};

// The rules of our tank physics, for a game that has its own.
#include "batch/tank.h"

#include "batch/world.h"
#include "geometry/terrain.h"
#include "tank/damage.h"
#include "tank/movement.h"

#define OPTIONAL_WORLD {"world", .flags = EF_OPTIONAL, .capsule = EF_WORLD_CAPSULE}
// Settings were checked when their tank was made.
#define SETTING_OPERAND(name) {"tank", "", &ef_anything},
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

static ef_wide ground_speeds(const ef_block *block, ef_lanes at) {
    double speeds[EF_WIDTH] = {0};
    for (size_t lane = 0; lane < at.count; lane++) {
        ef_vec2 position = ef_at2(block->in[POSITION], at.row + lane);
        speeds[lane] = ef_is_absent(position) ? 1 : ef_speed_at(block->object[WORLD], position);
    }
    return ef_wide_gather(speeds, 1);
}

// A turret with a narrow traverse turns first, and then the hull carries it along.
static void turn_narrow_turrets(const ef_block *block) {
    const ef_column *in = block->in;
    const double *hulls = block->out[1];
    for (size_t row = 0; row < block->rows; row++) {
        ef_tank_design design = {READ_SETTING(turret_rate) READ_SETTING(traverse)};
        if (!ef_has_full_traverse(&design) && !isnan(hulls[row])) {
            double turned = ef_turn_turret(&design, ef_at(in[HEADING], row), ef_at(in[TURRET], row),
                                           ef_at(in[TURRET_GOAL], row), ef_at(in[DT], row));
            EF_OUT(double, block, 3)[row] = ef_within_traverse(&design, hulls[row], turned);
        }
    }
}

static ef_failure move_tank_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    const ef_wide least = ef_splat(-1), most = ef_splat(1), nothing = ef_splat(EF_NAN);
    size_t rows = block->rows;
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide2 position = ef_load2(in[POSITION], at);
        ef_wide2 velocity = ef_load2(in[VELOCITY], at);
        ef_wide heading = ef_load(in[HEADING], at);
        ef_wide dt = ef_load(in[DT], at);
        ef_wide2 facing = ef_wide_direction(heading);
        ef_wide speed = velocity.x * facing.x + velocity.y * facing.y;
        ef_mask is_absent = ef_wide_isnan(position.x + position.y + speed);

        ef_wide drive = ef_wide_clamp(ef_load(in[THROTTLE], at), least, most);
        if (block->object[WORLD]) {
            drive *= ground_speeds(block, at);
        }
        speed = ef_wide_next_speed(speed, drive, ef_load(in[SETTING_top_speed], at),
                                   ef_load(in[SETTING_reverse_speed], at),
                                   ef_load(in[SETTING_acceleration], at) * dt);
        heading = ef_wide_steer_hull(heading, ef_wide_clamp(ef_load(in[STEER], at), least, most),
                                     ef_load(in[SETTING_turn_rate], at) * dt);
        heading = ef_select(is_absent, nothing, heading);
        ef_wide turret = ef_wide_steer_turret(ef_load(in[TURRET], at), ef_load(in[TURRET_GOAL], at),
                                              ef_load(in[SETTING_turret_rate], at) * dt);

        facing = ef_wide_direction(heading);
        ef_wide run = speed * dt;
        ef_store_point(block->out[0], at,
                       (ef_wide3){position.x + facing.x * run, position.y + facing.y * run}, 2);
        ef_store(block->out[1], at, heading);
        ef_store_point(block->out[2], at, (ef_wide3){facing.x * speed, facing.y * speed}, 2);
        ef_store(block->out[3], at, ef_select(is_absent, nothing, turret));
    }
    turn_narrow_turrets(block);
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
        ef_vec2 center = ef_at2(in[POSITION], row);
        double heading = ef_at(in[HEADING], row);
        ef_vec2 way = ef_sub(line.end, line.start);
        // A game may ask about every shell and every hull, and nearly all are far apart.
        ef_bounds near =
            ef_bounds_grow(ef_bounds_between(line.start, line.end), (size.x + size.y) / 2);
        ef_shape hull;
        ef_collision collision = {.fraction = EF_INF};
        if (ef_bounds_contain(near, center) && !isnan(way.x + way.y + heading) &&
            ef_magnitude(way) > 0) {
            hull = ef_make_box(center, size, heading);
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
                 {"shooter", "", &ef_anything},
                 {"shooter", "", &ef_anything}, // Its damage, and then its penetration.
                 EF_EACH_ARMOR_SETTING(SETTING_OPERAND)},
    .results = {{EF_INT8, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, ""}, {EF_FLOAT64, "2"}},
};

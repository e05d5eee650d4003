#include "dogfight/dogfight.h"

#include "dogfight/assist.h"
#include "dogfight/flight.h"
#include "dogfight/guns.h"
#include "dogfight/pilots.h"

#include <stdlib.h>

enum { BULLETS = EF_UNITS + 1, ROCKS, WAYPOINTS, RULES, ASSIST };

static const char *const roles[] = {"none", "routed", "trailer", "player", "freighter", NULL};
static const char *const behaviors[] = {"idle",  "manual",    "waypoints", "trail",
                                        "chase", "orbit",     "attack",    "break_off",
                                        "dodge", "destroyed", NULL};
static const char *const modes[] = {"manual", "assist", "lost", NULL};
static const char *const event_kinds[] = {
    "fired", "hit", "destroyed", "collision", "waypoint", "target_acquired", "target_lost", NULL};

#define SHIP(name, member, type) EF_NAMED_FIELD(name, ef_ship, member, type)
#define IN_SKY -EF_SKY_LIMIT, EF_SKY_LIMIT
#define SIZE EF_SETTING, 0, 1e9
#define POSITIVE EF_SETTING, 1e-9, 1e9
#define SHARE EF_SETTING, 0, 1
#define ANGLE EF_SETTING, 0, 3.1416
#define OR_NONE(table) .low = -1, .indexes = table

static const ef_field ship_fields[] = {
    {EF_FIELD(ef_ship, team, EF_INT), EF_SETTING, -1, EF_SKY_TEAMS - 1},
    {EF_FIELD(ef_ship, role, EF_INT), EF_SETTING, .labels = roles},
    {EF_FIELD(ef_ship, radius, EF_REAL), SIZE},
    {EF_FIELD(ef_ship, position, EF_REAL), EF_RECORDED, IN_SKY},
    {SHIP("orientation", motion.orientation, EF_REAL), EF_RECORDED},
    {EF_FIELD(ef_ship, heading, EF_REAL), EF_RECORDED},
    {EF_FIELD(ef_ship, alive, EF_FLAG), EF_RECORDED},
    {EF_FIELD(ef_ship, health, EF_REAL), EF_RECORDED},
    {EF_FIELD(ef_ship, behavior, EF_INT), EF_RECORDED, .labels = behaviors},
    {EF_FIELD(ef_ship, goal, EF_REAL), EF_RECORDED | EF_MAYBE_NAN},
    {EF_FIELD(ef_ship, target, EF_INT), EF_RECORDED, OR_NONE("units")},
    {EF_FIELD(ef_ship, rock, EF_INT), EF_RECORDED, OR_NONE("rocks")},
    {EF_FIELD(ef_ship, velocity, EF_REAL)},
    {SHIP("speed", motion.speed, EF_REAL), 0, 0, 1e18},
    {EF_FIELD(ef_ship, scraping, EF_FLAG)},

    {SHIP("yaw", stick.yaw, EF_REAL), 0, -1, 1},
    {SHIP("pitch", stick.pitch, EF_REAL), 0, -1, 1},
    {SHIP("roll", stick.roll, EF_REAL), 0, -1, 1},
    {SHIP("throttle", stick.throttle, EF_REAL), 0, 0, 1},
    {SHIP("boost", stick.boost, EF_FLAG)},
    {SHIP("fire", stick.fire, EF_FLAG), EF_RECORDED},
    {EF_FIELD(ef_ship, manual, EF_FLAG), EF_CONTROL},
    {SHIP("input_yaw", input.yaw, EF_REAL), EF_CONTROL, -1, 1},
    {SHIP("input_pitch", input.pitch, EF_REAL), EF_CONTROL, -1, 1},
    {SHIP("input_roll", input.roll, EF_REAL), EF_CONTROL, -1, 1},
    {SHIP("input_throttle", input.throttle, EF_REAL), EF_CONTROL, 0, 1},
    {SHIP("input_boost", input.boost, EF_FLAG), EF_CONTROL},
    {SHIP("input_fire", input.fire, EF_FLAG), EF_CONTROL},

    {SHIP("top_speed", model.top_speed, EF_REAL), SIZE},
    {SHIP("acceleration", model.acceleration, EF_REAL), SIZE},
    {SHIP("boost_factor", model.boost_factor, EF_REAL), SIZE},
    {SHIP("turn_rate", model.turn_rate, EF_REAL), EF_SETTING, 0, 1e4},
    {SHIP("roll_rate", model.roll_rate, EF_REAL), EF_SETTING, 0, 1e4},
    {SHIP("level_rate", model.level_rate, EF_REAL), EF_SETTING, 0, 1e4},

    {SHIP("orbit_radius", orbit.radius, EF_REAL), SIZE},
    {SHIP("orbit_height", orbit.height, EF_REAL), EF_SETTING, IN_SKY},
    {SHIP("angular_velocity", orbit.angular_velocity, EF_REAL), EF_SETTING, -1e4, 1e4},
    {SHIP("phase", orbit.phase, EF_REAL), 0, -EF_MAX_ANGLE, EF_MAX_ANGLE},
    {SHIP("breaking_off", orbit.breaking_off, EF_FLAG)},
    {SHIP("circling_for", orbit.circling_for, EF_REAL), 0, 0, 1e9},
    {SHIP("keeps_pace", orbit.keeps_pace, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_ship, added_top_speed, EF_REAL), 0, 0, 1e9},

    {SHIP("gun_range", gun.range, EF_REAL), SIZE},
    {SHIP("fire_rate", gun.fire_rate, EF_REAL), POSITIVE},
    {SHIP("bullet_speed", gun.bullet_speed, EF_REAL), POSITIVE},
    {SHIP("damage", gun.damage, EF_REAL), SIZE},
    {SHIP("spread", gun.spread, EF_REAL), SHARE},
    {SHIP("cooldown", gun.cooldown, EF_REAL)},
    {SHIP("random", gun.random.state, EF_BITS)},

    {SHIP("first_waypoint", route.first, EF_INT), SIZE},
    {SHIP("waypoint_count", route.count, EF_INT), SIZE},
    {SHIP("next_waypoint", route.next, EF_INT), 0, 0, 1e9},
    {SHIP("loops", route.loops, EF_FLAG), EF_SETTING},
    {SHIP("route_speed", route.speed, EF_REAL), SIZE},
    {SHIP("arrival_radius", route.arrival_radius, EF_REAL), SIZE},
    {EF_FIELD(ef_ship, leader, EF_INT), 0, OR_NONE("units")},
    {EF_FIELD(ef_ship, spacing, EF_REAL), SIZE},
};

static const ef_field bullet_fields[] = {
    {EF_FIELD(ef_bullet, owner, EF_INT), EF_SETTING, .indexes = "units"},
    {EF_FIELD(ef_bullet, position, EF_REAL), EF_RECORDED | EF_MAYBE_NAN},
    {EF_FIELD(ef_bullet, direction, EF_REAL)},
    {EF_FIELD(ef_bullet, reach, EF_REAL)},
};

static const ef_field rock_fields[] = {
    {EF_FIELD(ef_rock, center, EF_REAL), EF_SETTING, IN_SKY},
    {EF_FIELD(ef_rock, half_extents, EF_REAL), SIZE},
};

static const ef_field waypoint_fields[] = {
    {EF_FIELD(ef_waypoint, point, EF_REAL), EF_SETTING, IN_SKY},
};

#define PILOT(name, index) EF_NAMED_FIELD(name, ef_sky_rules, pilot[EF_PILOT_##index], EF_REAL)

static const ef_field rule_fields[] = {
    {EF_FIELD(ef_sky_rules, player, EF_INT), EF_SETTING, OR_NONE("units")},
    {EF_FIELD(ef_sky_rules, freighter, EF_INT), EF_SETTING, OR_NONE("units")},
    {EF_FIELD(ef_sky_rules, lead, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_sky_rules, avoid_rocks, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_sky_rules, break_off, EF_REAL), SHARE},
    {EF_FIELD(ef_sky_rules, rejoin, EF_REAL), SHARE},
    {EF_FIELD(ef_sky_rules, circle_time, EF_REAL), SIZE},
    {EF_FIELD(ef_sky_rules, crash_damage, EF_REAL), SIZE},
    {PILOT("look_ahead", LOOK_AHEAD), EF_SETTING, 0, 1e4},
    {PILOT("full_blend", FULL_BLEND), SHARE},
    {PILOT("turn_gain", TURN_GAIN), SIZE},
    {PILOT("bank_gain", BANK_GAIN), SIZE},
    {PILOT("dodge_bank", DODGE_BANK), SIZE},
    {PILOT("throttle", THROTTLE), SHARE},
    {PILOT("fire_angle", FIRE_ANGLE), ANGLE},
    {PILOT("min_range", MIN_RANGE), SIZE},
    {PILOT("avoid_range", AVOID_RANGE), SIZE},
    {PILOT("avoid_angle", AVOID_ANGLE), EF_SETTING, 0, 1.5708},
    {PILOT("avoid_clearance", AVOID_CLEARANCE), SIZE},
    {PILOT("avoid_strength", AVOID_STRENGTH), SIZE},
    {PILOT("avoid_brake", AVOID_BRAKE), SHARE},
};

#define CHASE(name, index) EF_NAMED_FIELD(name, ef_assist, settings[EF_CHASE_##index], EF_REAL)

static const ef_field assist_fields[] = {
    {EF_FIELD(ef_assist, target, EF_INT), EF_CONTROL, OR_NONE("units")},
    {EF_FIELD(ef_assist, mode, EF_INT), EF_RECORDED, .labels = modes},
    {EF_FIELD(ef_assist, automatic, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_assist, match_speed, EF_FLAG), EF_SETTING},
    {CHASE("assist_angle", ASSIST_ANGLE), ANGLE},
    {CHASE("lost_angle", LOST_ANGLE), ANGLE},
    {CHASE("max_range", MAX_RANGE), SIZE},
    {CHASE("step", STEP), SHARE},
    {CHASE("smooth", SMOOTH), SHARE},
    {CHASE("gain", GAIN), SIZE},
    {CHASE("cruise_speed", CRUISE_SPEED), SIZE},
    {CHASE("follow_distance", FOLLOW_DISTANCE), SIZE},
    {CHASE("weight", WEIGHT), POSITIVE},
    {CHASE("min_speed", MIN_SPEED), SIZE},
    {CHASE("max_speed", MAX_SPEED), SIZE},
};

static const ef_layout layouts[] = {
    EF_LAYOUT("units", ef_ship, ship_fields),
    EF_LAYOUT("bullets", ef_bullet, bullet_fields),
    EF_LAYOUT("rocks", ef_rock, rock_fields),
    EF_LAYOUT("waypoints", ef_waypoint, waypoint_fields),
    EF_LAYOUT("rules", ef_sky_rules, rule_fields),
    EF_LAYOUT("assist", ef_assist, assist_fields),
};

static const char *find_fault(const ef_simulation *simulation) {
    const ef_table *tables = simulation->tables;
    if (tables[RULES].count != 1 || tables[ASSIST].count != 1 ||
        simulation->match->team_count != EF_SKY_TEAMS) {
        return "a dogfight has two teams, one row of rules and one of assist";
    }
    const ef_ship *ships = tables[EF_UNITS].rows;
    for (size_t i = 0; i < tables[EF_UNITS].count; i++) {
        ef_flight_plan route = ships[i].route;
        ef_quat q = ships[i].motion.orientation;
        if ((size_t)route.first + (size_t)route.count > tables[WAYPOINTS].count) {
            return "a route runs past the last waypoint";
        }
        if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0) {
            return "an orientation is all zero";
        }
    }
    const ef_bullet *bullets = tables[BULLETS].rows;
    for (size_t i = 0; i < tables[BULLETS].count; i++) {
        if ((size_t)bullets[i].owner >= tables[EF_UNITS].count) {
            return "a bullet has no owner";
        }
    }
    return NULL;
}

static bool list_team(ef_sky *sky, int32_t team) {
    struct ef_squadron *squadron = &sky->teams[team];
    squadron->fitted_at = squadron->built_at = -1;
    squadron->members = calloc(sky->ship_count + 1, sizeof(int32_t));
    size_t count = 0;
    for (size_t i = 0; squadron->members && i < sky->ship_count; i++) {
        if (sky->ships[i].team == team) {
            squadron->members[count++] = (int32_t)i;
        }
    }
    return squadron->members && ef_allocate_box_tree(&squadron->tree, count);
}

static const char *open_sky(ef_simulation *simulation) {
    const char *fault = find_fault(simulation);
    if (fault) {
        return fault;
    }
    const ef_table *tables = simulation->tables;
    ef_sky *sky = malloc(sizeof *sky);
    simulation->cache = sky;
    if (sky) {
        *sky = (ef_sky){
            .simulation = simulation,
            .dt = simulation->match->tick_seconds,
            .ships = tables[EF_UNITS].rows,
            .bullets = tables[BULLETS].rows,
            .waypoints = tables[WAYPOINTS].rows,
            .rules = tables[RULES].rows,
            .assist = tables[ASSIST].rows,
            .ship_count = tables[EF_UNITS].count,
            .bullet_count = tables[BULLETS].count,
            .neighborhoods = calloc(tables[EF_UNITS].count + 1, sizeof *sky->neighborhoods),
            .earlier_positions = calloc(tables[EF_UNITS].count + 1, sizeof(ef_vec3)),
        };
    }
    simulation->out_of_memory =
        !(sky && sky->neighborhoods && sky->earlier_positions &&
          ef_open_rock_field(&sky->field, tables[ROCKS].rows, tables[ROCKS].count) &&
          list_team(sky, EF_PLAYER_TEAM) && list_team(sky, EF_ENEMY_TEAM));
    return NULL;
}

static void close_sky(ef_simulation *simulation) {
    ef_sky *sky = simulation->cache;
    for (size_t team = 0; team < EF_SKY_TEAMS; team++) {
        ef_free_box_tree(&sky->teams[team].tree);
        free(sky->teams[team].members);
    }
    ef_close_rock_field(&sky->field);
    free(sky->neighborhoods);
    free(sky->earlier_positions);
    free(sky);
}

static void start(ef_simulation *simulation, uint64_t seed) {
    ef_sky *sky = simulation->cache;
    for (size_t i = 0; i < sky->ship_count; i++) {
        ef_ship *ship = &sky->ships[i];
        ship->motion.orientation = ef_quat_normalize(ship->motion.orientation);
        ef_vec3 nose = ef_axes_of(ship->motion.orientation).nose;
        ship->heading = ef_heading_of(nose);
        ship->velocity = ef_vec3_scale(nose, ship->alive ? ship->motion.speed : 0);
        ship->behavior = ship->alive ? EF_SHIP_IDLE : EF_SHIP_DESTROYED;
        ship->gun.random = ef_random_stream(seed, i);
    }
    sky->assist->mode = sky->assist->target < 0 ? EF_CHASE_LOST : EF_CHASE_MANUAL;
}

static bool has_survivors(const ef_sky *sky, int32_t team) {
    const struct ef_squadron *squadron = &sky->teams[team];
    for (size_t i = 0; i < squadron->tree.count; i++) {
        if (sky->ships[squadron->members[i]].alive) {
            return true;
        }
    }
    return false;
}

static bool has_arrived(const ef_sky *sky, int32_t ship) {
    return ef_is_flying(sky, ship) && sky->ships[ship].role == EF_ROUTED &&
           sky->ships[ship].route.next >= sky->ships[ship].route.count;
}

// `contested` is whether the tick began with an enemy.
static void judge(const ef_sky *sky, bool contested, ef_match *match) {
    int32_t player = sky->rules->player;
    if (sky->casualties && player >= 0) {
        bool player_lost = !ef_is_flying(sky, player);
        bool enemy_lost = contested && !has_survivors(sky, EF_ENEMY_TEAM);
        if (player_lost && (enemy_lost || !contested)) {
            match->outcome = EF_DRAW;
            return;
        }
        if (player_lost || enemy_lost) {
            match->outcome = EF_VICTORY;
            match->winner = player_lost ? EF_ENEMY_TEAM : EF_PLAYER_TEAM;
            return;
        }
    }
    int32_t freighter = sky->rules->freighter;
    if (has_arrived(sky, freighter < 0 && !contested ? player : freighter)) {
        match->outcome = EF_ARRIVED;
    }
}

static void step(ef_simulation *simulation) {
    ef_sky *sky = simulation->cache;
    bool contested = has_survivors(sky, EF_ENEMY_TEAM);
    sky->casualties = false;
    ef_run_pilots(sky);
    ef_run_chase_assist(sky);
    ef_fly_ships(sky);
    ef_run_guns(sky);
    judge(sky, contested, simulation->match);
}

static const ef_layout *layout(size_t index) {
    return index < EF_COUNT_OF(layouts) ? &layouts[index] : NULL;
}

const ef_simulator ef_dogfight_simulator = {
    "dogfight", layout, event_kinds, open_sky, close_sky, start, step,
};

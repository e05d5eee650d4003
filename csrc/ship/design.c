#include "ship/design.h"

const char *const ef_sky_event_kinds[] = {
    "fired",       "hit",     "destroyed", "collision", "waypoint", "target_acquired",
    "target_lost", "spotted", "arrived",   "joined",    NULL};

static const char *const roles[] = {"none",      "routed",  "trailer", "player",
                                    "freighter", "fighter", NULL};

#define SHARE EF_SETTING, 0, 1
#define ANGLE EF_SETTING, 0, 3.1416
#define DESIGN(name, member) EF_NAMED_FIELD(name, ef_ship_design, member, EF_REAL)
#define FROM(low, high) EF_SETTING, low, high, .expected = "from " #low " to " #high
#define NAN_OR_UP_TO(high) EF_SETTING | EF_MAYBE_NAN, 0, high, .expected = "from 0 to " #high

enum { FIRST_GIVEN = 5 }; // The fields from here on are those that a game gives.

static const ef_field design_fields[] = {
    {EF_FIELD(ef_ship_design, team, EF_INT), EF_SETTING, -1, EF_MAX_TEAMS},
    {EF_FIELD(ef_ship_design, role, EF_INT), EF_SETTING, .labels = roles},
    {EF_FIELD(ef_ship_design, collides, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_ship_design, hurts_friends, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_ship_design, keeps_pace, EF_FLAG), EF_SETTING},
    {DESIGN("health", full_health), EF_SETTING, DBL_TRUE_MIN, 1e30, EF_INITIALLY(20),
     .expected = "above 0, and at most 1e30"},
    {DESIGN("radius", radius), FROM(1e-6, 1e9), EF_INITIALLY(6)},
    {DESIGN("sensor_range", sensor_range), NAN_OR_UP_TO(1e9)},
    {DESIGN("top_speed", model.top_speed), FROM(0, 1e9), EF_INITIALLY(90)},
    {DESIGN("min_speed", model.min_speed), FROM(0, 1e9)},
    {DESIGN("acceleration", model.acceleration), FROM(0, 1e9), EF_INITIALLY(60)},
    {DESIGN("boost_factor", model.boost_factor), FROM(0, 1e9), EF_INITIALLY(2)},
    {DESIGN("turn_rate", model.turn_rate), FROM(0, 1e4), EF_INITIALLY(1.5)},
    {DESIGN("yaw_rate", model.yaw_rate), NAN_OR_UP_TO(1e4)},
    {DESIGN("roll_rate", model.roll_rate), FROM(0, 1e4), EF_INITIALLY(2)},
    {DESIGN("level_rate", model.level_rate), FROM(0, 1e4), EF_INITIALLY(0.8)},
    {DESIGN("gun_range", gun.range), FROM(0, 1e9), EF_INITIALLY(300)},
    {DESIGN("fire_rate", gun.fire_rate), FROM(1e-6, 30), EF_INITIALLY(6)},
    {DESIGN("bullet_speed", gun.bullet_speed), FROM(1e-6, 1e9), EF_INITIALLY(600)},
    {DESIGN("damage", gun.damage), FROM(0, 1e9), EF_INITIALLY(1)},
    {DESIGN("spread", gun.spread), FROM(0, 1), EF_INITIALLY(EF_DEGREES(1.5))},
};

const ef_layout ef_fighter_layout = {"ship", sizeof(ef_ship_design), design_fields + FIRST_GIVEN,
                                     EF_COUNT_OF(design_fields) - FIRST_GIVEN};

static const ef_field ship_fields[] = {
    {EF_FIELD(ef_ship, position, EF_REAL), EF_RECORDED, EF_IN_SKY},
    {EF_FIELD(ef_ship, orientation, EF_REAL), EF_RECORDED, EF_IN_SKY, EF_INITIALLY(0, 0, 0, 1)},
    {EF_FIELD(ef_ship, heading, EF_REAL), EF_RECORDED},
    {EF_FIELD(ef_ship, alive, EF_FLAG), EF_RECORDED},
    {EF_FIELD(ef_ship, health, EF_REAL), EF_RECORDED},
    {EF_FIELD(ef_ship, velocity, EF_REAL), 0, -1e19, 1e19},
    {EF_FIELD(ef_ship, hit_from, EF_REAL), EF_MAYBE_NAN, EF_UNIT_LENGTH},
    {EF_FIELD(ef_ship, absent, EF_FLAG)},
    {EF_FIELD(ef_ship, removed, EF_FLAG)},
};

static const ef_field rock_fields[] = {
    {EF_FIELD(ef_rock, center, EF_REAL), EF_SETTING, EF_IN_SKY},
    {EF_FIELD(ef_rock, half_extents, EF_REAL), EF_SIZE_SETTING},
    {EF_FIELD(ef_rock, orientation, EF_REAL), EF_SETTING, EF_IN_SKY, EF_INITIALLY(0, 0, 0, 1)},
    {EF_FIELD(ef_rock, velocity, EF_REAL), EF_SETTING, EF_IN_SKY},
};

#define PILOT(name, index) EF_NAMED_FIELD(name, ef_sky_rules, pilot[EF_PILOT_##index], EF_REAL)

static const ef_field rule_fields[] = {
    {EF_FIELD(ef_sky_rules, player, EF_INT), 0, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_sky_rules, freighter, EF_INT), 0, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_sky_rules, crash_damage, EF_REAL), EF_SIZE_SETTING, EF_INITIALLY(0.5)},
    {EF_FIELD(ef_sky_rules, lead, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_sky_rules, avoid_rocks, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_sky_rules, break_off, EF_REAL), SHARE},
    {EF_FIELD(ef_sky_rules, rejoin, EF_REAL), SHARE},
    {EF_FIELD(ef_sky_rules, circle_time, EF_REAL), EF_SIZE_SETTING},
    {PILOT("look_ahead", LOOK_AHEAD), EF_SETTING, 0, 1e4},
    {PILOT("full_blend", FULL_BLEND), SHARE},
    {PILOT("turn_gain", TURN_GAIN), EF_SIZE_SETTING},
    {PILOT("bank_gain", BANK_GAIN), EF_SIZE_SETTING},
    {PILOT("dodge_bank", DODGE_BANK), EF_SIZE_SETTING},
    {PILOT("throttle", THROTTLE), SHARE},
    {PILOT("fire_angle", FIRE_ANGLE), ANGLE},
    {PILOT("min_range", MIN_RANGE), EF_SIZE_SETTING},
    {PILOT("avoid_range", AVOID_RANGE), EF_SIZE_SETTING},
    {PILOT("avoid_angle", AVOID_ANGLE), EF_SETTING, 0, 1.5708},
    {PILOT("avoid_clearance", AVOID_CLEARANCE), EF_SIZE_SETTING},
    {PILOT("avoid_strength", AVOID_STRENGTH), EF_SIZE_SETTING},
    {PILOT("avoid_brake", AVOID_BRAKE), SHARE},
};

const ef_layout ef_ship_design_layout =
    EF_SHIP_LAYOUT("roster", ef_ship_design, design_fields, NULL, 0);
const ef_layout ef_ship_layout = EF_SHIP_LAYOUT("units", ef_ship, ship_fields, "roster", 1);
const ef_layout ef_rock_layout = EF_SHIP_LAYOUT("rocks", ef_rock, rock_fields, NULL, 0);
const ef_layout ef_sky_rules_layout =
    EF_SHIP_LAYOUT("rules", ef_sky_rules, rule_fields, "match", 1);

const char *ef_open_sky(ef_sky *sky, ef_simulation *simulation) {
    const ef_table *rocks = ef_table_of(simulation, &ef_rock_layout);
    size_t count = simulation->tables[EF_UNITS].count;
    *sky = (ef_sky){simulation,
                    count,
                    ef_rows_of(simulation, &ef_ship_design_layout),
                    ef_rows_of(simulation, &ef_ship_layout),
                    ef_rows_of(simulation, &ef_sky_rules_layout),
                    ef_table_of(simulation, &ef_relation_layout)};
    if (count > EF_MAX_SHIPS) {
        return "a fight holds at most 20,000 ships";
    }
    for (size_t i = 0; i < count; i++) {
        if (!ef_is_orientation(sky->ships[i].orientation)) {
            return "an orientation is all zero";
        }
        if (sky->designs[i].team >= simulation->match->team_count) {
            return "a ship's team has no name";
        }
    }
    for (size_t i = 0; i < rocks->count; i++) {
        if (!ef_is_orientation(((const ef_rock *)rocks->rows)[i].orientation)) {
            return "an orientation is all zero";
        }
    }
    sky->neighborhoods = calloc(count + 1, sizeof *sky->neighborhoods);
    bool ok = sky->neighborhoods && ef_open_rock_field(&sky->field, rocks->rows, rocks->count);
    return ok ? NULL : ef_out_of_memory;
}

void ef_close_sky(ef_sky *sky) {
    ef_close_rock_field(&sky->field);
    free(sky->neighborhoods);
}

int32_t ef_prey_of(const ef_sky *sky, int32_t ship) {
    const ef_sky_rules *rules = sky->rules;
    bool raids =
        sky->designs[ship].role == EF_HUNTS_FREIGHTER && ef_is_flying(sky, rules->freighter);
    int32_t prey = raids ? rules->freighter : rules->player;
    return ef_is_flying(sky, rules->player) && ef_ships_are_hostile(sky, ship, prey) ? prey : -1;
}

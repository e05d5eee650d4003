// The brain's state as field tables, and the checks that those cannot make.
#include "ship/brain/state.h"

#include "tactics/formation.h"

const ef_ship_behavior ef_ship_manual = {{"Manual", EF_MOOD_MOVING, "A player is flying it."}};
const ef_ship_behavior ef_ship_dodge = {
    {"Dodging", EF_MOOD_EVADING, "A rock or a ship is in its way, so it turns aside."}};
const ef_ship_behavior ef_ship_destroyed = {{"Destroyed", EF_MOOD_GONE, "It has no health left."}};
const ef_ship_behavior ef_ship_absent = {{"Absent", EF_MOOD_GONE, "It is not in the fight."}};

#define NAME(name, constant, number) [constant] = #name,
#define DESCRIPTOR(name, constant, number) [constant] = &ef_ship_##name,
#define ONE(name, constant, number) +1 // NOLINT(bugprone-macro-parentheses)
enum { BEHAVIOR_COUNT = 0 EF_EACH_SHIP_BEHAVIOR(ONE) };
const char *const ef_ship_behavior_names[BEHAVIOR_COUNT + 1] = {EF_EACH_SHIP_BEHAVIOR(NAME)};
const ef_ship_behavior *const ef_ship_behaviors[BEHAVIOR_COUNT + 1] = {
    EF_EACH_SHIP_BEHAVIOR(DESCRIPTOR)};

#define PILOT(name, member, type) EF_NAMED_FIELD(name, ef_pilot, member, type)
#define PLAN(member) EF_FIELD(ef_pilot_plan, member, EF_REAL)
#define SQUADRON(name, member, type) EF_NAMED_FIELD(name, ef_squadron, member, type)

static const char *const modes[] = {"manual", "assist", "lost", NULL};

static const ef_field pilot_fields[] = {
    {EF_FIELD(ef_pilot, behavior, EF_INT), EF_RECORDED, .labels = ef_ship_behavior_names},
    {EF_FIELD(ef_pilot, goal, EF_REAL), EF_RECORDED | EF_MAYBE_NAN},
    {EF_FIELD(ef_pilot, target, EF_INT), EF_RECORDED, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_pilot, threat, EF_INT), EF_RECORDED, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_pilot, rock, EF_INT), EF_RECORDED, .low = -1, .indexes = "rocks"},
    {EF_FIELD(ef_pilot, awareness, EF_REAL), 0, 0, 1},
    {PILOT("random", random.state, EF_BITS)},
    {PILOT("orbit_radius", orbit.radius, EF_REAL), EF_SIZE_SETTING},
    {PILOT("orbit_height", orbit.height, EF_REAL), EF_SETTING, EF_IN_SKY},
    {PILOT("angular_velocity", orbit.angular_velocity, EF_REAL), EF_SETTING, -1e4, 1e4},
    {PILOT("phase", orbit.phase, EF_REAL), 0, -EF_MAX_ANGLE, EF_MAX_ANGLE},
    {PILOT("breaking_off", orbit.breaking_off, EF_FLAG)},
    {PILOT("circling_for", orbit.circling_for, EF_REAL), 0, 0, 1e9},
    {PILOT("first_waypoint", route.first, EF_INT), EF_SIZE_SETTING},
    {PILOT("waypoint_count", route.count, EF_INT), EF_SIZE_SETTING},
    {PILOT("next_waypoint", route.next, EF_INT), 0, 0, 1e9},
    {PILOT("loops", route.loops, EF_FLAG), EF_SETTING},
    {PILOT("route_speed", route.speed, EF_REAL), EF_SIZE_SETTING},
    {PILOT("arrival_radius", route.arrival_radius, EF_REAL), EF_SIZE_SETTING},
    {EF_FIELD(ef_pilot, leader, EF_INT), 0, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_pilot, spacing, EF_REAL), EF_SIZE_SETTING},
};

static const ef_field plan_fields[] = {
    {EF_FIELD(ef_pilot_plan, intent, EF_INT), .labels = ef_ship_behavior_names},
    {PLAN(maneuver), 0, EF_UNIT_LENGTH},
    {EF_FIELD(ef_pilot_plan, has_withdrawn, EF_FLAG)},
    {EF_FIELD(ef_pilot_plan, has_searched, EF_FLAG)},
    {PLAN(since)},
    {PLAN(course.pursuit), 0, EF_UNIT_LENGTH},
    {PLAN(course.bias), 0, EF_UNIT_LENGTH},
    {PLAN(course.speed), 0, 0, EF_LARGEST_STATE},
    {PLAN(escape), 0, EF_UNIT_LENGTH},
    {PLAN(side), 0, EF_UNIT_LENGTH},
    {PLAN(aim_error), 0, -10, 10},
    {PLAN(ready_at)},
    {PLAN(settled), 0, 0, 1},
    EF_WATCHDOG_FIELDS(ef_pilot_plan, duel),
    EF_WATCHDOG_FIELDS(ef_pilot_plan, chase),
    {PLAN(hit_at), EF_MAYBE_NAN},
    {PLAN(hit_from), 0, EF_UNIT_LENGTH},
    {PLAN(menaced_since), EF_MAYBE_NAN},
    {PLAN(feel.nose), EF_MAYBE_NAN, EF_UNIT_LENGTH},
    {PLAN(feel.up), 0, EF_UNIT_LENGTH},
    {PLAN(feel.velocity)},
    {PLAN(feel.rates), 0, -1e10, 1e10},
    {PLAN(feel.acceleration)},
    {PLAN(feel.commanded), 0, -1e4, 1e4},
    {PLAN(feel.lag)},
    {PLAN(feel.drift)},
};

static const ef_field squadron_fields[] = {
    {EF_FIELD(ef_squadron, count, EF_INT), EF_SETTING, 0, EF_SQUADRON_SIZE},
    {EF_FIELD(ef_squadron, members, EF_INT), EF_SETTING, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_squadron, formation, EF_INT), 0, EF_WEDGE, EF_COLUMN},
    {EF_FIELD(ef_squadron, teamwork, EF_FLAG), EF_SETTING},
    {SQUADRON("route_first", route.first, EF_INT), EF_SIZE_SETTING},
    {SQUADRON("route_count", route.count, EF_INT), EF_SIZE_SETTING},
    {SQUADRON("patrols", route.patrols, EF_FLAG)},
    {SQUADRON("next_stop", route.next, EF_INT), 0, 0, 1e9},
    {SQUADRON("arrived", route.arrived, EF_FLAG)},
    EF_ORDER_FIELDS(ef_squadron, "roster"),
    {EF_FIELD(ef_squadron, post, EF_REAL), 0, EF_IN_SKY},
};

static const ef_field contact_fields[] = {
    {EF_FIELD(ef_contact, unit, EF_INT), 0, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_contact, time, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(ef_contact, position, EF_REAL)},
    {EF_FIELD(ef_contact, velocity, EF_REAL)},
    {EF_FIELD(ef_contact, is_watched, EF_FLAG)},
    {EF_FIELD(ef_contact, is_rough, EF_FLAG)},
    {EF_NAMED_FIELD("given_up_until", ef_contact, judgement.ban.until, EF_REAL)},
    {EF_NAMED_FIELD("times_given_up", ef_contact, judgement.ban.count, EF_INT)},
};

static const ef_field stance_fields[] = {EF_STANCE_FIELDS("roster")};
static const ef_field priority_fields[] = {EF_PRIORITY_FIELDS("roster")};

static const ef_field point_fields[] = {
    {"point", EF_REAL, 0, sizeof(ef_vec3), EF_SETTING, EF_IN_SKY}};

#define CHASE(name, index) EF_NAMED_FIELD(name, ef_assist, settings[EF_CHASE_##index], EF_REAL)

static const ef_field assist_fields[] = {
    {EF_FIELD(ef_assist, target, EF_INT), EF_CONTROL, EF_SHIP_OR_NONE},
    {EF_FIELD(ef_assist, mode, EF_INT), EF_RECORDED, .labels = modes},
    {EF_FIELD(ef_assist, automatic, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_assist, match_speed, EF_FLAG), EF_SETTING},
    {CHASE("assist_angle", ASSIST_ANGLE), EF_SETTING, 0, 3.1416},
    {CHASE("lost_angle", LOST_ANGLE), EF_SETTING, 0, 3.1416},
    {CHASE("max_range", MAX_RANGE), EF_SIZE_SETTING},
    {CHASE("step", STEP), EF_SETTING, 0, 1},
    {CHASE("smooth", SMOOTH), EF_SETTING, 0, 1},
    {CHASE("gain", GAIN), EF_SIZE_SETTING},
    {CHASE("cruise_speed", CRUISE_SPEED), EF_SIZE_SETTING},
    {CHASE("follow_distance", FOLLOW_DISTANCE), EF_SIZE_SETTING},
    {CHASE("weight", WEIGHT), EF_SETTING, 1e-9, 1e9, EF_INITIALLY(1)},
    {CHASE("min_speed", MIN_SPEED), EF_SIZE_SETTING},
    {CHASE("max_speed", MAX_SPEED), EF_SIZE_SETTING},
};

const ef_layout ef_pilot_layout = EF_SHIP_LAYOUT("pilots", ef_pilot, pilot_fields, "roster", 1);
const ef_layout ef_pilot_plan_layout =
    EF_CHILD_LAYOUT("plans", ef_pilot_plan, plan_fields, "roster", 1);
const ef_layout ef_squadron_layout =
    EF_SHIP_LAYOUT("squadrons", ef_squadron, squadron_fields, NULL, 0);
const ef_layout ef_ship_contact_layout =
    EF_SHIP_LAYOUT("contacts", ef_contact, contact_fields, "squadrons", EF_CONTACTS);
const ef_layout ef_ship_stance_layout =
    EF_SHIP_LAYOUT("stances", ef_stance, stance_fields, "squadrons", 1);
const ef_layout ef_ship_priority_layout =
    EF_CHILD_LAYOUT("priorities", ef_priority, priority_fields, "roster", 1);
const ef_layout ef_squadron_route_layout = EF_SHIP_LAYOUT("route", ef_vec3, point_fields, NULL, 0);
const ef_layout ef_waypoint_layout = EF_SHIP_LAYOUT("waypoints", ef_vec3, point_fields, NULL, 0);
const ef_layout ef_assist_layout = EF_SHIP_LAYOUT("assist", ef_assist, assist_fields, "match", 1);

static const char *link_pilots(ef_ship_brain *brain) {
    ef_sky *sky = brain->sky;
    const ef_skill *skills = ef_rows_of(sky->simulation, &ef_skill_layout);
    ef_pilot_plan *plans = ef_rows_of(sky->simulation, &ef_pilot_plan_layout);
    size_t waypoints = ef_table_of(sky->simulation, &ef_waypoint_layout)->count;
    for (size_t i = 0; i < sky->ship_count; i++) {
        ef_pilot *pilot = &brain->pilots[i];
        pilot->index = (int32_t)i;
        pilot->brain = brain;
        pilot->design = &sky->designs[i];
        pilot->ship = &sky->ships[i];
        pilot->skill = &skills[i];
        pilot->plan = &plans[i];
        if ((size_t)pilot->route.first + (size_t)pilot->route.count > waypoints) {
            return "a route runs past the last waypoint";
        }
    }
    return NULL;
}

const char *ef_link_squadrons(ef_ship_brain *brain) {
    ef_simulation *simulation = brain->sky->simulation;
    ef_contact *contacts = ef_rows_of(simulation, &ef_ship_contact_layout);
    ef_stance *stances = ef_rows_of(simulation, &ef_ship_stance_layout);
    brain->squadrons = ef_rows_of(simulation, &ef_squadron_layout);
    brain->squadron_count = ef_table_of(simulation, &ef_squadron_layout)->count;
    for (size_t i = 0; i < brain->sky->ship_count; i++) {
        brain->pilots[i].squadron = NULL;
    }
    for (size_t i = 0; i < brain->squadron_count; i++) {
        ef_squadron *squadron = &brain->squadrons[i];
        const ef_route *route = &squadron->route;
        squadron->memory = (ef_memory){contacts + i * EF_CONTACTS, EF_CONTACTS};
        squadron->stance = &stances[i];
        if ((size_t)route->first + ef_route_room(route) > brain->route->count ||
            (size_t)route->next >= ef_route_rows((size_t)route->count)) {
            return "a squadron's route does not fit the points";
        }
        for (int32_t member = 0; member < squadron->count; member++) {
            int32_t ship = squadron->members[member];
            if (ship < 0 || brain->pilots[ship].squadron ||
                brain->pilots[ship].design->role != EF_FIGHTER ||
                brain->pilots[ship].design->team < 0) {
                return "a squadron's members must be fighters of a team, in no other squadron";
            }
            brain->pilots[ship].squadron = squadron;
        }
    }
    return NULL;
}

const char *ef_open_ship_brain(ef_ship_brain *brain, ef_sky *sky) {
    ef_simulation *simulation = sky->simulation;
    *brain = (ef_ship_brain){
        .sky = sky,
        .clock = ef_rows_of(simulation, &ef_clock_layout),
        .pilots = ef_rows_of(simulation, &ef_pilot_layout),
        .priorities = ef_rows_of(simulation, &ef_ship_priority_layout),
        .route = ef_table_of(simulation, &ef_squadron_route_layout),
        .waypoints = ef_rows_of(simulation, &ef_waypoint_layout),
        .assist = ef_rows_of(simulation, &ef_assist_layout),
    };
    const char *fault = link_pilots(brain);
    fault = fault ? fault : ef_link_squadrons(brain);
    return fault || ef_allocate_box_tree(&brain->tree, sky->ship_count) ? fault : ef_out_of_memory;
}

void ef_close_ship_brain(ef_ship_brain *brain) {
    ef_free_box_tree(&brain->tree);
}

void ef_seed_pilot(ef_pilot *pilot) {
    // The guns' spread takes the streams below EF_MAX_SHIPS.
    pilot->random =
        ef_random_stream(pilot->brain->clock->seed, EF_MAX_SHIPS + (uint64_t)pilot->index);
}

void ef_stand_down(ef_pilot *pilot) {
    pilot->behavior = pilot->ship->absent ? EF_SHIP_ABSENT : EF_SHIP_DESTROYED;
    pilot->awareness = 0;
    pilot->plan->feel.nose = EF_NOWHERE3;
    pilot->plan->intent = EF_SHIP_IDLE;
}

void ef_take_squadron_post(const ef_ship_brain *brain, ef_squadron *squadron) {
    for (int32_t member = squadron->count - 1; member >= 0; member--) {
        const ef_ship *ship = &brain->sky->ships[squadron->members[member]];
        squadron->post =
            ship->alive || member == squadron->count - 1 ? ship->position : squadron->post;
    }
}

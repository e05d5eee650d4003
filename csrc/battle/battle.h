// A tank battle: what its phases share.
//
// Every tick, hulls move, shells fly and guns fire. Every EF_THINK_TICKS ticks, crews also look
// and decide. Crews look, move and shoot by where the enemy was after the previous phase, so that
// neither side gains from being updated first.
#pragma once

#include "battle/battle_state.h"
#include "geometry/sight.h"
#include "math/trig.h"
#include "navigation/path.h"
#include "state/simulation.h"
#include "tactics/hedgehog.h"

enum { EF_THINK_TICKS = 6 };

// A tank drives as the disc round its hull, so it can always pivot. Its path map must be made for
// this much more than that radius.
#define EF_PATH_MARGIN 2.0

// What follows from a tank's settings, laid out for the wide rules.
typedef struct {
    double radius, turn_step, turret_step, shell_speed, lead;
    ef_vec2 move; // In this tick.
} ef_body;

// Tanks and wrecks are kept sorted by x, which makes neighbours quick to find.
typedef struct {
    ef_vec2 position;
    int32_t tank, team;
} ef_place;

typedef struct {
    const ef_place *begin, *end;
} ef_places;

// The cache of a battle's simulation.
typedef struct {
    ef_simulation *simulation;
    const ef_world *world;
    ef_tank *tanks;
    ef_platoon *platoons;
    ef_known_enemy *contacts;
    ef_shell *shells;
    const ef_route_stop *route;
    size_t tank_count, platoon_count, shells_per_tank;
    double now, dt;

    ef_body *bodies;
    ef_place *places;
    double largest_radius, longest_move;
    ef_path_search **searches; // For each platoon. Those with one map share one.
    ef_part_list nearby;
} ef_battle;

// What a commander asks of the driver, until the next think.
typedef struct {
    ef_behavior behavior;
    ef_vec2 goal;    // Absent to stand still.
    double standoff; // How far short of it to stop.
    double pace;     // How fast the goal is moving away.
    double speed_limit;
    double face; // The heading to stand at.
    bool reverses;
} ef_order;

// A platoon's contacts that are fresh enough to act on.
typedef struct {
    size_t count;
    ef_vec2 positions[EF_CONTACTS];
} ef_threats;

static inline ef_platoon *ef_platoon_of(const ef_battle *battle, const ef_tank *tank) {
    return &battle->platoons[tank->platoon];
}

static inline int32_t ef_index_of(const ef_battle *battle, const ef_tank *tank) {
    return (int32_t)(tank - battle->tanks);
}

static inline double ef_radius_of(const ef_battle *battle, const ef_tank *tank) {
    return battle->bodies[tank - battle->tanks].radius;
}

static inline const ef_path_map *ef_map_of(const ef_battle *battle, const ef_tank *tank) {
    return battle->simulation->terrain.path_maps[tank->platoon];
}

static inline ef_known_enemy *ef_contacts_of(const ef_battle *battle, const ef_platoon *platoon) {
    return &battle->contacts[(platoon - battle->platoons) * EF_CONTACTS];
}

static inline ef_shape ef_hull_of(const ef_battle *battle, const ef_tank *tank) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    return (ef_shape){tank->position, tank->facing, {design->length / 2, design->width / 2}, 0};
}

// Alpha is 0 and takes the odd tank; up to four tanks are all Alpha.
static inline int32_t ef_alpha_size(const ef_platoon *platoon) {
    return platoon->count <= EF_SECTION_SIZE ? platoon->count : (platoon->count + 1) / 2;
}

static inline int ef_section_of(const ef_battle *battle, const ef_tank *tank) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    return ef_index_of(battle, tank) - platoon->first >= ef_alpha_size(platoon);
}

static inline double ef_think_seconds(const ef_battle *battle) {
    return EF_THINK_TICKS * battle->dt;
}

static inline ef_order ef_stand(ef_behavior behavior, double face) {
    return (ef_order){behavior, EF_NOWHERE, .speed_limit = EF_INF, .face = face};
}

static inline ef_order ef_go(ef_behavior behavior, ef_vec2 goal, const ef_tank *tank) {
    return (ef_order){behavior, goal, .speed_limit = EF_INF, .face = tank->heading};
}

// battle.c
const char *ef_open_battle(ef_simulation *simulation);
void ef_close_battle(ef_simulation *simulation);
void ef_start_battle(ef_simulation *simulation, uint64_t seed);
void ef_step_battle(ef_simulation *simulation);
void ef_report(ef_battle *battle, ef_battle_event kind, const ef_tank *tank, int32_t other,
               ef_vec2 point, double value);
// Those whose centres are within `reach` of the x-range between two points.
ef_places ef_places_near(const ef_battle *battle, ef_vec2 a, ef_vec2 b, double reach);

// battle_spawn.c. Returns what is wrong, or NULL.
const char *ef_spawn_tanks(ef_battle *battle);

// battle_senses.c
void ef_perceive(ef_battle *battle, ef_platoon *platoon);
ef_threats ef_fresh_threats(const ef_battle *battle, const ef_platoon *platoon);
// Absent if there are none.
ef_vec2 ef_nearest_threat(const ef_threats *threats, ef_vec2 position);

// battle_mission.c: where the platoon's leader should go.
ef_order ef_lead_platoon(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader,
                         const ef_threats *threats);

// battle_command.c: an order for each of the platoon's tanks.
void ef_command_platoon(ef_battle *battle, ef_platoon *platoon, ef_order *orders);

// battle_hook.c
void ef_begin_hook(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats);
// The next point on the way round the stand-off circle, or absent once the hook is over.
ef_vec2 ef_hook_goal(ef_battle *battle, const ef_platoon *platoon, ef_tank *tank);

// battle_attack.c. There must be a threat. Unless it `fans_out`, it makes for the nearest.
ef_order ef_close_in(ef_battle *battle, ef_tank *tank, const ef_threats *threats, bool fans_out);

// battle_formation.c
// Each tank's slot round its section's leader.
void ef_assign_slots(const ef_battle *battle, const ef_platoon *platoon, ef_vec2 *slots);
// Gives orders to the tanks that are marked as following, and leashes the leader.
void ef_keep_formation(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader,
                       ef_order *orders);

// battle_reflexes.c: escape, cover and the hedgehog. A tank in none of them is left holding.
void ef_react_to_crossfire(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats,
                           ef_order *orders);
// The heading to fight at.
double ef_fighting_heading(const ef_battle *battle, const ef_tank *tank, const ef_threats *threats);

// battle_hedgehog.c. The tank may stop short of the stance by this many of its radii.
#define EF_PARKING_ERROR 0.025
ef_stance ef_plan_hedgehog(const ef_battle *battle, const ef_tank *tank, const ef_threats *threats);

// battle_route.c
typedef struct {
    ef_vec2 origin; // The tank's position or, if it is scraping a wall, a free spot beside it.
    ef_vec2 point;  // Absent if it is as near to the goal as the ground allows.
    bool is_last;
} ef_leg;
bool ef_tank_can_drive(const ef_battle *battle, const ef_tank *tank, ef_vec2 from, ef_vec2 to);
ef_vec2 ef_free_origin(const ef_battle *battle, const ef_tank *tank);
ef_leg ef_next_leg(ef_battle *battle, ef_tank *tank, ef_vec2 goal);

// battle_driver.c: turns an order into a course and a speed.
void ef_drive(ef_battle *battle, ef_tank *tank, ef_order order);
bool ef_has_settled(const ef_battle *battle, const ef_tank *tank, ef_vec2 goal);

// battle_motion.c
void ef_move_hulls(ef_battle *battle);

// battle_gunner.c
void ef_choose_targets(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats);
void ef_work_guns(ef_battle *battle);

// battle_shells.c
void ef_fire(ef_battle *battle, ef_tank *tank);
void ef_fly_shells(ef_battle *battle);
// Whether enemies are nose to nose across a wreck. It then stops neither sight nor shells: in a
// lane, they could otherwise neither fight nor pass.
bool ef_is_fought_over(const ef_battle *battle, const ef_tank *wreck);
// Whether a wreck stops a shell on this line.
bool ef_wreck_is_in_the_way(const ef_battle *battle, const ef_tank *wreck, ef_line line);

// The gunner: chooses a target, lays the turret, and fires when the line is clear.
#include "battle/battle.h"

#include "tactics/armor.h"
#include "tactics/command.h"
#include "tactics/intercept.h"

#define LOYALTY 0.25      // A new target must be nearer by this share of the gun's range.
#define LAID_WITHIN 0.02  // Radians between the barrel and the aim at which it fires.
#define SCAN_ANGLE 0.6    // An idle turret sweeps this far to each side,
#define SCAN_PERIOD 8.0   // and back, in this many seconds.
#define HESITATION 0.3    // A reaction takes up to this share more or less than its usual time.
#define SAFETY_SPREAD 1.5 // Deviations of the aim that a friend must be clear by.

static void take_aim(ef_battle *battle, const ef_platoon *platoon, ef_tank *tank,
                     const ef_known_enemy *contact) {
    if (contact->tank != tank->target) {
        double hesitation = ef_random_between(&tank->random, -HESITATION, HESITATION);
        tank->ready_at = battle->now + platoon->skill.reaction_time * (1 + hesitation);
    }
    bool flanks = !ef_is_absent(platoon->hook_center) && ef_section_of(battle, tank) == 1;
    double length = ef_platoon_of(battle, &battle->tanks[contact->tank])->tank.length;
    tank->target = contact->tank;
    tank->aims_high = platoon->tactics.weakpoint &&
                      ef_uses_weakpoint(tank->position, contact->position, contact->heading, flanks,
                                        platoon->doctrine.off_nose);
    tank->mark = tank->aims_high ? ef_weakpoint(contact->position, contact->heading, length,
                                                platoon->doctrine.weakpoint_setback)
                                 : contact->position;
    tank->mark_velocity = contact->velocity;
}

// It covers the nearest enemy that the platoon knows of, or else sweeps the way ahead. Tanks
// sweep out of step, so that between them they watch both flanks.
static void keep_watch(const ef_battle *battle, ef_tank *tank, int32_t member,
                       const ef_threats *threats) {
    ef_vec2 threat = ef_nearest_threat(threats, tank->position);
    double sweep = ef_direction(EF_TAU * battle->now / SCAN_PERIOD + EF_PI * (member % 2)).y;
    tank->target = -1;
    tank->mark = EF_NOWHERE;
    tank->mark_velocity = (ef_vec2){0, 0};
    tank->shotless = 0;
    tank->holds_fire = false;
    tank->watch_heading = ef_is_absent(threat) ? ef_wrap_angle(tank->heading + SCAN_ANGLE * sweep)
                                               : ef_bearing(tank->position, threat);
}

void ef_choose_targets(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats) {
    const ef_known_enemy *contacts = ef_contacts_of(battle, platoon);
    ef_vec2 positions[EF_CONTACTS];
    double priority[EF_CONTACTS];
    int64_t guns[EF_CONTACTS] = {0};
    size_t count = 0;
    for (size_t row = 0; row < EF_CONTACTS; row++) {
        positions[row] = contacts[row].position;
        count = contacts[row].tank >= 0 ? row + 1 : count;
    }
    double penalty = platoon->tactics.saturation ? platoon->doctrine.overkill_penalty : 0;
    double loyalty = platoon->tactics.commitment ? LOYALTY * platoon->tank.gun_range : 0;
    ef_targets targets = {positions, priority, count, (size_t)platoon->doctrine.max_guns,
                          penalty,   guns};
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_tank *tank = &battle->tanks[platoon->first + member];
        if (!tank->alive) {
            continue;
        }
        int64_t choice = -1;
        if (tank->sees && !tank->manual) {
            bool visible[EF_CONTACTS];
            for (size_t row = 0; row < count; row++) {
                visible[row] = (tank->sees >> row & 1) && contacts[row].tank >= 0;
                priority[row] = contacts[row].tank == tank->target ? loyalty : 0;
            }
            choice = ef_choose_target(&targets, tank->position, visible);
        }
        if (choice >= 0) {
            take_aim(battle, platoon, tank, &contacts[choice]);
        } else {
            keep_watch(battle, tank, member, threats);
        }
    }
}

// Whether a friend is near the line now, or will be when the shell goes by.
static bool endangers(const ef_battle *battle, const ef_tank *tank, const ef_tank *friend,
                      ef_line line) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_vec2 offset = ef_sub(friend->position, tank->position);
    double distance = ef_length(offset);
    if (ef_dot(offset, ef_sub(line.end, line.start)) <= 0) {
        return false;
    }
    ef_shape hull = ef_hull_of(battle, friend);
    line.radius = SAFETY_SPREAD * platoon->skill.aim_error * distance;
    if (ef_line_touches(&hull, line)) {
        return true;
    }
    hull.center = ef_advance(hull.center, friend->velocity, distance / platoon->tank.shell_speed);
    return ef_line_touches(&hull, line);
}

static bool has_clear_shot(ef_battle *battle, ef_tank *tank) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_line line = {tank->position, tank->aim, 0};
    if (!ef_is_clear(battle->world, line, EF_BLOCKS_SHOTS, EF_NO_HULLS)) {
        return false;
    }
    ef_places near = ef_places_near(battle, line.start, line.end, 4 * battle->largest_radius);
    for (const ef_place *place = near.begin; place < near.end; place++) {
        const ef_tank *other = &battle->tanks[place->tank];
        if (!other->alive && other != &battle->tanks[tank->target] &&
            ef_wreck_is_in_the_way(battle, other, line)) {
            return false;
        }
        if (other->alive && other != tank && place->team == tank->team &&
            platoon->tactics.hold_fire && endangers(battle, tank, other, line)) {
            if (!tank->holds_fire) {
                ef_report(battle, EF_HELD_FIRE, tank, place->tank, tank->position, 0);
            }
            tank->holds_fire = true;
            return false;
        }
    }
    return true;
}

static void pull_trigger(ef_battle *battle, ef_tank *tank, double off_aim) {
    if (tank->manual) {
        tank->aims_high = false;
        if (tank->trigger) {
            ef_fire(battle, tank);
        }
        return;
    }
    if (tank->target < 0 || battle->now < tank->ready_at || !(off_aim <= LAID_WITHIN)) {
        return;
    }
    // An enemy may be near enough to pin it while the aim is out of reach. It must then move.
    double range = ef_platoon_of(battle, tank)->tank.gun_range;
    bool reaches = ef_distance_squared(tank->position, tank->aim) <= range * range;
    if (!reaches && tank->behavior != EF_PINNED) {
        return;
    }
    if (reaches && has_clear_shot(battle, tank)) {
        tank->shotless = 0;
        tank->holds_fire = false;
        ef_fire(battle, tank);
    } else {
        tank->shotless += ef_think_seconds(battle);
        tank->ready_at = battle->now + ef_think_seconds(battle);
    }
}

static void lay_guns(ef_battle *battle, ef_lanes at) {
    ef_tank *tanks = &battle->tanks[at.row];
    const ef_body *bodies = &battle->bodies[at.row];
    ef_lanes own = {0, at.count};
    ef_vec2 aims[EF_WIDTH];
    double goals[EF_WIDTH] = {0};
    bool any_aims = false;
    for (size_t lane = 0; lane < at.count; lane++) {
        ef_tank *tank = &tanks[lane];
        tank->mark = ef_advance(tank->mark, tank->mark_velocity, battle->dt);
        double control = isnan(tank->turret_control) ? tank->turret_heading : tank->turret_control;
        goals[lane] = tank->manual ? control : tank->watch_heading;
        any_aims |= tank->target >= 0;
        aims[lane] = EF_NOWHERE;
    }
    ef_wide goal = ef_load(ef_numbers(goals), own);
    if (any_aims) {
        ef_shots shots = {2, EF_COLUMN(tanks, position), EF_COLUMN(tanks, mark),
                          EF_COLUMN(tanks, mark_velocity), EF_COLUMN(bodies, shell_speed)};
        ef_lead_point(at.count, &shots, EF_COLUMN(bodies, lead), false, &aims[0].x);
        ef_wide bearing =
            ef_wide_bearing(ef_load2(shots.shooter, own), ef_load2(ef_points(aims), own));
        goal = ef_select(ef_wide_isnan(bearing), goal, bearing);
    }
    ef_wide heading = ef_wide_turn_toward(ef_load(EF_COLUMN(tanks, turret_heading), own), goal,
                                          ef_load(EF_COLUMN(bodies, turret_step), own));
    ef_wide off_aim = ef_wide_abs(ef_wide_wrap_angle(goal - heading));
    for (size_t lane = 0; lane < at.count; lane++) {
        ef_tank *tank = &tanks[lane];
        if (!tank->alive) {
            continue;
        }
        tank->aim = aims[lane];
        tank->turret_heading = ef_lane(heading, lane);
        if (battle->now >= tank->loaded_at) {
            pull_trigger(battle, tank, ef_lane(off_aim, lane));
        }
    }
}

void ef_work_guns(ef_battle *battle) {
    size_t count = battle->tank_count;
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        lay_guns(battle, at);
    }
}

// Shells in flight, and what they do to armour.
#include "battle/battle.h"

#include "tactics/armor.h"

#define NOSE_TO_NOSE 2.5 // In radii, from a tank's centre to a wreck.

void ef_fire(ef_battle *battle, ef_tank *tank) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_shell *shell = &battle->shells[(size_t)ef_index_of(battle, tank) * battle->shells_per_tank];
    const ef_shell *end = shell + battle->shells_per_tank;
    while (shell < end && !ef_is_absent(shell->position)) {
        shell++;
    }
    if (shell == end) {
        return;
    }
    double error = tank->manual ? 0 : platoon->skill.aim_error * ef_random_bell(&tank->random);
    ef_vec2 direction = ef_direction(tank->turret_heading + error);
    // Obstacles never move, so one ray finds where the whole flight ends.
    double range = platoon->tank.gun_range;
    ef_line flight = {tank->position, ef_advance(tank->position, direction, range), 0};
    double fraction = ef_raycast(battle->world, flight, EF_BLOCKS_SHOTS, EF_NO_HULLS).fraction;
    *shell = (ef_shell){tank->position, direction, range * ef_min(fraction, 1), tank->aims_high};
    tank->fired_at = battle->now;
    tank->loaded_at = battle->now + platoon->tank.reload_time - battle->dt / 2;
    ef_report(battle, EF_FIRED, tank, tank->target, tank->position, tank->turret_heading);
}

bool ef_is_fought_over(const ef_battle *battle, const ef_tank *wreck) {
    ef_shape hull = ef_hull_of(battle, wreck);
    ef_places near = ef_places_near(battle, wreck->position, wreck->position,
                                    (1 + NOSE_TO_NOSE) * battle->largest_radius);
    int32_t team = -1;
    for (const ef_place *place = near.begin; place < near.end; place++) {
        if (battle->tanks[place->tank].alive &&
            ef_shape_distance(&hull, place->position) <
                NOSE_TO_NOSE * battle->bodies[place->tank].radius) {
            if (team >= 0 && team != place->team) {
                return true;
            }
            team = place->team;
        }
    }
    return false;
}

// As for sight, a wreck with a tank on top of it hides nothing. That tank could otherwise be seen
// but never hit.
bool ef_wreck_is_in_the_way(const ef_battle *battle, const ef_tank *wreck, ef_line line) {
    ef_shape hull = ef_hull_of(battle, wreck);
    if (!ef_line_touches(&hull, line)) {
        return false;
    }
    ef_places near =
        ef_places_near(battle, wreck->position, wreck->position, battle->largest_radius);
    for (const ef_place *place = near.begin; place < near.end; place++) {
        if (battle->tanks[place->tank].alive && ef_shape_distance(&hull, place->position) <= 0) {
            return false;
        }
    }
    return !ef_is_fought_over(battle, wreck);
}

// A shell that flies high ignores the plates if its line crosses the engine. Otherwise it does
// full damage through armour up to half of its penetration, and less through thicker.
static void strike(ef_battle *battle, const ef_shell *shell, const ef_tank *shooter,
                   ef_tank *victim, ef_vec2 point, ef_vec2 normal) {
    const ef_tank_design *gun = &ef_platoon_of(battle, shooter)->tank;
    const ef_tank_design *armor = &ef_platoon_of(battle, victim)->tank;
    ef_shape hull = ef_hull_of(battle, victim);
    ef_battle_event kind = EF_ENGINE_HIT;
    double damage = gun->damage * armor->engine_multiplier;
    if (!shell->high || !ef_is_engine_hit(&hull, point, shell->direction, armor->engine_share)) {
        double forward = ef_dot(normal, victim->facing);
        double plate = forward > 0.5 ? armor->front_armor
                                     : (forward < -0.5 ? armor->rear_armor : armor->side_armor);
        double angle =
            ef_atan2(ef_cross(shell->direction, normal), -ef_dot(shell->direction, normal));
        ef_impact impact = ef_armor_impact(plate, angle, armor->armor_slope, armor->ricochet_angle);
        double share = ef_clamp(2 * (1 - impact.effective / gun->penetration), 0, 1);
        kind = impact.ricochet ? EF_RICOCHET : (share > 0 ? EF_HIT : EF_STOPPED);
        damage = kind == EF_HIT ? gun->damage * share : 0;
    }
    bool was_standing = victim->health > 0;
    victim->health = ef_max(victim->health - damage, 0);
    ef_report(battle, kind, shooter, ef_index_of(battle, victim), point, damage);
    if (was_standing && victim->health == 0) {
        ef_report(battle, EF_DESTROYED, victim, ef_index_of(battle, shooter), victim->position, 0);
    }
}

static void fly(ef_battle *battle, ef_shell *shell, const ef_tank *shooter) {
    double stride = ef_platoon_of(battle, shooter)->tank.shell_speed * battle->dt;
    double flown = ef_clamp(shell->range_left, 0, stride);
    ef_vec2 end = ef_advance(shell->position, shell->direction, flown);
    double reach = battle->largest_radius + battle->longest_move;
    ef_places near = ef_places_near(battle, shell->position, end, reach);
    ef_collision first = {EF_INF, {0, 0}};
    ef_tank *victim = NULL;
    ef_vec2 point = end;
    for (const ef_place *place = near.begin; place < near.end; place++) {
        ef_tank *tank = &battle->tanks[place->tank];
        if (fabs(place->position.y - end.y) > reach + flown || tank == shooter) {
            continue;
        }
        // Seen from the hull as it stands now, so a hull that crosses the path mid-tick is hit.
        ef_vec2 move = battle->bodies[place->tank].move;
        ef_line line = {ef_add(shell->position, move), ef_advance(end, move, 1 - flown / stride),
                        0};
        ef_shape hull = ef_hull_of(battle, tank);
        ef_collision collision = ef_first_collision(&hull, line);
        if (collision.fraction < first.fraction &&
            (tank->alive || ef_wreck_is_in_the_way(battle, tank, line))) {
            first = collision;
            victim = tank;
            point = ef_lerp(line.start, line.end, collision.fraction);
        }
    }
    if (victim && victim->alive) {
        // A hull that turned onto the shell takes it on the side.
        bool has_normal = first.normal.x != 0 || first.normal.y != 0;
        strike(battle, shell, shooter, victim, point,
               has_normal ? first.normal : ef_perpendicular(victim->facing));
    }
    shell->range_left -= flown;
    shell->position = victim || shell->range_left <= 0 ? EF_NOWHERE : end;
}

static void wreck(ef_tank *tank) {
    tank->alive = false;
    tank->behavior = EF_WRECKED;
    tank->speed = tank->wanted_speed = 0;
    tank->velocity = tank->mark_velocity = (ef_vec2){0, 0};
    tank->goal = tank->mark = tank->aim = EF_NOWHERE;
    tank->target = tank->waypoint = -1;
    tank->escape_heading = tank->escape_gap = EF_NAN;
    tank->sees = tank->hears = 0;
}

void ef_fly_shells(ef_battle *battle) {
    ef_shell *shell = battle->shells;
    for (size_t i = 0; i < battle->tank_count; i++) {
        for (size_t slot = 0; slot < battle->shells_per_tank; slot++, shell++) {
            if (!ef_is_absent(shell->position)) {
                fly(battle, shell, &battle->tanks[i]);
            }
        }
    }
    // Only now do the beaten die, so that two tanks can kill each other.
    for (size_t i = 0; i < battle->tank_count; i++) {
        if (battle->tanks[i].alive && battle->tanks[i].health <= 0) {
            wreck(&battle->tanks[i]);
        }
    }
}

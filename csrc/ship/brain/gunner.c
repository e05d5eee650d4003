// Whom a fighter goes after, where it aims, and when it fires.
#include "ship/brain/pilot.h"

#include "tactics/intercept.h"

// In gun ranges: how far from its ward, its post or its road a squadron that defends will go.
#define CHASE_RANGE 2.0
// The seconds on target in which a pilot's aim settles, for each second of its reaction time.
#define SETTLING 4.0

// A chase that gains no ground for this many seconds is given up, for as long.
#define PATIENCE 20.0

bool ef_may_chase(const ef_pilot *pilot, const ef_contact *contact) {
    const ef_squadron *squadron = pilot->squadron;
    const ef_pilot *ward = ef_ward_ship(pilot);
    double distance = 0;
    if (contact->unit >= 0 && contact->unit == ef_quarry_of(&squadron->route)) {
        return true;
    }
    if (ward) {
        distance = ef_vec3_distance(contact->position, ward->ship->position) - ward->design->radius;
    } else if (squadron->stance->move == EF_DEFEND) {
        distance = ef_distance_from_road(&squadron->route, pilot->brain->route->rows, 3,
                                         squadron->post, contact->position);
    }
    return distance <= CHASE_RANGE * ef_reach_of(pilot) &&
           !ef_is_ruled_out(&contact->judgement.ban, ef_pilot_time(pilot));
}

bool ef_may_attack(const ef_pilot *pilot, int32_t enemy) {
    const ef_squadron *squadron = pilot->squadron;
    if (enemy < 0) {
        return squadron->stance->fire != EF_HOLD_FIRE;
    }
    return ef_may_fire_at(squadron->stance, &squadron->route, enemy,
                          pilot->brain->priorities[enemy].priority,
                          ef_pilot_time(pilot) - EF_SHIP_MEMORY_TIME);
}

static void watch_chase(ef_pilot *pilot, ef_contact *chased) {
    ef_watchdog *chase = &pilot->plan->chase;
    double now = ef_pilot_time(pilot);
    double distance = ef_distance_to(pilot, chased->position);
    ef_note_distance_left(chase, now, distance, pilot->design->radius);
    if (distance < ef_reach_of(pilot)) {
        ef_note_progress(chase, now);
    } else if (ef_has_stalled(chase, now, PATIENCE)) {
        ef_rule_out(&chased->judgement.ban, now, PATIENCE);
        ef_note_progress(chase, now);
    }
}

// How much nearer an enemy counts as being, in gun ranges. A team leaves no enemy to itself, since
// one that nobody is after gets the best shots, and it turns first on one that is after a wingman.
static double appeal_of(const ef_pilot *pilot, const ef_pilot *enemy) {
    double appeal = 0.4 * ef_facing(pilot, enemy) + 0.15 * (enemy->index == pilot->target) +
                    0.1 * (enemy->index == pilot->threat);
    const ef_pilot *ward = ef_ward_ship(pilot);
    appeal += ward ? 0.5 * ef_facing(enemy, ward) : 0;
    for (int32_t member = 0; pilot->squadron->teamwork && member < pilot->squadron->count;
         member++) {
        const ef_pilot *other = ef_wingman(pilot, member);
        if (other && other != pilot) {
            double taken = enemy->index == pilot->threat ? 0.4 : 0.1; // It leaves its own attacker.
            appeal +=
                0.6 * (other->threat == enemy->index) - taken * (other->target == enemy->index);
        }
    }
    double damage = 1 - ef_min(enemy->ship->health / enemy->design->full_health, 1);
    return appeal + (pilot->squadron->teamwork ? 0.4 * damage : 0);
}

static void choose_target(ef_pilot *pilot, ef_target_round *round) {
    const ef_squadron *squadron = pilot->squadron;
    double preference[EF_CONTACTS] = {0};
    double ranks[EF_CONTACTS] = {0};
    int32_t candidates = 0;
    for (int row = 0; row < EF_CONTACTS && pilot->design->gun.range > 0; row++) {
        const ef_contact *contact = &squadron->memory.contacts[row];
        const ef_pilot *enemy = contact->is_watched ? ef_flying_pilot(pilot, contact->unit) : NULL;
        if (enemy && ef_may_attack(pilot, enemy->index) &&
            ((enemy->index == pilot->threat && ef_facing(pilot, enemy) > 0) ||
             ef_may_chase(pilot, contact))) {
            candidates |= 1 << row;
            preference[row] = ef_reach_of(pilot) * appeal_of(pilot, enemy);
            ranks[row] = enemy->index == ef_quarry_of(&squadron->route)
                             ? EF_INF
                             : pilot->brain->priorities[enemy->index].priority;
        }
    }
    const ef_contact *chosen = ef_take_target(round, pilot->ship->position,
                                              ef_highest_ranked(candidates, ranks), preference);
    int32_t target = chosen ? chosen->unit : -1;
    ef_pilot_plan *plan = pilot->plan;
    if (target != pilot->target) {
        pilot->target = target;
        plan->ready_at = ef_pilot_time(pilot) + ef_draw_reaction_time(pilot->skill, &pilot->random);
        plan->settled = 0;
        ef_note_progress(&plan->chase, ef_pilot_time(pilot));
    }
    if (chosen) {
        watch_chase(pilot, &squadron->memory.contacts[chosen - squadron->memory.contacts]);
    }
    // The error wanders, and shrinks while the pilot keeps its nose on the target.
    double gain =
        ef_response(SETTLING * pilot->skill->reaction_time, pilot->brain->clock->interval);
    const ef_pilot *enemy = ef_flying_pilot(pilot, target);
    bool is_tracking = enemy && ef_facing(pilot, enemy) > 0.9;
    plan->settled += ef_max(gain, 0) * (is_tracking - plan->settled);
    double error =
        2.0 * pilot->skill->aim_error * (1 - (pilot->skill->adapt ? 0.9 : 0.5) * plan->settled);
    ef_vec3 jitter = EF_ZERO3;
    for (size_t axis = 0; chosen && axis < 3; axis++) {
        jitter = (ef_vec3){jitter.y, jitter.z, ef_random_normal(&pilot->random)};
    }
    plan->aim_error = ef_vec3_step(ef_vec3_scale(plan->aim_error, 0.6), jitter, error);
}

void ef_choose_ship_targets(ef_ship_brain *brain, ef_squadron *squadron) {
    ef_target_round round = {squadron->memory, squadron->teamwork ? 3 : EF_SQUADRON_SIZE};
    for (int32_t member = 0; member < squadron->count; member++) {
        ef_pilot *pilot = &brain->pilots[squadron->members[member]];
        if (pilot->ship->alive && !pilot->manual) {
            round.overkill_penalty = 2 * ef_reach_of(pilot);
            choose_target(pilot, &round);
        }
    }
}

double ef_bullet_time(const ef_pilot *pilot, const ef_ship *target) {
    ef_wide3 offset = ef_splat3(ef_vec3_sub(target->position, pilot->ship->position));
    ef_wide speed = ef_splat(pilot->design->gun.bullet_speed);
    return ef_lane(ef_wide_intercept_time(3, offset, ef_splat3(target->velocity), speed), 0);
}

ef_firing_solution ef_solve_shot(const ef_pilot *pilot) {
    const ef_pilot *target = ef_flying_pilot(pilot, pilot->target);
    if (!target) {
        return (ef_firing_solution){pilot->axes.nose, .distance = EF_INF};
    }
    const ef_machine_gun *gun = &pilot->design->gun;
    ef_vec3 offset = ef_vec3_sub(target->ship->position, pilot->ship->position);
    ef_vec3 velocity = target->ship->velocity;
    double time = ef_bullet_time(pilot, target->ship);
    double distance = time >= 0 ? time * gun->bullet_speed : ef_vec3_length(offset);
    time = ef_min(distance, 2 * gun->range) / gun->bullet_speed;
    // A pilot walks its fire on to the target, and so makes up some of the lead that it lacks.
    double lead = pilot->skill->lead + 0.2 * pilot->plan->settled * (1 - pilot->skill->lead);
    ef_vec3 curving = pilot->skill->adapt ? target->plan->feel.acceleration : EF_ZERO3;
    offset = ef_vec3_step(ef_vec3_step(offset, velocity, lead * time), curving, 0.5 * time * time);
    ef_vec3 moving = ef_vec3_sub(ef_vec3_step(velocity, curving, time), pilot->ship->velocity);
    double length = ef_vec3_length(offset) + 1e-6 * pilot->design->radius;
    ef_vec3 direction = ef_vec3_scale(offset, 1 / length);
    return (ef_firing_solution){ef_vec3_add(direction, pilot->plan->aim_error),
                                ef_vec3_scale(ef_vec3_across(moving, direction), 1 / length),
                                distance - target->design->radius};
}

// Whether a bullet fired now could hit a ship that is no enemy. One that misses the target flies
// on.
static bool endangers_friend(const ef_pilot *pilot) {
    ef_ship_brain *brain = pilot->brain;
    const ef_machine_gun *gun = &pilot->design->gun;
    ef_vec3 muzzle = pilot->ship->position;
    double flight = gun->range / gun->bullet_speed;
    // A bullet may leave a frame from now, when the nose has turned on.
    const ef_vec3 *rates = &pilot->plan->feel.rates;
    double scatter = 2.5 * gun->spread + (fabs(rates->x) + fabs(rates->y)) * brain->clock->dt;
    double margin = 2 * brain->top_speed * flight + scatter * gun->range + pilot->design->radius;
    size_t count = ef_find_boxes_along(&brain->tree, muzzle,
                                       ef_vec3_step(muzzle, pilot->axes.nose, gun->range), margin);
    for (size_t i = 0; i < count; i++) {
        const ef_pilot *other = &brain->pilots[brain->tree.found[i]];
        if (other == pilot || other->index == pilot->target || !other->ship->alive ||
            other->design->team < 0 || ef_is_enemy_ship(pilot, other->index)) {
            continue;
        }
        ef_vec3 offset = ef_vec3_sub(other->ship->position, muzzle);
        ef_vec3 closing =
            ef_vec3_sub(ef_vec3_scale(pilot->axes.nose, gun->bullet_speed), other->ship->velocity);
        double time = ef_clamp(
            ef_vec3_dot(offset, closing) / (ef_vec3_dot(closing, closing) + DBL_MIN), 0, flight);
        double doubt =
            time * (scatter * gun->bullet_speed + 0.3 * ef_vec3_length(other->ship->velocity));
        if (ef_vec3_length(ef_vec3_step(offset, closing, -time)) <
            other->design->radius + 0.5 * pilot->design->radius + doubt) {
            return true;
        }
    }
    return false;
}

bool ef_pull_trigger(ef_pilot *pilot, const ef_firing_solution *shot) {
    const ef_machine_gun *gun = &pilot->design->gun;
    if (shot->distance > gun->range || !ef_may_attack(pilot, pilot->target) ||
        !ef_is_enemy_ship(pilot, pilot->target) || ef_pilot_time(pilot) < pilot->plan->ready_at) {
        return false;
    }
    double radius = pilot->brain->sky->designs[pilot->target].radius;
    double distance = shot->distance + radius;
    double miss = distance * ef_vec3_distance(pilot->axes.nose, shot->direction);
    // Bullets cost nothing, so a near miss is worth a try.
    double tolerance =
        radius + 2.0 * ef_min(radius, pilot->design->radius) + 1.5 * gun->spread * distance;
    bool fires =
        miss <= tolerance &&
        ef_reach_among_rocks(&pilot->brain->sky->field, pilot->ship->position, pilot->axes.nose,
                             shot->distance, gun->bullet_speed) >= shot->distance &&
        !endangers_friend(pilot);
    if (fires) {
        ef_note_progress(&pilot->plan->duel, ef_pilot_time(pilot));
    }
    return fires;
}

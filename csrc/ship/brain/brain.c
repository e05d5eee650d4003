#include "ship/brain/brain.h"

#include "ship/brain/pilot.h"

enum { CALLS_PER_BUILD = 32 };

#define BURST_SECONDS 1.0 // A turn to fire at a ship that limits its attackers.

#define RANKED(name, constant, number) &ef_ship_##name,
static const ef_ship_behavior *const by_priority[] = {EF_EACH_SHIP_BEHAVIOR(RANKED)};

static void observe(ef_ship_brain *brain, double dt) {
    double fastest = 0;
    for (size_t i = 0; i < brain->sky->ship_count; i++) {
        ef_pilot *pilot = &brain->pilots[i];
        const ef_ship *ship = pilot->ship;
        brain->tree.boxes[i] =
            ef_box3_around(ship->position, ship->position, pilot->design->radius);
        brain->tree.tags[i] = ship->alive ? ef_team_tag(pilot->design->team) : 0;
        if (ship->alive) {
            pilot->axes = ef_axes_of(ship->orientation);
            ef_feel_ship(pilot, dt);
            fastest = ef_max(ef_vec3_dot(ship->velocity, ship->velocity), fastest);
        }
        if (ship->alive && !isnan(ship->hit_from.x)) {
            pilot->plan->hit_at = brain->clock->now;
            pilot->plan->hit_from = ef_vec3_unit(ship->hit_from);
        }
    }
    brain->top_speed = sqrt(fastest);
    ef_fit_box_tree(&brain->tree, CALLS_PER_BUILD);
}

static ef_vec3 direction_of(const ef_pilot *pilot, const ef_firing_solution *shot) {
    const ef_course *course = &pilot->plan->course;
    ef_vec3 direction = ef_vec3_step(course->bias, shot->direction, course->pursuit);
    return ef_vec3_unit(ef_vec3_step(direction, pilot->axes.nose, 1e-9));
}

static void decide(ef_pilot *pilot) {
    ef_pilot_plan *plan = pilot->plan;
    ef_ship_activity chosen = EF_SHIP_IDLE;
    plan->has_searched = false;
    const ef_squadron *squadron = pilot->squadron;
    bool obeys = squadron->stance->move == EF_OBEY &&
                 (pilot->target < 0 || pilot->target != ef_quarry_of(&squadron->route));
    for (size_t i = 0; chosen == EF_SHIP_IDLE; i++) {
        if (!obeys || !(by_priority[i]->info.traits & EF_TURNS_ASIDE)) {
            chosen = by_priority[i]->choose(pilot);
        }
    }
    plan->since = plan->intent == (int32_t)chosen ? plan->since : ef_pilot_time(pilot);
    pilot->behavior = plan->intent = (int32_t)chosen;
    pilot->rock = -1;
    ef_firing_solution shot = ef_solve_shot(pilot);
    ef_vec3 direction = direction_of(pilot, &shot);
    if (ef_avoid(pilot, 0, &direction, &plan->course.speed)) {
        plan->course = (ef_course){0, direction, plan->course.speed};
        pilot->behavior = EF_SHIP_DODGE;
    }
}

static bool is_flown(const ef_pilot *pilot) {
    return pilot->ship->alive && !pilot->manual;
}

// Once the ship that a squadron hunts or escorts is destroyed, it holds.
static void check_duty(const ef_ship_brain *brain, ef_squadron *squadron) {
    int32_t ship =
        ef_quarry_of(&squadron->route) >= 0 ? squadron->route.target : ef_ward_of(&squadron->route);
    if (ship >= 0 && !brain->sky->ships[ship].alive && !brain->sky->ships[ship].absent) {
        squadron->route.arrived = true;
        ef_take_squadron_post(brain, squadron);
    }
}

// A pilot needs a turn to fire, and its target's squadron takes note that it has.
static void take_turn_to_fire(ef_pilot *pilot) {
    ef_ship_brain *brain = pilot->brain;
    ef_firing_turns turns = {brain->priorities, brain->sky->ship_count, brain->clock};
    pilot->stick.fire = ef_holds_turn(turns, pilot->index, pilot->target) ||
                        ef_take_turn(turns, pilot->index, pilot->target, BURST_SECONDS);
    const ef_pilot *target = &brain->pilots[pilot->target];
    if (pilot->stick.fire && target->squadron &&
        ef_is_fired_at(pilot->axes.nose,
                       ef_vec3_sub(target->ship->position, pilot->ship->position))) {
        ef_note_attacker(target->squadron->stance, pilot->index, brain->clock->now);
    }
}

static void run_squadron(ef_ship_brain *brain, ef_squadron *squadron, bool is_due, double dt) {
    // One that has just come, or been handed back by a player, has no course to go on with.
    for (int32_t member = 0; member < squadron->count; member++) {
        const ef_pilot *pilot = &brain->pilots[squadron->members[member]];
        is_due |= is_flown(pilot) && pilot->plan->intent == EF_SHIP_IDLE;
    }
    if (is_due && squadron->count > 0) {
        check_duty(brain, squadron);
        ef_scan(brain, squadron);
        ef_choose_ship_targets(brain, squadron);
    }
    for (int32_t member = 0; member < squadron->count; member++) {
        ef_pilot *pilot = &brain->pilots[squadron->members[member]];
        if (is_flown(pilot)) {
            if (is_due) {
                decide(pilot);
            }
            const ef_course *course = &pilot->plan->course;
            ef_firing_solution shot = ef_solve_shot(pilot);
            ef_steer(pilot, direction_of(pilot, &shot),
                     course->pursuit == 1 ? shot.sweep : EF_ZERO3, course->speed);
            pilot->stick.fire = dt > 0 && ef_pull_trigger(pilot, &shot);
        }
    }
}

void ef_ship_brain_think(ef_ship_brain *brain, double dt) {
    ef_turns turns = ef_advance_clock(brain->clock, dt);
    for (ef_pilot *pilot = brain->pilots; pilot < brain->pilots + brain->sky->ship_count; pilot++) {
        if (!is_flown(pilot)) {
            pilot->target = pilot->rock = -1;
            pilot->goal = EF_NOWHERE3;
            pilot->behavior = EF_SHIP_MANUAL;
            pilot->plan->intent = EF_SHIP_IDLE;
        }
        if (!pilot->ship->alive) {
            pilot->stick = (ef_stick){0};
            pilot->threat = -1;
            ef_stand_down(pilot);
        }
    }
    if (brain->squadron_count > 0) {
        observe(brain, dt);
    }
    // A pilot that decides later sees the others' dodges, and can keep its own nose on its target.
    // A coin picks the order, so that no side gains from having been added last.
    ef_random coin = ef_random_stream((uint64_t)(1000 * brain->clock->now), 0);
    bool is_reversed = ef_random_between(&coin, 0, 1) < 0.5;
    for (size_t turn = 0; turn < brain->squadron_count && brain->sky->ship_count > 0; turn++) {
        size_t i = is_reversed ? brain->squadron_count - 1 - turn : turn;
        run_squadron(brain, &brain->squadrons[i], ef_is_turn_of(turns, i, brain->sky->ship_count),
                     dt);
    }
    ef_run_autopilots(brain, dt);
    ef_run_chase_assist(brain);
    for (ef_pilot *pilot = brain->pilots; pilot < brain->pilots + brain->sky->ship_count; pilot++) {
        if (pilot->stick.fire && !pilot->manual && pilot->target >= 0) {
            take_turn_to_fire(pilot);
        }
    }
}

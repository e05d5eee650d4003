#include "tank/brain/brain.h"

#include "navigation/search.h"
#include "tank/brain/commander.h"
#include "tank/brain/crossfire.h"
#include "tank/brain/driver.h"
#include "tank/brain/engagement.h"
#include "tank/brain/gunner.h"
#include "tank/brain/orders.h"
#include "tank/brain/progress.h"
#include "tank/brain/reflex.h"

#define SMOOTHING 0.1 // Seconds over which an inferred velocity is averaged.

// In a large fight, a call spends about one search for a path on so many tanks that decide.
enum { LARGE_FIGHT = 96, TANKS_PER_SEARCH = 4 };

// Whether the tank has moved farther than it could have driven or been pushed.
static bool has_jumped(const ef_crew *crew, ef_vec2 move, double dt) {
    double speed = ef_max(crew->design->top_speed, crew->design->reverse_speed);
    return ef_magnitude(move) > crew->radius + 2 * speed * dt;
}

// A game may move its tanks less often than it calls the brain, so the velocity is averaged.
static ef_vec2 smoothed_velocity(const ef_crew *crew, ef_vec2 move, double dt) {
    ef_vec2 surprise = ef_advance(move, crew->tank.velocity, -dt);
    ef_vec2 velocity = ef_advance(crew->tank.velocity, surprise, 1 / ef_max(SMOOTHING, dt));
    double speed = ef_magnitude(velocity);
    return speed > 1e-6 * crew->radius && speed <= EF_MAX_COORDINATE ? velocity : (ef_vec2){0, 0};
}

// Takes in a present tank's report. `fired` and `hit_from` are kept until the next decision.
static void take_report(ef_crew *crew, const ef_unit *told, unsigned has, double dt, bool is_new) {
    ef_unit *tank = &crew->tank;
    ef_vec2 move = ef_sub(told->position, tank->position);
    bool is_elsewhere = is_new || has_jumped(crew, move, dt);
    tank->position = told->position;
    ef_feel_ground(crew);
    tank->heading = ef_wrap_angle(told->heading);
    if (has & EF_HAS_VELOCITY) {
        tank->velocity = told->velocity;
    } else if (is_elsewhere) {
        tank->velocity = (ef_vec2){0, 0};
    } else {
        tank->velocity = smoothed_velocity(crew, move, dt);
    }
    if (has & EF_HAS_TURRET_HEADING) {
        tank->turret_heading = ef_wrap_angle(told->turret_heading);
    } else if (is_new || crew->manual) {
        tank->turret_heading = tank->heading;
    }
    tank->health = has & EF_HAS_HEALTH ? ef_clamp(told->health, 0, EF_LARGEST_STATE) : tank->health;
    tank->visibility = has & EF_HAS_VISIBILITY ? told->visibility : tank->visibility;
    tank->hit_from = isnan(told->hit_from) ? tank->hit_from : ef_wrap_angle(told->hit_from);
    if (is_elsewhere) {
        ef_driver_let_go(crew);
        crew->platoon->route.is_checked = false;
    }
    ef_gunner_catch_up(crew, dt, told, has);
}

// Clears the plans of a crew that is dead, absent or replaced by a player, and sets that behaviour.
static void stand_down(ef_crew *crew) {
    int32_t state = !crew->present ? EF_ABSENT : (crew->tank.health > 0 ? EF_MANUAL : EF_WRECKED);
    if (crew->behavior != state) {
        ef_driver_let_go(crew);
        ef_gunner_let_go(crew);
        crew->assignment = crew->behavior = state;
    }
}

void ef_brain_note_wreck(ef_brain *brain, size_t tank) {
    brain->crews[tank].tank.health = 0;
    stand_down(&brain->crews[tank]);
}

void ef_brain_note_arrival(ef_brain *brain, size_t tank) {
    brain->crews[tank].assignment = brain->crews[tank].behavior = EF_HOLDING;
}

void ef_brain_remove(ef_brain *brain, size_t tank) {
    ef_crew *crew = &brain->crews[tank];
    crew->removed = true;
    crew->present = brain->hulls_are_current = false;
    stand_down(crew);
}

static bool is_in_action(const ef_crew *crew) {
    return ef_crew_is_alive(crew) && !crew->manual;
}

// Has the platoon's paths, route and contacts checked after the world has changed.
static void replan(ef_platoon *platoon) {
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_note_new_world(platoon->crews[member]->agent);
    }
    ef_judge_contacts_again(platoon);
    platoon->route.is_checked = platoon->must_replan = false;
}

void ef_brain_start_over(ef_brain *brain) {
    for (ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        crew->agent->travel = ef_direction(crew->tank.heading);
        ef_driver_let_go(crew);
        if (!is_in_action(crew)) {
            stand_down(crew);
        }
    }
}

// Returns whether it is any platoon's turn. They all look before any acts.
static bool look(ef_brain *brain, ef_turns turns) {
    brain->deciders = 0;
    brain->has_news = false;
    for (size_t i = 0; i < brain->platoon_count && !brain->has_news; i++) {
        brain->has_news = brain->platoons[i].has_news;
    }
    for (size_t i = 0; i < brain->platoon_count; i++) {
        ef_platoon *platoon = &brain->platoons[i];
        platoon->must_replan |= brain->clock->must_replan;
        platoon->is_deciding =
            platoon->count > 0 &&
            ef_is_turn_of(turns, i, brain->decides_together ? 1 : brain->crew_count);
        if (platoon->is_deciding) {
            if (platoon->must_replan) {
                replan(platoon);
            }
            ef_perceive(platoon);
            ef_measure_crossfire(platoon);
            ef_check_route(platoon);
            brain->deciders += (size_t)platoon->count;
        }
    }
    brain->clock->must_replan = false;
    ef_begin_moves(&brain->crowd, brain->deciders);
    return brain->deciders > 0;
}

static uint64_t count_searches(const ef_brain *brain) {
    uint64_t count = 0;
    for (ef_path_search *const *search = brain->searches; *search; search++) {
        count += ef_search_count(*search);
    }
    return count;
}

// When many platoons need new plans at once, some miss a turn, but never two in a row.
void ef_decide(ef_brain *brain, bool commands_players) {
    bool is_rationed = brain->crew_count > LARGE_FIGHT && !brain->decides_together;
    uint64_t limit = count_searches(brain) + brain->deciders / TANKS_PER_SEARCH;
    for (size_t i = 0; i < brain->platoon_count; i++) {
        ef_platoon *platoon = &brain->platoons[i];
        if (!platoon->is_deciding) {
            continue;
        }
        platoon->missed_turn =
            is_rationed && !platoon->missed_turn && count_searches(brain) > limit;
        if (!platoon->missed_turn && (commands_players || !platoon->crews[0]->manual)) {
            ef_command_platoon(platoon, brain->behavior_states);
        }
        for (int32_t member = 0; !platoon->missed_turn && member < platoon->count; member++) {
            platoon->crews[member]->tank.fired = false;
            platoon->crews[member]->tank.hit_from = EF_NAN;
        }
    }
}

bool ef_take_in(ef_brain *brain, double dt, const ef_units *units, const bool *manual) {
    bool is_first_call = isnan(brain->clock->decided_at);
    ef_turns turns = ef_advance_clock(brain->clock, dt);
    brain->hulls_are_current = brain->crowd.grid_is_current = false;
    for (size_t i = 0; i < brain->crew_count; i++) {
        ef_crew *crew = &brain->crews[i];
        bool present = !ef_is_absent(units->tanks[i].position) && !crew->removed;
        crew->manual = manual[i];
        if (present) {
            take_report(crew, &units->tanks[i], units->has, dt, is_first_call || !crew->present);
        }
        crew->present = present;
        ef_update_agent(crew);
        if (!is_in_action(crew)) {
            stand_down(crew);
        } else if (ef_has_trait(crew->behavior, EF_OUT_OF_ACTION)) {
            ef_driver_let_go(crew);
            crew->assignment = crew->behavior = EF_HOLDING;
        }
    }
    ef_note_attacks(brain, units, dt);
    return look(brain, turns);
}

void ef_give_controls(ef_brain *brain, bool may_fire, const ef_units *units,
                      ef_controls *controls) {
    for (size_t i = 0; i < brain->crew_count; i++) {
        controls[i] = EF_NEUTRAL_CONTROLS;
        if (is_in_action(&brain->crews[i])) {
            ef_driver_steer(&brain->crews[i], &controls[i]);
        }
        brain->crews[i].throttle = controls[i].throttle;
        brain->crews[i].steer = controls[i].steer;
    }
    ef_dodge_shells(brain, units, controls);
    ef_lay_guns(brain, may_fire, controls);
}

void ef_think(ef_brain *brain, double dt, const ef_units *units, const bool *manual,
              ef_controls *controls) {
    if (ef_take_in(brain, dt, units, manual)) {
        ef_decide(brain, true);
    }
    ef_give_controls(brain, dt > 0, units, controls);
}

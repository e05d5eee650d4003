#include "fight/enlisting.h"

#include "fight/reading.h"
#include "tank/battle/arrivals.h"
#include "tank/battle/spawn.h"
#include "tank/brain/orders.h"

#define LATEST_ARRIVAL 1e9

const char *ef_check_gun(const ef_tank_design *design, double tick_seconds) {
    return ef_shells_in_flight(design, tick_seconds) > EF_MAX_SHELLS_IN_FLIGHT
               ? "a tank may have 64 shells in the air, and this gun_range, shell_speed and "
                 "reload_time make more"
               : NULL;
}

static const char *check_tank(const ef_platoon_plan *plan, int32_t member, double tick_seconds) {
    if (plan->positions && !ef_is_in_range(plan->positions[member])) {
        return "a platoon's positions must be within ±1e9";
    }
    if (ef_find_bad_field(&ef_tank_layout, &plan->tanks[member]) ||
        ef_find_bad_field(&ef_skill_layout, &plan->skills[member])) {
        return "a tank or a skill has a setting that is out of range";
    }
    return ef_check_gun(&plan->tanks[member], tick_seconds);
}

// The place that the platoon guards if it has no route.
static ef_vec2 post_of(const ef_platoon_plan *plan) {
    return plan->positions ? plan->positions[0] : plan->position;
}

static const char *check_platoon(const ef_platoon_plan *plan, double tick_seconds) {
    if (plan->count < 1 || plan->count > EF_PLATOON_SIZE) {
        return "a platoon has from 1 to 8 tanks";
    }
    if (!ef_is_in_range(post_of(plan)) || !(fabs(plan->heading) <= EF_MAX_ANGLE)) {
        return "a platoon's position and heading must be within ±1e9";
    }
    if (!(plan->arrival >= 0 && plan->arrival <= LATEST_ARRIVAL)) {
        return "a platoon's arrival must be from 0 to 1e9 seconds";
    }
    if (plan->orders.formation < 0 || ef_find_bad_field(&ef_tactics_layout, &plan->tactics) ||
        ef_find_bad_field(&ef_doctrine_layout, &plan->doctrine)) {
        return "a platoon's formation or doctrine has a setting that is out of range";
    }
    const char *fault = ef_check_orders(&plan->orders, 2);
    for (int32_t member = 0; !fault && member < plan->count; member++) {
        fault = check_tank(plan, member, tick_seconds);
    }
    return fault;
}

bool ef_admit_platoon(ef_fight *fight, const ef_platoon_plan *plan, double tick_seconds,
                      ef_error *error) {
    if (!ef_add_team(&fight->teams, plan->team, error)) {
        return false;
    }
    const char *fault = ef_find_team(&fight->teams, plan->team) < EF_MAX_TEAMS
                            ? check_platoon(plan, tick_seconds)
                            : "a battle holds at most 4096 teams";
    return !fault ||
           ef_reject(error, "cannot add %.*s: %s", ef_shown_length(plan->team), plan->team, fault);
}

size_t ef_shells_per_tank(const ef_platoon_plan *plan, double tick_seconds) {
    double shells = 0;
    for (int32_t member = 0; member < plan->count; member++) {
        shells = ef_max(shells, ef_shells_in_flight(&plan->tanks[member], tick_seconds));
    }
    return (size_t)shells;
}

static void write_size_and_post(ef_platoon *platoon, const ef_platoon_plan *plan) {
    platoon->count = plan->count;
    platoon->alpha_count = ef_alpha_count_of(plan->count);
    platoon->post = post_of(plan);
    platoon->post_heading = ef_wrap_angle(plan->heading);
}

void ef_write_platoon(ef_fight *fight, const ef_platoon_plan *plan, size_t row,
                      const int32_t *tanks) {
    ef_simulation *simulation = fight->simulation;
    int32_t team = ef_find_team(&fight->teams, plan->team);
    ef_roster_entry *roster = ef_rows_of(simulation, &ef_roster_layout);
    ef_tank_design *designs = ef_rows_of(simulation, &ef_tank_layout);
    ef_skill *skills = ef_rows_of(simulation, &ef_skill_layout);
    ef_platoon *platoon = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + row;
    ((ef_tactics *)ef_rows_of(simulation, &ef_tactics_layout))[row] = plan->tactics;
    ((ef_doctrine *)ef_rows_of(simulation, &ef_doctrine_layout))[row] = plan->doctrine;
    ef_match *match = simulation->match;
    match->new_teams += team == match->team_count && match->tick > 0;
    match->team_count += team == match->team_count;
    write_size_and_post(platoon, plan);
    ef_write_orders(simulation, row, &plan->orders);
    for (int32_t member = 0; member < plan->count; member++) {
        platoon->members[member] = tanks[member];
        roster[tanks[member]].team = team;
        designs[tanks[member]] = plan->tanks[member];
        skills[tanks[member]] = plan->skills[member];
    }
}

// Two clocks that count the same ticks may differ by a rounding.
static bool comes_later(const ef_fight *fight, const ef_platoon_plan *plan) {
    return plan->arrival > ef_fight_time(fight) + fight->simulation->match->tick_seconds / 2;
}

static bool check_placement(const ef_platoon_plan *plan, const char *fault, ef_error *error) {
    return !fault ||
           ef_reject(error, "cannot place %.*s at (%.10g, %.10g): %s", ef_shown_length(plan->team),
                     plan->team, post_of(plan).x, post_of(plan).y, fault);
}

bool ef_try_placing(const ef_fight *fight, const ef_platoon_plan *plan, ef_error *error) {
    ef_battle *battle = ef_battle_of(fight);
    ef_platoon platoon = {.formation = plan->orders.formation, .doctrine = &plan->doctrine};
    ef_crew crews[EF_PLATOON_SIZE];
    write_size_and_post(&platoon, plan);
    platoon.spacing = ef_spacing_of(&platoon, &plan->doctrine);
    for (int32_t member = 0; member < plan->count; member++) {
        crews[member] = (ef_crew){.brain = &battle->brain,
                                  .platoon = &platoon,
                                  .member = member,
                                  .section = member >= platoon.alpha_count,
                                  .radius = ef_hull_radius(&plan->tanks[member]),
                                  .design = &plan->tanks[member]};
        platoon.crews[member] = &crews[member];
        ef_link_map(&crews[member], ef_site_now(battle));
    }
    return check_placement(
        plan, ef_find_starts(&platoon, plan->positions, comes_later(fight, plan)), error);
}

bool ef_place_platoon(ef_fight *fight, const ef_platoon_plan *plan, size_t row, bool during_set_up,
                      ef_error *error) {
    ef_battle *battle = ef_battle_of(fight);
    ef_platoon *platoon = &battle->brain.platoons[row];
    bool is_late = comes_later(fight, plan);
    const char *fault = ef_spawn_platoon(platoon, plan->positions, is_late);
    if (!fault && battle->has_physics) {
        ef_book_arrival(battle, platoon, is_late ? plan->arrival : ef_fight_time(fight),
                        during_set_up);
    }
    return check_placement(plan, fault, error);
}

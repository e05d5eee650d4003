#include "tank/brain/commander.h"

#include "geometry/world.h"
#include "tactics/traffic.h"
#include "tank/brain/behaviors/behavior.h"
#include "tank/brain/driver.h"
#include "tank/brain/orders.h"
#include "tank/brain/progress.h"
#include "tank/brain/restraint.h"
#include "tank/brain/targets.h"

#define DECLARE(name, constant, number) extern const ef_behavior ef_##name##_behavior;
#define BY_PRIORITY(name, constant, number) &ef_##name##_behavior,
#define NAME(name, constant, number) [constant] = #name,
#define INFO(name, constant, number) [constant] = &ef_##name##_behavior.info,

EF_EACH_BEHAVIOR(DECLARE)
static const ef_behavior *const behaviors[] = {EF_EACH_BEHAVIOR(BY_PRIORITY)};

enum { BEHAVIOR_COUNT = EF_COUNT_OF(behaviors) };

const char *const ef_behavior_names[BEHAVIOR_COUNT + 1] = {EF_EACH_BEHAVIOR(NAME)};
const ef_behavior_info *const ef_behavior_infos[BEHAVIOR_COUNT + 1] = {EF_EACH_BEHAVIOR(INFO)};

const ef_layout *ef_behavior_layout(size_t index) {
    for (size_t i = 0; i < BEHAVIOR_COUNT; i++) {
        if (behaviors[i]->state && index-- == 0) {
            return behaviors[i]->state;
        }
    }
    return NULL;
}

// The first tank of each section that can move leads it. Only in a platoon where none can does a
// fixed gun lead. Returns the platoon's leader, or NULL.
static ef_crew *appoint_leaders(ef_platoon *platoon) {
    bool any_can_move = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        ef_watch_motion(crew);
        any_can_move |= ef_crew_is_alive(crew) && ef_crew_can_move(crew);
    }
    ef_crew *first[2] = {NULL, NULL};
    for (int32_t member = platoon->count; member-- > 0;) {
        ef_crew *crew = platoon->crews[member];
        if (ef_crew_is_alive(crew) && (ef_crew_can_move(crew) || !any_can_move)) {
            first[crew->section] = crew;
        }
    }
    for (int section = 0; section < 2; section++) {
        const ef_crew *successor = first[section];
        if (successor && platoon->leaders[section] >= 0 &&
            successor->index != platoon->leaders[section]) {
            ef_crew_log(successor, EF_NEW_LEADER, platoon->leaders[section],
                        successor->tank.position, 0);
        }
        platoon->leaders[section] = successor ? successor->index : -1;
    }
    return first[EF_ALPHA] ? first[EF_ALPHA] : first[EF_BRAVO];
}

// Bravo hooks. A platoon that has no Bravo splits if it outnumbers the enemy, and the half at its
// rear hooks.
static void choose_flankers(ef_situation *situation, const ef_platoon *platoon) {
    int fighters = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        fighters +=
            ef_crew_is_alive(platoon->crews[member]) && ef_crew_is_armed(platoon->crews[member]);
    }
    bool splits = platoon->tactics->split && platoon->count == platoon->alpha_count &&
                  (size_t)fighters > situation->threats.count;
    int wanted = splits ? fighters / 2 : 0;
    for (int32_t member = platoon->count; member-- > 0;) {
        const ef_crew *crew = platoon->crews[member];
        bool can_go = ef_crew_is_alive(crew) && ef_crew_is_armed(crew) && ef_crew_can_move(crew) &&
                      !crew->manual;
        situation->flanks[member] = crew->section == EF_BRAVO || (can_go && wanted-- > 0);
    }
}

// A platoon deploys once any of its tanks sees a near enemy, is caught in a crossfire, or has come
// as near to the enemy as it can.
static void assess(ef_situation *situation, ef_platoon *platoon) {
    double now = ef_crew_time(situation->leader);
    situation->threats = ef_fresh_threats(platoon);
    situation->watched = ef_watched_threats(platoon);
    situation->has_met_enemy = false;
    choose_flankers(situation, platoon);
    bool has_met = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        ef_vec2 at = crew->tank.position;
        if (crew->senses->sees) {
            ef_threats seen = ef_threats_in_sight(crew);
            bool is_near =
                ef_has_trait(crew->assignment, EF_COUNTS_AS_CLOSE) ||
                ef_distance(at, ef_nearest_threat(&seen, at)) < platoon->doctrine->pin_range;
            situation->has_met_enemy |= is_near && !situation->flanks[member];
            has_met |= is_near;
        }
        has_met |= crew->senses->in_crossfire;
        has_met |= ef_has_trait(crew->assignment, EF_HAS_CHOSEN_GOAL) && ef_crew_can_move(crew) &&
                   (ef_is_absent(crew->goal) || crew->agent->waits_for >= 0) &&
                   situation->watched.count > 0;
    }
    if (situation->threats.count == 0) {
        platoon->deployed_until = 0;
    } else {
        platoon->deployed_until =
            has_met ? now + platoon->doctrine->engaged_time : platoon->deployed_until;
        platoon->last_contact =
            ef_nearest_threat(&situation->threats, situation->leader->tank.position);
    }
    situation->is_deployed = has_met || now < platoon->deployed_until;
}

// Moves goals apart. A goal moves only onto free ground on the same side of any wall.
static void space_goals(const ef_platoon *platoon, ef_order *orders) {
    ef_vec2 goals[EF_PLATOON_SIZE];
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_order *order = &orders[member];
        bool is_a_place = order->standoff == 0 &&
                          !ef_has_trait(order->activity, EF_HAS_CHOSEN_GOAL) && !order->is_exact &&
                          !order->in_file;
        goals[member] = is_a_place ? order->goal : EF_NOWHERE;
    }
    ef_separate_destinations(goals, (size_t)platoon->count, platoon->doctrine->separation,
                             EF_UNBOUNDED);
    for (int32_t member = 0; member < platoon->count; member++) {
        if (ef_distance_squared(goals[member], orders[member].goal) > 0 &&
            ef_crew_can_drive(platoon->crews[member], orders[member].goal, goals[member])) {
            orders[member].goal = goals[member];
        }
    }
}

static void issue(ef_crew *crew, ef_order order) {
    if (crew->senses->in_crossfire && ef_has_trait(order.activity, EF_EVADES) &&
        !ef_has_trait(crew->assignment, EF_EVADES)) {
        ef_crew_log(crew, EF_CROSSFIRE, -1, crew->tank.position, EF_TAU - crew->senses->escape_gap);
    }
    crew->assignment = order.activity;
    ef_driver_obey(crew, order);
}

void ef_command_platoon(ef_platoon *platoon, const ef_table *states) {
    ef_crew *leader = appoint_leaders(platoon);
    if (!leader) {
        return;
    }
    ef_watch_pursuit(platoon, leader);
    ef_situation situation;
    situation.leader = leader;
    ef_end_obsolete_orders(platoon);
    assess(&situation, platoon);
    ef_restrain(&situation);
    ef_choose_targets(platoon, &situation.threats, NULL);

    void *rows[BEHAVIOR_COUNT];
    size_t number = (size_t)(platoon - leader->brain->platoons);
    for (size_t i = 0; i < BEHAVIOR_COUNT; i++) {
        const ef_layout *layout = behaviors[i]->state;
        rows[i] = layout ? ef_table_row(states++, number * layout->rows_each) : NULL;
    }
    // A player's tank gets an order too, which tells the rest of its platoon what to do round it.
    ef_order orders[EF_PLATOON_SIZE];
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        bool has_order = !ef_crew_is_alive(crew);
        orders[member] = ef_order_to_stand(EF_WRECKED, EF_NAN);
        for (size_t i = 0; i < BEHAVIOR_COUNT && !has_order; i++) {
            has_order = situation.is_restricted
                            ? ef_give_restrained_order(behaviors[i], &situation, crew, rows[i],
                                                       &orders[member])
                            : behaviors[i]->give_order(&situation, crew, rows[i], &orders[member]);
        }
        crew->claim = crew->manual ? EF_NOWHERE : orders[member].claim;
    }
    for (size_t i = 0; i < BEHAVIOR_COUNT; i++) {
        if (behaviors[i]->review && situation.is_restricted) {
            ef_review_restrained(behaviors[i], &situation, rows[i], orders);
        } else if (behaviors[i]->review) {
            behaviors[i]->review(&situation, rows[i], orders);
        }
    }
    if (platoon->tactics->separation) {
        space_goals(platoon, orders);
    }
    for (int32_t member = 0; member < platoon->count; member++) {
        if (ef_crew_is_alive(platoon->crews[member]) && !platoon->crews[member]->manual) {
            issue(platoon->crews[member], orders[member]);
        }
    }
}

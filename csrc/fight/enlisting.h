// Puts a platoon into a fight's tables. Setting a fight up and adding a platoon to one that runs
// both take these steps, in this order.
#pragma once

#include "fight/fight.h"

// A platoon as a game describes it.
typedef struct {
    const char *team; // Its name, in UTF-8.
    int32_t count;    // Of tanks, from 1 to EF_PLATOON_SIZE.
    ef_vec2 position; // The leader's. The rest stand in formation.
    double heading;
    const ef_vec2 *positions; // One for each tank, in place of `position`; or NULL.
    double arrival;           // On the fight's clock. A time that has come means at once.
    ef_orders orders;
    ef_tank_design tanks[EF_PLATOON_SIZE];
    ef_skill skills[EF_PLATOON_SIZE];
    ef_tactics tactics;
    ef_doctrine doctrine;
} ef_platoon_plan;

#define EF_TOO_MANY_TANKS "a battle holds at most 16384 tanks"

// A platoon of five or more has two sections, Alpha and Bravo. With an odd count, Alpha is larger.
static inline int32_t ef_alpha_count_of(int32_t count) {
    return count <= EF_SECTION_SIZE ? count : (count + 1) / 2;
}

// What is wrong with a design whose settings are each in range, or NULL.
const char *ef_check_gun(const ef_tank_design *design, double tick_seconds);

// Checks the plan, and adds its team to the fight's if that is new.
bool ef_admit_platoon(ef_fight *fight, const ef_platoon_plan *plan, double tick_seconds,
                      ef_error *error);

// The most shells that one of its tanks can have in the air, which each needs a row for.
size_t ef_shells_per_tank(const ef_platoon_plan *plan, double tick_seconds);

// Writes the platoon into one row of the platoons, and its tanks into the rows that `tanks` lists.
// Those rows must have their initial values, except for where the platoon's route begins.
void ef_write_platoon(ef_fight *fight, const ef_platoon_plan *plan, size_t row,
                      const int32_t *tanks);

// Whether ef_place_platoon would succeed, in a running fight that has the platoon's path maps.
bool ef_try_placing(const ef_fight *fight, const ef_platoon_plan *plan, ef_error *error);

// Finds each tank a free spot, and has it arrive there when it is due. ef_open_simulation must have
// linked the new rows first. `during_set_up` is true before the fight has begun.
bool ef_place_platoon(ef_fight *fight, const ef_platoon_plan *plan, size_t row, bool during_set_up,
                      ef_error *error);

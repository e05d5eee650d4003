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

#define EF_TOO_MANY_TANKS "a battle holds at most 4096 tanks"

// Checks the plan, and adds its team to the fight's if that is new.
bool ef_admit_platoon(ef_fight *fight, const ef_platoon_plan *plan, double tick_seconds,
                      ef_error *error);

// The most shells that one of its tanks can have in the air, which each needs a row for.
size_t ef_shells_per_tank(const ef_platoon_plan *plan, double tick_seconds);

// Writes the platoon into one row of the platoons, and its tanks into the rows that `tanks` lists.
// Those rows must have their initial values, except for where the platoon's route begins.
void ef_write_platoon(ef_fight *fight, const ef_platoon_plan *plan, size_t row,
                      const int32_t *tanks);

// Finds each tank a free spot, and has it arrive there when it is due. ef_open_simulation must have
// linked the new rows first.
bool ef_place_platoon(ef_fight *fight, const ef_platoon_plan *plan, size_t row, ef_error *error);

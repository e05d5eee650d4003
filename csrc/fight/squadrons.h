// Sets up a fight of ships, and changes one between two steps. Each function checks its arguments,
// and changes nothing unless it succeeds. Relations, stances and priorities are in directing.h.
#pragma once

#include "fight/checks.h"

// A squadron as a game describes it.
typedef struct {
    const char *team;         // Its name, in UTF-8.
    int32_t count;            // Of ships, from 1 to EF_SQUADRON_SIZE.
    ef_vec3 position;         // The leader's. The rest fly in formation.
    const ef_vec3 *positions; // One for each ship, in place of `position`; or NULL.
    ef_quat orientation;
    double speed;   // At the start.
    double arrival; // On the fight's clock. A time that has come means at once.
    bool teamwork;
    ef_orders orders;
    ef_ship_design design; // Only the members of ef_fighter_layout are read.
    ef_skill skill;
} ef_squadron_plan;

// Makes a dogfight or a lone brain with no ships and no rocks. It has yet to be given its seed.
bool ef_set_up_sky(ef_fight *fight, const ef_simulator *kind, double time_limit, ef_error *error);

// The ships take the lowest rows that are free. Their indices are written to `ships`, unless that
// is NULL. This copies the fight, so add many squadrons in one call.
bool ef_add_squadrons(ef_fight *fight, const ef_squadron_plan *plans, size_t count, int32_t *ships,
                      ef_error *error);

bool ef_remove_ships(ef_fight *fight, ef_unit_list ships, ef_error *error);
bool ef_order_ships(ef_fight *fight, ef_unit_list ships, const ef_orders *orders, ef_error *error);
bool ef_regroup_ships(ef_fight *fight, ef_unit_list ships, ef_error *error);

// NULL leaves those settings as they are.
bool ef_retune_ships(ef_fight *fight, ef_unit_list ships, const ef_skill *skill,
                     const ef_flight_model *model, const ef_machine_gun *gun, ef_error *error);

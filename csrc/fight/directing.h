// How a game directs its crews between two steps. Each function checks its arguments, and changes
// nothing unless it succeeds. To repeat a call changes nothing either, and its cost depends only on
// the tanks that it names, so a game may make it in every frame. Relations, orders, stances
// and priorities are also for fights of ships.
#pragma once

#include "fight/changes.h"
#include "fight/squadrons.h"

// `relation` is an ef_relation. Crews forget at once the tanks that are no longer their enemies.
bool ef_set_relation(ef_fight *fight, int32_t team, int32_t other, int32_t relation,
                     ef_error *error);

// These two do what changes.h says of tanks, or squadrons.h of ships.
static inline bool ef_remove_units(ef_fight *fight, ef_unit_list units, ef_error *error) {
    return (ef_has_tanks(fight) ? ef_remove_tanks : ef_remove_ships)(fight, units, error);
}

static inline bool ef_regroup(ef_fight *fight, ef_unit_list units, ef_error *error) {
    return (ef_has_tanks(fight) ? ef_regroup_tanks : ef_regroup_ships)(fight, units, error);
}

// To the platoon of each of these tanks. With nothing to do, it holds where its leader is.
bool ef_give_orders(ef_fight *fight, ef_unit_list tanks, const ef_orders *orders, ef_error *error);

// For the platoon of each of these tanks. -1 leaves that half of its stance as it is.
bool ef_set_stance(ef_fight *fight, ef_unit_list tanks, int32_t move, int32_t fire,
                   ef_error *error);

// Of these tanks as targets. NULL leaves that value as it is.
bool ef_set_priority(ef_fight *fight, ef_unit_list tanks, const double *priority,
                     const double *max_attackers, ef_error *error);

// Each member is NULL to leave those settings as they are.
typedef struct {
    const ef_skill *skill;
    const ef_tactics *tactics; // These two are for the platoon of each tank.
    const ef_doctrine *doctrine;
    const ef_tank_design *tank; // It must be of the size that each tank has.
} ef_tuning;

bool ef_retune(ef_fight *fight, ef_unit_list tanks, ef_tuning tuning, ef_error *error);

// What the handle of a fight holds.
#pragma once

#include "api/ground.h"
#include "tank/battle/battle.h"

#define EF_UNIT_STRUCT EF_STRUCT(enf_unit, reserved)
#define EF_SHELL_STRUCT EF_STRUCT(enf_shell, reserved)

struct enf_fight {
    ef_simulation *simulation;
    ef_fight_ground *ground;
    ef_buffer teams; // Their names, each ending with a zero byte.

    // A frame's working memory, which is kept so that a frame allocates nothing for it.
    EF_LIST(ef_unit) units;
    EF_LIST(ef_shell) shells;
    EF_LIST(ef_controls) controls;
    EF_LIST(bool) manual;
};

static inline ef_battle *ef_battle_of(const enf_fight *fight) {
    return fight->simulation->cache;
}

// Whether it is there, and its last step was finished.
static inline bool ef_is_usable(const enf_fight *fight) {
    return EF_GIVEN(fight) && ef_was_allocated(!fight->simulation->out_of_memory);
}

// The same, and whether it is a battle or a brain, as wanted.
static inline bool ef_is_usable_as(const enf_fight *fight, const ef_simulator *wanted) {
    if (!ef_is_usable(fight)) {
        return false;
    }
    const ef_simulator *own = fight->simulation->simulator;
    if (own != wanted) {
        ef_refuse("this fight is a %s, not a %s", own->name, wanted->name);
    }
    return own == wanted;
}

static inline bool ef_are_tanks(const enf_fight *fight, const int32_t *tanks, size_t count) {
    return ef_is_usable(fight) &&
           ef_are_indices(tanks, count, ef_battle_of(fight)->brain.crew_count, "tanks");
}

// For the faults of csrc/battle.
static inline bool ef_took_effect(const char *fault) {
    return ef_succeeded(fault == ef_no_memory ? ef_out_of_memory : fault);
}

// A fight with no simulation yet. Returns NULL with the error set.
enf_fight *ef_create_empty_fight(const enf_world *world);

// Gives the fight to the caller if all went well, and otherwise destroys it.
enf_status ef_hand_over_fight(bool ok, enf_fight *own, enf_fight **fight);

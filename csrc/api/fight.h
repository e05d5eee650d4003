// What the handle of a fight holds.
#pragma once

#include "api/world.h"
#include "fight/reading.h"
#include "fight/sky_frame.h"

#define EF_UNIT_STRUCT EF_STRUCT(enf_unit, reserved)
#define EF_CONTROLS_STRUCT EF_STRUCT(enf_controls, reserved)
#define EF_SHELL_STRUCT EF_STRUCT(enf_shell, reserved)

struct enf_fight {
    ef_fight core;

    // A frame's working memory, which is kept so that a frame allocates nothing for it.
    EF_LIST(ef_unit) units;
    EF_LIST(ef_shell) shells;
    EF_LIST(ef_controls) controls;
    EF_LIST(bool) manual;
    EF_LIST(ef_ship_report) ships;
    EF_LIST(ef_rock) rocks;
};

static inline size_t ef_tank_count(const enf_fight *fight) {
    return fight->core.simulation->tables[EF_UNITS].count;
}

// Whether the fight is not NULL, and did not run out of memory in a step.
static inline bool ef_is_any_usable(const enf_fight *fight) {
    return EF_GIVEN(fight) && ef_was_allocated(!fight->core.simulation->out_of_memory);
}

// The same, and whether it is a fight of tanks.
static inline bool ef_is_usable(const enf_fight *fight) {
    return ef_is_any_usable(fight) &&
           ef_succeeded(ef_has_tanks(&fight->core) ? NULL : "this fight has ships, not tanks");
}

// The core checks the indices themselves.
static inline bool ef_is_unit_list(const int32_t *units, size_t count) {
    return count == 0 || (ef_is_given(units, "the list of tanks or ships") &&
                          ef_is_count(count, sizeof *units, "tanks or ships"));
}

// Whether it is usable, and of the kind that is wanted.
static inline bool ef_is_usable_as(const enf_fight *fight, const ef_simulator *wanted) {
    if (!ef_is_any_usable(fight)) {
        return false;
    }
    const ef_simulator *own = fight->core.simulation->simulator;
    return own == wanted ||
           ef_reject(ef_thread_error(), "this fight is a %s, not a %s", own->name, wanted->name);
}

// If all went well, gives the caller a handle to the fight. Otherwise it frees the fight.
enf_status ef_hand_over_fight(bool ok, ef_fight *core, enf_fight **fight);

// What the handle of a fight holds.
#pragma once

#include "api/world.h"
#include "fight/checks.h"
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

// Whether the fight is not NULL, did not run out of memory in a step, and is of one of these kinds.
static inline bool ef_is_usable(const enf_fight *fight, unsigned kinds) {
    return EF_GIVEN(fight) && ef_was_allocated(!fight->core.simulation->out_of_memory) &&
           ef_check_kind(&fight->core, kinds, ef_thread_error());
}

// The same, for a call that takes a list of its units. The core checks the indices themselves.
static inline bool ef_can_change(const enf_fight *fight, unsigned kinds, ef_unit_list units) {
    return ef_is_usable(fight, kinds) &&
           (units.count == 0 ||
            (ef_is_given(units.indices, "the list of tanks or ships") &&
             ef_is_count(units.count, sizeof *units.indices, "tanks or ships")));
}

static inline bool ef_has_unit(const enf_fight *fight, unsigned kinds, int32_t unit) {
    return ef_is_usable(fight, kinds) && ef_check_index(&fight->core, unit, ef_thread_error());
}

// Runs some ticks of a battle or a dogfight.
enf_status ef_run_ticks(enf_fight *fight, uint32_t ticks);

// If all went well, gives the caller a handle to the fight. Otherwise it frees the fight.
enf_status ef_hand_over_fight(bool ok, ef_fight *core, enf_fight **fight);

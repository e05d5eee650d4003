// Loads, saves, copies, runs and destroys fights.
#include "api/fight.h"

#include "fight/save/game.h"

enf_status ef_hand_over_fight(bool ok, ef_fight *core, enf_fight **fight) {
    enf_fight *own = ok ? calloc(1, sizeof *own) : NULL;
    if (!ok || !ef_was_allocated(own)) {
        ef_free_fight(core);
        return ef_last_status();
    }
    own->core = *core;
    *fight = own;
    return ENF_OK;
}

void enf_fight_destroy(enf_fight *fight) {
    if (fight) {
        ef_free_fight(&fight->core);
        free(fight->units.items);
        free(fight->shells.items);
        free(fight->controls.items);
        free(fight->manual.items);
        free(fight->ships.items);
        free(fight->rocks.items);
        free(fight);
    }
}

enf_status enf_fight_load(const void *bytes, size_t size, enf_fight **fight) {
    ef_fight core = {0};
    bool ok = EF_CLEARED(fight) && EF_GIVEN(bytes) &&
              ef_load_fight(&core, bytes, size, (ef_interrupt){0}, ef_thread_error());
    return ef_hand_over_fight(ok, &core, fight);
}

enf_status enf_brain_load(const void *bytes, size_t size, enf_fight **brain) {
    ef_fight core = {0};
    bool ok = EF_CLEARED(brain) && EF_GIVEN(bytes) &&
              ef_load_fight(&core, bytes, size, (ef_interrupt){0}, ef_thread_error()) &&
              ef_keep_only_brain(&core, (ef_interrupt){0}, ef_thread_error());
    return ef_hand_over_fight(ok, &core, brain);
}

enf_status enf_fight_save(const enf_fight *fight, void *bytes, size_t capacity, size_t *count) {
    bool ok = ef_is_usable(fight, EF_ANY_FIGHT) && EF_GIVEN(count) &&
              ef_has_room(ef_save_fight(&fight->core, NULL), bytes, capacity, count);
    if (ok && bytes) {
        ef_save_fight(&fight->core, bytes);
    }
    return ef_status_of(ok);
}

enf_status enf_fight_copy(const enf_fight *fight, enf_fight **copy) {
    ef_fight core = {0};
    bool ok = EF_CLEARED(copy) && ef_is_usable(fight, EF_ANY_FIGHT) &&
              ef_copy_fight(&core, &fight->core, ef_thread_error());
    return ef_hand_over_fight(ok, &core, copy);
}

enf_status enf_fight_seed(enf_fight *fight, uint64_t seed) {
    if (!ef_is_usable(fight, EF_ANY_FIGHT)) {
        return ef_last_status();
    }
    fight->core.simulation->simulator->start(fight->core.simulation, seed);
    return ENF_OK;
}

enf_status ef_run_ticks(enf_fight *fight, uint32_t ticks) {
    for (; ticks > 0 && ef_is_running(fight->core.simulation); ticks--) {
        ef_step_simulation(fight->core.simulation);
    }
    return ef_status_of(ef_is_usable(fight, EF_ANY_FIGHT));
}

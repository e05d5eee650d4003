// What a game may ask of a fight.
#include "api/fight.h"
#include "api/settings.h"

_Static_assert((int)ENF_RUNNING == EF_RUNNING && (int)ENF_VICTORY == EF_VICTORY &&
                   (int)ENF_DRAW == EF_DRAW && (int)ENF_TIMEOUT == EF_TIMEOUT &&
                   (int)ENF_ARRIVED == EF_ARRIVED,
               "the header's numbers are the core's");

static double clock_of(const ef_simulation *simulation) {
    const ef_battle *battle = simulation->cache;
    return battle->has_physics ? ef_time_of(simulation->match) : battle->brain.clock->now;
}

enf_status enf_fight_summary(const enf_fight *fight, enf_summary *summary, size_t size) {
    if (!ef_is_usable(fight) || !EF_GIVEN(summary) ||
        !ef_is_size_of(EF_STRUCT(enf_summary, team_count), size, "size")) {
        return ef_last_status();
    }
    const ef_battle *battle = ef_battle_of(fight);
    const ef_match *match = fight->simulation->match;
    enf_summary own = {clock_of(fight->simulation),
                       match->tick,
                       match->outcome,
                       match->winner,
                       battle->has_physics,
                       (uint32_t)battle->brain.crew_count,
                       (uint32_t)match->team_count};
    memcpy(summary, &own, size);
    return ENF_OK;
}

enf_status enf_fight_hash(const enf_fight *fight, uint64_t *hash) {
    if (!ef_is_usable(fight) || !EF_GIVEN(hash)) {
        return ef_last_status();
    }
    *hash = ef_state_hash(fight->simulation);
    return ENF_OK;
}

enf_status enf_fight_team_name(const enf_fight *fight, int32_t team, const char **name) {
    if (!EF_CLEARED(name) || !ef_is_usable(fight) ||
        !ef_are_indices(&team, 1, (size_t)fight->simulation->match->team_count, "teams")) {
        return ef_last_status();
    }
    for (*name = fight->teams.items; team > 0; team--) {
        *name += strlen(*name) + 1;
    }
    return ENF_OK;
}

static enf_unit unit_of(const ef_battle *battle, size_t tank) {
    const ef_crew *crew = &battle->brain.crews[tank];
    ef_unit unit = battle->has_physics ? ef_battle_unit(battle, tank) : crew->tank;
    return (enf_unit){
        .position = ef_to_c(crew->removed ? EF_NOWHERE : unit.position),
        .heading = unit.heading,
        .turret_heading = unit.turret_heading,
        .velocity = ef_to_c(unit.velocity),
        .health = unit.health,
        .hit_from = unit.hit_from,
        .loaded = unit.loaded,
        .fired = unit.fired,
        // Units from a battle may be told to a brain, which must then drive them.
        .manual = !battle->has_physics && crew->manual,
    };
}

enf_status enf_fight_units(const enf_fight *fight, enf_unit *units, size_t capacity, size_t stride,
                           size_t *count) {
    if (!ef_is_usable(fight) || !ef_can_list(EF_UNIT_STRUCT, ef_battle_of(fight)->brain.crew_count,
                                             units, capacity, stride, count)) {
        return ef_last_status();
    }
    for (size_t i = 0; units && i < *count; i++) {
        enf_unit unit = unit_of(ef_battle_of(fight), i);
        EF_PUT_ITEM(unit, units, i, stride);
    }
    return ENF_OK;
}

enf_status enf_fight_tank(const enf_fight *fight, int32_t tank, enf_tank *design, size_t size) {
    return ef_status_of(ef_are_tanks(fight, &tank, 1) &&
                        ef_export_settings(&ef_tank_kind,
                                           ef_battle_of(fight)->brain.crews[tank].design, design,
                                           size));
}

enf_status enf_battle_shells(const enf_fight *battle, enf_shell *shells, size_t capacity,
                             size_t stride, size_t *count) {
    if (!ef_is_usable_as(battle, &ef_battle_simulator)) {
        return ef_last_status();
    }
    ef_units units = ef_physics_units(&ef_battle_of(battle)->physics);
    size_t flying = 0;
    for (size_t i = 0; i < units.shell_count; i++) {
        flying += !ef_is_absent(units.shells[i].position);
    }
    if (!ef_can_list(EF_SHELL_STRUCT, flying, shells, capacity, stride, count)) {
        return ef_last_status();
    }
    for (size_t i = 0, listed = 0; shells && i < units.shell_count; i++) {
        const ef_shell *own = &units.shells[i];
        if (!ef_is_absent(own->position)) {
            enf_shell shell = {ef_to_c(own->position), ef_to_c(own->velocity), own->shooter};
            EF_PUT_ITEM(shell, shells, listed, stride);
            listed++;
        }
    }
    return ENF_OK;
}

static bool is_time(double time) {
    return ef_succeeded(isnan(time) ? "a time must be a number of seconds" : NULL);
}

enf_status enf_fight_events_since(const enf_fight *fight, double time, enf_event *events,
                                  size_t capacity, size_t stride, size_t *count) {
    if (!ef_is_usable(fight) || !is_time(time)) {
        return ef_last_status();
    }
    const ef_simulation *simulation = fight->simulation;
    size_t first = ef_first_event_after(simulation, time);
    // Those of a pause wait until the clock moves on, so that each is given once.
    size_t end = ef_first_event_after(simulation, clock_of(simulation));
    size_t length = 0;
    // A game that Python saved while it was recording has notes too.
    for (size_t i = first; i < end; i++) {
        length += simulation->events.items[i].kind < EF_NOTE_PATH;
    }
    if (!ef_can_list(EF_STRUCT(enf_event, reserved), length, events, capacity, stride, count)) {
        return ef_last_status();
    }
    for (size_t i = first, listed = 0; events && listed < length; i++) {
        const ef_event *own = &simulation->events.items[i];
        if (own->kind < EF_NOTE_PATH) {
            enf_event event = {own->time,  {own->point.x, own->point.y},
                               own->value, ef_tank_event_kinds[own->kind],
                               own->unit,  own->other,
                               own->tick};
            EF_PUT_ITEM(event, events, listed, stride);
            listed++;
        }
    }
    return ENF_OK;
}

enf_status enf_fight_forget_events(enf_fight *fight, double before) {
    if (!ef_is_usable(fight) || !is_time(before)) {
        return ef_last_status();
    }
    ef_forget_events(fight->simulation, before);
    return ENF_OK;
}

enf_status enf_fight_world(const enf_fight *fight, enf_world **world) {
    if (!EF_CLEARED(world) || !ef_is_usable(fight)) {
        return ef_last_status();
    }
    const enf_world *given = fight->ground->world;
    const ef_world *now = ef_battle_of(fight)->brain.world;
    EF_LIST(ef_change) changes = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && now != given->built && i < now->obstacle_count; i++) {
        ok = now->flags[i] == given->built->flags[i] ||
             ef_was_allocated(EF_APPEND(changes, (ef_change){i, now->flags[i]}));
    }
    ok = ok && ef_change_handle(given, changes.items, changes.count, world);
    free(changes.items);
    return ef_status_of(ok);
}

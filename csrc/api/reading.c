// What a game may ask of a fight.
#include "api/fight.h"
#include "api/settings.h"

_Static_assert((int)ENF_RUNNING == EF_RUNNING && (int)ENF_VICTORY == EF_VICTORY &&
                   (int)ENF_DRAW == EF_DRAW && (int)ENF_TIMEOUT == EF_TIMEOUT &&
                   (int)ENF_ARRIVED == EF_ARRIVED,
               "the header's numbers are the core's");
_Static_assert((int)EF_SKY_JOINED < EF_NOTE_PATH, "no event of a ship is taken for a note");

enf_status enf_fight_summary(const enf_fight *fight, enf_summary *summary, size_t size) {
    if (!ef_is_usable(fight, EF_ANY_FIGHT) || !EF_GIVEN(summary) ||
        !ef_is_size_of(EF_STRUCT(enf_summary, team_count), size, "size")) {
        return ef_last_status();
    }
    const ef_match *match = fight->core.simulation->match;
    enf_summary own = {ef_fight_time(&fight->core),
                       match->tick,
                       match->outcome,
                       match->winner,
                       fight->core.simulation->simulator->step != NULL,
                       (uint32_t)ef_unit_count(&fight->core),
                       (uint32_t)match->team_count,
                       !ef_has_tanks(&fight->core)};
    memcpy(summary, &own, size);
    return ENF_OK;
}

enf_status enf_fight_hash(const enf_fight *fight, uint64_t *hash) {
    if (!ef_is_usable(fight, EF_ANY_FIGHT) || !EF_GIVEN(hash)) {
        return ef_last_status();
    }
    *hash = ef_state_hash(fight->core.simulation);
    return ENF_OK;
}

enf_status enf_fight_team_name(const enf_fight *fight, int32_t team, const char **name) {
    if (!EF_CLEARED(name) || !ef_is_usable(fight, EF_ANY_FIGHT) ||
        !ef_are_indices(&team, 1, (size_t)fight->core.simulation->match->team_count, "teams")) {
        return ef_last_status();
    }
    *name = ef_team_name(&fight->core.teams, team);
    return ENF_OK;
}

static enf_unit unit_of(const ef_fight *fight, size_t tank) {
    const ef_battle *battle = ef_battle_of(fight);
    ef_unit unit = ef_fight_unit(fight, tank);
    return (enf_unit){
        .position = ef_to_c(unit.position),
        .heading = unit.heading,
        .turret_heading = unit.turret_heading,
        .velocity = ef_to_c(unit.velocity),
        .health = unit.health,
        .hit_from = unit.hit_from,
        .visibility = unit.visibility,
        .loaded = unit.loaded,
        .fired = unit.fired,
        // A battle's units never say manual, so that a brain that is given them drives them all.
        .manual = !battle->has_physics && battle->brain.crews[tank].manual,
    };
}

enf_status enf_fight_relation(const enf_fight *fight, int32_t team, int32_t other,
                              int32_t *relation) {
    if (!ef_is_usable(fight, EF_ANY_FIGHT) || !EF_GIVEN(relation)) {
        return ef_last_status();
    }
    ef_simulation *simulation = fight->core.simulation;
    if (!ef_are_indices((int32_t[]){team, other}, 2, (size_t)simulation->match->team_count,
                        "teams")) {
        return ef_last_status();
    }
    *relation =
        (int32_t)ef_relation_between(ef_table_of(simulation, &ef_relation_layout), team, other);
    return ENF_OK;
}

enf_status enf_fight_units(const enf_fight *fight, enf_unit *units, size_t capacity, size_t stride,
                           size_t *count) {
    if (!ef_is_usable(fight, EF_OF_TANKS) ||
        !ef_can_list(EF_UNIT_STRUCT, ef_unit_count(&fight->core), units, capacity, stride, count)) {
        return ef_last_status();
    }
    for (size_t i = 0; units && i < *count; i++) {
        enf_unit unit = unit_of(&fight->core, i);
        EF_PUT_ITEM(unit, units, i, stride);
    }
    return ENF_OK;
}

static const ef_crew *crew_of(const enf_fight *fight, int32_t tank) {
    return &ef_battle_of(&fight->core)->brain.crews[tank];
}

enf_status enf_fight_tank(const enf_fight *fight, int32_t tank, enf_tank *design, size_t size) {
    return ef_status_of(
        ef_has_unit(fight, EF_OF_TANKS, tank) &&
        ef_export_settings(&ef_tank_kind, crew_of(fight, tank)->design, design, size));
}

enf_status enf_fight_skill(const enf_fight *fight, int32_t tank, enf_skill *skill, size_t size) {
    return ef_status_of(
        ef_has_unit(fight, EF_ANY_FIGHT, tank) &&
        ef_export_settings(
            &ef_skill_kind,
            ef_table_row(ef_table_of(fight->core.simulation, &ef_skill_layout), (size_t)tank),
            skill, size));
}

enf_status enf_fight_tactics(const enf_fight *fight, int32_t tank, enf_tactics *tactics,
                             size_t size) {
    return ef_status_of(ef_has_unit(fight, EF_OF_TANKS, tank) &&
                        ef_export_settings(&ef_tactics_kind, crew_of(fight, tank)->platoon->tactics,
                                           tactics, size));
}

enf_status enf_fight_doctrine(const enf_fight *fight, int32_t tank, enf_doctrine *doctrine,
                              size_t size) {
    return ef_status_of(ef_has_unit(fight, EF_OF_TANKS, tank) &&
                        ef_export_settings(&ef_doctrine_kind,
                                           crew_of(fight, tank)->platoon->doctrine, doctrine,
                                           size));
}

enf_status enf_battle_shells(const enf_fight *battle, enf_shell *shells, size_t capacity,
                             size_t stride, size_t *count) {
    if (!ef_is_usable(battle, EF_BATTLE)) {
        return ef_last_status();
    }
    ef_units units = ef_physics_units(&ef_battle_of(&battle->core)->physics);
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
    if (!ef_is_usable(fight, EF_ANY_FIGHT) || !is_time(time)) {
        return ef_last_status();
    }
    ef_event_span span = ef_events_since(&fight->core, time);
    size_t length = 0;
    // A game that Python saved while it was recording has notes too.
    for (size_t i = 0; i < span.count; i++) {
        length += span.items[i].kind < EF_NOTE_PATH;
    }
    if (!ef_can_list(EF_STRUCT(enf_event, reserved), length, events, capacity, stride, count)) {
        return ef_last_status();
    }
    for (size_t i = 0, listed = 0; events && listed < length; i++) {
        const ef_event *own = &span.items[i];
        if (own->kind < EF_NOTE_PATH) {
            enf_event event = {
                own->time,  {own->point.x, own->point.y},
                own->value, fight->core.simulation->simulator->event_kinds[own->kind],
                own->unit,  own->other,
                own->tick,  .z = own->point.z};
            EF_PUT_ITEM(event, events, listed, stride);
            listed++;
        }
    }
    return ENF_OK;
}

enf_status enf_fight_forget_events(enf_fight *fight, double before) {
    if (!ef_is_usable(fight, EF_ANY_FIGHT) || !is_time(before)) {
        return ef_last_status();
    }
    ef_forget_events(fight->core.simulation, before);
    return ENF_OK;
}

enf_status enf_fight_world(const enf_fight *fight, enf_world **world) {
    return ef_status_of(
        EF_CLEARED(world) && ef_is_usable(fight, EF_OF_TANKS) &&
        ef_hand_over_level(ef_current_level(&fight->core, ef_thread_error()), world));
}

enf_status enf_fight_crews(const enf_fight *fight, enf_crew *crews, size_t capacity, size_t stride,
                           size_t *count) {
    if (!ef_is_usable(fight, EF_OF_TANKS) ||
        !ef_can_list(EF_STRUCT(enf_crew, target), ef_unit_count(&fight->core), crews, capacity,
                     stride, count)) {
        return ef_last_status();
    }
    for (size_t i = 0; crews && i < *count; i++) {
        ef_explanation own = ef_explain(&fight->core, i);
        const ef_platoon *platoon = crew_of(fight, (int32_t)i)->platoon;
        enf_crew crew = {ef_to_c(own.goal),
                         ef_to_c(own.aim),
                         own.escape_heading,
                         own.escape_gap,
                         ef_behavior_names[own.behavior],
                         ef_reason_for(ef_behavior_infos[own.behavior], own.has_given_up),
                         own.team,
                         own.target,
                         own.move,
                         own.fire,
                         own.hunts,
                         own.escorts,
                         own.face,
                         own.priority,
                         own.max_attackers,
                         own.awareness,
                         (int32_t)(platoon - ef_battle_of(&fight->core)->brain.platoons),
                         platoon->formation};
        EF_PUT_ITEM(crew, crews, i, stride);
    }
    return ENF_OK;
}

enf_status enf_fight_path(const enf_fight *fight, int32_t tank, enf_vec2 *points, size_t capacity,
                          size_t *count) {
    if (!ef_has_unit(fight, EF_OF_TANKS, tank) || !EF_GIVEN(count)) {
        return ef_last_status();
    }
    ef_explanation own = ef_explain(&fight->core, (size_t)tank);
    bool has_room = ef_has_room(own.path_count, points, capacity, count);
    for (size_t i = 0; has_room && points && i < *count; i++) {
        points[i] = ef_to_c(own.path[i]);
    }
    return ef_status_of(has_room);
}

enf_status enf_fight_contacts(const enf_fight *fight, int32_t tank, enf_contact *contacts,
                              size_t capacity, size_t stride, size_t *count) {
    ef_contact_summary known[EF_CONTACTS];
    bool ok = ef_has_unit(fight, EF_ANY_FIGHT, tank) &&
              ef_can_list(EF_STRUCT(enf_contact, reserved),
                          ef_list_contacts(&fight->core, (size_t)tank, known), contacts, capacity,
                          stride, count);
    for (size_t i = 0; ok && contacts && i < *count; i++) {
        enf_contact contact = {ef_to_c(ef_xy(known[i].position)), known[i].unit, known[i].is_seen,
                               known[i].is_heard, .z = known[i].position.z};
        EF_PUT_ITEM(contact, contacts, i, stride);
    }
    return ef_status_of(ok);
}

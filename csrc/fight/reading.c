#include "fight/reading.h"

#include "crowd/navigator.h"
#include "tank/brain/gunner.h"

double ef_fight_time(const ef_fight *fight) {
    const ef_clock *clock = ef_rows_of(fight->simulation, &ef_clock_layout);
    return fight->simulation->simulator->step ? ef_time_of(fight->simulation->match) : clock->now;
}

ef_unit ef_fight_unit(const ef_fight *fight, size_t tank) {
    const ef_battle *battle = ef_battle_of(fight);
    const ef_crew *crew = &battle->brain.crews[tank];
    ef_unit unit = battle->has_physics ? ef_battle_unit(battle, tank) : crew->tank;
    unit.position = crew->removed ? EF_NOWHERE : unit.position;
    return unit;
}

ef_event_span ef_events_since(const ef_fight *fight, double time) {
    const ef_simulation *simulation = fight->simulation;
    size_t first = ef_first_event_after(simulation, time);
    size_t end = ef_first_event_after(simulation, ef_fight_time(fight));
    return first < end ? (ef_event_span){simulation->events.items + first, end - first}
                       : (ef_event_span){0};
}

ef_event_span ef_latest_cover_notes(const ef_fight *fight, size_t tank) {
    const ef_simulation *simulation = fight->simulation;
    double time = ef_battle_of(fight)->brain.crews[tank].searched_at;
    ef_event_span span = {0};
    size_t end = isnan(time) ? 0 : ef_first_event_after(simulation, time);
    for (; end > 0 && simulation->events.items[end - 1].time == time; end--) {
        const ef_event *event = &simulation->events.items[end - 1];
        if (event->kind == EF_NOTE_COVER && event->unit == (int32_t)tank) {
            span = (ef_event_span){event, span.count + 1};
        } else if (span.count > 0) {
            break;
        }
    }
    return span;
}

ef_level *ef_current_level(const ef_fight *fight, ef_error *error) {
    const ef_level *given = fight->battlefield.level;
    const ef_world *now = ef_battle_of(fight)->brain.world;
    EF_LIST(ef_change) changes = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && now != given->world && i < now->obstacle_count; i++) {
        ok = now->flags[i] == given->world->flags[i] ||
             EF_APPEND(changes, (ef_change){i, now->flags[i]});
    }
    ef_level *level = ef_check_memory(error, ok)
                          ? ef_change_level(given, changes.items, changes.count, error)
                          : NULL;
    free(changes.items);
    return level;
}

// A platoon learns that a tank is gone only at its next decision.
static int32_t unless_gone(const ef_brain *brain, int32_t tank) {
    return tank >= 0 && ef_crew_is_gone(&brain->crews[tank]) ? -1 : tank;
}

ef_explanation ef_explain(const ef_fight *fight, size_t tank) {
    const ef_crew *crew = &ef_battle_of(fight)->brain.crews[tank];
    ef_polyline straight = {.points = &crew->goal, !ef_is_absent(crew->goal)};
    ef_polyline path = ef_has_path(crew->agent) ? ef_remaining_path(crew->agent) : straight;
    return (ef_explanation){
        .behavior = (ef_activity)crew->behavior,
        .has_given_up = ef_has_given_up(crew->platoon->memory),
        .awareness = crew->senses->awareness,
        .team = crew->team,
        .target = crew->target,
        .aim = crew->gunner->aim,
        .goal = crew->goal,
        .path = path.points,
        .path_count = path.count > 0 ? (size_t)path.count : 0,
        .escape_heading = crew->senses->escape_heading,
        .escape_gap = crew->senses->escape_gap,
        .move = (ef_move_stance)crew->platoon->stance->move,
        .fire = (ef_fire_stance)crew->platoon->stance->fire,
        .hunts = unless_gone(crew->brain, ef_quarry_of(&crew->platoon->route)),
        .escorts = unless_gone(crew->brain, ef_ward_of(&crew->platoon->route)),
        .face = crew->platoon->route.face,
        .priority = crew->brain->priorities[tank].priority,
        .max_attackers = crew->brain->priorities[tank].max_attackers,
    };
}

ef_ship_explanation ef_explain_ship(const ef_fight *fight, size_t ship) {
    const ef_pilot *pilot = &ef_dogfight_of(fight)->brain.pilots[ship];
    const ef_squadron *squadron = pilot->squadron;
    const ef_priority *rank = &pilot->brain->priorities[ship];
    return (ef_ship_explanation){ef_ship_behavior_names[pilot->behavior],
                                 ef_ship_behaviors[pilot->behavior]->info.reason,
                                 pilot->goal,
                                 pilot->target,
                                 pilot->threat,
                                 pilot->rock,
                                 squadron ? squadron->stance->move : EF_ROAM,
                                 squadron ? squadron->stance->fire : EF_FIRE_FREE,
                                 squadron ? ef_quarry_of(&squadron->route) : -1,
                                 squadron ? ef_ward_of(&squadron->route) : -1,
                                 rank->priority,
                                 rank->max_attackers};
}

static size_t list_ship_contacts(const ef_pilot *pilot, ef_contact_summary *contacts) {
    if (!pilot->squadron || !pilot->ship->alive) {
        return 0;
    }
    int32_t sees = 0;
    for (int row = 0; row < EF_CONTACTS; row++) {
        sees |= pilot->squadron->memory.contacts[row].is_watched << row;
    }
    return ef_summarize_contacts(pilot->squadron->memory, sees, 0, contacts);
}

size_t ef_list_contacts(const ef_fight *fight, size_t tank, ef_contact_summary *contacts) {
    if (!ef_has_tanks(fight)) {
        return list_ship_contacts(&ef_dogfight_of(fight)->brain.pilots[tank], contacts);
    }
    const ef_crew *crew = &ef_battle_of(fight)->brain.crews[tank];
    return ef_behavior_infos[crew->behavior]->mood == EF_MOOD_GONE
               ? 0
               : ef_summarize_contacts(crew->platoon->memory, crew->senses->sees,
                                       crew->senses->hears, contacts);
}

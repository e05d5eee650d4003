// What the crews know and intend.
#include "api/fight.h"
#include "tank/brain/gunner.h"
#include "tank/brain/navigator.h"
#include "tank/brain/perception.h"

enf_status enf_fight_crews(const enf_fight *fight, enf_crew *crews, size_t capacity, size_t stride,
                           size_t *count) {
    if (!ef_is_usable(fight) ||
        !ef_can_list(EF_STRUCT(enf_crew, target), ef_battle_of(fight)->brain.crew_count, crews,
                     capacity, stride, count)) {
        return ef_last_status();
    }
    const ef_field *aim = ef_field_named(&ef_gunner_layout, "aim");
    for (size_t i = 0; crews && i < *count; i++) {
        const ef_crew *own = &ef_battle_of(fight)->brain.crews[i];
        enf_crew crew = {
            .goal = ef_to_c(own->goal),
            .escape_heading = own->senses->escape_heading,
            .escape_gap = own->senses->escape_gap,
            .behavior = ef_behavior_names[own->behavior],
            .reason = ef_behavior_infos[own->behavior]->reason,
            .team = own->team,
            .target = own->target,
        };
        memcpy(&crew.aim, (const char *)own->gunner + aim->offset, sizeof crew.aim);
        EF_PUT_ITEM(crew, crews, i, stride);
    }
    return ENF_OK;
}

// NULL with the error set if there is no such tank.
static const ef_crew *crew_of(const enf_fight *fight, int32_t tank) {
    return ef_are_tanks(fight, &tank, 1) ? &ef_battle_of(fight)->brain.crews[tank] : NULL;
}

enf_status enf_fight_path(const enf_fight *fight, int32_t tank, enf_vec2 *points, size_t capacity,
                          size_t *count) {
    const ef_crew *crew = crew_of(fight, tank);
    if (!crew || !EF_GIVEN(count)) {
        return ef_last_status();
    }
    ef_polyline route = ef_remaining_path(crew);
    bool has_room = ef_has_room(route.count > 0 ? (size_t)route.count : 0, points, capacity, count);
    for (size_t i = 0; has_room && points && i < *count; i++) {
        points[i] = ef_to_c(route.points[i]);
    }
    return ef_status_of(has_room);
}

enf_status enf_fight_contacts(const enf_fight *fight, int32_t tank, enf_contact *contacts,
                              size_t capacity, size_t stride, size_t *count) {
    const ef_crew *crew = crew_of(fight, tank);
    if (!crew) {
        return ef_last_status();
    }
    enf_contact known[EF_CONTACTS];
    size_t length = 0;
    bool is_there = ef_behavior_infos[crew->behavior]->mood != EF_MOOD_GONE;
    for (int row = 0; is_there && row < EF_CONTACTS; row++) {
        const ef_contact *contact = &crew->platoon->memory.contacts[row];
        if (!isnan(contact->time)) {
            known[length++] =
                (enf_contact){ef_to_c(ef_xy(contact->position)), contact->unit,
                              (crew->senses->sees >> row) & 1, (crew->senses->hears >> row) & 1};
        }
    }
    bool has_room =
        ef_can_list(EF_STRUCT(enf_contact, reserved), length, contacts, capacity, stride, count);
    for (size_t i = 0; has_room && contacts && i < length; i++) {
        EF_PUT_ITEM(known[i], contacts, i, stride);
    }
    return ef_status_of(has_room);
}

#include "tank/brain/crossfire.h"

#include "tactics/escape.h"
#include "tank/brain/restraint.h"

// An enemy that the platoon must leave alone counts only while it shoots. Otherwise the platoon
// could never get by, since it would neither fight that enemy nor give up on it.
static bool makes_crossfire(const ef_crew *crew, const ef_contact *contact) {
    double now = ef_crew_time(crew), span = crew->platoon->doctrine->engaged_time;
    bool shoots = contact->loaded_at > 0 && now < contact->loaded_at + span;
    return ef_is_threat(contact, now, span) && (shoots || ef_may_pursue(crew, contact));
}

void ef_measure_crossfire(const ef_platoon *platoon) {
    ef_threats threats;
    threats.count = 0;
    for (int row = 0; row < platoon->memory.row_count; row++) {
        if (makes_crossfire(platoon->crews[0], &platoon->memory.contacts[row])) {
            threats.positions[threats.count++] = ef_xy(platoon->memory.contacts[row].position);
        }
    }
    if (threats.count == 0) {
        return;
    }
    ef_vec2 positions[EF_PLATOON_SIZE];
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        positions[member] = ef_crew_is_alive(crew) ? crew->tank.position : EF_NOWHERE;
    }
    bool found[EF_PLATOON_SIZE];
    bool crossfire[EF_PLATOON_SIZE];
    double headings[EF_PLATOON_SIZE];
    double gaps[EF_PLATOON_SIZE];
    double spans[EF_PLATOON_SIZE];
    ef_escape_scratch scratch;
    ef_surroundings units = {ef_points(positions), ef_shared(&threats.positions[0].x),
                             threats.count, ef_shared(&platoon->doctrine->threat_range),
                             ef_shared(&platoon->doctrine->crossfire_span)};
    ef_escape_arc((size_t)platoon->count, &units,
                  (ef_escape_arcs){found, headings, gaps, spans, crossfire}, &scratch);
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_senses *senses = platoon->crews[member]->senses;
        senses->escape_heading = headings[member];
        senses->escape_gap = found[member] ? gaps[member] : EF_NAN;
        senses->in_crossfire = crossfire[member];
    }
}

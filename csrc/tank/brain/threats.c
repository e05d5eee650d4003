// The contacts that a crew acts on, as lists of positions.
#include "tank/brain/perception.h"

ef_threats ef_fresh_threats(const ef_platoon *platoon) {
    double now = ef_crew_time(platoon->crews[0]);
    ef_threats threats;
    threats.count = 0;
    for (int row = 0; row < platoon->memory.row_count; row++) {
        const ef_contact *contact = &platoon->memory.contacts[row];
        if (ef_is_threat(contact, now, platoon->doctrine->engaged_time)) {
            threats.positions[threats.count++] = ef_xy(contact->position);
        }
    }
    return threats;
}

ef_vec2 ef_nearest_threat(const ef_threats *threats, ef_vec2 position) {
    ef_vec2 nearest = EF_NOWHERE;
    double least = EF_INF;
    for (size_t i = 0; i < threats->count; i++) {
        double distance = ef_distance_squared(position, threats->positions[i]);
        if (distance < least) {
            least = distance;
            nearest = threats->positions[i];
        }
    }
    return nearest;
}

ef_threats ef_threats_in_sight(const ef_crew *crew) {
    ef_threats seen;
    seen.count = 0;
    for (unsigned bits = (unsigned)crew->senses->sees; bits; bits &= bits - 1) {
        const ef_contact *contact = &crew->platoon->memory.contacts[ef_lowest_bit(bits)];
        seen.positions[seen.count] = ef_xy(contact->position);
        seen.count += !contact->judgement.is_given_up;
    }
    return seen;
}

ef_threats ef_watched_threats(const ef_platoon *platoon) {
    ef_threats watched;
    watched.count = 0;
    for (int row = 0; row < platoon->memory.row_count; row++) {
        if (platoon->memory.contacts[row].is_watched &&
            !platoon->memory.contacts[row].judgement.is_given_up) {
            watched.positions[watched.count++] = ef_xy(platoon->memory.contacts[row].position);
        }
    }
    return watched;
}

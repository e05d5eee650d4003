#include "mind/suspicion.h"

#define FADE_TIME 10.0 // Seconds in which a suspicion falls from 1 to 0.

// The enemy's own slot, or else the one with the least suspicion.
static int slot_for(const ef_suspicions *own, int32_t enemy) {
    int least = 0;
    for (int slot = 0; slot < EF_SUSPECTS; slot++) {
        if (own->units[slot] == enemy && own->levels[slot] > 0) {
            return slot;
        }
        least = own->levels[slot] < own->levels[least] ? slot : least;
    }
    return least;
}

ef_glimpse ef_take_glimpse(ef_suspicions *own, const ef_clock *clock, int32_t enemy, double share,
                           double notice_time) {
    int slot = slot_for(own, enemy);
    double before = own->units[slot] == enemy ? own->levels[slot] : 0;
    // A glimpse counts for the time since the last look. That is capped, or one hitch would be
    // enough to notice anyone.
    double seconds = ef_min(clock->interval, ef_max(2 * EF_DECISION_TIME, clock->long_frame));
    double level = share * notice_time > 0 ? before + seconds / (share * notice_time) : 1;
    if (level >= 1) {
        own->levels[slot] -= before;
        return EF_NOTICED;
    }
    if (level < own->levels[slot]) {
        return EF_UNSURE; // Every slot has an enemy that matters more.
    }
    own->units[slot] = enemy;
    own->levels[slot] = level;
    own->glimpsed_at[slot] = clock->now;
    if (level < EF_SUSPICIOUS) {
        return EF_UNSURE;
    }
    return before < EF_SUSPICIOUS ? EF_GREW_SUSPICIOUS : EF_STILL_SUSPICIOUS;
}

double ef_fade_suspicions(ef_suspicions *own, const ef_clock *clock) {
    double highest = 0;
    for (int slot = 0; slot < EF_SUSPECTS; slot++) {
        if (own->glimpsed_at[slot] < clock->now) {
            own->levels[slot] = ef_max(own->levels[slot] - clock->interval / FADE_TIME, 0);
        }
        highest = ef_max(highest, own->levels[slot]);
    }
    return highest;
}

double ef_awareness_of_contacts(ef_memory memory, double now, double memory_time) {
    double highest = 0;
    for (int row = 0; row < memory.row_count && highest < 1; row++) {
        const ef_contact *contact = &memory.contacts[row];
        if (!isnan(contact->time)) {
            double age = now - contact->time;
            double freshness = age > 0 ? 1 - ef_min(age / memory_time, 1) : 1;
            highest = ef_max(highest, freshness * (contact->unit >= 0 ? 1 : EF_SUSPICIOUS));
        }
    }
    return highest;
}

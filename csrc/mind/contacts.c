#include "mind/contacts.h"

const ef_contact *ef_find_contact(ef_memory memory, int32_t unit) {
    for (int row = 0; row < memory.row_count; row++) {
        if (memory.contacts[row].unit == unit) {
            return &memory.contacts[row];
        }
    }
    return NULL;
}

bool ef_is_watching(ef_memory memory, int32_t unit) {
    const ef_contact *contact = ef_find_contact(memory, unit);
    return contact && contact->is_watched;
}

const ef_contact *ef_latest_contact(ef_memory memory) {
    const ef_contact *latest = NULL;
    for (int row = 0; row < memory.row_count; row++) {
        const ef_contact *contact = &memory.contacts[row];
        if (!isnan(contact->time) && !contact->judgement.is_given_up &&
            (!latest || contact->time > latest->time)) {
            latest = contact;
        }
    }
    return latest;
}

bool ef_has_given_up(ef_memory memory) {
    bool any = false;
    for (int row = 0; row < memory.row_count; row++) {
        any |= memory.contacts[row].judgement.is_given_up;
    }
    return any;
}

int ef_choose_contact_row(ef_memory memory, const ef_clock *clock, ef_vec3 observer,
                          const ef_contact *report) {
    const ef_contact *contacts = memory.contacts;
    for (int row = 0; row < memory.row_count; row++) {
        if (contacts[row].unit == report->unit && !isnan(contacts[row].time)) {
            return row;
        }
    }
    int oldest = 0;
    int farthest = 0;
    double farthest_squared = ef_vec3_distance_squared(observer, contacts[0].position);
    for (int row = 0; row < memory.row_count; row++) {
        if (isnan(contacts[row].time)) {
            return row;
        }
        oldest = contacts[row].time < contacts[oldest].time ? row : oldest;
        double squared = ef_vec3_distance_squared(observer, contacts[row].position);
        if (squared > farthest_squared) {
            farthest = row;
            farthest_squared = squared;
        }
    }
    if (clock->now - contacts[oldest].time > 1.5 * clock->interval) {
        return oldest;
    }
    // Asking for a clear margin keeps two enemies from taking one row from each other in turn.
    bool is_much_nearer =
        2 * ef_vec3_distance_squared(observer, report->position) < farthest_squared;
    return is_much_nearer ? farthest : -1;
}

size_t ef_summarize_contacts(ef_memory memory, int32_t sees, int32_t hears,
                             ef_contact_summary *summaries) {
    size_t count = 0;
    for (int row = 0; row < memory.row_count; row++) {
        const ef_contact *contact = &memory.contacts[row];
        if (!isnan(contact->time)) {
            summaries[count++] = (ef_contact_summary){contact->position, contact->unit,
                                                      sees >> row & 1, hears >> row & 1};
        }
    }
    return count;
}

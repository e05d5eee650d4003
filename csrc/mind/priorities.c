#include "mind/priorities.h"

const char *ef_check_priority(const double *priority, const double *max_attackers) {
    if (priority && !(*priority >= 0 && *priority <= EF_MAX_PRIORITY)) {
        return "priority must be from 0 to 1e9";
    }
    if (max_attackers && !(*max_attackers >= 0 && *max_attackers == floor(*max_attackers))) {
        return "max_attackers must be a whole number, 0 or more, or infinity";
    }
    return NULL;
}

void ef_write_priority(ef_priority *unit, const double *priority, const double *max_attackers) {
    unit->priority = priority ? *priority : unit->priority;
    unit->max_attackers = max_attackers ? *max_attackers : unit->max_attackers;
}

// When the shooter joined the queue for the target, or infinity if it is not in it.
static double queued_at(ef_firing_turns turns, int32_t shooter, int32_t target) {
    const ef_priority *own = &turns.units[shooter];
    double patience = 2 * ef_max(EF_DECISION_TIME, turns.clock->long_frame);
    bool is_queued = own->waits_for == target && turns.clock->now - own->refused_at <= patience;
    return is_queued ? own->waiting_since : EF_INF;
}

bool ef_is_turn_free(ef_firing_turns turns, int32_t shooter, int32_t target) {
    double room = turns.units[target].max_attackers;
    double since = queued_at(turns, shooter, target);
    for (int32_t i = 0; room > 0 && room < (double)turns.count && (size_t)i < turns.count; i++) {
        room -= i != shooter &&
                (ef_holds_turn(turns, i, target) || queued_at(turns, i, target) < since);
    }
    return room > 0;
}

bool ef_take_turn(ef_firing_turns turns, int32_t shooter, int32_t target, double seconds) {
    ef_priority *own = &turns.units[shooter];
    double now = turns.clock->now;
    if (!ef_is_turn_free(turns, shooter, target)) {
        own->waiting_since = ef_min(queued_at(turns, shooter, target), now);
        own->waits_for = target;
        own->refused_at = now;
        return false;
    }
    own->turn_at = target;
    own->turn_until = now + seconds;
    own->waits_for = -1;
    return true;
}

// What can happen to tanks. docs/reference/events.md says what each event's columns hold.
#pragma once

#include "state/simulation.h"

typedef enum {
    // The brain logs these.
    EF_SPOTTED,
    EF_HEARD,
    EF_CROSSFIRE,
    EF_TOOK_PIN,
    EF_BEGAN_HOOK,
    EF_NEW_LEADER,
    EF_REACHED_OBJECTIVE,
    EF_HELD_FIRE,
    EF_UNREACHABLE,
    EF_GAVE_UP,
    EF_BECAME_SUSPICIOUS,
    // The physics logs these.
    EF_FIRED,
    EF_RICOCHET,
    EF_STOPPED,
    EF_HIT,
    EF_ENGINE_HIT,
    EF_DESTROYED,
    EF_IMPACT,
    EF_DEMOLISHED,
    // The battle logs this.
    EF_JOINED,
    // Notes come last.
    EF_NOTE_PATH,  // One for each waypoint of a new path; the value is its index.
    EF_NOTE_COVER, // One for each candidate of a search; the value is its score, or NaN.
} ef_tank_event;

extern const char *const ef_tank_event_kinds[];

// `other` is a second tank, or -1.
void ef_log_tank_event(ef_simulation *simulation, ef_tank_event kind, int32_t tank, int32_t other,
                       ef_vec2 point, double value);

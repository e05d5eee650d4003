// How a behaviour describes itself. A behaviour is one thing that a unit can be doing, such as
// attacking or taking cover. A game and the replay player show these words, and the other parts of
// a brain read the traits, so that none of them needs a list of behaviours.
#pragma once

// What kind of thing the unit is doing. The replay player colours its timeline by this.
typedef enum {
    EF_MOOD_STILL,
    EF_MOOD_MOVING,
    EF_MOOD_FIGHTING,
    EF_MOOD_EVADING,
    EF_MOOD_GONE, // The unit is destroyed or absent, and knows nothing.
} ef_mood;

typedef struct {
    const char *title; // Such as "Taking cover".
    ef_mood mood;
    const char *reason; // A sentence that says why a unit does this.
    unsigned traits;    // Flags, which each kind of brain defines.
} ef_behavior_info;

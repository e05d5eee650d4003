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

// Why a unit does this. One that ignores an enemy would look broken, so that is said first.
static inline const char *ef_reason_for(const ef_behavior_info *behavior, bool has_given_up) {
    bool is_calm = behavior->mood == EF_MOOD_STILL || behavior->mood == EF_MOOD_MOVING;
    return has_given_up && is_calm
               ? "It has given up on an enemy that it cannot get at, and carries on."
               : behavior->reason;
}

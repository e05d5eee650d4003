// Finds the nearest place by road that suits an agent, by spreading over the ground from a point.
#pragma once

#include "crowd/agent.h"
#include "navigation/discs.h"

typedef enum {
    EF_SPOT_CROWDED, // The search goes through it if there is no other way nearly as short.
    EF_SPOT_ON_ROAD, // It goes through, and notes where it last did.
    EF_SPOT_TAKEN,   // It goes through.
    EF_SPOT_GOOD,
} ef_spot_kind;

typedef struct {
    // If the search had to stop, this is how far it got. It is absent if there is no good spot.
    ef_vec2 point;
    ef_vec2 turning; // The last point on the road or in a crowd, on the way there.
    bool is_good;
} ef_spot;

// The shortest path to the spot keeps out of `bars`. `judge` is asked about free points that are
// about a radius apart.
ef_spot ef_nearest_spot(const ef_agent *agent, ef_vec2 start, ef_discs bars,
                        ef_spot_kind (*judge)(const void *context, ef_vec2 point),
                        const void *context);

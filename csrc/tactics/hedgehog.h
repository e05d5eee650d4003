// The hedgehog stance, a last resort: back up to an obstacle, and face the nearest attacker at an
// angle.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/sight.h"

typedef struct {
    ef_vec2 size;           // The hull's length and width, both above 0.
    double offset;          // From the attacker's bearing to the final heading.
    double gap;             // How near to the obstacle the hull must end.
    double reach;           // How far behind the hull an obstacle may be.
    ef_interrupt interrupt; // Optional. Once it is requested, the stance means nothing.
} ef_hedgehog_settings;

// The tank drives along its own axis to `via`: backward, or forward if it needs room to pivot.
// Mostly `position` is the same point, and it pivots there to `heading`. If that would leave it
// side on and too far out, it turns its rear to `position`, reverses there, and then pivots.
// It angles to the side that is the smaller turn, unless only the other has room.
// Every pivot goes the short way, and the hull touches nothing throughout.
typedef struct {
    bool found;  // It ends within the gap of an obstacle that it backed up to.
    bool angled; // False if there is no attacker or no room to pivot: it keeps its heading.
    ef_vec2 via, position;
    double heading;
} ef_hedgehog_stance;

// The world's bounds count as an obstacle. A tank that touches one already stays as it is.
ef_hedgehog_stance ef_hedgehog(const ef_world *world, ef_vec2 position, double heading,
                               const ef_vec2 *attackers, size_t attacker_count,
                               const ef_hedgehog_settings *settings);

// What a shell does to a hull. Our physics and a game's own both call this.
#pragma once

#include "geometry/world.h"
#include "tank/design.h"

typedef enum {
    EF_STRIKE_MISS,
    EF_STRIKE_RICOCHET,
    EF_STRIKE_STOPPED,
    EF_STRIKE_HIT,
    EF_STRIKE_ENGINE_HIT,
} ef_strike_kind;

// A shell at the moment that it meets a hull.
typedef struct {
    ef_vec2 point;
    ef_vec2 normal;    // Out of the hull. Zero if the hull has turned onto the shell.
    ef_vec2 direction; // A unit vector.
    bool high;         // It is aimed at the engine.
    double damage, penetration;
} ef_blow;

typedef struct {
    ef_strike_kind kind;
    double damage;
} ef_strike;

// The world's obstacles may shield the engine. It may be NULL.
ef_strike ef_strike_hull(const ef_world *world, const ef_shape *hull, const ef_tank_design *armor,
                         const ef_blow *blow);

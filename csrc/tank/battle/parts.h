// What a battle is made of: the cache of its simulation, which the files of this folder share.
#pragma once

#include "tank/battle/site.h"
#include "tank/battle/verdict.h"
#include "tank/brain/brain.h"
#include "tank/physics/physics.h"

// What a player does with a tank, and what has happened to it during the caller's step.
typedef struct {
    ef_controls controls;
    bool fired;
    double hit_from;
} ef_player;

// For a lone brain, only the first member is used.
typedef struct {
    ef_brain brain;
    bool has_physics;
    ef_physics physics;
    ef_referee referee;
    ef_damaged_site site;
    double next_arrival; // No tank arrives before this time.
    bool *manual;
    ef_player *players;
    ef_controls *controls;
    size_t control_capacity;
} ef_battle;

// The ground that the crews drive on.
static inline const ef_site *ef_site_now(const ef_battle *battle) {
    return battle->has_physics ? &battle->site.now : &battle->brain.simulation->site;
}

// Finds where tanks start: each on its slot, or on the nearest free spot.
#pragma once

#include "tank/brain/crew.h"

// The living tanks that a spot must be clear of. Each part is optional.
typedef struct {
    const ef_unit *units; // Every tank, as the physics has it.
    ef_crowd *crowd;      // Every tank, as the brain last heard.
    bool are_members;     // The earlier members of the tank's platoon.
} ef_occupants;

// Whether the crew's tank would be clear of the others there, by `margin`.
bool ef_is_vacant(const ef_crew *crew, ef_vec2 spot, double margin, ef_occupants occupants);

// The free and vacant spot nearest to `wanted` that is a short drive from the free point `anchor`,
// or absent. Of spots that are as near, it prefers those behind `heading`.
// With an `anchor` that is absent, the spot may be beyond a wall.
ef_vec2 ef_find_spot(const ef_crew *crew, ef_vec2 anchor, ef_vec2 wanted, double heading,
                     ef_occupants occupants);

// Places the platoon's tanks in formation, or each at one of `positions` if that is not NULL. They
// keep clear of every tank that is present. A platoon that comes later keeps clear only of itself,
// and is left absent. Returns what is wrong, or NULL.
const char *ef_spawn_platoon(ef_platoon *platoon, const ef_vec2 *positions, bool comes_later);

// The part of that which can fail. It writes only to the platoon's crews, and reads only their
// designs and maps, so it can try a platoon out on stand-ins that are in no table.
const char *ef_find_starts(ef_platoon *platoon, const ef_vec2 *positions, bool comes_later);

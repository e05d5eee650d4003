// What a game tells a lone ship brain in a frame, and the rocks of any fight of ships.
#pragma once

#include "fight/fight.h"

typedef struct {
    ef_vec3 position; // NaN for a ship that is not there. Nothing else of it is then read.
    ef_quat orientation;
    ef_vec3 velocity;
    double health;
    ef_vec3 hit_from; // The direction toward whoever hit it since the last frame, or NaN.
    bool manual;
} ef_ship_report;

typedef struct {
    double dt;
    const ef_ship_report *ships; // One for each ship of the fight.
    // Without these, a velocity is worked out from the positions, and health stays as it was.
    bool has_velocity, has_health;
    const ef_rock *rocks; // NULL keeps the last ones, which drift on.
    size_t rock_count;
} ef_sky_frame;

// Leaves each ship's stick in its pilot. It changes nothing if the frame is refused.
bool ef_think_of_ships(ef_fight *brain, const ef_sky_frame *frame, ef_error *error);

// Replaces all the rocks. It changes nothing unless it succeeds.
bool ef_set_rocks(ef_fight *fight, const ef_rock *rocks, size_t count, ef_error *error);

// A ship as a brain may be told of it.
ef_ship_report ef_report_ship(const ef_fight *fight, size_t ship);

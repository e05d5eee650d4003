// Where a tank can shoot at an enemy from, without getting in the way of its friends.
#pragma once

#include "tank/brain/crew.h"

// Whether a point is within `room` of a line, and between its ends.
bool ef_is_beside(ef_line line, ef_vec2 point, double room);

// Whether the crew could see and shoot an enemy from a spot, past obstacles, wrecks and friends.
bool ef_has_line_of_fire(const ef_crew *crew, ef_vec2 spot, ef_vec2 enemy);

enum { EF_MOST_CLAIMS = 48 };

// The places from which a tank's friends, of any platoon, are fighting an enemy or are about to.
typedef struct {
    const ef_crew *crew;
    ef_vec2 enemy;
    size_t count;
    ef_vec2 places[EF_MOST_CLAIMS];
} ef_claims;

void ef_find_claims(ef_claims *claims, const ef_crew *crew, ef_vec2 enemy);

// Whether the tank would block a friend's line of fire from this spot.
bool ef_is_in_the_way(const ef_claims *claims, ef_vec2 spot);

// The same, or whether a friend has the spot or would block its own line.
bool ef_is_taken(const ef_claims *claims, ef_vec2 spot);

// Ranges are from the enemy.
typedef struct {
    double min_range;
    double best_range; // The farthest that it likes. It goes beyond only if nearer spots are few.
    double max_range;
    // For a flanking tank: the spot must be `least_flank` radians round from this unit vector.
    ef_vec2 front;
    double least_flank;
} ef_spot_wishes;

// The nearest spot by road, other than the tank's own, that is not taken and has a line of fire. It
// may be absent.
ef_vec2 ef_find_firing_spot(const ef_claims *claims, ef_crew *crew, ef_spot_wishes wishes);

// Whether the tank has a way to any spot with a line of fire, if nobody were in its way.
bool ef_could_shoot_from_somewhere(ef_crew *crew, ef_vec2 enemy);

// How a tank gets on with the tanks round it: following, passing, queueing and making way.
#pragma once

#include "battle/battle.h"

enum { EF_MAX_NEIGHBORS = 24 };

// A tank and the live tanks that are near enough to matter to its driver.
typedef struct {
    ef_battle *battle;
    ef_tank *tank;
    double radius;
    ef_vec2 origin; // As in ef_leg.
    size_t count;
    ef_tank *others[EF_MAX_NEIGHBORS];
} ef_traffic;

void ef_look_around(ef_traffic *traffic, ef_battle *battle, ef_tank *tank, ef_vec2 origin);

// The nearest tank that it would run into within `reach`, or NULL. A teammate that is going the
// same way is followed, and so is not in the way.
ef_tank *ef_find_blocker(const ef_traffic *traffic, ef_vec2 direction, double reach);

// The speed that keeps it behind the teammates that it follows. `queues` is set if one of them is
// waiting its turn.
double ef_speed_in_traffic(const ef_traffic *traffic, ef_vec2 direction, double speed,
                           bool *queues);

// A free direction near `direction`, or absent. It keeps to one side until it is past.
ef_vec2 ef_swerve(const ef_traffic *traffic, ef_vec2 direction, const ef_tank *blocker);

// Whether another tank has the right of way at a narrow opening before `point`.
bool ef_must_wait(const ef_traffic *traffic, ef_vec2 point);

// Asks a teammate to move. It passes the request on with the asker's rank, so a whole file backs
// out of a lane for the one tank that outranks it.
void ef_ask_for_way(const ef_traffic *traffic, ef_tank *blocker);

// The direction in which to get out of the asker's way; absent if it is clear of it already.
ef_vec2 ef_way_aside(const ef_traffic *traffic, const ef_tank *asker);

// Any direction in which it can move a little, at random; absent if there is none.
ef_vec2 ef_way_out(const ef_traffic *traffic);

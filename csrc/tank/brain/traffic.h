// How a tank drives among the tanks round it: following, passing and taking turns.
#pragma once

#include "tank/brain/crew.h"

enum { EF_MAX_NEIGHBORS = 24 };

// A tank, and the tanks and wrecks that it knows of and that are near enough to matter.
typedef struct {
    ef_crew *crew;
    double radius;
    ef_vec2 origin; // As from ef_crew_origin.
    size_t count;
    ef_crew *others[EF_MAX_NEIGHBORS];
} ef_traffic;

// A tank that is in the way, or NULL, and how far it can go before it is too near to that tank.
typedef struct {
    ef_crew *other;
    double run;
} ef_blocker;

void ef_traffic_find_neighbors(ef_traffic *traffic, ef_crew *crew, ef_vec2 origin);

// The nearest tank or wreck that it would run into within `reach`. A teammate that is going the
// same way is followed, and so is not in the way.
ef_blocker ef_traffic_find_blocker(const ef_traffic *traffic, ef_vec2 direction, double reach);

// The foremost of those that it is touching, or NULL.
ef_crew *ef_traffic_find_contact(const ef_traffic *traffic, ef_vec2 direction);

// The speed that keeps it behind the teammates that it follows. If it is right behind one, it
// sets `ahead` to that.
double ef_traffic_speed(const ef_traffic *traffic, ef_vec2 direction, double speed,
                        ef_crew **ahead);

// The direction that leads round a blocker, and round any others beside it, back to its own way.
// Absent if there is no room on either side, or if its way ends among them. It favours the side
// that the unit vector `course` points to.
ef_vec2 ef_traffic_pass(const ef_traffic *traffic, const ef_crew *blocker, ef_vec2 course);

// The teammate that goes first at a narrow opening before `point`, or NULL.
ef_crew *ef_traffic_whose_turn(const ef_traffic *traffic, ef_vec2 point);

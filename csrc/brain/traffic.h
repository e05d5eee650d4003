// How a tank gets on with the tanks round it: following, passing, queueing and making way.
#pragma once

#include "brain/crew.h"

enum { EF_MAX_NEIGHBORS = 24 };

// A tank, and the tanks and wrecks that it knows of and that are near enough to matter.
typedef struct {
    ef_crew *crew;
    double radius;
    ef_vec2 origin; // As from ef_crew_origin.
    size_t count;
    ef_crew *others[EF_MAX_NEIGHBORS];
} ef_traffic;

extern const ef_layout ef_courtesy_layout;

void ef_traffic_survey(ef_traffic *traffic, ef_crew *crew, ef_vec2 origin);

// The nearest tank that it would run into within `reach`, or NULL. A teammate that is going the
// same way is followed, and so is not in the way.
ef_crew *ef_traffic_find_blocker(const ef_traffic *traffic, ef_vec2 direction, double reach);

// The same for wrecks, which may or may not be solid in the game.
ef_crew *ef_traffic_find_wreck(const ef_traffic *traffic, ef_vec2 direction, double reach);

// The speed that keeps it behind the teammates that it follows. `queues` is set if one of them is
// waiting its turn.
double ef_traffic_speed(const ef_traffic *traffic, ef_vec2 direction, double speed, bool *queues);

// A free direction near `direction`, or absent. It keeps to one side until the swerve is ended.
ef_vec2 ef_traffic_swerve(const ef_traffic *traffic, ef_vec2 direction, const ef_crew *blocker);
void ef_traffic_end_swerve(ef_crew *crew);

// Whether another tank has the right of way at a narrow opening before `point`.
bool ef_traffic_must_wait(const ef_traffic *traffic, ef_vec2 point);

// Asks a teammate to move. It passes the request on with the asker's rank, so a whole file backs
// out of a lane for the one tank that outranks it.
void ef_traffic_ask_for_way(const ef_traffic *traffic, ef_crew *blocker);
bool ef_traffic_is_yielding(const ef_crew *crew);

// For a tank that is yielding: the direction out of the asker's way, or absent if it is clear.
ef_vec2 ef_traffic_way_aside(const ef_traffic *traffic);

// Any direction in which it can move a little, at random; absent if there is none.
ef_vec2 ef_traffic_way_out(const ef_traffic *traffic);

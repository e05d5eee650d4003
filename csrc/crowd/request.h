// What an agent's owner asks of it until its next move, and by what rules.
#pragma once

#include "crowd/agent.h"
#include "tactics/traffic.h"

typedef struct {
    ef_vec2 goal;    // Absent to stand still.
    double standoff; // How far short of the goal to stop.
    double pace;     // How fast the goal is moving away.
    double speed_limit;
    ef_vec2 course;        // The unit vector that it is turning to. It passes others on that side.
    const ef_agent *guide; // Optional: one with the same goal, whose path it takes if it can.
    bool has_slot;         // The goal is its place in its convoy's formation.
    bool is_exact;         // The move is short and straight, whatever is in the way.
    bool is_busy;          // It makes way only for an agent that has no other road.
    bool is_urgent;        // It takes no turns, and waits aside only for a partner that is near.

    bool follows; // It slows behind a partner, rather than swerve round it.
    bool takes_turns;
    ef_following_settings following;
    ef_opening_settings openings;
} ef_request;

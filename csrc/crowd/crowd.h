// The crowd moves agents to their goals without jams. It knows only discs, paths and who shares
// roads with whom.
//
// An agent follows its path (navigator.h), keeps behind or goes round those ahead (avoidance.h),
// and waits outside a passage that another convoy has (passages.h). If it is still held up, one of
// the two makes way (yielding.h), or it takes another road. Agents may move in any order, and at
// different times.
#pragma once

#include "crowd/request.h"

// What an agent should do until its next move. Its `status` says why.
typedef struct {
    ef_vec2 direction; // A unit vector.
    double speed;
    double run;       // How far it may go in that direction.
    bool is_sidestep; // The move is short, so a vehicle had better reverse than turn round.
    bool is_held_up;  // Another agent is in its way.
} ef_motion;

// Before a batch of moves. A search for a path costs as much as ten moves, so few of a large batch
// get one. A small crowd gets all of its paths at once, since its frames are cheap anyway.
static inline void ef_begin_moves(ef_crowd *crowd, size_t count) {
    size_t least = crowd->count > 128 ? 8 : 16;
    crowd->searches_left = (int64_t)ef_max_size(least, count / 5);
}

ef_motion ef_move_agent(ef_agent *agent, const ef_request *request);

// Drops its plans, for an agent that the crowd no longer moves or that has been teleported.
void ef_reset_agent(ef_agent *agent);

// Call this after the world has changed. An agent whose path is as good as ever carries on.
void ef_note_new_world(ef_agent *agent);

// Whether it has come as near to this goal as it can.
bool ef_has_settled(const ef_agent *agent, ef_vec2 goal);

// Whether it is within `reach` of a goal, and not behind a wall from it.
bool ef_is_near_goal(const ef_agent *agent, ef_vec2 goal, double reach);

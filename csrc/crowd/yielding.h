// Who gives way to whom, and where to.
//
// An agent that is held up names the one that it waits for, so a jam is a ring of waiting agents.
// Partners are ranked, and in any ring some agent outranks the one that it waits for. That one
// drives to a refuge off its path, and stays there until it has passed. On the way there it has the
// rank of the agent that it yields to, so whoever is behind it must yield too. Nothing can hold up
// the first in rank for good, and when that has arrived another is first.
#pragma once

#include "crowd/polyline.h"
#include "crowd/request.h"

// Returns NULL unless the agent is yielding.
static inline ef_agent *ef_yields_to(const ef_agent *agent) {
    return ef_agent_at(agent, agent->yield.to);
}

static inline bool ef_can_be_asked(const ef_agent *agent, const ef_agent *asker) {
    return !agent->is_busy && ef_cooperates(agent, asker);
}

// Whether `agent` waits for `other`, itself or through the partners that it waits for.
bool ef_waits_on(const ef_agent *agent, const ef_agent *other);

// The agent at the front of the queue that this one is in. In a ring, it is any of the ring.
const ef_agent *ef_head_of_queue(const ef_agent *agent);

void ef_stop_yielding(ef_agent *agent);

// Sends the agent to a refuge until `first` has passed `meeting`. It will not drive back through
// `pusher`. These three return false, and change nothing, if it has no refuge.
bool ef_yield_to(ef_agent *agent, const ef_agent *first, const ef_agent *pusher,
                 ef_polyline_point meeting);
bool ef_make_way(ef_agent *agent, ef_agent *asker);
// An agent does not push past one of its own convoy that waits for another to come through.
bool ef_wait_with_convoy(ef_agent *agent);

// For an agent that a partner holds up: gets one of the two to give way, if waiting will not do.
// Returns false if neither can.
bool ef_negotiate(ef_agent *agent, ef_agent *blocker);

// For an agent that is yielding, and cannot get past `blocker` to its refuge.
void ef_seek_other_refuge(ef_agent *agent, const ef_agent *blocker);

// Before each move: ends a yield that is no longer needed.
void ef_review_yield(ef_agent *agent, const ef_request *request);

// The last resort. Agents can pack so tightly that none has room to make way. When a jam has lasted
// a while, all who are in it back off, each by its own distance and for its own time, and then try
// again.
#pragma once

#include "crowd/agent.h"

// For an agent that a partner holds up. Returns whether the two are in a jam that is being
// loosened, so that there is nothing to negotiate.
bool ef_loosen_jam(ef_agent *agent, ef_agent *blocker);

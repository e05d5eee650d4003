// Passages: stretches of road too narrow for two lanes. The convoy that reaches one first has it.
// Oncoming convoys wait aside, those that come from another angle wait at the mouth, and those in
// line behind follow. A reservation is read off the agents' paths, so none can be left behind.
#pragma once

#include "crowd/agent.h"
#include "tactics/traffic.h"

// Whether the agent must wait for the passage ahead. If so it yields, or has its `waits_for` set.
bool ef_wait_for_passage(ef_agent *agent, const ef_opening_settings *settings);

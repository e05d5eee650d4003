// How an agent drives among those round it: it keeps behind partners that are going its way, and
// goes round the rest.
#pragma once

#include "crowd/request.h"

typedef struct {
    ef_vec2 direction;
    double speed;
    ef_agent *holder; // The agent that it has closed up to and cannot pass, or NULL.
} ef_gap;

// For an agent that wants `speed` along its path from `origin`. It looks `reach` ahead.
ef_gap ef_find_gap(ef_agent *agent, const ef_request *request, ef_vec2 origin, double speed,
                   double reach);

// Whether a partner of another convoy is near, and is driving across or against its way.
bool ef_meets_traffic(const ef_agent *agent);

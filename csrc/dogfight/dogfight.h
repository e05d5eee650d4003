// The dogfight's field tables, its life cycle and its verdict.
#pragma once

#include "state/simulation.h"

extern const ef_simulator ef_dogfight_simulator;

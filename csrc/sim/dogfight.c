#include "sim/simulation.h"

const ef_simulator ef_dogfight_simulator = {"dogfight"};

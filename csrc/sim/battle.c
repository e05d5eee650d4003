#include "sim/simulation.h"

const ef_simulator ef_battle_simulator = {"battle"};

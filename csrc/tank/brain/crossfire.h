// Whether each tank of a platoon is in a crossfire, and which way leads out.
#pragma once

#include "tank/brain/crew.h"

// Call this after ef_perceive. It adds the answers to each crew's senses.
void ef_measure_crossfire(const ef_platoon *platoon);

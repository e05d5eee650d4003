// How a crew that dodges meets a gun that is too near to dodge. It cannot wait to see that shell,
// so it counts the gun's reload, and moves as the shot falls due.
//
// A gunner aims at the middle of a hull, and allows for its speed. So the tank turns a front corner
// to the gun and backs away, and then lunges forward. The shell lands behind the corner, on the
// side plate, and glances off. If the barrel points at the front plate instead, the tank keeps
// backing, and slants that plate as far as it can without opening its engine.
#pragma once

#include "tank/brain/crew.h"

// Overrules the driver's throttle and steering, if a near gun is about to fire at it.
void ef_parry(const ef_crew *crew, ef_controls *controls);

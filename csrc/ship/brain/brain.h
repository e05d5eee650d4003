// A brain for ships. It reads the sky's ships and rocks, and writes only a stick for each ship.
//
// A fighter belongs to a squadron. Five times a second the squadron looks (senses.c), and each of
// its pilots picks a target (gunner.c), takes the course of the first behaviour that applies
// (behaviors/), and turns it aside from whatever it would hit (avoidance.c). At every call, the
// pilot steers along that course (handling.c) and fires if it can (gunner.c).
//
// Every other ship has an autopilot (autopilot.c), and the player may have chase assist (assist.c).
#pragma once

#include "ship/brain/state.h"

// Writes each pilot's stick, for ships that have moved on by `dt` since the last call. A manual
// pilot's must have been written already, and only chase assist changes it.
void ef_ship_brain_think(ef_ship_brain *brain, double dt);

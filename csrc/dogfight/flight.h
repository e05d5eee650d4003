// Flight control: sticks become motion, and rocks stop it.
#pragma once

#include "dogfight/sky.h"

void ef_fly_ships(ef_sky *sky);

// Destroys the ship if that leaves it no health. `attacker` is -1 for a rock.
void ef_damage_ship(ef_sky *sky, int32_t ship, double damage, int32_t attacker);

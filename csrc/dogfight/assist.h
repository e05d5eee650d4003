// The player's chase assist, which has the last word on the stick.
#pragma once

#include "dogfight/sky.h"

void ef_run_chase_assist(ef_sky *sky);

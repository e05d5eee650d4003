// Machine guns. A bullet flies straight, passes through its own team, and never tunnels.
#pragma once

#include "dogfight/sky.h"

void ef_run_guns(ef_sky *sky);

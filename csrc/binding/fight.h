// Fights as Python holds them. The capsule points to the simulation, for the batch functions, and
// has the handle as its context.
#pragma once

#include "binding/long_job.h"
#include "binding/world.h"

#include "fight/fight.h"

#define EF_SIMULATION_CAPSULE "enfilade.Simulation"

typedef struct {
    ef_fight fight;
    bool is_busy; // A thread is stepping or changing it without the GIL.
} ef_fight_handle;

// If `ok`, takes over the fight. Otherwise it frees the fight and returns NULL.
PyObject *ef_wrap_fight(bool ok, ef_fight *fight);

// The rest return NULL with an exception set.
const ef_simulator *ef_find_simulator(const char *name);

// These refuse a fight that is busy. Ask for one only once all other arguments are read, since
// reading them can run Python code.
ef_fight_handle *ef_idle_handle(PyObject *capsule);
ef_simulation *ef_idle_simulation(PyObject *capsule);
ef_fight *ef_idle_fight(PyObject *capsule);
ef_fight *ef_idle_tank_fight(PyObject *capsule);

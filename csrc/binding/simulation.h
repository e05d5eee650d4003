// Simulations as Python holds them.
#pragma once

#include "binding/batch.h"

#include "state/simulation.h"

#define EF_SIMULATION_CAPSULE "enfilade.Simulation"

// What a simulation's capsule has for its context.
typedef struct {
    PyObject *terrain; // Keeps the world and the path maps alive.
    bool busy;         // A thread is stepping it without the GIL.
    const void *path_maps[];
} ef_keeper;

// These return NULL with an exception set.
const ef_simulator *ef_find_simulator(const char *name);
// Refuses one that another thread is stepping.
ef_simulation *ef_idle_simulation(PyObject *capsule);

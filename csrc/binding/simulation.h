// Simulations as Python holds them.
#pragma once

#include "binding/batch.h"

#include "state/simulation.h"

#define EF_SIMULATION_CAPSULE "enfilade.Simulation"

// What a simulation's capsule has for its context.
typedef struct {
    PyObject *terrain; // Keeps the world and the path maps alive.
    bool busy;         // A thread is stepping it without the GIL.
    const ef_path_map *path_maps[];
} ef_keeper;

// These return NULL with an exception set.
const ef_simulator *ef_find_simulator(const char *name);
// `items` is empty, or a world followed by path maps. Free the keeper, or wrap a simulation with
// it.
ef_keeper *ef_keep_terrain(PyObject *items, ef_terrain *terrain);
// Takes over both, even if it fails. A NULL simulation stands for memory that ran out.
PyObject *ef_wrap_simulation(ef_simulation *simulation, ef_keeper *keeper);
// Refuses one that another thread is stepping.
ef_simulation *ef_idle_simulation(PyObject *capsule);

// Fights as Python holds them. The capsule points to the simulation, for the batch functions, and
// has the fight as its context. A function that returns NULL has set an exception.
#pragma once

#include "binding/long_job.h"
#include "binding/world.h"

#include "fight/checks.h"

#define EF_SIMULATION_CAPSULE "enfilade.Simulation"

// If `ok`, takes over the fight. Otherwise it frees the fight.
PyObject *ef_wrap_fight(bool ok, ef_fight *fight);

// Refuses a fight that is busy, or of none of these kinds. Ask for one only once all other
// arguments are read, since reading them can run Python code.
ef_fight *ef_idle_fight(PyObject *capsule, unsigned kinds);

// For a method whose first argument is a fight. It reads the others as PyArg_ParseTuple does.
ef_fight *ef_parse_call(PyObject *arguments, unsigned kinds, const char *format, ...);

// Reading an array can run Python code, which may change the fight or let another thread at it.
// Call this afterwards, with the number of units that it had.
bool ef_is_still_idle(PyObject *arguments, size_t unit_count);

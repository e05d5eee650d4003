// Worlds as Python holds them. The capsule points to the world, for the batch functions, and has
// the level as its context.
#pragma once

#include "binding/python.h"

#include "batch/world.h"
#include "level/level.h"

// A converter for PyArg_ParseTuple, to an ef_level pointer.
int ef_read_level(PyObject *capsule, void *level);

// Takes over the level, even if it fails. A NULL level gives NULL.
PyObject *ef_wrap_level(ef_level *level);

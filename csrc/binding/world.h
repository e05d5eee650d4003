// Python's shapes, as the core takes them.
#pragma once

#include "binding/batch.h"

#include "batch/world.h"

// The group points into the item's arrays. Returns false with an exception set.
bool ef_read_obstacles(PyObject *item, ef_obstacles *group);

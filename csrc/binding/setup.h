// Platoons, squadrons and orders, from the tuples that Python makes of them.
#pragma once

#include "binding/fight.h"

#include "fight/setup.h"
#include "fight/squadrons.h"

// These return false with an exception set. The first is from a Tank, a Skill or the like. The
// second gives the orders an objective, a patrol and a formation, and borrows their points.
bool ef_read_settings(PyObject *settings, const ef_layout *layout, void *row);
bool ef_read_route(PyObject *route, size_t dimensions, ef_orders *orders);

// Converters for PyArg_ParseTuple, which borrow likewise. A list is the bytes of an int32 array.
int ef_read_platoon_plan(PyObject *item, void *plan);
int ef_read_squadron_plan(PyObject *item, void *plan);
int ef_read_unit_list(PyObject *bytes, void *list);

// Platoons and orders, from the tuples that Python makes of them.
#pragma once

#include "binding/fight.h"

#include "fight/changes.h"
#include "fight/setup.h"

// From a Tank, a Skill or the like. Returns false with an exception set.
bool ef_read_settings(PyObject *settings, const ef_layout *layout, void *row);

// These borrow points from `item`, and return false with an exception set.
bool ef_read_platoon_plan(PyObject *item, ef_platoon_plan *plan);
bool ef_read_orders(PyObject *item, size_t point_bytes, ef_orders *orders);

// A converter for PyArg_ParseTuple, from the bytes of an int32 array to an ef_tank_list.
int ef_read_unit_list(PyObject *bytes, void *list);

// Platoons and orders, from the tuples that Python makes of them.
#pragma once

#include "binding/fight.h"

#include "fight/setup.h"

// From a Tank, a Skill or the like. Returns false with an exception set.
bool ef_read_settings(PyObject *settings, const ef_layout *layout, void *row);

// These borrow points from `item`, and return false with an exception set.
bool ef_read_platoon_plan(PyObject *item, ef_platoon_plan *plan);
bool ef_read_orders(PyObject *item, ef_orders *orders);

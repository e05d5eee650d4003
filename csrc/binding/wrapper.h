// Offers a batch function to Python.
//
// The function takes its operands in order and then `workers`. It returns its one result, or a
// tuple of them. On the way it converts and broadcasts the arguments, checks their domains,
// allocates the results, releases the GIL and feeds the kernel blocks of rows.
#pragma once

#include "binding/batch.h"

// Returns false with an exception set.
bool ef_add_exports(PyObject *module, const ef_exports *exports);
